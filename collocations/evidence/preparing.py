"""Makes the concordance's caches before anyone waits for them."""

from collocations.evidence.traits import traits
from collocations.models import Build
from corpora.jobs.queue import Progress
from corpora.models import Job
from corpora.store.postings import postings
from corpora.store.vocabulary import UNITS


def postings_job(job: Job, progress: Progress) -> None:
    for key in Build.objects.filter(pk=job.subject, retired=None).values_list("version__key", flat=True):
        traits(key)
        for done, unit in enumerate(UNITS):
            progress(done / len(UNITS))
            postings(key, unit)
