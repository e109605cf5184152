"""Longer collocations: pairs that share a token. They are named by spelling and tag, as rows are."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import orjson
from pydantic import TypeAdapter, ValidationError

from collocations.counting.blocks import COLUMN
from collocations.counting.columns import side_of
from collocations.databases.match_index import check_size, follow
from collocations.databases.tables import Tables
from collocations.queries.options import RowOptions, Tag
from collocations.queries.phrases.lookup import named_row
from collocations.queries.words.headword import Headword, Uses
from collocations.queries.words.pairs import Row
from corpora.base.arrays import Array, stable_order
from corpora.base.errors import UserError
from corpora.base.options import Text
from corpora.library.corrections import Word
from corpora.store.vocabulary import Unit


class Pair(NamedTuple):
    """The query parameter `then` lists the further pairs in JSON. Each has one new word."""

    base: Text
    base_pos: Tag
    type: Text
    preposition: Text
    collocate: Text
    collocate_pos: Tag

    @property
    def words(self) -> tuple[Word, Word]:
        return (self.base, self.base_pos), (self.collocate, self.collocate_pos)

    def with_words(self, base: Word, collocate: Word) -> "Pair":
        return Pair(*base, self.type, self.preposition, *collocate)


class Step(NamedTuple):
    """From one of the earlier words to the next."""

    slot: int
    column: int  # as in a cell of the earlier word
    word: int


@dataclass(frozen=True)
class Chain:
    """The headword has slot 0, and each step fills the next slot."""

    headword: Headword
    first: int  # the word in slot 0. Of a phrase's words, it is the one that has the first pair.
    steps: tuple[Step, ...]

    @property
    def tables(self) -> Tables:
        return self.headword.tables

    @property
    def unit(self) -> Unit:
        return self.headword.unit

    @property
    def words(self) -> list[int]:
        return [self.first, *(step.word for step in self.steps)]

    @cached_property
    def shown(self) -> list[str]:
        return [self.headword.word, *self.tables.vocabulary.shown(np.array(self.words[1:]), self.unit)]

    @cached_property
    def tags(self) -> list[str]:
        return [self.headword.pos, *self.tables.vocabulary.tags(np.array(self.words[1:]))]

    @property
    def title(self) -> str:
        return " + ".join(self.shown)

    @property
    def links(self) -> Array:
        """For each pair, the slots of its base and its collocate, and its sample."""
        return np.array([self.link(step.slot, step.column, new) for new, step in enumerate(self.steps, 1)])

    def link(self, slot: int, column: int, new: int) -> tuple[int, int, int]:
        named = self.tables.columns[column]
        return *named.base_first(slot, new), named.sample

    def up_to(self, steps: int) -> "Chain":
        return replace(self, steps=self.steps[:steps])

    def pair(self, slot: int, column: int, word: str, pos: str) -> Pair:
        """The pair that leads from a slot to this word."""
        link = self.tables.columns[column]
        base, collocate = link.base_first((self.shown[slot], self.tags[slot]), (word, pos))
        return Pair(*base, link.type.key, link.preposition or "", *collocate)

    @cached_property
    def pairs(self) -> list[Pair]:
        named = zip(self.steps, self.shown[1:], self.tags[1:], strict=True)
        return [self.pair(step.slot, step.column, word, pos) for step, word, pos in named]

    def then(self, *further: Pair) -> str:
        pairs = [tuple(pair) for pair in (*self.pairs[1:], *further)]
        return orjson.dumps(pairs).decode() if pairs else ""

    @property
    def naming(self) -> dict[str, str | None]:
        """For an address: the first pair as `RowOptions` names it, and the others in `then`."""
        return {
            "word": self.shown[0],
            "pos": self.tags[0],
            **column_naming(self.tables, self.steps[0].column),
            "collocate": self.shown[1],
            "collocate_pos": self.tags[1],
            "then": self.then() or None,
        }


def column_naming(tables: Tables, column: int) -> dict[str, str | None]:
    return dict(zip(("type", "role", "preposition"), tables.columns[column].name, strict=True))


@dataclass(frozen=True)
class FoundChain:
    chain: Chain
    rows: list[Row]  # one for each step

    def hits(self) -> Array:
        """One row of token positions for each hit, by slot, in the order of the sentences.

        A phrase's other tokens come last.
        """
        chain, tables = self.chain, self.chain.tables
        rarest = min(range(len(self.rows)), key=lambda number: self.rows[number].cofreq)
        rarest = 0 if isinstance(chain.headword, Uses) else rarest
        found, _ = self.rows[rarest].headword.hits(self.rows[rarest].cell)
        step, width = chain.steps[rarest], len(chain.steps) + chain.headword.length
        slots = (
            *tables.columns[step.column].base_first(step.slot, rarest + 1),
            *range(len(chain.words), width),
        )
        filled = dict(zip(slots, found.T, strict=True))
        while len(filled) < width:
            for slot, step in enumerate(chain.steps, start=1):
                if (slot in filled) == (step.slot in filled):
                    continue
                back = int(tables.facing[step.column])
                known, new, column = (
                    (slot, step.slot, back) if slot in filled else (step.slot, slot, step.column)
                )
                check_size(tables, filled[known])
                other, origin = follow(tables, filled[known], column, chain.words[new], chain.unit)
                filled = {each: at.take(origin) for each, at in filled.items()} | {new: other}
        hits = np.stack([filled[slot] for slot in range(len(filled))], axis=1)
        return hits if len(chain.steps) == 1 else hits.take(stable_order(hits[:, 0]), axis=0)


_PAIRS = TypeAdapter(list[Pair], config={"defer_build": True})


def _read_pairs(then: str) -> list[Pair]:
    try:
        return _PAIRS.validate_json(then or "[]")
    except ValidationError:
        raise UserError(
            "`then` should list pairs in JSON, each a base, its tag, a type, a preposition, a collocate "
            'and its tag, as in [["role","NOUN","adj-n","","important","ADJ"]].'
        ) from None


def find_chain(tables: Tables, options: RowOptions, then: str) -> FoundChain:
    row = named_row(tables, options)
    headword, column = row.headword, int(row.cell[0, COLUMN])
    words = [row.collocate, row.base] if side_of(column) else [row.base, row.collocate]
    rows, steps = [row], [Step(0, column, words[1])]
    fields = ("word", "pos", "type", "preposition", "collocate", "collocate_pos")
    first = Headword.of_word(tables, words[0], options.unit)

    def in_tables(word: Word) -> Word:
        is_headword = tables.vocabulary.key(word[0]) == headword.key and word[1] in ("", headword.pos)
        return (first.word, first.pos) if is_headword else word

    pairs = (pair.with_words(*map(in_tables, pair.words)) for pair in _read_pairs(then))
    waiting = [
        named_row(tables, RowOptions.of(dict(zip(fields, each, strict=True)) | {"unit": options.unit}))
        for each in pairs
    ]
    while waiting:
        joining = [n for n, row in enumerate(waiting) if (row.base in words) != (row.collocate in words)]
        if not joining:
            raise UserError("Each further pair must join one new word to the collocation's other words.")
        row = waiting.pop(joining[0])
        known, new = (row.base, row.collocate) if row.base in words else (row.collocate, row.base)
        column = int(row.cell[0, COLUMN]) & ~1 | (known != row.base and not row.type.symmetric)
        steps.append(Step(words.index(known), column, new))
        words.append(new)
        rows.append(row)
    return FoundChain(Chain(headword, words[0], tuple(steps)), rows)
