"""The lab in the API, for lexicographers and above."""

from dataclasses import dataclass, replace
from datetime import datetime

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from ninja import Query, Router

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
from corpora.library.access import corpus_for
from corpora.models import Corpus, Role
from corpora.web.api.common import json_response
from corpora.web.api.managing import TAKES_FILES

router = Router(tags=["lab"])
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


def _corpus(request: HttpRequest, name: str, role: Role = Role.LEXICOGRAPHER) -> Corpus:
    return corpus_for(request.user, name, role)


def _run(request: HttpRequest, corpus: str, number: int, role: Role = Role.LEXICOGRAPHER) -> Run:
    return runs.readable_run(request.user, _corpus(request, corpus, role), number)


def _gold_summary(gold: GoldList) -> GoldListSummary:
    return GoldListSummary(gold.pk, gold.name, gold.pairs)


def _run_summary(run: Run, options: Reading | None = None) -> RunSummary:
    status, settings = runs.run_status(run), []
    if options and run.finished:
        report = report_of(run)
        status = replace(status, message=" ".join(report.left_out))
        settings = report.scored(options.type, options.sort)
    return RunSummary(run.pk, run.gold_name, run.created, status, settings)


@router.get(_LAB + "/gold", response=list[GoldListSummary])
def list_gold_lists(request: HttpRequest, corpus: str) -> HttpResponse:
    """The uploaded gold lists."""
    return json_response(list(map(_gold_summary, gold_lists.gold_lists_of(_corpus(request, corpus)))))


@router.post(_LAB + "/gold", response={201: NewGoldList}, openapi_extra=TAKES_FILES)
def upload_gold_list(request: HttpRequest, corpus: str) -> HttpResponse:
    """One CSV or XLSX file. It replaces a gold list of the same name, which is kept as `kept_as`."""
    found, files = _corpus(request, corpus), [file for _, some in request.FILES.lists() for file in some]
    if len(files) != 1:
        raise UserError("Send one CSV or XLSX file, as multipart/form-data.")
    saved, kept_as = gold_lists.save_gold_list(found, files[0].name or "", files[0])
    return json_response(NewGoldList(saved.pk, saved.name, saved.pairs, kept_as), 201)


@router.delete(_LAB + "/gold/{number}", response={204: None})
def delete_gold_list(request: HttpRequest, corpus: str, number: int) -> HttpResponse:
    """For editors."""
    kept = gold_lists.gold_lists_of(_corpus(request, corpus, Role.EDITOR))
    gold_lists.delete_gold_list(get_object_or_404(kept, pk=number))
    return HttpResponse(status=204)


@router.get(_LAB + "/runs", response=list[RunSummary])
def list_runs(request: HttpRequest, corpus: str) -> HttpResponse:
    """The comparisons, the latest first."""
    return json_response(list(map(_run_summary, runs.readable_runs(request.user, _corpus(request, corpus)))))


@router.post(_LAB + "/runs", response={202: RunSummary})
def start_run(request: HttpRequest, corpus: str, choices: NewRun) -> HttpResponse:
    """Compares every combination of the choices, in a worker."""
    found = _corpus(request, corpus)
    run = runs.start_run(found, request.user, gold_lists.existing_gold_list(found, choices.gold), choices)
    return json_response(_run_summary(run), 202)


@router.get(_LAB + "/runs/{number}", response=RunSummary)
def read_run(request: HttpRequest, corpus: str, number: int, options: Query[Reading]) -> HttpResponse:
    """A comparison's progress, and then its figures in percent."""
    return json_response(_run_summary(_run(request, corpus, number), options))


@router.delete(_LAB + "/runs/{number}", response={204: None})
def delete_run(request: HttpRequest, corpus: str, number: int) -> HttpResponse:
    """For editors, and for whoever started it."""
    runs.delete_run(request.user, _run(request, corpus, number))
    return HttpResponse(status=204)


@router.get(_LAB + "/runs/{number}/test", response=Significance)
def compare_two(request: HttpRequest, corpus: str, number: int, options: Query[Testing]) -> HttpResponse:
    """Wilcoxon's signed-rank test between two settings, over headwords."""
    report = report_of(_run(request, corpus, number))
    return json_response(report.significance(options.first, options.second, options.type, options.at))


@router.get(_SETTING, response=SettingDetails)
def read_setting(
    request: HttpRequest, corpus: str, number: int, setting: int, type: str = ""
) -> HttpResponse:
    """One setting's curves, and its results by type, by headword and by gold pair."""
    report = report_of(_run(request, corpus, number))
    outcome = report.outcome(setting, type)
    parts = report.by_type(setting), report.by_headword(setting, type), report.by_pair(setting, type)
    return json_response(
        SettingDetails(
            report.labels[setting], outcome.figures(), outcome.curves(), *parts, report.unmatched(setting)
        )
    )


@router.get(_SETTING + "/headword", response=Headword)
def read_headword(request: HttpRequest, corpus: str, number: int, setting: int, word: str) -> HttpResponse:
    """A headword's hits, false alarms and misses."""
    return json_response(headword_in(request.user, _run(request, corpus, number), setting, word))


@router.post(_SETTING + "/adopt", response={204: None})
def adopt_setting(request: HttpRequest, corpus: str, number: int, setting: int) -> HttpResponse:
    """For editors: make this setting the team's view. `learned` is trained first, if need be."""
    adopt(_run(request, corpus, number, Role.EDITOR), setting)
    return HttpResponse(status=204)


@router.get(_LAB + "/rankers", response=list[rankers.RankerState])
def list_rankers(request: HttpRequest, corpus: str) -> HttpResponse:
    """Where the measure `learned` is offered, and by how much it beats the default."""
    return json_response(rankers.states_of(_corpus(request, corpus)))


@router.post(_LAB + "/rankers", response={202: rankers.RankerState})
def train_ranker(request: HttpRequest, corpus: str, choices: Teaching) -> HttpResponse:
    """For editors: train `learned` in a worker, now and whenever its source or the database changes."""
    found = _corpus(request, corpus, Role.EDITOR)
    ranker = rankers.teach(
        found, choices.database, choices.unit, gold_lists.existing_gold_list(found, choices.gold)
    )
    return json_response(rankers.state_of(ranker), 202)


@router.delete(_LAB + "/rankers/{number}", response={204: None})
def delete_ranker(request: HttpRequest, corpus: str, number: int) -> HttpResponse:
    """For editors."""
    rankers.forget(get_object_or_404(rankers.rankers_of(_corpus(request, corpus, Role.EDITOR)), pk=number))
    return HttpResponse(status=204)
