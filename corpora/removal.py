"""Removing texts, unfinished work and whole corpora."""

from contextlib import suppress
from functools import partial

import numpy as np
from django.db import transaction
from django.db.models import QuerySet, RestrictedError

from corpora.jobs.leases import seize
from corpora.jobs.queue import INTAKE, Progress, enqueue_publishing
from corpora.models import Corpus, Job, Original, Text
from corpora.store import cache
from corpora.store.chunks import among, chunk_parts, read_chunks, store_annotation
from corpora.versions import contents_of, enqueue_tidying, kept_text_ids


@transaction.atomic
def remove_texts(corpus: Corpus, texts: QuerySet[Text]) -> int:
    """The databases rebuild themselves without these texts. After that the texts are erased."""
    count = texts.filter(corpus=corpus, removed=False).update(removed=True)
    if count:
        enqueue_publishing(corpus.pk, after_intake=False)
        enqueue_tidying(corpus.pk)
    return count


@transaction.atomic
def discard_unfinished(corpus: Corpus) -> None:
    """Gives up the files and texts whose reading or parsing has halted."""
    halted = corpus.jobs.filter(kind__in=INTAKE).exclude(state=Job.State.OPEN)
    jobs = list(halted.select_for_update().values_list("kind", "subject"))
    chunk_ids = {subject for kind, subject in jobs if kind == "parse"}
    unparsed = chunk_parts(corpus.pk, parsed=False)
    text_ids = {int(text) for chunk_id in chunk_ids & unparsed.keys() for text in unparsed[chunk_id].text_ids}
    if corpus.version_id is not None:
        text_ids -= set(contents_of(corpus.version_id).text_ids.tolist())
    corpus.texts.filter(pk__in=text_ids).update(removed=True)
    corpus.chunks.filter(pk__in=chunk_ids).delete()
    corpus.uploads.filter(pk__in=[subject for kind, subject in jobs if kind == "read"]).delete()
    halted.delete()
    enqueue_tidying(corpus.pk)


@transaction.atomic
def delete_corpus(corpus: Corpus) -> None:
    # Under this lock, nothing new can be committed for the corpus.
    if Corpus.objects.select_for_update().filter(pk=corpus.pk).first():
        # Running jobs hold rows that must go, and would wait for the lock above in turn.
        jobs = corpus.jobs.select_for_update().values_list("lease", "started")
        seize({lease for lease, started in jobs if started})
        for key in corpus.versions.values_list("key", flat=True):
            transaction.on_commit(partial(cache.drop, key))
        corpus.delete()


def tidy_job(job: Job, progress: Progress) -> None:
    """Erases files that have been read, versions that nothing uses, and texts that no version has."""
    corpus = job.corpus
    # One statement, so that an upload is never seen without the job that came with it.
    unread = corpus.jobs.filter(kind="read").values("subject")
    Original.objects.filter(upload__corpus=corpus).exclude(upload__in=unread).delete()
    # A running build locks its version. Waiting for it would hold up all changes to the texts.
    for version in corpus.versions.exclude(pk=corpus.version_id or 0).select_for_update(skip_locked=True):
        with suppress(RestrictedError):
            version.delete()
            transaction.on_commit(partial(cache.drop, version.key))
    served = [contents_of(version_id).text_ids for version_id in corpus.versions.values_list("pk", flat=True)]
    # Read before the kept texts, so that a text removed in between stays for the next tidying.
    removed = np.array(corpus.texts.filter(removed=True).values_list("pk", flat=True), np.int64)
    needed = np.unique(np.concatenate([kept_text_ids(corpus.pk), *served]))
    chunks = chunk_parts(corpus.pk, parsed=True)
    for done, (chunk_id, parts) in enumerate(chunks.items()):
        progress(done / len(chunks))
        keep = among(parts.text_ids, needed)
        if not keep.any():
            corpus.chunks.filter(pk=chunk_id).delete()
        elif not keep.all():
            store_annotation(chunk_id, *next(read_chunks([chunk_id], needed)))
    corpus.texts.filter(pk__in=np.setdiff1d(removed, needed).tolist()).delete()
    if corpus.version_id is None and not len(needed):
        Corpus.objects.filter(pk=corpus.pk).update(scheme="", rival_schemes="", labels=[])
