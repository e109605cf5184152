"""Adds files to a corpus: at once for a command, or through a worker for the browser."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import IO

from django.db import transaction
from django.db.models import Q

from corpora.base.errors import UserError
from corpora.intake.admission import Admission, judging, open_schemes, parser_scheme
from corpora.intake.batches import Batcher, Input
from corpora.intake.chunking import Chunker
from corpora.intake.matching import match_texts
from corpora.intake.metadata import apply_tables
from corpora.intake.originals import inputs_of, store_original
from corpora.intake.recording import record
from corpora.intake.translations import matching_lines
from corpora.jobs import queue
from corpora.jobs.leases import holding
from corpora.jobs.running import require_room
from corpora.library.field_types import understand
from corpora.library.parts import check_own_texts
from corpora.library.versions import enqueue_tidying
from corpora.models import Corpus, Job, Upload
from corpora.parsers import ParserChoice
from corpora.readers import ReadOptions
from corpora.store.chunks import among


def new_upload(corpus: Corpus, options: ReadOptions, choice: ParserChoice) -> Upload:
    check_own_texts(corpus)
    return Upload.objects.create(
        corpus=corpus, options=asdict(options), parser=choice.parser, model=choice.model
    )


def parser_of(upload: Upload) -> ParserChoice:
    return ParserChoice(upload.parser, upload.corpus.language, upload.model)


@transaction.atomic
def receive(
    corpus: Corpus, files: Iterable[tuple[str, IO[bytes]]], options: ReadOptions, choice: ParserChoice
) -> Upload:
    upload = new_upload(corpus, options, choice)
    for name, file in files:
        store_original(name, file, upload=upload)
    queue.enqueue("read", corpus.pk, upload.pk, lease=queue.corpus_lease(corpus.pk))
    return upload


def read_job(job: Job, progress: queue.Progress) -> None:
    upload = Upload.objects.get(pk=job.subject)
    _read(upload, inputs_of(upload.originals.order_by("touched", "pk")), progress)
    enqueue_tidying(job.corpus_id)  # Nobody need wait while the originals are deleted.


def read_now(
    corpus: Corpus,
    inputs: Sequence[Input],
    options: ReadOptions,
    choice: ParserChoice,
    progress: queue.Progress,
) -> Upload:
    def report(share: float) -> None:
        require_room()
        progress(share)

    require_room()
    try:
        with holding(queue.corpus_lease(corpus.pk)):
            corpus.refresh_from_db()
            upload = new_upload(corpus, options, choice)
            _read(upload, inputs, report)
    except Corpus.DoesNotExist:
        raise UserError(queue.CORPUS_DELETED) from None
    return upload


def _read(upload: Upload, inputs: Sequence[Input], progress: queue.Progress) -> None:
    """All in the caller's transaction, so an interrupted reading leaves nothing behind."""
    corpus, options = upload.corpus, ReadOptions(**upload.options)
    by_line, unmatched = matching_lines(inputs, options)
    batcher = Batcher(options, by_line)
    chunker = Chunker(upload, batcher.files)
    chunker.store(batcher.batches(inputs, progress))

    matches = match_texts(corpus.pk, batcher.files, lambda: progress(1))

    # A worker that parses an earlier upload may have set the scheme meanwhile.
    with judging(corpus.pk) as locked:
        admission = Admission(locked, parser_of(upload), batcher.files)
        admitted = record(upload, batcher.files, matches, admission, bring_back=options.bring_back)
        for name, note in unmatched.items():
            for file in upload.files.filter(name=name):
                file.notes.append(f"{name}: {note}")
                file.save(update_fields=["notes"])
        understand(corpus.pk)
        apply_tables(upload, batcher.tables)
    corpus.refresh_from_db()

    wanted = [chunk for chunk, text_ids in chunker.raw_chunks.items() if among(text_ids, admitted).any()]
    upload.chunks.filter(pk__in=chunker.raw_chunks.keys() - set(wanted)).delete()
    enqueue_parsing(corpus, wanted)
    queue.enqueue_publishing(corpus.pk)
    if len(admitted) < sum(len(file.texts) for file in batcher.files):
        enqueue_tidying(corpus.pk)


def enqueue_parsing(corpus: Corpus, chunk_ids: Iterable[int]) -> None:
    """Each upload's chunks take turns from the start, so a small one never waits behind a large one."""
    Job.objects.bulk_create(
        (
            Job(
                corpus=corpus, kind="parse", subject=chunk, lease=queue.lease_for(f"parse {chunk}"), turn=turn
            )
            for turn, chunk in enumerate(chunk_ids, start=2)
        ),
        batch_size=2000,
    )


@transaction.atomic
def cancel_intake(corpus: Corpus) -> None:
    """The texts that are finished join the corpus. The others wait until they are resumed or discarded."""
    # In this order, the parsing that a reading has queued at the last moment is cancelled too.
    for kind in queue.INTAKE:
        queue.cancel(corpus.jobs.filter(kind=kind))


@transaction.atomic
def retry(corpus: Corpus) -> int:
    if resumed := queue.resume(corpus.jobs.all()):
        queue.enqueue_publishing(corpus.pk)
    return resumed


@transaction.atomic
def use_parser(corpus: Corpus, choice: ParserChoice) -> None:
    """For the texts that still wait to be parsed, and for later ones."""
    locked = Corpus.objects.select_for_update(no_key=True).get(pk=corpus.pk)
    check_own_texts(locked)
    if (fixed := fixed_schemes(locked)) and parser_scheme(choice) not in ("", *fixed):
        return  # Its texts will be refused.
    corpus.scheme = locked.scheme if fixed else locked.scheme and parser_scheme(choice)
    corpus.parser, corpus.model = choice.parser, choice.model
    corpus.save(update_fields=["parser", "model", "scheme"])
    unparsed = Q(pk__in=corpus.chunks.filter(annotation=None).values("upload"))
    unread = Q(pk__in=corpus.jobs.filter(kind="read").values("subject"))
    corpus.uploads.filter(unparsed | unread).update(parser=choice.parser, model=choice.model)


def fixed_schemes(corpus: Corpus) -> list[str]:
    """Empty while nothing is annotated: texts that wait for one parser may still go to another."""
    annotated = corpus.version_id is not None or corpus.chunks.exclude(annotation=None).exists()
    return open_schemes(corpus) if annotated else []
