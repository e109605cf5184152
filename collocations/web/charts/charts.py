"""The geometry of plots and bar charts."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from collocations.web.charts.marks import Box, Dot, Drawing, Group, Line, Mark, Path, Text, text_width
from corpora.base.spelling import shortened


def plain_number(value: float) -> str:
    if value and abs(value) < 1e-4:
        return f"{value:.0e}".replace("e-0", "e−")
    return f"{value:,.6f}".rstrip("0").rstrip(".").replace("-", "−")


@dataclass(frozen=True)
class Axis:
    label: str
    low: float
    high: float
    logarithmic: bool = False
    show: Callable[[float], str] = plain_number
    marks: Sequence[float] = ()  # in place of round ticks

    @classmethod
    def covering(cls, label: str, values: Iterable[float], logarithmic: bool = False) -> "Axis":
        """An axis with round ends. A linear one includes zero."""
        found = [value for value in values if math.isfinite(value) and (value > 0 or not logarithmic)]
        low, high = min(found, default=1), max(found, default=1)
        if logarithmic:
            first = math.floor(math.log10(low))
            return cls(label, 10.0**first, 10.0 ** max(math.ceil(math.log10(high)), first + 1), True)
        low, high = min(low, 0), max(high, 0)
        step = _round_step(high - low)
        return cls(label, math.floor(low / step) * step, math.ceil(high / step) * step or step * (not low))

    def share(self, value: Any) -> Any:
        """How far along the axis a value lies, from 0 to 1. It may be an array."""
        if self.logarithmic:
            return np.log(np.maximum(value, 1e-300) / self.low) / (math.log(self.high / self.low) or 1)
        return (value - self.low) / ((self.high - self.low) or 1)

    def ticks(self) -> list[float]:
        if self.marks:
            return list(self.marks)
        if not self.logarithmic:
            step = _round_step(self.high - self.low)
            first, last = math.ceil(self.low / step - 1e-9), math.floor(self.high / step + 1e-9)
            return [number * step for number in range(first, last + 1)]
        first, last = math.floor(math.log10(self.low)), math.ceil(math.log10(self.high))
        factors = (1, 2, 5) if last - first <= 3 else (1,)
        ticks = [
            f * 10.0**power for power in range(first, last + 1, 1 + (last - first) // 10) for f in factors
        ]
        return [tick for tick in ticks if -1e-9 <= self.share(tick) <= 1 + 1e-9]


def _round_step(span: float) -> float:
    rough = (span or 1) / 7
    power = 10.0 ** math.floor(math.log10(rough))
    return next(factor * power for factor in (1, 2, 5, 10) if factor * power >= rough)


class Plot:
    """Lines and points between two axes. Whatever is drawn with a `label` enters the legend."""

    def __init__(self, x: Axis, y: Axis, width: int = 640, height: int = 400, title: str = "") -> None:
        self.x, self.y, self.width, self.height = x, y, width, height
        self.left = self._margin = 32 + max((text_width(y.show(tick)) for tick in y.ticks()), default=0)
        self.right, self.top, self.bottom = width - 24, 30 if title else 12, height - 44
        self.marks: list[Mark] = [Text(self.left, 16, title, "heading c1")] if title else []
        self.legend: list[tuple[str, str, bool]] = []

    def at(self, x: Any, y: Any) -> tuple[Any, Any]:
        return (
            self.left + self.x.share(x) * (self.right - self.left),
            self.bottom - self.y.share(y) * (self.bottom - self.top),
        )

    def places(self, xs: Iterable[float], ys: Iterable[float]) -> list[tuple[float, float]]:
        across, down = self.at(np.fromiter(xs, float), np.fromiter(ys, float))
        return list(zip(across.tolist(), down.tolist(), strict=True))

    def _path(self, xs: Iterable[float], ys: Iterable[float]) -> str:
        return " ".join(f"{x:.1f},{y:.1f}" for x, y in self.places(xs, ys) if math.isfinite(x + y))

    def area(self, xs: Iterable[float], ys: Iterable[float], colour: str = "c1") -> None:
        self.marks.append(Path(f"M{self._path(xs, ys)}Z", f"area {colour}"))

    def line(
        self,
        xs: Iterable[float],
        ys: Iterable[float],
        colour: str = "c1",
        label: str = "",
        dashed: bool = False,
    ) -> None:
        classes = f"line {colour}{' dashed' * dashed}"
        self.marks.append(Line(self._path(xs, ys), classes, label))
        if label:
            self.legend.append((label, classes, True))

    def points(
        self,
        xs: Iterable[float],
        ys: Iterable[float],
        colour: str = "c1",
        label: str = "",
        titles: Iterable[str] | None = None,
    ) -> None:
        """`titles` show when the pointer rests on a point. Without them, the points are one light path."""
        places = self.places(xs, ys)
        if titles is None:
            dots = "".join(dict.fromkeys(f"M{round(x)} {round(y)}h0" for x, y in places))
            self.marks.append(Path(dots, f"dots {colour}"))
        else:
            titled = zip(places, titles, strict=True)
            self.marks += (Dot(x, y, 3.5, f"point {colour}", title) for (x, y), title in titled)
        if label:
            self.legend.append((label, f"point {colour}", False))

    def name_points(self, xs: Iterable[float], ys: Iterable[float], names: Iterable[str]) -> None:
        """Writes each name beside its point where there is room. Earlier names choose first."""
        places, taken = self.places(xs, ys), np.ones((self.height, self.width), dtype=bool)
        taken[self.top : self.bottom, int(self.left) :] = False
        for x, y in places:
            taken[max(int(y) - 3, 0) : int(y) + 4, max(int(x) - 3, 0) : int(x) + 4] = True
        for (x, y), name in zip(places, names, strict=True):
            width = int(text_width(name))
            beside = [(across, down) for down in (-7, -17, 3) for across in (6, -6 - width)]
            for across, down in (*beside, (-width // 2, -20), (-width // 2, 6)):
                left, top = int(x) + across, int(y) + down
                box = taken[max(top, 0) : top + 14, max(left, 0) : left + width]
                if box.shape == (14, width) and not box.any():
                    box[:] = True
                    anchor = "" if across > 0 else "end" if across < -width else "middle"
                    start = left + {"": 0, "middle": width / 2, "end": width}[anchor]
                    self.marks.append(Text(start, top + 11, name, f"name {anchor}"))
                    break

    def drawing(self, description: str) -> Drawing:
        legend, bottom = self._legend()
        return Drawing(self.width, bottom, description, [*self._axes(), *self.marks, *legend])

    def _axes(self) -> Iterable[Mark]:
        for tick in self.x.ticks():
            x = self.at(tick, self.y.low)[0]
            yield Path(f"M{x:.1f} {self.top}V{self.bottom}", "gridline")
            yield Text(x, self.bottom + 16, self.x.show(tick), "tick middle")
        for tick in self.y.ticks():
            y = self.at(self.x.low, tick)[1]
            yield Path(f"M{self.left:.1f} {y:.1f}H{self.right}", "gridline")
            yield Text(self.left - 6, y + 4, self.y.show(tick), "tick end")
        yield Path(f"M{self.left:.1f} {self.top}V{self.bottom}H{self.right}", "axis")
        yield Text((self.left + self.right) / 2, self.height - 8, self.x.label, "middle")
        yield Text(
            -(self.top + self.bottom) / 2, self.left - self._margin + 14, self.y.label, "middle", upright=True
        )

    def _legend(self) -> tuple[list[Mark], float]:
        parts: list[Mark] = []
        x, y = self.left, self.height + 12.0
        for label, classes, is_line in self.legend:
            width = 40 + text_width(label)
            if x > self.left and x + width > self.width:
                x, y = self.left, y + 18
            key = Path(f"M{x:.1f} {y}h18", classes) if is_line else Dot(x + 12, y, 4, classes)
            parts += [key, Text(x + 24, y + 4, label)]
            x += width
        return parts, y + 12 if parts else self.height


@dataclass(frozen=True)
class Bar:
    label: str
    value: float
    shown: str = ""  # Written at the bar's end, in place of the value.
    title: str = ""
    colour: str = "c1"


def bar_chart(
    bars: Sequence[Bar],
    axis_label: str,
    description: str,
    width: int = 520,
    reference: tuple[float, str] | None = None,
) -> Drawing:
    """Horizontal bars. `reference` is a value to mark with a dashed line, and its name."""
    axis = Axis.covering(axis_label, [bar.value for bar in bars] + [reference[0] if reference else 0])
    labels = [shortened(bar.label, width // 20) for bar in bars]
    values = [bar.shown or plain_number(round(bar.value, 2)) for bar in bars]
    left = 12 + max(map(text_width, labels), default=0)
    span = max(width - left - 12 - max(map(text_width, values), default=0), 60)
    top = 20 if reference else 6
    bottom = top + 22 * len(bars)

    def place(value: float) -> float:
        return left + axis.share(value) * span

    parts: list[Mark] = []
    ticks = axis.ticks()
    crowded = len(ticks) * (8 + max(text_width(axis.show(tick)) for tick in ticks)) > span
    for tick in ticks[:: 1 + crowded]:
        parts.append(Path(f"M{place(tick):.1f} {top}V{bottom}", "gridline"))
        parts.append(Text(place(tick), bottom + 15, axis.show(tick), "tick middle"))
    for row, (bar, label, value) in enumerate(zip(bars, labels, values, strict=True)):
        y, (start, end) = top + 22 * row, sorted((place(0), place(bar.value)))
        box = Box(start, y + 3, end - start, 16, 2, f"bar {bar.colour}")
        marks: list[Mark] = [Text(left - 6, y + 15, label, "end"), box, Text(end + 5, y + 15, value, "tick")]
        parts.append(Group(marks, title=bar.title or f"{bar.label}: {value}"))
    if reference:
        parts.append(Path(f"M{place(reference[0]):.1f} {top - 4}V{bottom}", "line dashed c2"))
        parts.append(Text(place(reference[0]), 11, reference[1], "tick middle"))
    parts.append(Text(left + span / 2, bottom + 34, axis_label, "middle"))
    return Drawing(width, bottom + 42, description, parts)
