"""Concordances, live collocates and spread in the API."""

from django.http import HttpRequest, HttpResponse
from ninja import Field, Query, Router, Schema

from collocations.databases.tables import Tables, open_tables
from collocations.queries.concordance.collocates import Collocates, live_collocates
from collocations.queries.concordance.concordance import concordance
from collocations.queries.concordance.lines import Line
from collocations.queries.concordance.options import (
    CollocateOptions,
    ConcordanceOptions,
    SentenceOptions,
    SpreadOptions,
)
from collocations.queries.concordance.search import search
from collocations.queries.concordance.sentence import Sentence, sentence_in_full
from collocations.queries.concordance.spread import Spread, spread
from collocations.queries.examples.preferences import preferences_of, save_preferences
from corpora.library.access import corpus_for, line_bound
from corpora.library.revisions import REVISION_HELP, revision_of
from corpora.models import Corpus, Role
from corpora.web.api.common import json_response

router = Router(tags=["concordances"])


class ConcordancePage(Schema):
    hits: int
    sample: int | None
    cut: str | None = Field(description="What the limits for readers have kept back, if anything.")
    hint: str | None = Field(description="Why a query in CQL misses hits, if its tokens or tags show that.")
    more: bool
    version: str
    lines: list[Line]


class ExampleSettings(Schema):
    weights: dict[str, int] = {}
    blocklist: list[str] = []
    revision: str | None = Field(None, description=REVISION_HELP)


def _settings_of(corpus: Corpus) -> HttpResponse:
    preferences = preferences_of(corpus)
    return json_response(vars(preferences) | {"revision": revision_of(preferences.parts)})


def _tables(request: HttpRequest, corpus: str, database: str) -> Tables:
    return open_tables(corpus_for(request.user, corpus), database)


@router.get("/corpora/{corpus}/concordance", response=ConcordancePage)
def concordance_lines(request: HttpRequest, corpus: str, options: Query[ConcordanceOptions]) -> HttpResponse:
    """The sentences of a word, a sketch's row or a search. `hits` is always exact."""
    found = corpus_for(request.user, corpus)
    result = concordance(
        found, open_tables(found, options.database), options, line_bound(request.user, found)
    )
    return json_response(result.heading() | {"lines": list(result.lines())})


@router.get("/corpora/{corpus}/concordance/collocates", response=Collocates)
def concordance_collocates(
    request: HttpRequest, corpus: str, options: Query[CollocateOptions]
) -> HttpResponse:
    """The words in the hits' windows or sentences."""
    return json_response(
        live_collocates(search(_tables(request, corpus, options.database), options), options)
    )


@router.get("/corpora/{corpus}/concordance/spread", response=Spread)
def concordance_spread(request: HttpRequest, corpus: str, options: Query[SpreadOptions]) -> HttpResponse:
    """The hits per million tokens, for each value of a metadata field."""
    return json_response(spread(search(_tables(request, corpus, options.database), options), options))


@router.get("/corpora/{corpus}/concordance/sentence", response=Sentence)
def concordance_sentence(request: HttpRequest, corpus: str, options: Query[SentenceOptions]) -> HttpResponse:
    """One line with its context, its text's metadata, its tree and the matched path."""
    found = corpus_for(request.user, corpus)
    tables = open_tables(found, options.database)
    return json_response(sentence_in_full(tables, options, line_bound(request.user, found)))


@router.get("/corpora/{corpus}/example-settings", response=ExampleSettings)
def example_settings(request: HttpRequest, corpus: str) -> HttpResponse:
    """The weights and the blocklist by which examples are ranked."""
    return _settings_of(corpus_for(request.user, corpus))


@router.put("/corpora/{corpus}/example-settings", response=ExampleSettings)
def set_example_settings(request: HttpRequest, corpus: str, settings: ExampleSettings) -> HttpResponse:
    """For editors. A weight that is left out returns to its default."""
    found = corpus_for(request.user, corpus, Role.EDITOR)
    save_preferences(found, settings.weights, "\n".join(settings.blocklist), settings.revision)
    return _settings_of(found)
