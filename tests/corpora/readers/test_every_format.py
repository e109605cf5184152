"""What holds for every registered format."""

import gzip
import io
import unicodedata
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corpora.base import limits
from corpora.base.errors import UserError
from corpora.base.spelling import clean
from corpora.readers import COLUMN_ROLES, FORMATS, PARAGRAPH_STYLES, ReadOptions, preview, read_table
from corpora.store.decode import decode
from tests.corpora.readers.files import SAMPLES, SENTENCES, read_file, tarred, zipped

RECOGNISED = [key for key in FORMATS if key != "moses"]  # Only its translation shows a file to be that.
TEXTUAL = [key for key in RECOGNISED if isinstance(SAMPLES[key][1], str)]
DOCS = Path(__file__).parents[3] / "docs" / "formats.md"
SAVED_AS = {
    "utf-8 with a mark": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16, the high byte first": lambda text: f"\ufeff{text}".encode("utf-16-be"),
    "utf-32": lambda text: text.encode("utf-32"),
    "windows-1252": lambda text: text.encode("cp1252"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "crcrlf": lambda text: text.replace("\n", "\r\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "decomposed": lambda text: unicodedata.normalize("NFD", text).encode(),
    "no last line end": lambda text: text.rstrip().encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
}


def letters(result):
    forms = [clean(form) for sentence in result.column("form") for form in sentence]
    return "".join(result.paragraphs + forms).replace(" ", "")


EXPECTED = "".join(SENTENCES).replace(" ", "")


@pytest.mark.parametrize("key", RECOGNISED)
def test_format_is_recognised_and_read(key):
    result = read_file(*SAMPLES[key])
    assert (result.format, letters(result), result.problems) == (key, EXPECTED, [])
    if result.blocks:
        assert result.column("upos") == [["ADJ", "NOUN", "VERB", "PUNCT"], ["NOUN", "VERB", "PUNCT"]]
        assert [clean(lemma) for lemma in result.column("lemma")[1]] == ["café", "close", "."]


@pytest.mark.parametrize("key", sorted(set(RECOGNISED) - {"csv"}))
def test_content_goes_before_a_wrong_suffix(key):
    assert read_file("pasted.txt", SAMPLES[key][1]).format == key


@pytest.mark.parametrize("key", FORMATS)
def test_format_can_be_chosen(key):
    assert letters(read_file("file", SAMPLES[key][1], format=key)) == EXPECTED


@pytest.mark.parametrize("saved_as", SAVED_AS)
def test_encodings_and_line_ends_give_the_same_words(saved_as):
    for key in TEXTUAL:
        name, text = SAMPLES[key]
        result = read_file(name, SAVED_AS[saved_as](text))
        assert (result.format, letters(result), result.problems) == (key, EXPECTED, [])


@pytest.mark.parametrize(
    ("name", "data", "reason"),
    [
        ("a.txt", b"", "empty"),
        ("a.txt", b" \n\n\xef\xbb\xbf", "no text"),
        ("a.conllu", b"\n\n", "no text"),
        ("a.html", b"<html><script>let a</script></html>", "no text"),
        ("photo.txt", b"\x89PNG\r\n\x1a\n" + bytes(50), "image"),
        ("a.jpg", b"\xff\xd8\xff\xe0", "image"),
        ("a.doc", b"\xd0\xcf\x11\xe0\xa1\xb1", "Save it as DOCX"),
        ("a.odp", zipped({"mimetype": "application/vnd.oasis.opendocument.presentation"}), "Save it as DOCX"),
        ("a.xml", b'<s><item spelling="Rain"/></s>', "attributes"),
        ("a.md", b"```\nx = 1\n```", "Keep everything"),
        ("a.7z", b"7z\xbc\xaf\x27\x1c", "Pack it as .zip"),
        ("a.bin", bytes(range(256)) * 20, "not a text file"),
        ("eng_news_2020_10K-co_n.txt", b"1\t2\t3\t4.5\n", "no running text"),
    ],
)
def test_what_is_no_text_is_skipped_with_the_reason(name, data, reason):
    result = read_file(name, data)
    assert not result.texts and not result.blocks
    assert [(problem.file, reason in problem.message) for problem in result.problems] == [(name, True)]


@pytest.mark.parametrize(
    ("options", "remedy"),
    [
        ({"format": "conlu"}, "conllu"),
        ({"paragraphs": "blank"}, "wrapped"),
        ({"encoding": "rot13"}, "utf-8"),
        ({"format": "vertical", "columns": ["wort"]}, "lemma"),
    ],
)
def test_unknown_option_lists_what_is_valid(options, remedy):
    with pytest.raises(UserError, match=remedy):
        read_file("a.txt", "Rain", **options)


def test_docs_name_every_format_style_and_column():
    docs = DOCS.read_text()
    assert [key for key in (*FORMATS, *PARAGRAPH_STYLES, *COLUMN_ROLES) if f"`{key}`" not in docs] == []


def check_result_or_clear_error(name, data, **options):
    preview(name, io.BytesIO(data), ReadOptions(**options))
    try:
        result = read_file(name, data, **options)
    except UserError as error:
        assert str(error).startswith(name)
        return
    assert result.texts or result.blocks or result.problems
    for text in result.texts:
        assert all(
            part and part == clean(part) for part in (text.name, *text.metadata, *text.metadata.values())
        )
    for paragraph in result.paragraphs:
        assert paragraph == clean(paragraph) and 0 < len(paragraph) <= limits.PARAGRAPH_CHARACTERS
    for block in result.blocks:
        assert "\r" not in block.data.decode() and block.data.endswith(b"\n")
        _, problems = decode(block.data, name, block.first_line)
        # Without line numbers, the reader must have reported every fault itself.
        assert block.first_line or not problems


FRAGMENTS = [
    *(bytes([byte]) for byte in b'\0\t\n\r "#&,-.0129;<=>[\\]_{|}\xa0\xe9\xff'),
    *b"<s> </s> <g/> <doc> </doc> <w> </w> <p> </p> <note> <choice>".split(),
    *b"&#9; &#10; &#0; &a; 1-2 1.1 \\ud800".split(),
    *(text.encode() for text in "\u200d\u0301\ufeff\u2028\xad²٣"),
]
EDITS = st.lists(
    st.tuples(
        st.floats(0, 1), st.integers(0, 12), st.sampled_from([b"", *FRAGMENTS]) | st.binary(max_size=4)
    ),
    max_size=6,
)
FUZZED = {key: SAMPLES[key] for key in FORMATS if key != "pdf"} | {
    "zip": ("a.zip", zipped({"a.txt": "Rain fell.", "b.gz": gzip.compress(b"Snow fell.", mtime=0)})),
    "tar": ("a.tar", tarred({"é" * 60: b"Rain fell."})[:2560]),
}


def edited(data, edits):
    data = data.encode() if isinstance(data, str) else data
    for place, removed, inserted in edits:
        at = int(place * len(data))
        data = data[:at] + inserted + data[at + removed % 7 :]
    return data


@pytest.mark.parametrize("key", FUZZED)
@settings(max_examples=40, derandomize=True, deadline=None)
@given(edits=EDITS)
def test_damaged_file_gives_a_result_or_a_clear_error(key, edits):
    name, data = FUZZED[key]
    check_result_or_clear_error(name, edited(data, edits))


@settings(max_examples=300, derandomize=True, deadline=None)
@given(
    data=st.binary() | st.lists(st.sampled_from([*FRAGMENTS, b"rain"]), max_size=60).map(b"".join),
    key=st.sampled_from(["", *sorted(set(FORMATS) - {"pdf"})]),
)
def test_any_bytes_give_a_result_or_a_clear_error(data, key):
    check_result_or_clear_error("file", data, format=key)
    try:
        table = read_table("file", io.BytesIO(data))
    except UserError as error:
        assert str(error).startswith("file")
    else:
        assert all(len(row) == len(table.header) for row in table.rows)
