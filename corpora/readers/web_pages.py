"""What a web server sent becomes a text: its main paragraphs in one language, with where it is from."""

import codecs
import io
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from email.message import Message
from email.utils import parsedate_to_datetime

from corpora.base import limits
from corpora.base.errors import Problem, UserError
from corpora.readers.decoding import likely_encoding
from corpora.readers.items import Boilerplate, RawText, ReadOptions, Unreadable, clean_metadata
from corpora.readers.language import other_language
from corpora.readers.paragraphs import ends_sentence
from corpora.readers.pdf import read_pdf
from corpora.readers.plain import read_text
from corpora.readers.source import Source, count_words
from corpora.readers.web import read_html

_READERS = {
    "text/html": read_html,
    "application/xhtml+xml": read_html,
    "text/plain": read_text,
    "application/pdf": read_pdf,
}
NEAR_DUPLICATE = "It is nearly the same as another page."
# A shorter paragraph, such as a formula or a list of names, may look foreign by chance.
_LEAST_JUDGED = 200


class Unwanted(UserError):
    """The page gives no text for this corpus. The message says why."""


@dataclass(frozen=True)
class WebPage:
    url: str
    paragraphs: list[str]
    title: str = ""
    date: str = ""  # as in 2024-05-31

    @property
    def words(self) -> int:
        return sum(map(count_words, self.paragraphs))

    @property
    def metadata(self) -> dict[str, str]:
        fields = {"url": self.url, "title": self.title, "site": site_of(self.url), "date": self.date}
        return clean_metadata(fields.items())


def site_of(url: str) -> str:
    return "".join(url.split("/", 3)[2:3]).removeprefix("www.")


def media_type(headers: Mapping[str, str]) -> tuple[str, str]:
    """The type and the character set. A page that names no type is taken for HTML."""
    message = Message()
    message["Content-Type"] = headers.get("Content-Type") or "text/html"
    return message.get_content_type(), message.get_content_charset("")


def decoded(body: bytes, headers: Mapping[str, str], language: str) -> str:
    """As in a browser, a stray byte costs one letter. Servers name Latin-1 by habit, whatever they send."""
    with suppress(LookupError, ValueError):
        if (named := codecs.lookup(media_type(headers)[1]).name) != "iso8859-1":
            return body.decode(named, "replace")
    return body.decode(likely_encoding(body or b" ", language), "replace")


def web_page(
    url: str, body: bytes, headers: Mapping[str, str], options: ReadOptions, fetched: str = ""
) -> WebPage:
    """Raises Unwanted. Its date is the one it states, or its last change, or the day it was `fetched`."""
    if (reader := _READERS.get(kind := media_type(headers)[0])) is None:
        raise Unwanted(f"This is no web page, plain text or PDF, but {kind[:60]}.")
    if reader is not read_pdf:
        body = decoded(body, headers, options.language).encode(errors="ignore")
    paragraphs, title = [], ""
    try:
        for item in reader(Source(url, io.BytesIO(body).read), replace(options, encoding="utf-8")):
            if isinstance(item, Problem):
                raise Unreadable(url, item.message)
            if isinstance(item, RawText):
                title = item.metadata.get("title", "")
                paragraphs += [
                    str(each)
                    for each in item.paragraphs
                    if options.keep_boilerplate or not isinstance(each, Boilerplate)
                ]
    except Unreadable as error:
        raise Unwanted(f"It cannot be read: {error.problem.message}") from None
    page = wanted(WebPage(url, paragraphs, title), options.language)
    stated = _stated_date(url, body.decode()) if reader is read_html else ""
    return replace(page, date=stated or _last_change(headers) or fetched)


def wanted(page: WebPage, language: str) -> WebPage:
    """The page without its foreign paragraphs. Raises Unwanted if no sentence is left."""
    if len(page.url) > limits.NAME_CHARACTERS:
        raise Unwanted(f"Its address is longer than {limits.NAME_CHARACTERS} characters.")
    # Paragraphs from all over the page, since an abstract may well be in another language.
    sample = " ".join(each[:250] for each in page.paragraphs[:: 1 + len(page.paragraphs) // 20])
    if other := other_language(sample, language):
        raise Unwanted(f"It is in {other}.")
    own = [
        each for each in page.paragraphs if len(each) < _LEAST_JUDGED or not other_language(each, language)
    ]
    if not any(map(is_prose, own)):
        raise Unwanted("It has no running text.")
    return replace(page, paragraphs=own)


def is_prose(paragraph: str) -> bool:
    return ends_sentence(paragraph) or len(paragraph) >= _LEAST_JUDGED  # Thai ends no sentence with a mark.


def _stated_date(url: str, html: str) -> str:
    from htmldate import find_date

    # Its extensive search takes any year in the text. Given a bare address, it would fetch the page.
    with suppress(ValueError, OverflowError):
        return find_date(f"<html>{html}", extensive_search=False, original_date=True, url=url) or ""
    return ""


def _last_change(headers: Mapping[str, str]) -> str:
    with suppress(ValueError, OverflowError):
        return parsedate_to_datetime(headers.get("Last-Modified") or "").date().isoformat()
    return ""
