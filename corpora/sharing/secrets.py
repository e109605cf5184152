"""The secrets in tokens and invitations."""

import hashlib
import secrets

PREFIX = "collex_"  # By this, logs and secret scanners know one.


def new_secret() -> str:
    return PREFIX + secrets.token_hex(24)


def digest(secret: str) -> str:
    """A secret is too random to guess, so a quick hash is enough."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
