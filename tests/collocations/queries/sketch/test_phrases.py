"""Phrases as headwords, and the sketch of some of a word's uses."""

import numpy as np
import pytest

from collocations.counting.blocks import COLUMN
from collocations.counting.pairs import COFREQ
from collocations.databases.tables import open_tables
from collocations.queries.phrases.lookup import look_up
from collocations.queries.words.counted_rows import row_keys
from collocations.queries.words.wanted_columns import shown_columns
from corpora.library.corrections import correct_word, undo_correction
from corpora.models import Role
from tests.collocations.entries.conftest import API, Member
from tests.support.corpus import add_files, conllu, make_corpus, run_jobs

pytestmark = pytest.mark.django_db(transaction=True)

A = "Definite=Ind|PronType=Art"
RAISED = "Banks:bank/NOUN/2/nsubj raised:raise/VERB/0/root interest/NOUN/4/compound rates:rate/NOUN/2/obj"
TEXTS = conllu(
    *[RAISED] * 3,
    "cut/VERB/0/root the/DET/5/det real/ADJ/5/amod interest/NOUN/5/compound rate/NOUN/1/obj",
    "raise/VERB/0/root high/ADJ/3/amod interest/NOUN/4/compound rates:rate/NOUN/1/obj",
    "raise/VERB/0/root tax/NOUN/3/compound rates:rate/NOUN/1/obj",
    "lose/VERB/0/root interest/NOUN/1/obj",
    "rates:rate/NOUN/2/nsubj fall/VERB/0/root",
    text="money",
) + conllu(
    RAISED,
    *["firms:firm/NOUN/2/nsubj relied:rely/VERB/0/root on/ADP/4/case loans:loan/NOUN/2/obl"] * 3,
    "firms:firm/NOUN/2/nsubj rely/VERB/0/root heavily/ADV/2/advmod on/ADP/5/case aid/NOUN/2/obl",
    "they/PRON/2/nsubj rely/VERB/0/root on/ADP/2/compound:prt luck/NOUN/2/obj",
    "on/ADP/2/case Sunday/NOUN/4/obl we/PRON/4/nsubj rely/VERB/0/root upon/ADP/6/case aid/NOUN/4/obl",
    f"luck/NOUN/2/nsubj played:play/VERB/0/root a/DET/4/det/{A} role/NOUN/2/obj",
    f"aid/NOUN/2/nsubj plays:play/VERB/0/root an/DET/5/det/{A} important/ADJ/5/amod role/NOUN/2/obj",
    "play/VERB/0/root their/PRON/3/nmod:poss usual/ADJ/4/amod roles:role/NOUN/1/obj",
    f"kept:keep/VERB/0/root a/DET/4/det/{A} solemn/ADJ/4/amod promise/NOUN/1/obj",
    "best:good/ADJ/2/amod/Degree=Sup practice/NOUN/0/root",
    *["good/ADJ/2/amod practice/NOUN/0/root"] * 2,
    "human/ADJ/2/amod rights:right/NOUN/0/root",
    text="more",
)


def ask(client, query, word, **options):
    return client.get(f"/api/v1/corpora/test/{query}", {"word": word} | options).json()


def rows(sketch):
    columns = sketch["columns"]
    return {(each["label"], item["word"]): item["cofreq"] for each in columns for item in each["items"]}


def marked(concordance):
    return [[line["text"][start:end] for start, end in line["marks"]] for line in concordance["lines"]]


def test_a_phrase_opens_its_sketch_however_it_is_inflected(client):
    corpus = make_corpus(TEXTS)

    def opened(word, **options):
        found = ask(client, "sketch", word, **options)
        return found["word"], found["pos"], found["frequency"], found.get("apart", 0)

    assert (
        opened("interest rate")
        == opened(" Interest  RATES")
        == opened("interest-rate")
        == ("interest rate", "NOUN", 6, 0)
    )
    assert opened("interest rates", unit="form") == ("interest rates", "NOUN", 5, 0)
    assert opened("human right") == ("human rights", "NOUN", 1, 0)
    assert opened("best practice")[::2] == ("best practice", 1)
    assert opened("rely on") == opened("relied on") == ("rely on", "VERB", 4, 1)
    assert opened("plays a role") == ("play a role", "VERB", 1, 1)
    assert opened("kept a promise") == ("keep a promise", "VERB", 1, 0)
    assert opened("raised interest rates") == ("raise interest rates", "VERB", 4, 1)
    assert "does not occur as a phrase" in ask(client, "sketch", "rate interest")["detail"]
    assert "Try play a role (VERB)" in ask(client, "sketch", "playes a role")["detail"]
    assert "Try interest rate (NOUN)" in ask(client, "sketch", "interest rate", pos="ADJ")["detail"]

    assert rows(ask(client, "sketch", "interest rate")) == {
        ("adjectives with interest rate", "high"): 1,
        ("adjectives with interest rate", "real"): 1,
        ("verbs with interest rate as object", "raise"): 5,
        ("verbs with interest rate as object", "cut"): 1,
    }
    rely = rows(ask(client, "sketch", "rely on"))
    assert next(iter(rely)) == ("rely on + noun", "loan")
    assert rely["rely on + noun", "aid"] == rely["adverbs with rely on", "heavily"] == 1
    assert rows(ask(client, "sketch", "play a role"))["adjectives with role", "important"] == 1

    # The phrase stands in the place of its word: the verb's total and N are the type's.
    scores = ask(client, "scores", "interest rate", type="v-n", collocate="raise")
    assert (scores["base"], scores["texts"], scores["observed"]) == ("interest rate", 2, [[5, 1], [1, 6]])

    assert [each["word"] for each in ask(client, "completions", "interest r")] == ["interest rate"]
    assert {"word": "rely on", "pos": "VERB", "frequency": 4} in ask(client, "completions", "rely")

    # A name under which work may be stored holds when the corpus tips the other way.
    add_files(corpus, {"more.conllu": conllu(*[RAISED] * 6, text="new")})
    assert opened("interest rate")[0] == "interest rates"
    assert opened("interest rate", pos="NOUN") == ("interest rate", "NOUN", 12, 0)


def test_a_phrase_goes_wherever_a_word_does(client):
    corpus = make_corpus(TEXTS)
    for word in ("interest rate", "rely on", "play a role", "keep a promise"):
        sketch = ask(client, "sketch", word)
        assert ask(client, "concordance", word)["hits"] == sketch["frequency"]
        assert client.get("/corpora/test/sketch", {"word": word}).status_code == 200
        for column in sketch["columns"]:
            named = {name: column.get(name, "") for name in ("type", "role", "preposition")}
            for item in column["items"]:
                hits = ask(client, "concordance", word, **named, collocate=item["word"], order="corpus")
                assert hits["hits"] == item["cofreq"]
                assert {len(words) for words in marked(hits)} == {len(word.split()) + 1}
    assert marked(ask(client, "concordance", "play a role", apart=True)) == [["plays", "an", "role"]]

    row = {"type": "v-n", "collocate": "raise"}
    longer = ask(client, "longer", "interest rate", **row)
    (bank,) = (item for column in longer["columns"] for item in column["items"] if item["word"] == "bank")
    hits = ask(client, "concordance", "interest rate", **row, then=bank["then"], order="corpus")
    assert marked(hits) == [["Banks", "raised", "interest", "rates"]] * bank["cofreq"] == marked(hits)[:1] * 4

    both = ask(client, "difference", "interest rates", other="tax rate")
    counts = {i["word"]: (i["cofreq"], i["other_cofreq"]) for each in both["columns"] for i in each["items"]}
    assert (both["other"]["word"], counts["raise"], counts["cut"]) == ("tax rates", (5, 1), (1, 0))
    patterns = ask(client, "patterns", "rely on")
    assert (patterns["frequency"], patterns["patterns"][0]["label"]) == (5, "rely on + noun")
    assert ask(client, "thesaurus", "interest rate")["word"] == "interest rate"

    ann = Member("ann", corpus, Role.EDITOR)
    added = ann.call("post", "headwords", text="Interest rates\nrelied on\nrate interest")
    assert added["unknown"] == ["rate interest"]
    listed = [(each["headword"], each["pos"]) for each in ann.call("get", "headwords")]
    assert listed == [("interest rate", "NOUN"), ("rely on", "VERB")]
    ann.judge({"word": "interest rates", **row}, "accept")
    (accepted,) = ann.collocations("interest rate")
    assert (accepted["cofreq"], accepted["wording"]) == (5, "raise interest rates")
    ann.judge({"word": "rely on", "type": "v-prep-n", "role": "collocate", "collocate": "loan"}, "accept")
    for name in ("dmlex-json", "dmlex-xml", "tei", "nvh", "csv"):
        exported = ann.client.get(f"{API}entries/export", {"format": name}).getvalue().decode()
        assert "raise interest rates" in exported and "rely on loans" in exported and "on on" not in exported
    assert ann.entry("rely on", "VERB")["senses"][0]["groups"][0]["label"] == "~ + noun"
    ann.judge(
        {"word": "rely on", "type": "pattern", "collocate": patterns["patterns"][0]["pattern"]}, "accept"
    )
    assert ann.collocations("rely on", "VERB")[-1]["wording"] == "rely on + noun"


def test_a_bare_noun_with_an_article_or_possessive_is_another_phrase(client):
    make_corpus(
        conllu(
            *["take/VERB/0/root place/NOUN/1/obj"] * 12,
            "take/VERB/0/root the/DET/3/det/Definite=Def place/NOUN/1/obj",
            "take/VERB/0/root her/PRON/3/nmod:poss place/NOUN/1/obj",
            "take/VERB/0/root no/DET/3/det place/NOUN/1/obj",
        )
    )
    assert marked(ask(client, "concordance", "take place", apart=True)) == [["take", "place"]]
    assert ask(client, "sketch", "take the place")["frequency"] == 1


def test_work_on_a_phrase_follows_a_correction_and_its_undoing():
    texts = conllu(
        *["analyse/VERB/0/root data/NOUN/1/obj closely/ADV/1/advmod"] * 2,
        *["analyze/VERB/0/root data/NOUN/1/obj"] * 3,
        "fight/VERB/0/root climate/NOUN/3/compound change/PROPN/1/obj",
    )
    corpus = make_corpus(texts)
    ann = Member("ann", corpus, Role.EDITOR)
    ann.call("post", "headwords", text="analyse data\nclimate change")
    ann.judge({"word": "analyse data", "type": "v-adv", "collocate": "closely"}, "accept")
    ann.judge({"word": "climate change", "type": "v-n", "collocate": "fight"}, "accept")

    def work():
        return [(each["headword"], each["pos"], each["accepted"]) for each in ann.call("get", "headwords")]

    before = work()
    made = [
        correct_word(corpus, ann.user, "analyse", "VERB", "analyze"),
        correct_word(corpus, ann.user, "change", "PROPN", to_pos="NOUN"),
    ]
    run_jobs()
    assert work() == [("analyze data", "VERB", 1), ("climate change", "NOUN", 1)]
    assert [each["collocate"] for each in ann.collocations("climate change", "NOUN")] == ["fight"]
    for correction in made:
        undo_correction(corpus, correction.id)
    run_jobs()
    assert work() == before == [("analyse data", "VERB", 1), ("climate change", "PROPN", 1)]


def test_phrases_need_no_spaces_and_no_whole_tokens(client):
    def unspaced(text):
        return text.replace("\t_\n", "\tSpaceAfter=No\n")

    growth = "促进/VERB/0/root 经济/NOUN/3/compound 发展/NOUN/1/obj"
    make_corpus(unspaced(conllu(*[growth] * 3)), language="zh")
    assert list(rows(ask(client, "sketch", "经济发展")).items()) == [
        (("verbs with 经济发展 as object", "促进"), 3)
    ]
    assert [each["word"] for each in ask(client, "completions", "经济发")] == ["经济发展"]

    rate = conllu("baisser/VERB/0/root taux/NOUN/1/obj d':de/ADP/4/case intérêt/NOUN/2/nmod")
    make_corpus(rate.replace("case\t_\t_", "case\t_\tSpaceAfter=No"), "fr", language="fr")
    found = client.get("/api/v1/corpora/fr/sketch", {"word": "taux d’intérêt"}).json()
    assert rows(found) == {("verbs with taux d'intérêt as object", "baisser"): 1}


def test_counting_a_words_uses_gives_its_tables(shared):
    tables = open_tables(make_corpus(shared / "data" / "ewt-test.conllu.xz"), "default")
    random = np.random.default_rng(0)
    for unit in ("lemma", "form"):
        for word in ("have", "good", "service", "go", "time", "very"):
            whole = look_up(tables, word, "", unit)
            cells = whole.cells()
            cells = cells[shown_columns(tables)[cells[:, COLUMN]]]
            cells, counted = cells[row_keys(cells).argsort()], whole.narrowed(whole.occurrences)
            assert np.array_equal(counted.cells()[row_keys(counted.cells()).argsort()], cells)
            own, theirs = (sorted(np.column_stack(each.hits(cells)).tolist()) for each in (counted, whole))
            assert own == theirs

            some = random.random(whole.frequency) < 0.5
            parts = [whole.narrowed(whole.occurrences[each]).cells() for each in (some, ~some, some & ~some)]
            together = np.concatenate(parts)
            sums = np.bincount(row_keys(cells).searchsorted(row_keys(together)), together[:, COFREQ])
            assert np.array_equal(sums, cells[:, COFREQ])
