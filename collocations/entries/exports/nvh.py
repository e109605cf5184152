"""NVH, the name-value hierarchy that Lexonomy imports."""

from collections.abc import Iterator

from collocations.entries.entry import Collocation, Entry
from collocations.entries.exports import UNCHECKED, Dictionary
from corpora.templatetags.collex import tag_name

Line = tuple[int, str, object]  # depth, name and value


def as_text(dictionary: Dictionary) -> bytes:
    lines = (line for entry in dictionary.entries for line in _entry(entry))
    # NVH has no escapes, so a value must stay on its line.
    written = (
        f"{'  ' * depth}{name}: {' '.join(str(value).split())}".rstrip() for depth, name, value in lines
    )
    return "".join(f"{line}\n" for line in written).encode()


def _details(depth: int, unchecked: bool, **values: object) -> Iterator[Line]:
    values["status"] = UNCHECKED if unchecked else ""
    return ((depth, name, value) for name, value in values.items() if value)


def _entry(entry: Entry) -> Iterator[Line]:
    yield 0, "entry", entry.headword
    yield from _details(1, entry.unchecked, homograph=entry.homograph, pos=tag_name(entry.pos))
    for sense in entry.senses:
        yield 1, "sense", sense.label
        for group in sense.groups:
            yield 2, "group", group.label
            for collocation in group.collocations:
                yield from _collocation(collocation)


def _collocation(each: Collocation) -> Iterator[Line]:
    yield 3, "collocation", each.wording
    yield from _details(
        4, each.unchecked, collocate=each.collocate, type=each.key.type, frequency=each.cofreq
    )
    for quote in each.examples:
        yield 4, "example", quote.text
        yield from _details(5, quote.unchecked, source=quote.source)
