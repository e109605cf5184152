"""The parts that the sketch and its panel fetch, and a word's patterns."""

from html import escape
from typing import Annotated, Any
from urllib.parse import quote, urlencode

import numpy as np
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.urls import reverse
from django.utils.safestring import SafeString, mark_safe
from django.views.decorators.http import require_safe
from pydantic import Field

from collocations.counting.blocks import COLUMN
from collocations.databases.tables import Tables, open_tables
from collocations.queries.longer.longer import LongerOptions, longer_sketch
from collocations.queries.options import ROLES, Scoring, Tag
from collocations.queries.patterns import Pattern, PatternOptions, word_patterns
from collocations.queries.sketch.lookup import find_word
from collocations.queries.wordings.habits import Habit
from collocations.queries.wordings.rows import usage_of
from collocations.web.pages.responses import explains_problems, panel
from collocations.web.pages.wording_additions import carried, row_numbers
from corpora.base.errors import UserError
from corpora.base.options import Count, Text
from corpora.models import Corpus
from corpora.store.cache import derived
from corpora.web.access import corpus_view
from corpora.web.api.common import json_response
from corpora.web.downloads import table_download

_MARKED_SHOWN, _LONGER_SHOWN, _PATTERNS_SHOWN = 8, 6, 200
_LEAST_STRIP_SHARE = 0.002


class _Rows(Scoring):
    word: Text
    pos: Tag = ""
    build: Text
    least: Count = 1  # no row has a lower cofreq
    rows: Annotated[str, Field(max_length=8000, pattern=r"^[0-9a-f]{1,15}(-[0-9a-f]{1,15})*$")]


def percent(share: float) -> str:
    return "<0.1%" if 0 < share < 0.001 else f"{share:.{0 if share >= 0.0995 or not share else 1}%}"


def explained(habit: Habit) -> str:
    subject = {"order": f"“{habit.subject}” first", "genre": habit.subject}.get(
        habit.kind, f"“{habit.subject}”"
    )
    return (
        f"{subject}: {percent(habit.share)} of {habit.read} hits, against {percent(habit.expected)} expected"
    )


@derived
def _column_query(tables: Tables, column: int) -> str:
    named = {"type": tables.summary.sample_types[column >> 1], "role": ROLES[column & 1]}
    split = tables.summary.sample_splits[column >> 1]
    return urlencode(named if split is None else named | {"preposition": split})


@require_safe
@corpus_view()
def wordings(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    """By row: its wording, its habits, and the address of its own sketch."""
    try:
        options = _Rows.of(request.GET.dict())
        tables = open_tables(corpus, options.database)
        if options.build != tables.key.hex:
            return json_response({})  # The page is older than the database.
        cells = tables.cells(
            find_word(tables, options.word, options.pos, options.unit), options.unit, options.least
        )
    except UserError as problem:
        return HttpResponse(str(problem), "text/plain; charset=utf-8", 400)
    words = len(tables.vocabulary)
    url = f"longer?{urlencode({'word': options.word, 'pos': options.pos})}{carried(options)}"
    numbers, wanted = row_numbers(cells, words), np.sort([int(each, 16) for each in options.rows.split("-")])
    rows = np.flatnonzero(wanted.take(wanted.searchsorted(numbers), mode="clip") == numbers)
    cells, numbers = cells.take(rows, axis=0), numbers.take(rows)
    named = zip(
        numbers.tolist(),
        cells[:, COLUMN].tolist(),
        tables.vocabulary.shown(numbers % words, options.unit),
        tables.vocabulary.tags(numbers % words),
        usage_of(tables, cells, options.unit),
        strict=True,
    )
    return json_response(
        {
            f"{number:x}": {
                "wording": usage.wording,
                "habits": [(habit.label, explained(habit)) for habit in usage.habits],
                "url": f"{url}&{_column_query(tables, column)}"
                f"&collocate={quote(word, safe='')}&collocate_pos={pos}",
            }
            for number, column, word, pos, usage in named
            if usage.wording or usage.habits
        }
    )


@require_safe
@corpus_view()
@explains_problems
def row_usage(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    """Above a row's sentences: its wording, its habits and its commonest longer wordings."""
    given = request.GET.dict() | {
        "min_freq": None,
        "min_texts": None,
        "min_score": None,
        "top": _LONGER_SHOWN,
    }
    options = LongerOptions.of(given)
    sketch = longer_sketch(open_tables(corpus, options.database), options)
    columns = sorted(sketch.columns, key=lambda each: -max(item.cofreq for item in each.column.items))[
        :_LONGER_SHOWN
    ]
    sketch.add_wordings(columns)
    url, longer = f"{reverse('longer', args=[corpus.name])}?{sketch.chain.first_query}{carried(options)}", {}
    for each in columns:
        for item, wording, then in zip(
            each.column.items, each.wordings, each.then_queries(sketch.chain), strict=True
        ):
            if wording and item.cofreq > 1 and wording not in longer:
                longer[wording] = (item.cofreq, wording, f"{url}&then={then}")
    context = {
        "corpus": corpus,
        "sketch": sketch,
        "habits": [(habit.label, explained(habit)) for habit in sketch.habits],
        "longer": sorted(longer.values(), key=lambda each: -each[0])[:_LONGER_SHOWN],
    }
    return render(request, "usage/row.html", context)


def _pattern_links(
    corpus: Corpus, options: PatternOptions, found: list[Pattern]
) -> list[tuple[Pattern, str]]:
    url = escape(f"{reverse('concordance-examples', args=[corpus.name])}?{urlencode(options.changed())}")
    return [(each, f'href="{url}&amp;pattern={quote(each.pattern, safe="")}" data-panel') for each in found]


def _compared(pattern: Pattern) -> str:
    return f"{pattern.hits:,} hits; {percent(pattern.usual_share)} for other words of its class"


@require_safe
@corpus_view()
@explains_problems
def marked_patterns(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    """For the strip above the sketch."""
    options = PatternOptions.of(request.GET.dict())
    found = word_patterns(open_tables(corpus, options.database), options).patterns
    marked = [each for each in found if each.marked and each.share >= _LEAST_STRIP_SHARE]
    strongest = sorted(marked, key=lambda each: -each.log_likelihood)[:_MARKED_SHOWN]
    return HttpResponse(
        "".join(
            f'<a class="chip" {link} title="{escape(_compared(each))}">'
            f'<bdi class="word">{escape(each.label)}</bdi> '
            f"<small>{escape(percent(each.share))}</small></a>"
            for each, link in _pattern_links(corpus, options, sorted(strongest, key=lambda each: -each.hits))
        )
        or '<span class="muted small">None stands out.</span>'
    )


@require_safe
@corpus_view()
@explains_problems
def patterns(request: HttpRequest, corpus: Corpus) -> HttpResponseBase:
    options = PatternOptions.of(request.GET.dict())
    result = word_patterns(open_tables(corpus, options.database), options)
    if kind := request.GET.get("download"):
        header = ["pattern", "hits", "share", "share for other words", "log-likelihood"]
        rows = ((p.label, p.hits, p.share, p.usual_share, p.log_likelihood) for p in result.patterns)
        return table_download(kind, f"{result.word} patterns", header, rows)
    context: dict[str, Any] = {
        "result": result,
        "rows": _pattern_rows(_pattern_links(corpus, options, result.patterns[:_PATTERNS_SHOWN])),
        "left_out": len(result.patterns[_PATTERNS_SHOWN:]),
        "link": f"{request.path}?{urlencode(options.changed())}",
    }
    return panel(request, corpus, f"Patterns of {result.word}", "usage/patterns.html", context)


def _pattern_rows(linked: list[tuple[Pattern, str]]) -> SafeString:
    return mark_safe(
        "".join(
            f'<tr class="{"marked" * each.marked}">'
            f'<th><a class="word" {link}><bdi>{escape(each.label)}</bdi></a></th>'
            f'<td class="number">{each.hits:,}</td><td class="number">{escape(percent(each.share))}</td>'
            f'<td class="number muted">{escape(percent(each.usual_share))}</td></tr>'
            for each, link in linked
        )
    )
