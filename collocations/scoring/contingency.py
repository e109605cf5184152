"""Contingency tables, a whole column of them at a time, in Evert's notation."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]


def ratio(numerator: Floats, denominator: Floats) -> Floats:
    """A term with an empty row or column counts as 0."""
    return np.divide(numerator, denominator, out=np.zeros_like(numerator), where=denominator != 0)


@dataclass(frozen=True)
class Table:
    o11: Floats  # pairs with this base and this collocate; at least 1
    r1: Floats  # pairs with this base
    c1: Floats  # pairs with this collocate
    n: Floats
    of_objects: NDArray[np.bool_]  # whether the collocate is a verb, and the base its object

    @classmethod
    def of(
        cls, o11: ArrayLike, r1: ArrayLike, c1: ArrayLike, n: ArrayLike, of_objects: ArrayLike = False
    ) -> "Table":
        counts = [np.atleast_1d(np.asarray(count, np.float64)) for count in (o11, r1, c1, n)]
        shape = counts[0].shape
        o11, r1, c1, n = (count if count.shape == shape else np.full(shape, count) for count in counts)
        return cls(o11, r1, c1, n, np.full(shape, of_objects, bool))

    def __getitem__(self, rows: NDArray[np.intp] | NDArray[np.bool_]) -> "Table":
        return Table(self.o11[rows], self.r1[rows], self.c1[rows], self.n[rows], self.of_objects[rows])

    @property
    def o12(self) -> Floats:
        return self.r1 - self.o11

    @property
    def o21(self) -> Floats:
        return self.c1 - self.o11

    @property
    def o22(self) -> Floats:
        return self.n - self.r1 - self.c1 + self.o11

    @property
    def r2(self) -> Floats:
        return self.n - self.r1

    @property
    def c2(self) -> Floats:
        return self.n - self.c1

    @cached_property
    def e11(self) -> Floats:
        return self.r1 * self.c1 / self.n

    @cached_property
    def excess(self) -> Floats:
        """O − E, which is the same in all four cells but for its sign. This form keeps its precision."""
        return (self.o11 * self.o22 - self.o12 * self.o21) / self.n

    @cached_property
    def information(self) -> Floats:
        """The sum of O ln(O / E) over all four cells: half of G²."""
        total = self.o11 * np.log(self.o11 / self.e11)
        for observed, row, column, sign in (
            (self.o12, self.r1, self.c2, -1),
            (self.o21, self.r2, self.c1, -1),
            (self.o22, self.r2, self.c2, 1),
        ):
            # O / E is nearly 1 in the large cells, where a plain logarithm would lose its digits.
            surplus = ratio(sign * self.excess * self.n, row * column)
            total += observed * np.log1p(surplus, out=np.zeros_like(surplus), where=observed > 0)
        return np.maximum(total, 0)
