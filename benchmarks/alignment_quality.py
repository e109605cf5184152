"""How well Collex aligns sentences: strict precision, recall and F1 over the links with two sides.

    python -m benchmarks.alignment_quality

It uses Text+Berg's hand-made links, and Europarl with planted omissions and merges.
COLLEX_ENCODER=none measures without the encoder.
"""

import json
import lzma
import random
from collections.abc import Sequence
from pathlib import Path

Link = tuple[tuple[int, ...], tuple[int, ...]]
Case = tuple[list[str], list[str], set[Link]]


def text_berg(data: Path) -> Case:
    article = json.loads((data / "textberg.json").read_bytes())
    gold = {(tuple(one), tuple(other)) for one, other in article["links"] if one and other}
    return article["de"], article["fr"], gold


def planted(data: Path, first: int, size: int, gap: int = 0) -> Case:
    """Each side lacks 5% of the rows, and joins 8% to the next. The second also lacks `gap` in one piece."""
    with lzma.open(data / "europarl.en-fr.tsv.xz", "rt") as file:
        rows = [line.rstrip("\n").split("\t") for line in file][1 + first : 1 + first + size]
    chance, gold = random.Random(first), set()
    texts: tuple[list[str], list[str]] = [], []
    while rows:
        draw, side = chance.random(), chance.randrange(2)
        taken = 2 if 0.1 <= draw < 0.26 else 1
        sides = [list(each) for each in zip(*rows[:taken], strict=True)]
        if size // 3 <= size - len(rows) < size // 3 + gap:
            sides[1] = []
        else:
            sides[side] = [] if draw < 0.1 else [" ".join(sides[side])]
        del rows[:taken]
        one, other = (
            tuple(range(len(text), len(text) + len(new))) for text, new in zip(texts, sides, strict=True)
        )
        if one and other:
            gold.add((one, other))
        for text, new in zip(texts, sides, strict=True):
            text.extend(new)
    return *texts, gold


def strict(links: Sequence[Sequence[int]], gold: set[Link]) -> tuple[float, float, float]:
    found = {(tuple(range(*link[:2])), tuple(range(*link[2:]))) for link in links}
    right = len(found & gold)
    return right / max(1, len(found)), right / max(1, len(gold)), 2 * right / max(1, len(found) + len(gold))
