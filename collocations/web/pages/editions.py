"""The last edition: importing it, and what the corpus says about it."""

from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect

from collocations.entries.imports import editions, findings
from collocations.entries.models import Edition
from corpora.base.errors import UserError
from corpora.jobs.status import status_of
from corpora.models import Corpus, Role
from corpora.web.access import SENDING, corpus_button, corpus_view, writer
from corpora.web.addresses import address
from corpora.web.downloads import download
from corpora.web.frame import show, telling_failure
from corpora.web.paging import Listing, page_of

PAGE_ROWS = 100


class _ListOptions(Listing, findings.Wanted):
    pass


@corpus_view(Role.LEXICOGRAPHER)
def last_edition(request: HttpRequest, corpus: Corpus) -> HttpResponseBase:
    wanted = _ListOptions.of(request.GET)
    if wanted.download:
        return download(wanted.download, findings.Findings(corpus, wanted.show).sheet())
    context = {
        "here": address("entries-edition", corpus.name, **wanted.changed()),
        "show": wanted.show,
        "editions": list(editions.editions_of(corpus)),
        "status": status_of(findings.review_jobs(corpus)),
        "counts": {kind: len(findings.Findings(corpus, kind)) for kind in ("lacking", "unattested")},
        "paged": page_of(findings.Findings(corpus, wanted.show), wanted.page, PAGE_ROWS),
        "per_entry": findings.PER_ENTRY,
    }
    return show(request, "entries/edition.html", context)


def sent_edition(request: HttpRequest, corpus: Corpus) -> Edition:
    files = [file for _, some in request.FILES.lists() for file in some]
    if len(files) != 1:
        raise UserError("Send one file: DMLex, TEI Lex-0, NVH, CSV or XLSX.")
    return editions.preview(corpus, writer(request), files[0].name or "", files[0], files[0].size or 0)


@corpus_view(Role.EDITOR, SENDING)
def send(request: HttpRequest, corpus: Corpus) -> HttpResponseBase:
    with telling_failure(request):
        return redirect("entries-import", corpus.name, sent_edition(request, corpus).pk)
    return redirect("entries-edition", corpus.name)


@corpus_view(Role.LEXICOGRAPHER)
def one_import(request: HttpRequest, corpus: Corpus, number: int) -> HttpResponseBase:
    # The status is read first, so that a job that ends meanwhile has left its report.
    status = editions.import_status(editions.find_edition(corpus, number))
    edition, wanted = editions.find_edition(corpus, number), Listing.of(request.GET)
    if wanted.download:
        return download(wanted.download, editions.notes_sheet(edition))
    context = {
        "edition": edition,
        "status": status,
        "report": editions.report_of(edition),
        "paged": page_of([] if status.busy else edition.notes, wanted.page, PAGE_ROWS),
    }
    return show(request, "entries/import.html", context)


@corpus_view(Role.EDITOR, SENDING)
def confirm(request: HttpRequest, corpus: Corpus, number: int) -> HttpResponseBase:
    with telling_failure(request):
        editions.confirm(corpus, writer(request), number)
    return redirect("entries-import", corpus.name, number)


@corpus_button(Role.EDITOR, then="entries-edition")
def take_back(request: HttpRequest, corpus: Corpus, number: int) -> str:
    return editions.take_back(corpus, number).message
