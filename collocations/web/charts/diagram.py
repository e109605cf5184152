"""The sketch as a diagram: a branch per column. Each word has a line to itself, so none overlap."""

import math
from collections.abc import Iterator

from collocations.queries.diagram import Branch, Diagram
from collocations.web.charts.marks import COLOURS, Box, Dot, Drawing, Group, Mark, Path, Text, text_width
from corpora.base.spelling import shortened
from corpora.web.addresses import Address

_LINE, _HEADING, _GAP = 22, 22, 14
_BRANCH, _FAN, _STALK = 70, 60, 110  # from the middle outwards
_WORD_SIZE, _HEADING_SIZE, _HEADWORD_SIZE, _LARGEST_DOT, _LETTERS = 15, 13, 24, 10, 36


def _height(columns: list[Branch]) -> int:
    return sum(_HEADING + _LINE * len(column.items) + _GAP for column in columns)


def _width(columns: list[Branch]) -> float:
    words = (
        text_width(shortened(item.word, _LETTERS), _WORD_SIZE) for each in columns for item in each.items
    )
    headings = (1.1 * text_width(shortened(each.label, 2 * _LETTERS), _HEADING_SIZE) for each in columns)
    stalks = _STALK + 3 * _LARGEST_DOT + max(words, default=0)
    return _BRANCH + _FAN + max([stalks, *headings]) + 8 if columns else 8


def draw_diagram(diagram: Diagram, sentences: Address) -> Drawing:
    """A dot's size shows the cofreq. Within a branch, the higher the score, the nearer the middle."""
    columns = diagram.drawn
    cut = min(range(len(columns) + 1), key=lambda at: max(_height(columns[:at]), _height(columns[at:])))
    left, right, headword = columns[:cut], columns[cut:], shortened(diagram.word, _LETTERS)
    radius = text_width(headword, _HEADWORD_SIZE) / 2 + 16
    height = max(_height(left), _height(right), 60)
    x, y = _width(left) + radius, height / 2
    commonest = max((item.cofreq for column in columns for item in column.items), default=1)

    parts: list[Mark] = []
    for outwards, side in ((-1, left), (1, right)):
        top = (height - _height(side)) / 2
        for column in side:
            branch = _branch(column, (x + outwards * radius, y), top, outwards, commonest, sentences)
            parts.append(Group(list(branch), COLOURS[len(parts) % len(COLOURS)]))
            top += _height([column])
    parts += [Box(x - radius, y - 24, 2 * radius, 48, 24, "hub"), Text(x, y + 8, headword, "centre middle")]
    return Drawing(x + radius + _width(right), height, f"The collocates of {diagram.word}", parts)


def _curve(start: tuple[float, float], end: tuple[float, float]) -> str:
    x0, y0, x1, y1 = map(round, (*start, *end))
    between = (x0 + x1) // 2
    return f"M{x0} {y0}C{between} {y0} {between} {y1} {x1} {y1}"


def _branch(
    column: Branch, root: tuple[float, float], top: float, outwards: int, commonest: int, sentences: Address
) -> Iterator[Mark]:
    fork = (root[0] + outwards * _BRANCH, top + _HEADING + _LINE * len(column.items) / 2)
    edge, anchor = fork[0] + outwards * _FAN, "end" if outwards < 0 else ""
    best, worst = max(item.score for item in column.items), min(0, *(item.score for item in column.items))
    sentences = sentences.but(type=column.type, role=column.role, preposition=column.preposition)
    yield Path(_curve(root, fork), "branch")
    yield Text(edge, top + 15, shortened(column.label, 2 * _LETTERS), f"heading {anchor}")
    for line, item in enumerate(column.items):
        y = top + _HEADING + _LINE * (line + 0.5)
        x = edge + outwards * (_LARGEST_DOT + _STALK * (best - item.score) / (best - worst or 1))
        radius = 2 + (_LARGEST_DOT - 2) * math.sqrt(item.cofreq / commonest)
        label = Text(x + outwards * (radius + 5), y + 5, shortened(item.word, _LETTERS), f"leaf {anchor}")
        title = f"{item.word}: cofreq {item.cofreq:,}, score {item.score:,.2f}"
        yield Path(f"{_curve(fork, (edge, y))}H{x:.0f}", "twig")
        link = sentences.but(collocate=item.word, collocate_pos=item.pos)
        yield Group([Dot(x, y, radius, "point"), label], title=title, link=str(link))
