"""A corpus's own page: what it is doing, how large it is, and what was skipped."""

from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST
from django_htmx.http import trigger_client_event

from corpora.base.schemes import SCHEMES
from corpora.intake import menu
from corpora.intake.adding import go_on
from corpora.intake.uploads import cancel_intake
from corpora.jobs.queue import INTAKE
from corpora.library import reports
from corpora.library.access import role_of
from corpora.library.export import conllu_download
from corpora.library.removal import discard_unfinished
from corpora.library.texts import MOST_COUNTED, text_page
from corpora.models import Corpus, Job, Role
from corpora.web.access import corpus_view
from corpora.web.downloads import table_download
from corpora.web.pages.requests import number, telling_failure

_FILES_ON_OVERVIEW = 3


def _status(request: HttpRequest, corpus: Corpus) -> dict[str, Any]:
    editor = (role_of(request.user, corpus) or 0) >= Role.EDITOR
    details = reports.details(corpus, for_editor=editor)
    context = {"corpus": corpus, "details": details, "status": details.status, "editor": editor}
    if editor and details.status.halted:
        halted = set(corpus.jobs.exclude(state=Job.State.OPEN).values_list("kind", flat=True).distinct())
        context["unfinished"] = bool(halted.intersection(INTAKE))
        context["models"] = menu.menu(corpus.language, corpus) if "parse" in halted else []
    # When this changes, so does the rest of the page.
    return context | {"stage": f"{details.state}-{corpus.version_id}"}


@corpus_view()
def overview(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    context, query = _status(request, corpus), request.GET.get("q", "")
    page = text_page(corpus, query, number(request.GET.get("after")), number(request.GET.get("before")))
    context |= {
        "page": page,
        "query": query,
        "uncounted": page.count == MOST_COUNTED,
        "scheme": SCHEMES[corpus.scheme].name if corpus.scheme else "",
        "report": reports.report(corpus, size=_FILES_ON_OVERVIEW, latest_notes=True)
        if context["editor"]
        else None,
    }
    return render(request, "corpora/overview.html", context)


@corpus_view()
def status(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    context = _status(request, corpus)
    # The whole page is fetched again. Until it has come, the old status stays and keeps asking.
    if request.GET.get("stage") != context["stage"]:
        return trigger_client_event(HttpResponse(status=204), "corpus-changed")
    return render(request, "corpora/status.html", context)


@corpus_view(Role.EDITOR)
@require_POST
def steer(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    with telling_failure(request):
        match request.POST.get("action"):
            case "cancel":
                cancel_intake(corpus)
            case "discard":
                discard_unfinished(corpus)
            case "retry":
                go_on(corpus, request.POST.get("model", ""))
    return redirect(corpus)


@corpus_view(Role.EDITOR)
def report(request: HttpRequest, corpus: Corpus) -> HttpResponseBase:
    if kind := request.GET.get("format"):
        with telling_failure(request):
            return table_download(
                kind, f"{corpus.title} report", ["file", "problem"], reports.all_problems(corpus)
            )
    start, size = number(request.GET.get("start")), reports.FILES_PER_PAGE
    found = reports.report(corpus, start)
    context = {"corpus": corpus, "report": found} | neighbours(
        start, size, max(found.count, found.noted_files)
    )
    return render(request, "corpora/report.html", context)


def neighbours(start: int, size: int, count: int) -> dict[str, int | None]:
    """For corpora/pager.html."""
    return {
        "earlier": max(0, start - size) if start else None,
        "later": start + size if start + size < count else None,
    }


@corpus_view(Role.EDITOR)
def repeats(request: HttpRequest, corpus: Corpus) -> HttpResponseBase:
    found = reports.repeats(corpus)
    if kind := request.GET.get("format"):
        with telling_failure(request):
            rows = ((each.sentence, each.times, each.tokens) for each in found.repeats)
            header, note = ["sentence", "times", "tokens in copies"], None
            if sum(each.times - 1 for each in found.repeats) < found.sentences:
                note = f"These are only the {len(found.repeats)} sentences whose copies take the most room."
            return table_download(kind, f"{corpus.title} repeats", header, rows, note)
    percent = 100 * found.tokens / corpus.version.tokens if corpus.version and found.tokens else 0
    return render(request, "corpora/repeats.html", {"corpus": corpus, "found": found, "percent": percent})


@corpus_view(Role.EDITOR)
def export(request: HttpRequest, corpus: Corpus) -> HttpResponseBase:
    with telling_failure(request):
        return conllu_download(corpus)
    return redirect(corpus)
