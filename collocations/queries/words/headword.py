"""What a sketch is about: a word, a phrase, or some uses of either. Each has rows, and each row hits."""

from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b

import numpy as np

from collocations.counting.blocks import FREQUENT, Cells, Needed, owners
from collocations.counting.columns import TableColumn
from collocations.counting.pairs import COFREQ
from collocations.databases.match_index import ALL_HITS, pair_hits
from collocations.databases.tables import Tables
from collocations.queries.words.counted_rows import CountedRows, count_rows
from corpora.base.arrays import Array
from corpora.library.postings import postings
from corpora.store.cache import derived
from corpora.store.vocabulary import Unit


def are_apart(occurrences: Array) -> Array:
    """For each, whether other words stand between its own, or they stand in another order."""
    return (np.diff(occurrences, axis=1) != 1).any(axis=1)


@dataclass(frozen=True, eq=False)
class Headword:
    """All uses of one word, whose rows the tables hold."""

    tables: Tables
    unit: Unit
    head: int  # the word's id, or that of a phrase's head
    word: str  # as it is shown
    pos: str
    frequency: int
    ends_in: str | None  # a phrase's last word, if that is a preposition

    @staticmethod
    def of_word(tables: Tables, word: int, unit: Unit) -> "Headword":
        (shown,), (pos,) = tables.vocabulary.named(np.array([word]), unit)
        return Headword(tables, unit, word, shown, pos, int(tables.frequency(unit)[word]), None)

    @property
    def key(self) -> str:
        """The spelling under which the team's work is stored."""
        return self.tables.vocabulary.key(self.word)

    @property
    def occurrences(self) -> Array:
        """For each use a row of its tokens' positions, in the order of the sentences."""
        positions = postings(self.tables.version_key, self.unit).positions(self.head).astype(np.int64)
        if (chosen := self.tables.chosen) is not None:
            positions = positions[chosen.take(self.tables.sentence_of(positions))]
        return positions[:, None]

    @property
    def length(self) -> int:
        """In tokens."""
        return 1

    @property
    def uses(self) -> int:
        """How many the rows were counted in. `frequency` leaves out those apart, unless all are."""
        return self.frequency

    def is_completed_by(self, column: TableColumn) -> bool:
        """As "rely on" is by the nouns after its preposition."""
        # A column may name a case too: na + accusative.
        return bool(column.side) and (column.preposition or "").partition(" + ")[0] == self.ends_in

    def cell_parts(self, needed: Needed) -> list[Cells]:
        """The frequent rows, and then the rare ones if any are needed."""
        return self.tables.cell_parts(self.head, self.unit, needed)

    def cells(self, min_freq: int = 1, *, column: int | None = None, partners: Array | None = None) -> Cells:
        """At least the rows that are `Needed`."""
        parts = self.cell_parts(Needed(min_freq, column, partners))
        return parts[0] if len(parts) == 1 else np.concatenate(parts)

    def hits(self, cells: Cells, most: int = ALL_HITS) -> tuple[Array, Array]:
        """Rows of the positions of base, collocate and a phrase's other tokens, and each row's cell.

        A cell with more than `most` hits gives about so many, from all over the corpus.
        """
        return pair_hits(self.tables, cells, self.unit, most)

    def fitted(self, label: str) -> str:
        """A heading or pattern with ~ for the headword. For "rely on", "~ on + noun" becomes "~ + noun"."""
        if self.length > 1:
            label = label.replace(f" {self.key.split()[0]} ~", " ~")
        if self.ends_in and label.startswith("~ ") and " + " in label:
            rest = label.removeprefix(f"~ {self.ends_in} +")
            return f"~ …{label[1:]}" if rest == label else f"~ +{rest}"
        return label

    def heading(self, column: TableColumn, cells: Cells) -> str:
        """`cells` are some of the column's."""
        return column.heading(self.word)

    def narrowed(self, occurrences: Array) -> "Uses":
        """The same headword in only these of its `occurrences`, such as those of one sense."""
        frequency = int((~are_apart(occurrences)).sum()) or len(occurrences)
        return Uses(
            self.tables, self.unit, self.head, self.word, self.pos, frequency, self.ends_in, occurrences
        )


@dataclass(frozen=True, eq=False)
class Uses(Headword):
    """A headword at given places. Its rows are counted from the links of its tokens to any others."""

    tokens: Array

    @property
    def occurrences(self) -> Array:
        return self.tokens

    @property
    def length(self) -> int:
        return self.tokens.shape[1]

    @property
    def uses(self) -> int:
        return len(self.tokens)

    @cached_property
    def _rows(self) -> CountedRows:
        digest = blake2b(np.ascontiguousarray(self.tokens).data, digest_size=16).digest()
        return _counted(self.tables, self.unit, self.head, digest, occurrences=self.tokens)

    def cell_parts(self, needed: Needed) -> list[Cells]:
        cells = self._rows.cells
        frequent = cells[:, COFREQ] >= FREQUENT
        return [cells[frequent], cells[~frequent]] if needed.rare else [cells[frequent]]

    def hits(self, cells: Cells, most: int = ALL_HITS) -> tuple[Array, Array]:
        return self._rows.hits(self.tokens, cells, most)

    def heading(self, column: TableColumn, cells: Cells) -> str:
        """It names the word that has the links, unless that is the head: adjectives with role."""
        vocabulary = self.tables.vocabulary
        if vocabulary.spelling_id[self.head] not in vocabulary.spelling_id[owners(cells)]:
            return column.heading(vocabulary.shown(owners(cells[:1]), self.unit)[0])
        return self.fitted(column.heading()).replace("~", self.word)


@derived
def _counted(tables: Tables, unit: Unit, head: int, digest: bytes, *, occurrences: Array) -> CountedRows:
    return count_rows(tables, occurrences, head, unit)
