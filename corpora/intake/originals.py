"""Uploaded files wait in PostgreSQL, since the worker that reads them may be on another machine."""

import io
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial
from typing import IO, TYPE_CHECKING, Any, BinaryIO

import pyarrow as pa
from django.utils import timezone

from corpora.base import sql
from corpora.base.errors import UserError
from corpora.base.parallel import in_threads
from corpora.intake.batches import Input
from corpora.jobs.running import has_room
from corpora.models import Original, OriginalBlock, Upload
from corpora.readers.items import clean_name

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

BLOCK_BYTES = 4 << 20


def check_disk(size: int) -> None:
    if not has_room(size):
        raise UserError(
            "The server's disk has too little room for this. Ask the administrator to make some, "
            "and send it again."
        )


def store_original(name: str, file: IO[bytes], **fields: Any) -> Original:
    check_disk(file.seek(0, io.SEEK_END))
    file.seek(0)
    original = Original.objects.create(name=clean_name(name), size=0, **fields)
    _store_blocks(original.pk, 0, iter(partial(file.read, BLOCK_BYTES), b""))
    original.size = original.announced_size = file.tell()
    original.save(update_fields=["size", "announced_size"])
    return original


def extend_original(original: Original, data: bytes) -> None:
    """Call it in a transaction that has locked the original."""
    number, kept = divmod(original.size, BLOCK_BYTES)
    if kept:
        data = bytes(_block(original.pk, number)) + data
        OriginalBlock.objects.filter(original=original, number=number).delete()
    view = memoryview(data)
    _store_blocks(
        original.pk, number, (view[at : at + BLOCK_BYTES] for at in range(0, len(data), BLOCK_BYTES))
    )
    original.size, original.touched = number * BLOCK_BYTES + len(data), timezone.now()
    original.save(update_fields=["size", "touched"])


def copy_originals(upload: Upload, other: Upload) -> None:
    """For another corpus, which reads and deletes them in its own time."""
    for original in upload.originals.order_by("touched", "pk"):
        check_disk(original.size)
        copy = other.originals.create(name=original.name, size=original.size, members=original.members)
        sql.execute(
            "INSERT INTO corpora_originalblock (original_id, number, data) "
            "SELECT %s, number, data FROM corpora_originalblock WHERE original_id = %s",
            [copy.pk, original.pk],
        )


def packed_blocks(blocks: Iterable[bytes | memoryview]) -> Iterator[bytes]:
    return in_threads(lambda block: pa.compress(block, "zstd", asbytes=True), blocks)


def unpacked_block(packed: bytes) -> memoryview:
    return memoryview(pa.input_stream(pa.py_buffer(packed), "zstd").read(BLOCK_BYTES))


def _store_blocks(original_id: int, first: int, blocks: Iterable[bytes | memoryview]) -> None:
    sql.copy_rows(
        "corpora_originalblock",
        {"original_id": "int8", "number": "int4", "data": "bytea"},
        ((original_id, number, data) for number, data in enumerate(packed_blocks(blocks), first)),
    )


def _block(original_id: int, number: int) -> memoryview:
    query = "SELECT data FROM corpora_originalblock WHERE original_id = %s AND number = %s"
    return unpacked_block(sql.execute(query, [original_id, number])[0][0])


class BlockFile(io.RawIOBase):
    def __init__(self, block: Callable[[int], memoryview], start: int, size: int) -> None:
        self._block, self._start, self._size, self._position = block, start, size, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._position = max(0, offset + (0, self._position, self._size)[whence])
        return self._position

    def readinto(self, buffer: "WriteableBuffer") -> int:
        if self._position >= self._size:
            return 0
        number, start = divmod(self._start + self._position, BLOCK_BYTES)
        target = memoryview(buffer).cast("B")[: self._size - self._position]
        piece = self._block(number)[start : start + len(target)]
        target[: len(piece)] = piece
        self._position += len(piece)
        return len(piece)


def inputs_of(originals: Iterable[Original]) -> list[Input]:
    """The files that the originals hold, as far as they have arrived."""
    block = lru_cache(maxsize=1)(_block)  # Hundreds of small files may share one.

    def open_part(original_id: int, start: int, size: int) -> BinaryIO:
        return io.BufferedReader(BlockFile(partial(block, original_id), start, size))

    inputs = []
    for original in originals:
        for name, start, size in original.members or [(original.name, 0, original.size)]:
            size = max(0, min(size, original.size - start))
            inputs.append(Input(name, size, partial(open_part, original.pk, start, size)))
    return inputs
