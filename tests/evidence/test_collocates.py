"""Live collocates, on the passage of The Pickwick Papers with which Evert (2011) explains his tables."""

import pytest

from collocations.evidence import windows
from collocations.evidence.collocates import live_collocates
from collocations.evidence.options import CollocateOptions
from collocations.evidence.search import search
from collocations.scoring.measures import MEASURES
from collocations.tables import open_tables
from corpora.errors import UserError
from tests.evidence.texts import ROW, TEXTS, untagged

PICKWICK = [
    "A vast deal of coolness and a peculiar degree of judgement , are requisite in catching a hat .",
    "A man must not be precipitate , or he runs over it ;",
    "he must not rush into the opposite extreme , or he loses it altogether .",
    "There was a fine gentle wind , and Mr. Pickwick's hat rolled:roll sportively before it .",
    "The wind puffed , and Mr. Pickwick puffed , and the hat rolled:roll over and over , as merrily as a "
    "lively porpoise in a strong tide ; and on it might have rolled:roll , far beyond Mr. Pickwick's reach , "
    "had not its course been providentially stopped , just as that gentleman was on the point of resigning "
    "it to its fate .",
]


@pytest.fixture(scope="module")
def pickwick(build):
    return open_tables(build(untagged(*PICKWICK), "pickwick"), "default")


@pytest.fixture(autouse=True)
def small_parts(monkeypatch):
    monkeypatch.setattr(windows, "_HITS_AT_ONCE", 1)


def tables_of(tables, **given):
    """O11, R1, C1 and N of each collocate."""
    options = CollocateOptions(min_freq=1, top=1000, **given)
    result = live_collocates(search(tables, options), options)
    return {item.word: (item.cofreq, result.r1, item.c1, result.n) for item in result.items}


def test_the_surface_table(pickwick):
    assert tables_of(pickwick, word="hat")["roll"] == (2, 20, 3, 108)


def test_the_textual_table(pickwick):
    found = tables_of(pickwick, word="hat", span="sentence")
    assert found["over"] == (1, 3, 2, 5)
    assert not {"hat", ","} & set(found)


def test_overlapping_spans_merge_and_leave_out_the_node(pickwick):
    # "he runs over it" and "hat rolled over and over, as merrily"
    found = tables_of(pickwick, word="over", left=2, right=2)
    assert found["and"][:2] == (1, 3 + 5)
    assert "over" not in found


def test_a_phrase_is_one_node_and_a_pair_is_two(pickwick, build):
    assert tables_of(pickwick, q="hat roll", left=0, right=1) == {
        "over": (1, 2, 3, 107),
        "sportively": (1, 2, 1, 107),
    }
    found = tables_of(open_tables(build(TEXTS, "pairs"), "default"), **ROW, left=0, right=1)
    assert {word: table[0] for word, table in found.items()} == {"a": 2, "about": 2, "be": 1, "by": 1}


def test_a_collocate_leads_to_its_hits(pickwick):
    def count(**given):
        return search(pickwick, CollocateOptions(word="hat", **given)).found.count

    assert [count(near="roll"), count(near="wind"), count(near="wind", left=3)] == [2, 1, 0]
    assert count(near="wind", span="sentence") == 2


def test_every_measure_scores_and_a_sample_is_declared(pickwick):
    for measure in MEASURES:
        assert "roll" in tables_of(pickwick, word="hat", measure=measure)
    with pytest.raises(UserError, match="not counted by spread"):
        tables_of(pickwick, word="hat", measure="mi-spread")
    options = CollocateOptions(word="hat", sample=2, span="sentence")
    result = live_collocates(search(pickwick, options), options)
    assert (result.hits, result.sample, result.r1) == (3, 2, 2)
    assert tables_of(pickwick, q="no such words") == tables_of(pickwick, q="no such", span="sentence") == {}
