"""DMLex. XML is brought into the shape of the JSON, so that one reader serves both."""

from collections.abc import Iterable, Iterator
from typing import Any, TypeVar
from xml.etree.ElementTree import Element

import orjson

from collocations.entries.entry import Collocation, Entry, Sense
from collocations.entries.exports import DETAILS, UNCHECKED
from collocations.entries.imports import (
    File,
    add_example,
    collocation,
    marked_text,
    quote,
    read_marks,
    remark,
    text_of,
    with_senses,
)
from collocations.entries.quotes import Quote
from collocations.entries.remarks import Remarked, joined
from collocations.entries.translations import Translated
from corpora.base import limits
from corpora.base.spelling import clean
from corpora.readers import streaming

Json = dict[str, Any]
Thing = TypeVar("Thing", bound=Translated)

_SOLE = "und"  # for the one language of a file, which is declared after the entries
_READ = {"id", "headword", "homographNumber", "partsOfSpeech", "labels", "senses"}
_READ |= {"indicator", "definitions", "examples", "headwordTranslations"}
_LISTS = {"sense": "senses", "definition": "definitions", "example": "examples", "member": "members"}
_LISTS |= {kind.lower(): f"{kind}s" for kind in ("headwordTranslation", "exampleTranslation")}
_TAGS = {"label": "labels", "partofspeech": "partsOfSpeech"}
_MARKERS = {"headwordmarker": "headwordMarkers", "collocatemarker": "collocateMarkers"}


def from_json(file: File) -> Iterator[Entry]:
    try:
        whole = orjson.loads(streaming.whole(file.source, file.options, limits.DOCUMENT_BYTES))
    except orjson.JSONDecodeError as error:
        raise file.source.unreadable(
            "the JSON is broken or cut short. Export it again.", error.lineno
        ) from None
    resource = whole if isinstance(whole, dict) and "headword" not in whole else {"entries": whole}
    found = resource.get("entries", [])
    more = resource.get("relations", []), resource.get("translationLanguages", [])
    return _entries(file, found if isinstance(found, list) else [found], *more)


def from_xml(file: File) -> Iterator[Entry]:
    relations, languages = list[Json](), list[str]()

    def entries() -> Iterator[Json]:
        for element in file.elements("entry", "relation", "translationlanguage"):
            if element.tag == "entry":
                yield _as_json(element)
            elif element.tag == "relation":
                relations.append(_as_json(element))
            else:
                languages.append(_as_json(element).get("langCode", ""))

    return _entries(file, entries(), relations, languages)


def _as_json(element: Element) -> Json:
    made: Json = {name: value for name, value in element.attrib.items() if not name.startswith("xml")}
    for child in element:
        if child.tag in _LISTS:
            made.setdefault(_LISTS[child.tag], []).append(_as_json(child))
        elif child.tag in _TAGS:
            made.setdefault(_TAGS[child.tag], []).append(child.get("tag") or text_of(child))
        elif child.tag == "text":
            made["text"], marks = marked_text(child)
            for mark, (start, end) in marks:
                marker = {"startIndex": start, "endIndex": end, "lemma": mark.get("lemma")}
                made.setdefault(_MARKERS.get(mark.tag, "markers"), []).append(marker)
        else:
            made[child.tag] = text_of(child)
    return made


def _entries(
    file: File, found: Iterable[Json], relations: list[Json], languages: list[str]
) -> Iterator[Entry]:
    """`relations` and `languages` may fill up while `found` is read."""
    entries: list[Entry] = []
    by_id: dict[str | None, tuple[Remarked, Entry]] = {}
    try:
        for each in found:
            file.skipped.update(
                name for part in (each, *each.get("senses", ())) for name in part.keys() - _READ
            )
            entry = Entry(clean(each.get("headword", "")), "", clean([*each.get("partsOfSpeech", ()), ""][0]))
            _remarks(entry, each.get("labels", ()))
            senses = [_sense(file, sense) for sense in each.get("senses", ())]
            for part, thing in zip((each, *each.get("senses", ())), (entry, *senses), strict=True):
                by_id[part.get("id")] = thing, entry
            entries.append(with_senses(entry, senses))
        for translated in (each for entry in entries for each in entry.parts):
            for text in translated.translations.pop(_SOLE, ()):
                file.translate(translated, "" if languages[1:] else "".join(languages), text)
        for relation in relations:
            members = [by_id[each["ref"]] for each in relation.get("members", ()) if each["ref"] in by_id]
            for _, target in members[1:]:
                if all(known.headword != target.headword for known in members[0][0].see):
                    remark(members[0][0], "see", target.headword, target.pos)
    except (AttributeError, TypeError, KeyError, IndexError):
        raise file.source.unreadable(
            f"entry {len(entries) + 1:,} lacks the structure of DMLex. Check it against the schema."
        ) from None
    return iter(entries)


def _remarks(thing: Remarked, labels: Iterable[str]) -> dict[str, str]:
    """Gives back the labels that are no remarks."""
    others = {}
    for label in labels:
        prefix, colon, rest = label.partition(": ")
        if colon and prefix in ("note", "see"):
            remark(thing, prefix, rest)
        elif (colon and prefix in ("group", "indicator")) or label.lower() in ("collocation", UNCHECKED):
            others[prefix.lower()] = clean(rest)
        else:
            remark(thing, "label", label)
    return others


def _translated(file: File, thing: Thing, given: Json, name: str = "exampleTranslations") -> Thing:
    for each in given.get(name, ()):
        unchecked = UNCHECKED in each.get("labels", ())
        file.translate(thing, each.get("langCode", _SOLE), each["text"], unchecked=unchecked)
    return thing


def _sense(file: File, given: Json) -> Sense:
    sense = Sense(None, "", definition=joined(clean(each["text"]) for each in given.get("definitions", ())))
    sense.label = _remarks(sense, given.get("labels", ())).get("indicator", clean(given.get("indicator", "")))
    examples = given.get("examples", [])
    _translated(file, sense, given, "headwordTranslations")
    placed = [(record, each) for each in examples for record in _records(each) if "position" in record]
    for record, each in sorted(placed, key=lambda pair: pair[0]["position"]):
        made = _translated(file, _add(sense, each["text"], record, record["labels"]), record)
        for use in record["examples"]:
            about = read_marks(use.get("marks", "")), use.get("source", ""), use.get("origin", "")
            own = quote(examples[use["example"]]["text"], *about, unchecked=bool(use.get("unchecked")))
            made.examples.append(_translated(file, own, use))
    last, by_lemma = None, dict[str, Collocation]()
    for each in () if placed else examples:
        labels = each.get("labels", [])
        lemmas = [marker.get("lemma") for marker in each.get("collocateMarkers", ())]
        if "collocation" in map(str.lower, labels):
            last = _translated(file, _add(sense, each["text"], [*_records(each), {}][0], labels), each)
        elif last:
            last.examples.append(_quote(file, each))
        elif lemma := next(filter(None, lemmas), None):
            by_lemma[lemma] = by_lemma.get(lemma) or _add(sense, "", {"collocate": lemma}, [])
            by_lemma[lemma].examples.append(_quote(file, each))
        else:
            add_example(file, sense, _quote(file, each))
    return sense


def _records(example: Json) -> list[Json]:
    """What our export says of the collocations that have this wording."""
    try:
        found = orjson.loads(example.get("sourceElaboration", ""))
    except orjson.JSONDecodeError:
        return []
    return found if isinstance(found, list) and "collocation" in example.get("labels", ()) else []


def _add(sense: Sense, wording: str, record: Json, labels: list[str]) -> Collocation:
    made = collocation(
        wording, {name: record.get(name, "") for name in DETAILS}, unchecked=UNCHECKED in labels
    )
    sense.add(_remarks(made, labels).get("group", ""), made)
    return made


def _quote(file: File, example: Json) -> Quote:
    marks = [
        ((int(marker["startIndex"]), int(marker["endIndex"])), kind == "headwordMarkers")
        for kind in _MARKERS.values()
        for marker in example.get(kind, ())
    ]
    unchecked = UNCHECKED in (labels := example.get("labels", ()))
    origin = (
        "drafted" if unchecked or "drafted" in labels else "" if example.get("sourceIdentity") else "typed"
    )
    made = quote(example["text"], marks, example.get("sourceElaboration", ""), origin, unchecked=unchecked)
    return _translated(file, made, example)
