"""Leads from the sketch to the sentences."""

from django.urls import reverse

from collocations.web.pages.sketch_view import SketchView, escape


def link_rows(view: SketchView) -> None:
    url = escape(reverse("concordance-examples", args=[view.corpus.name]))
    for column in view.columns:
        for row in column.rows:
            link, word = f'<a href="{url}?{row.query}" data-panel', escape(row.item.word)
            row.word = (
                f'{link} dir="auto" class="collocate">{word}</a>'
                f'<a href="{row.sketch_url}" class="onward" title="Word sketch of {word}" '
                f'aria-label="Word sketch of {word}">→</a>'
            )
            row.cofreq = f'{link} tabindex="-1">{row.cofreq}</a>'
