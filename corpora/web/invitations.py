"""Inviting by link, to a corpus or just to an account."""

from dataclasses import dataclass

from django.contrib import messages
from django.http import HttpRequest
from django.template.defaultfilters import date
from pydantic import Field

from corpora.base.options import Count, Options, Text
from corpora.models import Corpus, Role
from corpora.sharing.invitations import OpenInvitation, invite, revoke
from corpora.web.access import writer
from corpora.web.addresses import address, public_address
from corpora.web.frame import show_once


@dataclass(frozen=True)
class NewInvitation(OpenInvitation):
    link: str  # shown only now


def new_invitation(
    request: HttpRequest, corpus: Corpus | None, note: str, role: Role = Role.READER
) -> NewInvitation:
    made, secret = invite(writer(request), corpus, note, role)
    return NewInvitation(**vars(made), link=public_address(request, address("invitation", secret)))


class PeopleForm(Options):
    """Any form on a page of people. Its button gives the `action`."""

    action: str = ""
    username: Text = Field("", title="Name")
    role: str = ""
    revision: str | None = None
    note: Text = Field("", title="For whom")
    invitation: Count = 0


def make_link(request: HttpRequest, corpus: Corpus | None, note: str, role: Role = Role.READER) -> None:
    made = new_invitation(request, corpus, note, role)
    show_once(
        request,
        f"Send this link{f' to “{made.note}”' if made.note else ''}. It lets one person in"
        f"{f', as {made.role}' if made.role else ''}, until {date(made.expires, 'j F')}.",
        made.link,
    )


def revoke_link(request: HttpRequest, corpus: Corpus | None, number: int) -> None:
    revoke(corpus, number)
    messages.success(request, "The link no longer works.")
