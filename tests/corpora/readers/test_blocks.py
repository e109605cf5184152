"""Annotated files are read in blocks. Where one ends makes no difference."""

from contextlib import contextmanager
from html import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corpora.base import limits
from corpora.readers import conll, markup, sentences, streaming, vertical, xml_tokens
from corpora.store.decode import decode
from tests.corpora.readers.files import columns, read_file


@contextmanager
def blocks_of(size):
    with pytest.MonkeyPatch.context() as patch:
        for reader in (conll, vertical, xml_tokens):
            patch.setattr(reader, "BLOCK_BYTES", size)
        patch.setattr(streaming, "CHUNK_BYTES", size)
        patch.setattr(markup, "_FEED", size // 3)
        yield


SIZES = st.integers(20, 300)
# A word is its form and whether a space follows. Each hangs on the word before it.
WORD = st.tuples(st.sampled_from(["rain", "é", "雨", "R&D", "<", "New York", ".", "1"]), st.booleans())
# A sentence is its words and whether its last head is wrong.
SENTENCE = st.tuples(st.lists(WORD, min_size=1, max_size=5), st.sampled_from([False, False, False, True]))
TEXTS = st.lists(st.lists(SENTENCE, min_size=1, max_size=3), min_size=1, max_size=3)


def numbered(words, faulty):
    for number, (form, spaced) in enumerate(words, 1):
        is_last = number == len(words)
        yield number, form, spaced or is_last, 99 if faulty and is_last else number - 1


def as_conllup(name, text):
    yield f"# newdoc id = {name}"
    for sentence in text:
        for number, form, spaced, head in numbered(*sentence):
            misc = "_" if spaced else "SpaceAfter=No"
            yield "fault" if head == 99 else f"{number}\t{form}\tNN\t{head}\tdep\t{misc}"
        yield ""


def as_vertical(name, text):
    yield f'<doc id="{name}">'
    for sentence in text:
        yield "<s>"
        for number, form, spaced, head in numbered(*sentence):
            yield f"{number}\t{escape(form)}\tNN\t{head}\t{'fault' if head == 99 else 'dep'}"
            yield from [] if spaced else ["<g/>"]
        yield "</s>"
    yield "</doc>"


def as_tei(name, text):
    yield f'<TEI xml:id="{name}"><text>'
    for sentence in text:
        words = list(numbered(*sentence))
        yield '<s xml:id="w0">'
        for number, form, spaced, _ in words:
            marks = ' n="fault"' * (sentence[1] and number == 1) + ' join="right"' * (not spaced)
            yield f'<w xml:id="w{number}" pos="NN"{marks}>{escape(form)}</w>'
        yield from (f'<link ana="ud-syn:dep" target="#w{head} #w{number}"/>' for number, _, _, head in words)
        yield "</s>"
    yield "</text></TEI>"


@pytest.mark.parametrize(
    ("write", "options"),
    [
        (as_conllup, {"format": "conllup", "columns": ["id", "form", "xpos", "head", "deprel", "misc"]}),
        (as_vertical, {"format": "vertical", "columns": ["id", "form", "xpos", "head", "deprel"]}),
        (as_tei, {"format": "tei"}),
    ],
    ids=["conllup", "vertical", "tei"],
)
@settings(max_examples=40, derandomize=True, deadline=None)
@given(texts=TEXTS, size=SIZES)
def test_words_trees_texts_and_faults_are_those_written(write, options, texts, size):
    # Enough sound lines to show that tabs divide the columns.
    texts = [[([("rain", True)] * 12, False)], *texts]
    lines = [line for name, text in enumerate(texts) for line in write(name, text)]
    with blocks_of(size):
        result = read_file("a", "\n".join(lines) + "\n", **options)
    assert [problem.line for problem in result.problems] == [
        number for number, line in enumerate(lines, 1) if "fault" in line
    ]

    annotation, problems = decode(result.conllu.encode(), "a")
    names = [
        [name for first, name, _ in annotation.headings if first <= sentence][-1]
        for sentence in range(len(annotation.sentence_lengths))
    ]
    kept = [(str(name), words) for name, text in enumerate(texts) for words, faulty in text if not faulty]
    assert (names, problems) == ([name for name, _ in kept], [])
    assert [
        (word["id"], word["form"], not word["misc"], word["head"])
        for words in result.sentences
        for word in words
    ] == [word for _, words in kept for word in numbered(words, False)]


VERTICAL = [
    *("rain", "rain\tNN", ".", "!\tSENT", "”", "", " ", "&#32;"),
    *("<s>", "</s>", "<g/>", "<p>", "<hi>", "<doc>", '<text id="a">', "</doc>"),
]
XML = [
    *(
        "<w>rain</w>",
        '<w join="left">fell </w>',
        "<pc>.</pc>",
        "<w> </w>",
        " ",
        "\n",
        "<lb/>",
        " stray words ",
    ),
    *("<s><w>a</w><c>!</c><w>b</w></s>", "<p><w>c</w></p>", "<note><w>d</w></note>", "<doc><w>e</w></doc>"),
    *('<w>du<w norm="de"/><w norm="le"/></w>', "<choice><w>f</w><w>g</w></choice>", "<w><![CDATA[<&]]></w>"),
]


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(VERTICAL), max_size=40), st.lists(st.sampled_from(XML), max_size=20), SIZES)
def test_loose_structure_gives_the_same_sentences_in_small_blocks(lines, elements, size):
    def read_both():
        return (
            read_file("a", "\n".join(lines), format="vertical", columns=["form"]).conllu,
            read_file("a", f"<text>{''.join(elements)}</text>", format="tei").conllu,
        )

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sentences, "LONGEST_UNMARKED_SENTENCE", 4)
        whole = read_both()
        with blocks_of(size):
            assert read_both() == whole


def test_overlong_marked_sentence_is_cut_with_every_word_kept():
    with blocks_of(50_000):
        result = read_file("a.vert", "<s>\n" + "rain\n" * (limits.SENTENCE_WORDS + 7))
    assert decode(result.conllu.encode(), "a")[0].sentence_lengths.tolist() == [limits.SENTENCE_WORDS, 7]


def test_sentence_that_never_ends_is_not_held_for_ever(monkeypatch):
    monkeypatch.setattr(sentences, "_WAITING_ROWS", 50)
    with blocks_of(100):
        result = read_file("a.vert", "<s>\nrain\n" + "<hi>\n" * 200 + "fell\n")
    assert result.column("form") == [["rain"], ["fell"]]


def test_conll_line_numbers_go_on_from_block_to_block():
    good = columns(*range(8))
    with blocks_of(100):
        result = read_file("a.conll", good * 5 + good.replace("VBD\t_\t0", "VBD\t_\t9", 1))
    found = [decode(block.data, "a.conll", block.first_line)[1] for block in result.blocks]
    assert len(found) > 3 and [problem.line for problems in found for problem in problems] == [48]


def test_last_sentence_is_not_parsed_anew_for_standing_alone_in_its_block():
    text = columns(1, 4, 2) * 5 + "<s>\n" + "ad\tFW\tad\nhoc\tFW\thoc\n" * 3
    with blocks_of(len(text.encode())):
        result = read_file("a.vert", text, keep_tags=True)
    assert [block.needs_parsing for block in result.blocks] == [False, False] and not result.problems
