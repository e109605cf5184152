"""Giving and taking roles in a corpus."""

from dataclasses import dataclass
from typing import Literal

from django.contrib.auth.models import User
from django.db import transaction

from corpora.base.errors import UserError
from corpora.base.spelling import clean
from corpora.library.access import Visitor
from corpora.library.revisions import Parts, check_revision, revision_of, take_turn
from corpora.models import Corpus, Membership, Role
from corpora.sharing.models import Invitation

RoleName = Literal["reader", "lexicographer", "editor"]
GIVEN_ROLES = {str(role.label): role for role in Role if role != Role.OWNER}


@dataclass(frozen=True)
class Member:
    username: str
    role: str
    active: bool

    @property
    def revision(self) -> str:
        return revision_of(_parts(self.username, self.role))


def _parts(username: str, role: str) -> Parts:
    return {f"the role of {username}": role}


def role_named(name: str) -> Role:
    if name not in GIVEN_ROLES:
        raise UserError(f"The roles are: {', '.join(GIVEN_ROLES)}.")
    return GIVEN_ROLES[name]


def owns(user: Visitor, corpus: Corpus) -> bool:
    return user.is_superuser if corpus.owner_id is None else corpus.owner_id == user.pk


def members(corpus: Corpus, asker: Visitor) -> list[Member]:
    """The owner first. Those who merely read a public corpus are told no names."""
    held = list(corpus.memberships.select_related("user").order_by("-role", "user__username"))
    if not owns(asker, corpus) and all(each.user_id != asker.pk for each in held):
        return []
    owner = [Member(corpus.owner.username, "owner", corpus.owner.is_active)] if corpus.owner else []
    return owner + [Member(each.user.username, each.get_role_display(), each.user.is_active) for each in held]


def account_named(username: str) -> User:
    if user := User.objects.filter(username=User.normalize_username(clean(username))).first():
        return user
    raise UserError(f"No account is named “{clean(username)}”. Check the capitals, or invite by link.")


def admit(corpus: Corpus, user: User, role: Role) -> Role:
    """Gives the role that they had before or have now, whichever is higher."""
    if user.pk == corpus.owner_id:
        return Role.OWNER
    held, _ = corpus.memberships.get_or_create(user=user, defaults={"role": role})
    corpus.memberships.filter(user=user, role__lt=role).update(role=role)
    return Role(max(held.role, role))


@transaction.atomic
def set_role(corpus: Corpus, username: str, role: Role, revision: str | None = None) -> None:
    user = account_named(username)
    if user.pk == take_turn(corpus).owner_id:
        raise UserError(f"{user.username} owns this corpus, and needs no other role.")
    held = corpus.memberships.filter(user=user).first()
    now = _parts(user.username, held.get_role_display() if held else "none")
    check_revision(revision, "the team", now, _parts(user.username, str(role.label)))
    Membership.objects.update_or_create(corpus=corpus, user=user, defaults={"role": role})


def remove_member(corpus: Corpus, username: str) -> None:
    """What they have decided stays, under their name."""
    user = account_named(username)
    if user.pk == corpus.owner_id:
        raise UserError("The owner cannot leave a corpus. Hand it over first, or delete it.")
    if not corpus.memberships.filter(user=user).delete()[0]:
        raise UserError(f"{user.username} has no role in this corpus.")


@transaction.atomic
def hand_over(corpus: Corpus, username: str) -> None:
    """The corpus keeps its address. The former owner stays as an editor."""
    heir, former = account_named(username), take_turn(corpus).owner_id
    if former != corpus.owner_id:
        raise UserError("The corpus has been handed over meanwhile.")
    if not heir.is_active or not corpus.memberships.filter(user=heir).delete()[0]:
        raise UserError("A corpus can be handed over only to an active member of its team. Add them first.")
    if former:
        Membership.objects.update_or_create(corpus=corpus, user_id=former, defaults={"role": Role.EDITOR})
    Invitation.objects.filter(corpus=corpus).delete()
    corpus.owner = heir
    corpus.save(update_fields=["owner"])
