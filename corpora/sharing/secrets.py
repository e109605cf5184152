"""The secrets in tokens and invitations, and the addresses that carry them."""

import hashlib
import secrets

from django.conf import settings
from django.http import HttpRequest

PREFIX = "collex_"  # By this, logs and secret scanners know one.


def new_secret() -> str:
    return PREFIX + secrets.token_hex(24)


def digest(secret: str) -> str:
    """A secret is too random to guess, so a quick hash is enough."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def public_address(request: HttpRequest, path: str) -> str:
    """The address as a colleague must type it."""
    return settings.PUBLIC_URL + path if settings.PUBLIC_URL else request.build_absolute_uri(path)
