"""Finds a query's hits, by walking outwards from its rarest token. A hit lies within one sentence."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from collocations.databases.tables import Tables
from collocations.queries.cql.conditions import SCANNED_SHARE, Checks, Conditions, Words
from collocations.queries.cql.expressions import Budget
from collocations.queries.cql.syntax import (
    ANY_TOKEN,
    BadQuery,
    Border,
    Condition,
    Either,
    Item,
    Lattice,
    OneOf,
    Query,
    Sequence,
    Step,
    Test,
    last_place,
    lattice,
)
from collocations.queries.hits.hits import Hits, HitSet, WordHits
from corpora.base.arrays import Array, distinct, run_starts
from corpora.library.postings import postings

MOST_HITS = 30_000_000
_MOST_PARTIAL_MATCHES = 10_000_000
_QUICK_ANCHORS = 40_000  # So many are followed up in a few milliseconds.
_ANCHORS_AT_ONCE = 100_000
_FEW_WORDS = 12
_LOW = (1 << 32) - 1


@dataclass(frozen=True)
class _Side:
    """What lies on one side of the anchor, from there outwards."""

    reach: int  # how many tokens every match has here before anything varies
    checks: Checks
    steps: Lattice  # what follows those tokens, if anything


@dataclass(frozen=True)
class _Plan:
    anchor: Condition
    size: int  # the work, counted in anchors
    positions: list[Array] | None  # where the anchor may stand, or None for anywhere
    checks: Checks  # the strictest first
    left: _Side
    right: _Side


def query_hits(tables: Tables, query: Query) -> HitSet:
    """A lemma or a form alone needs no search, unless the corpus also has it as several tokens."""
    if len(query.ways) == 1 and not query.within:
        steps, end = query.ways[0], last_place(query.ways[0])
        for step in steps:
            match step:
                case Step(0, _, (Item(OneOf() | Test("lemma" | "lc", _, _, True) as test, 1, 1),)) if (
                    step.end == end
                ):
                    conditions = Conditions(tables, Budget())
                    [(unit, words)] = conditions.words(test) or []
                    if not conditions.all_pass(test, [(unit, words)]):
                        continue
                    words = words[tables.frequency(unit)[words] > 0]
                    others = lattice((each for each in steps if each != step), end)
                    if 0 < len(words) <= 4 * _FEW_WORDS and not (
                        others and QueryHits(tables, Query((others,))).first(1)
                    ):
                        return WordHits(tables, words, unit)
    return QueryHits(tables, query)


def within_limit(batches: Iterator[Hits]) -> Hits:
    """All of them, unless they would fill the memory."""
    starts, ends, count = [np.zeros(0, np.uint32)], [np.zeros(0, np.uint32)], 0
    for hits in batches:
        starts.append(hits.base.astype(np.uint32))
        ends.append(hits.collocate.astype(np.uint32))
        if (count := count + len(hits)) > MOST_HITS:
            raise BadQuery(f"This query has more than {MOST_HITS:,} hits. Add a condition.")
    return Hits(np.concatenate(starts), np.concatenate(ends))


class QueryHits(HitSet):
    """As in CQP, each start takes its shortest match, and of the matches with one end the longest stays."""

    phrases = True

    def __init__(self, tables: Tables, query: Query) -> None:
        super().__init__(tables, query)
        self._query, self._tokens, self._budget = query, tables.index.tokens, Budget()
        self._conditions = Conditions(tables, self._budget)

    @property
    def is_counted(self) -> bool:
        return self.is_found or sum(plan.size for plan in self._all_plans) <= _QUICK_ANCHORS

    def first(self, size: int) -> Hits:
        return super().first(size) if self.is_counted else Hits.collected(self._blocks(2000), size)

    def _find_all(self) -> Hits:
        return within_limit(self._blocks(_ANCHORS_AT_ONCE))

    @cached_property
    def _plans(self) -> list[list[_Plan]]:
        """For the query, and then for each of its `within`."""
        parts = (self._query.ways, *(within.ways for within in self._query.within))
        return [[plan for steps in ways for plan in self._plans_for(steps)] for ways in parts]

    @property
    def _all_plans(self) -> list[_Plan]:
        return [plan for plans in self._plans for plan in plans]

    def _rarest(self, sequence: Sequence) -> tuple[int, bool, int]:
        """The frequency of the best anchor, whether it is a gap, and its place."""
        sizes = [self._conditions.frequency(item.condition) for item in sequence]
        return min(
            (sizes[at], item.condition == ANY_TOKEN, at) for at, item in enumerate(sequence) if item.least
        )

    def _plans_for(self, steps: Lattice) -> Iterator[_Plan]:
        """Every match takes one of the steps that pass over a place. They are rarest at some place."""
        rarest, end = {step: self._rarest(step.items) for step in steps}, last_place(steps)
        steps, sizes = lattice((step for step in steps if rarest[step][0]), end), np.zeros(end + 1, np.int64)
        for step in steps:
            sizes[step.start : step.end] += rarest[step][0]
        place = sizes[: max(end, 1)].argmin()
        for step in (step for step in steps if step.start <= place < step.end):
            size, _, at = rarest[step]
            item = step.items[at]
            rest = replace(item, least=item.least - 1, most=item.most - 1)
            before = [
                replace(step, items=step.items[:at]),
                *(each for each in steps if each.end <= step.start),
            ]
            left = (Step(-each.end, -each.start, each.items[::-1]) for each in before)
            right = (each for each in steps if each.start >= step.end)
            yield self._plan(
                item.condition,
                size,
                _side(tuple(sorted(left, key=lambda each: each.start)), -1),
                _side((replace(step, items=(rest, *step.items[at + 1 :])), *right), 1),
            )

    def _plan(self, anchor: Condition, size: int, left: _Side, right: _Side) -> _Plan:
        words = self._conditions.words(anchor)
        positions = None if words is None else self._positions(words)
        checks = sorted(left.checks + right.checks, key=lambda check: self._conditions.frequency(check[1]))
        if words is None or positions is None:
            return _Plan(anchor, size + len(self._tokens) // SCANNED_SHARE, None, checks, left, right)
        if not self._conditions.all_pass(anchor, words):
            checks.append((0, anchor))
        return _Plan(anchor, sum(map(len, positions)), positions, checks, left, right)

    def _positions(self, words: Words) -> list[Array] | None:
        """The commonest words keep their own lists, which are read only as far as needed."""
        lists = []
        for unit, ids in words:
            index = postings(self.tables.version_key, unit)
            ids = ids[np.argsort(-index.frequency(ids))]
            if index.frequency(ids[_FEW_WORDS:]).sum() * SCANNED_SHARE > len(self._tokens):
                return None
            lists += [*map(index.positions, ids[:_FEW_WORDS]), index.positions_of_any(ids[_FEW_WORDS:])]
        return list(filter(len, lists))

    def _blocks(self, anchors: int) -> Iterator[Hits]:
        """Runs of sentences: the first with about so many anchors, and then larger ones."""
        (plans, *regions), tokens, first = self._plans, self._tokens, 0
        total = sum(plan.size for plan in self._all_plans)
        density = max(total, 1) / max(tokens.sentence_count, 1)
        while plans and first < tokens.sentence_count:
            end = min(first + int(anchors / density) + 1, tokens.sentence_count)
            bounds = tokens.sentence_starts[[first, end]].astype(np.uint32)
            keys = self._matches(plans, bounds, longest=False)
            if len(plans) > 1 or plans[0].left.steps or plans[0].right.steps:
                keys = _shortest_and_longest(keys)
            for within, region in zip(self._query.within, regions, strict=True):
                regions_here = np.sort(self._matches(region, bounds, longest=True))
                keys = keys.compress(_inside(keys, regions_here) != within.negated)
            yield Hits(keys >> 32, keys & _LOW)
            first, anchors = end, min(4 * anchors, _ANCHORS_AT_ONCE)

    def _anchors_within(self, plan: _Plan, bounds: Array) -> Array:
        """Ascending. They have passed the plan's checks."""
        first, end = int(bounds[0]) + plan.left.reach, max(int(bounds[1]) - plan.right.reach, 0)
        if plan.positions is None:
            anchors, checks = self._conditions.scan(plan.anchor, plan.checks, first, end)
        else:
            bounds = np.array([first, end], np.uint32)
            lists = [each[slice(*each.searchsorted(bounds))] for each in plan.positions]
            anchors, checks = np.concatenate([bounds[:0], *lists], dtype=np.int64), plan.checks
        for distance, condition in checks:
            anchors = anchors.compress(self._conditions.holds(condition, anchors + distance))
        if len(plan.positions or ()) > 1:  # Short numbers are sorted sooner.
            return distinct(anchors.astype(np.uint32)).astype(np.int64)
        return anchors

    def _matches(self, plans: list[_Plan], bounds: Array, *, longest: bool) -> Array:
        """Each as start << 32 | end. Those of a single plan in which nothing varies are ascending."""
        found = (self._match(plan, self._anchors_within(plan, bounds), longest) for plan in plans)
        return np.concatenate([np.zeros(0, np.int64), *found])

    def _match(self, plan: _Plan, anchors: Array, longest: bool) -> Array:
        left, right, chosen = plan.left, plan.right, self.tables.chosen
        firsts, lasts = anchors - left.reach, anchors + right.reach
        if left.reach or right.reach or left.steps or right.steps or chosen is not None:
            sentences, starts = self.tables.sentence_of(firsts), self._tokens.sentence_starts
            limits = starts.take(sentences + 1) - 1
            kept = np.flatnonzero((lasts <= limits) & (chosen is None or chosen.take(sentences)))
            if right.steps:
                front = self._follow(kept << 32 | lasts.take(kept), right.steps, limits, 1)
                front = _one_each(front, highest=longest)
                kept = front >> 32
                lasts[kept] = front & _LOW
            if left.steps:
                front = self._follow(kept << 32 | firsts.take(kept), left.steps, starts.take(sentences), -1)
                return (front & _LOW) << 32 | lasts.take(front >> 32)
            firsts, lasts = firsts.take(kept), lasts.take(kept)
        return firsts << 32 | lasts

    def _follow(self, front: Array, steps: Lattice, limits: Array, side: int) -> Array:
        fronts = {steps[0].start: front}
        for step in steps:
            if step.start not in fronts:
                continue
            if len(found := self._walk(fronts[step.start], step.items, limits, side, step is steps[0])):
                earlier = fronts.get(step.end)
                fronts[step.end] = found if earlier is None else distinct(np.append(earlier, found))
        return fronts.get(last_place(steps), front[:0])

    def _walk(self, front: Array, items: Sequence, limits: Array, side: int, one_each: bool) -> Array:
        """A partial match is its anchor's number << 32 | the last token that it took.

        While each anchor has `one_each`, no two ways can meet.
        """
        for item in items:
            if isinstance(item, Border):
                front = front.compress(self._conditions.holds(item.condition, (front & _LOW) + (side > 0)))
            reached, size = [front] if item.least == 0 else [], 0
            for times in range(1, item.most + 1):
                self._budget.check()
                last = front & _LOW
                goes_on = last != limits.take(front >> 32)
                if item.condition != ANY_TOKEN:
                    goes_on &= self._conditions.holds(item.condition, last + side)
                if not len(front := front.compress(goes_on) + side):
                    break
                if times >= item.least:
                    reached.append(front)
                    if (size := size + len(front)) > _MOST_PARTIAL_MATCHES:
                        raise BadQuery("This query's gaps allow too many matches. Bound them, as in []{0,5}.")
            front = reached[0] if len(reached) == 1 else np.concatenate([front[:0], *reached])
            if len(reached) > 1:
                front, one_each = front if one_each else distinct(front), False
        return front


def _side(steps: Lattice, side: int) -> _Side:
    """Tokens at a fixed distance need no walk."""
    (own, *others), reach, checks = steps, 0, Checks()
    items = own.items
    while items and items[0].least == items[0].most:
        item, items = items[0], items[1:]
        if isinstance(item, Border):
            checks.append((side * reach + (side > 0), item.condition))
        elif item.condition != ANY_TOKEN:
            checks += ((side * (reach + 1 + more), item.condition) for more in range(item.most))
        reach += item.most
    steps = (replace(own, items=items), *others) if items or others else ()
    # Of two common words that seldom meet, nearly all anchors fail at the next token.
    if steps and (beside := _next_token(steps)):
        checks.append((side * (reach + 1), beside))
    return _Side(reach, checks, steps)


def _next_token(steps: Lattice) -> Condition | None:
    """What the token beside the anchor must be, if there must be one."""
    own, *others = steps
    taking = [own] if any(item.most for item in own.items) else [s for s in others if s.start == own.end]
    items = [next(item for item in step.items if item.most) for step in taking]
    needed = items and all(item.least for item in items)
    return Either(tuple(item.condition for item in items)) if needed else None


def _inside(keys: Array, regions: Array) -> Array:
    """Which of the matches lie in one of the ascending regions."""
    reach = np.append(-1, np.maximum.accumulate(regions & _LOW))
    return reach[np.searchsorted(regions >> 32, keys >> 32, "right")] >= keys & _LOW


def _shortest_and_longest(keys: Array) -> Array:
    """The shortest match from each start, and of those the longest to each end. Ascending."""
    keys = _one_each(keys)
    ends = keys & _LOW
    return keys if (ends[1:] > ends[:-1]).all() else np.sort(_swapped(_one_each(_swapped(keys))))


def _one_each(keys: Array, *, highest: bool = False) -> Array:
    """For each upper half, the key with the least lower half, or the highest."""
    keys = np.sort(keys)[:: -1 if highest else 1]
    return keys.take(run_starts(keys >> 32))


def _swapped(keys: Array) -> Array:
    return (keys & _LOW) << 32 | keys >> 32
