"""What stands round each use of a headword: enough to recognise the use again, and to guess its sense."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING
from uuid import UUID

import numpy as np
import xxhash

from collocations.databases.match_index import words_at
from collocations.databases.tables import Tables
from collocations.queries.words.headword import Headword
from corpora.base.arrays import Array
from corpora.base.word_classes import CONTENT, tagged
from corpora.library import versions
from corpora.store.cache import derived, stored
from corpora.store.tokens import Tokens

if TYPE_CHECKING:
    from scipy.sparse import csr_array

REACH = 16  # tokens on each side. Anchors depend on it, and teams have stored those.
STEPS = np.arange(-REACH, REACH + 1)
NEARNESS = (1 / (1 + abs(STEPS) / 8)).astype(np.float32)
_USES_AT_ONCE = 20_000
_ODD = np.uint64(0x9E3779B97F4A7C15)
_FEATURE_BITS = 18


@stored("spelling-hashes", format=1)
def _spelling_hashes(version: UUID) -> Array:
    originals = versions.vocabulary(version).originals.to_pylist()
    return np.fromiter((xxhash.xxh3_64_intdigest(each.encode()) for each in originals), np.uint64)


@dataclass(frozen=True)
class Contexts:
    """A row of tokens for each of some uses, with the headword's head in the middle."""

    tokens: Tokens
    version: UUID
    positions: Array
    inside: Array  # whether a token is in the use's own sentence

    @classmethod
    def of(cls, headword: Headword, heads: Array) -> "Contexts":
        tables, tokens = headword.tables, headword.tables.index.tokens
        sentence, positions = tables.sentence_of(heads)[:, None], heads[:, None] + STEPS
        within = positions.clip(tokens.sentence_starts[sentence], tokens.sentence_starts[sentence + 1] - 1)
        return cls(tokens, tables.version_key, within, within == positions)

    @classmethod
    def in_batches(cls, headword: Headword, heads: Array) -> Iterator["Contexts"]:
        for first in range(0, max(len(heads), 1), _USES_AT_ONCE):
            yield cls.of(headword, heads[first : first + _USES_AT_ONCE])

    @cached_property
    def entries(self) -> Array:
        return self.tokens.entry[self.positions]

    def anchors(self) -> Array:
        """Checksums of the words as they are written, which no rebuild changes. JavaScript can hold them."""
        words = _spelling_hashes(self.version)[self.tokens.lexicon.written[self.entries]] * self.inside
        return (words @ np.full(len(STEPS), _ODD).cumprod() >> np.uint64(11)).astype(np.int64)

    def features(self) -> "csr_array":
        """The words nearby, the forms next to the use, and the words that its tree joins it to."""
        from scipy.sparse import csr_array

        tokens, lexicon = self.tokens, self.tokens.lexicon
        lemma = lexicon.vocabulary.spelling_id[lexicon.lemma[self.entries]].astype(np.int64)
        tag, deprel = (each[self.positions].astype(np.int64) for each in (tokens.upos, tokens.deprel))
        head, others = tokens.head[self.positions] + STEPS, self.inside & (STEPS != 0)
        is_head = others & (head[:, [REACH]] == STEPS)
        joined = is_head | (others & (head == 0))
        relation = np.where(is_head, ~deprel[:, [REACH]], deprel)
        kinds: list[tuple[Array, Array, Array | float]] = [
            (others, lemma, np.where(tagged(tag, *CONTENT), 1, 0.3) * NEARNESS),
            (self.inside & (abs(STEPS) <= 1), lexicon.form[self.entries].astype(np.int64) * 4 + STEPS, 0.8),
            (self.inside & (abs(STEPS) <= 2), tag * 8 + STEPS, 0.3),
            (joined, lemma, 0.8),
            (joined, relation, 0.4),
        ]
        rows, columns, weights = [], [], []
        for kind, (present, value, weight) in enumerate(kinds):
            rows.append(np.nonzero(present)[0])
            columns.append(
                (value[present] * 8 + kind).view(np.uint64) * _ODD >> np.uint64(64 - _FEATURE_BITS)
            )
            weights.append(np.broadcast_to(weight, present.shape)[present])
        row, weight = np.concatenate(rows), np.concatenate(weights)
        weight /= np.sqrt(np.bincount(row, weight**2))[row]
        place = row, np.concatenate(columns).astype(np.int64)
        return csr_array((weight.astype(np.float32), place), (len(lemma), 1 << _FEATURE_BITS))


def heads_of(headword: Headword) -> Array:
    """For each use, the position of its head."""
    rows = headword.occurrences
    is_head = words_at(headword.tables, rows[:1000], headword.unit) == headword.head
    return rows[:, is_head.sum(axis=0).argmax()].astype(np.int64)


def anchors(headword: Headword) -> Array:
    """One for each of its `occurrences`."""

    def make() -> Array:
        return np.concatenate([each.anchors() for each in Contexts.in_batches(headword, heads_of(headword))])

    return kept(headword, "anchors", make)


def distinct_uses(headword: Headword) -> Array:
    """Rows of the different anchors, ascending, and of a use with each.

    The first few are a random sample, without repeats, that changes little when texts are added.
    """
    return kept(headword, "distinct", lambda: np.stack(np.unique(anchors(headword), return_index=True)))


def kept(headword: Headword, name: Hashable, make: Callable[[], Array]) -> Array:
    """As `derived`, for a headword."""
    return _kept(
        headword.tables, (headword.unit, headword.head, headword.key, headword.uses), name, make=make
    )


@derived
def _kept(tables: Tables, headword: Hashable, name: Hashable, *, make: Callable[[], Array]) -> Array:
    return make()
