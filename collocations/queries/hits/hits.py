"""The hits of a pair or a word, as token positions. A first page never has to find them all."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from collocations.databases.match_index import hits_from, listed_bases
from collocations.databases.tables import Tables
from collocations.queries.words.headword import Headword, Uses, are_apart
from collocations.queries.words.pairs import Row
from corpora.base.arrays import Array, offsets, run_starts, spans
from corpora.library.postings import postings
from corpora.store.cache import derived
from corpora.store.vocabulary import Unit


@dataclass(frozen=True)
class Hits:
    """Two token positions per hit. For a word they are the same, and for a phrase they are its ends."""

    base: Array
    collocate: Array
    others: Array | None = None  # for a longer collocation, a row of its further tokens

    def __len__(self) -> int:
        return len(self.base)

    def __getitem__(self, which: slice | Array) -> "Hits":
        base = self.base[which]
        collocate = base if self.collocate is self.base else self.collocate[which]
        return Hits(base, collocate, None if self.others is None else self.others[which])

    @property
    def tokens(self) -> list[Array]:
        """The positions of each of a collocation's words."""
        return [self.base, self.collocate, *(() if self.others is None else self.others.T)]

    @property
    def first(self) -> Array:
        return np.minimum(self.base, self.collocate).astype(np.int64)

    @property
    def last(self) -> Array:
        return np.maximum(self.base, self.collocate).astype(np.int64)

    def in_corpus_order(self) -> "Hits":
        first, last = self.first, self.last
        return self[np.argsort(first << 20 | (last - first) << 1 | (self.base != first), kind="stable")]

    @classmethod
    def of_rows(cls, rows: Array) -> "Hits":
        """From rows of the positions of a base, a collocate and any further tokens."""
        base, collocate = np.ascontiguousarray(rows[:, :2].T)
        return cls(base, collocate, rows[:, 2:] if rows.shape[1] > 2 else None)

    @classmethod
    def joined(cls, parts: list["Hits"]) -> "Hits":
        nothing = np.zeros(0, np.int64)
        others = [part.others for part in parts if part.others is not None]
        return cls(
            np.concatenate([nothing, *(part.base for part in parts)]),
            np.concatenate([nothing, *(part.collocate for part in parts)]),
            np.concatenate(others) if others else None,
        )

    @classmethod
    def collected(cls, batches: Iterator["Hits"], size: int) -> "Hits":
        """The first `size` of them. No more batches are drawn than that takes."""
        parts, count = [], 0
        for batch in batches:
            parts.append(batch)
            if (count := count + len(batch)) >= size:
                break
        return cls.joined(parts).in_corpus_order()[:size]


@derived
def _found(tables: Tables, key: Hashable, *, find: Callable[[], Hits]) -> Hits:
    """Paging, sorting and filtering ask for the same hits again."""
    return find()


def drawn(total: int, size: int, seed: int) -> Array:
    """`size` of the numbers below `total`, ascending."""
    if size >= total:
        return np.arange(total)
    return np.sort(np.random.default_rng(seed).choice(total, size, replace=False, shuffle=False))


class HitSet(ABC):
    """Every method gives its hits in corpus order."""

    phrases = False  # whether the tokens between a hit's two positions belong to it
    quick = 3_000  # A view that reads every hit takes a sample of this size, unless it is asked for all.

    def __init__(self, tables: Tables, key: Hashable = None) -> None:
        self.tables, self._key = tables, key

    @abstractmethod
    def _find_all(self) -> Hits: ...

    @cached_property
    def all(self) -> Hits:
        return _found(self.tables, self._key, find=self._find_all) if self._key else self._find_all()

    @property
    def is_found(self) -> bool:
        return "all" in vars(self) or _found.is_ready(self.tables, self._key)

    @property
    def is_counted(self) -> bool:
        """Whether `count` is quick."""
        return True

    @property
    def count(self) -> int:
        """Exact."""
        return len(self.all)

    def first(self, size: int) -> Hits:
        return self.all[:size]

    def sample(self, size: int, seed: int = 0) -> Hits:
        """The same for the same seed. Every hit is as likely as any other."""
        return self.all[drawn(self.count, size, seed)]

    def before(self, bounds: Array) -> Array:
        """How many hits lie before each of these starts of sentences."""
        return self.all.base.searchsorted(bounds.astype(self.all.base.dtype))


class KnownHits(HitSet):
    def __init__(self, tables: Tables, hits: Hits, *, phrases: bool = False) -> None:
        super().__init__(tables)
        self._hits, self.phrases = hits, phrases

    def _find_all(self) -> Hits:
        return self._hits


class HitsWithin(HitSet):
    """The hits of another set that lie in some runs of sentences, given as ascending token positions."""

    def __init__(self, whole: HitSet, starts: Array, ends: Array) -> None:
        super().__init__(whole.tables)
        self.phrases, self._whole, self._starts = whole.phrases, whole.all, whole.before(starts)
        self._sizes = whole.before(ends) - self._starts

    @property
    def count(self) -> int:
        return int(self._sizes.sum())

    def _find_all(self) -> Hits:
        return self._whole[spans(self._starts, self._sizes)]

    def first(self, size: int) -> Hits:
        return self._whole[_in_spans(np.arange(min(size, self.count)), self._starts, self._sizes)]

    def sample(self, size: int, seed: int = 0) -> Hits:
        return self._whole[_in_spans(drawn(self.count, size, seed), self._starts, self._sizes)]


def _in_spans(numbers: Array, starts: Array, lengths: Array) -> Array:
    """`spans(starts, lengths)[numbers]`, without listing them all."""
    ends = lengths.cumsum()
    return numbers + (starts + lengths - ends)[np.searchsorted(ends, numbers, "right")]


class WordHits(HitSet):
    """Those in the sentences that the database counts."""

    def __init__(self, tables: Tables, words: Array, unit: Unit) -> None:
        super().__init__(tables, (unit, words.tobytes()))
        self.words, self.unit = words, unit
        self._postings = postings(tables.version_key, unit)

    @property
    def count(self) -> int:
        return int(self.tables.frequency(self.unit)[self.words].sum())

    def _counted(self, positions: Array) -> Hits:
        if self.tables.chosen is not None:
            positions = positions[self.tables.chosen[self._postings.sentence_of(positions)]]
        return Hits(positions, positions)

    def _find_all(self) -> Hits:
        return self._counted(self._postings.positions_of_any(self.words))

    def first(self, size: int) -> Hits:
        lists = [self._postings.positions(word) for word in self.words]
        reach = size
        while reach < max(map(len, lists), default=0):
            hits = self._counted(np.sort(np.concatenate([each[:reach] for each in lists]))[:reach])
            if len(hits) >= size:
                return hits[:size]
            reach *= 8
        return super().first(size)

    def sample(self, size: int, seed: int = 0) -> Hits:
        starts = offsets(self._postings.frequency(self.words))
        total = int(starts[-1])
        reach = size if total == self.count else _enough(size, total, self.count)
        while reach < total:
            numbers = drawn(total, reach, seed)
            which = starts[1:].searchsorted(numbers, "right")
            hits = self._counted(np.sort(self._postings.nth(self.words, which, numbers - starts.take(which))))
            if len(hits) >= size:
                return hits[drawn(len(hits), size, seed)]
            reach *= 2
        return super().sample(size, seed)

    def before(self, bounds: Array) -> Array:
        if self.tables.chosen is not None:
            return super().before(bounds)
        lists = (self._postings.positions(word).searchsorted(bounds.astype(np.uint32)) for word in self.words)
        return sum(lists, np.zeros(len(bounds), np.int64))


def _enough(size: int, total: int, count: int) -> int:
    """How many of `total` candidates nearly always yield `size` of the `count` hits among them."""
    return int((size + 3 * size**0.5 + 3) * total / max(count, 1))


def row_hits(row: Row) -> HitSet:
    headword = row.headword
    if isinstance(headword, Uses):
        return KnownHits(headword.tables, Hits.of_rows(headword.hits(row.cell)[0]).in_corpus_order())
    return PairHits(headword.tables, row, headword.unit)


def headword_hits(headword: Headword, *, apart: bool = False) -> HitSet:
    """Of a phrase, either those whose words stand side by side, or the others."""
    if not (isinstance(headword, Uses) or apart):
        return WordHits(headword.tables, np.array([headword.head]), headword.unit)
    rows = headword.occurrences
    apart |= bool(are_apart(rows).all())
    rows = rows[are_apart(rows) == apart]
    hits = (
        Hits.of_rows(np.roll(np.sort(rows), 1, axis=1))
        if len(rows) and apart
        else Hits(rows[:, 0], rows[:, -1])
    )
    return KnownHits(headword.tables, hits, phrases=not apart)


class PairHits(HitSet):
    """The index of matches lists their bases, whose links lead to the collocates."""

    quick = 1_500

    def __init__(self, tables: Tables, row: Row, unit: Unit) -> None:
        super().__init__(tables, (unit, row.type.key, row.preposition, row.base, row.collocate))
        self.row, self.unit = row, unit

    @property
    def count(self) -> int:
        return self.row.cofreq

    @property
    def is_listed(self) -> bool:
        """Whether the index lists just these hits, so that `before` is quick."""
        return len(self._listed) == self.count

    @cached_property
    def _listed(self) -> Array:
        return listed_bases(self.tables, self.row.cell, self.unit)

    @cached_property
    def _bases(self) -> Array:
        """Each once, so that the hits of a base with two collocates are no likelier to be drawn."""
        return self._listed.take(run_starts(self._listed))

    def _from(self, bases: Array) -> Hits:
        return Hits(*hits_from(self.tables, self.row.cell, self.unit, bases)).in_corpus_order()

    def _find_all(self) -> Hits:
        return self._from(self._bases)

    def first(self, size: int) -> Hits:
        bases, starts = self._bases, self.tables.index.tokens.sentence_starts
        reach = _enough(size, len(bases), self.count)
        while reach < len(bases):
            # Whole sentences, since a later base may have an earlier collocate.
            (end,) = starts.take(self.tables.sentence_of(bases[reach : reach + 1]))
            if len(hits := self._from(bases[: bases.searchsorted(end)])) >= size:
                return hits[:size]
            reach *= 2
        return super().first(size)

    def sample(self, size: int, seed: int = 0) -> Hits:
        return _found(self.tables, (self._key, size, seed), find=lambda: self._draw(size, seed))

    def _draw(self, size: int, seed: int) -> Hits:
        reach = _enough(size, len(self._bases), self.count)
        while reach < len(self._bases):
            hits = self._from(self._bases.take(drawn(len(self._bases), reach, seed)))
            if len(hits) >= size:
                return hits[drawn(len(hits), size, seed)]
            reach *= 2
        return super().sample(size, seed)

    def before(self, bounds: Array) -> Array:
        return self._listed.searchsorted(bounds) if self.is_listed else super().before(bounds)
