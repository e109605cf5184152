"""Members and invitations in the API."""

from django.http import HttpRequest, HttpResponse
from ninja import Router, Schema

from corpora.library.access import corpus_for
from corpora.models import Role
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
from corpora.web.access import writer
from corpora.web.api.common import json_response
from corpora.web.invitations import NewInvitation, new_invitation

router = Router(tags=["team"])


class GivenRole(Schema):
    role: RoleName


class NewMember(GivenRole):
    username: str


class Invitee(GivenRole):
    note: str = ""


class Heir(Schema):
    username: str


@router.get("/corpora/{corpus}/members", response=list[Member])
def list_members(request: HttpRequest, corpus: str) -> HttpResponse:
    """The team. For someone outside it, the list is empty."""
    return json_response(members(corpus_for(request.user, corpus), request.user))


@router.post("/corpora/{corpus}/members", response=list[Member])
def add_member(request: HttpRequest, corpus: str, new: NewMember) -> HttpResponse:
    """For the owner: share the corpus with an account. A higher role that it holds already stays."""
    found = corpus_for(request.user, corpus, Role.OWNER)
    admit(found, account_named(new.username), role_named(new.role))
    return json_response(members(found, request.user))


@router.put("/corpora/{corpus}/members/{username}", response=list[Member])
def put_member(request: HttpRequest, corpus: str, username: str, given: GivenRole) -> HttpResponse:
    """For the owner: give an account exactly this role, even if it had a higher one."""
    set_role(found := corpus_for(request.user, corpus, Role.OWNER), username, role_named(given.role))
    return json_response(members(found, request.user))


@router.delete("/corpora/{corpus}/members/{username}", response={204: None})
def delete_member(request: HttpRequest, corpus: str, username: str) -> HttpResponse:
    """The owner may remove anyone, and anyone may leave."""
    user = writer(request)
    remove_member(
        corpus_for(user, corpus, Role.READER if username == user.username else Role.OWNER), username
    )
    return HttpResponse(status=204)


@router.put("/corpora/{corpus}/owner", response={204: None})
def put_owner(request: HttpRequest, corpus: str, heir: Heir) -> HttpResponse:
    """For the owner: hand the corpus over to a member, and stay as an editor."""
    hand_over(corpus_for(request.user, corpus, Role.OWNER), heir.username)
    return HttpResponse(status=204)


@router.get("/corpora/{corpus}/invitations", response=list[OpenInvitation])
def list_invitations(request: HttpRequest, corpus: str) -> HttpResponse:
    """For the owner: the links that can still be used."""
    return json_response(invitations.open_invitations(corpus_for(request.user, corpus, Role.OWNER)))


@router.post("/corpora/{corpus}/invitations", response={201: NewInvitation})
def invite(request: HttpRequest, corpus: str, invitee: Invitee) -> HttpResponse:
    """For the owner: make a link for one person. It is shown only in this answer."""
    found = corpus_for(request.user, corpus, Role.OWNER)
    return json_response(new_invitation(request, found, invitee.note, role_named(invitee.role)), 201)


@router.delete("/corpora/{corpus}/invitations/{number}", response={204: None})
def revoke_invitation(request: HttpRequest, corpus: str, number: int) -> HttpResponse:
    """For the owner."""
    invitations.revoke(corpus_for(request.user, corpus, Role.OWNER), number)
    return HttpResponse(status=204)
