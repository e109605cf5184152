"""Relatives of CoNLL-U with other columns: CoNLL-U Plus, CoNLL-X, CoNLL-2009. Lines keep their numbers."""

import re
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from corpora.base.arrays import Array, Strings, offsets, pick, spans, to_numpy
from corpora.base.errors import Problem
from corpora.readers import streaming
from corpora.readers.cells import ID, Lines, is_one_of, joined, lengths_of, measured, rewritten
from corpora.readers.columns import CONLLU_COLUMNS, settle_columns
from corpora.readers.conllu import sentence_blocks
from corpora.readers.items import Item, ReadOptions
from corpora.readers.source import Source
from corpora.readers.treebank import BLOCK_BYTES, Treebank, numerals

_DECLARED_COLUMNS = re.compile(r"^#\s*global\.columns\s*=(.*)", re.MULTILINE)
_HEADING = re.compile(r"#\s*(newdoc|meta::)")
# The last two columns of CoNLL-X hold a second, projective tree.
_CONLLX_COLUMNS = (*CONLLU_COLUMNS[:8], "skip", "skip")


def declared_columns(sample: str) -> tuple[str, ...]:
    header = "global.columns" in sample and _DECLARED_COLUMNS.search(sample)
    return tuple(header[1].split()) if header else ()


def read_conll(source: Source, options: ReadOptions) -> Iterator[Item]:
    sample = streaming.sample(source, options)
    lines = [line for line in sample.split("\n") if line.strip() and not line.startswith("#")]
    separator = "\t" if 2 * sum("\t" in line for line in lines) > len(lines) else None
    rows = [line.split(separator) for line in lines]
    declared = declared_columns(sample)
    if not declared and 2 * sum(len(row) in (8, 9, 10) and _has_head_at_seven(row) for row in rows) > len(
        rows
    ):
        width = sorted(map(len, rows))[len(rows) // 2]
        is_projective = any(row[8].isdecimal() for row in rows if len(row) > 8)
        declared = (_CONLLX_COLUMNS if is_projective else CONLLU_COLUMNS)[:width]
    columns = settle_columns(source, options, declared, rows)
    # CoNLL-2009 has a further column for each predicate of a sentence.
    may_be_wider = len(columns) > 10 or bool(options.columns)
    # As in CoNLL-U, the tags are kept without being asked.
    treebank = Treebank(source, keep_tags=True)
    for block, first_line in sentence_blocks(source, options, BLOCK_BYTES):
        yield from _convert(Lines(block, separator), first_line, treebank, columns, may_be_wider)


def _convert(
    lines: Lines, first_line: int, treebank: Treebank, columns: tuple[str, ...], may_be_wider: bool
) -> Iterator[Item]:
    width = len(columns)
    is_comment = to_numpy(pc.starts_with(lines.whole, "#"))
    if columns[0] == "form":
        is_comment = is_comment & ((lines.widths != width) | to_numpy(pc.starts_with(lines.whole, "# ")))
    is_row, begins = ~is_comment & ~lines.blank, lines.blank
    if columns[0] == "id":
        begins = begins | is_one_of(pick(lines.cells, lines.bounds[:-1]), "1")
    sentence, starts = np.cumsum(begins), np.append(0, np.flatnonzero(begins))

    wrong = lines.widths < width
    if not may_be_wider and len(wide := np.flatnonzero(lines.widths > width)):
        extra = lines.widths[wide] - width
        surplus = pc.utf8_trim_whitespace(pick(lines.cells, spans(lines.bounds[wide] + width, extra)))
        wrong[np.repeat(wide, extra)[lengths_of(surplus) > 0]] = True
    faults = np.flatnonzero(wrong & is_row)
    faults = faults[np.unique(sentence[faults], return_index=True)[1]]
    for line in faults.tolist():
        yield Problem(
            treebank.source.name,
            f"found {lines.widths[line]} columns, expected {width}. Write _ in empty columns. "
            "The sentence was skipped.",
            first_line + line,
        )
    fault_at = np.full(len(starts), -1)
    fault_at[sentence[faults]] = faults

    rows = np.flatnonzero(is_row & (fault_at[sentence] < 0))
    words = lines.words(columns, rows)
    if "id" not in columns:
        rows_before = offsets(is_row)
        words[ID] = numerals(1 + rows_before[rows] - rows_before[starts[sentence[rows]]])
    # Multiword tokens and empty nodes keep their tags.
    is_word = measured(words[ID], str.isdecimal) > 0
    nodes = joined(pick(field, np.flatnonzero(~is_word)) for field in words)
    if len(nodes):
        words = [pick(field, np.flatnonzero(is_word)) for field in words]

    rest = np.delete(np.arange(len(is_row)), rows)
    texts = _comments(pick(lines.whole, rest), is_comment[rest], rest < fault_at[sentence[rest]])
    others = np.append(rest, rows[~is_word])
    order = np.argsort(others, kind="stable")
    places = others[order] - np.arange(len(others))
    yield from treebank.add_lines(words, pick(pa.concat_arrays([texts, nodes]), order), places, first_line)


def _comments(lines: Strings, is_comment: Array, is_skipped: Array) -> Strings:
    """All other lines become blank. A text begins where it does, even if its first sentence is skipped."""
    lines = rewritten(lines, np.flatnonzero(~is_comment), lambda _: "")
    lines = rewritten(lines, np.flatnonzero(is_skipped), lambda line: line if _HEADING.match(line) else "")
    return pc.replace_substring_regex(lines, _DECLARED_COLUMNS.pattern, "#")


def _has_head_at_seven(row: list[str]) -> bool:
    return row[0][:1].isdecimal() and (row[6].isdecimal() or row[6] == "_")
