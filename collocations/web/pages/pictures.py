"""The pages with pictures of a sketch."""

from html import escape
from typing import Any
from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponseBase
from django.utils.safestring import mark_safe
from django.views.decorators.http import require_safe

from collocations.databases.tables import open_tables
from collocations.queries.lists.expectation import column_expectation, first_column
from collocations.queries.options import SketchOptions
from collocations.queries.sketch.sketch import Column, Item, word_sketch
from collocations.web.charts.diagram import draw_sketch
from collocations.web.charts.expectation import draw_expectation
from collocations.web.pages.comparing_frame import RowLinks, answer, column_query, with_word
from corpora.base.errors import UserError
from corpora.models import Corpus
from corpora.web.access import corpus_view

_BRANCHES, _MOST_BRANCHES, _LEAVES, _MOST_LEAVES, _MOST_POINTS = 6, 24, 8, 50, 1000
_NAMES_A_COLUMN = ("type", "role", "preposition")


def _key(column: Column) -> str:
    return " ".join(filter(None, (column.type, column.role, column.preposition)))


def _largest(columns: list[Column], most: int) -> list[Column]:
    """In the sketch's order. A column with a preposition counts half."""
    ranked = sorted(columns, key=lambda column: -column.cofreq / (2 if column.preposition else 1))
    keys = set(map(_key, ranked[:most]))
    return [column for column in columns if _key(column) in keys]


@require_safe
@corpus_view()
def diagram(request: HttpRequest, corpus: Corpus) -> HttpResponseBase:
    def show(options: SketchOptions) -> dict[str, Any]:
        leaves = options.model_copy(update={"top": min(options.top, _MOST_LEAVES)})
        sketch = word_sketch(open_tables(corpus, options.database), leaves)
        offered, ticked = _largest(sketch.columns, _MOST_BRANCHES), request.GET.getlist("column")
        columns = [each for each in offered if _key(each) in ticked] or _largest(offered, _BRANCHES)
        links, drawn = RowLinks(corpus, options.database, options.unit), set(map(_key, columns))

        def link(column: Column, item: Item) -> str:
            start = links.column(sketch.word, sketch.pos, column.type, column.role, column.preposition)
            return mark_safe(links.row(start, item.word, item.pos))

        return {
            "head": sketch,
            "measure": sketch.measure,
            "choices": [(_key(each), each.label, _key(each) in drawn) for each in offered],
            "picture": draw_sketch(sketch, columns, link) if columns else "",
        }

    return answer(request, corpus, "pictures/diagram", SketchOptions, with_word(show), top=_LEAVES)


@require_safe
@corpus_view()
def plot(request: HttpRequest, corpus: Corpus) -> HttpResponseBase:
    def show(options: SketchOptions) -> dict[str, Any]:
        if options.top > _MOST_POINTS:
            raise UserError(f"A plot marks up to {_MOST_POINTS:,} collocates. Ask for fewer.")
        tables = open_tables(corpus, options.database)
        sketch = word_sketch(tables, options.model_copy(update={"type": ""}))
        if not sketch.columns:
            return {"head": sketch}
        column = first_column(sketch, options) or max(sketch.columns, key=lambda each: each.cofreq)
        found = column_expectation(tables, sketch, column)

        kept = {key: value for key, value in options.changed().items() if key not in _NAMES_A_COLUMN}
        query = urlencode(kept)

        def url(each: Column) -> str:
            return mark_safe(f"?{escape(query)}&amp;{column_query(each.type, each.role, each.preposition)}")

        return {
            "head": sketch,
            "measure": sketch.measure,
            "column": column,
            "choices": [
                (url(each), each.label, each is column) for each in _largest(sketch.columns, _MOST_BRANCHES)
            ],
            "picture": draw_expectation(found),
            "table": (f"{sketch.word} {column.type}", found.table()),
        }

    return answer(request, corpus, "pictures/plot", SketchOptions, with_word(show))
