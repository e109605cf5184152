"""Observed against expected frequency, with the region that a measure accepts. The plot is Evert's."""

import numpy as np

from collocations.queries.lists.expectation import Expectation
from collocations.scoring.measures import MEASURES, SPREAD
from collocations.web.charts.charts import Axis, Plot, plain_number
from collocations.web.charts.marks import Drawing
from corpora.base.spelling import shortened

_MOST_NAMES = 60


def draw_expectation(found: Expectation) -> Drawing:
    expected = [each.expected for each in found.accepted]
    observed = [each.observed for each in found.accepted]
    xs, ys = np.array([*found.others, *zip(expected, observed, strict=True), (1, 1)]).T
    spread, measure = found.measure.endswith(SPREAD), MEASURES.get(found.measure.removesuffix(SPREAD))
    unit = " in stretches" * spread
    x = Axis(f"expected frequency E{unit}", xs.min() / 2, xs.max() * 3, logarithmic=True)
    y = Axis(f"observed frequency O{unit}", 0.8, max(ys.max() * 1.5 + 1, 5), logarithmic=True)
    plot = Plot(x, y, 920, 600, shortened(found.label, 90))

    if found.boundary:
        edge = [(min(max(e, x.low), x.high), o) for e, o in found.boundary]
        edge = [(x.low, edge[0][1]), *edge]
        region = np.array([*edge, (edge[-1][0], y.high), (x.low, y.high)])
        plot.area(region[:, 0], region[:, 1], "c2")
    plot.points(xs[: len(found.others)], ys[: len(found.others)], "faint", "other pairs")
    chance = (max(x.low, y.low), min(x.high, y.high))
    plot.line(chance, chance, "c8", "O = E, as by chance", dashed=True)
    decimals = measure.decimals + 1 if measure else 3
    if found.boundary and measure and found.cutoff is not None:
        label = (
            f"cut-off: {measure.label}{' by spread' * spread} = {plain_number(round(found.cutoff, decimals))}"
        )
        line = region[: min(np.count_nonzero(region[:-2, 0] < x.high) + 1, len(region) - 2)]
        plot.line(line[:, 0], line[:, 1], "c2", label)
    titles = (
        f"{each.name}: observed {each.observed:,}, expected {each.expected:,.3f}, "
        f"score {each.score:,.{decimals}f}"
        for each in found.accepted
    )
    plot.points(expected, observed, "c1", f"the best {len(found.accepted):,}", titles)
    names = [shortened(each.name, 32) for each in found.accepted[:_MOST_NAMES]]
    plot.name_points(expected[:_MOST_NAMES], observed[:_MOST_NAMES], names)
    return plot.drawing(f"Observed against expected frequency: {found.label}")
