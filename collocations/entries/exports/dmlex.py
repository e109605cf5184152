"""OASIS DMLex 1.0.

DMLex has no object for a collocation. Each one becomes an example with the label "collocation",
and its sentences follow it, with markers on the headword and the collocate.
"""

from typing import Any

import orjson
from lxml import etree
from lxml.builder import ElementMaker

from collocations.entries.entry import Collocation, Entry, Sense
from collocations.entries.exports import UNCHECKED, UNCHECKED_MEANS, Dictionary
from collocations.entries.quotes import Quote
from corpora.templatetags.collex import tag_name

NAMESPACE = "http://docs.oasis-open.org/lexidma/ns/dmlex-1.0"
_E = ElementMaker(namespace=NAMESPACE, nsmap={None: NAMESPACE})
_COLLOCATION, _GROUP = "collocation", "group: "
_LABELS = {_COLLOCATION: "A collocation. The sentences after it show its use.", UNCHECKED: UNCHECKED_MEANS}

Json = dict[str, Any]


def as_json(dictionary: Dictionary) -> bytes:
    return orjson.dumps(_resource(dictionary), option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)


def _filled(**fields: Any) -> Json:
    return {name: value for name, value in fields.items() if value}


def _resource(dictionary: Dictionary) -> Json:
    entries = [_entry(entry, dictionary.title) for entry in dictionary.entries]
    examples = [
        e for entry in entries for sense in entry.get("senses", ()) for e in sense.get("examples", ())
    ]
    labelled = [*entries, *examples, *(each for e in examples for each in e.get("collocateMarkers", ()))]
    labels = sorted({label for each in labelled for label in each.get("labels", ())})
    tags = sorted({entry.pos for entry in dictionary.entries})
    return _filled(
        title=dictionary.title,
        langCode=dictionary.language,
        entries=entries,
        labelTags=[{"tag": label, "description": _meaning(label)} for label in labels],
        partOfSpeechTags=[{"tag": tag_name(tag), "description": f"Universal POS tag {tag}"} for tag in tags],
        sourceIdentityTags=[{"tag": dictionary.title, "description": f"The corpus {dictionary.title}"}],
    )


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
        "sourceIdentity": "" if collocation.by_hand else corpus,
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
    example["labels"] = list(dict.fromkeys(example["labels"] + other["labels"]))
    for kind, new in _markers(other):
        taken = (old for _, old in _markers(example))
        if all(new["endIndex"] <= old["startIndex"] or old["endIndex"] <= new["startIndex"] for old in taken):
            example.setdefault(f"{kind}s", []).append(new)


def as_xml(dictionary: Dictionary) -> bytes:
    resource = _resource(dictionary)
    root = _E.lexicographicResource(_attributes(resource, "title", "langCode"))
    root.extend(map(_entry_element, resource.get("entries", ())))
    for kind in ("labelTag", "partOfSpeechTag", "sourceIdentityTag"):
        tags = resource.get(f"{kind}s", ())
        root.extend(_E(kind, _attributes(each, "tag"), _E.description(each["description"])) for each in tags)
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True)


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
