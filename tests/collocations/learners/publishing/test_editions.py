"""What is published, when, and for whom."""

import io
import re
import zipfile
from urllib.parse import quote

import pytest
from django.contrib.auth.models import User
from django.test import Client

from collocations.entries.models import Example, Headword
from collocations.learners.levels.word_lists import save_word_list
from collocations.learners.publishing import orders
from collocations.learners.publishing.editions import EDITIONS_KEPT
from collocations.learners.publishing.models import Dictionary, Publication, WordPage
from corpora.library.removal import remove_texts
from corpora.models import Corpus
from tests.collocations.entries.texts import FINAL, HARD, MAKE, REACH, TAKE, row
from tests.support.corpus import run_jobs
from tests.support.pages import found

HOME, PAGE = "/dictionaries/first-words/", "/corpora/test/entries/publishing"


def read(word="", **more):
    return Client().get(HOME, {"word": word, **more})


def shown(word, **more):
    return " ".join(found(read(word, **more), "//main")[0].text_content().split())


def site_of(owner, **choice):
    archive = zipfile.ZipFile(io.BytesIO(owner.client.get(f"{PAGE}/site", choice).getvalue()))
    return {name: archive.read(name).decode() for name in archive.namelist()}


def finish(*words):
    Headword.objects.filter(word__in=words).update(status="done")


@pytest.fixture
def published(owner):
    """“decision” is finished, and “answer” is not."""
    owner.call("post", "headwords", text="decision\nanswer noun\ncourt")
    owner.judge(MAKE, "accept", comment="hushed")
    owner.judge(HARD, "accept")
    owner.judge(TAKE, "reject")
    owner.judge(row("give", word="answer"), "accept")
    owner.call("post", "examples", **MAKE, text="The court made a hard decision.", source="minutes")
    owner.call("put", "remarks", word="decision", note="Common in law.", see=["answer noun"])
    owner.call("put", "translations", word="decision", translations={"fr": ["décision"]})
    owner.call("post", "drafting")
    run_jobs()
    finish("decision", "court")
    return owner.call("post", "dictionary/editions", title="First Words", credits="By the team")


def test_readers_get_what_is_finished_and_checked_and_nothing_else(owner, published):
    assert published == {"number": 1, "is_new": True, "entries": 1, "left_out": ["court"]}
    entry = shown("decision")
    assert "decision noun = décision" in entry and "Common in law." in entry
    assert "VERB + DECISION make ◇ The court made a hard decision." in entry
    assert "decision make a decision" in shown("made").replace("decisionmake", "decision make")
    assert "By the team" in shown("")

    typed = ("", "decision", "make", "hard", "answe", "giv", "tak", "fina", "cour")
    everything = [read(word).text for word in typed] + [Client().get(f"{HOME}words.js").text]
    everything += [Client().get("/api/v1/dictionaries/first-words", {"word": word}).text for word in typed]
    everything += [text for name, text in site_of(owner).items() if not name.startswith("assets/")]
    private = r"\b(hushed|the-owner|minutes|answer|give|take|final|reject|accept|unchecked|test)\b"
    assert set(re.findall(private, "\n".join(everything))) == set()
    assert Client().get("/corpora/test/").status_code == 404


def test_later_work_waits_for_the_next_edition(owner, published):
    before = read("decision").text
    owner.judge(REACH, "accept")
    owner.judge(HARD, "reject")
    owner.call("put", "house-style", style={"example": "▸"}, labels=[])
    finish("answer")
    assert read("decision").text == before

    assert owner.call("post", "dictionary/editions")["number"] == 2
    after = read("decision")
    assert "make, reach ▸" in shown("decision") and "ADJ." not in after.text and "Edition 2" in after.text
    assert found(after, "//a[@class='r-reference']/@href") == [f"{HOME}?word=answer"]
    assert owner.call("post", "dictionary/editions")["is_new"] is False

    owner.call("patch", "dictionary", online=1)
    assert read("decision").text == before
    for number in range(EDITIONS_KEPT):
        owner.call("post", "dictionary/editions", credits=str(number))
    assert [each["number"] for each in owner.call("get", "dictionary")["editions"]] == [7, 6, 5, 4, 3]
    assert "Kept are" in owner.call("patch", "dictionary", 400, online=1)["detail"]


def test_a_proxy_may_keep_a_page_until_it_is_withdrawn(owner, published):
    anonymous, signed_in = read("decision"), owner.client.get(HOME, {"word": "decision"})
    assert anonymous.content == signed_in.content and dict(anonymous.headers) == dict(signed_in.headers)
    assert signed_in["Cache-Control"] == "public, max-age=60"
    assert "Vary" not in signed_in and not signed_in.cookies

    def again():
        return Client().get(HOME, {"word": "decision"}, headers={"If-None-Match": anonymous["ETag"]})

    assert again().status_code == 304
    owner.client.post(f"{PAGE}/online")
    assert (again().status_code, again()["Cache-Control"]) == (404, "no-store")
    for path in ("/dictionaries/{}/", "/dictionaries/{}/words.js", "/api/v1/dictionaries/{}"):
        withdrawn, missing = (owner.client.get(path.format(slug)) for slug in ("first-words", "never"))
        assert withdrawn.status_code == 404 and withdrawn.text.replace("first-words", "never") == missing.text
    owner.client.post(f"{PAGE}/online", {"edition": 1})
    assert again().status_code == 304

    Corpus.objects.all().delete()
    assert again().status_code == 404 and not WordPage.objects.exists()


def test_refusals_keep_what_was_typed(owner):
    def refusal(**fields):
        response = owner.client.post(PAGE, {"introduction": "Dear reader"} | fields)
        assert response.status_code >= 400 and "Dear reader" in response.text
        return found(response, "string(//form[@id='publish']//*[@role='alert'])")

    assert "a title" in refusal(title="\u200b")
    assert "a letter or a digit" in refusal(title="?!")
    assert "No entry is finished" in refusal(title="Words")
    owner.call("post", "headwords", text="decision")
    finish("decision")
    assert "anything checked" in refusal(title="Words")
    owner.judge(MAKE, "accept")
    other = Corpus.objects.create(name="other", language="en", owner=User.objects.create_user("rival"))
    Dictionary.objects.create(corpus=other, slug="words")
    assert "is taken" in refusal(title="Words")
    assert not Publication.objects.exists()

    seen = owner.call("get", "dictionary")["front"]["revision"]
    for _ in range(2):  # as after a double click
        assert owner.client.post(PAGE, {"title": "हिंदी शब्द / 2", "revision": seen}).status_code == 302
    assert Publication.objects.count() == 1
    assert Client().get(quote("/dictionaries/हिंदी-शब्द-2/")).status_code == 200
    assert "Somebody has changed" in refusal(title="Another", revision=seen)


def test_a_worker_publishes_a_large_dictionary_unless_it_is_called_off(owner, published, monkeypatch):
    def order(**fields):
        return owner.client.post(PAGE, {"title": "Second", "slug": "first-words"} | fields, follow=True)

    monkeypatch.setattr(orders, "MOST_AT_ONCE", 1)
    assert "a title" in order(title="").text
    for _ in range(2):
        assert "Waiting for a free worker" in order().text and "Second" not in read().text
    run_jobs()
    assert "Second" in read().text and "Edition 2 is online, with 1 entry" in owner.client.get(PAGE).text

    for step, status in [({"stop": ""}, 200), ({}, 404), ({"edition": 2}, 200)]:
        order(title="Third")
        owner.client.post(f"{PAGE}/online", step)
        run_jobs()
        assert read().status_code == status and Publication.objects.count() == 2

    order(credits="Typed with care")
    Headword.objects.update(status="to-review")
    run_jobs()
    failed = owner.client.get(PAGE).text
    assert "Nothing was published. No entry is finished" in failed and "Typed with care" in failed


def test_a_level_hides_harder_collocations_and_examples(corpus, owner, published):
    levels = "word,level\ndecision,A1\nmake,A1\nthe,A1\na,A1\nhard,B2\ncourt,B2\nfinal,B1\n"
    save_word_list(corpus, "levels.csv", io.BytesIO(levels.encode()))
    owner.judge(FINAL, "accept")
    owner.call("post", "dictionary/editions")
    assert "make" in (easy := shown("decision", level="A1")) and "higher levels" in easy
    assert not re.search("hard|final|court", easy)
    assert "final" in shown("decision", level="B1")
    assert shown("decision", level="gone") == shown("decision") and "higher" not in shown("decision")
    assert found(read("make", level="A1"), "//dt/a/@href") == [f"{HOME}?level=A1&word=decision"]
    (page,) = (text for name, text in site_of(owner, level="A1").items() if "/decision-" in name)
    assert "make" in page and "final" not in page
    assert "these levels" in owner.call("get", "dictionary/site", 400, level="Z9")["detail"]


def test_only_a_web_page_is_cited_and_the_owner_hears_of_removed_texts(corpus, owner, published):
    Example.objects.update(typed=False)
    assert "you have removed" not in owner.page("entries/publishing")
    remove_texts(corpus, corpus.texts.filter(name="minutes"))
    assert found(owner.client.get(PAGE), "//p[contains(., 'you have removed')]/a//text()") == ["decision"]
    Example.objects.update(source="https://a.example/ruling")
    owner.call("post", "dictionary/editions")
    assert "hard decision. https://a.example/ruling" in shown("decision")
