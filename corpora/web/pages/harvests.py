"""Texts from the web: ordering pages, choosing among them, and the administrator's switch."""

from dataclasses import astuple
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db import transaction
from django.db.models import QuerySet
from django.db.models.functions import Left
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.utils.http import url_has_allowed_host_and_scheme
from pydantic import Field

from corpora.base.options import Count, Options, Text
from corpora.base.sheets import Sheet
from corpora.harvest import harvests
from corpora.harvest.access import AccessChanges, change_access, described, web_access
from corpora.harvest.harvests import Order
from corpora.harvest.models import Harvest, Page
from corpora.harvest.search import service_address
from corpora.intake import menu
from corpora.library.catalogue import create_corpus
from corpora.library.parts import check_own_texts
from corpora.models import Corpus, Role
from corpora.parsers import language_code, languages
from corpora.readers.web_pages import site_of
from corpora.web.access import WITH_FORM, check_administrator, corpus_view, writer
from corpora.web.addresses import Address, address
from corpora.web.downloads import download
from corpora.web.frame import show, take_form, telling_failure, wants_part
from corpora.web.paging import Listing, page_of

_STARTER_WORDS = (50_000, 200_000, 1_000_000, 5_000_000, 20_000_000)
_FETCHED_PER_SECOND = 5_000  # words of Wikipedia, at a guess
_PAGES_SHOWN = 100


class OrderForm(Order):
    name: Text = ""
    language: Text = "en"


def recipients(language: str) -> dict[str, Any]:
    """What a page needs to say what would be sent where."""
    access = web_access()
    return {
        "access": access,
        "search_host": site_of(service_address(access, language)).removeprefix("…."),
        "wiki_host": site_of(service_address(access, language, "mediawiki")).removeprefix("…."),
    }


def offer(corpus: Corpus | None = None, language: str = "en") -> dict[str, Any]:
    """What a page needs to offer texts from the web."""
    model = menu.menu(corpus.language if corpus else language, corpus)[0]
    return recipients(corpus.language if corpus else "…") | {
        "languages": sorted(languages().items(), key=lambda language: language[1]),
        "sizes": {words: model.seconds_for(words) + words / _FETCHED_PER_SECOND for words in _STARTER_WORDS},
    }


@login_required
def new(request: HttpRequest) -> HttpResponse:
    return _order(request, None)


@corpus_view(Role.EDITOR, WITH_FORM)
def listing(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    check_own_texts(corpus)
    return _order(request, corpus)


def _order(request: HttpRequest, corpus: Corpus | None) -> HttpResponse:
    @transaction.atomic
    def act(form: OrderForm) -> Address:
        filled = corpus or _new_corpus(request, form)
        first, *others = harvests.start(filled, form)
        return address("harvests", filled.name, kind=form.kind) if others else _address(first)

    context = offer(corpus) | {
        "typed": OrderForm.as_typed(request.POST or request.GET),
        "harvests": harvests.summaries(harvests.ordered(corpus)) if corpus else [],
    }
    return take_form(request, OrderForm, act, "harvest/order.html", context)


def _new_corpus(request: HttpRequest, form: OrderForm) -> Corpus:
    language = language_code(form.language)
    name = form.name or (f"{languages()[language]} Wikipedia" if form.kind == "wikipedia" else "")
    return create_corpus(name, menu.chosen("", language), writer(request))


def _address(harvest: Harvest) -> Address:
    return address("harvest", harvest.corpus.name, harvest.pk)


class PageChoice(Listing):
    skipped: bool = False
    q: Text = Field("", title="Search")

    def pages(self, harvest: Harvest) -> QuerySet[Page]:
        return harvests.listed(harvest, self.skipped, self.q)


class Steering(Options):
    action: str = ""
    page: Count | None = None  # the id of the one whose box has changed
    ticked: bool = False


@corpus_view(Role.EDITOR, WITH_FORM)
def harvest(request: HttpRequest, corpus: Corpus, number: int) -> HttpResponseBase:
    found, choice = harvests.harvest_of(corpus, number), PageChoice.of(request.GET)
    if request.method == "POST":
        with telling_failure(request):
            if (answer := _steer(request, found, choice)) is not None:
                return answer
        if not wants_part(request):
            return redirect(str(_address(found).but(**choice.changed())))
    pages = choice.pages(found)
    if choice.download:
        rows = (harvests.PageRow.of(page) for page in pages.defer("text", "signature").iterator())
        header = list(harvests.PageRow.__annotations__)
        return download(choice.download, Sheet(f"{corpus.title} pages", header, map(astuple, rows)))
    shown = pages.defer("text", "signature", "sentences").annotate(opening=Left("text", 240))
    context: dict[str, Any] = {
        "harvest": harvests.summary(found),
        "choice": choice,
        "paged": page_of(list(pages.values_list("pk", flat=True)), choice.page, _PAGES_SHOWN),
    }
    context |= {
        "pages": shown.filter(pk__in=context["paged"].items),
        "model": menu.menu(corpus.language, corpus)[0],
    }
    return show(request, "harvest/harvest.html", context)


def _steer(request: HttpRequest, harvest: Harvest, choice: PageChoice) -> HttpResponse | None:
    match (form := Steering.of(request.POST)).action:
        case "stop":
            harvests.stop(harvest)
        case "resume":
            harvests.resume(harvest)
        case "tick" | "untick":
            harvests.tick(harvest, choice.pages(harvest), form.action == "tick")
        case "add":
            count = harvests.add(harvest)
            messages.success(request, f"{count:,} {'page is' if count == 1 else 'pages are'} being added.")
            return redirect(harvest.corpus)
        case "delete":
            harvests.delete(harvest)
            return redirect("harvests", harvest.corpus.name)
        case _ if form.page:
            harvests.tick(harvest, harvest.pages.filter(pk=form.page), form.ticked)
    return None


class AccessForm(AccessChanges):
    whole: bool = False  # whether all fields were sent, so that an empty one is meant
    next: str = ""


@login_required
def access(request: HttpRequest) -> HttpResponse:
    check_administrator(request)

    def act(form: AccessForm) -> Address | None:
        emptied = ["searxng", "intranet", "contact"] if form.whole else []
        form = form.but(**{name: "" for name in emptied if getattr(form, name) is None})
        enabled = change_access(form).enabled
        messages.success(request, "Saved." if form.whole else f"Web access is {'on' if enabled else 'off'}.")
        return Address(form.next) if url_has_allowed_host_and_scheme(form.next, None) else None

    context = offer() | {"access": described()}
    return take_form(request, AccessForm, act, "harvest/access.html", context)
