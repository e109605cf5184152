import csv
import io
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import false_discovery_control

from collocations.queries.trends.periods import divided, suitable_step
from collocations.queries.trends.significance import log_q_values
from corpora.library.removal import remove_texts
from corpora.models import Role
from tests.collex_site.access.support import member
from tests.support.corpus import add_files, conllu, make_corpus, run_jobs
from tests.support.pages import found

TEXTS, PLANTED, STEADY = 120, 20, 150
HEADER = ["word", "pos", "collocate", "collocate_pos", "direction", "frequency", "score"]
PAGES, API = "/corpora/test", "/api/v1/corpora/test"


def _pair(adjective, noun):
    return f"{adjective}/ADJ/2/amod {noun}/NOUN/0/root"


def _planted():
    """Six texts a year for twenty years. What changes has 20 hits in one half, and 80 in the other."""
    draw, half = np.random.default_rng(1), TEXTS // 2
    texts = [Counter[str]() for _ in range(TEXTS)]

    def plant(sentence, early, late):
        for text in [*draw.integers(0, half, early), *draw.integers(half, TEXTS, late)]:
            texts[text][sentence] += 1

    for number in range(PLANTED):
        plant(f"up{number}/NOUN/0/root", 20, 80)
        plant(f"down{number}/NOUN/0/root", 80, 20)
    for number in range(STEADY):
        plant(f"steady{number}/NOUN/0/root", *draw.poisson(10 + number / 3, 2))
    plant("novel/NOUN/0/root", 0, 30)
    plant("bygone/NOUN/0/root", 30, 0)
    plant("burst/NOUN/0/root", 20, 20)
    texts[-1]["burst/NOUN/0/root"] += 300
    # The noun rises, and takes one adjective along. Only the others change their shares.
    for adjective, early, late in (("usual", 40, 160), ("mobile", 4, 130), ("fixed", 56, 110)):
        plant(_pair(adjective, "phone"), early, late)
    texts[-2][_pair("loud", "bell")] += 60
    for adjective in ("loud", "old"):
        plant(_pair(adjective, "bell"), 60, 60)
    return texts


PLAN = _planted()
DATED = "".join(
    conllu(*sentences.elements(), text=f"t{at}", year=2000 + at // 6, kind="odd" if at % 2 else "even")
    for at, sentences in enumerate(PLAN)
)


@pytest.fixture
def corpus(transactional_db):
    return make_corpus(DATED + conllu(*["novel/NOUN/0/root"] * 5, text="undated"))


def _listed(client, **options):
    items = client.get(f"{API}/trends", {"top": 1000, **options}).json()["items"]
    return {each["collocate"] or each["word"]: each for each in items}


def _hits(sentence, years):
    return sum(text[sentence] for at, text in enumerate(PLAN) if 2000 + at // 6 in years)


def test_planted_changes_are_found_and_bursts_are_not(corpus, client):
    words = _listed(client, by="Year")
    early, late = np.reshape([len(" ".join(text.elements()).split()) for text in PLAN], (2, -1)).sum(axis=1)
    for name, direction in (("up", "rising"), ("down", "falling")):
        right = [each for word, each in words.items() if word.startswith(name)]
        assert [each["direction"] for each in right].count(direction) >= 0.9 * PLANTED
        change = np.median([each["change"] for each in right]) * late / early
        assert change == pytest.approx(4 if name == "up" else 1 / 4, rel=0.2)
    assert (words["novel"]["direction"], words["bygone"]["direction"]) == ("new", "gone")
    assert words["novel"]["hits"] == [_hits("novel/NOUN/0/root", [year]) for year in range(2000, 2020)]
    assert "burst" not in words
    assert sum(word.startswith("steady") for word in words) <= 0.1 * len(words)

    # As a word, "usual" rises too.
    pairs = {word: each["direction"] for word, each in _listed(client, type="adj-n").items()}
    assert words["usual"]["direction"] == "rising"
    assert pairs == {"mobile": "rising", "fixed": "falling"}
    marks = client.get(f"{PAGES}/sketch/trends", {"word": "phone"}).json()
    assert {each["row"][3]: each["direction"] for each in marks} == pairs

    assert not [word for word in _listed(client, since="2010") if word.startswith(("up", "down"))]
    sliced = _listed(client, where="kind=odd")["phone"]
    assert sliced["frequency"] == sum(n for text in PLAN[1::2] for each, n in text.items() if "phone" in each)
    assert list(_listed(client, direction="gone")) == ["bygone"]
    rows = list(
        csv.DictReader(io.StringIO(client.get(f"{PAGES}/trends?download=csv").getvalue().decode("utf-8-sig")))
    )
    assert list(rows[0])[:7] == HEADER
    assert [row["word"] for row in rows] == list(words)
    for query, cause in {
        "by=kind": "no field with dates",
        "since=2030": "runs from",
        "since=200x": "is no date",
        "until=2000": "all from",
    }.items():
        assert cause in client.get(f"{API}/trends?{query}").json()["detail"]


def test_charts_count_the_texts_and_lead_to_their_sentences(corpus, client):
    row = {"word": "phone", "type": "adj-n", "collocate": "mobile"}
    spread = client.get(f"{API}/concordance/spread", row | {"field": "year", "period": "5-years"}).json()
    *periods, undated = spread["values"]
    expected = [_hits(_pair("mobile", "phone"), range(first, first + 5)) for first in range(2000, 2020, 5)]
    assert [each["hits"] for each in periods] == expected
    assert (periods[0]["value"], undated["value"], undated["tokens"]) == ("2000–2004", "", 5)
    assert all(each["low"] <= each["per_million"] < each["high"] for each in periods)
    page = client.get(f"{PAGES}/concordance/spread", row | {"field": "year", "period": "5-years"})
    links = found(page, "//tbody//a/@href")
    assert [client.get(f"/api/v1{link}").json()["hits"] for link in links] == expected

    before, burst = client.get(f"{API}/concordance/spread?word=burst&field=year").json()["values"][18:20]
    assert burst["per_million"] > 20 * before["per_million"]
    assert burst["low"] < burst["per_million"] / 4

    history = client.get(f"{API}/timeline?word=phone").json()
    assert [each["word"] for each in history["items"]] == ["fixed", "usual", "mobile"]
    assert history["items"][2]["hits"] == [_hits(_pair("mobile", "phone"), [y]) for y in range(2000, 2020)]
    links = found(client.get(f"{PAGES}/timeline?word=phone&since=2012"), "//svg//a/@href")
    hits = [client.get(f"/api/v1{link.replace('/examples', '')}").json()["hits"] for link in links]
    assert _hits(_pair("mobile", "phone"), range(2012, 2020)) in hits

    link = found(client.get(f"{PAGES}/trends?type=*&pos=NOUN"), "//tbody//a[@data-panel]/@href")[0]
    assert client.get(f"/api/v1{link.replace('/examples', '')}").json()["hits"] == sum(expected)

    remove_texts(corpus, corpus.texts.filter(metadata__year__gte="2010"))
    run_jobs()
    assert "novel" not in _listed(client)


def test_an_addition_lists_what_the_dictionary_lacks(transactional_db, client):
    old = [_pair("heavy", "rain"), _pair("light", "snow"), _pair("cold", "wind")]
    corpus = make_corpus(conllu(*old * 3, text="old"))
    team = member(corpus, "ann", Role.LEXICOGRAPHER)

    def listed(**options):
        return found(team.get(f"{PAGES}/additions", options), "//tbody//a/text()")

    assert listed() == []
    assert "have no dates" in client.get(f"{PAGES}/trends").text
    assert "trends.js" not in client.get(f"{PAGES}/sketch?word=rain").text
    new = [_pair("heavy", "snow"), _pair("light", "wind"), _pair("heavy", "rain"), _pair("cold", "graupel")]
    first = add_files(
        corpus, {"b.conllu": conllu(*new * 3, "sleet/NOUN/0/root", "rain/VERB/0/root", text="b")}
    )
    assert listed() == ["graupel", "heavy + snow", "light + wind"]

    add_files(corpus, {"c.conllu": conllu(*["sleet/NOUN/0/root", "hail/NOUN/0/root"] * 2, text="c")})
    assert listed() == ["hail"]
    card = team.get(f"{PAGES}/additions", headers={"HX-Request": "true"})
    assert found(card, "//section/p/a/text()") == ["hail"]
    assert f"{PAGES}/additions" in team.get(corpus.get_absolute_url()).text

    team.post(f"{PAGES}/additions/words", {"word": ["NOUN:graupel"]})
    row = {"word": "heavy", "pos": "ADJ", "type": "adj-n", "role": "collocate", "collocate": "snow"}
    assert team.post(f"{API}/judgements", row | {"verdict": "reject"}, "application/json").status_code == 200
    assert sorted(listed(since=first.pk)) == ["hail", "light + wind", "sleet"]


@pytest.mark.parametrize(
    ("first", "last", "precision", "step", "label"),
    [
        ("2024-03-06", "2024-03-30", "D", "day", "2024-03-06"),
        ("2024-03-06", "2024-08-30", "D", "week", "2024-03-04"),
        ("2024-03-06", "2026-08-30", "D", "month", "2024-03"),
        ("2024-03-01", "2024-08-01", "M", "month", "2024-03"),
        ("2018-05-06", "2026-08-30", "D", "quarter", "2018 Q2"),
        ("2023-01-01", "2025-01-01", "Y", "year", "2023"),
        ("1793-01-01", "2021-01-01", "Y", "decade", "1790–1799"),
    ],
)
def test_periods_suit_the_span(first, last, precision, step, label):
    days = np.linspace(*np.array([first, last], "M8[D]").astype(int), 200).astype("M8[D]")
    precision = np.full(len(days), precision)
    assert suitable_step(days, precision) == step
    assert suitable_step(np.append(days, np.datetime64("1066-01-01")), np.append(precision, "Y")) == step
    periods, period = divided(days, precision, step)
    assert (periods[0].label, period[0], period[-1]) == (label, 0, len(periods) - 1)


@given(st.lists(st.floats(1e-30, 1), min_size=1))
def test_q_values_are_benjamini_and_hochbergs(p):
    assert np.exp(log_q_values(np.log(p), len(p))) == pytest.approx(false_discovery_control(p))
