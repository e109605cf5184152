"""The word-sketch page, its search box and the panel behind a score."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse

from collocations.queries.candidates import usable
from collocations.queries.options import RowOptions, Scoring, SenseNumber, SketchOptions, SketchPageOptions
from collocations.queries.phrases.completions import completions
from collocations.queries.phrases.lookup import look_up
from collocations.queries.senses.division import Division, division_for, in_sense, is_in_team, team_division
from collocations.queries.senses.senses import SensesOptions, described
from collocations.queries.sketch.related import related_words
from collocations.queries.sketch.sketch import Sketch, sketch_of, word_sketch
from collocations.queries.sources import Source
from collocations.queries.words.lookup import frequent_words
from collocations.queries.words.pairs import find_row, pair_scores
from collocations.saved_views.reading import Viewing
from collocations.scoring.measures import TYPICAL_MEASURE, find_measure
from collocations.web.query_page import QueryPage
from corpora.base.errors import UserError
from corpora.base.sheets import Sheet
from corpora.base.tags import tag_name
from corpora.models import Corpus
from corpora.web.access import corpus_view
from corpora.web.addresses import Address, address
from corpora.web.downloads import download
from corpora.web.frame import show
from corpora.web.paging import Download

_NOT_SETTINGS = ("type", "role", "preposition", "open", "more", "sense", "by_sense")
_NO_THRESHOLDS = {"min_freq": 1, "min_texts": 1, "min_score": None, "min_word_freq": 0, "hide_names": False}
_SENSE_EXAMPLES = 2


class _RowInSense(RowOptions):
    sense: SenseNumber = 0


class SketchPage(QueryPage):
    """A saved view fills in whatever the address leaves open."""

    viewing: Viewing
    options_class = SketchPageOptions
    typical_measure = TYPICAL_MEASURE

    def given(self) -> Mapping[str, Any]:
        typed = SketchPageOptions.as_typed(self.request.GET)
        self.viewing = Viewing.of(self.corpus, {"view": typed.view}, SketchPageOptions)
        return self.viewing.view.beneath(self.request.GET)

    def is_filled_in(self, given: Mapping[str, Any]) -> bool:
        return True  # Without a word, the page suggests some.

    def address_of(self, options: SketchPageOptions) -> Address:
        self.viewing = replace(self.viewing, options=options)
        own = {key: value for key, value in options.changed().items() if key in _NOT_SETTINGS}
        word = {"word": options.word or None, "pos": options.pos or None, "where": options.where}
        return address("sketch", self.corpus.name, **word, **self.viewing.short, **own)

    def answer(self, source: Source, options: SketchPageOptions) -> dict[str, Any]:
        tables, viewing = source.tables, self.viewing
        if not options.word:
            return {"frequent_words": frequent_words(tables, options.unit)}
        sketch, senses = _with_senses(source, options.as_shown().but(wordings=False), viewing)
        word = address("sketch", self.corpus.name, word=sketch.word, pos=sketch.pos, where=options.where)
        unfiltered = replace(viewing, options=options.but(**_NO_THRESHOLDS, columns="all"))
        return senses | {
            "result": sketch,
            "viewing": viewing,
            "related": related_words(tables, sketch),
            "has_collocates": bool(sketch.columns) or len(sketch.headword.cells()) > 0,
            "word_alone": word,
            "word_in_full": word.but(**viewing.in_full),
            "word_scored": word.but(**viewing.in_full).only("word", "pos", "where", *Scoring.model_fields),
            "word_unfiltered": word.but(**unfiltered.short),
        }

    def sheet(self, source: Source, options: SketchPageOptions) -> Sheet:
        if options.by_sense and not options.sense:
            return _senses_sheet(source, options)
        return _sheet(source, replace(self.viewing, options=options))


def _with_senses(
    source: Source, options: SketchPageOptions, viewing: Viewing
) -> tuple[Sketch, dict[str, Any]]:
    """Until the senses are ready, the sketch is shown whole."""
    headword, notice = look_up(source.tables, options.word, options.pos, options.unit), ""
    division: Division | None = None
    if options.by_sense or options.sense or options.group:
        division = division_for(source, headword)
    elif is_in_team(source) and source.tables is source.tables.whole:
        division = team_division(headword)
    if division and options.sense:
        try:
            headword = division.narrowed(options.sense)
        except UserError as error:
            notice, options = str(error) * bool(division.senses), options.but(sense=0, by_sense=True)
    senses = None
    if division and division.senses and options.by_sense and not options.sense:
        senses = described(source, _senses_options(options), division)
    context = {"division": division, "by_sense": senses, "no_such_sense": notice}
    return sketch_of(headword, options, viewing.column_order, division), context


def _senses_options(options: SketchOptions) -> SensesOptions:
    shared = SensesOptions.model_fields.keys() & SketchOptions.model_fields.keys()
    return SensesOptions(word="", examples=_SENSE_EXAMPLES).but(
        **{name: getattr(options, name) for name in shared}
    )


def _senses_sheet(source: Source, options: SketchOptions) -> Sheet:
    division = division_for(source, look_up(source.tables, options.word, options.pos, options.unit))
    division.index(1)
    return described(source, _senses_options(options.as_shown()).but(examples=0), division).sheet()


def _sheet(source: Source, viewing: Viewing) -> Sheet:
    options = viewing.options.as_shown().but(wordings=not viewing.options.hide_wordings)
    return word_sketch(source, options, viewing.column_order).sheet()


@corpus_view()
def all_columns(request: HttpRequest, corpus: Corpus) -> HttpResponseBase:
    """A file with the folded columns too, and with more rows than a page can show."""
    viewing = Viewing.of(corpus, request.GET, SketchOptions)
    source, options = Source.of(corpus, viewing.options, request.user), viewing.options
    by_sense = request.GET.get("by_sense") and not options.sense
    sheet = _senses_sheet(source, options) if by_sense else _sheet(source, viewing)
    return download(Download.of(request.GET).download or "csv", sheet)


@corpus_view()
def complete(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    try:
        options = SketchOptions.of(request.GET)
        words = completions(Source.of(corpus, options).tables, options.word, options.unit)
    except UserError:
        words = []  # Submitting the form explains it.
    return JsonResponse([asdict(each) | {"tag": tag_name(each.pos)} for each in words], safe=False)


@corpus_view()
def scores(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    options = _RowInSense.of(request.GET)
    tables = Source.of(corpus, options).tables
    options = usable(options, tables)
    measure, by_spread = find_measure(options.measure_for(tables.tokens))
    headword = in_sense(look_up(tables, options.word, options.pos, options.unit), options.sense)
    context = {
        "scores": pair_scores(find_row(headword, options), options),
        "measure": measure,
        "by_spread": by_spread,
    }
    return show(request, "sketch/scores.html", context)
