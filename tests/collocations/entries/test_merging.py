"""Work on words that a correction merges, and what each word has once it is undone."""

import html
import json
import random
import re

import pytest
from django.contrib.auth.models import User
from django.db import transaction

from collocations.entries import editing, examples, judging
from collocations.entries.editing import Layout, Place, layout_of
from collocations.entries.entry import entry_of
from collocations.entries.naming import Named
from corpora.base.errors import UserError
from corpora.library.corrections import correct_word, undo_correction
from corpora.models import Correction
from tests.collocations.entries.conftest import API
from tests.collocations.entries.texts import row, sentence
from tests.support.corpus import conllu, make_corpus, run_jobs

pytestmark = pytest.mark.usefixtures("unprepared")

NOUNS, VERBS = ("people", "person", "folk"), ("hire", "meet", "help")
HIRE, MEET, HELP = (row(verb, word="people") for verb in VERBS)
PERSON = {"word": "person", "pos": "NOUN"}


@pytest.fixture
def corpus(transactional_db):
    return make_corpus(conllu(*(sentence("firm", verb, "new", noun) for noun in NOUNS for verb in VERBS)))


def merge(corpus, wrong, right, pos="NOUN"):
    """Without the rebuild, as in the moments after a correction."""
    return Correction.objects.create(corpus=corpus, word=wrong, pos=pos, to_word=right, to_pos=pos)


def test_undoing_a_merge_gives_each_word_its_own_work(corpus, ann, editor):
    for candidate in (HIRE, MEET, HELP):
        ann.judge(candidate, "accept")
    ann.judge(MEET | PERSON, "accept")
    staff = ann.call("post", "senses", word="people", label="staff")["id"]
    seen = ann.call("get", "entries/layout", word="people")
    places = [place | {"sense": staff} for place in seen["places"]]
    ann.call("put", "entries/layout", word="people", was=seen, layout=seen | {"places": places})
    before = ann.entry("people")

    correction = correct_word(corpus, editor.user, "people", "NOUN", "person")
    run_jobs()
    ann.judge(HIRE | PERSON, "reject")
    ann.call("post", "examples", **HELP | PERSON, text="We help every person.")
    role = ann.call("post", "senses", **PERSON, label="role")["id"]
    seen = ann.call("get", "entries/layout", **PERSON)
    other, meet = seen["places"]
    moved = seen | {"places": [meet | {"sense": role}, other]}
    ann.call("put", "entries/layout", **PERSON, was=seen, layout=moved)
    undo_correction(corpus, correction.id)
    run_jobs()

    assert ann.entry("people") == before
    person = ann.entry("person")
    assert [each["label"] for each in person["senses"]] == ["role"]
    assert [each["collocate"] for each in ann.collocations("person")] == ["meet"]
    assert {
        each["collocate"]: (each["decision"]["verdict"], [quote["text"] for quote in each["examples"]])
        for each in person["left_out"]
    } == {"hire": ("reject", []), "help": ("", ["We help every person."])}


def test_a_page_left_open_cannot_change_the_word_that_an_unmerge_gave_back(corpus, ann):
    text = ann.call("post", "examples", **HIRE, text="They hire people.")["example"]["text"]
    ann.call("post", "senses", word="people", label="staff")
    before, wording = ann.entry("people"), ann.collocations("people")[0]["wording"]
    correction = merge(corpus, "people", "person")
    calls = re.findall(r'data-call="(PATCH|DELETE) ([^"]+)"', ann.page("entries/entry", **PERSON))
    bodies = {
        "collocations": {"was": wording, "wording": "hire a person"},
        "examples": {"was": text, "text": "hire people"},
        "senses": {"was": "staff", "label": "individual"},
    }

    def send(method, path):
        body = json.dumps(bodies[path.partition("/")[0]])
        return ann.client.generic(method, API + html.unescape(path), body, "application/json")

    correction.delete()
    assert len(calls) == 5
    for call in calls:
        assert "now belongs to people" in send(*call).json()["detail"]
    assert ann.entry("people") == before

    merge(corpus, "people", "person")
    merge(corpus, "person", "folk")
    assert [send(*call).status_code < 300 for call in calls if call[0] == "PATCH"] == [True] * 3


def test_twins_that_one_person_judged_differently_are_to_be_settled(corpus, ann, ben, editor):
    ann.call("post", "examples", **HIRE, text="They hire people.")
    ann.call("post", "judgements", **HIRE, comment="common")
    ann.judge(HIRE | PERSON, "reject", comment="odd")
    ben.judge(HIRE, "accept")
    for candidate, comment in [(MEET, "one"), (MEET | PERSON, "two")]:
        ann.judge(candidate, "accept", comment=comment)
    merge(corpus, "people", "person")

    (item,) = editor.call("get", "decisions", differing=True)
    assert item["decision"]["verdict"] == "disputed" and editor.call("get", "agreement") == []
    assert [(each["under"], each["verdict"]) for each in item["decision"]["judgements"][:2]] == [
        ("people + hire", "accept"),
        ("person + hire", "reject"),
    ]
    assert "people + hire" in editor.page("entries/decisions")
    assert "They hire people." in ann.page("entries/entry", **PERSON).replace("<b>", "").replace("</b>", "")
    (agreed,) = ann.collocations("person")[0]["decision"]["judgements"]
    assert agreed["comment"] == "one / two"

    assert "Accept or reject it first" in ann.call("post", "judgements", 400, **HIRE, comment="?")["detail"]
    decision = ann.judge(HIRE | PERSON, "accept")["decision"]
    assert decision["verdict"] == "accept" and decision["judgements"][-1]["comment"] == "common / odd"
    assert len(ann.collocations("person")[0]["examples"]) == 1


def test_a_settlement_does_not_decide_a_twin_that_the_editor_never_saw(corpus, ann, ben, editor):
    def settle(candidate, verdict):
        revision = editor.judge(candidate, None)["decision"]["revision"]
        return editor.call("post", "settlements", **candidate, verdict=verdict, revision=revision)["decision"]

    for candidate in (HIRE, MEET, MEET | PERSON):
        ann.judge(candidate, "accept")
        ben.judge(candidate, "reject")
        settle(candidate, "reject")
    ann.judge(HIRE | PERSON, "accept")
    merge(corpus, "people", "person")
    found = {each["key"]["collocate"]: each["decision"] for each in ann.call("get", "decisions")}
    assert (found["hire"]["verdict"], found["meet"]["verdict"]) == ("disputed", "reject")
    assert "settled by" in editor.page("entries/decisions")
    assert settle(HIRE | PERSON, "accept")["verdict"] == "accept"


def test_a_merged_collocate_gets_its_work_back_too(corpus, ann):
    example = ann.call("post", "examples", **HIRE, text="They hire new people.")["example"]
    before = ann.collocations("people")
    correction = merge(corpus, "hire", "meet", "VERB")
    (seen,) = ann.collocations("people")
    ann.call("patch", f"collocations/{seen['id']}", was=seen["wording"], wording="meet people")
    ann.call("patch", f"examples/{example['id']}", was=example["text"], text="They hire people.")
    ann.judge(MEET, "reject")
    correction.delete()
    assert ann.collocations("people") == before
    (between,) = ann.entry("people")["left_out"]
    assert (between["wording"], between["decision"]["verdict"]) == ("meet people", "reject")


class Team:
    """Does random work, and checks that each piece shows at once."""

    def __init__(self, corpus, seed):
        self.corpus, self.random = corpus, random.Random(seed)
        self.people = [User.objects.create_user(name) for name in ("ann", "ben")]

    def entry(self, noun):
        return entry_of(self.corpus, (noun, "NOUN"))

    def work(self, noun, times):
        kinds = [self.judge] * 3 + [
            self.tick,
            self.edit_example,
            self.reword,
            self.edit_sense,
            self.arrange,
        ] * 2
        for number in range(times):
            self.user, self.text = self.random.choice(self.people), f"{noun} {number}"
            self.random.choice([*kinds, self.add_sense])(noun)

    def named(self, noun):
        return Named(**row(self.random.choice(VERBS), word=noun))

    def some(self, things):
        return self.random.sample(things, min(1, len(things)))

    def judge(self, noun):
        verdict = self.random.choice(["accept"] * 6 + ["reject", ""])
        _, decision = judging.judge(self.corpus, self.user, self.named(noun), verdict, self.text)
        assert [each.verdict for each in decision.judgements if each.user == self.user.username] == [verdict]

    def tick(self, noun):
        examples.tick(self.corpus, self.user, self.named(noun), "So we did it.", [(3, 5), (6, 9)], 0, "")

    def edit_example(self, noun):
        def quotes():
            return {(each.id, q.text): q.id for each in self.entry(noun).collocations for q in each.examples}

        for (collocation, was), number in self.some(list(quotes().items())):
            if self.random.random() < 0.5:
                text = "We did." if was != "We did." else "So we did it."
                examples.shorten(self.corpus, self.user, number, was, text)
                assert (collocation, text) in quotes()
            else:
                examples.remove(self.corpus, self.user, number, was)
            assert (collocation, was) not in quotes()

    def reword(self, noun):
        for each in self.some(self.entry(noun).collocations):
            editing.reword(self.corpus, self.user, each.id, each.wording, self.text)
            assert (each.id, self.text) in [(now.id, now.wording) for now in self.entry(noun).collocations]

    def add_sense(self, noun):
        editing.add_sense(self.corpus, self.user, (noun, "NOUN"), noun, self.text)

    def edit_sense(self, noun):
        senses = {sense.id: sense.label for sense in self.entry(noun).senses if sense.id}
        for number, label in self.some(list(senses.items())):
            try:
                editing.delete_sense(self.corpus, self.user, number, label)
                del senses[number]
            except UserError:
                editing.rename_sense(self.corpus, self.user, number, label, self.text)
                senses[number] = self.text
            assert [(s.id, s.label) for s in self.entry(noun).senses if s.id] == list(senses.items())

    def arrange(self, noun):
        was = layout_of(self.entry(noun))
        senses = self.random.sample(was.senses, len(was.senses))
        places = [
            Place(place.collocation, self.random.choice([None, *senses]), self.random.choice("ab"))
            for place in was.places
        ]
        editing.arrange(self.corpus, self.user, (noun, "NOUN"), was, Layout(senses, places))
        now = layout_of(self.entry(noun))
        assert now.senses == senses and set(now.places) == set(places)


def said(entry):
    return {
        (each.collocate, judged.user, judged.verdict, judged.comment)
        for each in entry.collocations + entry.left_out
        for judged in each.decision.judgements
    }


def test_any_work_between_merges_leaves_the_merged_words_as_they_were(corpus):
    for seed in range(6):
        with transaction.atomic():
            team = Team(corpus, seed)
            for _ in range(2):
                for noun in NOUNS:
                    team.work(noun, 6)
                first, second, last = team.random.sample(NOUNS, 3)
                merges = []
                for wrong, right in [(first, team.random.choice([second, last])), (second, last)]:
                    before, both = team.entry(wrong), [team.entry(wrong), team.entry(right)]
                    merges.append((merge(corpus, wrong, right), before))
                    verdicts = {each[:3] for entry in both for each in said(entry) if each[2]}
                    assert {each[:3] for each in said(team.entry(right)) if each[2]} == verdicts, seed
                    earlier = {each for entry in [*both, team.entry(right)] for each in said(entry)}
                    team.work(right, 8)
                between = said(team.entry(last)) - earlier
                for correction, before in reversed(merges):
                    correction.delete()
                    assert team.entry(correction.word) == before, seed
                    assert between <= said(team.entry(last)), seed
            transaction.set_rollback(True)
