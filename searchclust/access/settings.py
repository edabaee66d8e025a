"""The Django settings that follow from the access policy."""

from searchclust.access.policy import LOOPBACK_HOSTS, Policy

ACCESS = Policy.from_environment()

# A page that rebinds its own name to this machine still sends that name as the host.
ALLOWED_HOSTS = [*LOOPBACK_HOSTS, *ACCESS.hosts]

# Named origins may call the two APIs. They get no cookies, so they act as nobody or by a token.
CORS_ALLOWED_ORIGINS = list(ACCESS.origins)
CORS_URLS_REGEX = r"^/(api|service)/"
CORS_ALLOW_PRIVATE_NETWORK = True
CORS_EXPOSE_HEADERS = ["Location", "Retry-After"]

CONTENT_SECURITY_POLICY = (
    "default-src 'self'; img-src 'self' data: blob:; object-src 'none'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)
X_FRAME_OPTIONS = "DENY"
# Other sites get no referrer. "no-referrer" would also blank the Origin that CSRF checks need.
SECURE_REFERRER_POLICY = "same-origin"

SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = ACCESS.https
SECURE_REDIRECT_EXEMPT = [r"^healthz$"]
SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https") if ACCESS.https else None
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if ACCESS.https else 0
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = ACCESS.https

CSRF_FAILURE_VIEW = "searchclust.access.views.csrf_failure"

LOGIN_URL = LOGOUT_REDIRECT_URL = "access:login"
LOGIN_REDIRECT_URL = "/"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
