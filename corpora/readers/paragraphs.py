"""Lines become paragraphs: wrapped lines are joined, and overlong paragraphs are cut."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import pairwise

from corpora.base import limits
from corpora.base.spelling import clean
from corpora.readers.hyphens import WORD, Hyphens
from corpora.readers.items import ReadOptions

PARAGRAPH_STYLES = {
    "lines": "Each line is a paragraph or a sentence",
    "wrapped": "Paragraphs run over several lines",
}

_STOPS = ".!?…。！？؟۔।։"
_CLOSERS = "\"'”’“»«)]」』"
_END = (
    # Not after an initial or a short title such as Dr., and not before a small letter.
    rf"(?:(?<!\b[A-Z])(?<!\b[A-Z][a-z])(?<!\bMrs)[{_STOPS}][{re.escape(_CLOSERS)}]* (?![a-z])"
    r"|[。！？][」』”]*+)"
)
_SENTENCE_END = re.compile(f"(?s:.*){_END}")
_LIST_ITEM = re.compile(r"([•◦▪‣●■*]|#+|\d{1,2}[.)]) ")
_RULE = re.compile(r"[-=_*~ ]{3,}")
# In scripts without spaces, and before a dash between two words.
_UNSPACED_BREAK = re.compile("[\u0e00-\u0eff\u3000-\u30ff\u3400-\u9fff\uff00-\uff65]{2}|\\w—\\w")
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_HYPHENS = ("-", "\u2010")
_SOFT_HYPHEN = "\xad"
_WIDEST_LINE = 200
_LINES_JUDGED_TOGETHER = 500


def bounded(text: str) -> Iterator[str]:
    """One paragraph, cleaned, in pieces that the parser can take. Every word is kept."""
    if not text.isascii():
        text = _LIGATURE.sub(lambda ligature: unicodedata.normalize("NFKC", ligature[0]), text)
    text = clean(text)
    start = 0
    while len(text) - start > limits.PARAGRAPH_CHARACTERS:
        end = start + cut_point(text[start : start + limits.PARAGRAPH_CHARACTERS])
        if piece := clean(text[start:end]):
            yield piece
        start = end
    if piece := clean(text[start:]) if start else text:
        yield piece


def cut_point(text: str) -> int:
    """Where to cut: after the last sentence, else after the last space, else before the last letter."""
    if any(stop in text for stop in _STOPS) and (sentences := _SENTENCE_END.match(text)):
        return sentences.end()
    if after_space := text.rfind(" ") + 1:
        return after_space
    last = range(len(text) - 1, max(len(text) - 30, 0), -1)
    return next((end for end in last if not unicodedata.category(text[end]).startswith("M")), len(text))


def sentences_of(paragraph: str) -> list[str]:
    """Roughly, by its stops."""
    cuts = [0, *(end.end() for end in re.finditer(_END, paragraph)), len(paragraph)]
    return [sentence for start, end in pairwise(cuts) if (sentence := paragraph[start:end].strip())]


def text_paragraphs(text: str, options: ReadOptions) -> Iterator[str]:
    """The paragraphs of a text that is in memory."""
    lines = text.splitlines()
    return (
        bounded(text)
        if len(lines) < 2
        else LineBreaks(text, options.language, options.paragraphs).paragraphs(lines)
    )


def joined_lines(text: str, language: str) -> str:
    """Lines that are known to be one paragraph, with the words that they break made whole."""
    lines = [stripped for line in text.splitlines() if (stripped := line.strip())]
    if len(lines) < 2:
        return text
    line_breaks = LineBreaks(text, language, "wrapped")
    return "".join([*(line_breaks.joined(*pair) for pair in pairwise(lines)), lines[-1]])


def ends_sentence(line: str) -> bool:
    return line.rstrip(_CLOSERS)[-1:] in _STOPS


def _width(lines: list[str]) -> int:
    """The length of a full line, leaving aside the odd overlong one."""
    lengths = sorted(len(line) for line in lines if line)
    return lengths[len(lengths) * 9 // 10] if lengths else 0


def _is_full(line: str, following: str, width: int) -> bool:
    """Whether the next word would hardly have fitted. Letters differ in width, hence the margin."""
    return len(line) + 1 + len(following.partition(" ")[0][:40]) > 0.75 * width


def _looks_wrapped(lines: list[str]) -> bool:
    width = _width(lines)
    pairs = [(line, following) for line, following in pairwise(lines) if line and following]
    if not pairs or width > _WIDEST_LINE:
        return False
    broken = sum(
        not ends_sentence(line)
        and following[0].isalpha()
        and not following[0].isupper()
        and _is_full(line, following, width)
        # A list of single words is not a paragraph.
        and (" " in line or not line.isascii() or line.endswith("-"))
        for line, following in pairs
    )
    # Where no sentence ends inside a line, it takes more to tell wrapping from lines in small letters.
    inner_stops = any(". " in line or "。" in line[:-1] for line in lines)
    return broken >= len(pairs) * (0.3 if inner_stops or len(pairs) < 20 else 0.5)


class LineBreaks:
    """How a text's lines make paragraphs, judged from a sample of it unless `style` says."""

    def __init__(self, sample: str, language: str, style: str = "") -> None:
        self.hyphens = Hyphens(sample[: 2 * limits.MB], language)
        lines = [line.strip() for line in sample[: limits.MB // 16].splitlines()]
        self.width = _width(lines)
        self.chosen = bool(style)
        self.style = style or ("wrapped" if _looks_wrapped(lines) else "lines")

    def paragraphs(self, lines: Iterable[str]) -> Iterator[str]:
        paragraph: list[str] = []
        size = width = 0
        for run, starts_paragraph in _runs(lines):
            if starts_paragraph or len(run) > 2:
                width = self._wrapped_at(run)
            for line in run:
                # Columns and quotations are narrower than the rest, as their own lines show.
                narrow = min(width, len(paragraph[-2])) if len(paragraph) > 1 else width
                if paragraph and (starts_paragraph or not _continues(paragraph[-1], line, narrow)):
                    # A heading may follow a last line that happened to be full.
                    if not starts_paragraph and len(paragraph) > 1 and _is_heading(*paragraph[-2:]):
                        yield from bounded("".join(paragraph[:-1]))
                        del paragraph[:-1]
                    yield from bounded("".join(paragraph))
                    paragraph, size = [], 0
                elif paragraph:
                    paragraph[-1] = self.joined(paragraph[-1], line)
                    if size > limits.MB:
                        *pieces, rest = list(bounded("".join(paragraph[:-1]))) or [""]
                        yield from pieces
                        paragraph, size = [rest + " " * paragraph[-2].endswith(" "), paragraph[-1]], 0
                starts_paragraph = False
                paragraph.append(line)
                size += len(line)
        yield from bounded("".join(paragraph))

    def _wrapped_at(self, run: list[str]) -> int:
        """The width at which these lines were wrapped, or 0. One file may mix both styles."""
        if len(run) < 2 or (self.chosen and self.style == "lines"):
            return 0
        if self.style == "wrapped":
            return min(self.width, _width(run)) if len(run) > 3 else self.width
        return _width(run) if _looks_wrapped(run) else 0

    def joined(self, line: str, following: str) -> str:
        """The line with the ending that it needs before the next one."""
        if line.endswith(_SOFT_HYPHEN):
            return line
        if line.endswith((*_HYPHENS, "—", "–")) and line[-2:-1].isalnum():
            before, after = WORD.findall(line[-100:]), WORD.match(following)
            if not (line.endswith(_HYPHENS) and line[-2].isalpha() and before and after):
                return line
            return line[:-1] + self.hyphens.between(before[-1], after[0])
        return line + space_between(line, following)


def space_between(line: str, following: str) -> str:
    return "" if _UNSPACED_BREAK.match(line[-1] + following[:2]) else " "


def _is_heading(previous: str, line: str) -> bool:
    return ends_sentence(previous.rstrip()) and not line[0].islower() and line[-1].isalnum()


def _continues(line: str, following: str, width: int) -> bool:
    if not width:
        return False
    if following[0].islower() and not ends_sentence(line):
        return True
    # A heading or a paragraph's last line stops short.
    return _is_full(line, following, width) and not _LIST_ITEM.match(following)


def _runs(lines: Iterable[str]) -> Iterator[tuple[list[str], bool]]:
    """Stretches of lines that are not blank, and whether each follows a blank line."""
    run: list[str] = []
    size, after_blank = 0, True
    for line in lines:
        line = line.strip()
        blank = not line or (line[0] in "-=_*~" and _RULE.fullmatch(line))
        if not blank:
            run.append(line)
            size += len(line)
        if run and (blank or len(run) >= _LINES_JUDGED_TOGETHER or size > limits.MB):
            yield run, after_blank
            run, size, after_blank = [], 0, False
        after_blank = after_blank or bool(blank)
    if run:
        yield run, after_blank
