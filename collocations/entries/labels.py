"""The team's list of labels.

Remarks name a label by its key, which is the name that it first had. So a new name shows everywhere at once,
and a label that was deleted comes back wherever it stood if it is listed again.
"""

from collections.abc import Iterable
from dataclasses import dataclass

from collocations.entries.models import HouseStyle
from corpora.models import Corpus

# The first five are habits, under the names that the sketch gives them.
_FIRST_LIST = (
    "usually plural", "usually passive", "mostly negated", "reflexive", "fixed order",
    "formal", "informal", "technical", "literary", "figurative", "approving", "disapproving",
    "old-fashioned", "rare",
)  # fmt: skip


@dataclass(frozen=True)
class Labels:
    by_key: dict[str, str]  # Labels that have been merged share a name.

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(self.by_key.values()))

    def named(self, keys: Iterable[str]) -> list[str]:
        """Without those that are not on the list."""
        return list(dict.fromkeys(self.by_key[key] for key in keys if key in self.by_key))

    def keys(self, name: str) -> list[str]:
        return [key for key, known in self.by_key.items() if known == name]


def labels_of(corpus: Corpus) -> Labels:
    stored = HouseStyle.objects.filter(corpus=corpus).values_list("labels", flat=True).first()
    return Labels({name: name for name in _FIRST_LIST} if stored is None else dict(stored))
