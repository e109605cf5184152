"""Where the words and arcs of a dependency tree go. templates/parts/tree.html draws them."""

from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np

from collocations.queries.trees import Node
from collocations.web.charts.marks import text_width
from corpora.base.direction import is_right_to_left

# In pixels.
_FONT, _SMALL_FONT, _PADDING, _LEVEL, _WORD_HEIGHT, _CORNER = 14, 9.5, 14, 19, 38, 6


@dataclass(frozen=True)
class PlacedWord:
    node: Node
    head: Node | None
    centre: int
    width: int
    # The arc from its head.
    outline: str
    middle: int
    top: int


@dataclass(frozen=True)
class PlacedTree:
    width: int
    height: int
    floor: int  # Arcs stand on it, and words hang below.
    words: list[PlacedWord]


def placed_tree(nodes: list[Node]) -> PlacedTree:
    heads = [(node.position if node.head is None else node.head) - nodes[0].position for node in nodes]
    levels, (centres, widths) = _levels(heads), _columns(nodes, heads)
    width, floor = round(centres[-1] + widths[-1] / 2) + 2, _LEVEL * max(levels) + 10
    if is_right_to_left("".join(node.form for node in nodes)):
        centres = [width - centre for centre in centres]
    words = []
    for node, head, x, size, level in zip(nodes, heads, centres, widths, levels, strict=True):
        top = floor - _LEVEL * level
        arc = _arc(centres[head], x, top, floor), round((x + centres[head]) / 2), top
        words.append(PlacedWord(node, nodes[head] if level else None, round(x), round(size), *arc))
    return PlacedTree(width, floor + _WORD_HEIGHT, floor, words)


def _levels(heads: list[int]) -> list[int]:
    """Each arc lies above the shorter ones that it overlaps."""
    levels, over_gap = [0] * len(heads), np.zeros(len(heads), np.int32)
    for word in sorted(range(len(heads)), key=lambda word: abs(heads[word] - word)):
        if heads[word] != word:
            gaps = over_gap[min(word, heads[word]) : max(word, heads[word])]
            gaps[:] = levels[word] = int(gaps.max()) + 1
    return levels


def _columns(nodes: list[Node], heads: list[int]) -> tuple[list[float], list[float]]:
    """The words' centres and widths. Neighbours move apart where their arc's label needs the room."""
    widths = [
        max(text_width(node.form, _FONT), text_width(node.upos, _SMALL_FONT)) + _PADDING for node in nodes
    ]
    gaps = [(left + right) / 2 for left, right in pairwise(widths)]
    for word, head in enumerate(heads):
        if abs(head - word) == 1:
            gap = min(word, head)
            gaps[gap] = max(gaps[gap], text_width(nodes[word].deprel, _SMALL_FONT) + _PADDING + _CORNER)
    return list(accumulate(gaps, initial=widths[0] / 2 + 2)), widths


def _arc(head: float, dependent: float, top: int, floor: int) -> str:
    """It leaves beside the head's centre, where the head's own arrow arrives."""
    turn = _CORNER if dependent > head else -_CORNER
    return (
        f"M{head + turn:.0f} {floor}V{top + _CORNER}q0 {-_CORNER} {turn} {-_CORNER}H{dependent - turn:.0f}"
        f"q{turn} 0 {turn} {_CORNER}V{floor}m-3 -5l3 5l3 -5"
    )
