"""Chunks in PostgreSQL. A sentence counts only while its text does, so dropping a text writes no chunk."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from uuid import uuid4

import numpy as np

from corpora.base import sql
from corpora.base.arrays import Array, offsets, run_starts
from corpora.base.errors import Problem
from corpora.base.parallel import in_threads
from corpora.store.annotation import Annotation
from corpora.store.decode import decode
from corpora.store.packing import pack, unpack


@dataclass(frozen=True)
class Parts:
    """The runs of sentences that belong to one text. Before parsing, only the texts are known."""

    text_ids: Array
    sentences: Array
    tokens: Array

    @classmethod
    def of(cls, sentence_texts: Array, sentence_lengths: Array) -> "Parts":
        bounds = np.append(run_starts(sentence_texts), len(sentence_texts))
        return cls(sentence_texts[bounds[:-1]], np.diff(bounds), np.diff(offsets(sentence_lengths)[bounds]))

    def sentence_texts(self) -> Array:
        return np.repeat(self.text_ids, self.sentences)


def texts_in(chunks: Iterable[Parts]) -> Array:
    """A text comes once for each of its parts."""
    return np.concatenate([np.zeros(0, np.int64), *(parts.text_ids for parts in chunks)])


@dataclass(frozen=True)
class Piece:
    """CoNLL-U from one file, or of one text."""

    owner: int
    data: bytes
    file: str = ""
    first_line: int = 0


Heading = tuple[int, int, str | None, dict[str, str]]  # owner, sentence, name, metadata


def decode_pieces(pieces: list[Piece]) -> tuple[Annotation, list[Heading], list[tuple[int, Problem]]]:
    """Decodes many pieces in one go. Each opens with a heading without a name; problems name their owner."""
    mark = uuid4().hex
    opening = f"\n\n# newdoc id = {mark}\n".encode()
    annotation, found = decode(b"".join(data for piece in pieces for data in (opening, piece.data)), "")
    owners = (piece.owner for piece in pieces)
    headings: list[Heading] = []
    for sentence, name, metadata in annotation.headings:
        owner = next(owners) if name == mark else headings[-1][0]
        headings.append((owner, sentence, None if name == mark else name, metadata))

    problems = []
    if found:
        first_lines = offsets(np.array([piece.data.count(b"\n") + 3 for piece in pieces])) + 4
        for problem in found:
            number = int(np.searchsorted(first_lines, problem.line or 0, "right")) - 1
            piece = pieces[number]
            line = piece.first_line and piece.first_line + (problem.line or 0) - int(first_lines[number])
            problems.append((piece.owner, Problem(piece.file, problem.message, line or None)))
    return replace(annotation, headings=[]), headings, problems


def insert_chunk(
    corpus_id: int,
    upload_id: int,
    parts: Parts,
    *,
    annotation: bytes | None = None,
    raw: bytes | None = None,
    characters: int = 0,
) -> int:
    return sql.execute(
        "INSERT INTO corpora_chunk (corpus_id, upload_id, parts, annotation, raw, characters) "
        "VALUES (%s, %s, %b, %b, %b, %s) RETURNING id",
        [corpus_id, upload_id, pack(parts), annotation, raw, characters],
    )[0][0]


def store_annotation(chunk_id: int, annotation: Annotation, sentence_texts: Array) -> None:
    sql.execute(
        "UPDATE corpora_chunk SET parts = %b, annotation = %b, raw = NULL WHERE id = %s",
        [pack(Parts.of(sentence_texts, annotation.sentence_lengths)), pack(annotation), chunk_id],
    )


def chunk_parts(corpus_id: int, *, parsed: bool) -> dict[int, Parts]:
    """By chunk id. One corpus reads one upload at a time, so ids ascend in corpus order."""
    rows = sql.execute(
        "SELECT id, parts FROM corpora_chunk WHERE corpus_id = %s AND (annotation IS NOT NULL) = %s "
        "ORDER BY id",
        [corpus_id, parsed],
    )
    return {chunk_id: unpack(Parts, parts) for chunk_id, parts in rows}


def among(ids: Array, sorted_ids: Array) -> Array:
    """Like `np.isin`, which would sort the long list again for every chunk."""
    if not len(sorted_ids):
        return np.zeros(len(ids), dtype=bool)
    return sorted_ids.take(np.searchsorted(sorted_ids, ids), mode="clip") == ids


def read_chunks(chunk_ids: Iterable[int], text_ids: Array) -> Iterator[tuple[Annotation, Array]]:
    """The sentences of the given texts, with each one's text. `text_ids` is sorted."""

    def opened(row: tuple[bytes, bytes]) -> tuple[Annotation, Array]:
        sentence_texts = unpack(Parts, row[0]).sentence_texts()
        keep = among(sentence_texts, text_ids)
        return unpack(Annotation, row[1]).select(keep), sentence_texts[keep]

    query = "SELECT parts, annotation FROM corpora_chunk WHERE id = %s"
    return in_threads(opened, (row for chunk_id in chunk_ids for row in sql.execute(query, [chunk_id])))
