"""What XML corpora share: where a text begins, what its header says, and which words are the text."""

from collections.abc import Iterator

from corpora.base import limits
from corpora.base.spelling import clean
from corpora.readers.items import clean_metadata, clean_name, words_of
from corpora.readers.markup import END, LEAVES, NO_ATTRIBUTES, START, TEXT, Event, inner_events, skip_element
from corpora.readers.source import Source

# Further kinds of event: a text begins, and more metadata for the current text.
NEW_TEXT, METADATA = 4, 5

_TEXTS = words_of("tei tei.2 bncdoc doc document article")
# These are texts only directly under the root.
_RECORDS = words_of("item entry record row post review story message tweet comment")
_NOT_TEXT = words_of("del fw figdesc facsimile standoff sourcedoc rdg desc script style")
_HEADER_FIELDS = {
    "title": "title", "author": "author", "date": "date", "creation": "date", "publisher": "publisher",
    "classcode": "genre",
}  # fmt: skip
# The editor's reading is the word to count; an abbreviation is what the author wrote.
_PREFERRED = words_of("corr reg abbr")


def reading_events(events: Iterator[Event]) -> Iterator[Event]:
    """The events of the text as it is read: once, without deletions, with notes after their paragraph."""
    open_texts: list[int] = []
    notes: list[Event] = []
    depth = 0
    for event in events:
        kind, name, attributes, line = event
        if kind == END:
            depth -= 1
            yield event
            if name in ("p", "s", "ab", "lg", "div", "body", "text") or not depth:
                yield from notes
                notes = []
            if open_texts and open_texts[-1] == depth:
                open_texts.pop()
        elif kind in (TEXT, LEAVES):
            yield event
        elif name == "teiheader":
            yield METADATA, "", _header(inner_events(events)), line
        elif name in _NOT_TEXT:
            skip_element(events)
        elif name == "choice":
            yield from reading_events(_chosen(inner_events(events)))
        elif name in ("note", "footnote") and depth > 1:
            notes += [(START, "p", NO_ATTRIBUTES, line), *reading_events(inner_events(events))]
            notes.append((END, "p", NO_ATTRIBUTES, 0))
        else:
            if name in _TEXTS or (name in _RECORDS and depth < 2) or (name == "text" and not open_texts):
                yield from notes
                notes = []
                open_texts.append(depth)
                yield NEW_TEXT, name, _fields(attributes), line
            elif name in ("wtext", "stext") or (name == "text" and attributes):
                yield METADATA, "", _fields(attributes), line
            depth += 1
            yield event
    yield from notes


def _fields(attributes: dict[str, str]) -> dict[str, str]:
    technical = ("xmlns", "xsi:", "xml:space")
    return {
        key.removeprefix("xml:"): value for key, value in attributes.items() if not key.startswith(technical)
    }


def _chosen(events: Iterator[Event]) -> Iterator[Event]:
    alternatives = [(event, list(inner_events(events))) for event in events if event[0] == START]
    if alternatives:
        start, content = next((pair for pair in alternatives if pair[0][1] in _PREFERRED), alternatives[0])
        yield from [start, *content, (END, start[1], NO_ATTRIBUTES, 0)]


def _header(events: Iterator[Event]) -> dict[str, str]:
    fields: dict[str, str] = {}
    in_source = False
    for kind, name, attributes, _ in events:
        if name == "sourcedesc" and kind != TEXT:
            in_source = kind == START
        elif kind == START and name == "revisiondesc":
            skip_element(events)
        elif kind == START and (key := _HEADER_FIELDS.get(name)):
            parts = [text if kind == TEXT else " " for kind, text, _, _ in inner_events(events)]
            value = attributes.get("when") or attributes.get("date") or clean("".join(parts))
            # The date of the source matters more than that of the edition.
            if value and (key not in fields or (key == "date" and in_source)):
                fields[key] = value
    return fields


class Heading:
    """The name and metadata of the text that is being read."""

    def __init__(self, source: Source, fields: dict[str, str] | None = None, number: int = 0) -> None:
        self.default_name = f"{source.name}#{number}" if number > 1 else source.name
        self.fields = dict(fields or {})

    def add(self, fields: dict[str, str]) -> None:
        if len(self.fields) < limits.METADATA_FIELDS:
            self.fields = self.fields | fields | self.fields

    @property
    def name(self) -> str:
        return clean_name(self.fields.get("id") or self.fields.get("name") or "") or clean_name(
            self.default_name
        )

    @property
    def metadata(self) -> dict[str, str]:
        return clean_metadata(field for field in self.fields.items() if field[0] != "id")
