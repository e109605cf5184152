"""The tokens, links and structure of an XML file as rows, and what these say of the words."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from corpora.base.arrays import Array, Coded, Strings, pick, strings_of, to_numpy
from corpora.base.spelling import clean
from corpora.readers.cells import (
    FEATS,
    FORM,
    LEMMA,
    UPOS,
    XPOS,
    Words,
    constants,
    is_one_of,
    lengths_of,
    mapped,
    measured,
    repeated,
    rewritten,
    split,
)
from corpora.readers.markup import Leaf
from corpora.readers.sentences import BREAK, CLOSE, HEADING, LINK, OPEN, OTHER, WORD, Sentences
from corpora.readers.treebank import BAD_HEAD, NO_HEAD, NO_SPACE

# A row's cells each end with NUL, which XML cannot hold. A link has its own use for two of them.
_SPACE, _NAME, _TEXT, _LEMMA, _TAG, _MSD, _JOIN, _ID, _WIDTH = range(9)
_ANA, _TARGET = _LEMMA, _TAG
# What is no element has a name that XML does not allow.
_KINDS = {"link": LINK, "#heading": HEADING, "#break": BREAK, "#open": OPEN, "#close": CLOSE}


def of_leaves(leaves: list[Leaf]) -> list[str]:
    return [
        f"{space}\0{name}\0{text}\0{given.get('hw') or given.get('lemma', '')}\0"
        f"{given.get('c5') or given.get('pos') or given.get('type', '')}\0"
        f"{given.get('msd', '')}\0{given.get('join', '')}\0{given.get('xml:id', '')}\0"
        if name != "link"
        else f"{space}\0link\0\0{given.get('ana', '')}\0{given.get('target', '')}\0\0\0\0"
        for space, name, given, text in leaves
    ]


def of_mark(name: str, identifier: str) -> str:
    return f"\0{name}\0\0\0\0\0\0{identifier}\0"


def _field(text: str) -> str:
    return clean(text) or "_"


def _tag_and_features(msd: str) -> tuple[str, str]:
    """ParlaMint and its kin write msd="UPosTag=NOUN|Number=Sing"."""
    upos, features = "_", clean(msd)
    if features.startswith("UPosTag="):
        upos, _, features = features.removeprefix("UPosTag=").partition("|")
    return upos or "_", features or "_"


def _label(ana: str) -> str:
    scheme, _, label = clean(ana).partition(":")
    return (label.replace("_", ":") or "dep") if scheme == "ud-syn" else ""


class Block:
    def __init__(self, rows: list[str]) -> None:
        self.cells, _ = split("".join(rows).encode(), b"\0")
        everywhere = np.arange(len(rows))
        self.names, written = (Coded.of(self.column(cell, everywhere)) for cell in (_NAME, _TEXT))
        texts = written.values.to_pylist()
        forms = list(map(clean, texts))
        self.forms = Coded(written.codes, strings_of(forms))

        def by_row(holds: list[bool]) -> Array:
            return np.array(holds, bool).take(written.codes)

        self.is_sign = by_row([not form[:1].isalnum() for form in forms])
        self.space_after = by_row([text[-1:].isspace() for text in texts])
        self.space_before = by_row([text[:1].isspace() for text in texts])
        self.space_before |= lengths_of(self.cells)[_SPACE::_WIDTH] > 0
        self.kinds = self.by_name(lambda name: _KINDS.get(name, WORD))
        self.kinds[(self.kinds == WORD) & by_row([not form for form in forms])] = OTHER

    def column(self, cell: int, rows: Array) -> Strings:
        return pick(self.cells, _WIDTH * rows + cell)

    def cell(self, cell: int, row: int) -> str:
        return self.cells[_WIDTH * row + cell].as_py()

    def by_name(self, function: Callable[[str], int]) -> Array:
        return measured(self.names.values, function).take(self.names.codes)

    def words(self) -> Words:
        rows = np.flatnonzero(self.kinds == WORD)
        words = [repeated("_", len(rows))] * 10
        words[FORM] = pick(self.forms.values, self.forms.codes[rows])
        words[LEMMA], words[XPOS] = (mapped(self.column(cell, rows), _field) for cell in (_LEMMA, _TAG))
        msd = Coded.of(self.column(_MSD, rows))
        parts = strings_of(part for text in msd.values.to_pylist() for part in _tag_and_features(text))
        words[UPOS], words[FEATS] = pick(parts, 2 * msd.codes), pick(parts, 2 * msd.codes + 1)
        signs = np.flatnonzero(self.by_name(("c", "pc").__contains__)[rows])
        untagged = is_one_of(pick(words[UPOS], signs), "_") & is_one_of(pick(words[XPOS], signs), "_")
        words[UPOS] = rewritten(words[UPOS], signs[untagged], lambda _: "PUNCT")
        return words

    def headings(self, sentences: Sentences) -> list[tuple[int, str]]:
        rows = np.flatnonzero(self.kinds[: sentences.rest] == HEADING)
        return list(
            zip(
                np.searchsorted(sentences.rows, rows).tolist(),
                self.column(_ID, rows).to_pylist(),
                strict=True,
            )
        )

    def spacing(self, sentences: Sentences) -> tuple[Strings, list[tuple[int, str]]]:
        """The words' MISC, and the lines of the contractions with their first words."""

        def of_next(values: Array) -> Array:
            return np.roll(values, -1)

        rows, numbers = sentences.rows, sentences.numbers
        join = self.column(_JOIN, rows)
        left, right = is_one_of(join, "left", "both"), is_one_of(join, "right", "both")
        has_gap = of_next((numbers > 1) & (self.by_name("#part".__ne__)[rows] > 0))
        spaces = np.cumsum(self.space_before)[rows]
        spaced = self.space_after[rows] | (of_next(spaces) > spaces)
        # Tokens that touch are glued, unless the sentence has no spaces at all or speaks through `join`.
        touching = ~spaced & (sentences.anywhere(spaced & has_gap) | of_next(self.is_sign[rows]))
        glued = has_gap & np.where(sentences.anywhere(left | right), right | of_next(left), touching)

        ranges = []
        for first in np.flatnonzero(
            self.by_name(lambda name: name.startswith("#contraction"))[rows]
        ).tolist():
            _, parts, form = self.cell(_NAME, rows[first]).split(" ", 2)
            last = first + int(parts) - 1
            if last < sentences.bounds[sentences.of_word[first] + 1]:
                fields = [
                    f"{numbers[first]}-{numbers[last]}",
                    form,
                    *"_" * 7,
                    NO_SPACE if glued[last] else "_",
                ]
                ranges.append((first, "\t".join(fields)))
                glued[last] = False
        return pick(constants("_", NO_SPACE), glued), ranges

    def trees(self, sentences: Sentences) -> tuple[Array, Strings]:
        """Heads and relations, from links such as <link ana="ud-syn:amod" target="#head #dependent"/>."""
        rows, stretches = sentences.rows, sentences.stretches
        links = np.flatnonzero(self.kinds[: sentences.rest] == LINK)
        labels = mapped(self.column(_ANA, links), _label)
        targets = pc.utf8_split_whitespace(pc.utf8_trim_whitespace(self.column(_TARGET, links)))
        bounds = to_numpy(targets.offsets)
        # A link belongs to the word before it, or else to the first one of its stretch.
        first = np.searchsorted(stretches[rows], stretches[links])
        near = np.maximum(np.searchsorted(rows, links) - 1, first).clip(max=len(rows) - 1)
        used = np.flatnonzero(
            (stretches[rows[near]] == stretches[links]) & (np.diff(bounds) == 2) & ~is_one_of(labels, "")
        )
        names = pc.utf8_ltrim(pick(targets.values, np.append(bounds[used], bounds[used] + 1)), "#")
        owners = np.tile(sentences.of_word[near[used]], 2)
        head, dependent = sentences.words_named(self.column(_ID, rows), names, owners).reshape(2, -1)

        # The root's head is the sentence, which the row that begins the stretch names.
        numbers = np.append(sentences.numbers, BAD_HEAD)[head]
        sentence_ids = self.column(_ID, np.searchsorted(stretches, stretches[links[used]]))
        is_sentence = to_numpy(pc.equal(names[: len(used)], sentence_ids)) & (head < 0)
        numbers[is_sentence | is_one_of(labels, "root")[used]] = 0
        # The last place takes the links whose dependent is no word.
        heads, label_at = np.full(len(rows) + 1, NO_HEAD), np.full(len(rows) + 1, len(labels))
        heads[dependent], label_at[dependent] = numbers, used
        return heads[:-1], pick(pa.concat_arrays([labels, constants("_")]), label_at[:-1])
