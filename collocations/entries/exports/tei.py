"""TEI Lex-0 0.9.4. A group is a sense within a sense, and a collocation a related entry within that."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

from lxml.builder import ElementMaker

from collocations.entries.entry import Collocation, Entry, Sense
from collocations.entries.exports import UNCHECKED, UNCHECKED_MEANS, Dictionary, details
from collocations.entries.exports.xml import document
from collocations.entries.quotes import Quote
from collocations.entries.remarks import Remarked
from collocations.entries.translations import Translated
from corpora.base.tags import tag_name

NAMESPACE = "http://www.tei-c.org/ns/1.0"
_E = ElementMaker()
_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
# lxml never frees the value of an xml:id, so the attribute gets its prefix only in the written text.
_ID, _WRITTEN_ID = "id", re.compile(rb"<(entry|sense) id=")


def as_xml(dictionary: Dictionary) -> Iterator[bytes]:
    language = dictionary.language
    targets = (_E.language(ident=tag, role="targetLanguage") for tag in dictionary.languages)
    header = _E.teiHeader(
        _E.fileDesc(
            _E.titleStmt(_E.title(dictionary.title)),
            _E.publicationStmt(_E.publisher(), _E.availability(_E.p("Exported from Collex."))),
        ),
        _E.profileDesc(_E.langUsage(_E.language(ident=language, role="objectLanguage"), *targets)),
    )
    entries = (_entry(entry, f"e{number}", language) for number, entry in enumerate(dictionary.entries, 1))
    body = _E.body()
    root = _E.TEI(header, _E.text(body), type="lex-0")
    pieces = document(NAMESPACE, root, body, chain([next(entries, _E.p())], entries))  # It may not be empty.
    return (_WRITTEN_ID.sub(rb"<\1 xml:id=", piece) for piece in pieces)


def _status(unchecked: bool, text: str = UNCHECKED) -> list[Any]:
    return [_E.note(text, type=UNCHECKED)] if unchecked else []


def _remarks(thing: Remarked) -> list[Any]:
    return [
        *(_E.usg(label, type="hint") for label in thing.labels),
        *([_E.note(thing.note)] if thing.note else []),
        *(_E.xr(_E.ref(each.headword, type="entry", subtype=each.pos), type="related") for each in thing.see),
    ]


def _equivalents(thing: Translated) -> list[Any]:
    return [
        _E.cit(
            {"type": "translationEquivalent", _LANG: language},
            _E.form(_E.orth(text)),
            *_status(thing.translations_unchecked),
        )
        for language, text in thing.each_translation
    ]


def _meaning(sense: Sense) -> list[Any]:
    """A label without a definition serves as one."""
    if sense.definition:
        return [_E.gloss(sense.label), _E("def", sense.definition)]
    return [_E("def", sense.label)]


def _entry(entry: Entry, name: str, language: str) -> Any:
    element = _E.entry(
        {_ID: name, _LANG: language, "type": "mainEntry"},
        _E.form(_E.orth(entry.headword), type="lemma"),
        _E.gramGrp(_E.gram(tag_name(entry.pos), type="pos", norm=entry.pos)),
        *_status(entry.unchecked, UNCHECKED_MEANS),
        *_remarks(entry),
    )
    if entry.homograph:
        element.set("n", str(entry.homograph))
    if entry.translations:  # Only a sense has equivalents.
        element.append(_E.sense({_ID: f"{name}.t"}, *_equivalents(entry)))
    for number, sense in enumerate(entry.senses, 1):
        outer = _E.sense({_ID: f"{name}.{number}"})
        if sense.id:
            outer.set("n", str(number))
            outer.extend(_meaning(sense) + _remarks(sense) + _equivalents(sense))
        for place, group in enumerate(sense.groups, 1):
            prefix = f"{name}.{number}.{place}"
            members = (
                _collocation(each, f"{prefix}.{at}", language)
                for at, each in enumerate(group.collocations, 1)
            )
            outer.append(_E.sense({_ID: prefix}, _E.lbl(group.label), *members))
        element.append(outer)
    return element


def _collocation(collocation: Collocation, name: str, language: str) -> Any:
    element = _E.entry(
        {_ID: name, _LANG: language, "type": "relatedEntry"},
        _E.form(_E.orth(collocation.wording), type="collocation"),
        *_status(collocation.unchecked),
        *_remarks(collocation),
        *(
            _E.note(value, type="collex", subtype=part)
            for part, value in details(collocation).items()
            if value
        ),
    )
    if content := [*_equivalents(collocation), *map(_example, collocation.examples)]:
        element.append(_E.sense({_ID: f"{name}.s"}, *content))
    return element


def _example(quote: Quote) -> Any:
    parts = (_E.seg(text, type=kind) if kind else text for text, kind in quote.pieces)
    source = [_E.bibl(_E.title(quote.source))] if quote.source else []
    kind = {"type": "example"} | ({"subtype": quote.origin} if quote.origin else {})
    translations = (
        _E.cit({"type": "translation", _LANG: language}, _E.quote(text))
        for language, text in quote.each_translation
    )
    return _E.cit(kind, _E.quote(*parts), *translations, *source, *_status(quote.unchecked))
