"""Tables as files for a spreadsheet, in which words stay text."""

import csv
import io
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from django.http import FileResponse, HttpResponseBase, StreamingHttpResponse
from django.utils.http import content_disposition_header

from corpora.base.errors import UserError
from corpora.base.sheets import Sheet
from corpora.library.export import export_conllu
from corpora.models import Corpus

XLSX_ROWS = 1_048_576  # Excel's own limit
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def download(kind: str, sheet: Sheet) -> HttpResponseBase:
    """`kind` is csv or xlsx. The sheet's note stands at the top of a last column."""
    name, header, rows = sheet.name, sheet.header, sheet.rows
    if sheet.note:
        header = [*header, "note"]
        rows = ([*row, None if number else sheet.note] for number, row in enumerate(sheet.rows))
    if kind == "xlsx":
        return FileResponse(_xlsx(chain([header], rows)), as_attachment=True, filename=f"{_safe(name)}.xlsx")
    if kind == "csv":
        return attachment(_csv(chain([header], rows)), f"{name}.csv", "text/csv; charset=utf-8")
    raise UserError("A table can be downloaded as csv or xlsx.")


def attachment(
    content: Iterable[bytes] | Iterable[str], filename: str, content_type: str
) -> StreamingHttpResponse:
    disposition = content_disposition_header(True, _safe(filename)) or ""
    return StreamingHttpResponse(
        content, content_type=content_type, headers={"Content-Disposition": disposition}
    )


def conllu_download(corpus: Corpus) -> StreamingHttpResponse:
    return attachment(export_conllu(corpus), f"{corpus.title}.conllu", "text/plain; charset=utf-8")


def _safe(name: str) -> str:
    return "".join(letter if letter.isalnum() or letter in " ._+-" else "_" for letter in name[-120:])


def _csv(rows: Iterator[Sequence[Any]]) -> Iterator[bytes]:
    yield "\ufeff".encode()  # Without the mark, Excel garbles accents.
    while some := list(islice(rows, 5000)):
        text = io.StringIO()
        csv.writer(text).writerows(
            [
                f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA_STARTS) else cell
                for cell in row
            ]
            for row in some
        )
        yield text.getvalue().encode()


def _xlsx(rows: Iterator[Sequence[Any]]) -> Any:
    import xlsxwriter

    file = tempfile.TemporaryFile()  # noqa: SIM115 (the response closes it)
    with xlsxwriter.Workbook(file, {"constant_memory": True}) as workbook:
        sheet, bold = workbook.add_worksheet(), workbook.add_format({"bold": True})
        sheet.freeze_panes(1, 0)
        for number, row in enumerate(rows):
            if number == XLSX_ROWS:
                raise UserError(f"Excel takes {XLSX_ROWS:,} rows. Raise a threshold, or download CSV.")
            for column, cell in enumerate(row):
                # The generic write() would make formulas and links of some words.
                write = sheet.write_string if isinstance(cell, str) else sheet.write
                write(number, column, cell, None if number else bold)
    file.seek(0)
    return file
