"""Hits as lines that a person can read."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

import numpy as np

from collocations.databases.tables import Tables
from collocations.queries.hits.hits import Hits
from corpora.base import sql
from corpora.base.arrays import spans
from corpora.base.errors import UserError
from corpora.library.sentence_ids import sentence_id
from corpora.store.sentences import written
from corpora.store.vocabulary import Unit


@dataclass(slots=True)
class Reason:
    """What makes a sentence a worse example."""

    criterion: str
    text: str
    cost: float  # the share of the score that it takes away


@dataclass(slots=True)
class Line:
    text: str  # the sentence as it was written
    marks: list[tuple[int, int]]  # the matched words, in order, as offsets in code points
    source: str  # the text's name
    text_id: int
    sentence: int  # its number in its text, from 1
    base_mark: int  # which of the marks is the base
    collocate_mark: int
    positions: tuple[int, int]  # of the base and the collocate in this version, or of a phrase's ends
    id: str = ""  # the sentence's, which outlasts the version
    start: int = 0  # the position of the sentence's first token
    score: float | None = None  # as an example, from 0 to 1
    reasons: list[Reason] = field(default_factory=list)
    near: list[tuple[int, int]] = field(default_factory=list)  # like `marks`, for the option `near`
    before: str = ""  # the sentences around it, if they were asked for
    after: str = ""

    def place(self) -> dict[str, Any]:
        """The options that open it in full, in any version."""
        base, other, *further = (at - self.start for at in (*self.positions, *getattr(self, "further", ())))
        return {"id": self.id, "base": base, "other": other, "further": further or None}

    def node(self, phrase: bool = True, base: bool = True) -> tuple[int, int]:
        """The span on which the line is centred: from the first mark to the last, or one word of a pair."""
        if phrase:
            return self.marks[0][0], self.marks[-1][1]
        return self.marks[self.base_mark if base else self.collocate_mark]

    def pieces(self, phrase: bool, start: int = 0, end: int | None = None) -> Iterator[tuple[str, str]]:
        """A stretch of the sentence, cut at the marks. A piece is a "hit", "near", or neither."""
        at, end = max(start, 0), len(self.text) if end is None else end
        for first, last in sorted(([self.node()] if phrase else self.marks) + self.near):
            if at <= first and last <= end:
                yield self.text[at:first], ""
                yield self.text[first:last], "near" if (first, last) in self.near else "hit"
                at = last
        yield self.text[at:end], ""

    def parts(self, phrase: bool = True, base: bool = True) -> tuple[str, str, str]:
        """What stands before, in and after the node."""
        start, end = self.node(phrase, base)
        left, right = f"{self.before} {self.text[:start]}", f"{self.text[end:]} {self.after}"
        return left.strip(), self.text[start:end], right.strip()


@dataclass(slots=True)
class LongerLine(Line):
    further: list[int] = field(default_factory=list)  # the positions of the collocation's other words


def text_names(ids: list[int]) -> dict[int, str]:
    """Without the texts that have been removed."""
    return {pk: name for pk, (name, _) in _texts(ids).items()}


def _texts(ids: list[int]) -> dict[int, tuple[str, int]]:
    """Their names, and the ids that they first had."""
    # An array parameter takes psycopg several times as long as its text.
    query = (
        "SELECT id, name, coalesce(first_self, id) FROM corpora_text "
        "WHERE id = ANY(%s::text::int8[]) AND (replaced OR NOT removed)"
    )
    return {pk: (name, first) for pk, name, first in sql.execute(query, [str({*ids})], prepare=True)}


def lines_of(tables: Tables, hits: Hits, *, phrases: bool = False) -> list[Line]:
    if not len(hits):
        return []
    index = tables.index
    sentences = index.tokens.sentence_of(hits.base)
    texts = index.text_of(sentences)
    text_ids, numbers = index.text_ids[texts].tolist(), (sentences - index.text_starts[texts] + 1).tolist()
    names = _texts(text_ids)
    # Searches leave such hits out. This stops an old link, or a download that is under way.
    if names.keys() != {*text_ids}:
        raise UserError("The text has been removed from the corpus. Search again.")
    lines, others = [], iter([] if hits.others is None else hits.others.tolist())
    for sentence, base, collocate, text_id, number in zip(
        written(index, sentences), hits.base.tolist(), hits.collocate.tolist(), text_ids, numbers, strict=True
    ):
        further: list[int] = next(others, [])
        marks = sentence.marks(range(base, collocate + 1) if phrases else (base, collocate, *further))
        base_mark, other_mark = (sentence.mark_of(token, marks) for token in (base, collocate))
        name, first_self = names[text_id]
        place = (base, collocate), sentence_id(first_self, number, sentence), sentence.first
        known = sentence.text, marks, name, text_id, number, base_mark, other_mark, *place
        lines.append(LongerLine(*known, further=further) if further else Line(*known))
    return lines


def add_context(tables: Tables, lines: list[Line], width: int) -> None:
    """Up to `width` sentences on each side, within the line's text."""
    if not width:
        return
    index = tables.index
    own = index.tokens.sentence_of(np.array([line.positions[0] for line in lines]))
    texts = index.text_of(own)
    before = np.minimum(width, own - index.text_starts[texts])
    after = np.minimum(width, index.text_starts[texts + 1] - own - 1)
    sentences = (each.text for each in written(index, spans(own - before, before + 1 + after)))
    for line, left, right in zip(lines, before.tolist(), after.tolist(), strict=True):
        line.before, line.after = " ".join(islice(sentences, left)), " ".join(islice(sentences, 1, right + 1))


def mark_near(tables: Tables, lines: list[Line], unit: Unit, words: tuple[int, ...]) -> None:
    tokens = tables.index.tokens
    sentences = tokens.sentence_of(np.array([line.positions[0] for line in lines]))
    for line, sentence in zip(lines, written(tables.index, sentences), strict=True):
        entries = tokens.entry[sentence.first : sentence.first + len(sentence.starts)]
        found = sentence.first + np.flatnonzero(np.isin(tokens.lexicon.words(unit).take(entries), words))
        line.near = [span for span in sentence.marks(found.tolist()) if span not in line.marks]
