"""Gives each drafted collocation a sense, and an example of that sense."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from collocations.counting.blocks import sides
from collocations.queries.citations.rows import cite_headword
from collocations.queries.drafting.illustrating import illustrate, printable
from collocations.queries.examples.preferences import Preferences
from collocations.queries.examples.ranking import RANKED_HITS
from collocations.queries.hits.lines import Line
from collocations.queries.senses.division import Division
from collocations.queries.senses.sorting import Collocate


def divide(
    division: Division,
    collocates: Sequence[Collocate],
    preferences: Preferences,
    placed: Mapping[Collocate, int] = {},
) -> dict[Collocate, tuple[int, Line | None]]:
    """For those that the corpus has. `placed` has the senses of those that stand in the entry already."""
    headword, (cells, found) = division.headword, division.rows_of(collocates)
    if not found:
        return {}
    guesses = zip(found, division.likeliest(cells).tolist(), strict=True)
    sense = np.array(
        [placed.get(each, (division.fixed_in(each) or guess + 1) - 1) for each, guess in guesses]
    )
    cited = cite_headword(headword, cells, RANKED_HITS)  # More than usual, since the senses share them.
    positions = cited.hits[np.arange(len(cited.cell)), sides(cells)[cited.cell]]
    fits = division.at(positions) == sense[cited.cell]
    cited = replace(
        cited, **{name: getattr(cited, name)[fits] for name in ("hits", "cell", "shows", "exact")}
    )
    examples = printable(illustrate(headword.tables, cited, preferences))
    return {each: (int(sense[row]), examples.get(row)) for row, each in enumerate(found)}
