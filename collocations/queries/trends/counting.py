"""Counts some words, or their pairs, text by text, and has each judged."""

from dataclasses import dataclass

import numpy as np

from collocations.databases.match_index import links_of, words_at
from collocations.databases.tables import Tables
from collocations.queries.trends.significance import LEAST_HITS, Baselines, Tally, Verdicts, judge
from collocations.queries.trends.timeline import Timeline
from corpora.base.arrays import Array, from_numpy, run_starts, spans, to_numpy
from corpora.library.postings import postings
from corpora.store.cache import derived
from corpora.store.vocabulary import Unit

TOKENS_AT_ONCE = 1 << 18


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


@derived
def _text_of_sentence(tables: Tables) -> Array:
    sizes = np.diff(tables.index.text_starts)
    return np.arange(len(sizes), dtype=np.int32).repeat(sizes)


@dataclass(frozen=True)
class DatedUses:
    """The tokens of some words on a time line, by word and then in corpus order."""

    line: Timeline
    unit: Unit
    words: Array
    slot: Array  # per token, an index into `words`
    position: Array
    text: Array

    @classmethod
    def of(cls, line: Timeline, unit: Unit, words: Array, every: int = 1) -> "DatedUses":
        """`every` takes only one of so many."""
        index = postings(line.tables.version_key, unit)
        sizes = -(-index.frequency(words).astype(np.int64) // every)
        slot = np.arange(len(words)).repeat(sizes)
        return cls.at(line, unit, words, slot, index.nth(words, slot, spans(0 * sizes, sizes) * every))

    @classmethod
    def at(cls, line: Timeline, unit: Unit, words: Array, slot: Array, position: Array) -> "DatedUses":
        tables = line.tables
        sentence = tables.sentence_of(position)
        text = _text_of_sentence(tables.whole).take(sentence)
        if tables.chosen is None and len(line.texts) == len(line.period):
            return cls(line, unit, words, slot, position, text)
        kept = line.period.take(text) >= 0
        if tables.chosen is not None:
            kept &= tables.chosen.take(sentence)
        return cls(line, unit, words, slot[kept], position[kept], text[kept])

    def tally(self) -> Tally:
        starts = run_starts(self.slot << 32 | self.text)
        return Tally(self.slot.take(starts), self.text.take(starts), np.diff(starts, append=len(self.slot)))

    def judge_words(self) -> Judged:
        """Each against all tokens."""
        line, tally = self.line, self.tally()
        frequent = np.bincount(self.slot, minlength=len(self.words)) >= LEAST_HITS
        kept = np.flatnonzero(frequent.take(tally.item))
        tally = Tally((frequent.cumsum() - 1).take(tally.item[kept]), tally.text[kept], tally.hits[kept])
        tokens = Tally(np.zeros(len(line.texts), np.int64), line.texts, line.tokens[line.texts])
        nothing = np.zeros(frequent.sum(), np.int64)
        verdicts = judge(line, tally, line.tokens.take(tally.text), Baselines.of(line, tokens, 1), nothing)
        return Judged(**vars(verdicts), word=self.words[frequent], column=nothing, partner=nothing)

    def judge_pairs(self, columns: Array) -> Judged:
        """Each against its word's own uses. `columns` says of each column whether it is wanted."""
        own, width = self.tally(), len(columns)
        found = [self._links(first, columns) for first in range(0, len(self.slot) + 1, TOKENS_AT_ONCE)]
        keys, token = map(np.concatenate, zip(*found, strict=True))
        encoded = from_numpy(keys).dictionary_encode()
        pair, keys = to_numpy(encoded.indices), to_numpy(encoded.dictionary)
        frequent = np.bincount(pair, minlength=len(keys)) >= LEAST_HITS
        kept, keys = np.flatnonzero(frequent.take(pair)), keys[frequent]
        # Each link's pair, and its word's entry in `own`, which stands for a text.
        entry = np.arange(len(own.hits)).repeat(own.hits).take(token.take(kept))
        packed = np.sort((frequent.cumsum() - 1).take(pair.take(kept)) << 32 | entry)
        starts = run_starts(packed)
        pair, entry = packed.take(starts) >> 32, packed.take(starts) & 0xFFFFFFFF
        tally = Tally(pair, own.text.take(entry), np.diff(starts, append=len(packed)))

        slot, column = np.divmod(keys >> 32, width)
        owners, owner = np.unique(slot, return_inverse=True)
        every = Baselines.of(self.line, own, len(self.words))
        baselines = Baselines(*(each[owners] for each in vars(every).values()))
        verdicts = judge(self.line, tally, own.hits.take(entry), baselines, owner)
        return Judged(**vars(verdicts), word=self.words[slot], column=column, partner=keys & 0xFFFFFFFF)

    def _links(self, first: int, columns: Array) -> tuple[Array, Array]:
        """For each link of some tokens: a key of its word, column and partner, and its token's index."""
        tables, position = self.line.tables.whole, self.position[first : first + TOKENS_AT_ONCE].astype(int)
        origin, column, offset = links_of(tables, position)
        kept = np.flatnonzero(columns.take(column))
        origin = origin.take(kept)
        partner = words_at(tables, position.take(origin) + offset.take(kept), self.unit)
        origin += first
        return (self.slot.take(origin) * len(columns) + column.take(kept)) << 32 | partner, origin
