"""What the learned ranker knows about a pair: measures, dispersion, distance, fixedness and its words."""

from dataclasses import dataclass

import numpy as np

from collocations.counting.blocks import Cells, samples
from collocations.counting.pairs import BASE, BEFORE, COLLOCATE, DISTANCE, TEXTS
from collocations.databases.tables import Tables
from collocations.scoring.learned import Pairs
from collocations.scoring.measures import default_measure, find_measure
from corpora.base.arrays import Array, Strings, buffers_of, to_numpy
from corpora.base.tags import UPOS
from corpora.store.vocabulary import Unit

_PROPN = UPOS.index("PROPN")
VECTOR_STEPS = 127


@dataclass(frozen=True)
class Terms:
    """A model's words and types. It names them by spelling and key, so that it outlives a rebuild."""

    types: list[str]
    spellings: Strings
    vectors: Array  # int8, per spelling; of length VECTOR_STEPS, or 0


class Describer:
    """Describes the cells of one build in a model's terms. Unknown words and types share the last number."""

    def __init__(self, tables: Tables, unit: Unit, terms: Terms) -> None:
        import pyarrow.compute as pc

        self._tables, self._unit, vocabulary = tables, unit, tables.vocabulary
        found = pc.index_in(vocabulary.spellings, value_set=terms.spellings)
        rows = np.full(len(found), len(terms.spellings), np.int64)
        rows[to_numpy(found.is_valid())] = to_numpy(found.drop_null())
        self._row = rows[vocabulary.spelling_id]
        numbers = {key: number for number, key in enumerate(terms.types)}
        self._kind = np.array([numbers.get(each.type.key, len(numbers)) for each in tables.samples], np.int64)
        self._length = np.diff(buffers_of(vocabulary.spellings)[0]).clip(1)[vocabulary.spelling_id]
        self.vectors = np.pad(terms.vectors, ((0, 1), (0, 0))).astype(np.float32) / VECTOR_STEPS

    def pairs(self, cells: Cells) -> Pairs:
        tables, words = self._tables, cells[:, [BASE, COLLOCATE]].T.astype(np.intp)
        tokens, spread = (tables.contingency(cells, self._unit, spread=each) for each in (False, True))
        measure, by_spread = find_measure(default_measure(tables.tokens))
        default = measure.formula(spread if by_spread else tokens)
        rows, frequency = self._row[words], tables.frequency(self._unit)[words]
        before = cells[:, BEFORE] / tokens.o11
        multiplicative = (
            # Frequency and attraction.
            spread.o11,
            spread.r1,
            spread.c1,
            spread.o11 / spread.e11,
            spread.o11 / (spread.r1 + spread.c1),
            # Dispersion: how far the pair, and each word, comes in bursts.
            tokens.o11,
            cells[:, TEXTS],
            tokens.o11 / spread.o11,
            tokens.r1 / spread.r1,
            tokens.c1 / spread.c1,
            # How much of each word's use lies outside this type.
            frequency[0] / tokens.r1,
            frequency[1] / tokens.c1,
            np.maximum(cells[:, DISTANCE] / tokens.o11, 1),
            *self._length[words],
        )
        features = np.vstack(
            [
                np.arcsinh(default),
                np.log(np.array(multiplicative)),
                before,
                abs(before - 0.5),  # how fixed the order is
                tables.vocabulary.tag[words] == _PROPN,
                np.einsum("ij,ij->i", self.vectors[rows[0]], self.vectors[rows[1]]),
            ]
        )
        kind = self._kind[samples(cells)]
        return Pairs(features.T, kind, rows, np.array([spread.r1, spread.c1]), spread.o11, default)
