"""The words of a corpus. A word is a lower-case spelling and a tag, as a lemma or as a form."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Literal

import numpy as np

from corpora.base.arrays import Array, Strings, pick, places_in, positions_in, spans
from corpora.base.spelling import clean, fold, lower_case
from corpora.base.tags import UPOS

Unit = Literal["lemma", "form"]
UNITS: tuple[Unit, Unit] = ("lemma", "form")


def folding(language: str, unified: bool) -> Callable[[str], str]:
    return partial(fold if unified else lower_case, language=language)


@dataclass(frozen=True)
class Vocabulary:
    """Word ids follow the spellings and then the tags by code point, so they also break ties."""

    language: str
    spellings: Strings  # distinct, lower case, sorted
    first_word: Array  # per spelling, and one past the end
    spelling_id: Array  # per word
    tag: Array  # per word, an index into UPOS
    frequency: Array  # per unit and word
    originals: Strings
    original_id: Array  # per unit and word: its commonest original spelling
    readings: Array  # rows of forms, lemmas and counts, sorted by form
    particle_verbs: Array  # rows of plain and joined lemmas: give, give up; befinden, sich befinden
    # Without it, this is from before rival letters were one, and serves until its successor is ready.
    unified: bool = False

    def __len__(self) -> int:
        return len(self.tag)

    def key(self, spelling: str) -> str:
        return folding(self.language, self.unified)(" ".join(clean(spelling).split()))

    @cached_property
    def _rivals(self) -> dict[str, int]:
        spellings = [] if self.unified else self.spellings.to_pylist()
        return {key: at for at, each in enumerate(spellings) if (key := fold(each, self.language)) != each}

    def _position(self, key: str) -> int:
        return bisect_left(self.spellings, key, key=lambda scalar: scalar.as_py())

    def find(self, spelling: str) -> range:
        """The words with this spelling, one per tag. Case is ignored."""
        key = self.key(spelling)
        at = self._position(key)
        if not key or at == len(self.spellings) or self.spellings[at].as_py() != key:
            at = self._rivals.get(fold(key, self.language), -1)
        return range(self.first_word[at], self.first_word[at + 1]) if at >= 0 else range(0)

    def starting_with(self, prefix: str) -> range:
        """The words whose lower-case spelling begins with the lower-case `prefix`."""
        first, end = self._position(prefix), self._position(prefix + "\U0010ffff")
        return range(self.first_word[first], self.first_word[end])

    def numbers_in(self, other: "Vocabulary") -> Array:
        """Each word's id in the other, or -1. The order stays."""
        if len(self) < len(other):  # Only the shorter list is hashed.
            theirs, numbers = other.numbers_in(self), np.full(len(self), -1)
            numbers[theirs[theirs >= 0]] = np.flatnonzero(theirs >= 0)
            return numbers
        spelling = places_in(other.spellings, self.spellings).take(self.spelling_id)
        theirs = other.spelling_id.astype(np.int64) * len(UPOS) + other.tag
        return positions_in(theirs, spelling.astype(np.int64) * len(UPOS) + self.tag)

    def keys(self, words: Array) -> list[str]:
        return pick(self.spellings, self.spelling_id[words]).to_pylist()

    def shown(self, words: Array, unit: Unit) -> list[str]:
        return pick(self.originals, self.original_id[UNITS.index(unit)][words]).to_pylist()

    def tags(self, words: Array) -> list[str]:
        return [UPOS[tag] for tag in self.tag[words].tolist()]

    def named(self, words: Array, unit: Unit) -> tuple[list[str], list[str]]:
        """How the words are shown, and their tags."""
        return self.shown(words, unit), self.tags(words)

    def readings_of(self, forms: Array) -> tuple[Array, Array]:
        """Each lemma under which these forms occur, and for each an index into `forms`."""
        listed, lemmas = self.readings[:2]
        first, end = (listed.searchsorted(forms.astype(listed.dtype), side) for side in ("left", "right"))
        return lemmas.take(spans(first, end - first)), np.arange(len(forms)).repeat(end - first)

    def lemma_counts(self, forms: range) -> Counter[int]:
        """The lemmas under which these forms occur, and how often."""
        first, end = np.searchsorted(
            self.readings[0], np.array([forms.start, forms.stop], self.readings.dtype)
        )
        counts: Counter[int] = Counter()
        for _, lemma, count in self.readings[:, first:end].T.tolist():
            counts[lemma] += count
        return counts

    def lemmas_of(self, forms: range) -> Array:
        """The commonest reading comes first."""
        return np.array([lemma for lemma, _ in self.lemma_counts(forms).most_common()], np.int64)

    def forms_of(self, lemmas: range) -> Array:
        """The commonest reading comes first."""
        forms, _, counts = self.readings[
            :, (lemmas.start <= self.readings[1]) & (self.readings[1] < lemmas.stop)
        ]
        return np.array(list(dict.fromkeys(forms[np.argsort(~counts, kind="stable")].tolist())), np.int64)
