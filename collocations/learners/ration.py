"""Keeps the examples of one query within the limits for readers."""

from collections import Counter
from collections.abc import Iterable

from collocations.queries.concordance.bounds import bound_of
from collocations.queries.sources import Source
from corpora.base.limits import SENTENCES_OF_ANY_TEXT


class Ration:
    def __init__(self, source: Source) -> None:
        self.bound = bound_of(source)
        self._given: Counter[int] = Counter()

    def admits(self, text_ids: Iterable[int]) -> bool:
        """A further sentence from each of these texts, all or none."""
        wanted = Counter(text_ids)
        if self.bound is not None and (
            self._given.total() + wanted.total() > self.bound
            or any(self._given[text] + count > SENTENCES_OF_ANY_TEXT for text, count in wanted.items())
        ):
            return False
        self._given.update(wanted)
        return True

    @property
    def note(self) -> str | None:
        told = f"at most {self.bound or 0:,} sentences at a time, and {SENTENCES_OF_ANY_TEXT} from one text"
        return None if self.bound is None else f"Readers get {told}"
