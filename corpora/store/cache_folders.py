"""The cache on disk: a folder per version, and in it a folder of arrays for each thing that is stored."""

import ctypes
import fcntl
import glob
import mmap
import os
import shutil
import time
import weakref
from collections.abc import Callable
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import is_dataclass
from pathlib import Path
from typing import Any, NamedTuple, cast
from uuid import UUID, uuid4

import numpy as np
import orjson
from django.conf import settings

from corpora.base.arrays import Array
from corpora.base.limits import GB
from corpora.store import packing, paging

# A version that is still being published is not in the database yet.
_SECONDS_OF_GRACE = 60
# It is written last, and holds the format and whatever is no array.
_VALUES = "values.json"
_BUILD = "build-"
# Anybody can ask for any number of slices, so their folders are bounded, all corpora together.
PART = "slice"
MOST_PARTS, PART_BYTES = 120, 2 * GB

# Python's own calls let other threads run. A request makes a hundred, and would wait its turn after each.
_libc = ctypes.PyDLL(None)
_libc.lseek.argtypes, _libc.lseek.restype = (ctypes.c_int, ctypes.c_int64, ctypes.c_int), ctypes.c_int64

_draft: ContextVar[Path] = ContextVar("draft")


class Scope(NamedTuple):
    """The keys of a version, and perhaps of one of its builds or of a grammar."""

    version: UUID
    build: UUID | None = None


class Damaged(Exception):
    """A folder is missing, incomplete, changed or in another format."""


class MappedFile(mmap.mmap):
    """It lives as long as any array that shows a part of it."""

    written: int
    _descriptor: int

    @classmethod
    def open(cls, path: Path) -> "MappedFile":
        with path.open("rb") as file:
            mapped = cls(file.fileno(), 0, prot=mmap.PROT_READ)
            mapped._descriptor = os.dup(file.fileno())
        weakref.finalize(mapped, os.close, mapped._descriptor)
        mapped.written = os.fstat(mapped._descriptor).st_mtime_ns
        return mapped

    def array(self) -> Array:
        np.lib.format.read_magic(self)
        shape, by_column, dtype = np.lib.format.read_array_header_1_0(self)
        return np.ndarray(shape, dtype, self, self.tell(), order="F" if by_column else "C")

    def is_cut(self) -> bool:
        """Reading past the new end would kill the process."""
        return _libc.lseek(self._descriptor, 0, os.SEEK_END) < len(self)

    def is_changed(self) -> bool:
        """Slower, but it also sees a file that was overwritten, replaced or deleted."""
        status = os.fstat(self._descriptor)
        return not status.st_nlink or status.st_mtime_ns != self.written


def _root() -> Path:
    return Path(settings.CACHE_DIR, "versions")


def _matching(pattern: str) -> list[Path]:
    """Unlike `Path.glob`, it passes over a folder that another process erases meanwhile."""
    return [_root() / name for name in glob.glob(pattern, root_dir=_root())]  # noqa: PTH207


def folder_of(scope: Scope, name: str) -> Path:
    return _root() / scope.version.hex / (f"{_BUILD}{scope.build.hex}-{name}" if scope.build else name)


def versions() -> list[UUID]:
    return [UUID(folder.name) for folder in _root().glob("[0-9a-f]" * 32)]


def load(folder: Path, kind: Any, format: int) -> tuple[Any, list[MappedFile]]:
    """`kind` is a dataclass, or else stands for one array."""
    try:
        flat, finished = orjson.loads((folder / _VALUES).read_bytes()), (folder / _VALUES).stat().st_mtime_ns
        files = {path.stem: MappedFile.open(path) for path in folder.glob("*.npy")}
        if flat.get(".format", 1) != format or any(file.written > finished for file in files.values()):
            raise Damaged
        flat |= {name: file.array() for name, file in files.items()}
        value = packing.restore(cast(type, kind), flat) if is_dataclass(kind) else flat["array"]
    except (FileNotFoundError, LookupError, TypeError, ValueError) as error:
        raise Damaged from error
    return value, list(files.values())


def _save(value: Any, folder: Path, format: int) -> None:
    arrays, values = packing.split(value) if is_dataclass(value) else ({"array": value}, {})
    for name, array in arrays.items():
        if not (path := folder / f"{name}.npy").exists():  # Else it was allocated there.
            np.save(path, array)
    # After a power cut, a renamed folder could otherwise lack files, or have them full of zeros.
    _sync(*folder.iterdir())
    (folder / _VALUES).write_bytes(orjson.dumps(values | {".format": format}))
    _sync(folder / _VALUES, folder)


def _sync(*paths: Path) -> None:
    for path in paths:
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def allocate(name: str, dtype: Any, size: int) -> Array:
    """A long column of the value that is being made, right in its file. `name` is its field's."""
    path = _draft.get() / f"{name}.npy"
    column = np.lib.format.open_memmap(path, "w+", dtype, (size,))
    if hasattr(os, "posix_fallocate"):
        # On a full disk, writing to a sparse mapping would kill the process.
        with path.open("r+b") as file:
            os.posix_fallocate(file.fileno(), 0, path.stat().st_size)
    paging.in_huge_pages(cast(mmap.mmap, column.base))
    return column.view(np.ndarray)


def rebuild(folder: Path, kind: Any, format: int, make: Callable[[], Any]) -> tuple[Any, list[MappedFile]]:
    """As `load`. Of several processes, one makes the folder and the others wait."""
    draft = folder.with_name(f"{folder.name}.draft")
    folder.parent.mkdir(parents=True, exist_ok=True)
    with folder.with_name(f"{folder.name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        with suppress(Damaged):
            return load(folder, kind, format)
        _erase(folder)
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir()
        outer = _draft.set(draft)
        try:
            _save(make(), draft, format)
            draft.rename(folder)
        finally:
            _draft.reset(outer)
            shutil.rmtree(draft, ignore_errors=True)
        return load(folder, kind, format)


def page_in(version: UUID) -> None:
    folder = _root() / version.hex
    # The folder may be replaced meanwhile. Of several processes, one does the reading and the others wait.
    with suppress(FileNotFoundError), (folder / "reading.lock").open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        files = (path for path in folder.glob("*/*.npy") if path.parent.suffix != ".draft")
        # The oldest is the token index, which every view reads.
        paging.page_in(version, sorted(files, key=lambda path: path.stat().st_mtime))


def _erase(path: Path) -> None:
    """It loses its name first, so that an interruption leaves no half of it to be read."""
    waste = _root() / f"{uuid4().hex}.waste"
    with suppress(FileNotFoundError):
        if path.is_file():
            path.unlink()
        else:
            path.rename(waste)
    shutil.rmtree(waste, ignore_errors=True)


def erase_version(version: UUID) -> None:
    _erase(_root() / version.hex)


def erase_earlier(version: UUID, prefix: str, revision: int) -> None:
    """For what changes while its version lasts, and so has a rising number after `prefix` in its name."""
    for path in folder_of(Scope(version), "").glob(f"{prefix}*"):
        if not path.suffix and int(path.name.removeprefix(prefix).partition("-")[0]) < revision:
            _erase(path.with_suffix(".lock"))
            _erase(path)


def erase_oldest_parts() -> None:
    """Makes room for one more."""
    found = []
    for values in _matching(f"*/{_BUILD}*-{PART}*/{_VALUES}"):
        with suppress(FileNotFoundError):
            if not (folder := values.parent).suffix:
                size = sum(path.stat().st_size for path in folder.iterdir())
                found.append((values.stat().st_mtime, size, folder))
    room = PART_BYTES
    for number, (_, size, folder) in enumerate(sorted(found, reverse=True), start=1):
        if (room := room - size) < 0 or number >= MOST_PARTS:
            _erase(folder.with_suffix(".lock"))
            _erase(folder)


def erase_ended(living: Callable[[], set[Scope]]) -> None:
    """Removes the folders of versions and builds that are gone, and what killed processes left."""
    # They are listed before the database is asked, so that none seems gone for being new.
    present, of_builds = versions(), _matching(f"*/{_BUILD}*")
    live = living()
    for waste in _root().glob("*.waste"):
        shutil.rmtree(waste, ignore_errors=True)
    in_use = set()
    for version in present:
        folder = _root() / version.hex
        with suppress(FileNotFoundError):
            if [draft for draft in folder.glob("*.draft") if _remove_draft_unless_in_use(draft)]:
                in_use.add(folder)
            elif Scope(version) not in live and time.time() - folder.stat().st_mtime > _SECONDS_OF_GRACE:
                _erase(folder)
    kept = tuple(f"{_BUILD}{scope.build.hex}" for scope in live if scope.build)
    for path in of_builds:
        if path.parent not in in_use and not path.name.startswith(kept):
            _erase(path)


def _remove_draft_unless_in_use(draft: Path) -> bool:
    with draft.with_suffix(".lock").open("a") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
        shutil.rmtree(draft, ignore_errors=True)
        return False
