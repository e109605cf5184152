"""What a drawing is made of. The macro `figure` in parts/charts.html writes it as SVG.

Colours are classes, `c1` to `c8` and `faint`, which pictures.css defines. A `title` shows under the pointer.
"""

import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

COLOURS = tuple(f"c{number}" for number in range(1, 9))


class Text(NamedTuple):
    x: float  # where it starts, unless `classes` holds `middle` or `end`
    y: float
    content: str
    classes: str = ""
    upright: bool = False


class Path(NamedTuple):
    steps: str
    classes: str


class Line(NamedTuple):
    points: str
    classes: str
    title: str = ""


class Dot(NamedTuple):
    x: float
    y: float
    radius: float
    classes: str
    title: str = ""


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    rounding: float
    classes: str


class Group(NamedTuple):
    marks: Sequence["Mark"]
    classes: str = ""
    title: str = ""
    link: str = ""  # It opens in the panel.


Mark = Text | Path | Line | Dot | Box | Group


class Drawing(NamedTuple):
    width: float
    height: float
    description: str
    marks: Sequence[Mark]


def text_width(text: str, size: float = 12) -> float:
    """A generous estimate, since the reader's fonts are unknown."""
    return size * sum(map(_letter_width, text))


def _letter_width(letter: str) -> float:
    if letter in "iljtfr.,:;'’!|() -":
        return 0.4
    if letter in "mwMW%@жмшщыюфЖМШЩЫЮФ" or unicodedata.east_asian_width(letter) in "WF":
        return 1.0
    return 0.76 if letter.isupper() else 0.63
