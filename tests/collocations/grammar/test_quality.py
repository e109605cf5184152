import lzma

import pytest

from benchmarks import grammar_quality as quality
from collocations.grammar import Matcher, preset
from tests.support.indexes import tokens_from_conllu


@pytest.fixture(scope="module")
def ewt(shared):
    sentences = quality.read_sentences(shared / "data/ewt.conllu.xz")
    return sentences, quality.without_enhanced_graph(sentences)


def test_classic_gives_the_reference_counts(ewt):
    tokens = ewt[1]
    lemma = tokens.lexicon.lemma[tokens.entry]
    counts = {
        found.type.key: (len(found), len(set(zip(lemma[found.base], lemma[found.collocate], strict=True))))
        for found in Matcher(preset("classic", "ud2", "en"), tokens.lexicon).match(tokens)
    }
    assert counts == {
        "adj-n": (14_436, 10_499),
        "v-n": (9_946, 7_653),
        "n-v": (4_782, 4_202),
        "n-n": (8_500, 6_451),
        "v-adv": (6_890, 4_312),
        "adv-adj": (2_600, 1_795),
        "adv-adv": (736, 384),
        "v-v": (2_550, 1_682),
    }


def test_default_finds_the_enhanced_graph_from_basic_trees(ewt):
    figures = quality.recall_and_precision("default", *ewt)
    assert min(*figures["v-n"], *figures["n-v"]) >= 97, figures


def test_default_finds_the_academic_collocation_list(shared):
    tokens = tokens_from_conllu(lzma.decompress((shared / "data/academic.conllu.xz").read_bytes()), "en")
    assert quality.candidate_recall("default", tokens, shared / "data/acl.csv") >= 88
