"""The uses from which a headword's senses were proposed, each with a vector for its meaning."""

import time
from dataclasses import dataclass

from collocations.counting.selection import STRETCH_TOKENS
from collocations.queries.senses.clustering import neighbours
from collocations.queries.senses.contexts import distinct_uses
from collocations.queries.senses.models import StoredSample
from collocations.queries.senses.vectors import shared_words
from collocations.queries.words.headword import Headword
from corpora.base import sql
from corpora.base.arrays import Array, positions_in
from corpora.store.packing import unpack

_MOST_GROWTH, _LEAST_LEFT = 1.5, 0.6
_SECONDS_UNTIL_RETRY = 24 * 3600
_STORED = f"""
    SELECT kept.sample, job.state, job.message FROM {StoredSample._meta.db_table} kept
    JOIN collocations_build build USING (database_id)
    LEFT JOIN corpora_job job ON (job.corpus_id, job.kind, job.subject) = (build.corpus_id, 'senses', kept.id)
    WHERE build.id = %s AND unit = %s AND word = %s AND pos = %s ORDER BY job.id LIMIT 1
"""


@dataclass(frozen=True)
class Sample:
    anchors: Array  # ascending
    vectors: Array
    senses: Array  # numbered by size
    uses: int  # that the headword had
    made: float  # when
    note: str = ""  # why the encoder could not be used


def sample_and_job(headword: Headword) -> tuple[Sample | None, str | None, str]:
    """With the state and the message of the job that makes it, as they were at one moment."""
    named = [headword.tables.build_id, headword.unit, headword.key, headword.pos]
    [(packed, state, message)] = sql.execute(_STORED, named, prepare=True) or [(None, None, "")]
    return _unless_outdated(headword, packed) if packed else None, state, message


def stored_sample(headword: Headword) -> Sample | None:
    return sample_and_job(headword)[0]


def _unless_outdated(headword: Headword, packed: bytes) -> Sample | None:
    """The texts may have changed much since, or the encoder may deserve another try."""
    sample = unpack(Sample, packed)
    left = (positions_in(distinct_uses(headword)[0], sample.anchors) >= 0).mean()
    is_due = sample.note and time.time() > sample.made + _SECONDS_UNTIL_RETRY
    return None if is_due or left < _LEAST_LEFT or headword.uses > _MOST_GROWTH * sample.uses else sample


def graph_of(headword: Headword, heads: Array, *likenesses: Array) -> Array:
    """Links the uses that are most alike: by their words, and by these matrices."""
    alike = shared_words(headword, heads) + sum(likenesses)
    # A passage resembles itself, whatever the word means in it.
    text = headword.tables.index.text_of(headword.tables.sentence_of(heads))
    in_one_passage = (text == text[:, None]) & (abs(heads - heads[:, None]) < STRETCH_TOKENS)
    return neighbours(alike - 4 * alike.std() * in_one_passage)
