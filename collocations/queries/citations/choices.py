"""What a citation form takes from the hits: number, article, fixed unit, complement, voice and order."""

from functools import cached_property

import numpy as np

from collocations.queries.citations.shapes import Shapes
from collocations.queries.citations.structure import NOUNS, Structure
from collocations.queries.citations.surroundings import (
    PLURAL,
    POSSESSORS,
    Article,
    Filler,
    Modifier,
    Relation,
)
from collocations.queries.citations.uses import Elsewhere, Uses
from corpora.base.arrays import Array

_PRIOR = 2  # What a word does elsewhere counts as so many hits.
_MANY_USES = 2000  # of a word elsewhere, where few of them tell
_INDIRECT = 0.3  # what the article counts in "the issue was raised" or "the issue that she raised"
_DESCRIBED, _DEFINED = 0.6, 1.7  # what "the" counts in "the strong case", and in "the rate of inflation"
_UNKNOWN_NOUN = np.isin(list(Article), (Article.INDEFINITE, Article.DEFINITE)) / 4  # as so many of its uses
# The least shares of the hits.
_PLURAL, _PLURAL_OBJECT = 0.5, 0.85
_USUAL, _HABITUAL = 0.5, 0.7
_POSSESSED, _NEGATED, _PASSIVE, _PREPOSITION = 0.6, 0.6, 0.65, 0.8
_PERSONS = 0.25, 0.55  # for "sb/sth", and for "sb"
_OWN = 0.85  # of those with a possessive
_DESCRIBING = Relation.ATTRIBUTE, Relation.PREPOSITIONAL, Relation.CATENATIVE
_RECURRING = 0.05  # for a variant


class Choices:
    """Each is an array with a value for every word. With `literal`, a row is one hit, as it stands."""

    def __init__(
        self,
        uses: Uses,
        elsewhere: Elsewhere,
        structure: Structure,
        shapes: Shapes,
        slots: int,
        literal: bool,
    ) -> None:
        self.uses, self.elsewhere, self.structure, self.shapes = uses, elsewhere, structure, shapes
        self._slots, self._literal = slots, literal
        self.noun, self.verb = structure.tagged(*NOUNS), structure.tagged("VERB")
        self.root = structure.is_a(Relation.NONE)
        self.coordinated = structure.is_a(Relation.CONJUNCT) | self.root & structure.has(Relation.CONJUNCT)
        # Per token: whether its hit has the words in the cited relations.
        self.direct = structure.attached.reshape(-1, slots).all(axis=1).repeat(slots)
        self._plural = uses.inflection & PLURAL > 0
        self._passive = uses.kind("object") == Filler.PASSIVE

    def _usual(self, count: Array, total: Array, prior: Array | float, least: Array | float) -> Array:
        return count > 0 if self._literal else count + _PRIOR * prior > least * (total + _PRIOR)

    def _recurring(self, values: Array, others: Array, among: Array, least: Array | float) -> Array:
        """A token with the usual one of the `values` that are not 0, or -1. `others` are those elsewhere."""
        token, count = self.uses.commonest(values, among & (values > 0))
        prior = self.elsewhere.share_of(others, values.take(token), count)
        usual = self._usual(count, self.uses.count(among), prior, least)
        return np.where(usual & (prior >= _RECURRING if self._literal else True), token, -1)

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
    def _possessive(self) -> Array:
        """POSSESSOR or OWN where the noun habitually has one. "The interests of sb" names a possessor too."""
        uses, structure, kind = self.uses, self.structure, self.uses.kind("article")
        having = uses.count(kind >= Article.POSSESSOR)
        of = np.isin(_complement_words(uses) - 1, uses.tables.vocabulary.find(self.shapes.of))
        named = np.minimum(uses.count(of & (kind == Article.DEFINITE)), having)
        prior = self.elsewhere.share_for(self.elsewhere.kind("article") >= Article.POSSESSOR)
        usual = self._usual(having, uses.total - named, prior, _POSSESSED)
        # "Change one's mind". After a preposition, others' things are as likely: "in sb's interests".
        among = np.where(structure.is_a(Relation.OBJECT), _USUAL * having, _OWN * (having + named))
        own = uses.count(kind == Article.OWN) > among
        own &= self.verb.take(structure.head) & ~structure.is_a(Relation.SUBJECT)
        return np.where(own, Article.OWN, Article.POSSESSOR) * (usual & ~structure.has(Relation.POSSESSOR))

    @cached_property
    def _articles(self) -> Array:
        """Per word, the best article in the singular and in the plural."""
        uses, others, kinds = self.uses, self.elsewhere, len(Article)
        prepositional = self.structure.is_a(Relation.PREPOSITIONAL) | (self.marker >= 0)
        kind = uses.kind("article")
        # A preposition may swallow the article.
        telling = (kind != Article.NONE) | (uses.kind("marker") == 0) | self._of_tokens(prepositional)
        weight = np.where(self._telling, 1, _INDIRECT) * telling
        own = uses.tally(self._plural * kinds + kind, 2 * kinds, weight).reshape(-1, 2, kinds)
        setting = 2 * (others.kind("marker") > 0) + (others.inflection & PLURAL > 0)
        usual = others.tally(setting * kinds + others.kind("article"), 4 * kinds).reshape(-1, 2, 2, kinds)
        usual = (usual + usual[:, ::-1] / 10 + _UNKNOWN_NOUN) * (self._preference > 0)
        usual = (usual / usual.sum(axis=3, keepdims=True))[others.of_word, prepositional.astype(int)]

        # "This" or "their" stands where the noun's usual article would. Without them, it is bare in earnest.
        determined = own[..., [Article.OTHER, Article.POSSESSOR, Article.OWN]].sum(axis=2, keepdims=True)
        score = own + usual * (0.01 if self._literal else _PRIOR + determined)
        score *= self._preference
        score[self.root & self.structure.has(Relation.ATTRIBUTE), :, Article.DEFINITE] *= _DESCRIBED
        score[self.structure.has(Relation.PREPOSITIONAL), :, Article.DEFINITE] *= _DEFINED
        return np.where(self._possessive[:, None], self._possessive[:, None], score.argmax(axis=2))

    @cached_property
    def _preference(self) -> Array:
        return np.array([self.shapes.preference.get(each.name.lower(), 0) for each in Article])

    @cached_property
    def plural(self) -> Array:
        """A verb's object is cited as "an issue" unless it is nearly always plural."""
        share = self.uses.share(self._plural)
        leaning = self.structure.is_a(Relation.OBJECT) & (self._articles[:, 0] == Article.INDEFINITE)
        plural = share > np.where(leaning, _PLURAL_OBJECT, _PLURAL)
        mixed = np.flatnonzero((self._possessive > 0) & (share > 0) & (share < 1))
        if len(mixed):
            plural[mixed] = self._plural_when_possessed(mixed)
        return self.noun & plural

    def _plural_when_possessed(self, words: Array) -> Array:
        """ "Their jobs" does not show whether each has one or several, but "her job" does."""

        def counts(uses: Uses) -> tuple[Array, Array]:
            several = uses.inflection_at(uses.offset("article")) & POSSESSORS > 0
            telling = (uses.kind("article") >= Article.POSSESSOR) & ~several & (uses.kind("complement") == 0)
            return uses.count(telling & (uses.inflection & PLURAL > 0)), uses.count(telling)

        others = Elsewhere.of(self.uses.tables, self.structure.lemma.take(words), _MANY_USES)
        (plural, total), (theirs, seen) = counts(self.uses), counts(others)
        prior = (theirs / (seen + 0.5)).take(others.of_word)
        return self._usual(plural.take(words), total.take(words), prior, _PLURAL)

    @cached_property
    def same_number(self) -> Array:
        """Per token."""
        return (self._plural == self._of_tokens(self.plural)) | ~self._of_tokens(self.noun)

    @cached_property
    def article(self) -> Array:
        structure = self.structure
        term = self.root & (self.marker < 0) & ~structure.has(*_DESCRIBING)
        article = np.where(self.plural, self._articles[:, 1], self._articles[:, 0])
        bare = ~self.noun | structure.is_a(Relation.COMPOUND) | self.coordinated
        bare |= term | self.root & self.plural & (self.marker < 0) & (article == Article.INDEFINITE)
        with_possessor = Article.DEFINITE * (self.shapes.genitive == "{}")
        return np.where(structure.has(Relation.POSSESSOR), with_possessor, article * ~bare)

    @cached_property
    def hyphenated(self) -> Array:
        """Whether a hyphen joins it to its head: "well-established"."""
        uses, index = self.uses, self.uses.tables.index
        hyphens = uses.tables.vocabulary.find("-")
        gap = uses.positions.take(self.structure.governor) - uses.positions
        joined = (gap == 2) & ~index.spaced.take(uses.positions)
        following = uses.word_at(joined.astype(np.int64))
        return uses.share(joined & (following >= hyphens.start) & (following < hyphens.stop)) > _USUAL

    @cached_property
    def modifier(self) -> Array:
        """A token that shows the fixed unit which the noun is part of, or -1."""

        def units(uses: Uses) -> Array:
            offset = uses.offset("modifier")
            return (uses.word_at(offset) * 0x9E3779B1 + uses.word_at(np.sign(offset)) | 1) * (
                offset != 0
            ) & 0x7FFFFFFF

        uses, structure, offset = self.uses, self.structure, self.uses.offset("modifier")
        hits, start = (
            uses.positions.reshape(-1, self._slots),
            (uses.positions + offset).reshape(-1, self._slots),
        )
        low, high = np.minimum(hits, start)[:, :, None], np.maximum(hits, start)[:, :, None]
        free = ((low <= hits[:, None]) & (hits[:, None] <= high)).sum(axis=2).reshape(-1) == 1
        adjective = uses.kind("modifier") == Modifier.ADJECTIVE
        values = units(uses) * (
            free & ~(adjective & self._of_tokens(structure.has(Relation.ATTRIBUTE, Relation.COMPOUND)))
        )
        loose = uses.count(adjective) > uses.count(uses.kind("modifier") == Modifier.NOUN)
        token = self._recurring(
            values, units(self.elsewhere), self.same_number, np.where(loose, _HABITUAL, _USUAL)
        )
        return np.where(self.noun, token, -1)

    @cached_property
    def _complements(self) -> tuple[Array, Array]:
        """Per token, its complement's marker as a word + 1, and its kind. An object also has its verb's."""
        uses = self.uses
        word, kind = _complement_words(uses), uses.kind("complement")
        shares = self._of_tokens(self.structure.is_a(Relation.OBJECT)) & (word == 0)
        source = np.where(shares, self.structure.governor, np.arange(len(word)))
        return word.take(source), kind.take(source)

    @cached_property
    def complement(self) -> tuple[Array, Array]:
        """Its marker as a word, and what follows that."""
        structure, (word, kind) = self.structure, self._complements
        least = np.where(self.noun & ~structure.is_a(Relation.OBJECT), _HABITUAL, _USUAL)
        token = self._recurring(
            word, _complement_words(self.elsewhere), self._telling & self.same_number, least
        )
        closing = (Relation.OBJECT, Relation.PREPOSITIONAL, Relation.PREDICATIVE, Relation.CATENATIVE)
        is_open = structure.is_a(Relation.NONE, *closing) & ~structure.has(*closing) & ~self.coordinated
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
        uses, prior = self.uses, self.elsewhere.share_for(self.elsewhere.kind("object") == Filler.PASSIVE)
        usual = self._usual(uses.count(self._passive), uses.total, prior, _PASSIVE)
        may = self._without_arguments & ~self.structure.has(Relation.SUBJECT) & bool(self.shapes.passive)
        return usual & may

    @cached_property
    def reflexive(self) -> Array:
        return self.verb & (self.uses.share(self.uses.has("reflexive")) > _USUAL)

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
            (uses.share(kind > 0) > _USUAL) & self._without_arguments & ~self.passive & ~self.reflexive
        )
        return _filler(uses.tally(kind, len(Filler), ~self._passive)) * transitive

    def likeness(self) -> tuple[Array, Array]:
        """Per hit: whether it has the cited construction, and whether also its numbers and articles."""
        uses, structure, marker = self.uses, self.structure, self._of_tokens(self.complement[0])
        movable = self._of_tokens(structure.is_a(Relation.ADVERB, Relation.ATTRIBUTE, Relation.CONJUNCT))
        in_order = (uses.positions < uses.positions.take(structure.governor)) == self._of_tokens(self.before)
        shows = self.direct & (in_order | ~movable) & (self._passive == self._of_tokens(self.passive))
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


def _complement_words(uses: Uses) -> Array:
    offset = uses.offset("complement")
    return (uses.word_at(offset, "lemma") + 1) * (offset != 0)
