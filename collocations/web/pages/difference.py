"""The page of a sketch difference."""

from html import escape
from typing import Any
from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponseBase
from django.utils.safestring import mark_safe
from django.views.decorators.http import require_safe

from collocations.queries.comparing_options import MOST_ROWS, DifferenceOptions
from collocations.queries.difference import Difference, DifferenceColumn, UnknownOtherWord, sketch_difference
from collocations.queries.sketch.lookup import UnknownWord
from collocations.queries.sources import Source, source_name
from collocations.queries.thesaurus.thesaurus import ThesaurusOptions, similar_words
from collocations.scoring.measures import find_measure
from collocations.web.pages.comparing_frame import RowLinks, answer, column_query, readable_source, with_word
from corpora.base.tags import tag_name
from corpora.models import Corpus
from corpora.web.access import corpus_view

_SHADES = ("", "first-1", "first-2", "first-3", "other-3", "other-2", "other-1")  # by preference
_MORE_ROWS = 50


@require_safe
@corpus_view()
def difference(request: HttpRequest, corpus: Corpus) -> HttpResponseBase:
    def show(options: DifferenceOptions) -> dict[str, Any]:
        source, against = Source.open(corpus, options.database), readable_source(request, options.against)
        if not options.other and (against is None or against.tables is source.tables):
            return _offer_words(source, options)
        try:
            found = sketch_difference(source, options, against)
        except UnknownOtherWord as unknown:
            return {"unknown_other": unknown}
        layout = _Layout(found, options, corpus, (against or source).corpus)
        return {
            "head": found.first,
            "difference": found,
            "measure": found.measure,
            "names": layout.names,
            "columns": mark_safe("".join(map(layout.column, found.columns))),
            "table": (f"{layout.names[0]} and {layout.names[1]}", found.table()),
        }

    return answer(request, corpus, "comparing/difference", DifferenceOptions, with_word(show))


def _offer_words(source: Source, options: DifferenceOptions) -> dict[str, Any]:
    try:
        similar = similar_words(
            source, ThesaurusOptions(word=options.word, pos=options.pos, top=12, shared=0)
        )
    except UnknownWord:
        if options.unit == "lemma":
            raise
        return {}
    return {"head": similar, "offers": similar.items}


class _Layout:
    def __init__(self, found: Difference, options: DifferenceOptions, *corpora: Corpus) -> None:
        self._sides, self._options, self._language = (found.first, found.other), options, corpora[0].language
        self._decimals = find_measure(found.measure)[0].decimals
        self._links = [
            RowLinks(corpus, side.database, options.unit)
            for corpus, side in zip(corpora, self._sides, strict=True)
        ]
        self._query = escape(urlencode(options.changed()))
        self.names = self._names()

    def _names(self) -> list[str]:
        """The sides are named by what tells them apart."""
        first, other = self._sides
        names = [
            [side.word for side in self._sides],
            [tag_name(side.pos) if first.word == other.word else "" for side in self._sides],
            [
                side.database if first.corpus == other.corpus else source_name(side.corpus, side.database)
                for side in self._sides
            ],
        ]
        telling = [pair for pair in names if pair[0] != pair[1]] or names[:1]
        return [", ".join(parts) for parts in zip(*telling, strict=True)]

    def _count(self, column: str, word: str, pos: str, cofreq: int, score: float | None) -> str:
        if score is None:
            return "<td>–</td>"
        url = RowLinks.row(column, word, pos)
        return (
            f'<td><a href="{url}" data-panel>{cofreq:,} <small>{score:,.{self._decimals}f}</small></a></td>'
        )

    def column(self, column: DifferenceColumn) -> str:
        name = (column.type, column.role, column.preposition)
        first, other = (
            links.column(side.word, side.pos, *name)
            for links, side in zip(self._links, self._sides, strict=True)
        )
        tags = [item.pos for item in column.items]
        usual = max(tags, key=tags.count)
        rows = "".join(
            f'<tr class="{_SHADES[item.preference]}">'
            f"<td>{self._links[not item.cofreq].sketch(item.word, item.pos, item.pos != usual)}</td>"
            f"{self._count(first, item.word, item.pos, item.cofreq, item.score)}"
            f"{self._count(other, item.word, item.pos, item.other_cofreq, item.other_score)}</tr>"
            for item in column.items
        )
        more = ""
        if column.more and len(column.items) < MOST_ROWS:
            top = min(MOST_ROWS, max(2 * len(column.items), _MORE_ROWS))
            url = f"?{self._query}&amp;{column_query(*name)}&amp;top={top}"
            more = (
                f'<a class="more" href="{url}" hx-get="{url}" hx-select=".column" '
                'hx-target="closest .column" hx-swap="outerHTML">more</a>'
            )
        headings = "".join(f'<th title="{each}"><bdi>{each}</bdi></th>' for each in map(escape, self.names))
        return (
            f'<section class="column card" data-type="{escape(column.type)}" data-role="{column.role}">'
            f"<h2>{escape(column.label)}</h2><table><thead><tr><th>collocate</th>{headings}</tr></thead>"
            f'<tbody lang="{escape(self._language)}">{rows}</tbody></table>{more}</section>'
        )
