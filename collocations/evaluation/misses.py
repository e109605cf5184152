"""Why a gold pair is no candidate."""

from functools import cache
from typing import NamedTuple

import numpy as np

from collocations.counting.blocks import COLUMN, partners
from collocations.counting.pairs import COFREQ
from collocations.evaluation.gold import GoldRow
from collocations.evaluation.lists import Lists
from collocations.queries.words.lookup import spelled
from corpora.base.arrays import Array
from corpora.library.postings import postings

HIT, TOO_LOW, THRESHOLD = "hit", "ranks too low", "below a threshold"
UNCOVERED, NEVER_MEET = "uncovered relation", "never meet"
NO_WORD, NO_TYPE, UNREADABLE = "unknown word", "unknown type", "unreadable row"
NO_CANDIDATE = "no candidate"
MISSES = (TOO_LOW, THRESHOLD, UNCOVERED, NEVER_MEET, NO_WORD, NO_TYPE)


class Reason(NamedTuple):
    kind: str
    detail: str


class Explainer:
    def __init__(self, lists: Lists) -> None:
        self._lists, self._tables, self._unit = lists, lists.tables, lists.unit
        self._types = {key.lower() for key in lists.tables.types}
        self._words = cache(self._find)

    def _unmatched(self, row: GoldRow) -> Reason | None:
        """What can be told without reading the texts."""
        if row.type and row.type not in self._types:
            return Reason(NO_TYPE, f"the database has no type “{row.type}”")
        for spelling in (row.headword, row.collocate):
            if not len(self._words(spelling)):
                if lemma := self._other_lemma(spelling):
                    return Reason(NO_WORD, f"“{spelling}” occurs only as a form of “{lemma}”")
                return Reason(NO_WORD, f"“{spelling}” is no {self._unit} in these texts")
        return None

    def reasons(self, search: bool) -> dict[int, Reason]:
        """For each gold pair that is no candidate even without thresholds. `search` reads the texts."""
        rows = {at: self._lists.pairs[at] for at in np.flatnonzero(self._lists.pair_item < 0).tolist()}
        return {
            at: self._unmatched(row)
            or (self._with_lemmas(row, self._apart(row)) if search else Reason(NO_CANDIDATE, ""))
            for at, row in rows.items()
        }

    def _other_lemma(self, spelling: str) -> str:
        """The lemma under which most tokens with this form are counted, if it is spelled otherwise."""
        vocabulary, words = self._tables.vocabulary, spelled(self._tables.vocabulary, spelling)
        lemma = vocabulary.lemmas_of(words)[: self._unit == "lemma"]
        if len(lemma) and int(lemma[0]) not in words and self._tables.frequency("lemma")[lemma[0]]:
            return vocabulary.shown(lemma, "lemma")[0]
        return ""

    def _with_lemmas(self, row: GoldRow, reason: Reason) -> Reason:
        hints = (
            f"“{word}” mostly has the lemma “{lemma}”"
            for word in row[:2]
            if (lemma := self._other_lemma(word))
        )
        return Reason(reason.kind, "; ".join([reason.detail, *hints]))

    def _find(self, spelling: str) -> Array:
        words = np.array(spelled(self._tables.vocabulary, spelling), np.int64)
        return words[self._tables.frequency(self._unit)[words] > 0]

    def _apart(self, row: GoldRow) -> Reason:
        tables, places = self._tables, postings(self._tables.version_key, self._unit)
        headwords, collocates = self._words(row.headword), self._words(row.collocate)
        cells = np.concatenate([tables.cells(word, self._unit) for word in headwords])
        cells = cells[np.isin(partners(cells), collocates)]
        if len(cells):
            column, cofreq = cells[cells[:, COFREQ].argmax(), [COLUMN, COFREQ]].tolist()
            label = tables.columns[column].heading(row.headword)
            return Reason(UNCOVERED, f"found in another column, “{label}” ({cofreq:,}×)")

        first, second = (places.positions_of_any(words).astype(np.int64) for words in (headwords, collocates))
        if tables.chosen is not None:
            first = first[tables.chosen[places.sentence_of(first)]]
        if np.array_equal(headwords, collocates):
            sentences = places.sentence_of(first)
            shared = len(np.unique(sentences[1:][sentences[1:] == sentences[:-1]]))
        else:
            shared = len(np.intersect1d(places.sentence_of(first), places.sentence_of(second)))
        if not shared:
            return Reason(NEVER_MEET, "no sentence has both words")
        tokens, detail = tables.index.tokens, f"both stand in {shared:,} sentence{'s' * (shared > 1)}"
        dependents = np.concatenate(
            [
                some[(tokens.head[some] != 0) & np.isin(some + tokens.head[some], heads)]
                for some, heads in ((first, second), (second, first))
            ]
        )
        if not len(dependents):
            return Reason(UNCOVERED, f"{detail}, with no edge between them")
        counts = np.bincount(tokens.deprel[dependents])
        return Reason(
            UNCOVERED, f"{detail}, linked by {tokens.lexicon.deprels[counts.argmax()]} ({counts.max():,}×)"
        )
