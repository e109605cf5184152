"""The frequent relations between content words that no type of a grammar finds."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from collocations.editor.examples import PairExample, awkwardness, pair_examples
from collocations.editor.relations import describe
from collocations.editor.sampling import Part, sample, sample_matcher
from collocations.grammar import Grammar, Matcher
from collocations.grammar.edges import content_edges, covered_edges
from collocations.queries.proposals import Proposal, proposals
from corpora.base.arrays import Array, run_starts
from corpora.base.tags import UPOS
from corpora.store.tokens import TokenIndex, Tokens

MOST_TOKENS = 500_000
MOST_GAPS = 15
# Presets leave out some pairs of a relation on purpose, such as "not sure". That makes no gap.
_MOST_COVERED = 0.15
_ADP = UPOS.index("ADP")
# The base is the word whose tag ranks first.
_RANK = np.array([{"NOUN": 0, "PROPN": 0, "ADJ": 1, "VERB": 2}.get(tag, 3) for tag in UPOS])
_KIND, _COVERED, _BASE, _COLLOCATE, _DEPENDENT = range(5)


@dataclass(frozen=True)
class Gap:
    proposal: Proposal
    description: str
    pairs: int  # that no type finds; an estimate if the corpus was sampled
    example: PairExample


@dataclass(frozen=True)
class Coverage:
    sampled: bool
    sample_tokens: int
    tokens: int
    gaps: list[Gap]


def coverage(
    index: TokenIndex, grammar: Grammar, scheme: str, ranges: tuple[Array, Array] | None
) -> Coverage:
    tokens = index.tokens
    seen = sample(tokens, partial(_links, sample_matcher(grammar, tokens)), MOST_TOKENS, ranges)
    links = np.concatenate([np.zeros((5, 0), np.int64), *seen.results], axis=1)
    cost = awkwardness(tokens, links[_BASE], links[_COLLOCATE])
    links = links[:, np.lexsort((cost, links[_COVERED], links[_KIND]))]
    starts = run_starts(links[_KIND])
    totals = np.diff(starts, append=links.shape[1])
    covered = np.add.reduceat(links[_COVERED], starts)
    missed = np.where(covered < _MOST_COVERED * totals, totals - covered, 0)
    worst = [kind for kind in np.argsort(-missed, kind="stable")[:MOST_GAPS].tolist() if missed[kind]]
    shown = links[:, starts[worst]]
    examples = pair_examples(index, shown[_BASE], shown[_COLLOCATE])
    gaps = [
        Gap(
            _proposal(tokens, base, collocate),
            describe(tokens.lexicon.deprels[tokens.deprel[dependent]], scheme) or "",
            seen.estimate(int(missed[kind])),
            example,
        )
        for kind, example, base, collocate, dependent in zip(
            worst, examples, *shown[_BASE:].tolist(), strict=True
        )
    ]
    return Coverage(seen.tokens < seen.of_tokens, seen.tokens, seen.of_tokens, gaps)


def _proposal(tokens: Tokens, base: int, collocate: int) -> Proposal:
    number = int(tokens.sentence_of(np.array([base]))[0])
    first = int(tokens.sentence_starts[number])
    return proposals(tokens.sentences(number, number + 1), base - first, collocate - first)[0]


def _links(matcher: Matcher, part: Part) -> Array:
    """One column per edge."""
    tokens, names = part.tokens, part.tokens.lexicon.deprels
    heads = np.arange(len(tokens)) + tokens.head
    dependent, head = content_edges(tokens)
    via = heads[dependent]
    through = via != head

    has_case, is_case = np.zeros(len(tokens), bool), np.array([name == "case" for name in names])
    has_case[heads[(tokens.upos == _ADP) & is_case[tokens.deprel]]] = True
    # Collapsed labels such as prep_in and prep_on are one relation, split by its preposition.
    stems = [name.partition("_")[0] + "_" if name.startswith(("prep_", "prepc_")) else name for name in names]
    label = np.unique(stems, return_inverse=True)[1][tokens.deprel]
    prepositional = through | has_case[dependent]
    head_rank, dependent_rank = _RANK[tokens.upos[head]], _RANK[tokens.upos[dependent]]
    outer_label = np.where(through, label[via] + 1, 0)
    kind = np.ravel_multi_index(
        (head_rank, dependent_rank, prepositional, label[dependent], outer_label),
        (4, 4, 2, len(names), len(names) + 1),
    )

    covered = covered_edges(matcher, tokens, dependent, head)
    head_is_base = (head_rank < dependent_rank) | ((head_rank == dependent_rank) & ~prepositional)
    base, collocate = np.where(head_is_base, head, dependent), np.where(head_is_base, dependent, head)
    links = np.stack([kind, covered, base, collocate, dependent])
    links[_BASE:] = part.positions[links[_BASE:]]
    return links
