"""Judgements, settlements and examples, and what they outlive."""

import json

import pytest
from django.test import Client
from lxml import etree

from collocations.databases.definitions import preset_for, save_database
from collocations.entries.decisions import verdicts
from collocations.entries.signals import decided
from corpora.library.removal import remove_texts
from corpora.models import Correction, Role
from tests.collocations.entries.conftest import API, Member
from tests.collocations.entries.texts import FINAL, HARD, MAKE, REACH, TAKE, row, sentence
from tests.support.corpus import add_files, conllu, run_jobs


def outcomes(corpus):
    return {(key.word, key.collocate): accepted for key, accepted in verdicts(corpus).items()}


def tick_best(member, candidate=MAKE):
    line = member.call("get", "concordance", **candidate, order="examples")["lines"][0]
    sent = {name: line[name] for name in ("text", "marks", "source")}
    return member.call("post", "examples", **candidate, **sent)


def marked(example):
    return [example["text"][start:end] for start, end in example["marks"]]


def test_a_judgement_has_its_author_and_can_be_undone_step_by_step(corpus, ann, ben):
    heard = []

    def listen(corpus, **_):
        heard.append(corpus.name)

    decided.connect(listen)
    first = ann.judge(MAKE, "accept")
    second = ann.call("post", "judgements", **MAKE, comment="very <common>")
    third = ann.judge(MAKE | {"word": "Decision", "pos": "", "collocate_pos": ""}, "reject")
    (own,) = third["decision"]["judgements"]
    assert (own["user"], own["verdict"], own["comment"]) == ("ann", "reject", "very <common>") and own["when"]
    assert ann.judge(MAKE, "reject")["judgement"] is None

    ben.call("delete", f"judgements/{third['judgement']}", 404)
    assert ann.call("delete", f"judgements/{third['judgement']}")["decision"] == second["decision"]
    assert ann.call("delete", f"judgements/{second['judgement']}")["decision"] == first["decision"]
    assert outcomes(corpus) == {("decision", "make"): True}
    ann.judge(MAKE, "")
    assert outcomes(corpus) == {} and heard == ["test"] * 6
    assert "never has" in ann.call("post", "judgements", 404, **row("collect"), verdict="accept")["detail"]


def test_both_judgements_are_kept_and_an_editor_settles_them(corpus, ann, ben, editor):
    for candidate, first, second in [
        (MAKE, "accept", "accept"),
        (FINAL, "accept", "accept"),
        (HARD, "reject", "reject"),
        (REACH, "accept", "reject"),
    ]:
        ann.judge(candidate, first)
        ben.judge(candidate, second)
    ann.judge(TAKE, "accept")
    (pair,) = editor.call("get", "agreement")
    # By chance they would agree on 3/4 * 2/4 + 1/4 * 2/4 of the four.
    assert (pair["judged"], pair["raw"], pair["kappa"]) == (4, 0.75, (0.75 - 0.5) / (1 - 0.5))
    assert ("decision", "reach") not in outcomes(corpus)
    (open_case,) = editor.call("get", "decisions", differing=True)
    settling = open_case["key"] | {"verdict": "reject", "revision": open_case["decision"]["revision"]}
    ann.call("post", "settlements", 403, **settling)

    ben.call("post", "judgements", **REACH, comment="on second thoughts, perhaps")
    refusal = editor.call("post", "settlements", 409, **settling)
    assert "ann accepts it, ben rejects it" in refusal["detail"]
    settled = editor.call("post", "settlements", **settling | {"revision": refusal["current"]["revision"]})
    assert len(settled["decision"]["judgements"]) == 2 and outcomes(corpus)["decision", "reach"] is False
    assert editor.call("get", "agreement") == [pair]
    assert "settled by" in editor.page("entries/decisions", show="settled")
    table = editor.page("entries/decisions", show="all", download="csv")
    assert table.count(",judgement,") == 9 and table.count(",reject,settlement,editor,reject,") == 1


def test_an_example_accepts_its_candidate_and_can_be_shortened(ann, ben):
    saved = tick_best(ann)
    example, path = saved["example"], f"examples/{saved['example']['id']}"
    assert saved["decision"]["verdict"] == "accept" and example["text"].endswith("after a long debate.")
    assert example["headword_mark"] == 1
    assert tick_best(ben)["example"]["id"] == example["id"]
    assert ann.page("concordance/examples", **MAKE).count(" checked ") == 1

    short = ann.call("patch", path, was=example["text"], text="… made a decision")
    assert (marked(short), short["source"]) == (["made", "decision"], "minutes")
    refusal = ben.call("patch", path, 409, was=example["text"], text="The court made a decision.")
    assert "ann" in refusal["detail"] and refusal["current"] == short["text"]
    ben.call("delete", path, 409, was=example["text"])
    assert ben.call("patch", path, was=short["text"], text=example["text"]) == example
    ben.call("delete", path, was=example["text"])
    assert ann.collocations()[0]["examples"] == []
    ann.call("post", "examples", 400, **MAKE, text="made a decision", marks=[[7, 15], [0, 4]])


def test_longer_and_typed_collocations(corpus, ann, ben):
    ann.judge(MAKE | {"chain": [["decision", "NOUN", "adj-n", "", "final", "ADJ"]]}, "accept")
    same = ben.judge(FINAL | {"chain": [["decision", "NOUN", "v-n", "", "make", "VERB"]]}, "accept")
    assert len(same["decision"]["judgements"]) == 2
    then = '[["decision","NOUN","adj-n","","final","ADJ"]]'
    assert ann.page("longer", **MAKE).count("data-decision") == 1
    lines = etree.HTML(ann.page("concordance/examples", **MAKE, then=then))
    example = ann.call("post", "examples", **json.loads(lines.xpath("//@data-sentence-of")[0]))["example"]
    assert marked(example) == ["made", "final", "decision"] and example["headword_mark"] == 2
    never = TAKE | {"chain": [["decision", "NOUN", "adj-n", "", "final", "ADJ"]]}
    ann.call("post", "judgements", 404, **never, verdict="accept")

    ann.call(
        "post",
        "collocations",
        word="decision",
        wording="overturn a decision",
        type="v-n",
        collocate="overturn",
    )
    ann.call("post", "collocations", word="decision", wording="decision time")
    ann.call(
        "post", "collocations", word="decision", wording="to reach a decision", type="v-n", collocate="reach"
    )
    found = {each["wording"]: each for each in ann.collocations()}
    assert {wording: (each["cofreq"], each["by_hand"]) for wording, each in found.items()} == {
        "to reach a decision": (1, False),
        "overturn a decision": (None, True),
        "make a final decision": (2, False),
        "decision time": (None, True),
    }
    assert len(ben.judge(REACH, "accept")["decision"]["judgements"]) == 2
    typed = ann.call(
        "post", "examples", **found["overturn a decision"]["key"], text="Decisions get overturned."
    )
    assert marked(typed["example"]) == ["Decisions", "overturned"] and typed["example"]["headword_mark"] == 0


def test_work_outlives_added_texts_another_grammar_and_its_own_text(corpus, ann):
    tick_best(ann)
    ann.judge(HARD, "reject", comment="trivial")
    before = ann.entry()
    add_files(
        corpus, {"more.conllu": conllu(sentence("army", "avoided:avoid", "big", "battle"), text="more")}
    )
    assert ann.entry() == before and ann.page("sketch", word="decision").count("data-decision") == 2

    save_database(corpus, "default", preset_for(corpus, "classic"), replacing=corpus.databases.get())
    remove_texts(corpus, corpus.texts.exclude(name="more"))
    run_jobs(delayed=True)
    assert ann.call("get", "sketch", 404, word="decision")
    assert ann.entry() == before
    assert "after a long debate" in ann.page("entries/entry", word="decision", pos="NOUN")
    assert ann.judge(HARD, "accept")["decision"]["verdict"] == "accept"


def test_decisions_follow_a_correction_there_and_back(corpus, ann, ben):
    for word, verdict, member in [("data", "accept", ann), ("datum", "reject", ben)]:
        member.judge(row("collect", word=word), verdict)
    tick_best(ann, row("collect", word="data"))
    ann.judge(row("single", "adj-n", "datum"), "accept")
    ann.call("post", "headwords", text="datum\ndata")
    before = ann.call("get", "entries")

    correction = Correction.objects.create(
        corpus=corpus, word="datum", pos="NOUN", to_word="data", to_pos="NOUN"
    )
    (merged,) = ann.call("get", "entries")
    (disputed,) = merged["left_out"]
    assert merged["headword"] == "data" and len(disputed["examples"]) == 1
    assert [each["user"] for each in disputed["decision"]["judgements"]] == ["ann", "ben"]
    assert outcomes(corpus) == {("data", "single"): True}
    assert [each["headword"] for each in ann.call("get", "headwords")] == ["data"]

    correction.delete()
    assert ann.call("get", "entries") == before


@pytest.mark.parametrize("public", [True, False])
def test_the_teams_work_is_hidden_from_readers_and_the_public(corpus, ann, public):
    corpus.public = public
    corpus.save()
    ann.judge(MAKE, "accept", comment="between ourselves")
    assert "between ourselves" in ann.page("sketch", word="decision")
    assert "between ourselves" in ann.page("concordance/examples", **MAKE)
    reader = Member("reader", corpus, Role.READER)
    for client, sees in [(reader.client, True), (Member("outsider").client, public), (Client(), public)]:
        for path in ("sketch", "concordance/examples"):
            page = client.get(f"/corpora/test/{path}", MAKE | {"type": "v-n"})
            assert page.status_code == (200 if sees else 404)
            assert not any(secret in page.text for secret in ("ourselves", "decide-buttons", "test/entries"))
        for path in ("", "/entry", "/next", "/decisions", "/export", "/print"):
            status = client.get(f"/corpora/test/entries{path}", {"word": "decision"}).status_code
            assert status in ((302, 403) if sees else (404,))
        for path in ("decisions", "agreement", "entries", "entries/export", "headwords", "drafting"):
            assert client.get(API + path).status_code in ((401, 403) if sees else (404,))
        posted = client.post(
            API + "judgements", MAKE | {"verdict": "reject"}, content_type="application/json"
        )
        assert posted.status_code in ((401, 403) if sees else (401, 404))


def test_a_session_cookie_alone_cannot_decide(corpus, ann):
    ann.client = Client(enforce_csrf_checks=True)
    ann.client.force_login(ann.user)
    assert "CSRF" in ann.call("post", "judgements", 403, **MAKE, verdict="accept")["detail"]
    assert outcomes(corpus) == {}


def test_work_on_a_rejected_pair_is_kept_and_says_why_the_entry_lacks_it(ann, editor):
    revision = ann.judge(MAKE, "reject")["decision"]["revision"]
    assert "not in the entry, since it was rejected by ann" in tick_best(ann)["notice"]
    editor.call("post", "settlements", **MAKE, verdict="reject", revision=revision)
    typed = {"word": "decision", "type": "v-n", "collocate": "make", "wording": "make a decision"}
    assert "editor has settled it as rejected" in ann.call("post", "collocations", **typed)["notice"]
    assert "editor has settled it as rejected" in editor.judge(MAKE, "accept")["notice"]
    assert "“Left out”" in ann.call("post", "collocations", 409, **typed | {"wording": "other"})["detail"]
    assert len(ann.entry()["left_out"][0]["examples"]) == 1
    assert tick_best(ann, REACH)["notice"] == ""


def test_a_collocation_added_by_hand_outlives_the_undoing_of_its_acceptance(ann):
    typed = {"word": "decision", "type": "v-n", "collocate": "overturn"}
    added = ann.call("post", "collocations", **typed, wording="overtrun a decision")
    ann.call("delete", f"judgements/{added['judgement']}")
    assert [each["wording"] for each in ann.entry()["left_out"]] == ["overtrun a decision"]
    ann.call("post", "collocations", **typed, wording="overturn a decision")
    assert [each["wording"] for each in ann.collocations()] == ["overturn a decision"]


def test_a_comment_from_an_older_page_does_not_replace_a_newer_one(ann):
    ann.judge(MAKE, None, comment="first tab", was="")
    refusal = ann.call("post", "judgements", 409, **MAKE, comment="second tab", was="")
    assert "“first tab”" in refusal["detail"]
    saved = ann.judge(MAKE, None, comment="second tab", was=refusal["current"])
    assert saved["decision"]["judgements"][0]["comment"] == "second tab"
