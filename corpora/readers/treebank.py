"""Sentences of other annotated formats are collected here and come out as CoNLL-U."""

from collections.abc import Iterator

from corpora import limits
from corpora.errors import Problem
from corpora.readers.items import Conllu, Item, ReadOptions, clean_metadata, clean_name
from corpora.readers.source import Source
from corpora.tagsets import universal_tags

# The ten fields of a CoNLL-U line.
Word = list[str]
ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC = range(10)
NO_SPACE = "SpaceAfter=No"
SENTENCE_STOPS = frozenset({".", "!", "?", "。", "！", "？", "؟", "।"})
# Where a file marks no sentences and has no stops either.
LONGEST_UNMARKED_SENTENCE = 500
_BLOCK_LINES = 100_000


def new_word(form: str, lemma: str = "", tag: str = "") -> Word:
    return ["_", form, lemma or "_", "_", tag or "_", "_", "_", "_", "_", "_"]


def glue(word: Word) -> None:
    """Record that no space follows the word."""
    if NO_SPACE not in word[MISC]:
        word[MISC] = NO_SPACE if word[MISC] == "_" else f"{word[MISC]}|{NO_SPACE}"


def tree_fault(words: list[Word]) -> tuple[int, str] | None:
    """The first word whose head is wrong, and what is wrong with it."""
    heads = [0]
    for at, word in enumerate(words):
        head = "0" if word[HEAD] == "_" else word[HEAD]
        if not (head.isascii() and head.isdecimal() and len(head) < 7 and int(head) <= len(words)):
            return at, "the head is no word of this sentence. Give a word's number, or 0 for the root."
        heads.append(int(head))
    reached_from = [0] * len(heads)
    for start in range(1, len(heads)):
        at = start
        while at and not reached_from[at]:
            reached_from[at], at = start, heads[at]
        if reached_from[at] == start:
            return at - 1, "the heads run in a circle. Attach one word to 0."
    return None


class Treebank:
    """Collects lines, and gives them back in blocks with their tags mapped to UPOS."""

    def __init__(self, source: Source, options: ReadOptions, *, line_for_line: bool = False) -> None:
        self.source = source
        # As in CoNLL-U, the tags of a CoNLL file are kept without being asked.
        self.keep_tags = options.keep_tags or line_for_line
        self.first_line = int(line_for_line)
        self.lines: list[Word | str] = []
        self.size = 0
        self.heading: list[str] = []
        self.tags: dict[int, set[str]] = {UPOS: set(), XPOS: set()}
        self.has_trees = self.told_of_tags = False

    def start_text(self, name: str, metadata: dict[str, str]) -> None:
        """The next sentence begins a text."""
        self.heading = [f"# newdoc id = {clean_name(name) or self.source.name}"]
        self.heading += [
            f"# meta::{key} = {value}" for key, value in clean_metadata(metadata.items()).items()
        ]

    def add_sentence(self, words: list[Word], ranges: dict[int, Word] | None = None) -> None:
        """Numbers the words. `ranges` holds multiword tokens by the index of their first word."""
        if not words:
            return
        lines: list[Word | str] = [*self.heading]
        for at, word in enumerate(words):
            word[ID] = str(at + 1)
            if ranges and at in ranges:
                lines.append("\t".join(ranges[at]))
            lines.append(word)
        self.heading = []
        self.add_lines([*lines, ""])

    def add_lines(self, lines: list[Word | str]) -> None:
        self.lines += lines
        self.size += sum(map(len, map("".join, lines)))

    @property
    def is_full(self) -> bool:
        return len(self.lines) >= _BLOCK_LINES or self.size > 4 * limits.MB

    def take(self) -> Iterator[Item]:
        """All that was collected since the last call."""
        lines, self.lines, self.size = self.lines, [], 0
        words = [line for line in lines if not isinstance(line, str)]
        known_tags = self._map_tags(words)
        self.has_trees = self.has_trees or any(word[HEAD] != "_" != word[DEPREL] for word in words)
        wanted = self.has_trees or self.keep_tags
        if wanted and not known_tags and any(self.tags.values()) and not self.told_of_tags:
            self.told_of_tags = True
            yield Problem(
                self.source.name,
                "its tags are of a set that Collex does not know, so its words are tagged and parsed anew. "
                "To keep its annotation, convert the tags to Universal Dependencies.",
            )
        if any(lines):
            text = "\n".join([line if isinstance(line, str) else "\t".join(line) for line in lines])
            data = text.encode(errors="ignore") + b"\n"
            yield Conllu(data, self.first_line, needs_parsing=not (wanted and known_tags))
        if self.first_line:
            self.first_line += len(lines)

    def _map_tags(self, words: list[Word]) -> bool:
        """Fill in UPOS from whichever tag column is better understood. False if neither is."""
        mappings, understood = {}, {}
        for column, seen in self.tags.items():
            tags = [word[column] for word in words]
            seen.update(set(tags) - {"_"})
            mappings[column] = mapping = {
                tag: upos for tag, upos in universal_tags(seen).items() if upos != "X" or tag == "X"
            }
            understood[column] = sum(map(mapping.__contains__, tags))
        column = max(understood, key=understood.__getitem__)
        other = UPOS + XPOS - column
        for word in words:
            upos = mappings[column].get(word[column]) or mappings[other].get(word[other])
            if word[XPOS] == "_" and upos != word[UPOS]:
                word[XPOS] = word[UPOS]
            word[UPOS] = upos or ("_" if word[XPOS] == "_" else "X")
        return 2 * understood[column] >= len(words)
