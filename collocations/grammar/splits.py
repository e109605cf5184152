"""Numbers for the words that split a type, such as prepositions."""

import re
import threading
from collections.abc import Callable, Iterable
from functools import cached_property

import numpy as np

from collocations.grammar.block import Block
from collocations.grammar.preset_files import load, table
from collocations.grammar.walk import WordTest
from collocations.grammar.word_table import WordTable
from corpora.base.arrays import Array
from corpora.base.facts import main_code
from corpora.base.tags import UPOS
from corpora.store.tokens import Lexicon

MAX_JOINED = 3  # words on either side of the split word

_MARKER_LABELS = ("case", "mark", "prep", "fixed", "mwe")
_UNINFLECTED = np.isin(UPOS, ("ADP", "SCONJ"))
_GOVERNS = " + "


def feature_value(feats: str, name: str) -> str:
    return f"|{feats}".partition(f"|{name}=")[2].partition("|")[0]


def case_name(value: str, language: str) -> str:
    """A value of the feature Case, as grammars call it: Ill is the illative."""
    names = table("splits", "cases", language)
    return "/".join(names.get(each.title(), each.lower()) for each in value.split(","))


def is_unspaced(language: str) -> bool:
    return main_code(language) in load("splits")["unspaced"]


def phrase_name(words: Iterable[str], language: str) -> str:
    proclitics = load("splits")["proclitics"]
    joined = "".join(word if is_unspaced(language) or word in proclitics else f"{word} " for word in words)
    return joined.rstrip()


def as_written(name: str, language: str) -> str:
    """A name is made of lemmas, which nobody may write so: jusque à."""
    for pattern, written in table("splits", "written", language).items():
        name = re.sub(pattern, written, name)
    return name


def without_case(split: str) -> str:
    """The preposition of "na + accusative"."""
    return split.partition(_GOVERNS)[0]


class SplitWords:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._marks = np.array([label.partition(":")[0] in _MARKER_LABELS for label in lexicon.deprels], bool)
        self._lock = threading.Lock()
        self._ids: dict[str, int] = {}
        self._by_word = WordTable(lexicon.vocabulary, self.id)
        self._by_phrase: dict[tuple[int, ...], int] = {}
        self.names: list[str] = []

    def id(self, name: str) -> int:
        name = as_written(name, self._lexicon.vocabulary.language)
        with self._lock:
            if name not in self._ids:
                self._ids[name] = len(self.names)
                self.names.append(name)
            return self._ids[name]

    def at(self, joins: WordTest | None, cased: WordTest | None, block: Block, positions: Array) -> Array:
        """The id of the split word at each position.

        `joins` tells which words belong to the one before, and `cased` which are named with their case.
        """
        ids = self._by_word.at(self._words(block, positions))
        if not len(positions):
            return ids
        first, last = (positions, positions) if joins is None else self._extent(joins, block, positions)
        several = (first < last).nonzero()[0]
        if len(several):
            ids[several] = self._of_phrases(block, first.take(several), last.take(several))
        if cased is not None:
            some = cased(block, positions).nonzero()[0]
            ids[some] = self._with_cases(block, positions[some], ids[some], (first == last)[some])
        return ids

    def by_feature(self, feature: str) -> Callable[[Block, Array], Array]:
        """Gives the id of each word's value, which may be empty."""
        values = [feature_value(feats, feature).lower() for feats in self._lexicon.feats_names]
        if feature == "Case":
            names = {value: case_name(value, self._lexicon.vocabulary.language) for value in set(values)}
            values = [names[value] for value in values]
        ids = np.array([self.id(value) for value in values], np.int64)
        column = np.asarray(self._lexicon.feats)
        return lambda block, positions: ids.take(column.take(block.entry.take(positions)))

    @cached_property
    def _cases(self) -> Callable[[Block, Array], Array]:
        return self.by_feature("Case")

    def _with_cases(self, block: Block, positions: Array, ids: Array, alone: Array) -> Array:
        """Some treebanks note the case on a preposition. That is surer than its noun's."""
        own, nouns = self._cases(block, positions), self._cases(block, positions + block.head.take(positions))
        none = self.id("")
        cases = np.where(alone & (own != none), own, nouns)
        pairs, pair = np.unique(ids << 32 | cases, return_inverse=True)
        named = [
            word if case == none else self.id(self.names[word] + _GOVERNS + self.names[case])
            for word, case in (divmod(each, 1 << 32) for each in pairs.tolist())
        ]
        return np.array(named, np.int64).take(pair)

    def _extent(self, joins: WordTest, block: Block, positions: Array) -> tuple[Array, Array]:
        first, last = positions.copy(), positions.copy()
        for ends, ahead, step in ((first, 0, -1), (last, 1, 1)):
            growing = np.arange(len(positions))
            for _ in range(MAX_JOINED):
                later = ends.take(growing) + ahead
                growing = growing[block.inside.take(later) & joins(block, np.minimum(later, block.size - 1))]
                if not len(growing):
                    break
                ends[growing] += step
        return first, last

    def _words(self, block: Block, positions: Array, in_phrase: bool = False) -> Array:
        """Lemmas; but a word that only serves as a preposition keeps its form: according to, including."""
        entries = block.entry.take(positions)
        frozen = ~_UNINFLECTED.take(block.upos.take(positions))
        if not in_phrase:
            frozen &= self._marks.take(block.deprel.take(positions))
        words = np.asarray(self._lexicon.lemma).take(entries)
        words[frozen] = self._lexicon.form[entries[frozen]]
        return words

    def _of_phrases(self, block: Block, first: Array, last: Array) -> Array:
        positions = first + np.arange(int((last - first).max()) + 1)[:, None]
        words = self._words(block, np.minimum(positions, last), in_phrase=True).astype(np.int64)
        words[positions > last] = -1
        order = np.lexsort(words)
        words = words[:, order]
        new = np.ones(len(order), bool)
        new[1:] = (words[:, 1:] != words[:, :-1]).any(axis=0)
        phrases = [tuple(word for word in phrase if word >= 0) for phrase in words[:, new].T.tolist()]
        if unnamed := [phrase for phrase in phrases if phrase not in self._by_phrase]:
            keys = iter(self._lexicon.vocabulary.keys(np.concatenate(unnamed)))
            language = self._lexicon.vocabulary.language
            for phrase in unnamed:
                self._by_phrase[phrase] = self.id(phrase_name([next(keys) for _ in phrase], language))
        ids = np.empty(len(order), np.int64)
        ids[order] = np.array([self._by_phrase[phrase] for phrase in phrases]).take(new.cumsum() - 1)
        return ids
