"""A file's sentences, found without a parser."""

import re
from collections.abc import Iterator
from typing import IO

from corpora.base.errors import Problem, UserError
from corpora.base.spelling import clean
from corpora.readers import streaming
from corpora.readers.archives import unpack
from corpora.readers.formats import read
from corpora.readers.items import RawText, ReadOptions
from corpora.readers.paragraphs import sentences_of


def file_sentences(name: str, file: IO[bytes], language: str, *, by_line: bool) -> Iterator[str]:
    """With `by_line`, an empty line is a sentence too, so that the numbers are those of the lines."""
    options = ReadOptions(language, keep_boilerplate=True)
    for source in unpack(name, file):
        if isinstance(source, Problem):
            raise UserError(str(source))
        if by_line:
            yield from map(clean, streaming.lines(source, options))
            continue
        for item in read(source, options):
            if isinstance(item, Problem):
                raise UserError(str(item))
            if isinstance(item, RawText):
                yield from (sentence for paragraph in item.paragraphs for sentence in sentences_of(paragraph))
            else:
                for block in item.data.decode().split("\n\n"):
                    if forms := re.findall(r"(?m)^\d+\t([^\t]*)", block):
                        yield " ".join(forms)
