"""DOCX, PDF, HTML and XML give the text that a reader sees, once."""

import pytest

from corpora.base.errors import UserError
from tests.corpora.readers.files import docx, pdf, read_file, run


def test_docx_reads_as_with_tracked_changes_accepted():
    body = (
        f"<w:p>{run('She ')}<w:del><w:r><w:delText>took</w:delText></w:r></w:del><w:ins>{run('made')}</w:ins>"
        f"{run(' a deci')}{run('sion')}<w:moveFrom>{run(' today')}</w:moveFrom>{run('.')}</w:p>"
        f"<w:p><w:pPr><w:rPr><w:del/></w:rPr></w:pPr><w:moveTo>{run('Today ')}</w:moveTo></w:p>"
        f"<w:p>{run('it rained.')}<w:r><w:rPr><w:vanish/></w:rPr><w:t>Hidden</w:t></w:r></w:p>"
    )
    assert read_file("a.docx", docx(body)).paragraphs == ["She made a decision.", "Today it rained."]


def test_docx_has_cells_text_boxes_and_footnotes_once_and_no_field_codes():
    box = f"<w:txbxContent><w:p>{run('In a box.')}</w:p></w:txbxContent>"
    body = (
        f"<w:p>{run('See')}<w:r><w:tab/><w:instrText>PAGEREF x</w:instrText><mc:AlternateContent>"
        f"<mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback></mc:AlternateContent></w:r>"
        f"<w:hyperlink>{run('this.')}</w:hyperlink></w:p>"
        f"<w:tbl><w:tr><w:tc><w:p>{run('Left')}</w:p></w:tc><w:tc><w:p>{run('Right')}</w:p></w:tc></w:tr></w:tbl>"
    )
    result = read_file(
        "a.docx", docx(body, footnotes=f"<w:footnote><w:p>{run('A note.')}</w:p></w:footnote>")
    )
    assert result.paragraphs == ["In a box.", "See this.", "Left", "Right", "A note."]


def test_pdf_gives_whole_words_and_sentences_without_running_heads():
    data = pdf(
        [
            "Annual Report 1",
            "The Bridge",
            "After several hours of debate the committee reached a deci-",
            "sion that surprised a well-known engineer and another well-",
            "known critic. The old bridge would have to be closed for the",
            "1",
        ],
        ["Annual Report 2", "rest of the year.", "The café stayed open.", "2"],
    )
    assert read_file("a.pdf", data).paragraphs == [
        "The Bridge",
        "After several hours of debate the committee reached a decision that surprised a well-known engineer "
        "and another well-known critic. The old bridge would have to be closed for the rest of the year.",
        "The café stayed open.",
    ]


def test_scanned_pages_are_reported():
    scan, mixed = read_file("a.pdf", pdf(None, None)), read_file("a.pdf", pdf(["It rained."], None, []))
    assert not scan.texts and ["OCR" in problem.message for problem in scan.problems] == [True]
    assert mixed.paragraphs == ["It rained."] and "on page 2," in mixed.problems[0].message


@pytest.mark.parametrize(("name", "data"), [("a.pdf", pdf(["Rain"])[:90]), ("a.docx", docx("")[:200])])
def test_cut_document_is_refused(name, data):
    with pytest.raises(UserError, match=f"{name}: .*damaged"):
        read_file(name, data)


def test_html_keeps_text_between_blocks_and_drops_what_is_unseen():
    result = read_file(
        "a.html",
        """<html><head><title>News</title><style>p {}</style></head><body>Before<div>Outer
        <p>It <b>rai</b>ned&nbsp;on the
        Caf&eacute;.<!-- no --><script>if (a < b) c("<p>")</script></p> between <ul><li>One<li>Two</ul>
        <p hidden>No</p><span style="display: none">No</span>after</div>
        <table><tr><td>Left<td>Right</table>Line one.<br>Line two.</body></html>Last""",
    )
    assert result.texts[0].metadata == {"title": "News"}
    assert "|".join(result.paragraphs) == (
        "Before|Outer|It rained on the Café.|between|One|Two|after|Left|Right|Line one.|Line two.|Last"
    )


def test_html_with_many_unclosed_tags_loses_nothing():
    assert len(read_file("a.html", "<font><div>Rain fell. " * 1500).paragraphs) == 1500


@pytest.mark.parametrize(
    ("name", "start"),
    [("a.html", '<meta charset="koi8-r">'), ("a.xml", '<?xml version="1.0" encoding="KOI8-R"?>')],
)
def test_declared_code_page_is_used_unless_the_file_was_saved_anew(name, start):
    for encoding in ("koi8_r", "utf-8", "utf-16"):
        assert read_file(name, f"{start}<p>Дождь</p>".encode(encoding)).paragraphs == ["Дождь"]


def test_tei_reads_one_alternative_and_moves_notes_out_of_the_sentence():
    result = read_file(
        "a.xml",
        """<TEI xmlns="http://www.tei-c.org/ns/1.0" xml:id="t1"><teiHeader><fileDesc>
        <titleStmt><title>Floods</title></titleStmt><publicationStmt><date>2020</date></publicationStmt>
        <sourceDesc><date when="1850"/></sourceDesc></fileDesc></teiHeader>
        <text><body><head>One</head><p>The <choice><sic>rian</sic> <corr>rain</corr></choice><note>A
        note.</note> fell <del>soft</del><add>hard</add> on
        <placeName>Old</placeName> <placeName>Lon-
        <lb break="no"/>don</placeName><fw>12</fw>.</p><lg><l>First line</l><l>Second line</l></lg>
        </body></text></TEI>""",
    )
    assert [(text.name, text.metadata) for text in result.texts] == [
        ("t1", {"title": "Floods", "date": "1850"})
    ]
    assert result.paragraphs == [
        "One",
        "The rain fell hard on Old London.",
        "A note.",
        "First line Second line",
    ]


def test_plain_xml_has_texts_fields_and_inline_elements():
    result = read_file(
        "a.xml",
        """<news><article id="a" genre="sport"><date>2020</date><headline>A win</headline>
        <lead>We <team>won</team> at last.</lead><lead><![CDATA[A <b> & c.]]></lead></article>
        <article><story><who>Nobody</who> came to the caf&eacute; & bar.</story></article></news>""",
    )
    assert [(text.name, text.metadata, text.paragraphs) for text in result.texts] == [
        ("a", {"genre": "sport", "date": "2020"}, ["A win", "We won at last.", "A <b> & c."]),
        ("a.xml#2", {}, ["Nobody came to the café & bar."]),
    ]


def test_documents_need_no_root():
    result = read_file(
        "wiki_00", '<doc id="1">\nRain is water.\n</doc>\n<doc id="2">\nSo 1 < 2 holds.\n</doc>\n'
    )
    assert [(text.name, *text.paragraphs) for text in result.texts] == [
        ("1", "Rain is water."),
        ("2", "So 1 < 2 holds."),
    ]


def test_broken_xml_is_named_by_line():
    with pytest.raises(UserError, match=r"a.xml, line 3: .*mismatched tag"):
        read_file("a.xml", "<text>\n<p>It rained.\n</text>")


def test_small_entities_are_expanded_and_other_files_are_not_read(tmp_path):
    assert read_file("a.xml", '<!DOCTYPE p [<!ENTITY r "rain">]><p>Heavy &r;.</p>').paragraphs == [
        "Heavy rain."
    ]
    (other := tmp_path / "other.txt").write_text("Private")
    with pytest.raises(UserError, match="does not fetch"):
        read_file("a.xml", f'<!DOCTYPE p [<!ENTITY r SYSTEM "{other.as_uri()}">]><p>&r;</p>')
