"""All words, or all pairs, that have changed on a time line."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from collocations.counting.columns import sample_of, side_of
from collocations.counting.pairs import BASE, COFREQ
from collocations.databases.tables import Tables
from collocations.queries.candidates import without_mirrors
from collocations.queries.trends.counting import (
    TOKENS_AT_ONCE,
    Judged,
    Pieces,
    judge_pairs,
    judge_words,
    tokens_of,
)
from collocations.queries.trends.significance import (
    FALSE_DISCOVERIES,
    LEAST_HITS,
    LEAST_TEXTS,
    log_q_values,
    trend_scores,
)
from collocations.queries.trends.timeline import Timeline, date_fields, timeline
from corpora.base.arrays import Array, run_starts
from corpora.base.parallel import in_threads
from corpora.library import budget
from corpora.store.cache import stored
from corpora.store.vocabulary import Unit

_Judge = Callable[[Timeline, Array, Pieces], Judged]


@dataclass(frozen=True)
class Changed:
    """The best first."""

    found: Judged
    q: Array
    score: Array
    tested: Array  # per type of pair; for words, their sum counts
    # What lists are narrowed down and sorted by, since there may be half a million rows.
    type: Array
    tag: Array
    partner_tag: Array
    by_change: Array  # the rows, in that order
    by_frequency: Array


@stored("changed-words", format=2)
def changed_words(line: Timeline, unit: Unit) -> Changed:
    frequent = line.tables.whole.frequency(unit) >= LEAST_HITS
    types = np.zeros(1, np.int64)
    return _for_lists(line.tables, *_changed(line, unit, frequent, judge_words, types), types)


@stored("changed-pairs", format=2)
def changed_pairs(line: Timeline, unit: Unit) -> Changed:
    """Each under its base. False discoveries are controlled within each type."""
    tables = line.tables
    columns = np.arange(len(tables.columns))
    bases, types = side_of(columns) == 0, tables.sample_type[sample_of(columns)]
    wanted = np.zeros(len(tables.vocabulary), bool)
    for cells in tables.whole.pairs(unit, LEAST_HITS):
        wanted[cells[cells[:, COFREQ] >= LEAST_HITS, BASE]] = True
    judge = partial(judge_pairs, unit=unit, columns=bases)
    found, q, score, tested = _changed(line, unit, wanted, judge, types)
    kept = without_mirrors(tables, found.column, found.word, found.partner)
    return _for_lists(tables, found[kept], q[kept], score[kept], tested, types)


def prepare_trends(tables: Tables) -> None:
    """The lists that open first, if there are dates."""
    if date_fields(tables) and len((line := timeline(tables)).periods) > 1:
        changed_words(line, "lemma")
        changed_pairs(line, "lemma")


def _for_lists(tables: Tables, found: Judged, q: Array, score: Array, tested: Array, types: Array) -> Changed:
    tags = (tables.vocabulary.tag.take(words) for words in (found.word, found.partner))
    orders = (np.argsort(-size, kind="stable") for size in (abs(np.log(found.change)), found.frequency))
    return Changed(found, q, score, tested, types.astype(np.uint16).take(found.column), *tags, *orders)


def _changed(
    line: Timeline, unit: Unit, wanted: Array, judge: _Judge, families: Array
) -> tuple[Judged, Array, Array, Array]:
    """`wanted` is per word, and `families` has the family of tests for each column."""
    words, frequency = np.flatnonzero(wanted), line.tables.whole.frequency(unit)
    size = max(len(line.tables.types), 1)
    slabs = np.split(words, run_starts(frequency[words].cumsum() // TOKENS_AT_ONCE)[1:])

    def likely(slab: Array) -> tuple[Judged, Array, float]:
        began, found = time.thread_time(), judge(line, slab, tokens_of(line.tables, unit, slab))
        tested = np.bincount(families[found.column[found.texts >= LEAST_TEXTS]], minlength=size)
        return found[found.log_p <= np.log(FALSE_DISCOVERIES)], tested, time.thread_time() - began

    # The first slab opens the files, for which the threads have no connection to PostgreSQL.
    parts, counts, seconds = zip(likely(slabs[0]), *in_threads(likely, slabs[1:]), strict=True)
    budget.surcharge(sum(seconds[1:]))
    found, tested = Judged.joined(list(parts)), np.sum(counts, axis=0)
    log_q = np.zeros(len(found))
    for family, tests in enumerate(tested.tolist()):
        members = families[found.column] == family
        log_q[members] = log_q_values(found.log_p[members], tests)
    score = trend_scores(log_q, found.change)
    order = np.lexsort((found.partner, found.word, -found.frequency, -score))[: np.count_nonzero(score)]
    return found[order], np.exp(log_q[order]), score[order], tested
