"""Reads a comparison's results. Pages, downloads, the API and the command all show what this gives."""

from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import Any, Literal
from uuid import UUID

import numpy as np

from collocations.evaluation import misses
from collocations.evaluation.figures import Figures, Outcome, Significance, wilcoxon
from collocations.evaluation.gold import Gold, GoldRow, lists_of
from collocations.evaluation.lists import Ranks
from collocations.evaluation.misses import Reason
from collocations.evaluation.models import Run
from collocations.evaluation.runs import Results
from collocations.evaluation.settings import Setting, labels
from corpora.base.arrays import Array
from corpora.base.errors import UserError
from corpora.store.cache import derived
from corpora.store.packing import unpack

Length = Literal["n", "10", "20"]


@dataclass(frozen=True)
class Scored:
    number: int
    label: str
    setting: dict[str, Any]
    figures: Figures


@dataclass(frozen=True)
class HeadwordRow:
    """Counts of gold pairs, over all of the headword's lists."""

    headword: str
    gold_pairs: int
    found: int  # among the candidates
    candidates: int
    hits_at_n: int
    hits_at_10: int
    hits_at_20: int


@dataclass(frozen=True)
class PairRow:
    headword: str
    collocate: str
    type: str
    role: str
    line: int | None
    rank: int | None
    result: str
    detail: str


class Report:
    def __init__(self, gold: Gold, language: str, settings: list[Setting], results: Results) -> None:
        obstacles, named = dict(results.left_out), labels(settings)
        self.gold, self.results = gold, results
        self.settings = [each for at, each in enumerate(settings) if at not in obstacles]
        self.labels = [each for at, each in enumerate(named) if at not in obstacles]
        self.left_out = [
            f"Left out: {'; '.join(named[at] for at in obstacles if obstacles[at] == why)}. {why}"
            for why in dict.fromkeys(obstacles.values())
        ]
        lists = lists_of(gold.rows, language)
        self.keys, self.pairs = list(lists), [row for rows in lists.values() for row in rows.values()]
        self.pair_list = np.repeat(np.arange(len(lists)), [len(rows) for rows in lists.values()])
        self.types = sorted({key.type for key in self.keys} - {""})
        runs = [(headword, len(list(keys))) for headword, keys in groupby(key.headword for key in self.keys)]
        self.headwords = [headword for headword, _ in runs]
        self.headword_of = np.repeat(np.arange(len(runs)), [count for _, count in runs])

    def checked(self, number: int) -> int:
        if not 0 <= number < len(self.settings):
            raise UserError(
                f"This comparison has the settings 0 to {len(self.settings) - 1}. Choose one of them."
            )
        return number

    def _of_type(self, kind: str) -> Array:
        if kind and kind not in self.types:
            raise UserError(
                f"The gold list has no type “{kind}”. Its types are: {', '.join(self.types) or 'none'}."
            )
        return np.array([kind in ("", key.type) for key in self.keys])

    def outcome(self, number: int, kind: str = "") -> Outcome:
        results, number = self.results, self.checked(number)
        whole = Outcome(
            self.pair_list, Ranks(results.in_list[number], results.overall[number], results.lengths[number])
        )
        return whole.of_lists(self._of_type(kind)) if kind else whole

    def scored(self, kind: str = "", by: str = "recall_at_n") -> list[Scored]:
        """The best first."""
        rows = [
            Scored(number, self.labels[number], setting.model_dump(), self.outcome(number, kind).figures())
            for number, setting in enumerate(self.settings)
        ]
        return sorted(rows, key=lambda row: getattr(row.figures, by), reverse=by != "list_length")

    def by_type(self, number: int) -> dict[str, Figures]:
        return {kind: self.outcome(number, kind).figures() for kind in self.types}

    def significance(self, first: int, second: int, kind: str = "", at: Length = "n") -> Significance:
        outcomes = self.outcome(first, kind), self.outcome(second, kind)
        return wilcoxon(*outcomes, self.headword_of[self._of_type(kind)], None if at == "n" else int(at))

    def by_headword(self, number: int, kind: str = "") -> list[HeadwordRow]:
        outcome = self.outcome(number, kind)
        present, headword = np.unique(self.headword_of[self._of_type(kind)], return_inverse=True)

        def count(pairs: Array | None) -> Array:
            return np.bincount(headword[outcome.pair_list], pairs)

        candidates = np.bincount(headword, outcome.ranks.lengths)
        columns = [count(None), count(outcome.ranks.in_list > 0), candidates]
        columns += [count(outcome.within(length)) for length in (None, 10, 20)]
        rows = np.column_stack(columns).astype(int).tolist()
        return [HeadwordRow(self.shown[at], *row) for at, row in zip(present.tolist(), rows, strict=True)]

    @cached_property
    def shown(self) -> list[str]:
        """The headwords as the gold list writes them."""
        firsts = np.unique(self.headword_of[self.pair_list], return_index=True)[1]
        return [self.pairs[at].headword for at in firsts.tolist()]

    def by_pair(self, number: int, kind: str = "") -> list[PairRow]:
        """What became of each gold pair."""
        outcome = self.outcome(number)
        reasons = {at: Reason(*why) for at, *why in self.results.reasons[self.results.source[number]]}
        ranks, sizes = outcome.ranks.in_list.tolist(), outcome.sizes[self.pair_list].tolist()
        return [
            pair_row(self.pairs[at], ranks[at], sizes[at], reasons.get(at))
            for at in np.flatnonzero(self._of_type(kind)[self.pair_list]).tolist()
        ]

    def unmatched(self, number: int) -> list[PairRow]:
        """The gold list's rows that cannot be read, or name a word or type that the database lacks."""
        rows = [pair_row(row, 0, 0, Reason(misses.UNREADABLE, why)) for row, why in self.gold.skipped]
        rows += [row for row in self.by_pair(number) if row.result in (misses.NO_WORD, misses.NO_TYPE)]
        return sorted(rows, key=lambda row: row.line or 0)


def pair_row(row: GoldRow, rank: int, size: int, reason: Reason | None) -> PairRow:
    if rank > size:
        reason = Reason(misses.TOO_LOW, f"rank {rank:,}, and n is {size:,}")
    elif rank:
        reason = Reason(misses.HIT, "")
    result, detail = reason or Reason(misses.THRESHOLD, "a candidate without the thresholds")
    return PairRow(
        row.headword, row.collocate, row.type, row.role, row.line or None, rank or None, result, detail
    )


def report_of(run: Run) -> Report:
    if run.finished is None:
        raise UserError("This comparison has not finished. Try again when it has.")
    version = run.corpus.version
    return _kept(version.key, run.pk, run.created) if version else _read(run.pk)


@derived
def _kept(version: UUID, number: int, created: object) -> Report:
    """A restored backup can reuse a number, but not with the same time."""
    return _read(number)


def _read(number: int) -> Report:
    run = Run.objects.select_related("corpus").get(pk=number)
    settings = [Setting(**each) for each in run.settings]
    return Report(Gold.unpacked(run.gold), run.corpus.language, settings, unpack(Results, run.results or b""))
