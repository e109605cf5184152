"""How well Collex aligns sentences: strict precision, recall and F1 over the links with two sides.

    python -m benchmarks.alignment_quality

It uses Text+Berg's hand-made links, and Europarl with planted omissions and merges.
COLLEX_ENCODER=none measures without the encoder.
"""

import json
import lzma
import os
import random
import time
from collections.abc import Sequence
from pathlib import Path

from collex_site import bootstrap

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


def cases(data: Path) -> dict[str, Case]:
    """The aligner was developed on the first half of the article, and on rows before the 10,000th."""
    german, french, gold = text_berg(data)
    (cut, *_), (other_cut, *_) = sorted(gold)[len(gold) // 2]
    later = {
        (tuple(at - cut for at in one), tuple(at - other_cut for at in other))
        for one, other in gold
        if one[0] >= cut
    }
    return {
        "Text+Berg": (german, french, gold),
        "Text+Berg, second half": (german[cut:], french[other_cut:], later),
        "Europarl, 2,000 rows": planted(data, 31_000, 2000, gap=200),
    }


def main() -> None:
    bootstrap.configure()
    from corpora.parallel.aligner import align
    from corpora.parallel.linking import sentence_encoder
    from corpora.parallel.links import WEAK

    encoder = sentence_encoder()
    print(f"{'With' if encoder else 'Without'} the encoder.\n")
    print(
        "| Texts | Precision | Recall | F1 | Precision without weak links | Sentences a second |\n"
        + "| --- " * 6
        + "|"
    )
    for name, (text, translation, gold) in cases(Path(os.environ["COLLEX_TEST_DATA"], "data")).items():
        began = time.process_time()
        links, confidence = align(text, translation, encoder)
        pace = (len(text) + len(translation)) / (time.process_time() - began)
        figures = (*strict(links.tolist(), gold), strict(links[confidence >= WEAK].tolist(), gold)[0])
        print(f"| {name} | {' | '.join(f'{each:.3f}' for each in figures)} | {pace:,.0f} |", flush=True)


if __name__ == "__main__":
    main()
