"""Draws a sentence as a dependency tree, in SVG. static/css/trees.css styles it."""

import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from html import escape
from itertools import accumulate, pairwise

import numpy as np

from collocations.web.charts.charts import text_width
from corpora.base.arrays import pick
from corpora.base.tags import UPOS
from corpora.store.tokens import Tokens

# In pixels.
_FONT, _SMALL_FONT, _PADDING, _LEVEL, _WORD_HEIGHT, _CORNER = 14, 9.5, 14, 19, 38, 6


@dataclass(slots=True)
class Node:
    position: int
    form: str
    lemma: str
    upos: str
    xpos: str
    feats: str
    head: int | None  # its position
    deprel: str


def nodes_of(tokens: Tokens, sentence: int) -> list[Node]:
    first, end = tokens.sentence_starts[sentence : sentence + 2].tolist()
    lexicon, entries = tokens.lexicon, tokens.entry[first:end]
    columns = (
        range(first, end),
        pick(lexicon.originals, lexicon.written[entries]).to_pylist(),
        lexicon.vocabulary.shown(lexicon.lemma[entries], "lemma"),
        [UPOS[tag] for tag in tokens.upos[first:end].tolist()],
        [lexicon.xpos_names[tag] for tag in lexicon.xpos[entries].tolist()],
        [lexicon.feats_names[feats] for feats in lexicon.feats[entries].tolist()],
        [at + offset if offset else None for at, offset in enumerate(tokens.head[first:end].tolist(), first)],
        [lexicon.deprels[label] for label in tokens.deprel[first:end].tolist()],
    )
    return list(map(Node, *columns))


def tree_svg(
    tokens: Tokens, sentence: int, marked: Collection[int] = (), path: Sequence[int] = (), language: str = ""
) -> str:
    """`marked`, `path` (as from `Matcher.paths`) and `data-position` are all positions in `tokens`."""
    return draw_tree(nodes_of(tokens, sentence), marked, path, language)


def draw_tree(nodes: list[Node], marked: Collection[int], path: Sequence[int], language: str) -> str:
    first, forms = nodes[0].position, [node.form for node in nodes]
    tags, labels = [node.upos for node in nodes], [node.deprel for node in nodes]
    heads = [(node.position if node.head is None else node.head) - first for node in nodes]
    levels = _levels(heads)

    centres, widths = _columns(forms, tags, labels, heads)
    width, floor = round(centres[-1] + widths[-1] / 2) + 2, _LEVEL * max(levels) + 10
    if is_right_to_left("".join(forms)):
        centres = [width - centre for centre in centres]

    arcs, names, words = [], [], []
    for word, head in enumerate(heads):
        if head != word:
            state = " on-path" if first + word in path and first + head in path else ""
            x, top = centres[word], floor - _LEVEL * levels[word]
            arcs.append(f'<path class="arc{state}" d="{_arc(centres[head], x, top, floor)}"/>')
            names.append(
                f'<text class="label{state}" x="{(x + centres[head]) / 2:.0f}" y="{top + 3}">'
                f"{escape(labels[word])}</text>"
            )
    for word, (centre, size) in enumerate(zip(centres, widths, strict=True)):
        state = " marked" if first + word in marked else " on-path" if first + word in path else ""
        facts = [nodes[word].lemma, tags[word], nodes[word].xpos, nodes[word].feats, labels[word]]
        if heads[word] != word:
            facts[-1] += f" of {forms[heads[word]]}"
        title = escape(f"{forms[word]}: " + " · ".join(fact for fact in facts if fact not in ("", "_")))
        words.append(
            f'<g class="token{state}" data-position="{first + word}" tabindex="0" '
            f'transform="translate({centre:.0f} {floor})"><title>{title}</title>'
            f'<rect x="{2 - size / 2:.0f}" y="2" width="{size - 4:.0f}" height="{_WORD_HEIGHT - 4}" rx="4"/>'
            f'<text class="form" y="18">{escape(forms[word])}</text>'
            f'<text class="tag" y="31">{tags[word]}</text></g>'
        )
    height = floor + _WORD_HEIGHT
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="tree" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" role="group" aria-label="Dependency tree" lang="{escape(language)}">'
        f'<g aria-hidden="true">{"".join(arcs)}{"".join(names)}</g>{"".join(words)}</svg>'
    )


def is_right_to_left(text: str) -> bool:
    if text.isascii():
        return False
    kinds = [unicodedata.bidirectional(letter) for letter in text]
    return kinds.count("R") + kinds.count("AL") > kinds.count("L")


def _levels(heads: list[int]) -> list[int]:
    """Each arc lies above the shorter ones that it overlaps."""
    levels, over_gap = [0] * len(heads), np.zeros(len(heads), np.int32)
    for word in sorted(range(len(heads)), key=lambda word: abs(heads[word] - word)):
        if heads[word] != word:
            gaps = over_gap[min(word, heads[word]) : max(word, heads[word])]
            gaps[:] = levels[word] = int(gaps.max()) + 1
    return levels


def _columns(
    forms: list[str], tags: list[str], labels: list[str], heads: list[int]
) -> tuple[list[float], list[float]]:
    """The words' centres and widths. Neighbours move apart where their arc's label needs the room."""
    widths = [
        max(text_width(form, _FONT), text_width(tag, _SMALL_FONT)) + _PADDING
        for form, tag in zip(forms, tags, strict=True)
    ]
    gaps = [(left + right) / 2 for left, right in pairwise(widths)]
    for word, head in enumerate(heads):
        if abs(head - word) == 1:
            gap = min(word, head)
            gaps[gap] = max(gaps[gap], text_width(labels[word], _SMALL_FONT) + _PADDING + _CORNER)
    return list(accumulate(gaps, initial=widths[0] / 2 + 2)), widths


def _arc(head: float, dependent: float, top: int, floor: int) -> str:
    """It leaves beside the head's centre, where the head's own arrow arrives."""
    turn = _CORNER if dependent > head else -_CORNER
    return (
        f"M{head + turn:.0f} {floor}V{top + _CORNER}q0 {-_CORNER} {turn} {-_CORNER}H{dependent - turn:.0f}"
        f"q{turn} 0 {turn} {_CORNER}V{floor}m-3 -5l3 5l3 -5"
    )
