"""Finds a query's hits, by walking outwards from its rarest token. A hit lies within one sentence."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from collocations.evidence.conditions import Budget, Conditions, Words
from collocations.evidence.cql import ANY_TOKEN, BadQuery, Condition, Item, Query, Sequence, Test
from collocations.evidence.hits import Hits, HitSet, WordHits
from collocations.tables import Tables
from corpora.store.arrays import Array, run_starts
from corpora.store.postings import postings

MOST_HITS = 30_000_000
_MOST_PARTIAL_MATCHES = 10_000_000
_QUICK_ANCHORS = 40_000  # So many are followed up in a few milliseconds.
_ANCHORS_AT_ONCE = 100_000
_FEW_WORDS = 12
_SCANNED_SHARE = 16  # Past this part of the corpus, reading it all is quicker than merging postings.
_LOW = (1 << 32) - 1


@dataclass(frozen=True)
class _Plan:
    anchor: Condition
    positions: list[Array] | None  # where the anchor may stand, or None for anywhere
    left: Sequence  # from the anchor outwards
    right: Sequence


def query_hits(tables: Tables, query: Query) -> HitSet:
    """A query for a lemma or a form alone needs no search."""
    match query:
        case ((Item(Test("lemma" | "lc") as test, 1, 1),),):
            [(unit, words)] = Conditions(tables.index.tokens, Budget()).words(test) or []
            if 0 < len(words := words[tables.frequency(unit)[words] > 0]) <= 4 * _FEW_WORDS:
                return WordHits(tables, words, unit)
    return QueryHits(tables, query)


class QueryHits(HitSet):
    """As in CQP, each start takes its shortest match, and of the matches with one end the longest stays."""

    phrases = True

    def __init__(self, tables: Tables, query: Query) -> None:
        super().__init__(tables, query)
        self._query, self._tokens, self._budget = query, tables.index.tokens, Budget()
        self._conditions = Conditions(self._tokens, self._budget)
        self._sentence_of = postings(tables.version_key, "lemma").sentence_of

    @property
    def is_counted(self) -> bool:
        return self.is_found or self._anchors() <= _QUICK_ANCHORS

    def first(self, size: int) -> Hits:
        return super().first(size) if self.is_counted else Hits.collected(self._blocks(2000), size)[:size]

    def _find_all(self) -> Hits:
        starts, ends, count = [np.zeros(0, np.uint32)], [np.zeros(0, np.uint32)], 0
        for hits in self._blocks(_ANCHORS_AT_ONCE):
            starts.append(hits.base.astype(np.uint32))
            ends.append(hits.collocate.astype(np.uint32))
            if (count := count + len(hits)) > MOST_HITS:
                raise BadQuery(f"This query has more than {MOST_HITS:,} hits. Add a condition.")
        return Hits(np.concatenate(starts), np.concatenate(ends))

    def _rarest(self, sequence: Sequence) -> tuple[int, bool, int]:
        """The frequency of the best anchor, whether it is a gap, and its place."""
        sizes = [self._conditions.frequency(self._conditions.words(item.condition)) for item in sequence]
        return min(
            (sizes[at], item.condition == ANY_TOKEN, at) for at, item in enumerate(sequence) if item.least
        )

    def _anchors(self) -> int:
        return sum(self._rarest(sequence)[0] for sequence in self._query)

    def _plan(self, sequence: Sequence) -> _Plan:
        at = self._rarest(sequence)[2]
        item, words = sequence[at], self._conditions.words(sequence[at].condition)
        positions = None if words is None else self._positions(words)
        rest = replace(item, least=item.least - 1, most=item.most - 1)
        return _Plan(item.condition, positions, sequence[:at][::-1], (rest, *sequence[at + 1 :]))

    def _positions(self, words: Words) -> list[Array] | None:
        """The commonest words keep their own lists, which are read only as far as needed."""
        lists = []
        for unit, ids in words:
            index = postings(self.tables.version_key, unit)
            ids = ids[np.argsort(-index.frequency(ids))]
            if index.frequency(ids[_FEW_WORDS:]).sum() * _SCANNED_SHARE > len(self._tokens):
                return None
            lists += [*map(index.positions, ids[:_FEW_WORDS]), index.positions_of_any(ids[_FEW_WORDS:])]
        return lists

    def _blocks(self, anchors: int) -> Iterator[Hits]:
        """Runs of sentences: the first with about so many anchors, and then larger ones."""
        plans, tokens, first = list(map(self._plan, self._query)), self._tokens, 0
        scans = any(plan.positions is None for plan in plans)
        density = max(len(tokens) if scans else self._anchors(), 1) / max(tokens.sentence_count, 1)
        while first < tokens.sentence_count:
            end = min(first + int(anchors / density) + 1, tokens.sentence_count)
            bounds = tokens.sentence_starts[[first, end]].astype(np.uint32)
            found = [self._match(plan, self._anchors_within(plan, bounds)) for plan in plans]
            keys = np.concatenate(found)
            if len(plans) > 1 or any(item.least != item.most for item in self._query[0]):
                keys = _swapped(_lowest(_swapped(_lowest(keys))))
                keys.sort()
            yield Hits(keys >> 32, keys & _LOW)
            first, anchors = end, min(4 * anchors, _ANCHORS_AT_ONCE)

    def _anchors_within(self, plan: _Plan, bounds: Array) -> Array:
        if plan.positions is None:
            return np.flatnonzero(self._conditions.holds(plan.anchor, slice(*bounds))) + int(bounds[0])
        lists = [each[slice(*each.searchsorted(bounds))] for each in plan.positions]
        anchors = np.sort(np.concatenate([np.zeros(0, np.uint32), *lists]))
        anchors = anchors[run_starts(anchors)].astype(np.int64)
        # Of two common words that seldom meet, nearly all anchors fail at the next token.
        for step, items in ((-1, plan.left), (1, plan.right)):
            beside = next((item for item in items if item.most), None)
            if beside and beside.least and beside.condition != ANY_TOKEN:
                at = (anchors + step).clip(0, len(self._tokens) - 1)
                anchors = anchors[self._conditions.holds(beside.condition, at)]
        return anchors[self._conditions.holds(plan.anchor, anchors)]

    def _match(self, plan: _Plan, anchors: Array) -> Array:
        """Each match as start << 32 | end."""
        sentences, starts = self._sentence_of(anchors), self._tokens.sentence_starts
        if self.tables.chosen is not None:
            counted = self.tables.chosen[sentences]
            anchors, sentences = anchors[counted], sentences[counted]
        origins = np.arange(len(anchors)) << 32
        rightwards = _lowest(self._walk(origins | anchors, plan.right, starts.take(sentences + 1) - 1, 1))
        alive, ends = rightwards >> 32, np.zeros(len(anchors), np.int64)
        ends[alive] = rightwards & _LOW
        leftwards = self._walk(alive << 32 | anchors[alive], plan.left, starts.take(sentences), -1)
        return (leftwards & _LOW) << 32 | ends[leftwards >> 32]

    def _walk(self, front: Array, items: Sequence, limits: Array, step: int) -> Array:
        """A partial match is its anchor's number << 32 | the last token that it took."""
        for item in items:
            reached, size = [front] if item.least == 0 else [], 0
            for times in range(1, item.most + 1):
                self._budget.check()
                front = front[front & _LOW != limits.take(front >> 32)] + step
                if item.condition != ANY_TOKEN:
                    front = front[self._conditions.holds(item.condition, front & _LOW)]
                if not len(front):
                    break
                if times >= item.least:
                    reached.append(front)
                    if (size := size + len(front)) > _MOST_PARTIAL_MATCHES:
                        raise BadQuery("This query's gaps allow too many matches. Bound them, as in []{0,5}.")
            front = reached[0] if len(reached) == 1 else _distinct(np.concatenate([front[:0], *reached]))
        return front


def _distinct(keys: Array) -> Array:
    keys = np.sort(keys)
    return keys[run_starts(keys)]


def _lowest(keys: Array) -> Array:
    """For each upper half, the key with the least lower half."""
    keys = np.sort(keys)
    return keys[run_starts(keys >> 32)]


def _swapped(keys: Array) -> Array:
    return (keys & _LOW) << 32 | keys >> 32
