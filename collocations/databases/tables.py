"""Reads the co-occurrence tables that a database serves."""

from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import cached_property
from operator import methodcaller
from typing import TypeVar
from uuid import UUID

import numpy as np
import xxhash
from django.db import OperationalError, connection

from collocations.counting import pairs
from collocations.counting.blocks import ALL_CELLS, COLUMN, FREQUENT, Cells, Needed, samples
from collocations.counting.columns import ROLES, PairRole, TableColumn, column_of, sample_of
from collocations.counting.layers import Slots, Summary
from collocations.counting.packed import word_ranges
from collocations.databases.stacks import EarlierStack, Merged, Stack, slots_of
from collocations.grammar import CollocationType, Grammar, Matcher, parse_grammar
from collocations.models import Build
from collocations.scoring.contingency import Table
from corpora.base import sql
from corpora.base.arrays import Array
from corpora.base.errors import UserError
from corpora.base.parallel import in_threads
from corpora.base.spelling import clean
from corpora.library import versions
from corpora.library.postings import postings
from corpora.models import Corpus
from corpora.store.cache import derived, keep_in_memory, stored
from corpora.store.cache_folders import Scope
from corpora.store.packing import unpack
from corpora.store.paging import read_ahead
from corpora.store.tokens import TokenIndex
from corpora.store.vocabulary import UNITS, Unit, Vocabulary

T = TypeVar("T")

_CELLS_AT_ONCE = 1 << 19
# Where a cell has O11, R1 and C1: counted by tokens, and by spread.
TABLE_FIELDS = (pairs.COFREQ, pairs.R1, pairs.C1), (pairs.SPREAD, pairs.R1_SPREAD, pairs.C1_SPREAD)


class NotBuilt(UserError):
    """The database has no tables yet."""

    page_status = 200  # "Not yet" is an answer.


@dataclass(frozen=True, eq=False)
class Tables:
    """One build. It never changes, so whatever follows from it can be `derived` or `stored`."""

    build_id: int
    key: UUID
    corpus_id: int
    version_key: UUID
    tokens: int
    grammar: Grammar
    summary: Summary
    vocabulary: Vocabulary

    @cached_property
    def cache_scope(self) -> Scope:
        return Scope(self.version_key, self.key)

    @property
    def whole(self) -> "Tables":
        """Of a slice, its database."""
        return self

    @cached_property
    def types(self) -> dict[str, CollocationType]:
        return {kind.key: kind for kind in self.grammar.types}

    def type(self, key: str) -> CollocationType:
        if key not in self.types:
            raise UserError(
                f"This database has no type “{clean(key)}”. Its types are: {', '.join(self.types)}."
            )
        return self.types[key]

    @cached_property
    def columns(self) -> list[TableColumn]:
        """By their numbers."""
        named = zip(self.summary.sample_types, self.summary.sample_splits, strict=True)
        return [
            TableColumn(column_of(sample, side), self.types[key], role, preposition)
            for sample, (key, preposition) in enumerate(named)
            for side, role in enumerate(ROLES)
        ]

    @cached_property
    def samples(self) -> list[TableColumn]:
        """Per sample, the column of its bases."""
        return [column for column in self.columns if column.role == "base"]

    @cached_property
    def column_named(self) -> dict[tuple[str, PairRole, str | None], TableColumn]:
        return {column.name: column for column in self.columns}

    @cached_property
    def facing(self) -> Array:
        """Per column, the one in which the other word has the same pairs."""
        opposite = [each.side if each.type.symmetric else 1 - each.side for each in self.columns]
        return column_of(sample_of(np.arange(len(opposite))), np.array(opposite, np.int64))

    def columns_of(self, cells: Cells) -> list[TableColumn]:
        return [self.columns[number] for number in cells[:, COLUMN].tolist()]

    @cached_property
    def sample_type(self) -> Array:
        """Per sample, its type's position in the grammar."""
        positions = {key: position for position, key in enumerate(self.types)}
        return np.array([positions[sample.type.key] for sample in self.samples], np.int64)

    @cached_property
    def of_objects(self) -> Array:
        """Per sample, whether it is that of verbs and their objects."""
        return np.array([sample.type.key == "v-n" for sample in self.samples], bool)

    @property
    def index(self) -> TokenIndex:
        """The tokens that were counted, even if the corpus has changed since."""
        keep_in_memory(self.version_key)
        return versions.token_index(self.version_key)

    @cached_property
    def matcher(self) -> Matcher:
        return Matcher(self.grammar, self.index.tokens.lexicon)

    @property
    def chosen(self) -> Array | None:
        """Which sentences were counted. None stands for all."""
        return self.summary.chosen if len(self.summary.chosen) else None

    def sentence_of(self, positions: Array) -> Array:
        return postings(self.version_key, "lemma").sentence_of(positions)

    def frequency(self, unit: Unit) -> Array:
        """Per word, in the sentences that were counted."""
        return (self.vocabulary if self.chosen is None else self.summary).frequency[UNITS.index(unit)]

    def sizes(self, unit: Unit) -> Array:
        """N, by tokens and by spread, per sample."""
        return self.summary.sizes[UNITS.index(unit)]

    def cells(self, word: int, unit: Unit, min_freq: int = 1) -> Cells:
        """The word's pairs in both roles: at least those with a cofreq of `min_freq`."""
        parts = self.cell_parts(word, unit, Needed(min_freq))
        return parts[0] if len(parts) == 1 else np.concatenate(parts)

    def cell_parts(self, word: int, unit: Unit, needed: Needed = ALL_CELLS) -> list[Cells]:
        """The frequent ones and then the rare ones, which spares a copy."""
        return self._read(unit, lambda stack: stack.cell_parts(int(word), int(word) + 1, needed))()

    def scan(self, unit: Unit, min_freq: int = 1) -> Iterator[Cells]:
        """The cells of all words, a few megabytes at a time. A word's cells come in one piece."""
        size = _CELLS_AT_ONCE * (1 if min_freq < FREQUENT else 2)
        fetched = (
            self._read(unit, methodcaller("cell_parts", *words, Needed(min(min_freq, FREQUENT))))
            for words in word_ranges(self.frequency(unit), self.summary.matches, size)
        )
        return in_threads(lambda parts: np.concatenate(parts()), fetched)

    def prepare_slots(self, unit: Unit) -> None:
        self._read(unit, lambda stack: None)

    def _read(self, unit: Unit, read: Callable[[Stack | EarlierStack], T]) -> T:
        for _ in range(3):
            try:
                return read(_stack_of(self, unit))
            except Merged:
                _stack_of.clear()
        raise _replaced()

    def pairs(self, unit: Unit, min_freq: int = 1, key: str = "") -> Iterator[Cells]:
        """Each pair once, under its base: at least those with a cofreq of `min_freq`, of one type or all."""
        wanted = np.array([each.role == "base" and key in ("", each.type.key) for each in self.columns], bool)
        return (cells.compress(wanted.take(cells[:, COLUMN]), axis=0) for cells in self.scan(unit, min_freq))

    def page_in_blocks(self) -> None:
        """Has PostgreSQL read those that most sketches need. It takes a thread of its own."""
        query = (
            "SELECT sum(get_byte(frequent, 0)) FROM collocations_block JOIN collocations_build_layers "
            "USING (layer_id) WHERE build_id = %s AND unit = 0"
        )
        with suppress(OperationalError), closing(connection):
            sql.execute(query, [self.build_id])

    def contingency(self, cells: Cells, unit: Unit, *, spread: bool = False) -> Table:

        sizes = self.sizes(unit)[int(spread)]
        o11, r1, c1 = (cells[:, column] for column in TABLE_FIELDS[spread])
        sample = samples(cells)
        return Table.of(o11, r1, c1, sizes[sample], self.of_objects[sample])


@derived
def _stack_of(tables: Tables, unit: Unit) -> Stack | EarlierStack:
    query = (
        "SELECT layer.id FROM collocations_build build "
        "LEFT JOIN collocations_build_layers link ON link.build_id = build.id "
        "LEFT JOIN collocations_layer layer ON layer.id = link.layer_id "
        "WHERE build.id = %s ORDER BY layer.matches DESC, layer.id"
    )
    if not (layers := [layer for (layer,) in sql.execute(query, [tables.build_id])]):
        raise _replaced()
    if layers == [None]:
        return EarlierStack(tables.build_id, unit)
    digest = xxhash.xxh3_64_hexdigest(np.array(layers).tobytes())
    return Stack(layers, unit, _slots(tables, unit, digest, layers=layers))


@stored("slots", format=1)
def _slots(tables: Tables, unit: Unit, digest: str, *, layers: list[int]) -> Slots:
    return slots_of(layers, unit, tables.vocabulary, tables.summary)


def _replaced() -> UserError:
    return UserError("The database was rebuilt or deleted meanwhile. Try again.")


def built_databases(corpus: Corpus) -> list[str]:
    query = "SELECT name FROM collocations_database WHERE corpus_id = %s AND build_id IS NOT NULL ORDER BY id"
    return [name for (name,) in sql.execute(query, [corpus.pk], prepare=True)]


def open_tables(corpus: Corpus, database: str) -> Tables:
    rows = sql.execute(
        "SELECT version.key, build.key FROM collocations_database base "
        "LEFT JOIN collocations_build build ON build.id = base.build_id "
        "LEFT JOIN corpora_version version ON version.id = build.version_id "
        "WHERE base.corpus_id = %s AND base.name = %s",
        [corpus.pk, clean(database)],
        prepare=True,
    )
    if rows and rows[0][0]:
        tables = _tables(Scope(*rows[0]))
        read_ahead(tables.key, tables.page_in_blocks)
        return tables
    if rows:
        raise NotBuilt(f"The database “{clean(database)}” is not built yet. Try again when it is ready.")
    if corpus.version_id is None:
        raise NotBuilt("This corpus has no parsed texts yet. Add some, or wait until they are ready.")
    raise no_such_database(corpus, database)


def no_such_database(corpus: Corpus, name: str) -> UserError:
    names = ", ".join(corpus.databases.order_by("name").values_list("name", flat=True))
    remedy = f"Its databases are: {names}." if names else "It gets one as soon as it has texts."
    return UserError(f"The corpus has no database “{clean(name)}”. {remedy}")


def tables_of(key: UUID) -> Tables:
    """The tables of the build with this key."""
    for version_key in Build.objects.filter(key=key).values_list("version__key", flat=True):
        return _tables(Scope(version_key, key))
    raise _replaced()


@derived
def _tables(scope: Scope) -> Tables:
    query = "SELECT id, key, corpus_id, tokens, grammar, summary FROM collocations_build WHERE key = %s"
    if not (rows := sql.execute(query, [scope.build])):
        raise _replaced()
    build_id, key, corpus_id, tokens, toml, packed = rows[0]
    grammar, summary = parse_grammar(toml), unpack(Summary, packed)
    vocabulary = versions.vocabulary(scope.version)
    return Tables(build_id, key, corpus_id, scope.version, tokens, grammar, summary, vocabulary)
