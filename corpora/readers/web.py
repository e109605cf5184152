"""HTML: the text that a browser shows, block by block, in pages and in the fields of records."""

import html
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from corpora.base import limits
from corpora.readers import gutenberg, streaming
from corpora.readers.items import Boilerplate, Item, RawText, ReadOptions, clean_metadata, words_of
from corpora.readers.main_text import Block, are_main
from corpora.readers.markup import START, TEXT, Event, element_text, html_events, skip_element
from corpora.readers.paragraphs import text_paragraphs
from corpora.readers.source import Source

_BLOCKS = words_of(
    "address article aside blockquote body button caption center dd details dialog div dl dt fieldset "
    "figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu nav ol p pre "
    "section summary table tbody td tfoot th thead tr ul doc"
)
_UNSEEN = words_of(
    "script style template noscript noframes iframe object svg canvas audio video select datalist textarea "
    "rt rp annotation annotation-xml del"
)
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
# The numbers of pages and notes, which stand in the middle of sentences.
_NUMBER = re.compile(r"\b(pagenum|pagebreak|noteref|fnanchor|headerlink|footnote-(?:ref|back|backref))\b")
_WIKI_MARK = re.compile(r"^sup .*\b(reference|noprint)\b|\bmw-editsection\b")
_COOKIE_NOTICE = re.compile(r"cookies?[-_]?(banner|bar|notice|popup|message)(?![\w-])")
_FURNITURE = words_of("nav menu aside footer header button dialog")
_FURNITURE_NAME = re.compile(
    r"(?<![a-z])(?<!has-)(?<!with-)(?<!no-)"
    r"(nav(bar|igation)?|menu|breadcrumbs?|sidebar|footer|contentinfo|banner|cookies?|consent|gdpr"
    r"|newsletter|share|sharing|social|related|advert\w*|promo|toc|copyright)(?![a-z])"
)
_SPACES = re.compile(r"\s+")
_ENTITY = re.compile(r"&(?:amp;)*(#?\w{1,32};)")
# Not every <word> is markup: transcripts have <unclear>, and prose may speak of a <p> tag.
_TAG = re.compile(
    r"</(?:a|b|i|u|p|em|strong|span|div|li|ul|ol|h\d|td|font|su[bp]|blockquote|pre|code|body|html)>"
    r"|<[bh]r ?/?>|<(?:img|a|p|div|span) [^<>=]{1,20}=|(?:^|[.!?] ?)<p>",
    re.IGNORECASE,
)
_MARKDOWN = re.compile(r"(?<![\w*])\*\*(\w[^*\n]*)\*\*|\[([^\[\]\n]+)\]\(https?://[^()\s]+\)")
_BLOCK_TAG = re.compile(r"<(?:p|div|li|br)\b", re.IGNORECASE)
_PAGE = re.compile(r"\s*<(?:!doctype|html)\b", re.IGNORECASE)


class _Context(NamedTuple):
    """What the open elements say of the text in them."""

    preformatted: bool = False
    linked: bool = False
    furniture: bool = False
    heading: bool = False
    notice: bool = False
    raised: bool = False
    place: int = 0

    def inside(self, name: str, names: str, is_link: bool) -> "_Context":
        # A page's or an article's class tells what it has, such as a sidebar, not what it is.
        is_content = name in ("html", "body", "main", "article")
        return _Context(
            self.preformatted or name == "pre",
            self.linked or is_link,
            not is_content and (self.furniture or name in _FURNITURE or bool(_FURNITURE_NAME.search(names))),
            self.heading or name == "h1",
            not is_content and (self.notice or bool(_COOKIE_NOTICE.search(names))),
            self.raised or name == "sup",
            # An element's first class tells its kind, and the rest tell it from its like.
            hash((self.place, name, names.partition(" ")[0])) if name in _BLOCKS else self.place,
        )


def read_html(source: Source, options: ReadOptions) -> Iterator[Item]:
    metadata: dict[str, str] = {}
    paragraphs = _page_paragraphs(
        source, streaming.whole(source, options, limits.DOCUMENT_BYTES), metadata, options
    )
    paragraphs = gutenberg.without_licence(paragraphs, metadata)
    yield RawText(source.name, clean_metadata(metadata.items()), paragraphs)


def _page_paragraphs(source: Source, page: str, metadata: dict[str, str], options: ReadOptions) -> list[str]:
    blocks = list(html_blocks(html_events(source, page), metadata))
    return list(
        block_paragraphs(zip(blocks, are_main(blocks, page, metadata.get("title", "")), strict=True), options)
    )


def block_paragraphs(blocks: Iterable[tuple[Block, bool]], options: ReadOptions) -> Iterator[str]:
    """Each block comes with whether it belongs to the text."""
    for block, is_main in blocks:
        paragraphs = text_paragraphs(block.text, options)
        yield from paragraphs if is_main else map(Boilerplate, paragraphs)


def html_blocks(events: Iterator[Event], metadata: dict[str, str]) -> Iterator[Block]:
    pieces: list[tuple[str, _Context]] = []
    contexts = [_Context()]
    for kind, value, attributes, _ in events:
        if kind == TEXT:
            pieces.append((value if contexts[-1].preformatted else _SPACES.sub(" ", value), contexts[-1]))
            continue
        if kind != START:
            del contexts[max(len(contexts) - 1, 1) :]
        elif value == "title":
            metadata.setdefault("title", element_text(events))
            continue
        else:
            names = _names(value, attributes) if attributes else ""
            if value in _UNSEEN or (attributes and _is_unseen(value, attributes, names, contexts[-1])):
                skip_element(events)
                continue
            contexts.append(context := contexts[-1].inside(value, names, "href" in attributes))
            if value == "meta" and (name := attributes.get("name", "").lower()) in ("author", "date"):
                metadata[name] = attributes.get("content", "")
            elif value in ("br", "img"):
                pieces.append(("\n" if value == "br" else " ", context))
        if value in _BLOCKS and pieces:
            yield from _block(pieces)
            pieces = []
    yield from _block(pieces)


def _names(name: str, attributes: dict[str, str]) -> str:
    # The id of a section or a heading is often made of its title, which may well be "Cookies".
    keys = ("class", "role", "epub:type", "" if name in ("section", "h1", "h2", "h3", "h4") else "id")
    return " ".join(attributes.get(key, "") for key in keys).lower()


def _is_unseen(name: str, attributes: dict[str, str], names: str, context: _Context) -> bool:
    is_number = name in ("a", "span", "sup") and (
        _NUMBER.search(names)
        or _WIKI_MARK.search(f"{name} {names}")
        or (context.raised and "#" in attributes.get("href", ""))
    )
    return bool(is_number or "hidden" in attributes or _HIDING_STYLE.search(attributes.get("style", "")))


def _block(pieces: list[tuple[str, _Context]]) -> Iterator[Block]:
    if sized := [(size, context) for text, context in pieces if (size := len(text.strip()))]:
        most = 0.7 * sum(size for size, _ in sized)
        yield Block(
            "".join(text for text, _ in pieces),
            linked=sum(size for size, context in sized if context.linked) > most,
            furniture=sum(size for size, context in sized if context.furniture) > most,
            heading=sized[0][1].heading,
            notice=sized[0][1].notice,
            place=sized[0][1].place,
        )


def unescaped(text: str) -> str:
    """Scrapers often escape twice. Without its semicolon, &copy is rather part of an address."""
    return _ENTITY.sub(lambda entity: html.unescape(f"&{entity[1]}"), text) if "&" in text else text


def field_paragraphs(source: Source, text: str, options: ReadOptions) -> Iterable[str]:
    """A table's cell or a record's field, which may hold markup, or a whole page."""
    if "**" in text or "](" in text:
        text = _MARKDOWN.sub(r"\1\2", text)
    if "<" not in text or not _TAG.search(text):
        plain = unescaped(text)
        if plain == text or not _TAG.search(plain):
            return text_paragraphs(plain, options)
        text = plain
    text = _ENTITY.sub(r"&\1", text)
    if _PAGE.match(text):
        return _page_paragraphs(source, text, {}, options)
    # Where no tag divides the paragraphs, the line breaks do.
    events = html_events(source, text if _BLOCK_TAG.search(text) else f"<pre>{text}")
    return block_paragraphs(((block, True) for block in html_blocks(events, {})), options)
