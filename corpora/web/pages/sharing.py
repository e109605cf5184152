"""The people of a corpus."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.utils.safestring import mark_safe
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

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
from corpora.web.access import corpus_view
from corpora.web.pages.requests import number, telling_failure


def _context(request: HttpRequest, corpus: Corpus) -> dict[str, Any]:
    is_owner, team = owns(request.user, corpus), members(corpus, request.user)
    return {
        "corpus": corpus,
        "members": team,
        "heirs": [each for each in team if each.active and each.role != "owner"],
        "is_owner": is_owner,
        "roles": GIVEN_ROLES,
        "invitations": invitations.open_invitations(corpus) if is_owner else [],
        "days": invitations.DAYS,
    }


def settings_section(request: HttpRequest, corpus: Corpus) -> str:
    return mark_safe(render_to_string("team/settings_section.html", _context(request, corpus), request))


@require_safe
@corpus_view()
def people(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    return render(request, "team/people.html", _context(request, corpus))


@require_POST
@never_cache
@corpus_view(Role.OWNER)
def change(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    name, role = request.POST.get("username", ""), request.POST.get("role", "")
    with telling_failure(request):
        match request.POST.get("action"):
            case "invite":
                made = invitations.invite(request, corpus, request.POST.get("note", ""), role_named(role))
                return render(request, "team/people.html", _context(request, corpus) | {"made": made})
            case "revoke":
                invitations.revoke(corpus, number(request.POST.get("invitation")))
                messages.success(request, "The link no longer works.")
            case "add":
                held = admit(corpus, account_named(name), role_named(role))
                kept = " already, and keeps it" * (held != role_named(role))
                messages.success(request, f"{name} has the role of {held.label}{kept}.")
            case "role":
                set_role(corpus, name, role_named(role), request.POST.get("revision"))
                messages.success(request, f"{name} has the role of {role}.")
            case "remove":
                remove_member(corpus, name)
                messages.success(request, f"{name} is no longer in the team. Their decisions stay.")
            case "hand-over":
                hand_over(corpus, name)
                messages.success(request, f"The corpus now belongs to {name}.")
                return redirect("home")
    return redirect("team", corpus.name)


@require_POST
@corpus_view()
def leave(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    if request.user.is_authenticated:
        with telling_failure(request):
            remove_member(corpus, request.user.username)
            messages.success(request, f"You have left “{corpus.title}”.")
    return redirect("home")
