"""Vertical text, one word per line, as Sketch Engine, CWB, Korp and TreeTagger write it."""

import html
import re
from collections.abc import Iterator
from html.entities import html5

from corpora import limits
from corpora.errors import Problem
from corpora.readers import decoding
from corpora.readers.columns import column_picker, settle_columns
from corpora.readers.items import Item, ReadOptions
from corpora.readers.source import Source
from corpora.readers.treebank import (
    FORM,
    HEAD,
    ID,
    LONGEST_UNMARKED_SENTENCE,
    SENTENCE_STOPS,
    XPOS,
    Treebank,
    Word,
    glue,
    tree_fault,
)

# A line is a tag only if it is one whole tag, without a tab: "<" is also a word.
TAG = re.compile(r"\s*<(?:(/?)([A-Za-z_][\w.:-]*+)([^\t]*)|[?!][^\t]*)>\s*")
DECLARED_COLUMNS = re.compile(r"<!--\s*#vrt positional-attributes:([^>\n]*)-->")
_ATTRIBUTE = re.compile(r"""(?<![\w.:-])([\w.:-]++)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"']+))""")
_ENTITY = re.compile(r"&(#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|\w{2,10});")
_TEXTS = frozenset({"doc", "text", "document", "article", "file", "bncdoc"})
_SENTENCES = frozenset({"s", "sentence", "sent"})
_BREAKS = _TEXTS | _SENTENCES | {"p", "paragraph", "head", "heading", "title", "u", "div", "li", "item"}
_CLOSERS = frozenset({"”", "’", "''", ")", "]", "」", *SENTENCE_STOPS})


def _unescape(text: str) -> str:
    """Only whole entities: html.unescape would also change “R&copy” and “&notes”."""

    def character(entity: re.Match[str]) -> str:
        found = html.unescape(entity[0]) if entity[1][0] == "#" else html5.get(f"{entity[1]};", entity[0])
        return " " if found.isspace() else found

    return _ENTITY.sub(character, text) if "&" in text else text


def read_vertical(source: Source, options: ReadOptions) -> Iterator[Item]:
    sample = decoding.sample(source, options)
    tokens = [line for line in sample.split("\n") if line.strip() and not TAG.fullmatch(line)]
    # Typed by hand or pasted, the columns may be divided by spaces.
    spaced = "\t" not in sample and 2 * sum(" " in line.strip() for line in tokens) > len(tokens)
    separator = None if spaced else "\t"
    header = DECLARED_COLUMNS.search(sample)
    rows = [_unescape(line).rstrip().split(separator) for line in tokens]
    columns = settle_columns(source, options, header[1].split() if header else (), rows)
    pick, width = column_picker(columns), len(columns)
    sentences = _Sentences(Treebank(source, options), "head" in columns, "id" in columns)

    for number, line in enumerate(decoding.lines(source, options), 1):
        if "<" in line and (tag := TAG.fullmatch(line)):
            if tag[2]:
                sentences.structure(tag[2].lower(), tag[3], closes=bool(tag[1]), line=number)
        elif line.strip():
            cells = line.split(separator)
            if "&" in line:
                cells = [_unescape(cell) for cell in cells]
            sentences.add(pick(cells + [""] * (width - len(cells))), number)
        elif not sentences.marked:
            sentences.end()
        if sentences.problems:
            yield sentences.problems.pop()
        if sentences.treebank.is_full:
            yield from sentences.treebank.take()
    if not source.partial:
        sentences.end()
    yield from sentences.problems
    yield from sentences.treebank.take()


class _Sentences:
    """Finds where sentences and texts begin and end, by the structure tags or else by the stops."""

    def __init__(self, treebank: Treebank, has_heads: bool, has_ids: bool) -> None:
        self.treebank = treebank
        self.has_heads, self.has_ids = has_heads, has_ids
        self.words: list[Word] = []
        self.lines: list[int] = []
        self.marked = self.stopped = self.text_begins = False
        self.text_line = 0
        self.open_texts: dict[str, dict[str, str]] = {}
        self.problems: list[Problem] = []

    def structure(self, name: str, attributes: str, closes: bool, line: int) -> None:
        if name == "g" and self.words:
            glue(self.words[-1])
        # A heading or title may also be marked inside a sentence.
        if name in _SENTENCES or name in _TEXTS or (name in _BREAKS and not self.marked):
            self.end()
            self.marked = name in _SENTENCES and not closes and not attributes.endswith("/")
        if name in _TEXTS:
            self.open_texts.pop(name, None)
            if not closes:
                pairs = _ATTRIBUTE.findall(attributes.removesuffix("/"))
                self.open_texts[name] = {key: _unescape("".join(value)) for key, *value in pairs}
            self.text_begins, self.text_line = True, line

    def add(self, word: Word, line: int) -> None:
        if not self.has_heads and not word[FORM].strip():
            return
        if self.has_ids and word[ID] == "1":
            self.end()
        elif not self.marked and not self.has_heads:
            if (self.stopped and word[FORM] not in _CLOSERS) or len(self.words) >= LONGEST_UNMARKED_SENTENCE:
                self.end()
            self.stopped = self.stopped or word[XPOS] == "SENT" or word[FORM] in SENTENCE_STOPS
        elif len(self.words) >= limits.SENTENCE_WORDS:
            self.end()
        if self.text_begins:
            self.begin_text()
        self.words.append(word)
        self.lines.append(line)

    def begin_text(self) -> None:
        metadata = {key: value for text in self.open_texts.values() for key, value in text.items()}
        name = metadata.pop("id", "") or metadata.get("name") or metadata.get("title")
        self.treebank.start_text(name or f"{self.treebank.source.name}#{self.text_line}", metadata)
        self.text_begins = False

    def end(self) -> None:
        words, lines = self.words, self.lines
        self.words, self.lines, self.stopped = [], [], False
        if self.has_heads and self.has_ids:
            # Words may be numbered through the whole text.
            numbers = {word[ID]: str(at) for at, word in enumerate(words, 1)} | {"0": "0", "_": "_"}
            for word in words:
                word[HEAD] = numbers.get(word[HEAD], "?")
        if self.has_heads and (fault := tree_fault(words)):
            message = f"{fault[1]} The sentence was skipped."
            self.problems.append(Problem(self.treebank.source.name, message, lines[fault[0]]))
        else:
            self.treebank.add_sentence(words)
