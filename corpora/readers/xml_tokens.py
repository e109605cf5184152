"""XML in which words are elements: the BNC, and TEI with tokens and perhaps with trees."""

from collections.abc import Iterator

from corpora import limits
from corpora.errors import Problem
from corpora.readers.items import Item, ReadOptions, words_of
from corpora.readers.markup import START, TEXT, Event, inner_events, xml_events
from corpora.readers.source import Source
from corpora.readers.tei import METADATA, NEW_TEXT, Heading, reading_events
from corpora.readers.treebank import (
    DEPREL,
    FEATS,
    FORM,
    HEAD,
    ID,
    LONGEST_UNMARKED_SENTENCE,
    SENTENCE_STOPS,
    UPOS,
    XPOS,
    Treebank,
    Word,
    glue,
    new_word,
    tree_fault,
)
from corpora.text import clean

_TOKENS = words_of("w c pc")
_BREAKS = words_of("s p head u ab item cell lg div text")


def read_xml_tokens(source: Source, options: ReadOptions) -> Iterator[Item]:
    treebank = Treebank(source, options)
    sentence = _Sentence()
    heading, texts, begun, marked = Heading(source), 0, False, False
    events = reading_events(xml_events(source, options))
    for kind, value, attributes, line in events:
        is_token = kind == START and value in _TOKENS
        if kind == TEXT or is_token:
            ends = sentence.is_over(marked) and (is_token or not value.isspace())
        else:
            ends = kind == NEW_TEXT or value == "s" or (value in _BREAKS and not marked)
        if ends and sentence.words:
            if not begun:
                treebank.start_text(heading.name, heading.metadata)
                texts, begun = texts + 1, True
            yield from sentence.add_to(treebank)
            sentence = _Sentence()
        if kind == TEXT:
            sentence.add_text(value)
        elif is_token:
            sentence.add_token(value, attributes, list(inner_events(events)), line)
        elif kind == NEW_TEXT:
            heading, begun = Heading(source, attributes, texts + 1), False
        elif kind == METADATA:
            heading.add(attributes)
        elif value == "s":
            marked, sentence = kind == START, _Sentence(attributes.get("xml:id", ""))
        elif kind == START and value == "link":
            sentence.add_link(attributes)
        elif kind == START and value in ("lb", "l", "gap", "pause") and attributes.get("break") != "no":
            sentence.add_text(" ")
    if not source.partial:
        if not begun:
            treebank.start_text(heading.name, heading.metadata)
        yield from sentence.add_to(treebank)
    yield from treebank.take()


class _Sentence:
    def __init__(self, identifier: str = "") -> None:
        self.words: list[Word] = []
        self.ranges: dict[int, Word] = {}
        self.numbers = {identifier: 0}
        self.links: list[tuple[str, str, str]] = []
        self.line = 0
        # The tokens as written, whether each has white space after it, and whether `join` says it has none.
        self.tokens: list[Word] = []
        self.spaced: set[int] = set()
        self.joined: set[int] = set()

    def is_over(self, marked: bool) -> bool:
        if marked or not self.words:
            return len(self.words) >= limits.SENTENCE_WORDS
        return self.words[-1][FORM] in SENTENCE_STOPS or len(self.words) >= LONGEST_UNMARKED_SENTENCE

    def add_text(self, text: str) -> None:
        """White space, or words that were left without an element."""
        if text[:1].isspace():
            self.spaced.add(len(self.tokens) - 1)
        for form in [] if text.isspace() else clean(text).split():
            self.words.append(new_word(form))
            self.tokens.append(self.words[-1])
            self.spaced.add(len(self.tokens) - 1)

    def add_token(self, name: str, attributes: dict[str, str], content: list[Event], line: int) -> None:
        written = "".join([text for kind, text, _, _ in content if kind == TEXT])
        form = clean(written)
        self.line = self.line or line
        if written[:1].isspace():
            self.spaced.add(len(self.tokens) - 1)
        if not form:
            return
        parts = [event[2] for event in content if event[0] == START and event[1] == "w"]
        if len(parts) > 1 and all("norm" in part for part in parts):
            # A contraction: <w>du<w norm="de"/><w norm="le"/></w>
            self.ranges[len(self.words)] = token = new_word(form)
            token[ID] = f"{len(self.words) + 1}-{len(self.words) + len(parts)}"
            for part in parts:
                self.add_word("w", clean(part["norm"]) or form, part)
        else:
            token = self.add_word(name, form, attributes)
        self.tokens.append(token)
        at, join = len(self.tokens) - 1, attributes.get("join")
        if written[-1].isspace():
            self.spaced.add(at)
        if join in ("left", "both"):
            self.joined.add(at - 1)
        if join in ("right", "both"):
            self.joined.add(at)

    def add_word(self, name: str, form: str, attributes: dict[str, str]) -> Word:
        lemma = attributes.get("hw") or attributes.get("lemma", "")
        tag = attributes.get("c5") or attributes.get("pos") or attributes.get("type", "")
        word = new_word(form, clean(lemma), clean(tag))
        if features := clean(attributes.get("msd", "")):
            # ParlaMint and its kin: msd="UPosTag=NOUN|Number=Sing"
            if features.startswith("UPosTag="):
                word[UPOS], _, features = features.removeprefix("UPosTag=").partition("|")
            word[FEATS] = features or "_"
        if name != "w" and word[UPOS] == word[XPOS] == "_":
            word[UPOS] = "PUNCT"
        self.words.append(word)
        if "xml:id" in attributes:
            self.numbers[attributes["xml:id"]] = len(self.words)
        return word

    def add_link(self, attributes: dict[str, str]) -> None:
        scheme, _, label = clean(attributes.get("ana", "")).partition(":")
        targets = [target.lstrip("#") for target in attributes.get("target", "").split()]
        if scheme == "ud-syn" and len(targets) == 2:
            self.links.append((targets[0], targets[1], label.replace("_", ":") or "dep"))

    def add_to(self, treebank: Treebank) -> Iterator[Item]:
        # Tokens that touch are glued, unless the file has no spaces at all or speaks through `join`.
        spaces_count = not self.joined and any(0 <= at < len(self.tokens) - 1 for at in self.spaced)
        for at, token in enumerate(self.tokens[:-1]):
            before_stop = not self.joined and not self.tokens[at + 1][FORM][0].isalnum()
            if at in self.joined or ((spaces_count or before_stop) and at not in self.spaced):
                glue(token)
        for head, dependent, label in self.links:
            if number := self.numbers.get(dependent):
                word = self.words[number - 1]
                word[HEAD], word[DEPREL] = "0" if label == "root" else str(self.numbers.get(head, "?")), label
        if self.links and (fault := tree_fault(self.words)):
            yield Problem(treebank.source.name, f"{fault[1]} The sentence was skipped.", self.line)
        else:
            treebank.add_sentence(self.words, self.ranges)
        if treebank.is_full:
            yield from treebank.take()
