"""How the two words of a hit stand in their sentence."""

import numpy as np

from collocations.queries.drafting.traits import CONTENT, tagged
from corpora.base.arrays import Array
from corpora.store.tokens import Tokens

_FARTHEST = 6  # tokens from the base to the collocate
_HASHING = np.random.default_rng(0).integers(1 << 63, size=_FARTHEST + 1, dtype=np.uint64)


class Shape:
    """Each property has a value for every hit."""

    def __init__(self, tokens: Tokens, hits: Array) -> None:
        self._tokens, self._hits = tokens, hits.astype(np.int64)
        self._base, self._collocate = self._hits.T[:2]
        self._step, self._distance = np.sign(self._collocate - self._base), abs(self._collocate - self._base)
        self._places = self._base[:, None] + self._step[:, None] * np.arange(_FARTHEST + 1)
        self._inside = np.arange(_FARTHEST + 1) <= self._distance[:, None]

    @property
    def close(self) -> Array:
        """Only function words, or the headword's own, stand between the two."""
        other = self._inside & (self._places[..., None] != self._hits[:, None]).all(axis=2)
        tags = self._tokens.upos.take(self._places, mode="clip")
        parting = other & tagged(tags, *CONTENT, "PROPN", "NUM", "PUNCT", "SCONJ")
        return (self._distance <= _FARTHEST) & ~parting.any(axis=1)

    @property
    def cut(self) -> Array:
        """The collocate is the end of a longer modifier: "care system" in "health care system"."""
        beyond = (self._collocate + self._step).clip(0, len(self._tokens) - 1)
        modifies = self._depends(self._collocate, self._base) & self._depends(beyond, self._collocate)
        modifies &= (beyond[:, None] != self._hits).all(axis=1)
        return modifies & tagged(self._tokens.upos.take(beyond), "NOUN", "PROPN", "ADJ", "NUM")

    @property
    def embedded(self) -> Array:
        """The hit only modifies the next noun: "virtual reality" in "virtual reality therapy"."""
        last = self._hits.max(axis=1)
        nouns = tagged(self._tokens.upos.take([last, last + 1], mode="clip"), "NOUN", "PROPN").all(axis=0)
        return nouns & np.isin(self._tokens.head.take(last), (1, 2))

    @property
    def wording(self) -> Array:
        """The same number where the same forms lead from one word to the other. A verb may inflect."""
        lexicon, entry = self._tokens.lexicon, self._tokens.entry.take(self._places, mode="clip")
        words = np.where(
            tagged(lexicon.upos.take(entry), "VERB"), lexicon.lemma.take(entry), lexicon.form.take(entry)
        )
        return ((words.astype(np.uint64) + np.uint64(1)) * self._inside * _HASHING).sum(axis=1)

    def _depends(self, dependents: Array, heads: Array) -> Array:
        return dependents + self._tokens.head.take(dependents) == heads
