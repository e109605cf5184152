"""Graded lists of collocations: for a level, for the texts on a topic, or for a pasted text."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from pydantic import Field

from collocations.databases.tables import Tables
from collocations.entries.keys import Key
from collocations.learners.levels.graded import graded_collocations
from collocations.learners.levels.levels import Levels, levels_of, words_in
from collocations.learners.ration import Ration
from collocations.queries.drafting.behaviour import behaviour_of
from collocations.queries.examples.preferences import preferences_of
from collocations.queries.examples.ranking import blocked_words
from collocations.queries.options import Slicing
from collocations.queries.sources import Source
from collocations.queries.words.headword import Headword
from collocations.queries.words.lookup import readings
from corpora.base.arrays import Array
from corpora.base.options import PageNumber, Text
from corpora.base.sheets import Sheet
from corpora.base.word_classes import tagged

LONGEST_TEXT = 20_000  # characters. It travels in the address.
_WORDS_ON_A_PAGE = 12
_LEAST_HITS, _REACH = 5, 5  # of a headword, and words between the two of a pair in a pasted text
_BASES = ("NOUN", "VERB", "ADJ")


class GradedOptions(Slicing):
    level: Text = Field(default="", description="Up to this level. The default is all.")
    exact: bool = Field(default=False, title="only this level", description="Leave out the easier ones.")
    text: str = Field(default="", max_length=LONGEST_TEXT, description="A text, or the words of a topic.")
    words: int = Field(default=200, ge=1, le=2000, title="headwords", description="The most headwords.")
    per_word: int = Field(default=8, ge=1, le=80, title="per word", description="The most for each.")
    page: PageNumber = 1


@dataclass(slots=True)
class GradedRow:
    headword: str
    collocation: str
    level: str
    cofreq: int
    example: str
    marks: list[tuple[int, int]]
    in_text: bool  # whether the pasted text has it
    chosen: bool  # whether a lexicographer has set its level
    key: dict[str, str]


@dataclass(slots=True)
class GradedList:
    levels: list[str]
    are_bands: bool  # of frequency and dispersion, since no list of levels was uploaded
    page: int
    more: bool
    items: list[GradedRow]


def headwords_up_to(levels: Levels, tables: Tables, level: int, *tags: str) -> Array:
    """The commonest first. In a slice, those that it has most in excess of the whole."""
    here, whole = (each.frequency("lemma").astype(float) for each in (tables, tables.whole))
    words = np.flatnonzero(_are_headwords(levels, tables, tags) & (here >= _LEAST_HITS))
    words = words[levels.of_lemmas(words) <= level]
    weight = here[words]
    if tables is not tables.whole:
        weight = weight * np.log(weight / tables.tokens * tables.whole.tokens / whole[words])
    return words[np.argsort(-weight, kind="stable")]


def _are_headwords(levels: Levels, tables: Tables, tags: tuple[str, ...]) -> Array:
    fit = behaviour_of(tables.whole, "lemma").printable & tagged(tables.vocabulary.tag, *tags)
    fit[blocked_words(tables, preferences_of(levels.corpus).blocklist)] = False
    return fit


class _Lister:
    def __init__(self, source: Source, options: GradedOptions) -> None:
        self.levels, self._tables, self._options = levels_of(source), source.tables, options
        self._level, self._preferences = self.levels.named(options.level), preferences_of(source.corpus)
        self.ration = Ration(source)
        self._places: defaultdict[str, list[int]] = defaultdict(list)  # of the text's lemmas
        if options.text.strip():
            words = self._read(options.text)
        else:
            words = headwords_up_to(self.levels, self._tables, self._level, *_BASES).tolist()
        self.headwords = words[: options.words]

    def _read(self, text: str) -> list[int]:
        """The text is not parsed, so a word is a headword in its likeliest reading."""
        tables, found = self._tables, {}
        fit = _are_headwords(self.levels, tables, _BASES)
        for place, word in enumerate(words_in(text, tables.vocabulary.language)):
            lemmas = readings(tables, word, "lemma")
            for key in tables.vocabulary.keys(lemmas):
                self._places[key].append(place)
            if len(lemmas) and fit[lemmas[0]]:
                found[int(lemmas[0])] = place
        return list(found)

    def _is_in_text(self, key: Key) -> bool:
        here, there = (self._places.get(each, ()) for each in (key.word, key.collocate))
        return any(abs(one - other) <= _REACH for one in here for other in there)

    def rows(self, words: list[int]) -> Iterator[GradedRow]:
        levels, level = self.levels, self._level
        least = level if self._options.exact and self._options.level else 0
        for word in words:
            headword = Headword.of_word(self._tables, word, "lemma")
            found = graded_collocations(levels, headword, level, self._preferences)
            found = [each for each in found if each.key.role == "base" and least <= each.level <= level]
            found.sort(key=lambda each: (not self._is_in_text(each.key), -each.merit))
            for each in found[: self._options.per_word]:
                line = each.example if each.example and self.ration.admits([each.example.text_id]) else None
                yield GradedRow(
                    *(headword.word, each.citation, levels.names[each.level], each.cofreq),
                    *((line.text, line.marks) if line else ("", [])),
                    self._is_in_text(each.key),
                    levels.chosen(each.key) is not None,
                    {name: value for name, value in each.key._asdict().items() if name != "chain"},
                )


def graded_list(source: Source, options: GradedOptions) -> GradedList:
    lister, end = _Lister(source, options), options.page * _WORDS_ON_A_PAGE
    rows = list(lister.rows(lister.headwords[end - _WORDS_ON_A_PAGE : end]))
    return GradedList(
        lister.levels.names, lister.levels.are_bands, options.page, len(lister.headwords) > end, rows
    )


def whole_list(source: Source, options: GradedOptions) -> Sheet:
    lister, for_text = _Lister(source, options), bool(options.text.strip())
    scale = "band" if lister.levels.are_bands else "level"
    header = ["headword", "pos", "collocation", "type", scale, "cofreq", "example", *["in_text"] * for_text]
    rows = (
        [row.headword, row.key["pos"], row.collocation, row.key["type"], row.level, row.cofreq, row.example]
        + [int(row.in_text)] * for_text
        for row in lister.rows(lister.headwords)
    )
    name = f"collocations {scale} {options.level}" if options.level else "collocations"
    return Sheet(
        name, header, rows, lister.ration.note and f"{lister.ration.note}, so examples may be missing."
    )
