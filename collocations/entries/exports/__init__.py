"""Entries in the formats of dictionary writing systems."""

import pkgutil
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from django.http import HttpResponseBase
from pydantic import Field

from collocations.entries.dictionary import all_entries
from collocations.entries.entry import Entry, entry_of
from collocations.entries.naming import find_headword
from collocations.entries.overview import entry_table
from collocations.queries.options import Tag
from corpora.base.errors import UserError
from corpora.base.options import Options, Text
from corpora.models import Corpus
from corpora.web.downloads import attachment, table_download

UNCHECKED = "unchecked"
UNCHECKED_MEANS = "Drafted by Collex from corpus statistics. No lexicographer has checked it."


@dataclass(frozen=True)
class Dictionary:
    title: str
    language: str  # a BCP 47 tag
    entries: Iterable[Entry]  # can be gone through once


@dataclass(frozen=True)
class Format:
    label: str
    suffix: str
    content_type: str
    writer: str  # names a function from a `Dictionary` to the pieces of its file


FORMATS = {
    "dmlex-json": Format("DMLex JSON", "dmlex.json", "application/json", "dmlex:as_json"),
    "dmlex-xml": Format("DMLex XML", "dmlex.xml", "application/xml", "dmlex:as_xml"),
    "tei": Format("TEI Lex-0", "tei.xml", "application/tei+xml", "tei:as_xml"),
    "nvh": Format("NVH for Lexonomy", "nvh", "text/plain; charset=utf-8", "nvh:as_text"),
}


def export(corpus: Corpus, found: Iterable[Entry], key: str) -> Iterator[bytes]:
    if key not in FORMATS:
        raise UserError(f"Choose one of these formats: {', '.join(FORMATS)}, csv, xlsx.")
    dictionary = Dictionary(corpus.title, corpus.language.replace("_", "-"), found)
    return pkgutil.resolve_name(f"{__name__}.{FORMATS[key].writer}")(dictionary)


class Chosen(Options):
    word: Text = Field("", description="A headword. Without it, all entries.")
    pos: Tag = ""
    drafts: bool = Field(True, description="Whether to include what is drafted and unchecked.")


def chosen_entries(corpus: Corpus, chosen: Chosen) -> tuple[str, Iterable[Entry]]:
    """A name for them, and the entries."""
    if not chosen.word:
        return corpus.title, all_entries(corpus, drafts=chosen.drafts)
    entry = entry_of(corpus, *find_headword(corpus, chosen.word, chosen.pos), drafts=chosen.drafts)
    return entry.headword, [entry]


def export_download(corpus: Corpus, chosen: Chosen, key: str) -> HttpResponseBase:
    name, found = chosen_entries(corpus, chosen)
    if key in ("csv", "xlsx"):
        return table_download(key, name, *entry_table(found))
    return attachment(export(corpus, found, key), f"{name}.{FORMATS[key].suffix}", FORMATS[key].content_type)
