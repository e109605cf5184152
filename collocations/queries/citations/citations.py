"""A collocation's citation form and its variants, from its hits."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from collocations.databases.match_index import words_at
from collocations.databases.tables import Tables
from collocations.queries.citations.attested import as_attested
from collocations.queries.citations.choices import Choices
from collocations.queries.citations.shapes import shapes_of
from collocations.queries.citations.structure import structure_of
from collocations.queries.citations.uses import Elsewhere, GroupedUses
from collocations.queries.citations.writing import written
from corpora.base.arrays import Array, run_starts
from corpora.base.tags import UPOS

_MOST_VARIANTS = 9
_MARKING = np.isin(UPOS, ("ADP", "CCONJ", "DET", "SCONJ"))


@dataclass(frozen=True)
class Cited:
    texts: list[str]  # per row
    shows: Array  # per hit: whether it has the citation form's construction
    exact: Array  # and also its numbers and articles


@dataclass(frozen=True, slots=True)
class Variant:
    citation: str
    hits: int  # of those that were read


def cite(tables: Tables, hits: Array, group: Array, links: Array, *, literal: bool = False) -> Cited:
    """`hits` are rows of token positions, by slot, and `group` has the row of each. Every row has a hit.

    `links` has for each row its pairs, each as the base's slot, the collocate's slot and the sample or -1.
    """
    if not len(hits):
        return Cited([], np.zeros(0, bool), np.zeros(0, bool))
    hits = _content_words(tables, hits.astype(np.int64), links.shape[1] + 1)
    slots = hits.shape[1]
    word = (group.astype(np.int64)[:, None] * slots + np.arange(slots)).reshape(-1)
    uses = GroupedUses(tables, hits.reshape(-1), word, len(links) * slots)
    lemmas = words_at(tables, hits.take(run_starts(group), axis=0).reshape(-1), "lemma").astype(np.int64)
    if literal:  # The other hits take the place of the corpus.
        of_slot = word % slots
        elsewhere = Elsewhere(tables, uses.positions, of_slot, of_slot, np.ones(len(word)))
    else:
        elsewhere = Elsewhere.of(tables, lemmas)
    structure, shapes = (
        structure_of(uses, elsewhere, lemmas, links, slots),
        shapes_of(tables.vocabulary.language),
    )
    shaped = structure.is_one_tree(slots) & (shapes is not None)
    texts, shows, exact = np.full(len(links), "", object), *np.zeros((2, len(hits)), bool)
    if shapes and shaped.any():
        choices = Choices(uses, elsewhere, structure, shapes, slots, literal)
        texts[shaped] = list(written(choices, slots, np.flatnonzero(shaped)))
        shows, exact = choices.likeness()
    if not shaped.all():
        texts[~shaped], alike = as_attested(uses, structure, slots, np.flatnonzero(~shaped))
        attached = structure.attached.reshape(-1, slots).all(axis=1)
        shows, exact = np.where(shaped.take(group), (shows, exact), (alike | attached, alike))
    return Cited(texts.tolist(), shows, exact)


def _content_words(tables: Tables, hits: Array, linked: int) -> Array:
    """A phrase's articles and prepositions are found again, as those of any collocation are."""
    further = hits[:, linked:]
    marking = _MARKING.take(tables.index.tokens.upos.take(further))
    further = np.take_along_axis(further, marking.argsort(axis=1, kind="stable"), axis=1)
    return np.hstack([hits[:, :linked], further[:, : int(np.median((~marking).sum(axis=1)))]])


def variants_of(tables: Tables, hits: Array, links: Array) -> list[Variant]:
    """Of one collocation: its citation form, and then the commonest forms that its hits have."""
    (usual,) = cite(tables, hits, np.zeros(len(hits), np.int64), links[None]).texts
    each = cite(tables, hits, np.arange(len(hits)), links[None].repeat(len(hits), axis=0), literal=True)
    counts = Counter(each.texts)
    first = Variant(usual, counts.pop(usual, 0))
    return [first, *(Variant(*each) for each in counts.most_common(_MOST_VARIANTS - 1))]
