"""One example for each collocation of an entry."""

import numpy as np

from collocations.databases.tables import Tables
from collocations.queries.citations.rows import CitedRows
from collocations.queries.drafting.placement import Placement
from collocations.queries.examples.preferences import Preferences
from collocations.queries.examples.ranking import merits
from collocations.queries.examples.token_flags import GRADED, WORD, entry_flags
from collocations.queries.hits.hits import Hits
from collocations.queries.hits.lines import Line, lines_of
from collocations.scoring.ranking import ranks_in_groups
from corpora.base.arrays import Array
from corpora.base.word_classes import tagged
from corpora.library.withheld import are_readable

# What a sentence keeps of its score:
_UNLIKE, _INEXACT = 0.04, 0.7  # with another construction or degree; with another number or article
_NESTED, _LISTED, _PARTED = 0.75, 0.06, 0.45  # with the noun's modifiers, a list or other words in between
_EMBEDDED = 0.08  # where the collocation is only part of a compound
_OFFERS = 6  # per collocation, in case others take its best sentences
_PRINTABLE = 0.055  # of the entry's best score, since some corpora have no good sentence at all
_MOST_STRUCK = 0.25  # of an entry's examples


def illustrate(tables: Tables, cited: CitedRows, preferences: Preferences) -> dict[int, Line]:
    """The best for each row that has one, by the row's number. A sentence serves once."""
    rows = np.flatnonzero(are_readable(tables.corpus_id, tables.index, cited.hits[:, 0]))
    if not len(rows):
        return {}
    hits, cell, tokens = Hits.of_rows(cited.hits[rows]), cited.cell[rows], tables.index.tokens
    score = merits(tables, hits, preferences) * likeness_of(tables, cited)[rows]
    order = np.lexsort((-score, cell))
    offers = order[ranks_in_groups(cell[order]) < _OFFERS]
    # Those with the fewest good sentences choose first.
    offers = offers[np.argsort(np.bincount(cell, score)[cell[offers]], kind="stable")]
    sentences = tokens.sentence_of(hits.base[offers])
    bounds = (tokens.sentence_starts[each].tolist() for each in (sentences, sentences + 1))
    best: dict[int, int] = {}
    used, flags = set(), entry_flags(tables.version_key)
    for offer, row, start, end in zip(offers.tolist(), cell[offers].tolist(), *bounds, strict=True):
        entries = tokens.entry[start:end]  # It goes by its words, since texts repeat and quote each other.
        if row not in best and (words := entries[flags[entries] & WORD > 0].tobytes()) not in used:
            best[row] = offer
            used.add(words)
    lines = lines_of(tables, hits[np.array([*best.values()], np.int64)])
    for line, offer in zip(lines, best.values(), strict=True):
        line.score = float(score[offer])
    return dict(zip(best, lines, strict=True))


def printable(examples: dict[int, Line]) -> dict[int, Line]:
    """No example is better than one that an editor has to strike out."""
    scores = [line.score or 0 for line in examples.values()] or [0]
    least = min(_PRINTABLE * max(scores), np.quantile(scores, _MOST_STRUCK))
    return {row: line for row, line in examples.items() if (line.score or 0) >= least}


def likeness_of(tables: Tables, cited: CitedRows) -> Array:
    """Per hit, how well it shows its citation form."""
    placement = Placement(tables.index.tokens, cited.hits)
    shows = cited.shows & _in_cited_degree(tables, cited)
    likeness = np.select([shows & cited.exact, shows], [1, _INEXACT], _UNLIKE)
    likeness *= np.select(
        [placement.close, placement.nested, placement.listed], [1, _NESTED, _LISTED], _PARTED
    )
    return likeness * np.where(placement.embedded, _EMBEDDED, 1)


def _in_cited_degree(tables: Tables, cited: CitedRows) -> Array:
    """Per hit. "A greater threat" shows neither "a great threat" nor "the greatest threat"."""
    tokens = tables.index.tokens
    # In "a more severe penalty", the word before has the degree.
    before = cited.hits.astype(np.int64) - 1
    grades = (tokens.head.take(before) == 1) & tagged(tokens.upos.take(cited.hits), "ADJ")
    entries = tokens.entry.take(np.hstack([cited.hits, np.where(grades, before, cited.hits)]))
    hit, slot = np.nonzero(entry_flags(tables.version_key).take(entries) & GRADED)
    forms = tables.vocabulary.keys(tokens.lexicon.form.take(entries[hit, slot]))
    own = [form in cited.citations[row].lower() for form, row in zip(forms, cited.cell[hit], strict=True)]
    alike = ~np.isin(cited.cell, cited.cell[hit[own]])
    alike[hit] = False
    alike[hit[own]] = True
    return alike
