"""Importing a dictionary, and what the corpus says about it."""

from dataclasses import dataclass
from datetime import datetime

from django.contrib.auth.models import User
from django.http import HttpRequest
from ninja import Query

from collocations.entries.imports import editions, findings
from collocations.entries.imports.report import Report
from collocations.entries.keys import as_json
from collocations.entries.models import Edition
from collocations.web.pages.editions import PAGE_ROWS, sent_edition
from corpora.base.options import PageNumber
from corpora.jobs.status import Status, status_of
from corpora.models import Corpus, Role
from corpora.web.api.managing import TAKES_FILES
from corpora.web.api.routes import Routes
from corpora.web.paging import page_of

routes = Routes("entries", Role.LEXICOGRAPHER, encode=as_json)
_IMPORTS = "/corpora/{corpus}/imports"


@dataclass(frozen=True)
class Import:
    id: int
    name: str
    status: Status
    imported: datetime | None
    report: Report | None  # Its `notes` come only with a single import.


@dataclass(frozen=True)
class Findings:
    status: Status
    total: int
    pages: int
    items: list[findings.Listed]


class FindingOptions(findings.Wanted):
    page: PageNumber = 1


def _described(edition: Edition) -> Import:
    status = editions.import_status(edition)
    edition.refresh_from_db(fields=["imported", "report"])  # Its job may have ended a moment ago.
    return Import(edition.pk, edition.name, status, edition.imported, editions.report_of(edition))


@routes.get(_IMPORTS)
def list_imports(corpus: Corpus) -> list[Import]:
    """The latest first."""
    return list(map(_described, editions.editions_of(corpus)))


@routes.post(_IMPORTS, Role.EDITOR, status=202, openapi_extra=TAKES_FILES)
def send_dictionary(request: HttpRequest, corpus: Corpus) -> Import:
    """For editors: one file of DMLex, TEI Lex-0, NVH, CSV or XLSX. This only makes its report."""
    return _described(sent_edition(request, corpus))


@routes.get(_IMPORTS + "/{number}")
def get_import(corpus: Corpus, number: int) -> Import:
    """Once its status is `ready`, the report says what the import will do, or has done."""
    described = _described(edition := editions.find_edition(corpus, number))
    if described.report:
        described.report.notes = edition.notes
    return described


@routes.post(_IMPORTS + "/{number}", Role.EDITOR, status=202)
def confirm_import(corpus: Corpus, user: User, number: int) -> Import:
    """For editors: import the file. Its collocations count as accepted by you."""
    editions.confirm(corpus, user, number)
    return _described(editions.find_edition(corpus, number))


@routes.delete(_IMPORTS + "/{number}", Role.EDITOR)
def take_back_import(corpus: Corpus, number: int) -> editions.TakenBack:
    """For editors: discard a file, or take its import back. Entries that were worked on since stay."""
    return editions.take_back(corpus, number)


@routes.get("/corpora/{corpus}/entries/edition")
def list_findings(corpus: Corpus, options: Query[FindingOptions]) -> Findings:
    """Strong collocations that the imported dictionary lacks, or those that the corpus does not attest."""
    status = status_of(findings.review_jobs(corpus))
    page = page_of(findings.Findings(corpus, options.show), options.page, PAGE_ROWS)
    return Findings(status, page.total, page.pages, list(page.items))
