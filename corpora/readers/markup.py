"""XML and HTML as a stream of events. No tree is built, and nothing is fetched."""

import re
from collections.abc import Iterable, Iterator
from html.entities import html5
from itertools import chain
from xml.parsers import expat

from corpora import limits
from corpora.readers import decoding
from corpora.readers.items import ReadOptions
from corpora.readers.source import Source

START, END, TEXT = range(3)
# The kind; an element's name in small letters and without its prefix, or text; attributes; the line.
Event = tuple[int, str, dict[str, str], int]
NO_ATTRIBUTES: dict[str, str] = {}

_DECLARATION = re.compile(rb"<\?xml\s[^<>]*>")
# Hand-made XML has bare & and <. Sections in which they are allowed are passed over.
_BARE_SIGN = re.compile(rb"<!\[CDATA\[|\]\]>|&(?![#\w.-]{1,40};)|<(?=[\s\d=])")
_CONTROLS = bytes(set(range(32)) - set(b"\t\n\x0b\x0c"))
_PAGE_BREAKS = bytes.maketrans(b"\x0b\x0c", b"  ")


def xml_events(source: Source, options: ReadOptions) -> Iterator[Event]:
    has_doctype = "<!DOCTYPE" in decoding.sample(source, options)
    chunks = _mended(decoding.utf8_chunks(source, options))
    if not has_doctype:
        # Corpus files are often a row of documents with no root around them.
        chunks = chain([b"<_>"], chunks, [] if source.partial else [b"</_>"])
    return (event for event in parse_xml(source, chunks) if event[1] != "_" or event[0] == TEXT)


def _mended(chunks: Iterable[bytes]) -> Iterator[bytes]:
    in_cdata = False

    def escaped(sign: re.Match[bytes]) -> bytes:
        nonlocal in_cdata
        if len(sign[0]) > 1:
            in_cdata = sign[0] != b"]]>"
        return sign[0] if in_cdata or len(sign[0]) > 1 else b"&amp;" if sign[0] == b"&" else b"&lt;"

    rest = b""
    for chunk in chain(filter(None, chunks), [b""]):
        data = rest + chunk.translate(_PAGE_BREAKS, _CONTROLS)
        # Hold back what may be the first half of a tag or an entity.
        end = data.rfind(b">") + 1 or data.rfind(b" ") + 1 if chunk else 0
        data, rest = (data[:end], data[end:]) if end else (data, b"")
        yield _BARE_SIGN.sub(escaped, _DECLARATION.sub(b"", data))


def parse_xml(source: Source, chunks: Iterable[bytes], encoding: str | None = "utf-8") -> Iterator[Event]:
    parser = expat.ParserCreate(encoding)
    events: list[Event] = []
    names: list[str] = []

    def start(name: str, attributes: dict[str, str]) -> None:
        names.append(name := name.rpartition(":")[2].lower())
        if len(names) > limits.XML_DEPTH:
            message = f"elements may be nested at most {limits.XML_DEPTH} deep. Look for unclosed tags."
            raise source.unreadable(message, parser.CurrentLineNumber)
        events.append((START, name, attributes, parser.CurrentLineNumber))

    def text(characters: str) -> None:
        events.append((TEXT, characters, NO_ATTRIBUTES, 0))

    def entity(name: str, _is_parameter: bool, value: str | None, *_: object) -> None:
        if value and (len(value) > limits.XML_ENTITY_CHARACTERS or re.search(r"&(?!#|amp;|lt;)", value)):
            raise source.unreadable(
                f"the entity “{name[:40]}” is longer than {limits.XML_ENTITY_CHARACTERS:,} characters or "
                "holds other entities. Save the file with its entities written out.",
                parser.CurrentLineNumber,
            )

    def external(*_: object) -> int:
        message = "the text refers to another file, which Collex does not fetch. Put its text in its place."
        raise source.unreadable(message, parser.CurrentLineNumber)

    parser.buffer_text = parser.specified_attributes = True
    parser.StartElementHandler = start
    parser.EndElementHandler = lambda _: events.append((END, names.pop(), NO_ATTRIBUTES, 0))
    parser.CharacterDataHandler = text
    parser.EntityDeclHandler = entity
    parser.ExternalEntityRefHandler = external
    # With a DTD assumed but not read, &eacute; and its like are passed to us.
    parser.UseForeignDTD(True)
    parser.SkippedEntityHandler = lambda name, _: text(html5.get(f"{name};", f"&{name};"))
    waiting: list[bytes] = []
    fed = size = 0
    try:
        for chunk in chunks:
            waiting.append(chunk)
            size += len(chunk)
            # Expat reads an unfinished tag again with each new piece, so the pieces grow with it.
            unfinished = fed - max(parser.CurrentByteIndex, 0)
            if unfinished > limits.LINE_BYTES:
                raise source.unreadable("a tag or comment never ends. Close it.", parser.CurrentLineNumber)
            if size > unfinished:
                parser.Parse(b"".join(waiting))
                fed, size, waiting = fed + size, 0, []
                yield from events
                events.clear()
        parser.Parse(b"".join(waiting), not source.partial)
    except expat.ExpatError as error:
        raise source.unreadable(
            f"the XML is broken or cut short ({expat.ErrorString(error.code)}). "
            "Correct it, or choose the format HTML, which forgives more.",
            error.lineno,
        ) from None
    except (ValueError, LookupError) as error:
        raise source.unreadable("the XML names an unknown encoding. Save it again as UTF-8.") from error
    yield from events


class _HtmlEvents(list[Event]):
    """Receives lxml's calls."""

    def start(self, name: str, attributes: dict[str, str]) -> None:
        self.append((START, name, dict(attributes), 0))

    def end(self, name: str) -> None:
        self.append((END, name, NO_ATTRIBUTES, 0))

    def data(self, text: str) -> None:
        self.append((TEXT, text, NO_ATTRIBUTES, 0))

    def close(self) -> None:
        pass


def html_events(source: Source, options: ReadOptions) -> Iterator[Event]:
    from lxml import etree

    events = _HtmlEvents()
    parser = etree.HTMLParser(target=events, encoding="utf-8", huge_tree=True, no_network=True)
    size = depth = 0
    for chunk in chain(filter(None, decoding.utf8_chunks(source, options)), [None]):
        try:
            parser.feed(chunk.translate(_PAGE_BREAKS, _CONTROLS)) if chunk else parser.close()
        except etree.LxmlError:
            return  # Only a document without any content fails.
        size += len(chunk or b"")
        depth += sum((kind == START) - (kind == END) for kind, *_ in events)
        if size > limits.DOCUMENT_BYTES:
            raise source.too_large()
        if depth > limits.HTML_DEPTH:
            raise source.unreadable(
                f"elements may be nested at most {limits.HTML_DEPTH:,} deep. Save the page as plain text."
            )
        yield from events
        events.clear()


def skip_element(events: Iterator[Event]) -> None:
    """Pass over the rest of the element that has just started."""
    for _ in inner_events(events):
        pass


def inner_events(events: Iterator[Event]) -> Iterator[Event]:
    """The content of the element that has just started. Its end is consumed."""
    depth = 1
    for event in events:
        depth += (event[0] == START) - (event[0] == END)
        if not depth:
            return
        yield event


def element_text(events: Iterator[Event]) -> str:
    return "".join(text for kind, text, _, _ in inner_events(events) if kind == TEXT)
