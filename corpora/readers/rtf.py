"""Rich Text Format, with its footnotes, and without hidden or deleted text."""

import re
from collections.abc import Iterator

from corpora.base import limits
from corpora.readers.items import Item, RawText, ReadOptions, clean_metadata
from corpora.readers.paragraphs import text_paragraphs
from corpora.readers.source import Source

_PICTURE_DATA = re.compile(rb"(?:[0-9a-fA-F]{64,}+\s*+)++")
# Groups that striprtf would drop, or read as text.
_GROUP = re.compile(
    r"\{(?:\\\*)?(?:\\[a-z]+-?\d* ?)*?\\(fonttbl|footnote|title|author|deleted|v)(?![a-z\d]) ?"
)
_FONT = re.compile(r"\\f\d+(?=[^;]{0,200}?(\\fcharset\d{1,3}))")
_BRACE = re.compile(r"\\.|[{}]", re.DOTALL)
_ESCAPE = re.compile(r"\\(?:(?P<cell>(?:nest)?cell\b)|(?P<field>fldinst(?=\{))|.)|(?P<byte>[\x80-\xff])")


def read_rtf(source: Source, options: ReadOptions) -> Iterator[Item]:
    data = _PICTURE_DATA.sub(b"", b"".join(source.chunks(limits.DOCUMENT_BYTES)))
    if len(data) > limits.MARKUP_BYTES:
        raise source.too_large(limits.MARKUP_BYTES)
    body, groups = _without_groups(_ESCAPE.sub(_plainer, data.decode("latin-1")))
    notes = "".join(f"{{\\par {text}}}" for name, text in groups if name == "footnote")
    code_page = "".join(re.findall(r"\\ansicpg\d+ ?", body[:1000]))
    # A font may have a code page of its own. striprtf is slow on a table of fonts that has anything else.
    tables = (text for name, text in groups if name == "fonttbl")
    fonts = "".join(f"{font[0]}{font[1]} x;" for table in tables for font in _FONT.finditer(table))
    body = body.replace("{}", f"{{\\fonttbl{fonts}}}", 1)
    fields = [(name, text) for name, text in groups if name in ("title", "author")]
    metadata = clean_metadata((name, _text(source, f"{{{code_page} {text}}}")) for name, text in fields[:2])
    text = _text(source, body.rstrip("\0 \r\n").removesuffix("}") + notes + "}")
    blocks = (line.lstrip("•· \t") for line in text.splitlines())
    yield RawText(
        source.name, metadata, [each for block in blocks for each in text_paragraphs(block, options)]
    )


def _plainer(escape: re.Match[str]) -> str:
    """Or striprtf would put a bar after a cell, and its address after a link, and misread bare bytes."""
    if escape["byte"]:
        return f"\\'{ord(escape['byte']):02x}"
    return "\\par " if escape["cell"] else "\\fldinst " if escape["field"] else escape[0]


def _without_groups(rtf: str) -> tuple[str, list[tuple[str, str]]]:
    """The rest, and each group's name and content."""
    kept, groups, at = [], [], 0
    while group := _GROUP.search(rtf, at):
        depth, end = 1, len(rtf)
        for brace in _BRACE.finditer(rtf, group.end()):
            depth += (brace[0] == "{") - (brace[0] == "}")
            if not depth:
                end = brace.start()
                break
        kept.append(rtf[at : group.start()])
        groups.append((group[1], rtf[group.end() : end]))
        at = end + 1
    return "{}".join([*kept, rtf[at:]]), groups


def _text(source: Source, rtf: str) -> str:
    from striprtf.striprtf import rtf_to_text

    try:
        text = rtf_to_text(rtf, errors="ignore")
    except (ValueError, TypeError, LookupError, OverflowError) as error:
        raise source.unreadable("the document is damaged. Open it and save it again, or as DOCX.") from error
    # RTF writes a rare character in two halves.
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
