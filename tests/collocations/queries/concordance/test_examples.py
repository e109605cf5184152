"""Each criterion on a sentence that differs from a good one in just that way."""

import pytest

from collocations.queries.concordance.concordance import concordance
from collocations.queries.concordance.options import ConcordanceOptions
from collocations.queries.examples.preferences import preferences_of, save_preferences
from collocations.queries.sources import Source
from corpora.base.errors import UserError
from tests.collocations.queries.concordance.texts import FINITE, GOOD, ROW, SHORT, TEXTS, untagged
from tests.support.corpus import conllu

FLAWED = {
    "not a whole sentence": GOOD.replace("Most", "most"),
    "3 words": SHORT,
    "no finite verb with a subject": GOOD.replace(FINITE, "VerbForm=Inf"),
    "no statement": GOOD.replace("./PUNCT", "?/PUNCT"),
    "subordinate clause": GOOD.replace("0/root", "11/ccomp").replace(
        "./PUNCT/3", f"say/VERB/0/root/{FINITE} people/NOUN/11/nsubj ./PUNCT/11"
    ),
    "rare: haberdashery": GOOD.replace("work", "haberdashery"),
    "points elsewhere: they": GOOD.replace("people/NOUN/3/nsubj", "they/PRON/3/nsubj/Person=3"),
    "points elsewhere: that": GOOD.replace("the/DET/10/det", "that/DET/10/det/PronType=Dem"),
    "links back: But": GOOD.replace("Most/ADJ/2/amod", "But/CCONJ/3/cc"),
    "links back: however": GOOD.replace("work/NOUN", "however/ADV"),
    "taken as known: also": GOOD.replace("work/NOUN", "also/ADV"),
    "taken as known: people": GOOD.replace("Most/ADJ/2/amod", "The:the/DET/2/det/Definite=Def"),
    "name: Paris": GOOD.replace("work/NOUN", "Paris/PROPN"),
    "clutter: 42": GOOD.replace("work/NOUN", "42/NUM"),
}


@pytest.fixture(scope="module")
def flawed(build):
    text = "".join(conllu(sentence, text=reason) for reason, sentence in FLAWED.items())
    common = (
        conllu(
            "they/PRON/2/nsubj say/VERB/0/root that/DET/2/obj but/CCONJ/2/cc also/ADV/2/advmod we/PRON/2/obj"
        )
        * 3
    )
    return build(conllu(GOOD, GOOD, text="good") + text + "# newdoc id = filler\n" + common, "flawed")


def ranked(corpus, **given):
    return list(concordance(Source.open(corpus, "default"), ConcordanceOptions(**given)).lines())


def test_a_good_sentence_comes_first_and_near_duplicates_appear_once(flawed):
    lines = ranked(flawed, **ROW)
    assert [(line.source, line.score) for line in lines[:1]] == [("good", 1)]
    assert [line.source for line in lines[1:]] == ["3 words"]
    assert lines[0].reasons == []


def test_each_flaw_costs_and_is_named(flawed, monkeypatch):
    monkeypatch.setattr("collocations.queries.examples.ranking._SAME_SHARE", 1.01)
    lines = ranked(flawed, **ROW)
    assert [line.score for line in lines] == sorted((line.score for line in lines), reverse=True)
    assert {line.source: line.reasons[0].text for line in lines[2:]} == {reason: reason for reason in FLAWED}


def test_weights_and_the_blocklist_belong_to_a_corpus(build, flawed):
    corpus = build(TEXTS, "tastes")
    best = ranked(corpus, **ROW)[0]
    assert (best.source, best.sentence, best.marks[best.base_mark]) == ("report", 1, (19, 27))

    save_preferences(corpus, {"length": 0, "common": 0}, "\ufeffMORNING\r\n\r\n decision, unheard-of")
    assert preferences_of(corpus).blocklist == ("MORNING", "decision", "unheard-of")
    lines = ranked(corpus, **ROW)
    assert (lines[0].text, lines[0].score) == ("We made decisions.", 1)
    assert (lines[-1].score, lines[-1].reasons[0].text) == (0, "blocked: morning")
    assert preferences_of(flawed).weights["length"] > 0
    for weights in ({"length": 101}, {"colour": 1}):
        with pytest.raises(UserError):
            save_preferences(corpus, weights, "")


def test_a_script_without_capitals_and_a_corpus_without_trees(build):
    whole = "القرار في هذا الأمر كان صعبا على كل الناس هنا ."
    corpus = build(untagged("القرار في", "على القرار كان", whole), "arabic", language="ar")
    assert ranked(corpus, word="القرار")[0].text == whole.replace(" .", ".")
