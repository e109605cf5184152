"""Reads the files of an upload and cuts what they hold into batches, one for each chunk."""

from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import BinaryIO

import xxhash

from corpora.base import limits
from corpora.base.arrays import Array
from corpora.base.errors import Problem, UserError
from corpora.jobs.queue import Progress
from corpora.readers import Conllu, RawText, ReadOptions, Source, Unreadable, read, unpack
from corpora.readers.tables import is_metadata_table
from corpora.store.chunks import Piece

# A few seconds of parsing.
RAW_CHARACTERS = 40_000
_CONLLU_BYTES = 8 << 20
_OPENING_BYTES = 4096


@dataclass(frozen=True)
class Input:
    """A file as the user gave it, perhaps an archive."""

    name: str
    size: int
    open: Callable[[], BinaryIO]


@dataclass(slots=True)
class TextDraft:
    name: str
    metadata: dict[str, str]
    raw: bool  # whether the parser will label it
    id: int = 0  # given with its first sentence
    number: int = 0


@dataclass
class FileDraft:
    name: str
    metadata: dict[str, str] = field(default_factory=dict)
    checksum: str = ""  # stays empty unless the file was read to its end
    opening: str = ""  # a checksum too. A short file has none.
    texts: list[TextDraft] = field(default_factory=list)
    current: TextDraft | None = None
    # Rows of text numbers, labels and counts, with the labels' names.
    tallies: list[tuple[Array, list[str]]] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    unlisted: int = 0
    boilerplate_words: int = 0

    def report(self, problem: Problem) -> None:
        if len(self.problems) < limits.PROBLEMS_PER_FILE:
            self.problems.append(problem)
        else:
            self.unlisted += 1


class _Checksums:
    """Of what a file says, however it was saved."""

    def __init__(self) -> None:
        self._whole, self._start = xxhash.xxh3_128(), b""

    def update(self, data: bytes) -> None:
        self._whole.update(data)
        self._start += data[: _OPENING_BYTES - len(self._start)]

    def whole_and_opening(self) -> tuple[str, str]:
        is_long = len(self._start) == _OPENING_BYTES
        return self._whole.hexdigest(), xxhash.xxh3_64_hexdigest(self._start) if is_long else ""


@dataclass
class Batch:
    """Either paragraphs or CoNLL-U, whose pieces are owned by the numbers of their files."""

    kind: str  # raw, tokens or parsed
    paragraphs: list[tuple[FileDraft, TextDraft, str]] = field(default_factory=list)
    pieces: list[Piece] = field(default_factory=list)
    size: int = 0


class Batcher:
    def __init__(self, options: ReadOptions, by_line: Container[str] = ()) -> None:
        """`by_line` names the files that match their translations line by line."""
        self.files: list[FileDraft] = []
        self.tables: dict[str, bytes] = {}  # of metadata, by their names
        self._options, self._by_line = options, by_line
        self._batch = Batch("raw")

    def batches(self, inputs: Sequence[Input], progress: Progress) -> Iterator[Batch]:
        total, done = max(1, sum(given.size for given in inputs)), 0
        for given in inputs:
            try:
                stream = given.open()
            except (OSError, Unreadable) as error:
                self.files.append(FileDraft(given.name, problems=[_problem(given.name, error)]))
                continue
            with stream:
                for batch in self._unpack(given.name, stream):
                    progress((done + stream.tell()) / total)
                    yield batch
            done += given.size
        if self._batch.size:
            yield self._batch

    def _unpack(self, name: str, stream: BinaryIO) -> Iterator[Batch]:
        try:
            for source in unpack(name, stream):
                if isinstance(source, Problem):
                    self.files.append(FileDraft(source.file, problems=[source]))
                elif is_metadata_table(source):
                    self.tables[source.name] = b"".join(source.chunks(limits.DOCUMENT_BYTES))
                else:
                    yield from self._read(source)
        except UserError as error:
            problem = _problem(name, error)
            # A broken archive often shows first in the member that it cuts short.
            if not (self.files and problem in self.files[-1].problems):
                self.files.append(FileDraft(name, problems=[problem]))

    def _read(self, source: Source) -> Iterator[Batch]:
        file, checksum = FileDraft(source.name, source.metadata), _Checksums()
        self.files.append(file)
        kind = "moses" if source.name in self._by_line else self._options.format
        if kind == "moses" and self._options.languages and source.name not in self._by_line:
            kind = ""  # Its translation has come along, and does not match it.
        item = None
        try:
            for item in read(source, replace(self._options, format=kind)):
                if isinstance(item, RawText):
                    text = TextDraft(item.name, item.metadata, raw=True)
                    for paragraph in item.paragraphs:
                        checksum.update(f"{paragraph}\n".encode())
                        yield from self._make_room("raw", len(paragraph) + 1, RAW_CHARACTERS)
                        self._batch.paragraphs.append((file, text, paragraph))
                elif isinstance(item, Conllu):
                    checksum.update(item.data)
                    kind = "tokens" if item.needs_parsing else "parsed"
                    yield from self._make_room(kind, len(item.data) + 1, _CONLLU_BYTES)
                    self._batch.pieces.append(
                        Piece(len(self.files) - 1, item.data, file.name, item.first_line)
                    )
                else:
                    file.report(item)
        except UserError as error:
            file.problems.append(_problem(source.name, error))
        else:
            file.checksum, file.opening = checksum.whole_and_opening()
            file.boilerplate_words = source.left_out.words
            if item is None:  # It is all for a linked corpus: an empty file would have given a problem.
                self.files.pop()

    def _make_room(self, kind: str, size: int, limit: int) -> Iterator[Batch]:
        # Batches stay in the order of reading, so that the chunks of a text follow each other.
        if kind != self._batch.kind or self._batch.size + size > limit:
            if self._batch.size:
                yield self._batch
            self._batch = Batch(kind)
        self._batch.size += size


def _problem(name: str, error: UserError | OSError) -> Problem:
    if isinstance(error, OSError):
        return Problem(name, f"{error.strerror}. Check the path and its permissions.")
    return error.problem if isinstance(error, Unreadable) else Problem(name, str(error))
