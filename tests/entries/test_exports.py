"""The exports, against the formats' own schemas."""

import io
import json
import re

import pytest
from lxml import etree

from tests.entries.texts import FINAL, MAKE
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
        {"headword": "decision", "partsOfSpeech": ["noun"]}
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


def test_an_example_of_nothing_but_marks_gains_no_white_space(editor, validate):
    editor.call("post", "examples", **MAKE, text="做出决定", marks=[[0, 2], [2, 4]], headword_mark=1)
    _, xml, tei = validate(editor)
    assert xml.xpath("string(//d:text[d:headwordMarker])", namespaces=DMLEX) == "做出决定"
    assert tei.xpath("string(//t:quote)", namespaces=TEI) == "做出决定"


def test_nvh_pages_and_spreadsheets_keep_text_as_text(worked):
    import openpyxl

    lines = [
        re.fullmatch(r"((?:  )*)(\w+):(?: (.+))?", line).groups()
        for line in worked.page("entries/export", format="nvh").splitlines()
    ]
    depths = [len(indent) // 2 for indent, _, _ in lines]
    assert all(after <= before + 1 for before, after in zip([-1, *depths], depths, strict=False))
    assert [name for _, name, value in lines if value == AWKWARD] == [
        "sense",
        "group",
        *["collocation", "source"] * 2,
        "sense",
    ]
    assert ("  ", "status", "unchecked") in lines

    for path in ("entries/print", "entries/entry", "entries/decisions"):
        page = worked.page(path, word="decision", show="all")
        assert "&lt;b&gt; &amp; &quot;quotes&quot;" in page and "<They>" not in page and "<b> &" not in page
    response = worked.client.get("/api/v1/corpora/test/entries/export", {"format": "xlsx"})
    sheet = openpyxl.load_workbook(io.BytesIO(response.getvalue())).active
    assert (sheet["A2"].value, sheet["A2"].data_type) == ("=1+1 <&> 決定", "s")
    assert {row[-1] for row in sheet.values if row[0] == "answer"} == {"yes"}
    assert worked.client.get("/corpora/test/entries/export", {"format": "pdf"}).status_code == 400
