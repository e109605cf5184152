"""The people of a corpus."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from corpora.models import Corpus, Role
from corpora.sharing import invitations
from corpora.sharing.members import (
    GIVEN_ROLES,
    account_named,
    admit,
    hand_over,
    members,
    owns,
    remove_member,
    role_named,
    set_role,
)
from corpora.web.access import SENDING, corpus_view
from corpora.web.addresses import Address, address
from corpora.web.frame import take_form, telling_failure
from corpora.web.invitations import PeopleForm, make_link, revoke_link


def _page(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    def act(form: PeopleForm) -> Address:
        name = form.username
        match form.action:
            case "invite":
                make_link(request, corpus, form.note, role_named(form.role))
            case "revoke":
                revoke_link(request, corpus, form.invitation)
            case "add":
                held = admit(corpus, account_named(name), role_named(form.role))
                kept = " already, and keeps it" * (held != role_named(form.role))
                messages.success(request, f"{name} has the role of {held.label}{kept}.")
            case "role":
                set_role(corpus, name, role_named(form.role), form.revision)
                messages.success(request, f"{name} has the role of {form.role}.")
            case "remove":
                remove_member(corpus, name)
                messages.success(request, f"{name} is no longer in the team. Their decisions stay.")
            case "hand-over":
                hand_over(corpus, name)
                messages.success(request, f"The corpus now belongs to {name}.")
                return address("home")
        return address("team", corpus.name)

    is_owner = owns(request.user, corpus)
    context = {
        "members": members(corpus, request.user),
        "is_owner": is_owner,
        "roles": GIVEN_ROLES,
        "invitations": invitations.open_invitations(corpus) if is_owner else [],
        "days": invitations.DAYS,
    }
    return take_form(request, PeopleForm, act, "team/people.html", context)


people = corpus_view()(_page)
change = corpus_view(Role.OWNER, SENDING)(_page)


@corpus_view(methods=SENDING)
def leave(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    if request.user.is_authenticated:
        with telling_failure(request):
            remove_member(corpus, request.user.username)
            messages.success(request, f"You have left “{corpus.title}”.")
    return redirect("home")
