"""Links two corpora, and keeps their links in step with their texts."""

from django.db import transaction

from corpora.base.errors import UserError
from corpora.jobs.queue import Progress, enqueue, lease_for
from corpora.models import Corpus, Job
from corpora.parallel.by_ids import links_by_ids
from corpora.parallel.links import alignments_of, renew
from corpora.parallel.models import Alignment, TextPair
from corpora.parallel.sides import Side


@transaction.atomic
def link(corpus: Corpus, other: Corpus) -> Alignment:
    """A job finds the links."""
    if corpus.pk == other.pk:
        raise UserError("A corpus cannot be its own translation. Choose another.")
    older, newer = sorted([corpus, other], key=lambda each: each.pk)
    alignment, _ = Alignment.objects.get_or_create(corpus=older, other=newer)
    _enqueue(alignment)
    return alignment


def _enqueue(alignment: Alignment) -> None:
    enqueue(
        "link", alignment.corpus_id, alignment.pk, lease=lease_for(f"link {alignment.pk}"), essential=False
    )


def follow_corpus(corpus: Corpus) -> None:
    for alignment in alignments_of(corpus):
        _enqueue(alignment)


def follow_removal(corpus: Corpus, **_: object) -> None:
    renew(alignments_of(corpus))


def link_job(job: Job, progress: Progress) -> None:
    alignments = Alignment.objects.filter(pk=job.subject)
    alignment = alignments.first()
    if not (alignment and alignment.corpus.version and alignment.other.version):
        return
    found = links_by_ids(
        Side(alignment.corpus, alignment.corpus.version), Side(alignment.other, alignment.other.version)
    )
    alignment.pairs.all().delete()
    TextPair.objects.bulk_create(
        TextPair(
            alignment=alignment,
            text=text.first_self,
            other_text=other.first_self,
            made_for=[text.id, text.size, other.id, other.size],
            method="ids",
            links=links.tobytes(),
        )
        for (text, other), links in found.items()
    )
    renew(alignments)
