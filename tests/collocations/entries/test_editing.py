"""Wording, senses and groups; the headword list and its drafts."""

import pytest

from collocations.entries.decisions import verdicts
from corpora.models import Membership, Role
from tests.collocations.entries.texts import FINAL, MAKE, REACH, TAKE
from tests.support.corpus import run_jobs

DECISION = {"word": "decision", "pos": "NOUN"}


def outline(entry):
    return [
        (sense["label"], group["label"], [each["collocate"] for each in group["collocations"]])
        for sense in entry["senses"]
        for group in sense["groups"]
    ]


def test_a_stale_wording_is_refused_with_what_changed(ann, ben):
    ann.judge(MAKE, "accept")
    (seen,) = ben.collocations()
    path = f"collocations/{seen['id']}"
    ann.call("patch", path, was=seen["wording"], wording="make one decision")
    refusal = ben.call("patch", path, 409, was=seen["wording"], wording="to make decisions")
    assert refusal["detail"] == "ann (just now) changed the wording to “make one decision”."
    ben.call("patch", path, 400, was=refusal["current"], wording=" \u200b")
    ben.call("patch", path, was=refusal["current"], wording="to make decisions")
    assert ann.collocations()[0]["wording"] == "to make decisions"


def test_collocations_are_sorted_into_senses_and_groups(ann, ben):
    for candidate in (REACH, MAKE, FINAL):
        ann.judge(candidate, "accept")
    verbs = "verbs with ~ as object"
    assert outline(ann.entry()) == [("", "adjectives with ~", ["final"]), ("", verbs, ["make", "reach"])]
    choice, ruling = (
        ann.call("post", "senses", **DECISION, label=label)["id"] for label in ("choice", "ruling")
    )
    seen = ann.call("get", "entries/layout", **DECISION)
    final, make, reach = seen["places"]
    ben.judge(TAKE, "accept")  # no conflict

    places = [reach | {"sense": choice}, make | {"sense": choice}, final | {"sense": ruling, "group": "last"}]
    ann.call(
        "put", "entries/layout", **DECISION, was=seen, layout={"senses": [ruling, choice], "places": places}
    )
    sorted_out = [("ruling", "last", ["final"]), ("choice", verbs, ["reach", "make"]), ("", verbs, ["take"])]
    assert outline(ann.entry()) == sorted_out

    refusal = ben.call("put", "entries/layout", 409, **DECISION, was=seen, layout=seen)
    assert "ann" in refusal["detail"] and "under “last” in the sense “ruling”" in refusal["detail"]
    ann.call("patch", f"senses/{ruling}", was="ruling", label="verdict")
    assert ben.call("patch", f"senses/{ruling}", 409, was="ruling", label="law")["current"] == "verdict"
    assert "still has" in ben.call("delete", f"senses/{ruling}", 400, was="verdict")["detail"]
    ann.judge(FINAL, "reject")
    ben.call("delete", f"senses/{ruling}", was="verdict")
    assert outline(ann.entry()) == sorted_out[1:]


def test_the_list_is_shared_out_and_worked_through(ann, ben, editor):
    added = editor.call(
        "post", "headwords", text="Decision\nanswer verb\nletters\ndecision\nxyzzy\nzebra noun\ncourt"
    )
    assert added == {
        "added": 5,
        "already_listed": 0,
        "unknown": ["xyzzy"],
        "lemmatised": {"letters": "letter"},
    }
    assert editor.call("post", "headwords", text="court")["already_listed"] == 1
    ids = {each["headword"]: each["id"] for each in ann.call("get", "headwords")}
    assert list(ids) == ["decision", "answer", "letter", "zebra", "court"]

    def change(member, word, code=None, seen=None, **fields):
        body = {"headwords": [{"id": ids[word]} | (seen or {})]} | fields
        response = member.client.patch(
            "/api/v1/corpora/test/headwords", body, content_type="application/json"
        )
        assert response.status_code == (code or 204), response.content
        return response

    def following(word=""):
        found = ann.call("get", "headwords/next", word=word)
        return found and found["headword"]

    change(editor, "decision", assignee="ben")
    change(ann, "decision", 403, assignee="ann")
    change(ann, "court", 403, assignee="ben")
    change(editor, "court", 400, assignee="stranger")
    change(ann, "court", assignee="ann")
    assert (following(), following("court")) == ("court", "answer")
    ann.call("post", "headwords/finished", word="court")
    assert following() == "answer"
    assert (
        "to review"
        in change(editor, "court", 409, {"status": "to-do"}, status="in-progress").json()["detail"]
    )
    assert [each["headword"] for each in ann.call("get", "headwords", assignee="ben")] == ["decision"]
    assert "court,NOUN,to-review,ann,0,0,0" in ann.page("entries", download="csv")

    ben.judge(MAKE, "accept")
    ben.call("post", "headwords/removal", 403, ids=[ids["decision"]])
    editor.call("post", "headwords/removal", ids=list(ids.values()))
    assert following() is None and len(ben.collocations()) == 1
    assert "not on the list" in ann.page("entries")


def test_headwords_come_from_the_word_list(ann):
    assert "Add to the headword list" in ann.page("words", pos="NOUN")
    ann.client.post("/corpora/test/entries/from-word-list?pos=NOUN", {"count": 3})
    assert [each["headword"] for each in ann.call("get", "headwords")] == ["decision", "board", "team"]


@pytest.fixture
def drafted(editor):
    editor.call("post", "drafting", 400)
    editor.call("post", "headwords", text="decision\nzebra noun\nanswer verb")
    assert editor.call("post", "drafting", 202, per_column=2)["state"] == "building"
    run_jobs()
    assert editor.call("get", "drafting")["state"] == "ready"


def test_drafts_are_unchecked_rows_of_the_sketch_with_lines_of_their_concordances(corpus, ann, drafted):
    ann.call("post", "drafting", 403)
    for word, pos in [("decision", "NOUN"), ("answer", "VERB")]:
        sketch, found = ann.call("get", "sketch", word=word, pos=pos), ann.collocations(word, pos)
        rows = [(column["type"], item["word"]) for column in sketch["columns"] for item in column["items"]]
        named = [(each["key"]["type"], each["collocate"]) for each in found]
        assert named and named == [row for row in rows if row in named]
        for each in found:
            key = {name: value for name, value in each["key"].items() if value}
            lines = ann.call("get", "concordance", **key, order="corpus")["lines"]
            for example in each["examples"]:
                assert any(
                    all(example[name] == line[name] for name in ("text", "marks", "source")) for line in lines
                )
                assert example["text"][slice(*example["marks"][example["headword_mark"]])] == word
                assert each["unchecked"] and example["unchecked"]
        assert any(each["examples"] for each in found)
    assert verdicts(corpus) == {} and ann.call("get", "decisions") == []
    assert "unchecked" in ann.page("entries/print") and "unchecked" not in ann.page("entries/print", drafts=0)


def test_checking_a_draft(ann, editor, drafted):
    first, second, third, *rest = ann.collocations()
    ann.judge(first["key"], "reject")
    ann.judge(second["key"], "accept")
    sentence = {name: third["examples"][0][name] for name in ("text", "marks", "headword_mark", "source")}
    ann.call("post", "examples", **third["key"], **sentence)

    def states():
        return [
            (each["wording"], each["unchecked"], [e["unchecked"] for e in each["examples"]])
            for each in ann.collocations()
        ]

    checked = [(second["wording"], False, [True]), (third["wording"], False, [False])]
    assert sorted(states()) == sorted(checked + [(each["wording"], True, [True]) for each in rest])
    before = states()
    editor.call("post", "drafting", per_column=2)
    run_jobs()
    assert states() == before
    ann.call("delete", "drafts", 403)
    ann.call("delete", "drafts", word="decision")
    assert states() == [(second["wording"], False, []), checked[1]]
    assert not ann.entry()["unchecked"] and ann.entry("answer", "VERB")["unchecked"]


def test_drafts_follow_the_teams_view(corpus, editor):
    from collocations.saved_views.models import SavedView

    columns = {"NOUN": [["v-n", "base"]]}
    SavedView.objects.create(
        corpus=corpus, name="ours", settings={"min_freq": 2}, columns=columns, is_default=True
    )
    editor.call("post", "headwords", text="decision")
    editor.call("post", "drafting")
    run_jobs()
    assert [each["collocate"] for each in editor.collocations()] == ["make"]


def test_deleting_the_corpus_tells_of_the_work_and_offers_its_export(corpus, ann):
    Membership.objects.update(role=Role.OWNER)
    ann.judge(MAKE, "accept")
    ann.call("post", "senses", **DECISION, label="choice")
    page = ann.page("delete")
    assert "1 judgement, 1 sense" in page and "entries/export?format=tei" in page
    assert ann.client.post("/corpora/test/delete", {"name": "test"}).status_code == 302
    ann.call("get", "entries", 404)


def test_a_sense_with_a_disputed_collocation_is_not_empty(ann, ben):
    ann.judge(MAKE, "accept")
    choice = ann.call("post", "senses", **DECISION, label="choice")["id"]
    seen = ann.call("get", "entries/layout", **DECISION)
    layout = seen | {"places": [seen["places"][0] | {"sense": choice}]}
    ann.call("put", "entries/layout", **DECISION, was=seen, layout=layout)
    ben.judge(MAKE, "reject")
    assert "disputed" in ann.call("delete", f"senses/{choice}", 400, was="choice")["detail"]
    assert "DELETE senses" not in ann.page("entries/entry", **DECISION)

    ann.judge(MAKE, "reject")
    ann.call("delete", f"senses/{choice}", was="choice")
    assert "ann" in ben.call("patch", f"senses/{choice}", 404, was="choice", label="option")["detail"]
    ann.call("post", f"senses/{choice}/restoration")
    for member in (ann, ben):
        member.judge(MAKE, "accept")
    assert outline(ann.entry()) == [("choice", "verbs with ~ as object", ["make"])]
