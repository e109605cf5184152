"""The links between two corpora, as queries read them."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any
from uuid import UUID

import numpy as np
from django.db.models import Q, QuerySet

from corpora.base import sql
from corpora.base.arrays import Array, spans
from corpora.base.errors import UserError
from corpora.library.access import Visitor, visible_corpora
from corpora.library.versions import token_index
from corpora.models import Corpus
from corpora.parallel.models import Alignment
from corpora.store.cache import stored
from corpora.store.cache_folders import erase_earlier
from corpora.store.tokens import TokenIndex

# Consecutive sentences of a text, and those of the other that translate them. An end is one past the last.
PLACES = ["start", "end", "other_start", "other_end"]
SIDES = PLACES[:2], PLACES[2:]
LINK = np.dtype([*((name, "<i4") for name in PLACES), ("confidence", "<f4")])
WEAK = 0.5  # A link with less confidence is no evidence.


@dataclass(frozen=True)
class Links:
    """Those that count as evidence, in corpus order, by the numbers of sentences in two versions."""

    link_of: Array  # per sentence of the first version: its link, or -1
    starts: Array  # per link
    ends: Array
    other_starts: Array
    other_ends: Array
    confidence: Array


def alignments_of(corpus: Corpus) -> QuerySet[Alignment]:
    return Alignment.objects.filter(Q(corpus=corpus) | Q(other=corpus))


def linked_corpora(user: Visitor | None, corpus: Corpus) -> list[Corpus]:
    """Those that `user` may read. None stands for a command, which may read all."""
    query = (
        "SELECT corpus_id + other_id - %(id)s FROM parallel_alignment WHERE %(id)s IN (corpus_id, other_id)"
    )
    if not (ids := [pk for (pk,) in sql.execute(query, {"id": corpus.pk}, prepare=True)]):
        return []
    corpora = Corpus.objects.all() if user is None else visible_corpora(user)
    return list(corpora.filter(pk__in=ids).order_by("language", "name"))


def links_between(corpus: Corpus, other: Corpus, version: UUID, other_version: UUID) -> Links:
    """For the keys of any version of each corpus. No link leads from or to a removed text.

    Both corpora must come from `corpus_for` or `linked_corpora`, which check who is reading.
    """
    query = "SELECT id, revision FROM parallel_alignment WHERE corpus_id = %s AND other_id = %s"
    for pk, revision in sql.execute(query, sorted([corpus.pk, other.pk]), prepare=True):
        side = "back" if other.pk < corpus.pk else "forth"
        return _links(version, str(pk), str(revision), side, other_version.hex)
    raise not_linked(corpus, other)


def not_linked(corpus: Corpus, other: Corpus) -> UserError:
    return UserError(
        f"“{corpus.title}” and “{other.title}” are not linked as translations. "
        "An editor can link them under Translations, or with `collex link`."
    )


def renew(alignments: QuerySet[Alignment]) -> None:
    """Call it in the transaction that changes their links."""
    alignments.update(revision=time.time_ns())


def with_mends(links: Array, mends: Sequence[Sequence[Any]]) -> Array:
    """Each mend in turn takes its sentences from other links. A mend begins with the fields of a `LINK`."""
    if not mends:
        return links
    made, touched = (
        np.array([tuple(mend[: len(PLACES) + 1]) for mend in mends], LINK),
        np.zeros(len(links), bool),
    )
    for start, end in SIDES:
        taken = np.sort(spans(made[start], made[end] - made[start]))
        touched |= taken.searchsorted(links[start]) < taken.searchsorted(links[end])
    changed = links[touched]
    for mend in made:
        for start, end in SIDES:
            # A link keeps what stands before the mend, or else what stands after it.
            meets = np.maximum(changed[start], mend[start]) < np.minimum(changed[end], mend[end])
            begins_before = changed[start] < mend[start]
            changed[end][meets & begins_before] = mend[start]
            changed[start][meets & ~begins_before] = mend[end]
            changed = changed[~meets | (changed[start] < changed[end])]
        changed = np.append(changed, mend)
    return np.append(links[~touched], changed)


_PAIRS = """
    SELECT made_for, links, mends FROM parallel_textpair WHERE alignment_id = %s AND NOT EXISTS (
        SELECT FROM corpora_text WHERE id IN ((made_for ->> 0)::bigint, (made_for ->> 2)::bigint)
        AND removed AND NOT replaced)
"""


@stored("links", format=1)
def _links(version: UUID, alignment: str, revision: str, side: str, other_version: str) -> Links:
    erase_earlier(version, f"links-{alignment}-", int(revision))
    index, step = token_index(version), 1 if side == "forth" else -1
    starts, other_starts = map(_text_starts, (index, token_index(UUID(other_version)))[::step])
    found = [np.zeros(0, LINK)]
    for (text, size, other_text, other_size), packed, mends in sql.execute(_PAIRS, [int(alignment)]):
        if (text, size) in starts and (other_text, other_size) in other_starts:
            found.append(links := with_mends(np.frombuffer(packed, LINK), mends).copy())
            for name in PLACES:
                links[name] += other_starts[other_text, other_size] if "other" in name else starts[text, size]
    links = np.concatenate(found)
    links, names = links[links["confidence"] >= WEAK], PLACES if side == "forth" else PLACES[2:] + PLACES[:2]
    links = links[np.argsort(links[names[0]])]
    start, end, other_start, other_end, confidence = (links[name].copy() for name in (*names, "confidence"))
    link_of = np.full(index.tokens.sentence_count, -1, np.int32)
    link_of[spans(start, end - start)] = np.repeat(np.arange(len(links)), end - start)
    return Links(link_of, start, end, other_start, other_end, confidence)


def _text_starts(index: TokenIndex) -> dict[tuple[int, int], int]:
    """By a text's id and its number of sentences."""
    texts = zip(index.text_ids.tolist(), np.diff(index.text_starts).tolist(), strict=True)
    return dict(zip(texts, index.text_starts[:-1].tolist(), strict=True))
