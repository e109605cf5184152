import datetime
import importlib
import io
import zipfile

import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from hypothesis import given
from hypothesis import strategies as st

from collocations.databases.definitions import preset_for, save_database
from corpora.base.errors import Stale, UserError
from corpora.base.values import read_column
from corpora.library import reports
from corpora.library.field_types import questions
from corpora.library.metadata import passing_texts, typed_fields
from corpora.library.metadata_edits import change_field, drop_field, set_metadata
from corpora.library.metadata_tables import apply_table
from tests.support.corpus import add_files, conllu, make_corpus, run_jobs

pytestmark = pytest.mark.usefixtures("unprepared")

stored = pytest.mark.django_db(transaction=True)
IN_DIGITS = ["%F", "%Y/%m/%d", "%Y%m%d", "%d.%m.%Y", "%-d. %-m. %Y", "%d/%m/%Y", "%-m/%-d/%Y", "%m/%d/%y"]
JSON = "application/json"


def read(*values, name="when", language="en"):
    column = read_column(name, dict.fromkeys(values, 1), language)
    return sorted(column.doubts) or [column.standard.get(value) for value in values]


def texts(**fields):
    """A text for each place in the lists."""
    rows = [dict(zip(fields, row, strict=True)) for row in zip(*fields.values(), strict=True)]
    return "".join(one(f"t{n}", **{k: v for k, v in row.items() if v}) for n, row in enumerate(rows))


def one(name, **fields):
    return conllu(f"make/VERB/0/root {name.replace('/', '')}/NOUN/1/obj", text=name, **fields)


def column(corpus, key):
    return [text.metadata.get(key) for text in corpus.texts.filter(removed=False).order_by("pk")]


def passing(corpus, **where):
    ids = passing_texts(corpus.pk, {key: [value] for key, value in where.items()})
    return [text.name for text in corpus.texts.filter(pk__in=ids.tolist()).order_by("pk")]


@given(
    st.lists(st.dates(datetime.date(1950, 1, 1), datetime.date(2025, 12, 31)), max_size=4),
    st.sampled_from(
        [*IN_DIGITS, "%-d %B %Y", "%b %-d, %Y", "%d-%b-%y", "%A, %B %-d, %Y", "%F 00:00", "excel"]
    ),
)
def test_dates_mean_the_same_in_any_spelling(dates, spelling):
    dates = [*dates, datetime.date(1999, 12, 31)]
    if spelling == "%d-%b-%y":  # Its century is the library's choice.
        dates = [date for date in dates if date.year >= 1970]
    serials = [str(date.toordinal() - 693594) for date in dates]
    written = serials if spelling == "excel" else [date.strftime(spelling) for date in dates]
    assert read(*written, name="Date") == list(map(str, dates))


@pytest.mark.parametrize(
    ("language", "written", "meant"),
    [
        ("de", "5. März 2024", "2024-03-05"),
        ("fr", "1er février 2024", "2024-02-01"),
        ("es", "5 de marzo de 2024", "2024-03-05"),
        ("cs", "5. března 2024", "2024-03-05"),
        ("fi", "5. maaliskuuta 2024", "2024-03-05"),
        ("ru", "5 марта 2024 г.", "2024-03-05"),
        ("tr", "Mart 2024", "2024-03"),
        ("zh-hans", "2024年3月5日", "2024-03-05"),
        ("ja", "２０２４／３／５", "2024-03-05"),
        ("en", "2024-03-05T00:00:00+00:00", "2024-03-05"),
        ("ko", "2024년 3월 5일", "2024-03-05"),
        ("ar", "٥ مارس ٢٠٢٤", "2024-03-05"),
        ("grc", "March 2024", "2024-03"),
        ("en", "Mar-94", "1994-03"),
        ("zh-hans", "2024年", "2024"),
        ("en", "Q1 2020", None),
        ("en", "1000 m", None),
        ("en", "3/2024", "2024-03"),
        ("en", "1994.0", "1994"),
        ("en", "Tue, 05 Mar 2024 10:30:00 GMT", "2024-03-05 10:30:00 GMT"),
        ("en", "2024-03-05T10:30:00Z", "2024-03-05T10:30:00Z"),
        ("de", "1.234,50", "1234.50"),
        ("en", "1,234,567", "1234567"),
        ("fr", "−12 345,6", "-12345.6"),
        ("en", "0,125", "0.125"),
        ("en", "1.2345E+03", "1234.5"),
        ("en", "12.0", "12"),
        ("en", "007", "007"),
        *(("en", other, None) for other in ("Report 2020", "1990-1995", "1990s", "30.02.2024", "May", "A4")),
    ],
)
def test_spellings(language, written, meant):
    assert read(written, language=language) == [meant]


def test_nothing_is_guessed():
    assert read("01/02/2024", "03/03/2024") == ["day-first", "month-first"]
    assert read("01/02/2024", "13/01/2024", "01/13/2024") == ["day-first", "month-first"]
    assert read("1.234", "12") == ["decimal-comma", "decimal-point"]
    assert read("1.234", "0,5") == ["1234", "0.5"]
    assert read("45292") == ["date", "number"]
    assert read("45292", "310") == ["45292", "310"]
    assert read("45292", "2 January 2024") == ["2024-01-01", "2024-01-02"]


@stored
def test_a_question_is_asked_once_and_nothing_is_lost():
    content = texts(date=["01/02/2024", "5 March 2024", "unknown"], size=["1,234", "2", ""])
    corpus = make_corpus(content)
    assert [(each.field, each.answers) for each in questions(corpus.pk)] == [
        ("date", {"day-first": "2024-02-01", "month-first": "2024-01-02"}),
        ("size", {"decimal-point": "1234", "decimal-comma": "1.234"}),
    ]
    assert passing(corpus, date="2024..2024") == ["t0", "t1"]
    assert passing(corpus, date="01/02/2024") == ["t0"]
    with pytest.raises(UserError, match="“01/02/2024” may mean"):
        passing(corpus, date="2024-02..")
    change_field(corpus, "Date", reading="day-first")
    change_field(corpus, "size", reading="decimal-comma")
    add_files(corpus, {"texts.conllu": content, "more.conllu": one("t3", DATE="03/04/2024", size="3.000")})
    assert not questions(corpus.pk)
    assert column(corpus, "date") == ["2024-02-01", "2024-03-05", "unknown", "2024-04-03"]
    assert column(corpus, "size") == ["1.234", "2", None, "3000"]
    assert passing(corpus, DATE="01/02/2024") == passing(corpus, size="1..1,5") == ["t0"]
    assert passing(corpus, date="March 2024..45385") == ["t1", "t3"]
    dates, sizes = typed_fields(corpus.pk)
    assert (dates.span, dates.others, sizes.values.tolist()) == (
        ["2024-02-01", "2024-04-03"],
        1,
        [1.234, 2, 3000],
    )

    change_field(corpus, "date", reading="month-first")
    assert column(corpus, "date") == ["2024-01-02", "2024-03-05", "unknown", "2024-03-04"]
    change_field(corpus, "date", reading="text")
    assert column(corpus, "date") == ["01/02/2024", "5 March 2024", "unknown", "03/04/2024"]


@stored
def test_fields_are_renamed_and_dropped(client, django_user_model):
    content = texts(Genre=["news", "", "law"], genre=["", "blog", ""], kind=["x", "y", "z"])
    corpus = make_corpus(content, owner=(owner := django_user_model.objects.create_superuser("owner")))
    client.force_login(owner)
    database = save_database(corpus, "part", preset_for(corpus, "classic"), where={"genre": ["news"]})
    with pytest.raises(UserError, match="“part” chooses its texts"):
        drop_field(corpus, "genre")
    with pytest.raises(UserError, match="“t0” has different values"):
        change_field(corpus, "kind", name="GENRE")
    genre, kind = client.get(fields := "/api/v1/corpora/test/fields").json()
    change = {"key": "Genre", "name": "register", "revision": genre["revision"]}
    assert client.patch(fields, change, JSON).status_code == 200
    set_metadata(corpus, corpus.texts.get(name="t1").pk, [("Register", "news")])
    with pytest.raises(Stale):
        drop_field(corpus, "kind", kind["revision"])
    assert client.delete(f"{fields}?key=kind").status_code == 204

    add_files(corpus, {"texts.conllu": content, "more.conllu": one("t3", genre="news")})
    assert [text.metadata for text in corpus.texts.order_by("pk")] == [
        {"register": each} for each in ("news", "news", "law", "news")
    ]
    database.refresh_from_db()
    assert (database.where, database.build.tokens) == ({"register": ["news"]}, 6)


@stored
def test_a_table_is_previewed_and_needs_no_header(client, django_user_model):
    files = {f"all/{name}.conllu": one(name) for name in ("news/a", "blog/a", "blog/b")}
    corpus = make_corpus(files, owner=(owner := django_user_model.objects.create_superuser("owner")))
    client.force_login(owner)
    table = b"z;law/b.conllu;\nx;C:\\data\\all\\news\\a.conllu;13.1.2020\ny;blog/a;1.2.2020\n"
    page = client.post("/corpora/test/metadata", {"table": SimpleUploadedFile("t.csv", table)}).text
    assert "no header" in page and "2020-02-01" in page and "“law/b.conllu” (line 1)" in page
    assert column(corpus, "column 1") == [None] * 3 and not corpus.metadata_fields.filter(kind="date")
    held = page.partition('name="held" value="')[2].partition('"')[0]
    client.post("/corpora/test/metadata", {"held": held, "heading": ["", "day"]})
    assert (column(corpus, "column 1"), column(corpus, "day")) == (
        ["x", "y", None],
        ["2020-01-13", "2020-02-01", None],
    )
    [changed] = apply_table(
        corpus, "t.csv", io.BytesIO(b"Datei,Day\nnews/a,43843\nblog/a,2021\nb,2022")
    ).columns
    assert (changed.field, changed.added, changed.replaced) == ("day", 1, 1)


@stored
def test_a_metadata_table_among_the_files():
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("metadata.csv", "file,genre,year\na.conllu,news,1990\nold/a.conllu,law,1991\n")
        archive.writestr("a.conllu", one("first"))
        archive.writestr("old/a.conllu", one("second"))
        archive.writestr("old/Metadata.csv", "file,year\na.conllu,1850\n")
    corpus = make_corpus({"all.zip": packed.getvalue()})
    assert (column(corpus, "genre"), column(corpus, "year")) == (["news", "law"], ["1990", "1850"])
    assert not reports.report(corpus).count

    set_metadata(corpus, corpus.texts.get(name="first").pk, [("genre", "mine"), ("year", "1990")])
    add_files(corpus, {"metadata.csv": "name,genre\nfirst,x\nsecond,y\nthird,z\n"})
    run_jobs()
    assert column(corpus, "genre") == ["mine", "y"]
    assert "“third” (line 4)" in reports.report(corpus).files[0].problems[0]


@stored
def test_stored_metadata_is_understood_and_its_filters_choose_the_same_texts():
    corpus = make_corpus(texts(genre=["", "", ""]))
    olds = [("Genre", "1.2.1990", "1.234"), ("genre", "5 May 1995", "2.500"), ("genre", "?", "9.000")]
    for text, (key, date, score) in zip(corpus.texts.order_by("pk"), olds, strict=True):
        corpus.texts.filter(pk=text.pk).update(
            metadata={key: "news", "date": date, "score": score}, edits=None
        )
    corpus.databases.update(where={"score": ["1..3"]})
    importlib.import_module("collocations.migrations.0007_typed_metadata").type_fields(apps, None)
    assert (column(corpus, "genre"), column(corpus, "date")) == (
        ["news"] * 3,
        ["1990-02-01", "1995-05-05", "?"],
    )
    assert passing(corpus, score="1..3") == ["t0", "t1"]
    assert passing(corpus, Genre="news", date="1.2.1990") == ["t0"]
