"""The lab in the API, for lexicographers and above."""

from dataclasses import dataclass, replace
from datetime import datetime

from django.contrib.auth.models import User
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Query

from collocations.evaluation import gold_lists, rankers, runs
from collocations.evaluation.adopting import adopt
from collocations.evaluation.figures import Curves, Figures, Significance
from collocations.evaluation.headword import Headword, headword_in
from collocations.evaluation.models import GoldList, Run
from collocations.evaluation.options import GoldChoice, Reading, Teaching, Testing
from collocations.evaluation.report import HeadwordRow, PairRow, Scored, report_of
from collocations.evaluation.settings import Grid
from corpora.base.errors import UserError
from corpora.jobs.status import Status
from corpora.models import Corpus, Role
from corpora.web.api.managing import TAKES_FILES
from corpora.web.api.routes import Routes

routes = Routes("lab", Role.LEXICOGRAPHER)
_LAB = "/corpora/{corpus}/lab"
_SETTING = _LAB + "/runs/{number}/settings/{setting}"


@dataclass(frozen=True)
class GoldListSummary:
    id: int
    name: str
    pairs: int


@dataclass(frozen=True)
class NewGoldList(GoldListSummary):
    kept_as: str | None  # what the list that had this name is now called


class NewRun(Grid, GoldChoice):
    pass


@dataclass(frozen=True)
class RunSummary:
    id: int
    gold: str
    created: datetime
    status: Status
    settings: list[Scored]  # the best first; only for one run that is ready


@dataclass(frozen=True)
class SettingDetails:
    label: str
    figures: Figures
    curves: Curves
    by_type: dict[str, Figures]
    headwords: list[HeadwordRow]
    pairs: list[PairRow]
    unmatched: list[PairRow]


def _gold_summary(gold: GoldList) -> GoldListSummary:
    return GoldListSummary(gold.pk, gold.name, gold.pairs)


def _run_summary(run: Run, options: Reading | None = None) -> RunSummary:
    status, settings = runs.run_status(run), []
    if options and run.finished:
        report = report_of(run)
        status = replace(status, message=" ".join(report.left_out))
        settings = report.scored(options.type, options.sort)
    return RunSummary(run.pk, run.gold_name, run.created, status, settings)


@routes.get(_LAB + "/gold")
def list_gold_lists(corpus: Corpus) -> list[GoldListSummary]:
    """The uploaded gold lists."""
    return list(map(_gold_summary, gold_lists.gold_lists_of(corpus)))


@routes.post(_LAB + "/gold", status=201, openapi_extra=TAKES_FILES)
def upload_gold_list(request: HttpRequest, corpus: Corpus) -> NewGoldList:
    """One CSV or XLSX file. It replaces a gold list of the same name, which is kept as `kept_as`."""
    files = [file for _, some in request.FILES.lists() for file in some]
    if len(files) != 1:
        raise UserError("Send one CSV or XLSX file, as multipart/form-data.")
    saved, kept_as = gold_lists.save_gold_list(corpus, files[0].name or "", files[0])
    return NewGoldList(saved.pk, saved.name, saved.pairs, kept_as)


@routes.delete(_LAB + "/gold/{number}", Role.EDITOR)
def delete_gold_list(corpus: Corpus, number: int) -> None:
    """For editors."""
    kept = gold_lists.gold_lists_of(corpus)
    gold_lists.delete_gold_list(get_object_or_404(kept, pk=number))


@routes.get(_LAB + "/runs")
def list_runs(corpus: Corpus, user: User) -> list[RunSummary]:
    """The comparisons, the latest first."""
    return list(map(_run_summary, runs.readable_runs(user, corpus)))


@routes.post(_LAB + "/runs", status=202)
def start_run(corpus: Corpus, user: User, choices: NewRun) -> RunSummary:
    """Compares every combination of the choices, in a worker."""
    run = runs.start_run(corpus, user, gold_lists.existing_gold_list(corpus, choices.gold), choices)
    return _run_summary(run)


@routes.get(_LAB + "/runs/{number}")
def read_run(corpus: Corpus, user: User, number: int, options: Query[Reading]) -> RunSummary:
    """A comparison's progress, and then its figures in percent."""
    return _run_summary(runs.readable_run(user, corpus, number), options)


@routes.delete(_LAB + "/runs/{number}")
def delete_run(corpus: Corpus, user: User, number: int) -> None:
    """For editors, and for whoever started it."""
    runs.delete_run(user, runs.readable_run(user, corpus, number))


@routes.get(_LAB + "/runs/{number}/test")
def compare_two(corpus: Corpus, user: User, number: int, options: Query[Testing]) -> Significance:
    """Wilcoxon's signed-rank test between two settings, over headwords."""
    report = report_of(runs.readable_run(user, corpus, number))
    return report.significance(options.first, options.second, options.type, options.at)


@routes.get(_SETTING)
def read_setting(corpus: Corpus, user: User, number: int, setting: int, type: str = "") -> SettingDetails:
    """One setting's curves, and its results by type, by headword and by gold pair."""
    report = report_of(runs.readable_run(user, corpus, number))
    outcome = report.outcome(setting, type)
    parts = report.by_type(setting), report.by_headword(setting, type), report.by_pair(setting, type)
    return SettingDetails(
        report.labels[setting], outcome.figures(), outcome.curves(), *parts, report.unmatched(setting)
    )


@routes.get(_SETTING + "/headword")
def read_headword(corpus: Corpus, user: User, number: int, setting: int, word: str) -> Headword:
    """A headword's hits, false alarms and misses."""
    return headword_in(user, runs.readable_run(user, corpus, number), setting, word)


@routes.post(_SETTING + "/adopt", Role.EDITOR)
def adopt_setting(corpus: Corpus, user: User, number: int, setting: int) -> None:
    """For editors: make this setting the team's view. `learned` is trained first, if need be."""
    adopt(runs.readable_run(user, corpus, number), setting)


@routes.get(_LAB + "/rankers")
def list_rankers(corpus: Corpus) -> list[rankers.RankerState]:
    """Where the measure `learned` is offered, and by how much it beats the default."""
    return rankers.states_of(corpus)


@routes.post(_LAB + "/rankers", Role.EDITOR, status=202)
def train_ranker(corpus: Corpus, choices: Teaching) -> rankers.RankerState:
    """For editors: train `learned` in a worker, now and whenever its source or the database changes."""
    ranker = rankers.teach(
        corpus, choices.database, choices.unit, gold_lists.existing_gold_list(corpus, choices.gold)
    )
    return rankers.state_of(ranker)


@routes.delete(_LAB + "/rankers/{number}", Role.EDITOR)
def delete_ranker(corpus: Corpus, number: int) -> None:
    """For editors."""
    rankers.forget(get_object_or_404(rankers.rankers_of(corpus), pk=number))
