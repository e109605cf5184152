"""TEI Lex-0. A collocation is a related entry, or a form or citation of that type."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from collocations.entries.entry import Collocation, Entry, Sense
from collocations.entries.exports import UNCHECKED
from collocations.entries.imports import (
    File,
    add_example,
    collocation,
    marked_text,
    quote,
    remark,
    text_of,
    with_senses,
)
from collocations.entries.quotes import Quote
from collocations.entries.remarks import Remarked, joined
from collocations.entries.translations import Translated

_COLLOCATIONS = ("collocation", "collocations", "colloc", "phrase", "compound", "idiom")
_TRANSLATIONS = ("translationEquivalent", "translation", "trans")


def from_xml(file: File) -> Iterator[Entry]:
    ours = False
    for element in file.elements("entry", "availability"):
        if element.tag == "entry":
            yield _Reader(file, ours).entry(element)
        else:
            ours = text_of(element) == "Exported from Collex."


def _is_unchecked(element: Element) -> bool:
    return any(note.get("type") == UNCHECKED for note in element.findall("note"))


def _is_collocation(element: Element) -> bool:
    return element.tag in ("entry", "re", "colloc") or (
        element.tag in ("form", "cit", "gram") and element.get("type") in _COLLOCATIONS
    )


def _is_example(element: Element) -> bool:
    return element.tag == "cit" and element.get("type", "example") == "example"


class _Reader:
    def __init__(self, file: File, ours: bool) -> None:
        self._file, self._ours, self._senses = file, ours, list[Sense]()

    def entry(self, element: Element) -> Entry:
        for pointer in element.iter("oref"):  # It stands for the headword.
            pointer.text = pointer.text or "~"
        lemma = next((form for form in element.findall("form") if not _is_collocation(form)), Element("form"))
        tags = [each for part in (*element.findall("gramgrp"), lemma) for each in part.iter()]
        tag = next((each for each in tags if "pos" in (each.tag, each.get("type"))), Element("pos"))
        entry = Entry(text_of(next(lemma.iter("orth"), lemma)), "", tag.get("norm") or text_of(tag))
        self._file.skipped.update(each.tag for each in lemma.findall("pron"))
        rest = Sense(None, "")
        for child in element:
            if child.tag == "sense" and self._ours and not child.get("n"):
                self._fill(rest, child, "")
            elif child is not lemma and not self._remark(entry, child):
                self._add(rest, child, "", top=True)
        return with_senses(entry, self._senses, rest)

    def _translate(self, thing: Translated, cit: Element) -> bool:
        if is_translation := cit.tag == "cit" and cit.get("type") in _TRANSLATIONS:
            named = (value for each in cit.iter() for name, value in each.items() if name.endswith("lang"))
            language = next(named, "")
            for each in [*cit.findall("form/orth"), *cit.findall("quote")]:
                self._file.translate(thing, language, text_of(each), unchecked=_is_unchecked(cit))
        return is_translation

    def _quote(self, cit: Element) -> Quote:
        text, parts = marked_text(next(cit.iter("quote"), cit))
        kinds = ((span, part.get("type")) for part, span in parts)
        marks = [(span, kind == "headword") for span, kind in kinds if kind in ("headword", "collocate")]
        made = quote(
            text, marks, text_of(cit.find("bibl")), cit.get("subtype", ""), unchecked=_is_unchecked(cit)
        )
        for child in cit:
            self._translate(made, child)
        return made

    def _remark(self, thing: Remarked, element: Element) -> bool:
        if element.tag == "xr":
            for target in element.findall("ref") or [element]:
                remark(thing, "see", text_of(target), target.get("subtype", ""))
        elif element.tag in ("usg", "note") and element.get("type") not in (UNCHECKED, "collex"):
            remark(thing, "label" if element.tag == "usg" else "note", text_of(element))
        return element.tag in ("xr", "usg", "note") or self._translate(thing, element)

    def _fill(self, sense: Sense, element: Element, group: str) -> None:
        for child in element:
            if child.tag == "lbl":
                group = text_of(child)
            elif not self._remark(sense, child):
                self._add(sense, child, group)

    def _add(self, sense: Sense, element: Element, group: str, *, top: bool = False) -> None:
        if _is_collocation(element):
            sense.add(group, self._collocation(element))
        elif _is_example(element):
            add_example(self._file, sense, self._quote(element))
        elif element.tag == "sense" and (top or element.find("def") is not None):
            self._senses.append(own := Sense(None, ""))
            self._fill(own, element, "")
            if self._ours and element.find("gloss") is None:
                own.label, own.definition = own.definition, ""
        elif element.tag == "sense":
            self._fill(sense, element, group)
        elif element.tag == "gramgrp":
            for each in filter(_is_collocation, element):
                self._add(sense, each, group)
        elif element.tag == "def":
            sense.definition = joined([sense.definition, text_of(element)])
        elif element.tag == "gloss":
            sense.label = text_of(element)
        else:
            self._file.skipped[f"{element.tag} {element.get('type', '')}".strip()] += 1

    def _collocation(self, element: Element) -> Collocation:
        wording = next((each for each in element.iter() if each.tag in ("orth", "quote")), element)
        notes = [note for note in element.findall("note") if note.get("type") == "collex"]
        details = {note.get("subtype", ""): text_of(note) for note in notes}
        made = collocation(text_of(wording), details, unchecked=_is_unchecked(element))
        for child in (*element, *element.findall("sense/*")):
            if _is_example(child):
                made.examples.append(self._quote(child))
            elif child.tag == "def":
                remark(made, "note", text_of(child))
            elif not self._remark(made, child) and child.tag not in ("form", "sense", "orth", "quote"):
                self._file.skipped[f"{child.tag} {child.get('type', '')}".strip()] += 1
        return made
