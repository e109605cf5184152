"""What the pages of the difference, the lists and the pictures add to their queries."""

from dataclasses import replace
from typing import Any, Literal

from django.http import HttpResponseBase
from django.shortcuts import redirect
from pydantic import Field

from collocations.queries.catalogue import QUERIES
from collocations.queries.diagram import largest
from collocations.queries.difference import DifferenceOptions, has_two_sides
from collocations.queries.lists.strongest import PairOptions
from collocations.queries.options import DEFAULT_TOP, Rows, SketchOptions
from collocations.queries.sketch.sketch import word_sketch
from collocations.queries.sources import Source
from collocations.queries.thesaurus.thesaurus import ThesaurusOptions, similar_words
from collocations.queries.words.lookup import UnknownWord
from collocations.web.query_page import QueryPage, as_shown, types_in
from corpora.base.sheets import Sheet
from corpora.base.tags import TAG_NAMES
from corpora.web.addresses import requested
from corpora.web.frame import wants_part

PARTS_OF_SPEECH = {"": "all words", "NOUN,VERB,ADJ,ADV": "nouns, verbs, adjectives, adverbs"} | {
    tag: TAG_NAMES[tag] for tag in ("NOUN", "VERB", "ADJ", "ADV", "PROPN", *TAG_NAMES)
}


class DifferencePage(QueryPage):
    def answer(self, source: Source, options: DifferenceOptions) -> dict[str, Any]:
        """Until there is a second side, it offers similar words."""
        if has_two_sides(source, options):
            return super().answer(source, options)
        try:
            wanted = ThesaurusOptions(word=options.word, pos=options.pos, top=12, shared=0)
            return {"similar": similar_words(replace(source, tables=source.tables.whole), wanted)}
        except UnknownWord:
            if options.unit == "lemma":
                raise
            return {}


class PairsPageOptions(PairOptions):
    view: Literal["list", "plot"] = "list"


class PairsPage(QueryPage):
    """One form leads to two queries: the list, and its plot."""

    options_class = PairsPageOptions

    types_in = staticmethod(types_in)

    def answer(self, source: Source, options: PairsPageOptions) -> dict[str, Any]:
        if wants_part(self.request) and options.type not in source.tables.types:
            options = options.but(type="", preposition="")  # The menu was another database's.
        result = _VIEWS[options.view].run(source, as_shown(options))
        return {"result": result, "options": options, "here": self.address_of(options)}

    def sheet(self, source: Source, options: PairsPageOptions) -> Sheet:
        return _VIEWS[options.view].sheet(source, as_shown(options))


_VIEWS = {"list": QUERIES["pairs"], "plot": QUERIES["pairs-expectation"]}


class PairPlotPage(QueryPage):
    def respond(self) -> HttpResponseBase:
        return redirect(str(requested(self.request).at("pairs", self.corpus.name).but(view="plot")))


class PlotOptions(SketchOptions):
    top: Rows = Field(default=DEFAULT_TOP, title="show")


class ExpectationPage(QueryPage):
    options_class = PlotOptions

    def answer(self, source: Source, options: PlotOptions) -> dict[str, Any]:
        """The chosen column stays from word to word. Where it is lacking, the largest stands in."""
        sketch = word_sketch(source, as_shown(options).but(type=""))
        if not sketch.columns:
            return {"sketch": sketch}
        named = [
            each
            for each in sketch.columns
            if (each.type, each.role) == (options.type, options.role)
            and options.preposition in ("", each.preposition)
        ]
        column = max(named or sketch.columns, key=lambda each: each.cofreq)
        options = options.but(type=column.type, role=column.role, preposition=column.preposition or "")
        shown = {"sketch": sketch, "column": column, "columns": largest(sketch.columns)}
        return super().answer(source, options) | shown | {"here": self.address_of(options)}

    def sheet(self, source: Source, options: PlotOptions) -> Sheet:
        shown = self.answer(source, options)
        if "result" not in shown:
            return super().sheet(source, options)  # It says what is lacking.
        return replace(shown["result"].sheet(), name=f"{shown['sketch'].word} {shown['column'].type}")
