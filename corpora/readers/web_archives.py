"""WARC files and MediaWiki's dumps, page by page, in the corpus's language and without near-duplicates."""

from collections import Counter
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

from corpora.base import limits
from corpora.base.errors import Problem
from corpora.base.spelling import clean
from corpora.readers.items import Item, RawText, ReadOptions, clean_name, size_in_words
from corpora.readers.markup import END, START, element_text, xml_events
from corpora.readers.source import Source
from corpora.readers.web_pages import NEAR_DUPLICATE, Unwanted, WebPage, media_type, wanted, web_page
from corpora.readers.wikitext import wiki_paragraphs

_DAMAGED = "the archive is cut short or damaged here, and the rest was skipped. Copy it again."
_REASONS_TOLD = 8


def _texts(source: Source, pages: Iterator[WebPage | Unwanted | Problem]) -> Iterator[Item]:
    """Most of a crawl is unwanted, so the report counts the reasons and lists no pages."""
    from corpora.store.duplicates import Seen, signature

    seen, reasons = Seen(), Counter[str]()
    for page in pages:
        if isinstance(page, Problem):
            yield page
        elif isinstance(page, Unwanted):
            reasons[str(page)] += 1
        elif seen.is_new(signature(" ".join(page.paragraphs))):
            yield RawText(clean_name(page.url or page.title), page.metadata, page.paragraphs)
        else:
            reasons[NEAR_DUPLICATE] += 1
    for reason, count in reasons.most_common(_REASONS_TOLD):
        yield Problem(
            source.name, f"{count:,} of its pages {'was' if count == 1 else 'were'} left out. {reason}"
        )


def read_warc(source: Source, options: ReadOptions) -> Iterator[Item]:
    return _texts(source, _warc_pages(source, options))


def _warc_pages(source: Source, options: ReadOptions) -> Iterator[WebPage | Unwanted | Problem]:
    from warcio.archiveiterator import WARCIterator
    from warcio.exceptions import ArchiveLoadFailed

    try:
        for record in WARCIterator(source):
            if not (record.rec_headers.get("Content-Length") or "").strip().isdecimal():
                raise EOFError
            if page := _warc_page(record, options):
                yield page
    # warcio meets a header without an address as an AttributeError.
    except (ArchiveLoadFailed, EOFError, AttributeError):
        if not source.partial:
            yield Problem(source.name, _DAMAGED)


def _warc_page(record: Any, options: ReadOptions) -> WebPage | Unwanted | None:
    """None for requests, pictures and the like. A conversion is a page as plain text, in a WET file."""
    url, http = record.rec_headers.get("WARC-Target-URI") or "", record.http_headers
    if record.rec_type not in ("response", "resource", "conversion") or not url.startswith("http"):
        return None
    headers = http or record.rec_headers
    kind = media_type(headers)[0]
    if (http and http.get_statuscode() != "200") or not kind.endswith(("html", "html+xml", "/plain", "/pdf")):
        return None
    if len(body := record.content_stream().read(limits.WEB_PAGE_BYTES + 1)) > limits.WEB_PAGE_BYTES:
        return Unwanted(f"It is larger than {size_in_words(limits.WEB_PAGE_BYTES)}.")
    record.raw_stream.read(limits.MB)
    if record.raw_stream.limit:
        raise EOFError
    try:
        return web_page(url, body, headers, options, (record.rec_headers.get("WARC-Date") or "")[:10])
    except Unwanted as unwanted:
        return unwanted


def read_wiki_dump(source: Source, options: ReadOptions) -> Iterator[Item]:
    return _texts(source, _articles(source, options))


def _articles(source: Source, options: ReadOptions) -> Iterator[WebPage | Unwanted | Problem]:
    """Of several revisions, the last counts."""
    events, fields, base = xml_events(source, options), {}, ""
    for kind, name, _, _ in events:
        if kind == START and name in ("base", "title", "ns", "timestamp", "text", "model", "redirect"):
            fields[name] = element_text(events)
        elif kind == END and name == "siteinfo":
            # It is the address of the main page, with or without a query.
            main = fields.pop("base", "").strip()
            base = "".join(main.rpartition("title=" if "title=" in main else "/")[:2])
        elif kind == END and name == "page":
            is_article = fields.get("ns", "0").strip() == "0" and "redirect" not in fields
            if is_article and fields.get("model", "wikitext").strip() == "wikitext":
                title = clean(fields.get("title", ""))
                url = base and base + quote(title.replace(" ", "_"), ";@$!*(),/~:")
                day = fields.get("timestamp", "").strip()[:10]
                try:
                    yield article(url, title, day, fields.get("text", ""), options.language)
                except Unwanted as unwanted:
                    yield unwanted
            fields = {}


def article(url: str, title: str, day: str, wikitext: str, language: str) -> WebPage:
    """Raises Unwanted."""
    return wanted(WebPage(url, list(wiki_paragraphs(wikitext)), title, day), language)
