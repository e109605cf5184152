"""A word sketch as a file for a spreadsheet."""

from collections.abc import Iterator
from typing import Any

from django.http import HttpRequest, HttpResponseBase
from django.views.decorators.http import require_safe

from collocations.databases.tables import open_tables
from collocations.queries.options import MOST_ROWS
from collocations.queries.sketch.grouping import grouped_sketch
from collocations.queries.sketch.sketch import Sketch
from collocations.queries.wordings.rows import add_usage
from collocations.saved_views.reading import Viewing
from collocations.web.pages.responses import explains_problems
from corpora.models import Corpus
from corpora.web.access import corpus_view
from corpora.web.downloads import table_download

_HEADER = ["headword", "headword_pos", "type", "role", "preposition", "column", "collocate", "collocate_pos"]


def _rows(sketch: Sketch) -> Iterator[list[Any]]:
    for column in sketch.columns:
        names = [sketch.word, sketch.pos, column.type, column.role, column.preposition, column.label]
        for row, item in enumerate(column.items):
            group = [column.groups[row] or None] if column.groups else []
            usage = [column.usage[row].wording, column.usage[row].habit_labels] if column.usage else []
            yield [*names, item.word, item.pos, item.cofreq, item.texts, item.score, *group, *usage]


@require_safe
@corpus_view()
@explains_problems
def download(request: HttpRequest, corpus: Corpus) -> HttpResponseBase:
    viewing = Viewing.of(corpus, request.GET.dict())
    options, tables = viewing.options, open_tables(corpus, viewing.options.database)
    viewing.arrange(sketch := grouped_sketch(tables, options), tables)
    header = [*_HEADER, "cofreq", "texts", sketch.measure, *["group"] * options.group]
    if not options.hide_wordings:
        add_usage(tables, sketch)
        header += ["wording", "habits"]
    cut = any(len(column.items) == MOST_ROWS < column.candidates for column in sketch.columns)
    note = f"A column ends after its best {MOST_ROWS:,} rows. Raise a threshold." if cut else None
    kind = request.GET.get("download", "csv")
    return table_download(kind, f"{sketch.word} sketch", header, _rows(sketch), note)
