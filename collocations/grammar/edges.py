"""The edges between content words, and which of them a grammar finds."""

import numpy as np

from collocations.grammar.matcher import Matcher
from corpora.base.arrays import Array
from corpora.base.tags import UPOS
from corpora.base.word_classes import CONTENT, tagged
from corpora.store.tokens import Tokens

# These join parts of one word or name, or words that have nothing to do with each other.
NO_COLLOCATIONS = ("dep", "fixed", "flat", "goeswith", "list", "mwe", "name", "parataxis", "reparandum")
_PARTICLES = ("compound:prt", "prt")  # They are part of their verb's lemma already.
_ADP = UPOS.index("ADP")


def content_edges(tokens: Tokens) -> tuple[Array, Array]:
    """The dependents and heads of content words that an edge joins, directly or through a preposition."""
    names = tokens.lexicon.deprels
    useful = np.array(
        [name.partition(":")[0] not in NO_COLLOCATIONS and name not in _PARTICLES for name in names]
    )
    dependent = np.flatnonzero(tagged(tokens.upos, *CONTENT) & useful[tokens.deprel] & (tokens.head != 0))
    via = dependent + tokens.head[dependent]
    head = via + tokens.head[via] * (tokens.upos[via] == _ADP)
    wanted = tagged(tokens.upos[head], *CONTENT) & (head != dependent)
    return dependent[wanted], head[wanted]


def covered_edges(matcher: Matcher, tokens: Tokens, dependent: Array, head: Array) -> Array:
    """Whether some type pairs each edge's words."""
    covered = np.zeros(len(tokens), bool)
    partner = np.full(len(tokens), -1)
    partner[dependent] = head
    for found in matcher.match(tokens):
        for one, other in ((found.base, found.collocate), (found.collocate, found.base)):
            covered[one[partner[one] == other]] = True
    return covered[dependent]
