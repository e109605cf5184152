import datetime
import importlib

import pytest
from django.apps import apps
from hypothesis import given
from hypothesis import strategies as st

from collocations.databases.definitions import preset_for, save_database
from collocations.databases.tables import open_tables
from collocations.models import Database
from corpora.base import ranges
from corpora.base.errors import UserError
from corpora.base.ranges import within_ranges
from tests.support.corpus import conllu, make_corpus, run_jobs

SENTENCE = "make/VERB/0/root decision/NOUN/1/obj"
SPELLINGS = ["%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%-d. %-m. %Y", "%-d %B %Y", "%b %-d, %Y", "%d-%b-%Y"]
days = st.dates(datetime.date(1985, 1, 1), datetime.date(1999, 12, 31))


def passing(values, *wanted):
    return [value for value, within in zip(values, within_ranges(values, wanted), strict=True) if within]


@given(
    st.lists(days),
    days,
    days,
    st.sampled_from(["%Y-%m-%d", "%Y-%m-%dT10:30:00Z"]),
    st.sampled_from(SPELLINGS),
)
def test_a_range_of_dates_means_the_same_in_any_spelling(dates, low, high, stored, typed):
    values = [date.strftime(stored) for date in dates]
    found = within_ranges(values, [f"{low.strftime(typed)}..{high.strftime(typed)}"])
    assert found.tolist() == [low <= date <= high for date in dates]
    by_year = within_ranges(values, [f"{low.year}..{high.year}"])
    assert by_year.tolist() == [low.year <= date.year <= high.year for date in dates]


def test_ends_may_be_open_or_less_precise():
    values = ["1990", "1990-06-15", "1994-06-30", "1994-07-01", "unknown"]
    assert passing(values, "1990-06..1994-06") == values[1:3]
    assert passing(values, "..1.1.1990", "1.7.1994..") == ["1990", "1994-07-01"]
    assert passing(values, "1.1.1990 – 31.12.1990") == passing(values, "1990–1993") == values[:2]
    assert passing(["9", "10", "10.5", "100", "x"], "9..11") == ["9", "10", "10.5"]
    assert passing(["A1", "B2", "C1"], "A..B") == ["A1", "B2"]


def test_the_order_of_day_and_month_is_never_guessed():
    assert passing(["1990-01-02", "1990-02-01"], "1/2/1990..31/12/1990") == ["1990-02-01"]
    for wrong in ("01/02/1990..", "1990-01-01..1990-02-30", "..30/02/1990"):
        with pytest.raises(UserError, match="no clear range"):
            passing(["1990-01-02"], wrong)


def test_values_are_read_once_for_all_ranges(monkeypatch):
    read = []
    monkeypatch.setattr(ranges, "_number", lambda value: read.append(value) or float(value))
    values = list(map(str, range(1000)))
    assert len(passing(values, *(f"{n}..{n + 1}" for n in range(0, 800, 4)))) == 400
    assert read == values


@pytest.mark.django_db(transaction=True)
def test_a_database_has_the_texts_that_its_conditions_name(client):
    genres = ["News 20", "news 20", "news 20", "Blog", "a..z"]
    corpus = make_corpus(
        "".join(
            conllu(SENTENCE, text=f"t{n}", genre=genre, date=f"{1988 + 2 * n}-05-20")
            for n, genre in enumerate(genres)
        )
    )

    def texts(*where):
        query = {"word": "decision", "order": "corpus", "where": where}
        return [
            line["source"] for line in client.get("/api/v1/corpora/test/concordance", query).json()["lines"]
        ]

    assert texts("genre=News 20") == ["t0"]
    assert texts("genre=news 20", "genre=blog") == ["t1", "t2", "t3"]
    assert texts("genre=a..z") == ["t4"]
    assert texts("date=1.1.1990..31.12.1994") == ["t1", "t2", "t3"]

    # Tables that an earlier release counted over too many texts are counted again.
    save_database(corpus, "part", preset_for(corpus, "classic"), where={"genre": ["NEWS 20"]})
    run_jobs()
    assert open_tables(corpus, "part").tokens == 6
    Database.objects.filter(name="part").update(where={"genre": ["News 20"]})
    importlib.import_module("collocations.migrations.0003_recount_restricted").recount(apps, None)
    run_jobs()
    assert open_tables(corpus, "part").tokens == 2
