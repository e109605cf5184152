"""How a learner's page answers. It is the same for everybody, so a proxy may keep it."""

from collections.abc import Callable
from functools import partial, wraps
from typing import Any

from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.template.loader import render_to_string
from django.utils.cache import patch_cache_control
from django.views.decorators.http import conditional_page, require_safe

from collocations.databases.tables import NotBuilt
from collocations.learners.speech import gettext as _
from collocations.learners.speech import page_languages, speaking, spoken
from corpora.base import limits
from corpora.base.errors import NotFound, UserError
from corpora.library.access import corpus_for
from corpora.library.budget import OverBudget
from corpora.models import Corpus
from corpora.store.patience import BeingPrepared
from corpora.web.addresses import Address, address, requested
from corpora.web.frame import Form, View

KEPT_IN_LINKS = ("lang", "level")


def public_corpus(name: str) -> Corpus:
    """As a visitor gets it, whoever asks. The request draws on the visitors' budget."""
    return corpus_for(AnonymousUser(), name)


def asked(kind: type[Form], request: HttpRequest) -> Form:
    """No page leads to an address with wrong options, and its faults would mean nothing to a learner."""
    try:
        return kind.of(request.GET)
    except UserError:
        raise NotFound from None


def _kept(request: HttpRequest) -> dict[str, Any]:
    return {name: request.GET.get(name) or None for name in KEPT_IN_LINKS}


def linking(request: HttpRequest) -> Callable[..., Address]:
    return partial(address, **_kept(request))


def written(template: str, context: dict[str, Any]) -> str:
    """It sees no request, so nothing of who asks can get into it."""
    return render_to_string(template, {"spoken": spoken(), "page_languages": page_languages()} | context)


def show(
    request: HttpRequest, template: str, context: dict[str, Any], language: str = "", status: int = 200
) -> HttpResponse:
    """The page speaks `language`, unless its address asks for another.

    The template gets `here`, and `link`, which is `address` with the learner's choices kept.
    """
    given = {"here": requested(request), "link": linking(request), "kept": _kept(request)}
    with speaking(request.GET.get("lang"), language):
        return HttpResponse(written(template, given | context), status=status)


def _trouble(request: HttpRequest, status: int, heading: str, advice: str) -> HttpResponse:
    return show(request, "learners/trouble.html", {"heading": heading, "advice": advice}, status=status)


def _answer(request: HttpRequest, view: Callable[[], HttpResponseBase]) -> HttpResponseBase:
    try:
        return view()
    except NotFound:
        advice = _("The address may be mistyped, or the page has been withdrawn.")
        return _trouble(request, 404, _("Page not found"), advice)
    except (OverBudget, BeingPrepared) as delay:
        status, seconds = (429, delay.seconds) if isinstance(delay, OverBudget) else (409, 2)
        response = _trouble(request, status, _("One moment, please"), _("The page will appear by itself."))
        response["Retry-After"] = response["Refresh"] = seconds
        return response
    except NotBuilt:
        return _trouble(request, 409, _("Nothing found"), _("There are no texts here yet."))
    except UserError as problem:
        # Its own text is for the team, and is not translated.
        advice = _("Go back and try again, or choose other words.")
        return _trouble(request, problem.page_status, _("That did not work"), advice)


def learners_view(view: View) -> View:
    """The view must not look at `request.user`. Only what succeeds is kept, and only for a short time."""

    @require_safe
    @conditional_page
    @wraps(view)
    def answering(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        with speaking(request.GET.get("lang")):
            response = _answer(request, partial(view, request, **arguments))
        if response.status_code < 400:
            patch_cache_control(response, public=True, max_age=limits.CACHED_SECONDS)
        return response

    return answering
