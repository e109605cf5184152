"""Publishes a combination: a version that reads the segments of its parts, one part after the other."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import reduce
from uuid import uuid5

import numpy as np
from django.conf import settings
from django.db.models.functions import Now

from corpora.base import limits, sql
from corpora.base.arrays import Array, offsets
from corpora.base.errors import UserError
from corpora.jobs.queue import Progress, corpus_lease, enqueue, published
from corpora.library.combining import gather_fields, misfit
from corpora.library.parts import parts_of
from corpora.library.revisions import take_turn
from corpora.library.segments import SECONDS_BEFORE_MERGING, small
from corpora.library.versions import (
    Contents,
    contents_of,
    enqueue_tidying,
    segment_index,
    segment_keys,
    store_vocabulary,
    token_index,
)
from corpora.models import Corpus, Job, Version
from corpora.store.chunks import among, read_chunks
from corpora.store.fingerprints import fingerprints
from corpora.store.indexing import Part, build_index
from corpora.store.packing import pack
from corpora.store.word_rules import word_rules

# Texts of several parts that have the same name, or the same place in equal files.
_NAMESAKES = """
    SELECT array_agg(text.id) FROM corpora_text text JOIN corpora_file file ON file.id = file_id
    WHERE corpus_id = ANY(%s::bigint[]) AND NOT removed
    GROUP BY GROUPING SETS ((text.name), (checksum, number)) HAVING min(corpus_id) < max(corpus_id)
"""
_NONE = np.zeros(0, np.int64)


@dataclass(frozen=True)
class _Part:
    """The arrays are per text that counts, by ascending id."""

    version: Version
    segments: list[Version]
    ids: Array
    sentences: Array
    tokens: Array

    def without(self, ids: list[int]) -> "_Part":
        kept = ~np.isin(self.ids, ids)
        return replace(self, ids=self.ids[kept], sentences=self.sentences[kept], tokens=self.tokens[kept])


def combine_job(job: Job, progress: Progress) -> None:
    """It runs under the corpus's lease."""
    corpus, before = job.corpus, job.corpus.version
    fitting = [each.corpus for each in parts_of(corpus) if not misfit(each.corpus, corpus)]
    parts = [part for each in fitting if (part := _published(each))]
    if any(each.version.words == "earlier" for each in parts):
        return  # It is about to be published anew.
    parts = [each for each in _each_text_once(parts) if len(each.ids)]
    tokens = sum(int(each.tokens.sum()) for each in parts)
    if tokens > limits.CORPUS_TOKENS:
        raise UserError(f"A corpus holds up to {limits.CORPUS_TOKENS:,} tokens. Take out a part.")

    contents, reflexives = _contents(parts), None
    is_same = before is not None and np.array_equal(contents_of(before.pk).text_ids, contents.text_ids)
    if parts and word_rules(corpus.language).reflexive_verb:
        # Someone who uses only commands has no worker to run the job that `_reconsider` queues.
        due = corpus.jobs.filter(kind="combine", run_after__lte=Now())
        if before is None or tokens <= small() or due.exists():
            due.exclude(pk=job.pk).delete()
            reflexives = _reflexives(parts, corpus.language, progress)
        else:
            reflexives = token_index(before.key).reflexives
            _reconsider(corpus)
    segments = [
        _with_reflexives(segment, reflexives, corpus, progress)
        for part in parts
        for segment in part.segments
        if among(contents_of(segment.pk).text_ids, part.ids).any()
    ]
    keys = [each.key.hex for each in segments]
    if (before or parts) and not (before and is_same and before.segments == keys):
        version = corpus.versions.create(
            language=corpus.language,
            words="joined" if any(each.words == "joined" for each in segments) else "plain",
            texts=len(contents.text_ids),
            sentences=sum(int(each.sentences.sum()) for each in parts),
            tokens=tokens,
            contents=pack(contents),
            corrections=[[*row, e.version.corpus_id] for e in parts for row in e.version.corrections],
            segments=keys,
        )
        store_vocabulary(version)
        labels = sorted({label for each in fitting for label in each.labels})
        Corpus.objects.filter(pk=corpus.pk).update(version=version, labels=labels)
        enqueue_tidying(corpus.pk)
    gather_fields(corpus := take_turn(corpus))
    published.send(Corpus, corpus=corpus)  # Perhaps only metadata has changed.


def _published(corpus: Corpus) -> _Part | None:
    """The locks keep the part's tidying away until the combination's version names the segments."""
    lock = "SELECT FROM corpora_version WHERE id = %s FOR KEY SHARE"
    while corpus.version_id and not sql.execute(lock, [corpus.version_id]):
        corpus.refresh_from_db()
    if (version := corpus.version) is None or version.language not in ("", corpus.language):
        return None
    keys, index = segment_keys(version), token_index(version.key)
    sql.execute("SELECT FROM corpora_version WHERE key = ANY(%s) FOR KEY SHARE", [keys])
    segments, starts = Version.objects.in_bulk(keys, field_name="key"), index.text_starts
    sizes = np.diff(starts), np.diff(index.tokens.sentence_starts[starts])
    return _Part(version, [segments[key] for key in keys], index.text_ids, *sizes)


def _each_text_once(parts: list[_Part]) -> list[_Part]:
    """As in an import, a text is left out if an earlier part has it already."""
    groups = [ids for (ids,) in sql.execute(_NAMESAKES, [[each.version.corpus_id for each in parts]])]
    named, place = np.array([pk for ids in groups for pk in ids], np.int64), {}
    for at, part in enumerate(parts):
        rows = np.isin(part.ids, named)
        for pk, size in zip(part.ids[rows].tolist(), part.tokens[rows].tolist(), strict=True):
            place[pk] = at, size
    alike = defaultdict(list)
    for number, ids in enumerate(groups):
        for pk in filter(place.__contains__, ids):
            alike[number, place[pk][1]].append(pk)
    groups = [sorted(ids, key=place.__getitem__) for ids in alike.values() if len(ids) > 1]
    wording = {
        pk: found.wording
        for at, part in enumerate(parts if groups else ())
        for pk, found in fingerprints(
            part.version.corpus_id, (pk for ids in groups for pk in ids if place[pk][0] == at), runs=False
        )
    }
    copies = []
    for ids in groups:
        first: dict[str, int] = {}
        copies += [pk for pk in ids if first.setdefault(wording[pk], place[pk][0]) < place[pk][0]]
    return [each.without(copies) for each in parts]


def _contents(parts: list[_Part]) -> Contents:
    """The chunks stand in corpus order."""
    chunks = np.concatenate([_NONE, *(contents_of(each.version.pk).chunk_ids for each in parts)])
    return Contents(np.sort(np.concatenate([_NONE, *(each.ids for each in parts)])), chunks)


def _reflexives(parts: list[_Part], language: str, progress: Progress) -> list[str]:
    """Those that an import would find, in the texts of its first segment."""
    ids, sizes = (np.concatenate([getattr(each, name) for each in parts]) for name in ("ids", "tokens"))
    first = offsets(sizes)[:-1] < settings.SEGMENT_TOKENS
    parts = [each for each in parts if each.ids[0] in ids[first]]
    chunks = read_chunks(_contents(parts).chunk_ids.tolist(), np.sort(ids[first]))
    corrections = reduce(set.intersection, ({*map(tuple, each.version.corrections)} for each in parts))

    def reporting() -> Iterator[Part]:
        for chunk in chunks:
            progress(0)
            yield chunk

    return build_index(
        reporting(),
        int(sizes[first].sum()),
        language,
        lambda _, dtype, size: np.zeros(size, dtype),
        sorted(corrections),
        "joined",
    ).reflexives


def _reconsider(corpus: Corpus) -> None:
    """Finding the reflexive verbs reads many texts, so several changes share the cost."""
    if not corpus.jobs.filter(kind="combine").exists():
        lease = corpus_lease(corpus.pk)
        enqueue("combine", corpus.pk, lease=lease, essential=False, delay=SECONDS_BEFORE_MERGING)


def _with_reflexives(
    segment: Version, verbs: list[str] | None, corpus: Corpus, progress: Progress
) -> Version:
    """A segment that takes other verbs to be reflexive is indexed again, from its part's chunks."""
    if verbs is None or segment_index(segment.key).reflexives == verbs:
        return segment
    same = ("language", "texts", "sentences", "tokens", "contents", "corrections")
    fields = Version.objects.values(*same).get(pk=segment.pk) | {"words": "joined", "reflexives": verbs}
    twin, is_new = corpus.versions.get_or_create(
        key=uuid5(segment.key, f"{corpus.pk} {verbs}"), defaults=fields
    )
    if is_new:
        store_vocabulary(twin, progress)
    return twin
