"""Writes concordance lines as HTML. A template would take ten times as long."""

from collections.abc import Iterable
from dataclasses import dataclass
from html import escape

from django.utils.safestring import SafeString, mark_safe

from collocations.queries.concordance.lines import Line
from collocations.web.charts.trees import is_right_to_left
from collocations.web.pages.concordance_additions import LineView

_KWIC_LETTERS = 150  # on each side; more would be clipped anyway


def marked(line: Line, start: int = 0, end: int | None = None) -> str:
    """A stretch of the sentence. Marks that only a space parts are joined."""
    text, pieces, at = line.text, [], max(start, 0)
    end = len(text) if end is None else end
    for first, last in sorted(line.marks + line.near):
        if at <= first and last <= end:
            tag = "u" if (first, last) in line.near else "mark"
            pieces.append(f"{escape(text[at:first])}<{tag}>{escape(text[first:last])}</{tag}>")
            at = last
    return (
        ("".join(pieces) + escape(text[at:end])).replace("</mark> <mark>", " ").replace("</mark><mark>", "")
    )


def in_context(line: Line, middle: str) -> str:
    before = f'<span class="context">{escape(line.before)}</span> ' if line.before else ""
    after = f' <span class="context">{escape(line.after)}</span>' if line.after else ""
    return before + middle + after


@dataclass(frozen=True)
class Layout:
    sentence_url: str  # escaped, and ready for a line's positions
    language: str
    phrases: bool
    node_is_base: bool

    def _source(self, line: Line) -> str:
        """The link that opens the context and the tree below the line."""
        url = f"{self.sentence_url}&amp;base={line.positions[0]}&amp;other={line.positions[1]}"
        return (
            f'<a class="source" href="{url}" data-sentence aria-expanded="false" '
            f'title="{escape(line.source)}, sentence {line.sentence}: context and tree">'
            f"<bdi>{escape(line.source) or 'source'}</bdi></a>"
        )

    def sentences(self, views: Iterable[LineView]) -> SafeString:
        language = escape(self.language)
        return mark_safe(
            "".join(
                f'<li class="line {view.classes}">{view.before}<p dir="auto" lang="{language}">'
                f"{in_context(view.line, marked(view.line))}</p>"
                f'<div class="about">{self._source(view.line)}{_why(view.line)}</div></li>'
                for view in views
            )
        )

    def kwic(self, views: list[LineView]) -> SafeString:
        direction = "rtl" if is_right_to_left("".join(view.line.text[:80] for view in views[:8])) else "ltr"
        words, rows = f'<div class="words" dir="{direction}" lang="{escape(self.language)}">', []
        for view in views:
            line = view.line
            start, end = line.node(self.phrases, self.node_is_base)
            before = f'<span class="context">{escape(line.before[-_KWIC_LETTERS:])}</span> ' * bool(
                line.before
            )
            after = f' <span class="context">{escape(line.after[:_KWIC_LETTERS])}</span>' * bool(line.after)
            rows.append(
                f'<li class="line {view.classes}">{view.before}{words}'
                f'<span class="left"><span>{before}{marked(line, start - _KWIC_LETTERS, start)}</span></span>'
                f'<span class="right"><b>{marked(line, start, end)}</b>'
                f"{marked(line, end, end + _KWIC_LETTERS)}{after}</span></div>{self._source(line)}</li>"
            )
        return mark_safe("".join(rows))


def _why(line: Line) -> str:
    if line.score is None:
        return ""
    reasons = "".join(
        f'<span class="reason">{escape(reason.text)} <bdi>−{reason.cost:.0%}</bdi></span>'
        for reason in line.reasons
    )
    grade = "good" if line.score >= 0.7 else "fair" if line.score >= 0.4 else "poor"
    return (
        f'<span class="grade {grade}" title="As an example, out of 100">{100 * line.score:.0f}</span>'
        f"{reasons}"
    )
