"""Plain text, and the Leipzig collections' files of numbered sentences."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from corpora.base import limits
from corpora.base.errors import Problem
from corpora.base.spelling import clean
from corpora.readers import gutenberg, streaming
from corpora.readers.items import Item, RawText, ReadOptions, clean_metadata, clean_name
from corpora.readers.paragraphs import LineBreaks, bounded, cut_point
from corpora.readers.source import Source

NUMBERED_SENTENCE = re.compile(r"\s*(\d+)\t(.*)")
# Plain text has _these_ for italics.
_EMPHASIS = re.compile(r"(?<![\w/@#])_(?=[^_]?[^\W_])([^_]+)(?<! )_(?![\w/])")


def read_text(source: Source, options: ReadOptions) -> Iterator[Item]:
    chunks = (chunk.decode() for chunk in streaming.utf8_chunks(source, options))
    start = next(chunks, "")
    line_breaks = LineBreaks(start, options.language, options.paragraphs)
    source.found["paragraphs"] = line_breaks.style
    lines = _lines(chain([start], chunks))

    def paragraphs(lines: Iterable[str]) -> Iterator[str]:
        for paragraph in line_breaks.paragraphs(lines):
            yield clean(_EMPHASIS.sub(r"\1", paragraph)) if "_" in paragraph else paragraph

    if "*" in start and (mark := gutenberg.START.search(start, endpos=streaming.SAMPLE_BYTES)):
        metadata = clean_metadata(gutenberg.header_fields(start[: mark.start()]).items())
        yield RawText(source.name, metadata, gutenberg.book(lines, paragraphs))
    else:
        yield RawText(source.name, {}, paragraphs(lines))


def _lines(chunks: Iterable[str]) -> Iterator[str]:
    """Lines, with those that never end cut where a paragraph would be cut anyway."""
    rest = ""
    for chunk in chunks:
        lines, _, rest = (rest + chunk).rpartition("\n")
        if _:
            yield from (lines + "\n").splitlines()
        if len(rest) > limits.MB:
            start = len(rest) - limits.PARAGRAPH_CHARACTERS
            end = start + cut_point(re.sub(r"\s", " ", rest[start:]))
            yield from rest[:end].splitlines()
            rest = rest[end:]
    yield from rest.splitlines()


def read_leipzig(source: Source, options: ReadOptions) -> Iterator[Item]:
    """Each sentence is a text: they are sorted, so a neighbour is neither context nor the same source."""
    for number, line in enumerate(streaming.lines(source, options), 1):
        if sentence := NUMBERED_SENTENCE.match(line):
            yield RawText(clean_name(f"{source.name}#{sentence[1]}"), {}, bounded(sentence[2]))
        elif line.strip():
            yield Problem(source.name, "expected a number, a tab and a sentence. Correct the line.", number)
