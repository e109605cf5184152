import gzip
import io
import json
import random

import pytest

from corpora.readers import ReadOptions, language_warning, preview
from tests.corpora.readers.files import CONLLU, SAMPLES, columns, zipped

ENGLISH = (
    "After several hours of debate the committee agreed that the old bridge must be closed until next year."
)
GERMAN = "Nach mehreren Stunden beschloss der Ausschuss, die alte Brücke bis zum Jahresende zu sperren."


def look(name, data, **options):
    return preview(name, io.BytesIO(data.encode() if isinstance(data, str) else data), ReadOptions(**options))


@pytest.mark.parametrize("key", sorted(set(SAMPLES) - {"moses"}))
def test_every_format_has_a_preview(key):
    shown = look(*SAMPLES[key])
    assert shown.options.format == key and not shown.problems
    assert (
        shown.paragraphs[0].startswith("Heavy") if shown.paragraphs else shown.sentences[0][0].form == "Heavy"
    )


def test_preview_says_what_was_found_out():
    text = look("a.txt", "The café on the corner was\nclosed.".encode("cp1252")).options
    assert (text.encoding, text.paragraphs) == ("cp1252", "wrapped")
    vertical = look("a.vert", columns(1, 4, 2))
    assert vertical.options.columns == ("form", "xpos", "lemma") and vertical.needs_parsing
    assert (vertical.sentences[0][2].lemma, vertical.sentences[0][2].upos) == ("fall", "VERB")
    table = look("a.csv", "genre;answer\nnews;It rained.")
    assert (table.options.text_column, table.fields) == ("answer", ["genre", "answer"])
    assert table.metadata == {"genre": "news"}
    assert [word.head for word in look("a.conllu", CONLLU).sentences[0]] == ["2", "3", "0", "3"]


@pytest.mark.parametrize(
    ("name", "start", "repeated"),
    [
        ("a.txt", "", "Ein Café.\n"),
        ("a.conllu", "", CONLLU),
        ("a.vert", "", columns(1, 4, 2)),
        ("a.csv", "id,text\n", '1,"Un café,\n\nplease."\n'),
        ("a.jsonl", "", json.dumps({"text": "Un café."}) + "\n"),
        ("a.json", "[", json.dumps({"text": "Un café."}) + ","),
        ("a.xml", "<TEI><text>", "<p>Un café.</p>"),
        ("a.xml", "<TEI><text>", "<s><w>Un</w> <w>café</w></s>"),
    ],
    ids=lambda value: value[:8],
)
def test_first_megabyte_is_enough(name, start, repeated):
    shown = look(name, (start + repeated * (1_100_000 // len(repeated))).encode()[:1_000_003])
    assert len(shown.paragraphs + shown.sentences) == 10 and not shown.problems


def test_first_megabyte_of_a_packed_file_is_enough():
    data = gzip.compress(random.Random(1).randbytes(1_200_000).hex(" ", 3).encode(), 1)
    shown = look("a.txt.gz", data[:1_000_000])
    assert len(shown.paragraphs) == 10 and not shown.problems


def test_preview_passes_on_to_the_first_readable_file():
    shown = look("a.zip", zipped({"a.png": b"\x89PNG", "b.xml": "<a><b></a>", "c.txt": "It rained."}))
    assert (shown.file, shown.paragraphs) == ("a.zip/c.txt", ["It rained."])
    assert [problem.file for problem in shown.problems] == ["a.zip/a.png", "a.zip/b.xml"]


def test_another_language_is_warned_of():
    assert "German, not English" in look("a.txt", GERMAN).language_warning
    assert "English, not German" in language_warning(ENGLISH, "de")


@pytest.mark.parametrize(
    ("text", "language"), [(ENGLISH, "en"), (GERMAN, "de"), ("Ja", "en"), (GERMAN, "cop")]
)
def test_no_warning_where_the_language_is_right_or_cannot_be_told(text, language):
    assert language_warning(text, language) == ""
