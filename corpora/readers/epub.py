"""EPUB: the chapters of a book make one text, in the order in which they are read."""

import posixpath
import re
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from urllib.parse import unquote

from corpora.base import limits
from corpora.base.errors import Problem
from corpora.readers import gutenberg, streaming
from corpora.readers.items import Item, RawText, ReadOptions, clean_metadata, clean_name
from corpora.readers.markup import START, element_text, html_events
from corpora.readers.office import office_package, part_events, part_source
from corpora.readers.source import Source
from corpora.readers.web import block_paragraphs, html_blocks

_FIELDS = {"title": "title", "creator": "author", "date": "date", "publisher": "publisher"}
_NOT_TEXT = ("toc", "copyright-page")
_NOT_TEXT_TYPE = re.compile(
    r"""<(?:body|section)\s[^<>]*epub:type=["'][^"']*\b(?:toc|copyright-page|imprint)\b"""
)
# XHTML may close any element in its first tag, which an HTML parser would take to be open.
_EMPTY_ELEMENT = re.compile(r"<(?!br\b)(\w+)(\s[^<>]*)?/>")


def read_epub(source: Source, options: ReadOptions) -> Iterator[Item]:
    paragraphs: list[str] = []
    options, size = replace(options, encoding=""), 0
    with office_package(source) as package:
        names = set(package.namelist())
        roots = _values(source, package, "META-INF/container.xml", "full-path")
        if not roots or roots[0] not in names:
            raise source.unreadable("this is not an EPUB book. Export it again, or save it as plain text.")
        metadata, chapters = _contents(source, package, roots[0])
        if chapters.keys() & set(_values(source, package, "META-INF/encryption.xml", "URI")):
            raise source.unreadable("the book is copy-protected (DRM). Ask its publisher for an open copy.")
        for name, is_text in chapters.items():
            if name not in names:
                yield Problem(
                    source.name, f"the chapter “{clean_name(name)}” is missing. Export the book again."
                )
                continue
            page = streaming.whole(part_source(source, package, name), options, limits.DOCUMENT_BYTES)
            if (size := size + len(page)) > limits.DOCUMENT_BYTES:
                raise source.too_large()
            blocks = html_blocks(html_events(source, _EMPTY_ELEMENT.sub(r"<\1\2></\1>", page)), {})
            # A chapter may begin with a table of contents, so only a short one is left out whole.
            is_text = len(page) > 10_000 or (is_text and not _NOT_TEXT_TYPE.search(page))
            judged = ((block, is_text and not (block.linked and block.furniture)) for block in blocks)
            paragraphs += block_paragraphs(judged, options)
    yield RawText(source.name, clean_metadata(metadata.items()), gutenberg.without_licence(paragraphs, {}))


def _values(source: Source, package: zipfile.ZipFile, part: str, attribute: str) -> list[str]:
    events = part_events(source, package, part)
    return [unquote(given[attribute]) for kind, _, given, _ in events if kind == START and attribute in given]


def _contents(source: Source, package: zipfile.ZipFile, root: str) -> tuple[dict[str, str], dict[str, bool]]:
    """The book's metadata, and the files of its spine, each with whether it is part of the text."""
    metadata: dict[str, str] = {}
    files: dict[str | None, str] = {}
    spine, not_text = [], set()
    events = part_events(source, package, root)
    for name, given in ((name, given) for kind, name, given, _ in events if kind == START):
        file, _, place = given.get("href", "").partition("#")
        file = posixpath.normpath(posixpath.join(posixpath.dirname(root), unquote(file)))
        if name == "creator" and "author" in metadata:
            metadata["author"] += f"; {element_text(events)}"
        elif name in _FIELDS:
            metadata.setdefault(_FIELDS[name], element_text(events))
        elif name == "item" and "html" in given.get("media-type", "html"):
            files[given.get("id")] = file
        elif name == "itemref":
            spine.append(given.get("idref"))
        if "nav" in given.get("properties", "").split() or (given.get("type") in _NOT_TEXT and not place):
            not_text.add(file)
    return metadata, {files[key]: files[key] not in not_text for key in spine if key in files}
