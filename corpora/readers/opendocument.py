"""OpenDocument text, as it reads with all tracked changes accepted."""

import re
from collections.abc import Iterator

from corpora.readers.items import Item, RawText, ReadOptions, words_of
from corpora.readers.markup import END, START, TEXT, Event, skip_element
from corpora.readers.office import office_package, part_events, properties
from corpora.readers.paragraphs import text_paragraphs
from corpora.readers.source import Source

# Deleted text, comments, a note's number, ruby glosses, what describes a picture, and a table of contents.
_UNSEEN = words_of("tracked-changes annotation note-citation ruby-text binary-data table-of-content")
_CHARACTERS = {"s": " ", "tab": " ", "line-break": "\n"}


def read_odt(source: Source, options: ReadOptions) -> Iterator[Item]:
    with office_package(source) as package:
        if any(
            event[1] == "encryption-data" for event in part_events(source, package, "META-INF/manifest.xml")
        ):
            raise source.unreadable("the document is protected by a password. Save a copy without one.")
        metadata = properties(part_events(source, package, "meta.xml"))
        blocks = _blocks(part_events(source, package, "content.xml"))
        paragraphs = [paragraph for block in blocks for paragraph in text_paragraphs(block, options)]
    yield RawText(source.name, metadata, paragraphs)


def _blocks(events: Iterator[Event]) -> Iterator[str]:
    """Notes and text boxes have paragraphs inside another one, and follow it."""
    blocks: list[list[str]] = []
    # For each open element, where its text goes. That of a frame describes a picture.
    targets: list[list[str] | None] = [None]
    for kind, value, _, _ in events:
        if kind == END:
            targets.pop()
        elif kind == START and value in _UNSEEN:
            skip_element(events)
        elif kind == START and value in ("p", "h"):
            blocks.append([])
            targets.append(blocks[-1])
        else:
            if (target := targets[-1]) is not None:
                target.append(re.sub(r"\s+", " ", value) if kind == TEXT else _CHARACTERS.get(value, ""))
            if kind == START:
                targets.append(None if value in ("frame", "note") else target)
    return map("".join, blocks)
