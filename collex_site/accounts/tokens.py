"""Personal tokens for the API and for Lexonomy."""

from datetime import timedelta

from django.contrib.auth.models import User
from django.utils import timezone

from collex_site.accounts.models import Token
from corpora.base.errors import UserError
from corpora.base.spelling import clean
from corpora.sharing.secrets import digest, new_secret

MOST_TOKENS, LONGEST_NAME = 100, 80

_BETWEEN_NOTES = timedelta(minutes=5)


def create_token(user: User, name: str) -> str:
    """Returns the secret, which cannot be shown again."""
    if not 0 < len(name := clean(name)) <= LONGEST_NAME:
        raise UserError(f"A token's name needs 1 to {LONGEST_NAME} characters. Say what will use it.")
    if Token.objects.filter(user=user).count() >= MOST_TOKENS:
        raise UserError(f"An account can have {MOST_TOKENS} tokens. Revoke one first.")
    Token.objects.create(user=user, name=name, digest=digest(secret := new_secret()))
    return secret


def holder(secret: str) -> User | None:
    """Every request with a token asks this, so the use is noted only now and then."""
    valid = Token.objects.filter(digest=digest(secret.strip()), user__is_active=True)
    if (token := valid.select_related("user").first()) is None:
        return None
    if token.last_used is None or timezone.now() - token.last_used > _BETWEEN_NOTES:
        valid.update(last_used=timezone.now())
    return token.user
