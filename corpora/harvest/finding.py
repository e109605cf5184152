"""The ways to find pages. Each keeps how far it has come in its harvest's cursor."""

import random
from contextlib import suppress
from functools import partial
from itertools import combinations, islice, product

from django.conf import settings

from corpora.base import limits
from corpora.base.errors import UserError
from corpora.harvest import listings
from corpora.harvest.access import web_access
from corpora.harvest.basket import Basket, page_text
from corpora.harvest.excerpts import forms_in, sentences_with
from corpora.harvest.fetcher import Fetcher, linked
from corpora.harvest.guard import Refused, origin_of
from corpora.harvest.harvests import parser_for
from corpora.harvest.models import LOOK, Page
from corpora.harvest.search import answering, ask_wiki, search, service_address
from corpora.harvest.transport import Response
from corpora.parsers import load_parser
from corpora.readers.web_archives import article
from corpora.readers.web_pages import Unwanted, WebPage

_TUPLES = 20
# Many of Wikipedia's shorter articles are written by programs, to one pattern.
_LEAST_ARTICLE_WORDS = 100


class Addresses:
    pace = 1.0  # the share of their usual times that a turn and a first try get

    def __init__(self, basket: Basket, web: Fetcher) -> None:
        self.basket, self.web, self.language = basket, web, basket.language
        self.lines, self.cursor = basket.harvest.lines, basket.harvest.cursor

    def begin(self) -> None:
        self.basket.find(self.lines)

    def service(self) -> str:
        """The address to `ask` for further pages. Empty once there is nothing to ask."""
        return ""

    def ask(self) -> None:
        """One request to the service."""

    def headers(self) -> dict[str, dict[str, str]]:
        """By address, those that a request needs."""
        return {}

    def arrived(self, page: Page, response: Response) -> None:
        """May raise Refused."""
        self.basket.read(page, partial(page_text, response, self.language))

    def failed(self, page: Page, reason: str) -> None:
        self.basket.skip(page, reason)

    def end_turn(self) -> None:
        """Whatever is best done for all of a turn's pages at once."""


class Site(Addresses):
    """What lies in the folder of an address, by the site's sitemaps and by links. Or what a sitemap lists."""

    def arrived(self, page: Page, response: Response) -> None:
        folders, is_given = self.cursor.setdefault("folders", []), page.url in self.lines
        if listed := listings.sitemap(response):
            urls, are_lists = listed
            if is_given or page.metadata.get("given"):
                for found in self.basket.find(urls, is_list=are_lists):
                    found.metadata = {"given": "yes"} if are_lists else {}
            else:
                self.basket.find(urls if are_lists else filter(self._is_inside, urls), is_list=are_lists)
            return self.basket.skip(page, "It is a sitemap.")
        if page.is_list:
            return self.basket.skip(page, "It is no sitemap.")
        if is_given:
            folders.append(_bare(response.url.partition("?")[0].rpartition("/")[0]) + "/")
            for each in self.web.sitemaps(response.url) or [f"{origin_of(response.url)}/sitemap.xml"]:
                with suppress(Refused):
                    self.basket.find([linked(response.url, each)], is_list=True)
        if folders and not self.basket.is_full:
            self.basket.find(filter(self._is_inside, listings.links(response, self.language)))
        return super().arrived(page, response)

    def _is_inside(self, url: str) -> bool:
        return _bare(url).startswith(tuple(self.cursor["folders"]))


def _bare(url: str) -> str:
    return url.partition("://")[2].removeprefix("www.")


class Seeds(Addresses):
    """As in BootCaT, the seed words are sought in threes. While pages lack, in twos, and then alone."""

    def begin(self) -> None:
        chance, queries = random.Random(0), []
        for size in (3, 2):
            tuples = list(combinations(self.lines, size))
            queries += chance.sample(tuples, min(len(tuples), _TUPLES))
        queries += [(seed,) for seed in self.lines]
        self.cursor.update(queries=[(terms, 1) for terms in queries], asked=0)

    def service(self) -> str:
        has_more = self.cursor["queries"] and self.cursor["asked"] < limits.HARVEST_SEARCHES
        return service_address(web_access(), self.language) if has_more and not self.basket.is_full else ""

    def ask(self) -> None:
        (terms, number), *rest = self.cursor["queries"]
        results = search(self.web, terms, self.language, number)
        self.basket.find(listings.untracked(hit.url) for hit in results.hits)
        self.cursor.update(
            queries=rest + [(terms, number + 1)] * results.more, asked=self.cursor["asked"] + 1
        )
        self.cursor["found"] = bool(self.cursor.get("found") or results.hits)
        self.basket.harvest.message = "" if self.cursor["found"] else results.trouble


class Word(Seeds):
    """A look on the web. Each form is sought by itself, and so are those that the parser then finds."""

    def __init__(self, basket: Basket, web: Fetcher) -> None:
        super().__init__(basket, web)
        self.forms: list[list[str]] = self.cursor["forms"]
        self.fetched: list[Page] = []
        if not basket.words:  # Someone is waiting for the first rows.
            self.pace = 0.5

    def begin(self) -> None:
        sought = islice(product(*self.forms), limits.LOOK_FORMS)
        self.cursor.update(queries=[([" ".join(words)], 1) for words in sought], asked=0)

    def arrived(self, page: Page, response: Response) -> None:
        self.basket.read(page, partial(self._text, response))
        self.fetched.append(page)

    def _text(self, response: Response) -> WebPage:
        text = page_text(response, self.language)
        if not sentences_with(text.paragraphs, self.forms, self.language):
            raise Unwanted("It has no sentence with the word.")
        return text

    def end_turn(self) -> None:
        if not (pages := [page for page in self.fetched if page.state == Page.State.KEPT]):
            return
        try:
            parser = load_parser(parser_for(self.basket.harvest.corpus), settings.MODELS_DIR)
        except UserError:
            for page in pages:
                self.basket.put_back(page)
            raise
        wanted = [sentences_with(page.text.split("\n\n"), self.forms, self.language) for page in pages]
        parsed = iter(parser.parse([sentence for sentences in wanted for sentence in sentences]))
        for page, sentences in zip(pages, wanted, strict=True):
            page.sentences = "".join(islice(parsed, len(sentences)))
        known, *others = self.forms
        for form in [] if others else forms_in("".join(p.sentences for p in pages), known[0], self.language):
            if form not in known and len(known) < limits.LOOK_FORMS:
                known.append(form)
                self.cursor["queries"].insert(0, ([form], 1))


class Feed(Addresses):
    """An item's text is its page's. Where that is not to be had, it is what the feed gives."""

    def begin(self) -> None:
        self.basket.find([self.cursor.get("feed", self.lines[0])], is_list=True)

    def headers(self) -> dict[str, dict[str, str]]:
        return {self.cursor.get("feed", ""): self.cursor.get("unless", {})}

    def arrived(self, page: Page, response: Response) -> None:
        if not page.is_list:
            return self.basket.read(page, partial(self._text, page, response))
        if (items := listings.feed_items(response) if response.status == 200 else []) is None:
            announced = listings.announced_feed(response, self.language)
            if not (announced and page.url in self.lines and self.basket.find([announced], is_list=True)):
                raise Refused("This is no RSS or Atom feed, and names none.")
            return self.basket.skip(page)
        by_url = {item.url: item for item in items}
        for found in self.basket.find(by_url):
            item = by_url[found.url]
            found.text = item.html.replace("\0", "")
            found.metadata = WebPage("", [], item.title, item.date).metadata
            if not item.has_page:
                self.failed(found, "It has no link, and hardly any text.")
        if response.status == 200:
            names = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}
            unless = {asked: value for name, asked in names.items() if (value := response.headers.get(name))}
            self.cursor.update(feed=page.url, unless={k: v for k, v in unless.items() if v.isprintable()})
        return self.basket.skip(page)

    def failed(self, page: Page, reason: str) -> None:
        if page.is_list:
            self.basket.harvest.message = f"The feed could not be read. {reason}"
        elif page.text:
            with suppress(Unwanted):
                text = self._excerpt(page)
                return self.basket.read(page, lambda: text)
        return self.basket.skip(page, reason)

    def _text(self, page: Page, response: Response) -> WebPage:
        try:
            return page_text(response, self.language)
        except Unwanted:
            with suppress(Unwanted):
                return self._excerpt(page)
            raise

    def _excerpt(self, page: Page) -> WebPage:
        headers = {"Content-Type": "text/html; charset=utf-8"}
        return page_text(Response(page.url, 200, headers, page.text.encode()), self.language)


class Wikipedia(Addresses):
    """Articles at random, fifty to a request, until they have enough words."""

    def begin(self) -> None:
        pass

    def service(self) -> str:
        is_done = self.cursor.get("continue") == {} or self.basket.words >= self.basket.harvest.size
        return "" if is_done else service_address(web_access(), self.language, "mediawiki")

    def ask(self) -> None:
        asked = {"generator": "random", "grnnamespace": 0, "grnlimit": 50, "prop": "revisions|info"}
        asked |= {"rvprop": "content|timestamp", "rvslots": "main", **self.cursor.get("continue", {})}
        with answering(address := self.service()):
            articles, further = ask_wiki(self.web, address, asked)
            for each in articles:
                for revision in each.get("revisions", []):
                    wikitext = revision["slots"]["main"].get("content", "")
                    self._take(each["canonicalurl"], each["title"], revision["timestamp"][:10], wikitext)
        self.cursor["continue"] = further

    def _take(self, url: str, title: str, day: str, wikitext: str) -> None:
        with suppress(Unwanted, Refused):
            if self.basket.words < self.basket.harvest.size:
                text = article(linked(url, ""), title, day, wikitext, self.language)
                for page in self.basket.find([text.url] if text.words >= _LEAST_ARTICLE_WORDS else []):
                    self.basket.read(page, lambda: text)


KINDS: dict[str, type[Addresses]] = {
    "seeds": Seeds,
    "pages": Addresses,
    "site": Site,
    "feed": Feed,
    "wikipedia": Wikipedia,
    LOOK: Word,
}
