"""Which columns a page shows at first. A common word has a hundred, and most hold little."""

from dataclasses import dataclass, field
from heapq import nlargest
from itertools import groupby
from statistics import median

from collocations.queries.sketch.columns import Column

_ALWAYS_OPEN = 4  # They fill the screen's width.
_FEW_HITS = 3
_LEAST_SHARE, _LEAST_SHARE_OF_FEW_HITS = 0.01, 0.05
_PREPOSITIONS_WITH_WORDS, _PREPOSITIONS_NAMED = 10, 70


@dataclass(frozen=True)
class Frame:
    """The prepositions of one type and role, such as "interest … + noun"."""

    common: list[Column]
    rare: list[Column]


@dataclass(frozen=True)
class Folds:
    prepositions: list[Frame] = field(default_factory=list)  # for their summary, opened or not
    place: int = 0  # of that summary among the open columns
    weak: list[Column] = field(default_factory=list)  # those not opened


def fold(columns: list[Column], opened: list[str], *, weak_too: bool) -> tuple[list[Column], Folds]:
    """The open columns, and the rest. Opened ones stand next to the place from which they were opened."""
    if len(columns) <= _ALWAYS_OPEN:
        return columns, Folds()
    plain = _largest([each for each in columns if each.preposition is None])
    total = sum(each.cofreq for each in plain)
    weak = {each.id for each in plain[_ALWAYS_OPEN:] if weak_too and _is_weak(each, total)}
    kept = [each for each in columns if each.id not in weak]
    split = [each for each in kept if each.preposition is not None]
    place = next((at for at, each in enumerate(kept) if each.preposition is not None), len(kept))
    shown = [each for each in kept if each.preposition is None]
    shown[place:place] = [each for each in split if each.id in opened]
    shown += [each for each in columns if each.id in weak and each.id in opened]
    closed = [each for each in columns if each.id in weak and each.id not in opened]
    return shown, Folds(_frames(split), place, closed)


def _is_weak(column: Column, total: int) -> bool:
    """It holds little of the word's use, and may hold somewhat more if even its commonest rows are rare."""
    has_few_hits = median(nlargest(10, (item.cofreq for item in column.items))) <= _FEW_HITS
    return column.cofreq < total * (_LEAST_SHARE_OF_FEW_HITS if has_few_hits else _LEAST_SHARE)


def _largest(columns: list[Column]) -> list[Column]:
    return sorted(columns, key=lambda column: -column.cofreq)


def _frames(columns: list[Column]) -> list[Frame]:
    """The commonest first."""
    rank = {column.id: at for at, column in enumerate(_largest(columns))}
    frames = []
    for _, run in groupby(columns, lambda column: (column.type, column.role)):
        if named := [column for column in run if rank[column.id] < _PREPOSITIONS_NAMED]:
            common = max(1, sum(rank[column.id] < _PREPOSITIONS_WITH_WORDS for column in named))
            frames.append(Frame(named[:common], named[common:]))
    return sorted(frames, key=lambda frame: rank[frame.common[0].id])
