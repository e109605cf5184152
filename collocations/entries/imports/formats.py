"""The formats that can be imported, and which of them a file has."""

import io
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from collocations.entries.editing import MOST_SENSES
from collocations.entries.entry import Entry
from collocations.entries.headwords import MOST_HEADWORDS
from collocations.entries.imports import File, dmlex, nvh, table, tei
from corpora.readers import ReadOptions, Source, streaming

MOST_COLLOCATIONS, MOST_IN_AN_ENTRY = 1_000_000, 2_000


@dataclass(frozen=True)
class Format:
    label: str
    begins: str  # a pattern for the start of the file. The first format that fits is taken.
    reader: Callable[[File], Iterator[Entry]]
    suffix: str | None = None


FORMATS = [
    Format(
        "DMLex XML",
        r"\s*<(?s:.*?)\b(lexicographicResource|headword)\s*(>|xmlns|langCode|title)",
        dmlex.from_xml,
    ),
    Format("TEI Lex-0", r"\s*<", tei.from_xml),
    Format("DMLex JSON", r"\s*[{\[]\s*[\"{}\]]", dmlex.from_json, ".json"),
    Format("NVH", r"(\s*#.*\n)*\s*[\w-]+:( .*)?\n(\s*#.*\n)*\s*[\w-]+:", nvh.from_text, ".nvh"),
    Format("a table", "", table.from_table),
]


def read_dictionary(name: str, data: bytes, language: str) -> tuple[str, list[Entry], Counter[str]]:
    """The format's label, the entries, and what they have no place for."""
    file = File(Source(name, io.BytesIO(data).read), ReadOptions(language=language))
    start = "" if data.startswith(b"PK\3\4") else streaming.sample(file.source, file.options)
    kind = next(each for each in FORMATS if re.match(each.begins, start) or each.suffix == file.source.suffix)
    entries, size = [], 0
    for entry in kind.reader(file):
        entries.append(entry)
        if len(entry.senses) > MOST_SENSES + 1 or len(entry.collocations) > MOST_IN_AN_ENTRY:
            raise file.source.unreadable(
                f"“{entry.headword[:40]}” is too large. An entry may have {MOST_SENSES} senses "
                f"and {MOST_IN_AN_ENTRY:,} collocations."
            )
        if len(entries) > MOST_HEADWORDS or (size := size + len(entry.collocations)) > MOST_COLLOCATIONS:
            raise file.source.unreadable(
                f"a file may hold {MOST_HEADWORDS:,} entries and {MOST_COLLOCATIONS:,} collocations. "
                "Split it."
            )
    if not any(entry.headword for entry in entries):
        raise file.source.unreadable(
            f"read as {kind.label}, it has no entries. Check that it is the right file."
        )
    return kind.label, entries, file.skipped
