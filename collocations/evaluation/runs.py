"""Compares settings on a gold list, in a worker or for a command."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from collocations.counting.blocks import partners
from collocations.counting.pairs import COFREQ
from collocations.databases.slices import sliced
from collocations.databases.tables import open_tables
from collocations.evaluation.gold import Gold
from collocations.evaluation.gold_lists import TEAM, gold_of
from collocations.evaluation.learning import CannotLearn
from collocations.evaluation.lists import Lists, Ranks, gather
from collocations.evaluation.misses import Explainer
from collocations.evaluation.models import GoldList, Run
from collocations.evaluation.settings import Grid, Scorer, Setting
from collocations.scoring.measures import LEARNED
from collocations.scoring.ranking import ranks_in_groups
from corpora.base.arrays import Array, stable_order
from corpora.base.errors import NotFound, UserError
from corpora.jobs.queue import Progress, enqueue
from corpora.jobs.status import Status, status_of
from corpora.library.access import Visitor, corpus_for, visible_corpora
from corpora.models import Corpus, Job, Role
from corpora.store.packing import pack

SHOWN_CANDIDATES = 20
_MOST_RANKS = 50_000_000
_COST_OF_GATHERING, _COST_OF_LEARNING = 40, 1500  # in fixed measures


@dataclass(frozen=True)
class Results:
    """Arrays have a row per setting. Gold pairs and lists are in the order of `gold.lists_of`."""

    in_list: Array
    overall: Array
    lengths: Array
    source: list[int]  # per setting, its place in the next two
    builds: list[str]
    reasons: list[list[Any]]  # for gold pairs that are no candidates: the pair, a kind and a detail
    # Cross-validation is too slow to repeat for a page. `top_candidates`, by the setting's number.
    learned: dict[str, list[list[Any]]]
    # Settings that could not be scored, and so have no row: the place among those asked for, and why.
    left_out: Sequence[tuple[int, str]] = ()


def checked_settings(
    corpus: Corpus, grid: Grid, gold: Gold, find_corpus: Callable[[str], Corpus], where: Sequence[str] = ()
) -> tuple[list[Setting], dict[str, Corpus]]:
    """The settings, each naming its measure, and their corpora."""
    settings = grid.settings(corpus.name)
    if len(settings) * len(gold.rows) > _MOST_RANKS:
        raise UserError(f"This list allows {_MOST_RANKS // len(gold.rows)} settings. Choose fewer.")
    corpora = {name: find_corpus(name) for name in {each.corpus for each in settings}}
    for other in corpora.values():
        if other.language != corpus.language:
            raise UserError(f"“{other.name}” is in another language than “{corpus.name}”. Leave it out.")
    sources = {each.source for each in settings}
    tokens = {each: sliced(open_tables(corpora[each[0]], each[1]), where).tokens for each in sources}
    named = (each.model_copy(update={"measure": each.measure_for(tokens[each.source])}) for each in settings)
    return list(dict.fromkeys(named)), corpora


def top_candidates(lists: Lists, score: Array, passes: Array) -> list[list[Any]]:
    """Per list, its best n or more: each one's word, tag, cofreq, score and whether it is a gold pair."""
    rows = lists.ranked_rows(score, passes)
    rows = rows[stable_order(lists.list_of[rows])]
    most = np.maximum(np.bincount(lists.pair_list), SHOWN_CANDIDATES)
    rows = rows[ranks_in_groups(lists.list_of[rows]) < most[lists.list_of[rows]]]
    vocabulary, words = lists.tables.vocabulary, partners(lists.cells[rows])
    columns = (lists.list_of[rows], lists.cells[rows, COFREQ], score[rows], lists.is_gold[rows])
    found: list[list[Any]] = [[] for _ in lists.keys]
    named, figures = vocabulary.named(words, lists.unit), (each.tolist() for each in columns)
    for word, tag, number, *rest in zip(*named, *figures, strict=True):
        found[number].append([word, tag, *rest])
    return found


def compare(
    corpora: dict[str, Corpus],
    gold: Gold,
    settings: Sequence[Setting],
    progress: Progress,
    *,
    explain: bool = True,
    where: Sequence[str] = (),
) -> Results:
    """Without `explain`, the texts are not searched for pairs whose words are both known."""
    groups = [list(group) for _, group in groupby(settings, lambda each: each.source)]
    costs = [_COST_OF_GATHERING + len(group) + _COST_OF_LEARNING * _learns(group) for group in groups]
    ranks: list[Ranks] = []
    source, builds, reasons, learned, done = [], [], [], {}, 0.0
    left_out: list[tuple[int, str]] = []

    def step(cost: float) -> Progress:
        return lambda share: progress((done + cost * share) / sum(costs))

    for number, group in enumerate(groups):
        name, database, unit = group[0].source
        lists = gather(
            sliced(open_tables(corpora[name], database), where), gold, unit, step(_COST_OF_GATHERING)
        )
        builds.append(lists.tables.key.hex)
        reasons.append([[pair, *reason] for pair, reason in Explainer(lists).reasons(explain).items()])
        done += _COST_OF_GATHERING
        scorer, learning = Scorer(lists, step(_COST_OF_LEARNING)), _COST_OF_LEARNING
        for setting in group:
            try:
                scored = scorer.scored(setting)
            except CannotLearn as obstacle:
                left_out.append((len(ranks) + len(left_out), str(obstacle)))
                continue
            if setting.measure == LEARNED.key:
                learned[str(len(ranks))] = top_candidates(lists, *scored)
                done, learning = done + learning, 0
            ranks.append(lists.ranks(*scored))
            source.append(number)
            step(1)(1)
            done += 1
    if not ranks:
        raise UserError(left_out[0][1])
    in_list, overall, lengths = (
        np.array([getattr(each, name) for each in ranks], np.int32)
        for name in ("in_list", "overall", "lengths")
    )
    return Results(in_list, overall, lengths, source, builds, reasons, learned, left_out)


def _learns(settings: Sequence[Setting]) -> bool:
    return any(each.measure == LEARNED.key for each in settings)


@transaction.atomic
def start_run(corpus: Corpus, user: Visitor, gold_list: GoldList | None, grid: Grid) -> Run:
    def readable(name: str) -> Corpus:
        try:
            return corpus_for(user, name)
        except NotFound:
            raise UserError(f"The corpus “{name}” does not exist, or it is private. Leave it out.") from None

    gold = gold_of(corpus, gold_list)
    gold = gold.untyped() if grid.ignore_types else gold
    settings, corpora = checked_settings(corpus, grid, gold, readable)
    run = Run.objects.create(
        corpus=corpus,
        gold_name=(gold_list.name if gold_list else TEAM) + ", without types" * grid.ignore_types,
        gold=gold.packed(),
        settings=[each.model_dump(exclude_defaults=True) for each in settings],
        corpora={name: each.pk for name, each in corpora.items()},
        started_by=user if isinstance(user, User) else None,
    )
    enqueue("compare", corpus.pk, run.pk, essential=False)
    return run


def corpus_in(run: Run, name: str) -> Corpus:
    if corpus := Corpus.objects.filter(pk=run.corpora[name]).first():
        return corpus
    raise UserError(f"The corpus “{name}” has been deleted. Start a new comparison without it.")


def compare_job(job: Job, progress: Progress) -> None:
    if run := Run.objects.filter(pk=job.subject, finished=None).first():
        corpora = {name: corpus_in(run, name) for name in run.corpora}
        results = compare(
            corpora, Gold.unpacked(run.gold), [Setting(**each) for each in run.settings], progress
        )
        Run.objects.filter(pk=run.pk).update(results=pack(results), finished=timezone.now())


def readable_runs(user: Visitor, corpus: Corpus, **chosen: int) -> list[Run]:
    """A run that draws on another corpus is as private as that corpus."""
    runs = Run.objects.filter(corpus=corpus, **chosen).select_related("started_by").defer("gold", "results")
    found = list(runs.order_by("-pk"))
    others = {number for run in found for number in run.corpora.values()} - {corpus.pk}
    hidden = others and others - set(visible_corpora(user).filter(pk__in=others).values_list("pk", flat=True))
    return [run for run in found if hidden.isdisjoint(run.corpora.values()) or run.started_by == user]


def readable_run(user: Visitor, corpus: Corpus, number: int) -> Run:
    for run in readable_runs(user, corpus, pk=number):
        return run
    raise NotFound("There is no such comparison.")


def _jobs(run: Run) -> QuerySet[Job]:
    return Job.objects.filter(corpus_id=run.corpus_id, kind="compare", subject=run.pk)


def run_status(run: Run) -> Status:
    if run.finished:
        return Status("ready")
    status = status_of(_jobs(run))
    if status.state == "ready":  # It has ended since `run` was read, or its job is gone.
        run.refresh_from_db(fields=["finished"])
    return status if run.finished or status.state != "ready" else Status("cancelled")


@transaction.atomic
def delete_run(user: Visitor, run: Run) -> None:
    if run.started_by != user:
        corpus_for(user, run.corpus.name, Role.EDITOR)
    _jobs(run).delete()
    run.delete()
