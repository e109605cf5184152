"""The list of a corpus's corrections, where an editor adds and undoes them."""

from dataclasses import astuple

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from corpora.base.errors import UserError
from corpora.base.tags import TAG_NAMES
from corpora.jobs.status import corpus_status
from corpora.library.corrections import correct_word, listed_for, undo_correction
from corpora.models import Corpus, Role
from corpora.web.access import corpus_view
from corpora.web.api.common import writer
from corpora.web.downloads import table_download
from corpora.web.pages.requests import number, telling_failure

_FIELDS = ("word", "pos", "to_word", "to_pos")


def _page(request: HttpRequest, corpus: Corpus, problem: UserError | None = None) -> HttpResponse:
    context = {
        "corpus": corpus,
        "corrections": listed_for(corpus, request.user)[::-1],
        "status": corpus_status(corpus),
        "given": request.POST or request.GET,
        "tags": TAG_NAMES,
        "problem": problem,
    }
    return render(request, "team/corrections.html", context, status=400 if problem else 200)


@require_safe
@corpus_view()
def listing(request: HttpRequest, corpus: Corpus) -> HttpResponseBase:
    if request.GET.get("download") in ("csv", "xlsx"):
        rows = ([*astuple(each)[1:-1], f"{each.created:%F}"] for each in listed_for(corpus, request.user))
        name = f"{corpus.title} corrections"
        return table_download(request.GET["download"], name, [*_FIELDS, "user", "date"], rows)
    if "HX-Request" in request.headers:
        return render(request, "team/rebuilding.html", {"corpus": corpus, "status": corpus_status(corpus)})
    return _page(request, corpus)


@require_POST
@corpus_view(Role.EDITOR)
def change(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    if "undo" in request.POST:
        with telling_failure(request):
            undo_correction(corpus, number(request.POST["undo"]))
            messages.success(request, "The correction is undone.")
    else:
        try:
            made = correct_word(corpus, writer(request), *(request.POST.get(name, "") for name in _FIELDS))
        except UserError as problem:
            return _page(request, corpus, problem)
        wrong, right = (
            f"“{made.word}” ({TAG_NAMES[made.pos]})",
            f"“{made.to_word}” ({TAG_NAMES[made.to_pos]})",
        )
        messages.success(request, f"{wrong} counts as {right} as soon as the databases are rebuilt.")
    return redirect("team-corrections", corpus.name)
