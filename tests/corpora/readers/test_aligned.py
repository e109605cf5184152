import csv
import io
from xml.sax.saxutils import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpora.base.spelling import clean
from corpora.readers import RawText, ReadOptions, Unreadable, preview, read, unpack
from corpora.readers.file_languages import named_language, translations_among

TMX = """<?xml version="1.0" encoding="UTF-16"?><!DOCTYPE tmx SYSTEM "tmx14.dtd">
<tmx version="1.4"><header srclang="en-GB"><note>Not text</note></header><body>
<tu><tuv xml:lang="FR-FR"><seg>Ouvrez <bpt i="1">&lt;b></bpt>la porte<ept i="1">&lt;/b></ept>.</seg></tuv>
  <tuv xml:lang="en-GB"><note>No</note><seg>Open<ph>&lt;br/></ph>the <hi>door</hi>.</seg></tuv>
  <tuv lang="de"><seg>Öffnen Sie die Tür.</seg></tuv></tu>
<tu><tuv xml:lang="en-GB"><seg>Alone.</seg></tuv></tu>
<tu><tuv xml:lang="en-GB"><seg>Come in.</seg></tuv><tuv xml:lang="fr"><seg>Entrez.</seg></tuv></tu>
</body></tmx>"""
XLIFF_1 = """<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">
<file original="door.docx" source-language="en" target-language="fr"><header><note>No</note></header><body>
<group><trans-unit id="1"><source>Open the door. Come in.</source>
  <seg-source><mrk mtype="seg" mid="1">Open<x ctype="lb"/>the <g id="1">door</g>.</mrk>
  <mrk mtype="seg" mid="2">Come in.</mrk></seg-source>
  <target><mrk mtype="seg" mid="1">Ouvrez la porte.</mrk> <mrk mtype="seg" mid="2">Entrez.</mrk></target>
  <alt-trans><source>Shut it.</source><target>Fermez-la.</target></alt-trans></trans-unit></group>
<trans-unit id="2"><source>Alone.</source><target state="new">Alone.</target></trans-unit>
<trans-unit id="3" translate="no"><source>v1.2</source><target>v1.2</target></trans-unit>
</body></file></xliff>"""
XLIFF_2 = """<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" version="2.0" srcLang="en" trgLang="fr">
<file id="f"><unit id="1"><notes><note>No</note></notes>
<originalData><data id="d">&lt;b></data></originalData>
<segment><source>Open the <pc id="1">door</pc>.</source>
<target>Ouvrez la <pc id="1">porte</pc>.</target></segment>
<ignorable><source> </source></ignorable><segment><source>Alone.</source></segment>
<segment><source>Come in.</source><target>Entrez.</target></segment></unit></file></xliff>"""
TABLE = (
    "id;English;text_fr;score\n1;Open the door.;Ouvrez la porte.;0.9\n2;Alone.;;0\n3;Come in.;Entrez.;0.8\n"
)


def texts(name, content, language, **options):
    data = content if isinstance(content, bytes) else content.encode()
    items = (
        item
        for source in unpack(name, io.BytesIO(data))
        for item in read(source, ReadOptions(language, **options))
    )
    return [
        (item.name, item.metadata, list(item.paragraphs)) if isinstance(item, RawText) else item
        for item in items
    ]


def pairs(name, content):
    english, french = (
        {p.id: p for *_, own in texts(name, content, code) for p in own} for code in ("en", "fr")
    )
    return {segment: french.get(key) for key, segment in english.items()}


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.tmx", TMX.encode("utf-16")), ("a.xlf", XLIFF_1), ("a.xml", XLIFF_2), ("a.en-fr.csv", TABLE)],
)
def test_each_language_gets_its_words_and_the_same_ids(name, content):
    assert pairs(name, content) == {
        "Open the door.": "Ouvrez la porte.",
        "Alone.": None,
        "Come in.": "Entrez.",
    }
    assert len(texts(name, content, "fr")) == 1
    shown = preview(
        name, io.BytesIO(content if isinstance(content, bytes) else content.encode()), ReadOptions()
    )
    assert shown.languages[:2] == ["en", "fr"] and shown.segments[0]["fr"] == "Ouvrez la porte."
    with pytest.raises(Unreadable, match=r"has English, French.*but no Czech"):
        texts(name, content, "cs")


@given(st.lists(st.tuples(*[st.text('abé "\t,<&', max_size=9).map("Some words{}.".format)] * 2), min_size=1))
def test_any_segments_come_back_in_pairs(rows):
    rows = [
        (one.replace("<", "< ").replace("&", "& "), other.replace("<", "< ").replace("&", "& "))
        for one, other in rows
    ]
    table = io.StringIO()
    csv.writer(table).writerows([("en", "fr"), *rows])
    units = "".join(
        f'<tu><tuv xml:lang="en"><seg>{escape(a)}</seg></tuv>'
        f'<tuv xml:lang="fr"><seg>{escape(b)}</seg></tuv></tu>'
        for a, b in rows
    )
    for name, content in (("a.csv", table.getvalue()), ("a.tmx", f"<tmx><body>{units}</body></tmx>")):
        ((*_, english),), ((*_, french),) = (texts(name, content, code) for code in ("en", "fr"))
        assert list(zip(english, french, strict=True)) == [(clean(a), clean(b)) for a, b in rows]
        assert [each.id for each in english] == [each.id for each in french]
        assert len({each.id for each in english}) == len(rows)


def test_a_table_without_a_header_shows_its_languages_by_its_words():
    rows = {
        "The council will take that decision in the autumn.": "Le conseil prendra cette décision en automne.",
        "Until then the bridge will remain closed.": "En attendant, le pont restera fermé à la circulation.",
    }
    assert pairs("a.tsv", "".join(f"{one}\t{other}\n" for one, other in rows.items())) == rows


def test_other_columns_divide_a_table_into_texts():
    table = "name,year,en,fr\n" + "".join(f"{n // 3},20{n // 3}0,Line {n}.,Ligne {n}.\n" for n in range(6))
    assert [(name, metadata["year"], len(own)) for name, metadata, own in texts("a.csv", table, "fr")] == [
        ("0", "2000", 3),
        ("1", "2010", 3),
    ]


@pytest.mark.parametrize(
    ("table", "options"),
    [
        ("id,it,text\n1,Ann Lee,It rained all day.\n", {}),
        ("en,fr\nIt rained all day.,Il a plu.\n", {"text_column": "en"}),
    ],
)
def test_other_tables_are_read_as_before(table, options):
    ((_, metadata, (paragraph,)),) = texts("a.csv", table, "en", **options)
    assert metadata and paragraph == "It rained all day." and not hasattr(paragraph, "id")


@pytest.mark.parametrize(
    "names",
    [
        ("Talks.en-fr.en", "Talks.en-fr.fr.gz"),
        ("a.zip/en/tour-de-france.txt", "a.zip/fr/tour-de-france.docx"),
        ("Report_EN.pdf", "report_FR.pdf"),
        ("report (English).docx", "report (French).docx"),
        ("en-GB_report.txt", "fr_CA-report.txt"),
        ("en.txt", "fr.txt"),
    ],
)
def test_a_name_finds_its_translation(names):
    (one, rest), (other, same) = map(named_language, names)
    assert (one, other, rest) == ("en", "fr", same)
    assert translations_among([*names, "README", "LICENSE"], "en") == ["fr"]


def test_the_pieces_of_a_split_file_are_no_translations():
    assert (
        translations_among([f"part-{a}{b}" for a in "abcde" for b in "abcdefghijklmnopqrstuvwxyz"], "en")
        == []
    )
