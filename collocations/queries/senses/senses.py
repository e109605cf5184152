"""A headword's senses, each with its label, share, collocates and best examples."""

from dataclasses import dataclass

from pydantic import Field

from collocations.counting.blocks import COLUMN, partners
from collocations.counting.columns import PairRole
from collocations.counting.pairs import COFREQ
from collocations.queries.candidates import candidates, pair_order, usable
from collocations.queries.examples.preferences import preferences_of
from collocations.queries.examples.ranking import rank_examples
from collocations.queries.hits.hits import KnownHits, headword_hits
from collocations.queries.hits.lines import Line, text_names
from collocations.queries.options import Rows, Scoring, Slicing, Tag
from collocations.queries.phrases.lookup import look_up
from collocations.queries.senses.division import Division, division_for, revised_parts
from collocations.queries.senses.storing import State
from collocations.queries.sources import Source
from collocations.queries.words.headword import Headword
from collocations.queries.words.wanted_columns import shown_columns
from corpora.base.options import Text
from corpora.base.sheets import Sheet
from corpora.library.revisions import revision_of
from corpora.library.withheld import are_readable


class SensesOptions(Slicing, Scoring):
    word: Text
    pos: Tag = Field(default="", description="A UPOS tag. The default is the word's commonest.")
    top: Rows = Field(default=20, title="show", description="Collocates per sense.")
    examples: int = Field(default=3, ge=0, le=10, description="Examples per sense.")
    uses: bool = Field(default=False, description="Name the text of each use.")


@dataclass
class SenseCollocate:
    type: str
    role: PairRole  # of the headword
    preposition: str | None
    label: str
    word: str
    pos: str
    cofreq: int  # in this sense
    score: float


@dataclass
class ProposedSense:
    number: int  # A sketch or concordance takes it as `sense`.
    label: str
    share: float
    frequency: int
    collocates: list[SenseCollocate]
    examples: list[Line]
    uses: list[str]  # empty unless they were asked for

    @property
    def columns(self) -> dict[str, list[SenseCollocate]]:
        """By heading, in the order of their best rows."""
        found: dict[str, list[SenseCollocate]] = {}
        for each in self.collocates:
            found.setdefault(each.label, []).append(each)
        return found


@dataclass
class ProposedSenses:
    word: str
    pos: str
    frequency: int
    state: State  # While it is "waiting", ask again.
    message: str
    senses: list[ProposedSense]
    revision: str  # for an edit

    def sheet(self) -> Sheet:
        header = ["sense", "share", "type", "role", "preposition", "column", "collocate", "collocate_pos"]
        rows = (
            [sense.label, sense.share, *vars(each).values()]
            for sense in self.senses
            for each in sense.collocates
        )
        return Sheet(f"{self.word} senses", [*header, "cofreq", "score"], rows)


def proposed_senses(source: Source, options: SensesOptions) -> ProposedSenses:
    """A command works them out itself, and stores nothing. A request asks a worker."""
    headword = look_up(source.tables, options.word, options.pos, options.unit)
    return described(source, options, division_for(source, headword))


def described(source: Source, options: SensesOptions, division: Division) -> ProposedSenses:
    headword, options, senses = division.shown, usable(options, source.tables), []
    named = division.labels if division.senses else []
    for at, label in enumerate(named):
        sense = ProposedSense(at + 1, label, division.shares[at], division.frequencies[at], [], [], [])
        if sense.frequency:
            uses = division.narrowed(sense.number)
            sense.collocates, sense.examples = _collocates(uses, options), _examples(source, uses, options)
            sense.uses = _texts(uses) if options.uses else []
        senses.append(sense)
    state = division.state, division.message
    return ProposedSenses(
        headword.word, headword.pos, headword.uses, *state, senses, revision_of(revised_parts(named))
    )


def _examples(source: Source, uses: Headword, options: SensesOptions) -> list[Line]:
    tables, hits = uses.tables, headword_hits(uses)
    readable = hits.all[are_readable(tables.corpus_id, tables.index, hits.all.base)]
    hits = KnownHits(tables, readable, phrases=hits.phrases)
    return rank_examples(hits, preferences_of(source.corpus), options.examples).lines


def _collocates(uses: Headword, options: SensesOptions) -> list[SenseCollocate]:
    tables = uses.tables
    min_freq = options.min_freq_for(tables.tokens, uses.uses)
    cells = uses.cells(min_freq)
    cells, score = candidates(tables, cells[shown_columns(tables)[cells[:, COLUMN]]], options, min_freq)
    best = pair_order(tables, cells, score)[: options.top]
    words, tags = tables.vocabulary.named(partners(cells[best]), options.unit)
    return [
        SenseCollocate(
            *column.name,
            uses.heading(column, cells[[row]]),
            word,
            pos,
            int(cells[row, COFREQ]),
            float(score[row]),
        )
        for row, column, word, pos in zip(best, tables.columns_of(cells[best]), words, tags, strict=True)
    ]


def _texts(uses: Headword) -> list[str]:
    tables = uses.tables
    ids = tables.index.text_ids[tables.index.text_of(tables.sentence_of(uses.occurrences[:, 0]))].tolist()
    names = text_names(ids)
    return [names[each] for each in ids if each in names]
