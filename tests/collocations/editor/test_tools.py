"""Relations, previews, gaps, and rules from a sentence."""

import itertools
import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from collocations.databases.definitions import corpus_labels
from collocations.editor import preview, sampling, workbench
from collocations.editor.drafts import Draft, TypeDraft
from collocations.editor.relations import describe
from collocations.editor.sentences import find_sentence
from collocations.grammar import Matcher
from collocations.queries.proposals import proposals
from corpora.base.errors import UserError
from corpora.base.schemes import SCHEMES
from tests.collocations.editor.texts import ARRIVAL, DECISION, RAIN, SPACY_TEXTS, TEXTS
from tests.support.corpus import conllu, make_corpus

pytestmark = pytest.mark.usefixtures("builds_only")

COLLAPSED = conllu(
    "They/PRON/2/nsubj arrived:arrive/VERB/0/root a/DET/5/det court/NOUN/5/nn decision/NOUN/2/prep_at"
)
UNKNOWN = conllu("Der/DET/2/nk Regen/NOUN/3/sb fällt/VERB/0/wurzel heute/ADV/3/m+o")
TAGS_ONLY = conllu("Heavy/ADJ/_/_ ,/PUNCT/_/_ cold/ADJ/_/_ rain/NOUN/_/_")


def draft(*rules, **settings):
    return Draft(types=[TypeDraft(key="a", rules=list(rules))], **settings)


def marked(example):
    return [example.text[start:end] for start, end in example.marks]


@pytest.fixture(autouse=True)
def unhurried(monkeypatch):
    monkeypatch.setattr(sampling, "SECONDS", 1000)
    monkeypatch.setattr(sampling, "LONGEST_SECONDS", 1000)


@pytest.mark.parametrize(
    "scheme", [scheme for scheme in SCHEMES.values() if scheme.labels], ids=lambda s: s.key
)
def test_every_label_is_described(scheme):
    assert [label for label in scheme.labels if not describe(label, scheme.key)] == []


def test_subtypes_fall_back_on_their_label():
    assert describe("obj", "ud2") in describe("obj:unheard_of", "ud2")
    assert "because of" in describe("prep_because_of", "stanford")
    assert describe("case", "spacy") != describe("case", "ud2")


def test_relations_come_with_frequency_and_example(corpus, editor):
    found = {each.label: (each.frequency, marked(each.example)) for each in workbench.relations_of(corpus)}
    assert found["obj"] == (3, ["made", "decision"])
    assert found["case"] == (2, ["decision", "at"])
    assert set(found) == {"det", "nsubj", "amod", "obj", "punct", "case", "obl"}
    assert (
        '<mark class="base">made</mark> a hard <mark' in editor.get("/corpora/test/databases/relations").text
    )


def test_a_preview_counts_pairs_and_marks_examples(corpus):
    found = workbench.preview_of(corpus, draft("NOUN amod> ADJ"))
    assert (found.matches, found.estimate, found.sampled) == (5, 5, False)
    assert [(pair.base, pair.collocate, pair.cofreq) for pair in found.pairs] == [
        ("decision", "hard", 3),
        ("rain", "heavy", 2),
    ]
    assert sorted(map(marked, found.examples)) == [["decision", "hard"], ["rain", "Heavy"]]
    assert workbench.preview_of(corpus, draft("NOUN amod> ADJ", where={"genre": ["law"]})).matches == 2
    assert workbench.preview_of(corpus, draft("NOUN amod> ADJ", where={"genre": ["none"]})).matches == 0
    assert workbench.preview_of(corpus, draft("NOUN <amod ADJ")).examples == []
    assert workbench.preview_of(corpus, draft("NOUN[has case> {ADP}] <obl VERB")).pairs[0].preposition == "at"


def test_a_large_corpus_is_sampled_from_end_to_end(transactional_db, monkeypatch):
    corpus = make_corpus(conllu(*[DECISION] * 4000, *[RAIN] * 7000))
    whole = workbench.preview_of(corpus, draft("NOUN amod> ADJ"))
    assert (whole.sampled, [pair.cofreq for pair in whole.pairs]) == (False, [7000, 4000])
    monkeypatch.setattr(preview, "MOST_TOKENS", 10_000)
    found = workbench.preview_of(corpus, draft("NOUN amod> ADJ"))
    assert found.sampled
    assert found.sample_tokens < 11_000
    assert found.estimate == pytest.approx(11_000, rel=0.03)
    assert found.pairs[0].cofreq / found.pairs[1].cofreq == pytest.approx(7 / 4, rel=0.1)
    assert sorted(map(marked, found.examples)) == [["decision", "hard"], ["rain", "Heavy"]]


@given(st.lists(st.integers(0, 500), min_size=2, unique=True))
def test_runs_hold_each_chosen_sentence_once(bounds):
    ranges = list(itertools.pairwise(sorted(bounds)))[::2]
    runs = sampling._runs(*np.array(ranges).T)
    held = [sentence for first, end in zip(*runs, strict=True) for sentence in range(first, end)]
    assert sorted(held) == [sentence for first, end in ranges for sentence in range(first, end)]


def test_a_ruinous_rule_is_broken_off(transactional_db, monkeypatch):
    monkeypatch.setattr(sampling, "LONGEST_SECONDS", 0.02)
    monkeypatch.setattr(sampling, "TRIAL_SECONDS", 0.02)
    corpus = make_corpus(conllu(" ".join(["rain/NOUN/0/root", *["rain/NOUN/1/obj"] * 900])))
    with pytest.raises(UserError, match="takes too long"):
        workbench.preview_of(corpus, draft("* ((anywhere *){20}){20} *"))
    with pytest.raises(UserError, match="Type a: This takes too long"):
        workbench.save(corpus, draft("* ((anywhere *){20}){20} *", name="ruin"))


@pytest.mark.parametrize(
    ("texts", "rule"),
    [
        (TEXTS, "NOUN|PROPN[has case> {ADP}] <obl VERB"),
        (SPACY_TEXTS, "NOUN|PROPN <pobj {ADP} <prep VERB"),
        (COLLAPSED, "NOUN|PROPN <prep_{} VERB"),
    ],
    ids=["ud2", "spacy", "stanford"],
)
def test_a_gap_is_closed_by_its_rule(transactional_db, texts, rule):
    corpus = make_corpus(texts)
    mine = workbench.draft_of_preset(corpus, "classic")
    (gap,) = workbench.coverage_of(corpus, mine).gaps
    assert (gap.proposal.rule, gap.proposal.key) == (rule, "v-prep-n")
    assert marked(gap.example) == ["decision", "arrived"]
    mine.types.append(TypeDraft(key=gap.proposal.key, rules=[rule]))
    assert workbench.coverage_of(corpus, mine).gaps == []


def test_without_types_everything_is_a_gap(corpus):
    gaps = {gap.proposal.rule: gap.pairs for gap in workbench.coverage_of(corpus, Draft()).gaps}
    assert list(gaps.values()) == [5, 5, 3, 2]
    assert gaps["NOUN|PROPN <obj VERB"] == 3


@pytest.mark.parametrize(
    "texts", [conllu(DECISION, ARRIVAL), SPACY_TEXTS, COLLAPSED, UNKNOWN, TAGS_ONLY], ids=list("abcde")
)
def test_every_proposed_rule_finds_the_pair_that_was_clicked(transactional_db, texts):
    corpus = make_corpus(texts)
    tokens, labels, tried = workbench.index_of(corpus).tokens, corpus_labels(corpus), 0
    for number in range(tokens.sentence_count):
        sentence = tokens.sentences(number, number + 1)
        for pair in itertools.permutations(range(len(sentence)), 2):
            if texts == TAGS_ONLY and 1 in pair:
                continue
            for each in proposals(sentence, *pair):
                grammar = Draft(types=[TypeDraft(key=each.key, label=each.label, rules=[each.rule])]).grammar(
                    labels
                )
                (found,) = Matcher(grammar, tokens.lexicon).match(sentence)
                assert pair in zip(found.base, found.collocate, strict=True), each.rule
                assert grammar.types[0].split == each.split
                tried += 1
    assert tried >= 6


def test_sentences_are_found_by_lemma_or_form(corpus, editor):
    tokens = workbench.index_of(corpus).tokens
    assert {find_sentence(tokens, "ARRIVED decision", seed) for seed in range(20)} == {2, 4}
    assert len({find_sentence(tokens, "", seed) for seed in range(40)}) == tokens.sentence_count
    with pytest.raises(UserError, match="No sentence"):
        find_sentence(tokens, "arrive rain", 0)
    api = "/api/v1/corpora/test/drafts"
    assert "does not occur" in editor.get(f"{api}/sentence", {"words": "snow"}).json()["detail"]
    found = editor.get(f"{api}/sentence", {"words": "arrive"}).json()
    query = {"version": found["version"], "sentence": found["sentence"], "base": 4, "collocate": 1}
    assert [each["rule"] for each in editor.get(f"{api}/rules", query).json()] == [
        "NOUN|PROPN[has case> {ADP}] <obl VERB",
        "NOUN|PROPN[has case> ADP[lemma=at]] <obl VERB",
        "NOUN|PROPN <obl VERB",
    ]
    for wrong in ({"version": 0}, {"sentence": 99}, {"base": 1}, {"base": 6}, {"base": -1}):
        assert editor.get(f"{api}/rules", query | wrong).status_code == 400


def test_the_rules_in_the_editors_help_are_valid(corpus):
    page = (Path(__file__).parents[3] / "templates/editor/editor.html").read_text()
    rules = [
        rule.replace("&gt;", ">").replace("&lt;", "<") for rule in re.findall("<tr><td><code>(.*?)<", page)
    ]
    assert len(rules) > 5
    for rule in rules:
        workbench.grammar_of(corpus, draft(rule))
