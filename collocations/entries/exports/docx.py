"""A Word document in the house style. All of its looks lie in named styles, which a publisher can change."""

import io
import tempfile
from collections.abc import Iterator
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import icu
from lxml import etree
from lxml.builder import ElementMaker

from collocations.entries.exports import Dictionary
from collocations.entries.typesetting import Paragraph, ParagraphStyle, Run, RunStyle, typeset
from corpora.base.direction import is_right_to_left

_NAMESPACE = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
_W = ElementMaker(namespace=_NAMESPACE, nsmap={"w": _NAMESPACE})
_VALUE, _SPACE = f"{{{_NAMESPACE}}}val", "{http://www.w3.org/XML/1998/namespace}space"
_TEXT = "word/document.xml"
_BLUE, _GREEN, _GREY, _SANS = "1F4E8C", "1E6B45", "555555", "Arial"

# The name, the space before it in points, and whether it stays with the next.
_PARAGRAPHS: dict[ParagraphStyle, tuple[str, int, bool]] = {
    "entry": ("Entry", 12, True),
    "sense": ("Sense", 5, True),
    "divider": ("Divider", 5, True),  # before what is in no sense
    "collocations": ("Collocations", 1, False),
    "note": ("Entry Note", 1, False),
}
_CHARACTERS: dict[RunStyle, tuple[str, dict[str, Any]]] = {
    "headword": ("Headword", {"bold": True, "size": 13, "colour": _BLUE}),
    "homograph": ("Homograph Number", {"superscript": True, "colour": _BLUE}),
    "part-of-speech": ("Part of Speech", {"italic": True}),
    "sense-number": ("Sense Number", {"bold": True, "colour": _BLUE}),
    "indicator": ("Sense Indicator", {"bold": True, "colour": _BLUE}),
    "definition": ("Definition", {}),
    "heading": ("Collocation Heading", {"bold": True, "size": 7.5, "colour": _BLUE, "name": _SANS}),
    "group-name": ("Group Name", {"colour": _GREY}),
    "collocation": ("Collocation", {"bold": True}),
    "label": ("Usage Label", {"italic": True, "colour": _GREY}),
    "remark": ("Note Text", {}),
    "example": ("Example", {"italic": True}),
    "example-word": ("Example Word", {"italic": True}),
    "source": ("Example Source", {"size": 7, "colour": _GREY, "name": _SANS}),
    "reference": ("Cross-Reference", {"small_caps": True}),
    "mark": ("Separator", {"colour": _GREY}),
    "unchecked": ("Unchecked", {"size": 7, "colour": "A05A00", "name": _SANS}),
}
_BILINGUAL: dict[RunStyle, tuple[str, dict[str, Any]]] = {
    "translation": ("Translation", {"colour": _GREEN}),
    "example-translation": ("Example Translation", {"italic": True, "colour": _GREEN}),
    "language": ("Language", {"size": 7, "colour": _GREY, "name": _SANS}),
}


def as_docx(dictionary: Dictionary) -> Iterator[bytes]:
    """The library makes the file around the text, which is then written into it entry by entry."""
    frame = ZipFile(_empty_document(dictionary))
    start, section, end = frame.read(_TEXT).partition(b"<w:sectPr")
    with tempfile.TemporaryFile() as file:
        with ZipFile(file, "w", ZIP_DEFLATED) as package:
            for name in frame.namelist():
                if name != _TEXT:
                    package.writestr(name, frame.read(name))
            with package.open(_TEXT, "w") as text:
                text.write(start)
                for entry in dictionary.entries:
                    leftwards = is_right_to_left(entry.headword)
                    for paragraph in typeset(entry, dictionary.style, dictionary.language):
                        text.write(etree.tostring(_paragraph(paragraph, leftwards), encoding="utf-8"))
                text.write(section + end)
        file.seek(0)
        yield from iter(lambda: file.read(1 << 20), b"")


def _empty_document(dictionary: Dictionary) -> io.BytesIO:
    import docx
    from docx.enum.style import WD_STYLE_TYPE
    from docx.shared import Mm, Pt

    document = docx.Document()
    about, page = document.core_properties, document.sections[0]
    about.title, about.language, about.author, about.comments = (
        dictionary.title[:255],
        dictionary.language,
        "",
        "",
    )
    page.page_width, page.page_height = Mm(210), Mm(297)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Mm(20)
    columns, locale = (
        document.element.body.sectPr.find(f"{{{_NAMESPACE}}}cols"),
        icu.Locale(dictionary.language),
    )
    columns.set(f"{{{_NAMESPACE}}}num", "2")
    if is_right_to_left(locale.getDisplayLanguage(locale)):  # by the language's own name for itself
        columns.addnext(_W.bidi())
    normal = document.styles["Normal"]
    _set_font(normal.font, name="Times New Roman", size=10)
    normal.paragraph_format.space_after, normal.paragraph_format.line_spacing = 0, 1
    normal.element.rPr.append(_language(dictionary.language))
    for key, (name, before, with_next) in _PARAGRAPHS.items():
        style = document.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        style.style_id, style.base_style, style.quick_style = key, normal, True
        style.paragraph_format.space_before, style.paragraph_format.keep_with_next = Pt(before), with_next
    for run, (name, looks) in (_CHARACTERS | (_BILINGUAL if dictionary.languages else {})).items():
        style = document.styles.add_style(name, WD_STYLE_TYPE.CHARACTER)
        style.style_id, style.quick_style = f"run-{run}", True
        _set_font(style.font, **looks)
    document.save(file := io.BytesIO())
    return file


def _language(tag: str) -> Any:
    return _W.lang({_VALUE: tag, f"{{{_NAMESPACE}}}bidi": tag})


def _set_font(font: Any, size: float = 0, colour: str = "", **looks: Any) -> None:
    """Word keeps the size, weight and slant of Arabic, Hebrew and Indic letters apart."""
    from docx.shared import Pt, RGBColor

    for name, value in looks.items():
        setattr(font, name, value)
    font.cs_bold, font.cs_italic = font.bold, font.italic
    if colour:
        font.color.rgb = RGBColor.from_string(colour)
    if size:
        font.size = Pt(size)
        font.element.rPr.sz.addnext(_W.szCs({_VALUE: str(int(2 * size))}))


def _paragraph(paragraph: Paragraph, leftwards: bool) -> Any:
    properties = _W.pPr(_W.pStyle({_VALUE: paragraph.style}), *[_W.bidi()] * leftwards)
    return _W.p(properties, *(_run(run, leftwards) for run in paragraph.runs))


def _run(run: Run, leftwards: bool) -> Any:
    """Spaces and signs go the way of their paragraph."""
    properties = [_W.rStyle({_VALUE: f"run-{run.style}"})] if run.style else []
    if is_right_to_left(run.text) or (leftwards and not any(map(str.isalpha, run.text))):
        properties.append(_W.rtl())
    if run.language:
        properties.append(_language(run.language))
    return _W.r(*([_W.rPr(*properties)] if properties else []), _W.t(run.text, {_SPACE: "preserve"}))
