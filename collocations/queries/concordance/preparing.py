"""Makes the concordance's caches before anyone waits for them."""

from collocations.databases.tables import tables_of
from collocations.models import Build
from collocations.queries.concordance.collocates import sentence_frequency
from collocations.queries.examples.token_flags import entry_flags
from corpora.jobs.queue import Progress
from corpora.library.postings import postings
from corpora.models import Job
from corpora.store.vocabulary import UNITS


def postings_job(job: Job, progress: Progress) -> None:
    for key in Build.objects.filter(pk=job.subject, retired=None).values_list("key", flat=True):
        tables = tables_of(key)
        entry_flags(tables.version_key)
        for done, unit in enumerate(UNITS):
            progress(done / len(UNITS))
            postings(tables.version_key, unit)
            sentence_frequency(tables, unit)
