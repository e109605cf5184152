"""The page of a query: a form above a result, which is also a fragment and a download."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from django.http import HttpRequest, HttpResponseBase
from django.urls import URLPattern, path

from collocations.databases.tables import open_tables
from collocations.grammar import CollocationType
from collocations.queries.catalogue import Query
from collocations.queries.options import Scoring, Slicing
from collocations.queries.sources import Source
from corpora.base.errors import UserError
from corpora.base.options import Options
from corpora.base.sheets import Sheet
from corpora.models import Corpus
from corpora.web.access import corpus_view
from corpora.web.addresses import Address, address
from corpora.web.downloads import download
from corpora.web.frame import show
from corpora.web.paging import Download


class QueryPage:
    """It serves any query as it is. A page with more to it overrides the steps below `respond`.

    The template, `queries/NAME.html`, gets `corpus`, `options`, `defaults`, `here`, `source` and `result`.
    """

    moves = True  # Its result takes the browser to its address.

    def __init__(self, query: Query, request: HttpRequest, corpus: Corpus) -> None:
        self.query, self.request, self.corpus = query, request, corpus

    @classmethod
    def route(cls, query: Query) -> URLPattern:
        @corpus_view()
        def view(request: HttpRequest, corpus: Corpus) -> HttpResponseBase:
            return cls(query, request, corpus).respond()

        return path(query.path, view, name=query.name)

    def respond(self) -> HttpResponseBase:
        kind, problem = self.options_class, None
        given: Mapping[str, Any] = self.request.GET
        context: dict[str, Any] = {"source": None, "result": None}
        try:
            if self.is_filled_in(given := self.given()):
                options: Any = kind.of(given)
                context["options"] = options
                context["here"] = self.address_of(options)
                context["source"] = source = Source.of(self.corpus, options, self.request.user)
                if file_type := Download.of(self.request.GET).download:
                    return self.file(file_type, source, options)
                context |= self.answer(source, options)
        except UserError as error:
            problem = error
        if "options" not in context:
            context["options"] = kind.as_typed(given)
        context |= {"defaults": kind.as_typed({}), "page": self}
        if not issubclass(kind, Slicing):
            context["left_aside"] = list(filter(None, self.request.GET.getlist("where")))
        moves = self.moves and self.request.headers.get("HX-Target") != "panel-content"
        return show(self.request, f"queries/{self.query.name}.html", context, problem, moves)

    @property
    def options_class(self) -> type[Options]:
        return self.query.options

    def given(self) -> Mapping[str, Any]:
        """What the options are read from."""
        return self.request.GET

    def is_filled_in(self, given: Mapping[str, Any]) -> bool:
        """Until then, the page shows only its form."""
        return all(str(given.get(name, "")).strip() for name in self.options_class.required())

    def address_of(self, options: Any) -> Address:
        """The shortest that gives the same page."""
        return address(self.query.name, self.corpus.name, **options.changed())

    def answer(self, source: Source, options: Any) -> dict[str, Any]:
        return {"result": self.query.run(source, as_shown(options))}

    def file(self, file_type: str, source: Source, options: Any) -> HttpResponseBase:
        sheet = self.sheet(source, options)
        unnamed = [each for each in source.where if each not in sheet.name]
        return download(file_type, replace(sheet, name=" ".join([sheet.name, *unnamed])))

    def sheet(self, source: Source, options: Any) -> Sheet:
        return self.query.sheet(source, as_shown(options))


def types_in(corpus: Corpus, database: str) -> list[CollocationType]:
    """For a form, which needs them even where there is no result."""
    try:
        return list(open_tables(corpus, database).types.values())
    except UserError:
        return []


def as_shown(options: Any) -> Any:
    """On a page, a threshold lets through the scores that are rounded to it."""
    return options.as_shown() if isinstance(options, Scoring) else options
