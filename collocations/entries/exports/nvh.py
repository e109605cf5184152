"""NVH, the name-value hierarchy that Lexonomy imports.

Lexonomy knows an entry by its first line alone, and takes a dictionary's structure from the first file.
It refuses a later file with any other element, and hides the values of those that were empty in the first.
"""

from collections.abc import Iterator
from typing import NamedTuple

from collocations.entries.entry import Collocation, Entry, Group
from collocations.entries.exports import UNCHECKED, Dictionary
from collocations.entries.headwords import SUFFIXES
from corpora.base.tags import tag_name

NOTHING = "–"

Path = tuple[str, ...]

_COLLOCATION = ("entry", "sense", "group", "collocation")
_OPTIONAL = [
    ("entry", "status"),
    *((*_COLLOCATION, name) for name in ("collocate", "type", "frequency", "status")),
    *((*_COLLOCATION, "example", name) for name in ("source", "status")),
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
        for path in _OPTIONAL:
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


def _details(unchecked: bool, **values: object) -> list[Node]:
    values["status"] = UNCHECKED if unchecked else ""
    return [Node(name, value, []) for name, value in values.items() if value]


def _entry(entry: Entry) -> Node:
    details = _details(entry.unchecked, headword=entry.headword, pos=tag_name(entry.pos))
    senses = [Node("sense", sense.label, list(map(_group, sense.groups))) for sense in entry.senses]
    return Node("entry", f"{entry.headword}-{SUFFIXES[entry.pos]}", details + senses)


def _group(group: Group) -> Node:
    return Node("group", group.label, list(map(_collocation, group.collocations)))


def _collocation(each: Collocation) -> Node:
    details = _details(each.unchecked, collocate=each.collocate, type=each.key.type, frequency=each.cofreq)
    examples = [
        Node("example", quote.text, _details(quote.unchecked, source=quote.source)) for quote in each.examples
    ]
    return Node("collocation", each.wording, details + examples)
