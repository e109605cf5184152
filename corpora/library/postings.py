"""Where each word stands in a corpus, and in how many texts."""

from dataclasses import dataclass
from functools import cached_property
from uuid import UUID

import numpy as np

from corpora.base.arrays import Array, distinct, offsets, run_starts, spans
from corpora.base.parallel import in_threads
from corpora.base.spliced import spliced
from corpora.library.versions import layout, segment_index, token_index
from corpora.store.cache import derived, stored
from corpora.store.cache_folders import allocate
from corpora.store.indexing import Allocate
from corpora.store.layout import Segment
from corpora.store.tokens import TokenIndex
from corpora.store.vocabulary import UNITS, Unit

_BLOCK_TOKENS = 1 << 19
_COPIED_POSITIONS = 1 << 17  # Up to so many are sooner copied than read from their segments.


@dataclass(frozen=True)
class Lists:
    """The words of one unit, in one segment."""

    starts: Array  # per word, into `positions`, and one past the end
    positions: Array  # uint32, by word and then ascending
    texts: Array  # per word, its number of texts


@dataclass(frozen=True)
class _Part:
    """A segment's lists, without what has been removed."""

    segment: Segment
    lists: Lists
    unit: Unit

    @cached_property
    def _removed_words(self) -> Array:
        tokens = self.segment.index.tokens
        return tokens.lexicon.words(self.unit).take(tokens.entry.take(self.segment.removed))

    @cached_property
    def _holes(self) -> Array:
        """The removed tokens' places in the lists, ascending."""
        words, removed = self._removed_words, self.segment.removed
        low, high = self.lists.starts.take(words), self.lists.starts.take(words + 1) - 1
        while (low < high).any():
            middle = (low + high) >> 1
            before = self.lists.positions.take(middle) < removed
            low, high = np.where(before, middle + 1, low), np.where(before, high, middle)
        return np.sort(low)

    @cached_property
    def _before_holes(self) -> Array:
        return self._holes - np.arange(len(self._holes))

    def bounds(self, words: Array) -> tuple[Array, Array]:
        """Where the words' lists start, once the holes are closed, and their lengths."""
        own = self.segment.word_numbers(words)
        first, end = (self.lists.starts.take(each) for each in (own.clip(0), own + 1))
        if not self.segment.is_complete:
            first, end = (each - self._holes.searchsorted(each) for each in (first, end))
        return first, end - first

    def at(self, places: Array) -> Array:
        if not self.segment.is_complete:
            places = places + self._before_holes.searchsorted(places, "right")
        return self.segment.placed(self.lists.positions.take(places))[0]

    def runs(self, word: int) -> Array:
        """Rows of starts in the lists, lengths, and what makes their positions the version's."""
        own = int(self.segment.word_numbers(np.array(word)))
        first, end = self.lists.starts[max(own, 0)], self.lists.starts[own + 1]
        starts, lengths, places = self.segment.runs
        edges = np.stack([starts, starts + lengths]).astype(np.uint32)
        low, high = first + self.lists.positions[first:end].searchsorted(edges)
        return np.stack([low, high - low, places - starts])

    def texts(self) -> Array:
        """Per word of the segment."""
        index, removed = self.segment.index, self.segment.removed
        pairs = distinct(index.text_of(index.tokens.sentence_of(removed)) << 32 | self._removed_words)
        return self.lists.texts - np.bincount(pairs & 0xFFFFFFFF, minlength=len(self.lists.texts))


class Postings:
    """The words of one unit, in all texts of a version."""

    def __init__(self, version_key: UUID, unit: Unit) -> None:
        self._key, self._is_plain = version_key, layout(version_key).is_plain
        self._parts = [_Part(each, lists(each.key, unit), unit) for each in layout(version_key).segments]
        self._frequency = token_index(version_key).tokens.lexicon.vocabulary.frequency[UNITS.index(unit)]

    def frequency(self, words: Array) -> Array:
        return self._frequency.take(words)

    @cached_property
    def texts(self) -> Array:
        """Per word, its number of texts."""
        if self._is_plain:
            return self._parts[0].lists.texts
        words = np.arange(len(self._frequency))
        texts = [np.append(part.texts(), 0).take(part.segment.word_numbers(words)) for part in self._parts]
        return np.sum(texts, axis=0)

    def positions(self, word: int) -> Array:
        """Ascending, as uint32. A long list is not read or copied until it is used."""
        if self._is_plain:
            only = self._parts[0].lists
            return only.positions[only.starts[word] : only.starts[word + 1]]
        runs = [part.runs(word) for part in self._parts]
        source = np.arange(len(runs)).repeat([each.shape[1] for each in runs])
        starts, lengths, added = np.hstack(runs)
        sources = [part.lists.positions for part in self._parts]
        found = spliced(sources, np.stack([source, starts, lengths]), np.uint32, added=added)
        return found if len(found) > _COPIED_POSITIONS else found[:]

    def nth(self, words: Array, which: Array, ranks: Array) -> Array:
        """For each index into `words`, the position of that word's occurrence with this rank."""
        found, ranks = np.empty(len(ranks), np.uint32), ranks.astype(np.int64)
        for part in self._parts:
            first, lengths = (each.take(which) for each in part.bounds(words))
            rows = slice(None) if self._is_plain else np.flatnonzero((ranks >= 0) & (ranks < lengths))
            found[rows] = part.at(first[rows] + ranks[rows])
            ranks -= lengths
        return found

    def positions_of_any(self, words: Array) -> Array:
        if len(words) == 1:
            return self.positions(words[0])[:]
        if self._is_plain and 0 < len(words) < 100:
            return np.sort(np.concatenate([self.positions(word) for word in words]), kind="stable")
        found = [np.sort(part.at(spans(*part.bounds(words))).astype(np.uint32)) for part in self._parts]
        return np.concatenate(found)

    def sentences(self, word: int) -> Array:
        """Ascending, each once."""
        sentences = self.sentence_of(self.positions(word)[:])
        return sentences[run_starts(sentences)]

    def sentence_of(self, positions: Array) -> Array:
        """As `Tokens.sentence_of`, in constant time per position."""
        ends, group = sentence_ends(self._key), (positions >> 6).astype(np.intp)
        earlier = (np.uint64(1) << (positions & 63).astype(np.uint64)) - np.uint64(1)
        return ends.before.take(group) + np.bitwise_count(ends.bits.take(group) & earlier)


@derived
def postings(version_key: UUID, unit: Unit) -> Postings:
    return Postings(version_key, unit)


@dataclass(frozen=True)
class _SentenceEnds:
    bits: Array  # one per token, set where a sentence ends
    before: Array  # per 64 tokens, the number of sentences


@stored("sentence-ends", format=1)
def sentence_ends(version_key: UUID) -> _SentenceEnds:
    tokens = token_index(version_key).tokens
    bits = np.zeros(len(tokens) // 64 + 1, np.uint64)
    for first in range(1, len(tokens.sentence_starts), _BLOCK_TOKENS):
        ends = tokens.sentence_starts[first : first + _BLOCK_TOKENS] - 1
        np.add.at(bits, ends >> 6, np.uint64(1) << (ends & 63).astype(np.uint64))
    return _SentenceEnds(bits, offsets(np.bitwise_count(bits))[:-1])


@stored("postings", format=2)
def lists(segment_key: UUID, unit: Unit) -> Lists:
    return build_lists(segment_index(segment_key), unit, allocate)


def build_lists(index: TokenIndex, unit: Unit, allocate: Allocate, block: int = _BLOCK_TOKENS) -> Lists:
    """A counting sort, one block of tokens at a time."""
    tokens = index.tokens
    words = tokens.lexicon.words(unit).astype(np.uint64) << np.uint64(32)
    text_bounds = tokens.sentence_starts[index.text_starts]
    starts = offsets(tokens.lexicon.vocabulary.frequency[UNITS.index(unit)])
    positions = allocate("positions", np.uint32, len(tokens))

    def sort_block(first: int) -> tuple[Array, ...]:
        keys = words.take(tokens.entry[first : first + block])
        keys |= np.arange(len(keys), dtype=np.uint64)
        keys.sort()
        word, local = (keys >> np.uint64(32)).view(np.int64), keys.astype(np.uint32)
        runs = run_starts(word)
        sizes = np.diff(text_bounds.clip(first, first + len(keys)))
        text = np.arange(len(sizes), dtype=np.int32).repeat(sizes).take(local)
        changes = np.append(True, text[1:] != text[:-1])
        changes[runs] = True
        lengths = np.diff(runs, append=len(keys))
        texts = np.add.reduceat(changes, runs, dtype=np.int32)
        return word[runs], lengths, local + np.uint32(first), texts, text[runs], text[runs + lengths - 1]

    filled, texts = starts[:-1].copy(), np.zeros(len(starts) - 1, np.int32)
    last_text = np.full(len(texts), -1, np.int32)
    for word, lengths, found, in_texts, first, last in in_threads(sort_block, range(0, len(tokens), block)):
        positions[spans(filled[word], lengths)] = found
        filled[word] += lengths
        texts[word] += in_texts - (last_text[word] == first)
        last_text[word] = last
    return Lists(starts, positions, texts)
