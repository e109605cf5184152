"""The buttons and tick boxes that the team gets in sketches and concordances. Scripts bring them to life."""

from collections.abc import Iterator, Mapping
from html import escape
from typing import Any

import numpy as np
from django.http import HttpRequest
from django.utils.safestring import SafeString, mark_safe

from collocations.counting.blocks import partners
from collocations.entries.decisions import Decision, decisions
from collocations.entries.keys import Key, as_json
from collocations.web.pages.sketch_view import RowView, SketchView
from corpora.library.access import role_of
from corpora.library.corrections import Word, corrected
from corpora.models import Corpus, Role


def _attribute(value: Any) -> str:
    """JSON for single quotes, which spares its many double ones."""
    return escape(as_json(value).decode(), quote=False).replace("'", "&#39;")


def buttons(key: Key, decision: Decision | None, **more: Any) -> SafeString:
    """`more` goes into each request: the `database` and `unit` to look in. A `label` names it in messages."""
    state = f" data-decision='{_attribute(decision)}'" if decision else ""
    extra = f" data-more='{_attribute(more)}'" if more else ""
    return mark_safe(f"<decide-buttons data-key='{_attribute(tuple(key))}'{state}{extra}></decide-buttons>")


class Controls:
    """For any page that lists candidates of one headword. It needs sketch/assets.html."""

    def __init__(self, corpus: Corpus, headword: Word) -> None:
        self._correct = corrected(corpus)
        self.decisions: Mapping[Key, Decision] = decisions(corpus, [headword], self._correct)
        self._judged = {alias for key in self.decisions for alias in self._correct.aliases(key[5:7])}

    @classmethod
    def of(cls, request: HttpRequest, corpus: Corpus, headword: Word) -> "Controls | None":
        """None for those who may not decide."""
        return cls(corpus, headword) if (role_of(request.user, corpus) or 0) >= Role.LEXICOGRAPHER else None

    def buttons(self, key: Key, **more: Any) -> SafeString:
        return buttons(key, self.decisions.get(key.corrected(self._correct)), **more)

    def add_to_rows(self, column: tuple[str, ...], rows: list[RowView], spellings: Iterator[str]) -> None:
        """`column` is what the rows' keys begin with. A page has hundreds, so they share what they can."""
        start = f"<decide-buttons data-key='{_attribute(column)[:-1]},"
        for row, spelling in zip(rows, spellings, strict=False):
            pos = row.item.pos
            if spelling.isalnum() and (spelling, pos) not in self._judged:
                row.before = f"""{start}"{spelling}","{pos}",[]]'></decide-buttons>{row.before}"""
            else:
                row.before = self.buttons(Key._make((*column, spelling, pos, ()))) + row.before


def add_to_sketch(view: SketchView) -> None:
    if not view.request.user.is_authenticated:
        return
    sketch, vocabulary = view.sketch, view.tables.vocabulary
    word = vocabulary.spellings[vocabulary.spelling_id[sketch.word_id]].as_py()
    if (controls := Controls.of(view.request, view.corpus, (word, sketch.pos))) is None:
        return
    cells = [shown.column.cells for shown in view.columns]
    others = iter(vocabulary.keys(partners(np.concatenate(cells))) if cells else ())
    for shown in view.columns:
        column = shown.column
        start = (word, sketch.pos, column.type, column.role, column.preposition or "")
        controls.add_to_rows(start, shown.rows, others)
    view.parts_above.append("entries/sketch_bar.html")
