"""A set as a worksheet with its key, as Moodle XML and as an Anki deck."""

import html
import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from string import ascii_lowercase

import xxhash
from lxml import etree

from collocations.entries.quotes import writable
from collocations.learners.exercises.items import GAP, Item
from collocations.learners.speech import gettext as _
from corpora.base.direction import direction

_BLANK = "_" * 10  # Moodle puts its input box in place of five or more.
_FRONT, _BACK = (
    "{{Instruction}}\n\n{{Question}}\n\n{{Options}}",
    "{{Question}}\n\n→ {{Answer}}\n\n{{Examples}}",
)


def question(item: Item) -> list[str]:
    """Its lines, without the instruction and the options."""
    return [line.replace(GAP, item.hint or _BLANK) for line in item.clues or [item.sentence]]


def solution(item: Item) -> str:
    if item.matches:
        return "; ".join(clue.replace(GAP, word) for clue, word in zip(item.clues, item.matches, strict=True))
    return item.answer.form


def _lettered(item: Item) -> list[str]:
    return [
        f"{letter})\N{NO-BREAK SPACE}{option}"
        for letter, option in zip(ascii_lowercase, item.options, strict=False)
    ]


def plain_text(items: Sequence[Item]) -> str:
    def lines(number: int, item: Item) -> str:
        parts = [f"{number}. {item.instruction}", *question(item), "   ".join(_lettered(item))]
        return "\n    ".join([*filter(None, parts), f"= {solution(item)}"])

    return "\n\n".join(lines(*each) for each in enumerate(items, 1))


def worksheet(title: str, items: Sequence[Item], language: str) -> bytes:
    """The key has a page of its own."""
    import docx
    from docx.oxml import OxmlElement
    from docx.shared import Cm, Pt

    document, is_rtl = docx.Document(), direction(language) == "rtl"
    document.core_properties.title, document.core_properties.author = title, ""
    document.core_properties.comments = ""

    def indented(pieces: list[tuple[str, bool]], keep: bool = True) -> None:
        paragraph = document.add_paragraph()
        layout = paragraph.paragraph_format
        layout.left_indent, layout.space_after, layout.keep_with_next = Cm(0.8), Pt(3), keep
        if is_rtl:
            paragraph._p.get_or_add_pPr().insert_element_before(OxmlElement("w:bidi"), "w:spacing")
        for text, is_bold in pieces:
            run = paragraph.add_run(writable(text))
            run.bold, run.font.rtl = is_bold or None, is_rtl or None

    def numbered(number: int, text: str) -> None:
        paragraph = document.add_paragraph()
        paragraph.add_run(writable(f"{number}. {text}")).bold = True
        layout = paragraph.paragraph_format
        layout.space_before, layout.space_after, layout.keep_with_next = Pt(10), Pt(3), True

    document.add_heading(title, 1)
    document.add_paragraph(f"{_('Name')}: {_BLANK * 3}")
    for number, item in enumerate(items, 1):
        numbered(number, item.instruction)
        lines = list(filter(None, [*question(item), "      ".join(_lettered(item))]))
        for at, line in enumerate(lines, 1):
            indented([(line, False)], keep=at < len(lines))
    document.add_heading(_("Key"), 1).paragraph_format.page_break_before = True
    for number, item in enumerate(items, 1):
        lettered = dict(zip(item.options, _lettered(item), strict=True))
        numbered(number, lettered.get(solution(item), solution(item)))
        indented(item.examples[0].pieces, keep=False)
    document.save(file := io.BytesIO())
    return file.getvalue()


def moodle_xml(title: str, items: Sequence[Item], language: str) -> bytes:
    """All texts are plain, so that Moodle takes nothing in them for markup."""

    def text(parent: etree._Element, tag: str, content: str, **attributes: str) -> etree._Element:
        element = etree.SubElement(parent, tag, attributes)
        etree.SubElement(element, "text").text = "\n".join(map(writable, content.splitlines()))
        return element

    quiz, plain = etree.Element("quiz"), {"format": "plain_text"}
    category = etree.SubElement(quiz, "question", type="category")
    text(category, "category", f"$course$/top/{title.replace('/', '//')}")
    for number, item in enumerate(items, 1):
        kind = {"type": "shortanswer", "match": "matching"}.get(item.kind, "multichoice")
        asked = etree.SubElement(quiz, "question", type=kind)
        text(asked, "name", f"{number:03} {item.word}")
        text(
            asked,
            "questiontext",
            "\n".join([item.instruction, *([] if item.matches else question(item))]),
            **plain,
        )
        text(asked, "generalfeedback", "\n".join(each.text for each in item.examples), **plain)
        if kind == "shortanswer":
            etree.SubElement(asked, "usecase").text = "0"
            text(asked, "answer", item.answer.form, fraction="100", **plain)
            continue
        etree.SubElement(asked, "shuffleanswers").text = "true"
        if kind == "matching":
            for clue, word in zip(question(item), item.matches, strict=True):
                text(text(asked, "subquestion", clue, **plain), "answer", word)
            continue
        etree.SubElement(asked, "single").text = "true"
        etree.SubElement(asked, "answernumbering").text = "abc"
        for option in item.options:
            text(asked, "answer", option, fraction="100" if option == item.answer.form else "0", **plain)
    return etree.tostring(quiz, xml_declaration=True, encoding="UTF-8", pretty_print=True)


def anki_deck(title: str, items: Sequence[Item], language: str) -> bytes:
    """A note goes by its item, so importing a set again keeps what was learnt."""
    import genanki

    def number_for(name: str) -> int:
        return (1 << 30) + xxhash.xxh32_intdigest(name.encode()) % (1 << 30)

    name = f"Collex exercise ({direction(language)})"
    model = genanki.Model(
        number_for(name),
        name,
        [{"name": each} for each in ("Question", "Options", "Instruction", "Answer", "Examples")],
        [{"name": "Exercise", "qfmt": _FRONT, "afmt": _BACK}],
        f".card {{ font: 20px/1.5 sans-serif; white-space: pre-line; direction: {direction(language)}; }}",
    )
    deck = genanki.Deck(number_for(title), title)
    for item in items:
        examples = "\n".join(each.text for each in item.examples)
        fields = (
            "\n".join(question(item)),
            " · ".join(item.options),
            item.instruction,
            solution(item),
            examples,
        )
        deck.add_note(genanki.Note(model, list(map(html.escape, fields)), guid=genanki.guid_for(item.id)))
    genanki.Package(deck).write_to_file(file := io.BytesIO())
    return file.getvalue()


@dataclass(frozen=True)
class Format:
    label: str
    suffix: str
    content_type: str
    write: Callable[[str, Sequence[Item], str], bytes]  # from a title, the items and their language


_DOCX = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
FORMATS = {
    "worksheet": Format("Worksheet with its key, for Word", "docx", _DOCX, worksheet),
    "moodle": Format("Moodle XML", "xml", "application/xml", moodle_xml),
    "anki": Format("Anki deck", "apkg", "application/zip", anki_deck),
}
