"""Precision and recall, from the ranks of the gold pairs. All figures are in percent."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from collocations.evaluation.lists import Ranks
from corpora.base.arrays import Array

LONGEST_LIST = 100
_RECALL_STEPS = 100


@dataclass(frozen=True)
class Figures:
    candidate_recall: float
    recall_at_n: float
    recall_at_10: float
    recall_at_20: float
    precision_at_10: float
    precision_at_20: float
    ap50: float
    list_length: float  # the mean number of candidates
    lists: int
    gold_pairs: int


@dataclass(frozen=True)
class Curves:
    """The first four are by list length, from 1. `best_` is the same candidates with the gold pairs first."""

    precision: list[float]
    recall: list[float]
    best_precision: list[float]
    best_recall: list[float]
    overall_recall: list[float]
    overall_precision: list[float]


@dataclass(frozen=True)
class Significance:
    """Wilcoxon's signed-rank test, two-sided, on the headwords' recalls."""

    headwords: int
    first_better: int
    second_better: int
    difference: float  # of the summed recalls, first minus second
    statistic: float
    p: float


@dataclass(frozen=True)
class Outcome:
    """One setting's ranks, for all gold pairs or for those of some lists."""

    pair_list: Array
    ranks: Ranks

    def of_lists(self, chosen: Array) -> "Outcome":
        """The overall ranks stay those among all lists."""
        pairs = chosen[self.pair_list]
        ranks = Ranks(self.ranks.in_list[pairs], self.ranks.overall[pairs], self.ranks.lengths[chosen])
        return Outcome((np.cumsum(chosen) - 1)[self.pair_list[pairs]], ranks)

    @cached_property
    def sizes(self) -> Array:
        """Each list's n."""
        return np.bincount(self.pair_list, minlength=len(self.ranks.lengths))

    def within(self, length: int | None = None) -> Array:
        """Per gold pair, whether it is in its list's top `length`, or top n."""
        rank = self.ranks.in_list
        return (rank > 0) & (rank <= (self.sizes[self.pair_list] if length is None else length))

    def recall(self, length: int | None = None) -> float:
        return 100 * int(self.within(length).sum()) / len(self.pair_list)

    @cached_property
    def _overall_precision(self) -> Array:
        """At each gold pair, going down the one ranking."""
        places = np.sort(self.ranks.overall[self.ranks.overall > 0])
        return 100 * np.arange(1, len(places) + 1) / places

    def figures(self) -> Figures:
        pairs, lists = len(self.pair_list), len(self.sizes)
        half = (pairs + 1) // 2
        return Figures(
            candidate_recall=100 * int(np.count_nonzero(self.ranks.in_list)) / pairs,
            recall_at_n=self.recall(),
            recall_at_10=self.recall(10),
            recall_at_20=self.recall(20),
            precision_at_10=self.recall(10) * pairs / (10 * lists),
            precision_at_20=self.recall(20) * pairs / (20 * lists),
            # A gold pair that is needed for 50% and never comes has the precision 0.
            ap50=float(self._overall_precision[:half].sum() / half),
            list_length=float(self.ranks.lengths.mean()),
            lists=lists,
            gold_pairs=pairs,
        )

    def curves(self) -> Curves:
        rank, pairs, lists = self.ranks.in_list, len(self.pair_list), len(self.sizes)
        length = np.arange(1, LONGEST_LIST + 1)

        def counts(values: Array) -> Array:
            return np.bincount(np.minimum(values, LONGEST_LIST + 1), minlength=LONGEST_LIST + 2)

        hits = np.cumsum(counts(rank)[1:-1])
        found = np.bincount(self.pair_list[rank > 0], minlength=lists)
        best = np.cumsum(lists - np.cumsum(counts(found))[:LONGEST_LIST])
        reached = len(self._overall_precision)
        steps = np.unique(np.ceil(np.arange(1, _RECALL_STEPS + 1) * pairs / _RECALL_STEPS).clip(0, reached))
        steps = steps[steps > 0].astype(np.intp)
        return Curves(
            precision=(100 * hits / (length * lists)).tolist(),
            recall=(100 * hits / pairs).tolist(),
            best_precision=(100 * best / (length * lists)).tolist(),
            best_recall=(100 * best / pairs).tolist(),
            overall_recall=(100 * steps / pairs).tolist(),
            overall_precision=self._overall_precision[steps - 1].tolist(),
        )


def wilcoxon(first: Outcome, second: Outcome, headword_of: Array, length: int | None = None) -> Significance:
    """`headword_of` numbers each list's headword."""
    from scipy import stats

    headword = np.unique(headword_of, return_inverse=True)[1][first.pair_list]
    gained = np.bincount(headword, first.within(length).astype(int) - second.within(length))
    differences = gained / np.bincount(headword)
    differing = differences[differences != 0]
    statistic, p = stats.wilcoxon(differing) if len(differing) else (0, 1)
    return Significance(
        headwords=len(differences),
        first_better=int((differing > 0).sum()),
        second_better=int((differing < 0).sum()),
        difference=first.recall(length) - second.recall(length),
        statistic=float(statistic),
        p=float(p),
    )
