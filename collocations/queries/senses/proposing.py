"""Proposes a headword's senses from a sample of its uses. Only this may load the encoder."""

import time

import numpy as np
from django.conf import settings
from threadpoolctl import threadpool_limits

from collocations.queries.senses.clustering import FEWEST_USES, find_senses, layout
from collocations.queries.senses.contexts import distinct_uses, heads_of
from collocations.queries.senses.samples import Sample, graph_of
from collocations.queries.senses.sorting import Sense
from collocations.queries.senses.vectors import encoded, likeness, topics
from collocations.queries.words.headword import Headword
from corpora.base.arrays import Array
from corpora.parsers import ModelUnavailable, encoders

SAMPLED = 1000
_USUAL_VARIANCE = 0.2
# How far apart groups must be to divide a word, and then to be kept apart. Each kind of vector has its scale.
_BY_ENCODER, _BY_TOPICS = (0.33, 0.3), (0.65, 0.42)


def propose(headword: Headword) -> Sample:
    anchors, uses = distinct_uses(headword)[:, :SAMPLED]
    vectors, senses, note = np.zeros((len(uses), 0)), np.zeros(len(uses)), ""
    if len(uses) >= FEWEST_USES:
        heads, by_encoder = heads_of(headword)[uses], None
        try:
            by_encoder = _by_encoder(headword, heads)
        except ModelUnavailable as error:
            note = f"These senses come from the corpus's own vectors. {error}"
        with threadpool_limits(1):  # Sums would otherwise depend on the number of cores.
            vectors, senses = _divided(headword, heads, by_encoder)
    return Sample(
        anchors, vectors.astype(np.float16), senses.astype(np.uint8), headword.uses, time.time(), note
    )


def _by_encoder(headword: Headword, heads: Array) -> tuple[Array, Array] | None:
    if settings.ENCODER == encoders.NONE:
        return None
    return encoded(encoders.load_encoder(settings.ENCODER, settings.MODELS_DIR), headword, heads)


def _divided(headword: Headword, heads: Array, by_encoder: tuple[Array, Array] | None) -> tuple[Array, Array]:
    own = topics(headword, heads)
    likenesses, meanings, bounds = [likeness(own)], [(own, 1.0)], _BY_TOPICS
    if by_encoder:
        word, surroundings = by_encoder
        meanings = [(word, 2.0), (surroundings, 1.0)]
        # The word's own vector counts as far as it varies: much for "raise", and little for "mole".
        trust = (word.var(axis=0).sum() / _USUAL_VARIANCE) ** 2
        likenesses, bounds = [*likenesses, trust * likeness(word), likeness(surroundings)], _BY_ENCODER
    links = graph_of(headword, heads, *likenesses)
    vectors = layout(links)
    return vectors, find_senses(links, vectors, meanings, *bounds)


def senses_in(sample: Sample) -> tuple[Sense, ...]:
    numbers = np.unique(sample.senses)
    return tuple(Sense(tuple(sample.anchors[sample.senses == each].tolist())) for each in numbers)
