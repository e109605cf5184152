"""What every parser promises."""

from collections import Counter

import conllu
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from corpora.parsers import ParserChoice, load_parser
from corpora.parsers.sentences import LONGEST_SENTENCE
from tests.support.tiny_model import PARAGRAPHS, SENTENCES, TREES, tiny_model

pytestmark = pytest.mark.slow


def sentences_of(parsed):
    assert parsed == "" or parsed.endswith("\n\n")
    return [[line.split("\t") for line in block.split("\n")] for block in parsed.split("\n\n")[:-1]]


def words_of(sentence):
    return [row for row in sentence if row[0].isdigit()]


def rebuilt(parsed):
    text = ""
    for sentence in sentences_of(parsed):
        covered = 0
        for row in sentence:
            if int(row[0].split("-")[0]) > covered:
                covered = int(row[0].split("-")[-1])
                text += row[1] + " " * (row[9] != "SpaceAfter=No")
    return text.strip()


def assert_is_tree(sentence):
    assert all(len(row) == 10 and all(row) for row in sentence)
    heads = {int(row[0]): int(row[6]) for row in words_of(sentence)}
    assert list(heads) == list(range(1, len(heads) + 1))
    assert list(heads.values()).count(0) == 1
    for word in heads:
        for _ in heads:
            word = heads[word] if word else 0
        assert word == 0


def test_stanza_gives_back_the_trees_it_learnt(tmp_path):
    parser = load_parser(ParserChoice(model=str(tiny_model())), tmp_path)
    parsed = sentences_of("".join(parser.parse(PARAGRAPHS)))
    columns = ("id", "text", "lemma", "upos", "xpos", "feats", "head", "deprel")
    assert [[row[:8] for row in words_of(sentence)] for sentence in parsed] == [
        [[str(word[column]) for column in columns] for word in tree] for tree in TREES
    ]
    assert ["2-3", "don't", *"_" * 8] in parsed[9]


def test_spacy_keeps_its_own_labels(spacy_folder, tmp_path):
    parser = load_parser(ParserChoice("spacy", "en", str(spacy_folder)), tmp_path)
    sentences = conllu.parse("".join(parser.parse([text.replace(" ", " \t ") for text in PARAGRAPHS])))
    assert Counter(word["deprel"] for words in sentences for word in words if not word["head"]) == {
        "ROOT": 16
    }
    assert [(word["form"], word["upos"], word["head"], word["deprel"]) for word in sentences[1][-3:-1]] == [
        ("difficult", "ADJ", 5, "amod"),
        ("decision", "NOUN", 2, "dobj"),
    ]


FRAGMENTS = st.sampled_from(
    [*SENTENCES, " ", "  ", "\t", "\xa0", "don't", "a@b.org", "_", "#", "<UNK>", "<PAD>"]
)
CHARACTERS = st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\n"), max_size=8)


@settings(max_examples=40)
@given(st.lists(st.lists(FRAGMENTS | CHARACTERS, max_size=8).map("".join), max_size=4))
@example(["", " ", "Same.", "Same.", "a\x85\x90 \x97b"])
def test_the_text_can_be_rebuilt_and_every_sentence_is_a_tree(parser, paragraphs):
    parsed = parser.parse(paragraphs)
    assert [rebuilt(result) for result in parsed] == [" ".join(text.split()) for text in paragraphs]
    for sentence in sentences_of("".join(parsed)):
        assert_is_tree(sentence)


@pytest.mark.parametrize(
    "text",
    ["x" * 5000, "a@" * 2500, "-" * 5000, "字" * 5000, "the decision " * 380, " ".join(SENTENCES * 8)],
    ids=["letters", "addresses", "dashes", "chinese", "no full stop", "sentences"],
)
def test_long_runs_are_kept_and_sentences_stay_short(parser, text):
    [parsed] = parser.parse([text])
    assert rebuilt(parsed) == text.strip()
    for sentence in sentences_of(parsed):
        assert len(sentence) <= LONGEST_SENTENCE * 1.1
        assert_is_tree(sentence)


def test_ready_tokens_stay_as_they_are(parser):
    given = [["They", "don't", "like", "New York", ".", "We", "do", "."], [], ["tea", ","] * 200, ["?!"]]
    parsed = [sentences_of(result) for result in parser.parse_tokens(given)]
    assert [len(sentences) for sentences in parsed] == [1, 0, 1, 1]
    for forms, sentences in zip(given, parsed, strict=True):
        for sentence in sentences:
            assert [row[1] for row in sentence] == forms
            assert_is_tree(sentence)
