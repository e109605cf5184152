"""Relatives of CoNLL-U with other columns: CoNLL-U Plus, CoNLL-X, CoNLL-2009. Lines keep their numbers."""

import re
from collections.abc import Iterator

from corpora.errors import Problem
from corpora.readers import decoding
from corpora.readers.columns import CONLLU_COLUMNS, column_picker, settle_columns
from corpora.readers.conllu import sentence_blocks
from corpora.readers.items import Item, ReadOptions
from corpora.readers.source import Source
from corpora.readers.treebank import ID, Treebank, Word

DECLARED_COLUMNS = re.compile(r"^#\s*global\.columns\s*=(.*)", re.MULTILINE)
# The last two columns of CoNLL-X hold a second, projective tree.
_CONLLX_COLUMNS = (*CONLLU_COLUMNS[:8], "skip", "skip")


def read_conll(source: Source, options: ReadOptions) -> Iterator[Item]:
    sample = decoding.sample(source, options)
    lines = [line for line in sample.split("\n") if line.strip() and not line.startswith("#")]
    separator = "\t" if 2 * sum("\t" in line for line in lines) > len(lines) else None
    rows = [line.split(separator) for line in lines]
    declared: tuple[str, ...] = ()
    if header := DECLARED_COLUMNS.search(sample):
        declared = tuple(header[1].split())
    elif 2 * sum(len(row) in (8, 9, 10) and _has_head_at_seven(row) for row in rows) > len(rows):
        width = sorted(map(len, rows))[len(rows) // 2]
        is_projective = any(row[8].isdecimal() for row in rows if len(row) > 8)
        declared = (_CONLLX_COLUMNS if is_projective else CONLLU_COLUMNS)[:width]
    columns = settle_columns(source, options, declared, rows)
    pick, width, numbered = column_picker(columns), len(columns), "id" in columns
    treebank = Treebank(source, options, line_for_line=True)

    for block, first_line in sentence_blocks(source, options):
        converted: list[Word | str] = []
        sentence_start, skipping, number = 0, False, 0
        for line in block.decode().replace("\ufeff", "").split("\n")[:-1]:
            cells = line.split(separator)
            if line.startswith("#") and (columns[0] != "form" or len(cells) != width or line[1:2] == " "):
                converted.append("#" if DECLARED_COLUMNS.match(line) else line)
                continue
            if not line.strip() or (columns[0] == "id" and cells[0] == "1"):
                sentence_start, skipping, number = len(converted), False, 0
            if not skipping and line.strip() and (len(cells) < width or "".join(cells[width:]).strip()):
                # CoNLL-2009 has a further column for each predicate of a sentence.
                skipping = len(cells) < width or (width <= 10 and not options.columns)
                if skipping:
                    yield Problem(
                        source.name,
                        f"found {len(cells)} columns, expected {width}. Write _ in empty columns. "
                        "The sentence was skipped.",
                        first_line + len(converted),
                    )
                    converted[sentence_start:] = [""] * (len(converted) - sentence_start)
            if skipping or not line.strip():
                converted.append("")
                continue
            word = pick(cells)
            number += 1
            if not numbered:
                word[ID] = str(number)
            converted.append(word if word[ID].isdecimal() else "\t".join(word))
        treebank.add_lines(converted)
        yield from treebank.take()


def _has_head_at_seven(row: list[str]) -> bool:
    return row[0][:1].isdecimal() and (row[6].isdecimal() or row[6] == "_")
