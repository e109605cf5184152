"""Texts from the web, and the administrator's settings for it."""

from django.http import HttpRequest
from ninja import Query, Schema

from corpora.base.options import Count, PageNumber, Text
from corpora.harvest import harvests
from corpora.harvest.access import Access, AccessChanges, change_access, described
from corpora.harvest.harvests import Order, PageRow, Summary, harvest_of
from corpora.models import Corpus, Role
from corpora.web.access import check_administrator
from corpora.web.api.routes import Routes

routes = Routes("web", Role.EDITOR, sign_in_first=True)

_ONE = "/corpora/{corpus}/harvests/{int:number}"
_PAGES_LISTED = 1000


class PageSearch(Schema):
    skipped: bool = False
    q: Text = ""
    page: PageNumber = 1


class Unticked(Schema):
    without: list[Count] = []


@routes.get("/web-access")
def web_access(request: HttpRequest) -> Access:
    """Whether Collex may use the web, and through which search service. The key is never shown."""
    check_administrator(request)
    return described()


@routes.patch("/web-access")
def change_web_access(request: HttpRequest, changes: AccessChanges) -> Access:
    """Switch web access on or off, or change its settings."""
    check_administrator(request)
    change_access(changes)
    return described()


@routes.get("/corpora/{corpus}/harvests")
def list_harvests(corpus: Corpus) -> list[Summary]:
    """A corpus's feeds and other harvests, the latest first."""
    return harvests.summaries(harvests.ordered(corpus))


@routes.post("/corpora/{corpus}/harvests", status=202)
def start_harvest(corpus: Corpus, order: Order) -> list[Summary]:
    """Fetch pages. Ask for the harvest until its state is no longer `fetching`."""
    return list(map(harvests.summary, harvests.start(corpus, order)))


@routes.get(_ONE)
def describe_harvest(corpus: Corpus, number: int) -> Summary:
    """How far a harvest has come."""
    return harvests.summary(harvest_of(corpus, number))


@routes.delete(_ONE)
def delete_harvest(corpus: Corpus, number: int) -> None:
    """End a harvest or a feed. The texts that it has added stay."""
    harvests.delete(harvest_of(corpus, number))


@routes.get(f"{_ONE}/pages")
def harvested_pages(corpus: Corpus, number: int, search: Query[PageSearch]) -> list[PageRow]:
    """The pages that have text, or those that were skipped, a thousand at a time."""
    pages = harvests.listed(harvest_of(corpus, number), search.skipped, search.q).defer("text", "signature")
    return list(map(PageRow.of, pages[(search.page - 1) * _PAGES_LISTED : search.page * _PAGES_LISTED]))


@routes.post(f"{_ONE}/stop")
def stop_harvest(corpus: Corpus, number: int) -> Summary:
    """Stop fetching. What has been fetched stays."""
    harvests.stop(harvest := harvest_of(corpus, number))
    return harvests.summary(harvest)


@routes.post(f"{_ONE}/resume")
def resume_harvest(corpus: Corpus, number: int) -> Summary:
    """Go on fetching, or look at a feed now."""
    harvests.resume(harvest := harvest_of(corpus, number))
    return harvests.summary(harvest)


@routes.post(f"{_ONE}/add", status=202)
def add_harvest(corpus: Corpus, number: int, pages: Unticked | None = None) -> Summary:
    """Add the pages to the corpus, `without` those with these ids."""
    harvests.add(harvest := harvest_of(corpus, number), pages.without if pages else ())
    return harvests.summary(harvest)
