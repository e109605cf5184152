"""What a worker prepares after a build. Whatever it has not got to is made on first use."""

from collections.abc import Iterator

import numpy as np

from collocations.counting.blocks import COLUMN, FREQUENT, owners, partners
from collocations.counting.pairs import COFREQ
from collocations.databases.match_index import follow, links, match_count, pair_hits, pair_postings
from collocations.databases.tables import Tables, tables_of
from collocations.models import Build
from collocations.queries.longer import extensions
from collocations.queries.longer.chains import Chain, Step
from collocations.queries.longer.extensions import count_extensions, storage_key
from collocations.queries.longer.models import StoredExtensions
from collocations.queries.patterns import pattern_postings
from collocations.queries.sketch.sketch import shown_columns
from collocations.queries.wordings.habits import norms
from collocations.queries.wordings.wordings import kinds_of
from corpora.base.arrays import Array
from corpora.base.errors import UserError
from corpora.jobs.queue import Progress
from corpora.models import Job
from corpora.store.packing import pack
from corpora.store.vocabulary import UNITS, Unit

# Wide windows have many times more matches than trees. Their index waits until someone wants it.
_MOST_MATCHES_PER_TOKEN = 1.5
_STORED_BYTES_PER_TOKEN = 1


def usage_job(job: Job, progress: Progress) -> None:
    key = Build.objects.filter(pk=job.subject, retired=None).values_list("key", flat=True).first()
    if key is None:
        return
    tables = tables_of(key)
    kinds_of(tables.version_key)
    for done, unit in enumerate(UNITS):
        progress(0.1 * done)
        pattern_postings(tables.version_key, unit)
    if match_count(tables) > _MOST_MATCHES_PER_TOKEN * tables.tokens:
        return
    progress(0.3)
    links(tables)
    norms(tables)
    for done, unit in enumerate(UNITS):
        progress(0.7 + 0.15 * done)
        pair_postings(tables, unit)
        store_extensions(tables, unit)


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
        chain = Chain(tables, unit, int(owners(cell)[0]), (Step(0, column, int(partners(cell)[0])),))
        for name, data in _counted(chain, pair_hits(tables, cell, unit)[0][:, :: -1 if column & 1 else 1]):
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
        longer = Chain(chain.tables, chain.unit, chain.headword, (*chain.steps, step))
        yield from _counted(longer, np.column_stack([hits.take(origin, axis=0), other]))
