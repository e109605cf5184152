"""PDF: the text of the pages, without running heads and page numbers, and with whole words."""

import json
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

from corpora.base import limits
from corpora.base.errors import Problem
from corpora.readers.items import Boilerplate, Item, RawText, ReadOptions, clean_metadata
from corpora.readers.paragraphs import LineBreaks, bounded
from corpora.readers.source import Source

# PDFium joins a line that ends in a hyphen to the next, and leaves one of these in the hyphen's place.
_LINE_END_HYPHEN = re.compile("[\x02\ufffe](?:\r\n)?")
_PAGE_NUMBER = re.compile(r"[-–— ]*(\d{1,4}|[ivx]{1,6})[-–— ]*")
_PREVIEW_PAGES = 12
_NO_VALUE = ("untitled", "anonymous", "unknown")
_REFUSALS = {
    "password": "the PDF is protected by a password. Save a copy without one.",
    "damaged": "the PDF is damaged or incomplete. Save or download it again.",
}


def read_pdf(source: Source, options: ReadOptions) -> Iterator[Item]:
    metadata, *pages = _extract(source)
    if isinstance(metadata, str):
        raise source.unreadable(_REFUSALS[metadata])
    if pictures := [str(number) for number, page in enumerate(pages, 1) if page is None]:
        listed = ", ".join(pictures[:10]) + (" and more" if len(pictures) > 10 else "")
        which = f"no text was found on page {listed}" if any(pages) else "the PDF has no text"
        yield Problem(source.name, f"{which}, as in a scan. Run text recognition (OCR) on it first.")
    lines, heads = _body_and_heads([_LINE_END_HYPHEN.sub("-\n", page).splitlines() for page in pages if page])
    line_breaks = LineBreaks("\n".join(lines), options.language, options.paragraphs or "wrapped")
    source.found["paragraphs"] = line_breaks.style
    left_out = (Boilerplate(paragraph) for head in heads for paragraph in bounded(head))
    fields = clean_metadata(field for field in metadata.items() if field[1].lower() not in _NO_VALUE)
    yield RawText(source.name, fields, chain(line_breaks.paragraphs(lines), left_out))


def _extract(source: Source) -> list[Any]:
    program = Path(__file__).with_name("pdf_pages.py")
    caps = (limits.PDF_MEMORY_BYTES, limits.PDF_PAGE_SECONDS, limits.PDF_SECONDS)
    command = [sys.executable, "-P", str(program), *map(str, caps)]
    values, size = [], 0
    with tempfile.TemporaryFile() as file:
        file.writelines(source.chunks(limits.DOCUMENT_BYTES))
        file.seek(0)
        with subprocess.Popen(
            command, stdin=file, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        ) as child:
            try:
                for line in islice(child.stdout or (), 1 + _PREVIEW_PAGES if source.partial else None):
                    size += len(line)
                    if size > limits.DOCUMENT_BYTES:
                        raise source.too_large()
                    if line.endswith(b"\n"):
                        values.append(json.loads(line))
                if (source.partial and len(values) > _PREVIEW_PAGES) or child.wait() == 0:
                    return values
            finally:
                child.kill()
    raise source.unreadable(
        f"page {max(len(values), 1)} is damaged, or needs too much time or memory. Save the PDF as text."
    )


def _body_and_heads(pages: list[list[str]]) -> tuple[list[str], list[str]]:
    """A line is a running head if it stands at the edge of several pages, apart from its numbers."""

    def edges(lines: list[str]) -> dict[int, str]:
        places = {0, 1, len(lines) - 2, len(lines) - 1} if len(lines) > 4 else {0, len(lines) - 1}
        return {at: re.sub(r"\d+", "0", lines[at]) for at in places if lines}

    pages = [[stripped for line in page if (stripped := line.strip())] for page in pages]
    at_edges = Counter(line for page in pages for line in set(edges(page).values()))
    inside = {line for page in pages for line in page[2:-2]}
    least = 2 if len(pages) < 5 else 3
    body, heads = [], []
    for page in pages:
        furniture = {
            at
            for at, line in edges(page).items()
            if (at in (0, len(page) - 1) and _PAGE_NUMBER.fullmatch(page[at]))
            # A whole sentence that recurs is text.
            or (
                at_edges[line] >= least and page[at] not in inside and line[-1] not in ".!?" and len(page) > 1
            )
        }
        body += [line for at, line in enumerate(page) if at not in furniture]
        heads += [page[at] for at in sorted(furniture)]
    return body, heads
