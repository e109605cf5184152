"""What a version holds: its texts, its index and its vocabulary."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import cast
from uuid import UUID, uuid5

import numpy as np
from django.db import transaction

from corpora.base import sql
from corpora.base.arrays import Array, positions_in
from corpora.base.errors import UserError
from corpora.jobs.queue import Progress, corpus_lease, enqueue
from corpora.library.parts import TEXTS
from corpora.models import Version
from corpora.store import joining
from corpora.store.cache import derived, note_segments, stored
from corpora.store.cache_folders import allocate
from corpora.store.chunks import read_chunks
from corpora.store.indexing import Part, Words, build_index
from corpora.store.joining import Joined
from corpora.store.layout import Layout
from corpora.store.packing import pack, unpack
from corpora.store.tokens import TokenIndex
from corpora.store.vocabulary import Vocabulary


@dataclass(frozen=True)
class Contents:
    text_ids: Array
    chunk_ids: Array


def contents_of(version_id: int) -> Contents:
    return unpack(
        Contents, sql.execute("SELECT contents FROM corpora_version WHERE id = %s", [version_id])[0][0]
    )


def kept_text_ids(corpus_id: int) -> Array:
    query = f"SELECT ARRAY(SELECT id FROM {TEXTS} WHERE NOT removed ORDER BY id)"
    return np.array(sql.execute(query, {"corpus": corpus_id})[0][0], np.int64)


def enqueue_tidying(corpus_id: int) -> None:
    enqueue("tidy", corpus_id, lease=corpus_lease(corpus_id), essential=False)


def _replaced() -> UserError:
    return UserError("The corpus was changed or deleted meanwhile. Try again.")


def _version(key: UUID) -> Version:
    if (version := Version.objects.filter(key=key).first()) is None:
        raise _replaced()
    return version


def segment_keys(version: Version) -> list[UUID]:
    return list(map(UUID, version.segments)) or [version.key]


def token_index(key: UUID) -> TokenIndex:
    """The index of the version with this key."""
    return _opened(key)[1]


def text_places(key: UUID, ids: Array) -> Array:
    """Where these texts stand among the version's, or -1."""
    ascending, places = _text_order(key)
    return places.take(positions_in(ascending, ids))


@derived
def _text_order(key: UUID) -> tuple[Array, Array]:
    """In a combination, ids ascend only within each part."""
    order = (ids := token_index(key).text_ids).argsort(kind="stable")
    return ids.take(order), np.append(order, -1)


def layout(key: UUID) -> Layout:
    return _opened(key)[0]


@derived
def _opened(key: UUID) -> tuple[Layout, TokenIndex]:
    if (keys := segment_keys(_version(key))) == [key]:
        return Layout.of_one(key, segment_index(key)), segment_index(key)
    note_segments(key, keys)
    return joining.opened(_joined(key), {each: segment_index(each) for each in keys})


@stored("joined", format=1)
def _joined(key: UUID) -> Joined:
    version = _version(key)
    return joining.join(list(map(segment_index, segment_keys(version))), contents_of(version.pk).text_ids)


@stored("index", format=5)
def segment_index(key: UUID, *, progress: Progress = lambda share: None) -> TokenIndex:
    version = _version(key)
    contents = contents_of(version.pk)

    def parts() -> Iterator[Part]:
        for done, part in enumerate(read_chunks(contents.chunk_ids.tolist(), contents.text_ids)):
            progress(0.8 * done / len(contents.chunk_ids))
            yield part
        _version(key)  # Tidying cuts a version's chunks only as it deletes the version.

    words = cast(Words, version.words)
    return build_index(
        parts(), version.tokens, version.language, allocate, version.corrections, words, version.reflexives
    )


def store_vocabulary(version: Version, progress: Progress = lambda share: None) -> TokenIndex:
    index = token_index(version.key) if version.segments else segment_index(version.key, progress=progress)
    packed = pack(index.tokens.lexicon.vocabulary)
    sql.execute("UPDATE corpora_version SET vocabulary = %b WHERE id = %s", [packed, version.pk])
    return index


@transaction.atomic
def version_for(version: Version, *, joined_words: bool) -> Version:
    """The one that a grammar counts. Plain words get a twin of the published version when first needed."""
    if joined_words or version.words != "joined":
        return version
    key = uuid5(version.key, "plain")
    # The lock keeps tidying away until the caller's transaction ends.
    if not sql.execute("SELECT 1 FROM corpora_version WHERE key = %s FOR KEY SHARE", [key]):
        same = ("corpus_id", "language", "texts", "sentences", "tokens", "contents", "corrections")
        if not (fields := Version.objects.filter(pk=version.pk).values(*same).first()):
            raise _replaced()
        segments = [
            version_for(_version(UUID(each)), joined_words=False).key.hex for each in version.segments
        ]
        defaults = {**fields, "words": "plain", "segments": segments}
        twin, is_new = Version.objects.get_or_create(key=key, defaults=defaults)
        if is_new:
            store_vocabulary(twin)
    return Version.objects.get(key=key)


@stored("vocabulary", format=1)
def vocabulary(key: UUID) -> Vocabulary:
    """The words that the version's tables refer to. Unlike the index, it is quick to fetch on any host."""
    for (packed,) in sql.execute("SELECT vocabulary FROM corpora_version WHERE key = %s", [key]):
        return unpack(Vocabulary, packed)
    raise _replaced()
