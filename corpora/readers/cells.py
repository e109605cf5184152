"""Annotated files as Arrow columns. Python touches distinct values and faults, never each word."""

import codecs
import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache, reduce

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from corpora.base.arrays import (
    Array,
    Coded,
    Strings,
    buffers_of,
    pick,
    strings_from_buffers,
    strings_of,
    to_numpy,
)
from corpora.readers.columns import CONLLU_COLUMNS, UNKNOWN_LEMMAS

# The ten fields of CoNLL-U, each for all words.
Words = list[Strings]
ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC = range(10)
_LAST_SPACES = re.compile(rb" (?<!  ) *+\n")


@cache
def constants(*values: str) -> Strings:
    return strings_of(values)


def repeated(value: str, times: int) -> Strings:
    return pa.repeat(constants(value)[0], times)


def lengths_of(strings: Strings) -> Array:
    return to_numpy(pc.binary_length(strings))


def is_one_of(strings: Strings, *values: str) -> Array:
    return to_numpy(pc.is_in(strings, value_set=constants(*values)))


def joined(columns: Iterable[Strings], separator: str = "\t") -> Strings:
    return pc.binary_join_element_wise(*columns, constants(separator)[0])


def mapped(strings: Strings, function: Callable[[str], str]) -> Strings:
    coded = Coded.of(strings)
    return pick(strings_of(map(function, coded.values.to_pylist())), coded.codes)


def measured(strings: Strings, function: Callable[[str], int]) -> Array:
    coded = Coded.of(strings)
    return np.fromiter(map(function, coded.values.to_pylist()), np.int64).take(coded.codes)


def rewritten(strings: Strings, places: Array, function: Callable[[str], str]) -> Strings:
    """With the function applied at these places only."""
    if not len(places):
        return strings
    order = np.arange(len(strings))
    order[places] = len(strings) + np.arange(len(places))
    return pick(pa.concat_arrays([strings, mapped(pick(strings, places), function)]), order)


def split(data: bytes, separators: bytes) -> tuple[Strings, Array]:
    """The pieces that these bytes end, and the byte that ends each. Twice as fast as Arrow's own."""
    buffer = np.frombuffer(data, np.uint8)
    ends = np.flatnonzero(reduce(np.logical_or, (buffer == separator for separator in separators)))
    bounds = np.zeros(len(ends) + 1, np.int32)
    np.subtract(ends, np.arange(len(ends), dtype=np.int32), out=bounds[1:])
    return strings_from_buffers(bounds, data.translate(None, separators)), buffer.take(ends)


def _lines_of(data: bytes) -> Strings:
    return pc.split_pattern(strings_from_buffers(np.array([0, len(data)]), data), "\n").values[:-1]


class Lines:
    """Lines that each end with a line feed, and their cells. Without a separator, white space divides."""

    def __init__(self, data: bytes, separator: str | None) -> None:
        # Files joined end to end have byte order marks in the middle.
        data = data.replace(codecs.BOM_UTF8, b"") if codecs.BOM_UTF8[0] in data else data
        self.whole = _lines_of(data)
        if to_numpy(pc.ends_with(self.whole, " ")).any():
            self.whole = _lines_of(data := _LAST_SPACES.sub(b"\n", data))
        self.trimmed = pc.utf8_trim_whitespace(self.whole)
        self.blank = lengths_of(self.trimmed) == 0
        if separator:
            self.cells, ends = split(data, f"{separator}\n".encode())
            self.bounds = np.append(0, np.flatnonzero(ends == ord("\n")) + 1)
        else:
            rows = pc.utf8_split_whitespace(self.trimmed)
            self.cells, self.bounds = rows.values, to_numpy(rows.offsets)
        self.widths = np.diff(self.bounds)

    def rewrite_with(self, sign: str, function: Callable[[str], str]) -> None:
        """Applies the function to the cells that hold this ASCII sign."""
        bounds, data = buffers_of(self.cells)
        places = np.searchsorted(bounds, np.flatnonzero(data == ord(sign)), "right") - 1
        self.cells = rewritten(self.cells, places, function)

    def words(self, columns: Sequence[str], rows: Array) -> Words:
        """The rows as CoNLL-U's fields. What is empty or missing becomes _."""
        starts, widths = self.bounds[:-1][rows], self.widths[rows]
        values, sizes = pa.concat_arrays([self.cells, constants("_")]), lengths_of(self.cells)
        nothing = repeated("_", len(starts))

        def field(role: str) -> Strings:
            if role not in columns:
                return nothing
            at = starts + (column := columns.index(role))
            return pick(
                values, np.where((column < widths) & (sizes.take(at, mode="clip") > 0), at, len(sizes))
            )

        words = list(map(field, CONLLU_COLUMNS))
        if "lempos" in columns and "lemma" not in columns:
            words[LEMMA] = mapped(field("lempos"), _without_suffix)
        unknown = np.flatnonzero(is_one_of(words[LEMMA], *UNKNOWN_LEMMAS))
        words[LEMMA] = rewritten(words[LEMMA], unknown, lambda _: "_")
        return words


def _without_suffix(lempos: str) -> str:
    return lempos[:-2] or "_" if lempos[-2:-1] == "-" else lempos
