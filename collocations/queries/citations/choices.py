"""The rest of what a citation form takes from the hits: fixed unit, complement, voice and negation."""

from functools import cached_property

import numpy as np

from collocations.queries.citations.nouns import NounChoices
from collocations.queries.citations.surroundings import (
    Article,
    Filler,
    Modifier,
    Relation,
)
from collocations.queries.citations.uses import GroupedUses
from collocations.queries.citations.votes import HABITUAL, USUAL
from corpora.base.arrays import Array

# The least shares of the hits.
_NEGATED, _PASSIVE = 0.6, 0.65
_PERSONS = 0.25, 0.55  # for "sb/sth", and for "sb"


class Choices(NounChoices):
    @cached_property
    def modifier(self) -> Array:
        """A token that shows the fixed unit which the noun is part of, or -1."""

        def units(uses: GroupedUses) -> Array:
            offset = uses.offset("modifier")
            both = uses.word_at(offset) * 1_000_003 + uses.word_at(np.sign(offset))
            return (both % 2_147_483_647 + 1) * (offset != 0)

        uses, structure, hits = self.uses, self.structure, self.uses.positions.reshape(-1, self._slots)
        start = hits + uses.offset("modifier").reshape(hits.shape)
        low, high = np.minimum(hits, start)[:, :, None], np.maximum(hits, start)[:, :, None]
        free = ((low <= hits[:, None]) & (hits[:, None] <= high)).sum(axis=2).reshape(-1) == 1
        adjective = uses.kind("modifier") == Modifier.ADJECTIVE
        free &= ~(adjective & self._of_tokens(structure.has(Relation.ATTRIBUTE, Relation.COMPOUND)))
        values = units(uses) * free
        loose = uses.count(adjective) > uses.count(uses.kind("modifier") == Modifier.NOUN)
        token = self._recurring(
            values, units(self.elsewhere), self.same_number, np.where(loose, HABITUAL, USUAL)
        )
        return np.where(self.noun, token, -1)

    @cached_property
    def _complements(self) -> tuple[Array, Array]:
        """Per token, its complement's marker as a word + 1, and its kind. An object also has its verb's."""
        uses = self.uses
        word, kind = uses.filler("complement", "lemma") + 1, uses.kind("complement")
        shares = self._of_tokens(self.structure.is_a(Relation.OBJECT)) & (word == 0)
        source = np.where(shares, self.structure.governor, np.arange(len(word)))
        return word.take(source), kind.take(source)

    @cached_property
    def complement(self) -> tuple[Array, Array]:
        """Its marker as a word, and what follows that."""
        structure, (word, kind) = self.structure, self._complements
        least = np.where(self.noun & self.root, HABITUAL, USUAL)
        elsewhere = self.elsewhere.filler("complement", "lemma") + 1
        token = self._recurring(word, elsewhere, self._telling & self.same_number, least)
        closing = (Relation.OBJECT, Relation.PREPOSITIONAL, Relation.PREDICATIVE, Relation.CATENATIVE)
        is_open = structure.is_a(Relation.NONE, *closing) | structure.is_a(Relation.ADVERB) & ~self.before
        is_open &= ~structure.has(*closing) & ~self.coordinated
        is_open &= (token >= 0) & ~(self.root & self.noun & ~structure.has(Relation.ATTRIBUTE))
        is_open &= ~(structure.is_a(Relation.OBJECT) & structure.has(*closing[1:]).take(structure.head))
        marker = word.take(token) * is_open
        kinds = self.uses.tally(kind, len(Filler), word == self._of_tokens(marker))
        return marker - 1, _filler(kinds) * is_open

    @cached_property
    def _without_arguments(self) -> Array:
        return self.verb & ~self.structure.has(Relation.OBJECT) & ~self.coordinated

    @cached_property
    def passive(self) -> Array:
        count = self.uses.count(self.in_passive)
        prior = self.elsewhere.share_for(self.elsewhere.kind("object") == Filler.PASSIVE, count)
        usual = self._usual(count, self.uses.total, prior, _PASSIVE)
        may = self._without_arguments & ~self.structure.has(Relation.SUBJECT) & bool(self.shapes.passive)
        return usual & may

    @cached_property
    def reflexive(self) -> Array:
        return self.verb & (self.uses.share(self.uses.has("reflexive")) > USUAL)

    @cached_property
    def negated(self) -> Array:
        uses, structure = self.uses, self.structure
        said = np.bincount(structure.head, self.article == Article.NEGATIVE, uses.size) > 0
        usual = self._usual(uses.count(uses.has("negated")), uses.total, 0, _NEGATED)
        return usual & self.root & ~said & ~self.coordinated & ~structure.has(Relation.SUBJECT)

    @cached_property
    def object(self) -> Array:
        """The placeholder for a verb's object."""
        uses, kind = self.uses, self.uses.kind("object")
        transitive = (
            (uses.share(kind > 0) > USUAL) & self._without_arguments & ~self.passive & ~self.reflexive
        )
        return _filler(uses.tally(kind, len(Filler), ~self.in_passive)) * transitive

    @cached_property
    def recipient(self) -> Array:
        """Whether the verb needs one, as in "give sb a chance"."""
        usual = self.uses.share(self.uses.kind("recipient") > 0) > USUAL
        return usual & self.structure.has(Relation.OBJECT) & ~self.structure.has(Relation.INDIRECT)

    def likeness(self) -> tuple[Array, Array]:
        """Per hit: whether it has the cited construction, and whether also its numbers and articles."""
        uses, structure, marker = self.uses, self.structure, self._of_tokens(self.complement[0])
        movable = self._of_tokens(structure.is_a(Relation.ADVERB, Relation.ATTRIBUTE, Relation.CONJUNCT))
        in_order = (uses.positions < uses.positions.take(structure.governor)) == self._of_tokens(self.before)
        shows = self.direct & (in_order | ~movable) & (self.in_passive == self._of_tokens(self.passive))
        shows &= (marker < 0) | (self._complements[0] == marker + 1)
        shows &= uses.has("negated") | ~self._of_tokens(self.negated)
        unit = uses.word_at(uses.offset("modifier"))
        shows &= self._of_tokens(self.modifier < 0) | (unit == self._of_tokens(unit.take(self.modifier)))
        article, cited = uses.kind("article").clip(max=Article.POSSESSOR), self._of_tokens(self.article)
        exact = shows & self.same_number & (article == cited.clip(max=Article.POSSESSOR))
        exact |= shows & self.same_number & (cited == Article.NONE) & (article == Article.UNCLEAR)
        return shows.reshape(-1, self._slots).all(axis=1), exact.reshape(-1, self._slots).all(axis=1)


def _filler(counts: Array) -> Array:
    """From the counts of each kind. Rules know only some words for people, so fewer of those are enough."""
    people = counts[:, Filler.PERSON]
    nouns = people + counts[:, Filler.THING]
    noun = np.select(
        [people > _PERSONS[1] * nouns, (people > 1) & (people > _PERSONS[0] * nouns)],
        [Filler.PERSON, Filler.EITHER],
        Filler.THING,
    )
    verbal = counts[:, Filler.INFINITIVE : Filler.CLAUSE + 1]
    return np.where(verbal.max(axis=1) > nouns, Filler.INFINITIVE + verbal.argmax(axis=1), noun)
