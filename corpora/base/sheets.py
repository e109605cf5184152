"""A result as rows, for a spreadsheet or a command."""

from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass, fields
from typing import Any


@dataclass(frozen=True)
class Sheet:
    """Numbers stay numbers, and None is an empty cell. The rows may be read only once."""

    name: str
    header: Sequence[str]
    rows: Iterable[Sequence[Any]]
    note: str | None = None  # says so if the rows are a sample, or are cut short

    @classmethod
    def of(cls, name: str, kind: type, items: Iterable[Any]) -> "Sheet":
        """A column for each field of the dataclass `kind`."""
        return cls(name, [field.name for field in fields(kind)], map(astuple, items))
