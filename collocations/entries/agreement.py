"""How well the people who judged the same candidates agree."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import combinations

from collocations.entries.decisions import Decision


@dataclass(frozen=True)
class Agreement:
    """`kappa` is Cohen's. It is undefined when both people always gave one and the same verdict."""

    first: str
    second: str
    both_accept: int
    both_reject: int
    only_first_accepts: int
    only_second_accepts: int
    judged: int
    raw: float
    kappa: float | None


def agreements(decided: Iterable[tuple[Decision, int]]) -> list[Agreement]:
    """For each two people with a candidate in common. Settlements do not change it.

    Each decision comes with the number of candidates that it stands for.
    """
    tables: defaultdict[tuple[str, str], Counter[tuple[bool, bool]]] = defaultdict(Counter)
    for decision, count in decided:
        # Who has judged two merged candidates differently has no one verdict to compare.
        single = (each for each in decision.judgements if each.verdict and len(decision.by(each.user)) == 1)
        given = sorted((each.user, each.verdict == "accept") for each in single)
        for (first, first_accepts), (second, second_accepts) in combinations(given, 2):
            tables[first, second][first_accepts, second_accepts] += count
    return [_agreement(*people, table) for people, table in sorted(tables.items())]


def _agreement(first: str, second: str, table: Counter[tuple[bool, bool]]) -> Agreement:
    yes, no = table[True, True], table[False, False]
    only_first, only_second = table[True, False], table[False, True]
    judged = table.total()
    by_chance = (yes + only_first) * (yes + only_second) + (no + only_first) * (no + only_second)
    kappa = (judged * (yes + no) - by_chance) / (judged**2 - by_chance) if by_chance < judged**2 else None
    return Agreement(first, second, yes, no, only_first, only_second, judged, (yes + no) / judged, kappa)
