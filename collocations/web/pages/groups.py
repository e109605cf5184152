"""Groups the open columns of the sketch page by meaning."""

from collocations.queries.sketch.grouping import group_column
from collocations.web.pages.sketch_view import SketchView


def group_rows(view: SketchView) -> None:
    for shown in view.columns if view.sketch.options.group else ():
        shown.rows = [shown.rows[row] for row in group_column(view.tables, view.sketch, shown.column)]
        groups = shown.column.groups or []
        for row, previous, group in zip(shown.rows[1:], groups, groups[1:], strict=False):
            if group != previous:
                row.classes += " group-start" if group else " group-start ungrouped"
