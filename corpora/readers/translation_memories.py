"""TMX, and XLIFF 1.2 and 2."""

from collections.abc import Callable, Iterator

from corpora.base.errors import Problem
from corpora.parsers.language_codes import known_language
from corpora.readers.aligned import Unit, aligned_texts
from corpora.readers.items import Item, ReadOptions
from corpora.readers.markup import START, TEXT, Event, element_text, inner_events, skip_element, xml_events
from corpora.readers.source import Source

# They hold the markup of the original document, such as <b>, and no words.
_CODES = ("bpt", "ept", "it", "ph", "ut")
_BREAKS = ("lb", "x-br", "x-lb", "x-tab")
# The translator's aids: other wordings, notes and glossaries.
_AIDS = ("alt-trans", "matches", "glossary", "notes", "note", "header", "ignorable", "changetrack")
_UNTRANSLATED = ("new", "needs-translation")

_Tagged = tuple[str, list[tuple[str, str]]]  # a document's name, and segments with their languages as written


def read_tmx(source: Source, options: ReadOptions) -> Iterator[Item]:
    return _texts(source, options, _tmx_units)


def read_xliff(source: Source, options: ReadOptions) -> Iterator[Item]:
    return _texts(source, options, _xliff_units)


def _texts(
    source: Source, options: ReadOptions, reader: Callable[[Iterator[Event]], Iterator[_Tagged]]
) -> Iterator[Item]:
    unknown: set[str] = set()

    def units() -> Iterator[Unit]:
        for name, tagged in reader(xml_events(source, options)):
            segments: dict[str, str] = {}
            for tag, text in tagged:
                if code := known_language(tag):
                    segments.setdefault(code, text)
                else:
                    unknown.add(tag[:20])
            yield Unit(name or source.name, {}, segments)

    yield from aligned_texts(source, options, units())
    for tag in sorted(unknown):
        cause = f"Collex does not know the language “{tag}”" if tag else "some segments name no language"
        yield Problem(source.name, f"{cause}, so those were skipped. Give them a code such as en or fr-CA.")


def _tmx_units(events: Iterator[Event]) -> Iterator[_Tagged]:
    original = ""
    for kind, name, attributes, _ in events:
        if (kind, name) == (START, "header"):
            original = known_language(attributes.get("srclang", ""))
        elif (kind, name) == (START, "tu"):
            document, language, segments = "", "", []
            for kind, name, attributes, _ in (inside := inner_events(events)):
                if (kind, name) == (START, "tuv"):
                    language = attributes.get("xml:lang") or attributes.get("lang", "")
                elif (kind, name) == (START, "seg"):
                    segments.append((language, _text(inner_events(inside))))
                elif (kind, name) == (START, "prop") and "doc" in attributes.get("type", "").lower():
                    document = document or element_text(inside).strip()
            yield document, sorted(segments, key=lambda segment: known_language(segment[0]) != original)


def _xliff_units(events: Iterator[Event]) -> Iterator[_Tagged]:
    document, languages = "", ["", ""]
    for kind, name, attributes, _ in events:
        if kind != START:
            continue
        if name in ("xliff", "file"):
            document = attributes.get("original", "")
            languages = [
                attributes.get("source-language") or attributes.get("srcLang") or languages[0],
                attributes.get("target-language") or attributes.get("trgLang") or languages[1],
            ]
        elif name in _AIDS or (name in ("unit", "trans-unit") and attributes.get("translate") == "no"):
            skip_element(events)
        elif name in ("trans-unit", "segment"):
            yield from ((document, pair) for pair in _xliff_segments(inner_events(events), languages))


def _xliff_segments(events: Iterator[Event], languages: list[str]) -> Iterator[list[tuple[str, str]]]:
    """XLIFF 1.2 may cut a paragraph into segments, which the source and the target number alike."""
    found: dict[str, list[Event]] = {}
    own, other = languages
    for kind, name, attributes, _ in events:
        if kind == START:
            content = list(inner_events(events))
            if attributes.get("state") not in _UNTRANSLATED:
                found[name] = content
            if name == "target":
                other = other or attributes.get("xml:lang", "")
    sources, targets = (_marked(iter(found.get(name, []))) for name in ("seg-source", "target"))
    if not (sources and targets):
        sources, targets = ({"": _text(iter(found.get(name, [])))} for name in ("source", "target"))
    for number, text in sources.items():
        yield [(own, text), (other, targets[number])] if targets.get(number) else [(own, text)]


def _marked(events: Iterator[Event]) -> dict[str, str]:
    return {
        attributes.get("mid", ""): _text(inner_events(events))
        for kind, name, attributes, _ in events
        if (kind, name) == (START, "mrk") and attributes.get("mtype") == "seg"
    }


def _text(events: Iterator[Event]) -> str:
    pieces = []
    for kind, name, attributes, _ in events:
        if kind == TEXT:
            pieces.append(name)
        elif kind == START:
            code = element_text(events) if name in _CODES else ""
            types = (attributes.get(each, "").removeprefix("xlf:") for each in ("ctype", "type", "subType"))
            if "<br" in code.lower() or any(each in _BREAKS for each in types):
                pieces.append(" ")
    return "".join(pieces)
