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
    """The words of one segment. A form with just the tokens of a lemma, such as "of", shares its list."""

    starts: Array  # per unit and word, into `positions`
    positions: Array  # uint32, ascending for each word
    texts: Array  # per unit and word, its number of texts


@dataclass(frozen=True)
class _Part:
    """A segment's lists, without what has been removed."""

    segment: Segment
    lists: Lists
    unit: Unit

    def own_bounds(self, own: Array | int) -> tuple[Array, Array]:
        """Where the lists of the segment's own words start and end. That of -1 is empty."""
        row, frequency = UNITS.index(self.unit), self.segment.index.tokens.lexicon.vocabulary.frequency
        first = self.lists.starts[row].take(own).astype(np.int64)
        return first, first + frequency[row].take(own) * (own >= 0)

    @cached_property
    def _removed_words(self) -> Array:
        tokens = self.segment.index.tokens
        return tokens.lexicon.words(self.unit).take(tokens.entry.take(self.segment.removed))

    @cached_property
    def _holes(self) -> Array:
        """The removed tokens' places in the lists, ascending."""
        (low, end), removed = self.own_bounds(self._removed_words), self.segment.removed
        high = end - 1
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
        first, end = self.own_bounds(self.segment.word_numbers(words))
        if not self.segment.is_complete:
            first, end = (each - self._holes.searchsorted(each) for each in (first, end))
        return first, end - first

    def at(self, places: Array) -> Array:
        if not self.segment.is_complete:
            places = places + self._before_holes.searchsorted(places, "right")
        return self.segment.placed(self.lists.positions.take(places))[0]

    def runs(self, word: int) -> Array:
        """Rows of starts in the lists, lengths, and what makes their positions the version's."""
        first, end = self.own_bounds(int(self.segment.word_numbers(np.array(word))))
        starts, lengths, places = self.segment.runs
        edges = np.stack([starts, starts + lengths]).astype(np.uint32)
        low, high = first + self.lists.positions[first:end].searchsorted(edges)
        return np.stack([low, high - low, places - starts])

    def texts(self) -> Array:
        """Per word of the segment."""
        index, removed = self.segment.index, self.segment.removed
        pairs = distinct(index.text_of(index.tokens.sentence_of(removed)) << 32 | self._removed_words)
        texts = self.lists.texts[UNITS.index(self.unit)]
        return (
            texts
            if self.segment.is_complete
            else texts - np.bincount(pairs & 0xFFFFFFFF, minlength=len(texts))
        )


class Postings:
    """The words of one unit, in all texts of a version."""

    def __init__(self, version_key: UUID, unit: Unit) -> None:
        self._key, self._is_plain = version_key, layout(version_key).is_plain
        self._parts = [_Part(each, lists(each.key), unit) for each in layout(version_key).segments]
        self._frequency = token_index(version_key).tokens.lexicon.vocabulary.frequency[UNITS.index(unit)]

    def frequency(self, words: Array) -> Array:
        return self._frequency.take(words)

    @cached_property
    def texts(self) -> Array:
        """Per word, its number of texts."""
        if self._is_plain:
            return self._parts[0].texts()
        words = np.arange(len(self._frequency))
        texts = [np.append(part.texts(), 0).take(part.segment.word_numbers(words)) for part in self._parts]
        return np.sum(texts, axis=0)

    def positions(self, word: int) -> Array:
        """Ascending, as uint32. A long list is not read or copied until it is used."""
        if self._is_plain:
            return self._parts[0].lists.positions[slice(*self._parts[0].own_bounds(word))]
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


@stored("postings", format=3)
def lists(segment_key: UUID) -> Lists:
    return build_lists(segment_index(segment_key), allocate)


def build_lists(index: TokenIndex, allocate: Allocate, block: int = _BLOCK_TOKENS) -> Lists:
    frequency, twin = index.tokens.lexicon.vocabulary.frequency, _twins(index)
    lemma, form = map(UNITS.index, ("lemma", "form"))
    is_listed = np.ones(frequency.shape, bool)
    is_listed[form] = twin < 0
    bounds = offsets((frequency * is_listed).reshape(-1))
    starts, texts = bounds[:-1].reshape(frequency.shape), np.zeros(frequency.shape, np.int32)
    positions = allocate("positions", np.uint32, int(bounds[-1]))
    for row, unit in enumerate(UNITS):
        words = index.tokens.lexicon.words(unit)
        texts[row] = _fill(positions, starts[row].copy(), index, words, is_listed[row].take(words), block)
    for each in (starts, texts):
        each[form, twin >= 0] = each[lemma, twin[twin >= 0]]
    return Lists(starts.astype(np.min_scalar_type(bounds[-1])), positions, texts)


def _twins(index: TokenIndex) -> Array:
    """Per form, the lemma that has just the same tokens, or -1."""
    lexicon, occurs = index.tokens.lexicon, index.entry_counts > 0
    as_lemma, as_form = (lexicon.vocabulary.frequency[UNITS.index(unit)] for unit in ("lemma", "form"))
    lemma = np.zeros(len(as_form), np.int64)
    lemma[lexicon.form[occurs]] = lexicon.lemma[occurs]
    as_both = np.bincount(
        lexicon.form, index.entry_counts * (lemma.take(lexicon.form) == lexicon.lemma), len(lemma)
    )
    return np.where((as_both == as_form) & (as_both == as_lemma.take(lemma)), lemma, -1)


def _fill(
    positions: Array, filled: Array, index: TokenIndex, words: Array, wanted: Array, block: int
) -> Array:
    """A counting sort, a block at a time. `words` and `wanted` are per entry. It gives each word's texts."""
    tokens, words, takes_all = index.tokens, words.astype(np.uint64) << np.uint64(32), wanted.all()
    text_bounds = tokens.sentence_starts[index.text_starts]

    def sort_block(first: int) -> tuple[Array, ...]:
        entries = tokens.entry[first : first + block]
        keys = words.take(entries)
        keys |= np.arange(len(keys), dtype=np.uint64)
        keys = keys if takes_all else keys.compress(wanted.take(entries))
        keys.sort()
        word, local = (keys >> np.uint64(32)).view(np.int64), keys.astype(np.uint32)
        runs = run_starts(word)
        sizes = np.diff(text_bounds.clip(first, first + len(entries)))
        text = np.arange(len(sizes), dtype=np.int32).repeat(sizes).take(local)
        changes = np.append(True, text[1:] != text[:-1])
        changes[runs] = True
        lengths = np.diff(runs, append=len(keys))
        texts = np.add.reduceat(changes, runs, dtype=np.int32)
        return word[runs], lengths, local + np.uint32(first), texts, text[runs], text[runs + lengths - 1]

    texts, last_text = np.zeros(len(filled), np.int32), np.full(len(filled), -1, np.int32)
    for word, lengths, found, in_texts, first, last in in_threads(sort_block, range(0, len(tokens), block)):
        positions[spans(filled[word], lengths)] = found
        filled[word] += lengths
        texts[word] += in_texts - (last_text[word] == first)
        last_text[word] = last
    return texts
