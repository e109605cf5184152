"""Vertical text, one word per line, as Sketch Engine, CWB, Korp and TreeTagger write it."""

import html
import re
from collections.abc import Iterator
from html.entities import html5

import numpy as np
import pyarrow.compute as pc

from corpora.base.arrays import Array, pick, to_numpy
from corpora.readers import streaming
from corpora.readers.cells import (
    FORM,
    HEAD,
    ID,
    MISC,
    XPOS,
    Lines,
    Words,
    is_one_of,
    lengths_of,
    measured,
    rewritten,
)
from corpora.readers.columns import settle_columns
from corpora.readers.items import Item, ReadOptions, clean_name
from corpora.readers.sentences import (
    BREAK,
    CLOSE,
    GLUE,
    OPEN,
    OTHER,
    STOPS,
    TEXT_TAG,
    WORD,
    Sentences,
    find_sentences,
)
from corpora.readers.source import Source
from corpora.readers.treebank import BAD_HEAD, BLOCK_BYTES, NO_HEAD, NO_SPACE, Treebank, heading_comments

# A line is a tag only if it is one whole tag, without a tab: "<" is also a word.
TAG = re.compile(r"\s*<(?:(/?)([A-Za-z_][\w.:-]*+)([^\t]*)|[?!][^\t]*)>\s*")
DECLARED_COLUMNS = re.compile(r"<!--\s*#vrt positional-attributes:([^>\n]*)-->")
_ATTRIBUTE = re.compile(r"""(?<![\w.:-])([\w.:-]++)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"']+))""")
_ENTITY = re.compile(r"&(#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|\w{2,10});")
_TEXTS = frozenset({"doc", "text", "document", "article", "file", "bncdoc"})
_SENTENCES = frozenset({"s", "sentence", "sent"})
_BREAKS = frozenset({"p", "paragraph", "head", "heading", "title", "u", "div", "li", "item"})
_CLOSERS = ("”", "’", "''", ")", "]", "」", *STOPS)


def _unescape(text: str) -> str:
    """Only whole entities: html.unescape would also change “R&copy” and “&notes”."""

    def character(entity: re.Match[str]) -> str:
        found = html.unescape(entity[0]) if entity[1][0] == "#" else html5.get(f"{entity[1]};", entity[0])
        return " " if found.isspace() else found

    return _ENTITY.sub(character, text) if "&" in text else text


def read_vertical(source: Source, options: ReadOptions) -> Iterator[Item]:
    sample = streaming.sample(source, options)
    tokens = [
        line for line in sample.split("\n") if line.strip() and not ("<" in line and TAG.fullmatch(line))
    ]
    # Typed by hand or pasted, the columns may be divided by spaces.
    has_tabs = any("\t" in line.strip() for line in tokens)
    spaced = not has_tabs and 2 * sum(" " in line.strip() for line in tokens) > len(tokens)
    separator = None if spaced else "\t"
    header = DECLARED_COLUMNS.search(sample)
    rows = [line.rstrip().split(separator) for line in _unescape("\n".join(tokens)).split("\n") if tokens]
    columns = settle_columns(source, options, header[1].split() if header else (), rows)
    reader = _Reader(Treebank(source, options.keep_tags), columns, separator)

    blocks: list[bytes] = []
    size = 0
    for block in streaming.whole_lines(source, options):
        blocks.append(block)
        size += len(block)
        if size >= BLOCK_BYTES:
            yield from reader.read(b"".join(blocks), is_last=False)
            blocks, size = [], 0
    yield from reader.read(b"".join(blocks), is_last=not source.partial)


def _kind(line: str) -> int:
    if not (tag := TAG.fullmatch(line)):
        return WORD
    name = (tag[2] or "").lower()
    if name in _SENTENCES:
        return CLOSE if tag[1] or tag[3].endswith("/") else OPEN
    # A heading or title may also be marked inside a sentence.
    return TEXT_TAG if name in _TEXTS else BREAK if name in _BREAKS else GLUE if name == "g" else OTHER


def _glued(misc: str) -> str:
    return misc if NO_SPACE in misc else NO_SPACE if misc == "_" else f"{misc}|{NO_SPACE}"


def _head_number(head: str) -> int:
    is_number = head.isascii() and head.isdecimal() and len(head) < 7
    return int(head) if is_number else NO_HEAD if head == "_" else BAD_HEAD


class _Reader:
    """Reads block after block. The last sentence of one is read again with the next."""

    def __init__(self, treebank: Treebank, columns: tuple[str, ...], separator: str | None) -> None:
        self.treebank, self.columns, self.separator = treebank, columns, separator
        self.rest, self.first_line, self.marked = b"", 1, False
        self.open_texts: dict[str, dict[str, str]] = {}

    def read(self, data: bytes, is_last: bool) -> Iterator[Item]:
        lines = Lines(self.rest + data, self.separator)
        kinds = np.where(lines.blank, BREAK, WORD)
        tags = np.flatnonzero(to_numpy(pc.starts_with(lines.trimmed, "<")))
        kinds[tags] = measured(pick(lines.trimmed, tags), _kind)
        words = self._words(lines, kinds)
        sentences = self._sentences(kinds, words, lines.whole.nbytes, is_last)
        rows, rest = sentences.rows, sentences.rest
        words = [field[: len(rows)] for field in words]

        glue = np.flatnonzero(kinds[:rest] == GLUE)
        glue = glue[glue > rows[0]] if len(rows) else rows
        glued = np.searchsorted(rows, glue) - 1
        glued = glued[sentences.stretches[rows[glued]] == sentences.stretches[glue]]
        words[MISC] = rewritten(words[MISC], glued, _glued)

        texts = np.flatnonzero(kinds[:rest] == TEXT_TAG)
        headings = map(
            self._heading, pick(lines.trimmed, texts).to_pylist(), (self.first_line + texts).tolist()
        )
        yield from self.treebank.add_sentences(
            words,
            sentences,
            list(zip(np.searchsorted(rows, texts).tolist(), headings, strict=True)),
            self._heads(words, sentences) if "head" in self.columns else None,
            self.first_line + rows,
        )
        self.rest = "".join(f"{line}\n" for line in lines.whole[rest:].to_pylist()).encode()
        self.first_line, self.marked = self.first_line + rest, sentences.marked

    def _words(self, lines: Lines, kinds: Array) -> Words:
        """A word of white space is struck from `kinds`, unless heads may count it."""
        rows = np.flatnonzero(kinds == WORD)
        lines.rewrite_with("&", _unescape)
        words = lines.words(self.columns, rows)
        if "head" in self.columns or (shown := lengths_of(pc.utf8_trim_whitespace(words[FORM])) > 0).all():
            return words
        kinds[rows[~shown]] = OTHER
        return lines.words(self.columns, rows[shown])

    def _sentences(self, kinds: Array, words: Words, size: int, is_last: bool) -> Sentences:
        firsts = is_one_of(words[ID], "1")
        stops = closers = None
        if "head" not in self.columns:
            stops = (is_one_of(words[FORM], *STOPS) | is_one_of(words[XPOS], "SENT")) & ~firsts
            closers = is_one_of(words[FORM], *_CLOSERS)
        return find_sentences(kinds, size, self.marked, is_last, stops, closers, firsts)

    def _heads(self, words: Words, sentences: Sentences) -> Array:
        if "id" not in self.columns:
            return measured(words[HEAD], _head_number)
        # Words may be numbered through the whole text.
        named = sentences.words_named(words[ID], words[HEAD], sentences.of_word)
        heads = np.append(sentences.numbers, BAD_HEAD)[named]
        heads[is_one_of(words[HEAD], "0")], heads[is_one_of(words[HEAD], "_")] = 0, NO_HEAD
        return heads

    def _heading(self, line: str, number: int) -> str:
        closes, name, attributes = TAG.findall(line)[0]
        self.open_texts.pop(name.lower(), None)
        if not closes:
            pairs = _ATTRIBUTE.findall(attributes.removesuffix("/"))
            self.open_texts[name.lower()] = {key: _unescape("".join(value)) for key, *value in pairs}
        metadata = {key: value for text in self.open_texts.values() for key, value in text.items()}
        file = self.treebank.source.name
        name = metadata.pop("id", "") or metadata.get("name") or metadata.get("title") or f"{file}#{number}"
        return heading_comments(clean_name(name) or file, metadata)
