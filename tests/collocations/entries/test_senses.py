"""Working with proposed senses. The proposal itself is given here: by the kind of the sentence's verb."""

import json
import re
import time

import numpy as np
import pytest
from click.testing import CliRunner
from django.test import Client

from collex_site.backup.restoring import restore
from collex_site.backup.saving import back_up
from collex_site.commands.draft import draft
from collocations.entries.models import Sense
from collocations.queries.senses import division, storing
from collocations.queries.senses.contexts import anchors
from collocations.queries.senses.samples import Sample
from corpora.base import limits
from corpora.library.corrections import correct_word
from corpora.library.removal import remove_texts
from corpora.models import Job
from tests.collocations.entries.conftest import API
from tests.collocations.entries.texts import row, sentence
from tests.support.corpus import add_files, conllu, make_corpus, run_jobs

MONEY = [("bank", "pay", "annual"), ("firm", "pay", "high"), ("bank", "charge", "high")]
MONEY += [("firm", "earn", "annual"), ("fund", "earn", "high"), ("fund", "charge", "annual")]
ATTENTION = [("pupil", "show", "keen"), ("child", "show", "high"), ("pupil", "lose", "keen")]
ATTENTION += [("child", "take", "keen"), ("reader", "take", "real")]
WORD = {"word": "interest", "pos": "NOUN"}
PAY, SHOW, LOSE, TAKE = (row(verb, word="interest") for verb in ("pay", "show", "lose", "take"))
HIGH = row("high", "adj-n", "interest")
OTHERS = [sentence("team", f"verb{n}", f"adjective{n}", f"noun{n}") for n in range(60)]


def proposal(headword):
    tables, positions = headword.tables, headword.occurrences[:, 0]
    verbs = tables.vocabulary.keys(
        tables.index.tokens.lexicon.lemma[tables.index.tokens.entry[positions - 3]]
    )
    known, uses = np.unique(anchors(headword), return_index=True)
    senses = np.isin(verbs, [verb for _, verb, _ in ATTENTION])[uses].astype(np.uint8)
    vectors = np.random.default_rng(0).normal(size=(len(known), 4)).astype(np.float16)
    return Sample(known, vectors, senses - senses.min(), headword.uses, time.time())


@pytest.fixture
def corpus(transactional_db, monkeypatch):
    for module in (storing, division):
        monkeypatch.setattr(module, "propose", proposal)
    texts = conllu(*(sentence(*each, "interest") for each in MONEY), text="money", genre="news")
    texts += conllu(
        *(sentence(*each, "interest") for each in ATTENTION), *OTHERS, text="school", genre="essay"
    )
    return make_corpus(texts)


def senses(member):
    if (found := member.call("get", "sketch/senses", **WORD))["state"] == "waiting":
        run_jobs()
        found = member.call("get", "sketch/senses", **WORD)
    return found


def verbs(member):
    return [
        {each["word"] for each in sense["collocates"] if each["type"] == "v-n"}
        for sense in senses(member)["senses"]
    ]


def edit(member, action, status=None, **fields):
    fields.setdefault("revision", senses(member)["revision"])
    return member.call("post", "senses/edits", status, **WORD, action=action, **fields)


def undo(member, edited, status=None):
    member.call("delete", f"senses/edits/{edited['id']}", status)


def placed(member, kind="v-n"):
    return [
        (sense["label"], {each["collocate"] for each in own if each["key"]["type"] == kind})
        for sense in member.entry(**WORD)["senses"]
        for own in [[each for group in sense["groups"] for each in group["collocations"]]]
    ]


def test_the_sketch_does_not_wait_and_a_sense_narrows_it_and_its_sentences(ann):
    waiting = ann.page("sketch", **WORD, by_sense=1)
    assert "data-awaits" in waiting and "verbs with interest as object" in waiting
    ann.call("get", "sketch", 400, **WORD, sense=1)
    assert Job.objects.filter(kind="senses").count() == 1
    assert verbs(ann) == [{"pay", "charge", "earn"}, {"show", "lose", "take"}]
    assert "data-awaits" not in ann.page("sketch", **WORD, by_sense=1)

    for number, uses in enumerate((MONEY, ATTENTION), 1):
        sketch = ann.call("get", "sketch", **WORD, sense=number)
        counts = {item["word"]: item["cofreq"] for column in sketch["columns"] for item in column["items"]}
        high = sum("high" in each for each in uses)
        assert (sketch["frequency"], counts["high"]) == (len(uses), high)
        assert ann.call("get", "concordance", **HIGH, sense=number)["hits"] == high
        assert ann.call("get", "concordance", **WORD, sense=number)["hits"] == len(uses)
    assert "keen" not in ann.page("sketch", **WORD, sense=1, download="csv")
    assert ann.page("sketch", **WORD, by_sense=1, download="csv").count(",high,") == 2
    sliced = ann.client.get("/corpora/test/sketch", {**WORD, "where": "genre=news", "download": "csv"})
    assert "interest sketch genre_news.csv" in sliced["Content-Disposition"]
    assert "has no sense 3" in ann.page("sketch", **WORD, sense=3)
    in_slice = ann.call("get", "sketch/senses", **WORD, where="genre=essay")["senses"]
    assert [each["share"] for each in in_slice] == [0, 1]

    (column,) = ann.call("get", "sketch", **WORD, type="v-n", group=True)["columns"]
    kinds = {
        (each["group"], each["word"] in ("pay", "charge", "earn"))
        for each in column["items"]
        if each["group"]
    }
    assert len(kinds) == len({group for group, _ in kinds})


def test_visitors_cannot_pile_up_jobs_nor_read_the_labels(ann):
    senses(ann)
    edit(ann, "name", labels=["our money", "our attention"])
    visitor = Client()
    assert b"our money" not in visitor.get(f"{API}sketch/senses", WORD).content
    assert "our money" in ann.page("sketch", **WORD)
    for number in range(8):
        assert visitor.get(f"{API}sketch/senses", {"word": f"noun{number}"}).json()["state"] == "waiting"
    assert Job.objects.filter(kind="senses").count() == limits.QUEUED_SENSES_FOR_READERS


def test_what_the_team_fixes_outlives_a_rebuild_and_a_correction(corpus, ann, ben):
    seen = senses(ann)["revision"]
    edit(ann, "name", labels=["money", "attention"])
    assert "“money”" in edit(ben, "merge", 409, sense=1, into=2, revision=seen)["detail"]
    edit(ann, "move", row=TAKE, into=1, was=0)
    edit(ben, "move", 409, row=TAKE, into=2, was=0)
    (line,) = ann.call("get", "concordance", **LOSE)["lines"]
    edit(ann, "move", 400, position=line["positions"][1], into=3)
    edit(ann, "move", position=line["positions"][0], into=3)
    assert "sense" in ann.page("concordance/examples", **LOSE)

    add_files(corpus, {"more.conllu": conllu(sentence("guest", "take", "keen", "interest"), text="a")})
    correct_word(corpus, ann.user, "interest", "NOUN", "concern")
    run_jobs()
    found = ann.call("get", "sketch/senses", word="concern")["senses"]
    counts = [{each["word"]: each["cofreq"] for each in sense["collocates"]} for sense in found]
    assert [each["label"] for each in found[:2]] == ["money", "attention"]
    assert (counts[0]["take"], counts[2]["lose"]) == (3, 1)


def test_a_row_is_accepted_in_the_sense_that_was_seen_though_the_numbers_have_changed(ann, ben):
    edit(ben, "split", sense=1)
    edit(ben, "name", labels=["paid", "earned", "attention"])
    for view in ({"by_sense": 1}, {"sense": 2}):
        assert re.search(r"sense_label\S+ ?\S*earned", ann.page("sketch", **WORD, **view))
    assert "sense_label" in ann.page("concordance/examples", **HIGH, sense=3)
    edit(ben, "merge", sense=1, into=2)
    ann.call("post", "judgements", 409, **PAY, verdict="accept", sense=1, sense_label="paid")
    ann.judge(HIGH, "accept", sense=2, sense_label="earned")
    assert placed(ann, "adj-n") == [("earned", {"high"})]
    assert not any(verbs for _, verbs in placed(ann))


def test_an_accepted_collocation_falls_into_its_sense_and_follows_each_edit(ann, ben):
    first, second = (each["label"] for each in senses(ann)["senses"])
    ann.judge(SHOW, "accept")
    assert placed(ann) == [(second, {"show"})]
    ann.judge(PAY, "accept")
    ann.judge(HIGH, "accept", sense=2)
    assert placed(ann, "adj-n") == [(first, set()), (second, {"high"})]
    before = placed(ann)

    for action, fields in [("merge", {"into": 1}), ("discard", {})]:
        done = edit(ann, action, sense=2, **fields)
        assert (placed(ann), len(verbs(ann))) == ([("", {"pay", "show"})], 1)
        undo(ben, done, 404)
        undo(ann, done)
        assert placed(ann) == before

    done = edit(ann, "split", sense=1)
    shares = [each["frequency"] for each in senses(ann)["senses"]]
    assert len(shares) == 3 and sum(shares) == len(MONEY + ATTENTION)
    edit(ben, "name", labels=["money", "money", "attention"])
    assert placed(ann) == [("money", {"pay"}), ("attention", {"show"})]
    undo(ann, done, 409)


def test_undoing_the_first_edit_gives_the_proposal_back(ann):
    before = senses(ann)
    undo(ann, edit(ann, "move", row=PAY, into=3))
    assert senses(ann) == before
    assert not Sense.objects.exists()


def test_a_draft_appears_at_once_and_is_then_divided(corpus, ann, editor):
    ann.call("post", "drafts", **WORD)
    ((label, drafted),) = placed(ann)
    assert (label, drafted >= {"pay", "show"}) == ("", True)
    assert "data-awaits" in ann.page("entries/entry", **WORD)
    run_jobs()
    assert [own for _, own in placed(ann)] == [drafted & each for each in verbs(ann)]
    ann.call("delete", "drafts", **WORD)
    assert not Sense.with_removed.exists()

    editor.call("post", "headwords", words=[WORD])
    editor.call("post", "drafting")
    run_jobs()
    many = CliRunner().invoke(draft, [corpus.name, *["interest"] * 6, "--json"])
    printed = json.loads(many.stdout)[0]["senses"]
    assert [each["label"] for each in printed] == [label for label, _ in placed(ann)]
    for sense, source in zip(ann.entry(**WORD)["senses"], ("money", "school"), strict=True):
        own = [each for group in sense["groups"] for each in group["collocations"]]
        assert {quote["source"] for each in own for quote in each["examples"]} == {source}

    edit(ann, "move", row=SHOW, into=1)
    divided = placed(ann)
    assert "show" in divided[0][1]
    ann.call(
        "post",
        "acceptances",
        candidates=[each["key"] for each in ann.collocations(**WORD)],
        with_examples=True,
    )
    ann.call("delete", "drafts", **WORD)
    assert placed(ann) == divided


def test_undoing_the_first_edit_never_takes_a_later_one_along(ann, ben):
    first = edit(ann, "move", row=PAY, into=2)
    (line,) = ann.call("get", "concordance", **LOSE)["lines"]
    for later in (
        {"action": "name", "labels": ["money", "attention"]},
        {"action": "move", "row": TAKE, "into": 1},
        {"action": "move", "position": line["positions"][0], "into": 1},
    ):
        second, both = edit(ben, **later), senses(ben)
        undo(ann, first, 409)
        assert senses(ben) == both
        undo(ben, second)
    undo(ann, first)
    assert not Sense.objects.exists()


def test_undoing_cannot_hand_a_moved_sentence_back_to_a_draft(ann, ben):
    senses(ann)
    ann.call("post", "drafts", **WORD)
    run_jobs()
    first = edit(ann, "name", labels=["money", "attention"])
    (line,) = ann.call("get", "concordance", **LOSE)["lines"]
    second = edit(ben, "move", position=line["positions"][0], into=1)
    undo(ann, first, 409)
    undo(ben, second)
    undo(ann, first)


def test_what_the_team_fixes_outlives_a_removal_and_a_restore(corpus, ann, tmp_path):
    add_files(corpus, {"more.conllu": conllu(sentence("spy", "take", "keen", "interest"), text="secret")})
    edit(ann, "name", labels=["money", "attention"])
    edit(ann, "move", row=TAKE, into=1)
    (line,) = ann.call("get", "concordance", **LOSE)["lines"]
    edit(ann, "move", position=line["positions"][0], into=3)

    def sentences():
        found = ann.call("get", "sketch/senses", **WORD, examples=10, uses=True)["senses"]
        lines = ann.call("get", "concordance", **WORD, sense=1, order="corpus")["lines"]
        return str([[each["examples"], each["uses"]] for each in found] + lines)

    assert "spy" in sentences() and "secret" in sentences()
    remove_texts(corpus, corpus.texts.filter(name="secret"))
    assert "spy" not in sentences() and "secret" not in sentences()
    run_jobs()
    before = senses(ann)["senses"], verbs(ann)
    assert [each["label"] for each in before[0][:2]] == ["money", "attention"]
    assert "take" in before[1][0] and "lose" in before[1][2]

    back_up(path := tmp_path / "collex.backup", lambda share: None)
    edit(ann, "merge", sense=2, into=1)
    restore(path, lambda share: None, replace=True)
    run_jobs()
    ann.client.force_login(ann.user)
    assert (senses(ann)["senses"], verbs(ann)) == before
