"""A word's collocations and examples as they fit a level."""

from dataclasses import dataclass, replace

import numpy as np

from collocations.counting.blocks import COLUMN, Cells, partners
from collocations.counting.pairs import BASE, COFREQ, COLLOCATE
from collocations.entries.keys import Key
from collocations.learners.contact_details import have_contact_details
from collocations.learners.levels.levels import Levels
from collocations.queries.citations.rows import CitedRows, cite_headword
from collocations.queries.drafting.draft import draft
from collocations.queries.drafting.illustrating import illustrate, printable
from collocations.queries.examples.preferences import Preferences
from collocations.queries.examples.ranking import blocked_words
from collocations.queries.hits.hits import Hits
from collocations.queries.hits.lines import Line
from collocations.queries.options import Scoring
from collocations.queries.words.headword import Headword
from corpora.base.arrays import Array
from corpora.library.withheld import are_readable

_HITS_READ = 200  # per collocation. Few sentences are easy.
_RECURRING, _PAIR = 2, [BASE, COLLOCATE, COLUMN]


@dataclass(slots=True)
class Graded:
    key: Key
    heading: str
    word: str  # the partner, as it is shown
    citation: str
    cofreq: int
    merit: float
    level: int
    example: Line | None


def keys_of(headword: Headword, cells: Cells) -> list[Key]:
    tables, words = headword.tables, partners(cells)
    named = zip(
        tables.columns_of(cells), tables.vocabulary.keys(words), tables.vocabulary.tags(words), strict=True
    )
    return [
        Key(headword.key, headword.pos, column.type.key, column.role, column.preposition or "", word, pos)
        for column, word, pos in named
    ]


def are_suitable(levels: Levels, hits: Hits, level: int, preferences: Preferences) -> Array:
    """Per hit: its sentence may be read, fits the level, and has no contact details or avoided words."""
    tables, whole = levels.tables, levels.tables.index.tokens
    if not len(hits):
        return np.zeros(0, bool)
    tokens = whole.take(whole.sentence_of(hits.base))
    fits = are_readable(tables.corpus_id, tables.index, hits.base) & (levels.of_hits(hits) <= level)
    fits &= ~have_contact_details(tables.version_key, tokens)
    if len(avoided := blocked_words(tables, preferences.blocklist)):
        listed = (
            np.isin(whole.lexicon.words(unit).take(tokens.entry), avoided) for unit in ("lemma", "form")
        )
        fits &= ~np.logical_or.reduceat(np.logical_or(*listed), tokens.sentence_starts[:-1])
    return fits


def suitably_cited(
    levels: Levels, headword: Headword, cells: Cells, level: int, preferences: Preferences
) -> CitedRows:
    """The citations rest on all hits that were read, but only the suitable ones are kept."""
    cited = cite_headword(headword, cells, _HITS_READ)
    fits = are_suitable(levels, Hits.of_rows(cited.hits), level, preferences)
    return replace(cited, **{name: getattr(cited, name)[fits] for name in ("hits", "cell", "shows", "exact")})


def graded_collocations(
    levels: Levels, headword: Headword, level: int, preferences: Preferences
) -> list[Graded]:
    """The drafted ones up to this level, or up to the word's own, in the order of a sketch.

    In a slice, they are those that recur there, with its counts and examples.
    """
    tables, whole = levels.tables, headword
    if is_sliced := headword.tables.whole is not headword.tables:
        whole = Headword.of_word(tables, headword.head, headword.unit)
    own = {cell[_PAIR].tobytes(): cell for cell in headword.cells(_RECURRING)} if is_sliced else {}
    found, rows = [], []
    for each in draft(whole, Scoring(unit=headword.unit), preferences).proposals:
        cell = own.get(each.cell[_PAIR].tobytes()) if is_sliced else each.cell
        if cell is not None and cell[COFREQ] >= _RECURRING * is_sliced:
            (key,) = keys_of(headword, cell[None])
            shown = each.heading, each.word, each.citation, int(cell[COFREQ]), each.merit
            found.append(Graded(key, *shown, levels.of_collocation(key, each.cofreq), None))
            rows.append(cell)
    if not found:
        return []
    cells = np.stack(rows)
    most = max(level, levels.of_word((headword.key, headword.pos)))
    fits = np.array([each.level <= most for each in found])
    fits &= ~np.isin(partners(cells), blocked_words(tables, preferences.blocklist))
    found = [each for each, fit in zip(found, fits, strict=True) if fit]
    if found:
        cited = suitably_cited(levels, headword, cells[fits], level, preferences)
        for row, line in printable(illustrate(tables, cited, preferences)).items():
            found[row].example = line
    return found
