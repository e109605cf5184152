"""Word sketches in the API."""

from typing import Any

from django.http import HttpRequest
from ninja import Field, Query, Schema

from collocations.counting.columns import PairRole
from collocations.queries.options import RowOptions, SketchOptions
from collocations.queries.phrases.completions import completions
from collocations.queries.phrases.lookup import named_row
from collocations.queries.sketch.sketch import word_sketch
from collocations.queries.sources import Source
from collocations.queries.wordings.habits import Habit
from collocations.queries.words.lookup import Word
from collocations.queries.words.pairs import PairScores, pair_scores
from collocations.saved_views.reading import View, Viewing
from corpora.models import Corpus
from corpora.web.api.routes import Routes

routes = Routes("sketches")


class SketchItem(Schema):
    word: str
    pos: str
    cofreq: int
    texts: int
    score: float
    group: int = Field(default=0, description="With `group`: its group in the column from 1, or 0 for none.")
    citation: str = Field(default="", description="With `wordings`: as a dictionary prints it.")
    wording: str | None = Field(default=None, description="With `wordings`: as attested, if one is typical.")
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
    apart: int = Field(default=0, description="A phrase's further uses, with other words in between.")
    sense: int = Field(default=0, description="If one was chosen. `frequency` is then its own.")
    measure: str
    database: str
    unit: str
    min_freq: int
    columns: list[SketchColumn]


@routes.get("/corpora/{corpus}/sketch", response=WordSketch)
def sketch(request: HttpRequest, corpus: Corpus, options: Query[SketchOptions]) -> dict[str, Any]:
    """A word's collocates, in one column per type and role."""
    viewing = Viewing.of(corpus, request.GET) if options.view else Viewing(View(), options)
    source = Source.of(corpus, viewing.options, request.user)
    return word_sketch(source, viewing.options, viewing.column_order).as_json()


@routes.get("/corpora/{corpus}/scores")
def scores(corpus: Corpus, options: Query[RowOptions]) -> PairScores:
    """One pair's contingency table, its scores under all measures, and its ranks."""
    return pair_scores(named_row(Source.of(corpus, options).tables, options), options)


@routes.get("/corpora/{corpus}/completions")
def complete(corpus: Corpus, options: Query[SketchOptions]) -> list[Word]:
    """Words and phrases that begin with `word`, have it as a form, or are spelled nearly like it."""
    tables = Source.of(corpus, options).tables
    return completions(tables, options.word, options.unit)
