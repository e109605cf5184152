"""Each host's copies of token indexes and the like: folders of memory-mapped arrays, per corpus version."""

import fcntl
import os
import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache, partial
from mmap import mmap
from pathlib import Path
from typing import Any, TypeVar, cast
from uuid import UUID, uuid4

import numpy as np
from django.conf import settings

from corpora.models import Version
from corpora.store import packing
from corpora.store.arrays import Array
from corpora.store.indexing import Allocate
from corpora.store.paging import in_huge_pages, page_in, read_ahead

T = TypeVar("T")

# A version that is still being published is not in the database yet.
_SECONDS_OF_GRACE = 60


def _root() -> Path:
    return Path(settings.CACHE_DIR, "versions")


def _folder(key: UUID) -> Path:
    return _root() / key.hex


@lru_cache(256)
def _named_folder(root: Path, key: UUID, name: str) -> Path:
    """A request asks dozens of times, and a path is slow to make."""
    return _folder(key) / name


def cached(key: UUID, name: str, kind: type[T], make: Callable[[Allocate], T]) -> T:
    """`make` runs once per host. It gets a way to allocate long columns right in their files."""
    folder = _named_folder(settings.CACHE_DIR, key, name)
    if not folder.is_dir():
        _make(folder, make)
    return _load(kind, folder)  # type: ignore[arg-type]


def keep_in_memory(key: UUID) -> None:
    """Says that someone is using this version's arrays."""
    read_ahead(key, partial(_page_in, key))


def _page_in(key: UUID) -> None:
    # The folder may be replaced meanwhile. Of several processes, one does the reading and the others wait.
    with suppress(FileNotFoundError), (_folder(key) / "reading.lock").open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        files = (path for path in _folder(key).glob("*/*.npy") if path.parent.suffix != ".draft")
        # The oldest is the token index, which every view reads.
        page_in(key, sorted(files, key=lambda path: path.stat().st_mtime))


def is_cached(key: UUID, name: str) -> bool:
    return (_folder(key) / name).is_dir()


def names(key: UUID, prefix: str) -> set[str]:
    return {path.name.removesuffix(".lock") for path in _folder(key).glob(f"{prefix}*.lock")}


def remove(key: UUID, name: str) -> None:
    _erase(_folder(key) / name)
    (_folder(key) / f"{name}.lock").unlink(missing_ok=True)


@lru_cache(32)
def _load(kind: type, folder: Path) -> Any:
    return packing.load(kind, folder)


def _make(folder: Path, make: Callable[[Allocate], Any]) -> None:
    draft = folder.with_name(f"{folder.name}.draft")

    def allocate(name: str, dtype: Any, size: int) -> Array:
        path = draft / f"{name}.npy"
        column = np.lib.format.open_memmap(path, "w+", dtype, (size,))
        if hasattr(os, "posix_fallocate"):
            # On a full disk, writing to a sparse mapping would kill the process.
            with path.open("r+b") as file:
                os.posix_fallocate(file.fileno(), 0, path.stat().st_size)
        in_huge_pages(cast(mmap, column.base))
        return column.view(np.ndarray)

    drop_stale()  # First, since leftovers may be what fills the disk.
    folder.parent.mkdir(parents=True, exist_ok=True)
    with folder.with_name(f"{folder.name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if folder.is_dir():
            return
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir()
        try:
            packing.save(make(allocate), draft)
            # After a power cut, a renamed folder could otherwise lack files, or have them full of zeros.
            for path in (*draft.iterdir(), draft):
                descriptor = os.open(path, os.O_RDONLY)
                try:
                    os.fsync(descriptor)
                finally:
                    os.close(descriptor)
            draft.rename(folder)
        finally:
            shutil.rmtree(draft, ignore_errors=True)


def _erase(folder: Path) -> None:
    """It loses its name first, so that an interruption leaves no half of it to be read."""
    waste = _root() / f"{uuid4().hex}.waste"
    with suppress(FileNotFoundError):
        folder.rename(waste)
    shutil.rmtree(waste, ignore_errors=True)


def drop(key: UUID) -> None:
    _erase(_folder(key))
    _load.cache_clear()


def clear() -> None:
    for folder in _root().glob("?" * 32):
        drop(UUID(folder.name))


def drop_stale() -> None:
    """Removes the copies of versions that another host has deleted, and what killed processes left."""
    live = {key.hex for key in Version.objects.values_list("key", flat=True)}
    for waste in _root().glob("*.waste"):
        shutil.rmtree(waste, ignore_errors=True)
    for folder in _root().glob("?" * 32):
        with suppress(FileNotFoundError):
            in_use = [_remove_draft_unless_in_use(draft) for draft in folder.glob("*.draft")]
            idle = time.time() - folder.stat().st_mtime > _SECONDS_OF_GRACE
            if folder.name not in live and idle and not any(in_use):
                drop(UUID(folder.name))


def _remove_draft_unless_in_use(draft: Path) -> bool:
    with draft.with_suffix(".lock").open("a") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
        shutil.rmtree(draft, ignore_errors=True)
        return False
