"""The pages of the tab "Entries". Their scripts save through the API."""

from collections import Counter
from itertools import chain
from typing import Any
from urllib.parse import urlencode

from django.contrib import messages
from django.core.paginator import Page, Paginator
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.template.defaultfilters import pluralize
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.safestring import SafeString, mark_safe
from django.views.decorators.http import require_POST, require_safe

from collocations.databases.tables import open_tables
from collocations.entries import drafts, headwords, overview
from collocations.entries.editing import layout_of
from collocations.entries.entry import entry_of
from collocations.entries.exports import FORMATS, Chosen, chosen_entries, export_download
from collocations.entries.exports.printed import printed
from collocations.entries.models import Draft, Headword
from collocations.entries.naming import find_headword, heading
from collocations.entries.review import SELECTIONS, judged_candidates, summary
from collocations.models import DEFAULT_DATABASE
from collocations.queries.comparing_options import WordListOptions
from collocations.queries.lists.word_list import listed_words
from collocations.queries.options import ROLES
from collocations.web.pages.comparing_frame import readable_source
from collocations.web.pages.responses import explains_problems, page_or_part
from collocations.web.streaming import streamed
from corpora.base.errors import UserError
from corpora.library.corrections import Word
from corpora.models import Corpus, Role
from corpora.web.access import corpus_view
from corpora.web.api.common import writer
from corpora.web.downloads import table_download
from corpora.web.frame import View
from corpora.web.pages.requests import number, telling_failure

_ROWS = 100
_ENTRIES_HERE = "<!-- entries -->"


def _for_the_team(view: Any) -> View:
    return require_safe(corpus_view(Role.LEXICOGRAPHER)(explains_problems(view)))


def _page(request: HttpRequest, rows: Any) -> Page:
    return Paginator(rows, _ROWS).get_page(request.GET.get("page"))


def _show(request: HttpRequest, corpus: Corpus, name: str, **context: Any) -> HttpResponse:
    context |= {"corpus": corpus, "formats": FORMATS, "part": f"entries/{name}_part.html"}
    return page_or_part(request, f"entries/{name}.html", context["part"], context)


def _headword(request: HttpRequest, corpus: Corpus) -> tuple[Word, str]:
    chosen = Chosen.of(request.GET.dict())
    return find_headword(corpus, chosen.word, chosen.pos)


def _team(corpus: Corpus) -> dict[str, Any]:
    return {"team": [user.username for user in headwords.team(corpus)], "statuses": Headword.Status.choices}


@_for_the_team
def headword_list(request: HttpRequest, corpus: Corpus) -> HttpResponseBase:
    wanted, listed = headwords.Filter.of(request.GET.dict()), headwords.headword_list(corpus)
    found = headwords.filtered(corpus, listed, wanted)
    if kind := request.GET.get("download"):
        table = overview.headword_table(headwords.with_counts(corpus, found))
        return table_download(kind, f"{corpus.title} headwords", *table)
    page, others = _page(request, found), headwords.unlisted(corpus)
    in_scope = headwords.filtered(corpus, listed, wanted.model_copy(update={"status": None}))
    counts = Counter(each.status for each in in_scope)
    return _show(
        request,
        corpus,
        "headwords",
        wanted=wanted,
        page=page,
        rows=headwords.with_counts(corpus, list(page)),
        total=len(listed),
        in_scope=len(in_scope),
        done=counts["done"],
        counts=[(key, label, counts[key]) for key, label in Headword.Status.choices],  # type: ignore[index]
        tags=sorted({each.pos for each in listed}),
        unlisted=headwords.with_counts(corpus, others[: 5 * _ROWS]),
        more_unlisted=len(others[5 * _ROWS :]),
        nobody=headwords.NOBODY,
        drafting=drafts.drafting_status(corpus),
        drafted=Draft.objects.filter(corpus=corpus).count(),
        per_column=(drafts.PER_COLUMN, drafts.MOST_PER_COLUMN),
        **_team(corpus),
    )


@_for_the_team
def next_headword(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    """Stays with the kind of page that it was asked from: the sketch, or the entry."""
    after = _headword(request, corpus)[0] if request.GET.get("word") else None
    found = headwords.next_headword(corpus, request.user.get_username(), after)
    if found is None:
        messages.info(request, "No other headword is open for you.")
        return redirect("entries", corpus.name)
    settings = None if request.GET.get("to") == "entry" else headwords.sketch_settings(corpus, found)
    page = reverse("entries-entry" if settings is None else "sketch", args=[corpus.name])
    return redirect(f"{page}?{urlencode({'word': found.headword, 'pos': found.pos} | (settings or {}))}")


@require_POST
@corpus_view(Role.LEXICOGRAPHER)
def from_word_list(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    with telling_failure(request):
        options = WordListOptions.of(request.GET.dict() | {"unit": "lemma"})
        tables, against = open_tables(corpus, options.database), readable_source(request, options.against)
        words = listed_words(tables, options, against.tables if against else None)
        words = words[: number(request.POST.get("count"))]
        named = zip(tables.vocabulary.shown(words, "lemma"), tables.vocabulary.tags(words), strict=True)
        result = headwords.add_headwords(corpus, writer(request), list(named))
        known = f" Already on the list: {result.already_listed:,}." if result.already_listed else ""
        messages.success(request, f"Added {result.added:,} headword{pluralize(result.added)}.{known}")
    return redirect("entries", corpus.name)


def _kinds(corpus: Corpus) -> list[dict[str, Any]]:
    """The columns to which a collocation can be added by hand."""
    try:
        types = open_tables(corpus, DEFAULT_DATABASE).types.values()
    except UserError:
        return []
    return [
        {
            "type": kind.key,
            "role": role,
            "split": kind.split,
            "label": heading(kind, role, "…"),
            "of": kind.label,
        }
        for kind in types
        for role in ROLES[: 1 if kind.symmetric else 2]
    ]


@_for_the_team
def entry(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    headword, shown = _headword(request, corpus)
    found = entry_of(corpus, headword, shown)
    listed = headwords.listing(corpus, *headword)
    return _show(
        request,
        corpus,
        "entry",
        entry=found,
        layout=layout_of(found),
        listed=listed,
        kinds=_kinds(corpus),
        **_team(corpus),
    )


@_for_the_team
def review(request: HttpRequest, corpus: Corpus) -> HttpResponseBase:
    headword, shown_word = _headword(request, corpus) if request.GET.get("word") else (None, "")
    show = request.GET.get("show", "") if request.GET.get("show") in SELECTIONS else "open"
    kind = request.GET.get("download")
    if kind and request.GET.get("table") != "agreement":
        table = overview.decision_table(judged_candidates(corpus, headword, show))
        return table_download(kind, f"{corpus.title} decisions", *table)
    selected, pairs = summary(corpus, headword)
    if kind:
        return table_download(kind, f"{corpus.title} agreement", *overview.agreement_table(pairs))
    choices = [(key, label, len(selected[key])) for key, (label, _) in SELECTIONS.items()]
    page = _page(request, selected[show])
    return _show(
        request, corpus, "review", pairs=pairs, show=show, choices=choices, page=page, word=shown_word
    )


@_for_the_team
def export(request: HttpRequest, corpus: Corpus) -> HttpResponseBase:
    return export_download(corpus, Chosen.of(request.GET.dict()), request.GET.get("format", ""))


@_for_the_team
def printable(request: HttpRequest, corpus: Corpus) -> HttpResponseBase:
    chosen = Chosen.of(request.GET.dict())
    name, found = chosen_entries(corpus, chosen)
    articles = (printed(each).encode() for each in found)
    first = next(articles, b"")
    context = {"corpus": corpus, "chosen": chosen, "name": name, "empty": not first}
    before, after = render_to_string("entries/print.html", context, request).split(_ENTRIES_HERE)
    return streamed(chain([before.encode(), first], articles, [after.encode()]))


def deletion_line(request: HttpRequest, corpus: Corpus) -> SafeString:
    context = {"corpus": corpus, "holdings": list(overview.holdings(corpus).items()), "formats": FORMATS}
    return mark_safe(render_to_string("entries/deletion_line.html", context, request))
