"""Turns a condition on labelled tokens, such as 1.tag = 2.tag, into one on the first of them."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, product
from math import prod

from collocations.queries.cql.syntax import (
    MOST_ALTERNATIVES,
    All,
    Alternatives,
    BadQuery,
    Condition,
    Either,
    Not,
    Same,
    Sequence,
)


def with_condition(alternatives: Alternatives, condition: Condition) -> Alternatives:
    """What repeats between the labels gives one sequence for each length, so that distances are fixed."""
    labels, sequences = set(_labels(condition)), list[Sequence]()
    for sequence in alternatives:
        places = {label: _place(sequence, label) for label in sorted(labels)}
        first, last = min(places.values()), max(places.values())
        between = sequence[first + 1 : last + 1]
        counts = [range(item.least, item.most + 1) for item in between]
        if len(sequences) + prod(map(len, counts)) > MOST_ALTERNATIVES:
            raise BadQuery(
                f"The tokens between the labels may repeat in up to {MOST_ALTERNATIVES} ways. "
                "Bound them, as in []{0,10}."
            )
        for times in product(*counts):
            distances = [0, *accumulate(times)]
            placed = _placed(condition, {label: distances[at - first] for label, at in places.items()})
            own = replace(sequence[first], condition=_both(sequence[first].condition, placed))
            fixed = (replace(item, least=n, most=n) for item, n in zip(between, times, strict=True))
            sequences.append((*sequence[:first], own, *fixed, *sequence[last + 1 :]))
    return tuple(sequences)


def _both(one: Condition, other: Condition) -> All:
    """Flat, since any number of conditions may follow."""
    return All((*(one.parts if isinstance(one, All) else (one,)), other))


def _place(sequence: Sequence, label: int) -> int:
    places = [at for at, item in enumerate(sequence) if item.label == label]
    if len(places) != 1 or (sequence[places[0]].least, sequence[places[0]].most) != (1, 1):
        raise BadQuery(
            f"The label {label} must name exactly one token of every hit. "
            f"Put {label}: before one that is neither optional nor repeated."
        )
    return places[0]


def _labels(condition: Condition) -> Iterator[int]:
    if isinstance(condition, Same):
        yield from condition.tokens
    elif isinstance(condition, Not):
        yield from _labels(condition.part)
    elif isinstance(condition, All | Either):
        for part in condition.parts:
            yield from _labels(part)


def _placed(condition: Condition, distances: dict[int, int]) -> Condition:
    if isinstance(condition, Same):
        one, other = condition.tokens
        return replace(condition, tokens=(distances[one], distances[other]))
    if isinstance(condition, Not):
        return Not(_placed(condition.part, distances))
    assert isinstance(condition, All | Either)
    return replace(condition, parts=tuple(_placed(part, distances) for part in condition.parts))
