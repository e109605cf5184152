"""The pages of one comparison."""

from collections import Counter
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect

from collocations.evaluation import downloads, misses, rankers, runs
from collocations.evaluation.adopting import adopt
from collocations.evaluation.headword import headword_in
from collocations.evaluation.options import RunView
from collocations.evaluation.report import HeadwordRow, Report, Scored, report_of
from collocations.queries.learned.serving import SIGNIFICANCE
from collocations.scoring.measures import TYPICAL_MEASURE
from collocations.web.charts.lab import curve_charts
from collocations.web.charts.marks import COLOURS
from corpora.base.errors import UserError
from corpora.base.spelling import fold
from corpora.models import Corpus, Role
from corpora.web.access import SENDING, corpus_view
from corpora.web.addresses import address, requested
from corpora.web.downloads import download
from corpora.web.frame import show, telling_failure
from corpora.web.paging import Page, page_of

_HEADWORDS_PER_PAGE = 20
_COLUMNS = {
    "recall_at_n": ("Recall at n", "Gold pairs among the top n, where n is the length of the gold list"),
    "recall_at_10": ("at 10", "Gold pairs among the top 10"),
    "recall_at_20": ("at 20", "Gold pairs among the top 20"),
    "precision_at_10": ("Precision at 10", "The share of the top 10 that are gold pairs"),
    "ap50": ("AP50", "Mean precision up to 50% recall, in one ranking of all pairs"),
    "candidate_recall": ("Candidate recall", "Gold pairs that are candidates at all"),
    "list_length": ("List length", "The mean number of candidates in a list"),
}


def _plotted(ranked: list[Scored]) -> list[int]:
    """The best, the worst, and the yardstick that most users know."""
    typical = [each for each in ranked if each.setting["measure"] == TYPICAL_MEASURE]
    return list(dict.fromkeys(each.number for each in (*ranked[:3], *typical[:1], ranked[-1])))


def _headwords(
    report: Report, options: RunView, first: int, second: int, language: str
) -> Page[tuple[HeadwordRow, HeadwordRow]]:
    wanted = fold(options.headword, language)
    both = zip(*(report.by_headword(each, options.type) for each in (first, second)), strict=True)
    rows = [(one, other) for one, other in both if wanted in fold(one.headword, language)]
    orders = {
        "misses": lambda row: row[0].hits_at_n - row[0].gold_pairs,
        "gain": lambda row: row[1].hits_at_n - row[0].hits_at_n,
        "loss": lambda row: row[0].hits_at_n - row[1].hits_at_n,
    }
    if options.order in orders:
        rows.sort(key=orders[options.order])
    return page_of(rows, options.page, _HEADWORDS_PER_PAGE)


def _first(report: Report, options: RunView) -> int:
    """The setting that the details are about."""
    return report.checked(report.scored(options.type)[0].number if options.first is None else options.first)


def _findings(report: Report, options: RunView, language: str) -> dict[str, Any]:
    ranked, first = report.scored(options.type), _first(report, options)  # Sorting does not change who won.
    rival = next((each.number for each in ranked if each.number != first), first)
    second = report.checked(rival if options.second is None or options.second == first else options.second)
    plotted = [*dict.fromkeys(map(report.checked, options.plot))][: len(COLOURS)] or _plotted(ranked)
    plotted.sort(key=[each.number for each in ranked].index)
    fates = Counter(row.result for row in report.by_pair(first, options.type))
    by_type = zip(report.types, *(report.by_type(each).values() for each in (first, second)), strict=True)
    return {
        "result": report,
        "columns": _COLUMNS,
        "best": ranked[0],
        "ranked": report.scored(options.type, options.sort),
        "plotted": plotted,
        "all_colours_used": len(plotted) == len(COLOURS),
        "curves": curve_charts(report, plotted, options.type, options.longest),
        "first": first,
        "second": second,
        "test": first != second and report.significance(first, second, options.type, options.at),
        "significance": SIGNIFICANCE,
        "by_type": list(by_type),
        "fates": [(kind, fates[kind]) for kind in (misses.HIT, *misses.MISSES) if fates[kind]],
        "headwords": _headwords(report, options, first, second, language),
    }


@corpus_view(Role.LEXICOGRAPHER)
def run_page(request: HttpRequest, corpus: Corpus, number: int) -> HttpResponseBase:
    run, problem = runs.readable_run(request.user, corpus, number), None
    context: dict[str, Any] = {"run": run, "status": runs.run_status(run), "here": requested(request)}
    if run.finished is None:
        return show(request, "lab/waiting.html", context)
    if request.headers.get("HX-Trigger") == "waiting":
        return HttpResponse(headers={"HX-Refresh": "true"})
    report = report_of(run)
    context |= {"report": report, "options": RunView.as_typed(request.GET), "result": None}
    try:
        options = RunView.of(request.GET)
        if options.download:
            sheet = downloads.sheet(report, corpus.name, options.table, _first(report, options), options.type)
            return download(options.download, sheet)
        context["here"] = address("lab-run", corpus.name, number, **options.changed())
        context |= _findings(report, options, corpus.language) | {"rankers": rankers.states_of(corpus)}
    except UserError as error:
        problem = error
    return show(request, "lab/run.html", context, problem, moves=True)


@corpus_view(Role.LEXICOGRAPHER)
def headword(request: HttpRequest, corpus: Corpus, number: int) -> HttpResponse:
    run, options = runs.readable_run(request.user, corpus, number), RunView.of(request.GET)
    found = headword_in(request.user, run, options.first or 0, options.headword)
    setting = report_of(run).settings[options.first or 0]
    source = {"word": found.headword, "database": setting.database, "unit": setting.unit}
    sketch = address("sketch", runs.corpus_in(run, setting.corpus).name, **source)
    return show(request, "lab/headword.html", {"found": found, "sketch": sketch})


@corpus_view(Role.EDITOR, SENDING)
def make_team_view(request: HttpRequest, corpus: Corpus, number: int) -> HttpResponse:
    run = runs.readable_run(request.user, corpus, number)
    with telling_failure(request):
        messages.success(request, adopt(run, RunView.of(request.POST).first or 0))
    return redirect(str(requested(request).at("lab-run", corpus.name, number)))
