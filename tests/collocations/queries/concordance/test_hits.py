"""A row's hits against the matcher on the whole corpus, and against the tables."""

import lzma
import re
from collections import defaultdict
from unittest.mock import patch

import numpy as np
import pytest

from collocations.counting.blocks import COLUMN
from collocations.counting.pairs import BASE, COFREQ, COLLOCATE
from collocations.counting.selection import blocks
from collocations.databases.definitions import preset_for, save_database
from collocations.databases.tables import open_tables
from collocations.grammar import PRESETS
from collocations.queries.concordance.options import HitOptions
from collocations.queries.concordance.search import search
from collocations.queries.hits import hits as module
from collocations.queries.hits.hits import PairHits, WordHits
from collocations.queries.options import RowOptions
from collocations.queries.phrases.lookup import named_row
from collocations.queries.words.headword import Headword
from collocations.queries.words.pairs import Row
from corpora.base.arrays import spans
from corpora.library.postings import build_lists
from corpora.store.vocabulary import UNITS
from tests.support.corpus import run_jobs


@pytest.fixture(scope="module")
def corpus(build, shared):
    text = lzma.decompress((shared / "data/ewt-test.conllu.xz").read_bytes()).decode()
    return build(re.sub(r"# newdoc id = ([a-z]+).*", r"\g<0>\n# meta::genre = \1", text), "hits")


@pytest.fixture(autouse=True)
def nothing_found_yet():
    module._found.clear()


def database(corpus, preset, name=None, **options):
    """Without the jobs that follow a build, which a concordance must not need."""
    save_database(corpus, name or f"by-{preset}", preset_for(corpus, preset), **options)
    with patch("collocations.databases.builds.announce", lambda build: None):
        run_jobs()
    return open_tables(corpus, name or f"by-{preset}")


def pairs_of(hits):
    return list(zip(hits.base.tolist(), hits.collocate.tolist(), strict=True))


def rows_to_check(tables, unit):
    """Per type: the commonest pairs, those of the commonest words, a word with itself, and some at random."""
    cells = np.concatenate(list(tables.scan(unit)))
    cells = cells[cells[:, COLUMN] & 1 == 0]
    frequency, random = tables.frequency(unit), np.random.default_rng(0)
    for number, kind in enumerate(tables.grammar.types):
        own = cells[tables.sample_type[cells[:, COLUMN] >> 1] == number]
        rarer = np.minimum(frequency[own[:, BASE]], frequency[own[:, COLLOCATE]])
        twins = np.flatnonzero(own[:, BASE] == own[:, COLLOCATE])[:2]
        picked = [
            own[:, COFREQ].argsort()[-2:],
            rarer.argsort()[-2:],
            twins,
            random.permutation(len(own))[:3],
        ]
        for cell in own[np.concatenate(picked)]:
            split = tables.summary.sample_splits[cell[COLUMN] >> 1]
            yield Row(
                kind,
                "base",
                split,
                *cell[[BASE, COLLOCATE, COFREQ]].tolist(),
                cell[None],
                Headword.of_word(tables, int(cell[BASE]), unit),
            )


def check_rows(tables, unit):
    tokens, matched = tables.index.tokens, defaultdict(list)
    words = tokens.lexicon.words(unit)[tokens.entry]
    for block, sentences in blocks(tokens, tables.chosen):
        at = tokens.positions(sentences)
        for found in tables.matcher.match(block):
            split = np.zeros(len(found), int) if found.split is None else found.split
            matched[found.type.key].append(np.stack([at[found.base], at[found.collocate], split]))
    checked = set()
    for row in rows_to_check(tables, unit):
        base, collocate, split = np.concatenate(matched[row.type.key], axis=1)
        own = (words[base] == row.base) & (words[collocate] == row.collocate)
        if row.preposition is not None:
            own &= split == tables.matcher.split_id(row.preposition)
        found = pairs_of(PairHits(tables, row, unit).all)
        assert len(found) == row.cofreq
        module._found.clear()
        assert pairs_of(PairHits(tables, row, unit).first(2)) == found[:2]
        assert set(pairs_of(PairHits(tables, row, unit).sample(1, 3))) <= set(found)
        assert sorted(found) == sorted(zip(base[own].tolist(), collocate[own].tolist(), strict=True))
        starts = tokens.sentence_starts
        assert (PairHits(tables, row, unit).before(starts) == np.sort(base[own]).searchsorted(starts)).all()
        checked.add(row.type.key)
    assert checked == set(matched) != set()


@pytest.mark.parametrize("preset", PRESETS)
def test_hits_equal_the_cofreq_for_every_type(corpus, preset):
    check_rows(database(corpus, preset), "lemma")


def test_hits_of_forms_in_a_database_over_some_texts(corpus):
    tables = database(corpus, "default", "some", where={"genre": ["reviews", "email"]}, skip_repeats=True)
    assert 0 < tables.chosen.sum() < len(tables.chosen)
    check_rows(tables, "form")

    words = np.array(tables.vocabulary.find("to"))
    tokens = tables.index.tokens
    counted = tokens.positions(np.flatnonzero(tables.chosen))
    expected = counted[np.isin(tokens.lexicon.form[tokens.entry[counted]], words)].tolist()
    assert WordHits(tables, words, "form").first(20).base.tolist() == expected[:20]
    assert len(set(WordHits(tables, words, "form").sample(20).base.tolist()) & set(expected)) == 20
    assert WordHits(tables, words, "form").all.base.tolist() == expected
    assert WordHits(tables, words, "form").count == len(expected)


def test_both_words_lead_to_the_same_hits(corpus):
    tables = open_tables(corpus, "default")
    forward = search(tables, HitOptions(word="service", type="adj-n", collocate="great")).found.all
    module._found.clear()
    backward = search(tables, HitOptions(word="great", type="adj-n", collocate="service", role="collocate"))
    assert pairs_of(forward) == pairs_of(backward.found.all) != []


def test_first_hits_and_samples_come_without_finding_all(corpus):
    tables = database(corpus, "any-dependency", "edges")
    row = named_row(tables, RowOptions(word="have", pos="VERB", type="any", collocate="I"))
    found = PairHits(tables, row, "lemma")
    first, samples = pairs_of(found.first(5)), [pairs_of(found.sample(4, seed)) for seed in range(150)]
    assert not found.is_found
    everything = pairs_of(found.all)
    assert first == everything[:5]
    assert all(len(set(sample)) == 4 and sample == sorted(sample, key=everything.index) for sample in samples)
    assert {hit for sample in samples for hit in sample} == set(everything)
    assert pairs_of(found.sample(4, 7)) == samples[7] != samples[8]


@pytest.mark.parametrize("unit", UNITS)
def test_postings_list_each_words_positions_and_texts(corpus, unit):
    index = open_tables(corpus, "default").index
    made = build_lists(index, lambda name, dtype, size: np.zeros(size, dtype), block=777)
    words = index.tokens.lexicon.words(unit)[index.tokens.entry]
    sentences = index.tokens.sentence_of(np.arange(len(words)))
    row = UNITS.index(unit)
    listed = spans(made.starts[row].astype(int), np.bincount(words, minlength=made.starts.shape[1]))
    assert made.positions[listed].tolist() == np.argsort(words, kind="stable").tolist()
    assert len(words) < len(made.positions) < 2 * len(words)
    assert open_tables(corpus, "default").sentence_of(np.arange(len(words))).tolist() == sentences.tolist()
    in_texts = np.unique(np.stack([words, index.text_of(sentences)]), axis=1)[0]
    assert made.texts[row].tolist() == np.bincount(in_texts, minlength=made.texts.shape[1]).tolist()
