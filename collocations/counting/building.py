"""Counts some texts of a token index into one layer. Arrays in, packed blocks out."""

import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from collocations.counting import selection
from collocations.counting.blocks import FREQUENT
from collocations.counting.columns import column_of, sample_of, side_of
from collocations.counting.layers import Summary, Totals, occurring
from collocations.counting.packed import CODE_BITS, Block, Run, pack_blocks, word_ranges
from collocations.counting.pairs import COUNTS, places, tally, word_slots
from collocations.counting.spill import Spill
from collocations.grammar import CollocationType, Grammar, Matcher
from corpora.base.arrays import Array, offsets, run_starts, spans
from corpora.base.parallel import in_threads
from corpora.store.tokens import TokenIndex
from corpora.store.vocabulary import UNITS

# A layer takes no more texts once it has so many matches. That bounds a worker's memory and scratch disk.
MOST_MATCHES = 100_000_000
MATCHING = 0.5  # its share of the time

# A match is a row of two lexicon entries, a place and a split.
_BASE, _COLLOCATE, _PLACE, _SPLIT = range(4)
_BLOCK_TOKENS = 400_000
_CELLS_AT_ONCE = 1 << 19
# A rare cell is sorted as one 64-bit number: two slots and a code.
_SLOT_BITS = (64 - CODE_BITS) // 2


@dataclass(frozen=True)
class _Counted:
    """One type. The rows of its pairs begin with the base's and the collocate's slot, as it numbers them."""

    frequent: Array
    rare: Array
    slots: list[Array]  # per side, those that are used
    keys: list[Array]  # per side and used slot, as in `Totals`
    totals: list[Array]


class Builder:
    def __init__(
        self,
        index: TokenIndex,
        grammar: Grammar,
        chosen: Array | None,
        pieces: Iterable[Array],
        scratch: Path | None = None,
    ) -> None:
        """Matches the `chosen` sentences. A piece has numbers of texts. It draws pieces until it is full."""
        self._index, self._grammar, self._chosen, self._scratch = index, grammar, chosen, scratch
        self._lexicon = lexicon = index.tokens.lexicon
        self._matcher = Matcher(grammar, lexicon)
        self._blank = selection.blank_entries(lexicon)
        self._entry_counts, self._lock = np.zeros(len(lexicon.form), np.int64), threading.Lock()
        self._stretches = [np.zeros(0, np.int64)]  # how many each text has
        self._matches = self._match(pieces)
        stretches = np.concatenate(self._stretches)
        self._text_of = np.arange(len(stretches), dtype=np.uint32).repeat(stretches)
        self._samples = [(kind.key, split) for kind in grammar.types for split in self._number_splits(kind)]

        used = np.flatnonzero(self._entry_counts)
        counts, words = self._entry_counts.take(used), len(lexicon.vocabulary)
        frequency = np.array([np.bincount(lexicon.words(unit)[used], counts, words) for unit in UNITS], int)
        self.vocabulary, self._word_ids = occurring(lexicon.vocabulary, frequency)
        # Per unit, as `blocks` gets to it:
        self.totals: list[Totals] = []
        self.distinct_pairs: list[int] = []

    def _match(self, pieces: Iterable[Array]) -> dict[str, Array]:
        with ExitStack() as stack:
            spills = {
                kind.key: stack.enter_context(closing(Spill(self._scratch, 3 + kind.split)))
                for kind in self._grammar.types
            }

            def blocks() -> Iterator[tuple[Array, Array]]:
                for texts in pieces:
                    yield from self._blocks_of(texts)
                    if sum(spill.size for spill in spills.values()) >= MOST_MATCHES:
                        break

            for _ in in_threads(partial(self._match_block, spills), blocks()):
                pass
            return {key: spill.finish() for key, spill in spills.items()}

    def _blocks_of(self, texts: Array) -> Iterator[tuple[Array, Array]]:
        """Sentences, and the stretch of each."""
        starts, firsts = self._index.tokens.sentence_starts, self._index.text_starts.take(texts)
        sizes = self._index.text_starts.take(texts + 1) - firsts
        sentences = spans(firsts, sizes)
        in_text = (starts.take(sentences) - starts.take(firsts).repeat(sizes)) // selection.STRETCH_TOKENS
        stretches = in_text.take(sizes.cumsum() - 1) + 1
        earlier = sum(int(each.sum()) for each in self._stretches)
        stretch = (earlier + offsets(stretches)[:-1].repeat(sizes) + in_text).astype(np.uint32)
        self._stretches.append(stretches)
        if self._chosen is not None:
            sentences, stretch = (each[self._chosen.take(sentences)] for each in (sentences, stretch))
        if len(sentences):
            before = offsets(starts.take(sentences + 1) - starts.take(sentences))
            cuts = run_starts(before[:-1] * -(-before[-1] // _BLOCK_TOKENS) // before[-1])[1:]
            yield from zip(np.split(sentences, cuts), np.split(stretch, cuts), strict=True)

    def _match_block(self, spills: dict[str, Spill], block: tuple[Array, Array]) -> None:
        (sentences, stretch), whole = block, self._index.tokens
        first, end = int(sentences[0]), int(sentences[-1]) + 1
        tokens = whole.sentences(first, end) if end - first == len(sentences) else whole.take(sentences)
        stretch = stretch.repeat(np.diff(tokens.sentence_starts))
        with self._lock:
            np.add.at(self._entry_counts, tokens.entry, 1)
        for found in self._matcher.match(tokens):
            rows = np.empty((len(found.base), 3 + found.type.split), np.uint32)
            rows[:, _BASE], rows[:, _COLLOCATE] = (
                tokens.entry.take(found.base),
                tokens.entry.take(found.collocate),
            )
            rows[:, _PLACE] = places(stretch.take(found.base), found.collocate - found.base)
            if found.split is not None:
                rows[:, _SPLIT] = found.split
            if self._blank is not None:
                rows = rows[~self._blank[rows[:, :2]].any(axis=1)]
            spills[found.type.key].append(rows)

    def _number_splits(self, kind: CollocationType) -> list[str | None]:
        """Renumbers them alphabetically, since the matcher numbers them as it meets them."""
        if not kind.split:
            return [None]
        splits = self._matches[kind.key][:, _SPLIT]
        used = sorted(np.flatnonzero(np.bincount(splits)).tolist(), key=self._matcher.split_name)
        number = np.zeros(max(used, default=0) + 1, np.uint32)
        number[used] = np.arange(len(used))
        splits[:] = number[splits]
        return [self._matcher.split_name(split) for split in used]

    def blocks(self, progress: Callable[[float], None]) -> Iterator[tuple[int, int, bytes, bytes]]:
        """Each block's unit, first slot, and frequent and rare cells."""
        kinds = [kind for kind in self._grammar.types if len(self._matches[kind.key])]
        kinds.sort(key=lambda kind: -len(self._matches[kind.key]))  # so that the threads end together
        for number, unit in enumerate(UNITS):
            words, counted = self._word_ids.take(self._lexicon.words(unit)), []
            for one in in_threads(partial(self._count_type, words), kinds):
                counted.append(one)
                progress((number + 0.5 * len(counted) / len(kinds)) / len(UNITS))
            pack = self._packer(counted)
            matches = sum(map(len, self._matches.values()))
            ranges = word_ranges(self.vocabulary.frequency[number], matches, _CELLS_AT_ONCE)
            for done, blocks in enumerate(in_threads(pack, ranges), start=1):
                progress((number + 0.5 + 0.5 * done / len(ranges)) / len(UNITS))
                yield from ((number, *block) for block in blocks)
            del pack

    def _count_type(self, words: Array, kind: CollocationType) -> _Counted:
        matches, size = self._matches[kind.key], len(self.vocabulary)
        sides = [
            word_slots(found, matches[:, _SPLIT])
            if kind.split
            else (found, np.stack([np.zeros(size, np.int64), np.arange(size)]))
            for found in (words[matches[:, _BASE]], words[matches[:, _COLLOCATE]])
        ]
        totals = [np.zeros(meaning.shape, np.int64) for _, meaning in sides]
        with (
            closing(Spill(self._scratch, 2 + len(COUNTS))) as frequent,
            closing(Spill(self._scratch, 3)) as rare,
        ):
            for part in tally(sides[0][0], sides[1][0], matches[:, _PLACE], self._text_of):
                run = Run(*part)
                for row, counts in enumerate(run.counts[0:3:2].astype(np.int64)):  # cofreq and spread
                    for total, slots in zip(totals, run[:2], strict=True):
                        np.add.at(total[row], slots, counts)
                often = run.counts[0] >= FREQUENT
                frequent.append(np.vstack(run.at(np.flatnonzero(often)), dtype="u4", casting="unsafe").T)
                coded = np.stack(run.coded(), axis=1, dtype="u4", casting="unsafe")
                rare.append(coded.compress(~often, axis=0))
            counted = _Counted(frequent.finish(), rare.finish(), [], [], [])
        first_sample = [key for key, _ in self._samples].index(kind.key)
        for side, ((_, meaning), total) in enumerate(zip(sides, totals, strict=True)):
            split, word = meaning.take(used := np.flatnonzero(total[0]), axis=1)
            counted.slots.append(used)
            counted.keys.append(word << 32 | column_of(first_sample + split, side))
            counted.totals.append(total.take(used, axis=1))
        return counted

    def _packer(self, counted: list[_Counted]) -> Callable[[tuple[int, int]], list[Block]]:
        """Numbers the slots of all types, and sorts all cells. Gives what packs a run of words."""
        keys = np.concatenate([np.zeros(0, np.int64), *(each for one in counted for each in one.keys)])
        counts = np.hstack([np.zeros((2, 0), np.int64), *(each for one in counted for each in one.totals)])
        if len(keys) >> _SLOT_BITS:
            raise OverflowError(f"{len(keys)} slots in one layer")
        order, numbers = keys.argsort(kind="stable"), np.empty(len(keys), np.uint64)
        numbers[order] = np.arange(len(keys))
        self.totals.append(totals := Totals.of(keys.take(order), counts.take(order, axis=1)))
        self.distinct_pairs.append(sum(len(one.frequent) + len(one.rare) for one in counted))

        renumbering, at = [], 0
        for one in counted:
            renumbering.append([np.zeros(used[-1] + 1, np.uint64) for used in one.slots])
            for used, table in zip(one.slots, renumbering[-1], strict=True):
                table[used], at = numbers[at : at + len(used)], at + len(used)
        rare, frequent, frequent_counts = self._sorted_cells(counted, renumbering)
        counted.clear()
        word_starts = totals.word_starts(len(self.vocabulary))

        def run(cells: Array, starts: Array, counts: Callable[[slice], Array]) -> Run:
            some = slice(*cells.searchsorted(starts[[0, -1]].astype(np.uint64) << _SLOT_BITS + CODE_BITS))
            slots = (cells[some] >> CODE_BITS).view(np.int64)
            return Run(slots >> _SLOT_BITS, slots & (1 << _SLOT_BITS) - 1, counts(some))

        def pack(words: tuple[int, int]) -> list[Block]:
            starts = word_starts[words[0] : words[1] + 1]
            runs = (
                run(frequent, starts, frequent_counts),
                run(rare, starts, lambda some: rare[some] & (1 << CODE_BITS) - 1),
            )
            return list(pack_blocks(starts, len(totals.keys), *runs))

        return pack

    def _sorted_cells(
        self, counted: list[_Counted], renumbering: list[list[Array]]
    ) -> tuple[Array, Array, Callable[[slice], Array]]:
        """The keys of the rare cells, with their codes, and of the frequent ones; and the latter's counts."""

        def both_ways(rows: Array, tables: list[Array]) -> Array:
            slots = np.stack([table.take(rows[:, side]) for side, table in enumerate(tables)])
            return (slots << _SLOT_BITS | slots[::-1]) << CODE_BITS

        def rare() -> Array:
            with closing(Spill(self._scratch, 2)) as spill:
                for one, tables in zip(counted, renumbering, strict=True):
                    for start in range(0, len(one.rare), _CELLS_AT_ONCE):
                        rows = one.rare[start : start + _CELLS_AT_ONCE]
                        spill.append((both_ways(rows, tables) | rows[:, 2]).view(np.uint32).reshape(-1, 2))
                keys = spill.finish().reshape(-1).view(np.uint64)
            keys.sort()
            return keys

        def frequent() -> tuple[Array, Array, Array]:
            found = map(both_ways, (one.frequent for one in counted), renumbering)
            keys = np.hstack([np.zeros((2, 0), np.uint64), *found]).reshape(-1)
            order = keys.argsort()
            counts = np.vstack(
                [np.zeros((0, len(COUNTS)), np.uint32), *(one.frequent[:, 2:] for one in counted)]
            )
            return keys.take(order), order, counts

        sorts: list[Callable[[], Any]] = [rare, frequent]
        rare_keys, (keys, order, counts) = in_threads(lambda sort: sort(), sorts)
        return rare_keys, keys, lambda some: counts.take(order[some], axis=0, mode="wrap").T

    def summary(self) -> Summary:
        """Once `blocks` has run out."""
        sizes = np.zeros((len(UNITS), 2, len(self._samples)), np.int64)
        for size, totals in zip(sizes, self.totals, strict=True):
            column = totals.keys & 0xFFFFFFFF
            for row, counts in zip(size, totals.counts, strict=True):
                row[:] = np.bincount(sample_of(column), counts * side_of(column), len(row))
        return Summary.of(self._samples, sizes)
