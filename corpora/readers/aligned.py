"""Files that hold a text together with its translations. Each corpus reads its own language from them."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, groupby, islice
from statistics import median

import xxhash

from corpora.base.errors import Problem
from corpora.base.spelling import clean
from corpora.parsers.language_codes import known_language, languages
from corpora.readers import streaming
from corpora.readers.file_languages import named_language
from corpora.readers.items import Item, RawText, ReadOptions, Segment, clean_metadata, clean_name
from corpora.readers.language import likely_language
from corpora.readers.paragraphs import bounded
from corpora.readers.records import NAME_FIELDS, TEXT_FIELDS, Record, field_named
from corpora.readers.source import Source
from corpora.readers.web import field_paragraphs

_SHOWN = 10
_ROWS_STUDIED = 200
_LONGEST_SEGMENT = 600  # characters, as a column's median. Longer cells are documents, which get aligned.


@dataclass(frozen=True)
class Unit:
    """A segment in each language, with the original first. Consecutive units of one name are one text."""

    name: str
    metadata: dict[str, str]
    segments: dict[str, str]
    is_aligned: bool = True


def aligned_texts(source: Source, options: ReadOptions, units: Iterable[Unit]) -> Iterator[Item]:
    seen: Counter[int] = Counter()
    present, shown = source.languages, source.segments

    def paragraphs(units: Iterable[Unit]) -> Iterator[str]:
        for unit in units:
            segments = {code: text for code, text in unit.segments.items() if text.strip()}
            present.update(dict.fromkeys(segments))
            if len(shown) < _SHOWN and len(segments) > 1:
                shown.append({code: clean(text[:500]) for code, text in segments.items()})
            # An id made from the original holds for every file that translates it, and when rows are added.
            seen[checksum := xxhash.xxh3_64_intdigest(clean(next(iter(segments.values()), "")).encode())] += 1
            for paragraph in field_paragraphs(source, segments.get(options.language, ""), options):
                yield (
                    Segment.of(paragraph, f"collex/{checksum:x}-{seen[checksum]}")
                    if unit.is_aligned
                    else paragraph
                )

    for (name, metadata), own in groupby(units, lambda unit: (unit.name, unit.metadata)):
        yield RawText(clean_name(name), metadata, paragraphs(own))
    if present and options.language not in present and not present.keys() & set(options.languages):
        names = languages()
        raise source.unreadable(
            f"this file has {', '.join(names[code] for code in present)}, but no "
            f"{names.get(options.language, options.language)}. Choose one of its languages."
        )


def read_lines(source: Source, options: ReadOptions) -> Iterator[Item]:
    """Each line translates the same line of another file."""
    checksum = xxhash.xxh3_64_hexdigest(named_language(source.name, options.languages or None)[1].encode())
    lines = enumerate(streaming.lines(source, options), 1)
    yield RawText(
        source.name,
        {},
        (
            Segment.of(piece, f"collex/{checksum}-{number}")
            for number, line in lines
            for piece in bounded(line)
        ),
    )


def table_texts(
    source: Source, options: ReadOptions, records: Iterator[Record | Problem]
) -> tuple[Iterator[Item] | None, Iterator[Record | Problem]]:
    """The texts of a table with a column for each language; or else None, and the records again."""
    first = list(islice(records, _ROWS_STUDIED))
    records, sample = chain(first, records), [each[1] for each in first if not isinstance(each, Problem)]
    columns = _language_columns(sample, options) if sample and not options.text_column else {}
    if len(columns) < 2:
        return None, records
    source.found["fields"] = list(sample[0])
    is_aligned = median(len(row[next(iter(columns.values()))]) for row in sample) <= _LONGEST_SEGMENT
    # Columns that differ from row to row number or score the segments, and would make a text of each.
    others = [name for name in sample[0] if name not in columns.values()]
    kept = [
        name
        for name in others
        if not is_aligned or 2 * len([*groupby(row[name] for row in sample)]) <= len(sample)
    ]
    problems: list[Problem] = []

    def units() -> Iterator[Unit]:
        name, before = "", None
        for record in records:
            if isinstance(record, Problem):
                problems.append(record)
                continue
            line, row = record
            metadata = clean_metadata((name, row[name]) for name in kept)
            if metadata != before or not is_aligned:
                numbered = f"{source.name}#{line}" if kept or not is_aligned else source.name
                name, before = metadata.get(field_named(NAME_FIELDS, metadata), numbered), metadata
            yield Unit(name, metadata, {code: row[column] for code, column in columns.items()}, is_aligned)

    return chain(aligned_texts(source, options, units()), problems), records


def _language_columns(rows: list[dict[str, str]], options: ReadOptions) -> dict[str, str]:
    """By language. A column is called after its language, as "en" or "French text", or is clearly in it."""
    cells = {name: " ".join(row[name][:1000] for row in rows) for name in rows[0]}
    longest = max(map(len, cells.values()))
    prose = {name: text for name, text in cells.items() if 6 * sum(map(str.isalpha, text)) > longest}
    if len(prose) < 2:
        return {}
    named = {name: _heading_language(name) for name in prose}
    if len({*named.values()} - {""}) < 2:
        if field_named(TEXT_FIELDS, prose):
            return {}
        named = {name: likely_language(text, options.language) for name, text in prose.items()}
        if options.language not in named.values():
            return {}
    columns: dict[str, str] = {}
    for name, code in named.items():
        if code and len(prose[name]) > len(prose.get(columns.get(code, ""), "")):
            columns[code] = name
    return columns


def _heading_language(heading: str) -> str:
    words = [heading] if known_language(heading) else re.split(r"[\s_().]+", heading)
    # "id" is Indonesian, and "no" Norwegian, but seldom here.
    return next(
        filter(None, (known_language(word) for word in words if word.lower() not in ("id", "no"))), ""
    )
