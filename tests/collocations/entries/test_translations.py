"""Translations in entries, typed or taken from the evidence."""

import io
import json
import zipfile

from lxml import etree

from tests.collocations.entries.texts import MAKE

FRENCH = {"fr": ["prendre une décision", "décider"]}


def translate(member, translations, status=None, **about):
    return member.call("put", "translations", status, word="decision", translations=translations, **about)


def test_a_monolingual_entry_shows_no_sign_of_them(editor):
    editor.judge(MAKE, "accept")
    assert "Translate" not in editor.page("entries/entry", word="decision")
    for kind in ("dmlex-json", "dmlex-xml", "tei", "nvh", "csv"):
        assert "translation" not in editor.page("entries/export", format=kind).lower()


def test_a_translation_is_taken_edited_and_undone(ann, ben):
    taken = ann.call("post", "translations", **MAKE, translations={"FR": [" prendre  une décision"]})
    assert (taken["before"], taken["decision"]["verdict"]) == (None, "accept")
    assert ben.call("post", "translations", **MAKE, translations=FRENCH)["translations"] == FRENCH
    place = {"collocation": taken["collocation"]}
    refusal = translate(ann, None, 409, was=taken["translations"], **place)
    assert "ben" in str(refusal) and "décider" in str(refusal)
    ann.call("put", "remarks", word="decision", note="common", **place)
    assert [(each["note"], each["translations"]) for each in ann.collocations()] == [("common", FRENCH)]
    translate(ann, {"not a tag": ["x"]}, 400, **place)
    translate(ann, None, was=FRENCH, **place)
    assert [(each["note"], each["translations"]) for each in ann.collocations()] == [("common", {})]


def test_they_reach_the_page_and_the_exports(ann, shared):
    ann.call("post", "translations", **MAKE, translations=FRENCH)
    example = ann.call("post", "examples", **MAKE, text="We made a decision.")["example"]
    ann.call(
        "put", f"examples/{example['id']}/translations", was={}, translations={"de": ["Wir entschieden."]}
    )
    sense = ann.call("post", "senses", word="decision", label="ruling")["id"]
    translate(ann, {"fr": ["arrêt"]}, sense=sense)
    translate(ann, {"fr": ["choix"]})
    texts = ["prendre une décision", "Wir entschieden.", "arrêt", "choix"]
    word = zipfile.ZipFile(io.BytesIO(ann.client.get("/corpora/test/entries/export?format=docx").getvalue()))
    for written in (
        ann.page("entries/entry", word="decision"),
        ann.page("entries/print"),
        word.read("word/document.xml").decode(),
    ):
        assert all(text in written for text in texts)
    resource = json.loads(ann.page("entries/export", format="dmlex-json"))
    ruling, rest = resource["entries"][0]["senses"]
    assert resource["translationLanguages"] == ["de", "fr"]
    assert [each["headwordTranslations"][0]["text"] for each in (ruling, rest)] == ["arrêt", "choix"]
    assert rest["examples"][1]["exampleTranslations"] == [{"langCode": "de", "text": "Wir entschieden."}]
    tei = etree.fromstring(ann.page("entries/export", format="tei").encode())
    etree.RelaxNG(etree.parse(shared / "schemas" / "TEILex0.rng")).assertValid(tei)
    assert len(tei.findall(".//{*}cit[@type='translationEquivalent']")) == 4
