"""How commands print: results to standard output, everything else to standard error."""

import csv
import json
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Protocol

import click

from corpora.base.sheets import Sheet

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def print_json(value: Any) -> None:
    import orjson

    click.echo(orjson.dumps(value).decode())


class LongList(list[Any]):
    """To `print_long_json` it is a list, but its items are made one by one, and only once."""

    def __init__(self, items: Iterator[Any], length: int) -> None:
        self._items, self._length = items, length

    def __iter__(self) -> Iterator[Any]:
        return self._items

    def __len__(self) -> int:
        return self._length


def print_long_json(value: Any) -> None:
    """As `print_json`, in bounded memory."""

    def as_dict(each: Any) -> dict[str, Any]:
        return {name: getattr(each, name) for name in each.__dataclass_fields__}

    json.dump(value, sys.stdout, ensure_ascii=False, separators=(",", ":"), default=as_dict)
    click.echo()


def print_table(rows: Sequence[Sequence[str]], left: int = 1, indent: str = "") -> None:
    """The first `left` columns are text, and the others numbers."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = (
            cell.ljust(widths[at]) if at < left else cell.rjust(widths[at]) for at, cell in enumerate(row)
        )
        click.echo(indent + "  ".join(cells).rstrip())


def print_sheet(sheet: Sheet) -> None:
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(sheet.header)
    writer.writerows(sheet.rows)
    if sheet.note:
        tell(sheet.note)


def tell(message: str) -> None:
    click.echo(message, err=True)


class Bar(Protocol):
    def __call__(self, share: float, activity: str = "", seconds_left: float | None = None) -> None: ...


@contextmanager
def progress_bar(first_activity: str) -> Iterator[Bar]:
    """A log file gets a line now and then in place of the bar."""
    from tqdm import tqdm

    live = sys.stderr.isatty()
    pause = 0.2 if live else 30
    layout = (
        "{desc}: {percentage:3.0f}%" + (" |{bar}|" if live else "") + "{postfix}" + ("" if live else "\n")
    )
    with tqdm(
        total=1,
        desc=first_activity,
        bar_format=layout,
        leave=False,
        delay=pause,
        mininterval=pause,
        miniters=0,
    ) as bar:

        def show(share: float, activity: str = "", seconds_left: float | None = None) -> None:
            bar.desc = activity or bar.desc
            bar.postfix = None if seconds_left is None else f"{tqdm.format_interval(seconds_left)} left"
            bar.update(min(share, 1) - bar.n)

        yield show
