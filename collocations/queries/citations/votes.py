"""How the hits vote on each word of a citation form, and their votes on order and prepositions."""

from functools import cached_property

import numpy as np

from collocations.queries.citations.shapes import Shapes
from collocations.queries.citations.structure import NOUNS, Structure
from collocations.queries.citations.surroundings import (
    PLURAL,
    Filler,
    Relation,
)
from collocations.queries.citations.uses import Elsewhere, GroupedUses
from corpora.base.arrays import Array

USUAL, HABITUAL = 0.5, 0.7  # shares of the hits
PRIOR = 2  # What a word does elsewhere counts as so many hits.
_PREPOSITION = 0.8
_RECURRING = 0.05  # for a variant


class Votes:
    """A result has a value for every word. With `literal`, a row is one hit, as it stands."""

    def __init__(
        self,
        uses: GroupedUses,
        elsewhere: Elsewhere,
        structure: Structure,
        shapes: Shapes,
        slots: int,
        literal: bool,
    ) -> None:
        self.uses, self.elsewhere, self.structure, self.shapes = uses, elsewhere, structure, shapes
        self._slots, self.literal = slots, literal
        self.noun, self.verb = structure.tagged(*NOUNS), structure.tagged("VERB")
        self.root = structure.is_a(Relation.NONE)
        self.coordinated = structure.is_a(Relation.CONJUNCT) | self.root & structure.has(Relation.CONJUNCT)
        # Per token: whether its hit has the words in the cited relations.
        self.direct = structure.attached.reshape(-1, slots).all(axis=1).repeat(slots)
        self._plural = uses.inflection & PLURAL > 0
        self.in_passive = uses.kind("object") == Filler.PASSIVE

    def _usual(self, count: Array, total: Array, prior: Array | float, least: Array | float) -> Array:
        return count > 0 if self.literal else count + PRIOR * prior > least * (total + PRIOR)

    def _recurring(self, values: Array, others: Array, among: Array, least: Array | float) -> Array:
        """A token with the usual one of the `values` that are not 0, or -1. `others` are those elsewhere."""
        token, count = self.uses.commonest(values, among & (values > 0))
        prior = self.elsewhere.share_of(others, values.take(token), count)
        usual = self._usual(count, self.uses.count(among), prior, least)
        return np.where(usual & (prior >= _RECURRING if self.literal else True), token, -1)

    def _of_tokens(self, choice: Array) -> Array:
        return choice.take(self.uses.group)

    @cached_property
    def _telling(self) -> Array:
        """The tokens of direct hits, or all where a row has none."""
        return self.direct | self._of_tokens(self.uses.count(self.direct) == 0)

    @cached_property
    def before(self) -> Array:
        """Whether it stands before its head."""
        uses = self.uses
        earlier = uses.positions < uses.positions.take(self.structure.governor)
        return 2 * uses.count(earlier & self._telling) > uses.count(self._telling)

    @cached_property
    def marker(self) -> Array:
        """The preposition or conjunction that it usually has, as a word, or -1."""
        uses, structure = self.uses, self.structure
        conjunct = self._of_tokens(structure.is_a(Relation.CONJUNCT))
        offset = np.where(conjunct, uses.offset("conjunction"), uses.offset("marker"))
        word = uses.word_at(offset, "lemma")
        token, count = uses.commonest(word, offset != 0)
        needed = structure.is_a(Relation.CONJUNCT, Relation.PREPOSITIONAL) & (count > 0)
        personal = np.isin(word.take(token), uses.tables.vocabulary.find(self.shapes.object_marker))
        optional = (
            structure.is_a(Relation.CATENATIVE, Relation.PREDICATIVE)
            | structure.is_a(Relation.OBJECT) & personal
        )
        needed |= optional & (2 * uses.count(offset != 0) >= uses.total)
        # "in the long run". But "of" belongs to what comes before.
        fixed = self.root & self.noun & ~self.coordinated & (count > _PREPOSITION * (uses.total + 1))
        fixed &= ~np.isin(word.take(token), uses.tables.vocabulary.find(self.shapes.of))
        return np.where(needed | fixed, word.take(token), -1)

    @cached_property
    def hyphenated(self) -> Array:
        """Whether a hyphen joins it to its head: "well-established"."""
        uses, index = self.uses, self.uses.tables.index
        hyphens = uses.tables.vocabulary.find("-")
        gap = uses.positions.take(self.structure.governor) - uses.positions
        joined = (gap == 2) & ~index.spaced.take(uses.positions)
        following = uses.word_at(joined.astype(np.int64))
        return uses.share(joined & (following >= hyphens.start) & (following < hyphens.stop)) > USUAL
