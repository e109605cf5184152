"""What the encoder takes a build's commonest lemmas to mean. It sharpens what their collocates say."""

from dataclasses import dataclass

import numpy as np
from django.conf import settings
from django.db import transaction

from collocations.databases.builds import seconds_to_settle
from collocations.databases.tables import Tables, tables_of
from collocations.models import Build
from collocations.queries.thesaurus.models import EncodedWords
from collocations.queries.thesaurus.profiles import word_profiles
from corpora.base.arrays import Array, positions_in
from corpora.base.word_classes import OPEN_CLASSES, tagged
from corpora.jobs.queue import Progress, enqueue
from corpora.models import Job
from corpora.parsers import ModelUnavailable, encoders
from corpora.store.cache import derived
from corpora.store.packing import pack, unpack

_MOST_WORDS, _AXES = 8000, 64
_FLOOR, _UNKNOWN = 0.1, 0.1  # Collocates still count where the encoder sees nothing in common.


@dataclass(frozen=True)
class Meanings:
    words: Array  # ascending
    vectors: Array  # int8, of length 127

    def agreement(self, some: Array, others: Array) -> Array:
        """A factor of up to 1 for the similarity of each of some lemmas with each of others."""
        rows, columns = (positions_in(self.words, each.astype(np.int64)) for each in (some, others))
        cosine = self.vectors[rows].astype(np.float32) @ self.vectors[columns].T / 127**2
        cosine = np.where((rows >= 0)[:, None] & (columns >= 0), cosine.clip(0, 1), _UNKNOWN)
        return (cosine + _FLOOR) / (1 + _FLOOR)


def meanings_of(tables: Tables) -> Meanings | None:
    """Nobody waits for them: the first to want them has a worker make them, and does without."""
    if settings.ENCODER == encoders.NONE:
        return None
    tables = tables.whole
    rows = EncodedWords.objects.filter(build=tables.build_id)
    if _meanings.is_ready(tables) or rows.exclude(meanings=None).exists():
        return _meanings(tables)
    _ask(tables.corpus_id, tables.build_id)
    return None


@derived
def _meanings(tables: Tables) -> Meanings | None:
    packed = EncodedWords.objects.filter(build=tables.build_id).values_list("meanings", flat=True).first()
    return unpack(Meanings, packed) if packed else None


@transaction.atomic
def _ask(corpus_id: int, build_id: int, delay: int = 0) -> None:
    """Once for each build."""
    if EncodedWords.objects.get_or_create(build_id=build_id)[1]:
        enqueue("meanings", corpus_id, build_id, essential=False, delay=delay)


def follow_build(build: Build) -> None:
    """A build alone is no reason for a download."""
    if settings.ENCODER != encoders.NONE and encoders.present_encoders(settings.MODELS_DIR):
        _ask(build.corpus_id, build.pk, seconds_to_settle(build))


def meanings_job(job: Job, progress: Progress) -> None:
    for key in Build.objects.filter(pk=job.subject, retired=None).values_list("key", flat=True):
        tables = tables_of(key)
        words = word_profiles(tables).words.astype(np.int64)
        words = words[tagged(tables.vocabulary.tag[words], *OPEN_CLASSES)]
        words = np.sort(words[np.argsort(~tables.frequency("lemma")[words], kind="stable")[:_MOST_WORDS]])
        if len(words) < 2:
            return
        try:
            encoder = encoders.load_encoder(settings.ENCODER, settings.MODELS_DIR)
        except ModelUnavailable:
            return  # The collocates alone will do until the next build.
        vectors = encoder.encode([(each, 0, len(each)) for each in tables.vocabulary.shown(words, "lemma")])[
            :, 1
        ]
        vectors -= vectors.mean(axis=0)
        vectors = vectors @ np.linalg.eigh(vectors.T @ vectors)[1][:, -_AXES:]
        vectors *= 127 / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9)
        packed = pack(Meanings(words, vectors.round().astype(np.int8)))
        EncodedWords.objects.filter(build=job.subject).update(meanings=packed)
