"""HTML: the text that a browser shows, block by block."""

import re
from collections.abc import Iterator

from corpora.readers.items import Item, RawText, ReadOptions, clean_metadata, words_of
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
_SPACES = re.compile(r"\s+")


def read_html(source: Source, options: ReadOptions) -> Iterator[Item]:
    metadata: dict[str, str] = {}
    paragraphs = list(_paragraphs(html_events(source, options), metadata, options.paragraphs))
    yield RawText(source.name, clean_metadata(metadata.items()), paragraphs)


def _paragraphs(events: Iterator[Event], metadata: dict[str, str], style: str) -> Iterator[str]:
    block: list[str] = []
    preformatted = 0
    for kind, value, attributes, _ in events:
        if kind == TEXT:
            block.append(value if preformatted else _SPACES.sub(" ", value))
        elif kind == START and value == "title":
            metadata.setdefault("title", element_text(events))
        elif kind == START and value == "meta":
            if (name := attributes.get("name", "").lower()) in ("author", "date"):
                metadata[name] = attributes.get("content", "")
        elif kind == START and (
            value in _UNSEEN or "hidden" in attributes or _HIDING_STYLE.search(attributes.get("style", ""))
        ):
            skip_element(events)
        elif kind == START and value in ("br", "img"):
            block.append("\n" if value == "br" else " ")
        elif value in _BLOCKS:
            if block:
                yield from text_paragraphs("".join(block), style)
                block = []
            if value == "pre":
                preformatted = max(preformatted + (1 if kind == START else -1), 0)
    yield from text_paragraphs("".join(block), style)
