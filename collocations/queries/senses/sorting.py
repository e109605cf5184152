"""Gives every use of a headword a sense, round what the team has fixed."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from hashlib import blake2b
from typing import Any, NamedTuple, cast

import numpy as np
import orjson

from collocations.counting.blocks import Cells, sides
from collocations.counting.columns import PairRole
from collocations.queries.senses.clustering import FEWEST_USES, divide
from collocations.queries.senses.contexts import anchors, distinct_uses, heads_of, kept
from collocations.queries.senses.guessing import drawn_by_fixed, guess
from collocations.queries.senses.samples import stored_sample
from collocations.queries.senses.vectors import topics, unit_rows
from collocations.queries.words.counted_rows import Linked
from collocations.queries.words.headword import Headword
from corpora.base.arrays import Array, positions_in
from corpora.base.errors import UserError
from corpora.base.tags import UPOS

_MOST_FIXED = 100  # uses per sense that the guesses learn from
_MOST_SPLIT, _FEWEST_SPLIT = 600, 4


class Collocate(NamedTuple):
    """In lower case. Without a type, it is meant in any column."""

    word: str
    pos: str
    type: str = ""
    role: str = "base"
    preposition: str = ""


@dataclass(frozen=True)
class Sense:
    """Uses go by their anchors, and words by their spelling, so it outlives any rebuild."""

    seeds: tuple[int, ...] = ()  # the uses that were proposed for it
    collocates: tuple[Collocate, ...] = ()  # fixed by the team
    sentences: tuple[int, ...] = ()  # likewise

    def __or__(self, other: "Sense") -> "Sense":
        pairs = zip(vars(self).values(), vars(other).values(), strict=True)
        return Sense(*(tuple(dict.fromkeys(own + others)) for own, others in pairs))

    def as_json(self) -> dict[str, list[Any]]:
        collocates = [list(each) for each in self.collocates]
        return {"seeds": list(self.seeds), "collocates": collocates, "sentences": list(self.sentences)}

    @classmethod
    def of(cls, json: dict[str, list[Any]]) -> "Sense":
        collocates = tuple(Collocate(*each) for each in json["collocates"])
        return cls(tuple(json["seeds"]), collocates, tuple(json["sentences"]))


def sort_uses(headword: Headword, senses: Sequence[Sense]) -> Array:
    """For each of its `occurrences`, an index into `senses`."""
    digest = blake2b(orjson.dumps([each.as_json() for each in senses]), digest_size=16).digest()
    return kept(headword, digest, partial(_sorted, headword, senses))


def senses_at(headword: Headword, senses: Sequence[Sense], positions: Array) -> Array:
    """-1 for a token that belongs to no use."""
    return np.append(sort_uses(headword, senses), -1)[_uses_at(headword, positions)]


def anchors_at(headword: Headword, positions: Array) -> list[int]:
    """Of the uses that these tokens belong to."""
    uses = _uses_at(headword, positions)
    return anchors(headword)[uses[uses >= 0]].tolist()


def counts_by_sense(headword: Headword, senses: Sequence[Sense], cells: Cells) -> Array:
    """For each of these rows of its sketch, its hits in each sense."""
    hits, cell = headword.hits(cells)
    sense = senses_at(headword, senses, hits[np.arange(len(hits)), sides(cells)[cell]])
    counts = np.bincount((cell * len(senses) + sense)[sense >= 0], minlength=len(cells) * len(senses))
    return counts.reshape(len(cells), len(senses))


def split(headword: Headword, senses: Sequence[Sense], number: int) -> tuple[Sense, Sense]:
    """The larger comes first. What the team has fixed goes where most of its uses do."""
    own = sort_uses(headword, senses) == number
    seeds, firsts = np.unique(anchors(headword)[own], return_index=True)
    if len(seeds) < _FEWEST_SPLIT:
        raise UserError("This sense has too few uses to be split. Move single sentences instead.")
    sample = stored_sample(headword)
    sampled = np.isin(sample.anchors, seeds) if sample else np.zeros(0, bool)
    if sample and sampled.sum() >= FEWEST_USES:
        seeds, vectors = sample.anchors[sampled], sample.vectors[sampled].astype(np.float32)
    else:
        seeds, heads = seeds[:_MOST_SPLIT], heads_of(headword)[own][firsts[:_MOST_SPLIT]]
        vectors = topics(headword, heads)
        vectors = unit_rows(vectors - vectors.mean(axis=0))
    half = divide(vectors, 2)
    halves = [Sense(tuple(seeds[half == each].tolist())) for each in (0, 1)]
    halves.sort(key=lambda each: -len(each.seeds))
    side, whole = _sorted(headword, halves), senses[number]
    fixed = [Sense(collocates=(each,)) for each in whole.collocates]
    fixed += [Sense(sentences=(each,)) for each in whole.sentences]
    for each, uses in zip(fixed, (_fixed(headword, fixed) & own[:, None]).T, strict=True):
        halves[int(2 * side[uses].sum() > uses.sum())] |= each
    return halves[0], halves[1]


def _uses_at(headword: Headword, positions: Array) -> Array:
    tokens = headword.occurrences.reshape(-1)
    order = np.argsort(tokens, kind="stable")
    return np.append(order // headword.length, -1)[positions_in(tokens[order], np.asarray(positions))]


def _among(values: Array, lists: Sequence[Sequence[int]]) -> Array:
    found = np.zeros((len(values), len(lists)), bool)
    for number, each in enumerate(lists):
        found[:, number] = np.isin(values, each)
    return found


def _fixed(headword: Headword, senses: Sequence[Sense]) -> Array:
    """Per use and sense, whether the team has put it there. A sentence counts for more than a collocate."""
    by_sentence = _among(anchors(headword), [each.sentences for each in senses])
    if not any(each.collocates for each in senses):
        return by_sentence
    tables, by_collocate = headword.tables, np.zeros_like(by_sentence)
    linked = Linked.of(tables, headword.occurrences, headword.unit)
    for number, sense in enumerate(senses):
        for word, pos, key, role, preposition in sense.collocates:
            spelled = np.array(tables.vocabulary.find(word), np.int64)
            tagged = spelled[np.array(UPOS)[tables.vocabulary.tag[spelled]] == pos]
            meant = np.flatnonzero(np.isin(linked.word, tagged))
            if key:
                column = tables.column_named.get((key, cast(PairRole, role), preposition or None))
                meant = meant[linked.column[meant] == (column.number if column else -1)]
            by_collocate[linked.occurrence[meant], number] = True
    return np.where(by_sentence.any(axis=1, keepdims=True), by_sentence, by_collocate)


def _sorted(headword: Headword, senses: Sequence[Sense]) -> Array:
    if len(senses) < 2:
        return np.zeros(headword.uses, np.int16)
    heads, own = heads_of(headword), anchors(headword)
    fixed, seeded = _fixed(headword, senses), _among(own, [each.seeds for each in senses])
    is_fixed, known = fixed.sum(axis=1) > 0, _known(headword, fixed, seeded)
    answers = np.where(is_fixed[:, None], fixed, seeded)
    known = known[answers[known].sum(axis=1) == 1]
    if not len(known):
        return fixed.argmax(axis=1).astype(np.int16)
    taught = drawn_by_fixed(headword, heads[known], answers[known], is_fixed[known])
    score = guess(headword, heads[known], taught, heads)
    teacher = positions_in(own[known], own)
    score[teacher >= 0] = taught[teacher[teacher >= 0]]
    allowed = np.where(is_fixed[:, None], fixed, answers.any(axis=0))
    return np.where(allowed, score, -np.inf).argmax(axis=1).astype(np.int16)


def _known(headword: Headword, fixed: Array, seeded: Array) -> Array:
    """The uses to learn from, by their anchors: the seeds, and some of those fixed in each sense."""
    uses = distinct_uses(headword)[1]
    fixed = fixed[uses]
    return uses[seeded[uses].any(axis=1) | (fixed & (fixed.cumsum(axis=0) <= _MOST_FIXED)).any(axis=1)]
