"""A text file of any size, piece by piece, as UTF-8 with LF."""

import codecs
from collections.abc import Iterator
from contextlib import suppress

from corpora.base import limits
from corpora.readers.decoding import likely_encoding
from corpora.readers.items import ReadOptions, size_in_words
from corpora.readers.source import CHUNK_BYTES, Source

SAMPLE_BYTES = 64 * 1024


def _encoding(data: bytes, size: int, options: ReadOptions) -> str:
    """`size` bytes were asked for. If all came, the file goes on, perhaps in the middle of a character."""
    if len(data) >= size:
        # In no encoding does a character go on after such a byte, at such a place.
        data = data[: next((end for end in range(len(data) // 4 * 4, 0, -4) if data[end - 1] < 0x30), 0)]
    return options.encoding or likely_encoding(data or b" ", options.language)


def _decoder(source: Source, encoding: str, errors: str = "strict") -> codecs.IncrementalDecoder:
    try:
        "a".encode(encoding)  # Refuses codecs such as base64, which are not for text.
        return codecs.getincrementaldecoder(encoding)(errors)
    except (LookupError, ValueError):
        raise source.unreadable(
            f"“{encoding}” is not an encoding. Use a name such as utf-8, utf-16 or windows-1252."
        ) from None


def sample(source: Source, options: ReadOptions, size: int = SAMPLE_BYTES) -> str:
    """The start of the file, to recognise its layout by. The source stays unread."""
    head = source.peek(size)
    try:
        text = _decoder(source, _encoding(head, size, options), "replace").decode(head)
    except UnicodeError:
        text = head.decode(errors="replace")
    text = _unix_lines(text.replace("\ufeff", "").encode(errors="ignore")).decode()
    return text if len(head) < size else text[: text.rfind("\n") + 1 or None]


def utf8_chunks(source: Source, options: ReadOptions) -> Iterator[bytes]:
    """The file as valid UTF-8 with LF, without a byte order mark, cut between characters."""
    line, held = 1, b""
    for chunk in _transcoded(source, options):
        if isinstance(chunk, UnicodeError):
            raise source.unreadable(
                f"this line is not valid {source.found['encoding']}. "
                "Choose the file's encoding, or save the file as UTF-8.",
                line,
            )
        chunk, held = held + chunk.removeprefix(codecs.BOM_UTF8), b""
        if b"\r" in chunk:
            # The rest of this line end may be in the next chunk.
            end = max(len(chunk.rstrip(b"\r")), len(chunk) - 2)
            chunk, held = _unix_lines(chunk[:end]), chunk[end:]
        source.line = line
        line += count_lines(chunk)
        if chunk:
            yield chunk
    if held:
        source.line = line
        yield b"\n"


def _unix_lines(data: bytes) -> bytes:
    # Programs on Windows that write CRLF in text mode end their lines with CR CR LF.
    for line_end in (b"\r\n", b"\r\n", b"\r"):
        data = data.replace(line_end, b"\n") if b"\r" in data else data
    return data


def count_lines(data: bytes) -> int:
    if len(data) < CHUNK_BYTES // 2:
        return data.count(b"\n")
    import numpy as np  # Several times as fast as bytes.count.

    return int(np.count_nonzero(np.frombuffer(data, np.uint8) == 10))


def _refuse_damaged_utf8(source: Source, data: bytes, line: int) -> None:
    """UTF-8 with a stray byte fits a code page too, in which all its other letters would be garbled."""
    text = codecs.utf_8_decode(data, "replace")[0]
    stray = text.count("\ufffd")
    if 0 < stray <= len(text) - len(text.encode("ascii", "ignore")) - stray:
        source.found["encoding"] = "utf-8"
        raise source.unreadable(
            "the file is in UTF-8, but this line is not. Retype its odd characters, or choose an encoding.",
            line + text.count("\n", 0, text.index("\ufffd")),
        )


def _transcoded(source: Source, options: ReadOptions) -> Iterator[bytes | UnicodeError]:
    """UTF-8 up to the first undecodable byte, and then the error."""
    source.found["encoding"] = "utf-8"
    start, line = source.peek(4096), 1
    # Plain ASCII says nothing about the encoding, so the choice waits for the first other byte.
    while not options.encoding and (head := source.peek(CHUNK_BYTES)).isascii() and b"\0" not in head:
        if not head:
            return
        line += count_lines(head)
        yield source.read(CHUNK_BYTES)
    ahead = source.peek(2 * CHUNK_BYTES)
    # The file's start may declare it.
    encoding = _encoding(ahead if ahead.startswith(start) else start + ahead, 2 * CHUNK_BYTES, options)
    decoder = _decoder(source, encoding)
    source.found["encoding"] = name = codecs.lookup(encoding).name
    if not options.encoding and not name.startswith("utf"):
        _refuse_damaged_utf8(source, ahead, line)
    while True:
        chunk = source.read(CHUNK_BYTES)
        state = decoder.getstate()
        try:
            text = decoder.decode(chunk, final=not chunk and not source.partial)
            if name == "utf-8":
                whole = state[0] + chunk
                yield whole[: len(whole) - len(decoder.getstate()[0])]
            else:
                yield text.encode(errors="ignore")
        except UnicodeError as error:
            decoder = _decoder(source, encoding, "ignore")
            with suppress(UnicodeError):
                decoder.setstate(state)
                yield decoder.decode(chunk[: getattr(error, "start", 0)]).encode(errors="ignore")
            yield error
        if not chunk:
            return


def whole(source: Source, options: ReadOptions, limit: int) -> str:
    """For formats that cannot be read in pieces."""
    data = bytearray()
    for chunk in utf8_chunks(source, options):
        data += chunk
        if len(data) > limit:
            raise source.too_large(limit)
    return data.decode()


def whole_lines(source: Source, options: ReadOptions) -> Iterator[bytes]:
    """The file in blocks that each end with a line feed."""
    pending: list[bytes] = []
    size = 0
    for chunk in utf8_chunks(source, options):
        end = chunk.rfind(b"\n") + 1
        if size + (chunk.find(b"\n") if end else len(chunk)) > limits.LINE_BYTES:
            raise source.unreadable(
                f"a line may have at most {size_in_words(limits.LINE_BYTES)}. Check the format.", source.line
            )
        if end:
            yield b"".join([*pending, memoryview(chunk)[:end]])
            pending, size = [], 0
        pending.append(chunk[end:])
        size += len(chunk) - end
    if size and not source.partial:
        yield b"".join([*pending, b"\n"])


def lines(source: Source, options: ReadOptions) -> Iterator[str]:
    """The file's lines, without their ends."""
    for block in whole_lines(source, options):
        # Files joined end to end have byte order marks in the middle.
        yield from block.decode().replace("\ufeff", "").split("\n")[:-1]
