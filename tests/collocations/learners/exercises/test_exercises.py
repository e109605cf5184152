import io
import json
import sqlite3
import zipfile

import docx
from lxml import etree

from collocations.queries.examples.preferences import save_preferences
from corpora.library.catalogue import set_limits, set_public
from tests.collocations.learners.exercises.texts import BY_CHANCE, FIELD_OF, FIELDS, TEXTS, past
from tests.support.corpus import make_corpus
from tests.support.pages import found

NOUNS = ", ".join(noun for field in FIELDS for noun in field[0].split())


def fits(word, other):
    return FIELD_OF[word] == FIELD_OF[other]


def others(item):
    return [each["word"] for each in item["distractors"]]


def test_every_kind_has_one_right_answer(api):
    choices = api("exercises", words=NOUNS, per_word=10)
    assert {item["word"] for item in choices} == {*NOUNS.split(", ")}
    assert {item["type"] for item in choices} == {"v-n", "adj-n"}
    for item in choices:
        answer, forms = item["answer"], [each["form"] for each in item["distractors"]]
        assert item["sentence"].replace("___", answer["form"]) == item["examples"][0]["text"]
        assert fits(item["word"], answer["word"])
        assert len(forms) >= 2 and not any(fits(item["word"], each) for each in others(item))
        assert forms == [each if answer["form"] == answer["word"] else past(each) for each in others(item)]
        assert sorted(item["options"]) == sorted([answer["form"], *forms])
        if item["type"] == "adj-n":  # The article gives nothing away.
            assert {each[0] in "aeiou" for each in forms} == {" an ___" in item["sentence"]}
    assert len({item["options"].index(item["answer"]["form"]) for item in choices}) > 2
    # The corpus lacks "paint a gate", but doors and windows are painted.
    assert BY_CHANCE[0] not in {
        each for item in choices if item["word"] == BY_CHANCE[1] for each in others(item)
    }

    made = {kind: api("exercises", words=NOUNS, kind=kind) for kind in ("type", "odd", "guess", "match")}
    assert all(len(items) >= 10 for items in made.values())
    verbs = [form for field in FIELDS for verb in [*field[1].split(), "slam"] for form in (verb, past(verb))]
    for item in (each for each in made["type"] if each["type"] == "v-n"):
        begun, length = item["hint"].rstrip("·"), len(item["hint"])
        assert [each for each in {*verbs} if each.startswith(begun) and len(each) == length] == [
            item["answer"]["form"]
        ]
    for item in made["odd"]:
        assert not fits(item["word"], item["answer"]["word"])
        assert [fits(item["word"], each) for each in others(item)] == [True] * 3
    for item in made["guess"]:
        assert all(fits(item["word"], clue.removesuffix(" + ___")) for clue in item["clues"])
        assert not any(fits(item["word"], each) for each in others(item))
    for item in made["match"]:
        bases = [clue.removeprefix("___ + ") for clue in item["clues"]]
        assert [[word for word in item["options"] if fits(word, base)] for base in bases] == [
            [word] for word in item["matches"]
        ]
        assert item["options"] != item["matches"]
    told = api("exercises", words="door, song", kind="synonyms")
    assert {(item["answer"]["word"], *others(item)) for item in told} == {("door", "song"), ("song", "door")}
    # No window is slammed, but windows take all the verbs that are like that one.
    assert api("exercises", words="door, window", kind="synonyms") == []


def test_too_little_evidence_gives_no_exercise(transactional_db, client):
    make_corpus("# newdoc" + TEXTS.split("# newdoc")[1])
    for kind in ("choice", "odd", "guess", "match", "synonyms"):
        assert client.get("/api/v1/corpora/test/exercises", {"words": "dinner", "kind": kind}).json() == []
    page = client.get("/corpora/test/exercises", {"words": "dinner, unicorn"}).text
    assert (
        "Not in the corpus: unicorn." in page and "Too little evidence for a fair exercise: dinner." in page
    )


def test_a_set_keeps_to_the_level_the_entries_and_the_words_to_avoid(api, corpus, client):
    def words_in(**options):
        return json.dumps(api("exercises", words=NOUNS, per_word=10, **options))

    assert all(word in words_in() for word in ('"hum"', "laboratory", '"lock"', "village"))
    easy = words_in(level="a1")
    assert '"cook"' in easy and not any(word in easy for word in ('"hum"', '"boil"', "laboratory"))
    assert "A1, A2, B1, B2" in api("exercises", status=400, words="door", level="C1")["detail"]
    save_preferences(corpus, {}, "lock, village")
    assert not any(word in words_in() for word in ("lock", "village"))

    set_limits(corpus, 20, False)
    limited = client.get("/api/v1/corpora/test/exercises", {"words": NOUNS}).json()
    rows = client.get("/api/v1/corpora/test/graded", {"text": NOUNS}).json()["items"]
    assert sum(len(item["examples"]) for item in limited) == sum(bool(row["example"]) for row in rows) == 20

    row = {"word": "door", "pos": "NOUN", "type": "v-n"}
    api("judgements", "post", **row, collocate="close", verdict="accept")
    api("judgements", "post", **row, collocate="open", verdict="reject")
    from_entries = api("exercises", words="door, fee", kind="type", entries=1)
    assert [item["answer"]["word"] for item in from_entries] == ["close"]
    for path in ("/api/v1/corpora/test/exercises", "/corpora/test/exercises", "/practice/test/"):
        assert client.get(path, {"words": "door", "entries": 1}).status_code == 400
    refusal = client.get("/practice/test/", {"words": "door", "entries": 1, "lang": "de"}).text
    assert "Gehen Sie zurück" in refusal and "team" not in refusal


def test_a_learner_gets_no_kept_set_once_the_blocklist_has_changed(corpus, client):
    def answers():
        page = client.get("/practice/test/", {"words": "fee", "kind": "type"})
        return [
            item["answer"]["word"] for item in json.loads(found(page, "string(//*[@id='items'])") or "[]")
        ]

    first, *_ = before = answers()
    assert answers() == before
    save_preferences(corpus, {}, first)
    assert first not in answers()


def test_a_reviewed_set_is_shared_and_withdrawn(api, corpus, client, teacher):
    first = api("exercises", words="door, fee")
    assert api("exercises", words="door, fee") == first != api("exercises", words="door, fee", seed=1)
    options = {"words": "door, fee", "replace": [first[1]["id"]]}
    items = api("exercises", **options)
    assert [old == new for old, new in zip(first, items, strict=True)] == [
        True,
        False,
        True,
        True,
        True,
        True,
    ]

    set_public(corpus, False)
    api("exercises/sets", "post", 409, **options, seen=[item["id"] for item in first])
    shared = api(
        "exercises/sets", "post", 201, **options, title="<Week 1>", seen=[item["id"] for item in items]
    )
    assert api("exercises/sets", "post", 201, **options, title="<Week 1>") == shared

    def seen(visitor=client):
        response = visitor.get(shared["link"], {"words": "song", "seed": 4})
        assert "public" in response["Cache-Control"] and "Cookie" not in response.get("Vary", "")
        assert "&lt;Week 1&gt;" in response.text and "test" not in response.text.replace("testserver", "")
        return json.loads(etree.HTML(response.text).findtext(".//script[@id='items']"))

    assert seen() == seen(teacher) == items
    removed = items[0]["examples"][0]["text_id"]
    corpus.texts.filter(pk=removed).update(removed=True)
    assert seen() == [item for item in items if removed not in (each["text_id"] for each in item["examples"])]
    api(f"exercises/sets/{shared['id']}", "delete", 204)
    assert (
        client.get(shared["link"]).status_code
        == client.get(f"{shared['link']}?download=anki").status_code
        == 404
    )


def test_no_item_gives_away_another_for_its_word(api):
    items = api("exercises", words=NOUNS, kind="mixed", per_word=6)
    assert {"guess", "choice"} <= {item["kind"] for item in items}
    for word in NOUNS.split(", "):
        own = [item for item in items if item["word"] == word]
        taught = [each for item in own for each in item["collocations"]]
        assert len(taught) == len({*taught})
        assert "guess" not in [item["kind"] for item in own[1:]]


def test_files_hold_what_the_screen_shows(transactional_db, client, tmp_path):
    make_corpus(TEXTS.replace("\tfriends\t", "\t<friends>\t"))
    options = {"words": "door, window, fee, song", "kind": "mixed", "per_word": 6}
    items = client.get("/api/v1/corpora/test/exercises", options).json()
    assert {item["kind"] for item in items} >= {"choice", "type", "match", "odd", "guess"}

    def file(kind):
        return io.BytesIO(client.get("/corpora/test/exercises", options | {"download": kind}).getvalue())

    sheet, key = "\n".join(each.text for each in docx.Document(file("worksheet")).paragraphs).split("\nKey\n")
    category, *questions = etree.parse(file("moodle")).getroot()
    assert category.findtext("category/text") == "$course$/top/door, window, fee, song"
    zipfile.ZipFile(file("anki")).extract("collection.anki2", tmp_path)
    deck = sqlite3.connect(tmp_path / "collection.anki2")
    notes = deck.execute("SELECT flds FROM notes JOIN cards ON nid = notes.id ORDER BY notes.id").fetchall()
    deck.close()
    for number, (item, question, (note,)) in enumerate(zip(items, questions, notes, strict=True), 1):
        answer, right = item["answer"]["form"], question.xpath("answer[@fraction=100]/text/text()")
        assert item["examples"][0]["text"] in question.findtext("generalfeedback/text")
        assert "&lt;friends&gt;" in note and "<" not in note
        assert item["sentence"].replace("___", item["hint"] or "_" * 10) in sheet
        if item["kind"] == "match":
            assert question.get("type") == "matching"
            assert question.xpath("subquestion/answer/text/text()") == item["matches"]
            continue
        assert right == [answer] == [note.split("\x1f")[3]]
        assert question.xpath("answer/text/text()") == (item["options"] or [answer])
        assert question.get("type") == ("multichoice" if item["options"] else "shortanswer")
        letter = f"{'abcd'[item['options'].index(answer)]})\xa0" if item["options"] else ""
        assert f"{number}. {letter}{answer}" in key.splitlines()
