"""Batches become chunks. Which of their texts join the corpus is decided afterwards."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import orjson

from corpora.base import sql
from corpora.base.arrays import Array, offsets, run_starts
from corpora.base.errors import Problem
from corpora.base.parallel import in_threads
from corpora.base.spelling import clean
from corpora.intake.batches import RAW_CHARACTERS, Batch, FileDraft, TextDraft
from corpora.models import Upload
from corpora.readers.items import clean_metadata, clean_name
from corpora.store.annotation import Annotation
from corpora.store.chunks import Heading, Parts, decode_pieces, insert_chunk
from corpora.store.packing import pack

# A paragraph; a segment's "text" and "id"; or a sentence as its words, each with whether a space follows.
Passage = str | dict[str, str] | list[tuple[str, bool]]


def passage_of(paragraph: str, parallel_id: str) -> Passage:
    return {"text": paragraph, "id": parallel_id} if parallel_id else paragraph


@dataclass(frozen=True)
class _Decoded:
    annotation: Annotation
    packed: bytes | None  # None for tokens that still need trees
    headings: list[Heading]
    bounds: Array  # each heading's first sentence, and one past the end
    tally: Array  # rows of headings, labels and counts
    problems: list[tuple[int, Problem]]


def _decode(batch: Batch) -> Batch | _Decoded:
    if batch.kind == "raw":
        return batch
    annotation, headings, problems = decode_pieces(batch.pieces)
    bounds = np.array([*(sentence for _, sentence, _, _ in headings), len(annotation.sentence_lengths)])
    words = np.diff(offsets(annotation.sentence_lengths)[bounds])
    width = max(1, len(annotation.deprel.values))
    cells, counts = np.unique(
        np.repeat(np.arange(len(headings)) * width, words) + annotation.deprel.codes, return_counts=True
    )
    packed = pack(annotation) if batch.kind == "parsed" else None
    return _Decoded(
        annotation, packed, headings, bounds, np.stack([*np.divmod(cells, width), counts]), problems
    )


def new_text_ids() -> Iterator[int]:
    while True:
        query = "SELECT nextval(pg_get_serial_sequence('corpora_text', 'id')) FROM generate_series(1, 500)"
        yield from (text_id for (text_id,) in sql.execute(query))


class Chunker:
    def __init__(self, upload: Upload, files: list[FileDraft]) -> None:
        self.raw_chunks: dict[int, Array] = {}  # the texts of each
        self._upload, self._files, self._ids = upload, files, new_text_ids()

    def store(self, batches: Iterable[Batch]) -> None:
        for batch in in_threads(_decode, batches):
            if isinstance(batch, _Decoded):
                self._store_decoded(batch)
            else:
                self.store_raw(
                    [
                        (self._enter(file, text), passage_of(paragraph, getattr(paragraph, "id", "")))
                        for file, text, paragraph in batch.paragraphs
                    ],
                    sum(len(paragraph) for _, _, paragraph in batch.paragraphs),
                )

    def _enter(self, file: FileDraft, text: TextDraft) -> int:
        if not text.id:
            text.id, text.number = next(self._ids), len(file.texts)
            file.texts.append(text)
        return text.id

    def store_raw(self, passages: list[tuple[int, Passage]], characters: int) -> None:
        text_ids = np.unique([text_id for text_id, _ in passages])
        chunk_id = insert_chunk(
            self._upload.corpus_id,
            self._upload.pk,
            Parts(text_ids, np.zeros_like(text_ids), np.zeros_like(text_ids)),
            raw=orjson.dumps(passages),
            characters=characters,
        )
        self.raw_chunks[chunk_id] = text_ids

    def _store_decoded(self, decoded: _Decoded) -> None:
        for owner, problem in decoded.problems:
            self._files[owner].report(problem)
        sentences = np.diff(decoded.bounds)
        text_ids, numbers = np.zeros((2, len(sentences)), np.int64)
        for at, (owner, _, name, metadata) in enumerate(decoded.headings):
            file = self._files[owner]
            if name is not None or file.current is None:
                unnamed = file.name if name is None else f"{file.name} {len(file.texts) + 1}"
                file.current = TextDraft(clean_name(name or unnamed), {}, raw=decoded.packed is None)
            file.current.metadata = clean_metadata([*file.current.metadata.items(), *metadata.items()])
            if sentences[at]:
                text_ids[at], numbers[at] = self._enter(file, file.current), file.current.number

        annotation, sentence_texts = decoded.annotation, np.repeat(text_ids, sentences)
        if decoded.packed is None:
            self.store_tokens(annotation, sentence_texts)
        elif len(annotation):
            parts = Parts.of(sentence_texts, annotation.sentence_lengths)
            insert_chunk(self._upload.corpus_id, self._upload.pk, parts, annotation=decoded.packed)
            labels = [clean(label).strip() or "_" for label in annotation.deprel.values.to_pylist()]
            owners = np.array([owner for owner, *_ in decoded.headings])[decoded.tally[0]]
            decoded.tally[0] = numbers[decoded.tally[0]]
            distinct, starts = np.unique(owners, return_index=True)
            for owner, tally in zip(distinct, np.split(decoded.tally, starts[1:], axis=1), strict=True):
                self._files[owner].tallies.append((tally, labels))

    def store_tokens(self, annotation: Annotation, sentence_texts: Array) -> None:
        forms = [clean(entry.partition("\t")[0]) or "_" for entry in annotation.entry.values.to_pylist()]
        codes, bounds = annotation.entry.codes, offsets(annotation.sentence_lengths)
        distinct = [(form, spaced) for form in forms for spaced in (False, True)]
        words = list(map(distinct.__getitem__, (2 * codes + annotation.spaced).tolist()))
        passages: list[tuple[int, Passage]] = [
            (text_id, words[start:end])
            for text_id, (start, end) in zip(sentence_texts.tolist(), pairwise(bounds.tolist()), strict=True)
        ]
        characters = offsets(np.array([len(form) + 1 for form in forms], np.int64)[codes])[bounds]
        for start, end in pairwise([*run_starts(characters[1:] // RAW_CHARACTERS), len(passages)]):
            self.store_raw(passages[start:end], int(characters[end] - characters[start]))
