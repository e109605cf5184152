"""What an import does, as it is shown before and after."""

from dataclasses import dataclass, field
from typing import Literal

Kind = Literal["as typed", "kept", "changed", "left out"]


@dataclass
class Report:
    format: str = ""
    entries: int = 0
    collocations: int = 0
    new_entries: int = 0
    new_collocations: int = 0
    with_row: int = 0  # of the new ones. The others stay as they are typed.
    new_examples: int = 0
    already_there: int = 0
    kept: int = 0  # things on which the team and the file differ
    changes: int = 0  # rows to store
    new_labels: list[str] = field(default_factory=list)
    skipped: dict[str, int] = field(default_factory=dict)  # what entries have no place for
    notes: list[tuple[Kind, str, str, str]] = field(default_factory=list)  # headword, collocation, message

    def tell(self, kind: Kind, headword: str, wording: str, message: str) -> None:
        self.notes.append((kind, headword, wording, message))
        self.kept += kind == "kept"

    @property
    def lines(self) -> list[str]:
        typed = self.new_collocations - self.with_row
        skipped = ", ".join(f"{name} ({number:,})" for name, number in self.skipped.items())
        lines = [
            f"Read as {self.format}. Entries: {self.entries:,}. Collocations: {self.collocations:,}.",
            self.changes
            and f"New entries: {self.new_entries:,}. New collocations: {self.new_collocations:,}, of which "
            f"{self.with_row:,} have a row of a sketch and {typed:,} stay as typed. "
            f"New examples: {self.new_examples:,}.",
            self.already_there and f"Collocations that the team has already: {self.already_there:,}.",
            self.kept and f"Differences from the team's work, which stays as it is: {self.kept:,}.",
            self.new_labels and f"New labels: {', '.join(self.new_labels)}.",
            skipped and f"Left out, since an entry has no place for it: {skipped}.",
            not self.changes and "This file changes nothing.",
        ]
        return [line for line in lines if isinstance(line, str) and line]
