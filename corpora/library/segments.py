"""Which segments a version consists of, and when they merge. Each is a range of the corpus's texts."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from django.conf import settings

from corpora.base.arrays import offsets, run_starts
from corpora.library.versions import Contents, contents_of
from corpora.models import Version
from corpora.store.chunks import Parts, among

# A segment merges with those after it once it is no more than so many times as large as they are together.
_RATIO = 3
# With more than this many beside the full ones, an addition does not leave merging to the background.
_MOST_LOOSE = 12
# Several changes then share the cost of one merge.
SECONDS_BEFORE_MERGING = 300


def small() -> int:
    """Up to so many tokens, indexing anew is as quick as anything else."""
    return int(settings.SEGMENT_TOKENS) // 64


@dataclass(frozen=True)
class Group:
    """Texts by their places, and the segment that has them, if there is one yet."""

    first: int
    end: int
    segment: Version | None = None


class Texts:
    """Those that are to be published, in corpus order."""

    def __init__(self, chunks: dict[int, Parts]) -> None:
        none, sizes = np.zeros(0, np.int64), [len(parts.text_ids) for parts in chunks.values()]
        ids, sentences, tokens = (
            np.concatenate([none, *(getattr(parts, name) for parts in chunks.values())])
            for name in ("text_ids", "sentences", "tokens")
        )
        self.ids, self._text = np.unique(ids, return_inverse=True)
        self._chunk = np.array(list(chunks), np.int64).repeat(sizes)
        self._sentences, self._tokens = (
            offsets(np.bincount(self._text, each).astype(np.int64)) for each in (sentences, tokens)
        )
        self.all = Group(0, len(self.ids))

    def tokens(self, group: Group) -> int:
        return int(self._tokens[group.end] - self._tokens[group.first])

    def sentences(self, group: Group) -> int:
        return int(self._sentences[group.end] - self._sentences[group.first])

    def contents(self, group: Group) -> Contents:
        chunks = self._chunk[(group.first <= self._text) & (self._text < group.end)]
        return Contents(self.ids[group.first : group.end], np.unique(chunks))

    def covered(self, segments: list[Version]) -> list[Group]:
        """By as many of these as fit together, the largest first, and by new groups in between."""
        found = []
        for segment in segments:
            places = np.flatnonzero(among(self.ids, contents_of(segment.pk).text_ids))
            if len(places) and places[-1] - places[0] < len(places):
                found.append(Group(int(places[0]), int(places[-1]) + 1, segment))
        taken: list[Group] = []
        for group in sorted(found, key=lambda group: (-self.tokens(group), self.removed(group))):
            if not any(group.first < other.end and other.first < group.end for other in taken):
                taken.append(group)
        groups: list[Group] = []
        for group in sorted(taken, key=lambda group: group.first):
            groups += [*self.cut(groups[-1].end if groups else 0, group.first), group]
        return groups + self.cut(groups[-1].end if groups else 0, len(self.ids)) or [self.all]

    def cut(self, first: int, end: int) -> list[Group]:
        firsts = first + run_starts(
            (self._tokens[first:end] - self._tokens[first]) // settings.SEGMENT_TOKENS
        )
        return [Group(*bounds) for bounds in pairwise([*firsts.tolist(), end])]

    def removed(self, group: Group) -> int:
        """The tokens that its segment still holds of texts that are gone."""
        return group.segment.tokens - self.tokens(group) if group.segment else 0

    def merged_now(self, groups: list[Group]) -> list[Group]:
        """As far as costs about what the change itself does."""
        if self.tokens(self.all) <= small():
            return self.as_one(groups)
        if sum(self.tokens(each) * 2 < settings.SEGMENT_TOKENS for each in groups) > _MOST_LOOSE:
            return self.merged(groups)
        fresh = sum(self.tokens(each) for each in groups if not each.segment)
        return self.merged(groups, max(small() // 8, (_RATIO + 1) * fresh if fresh > small() else 0))

    def as_one(self, groups: list[Group]) -> list[Group]:
        return groups if len(groups) == 1 and not self.removed(groups[0]) else [self.all]

    def merged(self, groups: list[Group], most: int | None = None) -> list[Group]:
        """No new segment gets more than `most` tokens, unless much of an old one has been removed."""
        most = min(most or settings.SEGMENT_TOKENS * 2, settings.SEGMENT_TOKENS * 2)
        done: list[Group] = []
        for at, group in enumerate(groups):
            size, rest = self.tokens(group), Group(group.first, len(self.ids))
            fits = self.tokens(rest) <= min(most, settings.SEGMENT_TOKENS)
            if fits and at + 1 < len(groups) and size <= _RATIO * (self.tokens(rest) - size):
                return [*done, rest]
            is_stale = self.removed(group) > (0 if size <= most else size // 8)
            done.append(Group(group.first, group.end) if is_stale else group)
        return done
