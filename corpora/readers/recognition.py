"""Which format a file is in. Plain evidence in the content goes before the suffix."""

import math
import re
from collections.abc import Callable

from corpora.base import limits
from corpora.base.errors import Problem
from corpora.base.tags import UPOS, is_known_tag
from corpora.readers import conll, streaming, subtitles, vertical
from corpora.readers.columns import CONLLU_COLUMNS
from corpora.readers.items import ReadOptions
from corpora.readers.markdown import FRONT_MATTER
from corpora.readers.plain import NUMBERED_SENTENCE
from corpora.readers.source import Source

_IMAGE = "this is an image. Run text recognition (OCR) on it, and add the text."
_OTHER_DOCUMENT = "Collex does not read this kind of document. Save it as DOCX, XLSX, EPUB or plain text."
_NOT_TEXT = "this is not a text file. If it is, save it as plain text in UTF-8, or choose its encoding."
_UNREADABLE_KINDS = {
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP|BM....\0\0\0\0|....ftyp(hei|avif)": _IMAGE,
    rb"ID3[\2-\4]|RIFF....(WAVE|AVI)|OggS\0|fLaC\0|\0...ftyp": "this is a recording. Add its transcript.",
    rb"\xd0\xcf\x11\xe0": "this is an old or password-protected Office file. Save it as DOCX or XLSX.",
    rb"%!PS|(?s:.{60})BOOKMOBI": _OTHER_DOCUMENT,
    rb"7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd": "Collex cannot unpack this. Pack it as .zip, .tar, .gz or .xz.",
}
# Formats that are zip files, with what such a file has near its start.
_PACKAGES = {
    "epub": b"application/epub+zip",
    "odt": b"application/vnd.oasis.opendocument.text",
    "docx": b"word/",
    "xlsx": b"xl/",
}
_MARKDOWN = re.compile(r"\]\(https?://|^```\w*$|\*\*\w[^*\n]*\*\*", re.MULTILINE)
_NOT_TEXT_SUFFIXES = {".css", ".js", ".svg", ".xsd", ".xsl", ".xslt", ".dtd", ".rng", ".sql", ".py", ".sh"}
_LEIPZIG_TABLE = re.compile(r"_\d+[KM]-(words|co_n|co_s|inv_w|inv_so|sources|meta|words_pos_base)\.txt$")
_BINARY = bytes([*range(9), *range(14, 27)])
_JSON_RECORD = re.compile(r'\s*+(\[\s*+)?\{\s*+"[^"\n]*+"\s*:')
_ROOT = re.compile(
    r"\s*+(?:<\?[^>]*+>\s*+|<!--(?s:.*?)-->\s*+)*+<(!doctype\s+)?(?:\w+:)?([\w.]+)", re.IGNORECASE
)
_WORD_ID = re.compile(r"\d+([-.]\d+)?")


def recognise(source: Source, options: ReadOptions, by_suffix: str) -> str | Problem:
    """The key of the file's format, or why it has none."""
    head = source.peek(streaming.SAMPLE_BYTES)
    if not head:
        return Problem(source.name, "the file is empty. Check that it was saved or copied in full.")
    for magic, reason in _UNREADABLE_KINDS.items():
        if re.match(magic, head, re.DOTALL):
            return Problem(source.name, reason)
    # A chosen format is for text files: a folder may hold documents among them.
    if head.startswith(b"%PDF-") or (by_suffix == "pdf" and b"%PDF-" in head[:1024]):
        return "pdf"
    if head.startswith(b"PK\3\4"):
        by_parts = (kind for kind, part in _PACKAGES.items() if part in head)
        kind = by_suffix if by_suffix in _PACKAGES else next(by_parts, options.format)
        return kind if kind in _PACKAGES else Problem(source.name, _OTHER_DOCUMENT)
    if re.match(rb"(\xef\xbb\xbf)?\s*\{\\rtf", head):
        return "rtf"
    if re.match(rb"WARC/\d\.\d+\r?\n", head):
        return "warc"
    if options.format:
        return options.format
    if source.suffix in _NOT_TEXT_SUFFIXES or _LEIPZIG_TABLE.search(source.name):
        return Problem(source.name, "this kind of file holds no running text. If it does, choose its format.")
    sample = streaming.sample(source, options)
    controls = len(data := sample.encode()) - len(data.translate(None, _BINARY))
    if controls > min(20 + len(sample) // 50, 2 + len(sample) // 4):
        return Problem(source.name, _NOT_TEXT)
    return _by_content(source, options, sample, by_suffix) or by_suffix or "text"


def _most(lines: list[str], test: Callable[[str], object], share: float = 0.8) -> bool:
    """Looks no further than to the line that decides it."""
    needed = math.ceil(share * len(lines))
    spare = len(lines) - needed
    for line in lines:
        needed, spare = (needed - 1, spare) if test(line) else (needed, spare - 1)
        if not needed or spare < 0:
            return not needed
    return False


def _by_content(source: Source, options: ReadOptions, sample: str, by_suffix: str) -> str:
    if subtitles.BEGINNING.match(sample) and by_suffix != "csv":
        return "subtitles"
    if by_suffix in ("markdown", "tmx", "xliff"):
        return by_suffix
    if _JSON_RECORD.match(sample):
        return "jsonl"
    lines = [line for line in sample.split("\n") if line.strip()][:1000]
    if header := conll.declared_columns(sample):
        is_standard = tuple(map(str.lower, header)) == CONLLU_COLUMNS
        return "conllu" if is_standard else "conllup"
    rows = [line for line in lines if not line.startswith("#")]
    if kind := _conll_kind(rows, by_suffix):
        return kind
    if by_suffix == "vertical":
        return by_suffix
    tokens = [line for line in lines if "><" in line or "</" in line[1:] or not vertical.TAG.fullmatch(line)]
    if vertical.DECLARED_COLUMNS.search(sample) or _is_vertical(tokens, len(tokens) < len(lines), by_suffix):
        return "vertical"
    if by_suffix in ("", "text") and (
        _most(lines, _is_numbered_sentence)
        or ("-sentences.txt" in source.name and _most(lines, NUMBERED_SENTENCE.match, 0.5))
    ):
        return "leipzig"
    if root := _ROOT.match(sample):
        return _markup_kind(source, options, root[2].lower(), sample, by_suffix)
    if by_suffix in ("", "text") and len(lines) > 1 and "text" in lines[0].lower().split("\t")[1:]:
        return "csv"
    # A text may quote a link or two, so it takes a heading as well.
    is_markdown = FRONT_MATTER.match(sample) or (re.match(r"\s*#+ \w", sample) and _MARKDOWN.search(sample))
    return "markdown" if is_markdown and by_suffix in ("", "text") else ""


def _conll_kind(rows: list[str], by_suffix: str) -> str:
    def is_conllu(line: str) -> bool:
        cells = line.rstrip().split("\t")
        return len(cells) == 10 and bool(_WORD_ID.fullmatch(cells[0].strip())) and not cells[8].isdecimal()

    def is_conll(line: str) -> bool:
        cells = line.split("\t") if "\t" in line else line.split()
        has_id = len(cells) >= 6 and _WORD_ID.fullmatch(cells[0])
        return bool(has_id) and "_" in cells and any(cell.isdecimal() or cell == "_" for cell in cells[2:])

    # A table may have ten columns too, but it has a header.
    if by_suffix == "csv" and not (rows and rows[0].startswith("1\t")):
        return ""
    if _most(rows, is_conllu, 0.5) and (by_suffix == "conllu" or _most(rows, is_conll, 0.5)):
        is_other = (by_suffix == "conllx" and not _most(rows, _has_upos)) or _most(
            rows, _has_unknown_tags, 0.5
        )
        return "conllx" if is_other else "conllu"
    return "conllx" if _most(rows, is_conll) and not any(map(vertical.TAG.fullmatch, rows)) else ""


def _has_upos(line: str) -> bool:
    return "".join(line.split("\t")[3:4]) in (*UPOS, "_")


def _has_unknown_tags(line: str) -> bool:
    tags = [tag for tag in line.split("\t")[3:5] if tag.strip() not in ("", "_")]
    return bool(tags) and not any(map(is_known_tag, tags))


def _is_numbered_sentence(line: str) -> bool:
    numbered = NUMBERED_SENTENCE.match(line)
    return bool(numbered and "\t" not in numbered[2] and (" " in numbered[2] or "。" in numbered[2]))


def _is_vertical(tokens: list[str], has_tags: bool, by_suffix: str) -> bool:
    def is_token(line: str) -> bool:
        return " " not in line.strip() and "</" not in line and len(line.partition("\t")[0]) < 30

    def is_tagged(line: str) -> bool:
        return any(not cell.islower() and is_known_tag(cell) for cell in line.split("\t")[1:5])

    if by_suffix not in ("", "text", "xml", "csv", "conllu") or not _most(tokens, is_token):
        return False
    return _most(tokens, is_tagged, 0.6) or (has_tags and (len(tokens) > 5 or "\t" in tokens[0]))


def _markup_kind(source: Source, options: ReadOptions, root: str, sample: str, by_suffix: str) -> str:
    if root in ("html", "head") or by_suffix == "html":
        return "html"
    if root in ("mediawiki", "tmx", "xliff"):
        return root
    if root == "bncdoc":
        return "bnc"
    is_declared = sample.lstrip().startswith("<?xml")
    if not (by_suffix == "xml" or is_declared or root in ("tei", "teicorpus", "doc", "corpus")):
        return "html" if root in ("p", "div", "body", "h1") and f"</{root}>" in sample else ""
    # A header can be long, so look further than the sample.
    body = streaming.sample(source, options, limits.MB).rpartition("</teiHeader>")[2][
        : streaming.SAMPLE_BYTES
    ]
    tokens = len(re.findall(r"<(?:\w+:)?w(?:\s[^<>]*)?(?<!/)>", body))
    return "tei" if 3 * tokens > len(re.sub(r"<[^<>]*>", " ", body).split()) else "xml"
