"""The page of a longer collocation, and what the sketch fetches: wordings, habits and marked patterns."""

from typing import Annotated

import numpy as np
from django.http import HttpRequest, HttpResponse
from pydantic import Field

from collocations.counting.blocks import COLUMN, Cells, partners
from collocations.databases.tables import Tables
from collocations.queries.citations.rows import cite_headword
from collocations.queries.longer.chains import column_naming
from collocations.queries.longer.longer import LongerOptions, longer_sketch
from collocations.queries.options import Rows, Scoring, SenseNumber, Slicing, Tag
from collocations.queries.patterns import PatternOptions, word_patterns
from collocations.queries.phrases.lookup import look_up
from collocations.queries.senses.division import in_sense
from collocations.queries.sources import Source
from collocations.web.query_page import QueryPage
from corpora.base.arrays import Array
from corpora.base.options import Count, Text
from corpora.models import Corpus
from corpora.web.access import corpus_view
from corpora.web.addresses import address
from corpora.web.api.routes import json_response
from corpora.web.frame import show

_LONGER_SHOWN = 6


class _RowsOnScreen(Slicing, Scoring):
    word: Text
    pos: Tag = ""
    sense: SenseNumber = 0
    build: Text
    least: Count = 1  # no row has a lower cofreq
    rows: Annotated[str, Field(max_length=8000, pattern=r"^[0-9a-f]{1,15}(-[0-9a-f]{1,15})*$")]


def _numbers(tables: Tables, cells: Cells) -> Array:
    return cells[:, COLUMN].astype(np.int64) * len(tables.vocabulary) + partners(cells)


def row_numbers(tables: Tables, cells: Cells) -> list[str]:
    """Short names for a word's rows, which hold within one build."""
    return [f"{number:x}" for number in _numbers(tables, cells).tolist()]


class LongerPageOptions(LongerOptions):
    top: Rows = Field(default=10, title="show")


class LongerPage(QueryPage):
    options_class = LongerPageOptions


@corpus_view()
def of_rows(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    """By row: its citation form, its habits, and the address of its own sketch."""
    options = _RowsOnScreen.of(request.GET)
    tables, unit = Source.of(corpus, options).tables, options.unit
    if options.build != tables.key.hex:
        return json_response({})  # The page is older than the database.
    headword = in_sense(look_up(tables, options.word, options.pos, unit), options.sense)
    cells = headword.cells(options.least)
    cells = cells[np.isin(_numbers(tables, cells), [int(each, 16) for each in options.rows.split("-")])]
    longer = address("longer", corpus.name, **options.changed()).but(
        build=None, least=None, rows=None, sense=None
    )
    columns = cells[:, COLUMN].tolist()
    in_column = {column: longer.but(**column_naming(tables, column)) for column in set(columns)}
    cited = cite_headword(headword, cells)
    rows = zip(
        row_numbers(tables, cells),
        columns,
        tables.vocabulary.shown(partners(cells), unit),
        tables.vocabulary.tags(partners(cells)),
        cited.citations,
        cited.habits,
        strict=True,
    )
    return json_response(
        {
            number: {
                "citation": citation,
                "habits": [(habit.label, habit.explanation) for habit in habits],
                "url": str(in_column[column].but(collocate=word, collocate_pos=pos)),
            }
            for number, column, word, pos, citation, habits in rows
        }
    )


@corpus_view()
def of_longer_rows(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    """The citation forms on a collocation's own sketch, by each row's `then`."""
    options = LongerPageOptions.of(request.GET)
    sketch = longer_sketch(Source.of(corpus, options, request.user), options)
    shown = [each for slot in range(len(sketch.chain.words)) for each in sketch.of_word(slot)[0]]
    return json_response({row.then: row.citation for _, rows in sketch.with_rows(shown) for row in rows})


@corpus_view()
def of_row(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    """Above a row's sentences: its citation forms, its habits and its commonest longer collocations."""
    options = LongerOptions.of(request.GET).but(top=_LONGER_SHOWN)
    sketch = longer_sketch(Source.of(corpus, options, request.user), options)
    context = {"sketch": sketch, "longer": sketch.commonest(_LONGER_SHOWN)}
    return show(request, "wordings/row.html", context)


@corpus_view()
def marked_patterns(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    """For the strip above the sketch."""
    options = PatternOptions.of(request.GET)
    result = word_patterns(Source.of(corpus, options, request.user), options)
    return show(request, "wordings/marked_patterns.html", {"result": result})
