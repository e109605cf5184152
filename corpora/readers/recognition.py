"""Which format a file is in. Plain evidence in the content goes before the suffix."""

import re

from corpora.errors import Problem
from corpora.readers import decoding
from corpora.readers.items import ReadOptions
from corpora.readers.source import Source

_JSON_RECORD = re.compile(r'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:')


def recognise(source: Source, options: ReadOptions, by_suffix: str) -> str | Problem:
    """The key of the file's format, or why it has none."""
    if not source.peek(1):
        return Problem(source.name, "the file is empty. Check that it was saved or copied in full.")
    if options.format:
        return options.format
    sample = decoding.sample(source, options)
    if re.search(r"^1\t([^\t\n]*\t){8}", sample, re.MULTILINE):
        return "conllu"
    return "jsonl" if _JSON_RECORD.match(sample) else by_suffix or "text"
