"""CSV and XLSX as people save them: any delimiter, a title above the header, empty rows."""

import csv
import datetime
import re
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass
from itertools import chain, islice, tee
from pathlib import PurePosixPath
from typing import IO, Any

from corpora.base import limits
from corpora.base.errors import Problem
from corpora.base.spelling import clean
from corpora.readers import streaming
from corpora.readers.aligned import table_texts
from corpora.readers.items import Item, ReadOptions, Unreadable, clean_name
from corpora.readers.office import office_package
from corpora.readers.recognition import recognise
from corpora.readers.records import TEXT_FIELDS, NoTextColumn, Record, record_texts
from corpora.readers.source import Source

# A line or row number, and the cells.
Row = tuple[int, list[str]]
# Knows a cell that cannot be the name of a column.
IsData = Callable[[str], object]

_ROWS_OF_A_NOTE = 20
_METADATA_TABLES = ("metadata.csv", "metadata.tsv", "metadata.xlsx")
_DELIMITERS = "\t;,|"
# For a table of one column, whose commas are text.
_NO_DELIMITER = "\x1f"
# Programs that write tabs seldom quote, and then a quotation mark is part of the text.
_SELDOM_QUOTED = ("\t", _NO_DELIMITER)
_ROWS_SEARCHED_FOR_HEADER = 50
_PREAMBLE = re.compile(
    # A code fence with what leads up to it, and Excel's way of naming the delimiter.
    r'(?:(?:[^"\n]*\n){0,5}?(?P<fence>```|~~~)\w* *\n)?(?:[" ]*(?i:sep)=(?P<delimiter>.)[" ]*\n)?'
    # Comments. A header may have their sign before its first name, and a text may begin with a hashtag.
    r"(?:\s*(?!# ?\w*(?:[\t;,|]\w+)+\n)(?:#(?![\w,;|\t])|//).*\n)*"
)

csv.field_size_limit(limits.LINE_BYTES)


def read_csv(source: Source, options: ReadOptions) -> Iterator[Item]:
    return _table_texts(source, options, csv_rows(source, options))


def read_xlsx(source: Source, options: ReadOptions) -> Iterator[Item]:
    refusals, has_texts = [], False
    with xlsx_sheets(source) as sheets:
        starts = [list(islice(rows, _ROWS_SEARCHED_FOR_HEADER)) for _, rows in sheets]
        for (title, rows), start, is_note in zip(
            sheets, starts, _notes(source, options, starts), strict=True
        ):
            if is_note:
                refusals.append((title, NoTextColumn(source.name, "no column holds text.")))
                continue
            try:
                for item in _table_texts(source, options, chain(start, rows)):
                    has_texts = has_texts or not isinstance(item, Problem)
                    yield item
            except NoTextColumn as error:
                refusals.append((title, error))
    if refusals and not has_texts:
        raise refusals[0][1]
    for title, _ in refusals:
        yield Problem(source.name, f"the sheet “{clean(title)}” was skipped: it lacks the text column.")


def _notes(source: Source, options: ReadOptions, starts: list[list[Row]]) -> list[bool]:
    """Which sheets only accompany the texts: those without a text column or the main sheet's header."""
    if options.text_column or not starts:
        return [False] * len(starts)
    headers = [split_header(source, rows, TEXT_FIELDS)[0] for rows in starts]
    named = [any(name.lower() in TEXT_FIELDS for name in header) for header in headers]
    sizes = [sum(any(cells) for _, cells in rows) for rows in starts]
    main = max(range(len(starts)), key=lambda at: (named[at], len(headers[at]) > 1, sizes[at]))
    return [
        size > 0
        and not (at == main or named[at] or header == headers[main] != [])
        # Many rows are more than a note, unless another sheet says where the texts are.
        and (named[main] or size < _ROWS_OF_A_NOTE)
        for at, (header, size) in enumerate(zip(headers, sizes, strict=True))
    ]


def _table_texts(source: Source, options: ReadOptions, rows: Iterable[Row]) -> Iterator[Item]:
    header, body = split_header(source, rows, [options.text_column] if options.text_column else TEXT_FIELDS)
    records: Iterator[Record | Problem] = (
        row
        if isinstance(row, Problem)
        else (row[0], dict(zip(header or _numbered(row[1]), row[1], strict=True)))
        for row in body
    )
    translated, records = table_texts(source, options, records)
    return translated or record_texts(source, options, records)


def split_header(
    source: Source, rows: Iterable[Row], expected: Iterable[str] = (), is_data: IsData | None = None
) -> tuple[list[str], Iterator[Row | Problem]]:
    """The columns' names, and the rows below them, each as wide as the header.

    The header is the first row with an `expected` name, or else the first that is about as full as the rest.
    If that row holds data, there are no names.
    """
    rows = (row for row in rows if any(cell.strip() for cell in row[1]))
    first = list(islice(rows, _ROWS_SEARCHED_FOR_HEADER))
    if not first:
        return [], iter(())
    names = {name.strip().lower() for name in expected}
    filled = [sum(bool(cell.strip()) for cell in cells) for _, cells in first]
    usual = sorted(filled)[len(filled) // 2]
    full = [at for at, count in enumerate(filled) if count >= min(usual, max(2, 0.6 * usual))]
    named = [at for at in full[:10] if any(clean(cell[:100]).lower() in names for cell in first[at][1])]
    at = (named or full)[0]
    cells = first[at][1]
    if not named and any(_is_prose(cell) or (is_data and is_data(clean(cell))) for cell in cells):
        at, cells = -1, [""] * max(len(cells) for _, cells in first)
    if len(cells) > limits.TABLE_COLUMNS:
        raise source.unreadable(f"a table may have at most {limits.TABLE_COLUMNS:,} columns. Remove some.")
    header: list[str] = []
    for number, cell in enumerate(cells, 1):
        name = clean(cell) or f"column {number}"
        header.append(f"{name} {number}" if name in header else name)
    return header if at >= 0 else [], _fitted(source, chain(first[at + 1 :], rows), cells)


def _numbered(cells: list[str]) -> list[str]:
    return [f"column {number}" for number in range(1, len(cells) + 1)]


def _is_prose(cell: str) -> bool:
    words = len(cell.split(maxsplit=10))
    return words > 8 or (words > 2 and cell.rstrip().endswith((".", "!"))) or "。" in cell


def _fitted(source: Source, rows: Iterable[Row], header: list[str]) -> Iterator[Row | Problem]:
    width = len(header)
    for line, cells in rows:
        if any(cell.strip() for cell in cells[width:]):
            yield Problem(
                source.name,
                f"found {len(cells)} cells under a header of {width}. "
                "Name every column, and put quotation marks around cells that hold the delimiter.",
                line,
            )
        elif cells != header:  # Tables that were joined repeat their header.
            yield line, cells[:width] + [""] * (width - len(cells))


def csv_rows(source: Source, options: ReadOptions) -> Iterator[Row]:
    sample = streaming.sample(source, options)
    lines = (f"{line}\n" for line in streaming.lines(source, options))
    preamble = _PREAMBLE.match(sample)
    assert preamble
    sample, skipped = sample[preamble.end() :], preamble[0].count("\n")
    delimiter = preamble["delimiter"] or _delimiter(sample)
    line, is_table = 1 + skipped, True
    undecided = delimiter in _SELDOM_QUOTED and '"' not in sample
    try:
        for cells, size in _rows(islice(lines, skipped, None), _dialect(sample, delimiter), undecided):
            if preamble["fence"] and "".join(cells[:1]).startswith(preamble["fence"]):
                is_table = not is_table
            elif is_table:
                yield line, cells
            line += size
    except csv.Error:
        if not source.partial:
            raise source.unreadable(
                'a quotation mark is not closed, or stands inside a quoted cell. There, write it twice: "".',
                line,
            ) from None


def _rows(lines: Iterator[str], dialect: dict[str, Any], undecided: bool) -> Iterator[tuple[list[str], int]]:
    """Each with its number of lines. If it is `undecided` whether the file quotes, a misfit settles that."""
    lines, again = tee(lines)
    reader, done = csv.reader(lines, strict=True, **dialect), 0
    try:
        for cells in reader:
            yield cells, len([*islice(again, reader.line_num - done)])
            done = reader.line_num
    except csv.Error:
        if not undecided:
            raise
        del reader, lines  # They would hold on to all the rest.
        yield from _rows(again, dialect | {"quoting": csv.QUOTE_NONE}, undecided=False)


def _sample_rows(sample: str, **dialect: Any) -> list[list[str]]:
    rows = []
    with suppress(csv.Error):
        for cells in islice(csv.reader(sample.split("\n"), **dialect), 200):
            if any(cells):
                rows.append(cells)
    return rows


def _delimiter(sample: str) -> str:
    """The one that cuts most rows into the same number of cells."""

    def regularity(delimiter: str) -> float:
        widths = [len(cells) for cells in _sample_rows(sample, **_dialect(sample, delimiter))]
        counts = Counter(width for width in widths if width > 1)
        return max(counts.values()) / len(widths) if counts else 0

    # Comments and a closing fence say nothing about it.
    sample = re.sub(r"(?m)^(#\w[^\t;,|\n]*|```|~~~)$", "", sample)
    if sample.lstrip().partition("\n")[0].strip('" ').lower() in TEXT_FIELDS:
        return _NO_DELIMITER
    scores = {delimiter: regularity(delimiter) for delimiter in _DELIMITERS}
    best = max(scores, key=scores.__getitem__)
    # Commas with a space after them, in some rows only, are those of running text.
    if best == "," and sample.count(", ") > 0.9 * sample.count(",") and scores[best] < 0.9:
        return _NO_DELIMITER
    return best if scores[best] > 0.3 else _NO_DELIMITER


def _dialect(sample: str, delimiter: str) -> dict[str, Any]:
    dialect: dict[str, Any] = {"delimiter": delimiter, "skipinitialspace": delimiter != " "}
    if delimiter in _SELDOM_QUOTED:
        # One that does would have quoted a cell with such a mark inside.
        if '"' in sample and not re.search(r'(?m)(^|\t) *"', sample):
            dialect["quoting"] = csv.QUOTE_NONE
        try:
            for _ in csv.reader(sample.split("\n"), strict=True, **dialect):
                pass
        except csv.Error as error:
            if "end of data" not in str(error) or len(sample) < streaming.SAMPLE_BYTES // 4:
                dialect["quoting"] = csv.QUOTE_NONE
    return dialect


@contextmanager
def xlsx_sheets(source: Source) -> Iterator[list[tuple[str, Iterator[Row]]]]:
    """The visible sheets' titles and rows."""
    import openpyxl

    with office_package(source) as package:
        with _workbook_errors(source), warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(package.fp, read_only=True, data_only=True, keep_links=False)
        visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        yield [(sheet.title, _sheet_rows(source, sheet)) for sheet in visible]


def _sheet_rows(source: Source, sheet: Any) -> Iterator[Row]:
    # Some programs state a wrong size.
    sheet.reset_dimensions()
    with _workbook_errors(source):
        for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
            if number > limits.TABLE_ROWS:
                raise source.unreadable(f"a sheet may have at most {limits.TABLE_ROWS:,} rows. Split it.")
            cells = [_cell_text(value) for value in values[: limits.TABLE_COLUMNS + 1]]
            while cells and not cells[-1]:
                cells.pop()
            yield number, cells


@contextmanager
def _workbook_errors(source: Source) -> Iterator[None]:
    try:
        yield
    except Unreadable:
        raise
    except Exception as error:  # openpyxl has no error class of its own.
        raise source.unreadable("the workbook is damaged. Open it and save it again, or as CSV.") from error


def _cell_text(value: object) -> str:
    if isinstance(value, str):
        # Excel writes a carriage return like this.
        return value.replace("_x000D_", "")
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value)


@dataclass(frozen=True)
class Table:
    """Cells are clean text. `lines` has each row's line in the file, for messages."""

    header: list[str]
    rows: list[list[str]]
    lines: list[int]
    has_header: bool = True


def read_table(
    name: str,
    file: IO[bytes],
    *,
    expected: Iterable[str] = (),
    language: str = "en",
    is_data: IsData | None = None,
) -> Table:
    """A CSV file, or a workbook's first sheet with the `expected` column names, or else its longest."""
    source, expected = Source(clean_name(name), file.read), list(expected)
    options = ReadOptions(language=language)
    kind = recognise(source, options, "csv")
    if isinstance(kind, Problem):
        raise source.unreadable(kind.message)
    if kind in ("pdf", "docx", "odt", "rtf", "epub", "html", "xml"):
        raise source.unreadable("this is not a table. Save it as CSV or XLSX.")
    tables = []
    with xlsx_sheets(source) if kind == "xlsx" else nullcontext([("", csv_rows(source, options))]) as sheets:
        for _, rows in sheets:
            table = _table(source, *split_header(source, rows, expected, is_data))
            if table.header and (
                not expected or {*map(str.lower, expected)} & {*map(str.lower, table.header)}
            ):
                return table
            tables += [table] if table.header else []
    if not tables:
        raise source.unreadable("the table is empty. Check that it is the right file.")
    return max(tables, key=lambda table: (len(table.header) > 1, len(table.rows)))


def _table(source: Source, header: list[str], body: Iterable[Row | Problem]) -> Table:
    rows: list[list[str]] = []
    lines = []
    for row in body:
        if isinstance(row, Problem):
            raise source.unreadable(row.message, row.line)
        if len(rows) >= limits.TABLE_ROWS:
            raise source.unreadable(f"a table may have at most {limits.TABLE_ROWS:,} rows. Split it.")
        lines.append(row[0])
        rows.append([clean(cell) for cell in row[1]])
    return Table(header or _numbered(rows[0] if rows else []), rows, lines, bool(header))


def is_metadata_table(source: Source) -> bool:
    """Whether it describes the files beside it."""
    return PurePosixPath(source.inner_name or source.name).name.lower() in _METADATA_TABLES
