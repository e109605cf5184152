"""One example for each collocation of an entry."""

import numpy as np

from collocations.databases.tables import Tables
from collocations.queries.citations.rows import CitedRows
from collocations.queries.drafting.placement import Placement
from collocations.queries.examples.preferences import Preferences
from collocations.queries.examples.ranking import merits
from collocations.queries.hits.hits import Hits
from collocations.queries.hits.lines import Line, lines_of
from collocations.scoring.ranking import ranks_in_groups
from corpora.library.withheld import are_readable

# What a sentence keeps of its score: with another construction, with another number or article, with the
# noun's modifiers or with other words in between, and where the collocation is only part of a compound.
_UNLIKE, _INEXACT, _NESTED, _PARTED, _EMBEDDED = 0.1, 0.55, 0.65, 0.45, 0.3
_OFFERS = 6  # per collocation, in case others take its best sentences


def illustrate(
    tables: Tables, cited: CitedRows, preferences: Preferences, used: set[bytes]
) -> dict[int, Line]:
    """By the number of the row. A sentence serves once: `used` has those that are taken, and gains these."""
    # The other hits hardly have a chance where many show the construction.
    enough = np.bincount(cited.cell, cited.shows).take(cited.cell) >= 2 * _OFFERS
    rows = np.flatnonzero(
        (cited.shows | ~enough) & are_readable(tables.corpus_id, tables.index, cited.hits[:, 0])
    )
    if not len(rows):
        return {}
    hits, cell, tokens = Hits.of_rows(cited.hits[rows]), cited.cell[rows], tables.index.tokens
    likeness = np.where(cited.exact[rows], 1, np.where(cited.shows[rows], _INEXACT, _UNLIKE))
    placement = Placement(tokens, cited.hits[rows])
    likeness *= np.select([placement.close, placement.nested], [1, _NESTED], _PARTED)
    likeness *= np.where(placement.embedded, _EMBEDDED, 1)
    score = merits(tables, hits, preferences) * likeness
    order = np.lexsort((-score, cell))
    offers = order[ranks_in_groups(cell[order]) < _OFFERS]
    # Those with the fewest good sentences choose first.
    offers = offers[np.argsort(np.bincount(cell, score)[cell[offers]], kind="stable")]
    sentences = tokens.sentence_of(hits.base[offers])
    bounds = (tokens.sentence_starts[each].tolist() for each in (sentences, sentences + 1))
    best: dict[int, int] = {}
    for offer, row, start, end in zip(offers.tolist(), cell[offers].tolist(), *bounds, strict=True):
        # By its words, since texts repeat each other.
        if row not in best and (words := tokens.entry[start:end].tobytes()) not in used:
            best[row] = offer
            used.add(words)
    lines = lines_of(tables, hits[np.array([*best.values()], np.int64)])
    for line, offer in zip(lines, best.values(), strict=True):
        line.score = float(score[offer])
    return dict(zip(best, lines, strict=True))
