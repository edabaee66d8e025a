"""Django's settings. Operators change them through the environment: see docs/settings.md."""

import zlib
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from searchclust import limits, logs
from searchclust.access.settings import *  # noqa: F403
from searchclust.config import Config

CONFIG = Config.from_environment()

PACKAGE = Path(__file__).parent
# A wheel carries these two folders inside the package; a checkout has them beside it.
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent

DEBUG = CONFIG.debug
SECRET_KEY = CONFIG.secret_key()
ROOT_URLCONF = "searchclust.urls"
WSGI_APPLICATION = "searchclust.wsgi.application"

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "searchclust.access",
    "searchclust.searches",
    "searchclust.pages",
    "searchclust.files",
    "searchclust.comparison",
]

MIDDLEWARE = [
    "searchclust.access.middleware.DoorMiddleware",
    "django.middleware.security.SecurityMiddleware",
    "django.middleware.gzip.GZipMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "corsheaders.middleware.CorsMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "searchclust.access.middleware.GuardMiddleware",
    "searchclust.searches.middleware.OwnerMiddleware",
    "searchclust.searches.middleware.UnavailableMiddleware",
]

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.template.context_processors.i18n",
                "django.contrib.auth.context_processors.auth",
            ]
        },
    }
]

# For Swagger UI. As an installed app, ninja would cost every worker 15 MiB and a slower start.
_NINJA: Any = find_spec("ninja")
STATICFILES_DIRS = [ASSETS / "static", Path(_NINJA.origin).with_name("static")]
# The address changes with the files, so browsers may keep them for good.
_STAMPS = sorted((file.name, file.stat().st_mtime_ns) for file in (ASSETS / "static").rglob("*"))
STATIC_URL = f"/static/{zlib.crc32(repr(_STAMPS).encode()):08x}/"
WHITENOISE_MAX_AGE = 0 if DEBUG else 365 * 24 * 3600
# Served from where they lie, so there is no collectstatic step.
WHITENOISE_USE_FINDERS = True

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("zh-hans", "中文")]
LOCALE_PATHS = [PACKAGE / "locale"]
TIME_ZONE = "UTC"

DATA_UPLOAD_MAX_MEMORY_SIZE = limits.UPLOAD_BYTES.value

_SQLITE: dict[str, Any] = {
    "CONN_MAX_AGE": None,
    # Readers never wait for the writer, and writers queue for the lock instead of failing.
    "OPTIONS": {
        "transaction_mode": "IMMEDIATE",
        "timeout": 60,
        "init_command": """
            PRAGMA synchronous = NORMAL;
            PRAGMA secure_delete = ON;
            PRAGMA journal_size_limit = 8000000;
            PRAGMA cache_size = -256
        """,
    },
}
_POSTGRESQL: dict[str, Any] = {
    "CONN_HEALTH_CHECKS": True,
    # A process has far more threads than PostgreSQL allows it connections.
    "OPTIONS": {
        "pool": {"min_size": 1, "max_size": 10, "timeout": CONFIG.worker_timeout},
        "connect_timeout": 5,
        **CONFIG.database.get("OPTIONS", {}),
    },
}
DATABASES = {
    "default": CONFIG.database | (_SQLITE if "sqlite" in CONFIG.database["ENGINE"] else _POSTGRESQL)
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

REDIS_TIMEOUTS = {"socket_connect_timeout": 2, "socket_timeout": 10}
if CONFIG.redis_url:
    CACHES = {
        "default": {
            "BACKEND": "django.core.cache.backends.redis.RedisCache",
            "LOCATION": CONFIG.redis_url,
            "KEY_PREFIX": "searchclust",
            "OPTIONS": REDIS_TIMEOUTS,
        }
    }

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {
            "()": "logging.Formatter" if CONFIG.log_queries else "searchclust.logs.Discreet",
            "fmt": "%(asctime)s %(levelname)s %(message)s",
        }
    },
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "searchclust": {"level": CONFIG.log_level},
        "django": {"handlers": [], "level": "ERROR"},
        "django.request": {"filters": [logs.is_news]},
        "waitress.queue": {"level": "ERROR"},
        # These name the addresses that they call, which hold queries and keys.
        "urllib3": {"level": "ERROR"},
        "ddgs": {"level": "CRITICAL"},
    },
}
