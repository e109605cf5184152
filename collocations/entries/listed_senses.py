"""Has the senses of the listed headwords proposed before anybody asks."""

from collocations.databases.tables import open_tables
from collocations.entries.models import Headword
from collocations.models import Build
from collocations.queries.phrases.lookup import look_up
from collocations.queries.senses.samples import stored_sample
from collocations.queries.senses.storing import prepared
from collocations.saved_views.reading import team_view
from corpora.base.errors import UserError
from corpora.jobs.queue import Progress, enqueue, lease_for
from corpora.library.corrections import corrected
from corpora.models import Corpus, Job

_KIND = "listed senses"
_CHECKED_AT_ONCE = 200


def list_lease(corpus: Corpus) -> int:
    """Jobs that work through the list take turns, or each would prepare the same word."""
    return lease_for(f"{_KIND} {corpus.pk}")


def propose_listed(corpus: Corpus, after: int = 0) -> None:
    """For the headwords with higher ids than `after`."""
    if _waiting(corpus, after):
        enqueue(_KIND, corpus.pk, after, lease=list_lease(corpus), essential=False)


def follow_build(build: Build) -> None:
    propose_listed(build.corpus)


def _waiting(corpus: Corpus, after: int) -> list[Headword]:
    listed = Headword.objects.filter(corpus=corpus, pk__gt=after).exclude(status=Headword.Status.DONE)
    return list(listed.order_by("pk")[:_CHECKED_AT_ONCE])


def listed_job(job: Job, progress: Progress) -> None:
    """It does one word and queues its successor, so that no other job waits for the whole list."""
    corpus, after = job.corpus, job.subject
    options, correct = team_view(corpus).options, corrected(corpus)
    for row in _waiting(corpus, after):
        after = row.pk
        try:
            headword = look_up(
                open_tables(corpus, options.database), *correct((row.word, row.pos)), options.unit
            )
        except UserError:
            continue  # A listed word need not be in the corpus.
        if not stored_sample(headword):
            prepared(corpus, options.database, headword)
            break
    if (
        not corpus.jobs.filter(kind=_KIND, state=Job.State.OPEN, subject__lte=after)
        .exclude(pk=job.pk)
        .exists()
    ):
        propose_listed(corpus, after)
