"""The best examples of many pairs at once, from one pass of the matcher."""

from collections.abc import Callable, Iterator
from itertools import pairwise

import numpy as np

from collocations.counting import selection
from collocations.counting.blocks import COLUMN, Cells
from collocations.counting.pairs import BASE, COFREQ, COLLOCATE
from collocations.evidence.examples import RANKED_HITS, Taste, merits
from collocations.evidence.hits import Hits
from collocations.evidence.lines import Line, lines_of
from collocations.tables import Tables
from corpora.parallel import in_threads
from corpora.store.arrays import Array, run_starts
from corpora.store.vocabulary import Unit

_HITS_AT_ONCE = 4000
_MATCHING, _RANKING = 0.3, 0.5  # shares of the time


def best_lines(
    tables: Tables, cells: Cells, unit: Unit, taste: Taste, progress: Callable[[float], None]
) -> list[Line | None]:
    """One for each cell: the line that its concordance offers first, or the best of another sample."""
    if not len(cells):
        return []
    words = len(tables.vocabulary)
    codes = cells[:, BASE].astype(np.int64) * words + cells[:, COLLOCATE]
    # A pair may be wanted under both its words.
    pairs, first, wanted = np.unique(
        np.stack([cells[:, COLUMN].astype(np.int64) >> 1, codes]),
        axis=1,
        return_index=True,
        return_inverse=True,
    )
    finder = _Finder(tables, unit, pairs[0], pairs[1], cells[first, COFREQ])
    ranges = selection.block_ranges(tables.index.tokens)
    parts = [np.zeros((3, 0), np.int64)]
    for done, found in enumerate(in_threads(finder.hits, ranges), start=1):
        parts += found
        progress(_MATCHING * done / len(ranges))
    pair, base, collocate = np.concatenate(parts, axis=1)
    hits = Hits(base, collocate)

    starts, merit = range(0, len(hits), _HITS_AT_ONCE), np.zeros(len(hits))
    ranked = in_threads(lambda at: merits(tables, hits[at : at + _HITS_AT_ONCE], taste), starts)
    for at, values in zip(starts, ranked, strict=True):
        merit[at : at + len(values)] = values
        progress(_MATCHING + _RANKING * at / len(hits))
    order = np.lexsort((hits.base, hits.last, hits.first, -merit, pair))
    best = order[run_starts(pair[order])]

    lines: list[Line | None] = [None] * len(first)
    for at, end in pairwise([*range(0, len(best), _HITS_AT_ONCE), len(best)]):
        for number, line in zip(
            pair[best[at:end]].tolist(), lines_of(tables, hits[best[at:end]]), strict=True
        ):
            lines[number] = line
        progress(_MATCHING + _RANKING + (1 - _MATCHING - _RANKING) * end / len(best))
    return [lines[number] for number in wanted.reshape(-1).tolist()]


class _Finder:
    """The wanted pairs are sorted by sample, and then by the code of their two words."""

    def __init__(self, tables: Tables, unit: Unit, samples: Array, codes: Array, cofreq: Array) -> None:
        self._tables, self._words = tables, tables.index.tokens.lexicon.words(unit)
        self._matcher, self._chance = tables.matcher, RANKED_HITS / cofreq
        # Per type: the keys of its wanted pairs in order, and their numbers.
        self._wanted: dict[str, tuple[Array, Array]] = {}
        names, splits = tables.summary.sample_types, tables.summary.sample_splits
        split_ids = np.zeros(len(names), np.int64)
        for sample in np.unique(samples).tolist():
            split_ids[sample] = 0 if (split := splits[sample]) is None else self._matcher.split_id(split)
        self._codes, slots = np.unique(codes, return_inverse=True)
        keys = split_ids[samples] * len(self._codes) + slots
        for position, key in enumerate(tables.types):
            numbers = np.flatnonzero(tables.sample_type[samples] == position)
            if len(numbers):
                numbers = numbers[np.argsort(keys[numbers])]
                self._wanted[key] = keys[numbers], numbers
        self._is_base, self._is_collocate = np.zeros((2, len(tables.vocabulary)), bool)
        self._is_base[codes // len(tables.vocabulary)] = True
        self._is_collocate[codes % len(tables.vocabulary)] = True

    def hits(self, sentences: tuple[int, int]) -> list[Array]:
        """Rows of pair numbers, bases and collocates."""
        return list(self._hits(*sentences))

    def _hits(self, first: int, end: int) -> Iterator[Array]:
        whole = self._tables.index.tokens
        tokens, numbers = selection.block(whole, first, end, self._tables.chosen)
        shift = whole.sentence_starts[:-1][numbers] - tokens.sentence_starts[:-1]
        words, random = self._words.take(tokens.entry).astype(np.int64), np.random.default_rng(first)
        for found in self._matcher.match(tokens, self._wanted):
            base, collocate = words[found.base], words[found.collocate]
            rows = np.flatnonzero(self._is_base[base] & self._is_collocate[collocate])
            slot, known = _find(self._codes, base[rows] * len(self._is_base) + collocate[rows])
            rows, slot = rows[known], slot[known]
            split = 0 if found.split is None else found.split[rows].astype(np.int64)
            keys, pairs = self._wanted[found.type.key]
            at, known = _find(keys, split * len(self._codes) + slot)
            known &= random.random(len(at)) < self._chance[pairs[at]]
            rows = rows[known]
            moved = shift[tokens.sentence_of(found.base[rows])]
            yield np.stack([pairs[at[known]], found.base[rows] + moved, found.collocate[rows] + moved])


def _find(ordered: Array, values: Array) -> tuple[Array, Array]:
    at = ordered.searchsorted(values).clip(max=len(ordered) - 1)
    return at, ordered[at] == values
