"""One of two linked corpora, as it is published now."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from corpora.library.versions import token_index
from corpora.models import Corpus, Version
from corpora.store.sentences import written

_SLAB = 5000  # sentences


@dataclass(frozen=True)
class PlacedText:
    id: int
    first_self: int
    name: str
    start: int  # its first sentence in the version
    size: int


class Side:
    def __init__(self, corpus: Corpus, version: Version) -> None:
        self.corpus, self.version, self.index = corpus, version, token_index(version.key)

    def texts(self, **conditions: object) -> dict[int, PlacedText]:
        """By their ids, in corpus order. Removed ones are left out."""
        kept = self.corpus.texts.filter(removed=False, **conditions).values_list("pk", "first_self", "name")
        known = {pk: (first_self or pk, name) for pk, first_self, name in kept}
        starts = self.index.text_starts.tolist()
        return {
            pk: PlacedText(pk, *known[pk], starts[at], starts[at + 1] - starts[at])
            for at, pk in enumerate(self.index.text_ids.tolist())
            if pk in known
        }

    def sentences(self, start: int, end: int) -> Iterator[str]:
        for first in range(start, end, _SLAB):
            yield from (each.text for each in written(self.index, np.arange(first, min(first + _SLAB, end))))
