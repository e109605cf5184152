"""The plain look-up of a public corpus."""

import io

import pytest
from django.test import Client

from collocations.learners.levels.word_lists import save_word_list
from collocations.queries.examples.preferences import save_preferences
from corpora.base import limits
from corpora.library.catalogue import set_limits, set_public
from corpora.library.removal import remove_texts
from tests.collocations.entries.texts import sentence
from tests.support.corpus import conllu, make_corpus
from tests.support.pages import found

PAIRS = [
    *[("made:make", adjective, "decision") for adjective in ("hard", "final", "damned")],
    *[("reached:reach", "final", "decision"), ("made:make", "hard", "choice")],
    *[("drank:drink", "hot", "tea"), ("read", "long", "book"), ("drove:drive", "fast", "car")],
    *[("sang:sing", "sad", "song"), ("ate:eat", "ripe", "pear"), ("built:build", "tall", "house")],
]
SUBJECTS = ["court", "board", "team", "jury", "judge", "mayor", "coach", "bank", "firm", "crew"]
TEXTS = "".join(conllu(*(sentence(each, *pair) for pair in PAIRS), text=each) for each in SUBJECTS)


@pytest.fixture
def corpus(transactional_db):
    return make_corpus(TEXTS, limited=True)


def looked_up(word="decision", **more):
    return Client().get("/api/v1/corpora/test/look-up", {"word": word, **more}).json()


def sentences(result):
    examples = [*result["examples"], *(each["example"] for each in result["collocations"])]
    return [each["text"] for each in examples if each]


def test_any_word_is_shown_plainly_and_marked_as_automatic(corpus):
    page, result = Client().get("/look-up/test/", {"word": "decision"}), looked_up()
    assert "Automatic" in page.text and page["Cache-Control"] == "public, max-age=60" and "Vary" not in page
    citations = found(page, "//*[@id='collocations']//li//*[self::summary or self::span]/text()")
    assert {"make a decision", "a final decision"} <= set(citations)
    assert sorted(citations) == sorted(each["citation"] for each in result["collocations"])
    assert set(found(page, "//*[@id='examples']//mark/text()")) == {"decision"}
    assert found(page, "//*[@id='similar']//bdi/text()") == ["choice"]
    mistyped = Client().get("/look-up/test/", {"word": "desicion"})
    assert found(mistyped, "//main//a/@href") == ["/look-up/test/?word=decision&pos=NOUN"]

    set_public(corpus, False)
    hidden = Client().get("/look-up/test/", {"word": "decision"})
    assert hidden.status_code == 404 and hidden["Cache-Control"] == "no-store"


def test_no_example_has_contact_details(transactional_db):
    endings = ["ann@a.example", "555 - 0100", "( 020 ) 7946 0000", "Tel.5550100", "www.a.example", "1984"]
    words = (" ".join(f"{each}/X/3/dep" for each in ending.split()) for ending in endings)
    make_corpus(conllu(*(sentence(who, *PAIRS[0], own) for who, own in zip(SUBJECTS, words, strict=False))))
    assert (shown := sentences(looked_up())) and all("1984" in each for each in shown)


def test_what_is_avoided_removed_or_too_hard_goes_at_once(corpus):
    assert "damned" in str(looked_up()) and "choice" in str(looked_up())
    assert "word=choice" in Client().get("/look-up/test/", {"word": "choise"}).text
    # Even where the list has no weight in the team's own ranking.
    save_preferences(corpus, {"blocklist": 0}, "damned\nchoice")
    assert sentences(looked_up()) and "damned" not in str(looked_up()) and "choice" not in str(looked_up())
    assert sentences(looked_up("choice")) == []
    assert "word=choice" not in Client().get("/look-up/test/", {"word": "choise"}).text

    subject = sentences(looked_up())[0].split()[1]
    remove_texts(corpus, corpus.texts.filter(name=subject))
    assert (left := sentences(looked_up())) and not [each for each in left if f" {subject} " in each]

    for hard in ("final", "hard"):
        easy = {"the", "a", "make", "reach", "decision", "final", "hard", *SUBJECTS} - {hard}
        rows = ["word,level", *(f"{word},A1" for word in easy), "pear,A2", "tea,B1", f"{hard},B2"]
        save_word_list(corpus, "levels.csv", io.BytesIO("\n".join(rows).encode()))
        graded = looked_up(level="A1")
        assert sentences(graded) and hard not in str(sentences(graded))
        assert {each["word"] for each in graded["collocations"]} & {"final", "hard"} == {"final", "hard"} - {
            hard
        }


def test_the_limits_for_readers_hold(corpus, monkeypatch):
    assert len(sentences(looked_up())) > 4
    monkeypatch.setattr("corpora.library.catalogue.READER_LINES", range(4, 5))
    set_limits(corpus, 4, True)
    assert len(sentences(looked_up())) == 4

    monkeypatch.setattr(limits, "VISITOR_SECONDS", -1)
    refused = Client(REMOTE_ADDR="192.0.2.7").get("/look-up/test/", {"word": "decision", "lang": "de"})
    assert (refused.status_code, refused["Cache-Control"]) == (429, "no-store") and refused["Refresh"]
