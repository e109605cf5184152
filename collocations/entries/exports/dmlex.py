"""OASIS DMLex 1.0.

DMLex has no object for a collocation. Each one becomes an example with the label "collocation",
and its sentences follow it, with markers on the headword and the collocate. Nor has it notes, so these
are labels too. What else it takes to make the collocation again is JSON in its `sourceElaboration`.
Only a file with translations uses the crosslingual module, since that demands a language for them.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import Any

import orjson
from lxml.builder import ElementMaker

from collocations.entries.entry import Collocation, Entry, Sense
from collocations.entries.exports import UNCHECKED, UNCHECKED_MEANS, Dictionary, details, written_marks
from collocations.entries.exports.xml import document
from collocations.entries.quotes import Quote
from collocations.entries.remarks import Reference, Remarked
from collocations.entries.translations import Translated
from corpora.base.tags import tag_name

NAMESPACE = "http://docs.oasis-open.org/lexidma/ns/dmlex-1.0"
_E = ElementMaker()
_COLLOCATION, _DRAFTED, _SEE, _NOTE = "collocation", "drafted", "see", "note"
_TRANSLATIONS = "exampleTranslations"
_PREFIXES = {
    "group": "A group of collocations",
    _NOTE: "A note",
    _SEE: "A cross-reference",
    "indicator": "The indicator, which another sense has too",
}
_LABELS = {
    _COLLOCATION: "A collocation. The sentences after it show its use.",
    UNCHECKED: UNCHECKED_MEANS,
    _DRAFTED: "Proposed by Collex, and accepted with its group.",
}

Json = dict[str, Any]


class _Resource:
    """Its tags are declared after the entries, and are known once these have been gone through."""

    def __init__(self, dictionary: Dictionary) -> None:
        self.attributes = {"title": dictionary.title, "langCode": dictionary.language}
        self._dictionary = dictionary
        self._labels: set[str] = set()
        self._parts_of_speech: set[str] = set()
        self._sources: set[str] = set()
        self._types: set[str] = set()
        self._ids: set[str] = set()
        self._languages: set[str] = set()
        self._links: list[tuple[str, str]] = []

    def entries(self) -> Iterator[Json]:
        for entry in map(_with_own_sense, self._dictionary.entries):
            made = _entry(entry, self._dictionary.title)
            examples = [each for sense in made.get("senses", ()) for each in sense.get("examples", ())]
            markers = [each for example in examples for each in example.get("collocateMarkers", ())]
            senses = made.get("senses", [])
            self._labels.update(*(each.get("labels", ()) for each in (made, *senses, *examples, *markers)))
            self._languages.update(entry.languages)
            self._types.update(each.key.type for each in entry.collocations)
            self._ids.add(made["id"])
            for thing, written in zip((entry, *entry.senses), (made, *senses), strict=True):
                self._links += [(written["id"], _id(target)) for target in thing.see]
            self._parts_of_speech.add(entry.pos)
            self._sources.update(each["sourceIdentity"] for each in examples if "sourceIdentity" in each)
            yield made

    def languages(self) -> Iterator[str]:
        yield from sorted(self._languages)

    def tags(self) -> Iterator[tuple[str, list[tuple[str, str]]]]:
        """Per kind, the tags and their descriptions."""
        parts_of_speech = sorted(self._parts_of_speech)
        yield "labelTag", [(label, _meaning(label, self._types)) for label in sorted(self._labels)]
        yield "partOfSpeechTag", [(tag_name(tag), f"Universal POS tag {tag}") for tag in parts_of_speech]
        yield "sourceIdentityTag", [(title, f"The corpus {title}") for title in self._sources]

    def relations(self) -> Iterator[Json]:
        """The cross-references of entries and senses, where the file has their target."""
        for source, target in self._links:
            if target in self._ids:
                yield {
                    "type": _SEE,
                    "members": [{"ref": source, "role": "from"}, {"ref": target, "role": "to"}],
                }


def as_json(dictionary: Dictionary) -> Iterator[bytes]:
    resource = _Resource(dictionary)
    yield _indented(resource.attributes, 0).removesuffix(b"\n}")
    yield from _array("entries", resource.entries())
    yield from _array("translationLanguages", resource.languages())
    for kind, tags in resource.tags():
        yield from _array(f"{kind}s", ({"tag": tag, "description": meaning} for tag, meaning in tags))
    yield from _array("relations", resource.relations())
    yield b"\n}\n"


def _indented(value: Json | str, spaces: int) -> bytes:
    return orjson.dumps(value, option=orjson.OPT_INDENT_2).replace(b"\n", b"\n" + b" " * spaces)


def _array(name: str, members: Iterator[Json | str]) -> Iterator[bytes]:
    """A further field of the resource, unless it would be empty."""
    if first := next(members, None):
        yield f',\n  "{name}": [\n    '.encode() + _indented(first, 4)
        yield from (b",\n    " + _indented(each, 4) for each in members)
        yield b"\n  ]"


def _filled(**fields: Any) -> Json:
    return {name: value for name, value in fields.items() if value}


def _meaning(label: str, types: set[str]) -> str:
    prefix, colon, _ = label.partition(": ")
    usual = "A collocation type" if label in types else "A usage label"
    return _PREFIXES.get(prefix, usual) if colon else _LABELS.get(label, usual)


def _id(headword: Entry | Reference) -> str:
    return f"{headword.word}-{headword.pos}"


def _remarks(thing: Remarked) -> list[str]:
    return [
        *thing.labels,
        *[f"{_NOTE}: {thing.note}"] * bool(thing.note),
        *(f"{_SEE}: {each}" for each in thing.see),
    ]


def _translations(thing: Translated) -> list[Json]:
    labels = [UNCHECKED] * thing.translations_unchecked
    return [_filled(langCode=language, text=text, labels=labels) for language, text in thing.each_translation]


def _with_own_sense(entry: Entry) -> Entry:
    """Only a sense has translations, so the entry's go to the one for what is in no sense."""
    if not entry.translations:
        return entry
    rest = next((each for each in entry.senses if not each.id), Sense(None, ""))
    rest = replace(rest, translations=entry.translations, translations_unchecked=entry.translations_unchecked)
    return replace(entry, senses=[*(each for each in entry.senses if each.id), rest])


def _entry(entry: Entry, corpus: str) -> Json:
    senses, indicators = [], set()
    for number, sense in enumerate(entry.senses, 1):
        # Indicators must differ within an entry.
        indicator, repeat = sense.label, 1
        while indicator and indicator in indicators:
            repeat += 1
            indicator = f"{sense.label} ({repeat})"
        indicators.add(indicator)
        senses.append(
            _filled(
                id=f"{_id(entry)}-{number}",
                indicator=indicator,
                labels=_remarks(sense) + [f"indicator: {sense.label}"] * (repeat > 1),
                definitions=[{"text": sense.definition}] * bool(sense.definition),
                examples=_examples(sense, corpus),
                headwordTranslations=_translations(sense),
            )
        )
    return _filled(
        id=_id(entry),
        headword=entry.headword,
        homographNumber=str(entry.homograph or ""),
        partsOfSpeech=[tag_name(entry.pos)],
        labels=_remarks(entry) + [UNCHECKED] * entry.unchecked,
        senses=senses,
    )


def _examples(sense: Sense, corpus: str) -> list[Json]:
    """Texts must differ within a sense, so a sentence that serves two collocations marks them both."""
    examples: dict[str, Json] = {}
    members, has_repeats = [], False
    for group in sense.groups:
        for each in group.collocations:
            labels = [_COLLOCATION, f"group: {group.label}", *_remarks(each), *[UNCHECKED] * each.unchecked]
            members.append((each, labels))
            found: list[Json] = [{"text": each.wording, "labels": labels, _TRANSLATIONS: _translations(each)}]
            for example in found + [_sentence(quote, each, corpus) for quote in each.examples]:
                if example["text"] in examples:
                    _merge(examples[example["text"]], example)
                    has_repeats = True
                else:
                    examples[example["text"]] = example
    records, numbers = defaultdict(list), {text: number for number, text in enumerate(examples)}
    for position, (each, labels) in enumerate(members):
        record = _filled(**details(each))
        if has_repeats:  # Then the examples' order and labels no longer tell what is whose.
            own = [{"example": numbers[quote.text]} | _own_use(quote) for quote in each.examples]
            record |= {"position": position, "labels": labels, "examples": own} | _own_translations(each)
        records[each.wording].append(record)
    for wording, listed in records.items():
        examples[wording]["sourceElaboration"] = orjson.dumps(listed).decode()
    return [_filled(**example) for example in examples.values()]


def _own_use(quote: Quote) -> Json:
    marks = written_marks(quote.marks, quote.headword_mark)
    said = _filled(marks=marks, source=quote.source, origin=quote.origin, unchecked=quote.unchecked)
    return said | _own_translations(quote)


def _own_translations(thing: Translated) -> Json:
    return _filled(**{_TRANSLATIONS: _translations(thing)})


def _sentence(quote: Quote, collocation: Collocation, corpus: str) -> Json:
    markers = [{"startIndex": start, "endIndex": end} for start, end in quote.marks]
    headword = [] if quote.headword_mark is None else [markers.pop(quote.headword_mark)]
    # Of several marks, such as a verb and its particle, none is the collocate by itself.
    lemma = collocation.collocate if len(markers) == 1 else ""
    about = _filled(lemma=lemma, labels=[collocation.key.type] if collocation.key.type else [])
    return {
        "text": quote.text,
        "sourceIdentity": "" if quote.typed else corpus,
        "sourceElaboration": quote.source,
        "labels": [UNCHECKED] if quote.unchecked else [_DRAFTED] * quote.drafted,
        "headwordMarkers": headword,
        "collocateMarkers": [marker | about for marker in markers],
        _TRANSLATIONS: _translations(quote),
    }


def _markers(example: Json) -> list[tuple[str, Json]]:
    found = [
        (kind, each) for kind in ("headwordMarker", "collocateMarker") for each in example.get(f"{kind}s", ())
    ]
    return sorted(found, key=lambda pair: pair[1]["startIndex"])


def _merge(example: Json, other: Json) -> None:
    """What someone has checked stays so, and keeps its source, though a draft has it too."""
    drafted = [UNCHECKED in each["labels"] for each in (example, other)]
    if drafted == [True, False]:
        example |= {name: other.get(name) for name in ("sourceIdentity", "sourceElaboration")}
    labels = dict.fromkeys(example["labels"] + other["labels"])
    example["labels"] = [label for label in labels if label != UNCHECKED] + [UNCHECKED] * all(drafted)
    both = other[_TRANSLATIONS] + example[_TRANSLATIONS]
    example[_TRANSLATIONS] = list({(each["langCode"], each["text"]): each for each in both}.values())
    for kind, new in _markers(other):
        taken = (old for _, old in _markers(example))
        if all(new["endIndex"] <= old["startIndex"] or old["endIndex"] <= new["startIndex"] for old in taken):
            example.setdefault(f"{kind}s", []).append(new)


def as_xml(dictionary: Dictionary) -> Iterator[bytes]:
    resource = _Resource(dictionary)
    root = _E.lexicographicResource(resource.attributes)
    declared = (
        _E(kind, {"tag": tag}, _E.description(meaning))
        for kind, tags in resource.tags()
        for tag, meaning in tags
    )
    relations = (
        _E.relation(*map(_E.member, each["members"]), type=each["type"]) for each in resource.relations()
    )
    languages = (_E.translationLanguage(langCode=tag) for tag in resource.languages())
    return document(
        NAMESPACE, root, root, chain(map(_entry_element, resource.entries()), languages, declared, relations)
    )


def _attributes(value: Json, *names: str) -> Json:
    return {name: value[name] for name in names if name in value}


def _labels(value: Json) -> list[Any]:
    return [_E.label({"tag": label}) for label in value.get("labels", ())]


def _translation_elements(value: Json, kind: str) -> list[Any]:
    return [
        _E(kind, _attributes(each, "langCode"), _E.text(each["text"]), *_labels(each))
        for each in value.get(f"{kind}s", ())
    ]


def _entry_element(entry: Json) -> Any:
    senses = (
        _E.sense(
            _attributes(sense, "id"),
            *([_E.indicator(sense["indicator"])] if "indicator" in sense else []),
            *_labels(sense),
            *(_E.definition(_E.text(each["text"])) for each in sense.get("definitions", ())),
            *map(_example_element, sense.get("examples", ())),
            *_translation_elements(sense, "headwordTranslation"),
        )
        for sense in entry.get("senses", ())
    )
    return _E.entry(
        _attributes(entry, "id", "homographNumber"),
        _E.headword(entry["headword"]),
        *(_E.partOfSpeech({"tag": tag}) for tag in entry["partsOfSpeech"]),
        *_labels(entry),
        *senses,
    )


def _example_element(example: Json) -> Any:
    text, at, parts = example["text"], 0, []
    for kind, marker in _markers(example):
        start, end = marker["startIndex"], marker["endIndex"]
        parts += [text[at:start], _E(kind, _attributes(marker, "lemma"), text[start:end], *_labels(marker))]
        at = end
    source = _attributes(example, "sourceIdentity", "sourceElaboration")
    return _E.example(
        source,
        _E.text(*parts, text[at:]),
        *_labels(example),
        *_translation_elements(example, "exampleTranslation"),
    )
