"""A comparison's tables."""

from collections.abc import Iterable
from dataclasses import astuple, fields
from itertools import zip_longest
from typing import Any, Literal

from collocations.evaluation.figures import Curves, Figures
from collocations.evaluation.report import HeadwordRow, PairRow, Report
from corpora.base.sheets import Sheet

Name = Literal["settings", "types", "curves", "headwords", "pairs", "unmatched"]
_OF_A_SETTING = ("corpus", "database", "unit", "measure", "min_freq", "min_texts", "min_score")


def _names(kind: type) -> list[str]:
    return [field.name for field in fields(kind)]


def sheet(report: Report, corpus: str, table: Name, number: int, kind: str = "") -> Sheet:
    """The last three tables are about the setting `number`, and the others about all."""
    name = f"{corpus}-{table}"
    rows: Iterable[Any]
    if table == "settings":
        header = [*_OF_A_SETTING, *_names(Figures)]
        rows = (
            [*(each.setting[key] for key in _OF_A_SETTING), *astuple(each.figures)]
            for each in report.scored(kind)
        )
    elif table == "types":
        header = ["setting", "type", *_names(Figures)]
        rows = (
            [label, key, *astuple(figures)]
            for at, label in enumerate(report.labels)
            for key, figures in report.by_type(at).items()
        )
    elif table == "curves":
        header = ["setting", "list_length", *_names(Curves)]
        rows = (
            [label, length, *point]
            for at, label in enumerate(report.labels)
            for length, point in enumerate(zip_longest(*astuple(report.outcome(at, kind).curves())), start=1)
        )
    elif table == "headwords":
        return Sheet.of(name, HeadwordRow, report.by_headword(number, kind))
    else:
        pairs = report.by_pair(number, kind) if table == "pairs" else report.unmatched(number)
        return Sheet.of(name, PairRow, pairs)
    return Sheet(name, header, rows)
