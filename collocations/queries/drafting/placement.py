"""How the two words of a hit stand in their sentence."""

from functools import cached_property

import numpy as np

from corpora.base.arrays import Array
from corpora.base.word_classes import CONTENT, tagged
from corpora.store.tokens import Tokens

_FARTHEST = 6  # tokens from the base to the collocate
_HASHING = np.random.default_rng(0).integers(1 << 63, size=_FARTHEST + 1, dtype=np.uint64)


class Placement:
    """Each property has a value for every hit."""

    def __init__(self, tokens: Tokens, hits: Array) -> None:
        self._tokens, self._hits = tokens, hits.astype(np.int64)
        self._base, self._collocate = self._hits.T[:2]
        self._step, self._distance = np.sign(self._collocate - self._base), abs(self._collocate - self._base)
        self._places = self._base[:, None] + self._step[:, None] * np.arange(_FARTHEST + 1)
        self._inside = np.arange(_FARTHEST + 1) <= self._distance[:, None]

    @cached_property
    def _parting(self) -> Array:
        """Per place between the two: whether it has no function word, and none of the headword's own."""
        other = self._inside & (self._places[..., None] != self._hits[:, None]).all(axis=2)
        return other & self._tagged(self._places, *CONTENT, "NUM", "PUNCT", "SCONJ")

    @cached_property
    def close(self) -> Array:
        return (self._distance <= _FARTHEST) & ~self._parting.any(axis=1)

    @property
    def nested(self) -> Array:
        """Only the noun's own modifiers part it from its verb."""
        foreign = self._parting & ~self._depends(self._places, self._base[:, None])
        return self._of_verb & ~self.close & (self._distance <= _FARTHEST) & ~foreign.any(axis=1)

    @property
    def listed(self) -> Array:
        """One of the two is a member of a list that parts them: "ethnic or religious identity"."""
        joins = self._inside & self._tagged(self._places, "CCONJ")
        return joins.any(axis=1) & self._parting.any(axis=1)

    @property
    def bare(self) -> Array:
        """Only a preposition stands between the two."""
        return (self._distance == 2) & self._tagged(self._base + self._step, "ADP")

    @property
    def unfinished(self) -> Array:
        """The verb has another word right after its noun: "keep prices low"."""
        after = self._base + 1
        follows = self._depends(after, self._collocate) & self._tagged(after, "ADJ", "VERB", "NOUN")
        return self._of_verb & (self._step < 0) & follows

    @cached_property
    def _of_verb(self) -> Array:
        return self._tagged(self._base, "NOUN") & self._tagged(self._collocate, "VERB")

    @property
    def cut(self) -> Array:
        """The collocate is the end of a longer modifier: "care system" in "health care system"."""
        beyond = self._collocate + self._step
        modifies = self._depends(self._collocate, self._base) & self._depends(beyond, self._collocate)
        modifies &= (beyond[:, None] != self._hits).all(axis=1)
        return modifies & self._tagged(beyond, "NOUN", "PROPN", "ADJ", "NUM")

    @property
    def embedded(self) -> Array:
        """The hit only modifies the next noun, as in "virtual reality therapy", or owns it."""
        last = self._hits.max(axis=1)
        owns = self._tagged(last + 1, "PART") & self._depends(last + 1, last)
        return self._tagged(last, "NOUN", "PROPN") & (owns | self._tagged(last + 1, "NOUN", "PROPN"))

    @property
    def wording(self) -> Array:
        """The same number where the same forms lead from one word to the other. A verb may inflect."""
        lexicon, entry = self._tokens.lexicon, self._tokens.entry.take(self._places, mode="clip")
        words = np.where(
            tagged(lexicon.upos.take(entry), "VERB"), lexicon.lemma.take(entry), lexicon.form.take(entry)
        )
        return ((words.astype(np.uint64) + np.uint64(1)) * self._inside * _HASHING).sum(axis=1)

    def _depends(self, dependents: Array, heads: Array) -> Array:
        return dependents + self._tokens.head.take(dependents, mode="clip") == heads

    def _tagged(self, positions: Array, *tags: str) -> Array:
        return tagged(self._tokens.upos.take(positions, mode="clip"), *tags)
