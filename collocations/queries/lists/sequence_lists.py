"""What the lists of terms and of n-grams share."""

import re

import numpy as np
import pyarrow.compute as pc
from pydantic import Field

from collocations.databases.tables import Tables
from collocations.queries.cql.syntax import MOST_ALTERNATIVES
from collocations.queries.lists.references import Compared
from collocations.queries.lists.sequences import Sequences
from collocations.queries.lists.word_patterns import matching_expression, matching_wildcards
from collocations.queries.options import Rows
from corpora.base.arrays import Array, offsets, to_numpy
from corpora.base.options import Count, PageNumber, Text
from corpora.library.withheld import are_readable, withheld_texts


class SequenceOptions(Compared):
    pattern: Text = Field(
        default="", description="Any part, a pattern with * and ?, or a /regular expression/."
    )
    min_freq: Count = Field(default=1, title="frequency ≥")
    min_texts: Count = Field(default=1, title="texts ≥")
    top: Rows = Field(default=50, title="show", description="Rows per page. CSV holds all pages.")
    page: PageNumber = 1


def passing(
    tables: Tables,
    options: SequenceOptions,
    frequency: Array,
    texts: Array,
    sequences: Sequences,
    starts: Array | None = None,
) -> Array:
    """With `starts`, a row has several sequences. One must match, and none may be from a removed text."""

    def any_of(marks: Array) -> Array:
        return marks if starts is None else np.diff(offsets(marks)[starts]) > 0

    passes = (frequency >= options.min_freq) & (texts >= options.min_texts)
    if pattern := options.pattern.strip():
        passes &= any_of(_matching(tables, sequences, pattern))
    if withheld_texts(tables.corpus_id, tables.index) is not None:
        passes &= ~any_of(~are_readable(tables.corpus_id, tables.index, sequences.first))
    return passes


def _matching(tables: Tables, sequences: Sequences, pattern: str) -> Array:
    if (found := matching_expression(sequences.text, pattern)) is not None:
        return found
    key = tables.vocabulary.key(pattern)
    if re.search(r"[*?]", key):
        return matching_wildcards(sequences.text, key)
    return to_numpy(pc.match_substring(sequences.text, key))


def search_for(texts: list[str]) -> str:
    """What the concordance takes, with the unit form."""
    return "|".join(re.sub(r"[*?|\\]", r"\\\g<0>", text) for text in texts[:MOST_ALTERNATIVES])
