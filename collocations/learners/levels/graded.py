"""A word's collocations and examples as they fit a level."""

from dataclasses import dataclass, replace

import numpy as np

from collocations.counting.blocks import Cells, partners
from collocations.entries.keys import Key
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
    """Per hit: its sentence may be read, fits the level, and has no word that the team avoids."""
    tables, whole = levels.tables, levels.tables.index.tokens
    fits = are_readable(tables.corpus_id, tables.index, hits.base) & (levels.of_hits(hits) <= level)
    if len(hits) and len(avoided := blocked_words(tables, preferences.blocklist)):
        tokens = whole.take(whole.sentence_of(hits.base))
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
    """The drafted ones up to this level, or up to the word's own, in the order of a sketch."""
    proposals = draft(headword, Scoring(unit=headword.unit), preferences).proposals
    if not proposals:
        return []
    tables, cells = headword.tables, np.stack([each.cell for each in proposals])
    scale = levels.tables.tokens / tables.tokens  # In a topic's texts, it is as common as it is there.
    found = [
        Graded(
            *(key, each.heading, each.word, each.citation, each.cofreq, each.merit),
            levels.of_collocation(key, round(each.cofreq * scale)),
            None,
        )
        for key, each in zip(keys_of(headword, cells), proposals, strict=True)
    ]
    most = max(level, levels.of_word((headword.key, headword.pos)))
    fits = np.array([each.level <= most for each in found])
    fits &= ~np.isin(partners(cells), blocked_words(tables, preferences.blocklist))
    found = [each for each, fit in zip(found, fits, strict=True) if fit]
    if found:
        cited = suitably_cited(levels, headword, cells[fits], level, preferences)
        for row, line in printable(illustrate(tables, cited, preferences)).items():
            found[row].example = line
    return found
