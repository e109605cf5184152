"""Lays a sketch out for its page. Rows are written here, since a template is too slow for so many."""

import html
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache, partial
from typing import Any
from urllib.parse import quote, urlencode

import numpy as np
from django.http import HttpRequest
from django.urls import reverse
from django.utils.safestring import SafeString, mark_safe

from collocations.databases.tables import Tables
from collocations.queries.sketch.columns import Column, Item
from collocations.queries.sketch.lookup import Word, describe, has_collocates, particle_verbs, parts, readings
from collocations.queries.sketch.sketch import Sketch
from collocations.saved_views.reading import Viewing
from collocations.scoring.measures import find_measure
from corpora.base.tags import TAG_NAMES
from corpora.models import Corpus

MOST_ROWS = 1000
_OPEN_PREPOSITIONS, _OFFERED_PREPOSITIONS, _RELATED_WORDS = 8, 60, 12
_MORE_ROWS = 50


# A page writes some thousand words and labels, and most of them stood on earlier pages too.
escape = lru_cache(1 << 15)(html.escape)
quoted = lru_cache(1 << 15)(partial(quote, safe=""))


def _appended(parameters: dict[str, Any]) -> str:
    return f"&{urlencode(parameters)}" if parameters else ""


@dataclass(slots=True)
class RowView:
    """The strings are HTML. Other features add to them, and escape what they add."""

    item: Item
    query: str  # names the row, as `RowOptions` does
    sketch_url: str  # of the row's word
    word: str
    cofreq: str
    before: str = ""
    after: str = ""
    classes: str = ""


@dataclass(slots=True)
class ColumnView:
    column: Column
    query: str  # names the column
    rows: list[RowView]
    tools: str = ""  # HTML beside the heading


@dataclass
class SketchView:
    request: HttpRequest
    corpus: Corpus
    tables: Tables
    sketch: Sketch
    viewing: Viewing
    hidden_columns: int = 0  # those that the saved view leaves out
    parts_above: list[str] = field(default_factory=list)  # templates that other features add

    @cached_property
    def _settings(self) -> str:
        """What carries over to the next word."""
        return _appended(self.viewing.short)

    def word_query(self, word: str, pos: str) -> str:
        return f"word={quoted(word)}&pos={pos}{self._settings}"

    @cached_property
    def query(self) -> str:
        """The word and all its settings, for any page."""
        return self.headword_query + _appended(self.viewing.in_full)

    @cached_property
    def headword_query(self) -> str:
        return f"word={quoted(self.sketch.word)}&pos={self.sketch.pos}"

    @property
    def unfiltered_query(self) -> str:
        lifted = {"min_freq": 1, "min_texts": 1, "min_score": None, "min_word_freq": 0, "hide_names": False}
        options = self.viewing.options.model_copy(update=lifted)
        viewing = replace(self.viewing, options=options, all_columns=bool(self.viewing.view.layout))
        return self.headword_query + _appended(viewing.short)

    @cached_property
    def _arranged(self) -> bool:
        """Whether a saved view orders the columns. Then those with a preposition stand among the others."""
        return self.sketch.pos in self.viewing.view.layout and not self.viewing.all_columns

    @cached_property
    def whole_query(self) -> str:
        """With the column too, if only one is shown."""
        return urlencode(self.sketch.options.changed() | self.viewing.in_full)

    @cached_property
    def readings(self) -> list[tuple[Word, str, bool]]:
        unit, vocabulary = self.sketch.options.unit, self.tables.vocabulary
        typed = self.sketch.options.word
        words = [self.sketch.word_id, *readings(self.tables, typed, unit).tolist(), *self._parts.tolist()]
        joined = set(self._particle_verbs.tolist())
        shown = np.array([word for word in dict.fromkeys(words) if word not in joined][:6])
        shown = shown[
            np.lexsort(
                (
                    -self.tables.frequency(unit)[shown],
                    vocabulary.spelling_id[shown] != vocabulary.spelling_id[words[0]],
                )
            )
        ]
        return [
            (each, f"?{self.word_query(each.word, each.pos)}", word == self.sketch.word_id)
            for word, each in zip(shown.tolist(), describe(self.tables, shown, unit), strict=True)
        ]

    @cached_property
    def _parts(self) -> np.ndarray:
        return parts(self.tables, self.sketch.options.word, self.sketch.options.unit)

    @property
    def parts(self) -> list[str]:
        """If what was typed is counted as several words."""
        return self.tables.vocabulary.shown(self._parts, self.sketch.options.unit)

    @property
    def has_collocates(self) -> bool:
        return has_collocates(self.tables, self.sketch.word_id, self.sketch.options.unit)

    @cached_property
    def _particle_verbs(self) -> np.ndarray:
        lemma = self.sketch.options.unit == "lemma" and self.sketch.pos == "VERB"
        return particle_verbs(self.tables, self.sketch.word_id) if lemma else np.zeros(0, np.int64)

    @cached_property
    def particle_verbs(self) -> list[tuple[Word, str]]:
        found = describe(self.tables, self._particle_verbs[: 2 * _RELATED_WORDS], "lemma")
        return [(each, f"?{self.word_query(each.word, each.pos)}") for each in found]

    @cached_property
    def _by_preposition(self) -> list[Column]:
        split = [column for column in self.sketch.columns if column.preposition is not None]
        return [] if self.sketch.options.type else sorted(split, key=lambda column: -column.cofreq)

    @cached_property
    def columns(self) -> list[ColumnView]:
        """The open ones. A common word has a hundred prepositional columns, and most stay folded."""
        if self._arranged:
            folded = set(map(id, self._by_preposition[_OPEN_PREPOSITIONS:]))
            return [self._column(column) for column in self.sketch.columns if id(column) not in folded]
        plain = [c for c in self.sketch.columns if c.preposition is None or self.sketch.options.type]
        return [self._column(column) for column in plain + self._by_preposition[:_OPEN_PREPOSITIONS]]

    def _column_query(self, column: Column) -> str:
        split = "" if column.preposition is None else f"&amp;preposition={quoted(column.preposition)}"
        return f"{escape(self.query)}&amp;type={quoted(column.type)}&amp;role={column.role}{split}"

    def _column(self, column: Column) -> ColumnView:
        query, settings = self._column_query(column), escape(self._settings)
        tags = [item.pos for item in column.items]
        usual = max(dict.fromkeys(tags), key=tags.count)
        rows = []
        for item in column.items:
            word = quoted(item.word)
            url = f"?word={word}&amp;pos={item.pos}{settings}"
            link = f'<a href="{url}" dir="auto">{escape(item.word)}</a>'
            tag = "" if item.pos == usual else f" <small>{TAG_NAMES[item.pos]}</small>"
            named = f"{query}&amp;collocate={word}&amp;collocate_pos={item.pos}"
            rows.append(RowView(item, named, url, link, f"{item.cofreq:,}", after=tag))
        return ColumnView(column, query, rows)

    @cached_property
    def _main_count(self) -> int:
        return len(self.columns) - (0 if self._arranged else len(self._by_preposition[:_OPEN_PREPOSITIONS]))

    @cached_property
    def main_html(self) -> SafeString:
        return self._html(self.columns[: self._main_count])

    @cached_property
    def split_html(self) -> SafeString:
        return self._html(self.columns[self._main_count :])

    @cached_property
    def minor_html(self) -> SafeString:
        return mark_safe(
            "".join(
                f'<a class="chip" href="?{self._column_query(column)}" hx-trigger="click once">'
                f"<bdi>{escape(column.label)}</bdi> <small>{column.cofreq:,}</small></a>"
                for column in self._by_preposition[_OPEN_PREPOSITIONS:][:_OFFERED_PREPOSITIONS]
            )
        )

    def _html(self, columns: list[ColumnView]) -> SafeString:
        url = escape(reverse("sketch-scores", args=[self.corpus.name]))
        return mark_safe(
            "".join(
                column_html(view, url, self.sketch.options.measure, self.corpus.language) for view in columns
            )
        )


def column_html(view: ColumnView, scores_url: str, measure: str, language: str) -> str:
    column, decimals = view.column, find_measure(measure)[0].decimals
    best = max(max(item.score for item in column.items), 1e-9)
    rows = "".join(
        f'<tr class="{row.classes}"><td>{row.before}{row.word}{row.after}</td>'
        f'<td title="in {row.item.texts:,} of the texts">{row.cofreq}</td>'
        f'<td><a class="score b{max(0, round(10 * row.item.score / best))}" '
        f'href="{scores_url}?{row.query}" data-panel>{row.item.score:,.{decimals}f}</a></td></tr>'
        for row in view.rows
    )
    more = ""
    if len(column.items) < min(column.candidates, MOST_ROWS):
        # A repeated parameter takes its last value.
        url = f"?{view.query}&amp;top={min(MOST_ROWS, max(2 * len(column.items), _MORE_ROWS))}"
        more = (
            f'<a class="more" href="{url}" hx-get="{url}" hx-select=".column" '
            f'hx-target="closest .column" hx-swap="outerHTML">more of {column.candidates:,}</a>'
        )
    partner = "collocate" if column.role == "base" else "base"
    return (
        f'<section class="column card" data-type="{escape(column.type)}" data-role="{column.role}">'
        f"<h2>{view.tools}{escape(column.label)}</h2><table><thead><tr><th>{partner}</th><th>cofreq</th>"
        f'<th>score</th></tr></thead><tbody lang="{escape(language)}">{rows}</tbody></table>'
        f"{more}</section>"
    )
