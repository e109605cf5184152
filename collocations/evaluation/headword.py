"""One headword in a comparison: its hits, false alarms and misses."""

from dataclasses import dataclass

import numpy as np

from collocations.databases.tables import open_tables
from collocations.evaluation import misses
from collocations.evaluation.gold import Gold
from collocations.evaluation.lists import gather
from collocations.evaluation.models import Run
from collocations.evaluation.report import PairRow, report_of
from collocations.evaluation.runs import corpus_in, top_candidates
from collocations.evaluation.settings import Scorer
from corpora.base.errors import UserError
from corpora.base.spelling import clean, fold
from corpora.library.access import Visitor, corpus_for

FALSE_ALARM = "false alarm"


@dataclass(frozen=True)
class Candidate:
    rank: int
    word: str
    pos: str
    cofreq: int
    score: float
    gold: bool
    result: str  # empty below rank n, unless it is a gold pair


@dataclass(frozen=True)
class HeadwordList:
    type: str
    role: str
    preposition: str
    group: str
    n: int
    hits: int
    length: int
    candidates: list[Candidate]  # the best n or more
    misses: list[PairRow]


@dataclass(frozen=True)
class Headword:
    headword: str
    setting: str
    rebuilt: bool  # If so, the candidates are today's, and the misses those of the comparison.
    lists: list[HeadwordList]


def headword_in(user: Visitor, run: Run, number: int, word: str) -> Headword:
    report = report_of(run)
    setting, spelling = report.settings[report.checked(number)], fold(clean(word), run.corpus.language)
    if spelling not in report.headwords:
        raise UserError(f"“{clean(word)}” is no headword of this gold list. Check the spelling.")
    position = report.headwords.index(spelling)
    own = np.flatnonzero(report.headword_of == position).tolist()
    pairs = np.flatnonzero(np.isin(report.pair_list, own)).tolist()
    corpus, rebuilt = corpus_for(user, corpus_in(run, setting.corpus).name), False
    if learned := report.results.learned.get(str(number)):
        tops = [learned[at] for at in own]
    else:
        tables = open_tables(corpus, setting.database)
        rebuilt = tables.key.hex != report.results.builds[report.results.source[number]]
        lists = gather(tables, Gold([report.pairs[at] for at in pairs]), setting.unit)
        tops = top_candidates(lists, *Scorer(lists).scored(setting))

    outcomes, found = report.by_pair(number), []
    for at, top in zip(own, tops, strict=True):
        rows = [outcomes[pair] for pair in pairs if report.pair_list[pair] == at]
        missed = sorted((row for row in rows if row.result != misses.HIT), key=lambda row: row.rank or np.inf)
        candidates = [
            Candidate(rank, shown, pos, cofreq, score, gold, _result(gold, rank <= len(rows)))
            for rank, (shown, pos, cofreq, score, gold) in enumerate(top, start=1)
        ]
        length = int(report.results.lengths[number, at])
        found.append(
            HeadwordList(*report.keys[at][1:], len(rows), len(rows) - len(missed), length, candidates, missed)
        )
    return Headword(report.shown[position], report.labels[number], rebuilt, found)


def _result(gold: bool, within: bool) -> str:
    return (misses.HIT if gold else FALSE_ALARM) if within else misses.TOO_LOW * gold
