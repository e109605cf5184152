"""What the sketch and a row's sentences gain. All of it is fetched once they are on the screen."""

from collocations.web.pages.sketch_view import SketchView
from collocations.web.pages.wordings import row_numbers


def add_to_sketch(view: SketchView) -> None:
    view.parts_above.append("usage/above_sketch.html")
    if view.sketch.options.hide_wordings or not view.columns:
        return
    for shown in view.columns:
        for row, number in zip(shown.rows, row_numbers(view.tables, shown.column.cells), strict=True):
            row.after += f'<span class="wording" data-row="{number}"></span>'
