"""A harvest's pages during one turn. Nothing is written until its end, so no user waits for a lock."""

import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property

from django.db import Error
from django.db.models import Count, Q, Sum
from django.utils import timezone

from corpora.base import limits
from corpora.base.errors import UserError
from corpora.base.spelling import clean
from corpora.harvest.models import Harvest, Page
from corpora.harvest.transport import Response
from corpora.readers import ReadOptions
from corpora.readers.web_pages import NEAR_DUPLICATE, Unwanted, WebPage, web_page
from corpora.store.duplicates import Seen, signature

logger = logging.getLogger(__name__)

IN_CORPUS = "It is in the corpus already, or was removed from it."
_MOST_LISTS = 100
_MOST_COMPARED = 20_000  # the latest pages


@contextmanager
def forgiving() -> Iterator[None]:
    """Whatever a library makes of one page in all the web's oddity, it must not stop the others."""
    try:
        yield
    except (UserError, Error):
        raise
    except Exception:
        logger.exception("A page could not be read")
        raise Unwanted("It cannot be read.") from None


@forgiving()
def page_text(response: Response, language: str) -> WebPage:
    """The main text of what was fetched. Raises Unwanted."""
    today = timezone.localdate().isoformat()
    return web_page(response.url, response.body, response.headers, ReadOptions(language), today)


class Basket:
    def __init__(self, harvest: Harvest) -> None:
        self.harvest, self.language = harvest, harvest.corpus.language
        self._pages = {page.url: page for page in harvest.pages.filter(state="waiting").order_by("pk")}
        self._changed: dict[str, Page] = {}
        # A feed's bounds are for one look at it.
        counted = harvest.pages.filter(state__in=["waiting", "kept"]) if harvest.hours else harvest.pages
        totals = counted.aggregate(
            pages=Count("pk", filter=Q(is_list=False)),
            lists=Count("pk", filter=Q(is_list=True)),
            words=Sum("words", filter=Q(state="kept"), default=0),
        )
        self._found, self._lists, self.words = totals["pages"], totals["lists"], totals["words"]

    @property
    def is_full(self) -> bool:
        return self._found >= self.harvest.size or self.words >= limits.HARVEST_WORDS

    def waiting(self) -> list[Page]:
        return [page for page in self._pages.values() if page.state == Page.State.WAITING]

    def find(self, urls: Iterable[str], *, is_list: bool = False) -> list[Page]:
        """Gives those that are new, as far as there is room."""
        if self.is_full:
            return []
        new = [url for url in dict.fromkeys(urls) if url not in self._pages and len(url.encode()) < 2000]
        known = set(self.harvest.pages.filter(url__in=new).values_list("url", flat=True))
        room = _MOST_LISTS - self._lists if is_list else self.harvest.size - self._found
        pages = [Page(harvest=self.harvest, url=url, is_list=is_list) for url in new if url not in known][
            :room
        ]
        for page in pages:
            self._pages[page.url] = self._changed[page.url] = page
        self._lists += len(pages) * is_list
        self._found += len(pages) * (not is_list)
        return pages

    def put_off(self, page: Page, reason: str) -> None:
        page.tries, page.reason = page.tries + 1, reason
        self._changed[page.url] = page

    def skip(self, page: Page, reason: str = "") -> None:
        page.state, page.reason, page.text, page.signature = Page.State.SKIPPED, clean(reason), "", None
        page.sentences, self._changed[page.url] = "", page

    def put_back(self, page: Page) -> None:
        """As if it had not been fetched."""
        self.skip(page)
        page.state = Page.State.WAITING

    def read(self, page: Page, text_of: Callable[[], WebPage]) -> None:
        """Keeps the page or skips it. A feed's title and date go before the page's own."""
        try:
            text = replace(
                text_of(), **{k: page.metadata[k] for k in page.metadata.keys() & {"title", "date"}}
            )
        except Unwanted as unwanted:
            return self.skip(page, str(unwanted))
        page.state, page.reason, page.metadata = Page.State.KEPT, "", text.metadata
        page.text, page.words = "\n\n".join(text.paragraphs), text.words
        page.signature = signature(page.text)
        self._changed[page.url] = page
        if not self._seen.is_new(page.signature):
            return self.skip(page, NEAR_DUPLICATE)
        self.words += page.words
        if self.words >= limits.HARVEST_WORDS:
            for each in self.waiting():
                self.skip(each, f"One harvest can hold {limits.HARVEST_WORDS:,} words.")
        return None

    @cached_property
    def _seen(self) -> Seen:
        added = Q(harvest__corpus=self.harvest.corpus_id, state=Page.State.ADDED)
        pages = Page.objects.filter(added | Q(harvest=self.harvest)).exclude(signature=None).order_by("-pk")
        return Seen(
            bytes(each) for each in pages.values_list("signature", flat=True)[:_MOST_COMPARED] if each
        )

    def save(self) -> None:
        pages, corpus = list(self._changed.values()), self.harvest.corpus
        names = [page.metadata["url"] for page in pages if "url" in page.metadata]
        known = set(corpus.texts.filter(name__in=names, removed=False).values_list("name", flat=True))
        known.update(corpus.removed_texts.filter(name__in=names).values_list("name", flat=True))
        for page in pages:
            if page.metadata.get("url") in known:
                page.metadata = {}
                self.skip(page, IN_CORPUS)
        fields = ["state", "tries", "reason", "metadata", "words", "text", "signature", "sentences"]
        Page.objects.bulk_create(
            pages, 500, update_conflicts=True, update_fields=fields, unique_fields=["harvest", "url"]
        )
