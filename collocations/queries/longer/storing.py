"""Counts the longer collocations of those with too many hits to count while someone waits."""

from collections.abc import Iterator

import numpy as np

from collocations.counting.blocks import COLUMN, FREQUENT, owners, partners
from collocations.counting.columns import side_of
from collocations.counting.pairs import COFREQ
from collocations.databases.match_index import follow, pair_hits
from collocations.databases.tables import Tables
from collocations.queries.longer import extensions
from collocations.queries.longer.chains import Chain, Step
from collocations.queries.longer.extensions import count_extensions, storage_key
from collocations.queries.longer.models import StoredExtensions
from collocations.queries.words.headword import Headword
from collocations.queries.words.wanted_columns import shown_columns
from corpora.base.arrays import Array
from corpora.base.errors import UserError
from corpora.store.packing import pack
from corpora.store.vocabulary import Unit

_STORED_BYTES_PER_TOKEN = 1


def store_extensions(tables: Tables, unit: Unit) -> None:
    """For the collocations with many hits, from the commonest down, while there is room."""
    found = [
        cells[(cells[:, COFREQ] >= extensions.MANY_HITS) & shown_columns(tables)[cells[:, COLUMN]]]
        for cells in tables.scan(unit, min(FREQUENT, extensions.MANY_HITS))
    ]
    if not found:
        return
    cells, room = np.concatenate(found), _STORED_BYTES_PER_TOKEN * max(tables.tokens, 100_000)
    for cell in cells[np.argsort(~cells[:, COFREQ], kind="stable"), None]:
        column = int(cell[0, COLUMN])
        headword = Headword.of_word(tables, int(owners(cell)[0]), unit)
        chain = Chain(headword, headword.head, (Step(0, column, int(partners(cell)[0])),))
        for name, data in _counted(
            chain, pair_hits(tables, cell, unit)[0][:, :: -1 if side_of(column) else 1]
        ):
            if (room := room - len(data)) < 0:
                return
            row = StoredExtensions(build_id=tables.build_id, chain=name, extensions=data)
            StoredExtensions.objects.bulk_create([row], ignore_conflicts=True)


def _counted(chain: Chain, hits: Array) -> Iterator[tuple[str, bytes]]:
    """The collocation, and the longer ones that still have many hits."""
    try:
        counted = count_extensions(chain, hits)
    except UserError:
        return  # Its page says why.
    yield storage_key(chain), pack(counted)
    many = counted.rows[:, counted.rows[extensions.COFREQ] >= extensions.MANY_HITS]
    for step in map(Step._make, many[: extensions.COFREQ].T.tolist() if len(chain.steps) < 3 else []):
        other, origin = follow(chain.tables, hits[:, step.slot], step.column, step.word, chain.unit)
        longer = Chain(chain.headword, chain.first, (*chain.steps, step))
        yield from _counted(longer, np.column_stack([hits.take(origin, axis=0), other]))
