"""The number and the article with which a noun is cited."""

from functools import cached_property

import numpy as np

from collocations.queries.citations.surroundings import (
    PLURAL,
    POSSESSORS,
    Article,
    Relation,
)
from collocations.queries.citations.uses import Elsewhere, GroupedUses
from collocations.queries.citations.votes import PRIOR, USUAL, Votes
from corpora.base.arrays import Array

_MANY_USES = 2000  # of a word elsewhere, where few of them tell
_INDIRECT = 0.3  # what "the" counts in "the issue was raised" or "the issue that she raised"
_DESCRIBED, _DEFINED = 0.6, 1.7  # what "the" counts in "the strong case", and in "the rate of inflation"
_SEVERAL = 0.5  # and in "voice the concerns"
_ENOUGH_HITS = 4  # to tell that an article never occurs
_RARELY, _CHANCE_HITS = 0.2, 2  # "a" against "the", of which so many may come from the context
_NAMED = 0.3  # what "a" counts before a name
_UNKNOWN_NOUN = np.bincount([Article.INDEFINITE, Article.DEFINITE], [0.05, 0.25], len(Article))  # as uses
# The least shares of the hits.
_PLURAL, _PLURAL_DESCRIBED, _PLURAL_OBJECT = 0.5, 0.7, 0.85
_POSSESSED = 0.6
_OWN = 0.85  # of those with a possessive
_DESCRIBING = Relation.ATTRIBUTE, Relation.PREPOSITIONAL, Relation.CATENATIVE


class NounChoices(Votes):
    @cached_property
    def _with_of(self) -> Array:
        """Per token."""
        return np.isin(
            self.uses.filler("complement", "lemma"), self.uses.tables.vocabulary.find(self.shapes.of)
        )

    @cached_property
    def _possessive(self) -> Array:
        """POSSESSOR or OWN where the noun habitually has one. "The interests of sb" names a possessor too."""
        uses, structure, kind = self.uses, self.structure, self.uses.kind("article")
        having = uses.count(kind >= Article.POSSESSOR)
        named = np.minimum(uses.count(self._with_of & (kind == Article.DEFINITE)), having)
        prior = self.elsewhere.share_for(self.elsewhere.kind("article") >= Article.POSSESSOR, having)
        usual = self._usual(having, uses.total - named, prior, _POSSESSED)
        # "Change one's mind". After a preposition, others' things are as likely: "in sb's interests".
        among = np.where(structure.is_a(Relation.OBJECT), USUAL * having, _OWN * (having + named))
        own = uses.count(kind == Article.OWN) > among
        own &= self.verb.take(structure.head) & ~structure.is_a(Relation.SUBJECT)
        return np.where(own, Article.OWN, Article.POSSESSOR) * (usual & ~structure.has(Relation.POSSESSOR))

    @cached_property
    def _articles(self) -> Array:
        """Per word, the best article in the singular and in the plural."""
        uses, others, kinds = self.uses, self.elsewhere, len(Article)
        prepositional = self.structure.is_a(Relation.PREPOSITIONAL) | (self.marker >= 0)
        kind = uses.kind("article")
        swallowing = [word for each in self.shapes.swallowing for word in uses.tables.vocabulary.find(each)]
        swallowed = (kind == Article.NONE) & np.isin(uses.filler("marker", "lemma"), swallowing)
        telling = ~swallowed | self._of_tokens(prepositional)
        # "The" belongs to the collocation if "of" does too.
        with_of = self._usual(uses.count(self._with_of), uses.total, 0, USUAL)
        plain = self.direct & (self._of_tokens(with_of) | ~self._with_of)
        weight = np.where(plain | (kind != Article.DEFINITE), 1, _INDIRECT) * telling
        own = uses.tally(self._plural * kinds + kind, 2 * kinds, weight).reshape(-1, 2, kinds)
        setting = 2 * (others.kind("marker") > 0) + (others.inflection & PLURAL > 0)
        usual = others.tally(setting * kinds + others.kind("article"), 4 * kinds).reshape(-1, 2, 2, kinds)
        # Nouns that are bare after a preposition may need an article anywhere else.
        other_setting = usual[:, ::-1] * np.where(
            (np.arange(kinds) == Article.NONE) & bool(swallowing), 0.1, 0.5
        )
        usual = (usual + other_setting + _UNKNOWN_NOUN) * (self._preference > 0)
        is_bare = prepositional & (own[..., Article.NONE].sum(axis=1) > 0)
        usual = (usual / usual.sum(axis=3, keepdims=True))[others.of_word, is_bare.astype(int)]

        # "This" or "their" stands where the noun's usual article would. Without them, it is bare in earnest.
        determined = own[..., [Article.OTHER, Article.POSSESSOR, Article.OWN]].sum(axis=2, keepdims=True)
        score = own + usual * (0.01 if self.literal else PRIOR + determined)
        score *= self._preference
        score[self.structure.tagged("PROPN"), :, Article.INDEFINITE] *= _NAMED
        score[self.root & self.structure.has(Relation.ATTRIBUTE), :, Article.DEFINITE] *= _DESCRIBED
        # "The bottom line" and "cross the line" hardly ever have "a", whatever "line" does elsewhere.
        rarely = own[..., Article.INDEFINITE] < _RARELY * (own[..., Article.DEFINITE] - _CHANCE_HITS)
        never = (own[..., Article.INDEFINITE] == 0) & (own.sum(axis=2) >= _ENOUGH_HITS)
        score[..., Article.INDEFINITE] *= ~(rarely | never & ~self.structure.is_a(Relation.OBJECT)[:, None])
        defined = self.structure.has(Relation.PREPOSITIONAL) | with_of
        score[..., Article.DEFINITE] *= np.where(defined[:, None], _DEFINED, [1, _SEVERAL])
        return np.where(self._possessive[:, None], self._possessive[:, None], score.argmax(axis=2))

    @cached_property
    def _quantified(self) -> Array:
        """Per token: whether a word of the collocation itself stands for its article."""
        positions, offset = self.uses.positions, self.uses.offset("article")
        hits = positions.reshape(-1, self._slots).repeat(self._slots, axis=0)
        return (offset != 0) & (hits == (positions + offset)[:, None]).any(axis=1)

    @cached_property
    def _preference(self) -> Array:
        return np.array([self.shapes.preference.get(each.name.lower(), 0) for each in Article])

    @cached_property
    def plural(self) -> Array:
        """A verb's object is cited as "an issue" unless it is nearly always plural."""
        share = self.uses.share(self._plural)
        least = np.select(
            [self.structure.is_a(Relation.OBJECT), self.root & self.structure.has(Relation.ATTRIBUTE)],
            [_PLURAL_OBJECT, _PLURAL_DESCRIBED],
            _PLURAL,
        )
        # "Serve interests": where many hits never have "a", it is not made up.
        attested = self.uses.count(self.uses.kind("article") == Article.INDEFINITE) > 0
        with_a = (self._articles[:, 0] == Article.INDEFINITE) & (
            attested | (self.uses.total < 2 * _ENOUGH_HITS)
        )
        plural = share > np.where(with_a, least, _PLURAL)
        mixed = np.flatnonzero((self._possessive > 0) & (share > 0) & (share < 1))
        if len(mixed):
            plural[mixed] = self._plural_when_possessed(mixed)
        return self.noun & plural

    def _plural_when_possessed(self, words: Array) -> Array:
        """ "Their jobs" does not show whether each has one or several, but "her job" does."""

        def counts(uses: GroupedUses) -> tuple[Array, Array]:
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
        bare = ~self.noun | structure.is_a(Relation.COMPOUND, Relation.ATTRIBUTE) | self.coordinated
        # "Little chance": the adjective does the article's work.
        bare |= structure.has(Relation.ATTRIBUTE) & (self.uses.share(self._quantified) > USUAL)
        bare |= term | self.root & self.plural & (self.marker < 0) & (article == Article.INDEFINITE)
        with_possessor = Article.DEFINITE * (self.shapes.genitive == "{}")
        return np.where(structure.has(Relation.POSSESSOR), with_possessor, article * ~bare)
