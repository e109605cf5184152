"""What these pages share: a form above a result, downloads, and links to sketches and sentences."""

from collections.abc import Callable
from html import escape
from typing import Any, TypeVar
from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponseBase
from django.urls import reverse

from collocations.databases.tables import NotBuilt, built_databases
from collocations.models import DEFAULT_DATABASE
from collocations.queries.options import Scoring
from collocations.queries.sketch.lookup import UnknownWord
from collocations.queries.sources import Source, comparable_sources, source_name
from collocations.saved_views.reading import sketch_source
from collocations.web.pages.measure_menu import measure_fields
from collocations.web.pages.responses import page_or_part, wants_part
from collocations.web.pages.sketch_view import quoted
from corpora.base.errors import UserError
from corpora.base.options import Options
from corpora.base.tags import TAG_NAMES
from corpora.models import Corpus
from corpora.store.vocabulary import Unit
from corpora.web.downloads import table_download

T = TypeVar("T", bound=Options)
Show = Callable[[T], dict[str, Any]]


def answer(
    request: HttpRequest,
    corpus: Corpus,
    name: str,
    kind: type[T],
    show: Show[T],
    form: dict[str, Any] | None = None,
    **defaults: Any,
) -> HttpResponseBase:
    """Renders `name`.html, or `name`_result.html for htmx, with what `show` makes of the options.

    Its `table` is a file name and rows, header first, for `download=csv` or `xlsx`. `form` is what the form
    needs even when there is no result.
    """
    given = {key: value for key, value in request.GET.dict().items() if value}
    usual = kind.of({"word": " "} | defaults)
    context: dict[str, Any] = {
        "corpus": corpus,
        "options": usual,
        "defaults": usual,
        "result": f"{name}_result.html",
    }
    status = 200
    try:
        context["options"] = options = kind.of({"word": " "} | defaults | given)
        context |= show(options)
        if "download" in given and "table" in context:
            title, rows = context["table"]
            return table_download(given["download"], title, next(rows), rows)
    except UserError as problem:
        context["problem"], status = problem, 200 if isinstance(problem, UnknownWord | NotBuilt) else 400
    if head := context.get("head"):
        kept = {key: value for key, value in options.changed().items() if key in Scoring.model_fields}
        where = sketch_source(context["options"].database, getattr(options, "unit", "lemma"))
        context["word_query"] = urlencode({"word": head.word, "pos": head.pos} | kept | where)
    context |= form or {}
    if not wants_part(request):
        context |= _form(request, corpus, context["options"])
    return page_or_part(request, f"{name}.html", "comparing/result.html", context, status)


def _form(request: HttpRequest, corpus: Corpus, options: Any) -> dict[str, Any]:
    form: dict[str, Any] = {"databases": built_databases(corpus)}
    if isinstance(options, Scoring):
        form |= measure_fields(corpus, options)
    if hasattr(options, "against"):
        names = [source_name(*each) for each in comparable_sources(request.user, corpus)]
        form["sources"] = list(dict.fromkeys(filter(None, (*names, options.against))))
    return form


def with_word(show: Show[T]) -> Show[T]:
    """Until a word is given, a page shows only its form."""
    return lambda options: show(options) if options.model_dump()["word"].strip() else {}


def readable_source(request: HttpRequest, against: str) -> Source | None:
    return Source(None, "", None, request.user).other(against)  # type: ignore[arg-type]


class RowLinks:
    """Addresses within one database, escaped for HTML. They are built by hand, since a page has hundreds."""

    def __init__(self, corpus: Corpus, database: str, unit: Unit) -> None:
        self._sketch, self._sentences = (
            escape(reverse(name, args=[corpus.name])) for name in ("sketch", "concordance-examples")
        )
        self._settings = "&amp;unit=form" * (unit == "form")
        if database != DEFAULT_DATABASE:
            self._settings += f"&amp;database={quoted(database)}"
        self._source = escape(urlencode(sketch_source(database, unit)))

    def query(self, word: str, pos: str) -> str:
        return f"word={quoted(word)}&amp;pos={pos}{self._settings}"

    def sketch(self, word: str, pos: str, tagged: bool = False) -> str:
        """A whole link."""
        url = f"{self._sketch}?word={quoted(word)}&amp;pos={pos}&amp;{self._source}"
        link = f'<a href="{url}" dir="auto">{escape(word)}</a>'
        return f"{link} <small>{TAG_NAMES[pos]}</small>" if tagged else link

    def word(self, word: str, pos: str) -> str:
        return f"{self._sentences}?{self.query(word, pos)}"

    def column(self, word: str, pos: str, key: str, role: str, preposition: str | None) -> str:
        return f"{self.word(word, pos)}&amp;{column_query(key, role, preposition)}"

    @staticmethod
    def row(column: str, collocate: str, pos: str) -> str:
        return f"{column}&amp;collocate={quoted(collocate)}&amp;collocate_pos={pos}"


def column_query(key: str, role: str, preposition: str | None) -> str:
    split = "" if preposition is None else f"&amp;preposition={quoted(preposition)}"
    return f"type={quoted(key)}&amp;role={role}{split}"


def sentences_link(url: str, count: int) -> str:
    return f'<a href="{url}" data-panel>{count:,}</a>'
