"""Settings of the operating system that suit Collex's processes."""

import ctypes
import resource
from contextlib import suppress

_OPEN_FILES = 65_536
_M_TRIM_THRESHOLD, _M_TOP_PAD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -2, -3, -8


def tune() -> None:
    _allow_open_files()
    _reuse_memory()


def _allow_open_files() -> None:
    """Each mapped array keeps a file open, and so does each file of an upload."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError, OSError):
        wanted = _OPEN_FILES if hard == resource.RLIM_INFINITY else min(hard, _OPEN_FILES)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))


def _reuse_memory() -> None:
    """glibc hands each freed array back to the kernel, which then has to clear new pages for the next one."""
    if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
        for setting, megabytes in ((_M_MMAP_THRESHOLD, 32), (_M_TRIM_THRESHOLD, 128), (_M_TOP_PAD, 16)):
            mallopt(setting, megabytes << 20)
        mallopt(_M_ARENA_MAX, 1)  # Else each of a server's threads would keep that much for itself.
