"""A grammar's matches in one segment, by token, and how those of a version's segments are read as one."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple
from uuid import UUID

import numpy as np

from collocations.counting import selection
from collocations.counting.columns import column_of
from collocations.grammar import Grammar, Matcher, Matches
from corpora.base.arrays import Array, stable_order
from corpora.base.parallel import in_threads
from corpora.store.layout import Layout
from corpora.store.narrow import TokenLists, store_lists
from corpora.store.tokens import Tokens

SampleName = tuple[str, str | None]  # a type's key, and a split word
# Of some matches: the token that each link is kept under, its side, its split and the other token's offset.
LinksOfMatches = Callable[[Tokens, Matches], tuple[Array, Array | int, Array | int, Array]]


class Links(NamedTuple):
    """Of some tokens, in their order."""

    origin: Array  # an index into their positions
    column: Array
    offset: Array  # to the other token


@dataclass(frozen=True)
class SegmentLinks:
    """It has its own numbers for samples, and so for columns."""

    lists: TokenLists
    column: Array  # per code
    offset: Array
    types: list[str]  # per sample
    splits: list[str | None]

    @property
    def samples(self) -> list[SampleName]:
        return list(zip(self.types, self.splits, strict=True))

    def of(self, positions: Array) -> Links:
        origin, code = self.lists.of(positions)
        return Links(origin, self.column.take(code), self.offset.take(code))


def store_links(field: str, whole: Tokens, grammar: Grammar, links_of: LinksOfMatches) -> SegmentLinks:
    """`field` names them within the value that is being stored, with a dot."""
    matcher, kinds = Matcher(grammar, whole.lexicon), grammar.types

    def block_links(sentences: tuple[int, int]) -> tuple[Array, Array]:
        tokens, owners, values = whole.sentences(*sentences), [np.zeros(0, int)], [np.zeros(0, int)]
        for found in matcher.match(tokens):
            token, side, split, offset = links_of(tokens, found)
            sample = np.asarray(split, np.int64) * len(kinds) + kinds.index(found.type)
            owners.append(token)
            values.append(column_of(sample, side) << 16 | offset & 0xFFFF)
        token = np.concatenate(owners)
        return np.bincount(token, minlength=len(tokens)), np.concatenate(values).take(stable_order(token))

    lists, values = store_lists(f"{field}lists", in_threads(block_links, selection.block_ranges(whole)))
    used, sample = np.unique(values >> 17, return_inverse=True)
    named = [(kinds[each % len(kinds)], each // len(kinds)) for each in used.tolist()]
    return SegmentLinks(
        lists,
        column_of(sample, values >> 16 & 1).astype(np.uint32),
        values.astype(np.int16),
        [kind.key for kind, _ in named],
        [matcher.split_name(split) if kind.split else None for kind, split in named],
    )


@dataclass(frozen=True)
class VersionLinks:
    layout: Layout
    # Both by a segment's key.
    segments: dict[UUID, SegmentLinks]
    columns: dict[UUID, Array]  # per code, the number that the reader knows its column by

    def of(self, positions: Array) -> Links:
        parts = []
        for segment, rows, own in self.layout.split(positions):
            links = self.segments[segment.key]
            origin, code = links.lists.of(own)
            origin = origin if isinstance(rows, slice) else rows.take(origin)
            parts.append(Links(origin, self.columns[segment.key].take(code), links.offset.take(code)))
        if len(parts) == 1:
            return parts[0]
        nothing = Links(np.zeros(0, np.int64), np.zeros(0, np.uint32), np.zeros(0, np.int16))
        found = Links(*map(np.concatenate, zip(nothing, *parts, strict=True)))
        if (found.origin[1:] >= found.origin[:-1]).all():
            return found
        order = stable_order(found.origin)
        return Links(*(each.take(order) for each in found))

    def count(self, positions: Array) -> int:
        parts = self.layout.split(positions)
        return sum(int(self.segments[segment.key].lists.sizes(own).sum()) for segment, _, own in parts)
