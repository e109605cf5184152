import pytest

from tests.support.corpus import conllu, make_corpus

pytestmark = pytest.mark.django_db(transaction=True)

ENGLISH = conllu(
    *["collect/VERB/0/root data:datum/NOUN/1/obj"] * 3,
    "raw/ADJ/2/amod data/NOUN/0/root",
    *["have/AUX/2/aux gone:go/VERB/0/root"] * 3,
    "has:have/VERB/0/root time/NOUN/1/obj",
    *["gave:give/VERB/0/root up/ADP/1/compound:prt hope/NOUN/1/obj"] * 3,
    *["give/VERB/0/root up/ADP/1/compound:prt hope/NOUN/1/obj"] * 2,
    "gives:give/VERB/0/root time/NOUN/1/obj",
)
GERMAN = (
    "1\twohnt\twohnen\tVERB\t_\t_\t0\troot\t_\t_\n2-3\tim\t_\t_\t_\t_\t_\t_\t_\t_\n"
    "2\tin\tin\tADP\t_\t_\t4\tcase\t_\t_\n3\tdem\tder\tDET\t_\t_\t4\tdet\t_\t_\n"
    "4\tHaus\tHaus\tNOUN\t_\t_\t1\tobl\t_\t_\n\n"
) + conllu(*(f"sehen/VERB/0/root {noun}/NOUN/1/obj" for noun in ("Zug", "Öl", "Äpfel", "Ofen", "Arm")))


def sketch(client, word, **query):
    return client.get("/api/v1/corpora/test/sketch", {"word": word} | query).json()


def page(client, word, **query):
    return client.get("/corpora/test/sketch", {"word": word} | query).text


def test_a_spelling_opens_the_word_that_is_meant(client):
    make_corpus(ENGLISH)

    def opened(word, **query):
        found = sketch(client, word, **query)
        return found["word"], found["pos"], found["frequency"]

    assert opened("data") == ("datum", "NOUN", 3)
    assert "word=data&amp;pos=NOUN" in page(client, "data")
    assert opened("data", pos="NOUN") == ("data", "NOUN", 1)
    assert opened("have") == opened("has") == ("have", "VERB", 1)
    assert opened("give") == ("give", "VERB", 1)
    assert opened("gave") == ("give up", "VERB", 5)
    assert opened("give up", unit="form") == opened("give up", unit="form", pos="VERB") == ("gave", "VERB", 3)
    assert opened("datum", unit="form") == ("data", "NOUN", 4)

    both = client.get("/api/v1/corpora/test/difference", {"word": "time", "other": "data"}).json()
    assert both["other"]["word"] == "datum"

    auxiliary = page(client, "have", pos="AUX")
    assert "No collocation type" in auxiliary and "passes the thresholds" not in auxiliary
    assert "passes the thresholds" in page(client, "have", min_freq=5)
    assert "not occur as a phrase" in sketch(client, "data raw")["detail"]
    assert opened("raw data") == ("raw data", "NOUN", 1)


def test_a_contraction_leads_to_its_words_and_rows_follow_the_alphabet(client):
    make_corpus(GERMAN, language="de")
    assert sketch(client, "Im")["word"] == "in"
    shown = page(client, "im")
    assert "word=der&amp;pos=DET" in shown and "concordance?q=im" in shown

    in_order = ["Äpfel", "Arm", "Ofen", "Öl", "Zug"]
    (column,) = sketch(client, "sehen", sort="word")["columns"]
    assert [item["word"] for item in column["items"]] == in_order
    listed = client.get("/api/v1/corpora/test/words", {"sort": "word", "pos": "NOUN"}).json()["items"]
    assert [item["word"] for item in listed if item["word"] != "Haus"] == in_order
