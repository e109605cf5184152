"""A comparison's tables, header first."""

from collections.abc import Iterable, Iterator
from dataclasses import astuple, fields
from itertools import zip_longest
from typing import Any, Literal

from collocations.evaluation.figures import Curves, Figures
from collocations.evaluation.report import HeadwordRow, PairRow, Report

Name = Literal["settings", "types", "curves", "headwords", "pairs", "unmatched"]
_OF_A_SETTING = ("corpus", "database", "unit", "measure", "min_freq", "min_texts", "min_score")


def names(kind: type) -> list[str]:
    return [field.name for field in fields(kind)]


def records(kind: type, rows: Iterable[Any]) -> Iterator[list[Any]]:
    yield (header := names(kind))
    yield from ([getattr(row, name) for name in header] for row in rows)


def table(report: Report, name: Name, number: int, kind: str = "") -> Iterator[list[Any]]:
    """The last three are about the setting `number`, and the others about all."""
    if name == "headwords":
        yield from records(HeadwordRow, report.by_headword(number, kind))
    elif name in ("pairs", "unmatched"):
        yield from records(
            PairRow, report.by_pair(number, kind) if name == "pairs" else report.unmatched(number)
        )
    elif name == "settings":
        yield [*_OF_A_SETTING, *names(Figures)]
        for each in report.scored(kind):
            yield [*(each.setting[key] for key in _OF_A_SETTING), *astuple(each.figures)]
    elif name == "types":
        yield ["setting", "type", *names(Figures)]
        for at, label in enumerate(report.labels):
            yield from ([label, key, *astuple(figures)] for key, figures in report.by_type(at).items())
    else:
        yield ["setting", "list_length", *names(Curves)]
        for at, label in enumerate(report.labels):
            points = zip_longest(*astuple(report.outcome(at, kind).curves()))
            yield from ([label, length, *point] for length, point in enumerate(points, start=1))
