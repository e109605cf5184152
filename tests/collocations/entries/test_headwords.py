"""Every headword on the list can be opened and finished."""

import json
import re
from html import unescape

from django.test import Client
from lxml import html

from corpora.library.corrections import correct_word, undo_correction
from corpora.models import Role
from corpora.sharing.members import remove_member, set_role
from tests.collocations.entries.conftest import Member
from tests.collocations.entries.texts import row


def press_next(member, **query):
    """The page that follows, and the headword that its button "Finished" hands in."""
    page = member.client.get("/corpora/test/entries/next", query, follow=True).text
    word, pos = re.search(r'class="decide-bar[^>]*data-word="(.*?)" data-pos="(\w+)"', page).groups()
    return page, {"word": unescape(word), "pos": pos}


def test_a_pasted_form_is_listed_under_the_lemma_with_its_tag(ann):
    added = ann.call("post", "headwords", text="letters noun\nmade-v\nletters verb\ndata noun")
    assert added["lemmatised"] == {"letters": "letter", "made": "make"}
    assert [(each["headword"], each["pos"]) for each in ann.call("get", "headwords")] == [
        ("letter", "NOUN"),
        ("make", "VERB"),
        ("letters", "VERB"),
        ("data", "NOUN"),
    ]


def test_next_and_finished_lead_through_forms_and_words_that_the_corpus_lacks(ann):
    words = [("zebra", "NOUN"), ("letters", "NOUN"), ("court", "VERB"), ("decision", "NOUN")]
    ann.call("post", "headwords", words=[{"word": word, "pos": pos} for word, pos in words])
    shown = {}
    for word, pos in words:
        page, shown = press_next(ann, **shown)
        assert shown == {"word": word, "pos": pos}
        assert all(f"{label} <kbd>" in page for label in ("Entry", "Next headword", "Finished"))
        ann.call("post", "headwords/finished", **shown)
    assert "to-do" not in json.dumps(ann.call("get", "headwords"))

    assert "on the headword list" in ann.page("sketch", word="Zebra")
    assert "decide-bar" not in ann.page("sketch", word="zebu", pos="NOUN")
    assert "decide-bar" not in Client().get("/corpora/test/sketch?word=zebra&pos=NOUN").text


def test_a_status_that_is_set_during_a_merge_stays_with_the_word_that_it_was_set_on(corpus, editor):
    editor.call("post", "headwords", text="datum\ndecision", assignee="editor")
    seen = {"id": editor.call("get", "headwords")[0]["id"], "status": "to-do"}
    merge = correct_word(corpus, editor.user, "datum", "", "data")

    def statuses():
        return [(each["word"], each["assignee"], each["status"]) for each in editor.call("get", "headwords")]

    editor.call("post", "headwords/finished", word="data", pos="NOUN")
    assert statuses() == [("data", "editor", "done"), ("decision", "editor", "to-do")]
    refusal = editor.client.patch(
        "/api/v1/corpora/test/headwords", {"headwords": [seen], "status": "to-review"}, "application/json"
    )
    assert refusal.status_code == 409
    undo_correction(corpus, merge.id)
    assert statuses()[::2] == [("datum", "editor", "to-do"), ("data", "editor", "done")]


def test_the_headwords_of_someone_who_is_off_the_team_are_free(corpus, ann, ben, editor):
    gone = Member("gone", corpus, Role.LEXICOGRAPHER)
    for text, name in (("decision", "ben"), ("court", "gone"), ("board", "editor"), ("team", "ann")):
        editor.call("post", "headwords", text=text, assignee=name)
    set_role(corpus, "ben", Role.READER)
    remove_member(corpus, "editor")
    gone.user.is_active = False
    gone.user.save()

    free = ann.call("get", "headwords", assignee="(nobody)")
    assert [each["word"] for each in free] == ["decision", "court", "board"]
    assert ann.call("get", "headwords/next", word="team", pos="NOUN")["word"] == "decision"
    ann.call("patch", "headwords", headwords=[{"id": free[0]["id"], "assignee": ""}], assignee="ann")
    set_role(corpus, "ben", Role.LEXICOGRAPHER)
    assert [each["assignee"] for each in ben.call("get", "headwords")] == ["ann", "", "", "ann"]


def test_a_page_from_before_an_unmerge_cannot_change_the_old_word(corpus, editor):
    editor.call("post", "headwords", text="datum")
    editor.judge(row("single", "adj-n", "datum"), "accept")
    merge = correct_word(corpus, editor.user, "datum", "", "data")
    page = html.fromstring(editor.page("entries/entry", word="data", pos="NOUN"))
    seen, was = (json.loads(page.xpath(f"//@data-{name}")[0]) for name in ("headword", "layout"))
    undo_correction(corpus, merge.id)

    refusal = editor.call("patch", "headwords", 404, headwords=[seen], assignee="editor")
    assert "now belongs to datum" in refusal["detail"]
    assert editor.call("get", "headwords")[0]["assignee"] == ""
    moved = was | {"places": [was["places"][0] | {"group": "number"}]}
    refusal = editor.call("put", "entries/layout", 409, word="data", pos="NOUN", was=was, layout=moved)
    assert "no longer in the entry" in refusal["detail"]
