"""The operator's settings, read from the environment and checked. Importing starts no Django."""

import os
import secrets
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self
from urllib.parse import urlsplit

import environ
from filelock import FileLock

from clustering.errors import InputError
from clustering.resources import home_folder
from searchclust.limits import LIMITS

ON, OFF = ("TRUE", "ON", "YES", "1"), ("FALSE", "OFF", "NO", "0")
SHORTEST_KEY = 50
LOG_LEVELS = ("DEBUG", "INFO", "WARNING", "ERROR")
DATABASE_ENGINES = ("django.db.backends.sqlite3", "django.db.backends.postgresql")


@dataclass(frozen=True)
class Config:
    """docs/settings.md gives the meaning of each field. Times are in seconds."""

    home: Path
    redis_url: str
    database: dict[str, Any]
    downloads: bool
    debug: bool
    log_level: str
    log_queries: bool
    expiry: float
    worker_timeout: float
    task_timeout: float
    queue_timeout: float

    @classmethod
    def from_environment(cls) -> Self:
        for limit in LIMITS:
            limit.check(0)
        home = home_folder()
        return cls(
            home=home,
            redis_url=_redis_url(),
            database=_database(home),
            downloads=_switch("SEARCHCLUST_DOWNLOADS", default=True),
            debug=_switch("SEARCHCLUST_DEBUG"),
            log_level=_choice("SEARCHCLUST_LOG_LEVEL", LOG_LEVELS, "INFO"),
            log_queries=_switch("SEARCHCLUST_LOG_QUERIES"),
            expiry=_amount("SEARCHCLUST_EXPIRY_DAYS", 7) * 24 * 3600,
            worker_timeout=_amount("SEARCHCLUST_WORKER_TIMEOUT", 15),
            task_timeout=_amount("SEARCHCLUST_TASK_TIMEOUT", 300),
            queue_timeout=_amount("SEARCHCLUST_QUEUE_TIMEOUT", 900),
        )

    def secret_key(self) -> str:
        """The operator's key, or else one made on the first start and kept in the home folder."""
        file, given = self.home / "secret_key", _text("SEARCHCLUST_SECRET_KEY")
        if 0 < len(given) < SHORTEST_KEY:
            raise InputError(f"SEARCHCLUST_SECRET_KEY needs {SHORTEST_KEY} characters or more")
        try:
            self.home.mkdir(mode=0o700, parents=True, exist_ok=True)
            if given:
                return given
            with FileLock(self.home / "secret_key.lock"):
                file.touch(mode=0o600)
                if not file.stat().st_size:
                    file.write_text(secrets.token_urlsafe(50))
                return file.read_text()
        except OSError as error:
            raise InputError(
                f"cannot write to {self.home} (SEARCHCLUST_HOME): {error.strerror}"
            ) from error


def _text(name: str) -> str:
    return os.environ.get(name, "").strip()


def _choice(name: str, choices: tuple[str, ...], default: str) -> str:
    value = _text(name).upper() or default
    if value not in choices:
        raise InputError(f"{name} must be one of {', '.join(choices).lower()}", name)
    return value


def _switch(name: str, default: bool = False) -> bool:
    return _choice(name, (*ON, *OFF), str(default).upper()) in ON


def _amount(name: str, default: float) -> float:
    try:
        value = float(_text(name) or default)
    except ValueError:
        value = 0
    if not 0 < value <= 100_000:
        raise InputError(f"{name} must be a number above 0, at most 100000", name)
    return value


def _redis_url() -> str:
    url = _text("REDIS_URL")
    try:
        parts = urlsplit(url)
        is_valid = parts.scheme in ("redis", "rediss") and parts.hostname and parts.port != 0
    except ValueError:
        is_valid = False
    if url and not is_valid:
        raise InputError("REDIS_URL must look like redis://host:6379/0", "REDIS_URL")
    return url


def _database(home: Path) -> dict[str, Any]:
    url = _text("DATABASE_URL")
    if not url:
        return {"ENGINE": DATABASE_ENGINES[0], "NAME": str(home / "searchclust.sqlite3")}
    try:
        database = dict(environ.Env.db_url_config(url))
    except (ValueError, environ.ImproperlyConfigured):
        database = {}
    # Web server and workers are separate processes, so none could share a database in memory.
    if database.get("ENGINE") not in DATABASE_ENGINES or database["NAME"] in ("", ":memory:"):
        raise InputError(
            "DATABASE_URL must look like postgres://user:password@host/name or sqlite:////path",
            "DATABASE_URL",
        )
    return database
