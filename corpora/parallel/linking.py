"""Links two corpora, and keeps their links in step with their texts."""

import logging
import time
from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from numpy.lib.recfunctions import unstructured_to_structured

from corpora.base.arrays import Array
from corpora.base.errors import UserError
from corpora.jobs.queue import Progress, enqueue, lease_for
from corpora.library.parts import check_own_texts
from corpora.models import Corpus, Job, MetadataField
from corpora.parallel.by_ids import links_by_ids
from corpora.parallel.links import LINK, alignments_of, renew
from corpora.parallel.matching import matching_texts
from corpora.parallel.mending import carried_over
from corpora.parallel.models import Alignment, TextPair
from corpora.parallel.sides import Side, Texts, made_for
from corpora.parsers import ModelUnavailable, encoders

if TYPE_CHECKING:
    from corpora.parsers.encoder import Encoder

logger = logging.getLogger(__name__)


_SECONDS_PER_JOB = 60  # Then it stores what it has, and lets other work go first.


@transaction.atomic
def link(corpus: Corpus, other: Corpus, match_by: str | None = None) -> Alignment:
    """A job finds the links. With None for `match_by`, texts are paired as before."""
    check_own_texts(corpus)
    check_own_texts(other)
    if corpus.pk == other.pk:
        raise UserError("A corpus cannot be its own translation. Choose another.")
    if match_by and match_by not in (fields := shared_fields(corpus, other)):
        remedy = f"Choose from: {', '.join(fields)}." if fields else "Add one, or pair the texts by name."
        raise UserError(f"The two corpora do not both have the field “{match_by}”. {remedy}")
    older, newer = sorted([corpus, other], key=lambda each: each.pk)
    changes = {} if match_by is None else {"match_by": match_by}
    alignment, _ = Alignment.objects.update_or_create(corpus=older, other=newer, defaults=changes)
    _enqueue(alignment)
    return alignment


def shared_fields(corpus: Corpus, other: Corpus) -> list[str]:
    one, two = (
        MetadataField.objects.filter(corpus=each).values_list("name", flat=True) for each in (corpus, other)
    )
    return sorted({*one} & {*two})


@transaction.atomic
def align_again(alignment: Alignment) -> None:
    """The links serve until they are replaced, and the editors' mends stay."""
    alignment.pairs.exclude(method="ids").update(method="")
    _enqueue(alignment)


@transaction.atomic
def unlink(alignment: Alignment) -> None:
    jobs_of(alignment).delete()
    alignment.delete()


def jobs_of(alignment: Alignment) -> QuerySet[Job]:
    return Job.objects.filter(kind="link", corpus_id=alignment.corpus_id, subject=alignment.pk)


def _enqueue(alignment: Alignment) -> None:
    lease = lease_for(f"link {alignment.pk}")
    enqueue("link", alignment.corpus_id, alignment.pk, lease=lease, essential=False)


def follow_corpus(corpus: Corpus) -> None:
    for alignment in alignments_of(corpus):
        _enqueue(alignment)


def follow_removal(corpus: Corpus, **_: object) -> None:
    renew(alignments_of(corpus))


def sentence_encoder() -> "Encoder | None":
    if settings.ENCODER == encoders.NONE:
        return None
    try:
        return encoders.load_encoder(settings.ENCODER, settings.MODELS_DIR)
    except ModelUnavailable as error:
        logger.warning("%s Sentences are aligned by their lengths and shared words.", error)
        return None


def link_job(job: Job, progress: Progress) -> None:
    alignment = Alignment.objects.filter(pk=job.subject).first()
    if not (alignment and alignment.corpus.version and alignment.other.version):
        return
    sides = Side(alignment.corpus), Side(alignment.other)
    by_ids = links_by_ids(*sides)
    matched = matching_texts(sides, alignment.match_by, {text for texts in by_ids for text in texts})
    known = {(pair.text, pair.other_text): pair for pair in alignment.pairs.all()}

    def is_done(texts: Texts) -> bool:
        pair = known.get(_selves(texts))
        return bool(pair and pair.made_for == made_for(texts) and pair.method not in ("", "ids"))

    def report(before: int, share: float) -> None:
        progress((before + share) / len(matched))

    found = {texts: ("ids", links) for texts, links in by_ids.items()}
    due, deadline = [texts for texts in matched if not is_done(texts)], time.monotonic() + _SECONDS_PER_JOB
    encoder = sentence_encoder() if due else None
    for done, texts in enumerate(due):
        if time.monotonic() > deadline and done:
            _enqueue(alignment)
            break
        found[texts] = (
            "encoder" if encoder else "words",
            _aligned(sides, texts, encoder, partial(report, len(matched) - len(due) + done)),
        )

    # Editors take the same lock to mend a link.
    if Alignment.objects.select_for_update(no_key=True).filter(pk=alignment.pk).first():
        _store(alignment, sides, found)
        _drop_others(alignment, sides, [*by_ids, *matched])
        renew(Alignment.objects.filter(pk=alignment.pk))


def _selves(texts: Texts) -> tuple[int, int]:
    return texts[0].first_self, texts[1].first_self


def _aligned(sides: Iterable[Side], texts: Texts, encoder: "Encoder | None", progress: Progress) -> Array:
    from corpora.parallel.aligner import align  # SciPy is slow to import.

    progress(0)
    text, translation = (list(side.sentences(text)) for side, text in zip(sides, texts, strict=True))
    return unstructured_to_structured(np.column_stack(align(text, translation, encoder, progress)), LINK)


def _store(alignment: Alignment, sides: tuple[Side, Side], found: dict[Texts, tuple[str, Array]]) -> None:
    mended = {(pair.text, pair.other_text): pair for pair in alignment.pairs.exclude(mends=[])}
    pairs = (
        TextPair(
            alignment=alignment,
            text=texts[0].first_self,
            other_text=texts[1].first_self,
            made_for=made_for(texts),
            method=method,
            links=links.tobytes(),
            mends=carried_over(pair, sides, texts) if (pair := mended.get(_selves(texts))) else [],
        )
        for texts, (method, links) in found.items()
    )
    TextPair.objects.bulk_create(
        pairs,
        batch_size=500,
        update_conflicts=True,
        unique_fields=["alignment", "text", "other_text"],
        update_fields=["made_for", "method", "links", "mends"],
    )


def _drop_others(alignment: Alignment, sides: tuple[Side, Side], wanted: list[Texts]) -> None:
    """Two texts that an editor has worked on stay a pair while both are there and have no other partner."""
    keys = set(map(_selves, wanted))
    free = {text.first_self for side in sides for text in side.texts.values()}.difference(*keys)
    unwanted = [
        pair.pk
        for pair in alignment.pairs.defer("links")
        if (key := (pair.text, pair.other_text)) not in keys and not (pair.mends and free.issuperset(key))
    ]
    TextPair.objects.filter(pk__in=unwanted).delete()
