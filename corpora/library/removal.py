"""Removing texts, unfinished work and whole corpora."""

from contextlib import suppress
from functools import partial
from itertools import islice

import numpy as np
from django.db import transaction
from django.db.models import Q, QuerySet, RestrictedError

from corpora.base import sql
from corpora.jobs.leases import seize
from corpora.jobs.queue import INTAKE, Progress, enqueue_publishing
from corpora.library.combining import take_out
from corpora.library.field_types import questions, understand
from corpora.library.parts import check_own_texts, combinations_of, parts_of
from corpora.library.revisions import take_turn
from corpora.library.signals import texts_removed
from corpora.library.versions import Contents, contents_of, enqueue_tidying, kept_text_ids
from corpora.models import Corpus, File, Job, Original, RemovedText, Text, Version
from corpora.store import cache
from corpora.store.chunks import among, chunk_parts, read_chunks, store_annotation
from corpora.store.fingerprints import fingerprints
from corpora.store.packing import pack, unpack

# A later self that is still being parsed holds the same sentences, so it goes too.
_REMOVE = """
    WITH gone AS (
        UPDATE corpora_text text SET removed = true FROM corpora_text chosen
        WHERE chosen.id = ANY(%(ids)s::bigint[]) AND text.corpus_id = %(corpus)s AND NOT text.removed
          AND coalesce(text.first_self, text.id) = coalesce(chosen.first_self, chosen.id)
          AND text.id >= chosen.id
        RETURNING text.*)
    INSERT INTO corpora_removedtext (id, corpus_id, file_id, number, name)
    SELECT id, corpus_id, file_id, number, name FROM gone RETURNING id, file_id, name
"""


@transaction.atomic
def remove_texts(corpus: Corpus, texts: QuerySet[Text]) -> int:
    """Nobody can read them from now on. They are erased once the databases have rebuilt themselves."""
    check_own_texts(corpus)
    take_turn(corpus)  # Later selves that are just being recorded must be seen.
    chosen = list(texts.filter(corpus=corpus, removed=False).values_list("pk", "first_self"))
    if not (gone := sql.execute(_REMOVE, {"ids": [pk for pk, _ in chosen], "corpus": corpus.pk})):
        return 0
    ids, files, names = map(set, zip(*gone, strict=True))
    # Databases that are not rebuilt yet may still serve their earlier selves.
    firsts = {first for _, first in chosen if first}
    corpus.texts.filter(Q(pk__in=firsts) | Q(first_self__in=firsts), replaced=True).update(replaced=False)
    File.objects.filter(pk__in=files).exclude(texts__removed=False).update(problems=[], notes=[])
    texts_removed.send(Corpus, corpus=corpus, ids=ids | firsts, names=names)
    enqueue_publishing(corpus.pk, after_intake=False)
    enqueue_tidying(corpus.pk)
    return len(gone)


def _take_fingerprints(corpus: Corpus, progress: Progress) -> None:
    lacking = list(corpus.removed_texts.filter(fingerprint=None).values_list("pk", flat=True))
    taken = fingerprints(corpus.pk, lacking, runs=True)
    while some := [RemovedText(pk, fingerprint=pack(found.faded())) for pk, found in islice(taken, 500)]:
        progress(0)
        RemovedText.objects.bulk_update(some, ["fingerprint"])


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
        for combination in combinations_of(corpus.pk):
            take_out(combination, corpus)
        for part in parts_of(corpus):
            enqueue_tidying(part.corpus_id)
        for key in corpus.versions.values_list("key", flat=True):
            transaction.on_commit(partial(cache.drop, key))
        corpus.delete()


def _delete_unused(versions: list[Version]) -> None:
    for version in versions:
        with suppress(RestrictedError):
            version.delete()
            transaction.on_commit(partial(cache.drop, version.key))


def tidy_job(job: Job, progress: Progress) -> None:
    """Erases files that have been read, versions that nothing uses, and texts that no version has."""
    corpus = job.corpus
    # One statement, so that an upload is never seen without the job that came with it.
    unread = corpus.jobs.filter(kind="read").values("subject")
    Original.objects.filter(upload__corpus=corpus).exclude(upload__in=unread).delete()
    # A running build locks its version. Waiting for it would hold up all changes to the texts.
    spare = corpus.versions.exclude(pk=corpus.version_id or 0).exclude(waiting=True)
    _delete_unused(list(spare.exclude(segments=[]).select_for_update(skip_locked=True)))
    # Locked before it is asked who reads them, since a new reader locks them too.
    segments = list(spare.filter(segments=[]).select_for_update(skip_locked=True))
    readers = [corpus.pk, *corpus.as_part.values_list("combination", flat=True)]
    living = Version.objects.filter(corpus__in=readers)
    read = {key for keys in living.values_list("segments", flat=True) for key in keys}
    _delete_unused([each for each in segments if each.key.hex not in read])
    if corpus.combined:
        for part in parts_of(corpus):  # They may have kept segments and texts for this combination alone.
            enqueue_tidying(part.corpus_id)
        return
    served = [
        unpack(Contents, packed).text_ids for packed in living.values_list("contents", flat=True).iterator(1)
    ]
    # Read before the kept texts, so that a text removed in between stays for the next tidying.
    removed = np.array(corpus.texts.filter(removed=True).values_list("pk", flat=True), np.int64)
    needed = np.unique(np.concatenate([kept_text_ids(corpus.pk), *served]))
    _take_fingerprints(corpus, progress)
    chunks = chunk_parts(corpus.pk, parsed=True)
    for done, (chunk_id, parts) in enumerate(chunks.items()):
        progress(done / len(chunks))
        keep = among(parts.text_ids, needed)
        if not keep.any():
            corpus.chunks.filter(pk=chunk_id).delete()
        elif not keep.all():
            store_annotation(chunk_id, *next(read_chunks([chunk_id], needed)))
    corpus.texts.filter(pk__in=np.setdiff1d(removed, needed).tolist()).delete()
    if asked := [question.field for question in questions(corpus.pk)]:  # They may be about removed texts.
        understand(take_turn(corpus).pk, asked)
    if corpus.version_id is None and not len(needed):
        Corpus.objects.filter(pk=corpus.pk).update(scheme="", rival_schemes="", labels=[])
