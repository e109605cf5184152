"""One's own tokens, and the administrator's page of people."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from collex_site.accounts import people
from collex_site.accounts.models import Token
from collex_site.accounts.tokens import create_token
from corpora.sharing import invitations
from corpora.sharing.secrets import public_address
from corpora.web.api.common import writer
from corpora.web.pages.requests import number, telling_failure

_CHANGES: dict[str, tuple[dict[str, bool], str]] = {
    "promote": ({"administrator": True}, "is an administrator"),
    "demote": ({"administrator": False}, "is no longer an administrator"),
    "activate": ({"active": True}, "can sign in again"),
    "deactivate": ({"active": False}, "is deactivated. Their corpora and decisions stay"),
}


@never_cache
@login_required
def tokens(request: HttpRequest) -> HttpResponse:
    own, secret = Token.objects.filter(user=writer(request)), ""
    if request.method == "POST":
        with telling_failure(request):
            if "revoke" in request.POST:
                own.filter(pk=number(request.POST["revoke"])).delete()
                messages.success(request, "The token no longer works.")
            else:
                secret = create_token(writer(request), request.POST.get("name", ""))
        if not secret:
            return redirect("tokens")
    context = {
        "tokens": own.order_by("pk"),
        "secret": secret,
        "site": public_address(request, "/").rstrip("/"),
    }
    return render(request, "accounts/tokens.html", context)


@never_cache
@login_required
def administration(request: HttpRequest) -> HttpResponse:
    people.check_administrator(request)
    shown: dict[str, Any] = {}
    if request.method == "POST":
        with telling_failure(request):
            shown = _act(request, request.POST.get("action", ""), request.POST.get("username", ""))
        if not shown:
            return redirect("people")
    listed = {"people": people.everyone(), "invitations": invitations.open_invitations(None)}
    return render(request, "accounts/people.html", listed | shown | {"days": invitations.DAYS})


def _act(request: HttpRequest, action: str, name: str) -> dict[str, Any]:
    """Returns what the page shows only this once."""
    if action == "invite":
        return {"made": invitations.invite(request, None, request.POST.get("note", ""))}
    if action == "reset":
        return {"reset_link": people.reset_link(request, name), "reset_name": name}
    if action == "revoke":
        invitations.revoke(None, number(request.POST.get("invitation")))
        messages.success(request, "The link no longer works.")
    elif action == "take-over":
        people.take_over_corpora(request, name)
        messages.success(request, f"The corpora of {name} are now yours.")
    elif action in _CHANGES:
        people.change_account(request, name, **_CHANGES[action][0])
        messages.success(request, f"{name} {_CHANGES[action][1]}.")
    return {}
