"""Word sketches in the API."""

from django.http import HttpRequest, HttpResponse
from ninja import Field, Query, Router, Schema

from collocations.counting.columns import PairRole
from collocations.databases.tables import open_tables
from collocations.queries.options import RowOptions, SketchOptions
from collocations.queries.sketch.sketch import word_sketch
from collocations.queries.sources import Source
from collocations.queries.wordings.habits import Habit
from collocations.queries.words.lookup import Word, completions
from collocations.queries.words.pairs import PairScores, pair_scores
from collocations.saved_views.reading import View, Viewing
from corpora.library.access import corpus_for
from corpora.web.api.common import json_response

router = Router(tags=["sketches"])


class SketchItem(Schema):
    word: str
    pos: str
    cofreq: int
    texts: int
    score: float
    group: int = Field(default=0, description="With `group`: its group in the column from 1, or 0 for none.")
    wording: str | None = Field(default=None, description="With `wordings`: null where none is typical.")
    habits: list[Habit] = Field(default=[], description="With `wordings`.")


class SketchColumn(Schema):
    type: str
    role: PairRole
    label: str
    candidates: int
    items: list[SketchItem]
    preposition: str = ""


class WordSketch(Schema):
    word: str
    pos: str
    frequency: int
    measure: str
    database: str
    unit: str
    min_freq: int
    columns: list[SketchColumn]


@router.get("/corpora/{corpus}/sketch", response=WordSketch)
def sketch(request: HttpRequest, corpus: str, options: Query[SketchOptions]) -> HttpResponse:
    """A word's collocates, in one column per type and role."""
    found = corpus_for(request.user, corpus)
    viewing = Viewing.of(found, request.GET) if options.view else Viewing(View(), options)
    source = Source.open(found, viewing.options.database)
    return json_response(word_sketch(source, viewing.options, viewing.column_order).as_json())


@router.get("/corpora/{corpus}/scores", response=PairScores)
def scores(request: HttpRequest, corpus: str, options: Query[RowOptions]) -> HttpResponse:
    """One pair's contingency table, its scores under all measures, and its ranks."""
    return json_response(
        pair_scores(open_tables(corpus_for(request.user, corpus), options.database), options)
    )


@router.get("/corpora/{corpus}/completions", response=list[Word])
def complete(request: HttpRequest, corpus: str, options: Query[SketchOptions]) -> HttpResponse:
    """Words that begin with `word`, have it as a form, or are spelled nearly like it."""
    tables = open_tables(corpus_for(request.user, corpus), options.database)
    return json_response(completions(tables, options.word, options.unit))
