"""XML in which words are elements: the BNC, and TEI with tokens and perhaps with trees."""

from collections.abc import Iterator

import numpy as np

from corpora.base import limits
from corpora.base.spelling import clean
from corpora.readers import xml_rows
from corpora.readers.cells import DEPREL, FORM, MISC, is_one_of
from corpora.readers.items import Item, ReadOptions, words_of
from corpora.readers.markup import LEAVES, NO_ATTRIBUTES, START, TEXT, Event, Leaf, inner_events, xml_events
from corpora.readers.sentences import LINK, STOPS, find_sentences
from corpora.readers.source import Source
from corpora.readers.tei import METADATA, NEW_TEXT, Heading, reading_events
from corpora.readers.treebank import BLOCK_BYTES, Treebank, heading_comments

_TOKENS = words_of("w c pc")
_BREAKS = words_of("p head u ab item cell lg div text")
_SPACES = words_of("lb l gap pause")


def read_xml_tokens(source: Source, options: ReadOptions) -> Iterator[Item]:
    reader = _Reader(Treebank(source, options.keep_tags))
    heading, texts, begun, spaced, read_up_to = Heading(source), 0, False, False, 0
    events = reading_events(xml_events(source, options, _TOKENS | {"link"}))
    for kind, value, attributes, line in events:
        leaves: list[Leaf] = []
        if kind == LEAVES:
            leaves = attributes
        elif kind == TEXT:
            # White space, or words that were left without an element.
            spaced = spaced or value[:1].isspace()
            leaves = [("", "w", NO_ATTRIBUTES, f"{form} ") for form in clean(value).split()]
        elif kind == NEW_TEXT:
            heading, begun = Heading(source, attributes, texts + 1), False
            reader.mark("#close")
        elif kind == METADATA:
            heading.add(attributes)
        elif value == "s":
            reader.mark("#open" if kind == START else "#close", attributes.get("xml:id", ""))
        elif value in _BREAKS:
            reader.mark("#break")
        elif kind == START and value in _TOKENS:
            leaves = _token(value, attributes, list(inner_events(events)))
        elif kind == START and value == "link":
            leaves = [("", value, attributes, "")]
        elif kind == START and value in _SPACES and attributes.get("break") != "no":
            spaced = True
        if leaves:
            if not begun:
                reader.mark("#heading", heading_comments(heading.name, heading.metadata))
                texts, begun = texts + 1, True
            if spaced:
                leaves[0], spaced = (" ", *leaves[0][1:]), False
            if line:
                reader.lines[len(reader.rows)] = line
            reader.rows += xml_rows.of_leaves(leaves)
        if source.bytes_read - read_up_to >= BLOCK_BYTES:
            if source.bytes_read - read_up_to > limits.DOCUMENT_BYTES:
                raise source.too_large()
            yield from reader.read(is_last=False)
            read_up_to = source.bytes_read
    yield from reader.read(is_last=not source.partial)


def _token(name: str, attributes: dict[str, str], content: list[Event]) -> list[Leaf]:
    written = "".join([text for kind, text, _, _ in content if kind == TEXT])
    parts = [event[2] for event in content if event[0] == START and event[1] == "w"]
    if not (len(parts) > 1 and all("norm" in part for part in parts) and (form := clean(written))):
        return [("", name, attributes, written)]
    # A contraction: <w>du<w norm="de"/><w norm="le"/></w>. Its outer words take on its spacing.
    first, *inner, last = ((part | {"join": ""}, clean(part["norm"]) or form) for part in parts)
    join = attributes.get("join")
    first[0]["join"] = "left" if join in ("left", "both") else ""
    last[0]["join"] = "right" if join in ("right", "both") else ""
    return [
        (" " * written[0].isspace(), f"#contraction {len(parts)} {form}", *first),
        *(("", "#part", *part) for part in inner),
        ("", "#part", last[0], last[1] + " " * written[-1].isspace()),
    ]


class _Reader:
    """Reads block after block. The last sentence of one is read again with the next."""

    def __init__(self, treebank: Treebank) -> None:
        self.treebank = treebank
        self.rows: list[str] = []
        # By row, wherever a run of leaves begins.
        self.lines = {0: 1}
        self.marked = False

    def mark(self, name: str, identifier: str = "") -> None:
        self.rows.append(xml_rows.of_mark(name, identifier))

    def read(self, is_last: bool) -> Iterator[Item]:
        block = xml_rows.Block(self.rows)
        words = block.words()
        stops = is_one_of(words[FORM], *STOPS)
        sentences = find_sentences(block.kinds, block.cells.nbytes, self.marked, is_last, stops)
        rows, rest, heads = sentences.rows, sentences.rest, None
        words = [field[: len(rows)] for field in words]
        words[MISC], ranges = block.spacing(sentences)
        if len(rows) and LINK in block.kinds:
            heads, words[DEPREL] = block.trees(sentences)

        # A fault is reported at its sentence's first word.
        runs, lines = np.array(list(self.lines)), np.array(list(self.lines.values()))
        firsts = lines[np.searchsorted(runs, rows[sentences.bounds[:-1]], "right") - 1]
        yield from self.treebank.add_sentences(
            words, sentences, block.headings(sentences), heads, firsts[sentences.of_word], ranges
        )
        waiting = list(self.lines.items())[np.searchsorted(runs, rest, "right") - 1 :]
        self.lines = {max(row - rest, 0): line for row, line in waiting}
        self.rows, self.marked = self.rows[rest:], sentences.marked
