"""The hits of a pair or a word, as token positions. A first page never has to find them all."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from collocations.counting.pairs import BEFORE
from collocations.databases.tables import Tables
from collocations.queries.words.headword import Headword, Uses, are_apart
from collocations.queries.words.pairs import Row
from corpora.base.arrays import Array, offsets, run_starts, spans
from corpora.library.postings import postings
from corpora.store.cache import derived
from corpora.store.vocabulary import Unit

_FIRST_BATCH, _LARGEST_BATCH = 600, 20_000  # sentences for the matcher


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
    """The matcher runs on the sentences with both words, reached from the rarer one: the anchor.

    It needs no index of matches, which a host may lack, and which is huge for a wide window.
    """

    quick = 1_500

    def __init__(self, tables: Tables, row: Row, unit: Unit) -> None:
        super().__init__(tables, (unit, row.type.key, row.preposition, row.base, row.collocate))
        self.row, self.unit = row, unit
        self._postings = postings(tables.version_key, unit)
        base, collocate = map(self._postings.positions, (row.base, row.collocate))
        self._base_is_anchor = len(base) <= len(collocate)
        self._anchors, self._others = (base, collocate) if self._base_is_anchor else (collocate, base)

    @property
    def count(self) -> int:
        return self.row.cofreq

    def _find_all(self) -> Hits:
        # Related words mostly stand close together, and the search ends with the last hit.
        sentences, gaps = self._candidates(self._anchors)
        if len(sentences) > _FIRST_BATCH:
            sentences = sentences[np.argsort(gaps.clip(max=255).astype(np.uint8), kind="stable")]
        return Hits.collected(self._batches(sentences, max(_FIRST_BATCH, 2 * self.count)), self.count)

    def first(self, size: int) -> Hits:
        if 2 * size >= self.count or self.is_found:
            return super().first(size)

        def batches() -> Iterator[Hits]:
            at, reach, done = 0, _enough(size, len(self._anchors), self.count), -1
            while at < len(self._anchors):
                sentences, _ = self._candidates(self._anchors[at : at + reach])
                yield from self._batches(sentences[sentences > done], _LARGEST_BATCH)
                at, reach, done = at + reach, 2 * reach, int(sentences.max(initial=done))

        return Hits.collected(batches(), size)

    def sample(self, size: int, seed: int = 0) -> Hits:
        return _found(self.tables, (self._key, size, seed), find=lambda: self._draw(size, seed))

    def _draw(self, size: int, seed: int) -> Hits:
        reach = _enough(size, len(self._anchors), self.count)
        while 2 * reach < len(self._anchors):
            anchors = self._anchors[drawn(len(self._anchors), reach, seed)]
            hits = self._anchored_at(anchors)
            if len(hits) >= size:
                return hits[drawn(len(hits), size, seed)]
            reach *= 2
        return super().sample(size, seed)

    def _anchored_at(self, anchors: Array) -> Hits:
        hits = Hits.collected(self._batches(self._candidates(anchors)[0], _LARGEST_BATCH), self.count)
        # Taking whole sentences would favour those that have the word twice.
        own = (hits.base if self._base_is_anchor else hits.collocate).astype(np.uint32)
        return hits[anchors.take(anchors.searchsorted(own), mode="clip") == own]

    def _candidates(self, anchors: Array) -> tuple[Array, Array]:
        """The sentences in which the other word stands on a side where it is known to match, and how near."""
        before = int(self.row.cell[0, BEFORE])
        left, right = (before > 0, before < self.count)[:: 1 if self._base_is_anchor else -1]
        sentence, following = self._postings.sentence_of(anchors), self._others.searchsorted(anchors)
        starts, at = self.tables.index.tokens.sentence_starts, anchors.astype(np.int64)
        gap = np.full(len(anchors), 1 << 30)
        if left:
            other = self._others.take(following - 1, mode="clip")
            np.subtract(at, other, out=gap, where=(other < at) & (other >= starts.take(sentence)))
        if right:
            other = self._others.take(following + (self.row.base == self.row.collocate), mode="clip")
            np.minimum(gap, other - at, out=gap, where=(other > at) & (other < starts.take(sentence + 1)))
        near = np.flatnonzero(gap < 1 << 30)
        if self.tables.chosen is not None:
            near = near[self.tables.chosen[sentence[near]]]
        runs = run_starts(sentence[near])
        return sentence[near[runs]], np.minimum.reduceat(gap[near], runs)

    def _batches(self, sentences: Array, size: int) -> Iterator[Hits]:
        while len(sentences):
            size = min(size, _LARGEST_BATCH)
            yield self._match(np.sort(sentences[:size]))
            sentences, size = sentences[size:], 2 * size

    def _match(self, sentences: Array) -> Hits:
        row, matcher, whole = self.row, self.tables.matcher, self.tables.index.tokens
        tokens, words = whole.take(sentences), whole.lexicon.words(self.unit)
        shift, parts = whole.sentence_starts[sentences] - tokens.sentence_starts[:-1], []
        for matches in matcher.match(tokens, [row.type.key], words.take(tokens.entry) == row.base):
            keep = words.take(tokens.entry.take(matches.collocate)) == row.collocate
            if matches.split is not None and row.preposition is not None:
                keep &= matches.split == matcher.split_id(row.preposition)
            base, collocate = matches.base[keep], matches.collocate[keep]
            moved = shift[tokens.sentence_of(base)]
            parts.append(Hits(base + moved, collocate + moved))
        return Hits.joined(parts)
