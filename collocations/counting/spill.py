"""Arrays that grow on disk, so that a build needs the same memory for any corpus."""

import mmap
import tempfile
import threading
from pathlib import Path

import numpy as np

from corpora.base.arrays import Array
from corpora.store.paging import in_huge_pages


class Spill:
    """Rows of unsigned 32-bit integers in a file without a name, which vanishes even after a crash."""

    def __init__(self, folder: Path | None, width: int) -> None:
        self._file = tempfile.TemporaryFile(dir=folder, buffering=0)  # noqa: SIM115
        self._width, self._lock = width, threading.Lock()
        self.size = 0

    def append(self, rows: Array) -> None:
        data = memoryview(np.ascontiguousarray(rows, np.uint32).reshape(-1).view(np.uint8).data)
        with self._lock:
            while data:
                data = data[self._file.write(data) :]
            self.size += len(rows)

    def finish(self) -> Array:
        """The rows, mapped for reading and writing. The file goes when they do."""
        with self._file:
            if not self.size:
                return np.zeros((0, self._width), np.uint32)
            mapping = in_huge_pages(mmap.mmap(self._file.fileno(), 0))
            return np.frombuffer(mapping, np.uint32).reshape(-1, self._width)

    def close(self) -> None:
        self._file.close()
