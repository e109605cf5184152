"""The uses from which a headword's senses were proposed, each with a vector for its meaning."""

from dataclasses import dataclass

import numpy as np
from django.db.models import QuerySet

from collocations.queries.senses.contexts import Contexts
from collocations.queries.senses.models import ProposedSenses
from collocations.queries.words.headword import Headword
from corpora.base.arrays import Array
from corpora.store.packing import unpack


@dataclass(frozen=True)
class Sample:
    anchors: Array  # ascending
    vectors: Array
    senses: Array  # numbered by size
    encoder: str  # empty for the corpus's own vectors
    note: str = ""  # why the encoder was not used


def rows_for(headword: Headword) -> QuerySet[ProposedSenses]:
    return ProposedSenses.objects.filter(
        corpus_id=headword.tables.corpus_id, unit=headword.unit, word=headword.key, pos=headword.pos
    )


def stored_sample(headword: Headword) -> Sample | None:
    packed = rows_for(headword).values_list("sample", flat=True).first()
    return unpack(Sample, packed) if packed else None


def own_vectors(headword: Headword, heads: Array) -> Array:
    features = Contexts.of(headword, heads).features()
    alike = (features @ features.T).toarray()
    values, vectors = np.linalg.eigh(alike)
    return vectors[:, -16:] * np.sqrt(values[-16:].clip(0))
