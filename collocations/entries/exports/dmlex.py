"""OASIS DMLex 1.0.

DMLex has no object for a collocation. Each one becomes an example with the label "collocation",
and its sentences follow it, with markers on the headword and the collocate.
"""

from collections.abc import Iterator
from itertools import chain
from typing import Any

import orjson
from lxml.builder import ElementMaker

from collocations.entries.entry import Collocation, Entry, Sense
from collocations.entries.exports import UNCHECKED, UNCHECKED_MEANS, Dictionary
from collocations.entries.exports.xml import document
from collocations.entries.quotes import Quote
from corpora.base.tags import tag_name

NAMESPACE = "http://docs.oasis-open.org/lexidma/ns/dmlex-1.0"
_E = ElementMaker()
_COLLOCATION, _GROUP = "collocation", "group: "
_LABELS = {_COLLOCATION: "A collocation. The sentences after it show its use.", UNCHECKED: UNCHECKED_MEANS}

Json = dict[str, Any]


class _Resource:
    """Its tags are declared after the entries, and are known once these have been gone through."""

    def __init__(self, dictionary: Dictionary) -> None:
        self.attributes = {"title": dictionary.title, "langCode": dictionary.language}
        self._dictionary = dictionary
        self._labels: set[str] = set()
        self._parts_of_speech: set[str] = set()
        self._sources: set[str] = set()

    def entries(self) -> Iterator[Json]:
        for entry in self._dictionary.entries:
            made = _entry(entry, self._dictionary.title)
            examples = [each for sense in made.get("senses", ()) for each in sense.get("examples", ())]
            markers = [each for example in examples for each in example.get("collocateMarkers", ())]
            self._labels.update(*(each.get("labels", ()) for each in (made, *examples, *markers)))
            self._parts_of_speech.add(entry.pos)
            self._sources.update(each["sourceIdentity"] for each in examples if "sourceIdentity" in each)
            yield made

    def tags(self) -> Iterator[tuple[str, list[tuple[str, str]]]]:
        """Per kind, the tags and their descriptions."""
        parts_of_speech = sorted(self._parts_of_speech)
        yield "labelTag", [(label, _meaning(label)) for label in sorted(self._labels)]
        yield "partOfSpeechTag", [(tag_name(tag), f"Universal POS tag {tag}") for tag in parts_of_speech]
        yield "sourceIdentityTag", [(title, f"The corpus {title}") for title in self._sources]


def as_json(dictionary: Dictionary) -> Iterator[bytes]:
    resource = _Resource(dictionary)
    yield _indented(resource.attributes, 0).removesuffix(b"\n}")
    yield from _array("entries", resource.entries())
    for kind, tags in resource.tags():
        yield from _array(f"{kind}s", ({"tag": tag, "description": meaning} for tag, meaning in tags))
    yield b"\n}\n"


def _indented(value: Json, spaces: int) -> bytes:
    return orjson.dumps(value, option=orjson.OPT_INDENT_2).replace(b"\n", b"\n" + b" " * spaces)


def _array(name: str, members: Iterator[Json]) -> Iterator[bytes]:
    """A further field of the resource, unless it would be empty."""
    if first := next(members, None):
        yield f',\n  "{name}": [\n    '.encode() + _indented(first, 4)
        yield from (b",\n    " + _indented(each, 4) for each in members)
        yield b"\n  ]"


def _filled(**fields: Any) -> Json:
    return {name: value for name, value in fields.items() if value}


def _meaning(label: str) -> str:
    return _LABELS.get(label) or (
        "A group of collocations" if label.startswith(_GROUP) else "A collocation type"
    )


def _entry(entry: Entry, corpus: str) -> Json:
    senses, indicators = [], set()
    for sense in entry.senses:
        # Indicators must differ within an entry.
        indicator, repeat = sense.label, 1
        while indicator and indicator in indicators:
            repeat += 1
            indicator = f"{sense.label} ({repeat})"
        indicators.add(indicator)
        senses.append(_filled(indicator=indicator, examples=_examples(sense, corpus)))
    return _filled(
        headword=entry.headword,
        homographNumber=str(entry.homograph or ""),
        partsOfSpeech=[tag_name(entry.pos)],
        labels=[UNCHECKED] * entry.unchecked,
        senses=senses,
    )


def _examples(sense: Sense, corpus: str) -> list[Json]:
    """Texts must differ within a sense, so a sentence that serves two collocations marks them both."""
    examples: dict[str, Json] = {}
    for group in sense.groups:
        for collocation in group.collocations:
            labels = [_COLLOCATION, _GROUP + group.label, *[UNCHECKED] * collocation.unchecked]
            found: list[Json] = [{"text": collocation.wording, "labels": labels}]
            found += [_sentence(quote, collocation, corpus) for quote in collocation.examples]
            for example in found:
                if example["text"] in examples:
                    _merge(examples[example["text"]], example)
                else:
                    examples[example["text"]] = example
    return [_filled(**example) for example in examples.values()]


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
        "labels": [UNCHECKED] * quote.unchecked,
        "headwordMarkers": headword,
        "collocateMarkers": [marker | about for marker in markers],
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
    return document(NAMESPACE, root, root, chain(map(_entry_element, resource.entries()), declared))


def _attributes(value: Json, *names: str) -> Json:
    return {name: value[name] for name in names if name in value}


def _labels(value: Json) -> list[Any]:
    return [_E.label({"tag": label}) for label in value.get("labels", ())]


def _entry_element(entry: Json) -> Any:
    senses = (
        _E.sense(
            *([_E.indicator(sense["indicator"])] if "indicator" in sense else []),
            *map(_example_element, sense.get("examples", ())),
        )
        for sense in entry.get("senses", ())
    )
    return _E.entry(
        _attributes(entry, "homographNumber"),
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
    return _E.example(source, _E.text(*parts, text[at:]), *_labels(example))
