"""Patterns and longer collocations in the API. Wordings and habits also come with the sketch."""

from django.http import HttpRequest, HttpResponse
from ninja import Field, Query, Router, Schema

from collocations.databases.tables import open_tables
from collocations.queries.longer.longer import LongerOptions, longer_sketch
from collocations.queries.options import Role
from collocations.queries.patterns import PatternOptions, WordPatterns, word_patterns
from collocations.queries.wordings.habits import Habit
from corpora.library.access import corpus_for
from corpora.web.api.common import json_response

router = Router(tags=["usage"])


class ChainWord(Schema):
    word: str
    pos: str


class Extension(ChainWord):
    cofreq: int
    texts: int
    score: float
    wording: str | None
    then: str = Field(description="Names the longer collocation, here and in the concordance.")


class ExtensionColumn(Schema):
    id: str
    word: str = Field(description="The word of the collocation that the rows attach to. `role` is its role.")
    type: str
    role: Role
    preposition: str = ""
    label: str
    candidates: int
    items: list[Extension]


class CollocationSketch(Schema):
    words: list[ChainWord]
    hits: int
    texts: int
    wording: str | None
    habits: list[Habit]
    measure: str
    min_freq: int
    columns: list[ExtensionColumn]


@router.get("/corpora/{corpus}/longer", response=CollocationSketch)
def longer(request: HttpRequest, corpus: str, options: Query[LongerOptions]) -> HttpResponse:
    """A collocation's wording and habits, and the words that make it longer."""
    tables = open_tables(corpus_for(request.user, corpus), options.database)
    return json_response(longer_sketch(tables, options).as_json())


@router.get("/corpora/{corpus}/patterns", response=WordPatterns)
def patterns(request: HttpRequest, corpus: str, options: Query[PatternOptions]) -> HttpResponse:
    """A word's own patterns. The concordance takes a `pattern` from here."""
    return json_response(
        word_patterns(open_tables(corpus_for(request.user, corpus), options.database), options)
    )
