"""One of two linked corpora, as it is published now."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from corpora.base.arrays import Array
from corpora.base.errors import UserError
from corpora.library.versions import token_index
from corpora.models import Corpus
from corpora.store.sentences import written

_SLAB = 5000  # sentences


@dataclass(frozen=True)
class PlacedText:
    id: int
    first_self: int
    name: str
    start: int  # its first sentence in the version
    size: int


Texts = tuple[PlacedText, PlacedText]


def made_for(texts: Texts) -> list[int]:
    """As a `TextPair` has it."""
    return [number for text in texts for number in (text.id, text.size)]


class Side:
    def __init__(self, corpus: Corpus) -> None:
        if corpus.version is None:
            raise UserError(f"“{corpus.title}” has no finished texts yet. Wait until they are parsed.")
        self.corpus, self.version, self.index = corpus, corpus.version, token_index(corpus.version.key)

    @cached_property
    def texts(self) -> dict[int, PlacedText]:
        """By their ids, in corpus order. Removed ones are left out."""
        return self.placed()

    def placed(self, **conditions: object) -> dict[int, PlacedText]:
        kept = self.corpus.texts.filter(removed=False, **conditions).values_list("pk", "first_self", "name")
        known = {pk: (first_self or pk, name) for pk, first_self, name in kept}
        ids, starts = self.index.text_ids, self.index.text_starts
        return {
            (pk := int(ids[at])): PlacedText(
                pk, *known[pk], int(starts[at]), int(starts[at + 1] - starts[at])
            )
            for at in np.flatnonzero(np.isin(ids, list(known)))
        }

    def sentences(self, text: PlacedText, places: Array | None = None) -> Iterator[str]:
        """Those at some places in the text, or all."""
        numbers = text.start + (np.arange(text.size) if places is None else places)
        for first in range(0, len(numbers), _SLAB):
            yield from (each.text for each in written(self.index, numbers[first : first + _SLAB]))
