"""NVH. Every Lexonomy dictionary names its elements as it likes, so the usual names are known."""

from collections.abc import Iterator

from collocations.entries.entry import Collocation, Entry, Sense
from collocations.entries.exports import DETAILS, UNCHECKED
from collocations.entries.exports.nvh import NOTHING, Node
from collocations.entries.imports import (
    File,
    add_example,
    collocation,
    known_name,
    quote,
    read_marks,
    remark,
    with_senses,
)
from collocations.entries.quotes import Quote
from collocations.entries.remarks import Remarked, joined
from collocations.entries.translations import Translated
from corpora.base.spelling import clean
from corpora.readers import streaming

_DEEPEST = 50


def from_text(file: File) -> Iterator[Entry]:
    open_nodes: list[tuple[int, Node]] = []
    for number, line in enumerate(streaming.lines(file.source, file.options), 1):
        if not (text := line.lstrip()) or text.startswith("#"):
            continue
        name, colon, value = text.partition(":")
        if not colon or len(open_nodes) > _DEEPEST:
            raise file.source.unreadable("this is no line of NVH. Write a name, a colon and a value.", number)
        indent, node = len(line) - len(text), Node(known_name(name), value.strip(), [])
        if open_nodes and indent <= open_nodes[0][0]:
            yield _entry(file, open_nodes[0][1])
        while open_nodes and indent <= open_nodes[-1][0]:
            open_nodes.pop()
        if open_nodes:
            open_nodes[-1][1].children.append(node)
        open_nodes.append((indent, node))
    if open_nodes:
        yield _entry(file, open_nodes[0][1])


def _value(node: Node) -> str:
    return "" if node.value == NOTHING else clean(str(node.value))


def _children(node: Node) -> list[Node]:
    """Without the placeholders of our export. An empty sense of ours has no children at all."""
    return [each for each in node.children if _value(each) or _children(each) or _is_empty_sense(each)]


def _is_empty_sense(node: Node) -> bool:
    return node.name == "sense" and not node.children


def _fields(node: Node) -> dict[str, str]:
    return {each.name: _value(each) for each in reversed(node.children)}


def _translate(file: File, thing: Translated, node: Node) -> bool:
    """The language is a child, or ends the name."""
    name, _, tag = node.name.partition("_")
    if is_translation := name == "translation":
        get = _fields(node).get
        file.translate(
            thing, get("language") or get("lang") or tag, _value(node), unchecked=get("status") == UNCHECKED
        )
    return is_translation


def _remark(file: File, thing: Remarked, node: Node) -> bool:
    if is_remark := node.name in ("label", "note", "see"):
        remark(thing, node.name, _value(node))
    return is_remark or node.name == "status" or _translate(file, thing, node)


def _entry(file: File, node: Node) -> Entry:
    fields, senses, rest = _fields(node), [], Sense(None, "")
    entry = Entry(fields.get("headword") or fields.get("lemma") or _value(node), "", fields.get("pos", ""))
    for child in _children(node):
        if child.name == "sense":
            senses.append(sense := Sense(None, _value(child)))
            for each in _children(child):
                _add(file, sense, each, "")
        elif child.name not in ("headword", "lemma", "pos") and not _remark(file, entry, child):
            _add(file, rest, child, "")
    return with_senses(entry, senses, rest)


def _add(file: File, sense: Sense, node: Node, group: str) -> None:
    if node.name == "collocation":
        sense.add(group, _collocation(file, node))
    elif node.name == "collocate":
        sense.add(group, _collocation(file, Node("", "", [node._replace(children=[]), *node.children])))
    elif node.name == "example":
        add_example(file, sense, _quote(file, node))
    elif node.name == "definition":
        sense.definition = joined([sense.definition, _value(node)])
    elif node.name in ("group", "sense"):
        for each in _children(node):
            _add(file, sense, each, _value(node))
    elif not _remark(file, sense, node):
        file.skipped[node.name] += 1


def _collocation(file: File, node: Node) -> Collocation:
    fields = _fields(node)
    made = collocation(_value(node), fields, unchecked=fields.get("status") == UNCHECKED)
    for child in _children(node):
        if child.name == "example":
            made.examples.append(_quote(file, child))
        elif child.name not in DETAILS and not _remark(file, made, child):
            file.skipped[child.name] += 1
    return made


def _quote(file: File, node: Node) -> Quote:
    get = _fields(node).get
    marks, unchecked = read_marks(get("marks", "")), get("status") == UNCHECKED
    made = quote(str(node.value), marks, get("source", ""), get("origin", ""), unchecked=unchecked)
    for child in _children(node):
        _translate(file, made, child)
    return made
