"""The translations of many rows of one headword, and of the headword itself."""

from itertools import pairwise

import numpy as np

from collocations.counting.blocks import Cells
from collocations.counting.pairs import COFREQ
from collocations.queries.translations.equivalents import Equivalent, evidence_for
from collocations.queries.translations.parallel import Parallel
from collocations.queries.translations.translate import Translation, described, hits_to_read
from collocations.queries.words.headword import Headword
from corpora.base.arrays import Array


def _equivalents(parallel: Parallel, hits: Array, total: int) -> list[Equivalent]:
    """`hits` are rows of token positions."""
    numbers = np.arange(len(hits)).repeat(hits.shape[1])
    return evidence_for(parallel, hits.reshape(-1), numbers, total / max(len(hits), 1)).equivalents


def _main(equivalents: list[Equivalent]) -> list[Equivalent]:
    """The first, and up to two that rival it."""
    least = max(len(equivalents[0].links) / 2, 3) if equivalents else 0
    return equivalents[:1] + [each for each in equivalents[1:3] if len(each.links) >= least]


def of_rows(parallel: Parallel, headword: Headword, cells: Cells) -> list[list[Translation]]:
    if not len(cells):
        return []
    hits, cell = headword.hits(cells, hits_to_read(parallel))
    bounds = pairwise(cell.searchsorted(np.arange(len(cells) + 1)).tolist())
    found = [
        _main(_equivalents(parallel, hits[slice(*own)], total))
        for own, total in zip(bounds, cells[:, COFREQ].tolist(), strict=True)
    ]
    cited = iter(described(parallel, [each for own in found for each in own]))
    return [[next(cited) for _ in own] for own in found]


def of_headword(parallel: Parallel, headword: Headword) -> list[Translation]:
    uses = headword.occurrences
    sample = uses[:: 1 + len(uses) // hits_to_read(parallel)]
    return described(parallel, _main(_equivalents(parallel, sample, len(uses))))
