"""Which word of a collocation depends on which, and how. Words are numbered row by row, and then by slot."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from collocations.databases.tables import Tables
from collocations.queries.citations.shapes import shapes_of
from collocations.queries.citations.surroundings import Relation
from collocations.queries.citations.uses import Elsewhere, GroupedUses
from corpora.base.arrays import Array
from corpora.base.tags import UPOS
from corpora.base.word_classes import tagged
from corpora.store.cache import derived

NOUNS = ("NOUN", "PROPN")
# The presets' types: the relation, and whether the base is the dependent. For others, the hits tell.
_TYPES = {
    "adj-n": (Relation.ATTRIBUTE, False),
    "v-n": (Relation.OBJECT, True),
    "n-v": (Relation.SUBJECT, True),
    "n-n": (Relation.COMPOUND, False),
    "v-adv": (Relation.ADVERB, False),
    "adv-adj": (Relation.ADVERB, False),
    "adv-adv": (Relation.ADVERB, False),
    "v-v": (Relation.CATENATIVE, False),
    "v-adj": (Relation.PREDICATIVE, True),
    "v-prep-n": (Relation.PREPOSITIONAL, True),
    "n-prep-n": (Relation.PREPOSITIONAL, True),
    "adj-prep-n": (Relation.PREPOSITIONAL, True),
    "v-iobj": (Relation.INDIRECT, True),
    "n-poss": (Relation.POSSESSOR, True),
    "v-lvc": (Relation.OBJECT, True),
    "n-clause": (Relation.CATENATIVE, False),
    "adj-inf": (Relation.CATENATIVE, False),
    "v-chain": (Relation.CATENATIVE, False),
    "and-or": (Relation.CONJUNCT, False),
}
# The tags of the dependent and of its head.
_TAGS = {
    Relation.SUBJECT: (NOUNS, ("VERB", "ADJ")),
    Relation.OBJECT: (NOUNS, ("VERB",)),
    Relation.INDIRECT: (NOUNS, ("VERB",)),
    Relation.PREPOSITIONAL: (NOUNS, (*NOUNS, "VERB", "ADJ")),
    Relation.POSSESSOR: (NOUNS, NOUNS),
    Relation.COMPOUND: (NOUNS, NOUNS),
    Relation.ATTRIBUTE: (UPOS, NOUNS),
    Relation.ADVERB: (UPOS, ("VERB", "ADJ", "ADV")),
    Relation.PREDICATIVE: (("ADJ",), ("VERB",)),
    Relation.CATENATIVE: (("VERB",), (*NOUNS, "VERB", "ADJ")),
    Relation.CONJUNCT: (UPOS, UPOS),
}
_FITS = np.zeros((len(Relation), len(UPOS), len(UPOS)), bool)
for _relation, _tags in _TAGS.items():
    _FITS[_relation] = np.outer(*(np.isin(UPOS, each) for each in _tags))
_RELATIONS = tuple(Relation)
_LEAST_ATTRIBUTIVE = 0.15


@cache
def _among(wanted: tuple[Relation, ...]) -> Array:
    return np.array([each in wanted for each in _RELATIONS])


@dataclass
class Structure:
    # Per word.
    lemma: Array
    tag: Array
    head: Array  # itself, if it has none
    relation: Array
    sample: Array  # of the pair that attaches it, or -1
    typed: Array  # whether that pair's type tells the relation
    # Per token.
    governor: Array  # the token of its word's head
    attached: Array  # whether it depends on that token in just this way

    def tagged(self, *tags: str) -> Array:
        return tagged(self.tag, *tags)

    def is_a(self, *relations: Relation) -> Array:
        return _among(relations).take(self.relation)

    def has(self, *relations: Relation) -> Array:
        """Whether a word has such a dependent."""
        return np.bincount(self.head, self.is_a(*relations), len(self.head)) > 0

    def is_one_tree(self, slots: int) -> Array:
        """Per row."""
        top = self.head.reshape(-1, slots)
        for _ in range(slots):
            top = self.head.take(top)
        return (top == top[:, :1]).all(axis=1) & (self.relation.take(top[:, 0]) == Relation.NONE)


@derived
def _by_sample(tables: Tables) -> Array:
    """Rows of relations, and of whether the base depends. The last column is for an unknown sample."""
    unknown = Relation.NONE, False
    return np.array([*(_TYPES.get(each.type.key, unknown) for each in tables.samples), unknown], np.int64).T


def structure_of(
    uses: GroupedUses, elsewhere: Elsewhere, lemmas: Array, links: Array, slots: int
) -> Structure:
    tag, words = uses.tables.vocabulary.tag.take(lemmas), np.arange(uses.size)
    hits, kind, tokens = uses.positions.reshape(-1, slots), uses.kind("relation"), np.arange(len(uses.group))
    target = (uses.positions + uses.offset("relation")).reshape(-1, slots)

    # What the hits show.
    points_at = target[:, :, None] == hits[:, None, :]
    slot = points_at.argmax(axis=2).reshape(-1)
    token, count = uses.commonest(slot << 4 | kind, (points_at.any(axis=2) & (target != hits)).reshape(-1))
    head = words - words % slots + slot.take(token)
    relation = kind.take(token) * (
        (3 * count >= uses.total) & (count > 0) & _FITS[kind.take(token), tag, tag[head]]
    )
    head, sample = np.where(relation > 0, head, words), np.full(uses.size, -1)

    # What the types say.
    place = uses.count(uses.positions - hits[:, :1].repeat(slots))
    typed, first = np.zeros(uses.size, bool), words[::slots]
    for base, collocate, number in links.transpose(1, 2, 0):
        base, collocate, (said, base_depends) = (
            first + base,
            first + collocate,
            _by_sample(uses.tables)[:, number],
        )
        base_depends = np.where(said == Relation.CONJUNCT, place[base] > place[collocate], base_depends)
        low, high = np.where(base_depends, (base, collocate), (collocate, base))
        sample[np.where(head[base] == collocate, base, low)] = number
        fits = _FITS[said, tag[low], tag[high]] & ~typed[low]
        low, high, said = low[fits], high[fits], said[fits]
        turned = high[head[high] == low]
        head[turned], relation[turned] = turned, Relation.NONE
        head[low], relation[low], sample[low], typed[low] = high, said, number[fits], True

    # An adjective such as "likely" does not go before its noun.
    seen = elsewhere.share(elsewhere.kind("relation") == Relation.ATTRIBUTE).take(elsewhere.of_word)
    attributive = uses.count(kind == Relation.ATTRIBUTE) + seen
    rarely = (attributive < _LEAST_ATTRIBUTIVE * (uses.total + 1)) & (tag == UPOS.index("ADJ"))
    rarely &= shapes_of(uses.tables.vocabulary.language) is not None
    adjective = np.flatnonzero(
        rarely & (relation == Relation.ATTRIBUTE) & (relation.take(head) == Relation.NONE)
    )
    noun = head.take(adjective)
    head[noun], relation[noun] = adjective, Relation.SUBJECT
    head[adjective], relation[adjective] = adjective, Relation.NONE

    governor = tokens + (head - words).take(uses.group)
    wanted = relation.take(uses.group)
    attached = (kind == wanted) & (target.reshape(-1) == uses.positions.take(governor))
    return Structure(
        lemmas, tag, head, relation, sample, typed, governor, attached | (wanted == Relation.NONE)
    )
