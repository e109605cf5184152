"""Example sentences as text with marks, and shortening them without losing the marks."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Literal

from collocations.entries.translations import Translated
from corpora.base.errors import UserError
from corpora.base.spelling import clean

Span = tuple[int, int]
Kind = Literal["headword", "collocate", ""]

# Scripts that are written without spaces can be cut between any two letters.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\U00020000-\U0003ffff"
_PIECES = re.compile(rf"[^\W{_UNSPACED}]+|\S")
_UNWRITABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")


@dataclass(slots=True)
class Quote(Translated):
    """`marks` are offsets in code points, and `headword_mark` says which of them is the headword."""

    text: str
    marks: list[Span]
    headword_mark: int | None
    source: str
    id: int | None = None  # a drafted one has none
    original: str = ""
    unchecked: bool = False
    typed: bool = False
    drafted: bool = False  # nobody has picked it out, though it may have been accepted with its group

    @property
    def origin(self) -> str:
        return "typed" if self.typed else "drafted" * self.drafted

    @property
    def pieces(self) -> Iterator[tuple[str, Kind]]:
        at = 0
        for number, (start, end) in enumerate(self.marks):
            yield self.text[at:start], ""
            yield self.text[start:end], "headword" if number == self.headword_mark else "collocate"
            at = end
        yield self.text[at:], ""


def web_address(source: str) -> str:
    """Of an example's sources, only a web page is cited."""
    return source if source.startswith(("http://", "https://")) else ""


def writable(text: str) -> str:
    """With a space for each character that XML or a line of NVH cannot hold, so that offsets stay true."""
    return _UNWRITABLE.sub(" ", text)


def check_marks(text: str, marks: Sequence[Span]) -> None:
    at = 0
    for start, end in marks:
        if not at <= start < end <= len(text) or text[start:end].isspace():
            raise UserError("Marks must cover words of the text, in order, and must not overlap.")
        at = end


def find_marks(text: str, words: Sequence[str]) -> list[Span | None]:
    """Where each of `words` stands in a typed text, perhaps with an ending."""
    found: list[Span | None] = []
    for word in words:
        stem = re.escape(word.removesuffix("e") if len(word) > 3 else word)
        patterns = (rf"\b{re.escape(word)}\b", rf"\b{stem}\w{{0,3}}\b")
        spans = (match.span() for each in patterns for match in re.finditer(each, text, re.IGNORECASE))
        free = (span for span in spans if all(span[1] <= a or b <= span[0] for a, b in filter(None, found)))
        found.append(next(free, None) if word else None)
    return found


def likest_mark(text: str, marks: Sequence[Span], word: str, other: str) -> int | None:
    """Which mark is a form of `word`, and not of `other`, to judge by its spelling."""

    def likeness(number: int) -> float:
        form = text[slice(*marks[number])].lower()
        return SequenceMatcher(None, form, word).ratio() - SequenceMatcher(None, form, other).ratio()

    return max(range(len(marks)), key=likeness, default=None)


def shortened(original: str, marks: Sequence[Span], wanted: str) -> tuple[str, list[Span]]:
    """Words may be left out, and case and punctuation may change. Anything more would misquote the source."""
    text = original if wanted == original else clean(wanted)
    old, new = list(_PIECES.finditer(original)), list(_PIECES.finditer(text))
    if not any(piece[0].isalnum() for piece in new):
        raise UserError("Nothing is left of the example. Remove it instead.")
    marked = [any(start < piece.end() and piece.start() < end for start, end in marks) for piece in old]
    kept = _align(old, new, marked)
    if kept is None:
        if _align(old, new, [False] * len(old)) is None:
            raise UserError(
                "An example can only be shortened, since it quotes its source. Leave words out, "
                "and change case or punctuation, but add no words and keep their order."
            )
        words = ", ".join(f"“{original[start:end]}”" for start, end in marks)
        raise UserError(f"Keep the words of the collocation: {words}.")
    moved = []
    for start, end in marks:
        inside = [at for at, piece in enumerate(old) if start < piece.end() and piece.start() < end]
        first, last = inside[0], inside[-1]
        left = kept[first].start() + max(0, start - old[first].start())
        moved.append((left, kept[last].end() - max(0, old[last].end() - end)))
    check_marks(text, moved)
    return text, moved


def _align(
    old: list[re.Match[str]], new: list[re.Match[str]], needed: list[bool]
) -> dict[int, re.Match[str]] | None:
    """Which piece of `new` each kept piece of `old` has become. None if `new` is no shortening."""
    spelled = [piece[0].casefold() for piece in new]
    # Per number of new pieces that are accounted for, one way to get there, as a linked list.
    ways: dict[int, tuple] = {}

    def reach(ways: dict[int, tuple], count: int, way: tuple) -> None:
        while count not in ways:
            ways[count] = way
            if count == len(new) or new[count][0].isalnum():
                break
            count += 1  # Punctuation may be added.

    reach(ways, 0, ())
    for at, piece in enumerate(old):
        word, further = piece[0].casefold(), {} if needed[at] else dict(ways)
        for count, way in ways.items():
            if count < len(new) and spelled[count] == word:
                reach(further, count + 1, (at, new[count], way))
        ways = further
    if len(new) not in ways:
        return None
    kept, way = {}, ways[len(new)]
    while way:
        at, kept[at], way = way
    return kept
