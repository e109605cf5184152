"""A published dictionary: online, and as a site that works from a folder."""

import io
import re
import zipfile
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import xxhash
from django.contrib.auth.models import AnonymousUser
from django.contrib.staticfiles import finders
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.views.decorators.gzip import gzip_page

from collocations.learners.publishing.editions import Edition, published
from collocations.learners.publishing.finding import MOST_FOUND, plain, same_letters
from collocations.learners.publishing.reading import Found, Search, article, find, level_number
from collocations.learners.speech import speaking
from collocations.web.learners.frame import asked, learners_view, linking, show, written
from corpora.base.errors import NotFound, UserError
from corpora.base.options import PageNumber
from corpora.base.spelling import fold
from corpora.library.access import visible_corpora
from corpora.web.addresses import address
from corpora.web.downloads import attachment

_ASSETS = (
    "icon.svg", "css/colours.css", "css/learners.css", "css/printed.css", "css/dictionary.css",
    "js/learners/dictionary.js",
)  # fmt: skip


class _Browsing(Search):
    part: PageNumber | None = None


def _context(edition: Edition, home: object, part: int | None) -> dict[str, Any]:
    if part and part > len(edition.parts):
        raise NotFound
    return {
        "edition": edition.stored,
        "style": edition.style,
        "home": {"name": edition.stored.title, "address": home},
        "parts": edition.parts,
        "part": part,
    }


def _word_list(edition: Edition, files: list[str] | None = None) -> str:
    """For the search in the browser."""
    letters = same_letters(edition.stored.language)
    listed = {"words": edition.index.words, "letters": letters, "most": MOST_FOUND, "files": files}
    return written("learners/words.js", {"listed": listed})


@learners_view
def dictionary(request: HttpRequest, slug: str) -> HttpResponse:
    edition, search = published(slug), asked(_Browsing, request)
    home = linking(request)("dictionary", slug)
    found = find(edition, search) if search.word else None
    public = visible_corpora(AnonymousUser()).filter(pk=edition.stored.dictionary_id)
    context = _context(edition, home, search.part) | {
        "typed": search.word,
        "found": found,
        "to_word": lambda word: home.but(word=word),
        "to_part": lambda number: home.but(part=number),
        "word_list": address("dictionary-words", slug, edition=edition.stored.number),
        "public_corpus": public.values_list("name", flat=True).first() if found else None,
    }
    return show(request, "learners/dictionary.html", context, edition.stored.page_language)


@gzip_page
@learners_view
def word_list(request: HttpRequest, slug: str) -> HttpResponse:
    return HttpResponse(_word_list(published(slug)), "text/javascript; charset=utf-8")


def _file_name(word: str) -> str:
    """Any file system takes it, and the next edition has the same."""
    readable = re.sub(r"[^a-z0-9]+", "-", plain(word, ""))[:40].strip("-")
    return f"{readable or 'word'}-{xxhash.xxh64_hexdigest(word.encode())[:12]}.html"


def _site_files(edition: Edition, level: int) -> Iterator[tuple[str, str | bytes]]:
    @cache
    def file_of(word: str) -> str:
        return _file_name(fold(word, edition.stored.language))

    def page(root: str, found: Found | None = None, part: int | None = None) -> str:
        context = _context(edition, f"{root}index.html", part) | {
            "found": found,
            "to_word": lambda word: f"{root}words/{file_of(word)}",
            "to_part": lambda number: f"{root}part-{number}.html",
            "word_list": f"{root}words.js",
            "folder": f"{root}words/",
            "static": lambda path: f"{root}assets/{path}",
        }
        with speaking(edition.stored.page_language):
            return written("learners/dictionary.html", context)

    yield "index.html", page("")
    for part in range(1, len(edition.parts) + 1) if edition.parts[1:] else ():
        yield f"part-{part}.html", page("", part=part)
    yield "words.js", _word_list(edition, [file_of(each.word) for each in edition.index.words])
    for path in _ASSETS:
        yield f"assets/{path}", Path(str(finders.find(path))).read_bytes()
    for each in edition.pages():
        yield f"words/{file_of(each.word)}", page("../", Found(article(each, level), False, []))


class _Pipe(io.RawIOBase):
    """It cannot seek, so `zipfile` writes each file once and for all."""

    def __init__(self) -> None:
        self.pieces: list[bytes] = []

    def write(self, piece: Any) -> int:
        self.pieces.append(bytes(piece))
        return len(piece)

    def taken(self) -> bytes:
        pieces, self.pieces = self.pieces, []
        return b"".join(pieces)


def zipped_site(edition: Edition, level: str) -> Iterator[bytes]:
    """A wrong level is refused at once, and the rest is written as it is read."""
    if (number := level_number(edition, level)) == len(edition.stored.levels) and level:
        raise UserError(f"This edition has these levels: {', '.join(edition.stored.levels) or 'none'}.")
    return _zipped(_site_files(edition, number))


def _zipped(files: Iterator[tuple[str, str | bytes]]) -> Iterator[bytes]:
    with zipfile.ZipFile(pipe := _Pipe(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files:
            archive.writestr(name, content)
            yield pipe.taken()
    yield pipe.taken()


def site_download(edition: Edition, level: str) -> HttpResponseBase:
    name = " ".join(filter(None, [edition.stored.title, str(edition.stored.number), level]))
    return attachment(zipped_site(edition, level), f"{name}.zip", "application/zip")
