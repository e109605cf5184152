"""Bytes in any encoding become UTF-8 with LF, for every reader of a text-based format."""

import codecs
from collections.abc import Iterator
from contextlib import suppress

from corpora.base import limits
from corpora.readers.items import ReadOptions, size_in_words
from corpora.readers.source import CHUNK_BYTES, Source

SAMPLE_BYTES = 64 * 1024

# Left to itself, charset-normalizer confuses neighbouring code pages in short texts.
_LEGACY_ENCODINGS = {
    language: encodings.split()
    for languages, encodings in {
        "cs hr hsb hu pl ro sk sl sq bs": "cp1250 iso8859_2",
        "be bg kk ky mk ru orv bxr myv": "cp1251 koi8_r cp866",
        "uk": "cp1251 koi8_u",
        "sr": "cp1250 cp1251",
        "el grc": "cp1253 iso8859_7",
        "tr az kmr": "cp1254",
        "he hbo": "cp1255",
        "ar fa ur": "cp1256",
        "et lt lv": "cp1257",
        "vi": "cp1258",
        "th": "cp874",
        "ja": "cp932 euc_jp",
        "ko": "cp949",
        "zh lzh": "gb18030 big5",
    }.items()
    for language in languages.split()
}
_WIDE_ENCODINGS = ["utf_16", "utf_16_le", "utf_16_be", "utf_32", "utf_32_le", "utf_32_be"]
_WIDE_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)


def _is_utf8(sample: bytes) -> bool:
    """UTF-8 with a stray byte must fail at that byte, not pass as a code page with every accent garbled."""
    text, whole = codecs.utf_8_decode(sample, "ignore")
    valid = len(text.encode())
    return sample.isascii() or valid - len(text) >= max(whole - valid, 1)


def _code_pages(head: bytes, language: str) -> list[str]:
    """The one that XML or HTML declares, else the language's. Latin-1 is often a mere default."""
    from charset_normalizer import constant, utils

    declared = utils.any_specified_encoding(head, 4096) if head.lstrip().startswith(b"<") else None
    if declared in constant.IANA_SUPPORTED and not declared.startswith(("utf", "ascii", "latin_1")):
        return [declared]
    return _LEGACY_ENCODINGS.get(language.split("-")[0], ["cp1252"])


def _encoding(head: bytes, sample: bytes, options: ReadOptions) -> str:
    # Almost any bytes are valid UTF-16, so it is plausible only with a mark or many NULs.
    is_wide = sample.startswith(_WIDE_MARKS) or (0 in sample and sample.count(0) > 2 + len(sample) // 10)
    if options.encoding or (not is_wide and _is_utf8(sample)):
        return options.encoding or "utf_8"
    from charset_normalizer import from_bytes

    plausible = [*_WIDE_ENCODINGS, "utf_8"] if is_wide else _code_pages(head, options.language)
    # Not in the middle of a character.
    end = len(sample) if is_wide else sample.rfind(b"\n") + 1 or len(sample)
    match = from_bytes(sample[:end], cp_isolation=plausible, threshold=1.0).best()
    return match.encoding if match else plausible[0]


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
        text = _decoder(source, _encoding(head, head, options), "replace").decode(head)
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


def _transcoded(source: Source, options: ReadOptions) -> Iterator[bytes | UnicodeError]:
    """UTF-8 up to the first undecodable byte, and then the error."""
    source.found["encoding"] = "utf-8"
    start = source.peek(CHUNK_BYTES)
    # Plain ASCII says nothing about the encoding, so the choice waits for the first other byte.
    while not options.encoding and (head := source.peek(CHUNK_BYTES)).isascii() and b"\0" not in head:
        if not head:
            return
        yield source.read(CHUNK_BYTES)
    encoding = _encoding(start, source.peek(2 * CHUNK_BYTES), options)
    decoder = _decoder(source, encoding)
    source.found["encoding"] = name = codecs.lookup(encoding).name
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
