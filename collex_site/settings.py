"""Django's settings. The environment variables that change them are in docs/installing.md."""

import os
import sysconfig
import zlib
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from collex_site import folders
from collex_site.kept_secrets import secret
from collex_site.servers import postgres
from corpora.base.errors import UserError

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries the templates and static files inside the package.
BASE_DIR = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent

DATA_DIR = folders.private_folder()
CACHE_DIR = folders.private_folder("cache")
MODELS_DIR = folders.private_folder("models")
# For senses: a model on the hub, a folder, or "none". Empty for the installed one, or else the default.
SEGMENT_TOKENS = int(os.environ.get("COLLEX_SEGMENT_TOKENS", 1 << 27))
# `collex serve --workers 0` tells its web server that there are none.
WORKERS_HERE = "COLLEX_NO_WORKERS_HERE" not in os.environ
ENCODER = os.environ.get("COLLEX_ENCODER", "")
# "off" leaves only named intranet hosts, whatever an administrator switches on.
INTERNET = os.environ.get("COLLEX_INTERNET", "").lower() not in ("off", "0", "no", "false")

DEBUG = False
SECRET_KEY = os.environ.get("COLLEX_SECRET_KEY") or secret("secret-key")

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django_htmx",
    "collex_site",
    "collex_site.accounts",
    "corpora",
    "corpora.sharing",
    "corpora.harvest",
    "corpora.parallel",
    "collocations",
    "collocations.queries.thesaurus",
    "collocations.queries.examples",
    "collocations.queries.longer",
    "collocations.queries.senses",
    "collocations.entries",
    "collocations.evaluation",
    "collocations.learners.publishing",
    "collocations.saved_views",
    "collocations.learners.levels",
    "collocations.learners.exercises",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "collex_site.middleware.Guard",
    "collex_site.metering.Metering",
]

ROOT_URLCONF = "collex_site.urls"
WSGI_APPLICATION = "collex_site.wsgi.application"

FORM_RENDERER = "django.forms.renderers.Jinja2"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.jinja2.Jinja2",
        "DIRS": [BASE_DIR / "templates"],
        "OPTIONS": {
            "environment": "collex_site.templating.environment",
            "autoescape": True,
            "auto_reload": False,
            # Both are lazy: only a page that asks for them loads the session.
            "context_processors": [
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]


def _database() -> dict[str, Any]:
    if postgres.is_private():
        return postgres.connection_settings()
    import dj_database_url

    try:
        database = dict(dj_database_url.parse(os.environ["DATABASE_URL"]))
    except ValueError:
        database = {}
    if database.get("ENGINE") != "django.db.backends.postgresql" or not database.get("NAME"):
        raise UserError("DATABASE_URL must look like postgresql://USER:PASSWORD@HOST:5432/DATABASE.")
    options: Any = database.get("OPTIONS", {})
    return database | {"OPTIONS": {"connect_timeout": 10} | options}


DATABASES: dict[str, Any] = {"default": _database() | {"CONN_MAX_AGE": None}}
# By this name, `collex restore` tells whether any part of Collex is connected.
DATABASES["default"].setdefault("OPTIONS", {}).setdefault("application_name", "collex")
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

LANGUAGE_CODE = "en"
USE_I18N = False
TIME_ZONE = "UTC"

CSRF_FAILURE_VIEW = "collex_site.error_pages.form_expired"
LOGIN_URL = "login"
LOGIN_REDIRECT_URL = "home"
LOGOUT_REDIRECT_URL = "home"
PASSWORD_RESET_TIMEOUT = 3 * 24 * 3600
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.UserAttributeSimilarityValidator"},
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
    {"NAME": "django.contrib.auth.password_validation.NumericPasswordValidator"},
]

FILE_UPLOAD_TEMP_DIR = folders.private_folder("incoming")
FILE_UPLOAD_PERMISSIONS = 0o600
DATA_UPLOAD_MAX_NUMBER_FILES = 10_000
DATA_UPLOAD_MAX_NUMBER_FIELDS = 20_000
DATA_UPLOAD_MAX_MEMORY_SIZE = 64 * 2**20  # Pasted text is a form field.

STATICFILES_DIRS = [BASE_DIR / "static"]
# Any upgrade moves the static files to a new address, so browsers may keep them for good.
_sources = [*sorted(STATICFILES_DIRS[0].rglob("*")), Path(sysconfig.get_path("purelib"))]
_stamps = [path.stat().st_mtime_ns for path in _sources if path.exists()]
STATIC_URL = f"/static/{zlib.crc32(repr(_stamps).encode()):08x}/"
WHITENOISE_USE_FINDERS = True
WHITENOISE_MAX_AGE = 365 * 24 * 3600

ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
ALLOWED_HOSTS += os.environ.get("COLLEX_ALLOWED_HOSTS", "").replace(",", " ").split()

PUBLIC_URL = os.environ.get("COLLEX_PUBLIC_URL", "").rstrip("/")
if PUBLIC_URL:
    _public = urlsplit(PUBLIC_URL)
    if _public.scheme not in ("http", "https") or not _public.hostname or _public.path:
        raise UserError("COLLEX_PUBLIC_URL must look like https://collex.example.org, with no path.")
    ALLOWED_HOSTS.append(_public.hostname)
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]

BEHIND_TLS_PROXY = PUBLIC_URL.startswith("https:")
if BEHIND_TLS_PROXY:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_SSL_HOST = _public.netloc
    SECURE_REDIRECT_EXEMPT = [r"^healthz$"]
    SECURE_HSTS_SECONDS = 30 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"()": "collex_site.logs.Discreet"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain", "level": "WARNING"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        # A mistyped address is no news.
        "django.request": {"level": "ERROR"},
        "django.security.csrf": {"level": "ERROR"},
        "django.security.DisallowedHost": {"level": "CRITICAL"},
        # A nudge may reach a worker as it stops.
        "kombu.transport.virtual.base": {"level": "ERROR"},
        # What is wrong with a file goes into the upload's report.
        "trafilatura": {"level": "CRITICAL"},
    },
}
