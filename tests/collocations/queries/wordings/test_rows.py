import csv
import io
import re

import pytest
from django.test import Client

from collocations.databases.definitions import existing_database, preset_for, save_database
from collocations.databases.tables import open_tables
from collocations.queries.citations.rows import phrasings_of
from collocations.queries.options import RowOptions
from collocations.queries.phrases.lookup import named_row
from corpora.jobs.running import run_next
from corpora.library.metadata_edits import set_metadata
from corpora.models import Job
from tests.collocations.queries.wordings.texts import TEXTS
from tests.support.corpus import conllu


def phrasing(tables, word, kind, collocate, **more):
    options = RowOptions(word=word, type=kind, collocate=collocate, **more)
    row = named_row(tables, options)
    return phrasings_of(row.headword, row.cell)[0]


def api(path, **query):
    response = Client().get(f"/api/v1/corpora/used/{path}", query)
    assert response.status_code == 200, response.content
    return response.json()


@pytest.mark.parametrize(
    ("word", "kind", "collocate", "wording"),
    [
        ("decision", "v-n", "make", "make a decision"),
        ("role", "adj-n", "important", "an important role"),
        ("tax", "v-n", "levy", "levy taxes"),
        ("law", "v-n", "repeal", "the law was repealed"),
        ("care", "v-n", "take", "take care of"),
        ("radio", "v-n", "turn off", "turn the radio off"),
        ("destruction", "n-prep-n", "weapon", "weapons of mass destruction"),
        ("pepper", "and-or", "salt", "salt and pepper"),
        ("bread", "v-n", "sell", None),
        ("decision", "v-n", "reach", None),
    ],
)
def test_wordings(tables, word, kind, collocate, wording):
    assert phrasing(tables, word, kind, collocate).wording == wording


def test_a_form_keeps_its_own_wording(tables):
    assert phrasing(tables, "decision", "v-n", "made", unit="form").wording == "made a decision"


@pytest.mark.parametrize(
    ("word", "kind", "collocate", "labels"),
    [
        ("tax", "v-n", "levy", "usually plural"),
        ("law", "v-n", "repeal", "usually passive"),
        ("finger", "v-n", "lift", "mostly negated"),
        ("quality", "v-prep-n", "pride", "reflexive"),
        ("pepper", "and-or", "salt", "fixed order"),
        ("suit", "v-n", "file", "mostly in law"),
        ("suit", "v-n", "wear", ""),
        ("cat", "and-or", "dog", ""),
        ("boat", "v-n", "see", ""),
        ("decision", "v-n", "make", ""),
    ],
)
def test_habits(tables, word, kind, collocate, labels):
    assert phrasing(tables, word, kind, collocate).habit_labels == labels


def test_what_the_headword_always_does_is_no_habit_of_its_pairs(tables):
    assert phrasing(tables, "jean", "v-n", "wear").habits == []
    assert phrasing(tables, "collect", "v-n", "coin", role="collocate").habits == []
    [habit] = phrasing(tables, "wear", "v-n", "jean", role="collocate").habits
    assert (habit.kind, habit.subject, habit.share, habit.read) == ("plural", "jean", 1, 24)


def test_habits_follow_edited_metadata(build):
    corpus = build(TEXTS, "relabelled")
    tables = open_tables(corpus, "default")
    assert phrasing(tables, "suit", "v-n", "file").habit_labels == "mostly in law"
    for text in corpus.texts.filter(metadata__genre="law"):
        set_metadata(corpus, text.pk, [("genre", "court")])
    assert phrasing(tables, "suit", "v-n", "file").habit_labels == "mostly in court"
    assert existing_database(corpus, "default").build.key == tables.key


def test_german_takes_its_article_and_its_fused_preposition_along(build):
    def verb_last(*words):
        return conllu(f"um/ADP/0/root {' '.join(words)}")

    article = "DET/{}/det/Definite=Ind|PronType=Art"
    taken = verb_last(f"eine:ein/{article.format(3)}", "Entscheidung/NOUN/4/obj", "treffen/VERB/1/advcl")
    took = conllu(f"traf:treffen/VERB/0/root eine:ein/{article.format(3)} Entscheidung/NOUN/1/obj")
    fused = verb_last(
        "zu/ADP/4/case", f"dem:der/{article.format(4)}", "Einsatz/NOUN/5/obl", "kommen/VERB/1/advcl"
    )
    fused = fused.replace("2\tzu", "2-3\tzum" + "\t_" * 8 + "\n2\tzu")
    tables = open_tables(build(taken * 2 + took * 3 + fused * 2, "deutsch", language="de"), "default")
    assert phrasing(tables, "Entscheidung", "v-n", "treffen").wording == "eine Entscheidung treffen"
    assert phrasing(tables, "Einsatz", "v-prep-n", "kommen").wording == "zum Einsatz kommen"


def test_the_api_and_the_download_have_them(small):
    plain, worded = api("sketch", word="tax"), api("sketch", word="tax", wordings=1)
    assert "wording" not in plain["columns"][0]["items"][0]
    [item] = [item for item in worded["columns"][0]["items"] if item["word"] == "levy"]
    assert (item["wording"], item["habits"][0]["label"]) == ("levy taxes", "usually plural")
    response = Client().get("/corpora/used/sketch/download", {"word": "tax"})
    rows = csv.DictReader(io.StringIO(response.getvalue().decode("utf-8-sig")))
    assert ("levy taxes", "usually plural") in [(row["wording"], row["habits"]) for row in rows]


def test_patterns_have_their_shares_and_sentences(small):
    found = api("patterns", word="decision")
    patterns = {each["label"]: each for each in found["patterns"]}
    assert {label: each["hits"] for label, each in patterns.items()} == {
        "decision to + infinitive": 24,
        "plural": 24,
        "decision that + clause": 2,
    }
    infinitive = patterns["decision to + infinitive"]
    assert (infinitive["share"], infinitive["usual_share"], infinitive["marked"]) == (24 / 100, 0, True)
    assert not patterns["plural"]["marked"]
    lines = api("concordance", word="decision", pattern=infinitive["pattern"], order="corpus")
    assert lines["hits"] == 24
    assert (lines["lines"][0]["text"], lines["lines"][0]["marks"]) == (
        "the decision to leave",
        [[4, 12], [13, 15]],
    )


def test_a_triple_has_its_sketch_and_its_sentences(small):
    pair = {"word": "role", "type": "v-n", "collocate": "play"}
    found = api("longer", **pair, measure="mi")
    assert (found["wording"], found["hits"], found["texts"]) == ("play a role", 74, 24)
    [column] = found["columns"]
    important, key = column["items"]
    assert [important[name] for name in ("wording", "cofreq", "texts")] == ["play an important role", 24, 24]
    assert (key["wording"], key["cofreq"]) == ("play a key role", 2)
    # O = 24, R1 = 26 adjectives within the pair, C1 = 24, N = 52.
    assert important["score"] == pytest.approx(1)
    triple = api("longer", **pair, then=important["then"])
    assert (triple["wording"], triple["hits"], triple["columns"]) == ("play an important role", 24, [])
    lines = api("concordance", **pair, then=important["then"], order="corpus")
    assert (lines["hits"], lines["lines"][0]["marks"]) == (24, [[3, 7], [11, 20], [21, 25]])


@pytest.mark.parametrize(
    ("path", "query", "cause"),
    [
        ("longer", {"then": "[[1]]"}, "should list pairs"),
        ("longer", {"then": "[" * 5000}, "should list pairs"),
        ("longer", {"then": '[["tax","NOUN","v-n","","levy","VERB"]]'}, "one new word"),
        ("longer", {"then": '[["role","NOUN","v-n","","play","VERB"]]'}, "one new word"),
        ("longer", {"then": '[["role","NOUN","adj-n","","mass","ADJ"]]'}, "never has"),
        ("longer", {"measure": "best"}, "best"),
        ("concordance", {"type": "", "collocate": "", "pattern": "\x00?"}, "No word has the pattern"),
    ],
)
def test_bad_requests_name_their_cause(small, path, query, cause):
    query = {"word": "role", "type": "v-n", "collocate": "play"} | query
    for start in ("/api/v1/corpora", "/corpora"):
        response = Client().get(f"{start}/used/{path}", query)
        assert response.status_code in (400, 404)
        assert cause in response.content.decode()


def test_words_that_never_meet_all_together_have_an_empty_sketch(small):
    then = '[["role","NOUN","adj-n","","important","ADJ"],["role","NOUN","adj-n","","key","ADJ"]]'
    query = {"word": "role", "type": "v-n", "collocate": "play", "then": then}
    assert api("longer", **query)["hits"] == api("concordance", **query)["hits"] == 0
    assert Client().get("/corpora/used/longer", query).status_code == 200


def test_a_private_corpus_stays_hidden(build):
    build(conllu("dog/NOUN/0/root"), "hidden", public=False)
    for path in ("longer", "patterns", "patterns/marked", "sketch/usage", "sketch/wordings"):
        hidden, missing = (Client().get(f"/corpora/{name}/{path}?word=dog") for name in ("hidden", "none"))
        assert hidden.status_code == missing.status_code != 200


@pytest.mark.parametrize("grammar", ["sentence", "any-dependency", "pos-patterns"])
def test_any_grammar_gets_its_index_on_first_use(small, grammar):
    save_database(small, grammar, preset_for(small, grammar))
    while Job.objects.filter(kind="build", state="open").exists():
        run_next()
    Job.objects.filter(kind="prepare").delete()
    columns = api("sketch", word="role", database=grammar, wordings=1)["columns"]
    column, item = next((c, i) for c in columns for i in c["items"] if i["word"] == "important")
    assert item["wording"] == "an important role"
    row = {"word": "role", "type": column["type"], "collocate": "important", "database": grammar}
    assert "play an important role" in [
        i["wording"] for c in api("longer", **row)["columns"] for i in c["items"]
    ]


def test_tags_alone_give_patterns(build):
    build(re.sub(r"\t\d+\t[a-z:]+\t_\t", "\t_\t_\t_\t", TEXTS), "tagged")
    found = Client().get("/api/v1/corpora/tagged/patterns", {"word": "decision"}).json()["patterns"]
    assert {each["pattern"]: each["hits"] for each in found} == {
        "infinitive:to": 24,
        "plural": 24,
        "clause:that": 2,
    }


def test_a_corpus_without_pairs_has_nothing_to_show(build):
    corpus = build(conllu("Oh/INTJ/0/root"), "empty")
    assert not corpus.jobs.filter(kind="prepare").exclude(state="done").exists()
    for path in ("patterns", "patterns/marked", "sketch"):
        assert Client().get(f"/corpora/empty/{path}", {"word": "oh"}).status_code == 200
