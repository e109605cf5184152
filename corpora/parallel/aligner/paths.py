"""Ways through two texts. The cell (a, b) stands after `a` sentences of one and `b` of the other.

A step is a link of some shape, or leaves out one sentence. Only a band of cells is visited.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from corpora.base.arrays import Array, offsets, spans

_TILE_ROWS, _TILE_COLUMNS = 24, 256


class Band:
    """For each row, the columns from `low` to before `high`. Cells are numbered row by row."""

    def __init__(self, low: Array, high: Array) -> None:
        self.low, self.high, self.bounds = low, high, offsets(high - low)
        self.size = int(self.bounds[-1])

    @classmethod
    def around(cls, corners: Array, radius: int) -> "Band":
        """`corners` are rising cells, from (0, 0) to the last one."""
        rows, columns = corners.T
        wanted = np.arange(rows[-1] + 1)
        before = np.maximum(rows.searchsorted(wanted - radius) - 1, 0)
        after = np.minimum(rows.searchsorted(wanted + radius, "right"), len(rows) - 1)
        low, high = columns[before] - radius, columns[after] + radius
        return cls(np.maximum(low, 0), np.minimum(high, columns[-1]) + 1)

    def cell(self, rows: Array, columns: Array) -> Array:
        """-1 for those outside."""
        low, high = self.low.take(rows, mode="clip"), self.high.take(rows, mode="clip")
        inside = (rows >= 0) & (rows < len(self.low)) & (low <= columns) & (columns < high)
        return np.where(inside, self.bounds.take(rows, mode="clip") + columns - low, -1)

    def places(self) -> tuple[Array, Array]:
        """Each cell's row and column."""
        widths = self.high - self.low
        return np.repeat(np.arange(len(widths)), widths), spans(self.low, widths)

    def tiles(self) -> Iterator[tuple[Array, Array]]:
        """Small rectangles, as rows and columns, that cover all cells in which a link can end."""
        for first in range(1, len(self.low), _TILE_ROWS):
            rows = np.arange(first, min(first + _TILE_ROWS, len(self.low)))
            end = self.high[rows[-1]]
            for left in range(max(1, self.low[first]), end, _TILE_COLUMNS):
                yield rows, np.arange(left, min(left + _TILE_COLUMNS, end))


@dataclass(frozen=True)
class Steps:
    """Scores are logarithms, and add up along a path."""

    band: Band
    shapes: Array  # rows of how many sentences a link takes from each text
    scores: Array  # by shape, and by the cell in which the link ends
    opening: float  # for leaving out a sentence after a link
    going_on: float  # for leaving out one more

    def best_path(self) -> Array:
        """Its links, as rows of the shape, and the row and the column in which it ends."""
        linked, skipped = self._sweep(np.maximum, 1)
        band, path = self.band, []
        row, column = len(band.low) - 1, int(band.high[-1]) - 1
        in_gap = skipped[band.size - 1] > linked[band.size - 1]
        while row or column:
            if in_gap:
                steps = np.eye(2, dtype=int)
                cells = band.cell(row - steps[:, 0], column - steps[:, 1])
                options = np.stack([linked[cells] + self.opening, skipped[cells] + self.going_on])
            else:
                steps = self.shapes
                cells = band.cell(row - steps[:, 0], column - steps[:, 1])
                scores = self.scores[:, band.bounds[row] + column - band.low[row]]
                options = np.stack([linked[cells], skipped[cells]]) + scores
            was_in_gap, step = divmod(int(options.argmax()), len(steps))
            if not in_gap:
                path.append((step, row, column))
            row, column, in_gap = row - steps[step, 0], column - steps[step, 1], was_in_gap
        return np.array(path[::-1], np.int64).reshape(-1, 3)

    def chances(self) -> Array:
        """For each link, as in `scores`, the share of all paths that take it, each path by its weight."""
        before, (linked, skipped) = np.logaddexp(*self._sweep(np.logaddexp, 1)), self._sweep(np.logaddexp, -1)
        after = np.logaddexp(linked, skipped)[:-1] - before[-2]
        rows, columns = self.band.places()
        found = np.empty_like(self.scores)
        for shape, (down, across) in enumerate(self.shapes):
            found[shape] = before[self.band.cell(rows - down, columns - across)] + self.scores[shape] + after
        return np.exp(np.minimum(found, 0))

    def _sweep(self, add: np.ufunc, way: int) -> tuple[Array, Array]:
        """From the first cell or the last: the score of reaching each by a link, and by an omission."""
        band, shapes = self.band, np.arange(len(self.shapes))[:, None]
        linked, skipped, either = np.full((3, band.size + 1), -np.inf)  # The last stands for the outside.
        steps = way * np.vstack([self.shapes, (1, 0)])
        for done, row in enumerate(range(len(band.low))[::way]):
            columns = np.arange(band.low[row], band.high[row])[::way]
            here = columns + (band.bounds[row] - band.low[row])
            cells = band.cell(row - steps[:, :1], columns - steps[:, 1:])
            scores = self.scores[shapes, here if way == 1 else cells[:-1]]
            linked[here] = add.reduce(either[cells[:-1]] + scores)
            if not done:
                linked[here[0]] = 0
            entering = add(linked[cells[-1]] + self.opening, skipped[cells[-1]] + self.going_on)
            entering[1:] = add(entering[1:], linked[here[:-1]] + self.opening)
            run = self.going_on * np.arange(len(here))
            skipped[here] = add.accumulate(entering - run) + run
            either[here] = add(linked[here], skipped[here])
        return linked, skipped
