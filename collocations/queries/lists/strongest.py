"""A type's strongest pairs in the whole corpus, a page at a time."""

from dataclasses import dataclass, replace
from uuid import UUID

import numpy as np
from pydantic import Field

from collocations.counting.blocks import COLUMN, Cells
from collocations.counting.pairs import BASE, COFREQ, COLLOCATE, FIELDS, TEXTS
from collocations.databases.tables import Tables
from collocations.queries.candidates import candidates, pair_order, usable, without_mirrors
from collocations.queries.learned.serving import served_key
from collocations.queries.lists.key_pairs import key_pairs
from collocations.queries.lists.pair_list import PairList, pair_list
from collocations.queries.lists.references import Compared, Keyness, reference
from collocations.queries.lists.shortlist import ceiling_of_the_rest, ceilings, shortlist
from collocations.queries.options import Rows, Scoring
from collocations.queries.sources import Source
from collocations.queries.words.wanted_columns import named_columns
from collocations.scoring.measures import LEARNED, MEASURES, SPREAD
from corpora.base.arrays import Array
from corpora.base.errors import UserError
from corpora.base.options import PageNumber, Text
from corpora.base.sheets import Sheet
from corpora.base.tags import UPOS
from corpora.store.cache import derived

DEEPEST_RANK = 20_000


class PairOptions(Compared, Scoring):
    """`min_word_freq` and `hide_names` hold for both words of a pair.

    With a reference, only the pairs that are significantly commoner here stay, in the order of `keyness`.
    """

    type: Text = Field(default="", description="The default is the grammar's first.")
    preposition: Text = ""
    keyness: Keyness = Field(default="log-likelihood", title="by")
    top: Rows = Field(default=50, title="show", description="Rows per page. CSV holds all pages.")
    page: PageNumber = 1


@dataclass(slots=True)
class Pair:
    rank: int
    base: str
    base_pos: str
    collocate: str
    collocate_pos: str
    preposition: str | None
    cofreq: int
    texts: int
    score: float
    other_cofreq: int | None = None
    keyness: float | None = None


@dataclass(slots=True)
class StrongestPairs:
    type: str
    label: str
    measure: str
    min_freq: int
    page: int
    more: bool  # whether another page follows
    items: list[Pair]
    other_tokens: int | None = None


def _settled(tables: Tables, options: PairOptions) -> PairOptions:
    """A key for the whole list in these tables, with the defaults that depend on them filled in."""
    options = usable(options, tables)
    min_freq = options.min_freq_for(tables.tokens, tables.tokens)
    kind = tables.type(options.type or next(iter(tables.types)))
    filled = {"type": kind.key, "measure": options.measure_for(tables.tokens), "min_freq": max(min_freq, 1)}
    return options.but(**filled, top=1, page=1, where=(), against="", against_where=())


def strongest_pairs(source: Source, options: PairOptions) -> StrongestPairs:
    return page_with_cells(source.tables, options, reference(source, options))[0]


def page_with_cells(
    tables: Tables, options: PairOptions, other: Tables | None = None
) -> tuple[StrongestPairs, Cells]:
    first, end = (options.page - 1) * options.top, options.page * options.top
    if end > DEEPEST_RANK:
        raise UserError(f"Pages reach down to rank {DEEPEST_RANK:,}. Download the list to see the rest.")
    settled = _settled(tables, options)
    model = served_key(tables, options.unit) if settled.measure == LEARNED.key else None
    best = None if other else _from_shortlist(tables, settled, end + 1)
    cells, *scores = best or _from_all(tables, settled, model, other)
    more = len(cells) > end and end + options.top <= DEEPEST_RANK
    cells, vocabulary = cells[first:end], tables.vocabulary
    items = map(
        Pair,
        range(first + 1, end + 1),
        *vocabulary.named(cells[:, BASE], options.unit),
        *vocabulary.named(cells[:, COLLOCATE], options.unit),
        [column.preposition for column in tables.columns_of(cells)],
        cells[:, COFREQ].tolist(),
        cells[:, TEXTS].tolist(),
        *(each[first:end].tolist() for each in scores),
    )
    label = tables.type(settled.type).label
    page = StrongestPairs(
        settled.type,
        label,
        settled.measure,
        settled.min_freq or 1,
        options.page,
        more,
        list(items),
        other.tokens if other else None,
    )
    return page, cells


def all_pairs(tables: Tables, options: PairOptions, other: Tables | None = None) -> PairList:
    """The whole list that the pages show. It reads all of the database."""
    options = _settled(tables, options)
    found = pair_list(tables, options.type, options)
    rows = np.flatnonzero(_wanted(tables, options, found.cells))
    rows = rows[_without_mirrors(tables, found.cells[rows])]
    found = replace(found, cells=found.cells[rows], scores=found.scores[rows])
    return key_pairs(found, other, options.keyness) if other else found


def whole_list(source: Source, options: PairOptions) -> Sheet:
    return all_pairs(source.tables, options, reference(source, options)).sheet(source.corpus.title)


@derived
def _from_all(
    tables: Tables, options: PairOptions, model: UUID | None, other: Tables | None
) -> tuple[Array, ...]:
    """`model` keeps a list from outliving the learned ranker that ordered it."""
    found = all_pairs(tables, options, other)
    return tuple(each[: DEEPEST_RANK + 1].copy() for each in (found.cells, found.scores, *found.compared))


def _wanted(tables: Tables, options: PairOptions, cells: Cells) -> Array:
    """The conditions that a sketch has no need for, since its base and preposition are given."""
    wanted = tables.frequency(options.unit)[cells[:, BASE]] >= options.min_word_freq
    if options.hide_names:
        wanted &= tables.vocabulary.tag[cells[:, BASE]] != UPOS.index("PROPN")
    if options.preposition:
        wanted &= named_columns(tables, options.type, "base", options.preposition)[cells[:, COLUMN]]
    return wanted


def _without_mirrors(tables: Tables, cells: Cells) -> Array:
    return without_mirrors(tables, cells[:, COLUMN], cells[:, BASE], cells[:, COLLOCATE])


def _from_shortlist(tables: Tables, options: PairOptions, count: int) -> tuple[Cells, Array] | None:
    """The best `count` pairs, or None if pairs outside the shortlist might be among them."""
    if options.measure.removesuffix(SPREAD) not in MEASURES or tables is not tables.whole:
        return None
    position, least = list(tables.types).index(options.type), max(options.min_freq or 1, options.min_texts)
    listed = shortlist(tables, options.unit)
    ceiling = ceilings(tables, options.unit, position, options.measure)
    lowest = -np.inf if options.min_score is None else options.min_score
    numbers = listed.blocks(position)
    blocks = np.flatnonzero((listed.cofreq.take(numbers) >= least) & (ceiling >= lowest))
    blocks = blocks[np.argsort(-ceiling[blocks])]
    needed = count * (2 if tables.type(options.type).symmetric else 1)
    cells, scores, batch = np.zeros((0, FIELDS), np.uint32), np.zeros(0), 8
    while len(blocks):
        some, blocks, batch = listed.cells(numbers[blocks[:batch]]), blocks[batch:], min(2 * batch, 512)
        some, score = candidates(tables, some[_wanted(tables, options, some)], options, least)
        cells, scores = np.concatenate([cells, some]), np.concatenate([scores, score])
        if len(scores) >= needed:
            lowest = np.partition(scores, -needed)[-needed]
            cells, scores = cells[scores >= lowest], scores[scores >= lowest]
            blocks = blocks[ceiling[blocks] >= lowest]
    if least == 1 and ceiling_of_the_rest(tables, options.unit, position, options.measure) >= lowest:
        return None
    order = pair_order(tables, cells, scores)[:needed]
    order = order[_without_mirrors(tables, cells[order])]
    return cells[order], scores[order]
