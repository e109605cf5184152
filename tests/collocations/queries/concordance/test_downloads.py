"""A download has every hit, or says what it leaves out."""

import csv
import io

import pytest
from django.contrib.auth.models import User
from django.test import Client

from collocations.queries.hits.hits import HitSet
from corpora.models import Corpus
from tests.collocations.queries.concordance.texts import ROW, TEXTS
from tests.support.corpus import conllu


def table(path, **parameters):
    response = Client().get(f"/corpora/{path}", parameters | {"download": "csv"})
    return list(csv.DictReader(io.StringIO(response.getvalue().decode("utf-8-sig"))))


@pytest.fixture(scope="module", autouse=True)
def corpus(build):
    return build(TEXTS, "files")


def test_the_default_order_keeps_near_duplicates():
    rows = table("files/concordance", **ROW)
    assert sorted(row["text"] for row in rows) == sorted(
        row["text"] for row in table("files/concordance", **ROW, order="corpus")
    )
    scores = [float(row["example score"]) for row in rows]
    assert (len(rows), scores, "note" in rows[0]) == (4, sorted(scores, reverse=True), False)


def test_collocates_are_counted_in_all_hits(monkeypatch):
    monkeypatch.setattr(HitSet, "quick", 2)
    rows = table("files/concordance/collocates", word="decision", top=1)
    assert {row["word"]: row["o11"] for row in rows}["make"] == "4"
    assert (len(rows) > 1, rows[0]["hits read"]) == (True, "5")


def test_the_list_of_repeats_says_that_it_is_cut(build, monkeypatch):
    monkeypatch.setattr("corpora.library.reports.MOST_REPEATS", 1)
    owner, client = User.objects.create_user("repeats"), Client()
    client.force_login(owner)
    corpus = build(conllu(*["rain/NOUN/0/root", "snow/NOUN/0/root"] * 2), "repeats", owner=owner)
    file = client.get(f"/corpora/{corpus.name}/repeats?download=csv").getvalue().decode()
    Corpus.objects.filter(pk=corpus.pk).update(owner=None)
    owner.delete()
    assert "only the 1 sentences" in file


@pytest.mark.parametrize("view", ["", "/collocates", "/spread"])
def test_a_sample_that_was_asked_for_is_named(view):
    first, *others = table(f"files/concordance{view}", word="decision", sample=3, min_freq=1)
    assert first["note"] == "From a random sample of 3 of the 5 hits."
    assert {row["note"] for row in others} == {""}
