"""Uploaded files wait in PostgreSQL, since the worker that reads them may be on another machine."""

import io
from functools import partial
from typing import TYPE_CHECKING, BinaryIO

import numpy as np

from corpora import sql
from corpora.models import Original, Upload
from corpora.parallel import in_threads
from corpora.store.packing import compress, decompress

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

BLOCK_BYTES = 4 << 20


def store_original(upload: Upload, name: str, file: BinaryIO) -> None:
    original = Original.objects.create(upload=upload, name=name, size=0)
    blocks = iter(partial(file.read, BLOCK_BYTES), b"")
    packed = in_threads(lambda block: compress(np.frombuffer(block, np.uint8), "lz4"), blocks)
    sql.copy_rows(
        "corpora_originalblock",
        {"original_id": "int8", "number": "int4", "data": "bytea"},
        ((original.pk, number, data) for number, data in enumerate(packed)),
    )
    Original.objects.filter(pk=original.pk).update(size=file.tell())


class _StoredFile(io.RawIOBase):
    def __init__(self, original: Original) -> None:
        self._original, self._position = original, 0
        self._number, self._block = -1, memoryview(b"")

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._position = max(0, offset + (0, self._position, self._original.size)[whence])
        return self._position

    def readinto(self, buffer: "WriteableBuffer") -> int:
        if self._position >= self._original.size:
            return 0
        number, start = divmod(self._position, BLOCK_BYTES)
        if number != self._number:
            query = "SELECT data FROM corpora_originalblock WHERE original_id = %s AND number = %s"
            self._block = decompress(sql.execute(query, [self._original.pk, number])[0][0], np.uint8).data
            self._number = number
        target = memoryview(buffer).cast("B")
        piece = self._block[start : start + len(target)]
        target[: len(piece)] = piece
        self._position += len(piece)
        return len(piece)


def open_original(original: Original) -> BinaryIO:
    return io.BufferedReader(_StoredFile(original))
