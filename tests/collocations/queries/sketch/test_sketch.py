import math

import pytest
from django.contrib.auth.models import User

from collocations.databases.definitions import preset_for, save_database
from collocations.queries.options import Scoring
from corpora.models import Membership, Role
from tests.support.corpus import conllu, make_corpus, run_jobs

pytestmark = pytest.mark.django_db(transaction=True)

MADE = "They/PRON/2/nsubj made:make/VERB/0/root decisions:decision/NOUN/2/obj"
TEXTS = (
    conllu(*[MADE] * 3, "We/PRON/2/nsubj reach/VERB/0/root decision/NOUN/2/obj", text="one")
    + conllu(MADE, "avoid/VERB/0/root decision/NOUN/1/obj", "reach/VERB/0/root goal/NOUN/1/obj", text="two")
    + conllu(
        "went:go/VERB/0/root to/ADP/3/case decision/NOUN/1/obl",
        "went:go/VERB/0/root with/ADP/3/case decision/NOUN/1/obl",
        "gave:give/VERB/0/root up/ADP/1/compound:prt hope/NOUN/1/obj",
        "give/VERB/0/root hope/NOUN/1/obj",
        "hope/VERB/0/root",
        "salt/NOUN/0/root and/CCONJ/3/cc pepper/NOUN/1/conj",
        "Paris/PROPN/2/compound decision/NOUN/0/root",
        "court/NOUN/2/compound decision/NOUN/0/root",
        "court/NOUN/0/root",
        "<b>&\"=x'\\|/ADJ/2/amod decision/NOUN/0/root",
        text="three",
    )
)


@pytest.fixture
def api(client):
    make_corpus(TEXTS)

    def get(word, path="sketch", status=200, **query):
        response = client.get(f"/api/v1/corpora/test/{path}", {"word": word} | query)
        assert response.status_code == status, response.content
        return response.json()

    return get


def rows(sketch, key, field="word"):
    return [item[field] for column in sketch["columns"] if column["type"] == key for item in column["items"]]


def test_a_pair_has_one_table_from_either_side(api):
    sketch = api("Decision", measure="t-score")
    assert (sketch["word"], sketch["pos"], sketch["frequency"]) == ("decision", "NOUN", 11)
    column = next(column for column in sketch["columns"] if column["type"] == "v-n")
    assert (column["role"], column["label"], column["candidates"]) == (
        "base",
        "verbs with decision as object",
        3,
    )
    make = {"cofreq": 4, "texts": 2, "score": pytest.approx((4 - 6 * 4 / 9) / 2)}
    assert column["items"][0] == {"word": "make", "pos": "VERB"} | make
    (mirror,) = api("make", measure="t-score")["columns"]
    assert (mirror["role"], mirror["items"]) == ("collocate", [{"word": "decision", "pos": "NOUN"} | make])


def test_options_choose_and_order_rows_and_never_change_a_score(api):
    assert rows(api("decision", measure="frequency"), "v-n") == ["make", "avoid", "reach"]
    assert rows(api("decision", measure="frequency-spread"), "v-n", "score") == [2, 1, 1]
    assert rows(api("decision", measure="frequency", top=2, sort="word"), "v-n") == ["avoid", "make"]
    assert rows(api("decisions", unit="form"), "v-n") == ["made"]
    for threshold in ({"min_freq": 2}, {"min_freq": 3}, {"min_texts": 2}, {"min_word_freq": 3}):
        assert rows(api("decision", measure="mi", **threshold), "v-n", "score") == [math.log2(1.5)]
    assert rows(api("decision", measure="mi", min_score=0), "v-n") == ["make", "avoid"]
    assert rows(api("decision", measure="frequency"), "n-n") == ["court", "Paris"]
    assert rows(api("decision", hide_names=1), "n-n") == ["court"]


def test_each_preposition_has_a_column_and_coordination_has_one(api):
    columns = api("go")["columns"]
    assert [(column["type"], column["preposition"]) for column in columns] == [
        ("v-prep-n", "to"),
        ("v-prep-n", "with"),
    ]
    for word, other in (("salt", "pepper"), ("pepper", "salt")):
        (column,) = api(word)["columns"]
        assert "preposition" not in column
        assert [item["word"] for item in column["items"]] == [other]


def test_finding_the_word(api):
    assert api("went")["word"] == "go"
    assert (api("hope")["pos"], api("hope", pos="verb")["frequency"]) == ("NOUN", 1)
    assert api("give  UP")["word"] == "give up"
    assert api("decisoin", status=404)["suggestions"][0]["word"] == "decision"
    assert "decision (NOUN)" in api("decision", pos="ADJ", status=404)["detail"]
    assert [each["word"] for each in api("g", "completions")] == ["go", "give", "give up", "goal"]
    assert api("went", "completions")[0]["word"] == "go"


def test_bad_requests_name_the_cause(api):
    assert "t-score" in api("decision", measure="best", status=400)["detail"]
    assert "default" in api("decision", database="none\0", status=400)["detail"]
    assert "min_freq" in api("decision", min_freq="many", status=400)["detail"]
    assert "NOUN" in api("decision", pos="SUBST", status=400)["detail"]
    api("\0", status=404)
    assert "to, with" in api("decision", "scores", type="v-prep-n", collocate="go", status=400)["detail"]
    api("decision", "scores", type="n-v", collocate="make", status=404)


def test_a_score_opens_its_table_and_ranks(api):
    found = api("reach", "scores", type="v-n", role="collocate", collocate="decision", measure="mi")
    assert (found["base"], found["collocate"], found["observed"]) == ("decision", "reach", [[1, 5], [1, 2]])
    assert found["expected"][0][0] == pytest.approx(6 * 2 / 9)
    assert found["scores"]["dice"] == 2 / 8
    assert (found["forward"], found["backward"]) == ({"rank": 3, "of": 3}, {"rank": 2, "of": 2})


def test_the_page_shows_words_as_text_and_links_particle_verbs(api, client):
    page = client.get("/corpora/test/sketch", {"word": "decision"}).text
    assert "&lt;b&gt;&amp;&#34;=x&#39;\\|" in page
    assert "<b>&" not in page
    assert rows(api("<b>&\"=x'\\|"), "adj-n") == ["decision"]
    assert "word=give%20up" in client.get("/corpora/test/sketch", {"word": "give"}).text
    assert "Did you mean" in client.get("/corpora/test/sketch", {"word": "decisoin"}).text
    assert client.get("/corpora/test/sketch", {"word": "decision", "top": "0"}).status_code == 400


def test_invisible_characters_and_blank_tokens_make_no_headwords(client):
    def sentence(form, lemma):
        return f"1\t{form}\t{lemma}\tADJ\t_\t_\t2\tamod\t_\t_\n2\train\train\tNOUN\t_\t_\t0\troot\t_\t_\n\n"

    heavy = [
        ("heavy", "heavy"),
        ("hea\u00advy", "hea\u00advy"),
        ("heavy\0", "\u200bheavy"),
        ("heavy", ""),
        ("heavy", " "),
    ]
    blank = [(" ", " "), ("\u00a0", "\u00a0"), ("\u200b", "_")]
    corpus = make_corpus("".join(sentence(*words) for words in [*heavy, *blank, ("a/b", "Berg|Berge")]))
    save_database(corpus, "classic", preset_for(corpus, "classic"))
    run_jobs()
    sketch = client.get("/api/v1/corpora/test/sketch?word=rain&database=classic&measure=frequency").json()
    assert sketch["frequency"] == 9
    assert (rows(sketch, "adj-n"), rows(sketch, "adj-n", "cofreq")) == (["heavy", "Berg"], [5, 1])
    for word in ("berg|berge", "a/b"):
        assert client.get("/api/v1/corpora/test/sketch", {"word": word}).json()["word"] == "Berg"


def test_a_private_corpus_looks_like_none(client):
    owner, outsider, reader = (User.objects.create_user(name) for name in ("owner", "outsider", "reader"))
    administrator = User.objects.create_superuser("administrator")
    owned = make_corpus(TEXTS, "mine", owner=owner, public=False)
    make_corpus(TEXTS, "commanded", public=False)
    Membership.objects.create(corpus=owned, user=reader, role=Role.READER)
    sees = {None: [], outsider: [], owner: [owned.name], reader: [owned.name], administrator: ["commanded"]}
    for user, names in sees.items():
        client.force_login(user) if user else client.logout()
        assert [each["name"] for each in client.get("/api/v1/corpora").json()] == names
        absent = client.get("/api/v1/corpora/absent/sketch?word=decision")
        for name in (owned.name, "commanded"):
            answer = client.get(f"/api/v1/corpora/{name}/sketch?word=decision")
            page = client.get(f"/corpora/{name}/sketch?word=decision")
            assert answer.status_code == page.status_code == (200 if name in names else 404)
            assert (answer.content == absent.content) == (name not in names)


def test_the_default_threshold_grows_with_the_corpus_but_spares_rare_words():
    assert [Scoring().min_freq_for(10**power, 10**4) for power in (4, 6, 7, 8)] == [1, 2, 3, 5]
    assert Scoring().min_freq_for(10**8, 20) == 1


def test_a_corpus_is_found_under_decomposed_accents(client):
    make_corpus(conllu("old/ADJ/2/amod house/NOUN/0/root"), "caf\u00e9")
    assert client.get("/api/v1/corpora/cafe\u0301/sketch", {"word": "house"}).json()["frequency"] == 1
