"""Proposes a headword's senses from a sample of its uses."""

import time

import numpy as np

from collocations.queries.senses.clustering import find_senses
from collocations.queries.senses.contexts import anchors, heads_of
from collocations.queries.senses.samples import Sample, own_vectors, stored_sample
from collocations.queries.senses.sorting import Sense
from collocations.queries.words.headword import Headword

SAMPLED = 1000


def propose(headword: Headword) -> Sample:
    # The lowest checksums are a random sample, without repeats, that changes little when texts are added.
    chosen, uses = (each[:SAMPLED] for each in np.unique(anchors(headword), return_index=True))
    vectors = own_vectors(headword, heads_of(headword)[uses])
    groups = find_senses(vectors)
    by_size = np.argsort(-np.bincount(groups), kind="stable").argsort()
    return Sample(
        chosen, vectors.astype(np.float16), by_size[groups].astype(np.uint8), headword.uses, time.time()
    )


def senses_in(sample: Sample) -> tuple[Sense, ...]:
    return tuple(
        Sense(tuple(sample.anchors[sample.senses == each].tolist())) for each in np.unique(sample.senses)
    )


def senses_now(headword: Headword) -> tuple[Sense, ...]:
    """For commands, which store nothing."""
    return senses_in(stored_sample(headword) or propose(headword))
