"""Labels, notes, patterns, pairs in several senses, accepting at once, and the house style."""

import io
from zipfile import ZipFile

from collocations.entries.decisions import Decision, verdicts
from collocations.entries.entry import Collocation, Entry, Group, Sense
from collocations.entries.exports import Dictionary
from collocations.entries.exports.docx import as_docx
from collocations.entries.keys import Key
from collocations.entries.models import Draft
from collocations.entries.quotes import Quote
from collocations.entries.remarks import Reference
from collocations.entries.style import Heading, Style
from collocations.entries.typesetting import typeset
from collocations.evaluation.gold import team_gold
from corpora.models import Correction
from tests.collocations.entries.texts import FINAL, MAKE, REACH, row

DECISION = {"word": "decision", "pos": "NOUN"}
NONE = {"labels": [], "note": "", "see": [], "definition": ""}


def test_remarks_are_checked_and_labels_come_from_the_list(ann, editor):
    ann.judge(MAKE, "accept")
    about = DECISION | {"collocation": ann.collocations()[0]["id"]}
    now = ann.call("put", "remarks", **about, was=NONE, labels=["formal", "rare"], see=["answer verb"])
    assert now == NONE | {"labels": ["formal", "rare"], "see": ["answer (verb)"]}
    refusal = editor.call("put", "remarks", 409, **about, was=NONE, note="mine")
    assert (
        refusal["current"] == now
        and "ann (just now) changed the labels to “formal, rare”" in refusal["detail"]
    )
    for wrong in ({"labels": ["posh"]}, {"see": ["xyzzy"]}, {"definition": "a choice"}):
        ann.call("put", "remarks", 400, **about, **wrong)
    ann.call("put", "remarks", 404, **about | {"word": "court"})

    def relabel(changes, status=None, query=""):
        style = editor.call("get", "house-style")
        labels = [each | {"name": changes.get(each["was"], each["name"])} for each in style["labels"]]
        labels += [{"name": changes[""]}] if "" in changes else []
        editor.call("put", f"house-style{query}", status, **style | {"labels": labels})
        return ann.collocations()[0]["labels"]

    seen = editor.call("get", "house-style")
    ann.call("put", "house-style", 403, **seen)
    assert relabel({"formal": "fml", "": "formal"}) == ["fml", "rare"]
    editor.call("put", "house-style", 409, **seen)
    assert relabel({"rare": ""}, 400) == ["fml", "rare"]
    assert relabel({"rare": ""}, query="?delete_used=1") == ["fml"]
    assert relabel({"": "rare"}) == ["fml", "rare"]
    assert relabel({"rare": "fml"}) == ["fml"]
    relabel({"fml": "note: x"}, 400)


def test_a_pair_stands_in_two_senses_with_its_own_examples(corpus, ann):
    first = ann.call("post", "examples", **MAKE, text="I made a decision.")["example"]
    ruling = ann.call("post", "senses", **DECISION, label="ruling")["id"]
    own = ann.collocations()[0]["id"]
    other = ann.call("post", f"collocations/{own}/repetition", sense=ruling)["id"]
    ann.call("post", f"collocations/{own}/repetition", 400, sense=ruling)
    ann.call("post", "examples", **MAKE, text="The court made a decision.", collocation=other)

    def quoted():
        return {each["id"]: [quote["text"][0] for quote in each["examples"]] for each in ann.collocations()}

    assert quoted() == {other: ["T"], own: ["I"]}
    ann.call("post", "wordings", **MAKE, collocation=other, was="", wording="make decisions")
    assert [each["reworded"] for each in ann.collocations()] == [True, False]
    assert len(ann.call("get", "decisions")) == len(verdicts(corpus)) == 1
    moved = ann.call("post", f"examples/{first['id']}/move", was=first["text"], collocation=other)
    assert quoted() == {other: ["T", "I"], own: []}
    ann.call("post", f"examples/{moved['id']}/move", was=first["text"], collocation=own)
    ann.call("delete", f"collocations/{own}")
    ann.call("delete", f"collocations/{other}", 400)
    ann.call("post", "examples", **MAKE, text="Make a decision!")
    assert quoted() == {other: ["T", "M"]}
    ann.call("post", f"collocations/{own}/restoration")
    ann.judge(MAKE, "reject")
    assert quoted() == {} and len(ann.entry()["left_out"]) == 1
    ann.judge(MAKE, "accept")
    assert quoted() == {other: ["T", "M"], own: ["I"]}


def test_a_merge_joins_remarks_and_undoing_it_parts_them(corpus, editor):
    for word, label in [("data", "informal"), ("datum", "formal")]:
        editor.judge(row("collect", word=word), "accept")
        (each,) = editor.collocations(word)
        editor.call("put", "remarks", word=word, pos="NOUN", note=word, see=["data"])
        editor.call("put", "remarks", word=word, pos="NOUN", collocation=each["id"], labels=[label])
    merge = Correction.objects.create(corpus=corpus, word="data", pos="NOUN", to_word="datum", to_pos="NOUN")
    entry = editor.entry("datum")
    assert (entry["note"], [each["word"] for each in entry["see"]]) == ("data / datum", ["datum"])
    (each,) = editor.collocations("datum")
    assert each["labels"] == ["informal", "formal"]
    editor.call("put", "remarks", word="datum", collocation=each["id"], labels=["rare"])
    sense = editor.call("post", "senses", word="datum", label="fact")["id"]
    editor.call("post", f"collocations/{each['id']}/repetition", sense=sense)
    assert [each["labels"] for each in editor.collocations("datum")] == [[], ["rare"]]
    merge.delete()
    assert [each["labels"] for each in editor.collocations("data")] == [["informal"]]
    assert [each["labels"] for each in editor.collocations("datum")] == [[], ["rare"]]


def test_a_draft_is_accepted_and_taken_back_at_once(corpus, ann, ben):
    def item(named):
        key = ["decision", "NOUN", named["type"], "base", "", named["collocate"], named["collocate_pos"], []]
        words = {"collocate": named["collocate"], "wording": f"{named['collocate']} decision"}
        about = {
            "heading": named["type"],
            "rank": 0,
            "cofreq": 1,
            "labels": ["usually plural", "mostly in news"],
        }
        return words | about | {"key": key, "examples": [["A decision.", [[2, 10]], 0, "minutes"]]}

    Draft.objects.create(
        corpus=corpus, **DECISION, shown="decision", collocations=[*map(item, (MAKE, REACH, FINAL))]
    )
    ben.judge(REACH, "reject")
    before = ann.collocations()
    ann.call("post", "acceptances", 404, candidates=[MAKE, row("xyzzy")])
    assert ann.collocations() == before
    stored = ann.call("post", "acceptances", candidates=[MAKE, REACH, FINAL, MAKE], with_examples=True)
    assert [each["verdict"] for each in stored["decisions"]] == ["accept", "reject", "accept", "accept"]
    assert not ann.entry()["unchecked"]
    assert [(each["labels"], len(each["examples"])) for each in ann.collocations()] == [
        (["usually plural"], 1)
    ] * 2
    ben.call("post", "acceptances/withdrawal", **stored)
    assert not ann.entry()["unchecked"]
    ann.call("post", "acceptances/withdrawal", **stored)
    assert ann.collocations() == before


def test_a_pattern_is_accepted_with_its_sentences(corpus, ann):
    named = {"word": "answer", "pos": "VERB", "type": "pattern", "collocate": "object"}
    assert "decide-buttons" in ann.page("patterns", word="answer", pos="VERB")
    assert "data-sentence-of" in ann.page("concordance/examples", word="answer", pos="VERB", pattern="object")
    ann.call("post", "judgements", 400, **named | {"collocate": "passive"}, verdict="accept")
    ann.judge(named, "accept")
    assert [(each["wording"], each["cofreq"]) for each in ann.collocations("answer", "VERB")] == [
        ("answer + object", 1)
    ]
    assert "pattern=object" in ann.page("entries/entry", word="answer", pos="VERB")
    assert team_gold(corpus).rows == []


def collocation(kind, collocate, wording, **more):
    key = Key("interest", "NOUN", kind, "base", "", collocate, "X")
    return Collocation(
        1, key, collocate, wording, 1, more.pop("examples", []), Decision(), heading=kind, **more
    )


def test_the_house_style_sets_headings_their_order_and_the_form():
    quote = Quote("Take an interest!", [(8, 16)], 0, "")
    verbs = [
        collocation("v-n", "have", "have an interest"),
        collocation("v-n", "take", "take an interest in sth", examples=[quote]),
    ]
    groups = [
        Group("v-n", verbs),
        Group("v-prep-n", [collocation("v-prep-n", "act", "act in sb's interests", labels=["formal"])]),
        Group("adj-n", [collocation("adj-n", word, f"{word} interest") for word in ("great", "particular")]),
        Group("adj-n (2)", [collocation("adj-n", "little", "little interest")]),
        Group("money", [collocation("own", "pay", "pay interest", note="on a loan")]),
    ]
    sense = Sense(
        1, "attention", groups, definition="a wish to know", see=[Reference("care", "care", "NOUN")]
    )
    entry = Entry("interest", "interest", "NOUN", senses=[sense])

    def printed(**settings):
        return [each.text.replace("\u00a0", " ") for each in typeset(entry, Style(**settings), "en")]

    assert printed() == [
        "interest noun",
        "1 attention a wish to know",
        "ADJ. great, particular | little",
        "VERB + INTEREST have, take ◇ Take an interest! | act in sb's ~s (formal)",
        "own [money] pay ~ (on a loan)",
        "→ care",
    ]
    headings = [Heading(kind="v-n:base", text="Verbs", form="full"), Heading(kind="adj-n:base", text="~ is")]
    assert printed(headings=headings, within=";", between="•", examples="none")[2:4] == [
        "Verbs have an interest; take an interest in sth",
        "interest is great ~; particular ~ • little ~",
    ]
    groups[3].collocations.append(collocation("adj-n", "good", "sb's best interests"))
    for each in groups[2].collocations:
        each.examples = [Quote(f"{each.collocate} {n}", [], None, "", drafted=True) for n in (1, 2)]
    assert printed()[2] == "ADJ. great, particular ◇ great 1 ◇ great 2 | little, sb's best ~s"
    groups[2].collocations[1].examples[1].drafted = False
    assert printed()[2].startswith("ADJ. great, particular ◇ particular 2 |")
    groups[3].collocations[:] = [collocation("adj-n", "mental", "mental health interests")]
    assert printed()[2].endswith("| mental health ~s")
    verbs[1].reworded = True
    assert "have, take an ~ in sth" in printed()[3]
    groups[2].collocations[0].unchecked = True
    assert printed()[2].startswith("ADJ. great unchecked, particular ◇")
    groups[2].collocations[1].unchecked = True
    assert printed()[2].startswith("ADJ. unchecked great, particular ◇")


def test_docx_has_the_same_text_in_named_styles_and_in_both_directions():
    import docx

    groups = [Group("adj-n", [collocation("adj-n", "نهائي", "قرار نهائي", labels=["formal"])])]
    found = [Entry(word, word, "NOUN", senses=[Sense(None, "", groups)]) for word in ("<a> & b", "قرار")]
    file = io.BytesIO(b"".join(as_docx(Dictionary("Test", "ar", found, Style()))))
    paragraphs = docx.Document(file).paragraphs
    assert [each.text for each in paragraphs] == [
        each.text for entry in found for each in typeset(entry, Style(), "ar")
    ]
    assert [each.style.name for each in paragraphs] == ["Entry", "Collocations"] * 2
    assert [(run.style.name, run.font.rtl) for run in paragraphs[3].runs if run.text.strip()] == [
        ("Collocation Heading", None),
        ("Collocation", True),
        ("Usage Label", None),
    ]
    assert ZipFile(file).read("word/document.xml").count(b"<w:bidi/>") == 3  # with the columns
