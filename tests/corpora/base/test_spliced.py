import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpora.base.spliced import spliced

SOURCES = [np.arange(0, 60, 3, dtype=np.uint32), np.arange(5, 45, 2, dtype=np.uint32)]
CODES = np.arange(100, dtype=np.uint32)[::-1]
runs = st.lists(st.tuples(st.integers(0, 1), st.integers(0, 10), st.integers(0, 10)), min_size=1, max_size=7)


@given(runs, st.lists(st.integers(-3, 80)), st.integers(-5, 80), st.integers(-5, 80))
def test_it_reads_as_the_copy_would(runs, positions, first, end):
    parts = [SOURCES[source][start : start + length] for source, start, length in runs]
    copy = np.concatenate([CODES[part] if run[0] else part for run, part in zip(runs, parts, strict=True)])
    view = spliced(SOURCES, np.array(runs).T, np.uint32, codes=[None, CODES])
    assert len(view) == len(copy) and view[first:end].tolist() == copy[first:end].tolist()
    assert (view > 9).tolist() == (copy > 9).tolist() and view.sum() == copy.sum()
    if len(copy):
        for at in (np.array(positions, int), np.array(sorted(positions), int)):
            assert view.take(at, mode="clip").tolist() == copy.take(at, mode="clip").tolist()
            at = np.stack([at, at + 1]) % len(copy) - 1
            assert view[at].tolist() == copy[at].tolist()
        assert view[len(copy) - 1] == copy[-1]
    with pytest.raises(IndexError):
        view.take([len(copy)])


@given(runs, st.lists(st.integers(0, 800)), st.sampled_from(["left", "right"]))
def test_ascending_runs_are_searched(runs, wanted, side):
    added = 100 * np.arange(len(runs)) - [SOURCES[source][start] for source, start, _ in runs]
    copy = np.concatenate(
        [SOURCES[s][at : at + n] + more for (s, at, n), more in zip(runs, added, strict=True)]
    )
    view = spliced(SOURCES, np.array(runs).T, np.uint32, added=added)
    assert view[:].tolist() == copy.tolist()
    assert view.searchsorted(np.array(wanted, int), side).tolist() == copy.searchsorted(wanted, side).tolist()
