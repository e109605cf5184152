"""A gold list: headwords and the collocates that a dictionary, or the team, gives them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import IO, NamedTuple

import orjson

from collocations.counting.columns import ROLES
from collocations.entries.decisions import verdicts
from collocations.entries.patterns import is_pattern
from corpora.base.errors import UserError
from corpora.base.spelling import fold
from corpora.models import Corpus

MOST_GOLD_PAIRS = 500_000
MOST_BYTES = 50 << 20
_LONGEST_CELL = 200
_REQUIRED = ("headword", "collocate")


class GoldRow(NamedTuple):
    """An empty type, role or preposition stands for any."""

    headword: str
    collocate: str
    type: str = ""
    role: str = ""  # of the headword
    preposition: str = ""
    group: str = ""
    line: int = 0


class ListKey(NamedTuple):
    headword: str
    type: str
    role: str
    preposition: str
    group: str

    @classmethod
    def of(cls, row: GoldRow, language: str) -> "ListKey":
        return cls(
            fold(row.headword, language), row.type, row.role, fold(row.preposition, language), row.group
        )


@dataclass(frozen=True)
class Gold:
    rows: list[GoldRow]
    rejected: list[GoldRow] = field(default_factory=list)  # Only the team's decisions have these.
    skipped: list[tuple[GoldRow, str]] = field(default_factory=list)  # each with the reason

    @classmethod
    def unpacked(cls, data: bytes | memoryview) -> "Gold":
        rows, rejected, skipped = orjson.loads(data)
        return cls(
            list(map(GoldRow._make, rows)),
            list(map(GoldRow._make, rejected)),
            [(GoldRow._make(row), reason) for row, reason in skipped],
        )

    def packed(self) -> bytes:
        return orjson.dumps([self.rows, self.rejected, self.skipped], default=list)

    def untyped(self) -> "Gold":
        """One list per headword, for databases whose types are not those of the gold list."""
        rows = [GoldRow(row.headword, row.collocate, line=row.line) for row in self.rows]
        return Gold(rows, [], self.skipped)


def lists_of(rows: Iterable[GoldRow], language: str) -> dict[ListKey, dict[str, GoldRow]]:
    """Each list's rows by their collocates' spellings, in which a repeated row counts once."""
    lists: dict[ListKey, dict[str, GoldRow]] = {}
    for row in rows:
        lists.setdefault(ListKey.of(row, language), {}).setdefault(fold(row.collocate, language), row)
    return {key: dict(sorted(lists[key].items())) for key in sorted(lists)}


def read_gold(name: str, file: IO[bytes], language: str) -> Gold:
    from corpora.readers import read_table

    if file.seek(0, 2) > MOST_BYTES:
        raise UserError(f"A gold list may have {MOST_BYTES >> 20} MB. Check that this is the right file.")
    file.seek(0)
    table = read_table(name, file, expected=_REQUIRED, language=language)
    header = [re.sub(r"[\W_]|s$", "", cell.lower()) for cell in table.header]
    if missing := [column for column in _REQUIRED if column not in header]:
        raise UserError(
            f"{name} has no column named {' or '.join(missing)}. Its first row has: "
            f"{', '.join(table.header)[:200]}. Name the columns headword and collocate."
        )
    if len(table.rows) > MOST_GOLD_PAIRS:
        raise UserError(f"A gold list may have {MOST_GOLD_PAIRS:,} rows. Split it.")
    columns = [header.index(column) if column in header else None for column in GoldRow._fields[:-1]]
    gold = Gold([])
    for line, cells in zip(table.lines, table.rows, strict=True):
        headword, collocate, kind, role, preposition, group = (
            "" if at is None else cells[at][:_LONGEST_CELL] for at in columns
        )
        row = GoldRow(headword, collocate, kind.lower(), role.lower(), preposition, group, line)
        if fault := _fault(row):
            gold.skipped.append((row, fault))
        else:
            gold.rows.append(row)
    if not gold.rows:
        first = "".join(f" Line {row.line}: {fault}." for row, fault in gold.skipped[:1])
        raise UserError(f"{name} has no usable row.{first} Give each row a headword and a collocate.")
    return gold


def _fault(row: GoldRow) -> str:
    if not (row.headword and row.collocate):
        return f"the {'collocate' if row.headword else 'headword'} is empty"
    if row.role not in ("", *ROLES):
        return f"the role is “{row.role}”, and should be base, collocate or empty"
    return ""


def team_gold(corpus: Corpus) -> Gold:
    """The pairs that the team agrees on. A longer collocation or a pattern is no row of any list."""
    gold = Gold([])
    for key, accepted in sorted(verdicts(corpus).items()):
        if not key.chain and not is_pattern(key):
            row = GoldRow(key.word, key.collocate, key.type, key.role if key.type else "", key.preposition)
            (gold.rows if accepted else gold.rejected).append(row)
    return gold
