"""A corpus's own page: what it is doing, how large it is, and what was skipped."""

from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django_htmx.http import trigger_client_event

from corpora.base.options import Options
from corpora.base.schemes import SCHEMES
from corpora.base.sheets import Sheet
from corpora.harvest.harvests import ordered, summaries
from corpora.intake import menu
from corpora.intake.adding import go_on
from corpora.intake.uploads import cancel_intake
from corpora.jobs.queue import INTAKE
from corpora.jobs.status import corpus_status
from corpora.library import reports
from corpora.library.access import check_edits_parts
from corpora.library.combining import misfit
from corpora.library.field_types import questions
from corpora.library.parts import parts_of
from corpora.library.removal import discard_unfinished
from corpora.library.texts import MOST_COUNTED, text_page
from corpora.models import Corpus, Job, Role
from corpora.parallel.links import linked_corpora
from corpora.web.access import corpus_button, corpus_view, may_edit
from corpora.web.downloads import conllu_download, download
from corpora.web.frame import show, telling_failure
from corpora.web.pages.texts import TextSearch
from corpora.web.paging import Listing, page_of

_FILES_ON_OVERVIEW = 3


class Work(Options):
    """The card that shows a corpus's work: the stage that it shows, or the button pressed in it."""

    stage: str = ""
    action: str = ""
    model: str = ""


def _status(request: HttpRequest, corpus: Corpus) -> dict[str, Any]:
    editor = may_edit(request, corpus)
    details = reports.details(corpus, for_editor=editor)
    context = {"details": details, "status": details.status, "editor": editor}
    if editor and details.status.halted:
        halted = set(corpus.jobs.exclude(state=Job.State.OPEN).values_list("kind", flat=True).distinct())
        context["unfinished"] = bool(halted.intersection(INTAKE))
        context["models"] = menu.menu(corpus.language, corpus) if "parse" in halted else []
    # When this changes, so does the rest of the page.
    return context | {"stage": f"{details.state}-{corpus.version_id}"}


@corpus_view()
def overview(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    context, search = _status(request, corpus), TextSearch.of(request.GET)
    page = text_page(corpus, search.q, search.after, search.before)
    context |= {
        "page": page,
        "query": search.q,
        "linked": [(each, corpus_status(each)) for each in linked_corpora(request.user, corpus)],
        "parts": [(each, misfit(each.corpus, corpus)) for each in parts_of(corpus)],
        "uncounted": page.count == MOST_COUNTED,
        "harvests": summaries(ordered(corpus).exclude(state="added")) if context["editor"] else [],
        "questions": questions(corpus.pk) if context["editor"] and not corpus.combined else [],
        "scheme": SCHEMES[corpus.scheme].name if corpus.scheme else "",
        "report": context["editor"] and reports.report(corpus, size=_FILES_ON_OVERVIEW, latest_notes=True),
    }
    return show(request, "corpora/overview.html", context)


@corpus_view()
def status(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    context = _status(request, corpus)
    # The whole page is fetched again. Until it has come, the old status stays and keeps asking.
    if Work.as_typed(request.GET).stage != context["stage"]:
        return trigger_client_event(HttpResponse(status=204), "corpus-changed")
    return show(request, "corpora/status.html", context)


@corpus_button(Role.EDITOR, then="corpus")
def steer(request: HttpRequest, corpus: Corpus) -> None:
    match (form := Work.of(request.POST)).action:
        case "cancel":
            cancel_intake(corpus)
        case "discard":
            discard_unfinished(corpus)
        case "retry":
            go_on(corpus, form.model)


@corpus_view(Role.EDITOR)
def report(request: HttpRequest, corpus: Corpus) -> HttpResponseBase:
    if (wanted := Listing.of(request.GET)).download:
        sheet = Sheet(f"{corpus.title} report", ["file", "problem"], reports.all_problems(corpus))
        return download(wanted.download, sheet)
    totals, size = reports.report(corpus, size=0), reports.FILES_PER_PAGE
    paged = page_of(range(max(totals.count, totals.noted_files)), wanted.page, size)
    found = reports.report(corpus, (paged.page - 1) * size)
    return show(request, "corpora/report.html", {"report": found, "paged": paged})


@corpus_view(Role.EDITOR)
def repeats(request: HttpRequest, corpus: Corpus) -> HttpResponseBase:
    found = reports.repeats(corpus)
    if kind := Listing.of(request.GET).download:
        rows = ((each.sentence, each.times, each.tokens) for each in found.repeats)
        header, note = ["sentence", "times", "tokens in copies"], None
        if sum(each.times - 1 for each in found.repeats) < found.sentences:
            note = f"These are only the {len(found.repeats)} sentences whose copies take the most room."
        return download(kind, Sheet(f"{corpus.title} repeats", header, rows, note))
    return show(request, "corpora/repeats.html", {"found": found})


@corpus_view(Role.EDITOR)
def export(request: HttpRequest, corpus: Corpus) -> HttpResponseBase:
    check_edits_parts(request.user, corpus)
    with telling_failure(request):
        return conllu_download(corpus)
    return redirect(corpus)
