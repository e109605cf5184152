"""The sketch of a word on the web. Its row of each table comes from there, and the rest from the corpus."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import astuple, dataclass, field, fields
from typing import Any

import numpy as np
from pydantic import Field

from collocations.counting.blocks import COLUMN, FREQUENT, Cells, partners
from collocations.counting.columns import TableColumn
from collocations.counting.pairs import COFREQ, FIELDS
from collocations.databases.tables import TABLE_FIELDS, Tables
from collocations.queries.options import Rows, SourceOptions, Tag, Unfolding
from collocations.queries.phrases.lookup import look_up
from collocations.queries.sketch.columns import Column, Item, column_id
from collocations.queries.sketch.folding import Folds
from collocations.queries.sources import Source
from collocations.queries.web_sketch.looking import look_for, sample_of
from collocations.queries.web_sketch.rows import RowName, WebWord, web_word
from collocations.queries.words.lookup import UnknownWord
from collocations.scoring.contingency import Table
from collocations.scoring.measures import LEARNED, default_measure, find_measure
from collocations.scoring.ranking import best_in_groups
from corpora.base.arrays import Array
from corpora.base.options import Count, Text
from corpora.base.sheets import Sheet
from corpora.harvest.harvests import Summary, summary
from corpora.store.cache import derived
from corpora.store.vocabulary import Unit

_MANY_USES = 50  # from which a pair that counts once is hidden
_NO_CELLS: Cells = np.zeros((0, FIELDS), np.uint32)


class WebWordOptions(SourceOptions):
    word: Text
    pos: Tag = Field(default="", description="A UPOS tag. The default is the word's commonest on the web.")
    unit: Unit = "lemma"


class WebSketchOptions(WebWordOptions, Unfolding):
    measure: Text = Field(default="", description="The default is the database's.")
    min_freq: Count | None = Field(default=None, title="cofreq ≥", description="The default suits the word.")
    top: Rows = Field(default=20, title="show", description="Rows per column.")


@dataclass
class WebItem(Item):
    """`cofreq` is what is counted of the `hits`, and `texts` are pages."""

    hits: int
    sites: int
    in_corpus: int  # the pair's cofreq there


@dataclass
class WebSketch:
    word: str
    pos: str
    measure: str
    look: Summary
    frequency: int = 0
    tags: dict[str, int] = field(default_factory=dict)
    pages: int = 0
    sites: int = 0
    min_freq: int = 1
    columns: list[Column] = field(default_factory=list)
    folds: Folds = field(default_factory=Folds)  # on a page

    def as_json(self) -> dict[str, Any]:
        named = {name: value for name, value in vars(self).items() if name != "folds"}
        return named | {"columns": [column.as_json() for column in self.columns]}

    def sheet(self) -> Sheet:
        header = ["headword", "headword_pos", "type", "role", "preposition", "column", "collocate"]
        header += ["collocate_pos", "cofreq", "pages", self.measure, *(f.name for f in fields(WebItem)[5:])]
        rows = (
            [self.word, self.pos, each.type, each.role, each.preposition, each.label, *astuple(item)]
            for each in self.columns
            for item in each.items
        )
        return Sheet(f"{self.word} on the web", header, rows)


def web_sketch(source: Source, options: WebSketchOptions) -> WebSketch:
    tables, harvest = source.tables, look_for(source, options.word)
    # The learned ranking knows only the corpus's pairs.
    measure = options.measure if options.measure not in ("", LEARNED.key) else default_measure(tables.tokens)
    # The state is read first, so that a look that has ended has all its pages.
    sketch = WebSketch(options.word, options.pos, measure, summary(harvest))
    find_measure(measure)
    if (sample := sample_of(source, harvest)) is None:
        return sketch
    word = web_word(tables, sample, options.word, options.pos, options.unit)
    sketch.word, sketch.pos, sketch.frequency, sketch.tags = word.word, word.pos, word.frequency, word.tags
    sketch.pages, sketch.sites = len(sample.pages), len({page["site"] for page in sample.pages})
    sketch.min_freq = 1 + (word.frequency >= _MANY_USES) if options.min_freq is None else options.min_freq
    by_column = defaultdict(list)
    for name in word.rows:
        by_column[name[:3]].append(name)
    own = _own_cells(tables, word)
    columns = (_column(tables, word, names, own, sketch, options) for names in by_column.values())
    places = list(tables.types)
    sketch.columns = sorted(
        filter(None, columns), key=lambda each: (places.index(each.type), each.role, -each.cofreq)
    )
    return sketch


def counted(sources: Iterable[Hashable]) -> int:
    """How many of these hits count, if no source has more say than all others together."""
    most, *others = sorted(Counter(sources).values(), reverse=True)
    return min(most, max(sum(others), 1)) + sum(others)


def _own_cells(tables: Tables, word: WebWord) -> Cells:
    try:
        headword = look_up(tables, word.word, word.pos, word.unit)
    except UnknownWord:
        return _NO_CELLS
    return headword.cells()


def _column(
    tables: Tables,
    word: WebWord,
    names: list[RowName],
    own: Cells,
    sketch: WebSketch,
    options: WebSketchOptions,
) -> Column | None:
    key, role, preposition, _ = names[0]
    measure, spread = find_measure(sketch.measure)
    figures = []
    for pages in (word.pages_of(word.rows[name]) for name in names):
        distinct = np.unique(pages)
        # A search in one wiki finds a single site, whose pages then take the place of sites.
        sources = [word.sites_of(each) if sketch.sites > 1 else each.tolist() for each in (pages, distinct)]
        figures.append([*map(counted, sources), len(distinct), len(pages), len({*word.sites_of(distinct)})])
    cofreq, by_pages, texts, hits, sites = np.array(figures).T
    observed, shown = by_pages if spread else cofreq, np.flatnonzero(cofreq >= sketch.min_freq)
    if not len(shown):
        return None

    partner = np.array([name.partner for name in names])[shown]
    there, vocabulary = word.sample.corpus_words[partner], word.sample.index.tokens.lexicon.vocabulary
    column = tables.column_named.get((key, role, preposition))
    in_corpus, elsewhere, rest = _in_corpus(tables, column, own, there, word.unit, spread)
    o11, total = observed[shown], observed.sum()
    r1, c1 = (np.full(len(o11), total), o11 + elsewhere)[:: 1 if role == "base" else -1]
    score = measure.formula(Table.of(o11, r1, c1, total + rest, key == "v-n"))

    top = options.lengths.get(column_id(key, role, preposition), options.top)
    best = best_in_groups(np.zeros(len(score), np.int64), score, cofreq[shown], partner, top)
    values = (
        each[best].tolist()
        for each in (cofreq[shown], texts[shown], score, hits[shown], sites[shown], in_corpus)
    )
    items: list[Item] = list(map(WebItem, *vocabulary.named(partner[best], word.unit), *values))
    label = tables.type(key).heading(role, word.word, preposition)
    return Column(key, role, preposition, label, len(shown), int(cofreq[shown].sum()), items, _NO_CELLS)


def _in_corpus(
    tables: Tables, column: TableColumn | None, own: Cells, others: Array, unit: Unit, spread: bool
) -> tuple[Array, Array, int]:
    """For each of the `others`, its cofreq with the word and its other pairs. And all other pairs."""
    if column is None:
        return np.zeros(len(others), np.int64), np.zeros(len(others), np.int64), 0
    own, count = own[own[:, COLUMN] == column.number], TABLE_FIELDS[spread][0]
    shared = dict(zip(partners(own).tolist(), own[:, [COFREQ, count]].tolist(), strict=True))
    cofreq, with_word = np.array([shared.get(other, (0, 0)) for other in others.tolist()]).T
    facing = int(tables.facing[column.number])
    totals = np.array([_total(tables, unit, other, facing)[spread] for other in others.tolist()])
    elsewhere = np.maximum(totals - with_word, 0)  # A phrase's tokens may share a partner.
    rest = int(tables.sizes(unit)[int(spread), column.sample]) - int(own[:, count].sum())
    return cofreq, elsewhere, max(rest, int(elsewhere.max()))


@derived
def _total(tables: Tables, unit: Unit, word: int, column: int) -> tuple[int, int]:
    """A word's marginal in a column, by tokens and by spread. Each of its cells has that."""
    for least in (FREQUENT, 1) if word >= 0 else ():
        cells = tables.cells(word, unit, least)
        for cell in cells[cells[:, COLUMN] == column][:1]:
            by_tokens, by_spread = (int(cell[each[1 + tables.columns[column].side]]) for each in TABLE_FIELDS)
            return by_tokens, by_spread
    return 0, 0
