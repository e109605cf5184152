"""The metadata fields that sort a corpus's texts into a few kinds, such as genres."""

from dataclasses import dataclass
from uuid import UUID

import numpy as np

from collocations.databases.slices import metadata_revision
from collocations.databases.tables import Tables
from collocations.queries.hits.texts import counted_tokens, text_bounds, text_values
from corpora.base.arrays import Array
from corpora.library import metadata
from corpora.store.cache import derived

_MOST_VALUES, _MOST_FIELDS = 40, 8


@dataclass(frozen=True)
class Genres:
    field: str
    names: list[str]  # "" for the texts without the field
    of_text: Array
    shares: Array  # of the tokens that were counted


def genre_fields(tables: Tables) -> list[Genres]:
    return _genre_fields(tables, metadata_revision(tables.corpus_id))


@derived
def _genre_fields(tables: Tables, revision: UUID | None) -> list[Genres]:
    found: list[Genres] = []
    few = [field for field in metadata.fields(tables.corpus_id, 1) if field.distinct <= _MOST_VALUES]
    for field in sorted(few, key=lambda field: field.distinct):
        names, of_text = text_values(tables, field.key)
        tokens = np.bincount(of_text, counted_tokens(tables), len(names))
        if np.count_nonzero(tokens) > 1:
            found.append(Genres(field.key, names, of_text, tokens / tokens.sum()))
        if len(found) == _MOST_FIELDS:
            break
    return found


def texts_at(tables: Tables, positions: Array) -> Array:
    return text_bounds(tables).searchsorted(positions, "right") - 1
