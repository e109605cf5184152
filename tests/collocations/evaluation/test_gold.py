import io

import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from collocations.evaluation.gold import Gold, GoldRow, lists_of, read_gold
from corpora.base.errors import UserError


def read(content, name="gold.csv"):
    return read_gold(name, io.BytesIO(content.encode() if isinstance(content, str) else content), "fr")


def workbook(rows):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
    return file.getvalue()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("plain.csv", "headword,collocate,type\nrôle,joué,v-n\n"),
        ("excel.csv", "Ma liste;;\r\n\r\nType;Head word;Collocates\r\nV-N; rôle ;joué\r\n".encode("cp1252")),
        ("unicode.txt", "headword\tcollocate\ttype\nrôle\tjoué\tv-n\n".encode("utf-16")),
        ("book.xlsx", workbook([["Headword", "Collocate", "Type", "Note"], ["rôle", "joué", "v-n", 3]])),
    ],
    ids=lambda value: value if len(value) < 15 else "",
)
def test_a_list_reads_the_same_however_it_was_saved(name, content):
    assert [row[:3] for row in read(content, name).rows] == [("rôle", "joué", "v-n")]


def test_unusable_rows_are_reported_by_line_and_the_rest_is_kept():
    gold = read("headword,collocate,role\nrain,heavy,Base\nrain,,base\nrain,acid,head\n")
    assert [(row.collocate, row.role) for row in gold.rows] == [("heavy", "base")]
    assert [(row.line, why[:18]) for row, why in gold.skipped] == [
        (3, "the collocate is e"),
        (4, "the role is “head”"),
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("word,partner\nrain,heavy\n", "no column named headword or collocate"),
        ("headword,collocate\n", "no usable row"),
        ("", "empty"),
    ],
)
def test_a_file_that_is_no_gold_list_is_refused(content, cause):
    with pytest.raises(UserError, match=cause):
        read(content)


def test_lists_ignore_case_and_repeats():
    gold = read("headword,collocate,group\nRain,heavy,a\nrain,Heavy,a\nrain,heavy,b\n")
    assert [(key.group, list(rows)) for key, rows in lists_of(gold.rows, "en").items()] == [
        ("a", ["heavy"]),
        ("b", ["heavy"]),
    ]


@given(st.lists(st.builds(GoldRow, st.text(), st.text(), line=st.integers(0, 10**6))))
def test_a_stored_list_comes_back_unchanged(rows):
    gold = Gold(rows, rows[:1], [(row, "why") for row in rows[1:]])
    assert Gold.unpacked(gold.packed()) == gold
