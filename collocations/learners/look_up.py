"""Any word of a corpus in plain terms: drafted collocations, good examples and similar words."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
from pydantic import Field

from collocations.entries.quotes import Kind, Quote, Span, web_address
from collocations.entries.style import kind_of
from collocations.learners.levels.graded import Graded, are_suitable, graded_collocations
from collocations.learners.levels.levels import Levels, levels_of
from collocations.learners.remembering import remembered
from collocations.queries.concordance.bounds import bound_of, within_bound
from collocations.queries.examples.preferences import Preferences, preferences_of
from collocations.queries.examples.ranking import RANKED_HITS, blocked_words, merits, rank_examples
from collocations.queries.hits.hits import KnownHits, headword_hits
from collocations.queries.hits.lines import Line
from collocations.queries.options import Tag
from collocations.queries.phrases.lookup import look_up
from collocations.queries.sources import Source
from collocations.queries.thesaurus.thesaurus import ThesaurusOptions, similar_words
from collocations.queries.words.headword import Headword
from collocations.queries.words.lookup import UnknownWord, describe, readings
from collocations.saved_views.reading import team_view
from corpora.base.limits import SENTENCES_OF_ANY_TEXT
from corpora.base.options import Options, Text
from corpora.base.word_classes import OPEN_CLASSES
from corpora.library.access import Visitor
from corpora.models import Corpus

EXAMPLES, SIMILAR_WORDS = 8, 10
_LEAST_SHARE = 0.03  # of the word's frequency, for another reading of what was typed


class LookUpOptions(Options):
    word: Text = Field("", description="A word in any of its forms, or a phrase.")
    pos: Tag = ""
    level: Text = Field("", description="Only what fits this level.")


@dataclass(frozen=True)
class Word:
    word: str
    pos: str


@dataclass(frozen=True)
class Example:
    text: str
    marks: list[Span]
    source: str  # a web page's address, or empty

    @property
    def pieces(self) -> Iterator[tuple[str, Kind]]:
        return Quote(self.text, self.marks, None, self.source).pieces


@dataclass(frozen=True)
class Collocation:
    citation: str
    kind: str  # as in the house style
    heading: str
    word: str
    example: Example | None


@dataclass(frozen=True)
class LookUp:
    word: str
    pos: str
    other_readings: list[Word]
    collocations: list[Collocation]
    examples: list[Example]
    similar: list[Word]


def source_for_learners(corpus: Corpus, visitor: Visitor | None) -> Source:
    return Source.open(corpus, team_view(corpus).options.database, visitor)


def plain_look_up(source: Source, options: LookUpOptions) -> LookUp:
    """It rests on the corpus alone, and on none of the team's verdicts."""
    tables, levels, preferences = source.tables, levels_of(source), preferences_of(source.corpus)
    level = levels.named(options.level)
    avoided = set(tables.vocabulary.keys(blocked_words(tables, preferences.blocklist)))

    def is_decent(text: str) -> bool:
        key = tables.vocabulary.key(text)
        return avoided.isdisjoint([key, *key.split()])

    try:
        headword = look_up(tables, options.word, options.pos, "lemma")
    except UnknownWord as unknown:
        raise UnknownWord(
            unknown.cause, [each for each in unknown.suggestions if is_decent(each.word)]
        ) from None
    if not is_decent(headword.word):
        return LookUp(headword.word, headword.pos, [], [], [], [])
    named = headword.word, headword.pos
    work = partial(_usage, levels, headword, level, preferences, bound_of(source))
    collocations, examples = remembered(source, preferences, "look-up", named, level, work=work)
    thesaurus = ThesaurusOptions(word=headword.word, pos=headword.pos, top=2 * SIMILAR_WORDS, shared=0)
    similar = [
        Word(each.word, each.pos)
        for each in similar_words(source, thesaurus).items
        if is_decent(each.word) and levels.of_word((tables.vocabulary.key(each.word), each.pos)) <= level + 1
    ]
    decent = [each for each in collocations if not avoided or is_decent(each.citation)]
    others = [each for each in _other_readings(headword, options.word) if is_decent(each.word)]
    return LookUp(*named, others, decent, examples, similar[:SIMILAR_WORDS])


def _usage(
    levels: Levels, headword: Headword, level: int, preferences: Preferences, bound: int | None
) -> tuple[list[Collocation], list[Example]]:
    graded = graded_collocations(levels, headword, level, preferences)
    # Readers' limits hold for the page as a whole. Its room goes to the best collocations first.
    room = len(graded) + 2 * EXAMPLES if bound is None else min(bound, SENTENCES_OF_ANY_TEXT)
    lines = _examples(levels, headword, level, preferences, bound)[: (room + 1) // 2]
    best = sorted((each for each in graded if each.example), key=lambda each: -each.merit)
    for each in best[room - len(lines) :]:
        each.example = None
    return list(map(_collocation, graded)), list(map(_example, lines))


def _collocation(each: Graded) -> Collocation:
    example = _example(each.example) if each.example else None
    return Collocation(each.citation, kind_of(each.key), each.heading, each.word, example)


def _example(line: Line) -> Example:
    return Example(line.text, line.marks, web_address(line.source))


def _examples(
    levels: Levels, headword: Headword, level: int, preferences: Preferences, bound: int | None
) -> list[Line]:
    found = headword_hits(headword)
    hits = (found if bound is None else within_bound(found, bound, 0)).sample(RANKED_HITS)
    hits = hits[are_suitable(levels, hits, level, preferences)]
    if len(hits):  # They stand without their context, as in print.
        hits = hits[np.argsort(-merits(headword.tables, hits, preferences), kind="stable")[: 2 * EXAMPLES]]
    suitable = KnownHits(headword.tables, hits.in_corpus_order(), phrases=found.phrases)
    return rank_examples(suitable, preferences, EXAMPLES).lines


def _other_readings(headword: Headword, typed: str) -> list[Word]:
    words = describe(headword.tables, readings(headword.tables, typed, "lemma"), "lemma")
    return [
        Word(each.word, each.pos)
        for each in words
        if (each.word, each.pos) != (headword.word, headword.pos)
        and each.pos in OPEN_CLASSES
        and each.frequency >= max(3, _LEAST_SHARE * headword.frequency)
    ]
