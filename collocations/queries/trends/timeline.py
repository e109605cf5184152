"""A database's texts, placed in periods by one field of their metadata."""

from dataclasses import dataclass
from functools import cached_property
from uuid import UUID

import numpy as np
import xxhash
from pydantic import Field

from collocations.databases.slices import metadata_revision
from collocations.databases.tables import Tables
from collocations.queries.hits.texts import counted_tokens
from collocations.queries.options import Slicing
from collocations.queries.trends.periods import Period, Step, divided, suitable_step
from corpora.base.arrays import Array, positions_in
from corpora.base.errors import UserError
from corpora.base.options import Text
from corpora.base.values import STANDARD_NUMBER, read_column
from corpora.library.field_types import questions
from corpora.library.metadata import TypedField, passing_texts, typed_fields
from corpora.store.cache import derived
from corpora.store.cache_folders import Scope
from corpora.store.chunks import among
from corpora.store.vocabulary import Unit

_LONGEST_TEXTS = 10
_LAST_YEAR = 9999


class Undated(UserError):
    page_status = 200  # It tells how to get a time line.


class TimeOptions(Slicing):
    unit: Unit = "lemma"
    by: Text = Field(default="", description="A field with dates or years. The default is the fullest.")
    since: Text = Field(default="", title="from", description="The span's first year, month or day.")
    until: Text = Field(default="", title="to", description="Its last one.")

    def within(self, field: str, span: str) -> list[str]:
        """`where` for the same texts, on a page that knows no span."""
        return self.only(field, span) if self.since or self.until else self.where


@dataclass(frozen=True, eq=False)
class Timeline:
    tables: Tables
    field: str
    step: Step
    periods: list[Period]  # those with texts
    period: Array  # per text of the index, or -1 if it is left out
    tokens: Array  # per text, and 0 if it is left out

    @property
    def cache_scope(self) -> Scope:
        return self.tables.cache_scope

    @cached_property
    def cache_part(self) -> str:
        """What is kept for a time line stays true when metadata changes."""
        return xxhash.xxh3_128_hexdigest(self.period.tobytes())

    @property
    def span(self) -> str:
        """As `where` takes it."""
        return f"{self.periods[0].first}..{self.periods[-1].last}"

    @cached_property
    def texts(self) -> Array:
        return np.flatnonzero(self.period >= 0)

    @cached_property
    def weight(self) -> Array:
        """Per text. The few longest count as if they were no longer than the next."""
        lengths = np.sort(self.tokens[self.texts])
        return np.minimum(1, lengths[-1 - min(_LONGEST_TEXTS, len(lengths) // 4)] / self.tokens.clip(1))

    @cached_property
    def shares(self) -> Array:
        """Each period's share of the tokens."""
        return self.sums(self.tokens) / self.tokens.sum()

    def sums(self, per_text: Array) -> Array:
        """Per period."""
        return np.bincount(self.period[self.texts], per_text[self.texts], len(self.periods))


def date_fields(tables: Tables) -> list[str]:
    """Those that some of the counted texts have, the fullest first."""
    return _date_fields(tables, metadata_revision(tables.corpus_id))


@derived
def _date_fields(tables: Tables, revision: UUID | None) -> list[str]:
    fields = [each for each in _fields(tables.whole, revision) if each.kind == "date"]
    return [
        each.key
        for each in fields
        if counted_tokens(tables)[among(tables.index.text_ids, each.text_ids)].any()
    ]


@derived
def _fields(tables: Tables, revision: UUID | None) -> list[TypedField]:
    """A field of whole numbers may hold years that do not look like any, such as 850."""

    def fits(field: TypedField) -> bool:
        return field.kind == "date" or ((field.values % 1 == 0) & (abs(field.values) <= _LAST_YEAR)).all()

    found = [each for each in typed_fields(tables.corpus_id) if len(each.values) and fits(each)]
    return sorted(found, key=lambda each: (-len(each.values), -len(np.unique(each.values))))


def timeline(tables: Tables, by: str = "", since: str = "", until: str = "", step: Step = "auto") -> Timeline:
    return _timeline(tables, metadata_revision(tables.corpus_id), by, since, until, step)


def compared_timeline(tables: Tables, options: TimeOptions) -> Timeline:
    """One in which something can change."""
    line = timeline(tables, options.by, options.since, options.until)
    if len(line.periods) < 2:
        raise Undated(f"By “{line.field}”, these texts are all from {line.periods[0].label}. Choose more.")
    return line


@derived
def _timeline(tables: Tables, revision: UUID | None, by: str, since: str, until: str, step: Step) -> Timeline:
    field, tokens = _field(tables, revision, by), counted_tokens(tables)
    at = positions_in(field.text_ids, tables.index.text_ids)
    dated = (at >= 0) & (tokens > 0)
    if since or until:
        _check_dates(tables, since, until)
        in_span = passing_texts(tables.corpus_id, {field.key: [f"{since}..{until}"]})
        dated &= among(tables.index.text_ids, in_span)
    if not dated.any():
        raise UserError(f"No text lies in this span. “{field.key}” runs from {' to '.join(field.span)}.")
    days, precision = field.values[at[dated]], field.precision[at[dated]]
    if field.kind == "number":
        days, precision = (days.astype(np.int64) - 1970).astype("M8[Y]"), np.full(len(days), "Y")
    step = suitable_step(days, precision) if step == "auto" else step
    period = np.full(len(dated), -1, np.int32)
    periods, period[dated] = divided(days, precision, step)
    return Timeline(tables, field.key, step, periods, period, tokens * dated)


def _check_dates(tables: Tables, *ends: str) -> None:
    """A range of anything else would follow the alphabet."""
    for end in filter(None, ends):
        read = read_column("", {end: 1}, tables.vocabulary.language, "date")
        if not (read.standard or read.doubts or STANDARD_NUMBER.fullmatch(end)):
            raise UserError(f"“{end}” is no date. Write a year, a month or a day, as in 1990 or 2024-03.")


def _field(tables: Tables, revision: UUID | None, by: str) -> TypedField:
    dates = _date_fields(tables, revision)
    for each in _fields(tables.whole, revision):
        if each.key.casefold() == (by or next(iter(dates), "")).casefold():
            return each
    for question in questions(tables.corpus_id):
        if by.casefold() in ("", question.field.casefold()):
            raise Undated(str(question))
    if dates:
        raise UserError(f"“{by}” is no field with dates or years. Choose one of: {', '.join(dates)}.")
    raise Undated("These texts have no dates. Give them a field with dates or years, under Metadata.")
