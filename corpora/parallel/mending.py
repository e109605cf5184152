"""An editor's changes to the links of two texts. They are kept apart, so they outlast any realigning."""

import zlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from corpora.base.errors import UserError
from corpora.parallel.models import TextPair
from corpora.parallel.sides import Side, Texts, made_for


class Mend(NamedTuple):
    start: int
    end: int
    other_start: int
    other_end: int
    confidence: int  # 1 links the sentences, and 0 says that they are no translation
    checksums: list[list[int]]  # of the sentences on each side, which find them again in a changed text

    def meets(self, places: Sequence[int]) -> bool:
        own = self[:4]
        return any(max(own[at], places[at]) < min(own[at + 1], places[at + 1]) for at in (0, 2))


def mends_of(pair: TextPair) -> list[Mend]:
    return [Mend(*mend) for mend in pair.mends]


def new_mend(sides: Sequence[Side], texts: Texts, chosen: Sequence[Sequence[int]], *, linked: bool) -> Mend:
    """`chosen` are the places of some sentences in each text."""
    if not (all(chosen) if linked else any(chosen)):
        raise UserError("Tick the sentences on both sides first." if linked else "Tick some sentences first.")
    places: list[Any] = []
    checksums = []
    for side, text, some in zip(sides, texts, chosen, strict=True):
        start, end = (min(some), max(some) + 1) if some else (0, 0)
        if end - start != len(set(some)) or end > text.size:
            raise UserError("The sentences on each side must follow each other. Tick those between them too.")
        places += [start, end]
        checksums.append(_checksums(side.sentences(text, np.arange(start, end))))
    return Mend._make([*places, int(linked), checksums])


def _checksums(sentences: Iterable[str]) -> list[int]:
    return [zlib.crc32("".join(sentence.split()).encode()) for sentence in sentences]


def carried_over(pair: TextPair, sides: Sequence[Side], texts: Texts) -> list[Mend]:
    """The mends whose sentences the texts still have, at their present places."""
    mends = mends_of(pair)
    if pair.made_for == made_for(texts):
        return mends
    for at, (side, text) in enumerate(zip(sides, texts, strict=True)):
        checksums, places = _checksums(side.sentences(text)), defaultdict(list)
        for place, checksum in enumerate(checksums):
            places[checksum].append(place)
        moved = []
        for mend in mends:
            own, values = mend.checksums[at], list(mend)
            starts = (
                [each for each in places[own[0]] if checksums[each : each + len(own)] == own] if own else [0]
            )
            if starts:
                start = starts[int(np.abs(np.subtract(starts, mend[2 * at])).argmin())]
                values[2 * at : 2 * at + 2] = start, start + len(own)
                moved.append(Mend._make(values))
        mends = moved
    return mends
