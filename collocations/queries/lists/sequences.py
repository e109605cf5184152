"""Counts many sequences of words at once, by their lower-case text.

Only letters and spaces matter, so two corpora agree however they were tokenized, tagged or lemmatized.
A text's hash follows from the hashes of its pieces, so no strings are made while counting.
"""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TypeVar
from uuid import UUID

import numpy as np
import pyarrow.compute as pc

from collocations.counting import selection
from collocations.databases.tables import Tables
from collocations.queries.lists.word_counts import TextCounter
from corpora.base import limits
from corpora.base.arrays import (
    Array,
    Strings,
    buffers_of,
    distinct,
    from_numpy,
    offsets,
    pick,
    places_in,
    run_starts,
    spans,
    strings_from_buffers,
    strings_of,
    to_numpy,
)
from corpora.base.parallel import in_threads
from corpora.library import budget
from corpora.library.versions import token_index
from corpora.store.cache import stored
from corpora.store.sentences import written_stretches
from corpora.store.whole_words import rest_of_word

T = TypeVar("T")

_BASE = 0x9E3779B97F4A7C15
# What no space and a space add to a hash, and do to its scale.
_GAP_HASH = np.array([0, ord(" ") * _BASE % 2**64], np.uint64)
_GAP_SCALE = np.array([1, _BASE], np.uint64)
_WORD, _HYPHEN = r"^(\pN[^\pL]*)?\pL(.*[^-‐‑])?$", "^[-‐‑]$"
_FILTER_BITS = 24
_HASHED_AT_ONCE = 100_000  # Hashing takes 40 bytes for each letter.
_SAMPLED_BLOCK_TOKENS, _COUNTED_BLOCK_TOKENS = 100_000, 1_000_000


def _hashes(strings: Strings) -> tuple[Array, Array, Array]:
    """Per string, its hash and the scale for what follows it. Then the hashes of all their beginnings."""
    bounds, data = buffers_of(strings)
    sizes = np.diff(bounds)
    powers = np.cumprod(np.append(np.uint64(1), np.full(sizes.max(initial=0), _BASE, np.uint64)))
    sums = np.append(np.uint64(0), np.cumsum(data * powers.take(spans(np.ones_like(sizes), sizes))))
    return np.diff(sums[bounds]), powers[sizes], sums[1:] - sums[bounds[:-1]].repeat(sizes)


@dataclass(frozen=True)
class Spellings:
    of_entry: Array  # what the token itself spells, even where it carries a hyphenated word
    hash: Array  # per spelling
    scale: Array
    is_word: Array  # It has letters, and is no fragment such as "pre-".
    is_hyphen: Array


@stored("spellings", format=1)
def spellings_of(version_key: UUID) -> Spellings:
    lexicon = token_index(version_key).tokens.lexicon
    spellings, alone = lexicon.vocabulary.spellings, lexicon.alone(np.arange(len(lexicon.form)))
    kinds = (to_numpy(pc.match_substring_regex(spellings, each)) for each in (_WORD, _HYPHEN))
    firsts = range(0, len(spellings) + 1, _HASHED_AT_ONCE)
    hashes = zip(*(_hashes(spellings.slice(first, _HASHED_AT_ONCE))[:2] for first in firsts), strict=True)
    of_entry = lexicon.vocabulary.spelling_id[lexicon.form[alone]]
    return Spellings(of_entry, *map(np.concatenate, hashes), *kinds)


@dataclass(frozen=True)
class Passage:
    """Some tokens, from anywhere in an index. All arrays are per token."""

    spellings: Spellings
    positions: Array
    spelling: Array
    spaced: Array  # 0 or 1
    is_last: Array  # in its sentence, or whatever else no sequence may run beyond

    @classmethod
    def of(cls, tables: Tables, firsts: Array, lengths: Array) -> "Passage":
        index, spellings, positions = tables.index, spellings_of(tables.version_key), spans(firsts, lengths)
        is_last = np.zeros(len(positions), bool)
        is_last[offsets(lengths)[1:] - 1] = True
        spelling = spellings.of_entry.take(index.tokens.entry.take(positions))
        return cls(spellings, positions, spelling, index.spaced.take(positions).view(np.uint8), is_last)

    def words(self) -> tuple[Array, Array]:
        """The first and the last token of each. "long-term" is one."""
        hyphens = np.flatnonzero(self.spellings.is_hyphen.take(self.spelling))
        ends = self.is_last | self.spaced.view(bool)
        hyphens = hyphens[~(ends[hyphens] | ends[hyphens - 1])]
        ends_word = np.ones(len(ends), bool)
        ends_word[hyphens] = ends_word[hyphens - 1] = False
        last = np.flatnonzero(ends_word)
        return np.append(0, last + 1)[:-1], last

    def start(self, at: Array) -> tuple[Array, Array]:
        """The hash and the scale of single tokens."""
        spelling = self.spelling.take(at)
        return self.spellings.hash.take(spelling), self.spellings.scale.take(spelling)

    def with_gap(self, key: Array, scale: Array, at: Array) -> tuple[Array, Array]:
        gap = self.spaced.take(at)
        return key + scale * _GAP_HASH.take(gap), scale * _GAP_SCALE.take(gap)

    def with_token(self, key: Array, scale: Array, at: Array) -> tuple[Array, Array]:
        own, own_scale = self.start(at)
        return key + scale * own, scale * own_scale

    def keys(self, first: Array, last: Array) -> Array:
        """The hashes of runs of tokens."""
        (key, scale), rows, at = self.start(first), np.arange(len(first)), first
        keys = key
        while len(going := np.flatnonzero(at < last)):
            key, scale, rows, at, last = (each.take(going) for each in (key, scale, rows, at, last))
            key, scale = self.with_token(*self.with_gap(key, scale, at), at := at + 1)
            keys[rows] = key
        return keys


def _in_passages(tables: Tables, work: Callable[[Passage], T], size: int, most: int) -> Iterator[T]:
    """Of more than `most` tokens, only evenly spaced blocks are read. A visitor pays for the threads."""
    starts, chosen = tables.index.tokens.sentence_starts, tables.chosen
    spellings_of(tables.version_key)
    ranges = selection.block_ranges(tables.index.tokens, size)
    ranges = [(first, end) for first, end in ranges if chosen is None or chosen[first:end].any()]
    wanted = -(-len(ranges) * most // max(tables.tokens, most))

    def timed(number: int) -> tuple[T, float]:
        began, (first, end) = time.thread_time(), ranges[number]
        sentences = np.arange(first, end) if chosen is None else first + np.flatnonzero(chosen[first:end])
        passage = Passage.of(tables, starts[sentences], starts[sentences + 1] - starts[sentences])
        return work(passage), time.thread_time() - began

    for result, seconds in in_threads(timed, (each * len(ranges) // wanted for each in range(wanted))):
        budget.surcharge(seconds)
        yield result


def in_sample(tables: Tables, work: Callable[[Passage], T]) -> Iterator[T]:
    """Where sequences are looked for. They are then counted everywhere."""
    return _in_passages(tables, work, _SAMPLED_BLOCK_TOKENS, limits.SEARCHED_FOR_SEQUENCES)


def sampled_share(tables: Tables) -> float:
    return min(limits.SEARCHED_FOR_SEQUENCES / max(tables.tokens, 1), 1)


def commonest_sequences(keys: Array, least: int = 1) -> tuple[Array, Array]:
    """The places of the keys that are kept, and a number for each. Equal counts share their fate."""
    ordered, most = np.sort(keys), limits.MOST_SEQUENCES
    starts = run_starts(ordered)
    counts = np.diff(starts, append=len(keys))
    if len(counts) > most:
        least = max(least, np.partition(counts, -most - 1)[-most - 1] + 1)
    number = places_in(from_numpy(ordered[starts[counts >= least]]), from_numpy(keys))
    return (kept := np.flatnonzero(number >= 0)), number.take(kept).astype(np.int64)


def joined(pieces: Strings, lengths: Array) -> Strings:
    """Each string has so many of the pieces."""
    bounds, data = buffers_of(pieces)
    return strings_from_buffers(bounds[offsets(lengths)], data)


def _spaced(passage: Passage, words: Strings, lengths: Array) -> Strings:
    gaps = strings_of(["", " "])
    pieces = pc.binary_join_element_wise(words, pick(gaps, passage.spaced & ~passage.is_last), gaps[0])
    return joined(pieces, lengths)


@dataclass(frozen=True)
class Sequences:
    """Each with one place where it stands."""

    first: Array
    length: Array  # in tokens
    text: Strings

    @classmethod
    def at(cls, tables: Tables, first: Array, length: Array) -> "Sequences":
        passage = Passage.of(tables, first, length)
        return cls(
            first, length, _spaced(passage, pick(tables.vocabulary.spellings, passage.spelling), length)
        )

    def __len__(self) -> int:
        return len(self.first)

    def take(self, rows: Array) -> "Sequences":
        return Sequences(self.first[rows], self.length[rows], pick(self.text, rows))

    def written(self, tables: Tables) -> list[str]:
        """With the capitals of its place."""
        tokens, passage = tables.index.tokens, Passage.of(tables, self.first, self.length)
        entry = tokens.lexicon.alone(tokens.entry.take(passage.positions))
        words = pick(tokens.lexicon.originals, tokens.lexicon.written.take(entry))
        return _spaced(passage, words, self.length).to_pylist()

    def shown(self, tables: Tables) -> list[str]:
        """With the usual capitals, and without the rest of a word that it only begins or ends in."""
        if not len(self):
            return []
        shown = written_stretches(tables.index, self.first, self.length)
        for row in np.flatnonzero(cut_words(tables, self.first, self.first + self.length - 1)).tolist():
            shown[row] = self.text[row].as_py()
        return shown


def cut_words(tables: Tables, first: Array, last: Array) -> Array:
    """Whether each run has only a part of a written word, such as "company" of "company's"."""
    return (rest_of_word(tables.index, first)[0] > 0) | (rest_of_word(tables.index, last)[1] > 0)


class Finder:
    """Finds distinct texts in the passages of one version."""

    def __init__(self, texts: Strings, tables: Tables) -> None:
        keys, _, beginnings = _hashes(texts)
        self._keys, spellings = from_numpy(keys), spellings_of(tables.version_key)
        # Few other hashes pass these, so most runs end at their first or second token.
        self._begins, self._ends = np.zeros((2, 1 << _FILTER_BITS), bool)
        self._begins[_slot(beginnings)] = self._ends[_slot(keys)] = True
        self._single = places_in(self._keys, from_numpy(spellings.hash))
        with_gaps = spellings.hash[:, None] + spellings.scale[:, None] * _GAP_HASH
        self._opens = self._begins[_slot(with_gaps.reshape(-1))]

    def find(self, passage: Passage) -> tuple[Array, Array]:
        """Per occurrence, the number of its text and its last token."""
        single = self._single.take(passage.spelling)
        keys, lasts = [np.zeros(0, np.uint64)], [np.flatnonzero(single >= 0)]
        at = np.flatnonzero(self._opens.take(2 * passage.spelling + passage.spaced) & ~passage.is_last)
        key, scale = passage.with_gap(*passage.start(at), at)
        while len(at):
            key, scale = passage.with_token(key, scale, at := at + 1)
            whole = np.flatnonzero(self._ends.take(_slot(key)))
            keys.append(key.take(whole))
            lasts.append(at.take(whole))
            key, scale = passage.with_gap(key, scale, at)
            going = np.flatnonzero(self._begins.take(_slot(key)) & ~passage.is_last.take(at))
            key, scale, at = key.take(going), scale.take(going), at.take(going)
        found = np.append(single.take(lasts[0]), places_in(self._keys, from_numpy(np.concatenate(keys))))
        return found[found >= 0], np.concatenate(lasts)[found >= 0]


def _slot(keys: Array) -> Array:
    return (keys >> np.uint64(64 - _FILTER_BITS)).view(np.int64)


def count(tables: Tables, texts: Strings, group: Array | None = None) -> tuple[Array, Array]:
    """How often each occurs. Then per `group`, if they have one, how many of the corpus's texts have it."""
    finder, index = Finder(texts, tables), tables.index
    text_bounds = index.tokens.sentence_starts[index.text_starts]

    def in_passage(passage: Passage) -> tuple[Array, Array]:
        found, last = finder.find(passage)
        counts = np.bincount(found, minlength=len(texts))
        if group is None:
            return counts, np.zeros(0, np.int64)
        text = np.arange(len(text_bounds) - 1).repeat(np.diff(passage.positions.searchsorted(text_bounds)))
        return counts, distinct(group.take(found).astype(np.int64) << 32 | text.take(last))

    frequency, groups = np.zeros(len(texts), np.int64), 0 if group is None else group.max(initial=-1) + 1
    spread = TextCounter(groups)
    for counts, keys in _in_passages(tables, in_passage, _COUNTED_BLOCK_TOKENS, tables.tokens or 1):
        frequency += counts
        spread.add(keys)
    return frequency, spread.texts
