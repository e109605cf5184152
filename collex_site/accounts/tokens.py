"""Personal tokens for the API and for Lexonomy."""

from django.contrib.auth.models import User
from django.utils import timezone

from collex_site.accounts.models import Token
from corpora.base import sql
from corpora.base.errors import UserError
from corpora.base.spelling import clean
from corpora.sharing.secrets import digest, new_secret

MOST_TOKENS, LONGEST_NAME = 100, 80

_FIELDS = [field.attname for field in User._meta.fields]
_HOLDER = f"""
    SELECT token.id, coalesce(last_used < now() - interval '5 minutes', true),
        {", ".join(f"holder.{name}" for name in _FIELDS)}
    FROM accounts_token token JOIN auth_user holder ON holder.id = user_id WHERE digest = %s AND is_active
"""


def create_token(user: User, name: str) -> str:
    """Returns the secret, which cannot be shown again."""
    if not 0 < len(name := clean(name)) <= LONGEST_NAME:
        raise UserError(f"A token's name needs 1 to {LONGEST_NAME} characters. Say what will use it.")
    if Token.objects.filter(user=user).count() >= MOST_TOKENS:
        raise UserError(f"An account can have {MOST_TOKENS} tokens. Revoke one first.")
    Token.objects.create(user=user, name=name, digest=digest(secret := new_secret()))
    return secret


def holder(secret: str) -> User | None:
    """Every request with a token asks this, so it is one query, and notes the use only now and then."""
    for token_id, is_due, *fields in sql.execute(_HOLDER, [digest(secret.strip())], prepare=True):
        if is_due:
            Token.objects.filter(pk=token_id).update(last_used=timezone.now())
        return User.from_db("default", _FIELDS, fields)
    return None
