"""How a list is set against a reference."""

from typing import Literal

import numpy as np
from pydantic import Field

from collocations.databases.tables import Tables
from collocations.queries.options import Conditions, Slicing
from collocations.queries.sources import Source
from collocations.scoring.contingency import Table
from collocations.scoring.measures import MEASURES
from corpora.base.arrays import Array
from corpora.base.options import Text

Keyness = Literal["log-likelihood", "ratio"]
_SIGNIFICANT = 3.84  # G² at p = 0.05


class Compared(Slicing):
    against: Text = Field(default="", description="The reference: CORPUS or CORPUS/DATABASE.")
    against_where: Conditions = Field(
        default=[], description="The slice to compare with: of `against`, or else of the same database."
    )


def reference(source: Source, options: Compared) -> Tables | None:
    return other.tables if (other := source.other(options.against, options.against_where)) else None


def per_million(frequency: Array, tokens: int) -> Array:
    return frequency * 1e6 / max(tokens, 1)


def keyness(key: Keyness, frequency: Array, tokens: int, other_frequency: Array, other_tokens: int) -> Array:
    if key == "ratio":  # Adding 1 keeps a word that the other side lacks from scoring without bound.
        return (per_million(frequency, tokens) + 1) / (per_million(other_frequency, other_tokens) + 1)
    table = Table.of(frequency, frequency * 1.0 + other_frequency, tokens, tokens + other_tokens)
    return MEASURES[key].formula(table)


def key_rows(key: Keyness, frequency: Array, tokens: int, other_frequency: Array, other_tokens: int) -> Array:
    """Those that are significantly commoner here, the best first."""
    rows = np.flatnonzero(
        keyness("log-likelihood", frequency, tokens, other_frequency, other_tokens) >= _SIGNIFICANT
    )
    scores = keyness(key, frequency[rows], tokens, other_frequency[rows], other_tokens)
    return rows[np.argsort(-scores, kind="stable")]


def kept_with(tables: Tables, other: Tables | None) -> tuple[Tables, str]:
    """The scope and the name for storing a comparison. It goes with a slice, since their room is bounded."""
    sides = (each.key.hex[:16] + getattr(each, "cache_part", "")[:16] for each in (tables, other) if each)
    return other if other and other is not other.whole else tables, "-".join(sides)
