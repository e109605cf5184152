"""What an administrator does with accounts."""

from dataclasses import dataclass
from datetime import datetime

from django.contrib.auth.models import User
from django.contrib.auth.tokens import default_token_generator
from django.db import transaction
from django.db.models import Count
from django.http import HttpRequest
from django.utils.http import urlsafe_base64_encode

from corpora.base.errors import Forbidden, UserError
from corpora.models import Corpus, Membership
from corpora.sharing.members import account_named
from corpora.web.access import writer
from corpora.web.addresses import address, public_address


@dataclass(frozen=True)
class Person:
    username: str
    administrator: bool
    active: bool
    last_sign_in: datetime | None
    corpora: int  # how many they own


def everyone() -> list[Person]:
    users = User.objects.annotate(owned=Count("corpora")).order_by("-is_active", "username")
    return [
        Person(*row)
        for row in users.values_list("username", "is_superuser", "is_active", "last_login", "owned")
    ]


@transaction.atomic
def change_account(
    request: HttpRequest, username: str, *, administrator: bool | None = None, active: bool | None = None
) -> None:
    # Under the lock, two administrators cannot unseat each other at once.
    seated = (
        User.objects.select_for_update(no_key=True).filter(is_superuser=True, is_active=True).order_by("pk")
    )
    if request.user not in list(seated):
        raise Forbidden("This takes an administrator.")
    if (user := account_named(username)) == request.user:
        raise UserError("You cannot change your own standing. Ask another administrator.")
    if administrator is not None:
        user.is_superuser = user.is_staff = administrator
    if active is not None:
        user.is_active = active
    user.save(update_fields=["is_superuser", "is_staff", "is_active"])


@transaction.atomic
def take_over_corpora(request: HttpRequest, username: str) -> int:
    """For the corpora of someone who has left without handing them over."""
    if (user := account_named(username)).is_active:
        raise UserError(f"{user.username} is active, and can hand corpora over without help.")
    Membership.objects.filter(corpus__owner=user, user=writer(request)).delete()
    return Corpus.objects.filter(owner=user).update(owner=writer(request))


def reset_link(request: HttpRequest, username: str) -> str:
    """It ends with its use, with the next sign-in, or after PASSWORD_RESET_TIMEOUT."""
    if not (user := account_named(username)).is_active:
        raise UserError(f"{user.username} is deactivated. Activate the account first.")
    parts = [urlsafe_base64_encode(str(user.pk).encode()), default_token_generator.make_token(user)]
    return public_address(request, address("password_reset", *parts))
