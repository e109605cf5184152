"""Precision and recall curves. lab.js reads their values from the figure, to show them under the pointer."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from collocations.evaluation.report import Report
from collocations.web.charts.charts import Axis, Plot
from collocations.web.charts.marks import COLOURS, Drawing
from corpora.base.spelling import shortened

_BEST = "best possible order"

Series = tuple[str, Sequence[float], Sequence[float]]


class Curves(NamedTuple):
    name: str
    drawing: Drawing
    values: dict[str, Any]


def _chart(name: str, caption: str, x: Axis, y_label: str, series: list[Series]) -> Curves:
    plot = Plot(x, Axis.covering(y_label, (y for _, _, ys in series for y in ys)), 440, 300)
    lines = []
    for at, (label, xs, ys) in enumerate(series):
        best = label == _BEST
        plot.line(xs, ys, "faint" if best else COLOURS[at], shortened(label, 52), dashed=best)
        lines.append({"label": label, "x": [round(x, 1) for x in xs], "y": [round(y, 1) for y in ys]})
    frame = {"left": plot.left, "right": plot.right, "top": plot.top, "bottom": plot.bottom}
    values = frame | {"low": x.low, "high": x.high, "axis": x.label, "lines": lines}
    return Curves(name, plot.drawing(caption), values)


def curve_charts(report: Report, numbers: Sequence[int], kind: str, longest: int) -> list[Curves]:
    """The best possible order is that of the first setting's candidates."""
    curves = [(report.labels[number], report.outcome(number, kind).curves()) for number in numbers]
    lengths, charts = range(1, longest + 1), []
    for name in ("precision", "recall"):
        series: list[Series] = [(label, lengths, getattr(each, name)[:longest]) for label, each in curves]
        series.append((_BEST, lengths, getattr(curves[0][1], f"best_{name}")[:longest]))
        caption = f"{name.capitalize()} in each headword's lists"
        charts.append(_chart(name, caption, Axis("list length", 0, longest), f"{name} (%)", series))
    series = [(label, each.overall_recall, each.overall_precision) for label, each in curves]
    caption = "Precision against recall, in one ranking of all lists' candidates"
    return [*charts, _chart("precision-recall", caption, Axis("recall (%)", 0, 100), "precision (%)", series)]
