"""The exports, against the formats' own schemas."""

import io
import json
import re
from html import unescape
from importlib import import_module

import pytest
from lxml import etree

from collocations.entries.models import Example
from corpora.base import sql
from tests.collocations.entries.texts import FINAL, MAKE
from tests.support.corpus import run_jobs

AWKWARD = "<b> & \"quotes\" 'and' ]]> решение 決定 قرار 😀"
SENTENCE = '😀 <They> made & \x0b"took" a final decision.\nрешение'
DMLEX = {"d": "http://docs.oasis-open.org/lexidma/ns/dmlex-1.0"}
TEI = {"t": "http://www.tei-c.org/ns/1.0"}


@pytest.fixture(scope="module")
def validate(shared):
    import jsonschema
    import xmlschema

    folder = shared / "schemas"
    as_json = jsonschema.Draft202012Validator(
        json.loads((folder / "dmlex_no-crosslingual.schema.json").read_text())
    )
    as_xml = xmlschema.XMLSchema11(folder / "dmlex_no-crosslingual.xsd")
    tei = etree.RelaxNG(etree.parse(folder / "TEILex0.rng"))

    def check(member, **query):
        files = {
            key: member.page("entries/export", format=key, **query).encode()
            for key in ("dmlex-json", "dmlex-xml", "tei")
        }
        found = (
            json.loads(files["dmlex-json"]),
            etree.fromstring(files["dmlex-xml"]),
            etree.fromstring(files["tei"]),
        )
        as_json.validate(found[0])
        as_xml.validate(io.BytesIO(files["dmlex-xml"]))
        tei.assertValid(found[2])
        return found

    return check


def span(word):
    return [SENTENCE.index(word), SENTENCE.index(word) + len(word)]


@pytest.fixture
def worked(editor):
    """Awkward text, one sentence for two collocations, two senses alike, homographs and a draft."""
    for candidate, word in [(MAKE, "made"), (FINAL, "final")]:
        marks = [span(word), span("decision")]
        editor.call(
            "post", "examples", **candidate, text=SENTENCE, marks=marks, headword_mark=1, source=AWKWARD
        )
    for each in editor.collocations():
        editor.call("patch", f"collocations/{each['id']}", was=each["wording"], wording=AWKWARD)
    senses = [editor.call("post", "senses", word="decision", label=AWKWARD)["id"] for _ in range(2)]
    seen = editor.call("get", "entries/layout", word="decision")
    places = [place | {"sense": senses[0], "group": AWKWARD} for place in seen["places"]]
    editor.call("put", "entries/layout", word="decision", was=seen, layout=seen | {"places": places})
    editor.call("post", "collocations", word="=1+1 <&> 決定", pos="NOUN", wording="=SUM(A1)")
    editor.call("post", "headwords", text="answer noun\nanswer verb\nzebra noun")
    editor.call("post", "drafting")
    run_jobs()
    return editor


def test_an_empty_dictionary_and_an_empty_entry_are_valid(editor, validate):
    assert "entries" not in validate(editor)[0]
    assert validate(editor, word="decision")[0]["entries"] == [
        {"id": "decision-NOUN", "headword": "decision", "partsOfSpeech": ["noun"]}
    ]


def test_dmlex_and_tei_are_valid_and_keep_awkward_text(worked, validate):
    resource, xml, tei = validate(worked)
    assert [
        (each["headword"], each.get("homographNumber"), each.get("labels")) for each in resource["entries"]
    ] == [
        ("=1+1 <&> 決定", None, None),
        ("answer", "1", ["unchecked"]),
        ("answer", "2", ["unchecked"]),
        ("decision", None, None),
        ("zebra", None, None),
    ]
    text = re.sub("[\x0b\n]", " ", SENTENCE)
    collocation, example = resource["entries"][3]["senses"][0]["examples"]
    assert (collocation["text"], example["text"], example["sourceElaboration"]) == (AWKWARD, text, AWKWARD)
    markers = example["headwordMarkers"] + example["collocateMarkers"]
    assert [(text[each["startIndex"] : each["endIndex"]], each.get("lemma")) for each in markers] == [
        ("decision", None),
        ("final", "final"),
        ("made", "make"),
    ]
    assert all("unchecked" in each["labels"] for each in resource["entries"][1]["senses"][0]["examples"])

    (element,) = xml.xpath("d:entry[4]//d:text[d:headwordMarker='decision']", namespaces=DMLEX)
    assert "".join(element.itertext()) == text
    quotes = tei.xpath("//t:entry[t:form/t:orth='decision']//t:quote", namespaces=TEI)
    assert ["".join(quote.itertext()) for quote in quotes] == [text, text]
    assert (
        tei.xpath("//t:entry[t:note/@type='unchecked']/t:form[@type='lemma']/t:orth/text()", namespaces=TEI)
        == ["answer"] * 2
    )

    assert validate(worked, word="decision")[0]["entries"] == [resource["entries"][3]]
    assert "unchecked" not in json.dumps(validate(worked, drafts=0)[0])


def test_remarks_repeats_and_keys_reach_every_export(worked, validate):
    import docx

    first, second = (each["id"] for each in worked.entry()["senses"])
    make = next(each for each in worked.collocations() if each["collocate"] == "make")
    worked.call("post", f"collocations/{make['id']}/repetition", sense=second)
    levels = [
        ({}, "formal", "zebra"),
        ({"sense": first}, "rare", "yak"),
        ({"collocation": make["id"]}, "literary", "gnu"),
    ]
    for about, label, target in levels:
        remarks = {"labels": [label], "note": f"On {target} <&>", "see": [f"{target} (noun)"]}
        worked.call(
            "put", "remarks", word="decision", **about, **remarks, definition="a ruling" * ("sense" in about)
        )
    worked.judge({"word": "answer", "pos": "VERB", "type": "pattern", "collocate": "object"}, "accept")

    resource, xml, tei = validate(worked)
    assert resource["relations"] == [
        {
            "type": "see",
            "members": [{"ref": "decision-NOUN", "role": "from"}, {"ref": "zebra-NOUN", "role": "to"}],
        }
    ]
    records = json.loads(resource["entries"][3]["senses"][0]["examples"][0]["sourceElaboration"])
    assert [(each["type"], each["lemma"], each["examples"][0]["marks"]) for each in records] == [
        ("adj-n", "final", "26-31 32-40*"),
        ("v-n", "make", "9-13 32-40*"),
    ]
    assert len(tei.xpath("//t:note[@subtype='lemma'][.='make']", namespaces=TEI)) == 2
    assert xml.xpath("d:relation/d:member/@ref", namespaces=DMLEX) == ["decision-NOUN", "zebra-NOUN"]

    word = worked.client.get("/corpora/test/entries/export", {"format": "docx"}).getvalue()
    files = [
        worked.page("entries/export", format=key) for key in ("dmlex-json", "dmlex-xml", "tei", "nvh", "csv")
    ]
    files += [
        worked.page("entries/print"),
        "".join(each.text for each in docx.Document(io.BytesIO(word)).paragraphs),
    ]
    for text in map(unescape, files):
        assert "a ruling" in text and "+ object" in text
        for _, label, target in levels:
            assert label in text and f"On {target} <&>" in text and text.count(target) > 1


def test_an_example_of_nothing_but_marks_gains_no_white_space(editor, validate):
    editor.call("post", "examples", **MAKE, text="做出决定", marks=[[0, 2], [2, 4]], headword_mark=1)
    _, xml, tei = validate(editor)
    assert xml.xpath("string(//d:text[d:headwordMarker])", namespaces=DMLEX) == "做出决定"
    assert tei.xpath("string(//t:quote)", namespaces=TEI) == "做出决定"


def test_only_the_corpuss_sentences_name_it_and_only_drafted_ones_are_unchecked(editor, validate):
    editor.call("post", "headwords", text="decision")
    editor.call("post", "drafting")
    run_jobs()
    *kept, accepted, untouched = [each for each in editor.collocations() if each["examples"]][-4:]
    for each in kept:
        sentence = {name: each["examples"][0][name] for name in ("text", "marks", "headword_mark", "source")}
        editor.call("post", "examples", **each["key"], **sentence)
    editor.judge(accepted["key"], "accept")
    editor.call("post", "examples", **MAKE, text="I made a decision.")
    editor.call("post", "examples", **MAKE, text="Make a decision!", source="a poster")

    resource, xml, _ = validate(editor)
    examples = {each["text"]: each for each in resource["entries"][0]["senses"][0]["examples"]}

    def described(text):
        return [examples[text].get(name) for name in ("sourceIdentity", "sourceElaboration", "labels")]

    assert described("I made a decision.") == [None, None, None]
    assert described("Make a decision!") == [None, "a poster", None]
    for (quote,) in (each["examples"] for each in kept):
        assert described(quote["text"]) == ["test", quote["source"], None]
    for (quote,) in (accepted["examples"], untouched["examples"]):
        assert described(quote["text"])[2] == ["unchecked"]
    assert xml.xpath("//d:example[starts-with(d:text, 'I made')]/@*", namespaces=DMLEX) == []


def test_examples_that_were_typed_before_an_upgrade_lose_the_corpus_as_their_source(editor):
    line = editor.call("get", "concordance", **MAKE)["lines"][0]
    editor.call("post", "examples", **MAKE, **{name: line[name] for name in ("text", "marks", "source")})
    editor.call("post", "examples", **MAKE, text="I made a decision.")
    editor.call("post", "examples", **MAKE, text="Make a decision!", source="a poster")
    Example.objects.update(typed=False)
    (operation,) = import_module("collocations.entries.migrations.0003_typed_examples").Migration.operations
    sql.execute(operation.sql)
    assert [each["typed"] for each in editor.collocations()[0]["examples"]] == [False, True, True]


def nvh_elements(text):
    """Each line's path and value."""
    path = []
    for line in text.splitlines():
        indent, name, value = re.fullmatch(r"((?:  )*)(\w+): (\S.*)", line).groups()
        assert len(indent) // 2 <= len(path)
        path[len(indent) // 2 :] = [name]
        yield ".".join(path), value


def test_any_nvh_file_can_follow_any_other_into_lexonomy(worked):
    """Its importer matches entries by their first line, and refuses a path that the first file lacked."""
    choices = [{}, {"drafts": 0}, {"word": "decision"}, {"word": "zebra", "pos": "NOUN"}]
    choices += [{"word": "answer", "pos": pos} for pos in ("NOUN", "VERB", "PROPN")]
    files = [list(nvh_elements(worked.page("entries/export", format="nvh", **each))) for each in choices]
    assert len({frozenset(path for path, _ in file) for file in files}) == 1
    names = [[value for path, value in file if path == "entry"] for file in files]
    assert names[0] == names[1] == ["=1+1 <&> 決定-n", "answer-n", "answer-v", "decision-n", "zebra-n"]
    assert names[2:] == [["decision-n"], ["zebra-n"], ["answer-n"], ["answer-v"], ["answer-propn"]]
    assert [value for path, value in files[0] if path.endswith("collocation.chain")] == ["–"]


def test_nvh_pages_and_spreadsheets_keep_text_as_text(worked):
    import openpyxl

    lines = list(nvh_elements(worked.page("entries/export", format="nvh")))
    assert [path.split(".")[-1] for path, value in lines if value == AWKWARD] == [
        "sense",
        "group",
        *["collocation", "source"] * 2,
        "sense",
    ]
    assert ("entry.status", "unchecked") in lines

    for path in ("entries/print", "entries/entry", "entries/decisions"):
        page = worked.page(path, word="decision", show="all")
        assert '<b> & "quotes"' in unescape(page) and "<They>" not in page and "<b> &" not in page
    response = worked.client.get("/api/v1/corpora/test/entries/export", {"format": "xlsx"})
    sheet = openpyxl.load_workbook(io.BytesIO(response.getvalue())).active
    assert (sheet["A2"].value, sheet["A2"].data_type) == ("=1+1 <&> 決定", "s")
    assert {row[next(sheet.values).index("unchecked")] for row in sheet.values if row[0] == "answer"} == {
        "yes"
    }
    assert worked.client.get("/corpora/test/entries/export", {"format": "pdf"}).status_code == 400
