"""Shows on the sketch page where the groups of collocates begin."""

from collocations.pages.sketch_view import SketchView


def mark_groups(view: SketchView) -> None:
    if not view.sketch.options.group:
        return
    for column in view.columns:
        groups = column.column.groups or []
        for row, previous, group in zip(column.rows[1:], groups, groups[1:], strict=False):
            if group != previous:
                row.classes += " group-start" if group else " group-start ungrouped"
