"""Counts some words, or their pairs, text by text, and has each judged."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from collocations.databases.match_index import links_of, words_at
from collocations.databases.tables import Tables
from collocations.queries.hits.texts import text_bounds
from collocations.queries.trends.significance import LEAST_HITS, Baselines, Tally, Verdicts, judge
from collocations.queries.trends.timeline import Timeline
from corpora.base.arrays import Array, from_numpy, offsets, run_starts, to_numpy
from corpora.library.postings import postings
from corpora.store.cache import derived
from corpora.store.vocabulary import Unit

TOKENS_AT_ONCE = 1 << 19
_LOW = 0xFFFFFFFF

# Each piece has tokens' indexes into some words, and their positions: by word, and then in corpus order.
Pieces = Iterable[tuple[Array, Array]]


@dataclass(frozen=True)
class Judged(Verdicts):
    """Words, or pairs. A word has no column and no partner, and 0 in their place."""

    word: Array
    column: Array
    partner: Array

    def __len__(self) -> int:
        return len(self.word)

    def __getitem__(self, which: Array) -> "Judged":
        return Judged(*(each[which] for each in vars(self).values()))

    @classmethod
    def joined(cls, parts: list["Judged"]) -> "Judged":
        return cls(*map(np.concatenate, zip(*(vars(part).values() for part in parts), strict=True)))


def tokens_of(tables: Tables, unit: Unit, words: Array, every: int = 1) -> Pieces:
    """`every` takes only one of so many. There is always a first piece."""
    index = postings(tables.version_key, unit)
    bounds = offsets(-(-index.frequency(words).astype(np.int64) // every))
    for first in range(0, bounds[-1] + 1, TOKENS_AT_ONCE):
        slot = np.arange(len(words)).repeat(np.diff(bounds.clip(first, first + TOKENS_AT_ONCE)))
        ranks = np.arange(first, first + len(slot)) - bounds.take(slot)
        yield slot, index.nth(words, slot, ranks * every)


@derived
def _text_of_sentence(tables: Tables) -> Array:
    sizes = np.diff(tables.index.text_starts)
    return np.arange(len(sizes), dtype=np.int32).repeat(sizes)


def _texts_at(tables: Tables, positions: Array, *, ascend: bool) -> Array:
    """Where one word has more tokens than there are texts, it is quicker to find the texts among those."""
    if ascend and len(positions) > len(tables.index.text_ids):
        sizes = np.diff(positions.searchsorted(text_bounds(tables).astype(positions.dtype)))
        return np.arange(len(sizes)).repeat(sizes)
    return _text_of_sentence(tables).take(tables.sentence_of(positions))


def _dated(line: Timeline, pieces: Pieces) -> Iterator[tuple[Array, Array, Array]]:
    """For the tokens on the time line: the keys of word and text, each key's hits, and the positions."""
    tables = line.tables
    for slot, position in pieces:
        text = _texts_at(tables.whole, position, ascend=len(slot) > 0 and slot[0] == slot[-1])
        keys = slot << 32 | text
        if tables.chosen is not None or len(line.texts) < len(line.period):
            kept = line.period.take(text) >= 0
            kept &= tables.chosen is None or tables.chosen.take(tables.sentence_of(position))
            keys, position = keys[kept], position[kept]
        starts = run_starts(keys)
        yield keys.take(starts), np.diff(starts, append=len(keys)), position


def _merged(keys: list[Array], hits: list[Array]) -> tuple[Tally, Array]:
    """A text may go on in the next piece. Also gives each key's entry in the tally."""
    joined = np.concatenate(keys)
    entry = np.cumsum(np.diff(joined, prepend=-1) != 0) - 1
    joined = joined.take(run_starts(joined))
    return Tally(joined >> 32, joined & _LOW, np.bincount(entry, np.concatenate(hits))), entry


def judge_words(line: Timeline, words: Array, pieces: Pieces) -> Judged:
    """Each against all tokens."""
    keys, hits = zip(*(each[:2] for each in _dated(line, pieces)), strict=True)
    return judge_tally(line, words, _merged(list(keys), list(hits))[0])


def judge_tally(line: Timeline, words: Array, tally: Tally) -> Judged:
    frequent = np.bincount(tally.item, tally.hits, len(words)) >= LEAST_HITS
    kept = np.flatnonzero(frequent.take(tally.item))
    tally = Tally((frequent.cumsum() - 1).take(tally.item[kept]), tally.text[kept], tally.hits[kept])
    tokens = Tally(np.zeros(len(line.texts), np.int64), line.texts, line.tokens[line.texts])
    nothing = np.zeros(frequent.sum(), np.int64)
    verdicts = judge(line, tally, line.tokens.take(tally.text), Baselines.of(line, tokens, 1), nothing)
    return Judged(**vars(verdicts), word=words[frequent], column=nothing, partner=nothing)


def judge_pairs(line: Timeline, words: Array, pieces: Pieces, unit: Unit, columns: Array) -> Judged:
    """Each against its word's own uses. `columns` says of each column whether it is wanted."""
    own, pairs, entry = _linked(line, pieces, unit, columns)
    encoded = from_numpy(pairs).dictionary_encode()
    pair, pairs = to_numpy(encoded.indices), to_numpy(encoded.dictionary)
    frequent = np.bincount(pair, minlength=len(pairs)) >= LEAST_HITS
    kept, pairs = np.flatnonzero(frequent.take(pair)), pairs[frequent]
    packed = np.sort((frequent.cumsum() - 1).take(pair.take(kept)) << 32 | entry.take(kept))
    starts = run_starts(packed)
    pair, entry = packed.take(starts) >> 32, packed.take(starts) & _LOW
    tally = Tally(pair, own.text.take(entry), np.diff(starts, append=len(packed)))

    slot, column = np.divmod(pairs >> 32, max(len(columns), 1))
    owners, owner = np.unique(slot, return_inverse=True)
    baselines = Baselines(*(each[owners] for each in vars(Baselines.of(line, own, len(words))).values()))
    verdicts = judge(line, tally, own.hits.take(entry), baselines, owner)
    return Judged(**vars(verdicts), word=words[slot], column=column, partner=pairs & _LOW)


def _linked(line: Timeline, pieces: Pieces, unit: Unit, columns: Array) -> tuple[Tally, Array, Array]:
    """The words' own tally. For each link, a key of its word, column and partner, and its entry there."""
    tables, done = line.tables.whole, 0
    all_keys, all_hits, pairs, entries = [], [], [], []
    for keys, hits, position in _dated(line, pieces):
        origin, column, offset = links_of(tables, position := position.astype(np.int64))
        kept = np.flatnonzero(columns.take(column))
        entry = np.arange(len(keys)).repeat(hits).take(origin := origin.take(kept))
        partner = words_at(tables, position.take(origin) + offset.take(kept), unit)
        pairs.append(((keys >> 32).take(entry) * len(columns) + column.take(kept)) << 32 | partner)
        entries.append(entry + done)
        all_keys.append(keys)
        all_hits.append(hits)
        done += len(keys)
    own, merged = _merged(all_keys, all_hits)
    return own, np.concatenate(pairs), merged.take(np.concatenate(entries))
