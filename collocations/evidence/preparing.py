"""Makes the concordance's caches before anyone waits for them."""

from collocations.evidence.collocates import sentence_frequency
from collocations.evidence.traits import traits
from collocations.models import Build
from collocations.tables import tables_of
from corpora.jobs.queue import Progress
from corpora.models import Job
from corpora.store.postings import postings
from corpora.store.vocabulary import UNITS


def postings_job(job: Job, progress: Progress) -> None:
    for key in Build.objects.filter(pk=job.subject, retired=None).values_list("key", flat=True):
        tables = tables_of(key)
        traits(tables.version_key)
        for done, unit in enumerate(UNITS):
            progress(done / len(UNITS))
            postings(tables.version_key, unit)
            sentence_frequency(tables, unit)
