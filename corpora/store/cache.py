"""Whatever follows from a version or a build: kept while that lasts, and made again when lost or damaged."""

import gc
import inspect
import logging
import mmap
import sys
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Hashable
from contextlib import closing, suppress
from functools import partial, update_wrapper
from operator import itemgetter
from typing import Any, Generic, ParamSpec, TypeVar, get_type_hints
from uuid import UUID
from weakref import WeakSet

import numpy as np
from cachetools import LRUCache
from django.db import Error, connection
from django.db.models import UUIDField
from django.db.models.functions import MD5, Cast

from corpora.base import machine
from corpora.base.limits import GB
from corpora.models import Version
from corpora.store import cache_folders, patience
from corpora.store.cache_folders import Damaged, MappedFile, Scope
from corpora.store.paging import read_ahead

logger = logging.getLogger(__name__)

P = ParamSpec("P")
T = TypeVar("T")

SWEEP_SECONDS = 5
_SECONDS_BETWEEN_CHECKS = 0.1
# A mapped file takes no memory of the process's own, but the number of open files has a limit too.
_BYTES_PER_FILE = 1 << 16
_BYTES_PER_ENTRY = 500


class Derived(Generic[P, T]):
    """A function whose results are kept. `derived` and `stored` declare one."""

    def __init__(self, make: Callable[P, T], folder: str = "", format: int = 0) -> None:
        update_wrapper(self, make)
        self._make, self._folder, self._format = make, folder, format
        self._helpers = set(inspect.getfullargspec(make).kwonlyargs)

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> T:
        key = self._key(args, kwargs)
        scope = key[0]
        if self._folder and scope.build:
            keep_in_memory(scope.version)
        if kept := _memory.find(key):
            return kept[0]
        if self._folder:
            value, files = self._open(scope, args, partial(self._make, *args, **kwargs))
            _memory.keep(key, value, len(files) * _BYTES_PER_FILE, files)
        else:
            value = self._make(*args, **kwargs)
            _memory.keep(key, value, _size(value) + _size(key[2:]), [])
        return value

    def is_ready(self, *args: Any) -> bool:
        """Whether it has been made already."""
        key = self._key(args, {})
        if _memory.find(key):
            return True
        return bool(self._folder) and cache_folders.folder_of(key[0], self._name(args)).is_dir()

    def clear(self) -> None:
        """In this process. Files stay."""
        _memory.discard(lambda key: key[1] is self)

    def _key(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> tuple[Any, ...]:
        # A build stands in the key as its scope, so that no key holds on to its files.
        first, *others = (getattr(each, "cache_scope", each) for each in args)
        others += [getattr(each, "cache_part", "") for each in args]
        named = (item for item in kwargs.items() if item[0] not in self._helpers)
        return Scope(first) if isinstance(first, UUID) else first, self, *others, *named

    def _name(self, args: tuple[Any, ...]) -> str:
        part = [cache_folders.PART + args[0].cache_part] if hasattr(args[0], "cache_part") else []
        return "-".join([*part, self._folder, *args[1:]])

    def _open(self, scope: Scope, args: tuple[Any, ...], make: Callable[[], T]) -> tuple[T, list[MappedFile]]:
        folder, kind = cache_folders.folder_of(scope, self._name(args)), get_type_hints(self._make)["return"]
        with suppress(Damaged):
            return cache_folders.load(folder, kind, self._format)
        # A slice is a result, for which a visitor pays.
        if not (is_part := hasattr(args[0], "cache_part")) and patience.cannot_wait_for(scope.version):
            patience.in_background(folder, partial(self._open, scope, args, make))
            with suppress(Damaged):
                return cache_folders.load(folder, kind, self._format)
        drop_stale()  # First, since leftovers may be what fills the disk.
        if is_part:
            cache_folders.erase_oldest_parts()
        with suppress(Damaged, FileNotFoundError):  # Somebody may be emptying the cache just now.
            return cache_folders.rebuild(folder, kind, self._format, make)
        return cache_folders.rebuild(folder, kind, self._format, make)


def derived(make: Callable[P, T]) -> Derived[P, T]:
    """Each process keeps the function's results in memory.

    The first argument gives the scope. It is a version's key, a `Scope`, or has one as its `cache_scope`,
    as a build's tables do. A `cache_part` tells the slices of one build apart. Keyword-only arguments help
    to make a result, and do not tell results apart.
    """
    return Derived(make)


def stored(folder: str, *, format: int) -> Callable[[Callable[P, T]], Derived[P, T]]:
    """As `derived`, but each host makes a result once, and its processes map the files.

    The result is an array or a dataclass of arrays, and further arguments are names, such as a unit.
    Raise `format` whenever the same arguments would give something else.
    """
    return partial(Derived, folder=folder, format=format)


def _size(value: Any, depth: int = 6) -> int:
    """About how many bytes are freed with it."""
    if isinstance(value, np.ndarray):
        while isinstance(value.base, np.ndarray):
            value = value.base
        return 0 if isinstance(value.base, mmap.mmap) else value.nbytes
    if isinstance(value, list | tuple):
        parts = value
    elif isinstance(value, dict):
        parts = [*value, *value.values()]
    else:
        parts = list(getattr(value, "__dict__", {}).values())
    sample = parts[:: len(parts) // 100 + 1] if depth else []
    inside = sum(_size(part, depth - 1) for part in sample if not hasattr(part, "cache_scope"))
    return sys.getsizeof(value) + inside * len(parts) // max(len(sample), 1)


class _Memory:
    """What one process keeps. Any value may hold arrays from any file of its version or its segments."""

    def __init__(self, room: int) -> None:
        self._lock = threading.RLock()
        self._values: LRUCache[tuple[Any, ...], tuple[Any, int]] = LRUCache(room, itemgetter(1))
        self._files: defaultdict[Scope, WeakSet[MappedFile]] = defaultdict(WeakSet)
        self._let_go: WeakSet[MappedFile] = WeakSet()  # but still held by a request, or by garbage
        self.checked: dict[Hashable, float] = {}
        self.segments: dict[UUID, list[UUID]] = {}  # of the versions that have some

    def read_by(self, version: UUID) -> list[UUID]:
        return [*self.segments.get(version, ()), version]

    def find(self, key: tuple[Any, ...]) -> tuple[Any, int] | None:
        version, now = key[0].version, time.monotonic()
        with self._lock:
            if now > self.checked.get(version, 0) + _SECONDS_BETWEEN_CHECKS:
                for scope in [scope for scope in self._files if scope.version in self.read_by(version)]:
                    if any(map(MappedFile.is_cut, self._files.get(scope, ()))):
                        self.forget(scope)
                self.checked[version] = now
            return self._values.get(key)

    def keep(self, key: tuple[Any, ...], value: Any, size: int, files: list[MappedFile]) -> None:
        with self._lock:
            self._files[key[0]].update(files)
            with suppress(ValueError):  # It is larger than the whole room.
                self._values[key] = value, size + _BYTES_PER_ENTRY

    def files(self) -> dict[Scope, list[MappedFile]]:
        with self._lock:
            return {scope: list(files) for scope, files in self._files.items()}

    def let_go(self) -> list[MappedFile]:
        with self._lock:
            return list(self._let_go)

    def discard(self, matches: Callable[[tuple[Any, ...]], bool]) -> None:
        with self._lock:
            for key in list(filter(matches, self._values)):
                del self._values[key]

    def forget(self, scope: Scope) -> None:
        """A version takes its builds with it, and a segment the versions that read it."""
        with self._lock:
            ended = {each for each in self._files if scope in (each, *map(Scope, self.read_by(each.version)))}
            self.discard(lambda key: key[0] in ended)
            for each in ended:
                self._let_go.update(self._files.pop(each))
                if not each.build:
                    self.segments.pop(each.version, None)


_memory = _Memory(min(machine.memory() // 16, GB))


def check_again(**_: object) -> None:
    """As at the start of a request: no file is trusted until it has been looked at."""
    _memory.checked.clear()


def cut_files() -> set[MappedFile]:
    """Work that was under way when one of these was cut short must not go on."""
    return {
        file for files in (_memory.let_go(), *_memory.files().values()) for file in files if file.is_cut()
    }


def keep_in_memory(version: UUID) -> None:
    """Says that someone is using this version's arrays."""
    for key in _memory.read_by(version):
        read_ahead(key, partial(cache_folders.page_in, key))


def note_segments(version: UUID, segments: list[UUID]) -> None:
    _memory.segments[version] = segments


def drop(version: UUID) -> None:
    cache_folders.erase_version(version)
    _memory.forget(Scope(version))


def clear() -> None:
    for version in {*cache_folders.versions(), *(scope.version for scope in _memory.files())}:
        drop(version)


def grammar_key(field: str) -> Cast:
    """In a `Scope`, it stands for all builds with that grammar."""
    return Cast(MD5(field), UUIDField())


def drop_stale() -> None:
    """Gives up what belongs to versions and builds that any process, on any host, has deleted."""
    held = set(_memory.files())

    def living() -> set[Scope]:
        builds = {Scope(*keys) for keys in Version.objects.values_list("key", "builds__key")}
        by_grammar = [
            keys
            for builder in ("corpus", "corpus__as_part__combination")
            for keys in Version.objects.values_list("key", grammar_key(f"{builder}__builds__grammar"))
        ]
        live = builds | {Scope(scope.version) for scope in builds} | {Scope(*keys) for keys in by_grammar}
        for scope in held - live:
            _memory.forget(scope)
        return live

    cache_folders.erase_ended(living)


def sweep() -> None:
    """The disk gets a deleted file's space back only when the last process has let go of it."""
    for scope in [
        scope for scope, files in _memory.files().items() if any(map(MappedFile.is_changed, files))
    ]:
        _memory.forget(scope)
    check_again()
    drop_stale()
    if _memory.let_go():
        gc.collect()  # An idle process would never get round to it.


def start_sweeping() -> None:
    """For each process that runs for long, after its fork."""

    def run() -> None:
        while True:
            time.sleep(SWEEP_SECONDS)
            try:
                with suppress(Error), closing(connection):  # Others report a database that is down.
                    sweep()
            except Exception:
                logger.exception("The cache could not be tidied")

    threading.Thread(target=run, name="cache-sweep", daemon=True).start()
