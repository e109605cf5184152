"""The CoNLL-U decoder, against the conllu package and on files that other tools wrote."""

import re

import conllu
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corpora.store.decode import decode
from tests.corpora.readers.files import CONLLU, tabbed


def decoded(text):
    """Each sentence's words as (form, lemma, upos, head, deprel), and the lines with problems."""
    annotation, problems = decode(text.encode(), "a.conllu")
    entries, labels = annotation.entry.values.to_pylist(), annotation.deprel.values.to_pylist()
    words = zip(annotation.entry.codes, annotation.head.tolist(), annotation.deprel.codes, strict=True)
    sentences = [
        [
            (*entries[entry].split("\t")[:3], offset and number + offset, labels[label])
            for number, (entry, offset, label) in zip(range(1, length + 1), words, strict=False)
        ]
        for length in annotation.sentence_lengths
    ]
    return sentences, [problem.line for problem in problems]


def by_the_conllu_package(text):
    fields = ("form", "lemma", "upos", "head", "deprel")
    return [
        [tuple(word[field] for field in fields) for word in sentence if isinstance(word["id"], int)]
        for sentence in conllu.parse(text)
    ]


SPELLINGS = st.sampled_from(
    ["rain", "Berg|Berge", "a/b", '"', "\\", "#", "_", "New York", "é", "雨", "1", "<s>"]
)


@st.composite
def sentences(draw):
    order = draw(st.permutations(range(1, draw(st.integers(1, 7)) + 1)))
    heads = {word: draw(st.sampled_from(order[:at])) if at else 0 for at, word in enumerate(order)}
    lines = draw(st.lists(st.sampled_from(["# newdoc id = a", "# text = x\ty", "# newpar", "#"]), max_size=2))
    contracted = draw(st.integers(1, 10))
    for word in sorted(heads):
        if word == contracted < len(heads):
            lines.append(f"{word}-{word + 1}\tdu" + "\t_" * 8)
        label = draw(st.sampled_from(["obj", "nsubj:pass"])) if heads[word] else "root"
        lines.append(f"{word}\t{draw(SPELLINGS)}\t{draw(SPELLINGS)}\tX\t_\t_\t{heads[word]}\t{label}\t_\t_")
        if draw(st.integers(0, 9)) == 9:
            lines.append(f"{word}.1\tgap\tgap\tVERB\t_\t_\t_\t_\t1:conj\t_")
    return "\n".join(lines) + "\n\n"


TREEBANKS = st.lists(sentences(), min_size=1, max_size=4)
LAYOUTS = {
    "as specified": lambda text: text,
    "no blank lines": lambda text: text.replace("\n\n", "\n"),
    "more blank lines": lambda text: "\n" + text.replace("\n\n", "\n\n\n\n"),
    "no last line end": str.rstrip,
    "spaces on blank lines": lambda text: text.replace("\n\n", "\n \n"),
    "tabs on blank lines": lambda text: text.replace("\n\n", "\n" + "\t" * 9 + "\n"),
    "trailing tabs": lambda text: text.replace("_\n", "_\t\n"),
    "indented": lambda text: re.sub(r"(?m)^(?=.)", "  ", text),
    "joined with marks": lambda text: text.replace("\n\n", "\n\n\ufeff"),
    "empty columns": lambda text: text.replace("\tX\t_\t_\t", "\tX\t\t\t"),
    "padded labels": lambda text: re.sub(r"\t(obj|root)\t", r"\t \1 \t", text),
    "root is its own head": lambda text: re.sub(r"(?m)^(\d+)(\t.*)\t0\troot", r"\1\2\t\1\troot", text),
    "root at -1": lambda text: text.replace("\t0\troot", "\t-1\troot"),
    "heads as decimals": lambda text: re.sub(r"\t(\d+)(\t(obj|nsubj|root))", r"\t\1.0\2", text),
    "structure tags": lambda text: "<doc>\n" + text.replace("\n\n", "\n</s>\n\n") + "</doc>\n",
    "line break in the text": lambda text: text.replace("# text = x\ty", "# text = x\n2 more"),
    "NUL": lambda text: text.replace("root", "ro\0ot"),
}


@settings(max_examples=40, derandomize=True, deadline=None)
@given(TREEBANKS)
def test_same_words_and_trees_as_the_conllu_package_in_every_layout(treebank):
    text = "".join(treebank)
    expected = by_the_conllu_package(text)
    for layout, rewrite in LAYOUTS.items():
        assert decoded(rewrite(text)) == (expected, []), layout


FAULTS = {
    "nine columns": lambda cells: cells[:5] + cells[6:],
    "eleven columns": lambda cells: [*cells[:2], "x", *cells[2:]],
    "head out of range": lambda cells: [*cells[:6], "99", *cells[7:]],
    "head is no number": lambda cells: [*cells[:6], "x", *cells[7:]],
    "own head": lambda cells: [*cells[:6], cells[0], "obj", *cells[8:]],
}


@settings(max_examples=150, derandomize=True, deadline=None)
@given(TREEBANKS, st.sampled_from(list(FAULTS)), st.data())
def test_faulty_sentence_is_reported_by_line_and_the_rest_is_kept(treebank, fault, data):
    expected, lines = by_the_conllu_package("".join(treebank)), "".join(treebank).split("\n")
    at = data.draw(st.sampled_from([at for at, line in enumerate(lines) if re.match(r"\d+\t", line)]))
    lines[at] = "\t".join(FAULTS[fault](lines[at].split("\t")))
    del expected[lines[:at].count("")]
    assert decoded("\n".join(lines)) == (expected, [at + 1])


def renumbered(text, first_ids):
    shifts = iter(first - 1 for first in first_ids)
    lines, shift = [], 0
    for cells in (line.split("\t") for line in text.split("\n")):
        if len(cells) == 10:
            shift = next(shifts) if cells[0] == "1" else shift
            cells[0], cells[6] = (str(int(cells[n]) and int(cells[n]) + shift) for n in (0, 6))
        lines.append("\t".join(cells))
    return "\n".join(lines)


@pytest.mark.parametrize(
    "text",
    [
        renumbered(CONLLU, [1, 5]),
        renumbered(CONLLU, [101, 105]),
        renumbered(CONLLU, [0, 0]),
        CONLLU.replace("\n1\t", "\n0\tROOT" + "\t_" * 8 + "\n1\t"),
        CONLLU.replace("\t", " ", 12),
    ],
    ids=["through the text", "from a later block", "from 0", "with a root line", "some spaces"],
)
def test_other_numbering_and_spacing(text):
    assert decoded(text) == (by_the_conllu_package(CONLLU), [])


def test_lost_first_word_is_not_taken_for_other_numbering():
    sentences, lines = decoded(re.sub("1\tHeavy.*\n", "", CONLLU))
    assert (len(sentences), lines) == (1, [2])


def test_cycle_is_reported():
    text = tabbed("1 a a X _ _ 0 root _ _\n2 b b X _ _ 3 dep _ _\n3 c c X _ _ 2 dep _ _")
    (problem,) = decode(text.encode(), "a.conllu", 11)[1]
    assert str(problem).startswith("a.conllu, line 12: the heads run in a circle")


@pytest.mark.parametrize(
    "comment", ["# newdoc id = x", "#newdoc id=x", "# newdoc_id = x", "# newdoc id: x", "# newdoc x"]
)
def test_ways_to_begin_a_text(comment):
    text = CONLLU.replace("# newdoc id = weather", f"{comment}\n# newdoc title = y\n# meta::genre = news")
    assert decode(text.encode(), "a.conllu")[0].headings == [(0, "x", {"genre": "news"})]
