"""Live collocates, on the passage of The Pickwick Papers with which Evert (2011) explains his tables."""

import pytest

from collocations.queries.concordance import windows
from collocations.queries.concordance.collocates import live_collocates
from collocations.queries.concordance.options import CollocateOptions
from collocations.queries.concordance.search import search
from collocations.queries.sources import Source
from collocations.scoring.measures import MEASURES
from corpora.base.errors import UserError
from tests.collocations.queries.concordance.texts import ROW, TEXTS, untagged

# Its shape: the words that are counted stand in their places, and x for each of the others.
PICKWICK = [
    "x x x x x and x x x x x , x x x x x hat .",
    "x x x x x x , x x x over x ;",
    "x x x x x x x x , x x x x x .",
    "x x x x x wind , and x x hat rolled:roll y x x .",
    "x wind x , and x x x , and x hat rolled:roll over and over , x x x x x x x x x x ; and x x x x "
    "rolled:roll , x x x x x , x x x x x x x , x x x x x x x x x x x x x x .",
]


@pytest.fixture(scope="module")
def pickwick(build):
    return Source.open(build(untagged(*PICKWICK), "pickwick"), "default")


@pytest.fixture(autouse=True)
def small_parts(monkeypatch):
    monkeypatch.setattr(windows, "_HITS_AT_ONCE", 1)


def tables_of(source, **given):
    """O11, R1, C1 and N of each collocate."""
    options = CollocateOptions(min_freq=1, top=1000, **given)
    result = live_collocates(source, options)
    return {item.word: (item.cofreq, result.r1, item.c1, result.n) for item in result.items}


def test_the_surface_table(pickwick):
    assert tables_of(pickwick, word="hat")["roll"] == (2, 20, 3, 108)


def test_the_textual_table(pickwick):
    found = tables_of(pickwick, word="hat", span="sentence")
    assert found["over"] == (1, 3, 2, 5)
    assert not {"hat", ","} & set(found)


def test_overlapping_spans_merge_and_leave_out_the_node(pickwick):
    # "x x over x" and "hat rolled over and over , x x"
    found = tables_of(pickwick, word="over", left=2, right=2)
    assert found["and"][:2] == (1, 3 + 5)
    assert "over" not in found


def test_a_phrase_is_one_node_and_a_pair_is_two(pickwick, build):
    assert tables_of(pickwick, q="hat roll", left=0, right=1) == {
        "over": (1, 2, 3, 107),
        "y": (1, 2, 1, 107),
    }
    found = tables_of(Source.open(build(TEXTS, "pairs"), "default"), **ROW, left=0, right=1)
    assert {word: table[0] for word, table in found.items()} == {"a": 2, "about": 2, "be": 1, "by": 1}


def test_a_collocate_leads_to_its_hits(pickwick):
    def count(**given):
        return search(pickwick.tables, CollocateOptions(word="hat", **given)).found.count

    assert [count(near="roll"), count(near="wind"), count(near="wind", left=3)] == [2, 1, 0]
    assert count(near="wind", span="sentence") == 2
    assert [count(near=["roll", "over"]), count(near=["X:over", "wind"]), count(near=["", "X:y"])] == [
        1,
        0,
        1,
    ]


def test_every_measure_scores_and_a_sample_is_declared(pickwick):
    for measure in MEASURES:
        assert "roll" in tables_of(pickwick, word="hat", measure=measure)
    with pytest.raises(UserError, match="not counted by spread"):
        tables_of(pickwick, word="hat", measure="mi-spread")
    options = CollocateOptions(word="hat", sample=2, span="sentence")
    result = live_collocates(pickwick, options)
    assert (result.hits, result.sample, result.r1) == (3, 2, 2)
    assert tables_of(pickwick, q="no such words") == tables_of(pickwick, q="no such", span="sentence") == {}
