"""Sizing by the cores and the memory that Collex may really use."""

import os

import pytest

from corpora.base import machine

GB = 1 << 30


def forget():
    machine.cores.cache_clear()
    machine.memory.cache_clear()


@pytest.mark.parametrize(
    ("own_groups", "files", "cores", "gigabytes", "workers"),
    [
        pytest.param(None, {}, 32, 16, 10, id="no control groups, and more cores than memory"),
        pytest.param("0::/", {"cpu.max": "max 100000", "memory.max": "max"}, 32, 16, 10, id="no limits"),
        pytest.param("0::/", {"cpu.max": "150000 100000", "memory.max": 8 * GB}, 2, 8, 2, id="a container"),
        pytest.param("0::/", {"memory.max": GB}, 32, 1, 1, id="too little for even one"),
        pytest.param(
            "0::/team.slice/collex.service",
            {"team.slice/cpu.max": "800000 100000", "team.slice/collex.service/memory.high": 4 * GB},
            *(8, 4, 2),
            id="a service inside a slice",
        ),
        pytest.param(
            "4:memory:/docker/abc\n2:cpu,cpuacct:/docker/abc\n0::/",
            {"cpu/cpu.cfs_quota_us": 50000, "cpu/cpu.cfs_period_us": 100000}
            | {"memory/memory.limit_in_bytes": 6 * GB},
            *(1, 6, 1),
            id="version 1",
        ),
        pytest.param(
            "4:memory:/\n2:cpu:/",
            {"cpu/cpu.cfs_quota_us": -1, "cpu/cpu.cfs_period_us": 100000}
            | {"memory/memory.limit_in_bytes": 2**63 - 4096},
            *(32, 16, 10),
            id="version 1 without limits",
        ),
    ],
)
def test_workers_fit_the_memory_and_the_quota(
    own_groups, files, cores, gigabytes, workers, tmp_path, monkeypatch, request
):
    for name, content in (files | ({"own": own_groups} if own_groups else {})).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{content}\n")
    monkeypatch.setattr(machine, "_GROUPS", tmp_path)
    monkeypatch.setattr(machine, "_OWN_GROUPS", tmp_path / "own")
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(32), raising=False)
    monkeypatch.setattr(os, "sysconf", {"SC_PHYS_PAGES": 16 * GB // 4096, "SC_PAGE_SIZE": 4096}.get)
    forget()
    request.addfinalizer(forget)
    assert (machine.cores(), machine.memory(), machine.workers()) == (cores, gigabytes * GB, workers)
