"""One file of an upload, as a stream that can be looked into before it is read."""

import io
import re
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePosixPath
from typing import IO, Any

from corpora.base import limits
from corpora.readers.items import Unreadable, size_in_words

# Small enough to stay in the processor's cache while it is checked.
CHUNK_BYTES = 256 * 1024

_PASSAGES_KEPT = 30
# Where a script has no spaces, each character counts.
_WORD = re.compile(r"[\u3040-\u9fff]|[^\s\u3040-\u9fff]+")


def count_words(text: str) -> int:
    return len(_WORD.findall(text))


@dataclass
class LeftOut:
    """A file's boilerplate: how many words it has, and its first paragraphs."""

    words: int = 0
    paragraphs: list[str] = field(default_factory=list)

    def add(self, paragraph: str) -> None:
        self.words += count_words(paragraph)
        if len(self.paragraphs) < _PASSAGES_KEPT and paragraph not in self.paragraphs:
            self.paragraphs.append(str(paragraph))


@dataclass
class Source:
    """A forward-only stream with a name. It is valid until `unpack` gives the next one."""

    name: str
    stream: Callable[[int], bytes]
    metadata: dict[str, str] = field(default_factory=dict)
    # The name without its packing: news.conllu for news.conllu.gz.
    inner_name: str = ""
    # Set for a preview, where the stream may stop in the middle of anything.
    partial: bool = False
    # The read options that were found out so far.
    found: dict[str, Any] = field(default_factory=dict)
    # Of a file with several languages: those met so far, and its first segments in each.
    languages: dict[str, None] = field(default_factory=dict)
    segments: list[dict[str, str]] = field(default_factory=list)
    left_out: LeftOut = field(default_factory=LeftOut)
    # The line at which the latest decoded chunk starts.
    line: int = 1
    bytes_read: int = 0
    words: int = 0  # counted only where there is a size to stop at
    _ahead: bytes = b""

    @cached_property
    def suffix(self) -> str:
        return PurePosixPath(self.inner_name or self.name).suffix.lower()

    def peek(self, size: int) -> bytes:
        """The next bytes, which stay unread. Fewer than `size` only at the end."""
        parts, missing = [self._ahead] if self._ahead else [], size - len(self._ahead)
        while missing > 0 and (more := self.stream(missing)):
            parts.append(more)
            missing -= len(more)
        self._ahead = b"".join(parts)
        return self._ahead[:size]

    def read(self, size: int) -> bytes:
        data = self.peek(size)
        self._ahead = self._ahead[size:]
        self.bytes_read += len(data)
        return data

    def chunks(self, limit: int | None = None) -> Iterator[bytes]:
        total = 0
        while chunk := self.read(CHUNK_BYTES):
            total += len(chunk)
            if limit is not None and total > limit:
                raise self.too_large(limit)
            yield chunk

    @contextmanager
    def seekable(self, limit: int | None = None) -> Iterator[IO[bytes]]:
        """The rest as a temporary file, for formats whose table of contents is at the end."""
        small = len(self.peek(CHUNK_BYTES)) < CHUNK_BYTES
        with io.BytesIO() if small else tempfile.TemporaryFile() as file:
            file.writelines(self.chunks(limit))
            file.seek(0)
            yield file

    def unreadable(self, message: str, line: int | None = None) -> Unreadable:
        return Unreadable(self.name, message, line)

    def too_large(self, limit: int = limits.DOCUMENT_BYTES) -> Unreadable:
        return self.unreadable(
            f"a document of this kind may hold at most {size_in_words(limit)}. "
            "Split it, or save it as plain text."
        )
