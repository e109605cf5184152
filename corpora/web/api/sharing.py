"""Members and invitations in the API."""

from django.contrib.auth.models import User
from django.http import HttpRequest
from ninja import Schema

from corpora.library.access import corpus_for
from corpora.models import Corpus, Role
from corpora.sharing import invitations
from corpora.sharing.invitations import OpenInvitation
from corpora.sharing.members import (
    Member,
    RoleName,
    account_named,
    admit,
    hand_over,
    members,
    remove_member,
    role_named,
    set_role,
)
from corpora.web.api.routes import Routes
from corpora.web.invitations import NewInvitation, new_invitation

routes = Routes("team")


class GivenRole(Schema):
    role: RoleName


class NewMember(GivenRole):
    username: str


class Invitee(GivenRole):
    note: str = ""


class Heir(Schema):
    username: str


@routes.get("/corpora/{corpus}/members")
def list_members(request: HttpRequest, corpus: Corpus) -> list[Member]:
    """The team. For someone outside it, the list is empty."""
    return members(corpus, request.user)


@routes.post("/corpora/{corpus}/members", Role.OWNER)
def add_member(request: HttpRequest, corpus: Corpus, new: NewMember) -> list[Member]:
    """For the owner: share the corpus with an account. A higher role that it holds already stays."""
    admit(corpus, account_named(new.username), role_named(new.role))
    return members(corpus, request.user)


@routes.put("/corpora/{corpus}/members/{username}", Role.OWNER)
def put_member(request: HttpRequest, corpus: Corpus, username: str, given: GivenRole) -> list[Member]:
    """For the owner: give an account exactly this role, even if it had a higher one."""
    set_role(corpus, username, role_named(given.role))
    return members(corpus, request.user)


@routes.delete("/corpora/{corpus}/members/{username}")
def delete_member(corpus: str, user: User, username: str) -> None:
    """The owner may remove anyone, and anyone may leave."""
    remove_member(
        corpus_for(user, corpus, Role.READER if username == user.username else Role.OWNER), username
    )


@routes.put("/corpora/{corpus}/owner", Role.OWNER)
def put_owner(corpus: Corpus, heir: Heir) -> None:
    """For the owner: hand the corpus over to a member, and stay as an editor."""
    hand_over(corpus, heir.username)


@routes.get("/corpora/{corpus}/invitations", Role.OWNER)
def list_invitations(corpus: Corpus) -> list[OpenInvitation]:
    """For the owner: the links that can still be used."""
    return invitations.open_invitations(corpus)


@routes.post("/corpora/{corpus}/invitations", Role.OWNER, status=201)
def invite(request: HttpRequest, corpus: Corpus, invitee: Invitee) -> NewInvitation:
    """For the owner: make a link for one person. It is shown only in this answer."""
    return new_invitation(request, corpus, invitee.note, role_named(invitee.role))


@routes.delete("/corpora/{corpus}/invitations/{number}", Role.OWNER)
def revoke_invitation(corpus: Corpus, number: int) -> None:
    """For the owner."""
    invitations.revoke(corpus, number)
