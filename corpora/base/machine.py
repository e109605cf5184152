"""What this process may use of its machine. A container may be allowed far less than is there."""

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

# A worker holds PyTorch and a model, or a build's arrays.
_WORKER_BYTES = 1536 << 20
# For PostgreSQL, the pages and the system.
_RESERVED_BYTES = 1024 << 20
_OWN_GROUPS, _GROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")


@cache
def cores() -> int:
    present = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    quotas = [*_limits("cpu", "cpu.max"), *_limits("cpu", "cpu.cfs_quota_us", "cpu.cfs_period_us")]
    return min([present, *(math.ceil(quota / period) for quota, period in quotas)])


@cache
def memory() -> int:
    """In bytes."""
    present = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    names = ("memory.max", "memory.high", "memory.limit_in_bytes")
    return min([present, *(limit for name in names for (limit,) in _limits("memory", name))])


def workers() -> int:
    """How many processes can parse and build side by side."""
    return max(1, min(cores(), (memory() - _RESERVED_BYTES) // _WORKER_BYTES))


def _limits(controller: str, *files: str) -> Iterator[list[int]]:
    """The numbers in these files, for each control group that sets a limit. "max" and -1 set none."""
    for group in _control_groups(controller):
        with suppress(OSError, ValueError):
            numbers = [int(word) for name in files for word in (group / name).read_text().split()]
            if min(numbers) > 0:
                yield numbers


def _control_groups(controller: str) -> Iterator[Path]:
    """The process's group and all above it. A container may see its own as the topmost."""
    for line in _OWN_GROUPS.read_text().splitlines() if _OWN_GROUPS.exists() else []:
        _, controllers, path = line.split(":", 2)
        if not controllers or controller in controllers.split(","):
            # Version 2 has one tree and names no controllers; version 1 has a tree for each.
            top, group = _GROUPS / controller if controllers else _GROUPS, Path(path.lstrip("/"))
            yield from (top / each for each in (group, *group.parents))
