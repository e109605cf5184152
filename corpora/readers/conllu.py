"""CoNLL-U, passed on in large blocks without a look at each line."""

import re
from collections.abc import Iterator

from corpora.base import limits
from corpora.readers import streaming
from corpora.readers.items import Conllu, Item, ReadOptions
from corpora.readers.source import Source

BLOCK_BYTES = 8 * limits.MB

_TAG_OR_HEAD = re.compile(rb"^\d+\t[^\t\n]*\t[^\t\n]*\t(?!_\t_\t[^\t\n]*\t_\t)", re.MULTILINE)


def read_conllu(source: Source, options: ReadOptions) -> Iterator[Item]:
    for data, first_line in sentence_blocks(source, options, BLOCK_BYTES):
        yield Conllu(data, first_line, needs_parsing=not _TAG_OR_HEAD.search(data))


def sentence_blocks(source: Source, options: ReadOptions, least: int) -> Iterator[tuple[bytes, int]]:
    """Blocks of whole sentences and about `least` bytes, each with the number of its first line."""
    pending: list[bytes | memoryview] = []
    size, first_line = 0, 1
    for chunk in streaming.utf8_chunks(source, options):
        size += len(chunk)
        end = _last_sentence_start(chunk) if size >= least else 0
        if not end and size > limits.LINE_BYTES:
            raise source.unreadable(
                "no sentence ends here or anywhere near. Put a blank line after each, or check the format.",
                source.line,
            )
        if not end:
            pending.append(chunk)
            continue
        yield b"".join([*pending, memoryview(chunk)[:end]]), first_line
        first_line = source.line + streaming.count_lines(chunk) - chunk.count(b"\n", end)
        pending, size = [chunk[end:]], len(chunk) - end
    data = b"".join(pending)
    if source.partial:
        data = data[: _last_sentence_start(data)]
    if data and not data.isspace():
        yield (data if data.endswith(b"\n") else data + b"\n"), first_line


def _last_sentence_start(data: bytes) -> int:
    if (blank := data.rfind(b"\n\n")) >= 0:
        return blank + 2
    # Without blank lines: before the last first word, and the comments and range that lead up to it.
    start = data.rfind(b"\n1\t") + 1
    while start:
        previous = data.rfind(b"\n", 0, start - 1) + 1
        if previous and not data.startswith((b"#", b"1-", b"0."), previous):
            break
        start = previous
    return start
