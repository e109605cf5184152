"""One's own tokens, and the administrator's page of people."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse

from collex_site.accounts import people
from collex_site.accounts.models import Token
from collex_site.accounts.tokens import create_token
from corpora.base.options import Count, Options
from corpora.sharing.invitations import DAYS, open_invitations
from corpora.web.access import check_administrator, writer
from corpora.web.addresses import public_address
from corpora.web.frame import show_once, take_form
from corpora.web.invitations import PeopleForm, make_link, revoke_link

_CHANGES: dict[str, tuple[dict[str, bool], str]] = {
    "promote": ({"administrator": True}, "is an administrator"),
    "demote": ({"administrator": False}, "is no longer an administrator"),
    "activate": ({"active": True}, "can sign in again"),
    "deactivate": ({"active": False}, "is deactivated. Their corpora and decisions stay"),
}


class TokenForm(Options):
    name: str = ""
    revoke: Count | None = None


@login_required
def tokens(request: HttpRequest) -> HttpResponse:
    own = Token.objects.filter(user=writer(request))

    def act(form: TokenForm) -> None:
        if form.revoke is None:
            show_once(request, "This is your new token.", create_token(writer(request), form.name))
        else:
            own.filter(pk=form.revoke).delete()
            messages.success(request, "The token no longer works.")

    context = {"tokens": own.order_by("pk"), "site": public_address(request, "/").rstrip("/")}
    return take_form(request, TokenForm, act, "accounts/tokens.html", context)


@login_required
def administration(request: HttpRequest) -> HttpResponse:
    check_administrator(request)

    def act(form: PeopleForm) -> None:
        name = form.username
        match form.action:
            case "invite":
                make_link(request, None, form.note)
            case "revoke":
                revoke_link(request, None, form.invitation)
            case "reset":
                terms = "It works once, within three days. Using it also revokes their API tokens."
                show_once(request, f"Send this link to {name}. {terms}", people.reset_link(request, name))
            case "take-over":
                people.take_over_corpora(request, name)
                messages.success(request, f"The corpora of {name} are now yours.")
            case action if action in _CHANGES:
                people.change_account(request, name, **_CHANGES[action][0])
                messages.success(request, f"{name} {_CHANGES[action][1]}.")

    context = {"people": people.everyone(), "invitations": open_invitations(None), "days": DAYS}
    return take_form(request, PeopleForm, act, "accounts/people.html", context)
