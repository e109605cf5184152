"""Applies a stored ranker when a request asks for the measure `learned`."""

from dataclasses import dataclass
from uuid import UUID

import numpy as np

from collocations.counting.blocks import Cells
from collocations.databases.tables import Tables
from collocations.queries.learned.features import Describer, Terms
from collocations.scoring.learned import Model, learned_scores
from collocations.scoring.precedents import Precedents
from corpora.base import sql
from corpora.base.arrays import Array
from corpora.base.errors import UserError
from corpora.store.cache import derived
from corpora.store.packing import unpack
from corpora.store.vocabulary import Unit

SIGNIFICANCE = 0.05
_CELLS_AT_ONCE = 4096


@dataclass(frozen=True)
class Stored:
    terms: Terms
    model: Model


@dataclass(frozen=True)
class Trial:
    """Recall at n, cross-validated, beside the default measure's on the same lists."""

    learned: float
    default: float
    p: float
    accepted: int
    rejected: int
    lists: int
    source: str
    when: str

    @property
    def gain(self) -> float:
        return self.learned - self.default

    @property
    def wins(self) -> bool:
        return self.gain > 0 and self.p < SIGNIFICANCE


class NotOffered(UserError):
    def __init__(self, unit: Unit) -> None:
        super().__init__(
            f"The measure “learned” is not offered yet for {unit}s in this database. It comes once "
            "cross-validation shows that it beats the default. Train it in the Lab, or with `collex learn`."
        )


def served_trials(corpus_id: int, database: str) -> dict[str, Trial]:
    """Per unit for which `learned` is offered."""
    rows = sql.execute(
        "SELECT unit, served FROM evaluation_ranker JOIN collocations_database base ON base.id = database_id "
        "WHERE corpus_id = %s AND name = %s AND key IS NOT NULL",
        [corpus_id, database],
        prepare=True,
    )
    return {unit: Trial(**served) for unit, served in rows}


@derived
def _loaded(tables: Tables, unit: Unit, key: UUID) -> tuple[Describer, Model, Precedents]:
    # If the model was replaced a moment ago, its successor will do.
    for (data,) in sql.execute(f"SELECT model {_RANKER}", [tables.build_id, unit]):
        stored = unpack(Stored, data)
        describer = Describer(tables, unit, stored.terms)
        return describer, stored.model, Precedents.of(stored.model.accepted, describer.vectors)
    raise NotOffered(unit)


_TAUGHT = (
    "FROM evaluation_ranker ranker JOIN collocations_build build USING (database_id) "
    "WHERE build.id = %s AND unit = %s"
)
_RANKER = f"{_TAUGHT} AND ranker.key IS NOT NULL"


def is_served(tables: Tables, unit: Unit) -> bool:
    return bool(sql.execute(f"SELECT 1 {_RANKER}", [tables.build_id, unit], prepare=True))


def is_taught(tables: Tables, unit: Unit) -> bool:
    """Whether a ranker is being kept, though it may have no model to serve yet."""
    return bool(sql.execute(f"SELECT 1 {_TAUGHT}", [tables.build_id, unit]))


def served_key(tables: Tables, unit: Unit) -> UUID:
    """It changes with the model."""
    keys = sql.execute(f"SELECT ranker.key {_RANKER}", [tables.build_id, unit], prepare=True)
    if not keys:
        raise NotOffered(unit)
    return keys[0][0]


def served_scores(tables: Tables, cells: Cells, unit: Unit) -> Array:
    describer, model, precedents = _loaded(tables, unit, served_key(tables, unit))
    scores = np.zeros(len(cells))
    for start in range(0, len(cells), _CELLS_AT_ONCE):
        some = slice(start, start + _CELLS_AT_ONCE)
        scores[some] = learned_scores(model, precedents, describer.pairs(cells[some]))
    return scores
