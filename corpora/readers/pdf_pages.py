"""A program that prints a PDF's text, one JSON value per page. The PDF is its standard input.

PDFium is not safe in threads, and a small file can make it use any amount of memory and time.
So it runs in a process of its own, under limits. The arguments are bytes of memory, seconds per page
and seconds in all.
"""

import json
import re
import resource
import signal
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from statistics import median
from typing import Any, NamedTuple

# PDFium joins a line that ends in a hyphen to the next, and leaves one of these in the hyphen's place.
_WORD = re.compile("[^\\s\x02\ufffe]+[\x02\ufffe]?")
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
# The lines of a column have at least so many characters. A table's cells have fewer, and are read by row.
_COLUMN_CHARACTERS = 18


class Piece(NamedTuple):
    """Words on one line, with no wide gap among them. `start` and `end` grow in the direction of reading."""

    text: str
    start: float
    end: float
    top: float
    height: float


def _pieces(page: Any, text: str) -> Iterator[Piece]:
    from pypdfium2.raw import FS_RECTF, FPDFText_GetCharIndexFromTextIndex, FPDFText_GetLooseCharBox

    direction = -1 if 3 * len(_RIGHT_TO_LEFT.findall(text)) > len(text) else 1
    first, last, handle = FS_RECTF(), FS_RECTF(), page.raw
    piece = None
    # PDFium counts in UTF-16, where a rare character takes two places.
    for word in _WORD.finditer(re.sub("[\U00010000-\U0010ffff]", "\\g<0>\0", text)):
        FPDFText_GetLooseCharBox(handle, FPDFText_GetCharIndexFromTextIndex(handle, word.start()), first)
        FPDFText_GetLooseCharBox(handle, FPDFText_GetCharIndexFromTextIndex(handle, word.end() - 1), last)
        start, *_, end = sorted(direction * x for x in (first.left, first.right, last.left, last.right))
        if piece and abs(first.top - piece.top) < 0.6 * piece.height > start - piece.end > -piece.height:
            piece = Piece(f"{piece.text} {word[0]}", piece.start, end, piece.top, piece.height)
            continue
        if piece:
            yield piece
        piece = Piece(word[0], start, end, first.top, first.top - first.bottom)
    if piece:
        yield piece


def by_column(pieces: list[Piece]) -> list[Piece]:
    """Most PDFs store one column after the other. Where one goes across them line by line, this sorts it."""
    edges = Counter(round(piece.start) for piece in pieces)
    for edge in sorted(edge for edge, count in edges.items() if count > 1)[1:]:
        pieces = [piece for band in _bands(pieces, edge - 1) for piece in _untangled(band, edge - 1)]
    return pieces


def _bands(pieces: list[Piece], edge: float) -> Iterator[list[Piece]]:
    """A line across the edge, such as a heading, ends the columns above it. So does a blank stretch."""
    band = pieces[:1]
    for before, piece in pairwise(pieces):
        is_across = before.start < edge < before.end or piece.start < edge < piece.end
        if is_across or min(each.top for each in band[-3:]) - piece.top > 3.5 * piece.height:
            yield band
            band = []
        band.append(piece)
    yield band


def _untangled(band: list[Piece], edge: float) -> list[Piece]:
    columns = (
        [piece for piece in band if piece.start < edge],
        [piece for piece in band if piece.start >= edge],
    )
    crossings = sum((one.start < edge) != (other.start < edge) for one, other in pairwise(band))
    if crossings < max(3, min(map(len, columns))):
        return band
    is_prose = all(
        median(len(piece.text.encode()) for piece in each) >= _COLUMN_CHARACTERS for each in columns
    )
    return columns[0] + columns[1] if is_prose else band


def _page_text(page: Any) -> str:
    text = page.get_text_range()
    pieces = list(_pieces(page, text))
    if (ordered := by_column(pieces)) == pieces:
        return text
    ends = [" " if abs(one.top - other.top) < one.height / 2 else "\r\n" for one, other in pairwise(ordered)]
    return "".join(piece.text + end for piece, end in zip(ordered, [*ends, ""], strict=True)).replace(
        "\0", ""
    )


def main() -> None:
    memory, seconds, all_seconds = map(int, sys.argv[1:])
    # pypdfium2 would import NumPy, which takes longer than most files do.
    sys.modules["numpy"] = None  # type: ignore[assignment]
    import pypdfium2

    with suppress(ValueError, OSError):  # macOS does not have this limit.
        resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    signal.setitimer(signal.ITIMER_PROF, all_seconds)
    signal.alarm(seconds)
    try:
        document = pypdfium2.PdfDocument(sys.stdin.buffer)
    except pypdfium2.PdfiumError as error:
        print(json.dumps("password" if "password" in str(error).lower() else "damaged"))
        return
    print(json.dumps({key.lower(): document.get_metadata_value(key) for key in ("Title", "Author")}))
    for number in range(len(document)):
        signal.alarm(seconds)
        page = document[number]
        text = _page_text(page.get_textpage())
        is_picture = not text.strip() and next(page.get_objects(), None) is not None
        page.close()
        # Waiting for the reader to take the page does not count.
        signal.alarm(0)
        print(json.dumps(None if is_picture else text))


if __name__ == "__main__":
    main()
