"""The pages of the tab "Entries". Their scripts save through the API."""

from collections import Counter, defaultdict
from typing import Any, Literal

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from pydantic import Field

from collocations.entries import drafts, headwords, sheets
from collocations.entries.editing import layout_of
from collocations.entries.entry import Entry, entry_of
from collocations.entries.exports.formats import Chosen, chosen_entries
from collocations.entries.keys import Key
from collocations.entries.labels import labels_of
from collocations.entries.models import Draft, Headword
from collocations.entries.naming import find_headword
from collocations.entries.review import SELECTIONS, judged_candidates, summary
from collocations.entries.style import style_of
from collocations.models import DEFAULT_DATABASE
from collocations.queries.drafting.draft import MOST_PER_COLUMN, PER_COLUMN
from collocations.queries.lists.word_list import WordListOptions, listed_words
from collocations.queries.options import Tag
from collocations.queries.sources import Source
from collocations.queries.trends.trends import TrendOptions, trending_words
from collocations.web.entry_files import Exporting, entry_file
from collocations.web.query_page import types_in
from collocations.web.streaming import streamed_page
from corpora.base.arrays import Array
from corpora.base.options import Count, Options, Text
from corpora.library.corrections import Word
from corpora.models import Corpus, Role
from corpora.parallel.links import linked_corpora
from corpora.web.access import corpus_button, corpus_view, writer
from corpora.web.addresses import address
from corpora.web.downloads import download
from corpora.web.frame import show
from corpora.web.paging import Listing, page_of
from corpora.web.templating import counted

_PAGE_ROWS, _MOST_UNLISTED = 100, 500


class _OfHeadword(Options):
    word: Text = ""
    pos: Tag = ""


class _Onward(_OfHeadword):
    to: Literal["sketch", "entry"] = "sketch"


class _ListOptions(Listing, headwords.Filter):
    pass


class _DecisionOptions(Listing, _OfHeadword):
    show: Literal["open", "settled", "comments", "all"] = "open"
    table: Literal["decisions", "agreement"] = "decisions"


class Taken(Options):
    count: Count = Field(title="the first")


def _menus(corpus: Corpus) -> dict[str, Any]:
    return {"team": [user.username for user in headwords.team(corpus)], "statuses": Headword.Status.choices}


@corpus_view(Role.LEXICOGRAPHER)
def headword_list(request: HttpRequest, corpus: Corpus) -> HttpResponseBase:
    wanted, listed = _ListOptions.of(request.GET), headwords.headword_list(corpus)
    found = headwords.filtered(corpus, listed, wanted)
    if wanted.download:
        sheet = sheets.headword_sheet(f"{corpus.title} headwords", headwords.with_counts(corpus, found))
        return download(wanted.download, sheet)
    paged, others = page_of(found, wanted.page, _PAGE_ROWS), headwords.unlisted(corpus)
    in_scope = headwords.filtered(corpus, listed, wanted.but(status=None))
    context = {
        "here": address("entries", corpus.name, **wanted.changed()),
        "wanted": wanted,
        "paged": paged,
        "rows": headwords.with_counts(corpus, list(paged.items)),
        "total": len(listed),
        "in_scope": len(in_scope),
        "counts": Counter(each.status for each in in_scope),
        "tags": sorted({each.pos for each in listed}),
        "unlisted": headwords.with_counts(corpus, others[:_MOST_UNLISTED]),
        "more_unlisted": len(others[_MOST_UNLISTED:]),
        "nobody": headwords.NOBODY,
        "drafting": drafts.drafting_status(corpus),
        "drafted": Draft.objects.filter(corpus=corpus).count(),
        "per_column": (PER_COLUMN, MOST_PER_COLUMN),
    }
    return show(request, "entries/headwords.html", context | _menus(corpus), moves=True)


@corpus_view(Role.LEXICOGRAPHER)
def next_headword(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    """Stays with the kind of page that it was asked from: the sketch, or the entry."""
    onward = _Onward.of(request.GET)
    after = find_headword(corpus, onward.word, onward.pos)[0] if onward.word else None
    found = headwords.next_headword(corpus, request.user.get_username(), after)
    if found is None:
        messages.info(request, "No other headword is open for you.")
        return redirect("entries", corpus.name)
    settings = None if onward.to == "entry" else headwords.sketch_settings(corpus, found)
    page = "entries-entry" if settings is None else "sketch"
    return redirect(str(address(page, corpus.name, word=found.headword, pos=found.pos, **settings or {})))


@corpus_button(Role.LEXICOGRAPHER, then="entries")
def from_word_list(request: HttpRequest, corpus: Corpus) -> str:
    options = WordListOptions.of(request.GET).but(unit="lemma")
    source = Source.of(corpus, options, request.user)
    return _list_first(request, source, listed_words(source, options))


@corpus_button(Role.LEXICOGRAPHER, then="entries")
def from_trends(request: HttpRequest, corpus: Corpus) -> str:
    options = TrendOptions.of(request.GET).but(unit="lemma", type="")
    source = Source.of(corpus, options, request.user)
    return _list_first(request, source, trending_words(source, options))


def _list_first(request: HttpRequest, source: Source, words: Array) -> str:
    corpus, vocabulary, words = (
        source.corpus,
        source.tables.vocabulary,
        words[: Taken.of(request.POST).count],
    )
    named = zip(vocabulary.shown(words, "lemma"), vocabulary.tags(words), strict=True)
    return list_headwords(request, corpus, list(named))


def list_headwords(request: HttpRequest, corpus: Corpus, named: list[Word]) -> str:
    result = headwords.add_headwords(corpus, writer(request), named)
    known = f" Already on the list: {result.already_listed:,}." if result.already_listed else ""
    return f"Added {counted(result.added, 'headword')}.{known}"


def _places_of(found: Entry) -> dict[Key, list[dict[str, int | None]]]:
    """Per pair: its id in each sense that has it, and that sense's number."""
    places = defaultdict(list)
    for number, sense in enumerate(found.senses, 1):
        for each in sense.collocations:
            places[each.key].append({"id": each.id, "sense": sense.id and number})
    return places


@corpus_view(Role.LEXICOGRAPHER)
def entry(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    named = _OfHeadword.of(request.GET)
    found, style = entry_of(corpus, *find_headword(corpus, named.word, named.pos)), style_of(corpus)
    linked = [each.language for each in linked_corpora(request.user, corpus)]
    context = {
        "entry": found,
        "dividing": found.unchecked and drafts.hasten_division(corpus, (found.word, found.pos)),
        "layout": layout_of(found),
        "places_of": _places_of(found),
        "style": style,
        "linked": linked,
        "languages": sorted({*found.languages, *style.languages.replace(",", " ").split(), *linked}),
        "labels": labels_of(corpus).names,
        "listed": headwords.listing(corpus, found.word, found.pos),
        "types": types_in(corpus, DEFAULT_DATABASE),
    }
    return show(request, "entries/entry.html", context | _menus(corpus))


@corpus_view(Role.LEXICOGRAPHER)
def review(request: HttpRequest, corpus: Corpus) -> HttpResponseBase:
    wanted = _DecisionOptions.of(request.GET)
    headword, shown = find_headword(corpus, wanted.word, wanted.pos) if wanted.word else (None, "")
    name = f"{corpus.title} {wanted.table}"
    if wanted.download and wanted.table == "decisions":
        judged = judged_candidates(corpus, headword, wanted.show)
        return download(wanted.download, sheets.decision_sheet(name, judged))
    selected, pairs = summary(corpus, headword)
    if wanted.download:
        return download(wanted.download, sheets.agreement_sheet(name, pairs))
    context = {
        "here": address("entries-review", corpus.name, **wanted.but(table="decisions").changed()),
        "pairs": pairs,
        "show": wanted.show,
        "choices": [(key, label, len(selected[key])) for key, (label, _) in SELECTIONS.items()],
        "paged": page_of(selected[wanted.show], wanted.page, _PAGE_ROWS),
        "word": shown,
    }
    return show(request, "entries/decisions.html", context)


@corpus_view(Role.LEXICOGRAPHER)
def export(request: HttpRequest, corpus: Corpus) -> HttpResponseBase:
    return entry_file(corpus, Exporting.of(request.GET))


@corpus_view(Role.LEXICOGRAPHER)
def printable(request: HttpRequest, corpus: Corpus) -> HttpResponseBase:
    name, found = chosen_entries(corpus, chosen := Chosen.of(request.GET))
    context = {"corpus": corpus, "chosen": chosen, "name": name, "entries": found, "style": style_of(corpus)}
    return streamed_page(request, "entries/print.html", context)
