"""The uses from which a headword's senses were proposed, each with a vector for its meaning."""

import time
from dataclasses import dataclass

from django.db.models import QuerySet

from collocations.counting.selection import STRETCH_TOKENS
from collocations.queries.senses.clustering import neighbours
from collocations.queries.senses.contexts import distinct_uses
from collocations.queries.senses.models import StoredSample
from collocations.queries.senses.vectors import shared_words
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


def graph_of(headword: Headword, heads: Array, *likenesses: Array) -> Array:
    """Links the uses that are most alike: by their words, and by these matrices."""
    alike = shared_words(headword, heads) + sum(likenesses)
    # A passage resembles itself, whatever the word means in it.
    text = headword.tables.index.text_of(headword.tables.sentence_of(heads))
    in_one_passage = (text == text[:, None]) & (abs(heads - heads[:, None]) < STRETCH_TOKENS)
    return neighbours(alike - 4 * alike.std() * in_one_passage)
