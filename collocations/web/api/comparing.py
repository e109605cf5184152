"""Comparisons and lists in the API."""

from django.http import HttpRequest, HttpResponse
from ninja import Query, Router

from collocations.databases.tables import open_tables
from collocations.queries.comparing_options import (
    DifferenceOptions,
    PairOptions,
    WordListOptions,
)
from collocations.queries.difference import Difference, sketch_difference
from collocations.queries.lists.expectation import Expectation, column_expectation, type_expectation
from collocations.queries.lists.strongest import StrongestPairs, strongest_pairs
from collocations.queries.lists.word_list import WordList, word_list
from collocations.queries.options import SketchOptions
from collocations.queries.sketch.rows import NoSuchPair
from collocations.queries.sketch.sketch import word_sketch
from collocations.queries.sources import Source
from corpora.library.access import corpus_for
from corpora.web.api.common import json_response

router = Router(tags=["comparisons and lists"])


@router.get("/corpora/{corpus}/difference", response=Difference)
def difference(request: HttpRequest, corpus: str, options: Query[DifferenceOptions]) -> HttpResponse:
    """The collocates of two words, or of one word in two databases, and which side each prefers."""
    source = Source.open(corpus_for(request.user, corpus), options.database, request.user)
    return json_response(sketch_difference(source, options, source.other(options.against)))


@router.get("/corpora/{corpus}/words", response=WordList)
def words(request: HttpRequest, corpus: str, options: Query[WordListOptions]) -> HttpResponse:
    """A page of the word list, or of the keywords against another database."""
    source = Source.open(corpus_for(request.user, corpus), options.database, request.user)
    tables, against = source.tables, source.other(options.against)
    return json_response(word_list(tables, options, against.tables if against else None))


@router.get("/corpora/{corpus}/pairs", response=StrongestPairs)
def pairs(request: HttpRequest, corpus: str, options: Query[PairOptions]) -> HttpResponse:
    """A page of a type's strongest pairs."""
    tables = open_tables(corpus_for(request.user, corpus), options.database)
    return json_response(strongest_pairs(tables, options)[0])


@router.get("/corpora/{corpus}/pairs/expectation", response=Expectation)
def pairs_expectation(request: HttpRequest, corpus: str, options: Query[PairOptions]) -> HttpResponse:
    """Observed and expected frequencies in a whole type, and the cut-off below its best pairs."""
    tables = open_tables(corpus_for(request.user, corpus), options.database)
    return json_response(type_expectation(tables, options))


@router.get("/corpora/{corpus}/expectation", response=Expectation)
def expectation(request: HttpRequest, corpus: str, options: Query[SketchOptions]) -> HttpResponse:
    """The same for one column of a sketch. Without `type`, it is the largest."""
    tables = open_tables(corpus_for(request.user, corpus), options.database)
    sketch = word_sketch(tables, options)
    if not sketch.columns:
        raise NoSuchPair(f"No collocate of “{sketch.word}” passes. Lower the thresholds, or check the type.")
    return json_response(
        column_expectation(tables, sketch, max(sketch.columns, key=lambda each: each.cofreq))
    )
