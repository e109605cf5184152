"""A rule in the search box finds what a database would count."""

import itertools
import json
from urllib.parse import parse_qs, urlsplit

import pytest
from django.test import Client

from collocations.counting import selection
from collocations.databases.definitions import preset_for, save_database
from collocations.databases.tables import open_tables
from collocations.editor.drafts import Draft
from collocations.grammar import grammar_from_data
from collocations.grammar.searches import resembles_rule
from collocations.queries.concordance import rule_hits
from collocations.queries.cql import expressions, matching
from tests.collocations.editor.texts import MORE_TEXTS, TEXTS
from tests.support.corpus import conllu, make_corpus, run_jobs

pytestmark = pytest.mark.usefixtures("unprepared")

API, PAGE = "/api/v1/corpora/test", "/corpora/test/concordance"
# Two prepositions on one noun, a coordination, and words that look like a rule.
ODD = conllu(
    "It/PRON/2/nsubj came:come/VERB/0/root from/ADP/5/case under/ADP/5/case salt/NOUN/2/obl "
    "and/CCONJ/7/cc pepper/NOUN/5/conj ;/PUNCT/2/punct",
    "@ann/PROPN/2/nsubj wrote:write/VERB/0/root next/ADJ/4/amod week/NOUN/2/obl",
    text="odd",
    genre="blog",
)


@pytest.fixture
def corpus(transactional_db):
    return make_corpus(TEXTS + MORE_TEXTS + ODD)


def search(q, **options):
    return Client().get(f"{API}/concordance", {"q": q, "order": "corpus", **options}).json()


def marked(answer):
    return [" ".join(line["text"][start:end] for start, end in line["marks"]) for line in answer["lines"]]


def test_the_hits_are_the_n_of_a_database(corpus, monkeypatch):
    monkeypatch.setattr(selection, "_BLOCK_TOKENS", 12)
    data = preset_for(corpus, "default").to_data()
    data["define"] |= {"noun": "NOUN", "mine": "@noun[lemma!=rain]"}
    own = [
        "NOUN[has case> {ADP}] <obl VERB",
        "* next *",
        "@mine anywhere *",
        "* -1 [lemma=;]",
        "[lemma=;] <* *",
    ]
    data["types"] |= {f"own-{at}": {"rules": [rule]} for at, rule in enumerate(own)}
    data["types"]["both"] = {"rules": ["NOUN conj> NOUN", "NOUN amod> ADJ"], "symmetric": True}
    grammar, total = grammar_from_data(data), 0
    for name, where in (("all", {}), ("some", {"genre": ["news", "blog"]})):
        for kind in Draft.of(grammar).types:
            # The editor's link is made before anything is saved, and so has to carry the definitions.
            draft = Draft.of(grammar, where=where).model_copy(update={"types": [kind]})
            preview = (
                Client().post(f"{API}/drafts/preview", draft.model_dump_json(), "application/json").json()
            )
            link = parse_qs(urlsplit(preview["concordance"]).query)
            data["types"][kind.key]["found"] = link["q"][0], search(**link)["hits"], preview["matches"]
        save_database(corpus, name, grammar, where=where)
        run_jobs()
        summary = open_tables(corpus, name).summary
        for key, fields in data["types"].items():
            n = sum(
                size for of, size in zip(summary.sample_types, summary.sizes[0, 0], strict=True) if of == key
            )
            typed, linked, previewed = fields["found"]
            assert (linked, previewed, search(typed, database=name)["hits"]) == (n, n, n), typed
            total += n
    assert total > 100
    assert search("@mine <obj VERB")["hits"] == 5  # from another database of the corpus


def test_a_rule_is_a_search_like_any_other(corpus, monkeypatch):
    rule, client = "NOUN <obj VERB", Client()
    whole = search(rule)
    assert marked(whole) == ["made decision"] * 3 + ["reached decision", "made decision"]
    assert (search(rule, where="genre=law")["hits"], search(rule, near="we", span="sentence")["hits"]) == (
        2,
        1,
    )
    assert sorted(marked(search(rule, order="left"))) == sorted(marked(whole))
    assert set(marked(search(rule, order="examples"))) == set(marked(whole))
    assert "hard" in json.dumps(client.get(f"{API}/concordance/collocates", {"q": rule}).json())
    assert "law" in client.get(f"{PAGE}/spread", {"q": rule, "field": "genre"}).text
    assert len(client.get(PAGE, {"q": rule, "download": "csv"}).getvalue().splitlines()) == 6

    # In a large corpus, the first lines come before all are found.
    monkeypatch.setattr(rule_hits, "_QUICK_TOKENS", 0)
    monkeypatch.setattr(selection, "_BLOCK_TOKENS", 12)
    found = rule_hits.RuleHits(open_tables(corpus, "default"), "NOUN <obj *")
    first = found.first(2)
    assert not found.is_counted
    assert first.base.tolist() == found.all.base[:2].tolist()


def test_mistakes_and_limits_are_explained(corpus, monkeypatch):
    for typed, cause in {
        "NOUN <dobj VERB": "Character 7 of “NOUN <dobj VERB”: Unknown label “dobj”",
        "noun amod> adj": "NOUN",
        "NOUN -1 ADJJ": "Did you mean ADJ",
        "ADJ NOUN": "A step is missing",
        "NOUN amod>": "ends with the collocate",
        "@nuon <obj VERB": "Did you mean @noun",
        "@a = NOUN": "The rule is empty",
        "@a <obj VERB; @a = @a": "defined by itself",
    }.items():
        assert cause in search(typed)["detail"], typed
    assert [marked(search(typed)) for typed in ("@ann wrote", "* next *")] == [
        ["@ann wrote"],
        ["wrote next week"],
    ]
    for typed in (
        '<s> [upos="NOUN"] within <doc genre="news"/>',
        '[upos="ADJ"] [upos="NOUN"]',
        "<b>",
        "X ray",
    ):
        assert not resembles_rule(typed)
    monkeypatch.setattr(matching, "MOST_HITS", 10)
    assert "more than 10 hits" in search("(* anywhere *)")["detail"]
    monkeypatch.setattr(expressions, "MOST_SECONDS", 0.02)
    assert (
        "Allow fewer repeats" in search("X ((anywhere *){20}){20} * or * ((anywhere *){10}){20} X")["detail"]
    )


def test_every_rule_for_two_words_finds_them(corpus):
    client, tokens = Client(), open_tables(corpus, "default").index.tokens
    first, end = tokens.sentence_starts[-3:-1].tolist()
    for base, other in itertools.permutations(range(first + 1, end, 3), 2):
        offered = client.get(f"{API}/concordance/rules", {"base": base, "other": other}).json()["rules"]
        assert len(offered) >= 4
        for each in offered:
            assert [base, other] in [line["positions"] for line in search(each["rule"])["lines"]], each
    for wrong in ({"other": 0}, {"other": first}, {"version": "old"}):
        asked = {"base": first, "other": first + 1} | wrong
        assert client.get(f"{API}/concordance/rules", asked).status_code == 400
