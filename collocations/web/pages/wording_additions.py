"""What the sketch and a row's sentences gain. All of it is fetched once they are on the screen."""

from html import escape
from urllib.parse import urlencode

import numpy as np
from django.urls import reverse

from collocations.counting.blocks import COLUMN, Cells, partners
from collocations.queries.options import Scoring
from collocations.web.pages.concordance_additions import PairView
from collocations.web.pages.sketch_view import SketchView
from corpora.base.arrays import Array

_CARRIED = ("database", "unit", "measure", "hide_names")


def row_numbers(cells: Cells, words: int) -> Array:
    """Short names for a word's rows, which hold within one build."""
    return cells[:, COLUMN].astype(np.int64) * words + partners(cells)


def carried(options: Scoring) -> str:
    """The settings that hold for a longer collocation too. Its counts are too low for the thresholds."""
    kept = {key: value for key, value in options.changed().items() if key in _CARRIED}
    return f"&{urlencode(kept)}" if kept else ""


def add_to_sketch(view: SketchView) -> None:
    view.parts_above.append("usage/above_sketch.html")
    if view.sketch.options.hide_wordings or not view.columns:
        return
    cells = np.concatenate([shown.column.cells for shown in view.columns])
    rows = (row for shown in view.columns for row in shown.rows)
    for row, number in zip(rows, row_numbers(cells, len(view.tables.vocabulary)).tolist(), strict=True):
        row.after += f'<span class="usage" data-row="{number:x}"></span>'


def add_to_concordance(view: PairView) -> None:
    if view.then:
        return
    row = {key: value for key, value in view.options.changed().items() if key not in Scoring.model_fields}
    url = f"{reverse('longer', args=[view.corpus.name])}?{urlencode(row)}{carried(view.options)}"
    view.tools += f'<a href="{escape(url)}">Longer collocations</a>'
    view.parts_above.append("usage/above_sentences.html")
