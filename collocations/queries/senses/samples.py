"""The uses from which a headword's senses were proposed, each with a vector for its meaning."""

import time
from dataclasses import dataclass

import numpy as np
from django.db.models import QuerySet

from collocations.queries.senses.contexts import Contexts, distinct_uses
from collocations.queries.senses.models import StoredSample
from collocations.queries.words.headword import Headword
from corpora.base.arrays import Array, positions_in
from corpora.store.packing import unpack

_MOST_GROWTH, _LEAST_LEFT = 1.5, 0.6
_SECONDS_UNTIL_RETRY = 24 * 3600


@dataclass(frozen=True)
class Sample:
    anchors: Array  # ascending
    vectors: Array
    senses: Array  # numbered by size
    uses: int  # that the headword had
    made: float  # when
    note: str = ""  # why the encoder could not be used


def rows_for(headword: Headword) -> QuerySet[StoredSample]:
    named = {"unit": headword.unit, "word": headword.key, "pos": headword.pos}
    return StoredSample.objects.filter(database__builds=headword.tables.build_id, **named)


def stored_sample(headword: Headword) -> Sample | None:
    """Unless the texts have changed much since, or the encoder deserves another try."""
    if not (packed := rows_for(headword).values_list("sample", flat=True).first()):
        return None
    sample = unpack(Sample, packed)
    left = (positions_in(distinct_uses(headword)[0], sample.anchors) >= 0).mean()
    is_due = sample.note and time.time() > sample.made + _SECONDS_UNTIL_RETRY
    return None if is_due or left < _LEAST_LEFT or headword.uses > _MOST_GROWTH * sample.uses else sample


def own_vectors(headword: Headword, heads: Array) -> Array:
    features = Contexts.of(headword, heads).features()
    alike = (features @ features.T).toarray()
    values, vectors = np.linalg.eigh(alike)
    return vectors[:, -16:] * np.sqrt(values[-16:].clip(0))
