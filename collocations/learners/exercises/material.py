"""What exercises are made from: a word's collocations at a level, and the sentences that show them."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from collocations.counting.blocks import COLUMN, Cells, partners
from collocations.counting.columns import TableColumn
from collocations.counting.pairs import BEFORE, C1, COFREQ, R1
from collocations.databases.tables import Tables
from collocations.entries.entry import entry_of
from collocations.entries.keys import Key
from collocations.learners.levels.graded import keys_of, suitably_cited
from collocations.learners.levels.levels import Levels
from collocations.queries.citations.rows import CitedRows
from collocations.queries.drafting.choosing import choose
from collocations.queries.drafting.illustrating import likeness_of
from collocations.queries.drafting.placement import Placement
from collocations.queries.examples.preferences import Preferences
from collocations.queries.examples.ranking import blocked_words, merits
from collocations.queries.hits.hits import Hits
from collocations.queries.hits.lines import Line, lines_of
from collocations.queries.options import Scoring
from collocations.queries.words.headword import Headword
from collocations.scoring.ranking import ranks_in_groups
from corpora.base.arrays import Array
from corpora.base.facts import facts_in, main_code
from corpora.base.word_classes import tagged

# Subjects, conjuncts and most prepositional phrases are too free for any word to be wrong.
# What is added to a row's merit. A type of the team's own counts as the last.
_TYPES = {"v-n": 2.0, "v-lvc": 2.0, "adj-n": 0.0, "v-adv": 0.0, "adv-adj": 0.0, "v-adj": 0.0, "n-n": -3.0}
_OWN_TYPE = -1.5
_FREE_TYPES = "n-v v-v v-iobj n-poss n-clause adj-inf adv-adv v-chain n-adv v-bare-n n-is-n any"
_LEAST_MERIT, _MERIT_IN_ENTRY, _LEAST_APT = 1.0, 6.0, -0.5
_MOST_ROWS, _SENTENCES = 24, 6  # per word, and per collocation
_LEAST_SCORE = 0.01  # of a sentence


@dataclass(frozen=True)
class Sentence:
    line: Line
    tight: bool  # Nothing but the pair decides what fits: no word parts it, or makes it part of a compound.


@dataclass(frozen=True)
class Collocation:
    key: Key
    column: TableColumn
    partner: int
    word: str  # the partner, as it is shown
    citation: str
    merit: float  # in a draft
    cofreq: int
    column_size: int  # the headword's uses in it
    partner_first: bool
    sentences: list[Sentence]  # the best first

    @property
    def aptness(self) -> float:
        return self.merit + _aptness(self.column)


class Material:
    """For one set of exercises. With `entries`, a word has only the collocations that are accepted."""

    def __init__(self, levels: Levels, level: int, preferences: Preferences, *, entries: bool) -> None:
        self.levels, self.level, self.preferences, self._entries = levels, level, preferences, entries
        self.tables: Tables = levels.tables
        self._known: dict[tuple[str, str], list[Collocation]] = {}
        self._in_entry: dict[tuple[str, str], list[int]] = {}

    @cached_property
    def avoided(self) -> Array:
        return blocked_words(self.tables, self.preferences.blocklist)

    @cached_property
    def _delicate(self) -> tuple[str, ...]:
        return tuple(
            facts_in(__package__, "delicate.toml").get(main_code(self.levels.corpus.language), "").split()
        )

    def may_be_offered(self, headword: Headword, words: Array, beside: int) -> Array:
        """Per word, as a wrong option beside this right one. A word that the learner lacks tempts nobody."""
        most = max(self.level + 1, int(self.levels.of_lemmas(np.array([beside]))[0]))
        barred = [
            *self.avoided,
            *blocked_words(self.tables, self._delicate),
            *self._in_entry.get((headword.key, headword.pos), ()),
        ]
        return (self.levels.of_lemmas(words) <= most) & ~np.isin(words, barred)

    def collocations(self, headword: Headword) -> list[Collocation]:
        """The most suitable first."""
        if (name := (headword.key, headword.pos)) not in self._known:
            self._known[name] = self._collocations(headword)
        return self._known[name]

    def _collocations(self, headword: Headword) -> list[Collocation]:
        tables, levels = self.tables, self.levels
        cells, merit, worded, quoted = self._accepted(headword) if self._entries else self._drafted(headword)
        keys, most = keys_of(headword, cells), max(self.level, levels.of_word((headword.key, headword.pos)))
        aptness = merit + np.array([*map(_aptness, tables.columns_of(cells))])
        fits = (aptness >= _LEAST_APT) & ~np.isin(partners(cells), self.avoided)
        rows = np.flatnonzero(fits)
        rows = rows[[levels.of_collocation(keys[row], int(cells[row, COFREQ])) <= most for row in rows]]
        if not len(rows):
            return []
        rows = np.sort(rows[np.argsort(-aptness[rows], kind="stable")[:_MOST_ROWS]])
        cited = suitably_cited(levels, headword, cells[rows], self.level, self.preferences)
        sentences, words = self._sentences(cited, quoted), partners(cells)
        found = []
        for row, citation, own in zip(rows.tolist(), cited.citations, sentences, strict=True):
            cell, column = cells[row], tables.columns[cells[row, COLUMN]]
            (shown,) = tables.vocabulary.shown(words[[row]], "lemma")
            counts = int(cell[COFREQ]), int(cell[C1 if column.side else R1])
            first = bool(2 * cell[BEFORE] > cell[COFREQ]) != bool(column.side)
            named = keys[row], column, int(words[row]), shown, worded.get(keys[row], citation)
            found += [Collocation(*named, float(merit[row]), *counts, first, own)] * bool(own)
        return sorted(found, key=lambda each: -each.aptness)

    def _drafted(self, headword: Headword) -> tuple[Cells, Array, dict[Key, str], set[str]]:
        cells, _, merit = choose(headword, Scoring())
        return cells[merit >= _LEAST_MERIT], merit[merit >= _LEAST_MERIT], {}, set()

    def _accepted(self, headword: Headword) -> tuple[Cells, Array, dict[Key, str], set[str]]:
        """Also their wordings, and the sentences that the entry quotes."""
        name, find = (headword.key, headword.pos), self.tables.vocabulary.find
        accepted = entry_of(self.levels.corpus, name, drafts=False).collocations
        self._in_entry[name] = [word for each in accepted for word in find(each.key.collocate)]
        worded, cells = {each.key: each.wording for each in accepted}, headword.cells()
        cells = cells[np.isin(partners(cells), self._in_entry[name])]
        cells = cells[np.array([key in worded for key in keys_of(headword, cells)], bool)]
        quoted = {quote.original for each in accepted for quote in each.examples}
        return cells, np.full(len(cells), _MERIT_IN_ENTRY), worded, quoted

    def _sentences(self, cited: CitedRows, quoted: set[str]) -> list[list[Sentence]]:
        found: list[list[Sentence]] = [[] for _ in cited.citations]
        if not len(cited.hits):
            return found
        hits, placed = Hits.of_rows(cited.hits), Placement(self.tables.index.tokens, cited.hits)
        careful = replace(self.preferences, blocklist=self._delicate)
        score = merits(self.tables, hits, careful) * likeness_of(self.tables, cited)
        if quoted:
            score += [line.text in quoted for line in lines_of(self.tables, hits)]
        tight = (placed.close | placed.nested) & ~(placed.embedded | placed.cut | placed.unfinished)
        # After "is", far more adjectives make sense than before the noun.
        of_verb = tagged(self.tables.index.tokens.upos.take(cited.hits), "VERB").any(axis=1)
        tight &= of_verb | (np.ptp(cited.hits, axis=1) < cited.hits.shape[1])
        order = np.lexsort((-score, cited.cell))
        order = order[(score[order] >= _LEAST_SCORE) & (ranks_in_groups(cited.cell[order]) < _SENTENCES)]
        for hit, line in zip(order.tolist(), lines_of(self.tables, hits[order]), strict=True):
            line.score, own = float(score[hit]), found[cited.cell[hit]]
            if all(line.text != each.line.text for each in own):
                own.append(Sentence(line, bool(tight[hit])))
        return found


def _aptness(column: TableColumn) -> float:
    kind = column.type
    if kind.symmetric or kind.split or kind.key in _FREE_TYPES.split():
        return -np.inf
    # The base is given and the collocate is sought, as in writing.
    return _TYPES.get(kind.key, _OWN_TYPE) - 3 * column.side
