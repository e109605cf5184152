"""Tables are sums of layers. A layer counts some texts, with its own numbers for words and columns.

Every count adds up over texts. So new texts get a layer of their own, and removed ones a layer that is taken
away. Words and samples are in the same order in all layers, and so are their slots.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from collocations.counting import pairs
from collocations.counting.blocks import COLUMN, FREQUENT, Cells, Needed
from collocations.counting.columns import column_of, sample_of, side_of
from collocations.counting.packed import Run, unpack_part
from collocations.grammar import Grammar
from corpora.base.arrays import Array, offsets, pick, positions_in, run_starts, strings_of
from corpora.base.errors import UserError
from corpora.store.vocabulary import UNITS, Vocabulary

# No field of a cell can then pass 32 bits, not even the sum of its distances.
MOST_PER_SLOT = ((1 << 32) - 1) // pairs.FARTHEST
_LOW = 0xFFFFFFFF


@dataclass(frozen=True)
class Summary:
    """A sample is a type, or one preposition of a type. Samples follow the grammar, then the alphabet."""

    sample_types: list[str]
    sample_splits: list[str | None]
    sizes: Array  # N, per unit, then by tokens or by spread, then per sample
    # Only where some sentences are left out; else empty.
    chosen: Array  # per sentence
    frequency: Array  # per unit and word

    @classmethod
    def of(cls, samples: Sequence[tuple[str, str | None]], sizes: Array) -> "Summary":
        types, splits = [key for key, _ in samples], [split for _, split in samples]
        return cls(types, splits, sizes, np.zeros(0, bool), np.zeros((len(UNITS), 0), np.int64))

    @property
    def samples(self) -> list[tuple[str, str | None]]:
        return list(zip(self.sample_types, self.sample_splits, strict=True))

    @property
    def matches(self) -> int:
        return int(self.sizes[0, 0].sum())

    def numbers_in(self, other: "Summary") -> Array:
        numbers = {sample: number for number, sample in enumerate(other.samples)}
        return np.array([numbers.get(sample, -1) for sample in self.samples], np.int64)


@dataclass(frozen=True)
class Totals:
    """The slots of one layer and unit. A slot's total is R1 for a base, and C1 for a collocate."""

    keys: Array  # a word << 32 | a column, ascending
    counts: Array  # by tokens and by spread

    @classmethod
    def of(cls, keys: Array, counts: Array) -> "Totals":
        if counts.max(initial=0) > MOST_PER_SLOT:
            raise UserError(
                f"One word has more than {MOST_PER_SLOT:,} matches of one type, too many to count. "
                "Narrow the type's rules, or choose fewer texts."
            )
        return cls(keys, counts.astype(np.uint32, order="C"))

    def word_starts(self, words: int) -> Array:
        return offsets(np.bincount(self.keys >> 32, minlength=words))


def occurring(vocabulary: Vocabulary, frequency: Array) -> tuple[Vocabulary, Array]:
    """The words that have a frequency, with nothing but their names. Also each word's id among them."""
    occurs = frequency.any(axis=0)
    words = np.flatnonzero(occurs)
    spelling = vocabulary.spelling_id.take(words)
    first_word = np.append(run_starts(spelling), len(words))
    nothing = np.zeros(0, np.int32)
    some = replace(
        vocabulary,
        spellings=pick(vocabulary.spellings, spelling.take(first_word[:-1])),
        first_word=first_word,
        spelling_id=np.arange(len(first_word) - 1, dtype=np.int32).repeat(np.diff(first_word)),
        tag=vocabulary.tag.take(words),
        frequency=frequency.take(words, axis=1),
        originals=strings_of([]),
        original_id=nothing,
        readings=nothing,
        particle_verbs=nothing,
    )
    return some, occurs.cumsum(dtype=np.int32) - 1


def summed_summary(grammar: Grammar, signed: Iterable[tuple[int, Summary]]) -> Summary:
    sizes: dict[tuple[str, str | None], Array] = {}
    for sign, summary in signed:
        for number, sample in enumerate(summary.samples):
            sizes[sample] = sizes.get(sample, 0) + sign * summary.sizes[..., number]
    position = {kind.key: number for number, kind in enumerate(grammar.types)}
    samples = [(key, split) for (key, split), size in sizes.items() if split is None or size.any()]
    samples.sort(key=lambda sample: (position[sample[0]], sample[1]))
    stacked = np.array([sizes[sample] for sample in samples], np.int64).reshape(-1, len(UNITS), 2)
    return Summary.of(samples, np.moveaxis(stacked, 0, -1).copy())


def summed_frequency(vocabulary: Vocabulary, signed: Iterable[tuple[int, Vocabulary]]) -> Array:
    # The last place takes the words that have vanished.
    frequency = np.zeros((len(UNITS), len(vocabulary) + 1), np.int64)
    for sign, words in signed:
        frequency[:, words.numbers_in(vocabulary)] += sign * words.frequency
    return frequency[:, :-1]


def _sums(keys: Array, counts: Array, dtype: type) -> tuple[Array, Array, Array]:
    """The distinct keys, their sums in each row of `counts`, and where each key went."""
    order = keys.argsort(kind="stable")  # It finds the runs that are sorted already.
    keys = keys.take(order)
    begins = np.ones(len(keys), bool)
    np.not_equal(keys[1:], keys[:-1], out=begins[1:])
    distinct, place = keys.compress(begins), np.empty_like(order)
    place[order] = begins.cumsum() - 1
    sums: Array = np.zeros((len(counts), len(distinct)), dtype)
    for total, row in zip(sums, counts, strict=True):
        np.add.at(total, place, row.astype(dtype, copy=False))
    return distinct, sums, place


class Legend(NamedTuple):
    """What the numbers in one layer and unit stand for."""

    sign: int
    vocabulary: Vocabulary
    summary: Summary
    totals: Totals


class Reading(NamedTuple):
    """The blocks of a layer that hold its slots from `first` to `end`."""

    layer: int  # its position among the legends
    first: int
    end: int
    blocks: list[tuple[int, bytes] | tuple[int, bytes, bytes]]

    def runs(self, *, rare: bool) -> list[Run]:
        return [
            unpack_part(parts[rare], first_slot, self.first, self.end, rare=rare)
            for first_slot, *parts in self.blocks
        ]


@dataclass(frozen=True)
class Slots:
    """The slots of a sum of layers, in one unit."""

    rows: Array  # each a column, a word, and its totals by tokens and by spread
    word_starts: Array  # per word, and one past the end
    signs: list[int]
    # Per slot of each layer: twice its slot in the sum, plus one. One that has vanished has the even number
    # after its predecessor's. A single layer needs none.
    numbers: Array
    layer_starts: list[int]

    @classmethod
    def of(cls, legends: Iterable[Legend], vocabulary: Vocabulary, summary: Summary) -> "Slots":
        """`vocabulary` and `summary` number the words and samples of the sum."""
        signs, own_keys, own_counts = zip(
            *(
                (each.sign, _renumbered(each, vocabulary, summary), each.sign * each.totals.counts.view("i4"))
                for each in legends
            ),
            strict=True,
        )
        starts, numbers = offsets(np.array([*map(len, own_keys)])), np.zeros(0, np.uint32)
        keys, counts = np.concatenate(own_keys), np.hstack(own_counts)
        del own_keys, own_counts
        if len(signs) > 1:
            keys, counts, place = _sums(keys, counts, np.int64)
            remains = counts[0] > 0
            keys, counts = keys.compress(remains), counts.compress(remains, axis=1)
            numbers = ((2 * remains.cumsum(dtype=np.uint32) - 1) * remains).take(place)
            for own in [] if remains.all() else np.split(numbers, starts[1:-1]):
                latest = np.maximum.accumulate(own)
                own[:] = latest + ((own == 0) & (latest > 0))
        totals = Totals.of(keys, counts)
        rows = np.empty((len(keys), 4), np.uint32)
        rows.view(np.int64)[:, 0], (rows[:, 2], rows[:, 3]) = keys, totals.counts
        word_starts = totals.word_starts(len(vocabulary)).astype(np.uint32)
        return cls(rows, word_starts, list(signs), numbers, starts.tolist())

    def totals(self) -> Totals:
        return Totals(self.rows.view(np.int64)[:, 0], self.rows[:, 2:].T)

    def _numbers_of(self, layer: int) -> Array:
        return self.numbers[self.layer_starts[layer] : self.layer_starts[layer + 1]]

    def readings(self, first_word: int, end_word: int) -> list[Reading]:
        """For each layer that has any of these words, with its blocks still to be fetched."""
        first, end = int(self.word_starts[first_word]), int(self.word_starts[end_word])
        if first == end:
            return []
        if len(self.signs) == 1:
            return [Reading(0, first, end, [])]
        wanted = np.array([2 * first + 1, 2 * end], np.uint32)
        bounds = [self._numbers_of(layer).searchsorted(wanted).tolist() for layer in range(len(self.signs))]
        return [Reading(layer, low, high, []) for layer, (low, high) in enumerate(bounds) if low < high]

    def runs(self, readings: list[Reading], *, rare: bool) -> list[Run]:
        """The frequent cells, and with `rare` the others too. The largest layer should come first."""
        if len(self.signs) == 1 or not readings:
            return [
                _joined([run for reading in readings for run in reading.runs(rare=part)])
                for part in (False, True)[: 1 + rare]
            ]
        found = [
            (reading.layer, run, self._keys(reading.layer, run))
            for reading in reversed(readings)
            for part in (False, True)
            for run in [_joined(reading.runs(rare=part))]
        ]
        if not rare:
            # Most cells are the largest layer's rare ones. They stay rare unless another layer has them too.
            layer, run, keys = found.pop()
            rows = positions_in(keys, np.sort(np.concatenate([_NONE.own, *(each[2] for each in found[:-1])])))
            rows = rows[rows >= 0]
            rows = rows.take(run_starts(rows))
            found.append((layer, run.at(rows), keys.take(rows)))
        counts = [(self.signs[layer], run.spelled_out().counts) for layer, run, _ in found]
        keys, sums, _ = _sums(
            np.concatenate([keys for _, _, keys in found]),
            np.hstack([each if sign > 0 else -each for sign, each in counts]),
            np.uint32,
        )
        # The cells of slots that have vanished cancel out, though not under equal keys.
        cofreq = sums[0] * (keys & keys >> 32 & 1)
        runs = []
        for wanted in (cofreq >= FREQUENT, (cofreq > 0) & (cofreq < FREQUENT))[: 1 + rare]:
            some = keys.take(rows := np.flatnonzero(wanted))
            runs.append(Run(some >> 33, (some & _LOW) >> 1, sums.take(rows, axis=1)))
        return runs

    def _keys(self, layer: int, run: Run) -> Array:
        numbers = self._numbers_of(layer)
        return numbers.take(run.own).astype(np.int64) << 32 | numbers.take(run.partner)

    def cells(self, run: Run, needed: Needed) -> Cells:
        if needed.min_freq > FREQUENT:
            run = run.at(np.flatnonzero(run.counts[0] >= needed.min_freq))
        if needed.column is not None:
            run = run.at(np.flatnonzero(self.rows.take(run.own, axis=0)[:, 0] == needed.column))
        if needed.partners is not None:
            run = run.at(np.flatnonzero(needed.partners.take(self.rows.take(run.partner, axis=0)[:, 1])))
        cells = np.empty((len(run.own), pairs.FIELDS), np.uint32)
        cells[:, COLUMN] = column = self.rows.take(run.own, axis=0)[:, 0]
        base = np.where(side_of(column), run.partner, run.own)
        for slots, fields in (
            (base, (pairs.BASE, pairs.R1, pairs.R1_SPREAD)),
            (run.own + run.partner - base, (pairs.COLLOCATE, pairs.C1, pairs.C1_SPREAD)),
        ):
            for field, values in zip(fields, self.rows.take(slots, axis=0).T[1:], strict=True):
                cells[:, field] = values
        for field, values in zip(pairs.COUNTS, run.spelled_out().counts, strict=True):
            cells[:, field] = values
        return cells


_NONE = Run(np.zeros(0, np.int64), np.zeros(0, np.int64), np.zeros((len(pairs.COUNTS), 0), np.uint32))


def _joined(runs: list[Run]) -> Run:
    if len(runs) < 2:
        return runs[0] if runs else _NONE
    return Run(*(np.concatenate(each, axis=-1) for each in zip(*runs, strict=True)))


def _renumbered(legend: Legend, vocabulary: Vocabulary, summary: Summary) -> Array:
    """The keys of a layer's slots. Those of words and samples that have vanished are negative."""
    columns, keys = np.arange(2 * len(legend.summary.sample_types)), legend.totals.keys
    columns = column_of(legend.summary.numbers_in(summary).take(sample_of(columns)), side_of(columns))
    words = legend.vocabulary.numbers_in(vocabulary).astype(np.int64)
    return words.take(keys >> 32) << 32 | columns.take(keys & _LOW)
