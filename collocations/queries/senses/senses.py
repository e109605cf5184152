"""A headword's proposed senses, each with its label, share, collocates and best examples."""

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
from collocations.queries.options import Rows, Scoring, Tag
from collocations.queries.phrases.lookup import look_up
from collocations.queries.senses.naming import labels
from collocations.queries.senses.proposing import propose
from collocations.queries.senses.samples import stored_sample
from collocations.queries.senses.sorting import narrowed
from collocations.queries.senses.storing import Proposed, State, ask_for_senses, proposal_of
from collocations.queries.sources import Source
from collocations.queries.words.headword import Headword
from collocations.queries.words.wanted_columns import shown_columns
from corpora.base.options import Text
from corpora.base.sheets import Sheet
from corpora.library.withheld import are_readable


class SensesOptions(Scoring):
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
    label: str
    share: float
    frequency: int
    collocates: list[SenseCollocate]
    examples: list[Line]
    uses: list[str]  # empty unless they were asked for


@dataclass
class ProposedSenses:
    word: str
    pos: str
    frequency: int
    state: State  # While it is "waiting", ask again.
    message: str
    senses: list[ProposedSense]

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
    options = usable(options, source.tables)
    headword = look_up(source.tables, options.word, options.pos, options.unit)
    if source.visitor is None:
        proposed = Proposed.of(stored_sample(headword) or propose(headword))
    elif (proposed := proposal_of(headword)).state != "ready":
        ask_for_senses(source.corpus, source.database, headword)
        proposed = Proposed("waiting", message=proposed.message)
    senses = [
        _described(source, options, label, uses, headword.uses)
        for number, label in enumerate(labels(headword, proposed.senses))
        if (uses := narrowed(headword, proposed.senses, number)).uses
    ]
    senses.sort(key=lambda each: -each.frequency)
    return ProposedSenses(
        headword.word, headword.pos, headword.uses, proposed.state, proposed.message, senses
    )


def _described(source: Source, options: SensesOptions, label: str, uses: Headword, of: int) -> ProposedSense:
    tables, hits = uses.tables, headword_hits(uses)
    readable = hits.all[are_readable(tables.corpus_id, tables.index, hits.all.base)]
    hits = KnownHits(tables, readable, phrases=hits.phrases)
    examples = rank_examples(hits, preferences_of(source.corpus), options.examples).lines
    texts = _texts(uses) if options.uses else []
    return ProposedSense(label, uses.uses / of, uses.uses, _collocates(uses, options), examples, texts)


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
