"""XML files that are written one entry at a time."""

from collections.abc import Iterable, Iterator
from typing import Any

from lxml import etree


def document(namespace: str, root: Any, parent: Any, elements: Iterable[Any]) -> Iterator[bytes]:
    """`root`, with `elements` at the end of its `parent`. All are made without a namespace."""
    root.set("xmlns", namespace)
    parent.append(etree.Comment(""))
    whole = etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True)
    before, after = whole.split(b"<!---->")
    new_line = before[before.rindex(b"\n") :]
    yield before.removesuffix(new_line)
    for element in elements:
        lines = etree.tostring(element, encoding="UTF-8", pretty_print=True).splitlines()
        yield new_line + new_line.join(lines)
    yield after
