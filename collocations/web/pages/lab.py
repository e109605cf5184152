"""The lab's front page: gold lists, starting a comparison, and the learned ranking."""

import re
from collections.abc import Callable
from functools import wraps
from pathlib import PurePosixPath
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from collocations.databases.tables import built_databases
from collocations.evaluation import gold_lists, rankers, runs
from collocations.evaluation.gold import Gold
from collocations.evaluation.learning import FEWEST_LISTS, FOLDS
from collocations.evaluation.options import Source, Teaching
from collocations.evaluation.settings import Grid
from collocations.models import DEFAULT_DATABASE
from collocations.queries.sources import comparable_sources
from collocations.scoring import measures
from collocations.web.pages.responses import explains_problems
from corpora.base.errors import UserError
from corpora.models import Corpus, Role
from corpora.web.access import corpus_view
from corpora.web.downloads import table_download

_FIRST_CHOICE = {
    "databases": [DEFAULT_DATABASE],
    "units": ["lemma"],
    "measures": ["frequency", "t-score", "log-likelihood", "log-dice", "mi3", "mi"],
    "counting": ["tokens", "spread"],
}


def then_the_lab(view: Callable[..., str]) -> Callable[..., HttpResponse]:
    """For a form that changes something, and answers with a sentence on the front page."""

    @wraps(view)
    def posted(request: HttpRequest, corpus: Corpus, **arguments: Any) -> HttpResponse:
        try:
            messages.success(request, view(request, corpus, **arguments))
        except UserError as problem:
            messages.error(request, str(problem))
        return redirect("lab", corpus.name)

    return require_POST(posted)


def _grid(request: HttpRequest) -> Grid:
    given: dict[str, Any] = {name: request.POST.getlist(name) for name in _FIRST_CHOICE}
    suffixes = [measures.SPREAD * (each == "spread") for each in given.pop("counting")] or [""]
    given["measures"] = [
        key + suffix * (key in measures.MEASURES) for key in given["measures"] for suffix in suffixes
    ]
    for name, chosen in given.items():
        if not chosen:
            raise UserError(f"No {name[:-1]} is ticked. Tick at least one.")
    for name in ("min_freq", "min_texts"):
        given[name] = re.findall(r"[^\s,;]+", request.POST.get(name, "")) or None
    return Grid.of(request.POST.dict() | given)


def _ranker_context(corpus: Corpus) -> dict[str, Any]:
    states = list(map(rankers.state_of, rankers.rankers_of(corpus)))
    return {"corpus": corpus, "rankers": states, "training": any(each.status.busy for each in states)}


@require_http_methods(["GET", "HEAD", "POST"])
@corpus_view(Role.LEXICOGRAPHER)
def lab(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    context, chosen = _ranker_context(corpus), _FIRST_CHOICE
    if request.method == "POST":
        chosen = {name: request.POST.getlist(name) for name in _FIRST_CHOICE}
        try:
            gold_list = gold_lists.existing_gold_list(corpus, Source.of(request.POST.dict()).gold)
            return redirect(
                "lab-run", corpus.name, runs.start_run(corpus, request.user, gold_list, _grid(request)).pk
            )
        except UserError as problem:
            context["problem"] = problem
    own = built_databases(corpus)
    others = [
        f"{name}/{database}"
        for name, database in comparable_sources(request.user, corpus)
        if name != corpus.name
    ]
    context |= {
        "gold_lists": list(gold_lists.gold_lists_of(corpus)),
        "runs": [(run, runs.run_status(run)) for run in runs.readable_runs(request.user, corpus)],
        "databases": own,
        "sources": own + others,
        "families": {
            family: [each for each in measures.MEASURES.values() if each.family == family]
            for family in measures.FAMILIES
        }
        | {measures.LEARNED.family: [measures.LEARNED]},
        "chosen": chosen,
        "folds": FOLDS,
        "fewest_lists": FEWEST_LISTS,
    }
    return render(request, "evaluation/lab.html", context, status=400 if "problem" in context else 200)


@require_safe
@corpus_view(Role.LEXICOGRAPHER)
def ranker_list(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    return render(request, "evaluation/rankers.html", _ranker_context(corpus))


@corpus_view(Role.LEXICOGRAPHER)
@then_the_lab
def upload(request: HttpRequest, corpus: Corpus) -> str:
    if not (file := request.FILES.get("file")):
        raise UserError("No file was chosen. Choose a CSV or XLSX file.")
    saved, kept_as = gold_lists.save_gold_list(corpus, file.name or "", file)
    skipped = Gold.unpacked(saved.rows).skipped
    first = "".join(f" Line {row.line} is left out: {why}." for row, why in skipped[:3])
    more = f" So are {len(skipped) - 3:,} more rows, which a comparison lists." * (len(skipped) > 3)
    kept = f" The list that had this name is kept as “{kept_as}”." if kept_as else ""
    return f"{saved.name} has {saved.pairs:,} pair{'s' * (saved.pairs > 1)}.{kept}{first}{more}"


@require_safe
@corpus_view(Role.LEXICOGRAPHER)
@explains_problems
def download_gold_list(request: HttpRequest, corpus: Corpus, number: int) -> HttpResponseBase:
    found = get_object_or_404(gold_lists.gold_lists_of(corpus), pk=number)
    name = PurePosixPath(found.name).stem
    return table_download(request.GET.get("download", "xlsx"), name, *gold_lists.gold_table(found))


@corpus_view(Role.EDITOR)
@then_the_lab
def delete_gold_list(request: HttpRequest, corpus: Corpus, number: int) -> str:
    gold_lists.delete_gold_list(get_object_or_404(gold_lists.gold_lists_of(corpus), pk=number))
    return "The gold list is deleted."


@corpus_view(Role.LEXICOGRAPHER)
@then_the_lab
def delete_run(request: HttpRequest, corpus: Corpus, number: int) -> str:
    runs.delete_run(request.user, runs.readable_run(request.user, corpus, number))
    return "The comparison is deleted."


@corpus_view(Role.EDITOR)
@then_the_lab
def train(request: HttpRequest, corpus: Corpus) -> str:
    options = Teaching.of(request.POST.dict())
    rankers.teach(corpus, options.database, options.unit, gold_lists.existing_gold_list(corpus, options.gold))
    return "Training has begun. You may leave this page."


@corpus_view(Role.EDITOR)
@then_the_lab
def forget(request: HttpRequest, corpus: Corpus, number: int) -> str:
    rankers.forget(get_object_or_404(rankers.rankers_of(corpus), pk=number))
    return "The learned ranking is removed."
