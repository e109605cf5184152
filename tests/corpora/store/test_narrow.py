import numpy as np
import pytest

from corpora.base.arrays import offsets, spans
from corpora.store import narrow


@pytest.mark.parametrize(
    ("tokens", "longest", "bytes_per_token"),
    [(0, 1, None), (64, 0, None), (100_001, 3, 1.25), (9_000, 31, 1.5), (900, 500, 2.1), (130, 4_000, 5)],
)
def test_lists_read_as_they_were_written(monkeypatch, settings, tmp_path, tokens, longest, bytes_per_token):
    settings.CACHE_DIR = tmp_path
    monkeypatch.setattr(narrow, "allocate", lambda name, dtype, size: np.zeros(size, dtype))
    chance = np.random.default_rng(tokens)
    sizes = chance.integers(0, longest + 1, tokens)
    # More distinct values than two bytes can number.
    values, bounds = chance.integers(-100_000, 100_000, sizes.sum()) << 20, offsets(sizes)
    cuts = [(0, tokens // 3), (tokens // 3, tokens)]
    lists, table = narrow.store_lists("", ((sizes[a:b], values[bounds[a] : bounds[b]]) for a, b in cuts))

    token, code = lists.between(0, tokens)
    assert np.array_equal(token, np.arange(tokens).repeat(sizes)) and np.array_equal(table[code], values)
    some = chance.permutation(tokens)[:500].astype(np.uint32)
    origin, code = lists.of(some)
    assert np.array_equal(origin, np.arange(len(some)).repeat(sizes[some]))
    assert np.array_equal(table[code], values[spans(bounds[some], sizes[some])])
    if bytes_per_token:
        assert len(lists.codes.rare)
        assert lists.starts.nbytes + lists.group_starts.nbytes <= bytes_per_token * (tokens + 70)
