"""Names each sense by the collocates that are most its own."""

from collections.abc import Sequence

import numpy as np

from collocations.counting.blocks import COLUMN, Cells, partners
from collocations.counting.pairs import COFREQ
from collocations.queries.candidates import scores
from collocations.queries.options import Scoring
from collocations.queries.senses.sorting import Sense, counts_by_sense, sort_uses
from collocations.queries.words.headword import Headword
from collocations.queries.words.wanted_columns import shown_columns
from corpora.base.word_classes import CONTENT, tagged

_MOST_ROWS, _WORDS = 400, 2
_STEM = 5  # letters, so that no label reads "group, Groups"


def labels(headword: Headword, senses: Sequence[Sense]) -> list[str]:
    """No two share a word. A sole sense needs none."""
    if len(senses) < 2:
        return [""] * len(senses)
    tables, cells = headword.tables, _telling_rows(headword)
    counts = counts_by_sense(headword, senses, cells)
    shares = np.bincount(sort_uses(headword, senses), minlength=len(senses)) / headword.uses
    strength = scores(tables, cells, Scoring(unit=headword.unit, measure="mi")).clip(0, 5)
    own = counts / cells[:, [COFREQ]]
    worth = np.sqrt(counts) * strength[:, None] * (own - shares).clip(0) * np.where(counts > 1, 1, 0.3)
    words = tables.vocabulary.shown(partners(cells), headword.unit)
    chosen: list[list[str]] = [[] for _ in senses]
    taken = {headword.key[:_STEM]}
    for place in np.argsort(-worth, axis=None, kind="stable")[: np.count_nonzero(worth)].tolist():
        row, number = divmod(place, len(senses))
        if len(chosen[number]) < _WORDS and (stem := words[row].lower()[:_STEM]) not in taken:
            chosen[number].append(words[row])
            taken.add(stem)
    return [", ".join(each) or f"sense {number}" for number, each in enumerate(chosen, start=1)]


def _telling_rows(headword: Headword) -> Cells:
    tables, cells = headword.tables, headword.cells(1 if headword.uses < 2000 else 3)
    is_content = tagged(tables.vocabulary.tag[partners(cells)], *CONTENT)
    cells = cells[is_content & shown_columns(tables)[cells[:, COLUMN]]]
    score = scores(tables, cells, Scoring(unit=headword.unit, measure="t-score"))
    return cells[np.argsort(-score, kind="stable")[:_MOST_ROWS]]
