import base64
import json
import re

import pytest
from django.test import Client

from collex_site.accounts.tokens import create_token
from collocations.saved_views.saving import make_team_view
from tests.collex_site.access.support import DEMO
from tests.support.corpus import add_files, conllu, make_corpus

DEFINITIONS = 'p 0 0>0 1 [ws(".*","definitions",".*")]'


@pytest.fixture
def call(corpus, owner):
    def request(name, key=create_token(owner, "Lexonomy"), **parameters):  # noqa: B008
        usual = {"corpname": corpus.name, "username": "owner", "api_key": key, "format": "json"}
        headers = {"Authorization": f"Bearer {key}"}
        response = Client().get(f"/bonito/run.cgi/{name}", usual | parameters, headers=headers)
        assert response.status_code == 200
        return response.json()

    return request


def sentences(answer, between):
    """As a client puts them together."""
    return [
        between.join("".join(piece["str"] for piece in line[part]) for part in ("Left", "Kwic", "Right"))
        for line in answer["Lines"]
    ]


def test_examples_for_both_clients(call):
    current = call("view", q=['q[word="light"][word="snow"]', "e500"], viewmode="sen", structs='""')
    assert sentences(current, "|") == ["We expect|light snow|."]
    assert sentences(call("first", iquery="light snow"), "|") == ["We expect |light snow|."]
    assert len(call("first", queryselector="cqlrow", cql='[lemma="snow"]')["Lines"]) == 2


def test_the_older_client_pages_with_the_links(call):
    one = call("first", iquery="snow", pagesize=1)
    two = call("first", iquery="snow", pagesize=1, **dict([one["nextlink"].split("=")]))
    assert sorted(sentences(one, "") + sentences(two, "")) == [
        "We expect heavy snow.",
        "We expect light snow.",
    ]
    assert ("prevlink" in one, "nextlink" in two, two["prevlink"]) == (False, False, "fromp=1")


def test_collocations_follow_the_teams_view(call, corpus):
    assert {"heavy", "light", "expect"} <= {item["word"] for item in call("wsketch", lemma="rain")["Items"]}
    make_team_view(corpus, {"min_freq": 4, "measure": "frequency"})
    assert {item["word"] for item in call("wsketch", lemma="rain")["Items"]} == {"heavy", "expect"}


def test_similar_words_are_those_of_the_thesaurus(call, client):
    make_corpus(DEMO, "demo")
    words = call("thes", corpname="demo", lemma="decision")["Words"]
    expected = client.get("/api/v1/corpora/demo/thesaurus?word=decision&top=60").json()["items"]
    assert [each["word"] for each in words] == [each["word"] for each in expected] != []


def test_definitions_and_markup(call, corpus):
    text = conllu(
        "Rain/NOUN/5/nsubj is:be/AUX/5/cop a/DET/5/det <img>/ADJ/5/amod R&D/NOUN/0/root",
        "<img>/ADJ/2/amod rain/NOUN/0/root",
    )
    add_files(corpus, {"odd.conllu": text})
    q = ['aword,[lc="rain"|lemma_lc="rain"]', DEFINITIONS]
    assert sentences(call("view", q=q), "") == ["Rain is a &lt;img&gt; R&amp;D"]
    assert sentences(call("view", q=q, structs='""'), " ") == [" Rain is a ＜img＞ R&D"]
    collocates = [item["word"] for item in call("wsketch", lemma="rain")["Items"]]
    assert "＜img＞" in collocates


def test_definitions_of_several_words_and_of_odd_ones(call, corpus):
    text = conllu(
        "To/PART/2/mark give/VERB/4/csubj up/ADP/2/compound:prt means:mean/VERB/0/root defeat/NOUN/4/obj",
        "Acid/NOUN/2/compound rain/NOUN/5/nsubj is:be/AUX/5/cop a/DET/5/det threat/NOUN/0/root",
        "C++/PROPN/4/nsubj is:be/AUX/4/cop a/DET/4/det language/NOUN/0/root",
        "We/PRON/2/nsubj give/VERB/0/root up/ADP/2/compound:prt",
        "Self/X/3/dep -/PUNCT/3/punct esteem/NOUN/6/nsubj is:be/AUX/6/cop a/DET/6/det need/NOUN/0/root",
    )
    text = re.sub(r"(?m)^(\d\t(?:Self|-)\t.*\t)_$", r"\1SpaceAfter=No", text)
    add_files(corpus, {"terms.conllu": text})

    def defined(term):
        query = "aword," + "".join(f'[lc="{word}"|lemma_lc="{word}"]' for word in term.split())
        return [each.strip() for each in sentences(call("view", q=[query, DEFINITIONS], structs='""'), " ")]

    assert defined("give up") == ["To give up means defeat"]
    assert defined("acid rain") == ["Acid rain is a threat"]
    assert defined("self-esteem") == ["Self-esteem is a need"]
    for query in ('q[lemma="self-esteem"]', r'q[word="self\-esteem"][word="is"]', r'q[lemma="self\-esteem"]'):
        assert call("view", q=query)["concsize"] == 1
    assert defined("C++") == ["C++ is a language"]
    assert defined('(to) say "no" [sic] \\') == []
    assert "one token for each word" in call("view", q=['q"rain"+', DEFINITIONS])["error"]


def test_show_concordance_sends_its_search_as_operations(corpus, as_owner):
    def opened(*operations):
        link = {"page": "concordance", "corpname": corpus.name, "operations": json.dumps(operations)}
        return as_owner.get("/bonito/open", link | {"showresults": 1}, follow=True).text.count(
            '<li class="line'
        )

    query = '[lemma="snow"]'
    simple = {
        "name": "iquery",
        "arg": "light snow",
        "query": {"queryselector": "iqueryrow", "iquery": "light snow"},
    }
    cql = {"name": "cql", "arg": query, "query": {"queryselector": "cqlrow", "cql": query}}
    sample = {"name": "sample", "arg": "1", "query": {"q": "r1"}}
    assert [opened(simple), opened(cql), opened(cql, sample), opened("nonsense")] == [1, 2, 1, 0]


def test_an_exported_entry_is_looked_up_by_its_name(call, corpus, as_owner):
    text = conllu(
        "Prices:price/NOUN/2/nsubj rain/VERB/0/root",
        "A/DET/2/det spare-part/NOUN/5/nsubj is:be/AUX/5/cop a/DET/5/det thing/NOUN/0/root",
    )
    add_files(corpus, {"verb.conllu": text})
    assert call("wsketch", lemma="rain-n") == call("wsketch", lemma="rain")
    assert [item["word"] for item in call("wsketch", lemma="rain-v")["Items"]] == ["price"]
    assert sentences(call("view", q='q[lemma="rain-v"]'), " ") == ["Prices rain "]
    assert call("view", q='q[word="light"][word="snow-n"]')["concsize"] == 1
    assert call("first", iquery="snow-n")["concsize"] == 2
    for word in ("spare-part", "spare-part-n"):
        assert call("view", q=[f'aword,[lc="{word}"|lemma_lc="{word}"]', DEFINITIONS])["concsize"] == 1
    link = {"page": "wordsketch", "corpname": corpus.name, "lemma": "rain-v"}
    assert as_owner.get("/bonito/open", link).url.endswith("sketch?word=rain&pos=VERB")


def test_failures_are_answers(call):
    for name in ("first", "wsketch", "thes"):
        assert call(name, iquery="sleet", lemma="sleet")["error"] == "Empty result"
    assert call("view", q='q[lemma="sleet"]')["Lines"] == []
    assert "never closed" in call("view", q='q[lemma="rain]')["error"]
    assert "revoked" in call("thes", key="collex_0")["error"]
    assert call("thes", key="") == call("thes", key="", corpname="missing")
    assert "only these" in call("freqs")["error"]


def test_the_corpus_list_has_two_slashes_and_basic_authentication(corpus, owner):
    def listed(key):
        header = b"Basic " + base64.b64encode(f"owner:{key}".encode())
        return (
            Client().get("/", PATH_INFO="//ca/api/corpora", headers={"Authorization": header.decode()}).json()
        )

    described = {"corpname": "weather~owner", "name": "weather", "language_name": "English"}
    assert listed(create_token(owner, "Lexonomy")) == {"data": [described | {"sizes": {"tokencount": 55}}]}
    assert listed("") == {"data": []}
    assert "revoked" in listed("wrong")["error"]
