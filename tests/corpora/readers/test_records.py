"""JSON, CSV and XLSX."""

import csv
import datetime
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corpora.base.errors import UserError
from corpora.base.spelling import clean
from corpora.readers import read_table
from corpora.readers.streaming import SAMPLE_BYTES
from tests.corpora.readers.files import read_file, xlsx


def texts(name, data, **options):
    return [(text.name, text.metadata, text.paragraphs) for text in read_file(name, data, **options).texts]


def test_json_fields_become_the_name_and_metadata():
    line = (
        r'{"id": 1.10, "title": "Rain", "year": 2020, "old": false, "none": null, "meta": {"genre": "news"},'
        r' "text": "It\u0000 rained\ud800.\n\nIt stopped."}'
    )
    metadata = {"title": "Rain", "year": "2020", "old": "false", "genre": "news"}
    assert texts("a.jsonl", line) == [("1.10", metadata, ["It rained.", "It stopped."])]


def test_bad_json_lines_are_reported_and_the_rest_is_kept():
    result = read_file(
        "a.jsonl", '{"text": "One."}\n\n{"text": \n{"id": 4}\n' + "[" * 9999 + '\n{"text": "Two."}'
    )
    assert result.paragraphs == ["One.", "Two."]
    assert [problem.line for problem in result.problems] == [3, 4, 5]


def test_problems_past_a_hundred_are_counted():
    problems = read_file("a.jsonl", '{"text": "One."}\n' + "?\n" * 250).problems
    assert len(problems) == 101 and "150 more" in problems[-1].message


@pytest.mark.parametrize(
    "data",
    [
        '[{"body": "It rained."}, {"body": "It snowed."}]',
        '{\n "body": "It rained."\n}\n{\n "body": "It snowed."\n}',
        '{\n "items": [{"body": "It rained."}, {"body": "It snowed."}]\n}',
        '{"items": [{"body": "It rained."}, {"body": "It snowed."}]}',
    ],
)
def test_json_need_not_be_in_lines(data):
    assert read_file("a.json", data).paragraphs == ["It rained.", "It snowed."]


@pytest.mark.parametrize(
    "data",
    [
        'id,genre,text\na,news,"It rained, hard."\nb,blog,"He said ""no""."\n',
        '\ufeffid;genre;Text\r\na;news;It rained, hard.\r\n;;\r\nb;blog;"He said ""no""."\r\n',
        'sep=;\nid;genre;text\na;news;It rained, hard.\nb;blog;He said "no".\n',
        'id\tgenre\ttext\na\tnews\tIt rained, hard.\nb\tblog\tHe said "no".\n',
        'My corpus;;\nSaved in May\n\nid;genre;remark;\na;news;It rained, hard.;\nb;blog;He said "no".;\n',
        'id, genre, text\na, news, "It rained, hard."\nid, genre, text\nb, blog, He said "no".\n',
    ],
)
def test_csv_as_people_save_it(data):
    assert texts("a.csv", data) == [
        ("a", {"genre": "news"}, ["It rained, hard."]),
        ("b", {"genre": "blog"}, ['He said "no".']),
    ]


@pytest.mark.parametrize("header", ["", "text\n", "Answer\n"])
def test_one_column_keeps_its_commas(header):
    lines = ["It rained, and we left.", "Nobody came at all.", "So, then, we went home."]
    assert read_file("a.csv", header + "\n".join(lines)).paragraphs == lines


def test_unquoted_tabs_keep_quotation_marks():
    assert read_file("a.tsv", 'id\ttext\n1\t"No," he said.\n2\t"Why\n').paragraphs == [
        '"No," he said.',
        '"Why',
    ]


@pytest.mark.parametrize(
    ("first", "late", "expected"),
    [
        ("Hello.", '1\t"No," he said.\n2\t"Why"', ['"No," he said.', '"Why"']),
        ("Hello.", '1\t"Say ""no"".\n\nNow."', ['Say "no".', "Now."]),
        ('Say "no".', '1\t"It begins.\n2\tIt ends."', ['"It begins.', 'It ends."']),
    ],
)
def test_tabs_whose_quotation_marks_come_late(first, late, expected):
    rows = f"0\t{'Nothing happens here. ' * 50}\n" * (SAMPLE_BYTES // 1000)
    assert read_file("a.tsv", f"id\ttext\n0\t{first}\n{rows}{late}\n").paragraphs[-2:] == expected


def test_text_column_can_be_chosen_and_a_wrong_one_lists_the_others():
    data = "en,de\nIt rained all day.,Es regnete.\n"
    assert read_file("a.csv", data, text_column="DE").paragraphs == ["Es regnete."]
    with pytest.raises(UserError, match=r"no column “fr”.*en, de"):
        read_file("a.csv", data, text_column="fr")


def test_csv_faults_are_named_by_line():
    result = read_file("a.csv", 'id,text\n1,"Two\n\nparagraphs."\n2,Too, many.\n3,Fine.\n')
    assert result.paragraphs == ["Two", "paragraphs.", "Fine."]
    assert [problem.line for problem in result.problems] == [5]
    with pytest.raises(UserError, match="line 3: a quotation mark"):
        read_file("a.csv", 'id,text\n1,Fine.\n2,"Open\n3,Lost.\n')


def test_xlsx_reads_every_sheet_that_has_texts():
    rows = [["My corpus"], [], ["id", "date", "text"], [7.0, datetime.date(2020, 5, 1), "It rained."]]
    result = read_file("a.xlsx", xlsx(rows, [["a", "b"], [1, 2]], [["Text"], ["It snowed."]]))
    assert (result.texts[0].name, result.texts[0].metadata) == ("7", {"date": "2020-05-01"})
    assert result.paragraphs == ["It rained.", "It snowed."]
    assert ["was skipped" in problem.message for problem in result.problems] == [True]


GOLD = [
    ["My list of words"],
    [],
    ["Headword", "collocate", "note"],
    ["café ", "small"],
    ["rain", "heavy", "x"],
]


@pytest.mark.parametrize(
    "data", [xlsx([["Read me"]], GOLD), "\r\n".join(";".join(row) for row in GOLD).encode("cp1252")]
)
def test_read_table(data):
    table = read_table("gold", io.BytesIO(data), expected=["headword"])
    assert table.header == ["Headword", "collocate", "note"]
    assert (table.rows, table.lines) == ([["café", "small", ""], ["rain", "heavy", "x"]], [4, 5])


@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    st.lists(
        st.lists(st.text('aé ,;"\n|', max_size=8).map("x{}".format), min_size=3, max_size=3), max_size=6
    ),
    st.sampled_from(",;\t"),
)
def test_what_the_csv_module_writes_is_read_back(rows, delimiter):
    csv.writer(file := io.StringIO(), delimiter=delimiter).writerows([["one", "two", "three"], *rows])
    table = read_table("a.csv", io.BytesIO(file.getvalue().encode()))
    assert (table.header, table.rows) == (["one", "two", "three"], [list(map(clean, row)) for row in rows])


@pytest.mark.parametrize("header", ["text", "review"])
@pytest.mark.parametrize("note", [[["These were collected in 2020."]], [["About"], ["Collected by hand."]]])
def test_a_note_on_another_sheet_is_no_text(header, note):
    first, second = ([["id", header], [name, "Heavy rain fell."]] for name in "ab")
    assert [name for name, *_ in texts("a.xlsx", xlsx(note, first, second, note))] == ["a", "b"]
