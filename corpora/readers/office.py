"""Word documents, as they read with all tracked changes accepted."""

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager

from corpora.base import limits
from corpora.readers.archives import damage_reported, zip_member
from corpora.readers.items import Item, RawText, ReadOptions, clean_metadata, words_of
from corpora.readers.markup import END, START, Event, element_text, inner_events, parse_xml, skip_element
from corpora.readers.paragraphs import text_paragraphs
from corpora.readers.source import Source

# Deleted and moved-away text, a text box's second copy, ruby glosses, and earlier formatting.
_UNSEEN = words_of("del movefrom fallback rt rprchange pprchange")
_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "nobreakhyphen": "-"}


@contextmanager
def office_package(source: Source) -> Iterator[zipfile.ZipFile]:
    """A document that is a zip file, once it is clear that its parts are of a sane size."""
    with source.seekable(limits.DOCUMENT_BYTES) as file:
        with damage_reported(source.name):
            package = zipfile.ZipFile(file)
        parts = package.infolist()
        unpacked = sum(part.file_size for part in parts)
        allowed = limits.UNPACK_ALLOWANCE_BYTES + limits.UNPACK_RATIO // 10 * file.seek(0, 2)
        if unpacked > min(allowed, 4 * limits.DOCUMENT_BYTES):
            raise source.unreadable("it unpacks to far more than a document does. Save it as text or CSV.")
        if any(part.compress_type > zipfile.ZIP_DEFLATED or part.flag_bits & 1 for part in parts):
            raise source.unreadable("it is not packed as such documents are. Open it and save it again.")
        yield package


def part_source(source: Source, package: zipfile.ZipFile, name: str) -> Source:
    return Source(source.name, zip_member(package, package.getinfo(name), source.name))


def part_events(source: Source, package: zipfile.ZipFile, name: str) -> Iterator[Event]:
    """None, if the package has no such part."""
    if name in package.namelist():
        part = part_source(source, package, name)
        yield from parse_xml(part, part.chunks(), encoding=None)


def properties(events: Iterator[Event]) -> dict[str, str]:
    keys = {"title": "title", "creator": "author", "initial-creator": "author"}
    return clean_metadata(
        (keys[name], element_text(events)) for kind, name, _, _ in events if kind == START and name in keys
    )


def read_docx(source: Source, options: ReadOptions) -> Iterator[Item]:
    with office_package(source) as package:
        names = package.namelist()
        # Word on the web calls the main part document2.xml.
        parts = [name for name in names if name.startswith("word/document") and name.endswith(".xml")][:1]
        if not parts:
            raise source.unreadable("this is not a Word document. Open it and save it as DOCX or as text.")
        parts += ["word/footnotes.xml", "word/endnotes.xml"]
        metadata = properties(part_events(source, package, "docProps/core.xml"))
        blocks = (block for part in parts for block in _blocks(part_events(source, package, part)))
        paragraphs = [paragraph for block in blocks for paragraph in text_paragraphs(block, options)]
    yield RawText(source.name, metadata, paragraphs)


def _blocks(events: Iterator[Event]) -> Iterator[str]:
    # A text box puts whole paragraphs inside another one.
    open_paragraphs: list[list[str]] = [[]]
    carried: list[str] = []
    hidden = mark_deleted = False
    for kind, name, attributes, _ in events:
        if kind == END and name == "p":
            carried += open_paragraphs.pop()
            # With its end mark deleted, a paragraph runs on into the next.
            if not mark_deleted:
                yield "".join(carried)
                carried = []
            mark_deleted = False
        elif kind != START:
            continue
        elif name in _UNSEEN:
            skip_element(events)
        elif name == "p":
            open_paragraphs.append([])
        elif name == "ppr":
            mark_deleted = "del" in [name for kind, name, _, _ in inner_events(events) if kind == START]
        elif name == "r":
            hidden = False
        elif name == "vanish":
            hidden = attributes.get("w:val") not in ("0", "false", "off")
        elif not hidden and (name == "t" or name in _CHARACTERS):
            open_paragraphs[-1].append(_CHARACTERS.get(name) or element_text(events))
    yield "".join(carried)
