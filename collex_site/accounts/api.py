"""One's own account, and the administration of people, in the API."""

from datetime import datetime
from typing import Any

from django.contrib.auth.models import User
from django.http import HttpRequest
from ninja import Schema

from collex_site.accounts import people
from collex_site.accounts.models import Token
from corpora.base.errors import UserError
from corpora.sharing import invitations
from corpora.web.access import check_administrator
from corpora.web.api.routes import Routes
from corpora.web.invitations import NewInvitation, new_invitation

routes = Routes("accounts")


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


@routes.get("/account", response=Account)
def account(user: User) -> dict[str, Any]:
    """Who you are, and your tokens. A token cannot make another: that takes the page or `collex token`."""
    own = Token.objects.filter(user=user).order_by("pk").values(*TokenUse.model_fields)
    return {"username": user.username, "administrator": user.is_superuser, "tokens": list(own)}


@routes.delete("/account/tokens/{number}")
def revoke_token(user: User, number: int) -> None:
    """Revoke one of your tokens."""
    if not Token.objects.filter(user=user, pk=number).delete()[0]:
        raise UserError("You have no token with this id. It may be revoked already.")


@routes.get("/people")
def list_people(request: HttpRequest) -> list[people.Person]:
    """For administrators: all accounts."""
    check_administrator(request)
    return people.everyone()


@routes.patch("/people/{username}")
def change_person(request: HttpRequest, username: str, standing: Standing) -> None:
    """For administrators: appoint an administrator, or deactivate an account."""
    people.change_account(request, username, **standing.model_dump())


@routes.post("/people/{username}/reset-link")
def reset_link(request: HttpRequest, username: str) -> ResetLink:
    """For administrators: a link with which this person chooses a new password."""
    check_administrator(request)
    return ResetLink(link=people.reset_link(request, username))


@routes.post("/people/{username}/take-over")
def take_over(request: HttpRequest, username: str) -> None:
    """For administrators: become the owner of a deactivated account's corpora."""
    check_administrator(request)
    people.take_over_corpora(request, username)


@routes.get("/invitations")
def list_account_invitations(request: HttpRequest) -> list[invitations.OpenInvitation]:
    """For administrators: the open invitations that name no corpus."""
    check_administrator(request)
    return invitations.open_invitations(None)


@routes.post("/invitations", status=201)
def invite_to_account(request: HttpRequest, given: Note) -> NewInvitation:
    """For administrators: a link that makes one account."""
    check_administrator(request)
    return new_invitation(request, None, given.note)


@routes.delete("/invitations/{number}")
def revoke_account_invitation(request: HttpRequest, number: int) -> None:
    """For administrators."""
    check_administrator(request)
    invitations.revoke(None, number)
