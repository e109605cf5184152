"""Project Gutenberg's e-books, which have a header before the text and a licence after it."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from operator import itemgetter

from corpora.readers.items import Boilerplate

START = re.compile(
    r"\*{3} ?START OF (?:THE|THIS)\b[A-Z ]{1,20}PROJECT GUTENBERG|\*END\*? ?THE SMALL PRINT", re.IGNORECASE
)
_END = re.compile(r"\s*(?:\*{3} ?)?END OF (?:THE |THIS )?(?:COPYRIGHTED )?PROJECT GUTENBERG", re.IGNORECASE)
_FIELD = re.compile(r"(?m)^ *(Title|Author|Translator) ?: *(\S.*(?:\n {4,}\S.*)*)")
_NEXT_FIELD = re.compile(r" (?=(?:Author|Translator|Editor|Illustrator|Release [Dd]ate|Language) ?: )")
# What the transcribers have added to the text.
_ADDED = re.compile(r"\[Illustration\b.*\]$|\[?Transcriber['’]s [Nn]ote")
_CREDITS = re.compile(r"(?:Produced|E-?text prepared|Transcribed) (?:by|from) ")
_DASH = re.compile(r"(?<!-)--(?!-)")
_HEADER_PARAGRAPHS = 200


def header_fields(header: str) -> dict[str, str]:
    return {name.lower(): value for name, value in _FIELD.findall(_NEXT_FIELD.sub("\n", header))}


def _in_text(lines: Iterable[str]) -> Iterator[tuple[str, bool]]:
    """Each line or paragraph, and whether it stands between the marks. Books may be joined in one file."""
    inside = in_mark = False
    for line in lines:
        inside = inside and not _END.match(line)
        in_mark = in_mark and bool(line.strip())
        yield line, inside and not in_mark
        # A long title takes the mark into a second line.
        if in_mark or (not inside and START.search(line)):
            inside, in_mark = True, not in_mark and not line.rstrip().endswith("*")


def book(lines: Iterable[str], paragraphs_of: Callable[[Iterable[str]], Iterator[str]]) -> Iterator[str]:
    for is_text, run in groupby(_in_text(lines), itemgetter(1)):
        for number, paragraph in enumerate(paragraphs_of(line for line, _ in run)):
            if not is_text or _ADDED.match(paragraph) or (number == 0 and _CREDITS.match(paragraph)):
                yield Boilerplate(paragraph)
            else:
                yield type(paragraph)(_DASH.sub("—", paragraph))


def without_licence(paragraphs: list[str], metadata: dict[str, str]) -> list[str]:
    """For a book in HTML or EPUB. Its header's fields go into `metadata`."""
    starts = (at for at, paragraph in enumerate(paragraphs[:_HEADER_PARAGRAPHS]) if START.search(paragraph))
    if (start := next(starts, None)) is None:
        return paragraphs
    metadata |= header_fields("\n".join(paragraphs[:start]))
    return list(book(paragraphs, iter))
