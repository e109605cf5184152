"""What workers prepare after a build. Whatever they have not got to is made on first use."""

from collocations.databases.tables import Tables, tables_of
from collocations.models import Build
from collocations.queries.lists.shortlist import prepare_ceilings
from collocations.queries.thesaurus.profiles import word_profiles
from corpora.jobs.queue import Progress
from corpora.models import Job
from corpora.store.vocabulary import UNITS


def _served(job: Job) -> Tables | None:
    key = Build.objects.filter(pk=job.subject, retired=None).values_list("key", flat=True).first()
    return tables_of(key) if key else None


def thesaurus_job(job: Job, progress: Progress) -> None:
    if tables := _served(job):
        word_profiles(tables)


def lists_job(job: Job, progress: Progress) -> None:
    for done, unit in enumerate(UNITS):
        progress(done / len(UNITS))
        if tables := _served(job):
            prepare_ceilings(tables, unit)
