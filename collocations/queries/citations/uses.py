"""Tokens in groups, and what most tokens of a group have in common."""

from functools import cached_property

import numpy as np

from collocations.databases.match_index import evenly
from collocations.databases.tables import Tables
from collocations.queries.citations.surroundings import ROLES, inflections, roles_at
from collocations.queries.pattern_index import FEATURES, features_at
from corpora.base.arrays import Array, run_starts
from corpora.library.postings import postings
from corpora.store.vocabulary import Unit

_SAMPLED_USES = 80
_FEW_USES = 3  # A share among few uses is drawn towards 0, as by so many more.


class GroupedUses:
    """The uses of several words. `group` tells which of the `size` words each token is a use of."""

    def __init__(self, tables: Tables, positions: Array, group: Array, size: int) -> None:
        self.tables, self.positions, self.group, self.size = tables, positions, group, size
        self._tokens, self._around = tables.index.tokens, inflections(tables.version_key)
        self._roles = roles_at(tables.version_key, positions)
        self.entry = self._entries_at(0)
        self.inflection = self._around.inflection.take(self.entry)

    def kind(self, role: str) -> Array:
        return self._roles[list(ROLES).index(role)] & 15

    def offset(self, role: str) -> Array:
        return self._roles[list(ROLES).index(role)] >> 4

    def inflection_at(self, offset: Array) -> Array:
        return self._around.inflection.take(self._entries_at(offset))

    def word_at(self, offset: Array | int, unit: Unit = "form") -> Array:
        return self._tokens.lexicon.words(unit).take(self._entries_at(offset)).astype(np.int64)

    def filler(self, role: str, unit: Unit) -> Array:
        """The word that fills a role, or -1."""
        offset, words = self.offset(role), np.full(len(self.positions), -1)
        having = np.flatnonzero(offset)
        entries = self._tokens.entry.take(self.positions.take(having) + offset.take(having))
        words[having] = self._tokens.lexicon.words(unit).take(entries)
        return words

    @cached_property
    def form(self) -> Array:
        return self._tokens.lexicon.form.take(self.entry).astype(np.int64)

    def _entries_at(self, offset: Array | int) -> Array:
        positions: Array = self.positions + offset
        return self._tokens.entry.take(positions)

    def has(self, feature: str) -> Array:
        return self._features >> FEATURES.index(feature) & 1 > 0

    @cached_property
    def _features(self) -> Array:
        return features_at(self.tables.version_key, self.positions)

    @cached_property
    def total(self) -> Array:
        return np.bincount(self.group, minlength=self.size)

    def count(self, weights: Array) -> Array:
        return np.bincount(self.group, weights, self.size)

    def share(self, holds: Array) -> Array:
        return self.count(holds) / self.total.clip(min=1)

    def tally(self, values: Array, kinds: int, weights: Array | None = None) -> Array:
        """Per group, how often each of a few values occurs."""
        return np.bincount(self.group * kinds + values, weights, self.size * kinds).reshape(-1, kinds)

    def commonest(self, values: Array, among: Array) -> tuple[Array, Array]:
        """Per group, the first token with the commonest value or -1, and that value's count."""
        if not len(tokens := np.flatnonzero(among)):
            return np.full(self.size, -1), np.zeros(self.size, np.int64)
        keys = self.group.take(tokens) << 32 | values.take(tokens) & 0xFFFFFFFF
        order = keys.argsort(kind="stable")
        starts = run_starts(keys.take(order))
        first = tokens.take(order.take(starts))
        best = np.zeros(self.size, np.int64)
        np.maximum.at(
            best, self.group.take(first), np.diff(starts, append=len(keys)) << 32 | ~first & 0xFFFFFFFF
        )
        return np.where(best > 0, ~best & 0xFFFFFFFF, -1), best >> 32


class Elsewhere(GroupedUses):
    """A sample of all uses of some words, which helps where a collocation has few hits."""

    def __init__(
        self, tables: Tables, positions: Array, group: Array, of_word: Array, sampled: Array
    ) -> None:
        super().__init__(tables, positions, group, int(of_word.max()) + 1)
        self.of_word = of_word  # each word's group
        self._sampled = sampled  # the share of its uses that was taken

    @classmethod
    def of(cls, tables: Tables, lemmas: Array, most: int = _SAMPLED_USES) -> "Elsewhere":
        index, (words, of_word) = (
            postings(tables.version_key, "lemma"),
            np.unique(lemmas, return_inverse=True),
        )
        frequency = index.frequency(words).astype(np.int64)
        rank, group = evenly(frequency, most)
        positions = index.nth(words, group, rank).astype(np.int64)
        return cls(tables, positions, group, of_word, (most / frequency).clip(max=1).take(of_word))

    def share_for(self, holds: Array, own: Array) -> Array:
        """Per word, the share of its uses for which this holds, apart from the `own` hits among them."""
        return self._apart(self.count(holds).take(self.of_word), own)

    def share_of(self, values: Array, wanted: Array, own: Array) -> Array:
        """Per word, the share of its wanted value, apart from the `own` hits that have it."""
        keys, wanted = np.sort(self.group << 32 | values), self.of_word << 32 | wanted
        return self._apart(keys.searchsorted(wanted, "right") - keys.searchsorted(wanted), own)

    def _apart(self, seen: Array, own: Array) -> Array:
        own = own * self._sampled
        return (seen - own).clip(min=0) / ((self.total.take(self.of_word) - own).clip(min=0) + _FEW_USES)
