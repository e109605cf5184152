"""Files with one text per record: JSON Lines, JSON, and the rows of a table."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from corpora.base import limits
from corpora.base.errors import Problem
from corpora.readers import streaming
from corpora.readers.items import Item, RawText, ReadOptions, Unreadable, clean_metadata, clean_name
from corpora.readers.source import Source
from corpora.readers.web import field_paragraphs, unescaped

# A record's line or row, and its fields.
Record = tuple[int, dict[str, str]]

TEXT_FIELDS = ("text", "content", "body", "fulltext", "full_text", "article", "sentence", "paragraph")
NAME_FIELDS = ("id", "name", "title")
_METADATA_OBJECTS = ("meta", "metadata")
_VALUE_START = re.compile(r"[^\s,\[\]]")
# Numbers stay as they were written: the id 1.10 is not 1.1.
_JSON = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=lambda _: None, strict=False)


class NoTextColumn(Unreadable):
    """The records are readable, but it is not clear which field is the text."""


def read_json(source: Source, options: ReadOptions) -> Iterator[Item]:
    first_line = streaming.sample(source, options).lstrip().partition("\n")[0].strip()
    is_one_value = first_line.startswith("[") or first_line.endswith(("{", "["))
    return record_texts(source, options, (_json_values if is_one_value else _json_lines)(source, options))


def _json_lines(source: Source, options: ReadOptions) -> Iterator[Record | Problem]:
    for number, line in enumerate(streaming.lines(source, options), 1):
        if line := line.strip().removesuffix(","):
            try:
                yield from ((number, _fields(record)) for record in _inner_records(_JSON.decode(line)))
            except (ValueError, RecursionError):
                yield Problem(source.name, 'this line is not JSON. Write it as {"text": "…"}.', number)


def _json_values(source: Source, options: ReadOptions) -> Iterator[Record | Problem]:
    """The records of an array, or objects that are spread over several lines."""
    text = streaming.whole(source, options, limits.DOCUMENT_BYTES)
    start, line = 0, 1
    while value_start := _VALUE_START.search(text, start):
        line += text.count("\n", start, value_start.start())
        try:
            value, start = _JSON.raw_decode(text, value_start.start())
        except (ValueError, RecursionError) as error:
            if source.partial:
                return
            place = getattr(error, "lineno", line)
            raise source.unreadable(
                "the JSON is broken here. Correct it, or export it again.", place
            ) from None
        yield from ((line, _fields(record)) for record in _inner_records(value))
        line += text.count("\n", value_start.start(), start)


def _inner_records(value: Any) -> list[Any]:
    """The records of {"articles": [{…}, {…}]}, or else the value itself."""
    if isinstance(value, dict) and not any(
        key.lower() in TEXT_FIELDS or (isinstance(field, str) and field.count(" ") > 5)
        for key, field in value.items()
    ):
        for inner in value.values():
            if isinstance(inner, list) and inner and isinstance(inner[0], dict):
                return inner
    return [value]


def _fields(value: Any) -> dict[str, str]:
    if not isinstance(value, dict):
        return {"text": value} if isinstance(value, str) else {}
    fields: dict[str, str] = {}
    for key, field in value.items():
        if isinstance(field, dict):
            prefix = "" if key in _METADATA_OBJECTS else f"{key}."
            for name, inner in field.items():
                if isinstance(inner, str):
                    fields.setdefault(prefix + name, inner)
        elif isinstance(field, list):
            # As a text these are paragraphs, and as metadata they come out separated by spaces.
            fields[key] = "\n\n".join(part for part in field if isinstance(part, str))
        else:
            fields[key] = json.dumps(field) if isinstance(field, bool) else field or ""
    return fields


def record_texts(source: Source, options: ReadOptions, records: Iterable[Record | Problem]) -> Iterator[Item]:
    """One text per record. The other fields are its metadata."""
    records = iter(records)
    first: list[Record | Problem] = []
    size = 0
    for record in records:
        first.append(record)
        size += 0 if isinstance(record, Problem) else sum(map(len, record[1].values()))
        if len(first) >= 200 or size > limits.MB:
            break
    column = _text_field(source, options, [record[1] for record in first if not isinstance(record, Problem)])
    source.found["text_column"] = column
    for record in chain(first, records):
        if isinstance(record, Problem):
            yield record
            continue
        line, fields = record
        text = fields.pop(column, "")
        if not text.strip():
            yield Problem(
                source.name, f"“{column}” is empty or missing. Fill it in or remove the record.", line
            )
            continue
        metadata = clean_metadata((key, unescaped(value)) for key, value in fields.items())
        name_field = field_named(NAME_FIELDS, metadata)
        name = metadata[name_field] if name_field else f"{source.name}#{line}"
        if name_field.lower() == "id":
            del metadata[name_field]
        yield RawText(clean_name(name), metadata, field_paragraphs(source, text, options))


def field_named(names: Iterable[str], fields: Iterable[str]) -> str:
    spelled = {field.strip().lower(): field for field in fields}
    return next((spelled[name] for name in names if name in spelled), "")


def _text_field(source: Source, options: ReadOptions, records: list[dict[str, str]]) -> str:
    sizes: Counter[str] = Counter()
    for fields in records:
        sizes.update({key: len(value) for key, value in fields.items()})
    if not sizes:
        return options.text_column or "text"
    source.found["fields"] = list(sizes)[: limits.TABLE_COLUMNS]
    wanted = [options.text_column.strip().lower()] if options.text_column else TEXT_FIELDS
    named = [field for name in wanted if (field := field_named([name], sizes))]
    longest = max(sizes, key=sizes.__getitem__)
    if named and (options.text_column or wanted[0] == named[0].lower()):
        # A column "text" may also number the texts whose sentences stand beside it.
        return named[0] if options.text_column else max(named, key=sizes.__getitem__)
    # "article" or "sentence" may be a mere number, and then the text is in the longest column.
    is_prose = any(" " in (value := r.get(longest, "").strip()) or not value.isascii() for r in records)
    if not options.text_column and (is_prose or longest in named):
        return next((field for field in named if 2 * sizes[field] >= sizes[longest]), longest)
    missing = f"there is no column “{options.text_column}”" if options.text_column else "no column holds text"
    columns = clean_name(", ".join(list(sizes)[:20]))
    raise NoTextColumn(source.name, f"{missing}. Choose the text column from: {columns}.")
