"""What a worker prepares after a build. Whatever it has not got to is made on first use."""

from collections.abc import Callable, Iterator
from functools import partial

from collocations.databases.match_index import links, pair_postings
from collocations.databases.tables import Tables, tables_of
from collocations.models import Build
from collocations.queries.citations.surroundings import surroundings
from collocations.queries.concordance.collocates import sentence_frequency
from collocations.queries.cql.letter_pairs import SPELLING_LISTS, vocabulary_pairs
from collocations.queries.drafting.behaviour import behaviour_of
from collocations.queries.examples.token_flags import entry_flags
from collocations.queries.lists.shortlist import prepare_ceilings
from collocations.queries.longer.storing import store_extensions
from collocations.queries.patterns import pattern_postings
from collocations.queries.thesaurus.profiles import word_profiles
from collocations.queries.wordings.habits import norms
from collocations.queries.wordings.wordings import kinds_of
from corpora.jobs.queue import Progress
from corpora.library.mistakes import found_mistakes
from corpora.library.postings import postings
from corpora.models import Job
from corpora.store.vocabulary import UNITS

# Wide windows have many times more matches than trees. Their index waits until someone wants it.
_MOST_MATCHES_PER_TOKEN = 1.5


def _steps(tables: Tables) -> Iterator[Callable[[], object]]:
    version = tables.version_key
    yield from (partial(make, version) for make in (entry_flags, kinds_of, surroundings))
    for unit in UNITS:
        yield from (partial(make, version, unit) for make in (postings, pattern_postings))
        yield from (
            partial(make, tables, unit) for make in (sentence_frequency, prepare_ceilings, behaviour_of)
        )
    yield from (partial(vocabulary_pairs, version, name) for name in SPELLING_LISTS)
    yield partial(found_mistakes, version)
    if tables.summary.sizes[0, 0].sum() <= _MOST_MATCHES_PER_TOKEN * tables.tokens:
        yield from (partial(make, tables) for make in (links, norms))
        for unit in UNITS:
            yield from (partial(make, tables, unit) for make in (pair_postings, store_extensions))
    # Last, since a request that makes them too would wait for this job's transaction.
    yield partial(word_profiles, tables)


def prepare_job(job: Job, progress: Progress) -> None:
    served = Build.objects.filter(pk=job.subject, retired=None)
    for key in served.values_list("key", flat=True):
        steps = list(_steps(tables_of(key)))
        for done, step in enumerate(steps):
            if not served.exists():
                return
            progress(done / len(steps))
            step()
