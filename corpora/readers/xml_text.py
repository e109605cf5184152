"""Running text in TEI and in XML of any other vocabulary."""

from collections.abc import Iterator

from corpora.base import limits
from corpora.readers.items import Item, RawText, ReadOptions, words_of
from corpora.readers.markup import END, START, TEXT, Event, element_text, inner_events, xml_events
from corpora.readers.paragraphs import bounded, joined_lines, text_paragraphs
from corpora.readers.source import Source
from corpora.readers.tei import METADATA, NEW_TEXT, Heading, reading_events

# Inside these, line breaks mean nothing, and unknown elements are part of the sentence.
_PARAGRAPHS = words_of("p para paragraph ab s sentence head heading headline u lg li cell td th h1 h2 h3")
_BLOCKS = _PARAGRAPHS | words_of("div text body front back list item table row tr speaker sp stage section")
_INLINE = words_of("hi emph em i b strong span a sub sup w c pc corr reg abbr orig sic expan add lem app g")
_SPACING = words_of("lb pb cb br l gap space")
# As a child of a text's own element, these describe it.
_FIELDS = words_of("id date pubdate year author url link source genre category topic language lang")
# Treebanks write <word form="rain"/>, and TIGER <t word="rain"/>.
_WORDS = words_of("word w t tok token wf punct pc c")
_FORMS = ("form", "word", "orth", "surface", "text", "string", "mark")


def read_xml(source: Source, options: ReadOptions) -> Iterator[Item]:
    texts = _Texts(source, options)
    events = reading_events(xml_events(source, options))
    for kind, value, attributes, _ in events:
        if kind == TEXT:
            texts.add(value)
        elif kind == NEW_TEXT:
            yield from texts.finish(attributes)
        elif kind == METADATA:
            texts.heading.add(attributes)
        elif kind == START and value in _FIELDS and texts.takes_fields:
            texts.heading.add({value: element_text(events)})
        elif kind == START and value in _WORDS and (keys := [k for k in _FORMS if k in attributes]):
            texts.add_word(attributes[keys[0]], list(inner_events(events)))
        elif kind == START:
            texts.start(value, attributes)
        elif kind == END:
            texts.end(value)
    yield from texts.finish({})


class _Texts:
    """An unknown element is a block unless words stand beside it."""

    def __init__(self, source: Source, options: ReadOptions) -> None:
        self.source, self.options = source, options
        self.count = self.size = 0
        self.heading = Heading(source)
        self.paragraphs: list[str] = []
        self.block: list[str] = []
        # For each open element, whether it holds words of its own.
        self.mixed = [False]
        self.text_depth = 2
        self.in_paragraph = 0
        self.joining = False

    @property
    def takes_fields(self) -> bool:
        return len(self.mixed) == self.text_depth and not self.mixed[-1] and not self.in_paragraph

    def add(self, text: str) -> None:
        if self.joining:
            text = text.lstrip()
            self.joining = not text
        if text.strip():
            self.mixed[-1] = True
        self.block.append(text)
        self.size += len(text)
        if self.size > limits.DOCUMENT_BYTES:
            raise self.source.too_large()

    def add_word(self, form: str, content: list[Event]) -> None:
        """A word in an attribute. An element with nothing but text in it has the word as it was written."""
        if all(event[0] == TEXT for event in content):
            form = "".join(event[1] for event in content).strip() or form
        before = next((piece for piece in reversed(self.block) if piece.strip()), "")
        if not form.strip(".,;:!?…)]") or before.endswith(("(", "[")):
            while self.block and not self.block[-1].strip():
                self.block.pop()
            self.add(form)
        else:
            self.add(f" {form}")

    def start(self, name: str, attributes: dict[str, str]) -> None:
        if name in _SPACING:
            self.line_break(attributes.get("break") == "no")
        elif name in _BLOCKS or not (self.in_paragraph or self.mixed[-1] or name in _INLINE):
            self.end_block()
        self.in_paragraph += name in _PARAGRAPHS
        self.mixed.append(self.mixed[-1] and name not in _BLOCKS)

    def line_break(self, inside_word: bool) -> None:
        if inside_word:
            while self.block and not self.block[-1].strip():
                self.block.pop()
            self.block[-1:] = [piece.rstrip().rstrip("-¬") for piece in self.block[-1:]]
            self.joining = True
        else:
            self.block.append("\n")

    def end(self, name: str) -> None:
        self.mixed.pop()
        if name in _BLOCKS:
            self.end_block()
        elif name in _INLINE:
            self.mixed[-1] = True
        self.in_paragraph -= name in _PARAGRAPHS

    def end_block(self) -> None:
        text = "".join(self.block)
        self.block = []
        if self.in_paragraph:
            self.paragraphs += bounded(joined_lines(text, self.options.language))
        elif text.strip():
            self.paragraphs += text_paragraphs(text, self.options)

    def finish(self, next_fields: dict[str, str]) -> Iterator[RawText]:
        self.end_block()
        if self.paragraphs:
            yield RawText(self.heading.name, self.heading.metadata, self.paragraphs)
            self.count += 1
        self.heading = Heading(self.source, next_fields, self.count + 1)
        self.paragraphs, self.size, self.text_depth = [], 0, len(self.mixed) + 1
