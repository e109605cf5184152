"""The pages of one comparison."""

from collections import Counter
from typing import Any
from urllib.parse import urlencode

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from collocations.evaluation import downloads, misses, runs
from collocations.evaluation.adopting import adopt
from collocations.evaluation.headword import headword_in
from collocations.evaluation.options import RunView
from collocations.evaluation.report import Report, Scored, report_of
from collocations.queries.learned.serving import SIGNIFICANCE
from collocations.scoring.measures import TYPICAL_MEASURE
from collocations.web.charts.lab import curve_charts
from collocations.web.charts.marks import COLOURS
from collocations.web.pages.responses import explains_problems, panel
from corpora.base.spelling import fold
from corpora.models import Corpus, Role
from corpora.web.access import corpus_view
from corpora.web.downloads import table_download

_HEADWORDS_PER_PAGE, _UNMATCHED_SHOWN = 20, 100
_COLUMNS = {
    "recall_at_n": ("Recall at n", "Gold pairs among the top n, where n is the length of the gold list"),
    "recall_at_10": ("at 10", "Gold pairs among the top 10"),
    "recall_at_20": ("at 20", "Gold pairs among the top 20"),
    "precision_at_10": ("Precision at 10", "The share of the top 10 that are gold pairs"),
    "ap50": ("AP50", "Mean precision up to 50% recall, in one ranking of all pairs"),
    "candidate_recall": ("Candidate recall", "Gold pairs that are candidates at all"),
    "list_length": ("List length", "The mean number of candidates in a list"),
}


def _options(request: HttpRequest) -> RunView:
    return RunView.of(request.GET.dict() | {"plot": request.GET.getlist("plot")})


def _plotted(ranked: list[Scored]) -> list[int]:
    """The best, the worst, and the yardstick that most users know."""
    typical = [each for each in ranked if each.setting["measure"] == TYPICAL_MEASURE]
    return list(dict.fromkeys(each.number for each in (*ranked[:3], *typical[:1], ranked[-1])))


def _headwords(report: Report, options: RunView, first: int, second: int, language: str) -> dict[str, Any]:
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
    end = options.page * _HEADWORDS_PER_PAGE
    return {"rows": rows[end - _HEADWORDS_PER_PAGE : end], "count": len(rows), "more": len(rows) > end}


@require_safe
@corpus_view(Role.LEXICOGRAPHER)
@explains_problems
def run_page(request: HttpRequest, corpus: Corpus, number: int) -> Any:
    run = runs.readable_run(request.user, corpus, number)
    context: dict[str, Any] = {"corpus": corpus, "run": run, "status": runs.run_status(run)}
    if run.finished is None:
        return render(request, "evaluation/waiting.html", context)
    if request.headers.get("HX-Trigger") == "waiting":
        return HttpResponse(headers={"HX-Refresh": "true"})
    report, options = report_of(run), _options(request)
    ranked = report.scored(options.type)  # Sorting changes the table, and not who has won.
    first = report.checked(ranked[0].number if options.first is None else options.first)
    if options.download:
        return _download(f"{corpus.name}-{options.table}", report, options, first)
    rival = next((each.number for each in ranked if each.number != first), first)
    second = report.checked(rival if options.second is None or options.second == first else options.second)
    plotted = [*dict.fromkeys(map(report.checked, options.plot))][: len(COLOURS)] or _plotted(ranked)
    plotted.sort(key=[each.number for each in ranked].index)
    results = Counter(row.result for row in report.by_pair(first, options.type))
    unmatched, colours = report.unmatched(first), dict(zip(plotted, COLOURS, strict=False))
    by_type = zip(report.types, *(report.by_type(each).values() for each in (first, second)), strict=True)
    context |= {
        "report": report,
        "options": options,
        "columns": _COLUMNS,
        "ranked": [
            (each, [getattr(each.figures, key) for key in _COLUMNS], colours.get(each.number))
            for each in report.scored(options.type, options.sort)
        ],
        "best": ranked[0],
        "own_name": [name for name, key in run.corpora.items() if key == corpus.pk],  # as it was then
        "charts": curve_charts(report, plotted, options.type, options.longest),
        "all_colours_used": len(plotted) == len(COLOURS),
        "first": {"number": first, "label": report.labels[first]},
        "second": {"number": second, "label": report.labels[second]},
        "test": first != second and report.significance(first, second, options.type, options.at),
        "significance": SIGNIFICANCE,
        "by_type": list(by_type),
        "results": [(kind, results[kind]) for kind in (misses.HIT, *misses.MISSES) if results[kind]],
        "headwords": _headwords(report, options, first, second, corpus.language),
        "unmatched": unmatched[:_UNMATCHED_SHOWN],
        "unmatched_count": len(unmatched),
    }
    return render(request, "evaluation/run.html", context)


def _download(name: str, report: Report, options: RunView, number: int) -> HttpResponseBase:
    rows = downloads.table(report, options.table, number, options.type)
    return table_download(options.download, name, next(rows), rows)


@require_safe
@corpus_view(Role.LEXICOGRAPHER)
@explains_problems
def headword(request: HttpRequest, corpus: Corpus, number: int) -> HttpResponse:
    run, options = runs.readable_run(request.user, corpus, number), _options(request)
    found = headword_in(request.user, run, options.first or 0, options.headword)
    setting = report_of(run).settings[options.first or 0]
    context = {
        "found": found,
        "source": runs.corpus_in(run, setting.corpus),
        "query": urlencode({"word": found.headword, "database": setting.database, "unit": setting.unit}),
    }
    return panel(request, corpus, found.headword, "evaluation/headword.html", context)


@require_POST
@corpus_view(Role.EDITOR)
@explains_problems
def make_team_view(request: HttpRequest, corpus: Corpus, number: int) -> HttpResponse:
    run = runs.readable_run(request.user, corpus, number)
    label = adopt(run, RunView.of(request.POST.dict()).first or 0)
    messages.success(request, f"The team's sketches now open with: {label}.")
    return redirect("lab-run", corpus.name, number)
