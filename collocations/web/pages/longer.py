"""The page with the sketch of a pair, a triple or any longer collocation."""

import pkgutil
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from html import escape
from typing import Any
from urllib.parse import parse_qsl, quote, urlencode

from django.http import HttpRequest, HttpResponseBase
from django.urls import reverse
from django.utils.safestring import SafeString, mark_safe
from django.views.decorators.http import require_safe

from collocations.databases.tables import open_tables
from collocations.queries.longer.longer import LongerColumn, LongerOptions, LongerSketch, longer_sketch
from collocations.queries.options import MOST_ROWS
from collocations.saved_views.reading import sketch_source
from collocations.scoring.measures import find_measure
from collocations.web.pages.measure_menu import measure_menu
from collocations.web.pages.responses import explains_problems, page_or_part
from collocations.web.pages.sketch_view import MOST_ROWS as MOST_SHOWN
from collocations.web.pages.sketch_view import ColumnView, RowView, column_html
from collocations.web.pages.wording_additions import carried
from collocations.web.pages.wordings import explained
from corpora.base.errors import UserError
from corpora.models import Corpus
from corpora.web.access import corpus_view
from corpora.web.downloads import table_download

# Functions through which other features add to a `LongerView`, in this order.
ADDITIONS: list[str] = [
    "collocations.web.pages.decision_controls:add_to_longer",
    # "package.module:function",
]
_OPEN_PREPOSITIONS, _OFFERED_PREPOSITIONS = 4, 30  # per word


@dataclass
class LongerView:
    request: HttpRequest
    corpus: Corpus
    sketch: LongerSketch
    before: str = ""  # HTML before the heading, such as buttons
    parts_above: list[str] = field(default_factory=list)  # templates that other features add

    @cached_property
    def _first_query(self) -> str:
        return f"{self.sketch.chain.first_query}{carried(self.sketch.options)}"

    @cached_property
    def query(self) -> str:
        """Names the collocation. Not escaped."""
        return f"{self.sketch.chain.query}{carried(self.sketch.options)}"

    @cached_property
    def whole_query(self) -> str:
        """With the thresholds."""
        return urlencode(self.sketch.options.model_copy(update={"column": ""}).changed())

    @cached_property
    def naming(self) -> list[tuple[str, str]]:
        """What the form carries along unseen."""
        options = self.sketch.options
        where = [(key, value) for key, value in options.changed().items() if key in ("database", "unit")]
        return [*parse_qsl(self.sketch.chain.query), *where]

    @property
    def trail(self) -> list[tuple[str, str]]:
        """Each word but the last, and the sketch that ends with it."""
        chain, options = self.sketch.chain, self.sketch.options
        word, settings = {"word": chain.shown[0], "pos": chain.tags[0]}, carried(options)
        first = f"sketch?{urlencode(word | sketch_source(options.database, options.unit))}{settings}"
        urls = [first, *(f"?{chain.up_to(steps).query}{settings}" for steps in range(1, len(chain.steps)))]
        return list(zip(chain.shown, urls, strict=False))

    @property
    def habits(self) -> list[tuple[str, str]]:
        return [(habit.label, explained(habit)) for habit in self.sketch.habits]

    def _by_preposition(self, slot: int) -> list[LongerColumn]:
        split = [
            each for each in self.sketch.columns if each.slot == slot and each.column.preposition is not None
        ]
        return sorted(split, key=lambda each: -each.column.cofreq)

    @cached_property
    def columns(self) -> list[tuple[LongerColumn, ColumnView]]:
        """The open ones, by word."""
        shown = []
        for slot in range(len(self.sketch.chain.words)):
            shown += [
                each for each in self.sketch.columns if each.slot == slot and each.column.preposition is None
            ]
            shown += self._by_preposition(slot)[:_OPEN_PREPOSITIONS]
        self.sketch.add_wordings(shown)
        return [
            (each, ColumnView(each.column, self._column_query(each), list(self._rows(each))))
            for each in shown
        ]

    def _column_query(self, column: LongerColumn) -> str:
        return escape(f"{self.whole_query}&column={quote(column.id, safe='')}")

    @cached_property
    def examples_url(self) -> str:
        return reverse("concordance-examples", args=[self.corpus.name])

    def _rows(self, column: LongerColumn) -> Iterator[RowView]:
        first, examples = escape(self._first_query), escape(self.examples_url)
        for item, wording, then in zip(
            column.column.items, column.wordings, column.then_queries(self.sketch.chain), strict=True
        ):
            query, word = f"{first}&amp;then={then}", escape(item.word)
            link = f'<a href="{examples}?{query}" data-panel'
            onward = f"Sketch of this collocation with {word}"
            below = f'<a href="?{query}" tabindex="-1" dir="auto">{escape(wording)}</a>' if wording else ""
            yield RowView(
                item,
                query,
                f"?{query}",
                f'{link} dir="auto" class="collocate">{word}</a>'
                f'<a href="?{query}" class="onward" title="{onward}" aria-label="{onward}">→</a>',
                f'{link} tabindex="-1">{item.cofreq:,}</a>',
                after=f'<span class="usage">{below}</span>',
            )

    @property
    def sections(self) -> Iterator[tuple[str, SafeString, SafeString]]:
        """For each word that has columns: the word, the open ones, and links to the folded ones."""
        url, measure = escape(self.examples_url), self.sketch.options.measure
        for slot, word in enumerate(self.sketch.chain.shown):
            views = (view for each, view in self.columns if each.slot == slot)
            if html := "".join(column_html(view, url, measure, self.corpus.language) for view in views):
                folded = "".join(
                    f'<a class="chip" href="?{self._column_query(each)}" hx-trigger="click once">'
                    f"<bdi>{escape(each.column.label)}</bdi> <small>{each.column.cofreq:,}</small></a>"
                    for each in self._by_preposition(slot)[_OPEN_PREPOSITIONS:][:_OFFERED_PREPOSITIONS]
                )
                yield word, mark_safe(html), mark_safe(folded)


@require_safe
@corpus_view()
@explains_problems
def longer(request: HttpRequest, corpus: Corpus) -> HttpResponseBase:
    kind = request.GET.get("download")
    options = LongerOptions.of(request.GET.dict() | ({"top": MOST_ROWS} if kind else {}))
    if options.top > MOST_SHOWN and not kind:
        raise UserError(
            f"A page shows up to {MOST_SHOWN:,} rows per column. Ask for fewer, or download them."
        )
    sketch = longer_sketch(open_tables(corpus, options.database), options)
    if kind:
        header = ["attached to", "type", "role", "preposition", "word", "pos", "wording", "cofreq", "texts"]
        return table_download(
            kind,
            sketch.chain.title,
            [*header, sketch.measure],
            _table(sketch),
        )
    view = LongerView(request, corpus, sketch)
    for addition in ADDITIONS:
        pkgutil.resolve_name(addition)(view)
    context: dict[str, Any] = {"corpus": corpus, "view": view, "sketch": sketch, "options": options}
    context |= {
        "measure_menu": measure_menu(options.measure, default=True),
        "defaults": LongerOptions.model_fields,
    }
    measure, by_spread = find_measure(options.measure)
    context["spread_label"] = f"{measure.label} by spread" * (by_spread and bool(options.measure))
    return page_or_part(request, "usage/longer.html", "usage/longer_result.html", context)


def _table(sketch: LongerSketch) -> list[list[Any]]:
    sketch.add_wordings(sketch.columns)
    return [
        [
            *(sketch.chain.shown[each.slot], each.column.type, each.column.role, each.column.preposition),
            *(item.word, item.pos, wording, item.cofreq, item.texts, item.score),
        ]
        for each in sketch.columns
        for item, wording in zip(each.column.items, each.wordings, strict=True)
    ]
