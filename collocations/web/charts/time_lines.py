"""Frequencies along a time line: a curve with its confidence band, and rows of small bars."""

from collections.abc import Iterable, Iterator, Sequence

from collocations.queries.trends.history import Collocate, History
from collocations.queries.trends.series import Point
from collocations.web.charts.charts import Axis, Plot
from collocations.web.charts.marks import Drawing, Group, Mark, Path, Text, text_width
from corpora.base.spelling import shortened
from corpora.web.addresses import Address

_COLOURS = {"new": "c6", "rising": "c6", "falling": "c2", "gone": "c2", None: "faint"}
_ROW, _LETTERS = 22, 20
_WORDS_ROOM, _LABELS_ROOM = 170, 290


def draw_series(points: Sequence[Point], description: str) -> Drawing:
    return _curve(points, 680, 360).drawing(description)


def draw_history(history: History, sentences: Address) -> Drawing:
    """The headword's curve, and below it on the same axis a row for each collocate."""
    plot = _curve(history.periods, 700, 230, _WORDS_ROOM)
    places = plot.places(_places(history.periods), [0] * len(history.periods))
    width = max(1, round(0.8 * (plot.right - plot.left) / (plot.x.high - plot.x.low)))
    starts, marks = [round(x - width / 2) for x, _ in places], list(plot.drawing("").marks)
    base = plot.bottom + _ROW
    for item in history.items:
        base += _ROW
        named = {"type": item.type, "role": item.role, "preposition": item.preposition}
        link = sentences.but(**named, collocate=item.word, collocate_pos=item.pos)
        row = Group(list(_row(item, plot, starts, width, base)), _COLOURS[item.direction])
        marks.append(Group([row], title=f"{item.word}: cofreq {item.cofreq:,}", link=str(link)))
    for tick in plot.x.ticks() if history.items else ():
        marks.append(Text(plot.at(tick, 0)[0], base + 16, plot.x.show(tick), "tick middle"))
    return Drawing(plot.width + _LABELS_ROOM, base + _ROW, f"{history.word} by {history.field}", marks)


def _row(item: Collocate, plot: Plot, starts: list[int], width: int, base: int) -> Iterator[Mark]:
    yield Text(plot.left - 8, base - 2, shortened(item.word, _LETTERS), "leaf end")
    yield Path(f"M{plot.left} {base}.5H{plot.right}", "gridline")
    yield Path(bars(starts, item.profile, width, base, _ROW - 5), "bar")
    yield Text(plot.right + 10, base - 2, item.direction or "", "heading")
    yield Text(plot.right + 64, base - 2, shortened(item.label, 38), "tick")


def bars(starts: Iterable[int], profile: Iterable[int], width: int, base: int, height: int) -> str:
    """A path. `profile` is in percent of the height."""
    tops, up, back = zip(starts, profile, strict=True), f" {base}v", f"h{width}V{base}z"
    return "".join([f"M{x}{up}{-height * top // 100}{back}" for x, top in tops if top])


def _places(points: Sequence[Point]) -> Sequence[int]:
    """Empty periods keep their room, unless a stray date would squeeze all others into a corner."""
    return range(len(points)) if points[-1].place > 4 * len(points) else [each.place for each in points]


def _time_axis(points: Sequence[Point], length: int) -> Axis:
    places = _places(points)
    names = {place: each.value.partition("–")[0] for place, each in zip(places, points, strict=True)}
    room, ticks = (text_width(names[places[-1]]) + 14) * (places[-1] + 1) / length, [0]
    for place in places:
        if place - ticks[-1] >= room:
            ticks.append(place)
    return Axis("", -0.5, places[-1] + 0.5, show=lambda place: names[int(place)], marks=ticks)


def _curve(points: Sequence[Point], width: int, height: int, left: int = 70) -> Plot:
    places, rates = _places(points), [each.per_million for each in points]
    # The band of a nearly empty period is cut off, where it would flatten the curve.
    y = Axis.covering("per million tokens", [min(max(each.high for each in points), 2 * max(rates) or 1)])
    plot = Plot(_time_axis(points, width - left - 24), y, width, height)
    plot.left = max(plot.left, left)
    band = [*(min(each.high, y.high) for each in points), *(each.low for each in reversed(points))]
    plot.area([*places, *reversed(places)], band)
    plot.line(places, rates)
    titles = (
        f"{each.value}: {each.hits:,} hits, {each.per_million:,.1f} per million "
        f"({each.low:,.1f}–{each.high:,.1f})"
        for each in points
    )
    plot.points(places, rates, titles=titles)
    return plot
