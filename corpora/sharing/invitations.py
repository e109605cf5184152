"""Links that let one person in: to a corpus, or just to an account."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from corpora.base.errors import UserError
from corpora.base.spelling import clean
from corpora.models import Corpus, Role
from corpora.sharing.members import admit, owns
from corpora.sharing.models import Invitation
from corpora.sharing.secrets import digest, new_secret

DAYS, MOST_OPEN, LONGEST_NOTE = 14, 500, 200


@dataclass(frozen=True)
class OpenInvitation:
    id: int
    role: str | None  # none without a corpus
    note: str
    expires: datetime


def _described(each: Invitation) -> OpenInvitation:
    return OpenInvitation(
        each.pk, each.get_role_display() if each.corpus_id else None, each.note, each.expires
    )


def _open() -> QuerySet[Invitation]:
    return Invitation.objects.filter(expires__gt=timezone.now(), sender__is_active=True)


def open_invitations(corpus: Corpus | None) -> list[OpenInvitation]:
    return list(map(_described, _open().filter(corpus=corpus).order_by("pk")))


def invite(sender: User, corpus: Corpus | None, note: str, role: Role) -> tuple[OpenInvitation, str]:
    """With its secret, which cannot be found again."""
    Invitation.objects.filter(expires__lte=timezone.now()).delete()
    if len(note := clean(note)) > LONGEST_NOTE:
        raise UserError(f"A note may have {LONGEST_NOTE} characters. Shorten it.")
    if _open().filter(corpus=corpus).count() >= MOST_OPEN:
        raise UserError(f"{MOST_OPEN} invitations are open. Revoke some first.")
    secret, expires = new_secret(), timezone.now() + timedelta(days=DAYS)
    made = Invitation.objects.create(
        digest=digest(secret), sender=sender, corpus=corpus, role=role, note=note, expires=expires
    )
    return _described(made), secret


def revoke(corpus: Corpus | None, number: int) -> None:
    if not Invitation.objects.filter(corpus=corpus, pk=number).delete()[0]:
        raise UserError("This invitation has been used or revoked already.")


def find(secret: str) -> Invitation | None:
    """A link holds only while its sender could still make it."""
    found = _open().select_related("sender", "corpus").filter(digest=digest(secret)).first()
    if found and (owns(found.sender, found.corpus) if found.corpus else found.sender.is_superuser):
        return found
    return None


@transaction.atomic
def accept(invitation: Invitation, user: User) -> bool:
    """Saves the user if new, and never lowers a role. False if someone else was quicker."""
    if not Invitation.objects.filter(pk=invitation.pk).delete()[0]:
        return False
    if user.pk is None:
        user.save()
    if invitation.corpus:
        admit(invitation.corpus, user, Role(invitation.role))
    return True
