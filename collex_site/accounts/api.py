"""One's own account, and the administration of people, in the API."""

from datetime import datetime

from django.http import HttpRequest, HttpResponse
from ninja import Router, Schema

from collex_site.accounts import people
from collex_site.accounts.models import Token
from corpora.base.errors import UserError
from corpora.sharing import invitations
from corpora.web.access import writer
from corpora.web.api.common import json_response
from corpora.web.invitations import NewInvitation, new_invitation

router = Router(tags=["accounts"])


class TokenUse(Schema):
    id: int
    name: str
    created: datetime
    last_used: datetime | None


class Account(Schema):
    username: str
    administrator: bool
    tokens: list[TokenUse]


class Standing(Schema):
    administrator: bool | None = None
    active: bool | None = None


class Note(Schema):
    note: str = ""


class ResetLink(Schema):
    link: str


@router.get("/account", response=Account)
def account(request: HttpRequest) -> HttpResponse:
    """Who you are, and your tokens. A token cannot make another: that takes the page or `collex token`."""
    user = writer(request)
    own = Token.objects.filter(user=user).order_by("pk").values(*TokenUse.model_fields)
    return json_response({"username": user.username, "administrator": user.is_superuser, "tokens": list(own)})


@router.delete("/account/tokens/{number}", response={204: None})
def revoke_token(request: HttpRequest, number: int) -> HttpResponse:
    """Revoke one of your tokens."""
    if not Token.objects.filter(user=writer(request), pk=number).delete()[0]:
        raise UserError("You have no token with this id. It may be revoked already.")
    return HttpResponse(status=204)


@router.get("/people", response=list[people.Person])
def list_people(request: HttpRequest) -> HttpResponse:
    """For administrators: all accounts."""
    people.check_administrator(request)
    return json_response(people.everyone())


@router.patch("/people/{username}", response={204: None})
def change_person(request: HttpRequest, username: str, standing: Standing) -> HttpResponse:
    """For administrators: appoint an administrator, or deactivate an account."""
    people.change_account(request, username, **standing.model_dump())
    return HttpResponse(status=204)


@router.post("/people/{username}/reset-link", response=ResetLink)
def reset_link(request: HttpRequest, username: str) -> HttpResponse:
    """For administrators: a link with which this person chooses a new password."""
    people.check_administrator(request)
    return json_response({"link": people.reset_link(request, username)})


@router.post("/people/{username}/take-over", response={204: None})
def take_over(request: HttpRequest, username: str) -> HttpResponse:
    """For administrators: become the owner of a deactivated account's corpora."""
    people.check_administrator(request)
    people.take_over_corpora(request, username)
    return HttpResponse(status=204)


@router.get("/invitations", response=list[invitations.OpenInvitation])
def list_account_invitations(request: HttpRequest) -> HttpResponse:
    """For administrators: the open invitations that name no corpus."""
    people.check_administrator(request)
    return json_response(invitations.open_invitations(None))


@router.post("/invitations", response={201: NewInvitation})
def invite_to_account(request: HttpRequest, given: Note) -> HttpResponse:
    """For administrators: a link that makes one account."""
    people.check_administrator(request)
    return json_response(new_invitation(request, None, given.note), 201)


@router.delete("/invitations/{number}", response={204: None})
def revoke_account_invitation(request: HttpRequest, number: int) -> HttpResponse:
    """For administrators."""
    people.check_administrator(request)
    invitations.revoke(None, number)
    return HttpResponse(status=204)
