"""NVH, the name-value hierarchy that Lexonomy imports.

Lexonomy knows an entry by its first line alone, and takes a dictionary's structure from the first file.
It refuses a later file with any other element, and hides the values of those that were empty in the first.
"""

from collections.abc import Iterator
from typing import NamedTuple

from collocations.entries.entry import Collocation, Entry, Group, Sense
from collocations.entries.exports import DETAILS, UNCHECKED, Dictionary, details, written_marks
from collocations.entries.headwords import SUFFIXES
from collocations.entries.quotes import Quote
from collocations.entries.remarks import Remarked
from collocations.entries.translations import Translated
from corpora.base.tags import tag_name

NOTHING = "–"

Path = tuple[str, ...]

_COLLOCATION = ("entry", "sense", "group", "collocation")
_REMARKS = ("label", "note", "see")
_OPTIONAL = [
    *(("entry", name) for name in ("status", *_REMARKS)),
    *(("entry", "sense", name) for name in ("definition", *_REMARKS)),
    *((*_COLLOCATION, name) for name in (*DETAILS, "status", *_REMARKS)),
    *((*_COLLOCATION, "example", name) for name in ("source", "marks", "origin", "status")),
]
_BILINGUAL = [
    (*above, "translation", name)
    for above in (("entry",), ("entry", "sense"), _COLLOCATION, (*_COLLOCATION, "example"))
    for name in ("language", "status")
]


class Node(NamedTuple):
    name: str
    value: object
    children: list["Node"]


def as_text(dictionary: Dictionary) -> Iterator[bytes]:
    """The last entry gets a placeholder for each element that the file would lack."""
    used: set[Path] = set()
    last = None
    for node in map(_entry, dictionary.entries):
        if last:
            yield _text(last)
        used.update(path for path, _ in _walk(node))
        last = node
    if last:
        for path in _OPTIONAL + _BILINGUAL * bool(dictionary.languages):
            if path not in used:
                _add_placeholder(last, path[1:])
        yield _text(last)


def _walk(node: Node, above: Path = ()) -> Iterator[tuple[Path, object]]:
    path = (*above, node.name)
    yield path, node.value
    for child in node.children:
        yield from _walk(child, path)


def _text(entry: Node) -> bytes:
    # NVH has no escapes, so a value must stay on its line.
    return "".join(
        f"{'  ' * (len(path) - 1)}{path[-1]}: {' '.join(str(value).split()) or NOTHING}\n"
        for path, value in _walk(entry)
    ).encode()


def _add_placeholder(node: Node, path: Path) -> None:
    for name in path:
        if all(child.name != name for child in node.children):
            node.children.append(Node(name, NOTHING, []))
        node = next(child for child in node.children if child.name == name)


def _fields(unchecked: bool = False, **values: object) -> list[Node]:
    values["status"] = UNCHECKED if unchecked else ""
    return [Node(name, value, []) for name, value in values.items() if value]


def _translations(thing: Translated) -> list[Node]:
    return [
        Node("translation", text, _fields(thing.translations_unchecked, language=language))
        for language, text in thing.each_translation
    ]


def _remarks(thing: Remarked) -> list[Node]:
    labels = [Node("label", label, []) for label in thing.labels]
    references = [Node("see", target, []) for target in thing.see]
    return labels + _fields(note=thing.note) + references + _translations(thing)


def _entry(entry: Entry) -> Node:
    fields = _fields(entry.unchecked, headword=entry.headword, pos=tag_name(entry.pos))
    return Node(
        "entry",
        f"{entry.headword}-{SUFFIXES[entry.pos]}",
        [*fields, *_remarks(entry), *map(_sense, entry.senses)],
    )


def _sense(sense: Sense) -> Node:
    return Node(
        "sense",
        sense.label,
        [*_fields(definition=sense.definition), *_remarks(sense), *map(_group, sense.groups)],
    )


def _group(group: Group) -> Node:
    return Node("group", group.label, list(map(_collocation, group.collocations)))


def _collocation(each: Collocation) -> Node:
    fields = _fields(each.unchecked, **details(each))
    return Node("collocation", each.wording, [*fields, *_remarks(each), *map(_example, each.examples)])


def _example(quote: Quote) -> Node:
    def length(text: str) -> int:
        return len(" ".join(text.split()))  # as it is written

    spans = [(length(quote.text[: start + 1]) - 1, length(quote.text[:end])) for start, end in quote.marks]
    marks = written_marks(spans, quote.headword_mark)
    return Node(
        "example",
        quote.text,
        _fields(quote.unchecked, source=quote.source, marks=marks, origin=quote.origin)
        + _translations(quote),
    )
