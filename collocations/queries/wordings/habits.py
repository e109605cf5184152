"""What a collocation does in most of its hits, and significantly more often than one would expect."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from collocations.counting.blocks import COLUMN, Cells, owners, partners
from collocations.counting.columns import column_of, sample_of, side_of
from collocations.counting.pairs import COFREQ
from collocations.databases.match_index import evenly, links_of
from collocations.databases.tables import Tables
from collocations.queries.pattern_index import FEATURES, features_at
from collocations.queries.patterns import SIGNIFICANT
from collocations.queries.wordings.genres import genre_fields, texts_at
from corpora.base.arrays import Array, run_starts
from corpora.base.tags import UPOS
from corpora.library.postings import postings
from corpora.store.cache import stored
from corpora.store.vocabulary import Unit

# Each feature's label, and the least share of the hits.
_HABITS = {
    "plural": ("usually plural", 0.85),
    "passive": ("usually passive", 0.7),
    "negated": ("mostly negated", 0.6),
    "reflexive": ("reflexive", 0.7),
}
_ORDER_SHARE, _NEIGHBOUR_SHARE, _GENRE_SHARE = 0.9, 0.7, 0.7
_LEAST_HITS, _LEAST_TEXTS, _LEAST_LEAD = 4, 4, 0.2
_HEADWORD_TOKENS, _CORPUS_TOKENS = 1000, 500_000  # the samples behind the expected shares
_PRIOR = 3  # the prior's weight, in tokens


@dataclass(frozen=True, slots=True)
class Habit:
    kind: str  # plural, passive, negated, reflexive, order or genre
    label: str
    subject: str  # the word that has it or that comes first, or the metadata field
    share: float  # of the hits that were read
    expected: float
    read: int

    @property
    def explanation(self) -> str:
        subject = self.subject if self.kind == "genre" else f"“{self.subject}”"
        shares = f"{percent(self.share)} of {self.read} hits, against {percent(self.expected)} expected"
        return f"{subject}{' first' * (self.kind == 'order')}: {shares}"


def percent(share: float) -> str:
    return "<0.1%" if 0 < share < 0.001 else f"{share:.{0 if share >= 0.0995 or not share else 1}%}"


@dataclass(frozen=True)
class Norms:
    """Per column: how pairs of its type behave."""

    features: Array  # per feature, the share of the column's own words that have it
    first: Array  # the share in which they come first
    pairs: Array  # the type's
    anywhere: Array  # per feature and not per column: its share in all types


@dataclass(frozen=True)
class SampledHits:
    """Some hits of several collocations of one headword, which has the first slot."""

    hits: Array  # rows of token positions, by slot, in the order of collocations and then of sentences
    group: Array  # each hit's collocation
    # Per collocation.
    words: Array  # by slot
    columns: Array  # by slot: that of a link which the word has
    cofreq: Array


def habits_of(tables: Tables, sample: SampledHits, unit: Unit) -> list[list[Habit]]:
    """For each collocation."""
    habits: list[list[Habit]] = [[] for _ in sample.cofreq]
    if not len(sample.hits):
        return habits
    finder = _Finder(tables, sample, unit)
    for group, habit in (*finder.features(), *finder.order(), *finder.genres()):
        # Fields such as genre and source tend to say the same.
        if all(each.kind != habit.kind for each in habits[group]):
            habits[group].append(habit)
    return habits


def habits_of_pairs(tables: Tables, cells: Cells, hits: Array, cell: Array, unit: Unit) -> list[list[Habit]]:
    """For each of these cells of one word. `hits` begin with the base and the collocate."""
    column = cells[:, COLUMN].astype(np.int64)
    sample = SampledHits(
        np.where(side_of(column).take(cell)[:, None], hits[:, 1::-1], hits[:, :2]),
        cell,
        np.stack([owners(cells), partners(cells)], axis=1),
        np.stack([column, tables.facing[column]], axis=1),
        cells[:, COFREQ].astype(np.int64),
    )
    return habits_of(tables, sample, unit)


@stored("habit-norms", format=2)
def norms(tables: Tables) -> Norms:
    positions = evenly(np.array([len(tables.index.tokens)]), _CORPUS_TOKENS)[0]
    origin, column, offset = links_of(tables, positions)
    kind = column_of(tables.sample_type[:, None], np.arange(2)).reshape(-1)  # as if no type were split
    kinds, features = kind.take(column), _features_at(tables, positions.take(origin))
    counts = [np.bincount(kinds, each, 2 * len(tables.types)) for each in (*features, offset > 0)]
    shares = (np.array(counts) + 0.5) / (np.bincount(kinds, minlength=2 * len(tables.types)) + 1)
    pairs = np.bincount(tables.sample_type, tables.sizes("lemma")[0]).take(sample_of(kind))
    return Norms(shares[:-1, kind], shares[-1, kind], pairs, (features.sum(axis=1) + 0.5) / (len(origin) + 1))


def _features_at(tables: Tables, positions: Array) -> Array:
    """One row for each feature."""
    bits = features_at(tables.version_key, positions)
    return bits >> np.arange(len(FEATURES), dtype=np.uint8)[:, None] & 1


def _marked(share: Array, expected: Array, trials: Array, least: float) -> Array:
    """The collocations whose share is high, and too far above the expected one for chance."""
    rows = np.flatnonzero((share >= least) & (share >= expected + _LEAST_LEAD) & (trials >= _LEAST_HITS))
    seen, due = share[rows].clip(max=1 - 1e-9), expected[rows].clip(min=1e-9)
    divergence = seen * np.log(seen / due) + (1 - seen) * np.log((1 - seen) / (1 - due))
    return rows[2 * trials[rows] * divergence >= SIGNIFICANT]


class _Finder:
    def __init__(self, tables: Tables, sample: SampledHits, unit: Unit) -> None:
        self._tables, self._sample, self._unit, self._norms = tables, sample, unit, norms(tables)
        self._read = np.bincount(sample.group, minlength=len(sample.cofreq))
        headword = postings(tables.version_key, unit).positions(sample.words[0, 0])
        self._frequency = len(headword)
        self._headword = headword.take(evenly(np.array([len(headword)]), _HEADWORD_TOKENS)[0]).astype(
            np.int64
        )

    def _share(self, holds: Array) -> Array:
        return np.bincount(self._sample.group, holds, len(self._read)) / self._read.clip(min=1)

    def _elsewhere(self, overall: Array, total: Array | int, share: Array, prior: Array | float) -> Array:
        """A share among `total` tokens, without the collocation's own. With few left, it tends to `prior`."""
        others = (total - self._sample.cofreq).clip(min=0)
        having = (overall * total - share * self._sample.cofreq).clip(0, others)
        return (having + _PRIOR * prior) / (others + _PRIOR)

    def _with_headword(self, general: Array, headword: Array, share: Array) -> Array:
        """What the headword does elsewhere too is no habit of the collocation."""
        return np.maximum(general, self._elsewhere(headword, self._frequency, share, general))

    def _habit(self, kind: str, label: str, subject: str, share: Array, expected: Array, row: int) -> Habit:
        return Habit(kind, label, subject, float(share[row]), float(expected[row]), int(self._read[row]))

    def _words(self, rows: Array, slot: int) -> Iterator[tuple[int, str]]:
        shown = self._tables.vocabulary.shown(self._sample.words[rows, slot], self._unit) if len(rows) else []
        return zip(rows.tolist(), shown, strict=True)

    def _partners(self) -> tuple[Array, Array]:
        """Of the headword's partners in the first pair's column: each feature's share, and their number."""
        wanted, size = self._sample.columns[:, 0], len(self._norms.pairs)
        origin, column, offset = links_of(self._tables, self._headword)
        features = _features_at(self._tables, self._headword.take(origin) + offset)
        seen = np.bincount(column, minlength=size).take(wanted)
        having = np.array([np.bincount(column, each, size).take(wanted) for each in features])
        return having / seen.clip(min=1), seen * self._frequency / len(self._headword)

    def features(self) -> Iterator[tuple[int, Habit]]:
        headword = _features_at(self._tables, self._headword).mean(axis=1)
        of_partners, partner_count = self._partners()
        for slot, positions in enumerate(self._sample.hits.T):
            for number, holds in enumerate(_features_at(self._tables, positions)):
                kind = FEATURES[number]
                if kind == "plural" and self._unit == "form":
                    continue  # A form shows its number.
                share, column = self._share(holds), self._sample.columns[:, slot]
                usual, pairs = self._norms.features[number, column], self._norms.pairs[column]
                expected = self._elsewhere(usual, pairs, share, self._norms.anywhere[number])
                if slot == 0:
                    expected = self._with_headword(expected, headword[number], share)
                elif slot == 1:  # Nor is what all its partners do: "people are likely", "women are likely".
                    others = self._elsewhere(of_partners[number], partner_count, share, expected)
                    expected = np.maximum(expected, others)
                label, least = _HABITS[kind]
                for row, word in self._words(_marked(share, expected, self._read, least), slot):
                    yield row, self._habit(kind, label, word, share, expected, row)

    def order(self) -> Iterator[tuple[int, Habit]]:
        """Of two conjuncts, or of neighbours that turn their type's order round, as "grand homme" does."""
        hits, columns, tables = self._sample.hits, self._sample.columns, self._tables
        if hits.shape[1] > 2:
            return
        usual, symmetric = self._norms.first.take(columns[:, 0]), columns[:, 0] == columns[:, 1]
        # A verb's place follows from its clause.
        neighbours = (tables.vocabulary.tag.take(self._sample.words) != UPOS.index("VERB")).all(axis=1)
        neighbours &= self._share(abs(hits[:, 0] - hits[:, 1]) == 1) >= _NEIGHBOUR_SHARE
        for slot in range(2):
            share, expected = self._share(hits[:, slot] < hits[:, 1 - slot]), 1 - usual if slot else usual
            rows = _marked(share, expected, self._read, _ORDER_SHARE)
            for row, word in self._words(rows[(symmetric | neighbours & (expected < 0.5))[rows]], slot):
                yield row, self._habit("order", "fixed order", word, share, expected, row)

    def genres(self) -> Iterator[tuple[int, Habit]]:
        fields, group, size = genre_fields(self._tables), self._sample.group, len(self._read)
        if not fields:
            return
        text, headword = (texts_at(self._tables, at) for at in (self._sample.hits[:, 0], self._headword))
        # The hits in one text are not independent.
        texts = np.bincount(group.take(run_starts(group << 32 | text)), minlength=size)
        for genres in fields:
            values = len(genres.names)
            counts = np.bincount(group * values + genres.of_text.take(text), minlength=size * values)
            value = counts.reshape(size, values).argmax(axis=1)
            share = counts.take(np.arange(size) * values + value) / self._read.clip(min=1)
            own = np.bincount(genres.of_text.take(headword), minlength=values) / len(headword)
            expected = self._with_headword(genres.shares.take(value), own.take(value), share)
            for row in _marked(share, expected, texts * (texts >= _LEAST_TEXTS), _GENRE_SHARE).tolist():
                if name := genres.names[value[row]]:
                    yield row, self._habit("genre", f"mostly in {name}", genres.field, share, expected, row)
