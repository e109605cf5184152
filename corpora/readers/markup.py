"""XML and HTML as a stream of events. No tree is built, and nothing is fetched."""

import re
from collections.abc import Callable, Container, Iterable, Iterator
from html.entities import html5
from itertools import chain
from typing import Any
from xml.parsers import expat

from corpora.base import limits
from corpora.readers import streaming
from corpora.readers.items import ReadOptions
from corpora.readers.source import CHUNK_BYTES, Source

START, END, TEXT, LEAVES = range(4)
# The kind; an element's name in small letters and without its prefix, or text; attributes; the line.
# LEAVES is a run of elements without children, and has a list of them in place of attributes.
Event = tuple[int, str, Any, int]
# The white space before the element, its name, its attributes and its text.
Leaf = tuple[str, str, dict[str, str], str]
NO_ATTRIBUTES: dict[str, str] = {}

_DECLARATION = re.compile(rb"<\?xml\s[^<>]*>")
# Hand-made XML has bare & and <.
_BARE_AND, _BARE_LESS = re.compile(rb"&(?![#\w.-]{1,40};)"), re.compile(rb"<(?=[\s\d=])")
# So few bytes at a time that their events stay in the processor's cache.
_FEED = 16 * 1024
_CONTROLS = bytes(set(range(32)) - set(b"\t\n\x0b\x0c"))
_PAGE_BREAKS = bytes.maketrans(b"\x0b\x0c", b"  ")


def xml_events(source: Source, options: ReadOptions, leaves: Container[str] = ()) -> Iterator[Event]:
    """Elements with a name among `leaves` come in runs where they can, which is several times as fast."""
    has_doctype = "<!DOCTYPE" in streaming.sample(source, options)
    chunks = _mended(streaming.utf8_chunks(source, options))
    if not has_doctype:
        # Corpus files are often a row of documents with no root around them.
        chunks = chain([b"<_>"], chunks, [] if source.partial else [b"</_>"])
    events = parse_xml(source, chunks, leaves=leaves)
    return (event for event in events if event[1] != "_" or event[0] == TEXT)


def _mended(chunks: Iterable[bytes]) -> Iterator[bytes]:
    in_cdata, rest = False, b""
    for chunk in chain(filter(None, chunks), [b""]):
        data = rest + chunk.translate(_PAGE_BREAKS, _CONTROLS)
        # Hold back what may be the first half of a tag or an entity.
        end = data.rfind(b">") + 1 or data.rfind(b" ") + 1 if chunk else 0
        data, rest = (data[:end], data[end:]) if end else (data, b"")
        # Each piece but the last ends a section in which the signs are allowed.
        pieces = _DECLARATION.sub(b"", data).split(b"]]>")
        for at, piece in enumerate(pieces):
            if at or not in_cdata:
                outside, opening, inside = piece.partition(b"<![CDATA[")
                pieces[at] = _BARE_LESS.sub(b"&lt;", _BARE_AND.sub(b"&amp;", outside)) + opening + inside
                in_cdata = bool(opening)
        yield b"]]>".join(pieces)


def _collect(
    source: Source, parser: expat.XMLParserType, leaves: Container[str], events: list[Event]
) -> Callable[[bool], None]:
    """Has the parser add to `events`. Call what comes back after each piece, saying if it was the last."""
    plain: dict[str, str] = {}
    names: list[str] = []
    text: list[str] = []
    run: list[Leaf] = []
    # The open element, while it may yet turn out to be a leaf.
    held: tuple[str, str, dict[str, str]] | None = None
    line = 0

    def pause(is_last: bool) -> None:
        # Text waits for its next tag unless it is very long, so that no word is cut in two.
        release() if is_last or len(text) > 100 else end_run()

    def end_run() -> None:
        nonlocal run
        if run:
            events.append((LEAVES, "", run, line))
            run = []

    def release() -> None:
        nonlocal held
        end_run()
        if held:
            events.extend([(TEXT, held[0], NO_ATTRIBUTES, 0), (START, held[1], held[2], line)])
            names.append(held[1])
            held = None
        if text:
            events.append((TEXT, "".join(text), NO_ATTRIBUTES, 0))
            text.clear()

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal held, line
        if held:
            release()
        if len(names) >= limits.XML_DEPTH:
            message = f"elements may be nested at most {limits.XML_DEPTH} deep. Look for unclosed tags."
            raise source.unreadable(message, parser.CurrentLineNumber)
        if (name := plain.get(tag)) is None:
            name = plain[tag] = tag.rpartition(":")[2].lower()
        if name not in leaves:
            release()
            names.append(name)
            events.append((START, name, attributes, parser.CurrentLineNumber))
            return
        space = ""
        if text:
            if not (space := "".join(text)).isspace():
                release()
                space = ""
            text.clear()
        if not run:
            line = parser.CurrentLineNumber
        held = space, name, attributes

    def end(_: str) -> None:
        nonlocal held
        if held:
            run.append((held[0], held[1], held[2], "".join(text)))
            text.clear()
            held = None
        else:
            release()
            events.append((END, names.pop(), NO_ATTRIBUTES, 0))

    parser.StartElementHandler, parser.EndElementHandler, parser.CharacterDataHandler = (
        start,
        end,
        text.append,
    )
    # With a DTD assumed but not read, &eacute; and its like are passed to us.
    parser.UseForeignDTD(True)
    parser.SkippedEntityHandler = lambda name, _: text.append(html5.get(f"{name};", f"&{name};"))
    return pause


def parse_xml(
    source: Source, chunks: Iterable[bytes], encoding: str | None = "utf-8", leaves: Container[str] = ()
) -> Iterator[Event]:
    parser = expat.ParserCreate(encoding)
    events: list[Event] = []
    pause = _collect(source, parser, leaves, events)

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
    parser.EntityDeclHandler = entity
    parser.ExternalEntityRefHandler = external
    waiting: list[bytes] = []
    fed = size = 0
    try:
        for chunk in (whole[at : at + _FEED] for whole in chunks for at in range(0, len(whole), _FEED)):
            waiting.append(chunk)
            size += len(chunk)
            # Expat reads an unfinished tag again with each new piece, so the pieces grow with it.
            unfinished = fed - max(parser.CurrentByteIndex, 0)
            if unfinished > limits.LINE_BYTES:
                raise source.unreadable("a tag or comment never ends. Close it.", parser.CurrentLineNumber)
            if size > unfinished:
                parser.Parse(b"".join(waiting))
                pause(False)
                fed, size, waiting = fed + size, 0, []
                yield from events
                events.clear()
        parser.Parse(b"".join(waiting), not source.partial)
        pause(True)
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


def without_controls(text: str) -> str:
    """Parsers would put a sign in their place, or leave the rest of a terminal's colour code."""
    data = re.sub(rb"\x1b\[[\d;]*m", b"", text.encode(errors="ignore"))
    return data.translate(_PAGE_BREAKS, _CONTROLS).decode()


def html_events(source: Source, page: str) -> Iterator[Event]:
    from lxml import etree

    page, events = without_controls(page), _HtmlEvents()
    parser = etree.HTMLParser(target=events, encoding="utf-8", huge_tree=True, no_network=True)
    depth = 0
    for chunk in chain((page[at : at + CHUNK_BYTES] for at in range(0, len(page), CHUNK_BYTES)), [None]):
        try:
            parser.feed(chunk.encode()) if chunk else parser.close()
        except etree.LxmlError:
            return  # Only a document without any content fails.
        depth += sum((kind == START) - (kind == END) for kind, *_ in events)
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
    """The content of the element that has just started, without runs. Its end is consumed."""
    depth = 1
    for event in events:
        depth += (event[0] == START) - (event[0] == END)
        if not depth:
            return
        if event[0] != LEAVES:
            yield event
            continue
        for space, name, attributes, text in event[2]:
            yield TEXT, space, NO_ATTRIBUTES, 0
            yield START, name, attributes, event[3]
            yield TEXT, text, NO_ATTRIBUTES, 0
            yield END, name, NO_ATTRIBUTES, 0


def element_text(events: Iterator[Event]) -> str:
    return "".join(text for kind, text, _, _ in inner_events(events) if kind == TEXT)
