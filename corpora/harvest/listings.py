"""What lists pages: a page's links, a sitemap and a feed."""

import gzip
import io
import re
import time
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple
from urllib.parse import quote

import feedparser
from lxml import etree

from corpora.base import limits
from corpora.harvest.fetcher import linked
from corpora.harvest.guard import Refused
from corpora.harvest.transport import Response
from corpora.readers.items import size_in_words
from corpora.readers.web_pages import decoded, media_type

_SITEMAP = re.compile(rb"<(\w+:)?(urlset|sitemapindex)[\s>]")
_NO_TEXT = re.compile(
    r"\.(jpe?g|png|gif|svg|webp|avif|ico|css|js|json|xml|rss|zip|gz|tar|exe|dmg|mp[34]|og[gv]|webm|wav|mov"
    r"|woff2?|docx?|xlsx?|pptx?)($|\?)",
    re.IGNORECASE,
)
_TRACKING = re.compile(r"(utm_\w+|fbclid|gclid|mc_[ce]id)=")


class FeedItem(NamedTuple):
    url: str
    title: str
    date: str
    html: str  # as much of its text as the feed gives
    has_page: bool


def untracked(url: str) -> str:
    """Without the parameters that only tell where a visitor came from."""
    path, _, query = url.partition("?")
    kept = "&".join(each for each in query.split("&") if not _TRACKING.match(each))
    return f"{path}?{kept}" if kept else path


def _addresses(base: str, links: Iterable[str]) -> Iterator[str]:
    for link in links:
        with suppress(Refused):
            yield untracked(linked(base, link))


def _selected(response: Response, language: str, path: str) -> Iterator[str]:
    if media_type(response.headers)[0].endswith(("html", "html+xml")):
        page = decoded(response.body, response.headers, language).encode(errors="ignore")
        if (root := etree.fromstring(page or b" ", etree.HTMLParser(encoding="utf-8"))) is not None:
            base = next(_addresses(response.url, root.xpath("//base/@href")), response.url)
            yield from _addresses(base, root.xpath(path))


def links(response: Response, language: str) -> list[str]:
    """Those that may lead to text, and that robots are not asked to leave alone."""
    path = (
        "/*[not(//meta[@name='robots'][contains(@content, 'nofollow')])]"
        "//a[not(contains(@rel, 'nofollow'))]/@href"
    )
    return [url for url in _selected(response, language, path) if not _NO_TEXT.search(url)]


def announced_feed(response: Response, language: str) -> str:
    path = "//link[@rel='alternate'][contains(@type, 'rss') or contains(@type, 'atom')]/@href"
    return next(_selected(response, language, path), "")


def sitemap(response: Response) -> tuple[list[str], bool] | None:
    """Its addresses, and whether they are sitemaps themselves. None if it is no sitemap."""
    if (body := response.body).startswith(b"\x1f\x8b"):
        try:
            body = gzip.GzipFile(fileobj=io.BytesIO(body)).read(limits.WEB_SITEMAP_BYTES + 1)
        except (OSError, EOFError, zlib.error):
            raise Refused("The file is packed wrongly.") from None
        if len(body) > limits.WEB_SITEMAP_BYTES:
            raise Refused(f"It unpacks to more than {size_in_words(limits.WEB_SITEMAP_BYTES)}.")
    if not (root := _SITEMAP.search(body[:4096])):
        return None
    tree = etree.fromstring(body.lstrip(), etree.XMLParser(resolve_entities=False, recover=True))
    found = [] if tree is None else [each.text or "" for each in tree.iterfind("*/{*}loc")]
    return list(_addresses(response.url, found)), root[2] == b"sitemapindex"


def feed_items(response: Response) -> list[FeedItem] | None:
    """None if it is no feed."""
    # It would take a string for a file's name, or for an address to fetch by itself.
    headers = {"content-location": response.url, "content-type": response.headers.get("Content-Type", "")}
    feed = feedparser.parse(io.BytesIO(response.body), response_headers=headers)
    return [_item(response.url, entry) for entry in feed.entries] if feed.get("version") else None


def _item(feed_url: str, entry: Any) -> FeedItem:
    title, day = entry.get("title", ""), entry.get("published_parsed") or dict(entry).get("updated_parsed")
    texts = [each.value for each in entry.get("content", [])] + [entry.get("summary", "")]
    url = next(_addresses(feed_url, filter(None, [entry.get("link")])), "")
    own = f"{feed_url}#{quote(entry.get('id') or title)[:200]}"
    date = time.strftime("%Y-%m-%d", day) if day else ""
    return FeedItem(url or own, title, date, max(texts, key=len), bool(url))
