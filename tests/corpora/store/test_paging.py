"""Reading a corpus's cache ahead of its first pages."""

import ctypes
import mmap
import os
import threading
from functools import partial
from types import SimpleNamespace

import numpy as np
import pytest

from collocations.databases.tables import open_tables
from corpora.library.versions import Contents
from corpora.store import cache, paging
from corpora.store.cache_folders import allocate
from tests.support.corpus import conllu, make_corpus


def is_in_memory(path):
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ) as mapping:
        address = ctypes.c_void_p(np.frombuffer(mapping, np.uint8).ctypes.data)
        pages = ctypes.create_string_buffer(-(-len(mapping) // mmap.PAGESIZE))
        assert ctypes.CDLL(None).mincore(address, ctypes.c_size_t(len(mapping)), pages) == 0
    return all(page & 1 for page in pages.raw)


def dropped_file(path, size):
    with path.open("wb") as file:
        file.write(b"x" * size)
        file.flush()
        os.fsync(file.fileno())
        if hasattr(os, "posix_fadvise"):
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
    if is_in_memory(path):
        pytest.skip("This file system keeps its files in memory.")
    return path


@pytest.fixture
def passes(monkeypatch):
    """The files of each pass, once it has ended."""
    read = []
    monkeypatch.setattr(paging, "_reads_ahead", True)
    monkeypatch.setattr(paging, "_due", {})
    monkeypatch.setattr(paging, "_LEAST_PAUSE_SECONDS", 3600)
    monkeypatch.setattr(paging, "page_in", lambda owner, files: read.append(files))

    def ended():
        for thread in threading.enumerate():
            if thread.name == paging.THREAD:
                thread.join()
        return read

    return ended


def test_corpora_share_the_room(tmp_path, monkeypatch):
    monkeypatch.setattr(paging, "_ROOM", 11 << 20)
    monkeypatch.setattr(paging, "_held", {})
    files = [dropped_file(tmp_path / str(n), size << 20) for n, size in enumerate((5, 7, 3, 4, 2))]
    for _ in range(2):
        paging.page_in("first", files[:3])
        paging.page_in("second", files[3:])
    assert list(map(is_in_memory, files)) == [True, False, True, False, True]


@pytest.mark.filterwarnings("error::pytest.PytestUnhandledThreadExceptionWarning")
def test_a_corpus_in_use_is_read_once_in_a_while(transactional_db, passes):
    corpus = make_corpus(conllu("Rain/NOUN/2/nsubj falls/VERB/0/root"))
    passes().clear()
    paging._due.clear()
    tables = open_tables(corpus, "default")
    assert passes() == [] and tables.key in paging._due  # A sketch needs only its blocks.
    for _ in range(3):
        assert tables.index
        (files,) = passes()
    assert files[0].parent.name == "index" and any(path.parent.name == "vocabulary" for path in files)
    paging._due.clear()
    assert tables.index
    assert len(passes()) == 2


def test_arrays_that_are_still_being_written_are_left_alone(transactional_db, passes):
    key = make_corpus(conllu("Rain/NOUN/2/nsubj falls/VERB/0/root")).version.key

    @cache.stored("unfinished", format=1)
    def make(key) -> Contents:
        allocate("word_ids", np.int32, 1000)
        passes().clear()
        paging._due.clear()
        cache.keep_in_memory(key)
        (files,) = passes()
        assert files and "word_ids.npy" not in [path.name for path in files]
        return Contents(np.arange(1), np.arange(1))

    make(key)


def test_no_request_waits_and_no_pass_is_lost(passes):
    go_on = threading.Event()
    for key in ("slow", "slow", "other"):
        paging.read_ahead(key, lambda key=key: paging.page_in(key, go_on.wait(60) and key))
    go_on.set()
    assert sorted(passes()) == ["other", "slow"]


def test_what_never_stays_in_memory_is_seldom_read(passes, monkeypatch):
    clock, pauses = SimpleNamespace(now=0), []
    monkeypatch.setattr(paging, "time", SimpleNamespace(monotonic=lambda: clock.now))
    for seconds in (100, 1, 100, 100):
        paging.read_ahead("corpus", partial(setattr, clock, "now", clock.now + seconds))
        passes()
        pauses.append(paging._due["corpus"] - clock.now)
        clock.now += pauses[-1]
    assert pauses == [3600, 3600, 3600, 5000]
