"""Reading a corpus's cache ahead of its first pages."""

import ctypes
import mmap
import os
import threading

import numpy as np
import pytest

from collocations.tables import open_tables
from corpora.store import cache, paging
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
    monkeypatch.setattr(cache, "page_in", read.append)

    def ended():
        with paging._one_reader:
            return read

    return ended


def test_only_the_files_that_fit_are_read(tmp_path):
    files = [dropped_file(tmp_path / str(n), size << 20) for n, size in enumerate((5, 6, 3))]
    paging.page_in(files, 9 << 20)
    assert list(map(is_in_memory, files)) == [True, False, True]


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


def test_no_request_waits_for_the_reading(passes):
    go_on = threading.Event()
    paging.read_ahead("slow", lambda: cache.page_in(go_on.wait(60)))
    paging.read_ahead("other", lambda: cache.page_in("too early"))
    go_on.set()
    assert passes() == [True]
    paging.read_ahead("other", lambda: cache.page_in("in turn"))
    assert passes() == [True, "in turn"]
