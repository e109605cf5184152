"""The formats on offer, and which entries go into a file."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from pydantic import Field

from collocations.entries.dictionary import all_entries
from collocations.entries.entry import Entry, entry_of
from collocations.entries.exports import Dictionary, dmlex, docx, nvh, tei
from collocations.entries.languages import languages_of
from collocations.entries.naming import find_headword
from collocations.entries.style import style_of
from collocations.queries.options import Tag
from corpora.base.options import Options, Text
from corpora.models import Corpus


@dataclass(frozen=True)
class Format:
    label: str
    suffix: str
    content_type: str
    writer: Callable[[Dictionary], Iterator[bytes]]

    def write(self, corpus: Corpus, found: Iterable[Entry]) -> Iterator[bytes]:
        language = corpus.language.replace("_", "-")
        return self.writer(
            Dictionary(corpus.title, language, found, style_of(corpus), languages_of(corpus, found))
        )


_DOCX = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"

FORMATS = {
    "docx": Format("Word (DOCX)", "docx", _DOCX, docx.as_docx),
    "dmlex-json": Format("DMLex JSON", "dmlex.json", "application/json", dmlex.as_json),
    "dmlex-xml": Format("DMLex XML", "dmlex.xml", "application/xml", dmlex.as_xml),
    "tei": Format("TEI Lex-0", "tei.xml", "application/tei+xml", tei.as_xml),
    "nvh": Format("NVH for Lexonomy", "nvh", "text/plain; charset=utf-8", nvh.as_text),
}


class Chosen(Options):
    word: Text = Field("", description="A headword. Without it, all entries.")
    pos: Tag = ""
    drafts: bool = Field(True, description="Whether to include what is drafted and unchecked.")


def chosen_entries(corpus: Corpus, chosen: Chosen) -> tuple[str, Iterable[Entry]]:
    """A name for them, and the entries."""
    if not chosen.word:
        return corpus.title, all_entries(corpus, drafts=chosen.drafts)
    entry = entry_of(corpus, *find_headword(corpus, chosen.word, chosen.pos), drafts=chosen.drafts)
    return entry.headword, [entry.in_print]
