"""Hits as lines that a person can read."""

from dataclasses import dataclass, field

from collocations.evidence.hits import Hits
from collocations.tables import Tables
from corpora import sql
from corpora.store.sentences import written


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
    positions: tuple[int, int]  # of the base and the collocate in this version, or of a phrase's ends
    score: float | None = None  # as an example, from 0 to 1
    reasons: list[Reason] = field(default_factory=list)


def lines_of(tables: Tables, hits: Hits, *, phrases: bool = False) -> list[Line]:
    if not len(hits):
        return []
    index = tables.index
    sentences = index.tokens.sentence_of(hits.base)
    texts = index.text_of(sentences)
    text_ids, numbers = index.text_ids[texts].tolist(), (sentences - index.text_starts[texts] + 1).tolist()
    # An array parameter takes psycopg several times as long as its text.
    query, ids = "SELECT id, name FROM corpora_text WHERE id = ANY(%s::text::int8[])", str({*text_ids})
    names = dict(sql.execute(query, [ids], prepare=True))
    lines = []
    for sentence, base, collocate, text_id, number in zip(
        written(index, sentences), hits.base.tolist(), hits.collocate.tolist(), text_ids, numbers, strict=True
    ):
        marks = sentence.marks(range(base, collocate + 1) if phrases else (base, collocate))
        base_mark = 0 if base <= collocate else len(marks) - 1
        source = names.get(text_id, "")
        lines.append(Line(sentence.text, marks, source, text_id, number, base_mark, (base, collocate)))
    return lines
