"""Each host's copies of token indexes and the like: folders of memory-mapped arrays, per corpus version."""

import fcntl
import os
import shutil
import time
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar
from uuid import UUID

import numpy as np
from django.conf import settings

from corpora.models import Version
from corpora.store import packing
from corpora.store.arrays import Array
from corpora.store.indexing import Allocate

T = TypeVar("T")

# A version that is still being published is not in the database yet.
_SECONDS_OF_GRACE = 3600


def _folder(key: UUID) -> Path:
    return Path(settings.CACHE_DIR, "versions", key.hex)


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


def is_cached(key: UUID, name: str) -> bool:
    return (_folder(key) / name).is_dir()


def names(key: UUID, prefix: str) -> set[str]:
    return {path.name.removesuffix(".lock") for path in _folder(key).glob(f"{prefix}*.lock")}


def remove(key: UUID, name: str) -> None:
    shutil.rmtree(_folder(key) / name, ignore_errors=True)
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
        return column.view(np.ndarray)

    folder.parent.mkdir(parents=True, exist_ok=True)
    with folder.with_name(f"{folder.name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if folder.is_dir():
            return
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir()
        try:
            packing.save(make(allocate), draft)
            # After a power cut, a renamed file could otherwise be full of zeros.
            for path in draft.iterdir():
                with path.open("rb") as file:
                    os.fsync(file.fileno())
            draft.rename(folder)
        finally:
            shutil.rmtree(draft, ignore_errors=True)
    drop_stale()


def drop(key: UUID) -> None:
    shutil.rmtree(_folder(key), ignore_errors=True)
    _load.cache_clear()


def drop_stale() -> None:
    """Removes the copies of versions that another host has deleted."""
    live = {key.hex for key in Version.objects.values_list("key", flat=True)}
    for folder in Path(settings.CACHE_DIR, "versions").glob("?" * 32):
        try:
            if folder.name not in live and time.time() - folder.stat().st_mtime > _SECONDS_OF_GRACE:
                drop(UUID(folder.name))
        except FileNotFoundError:
            continue
