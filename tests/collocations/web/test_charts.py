from xml.etree import ElementTree

import numpy as np
import pytest
from django.template import engines
from hypothesis import given
from hypothesis import strategies as st

from collocations.queries.lists.expectation import _boundary
from collocations.scoring.contingency import Table
from collocations.scoring.measures import MEASURES
from collocations.web.charts.charts import Axis, Bar, Plot, bar_chart

NUMBERS = st.lists(st.integers(-(10**12), 10**12).map(lambda number: number / 1000), max_size=6)


def as_svg(drawing):
    template = '{% from "parts/charts.html" import figure %}{{ figure(drawing) }}'
    return ElementTree.fromstring(engines.all()[0].from_string(template).render({"drawing": drawing}))


@given(NUMBERS, st.booleans())
def test_an_axis_covers_its_values_with_a_few_ticks(values, logarithmic):
    axis = Axis.covering("x", values, logarithmic)
    assert 2 <= len(axis.ticks()) <= 12
    assert all(-1e-9 <= axis.share(value) <= 1 + 1e-9 for value in values if value > 0 or not logarithmic)


def test_words_stay_text():
    word, plot = '<a href="x">&', Plot(Axis("x", 0, 1), Axis("y", 0, 1))
    plot.points([0.5], [0.5], label=word, titles=[word])
    plot.name_points([0.5], [0.5], [word])
    for chart in (plot.drawing(word), bar_chart([Bar(word, 3)], word, word)):
        drawn = as_svg(chart)
        assert word in drawn.itertext()
        assert drawn.find(".//a") is None


def test_bars_are_in_proportion():
    drawn = as_svg(bar_chart([Bar("a", 30), Bar("b", 10), Bar("c", 0)], "hits", "Hits"))
    long, short, none = (float(bar.get("width")) for bar in drawn.iter("rect"))
    assert (long, none) == (pytest.approx(3 * short, abs=0.2), 0)


@pytest.mark.parametrize("key", MEASURES)
@pytest.mark.parametrize("role", ["base", "collocate"])
def test_a_columns_cutoff_runs_through_the_pair_that_set_it(key, role):
    last = Table.of(12, 400, 300, 100_000)
    cutoff = float(MEASURES[key].formula(last)[0])
    curve = {o: e for e, o in _boundary(MEASURES[key], cutoff, np.array([3.0, 12, 50]), last, role)}
    if key in ("frequency", "min-sensitivity"):  # These are flat in places.
        assert curve[12] >= 1.2 * 0.99
    else:
        assert curve[12] == pytest.approx(1.2, rel=0.02)
    assert curve.get(3, 0) <= curve[12] <= curve[50] * 1.01
