"""The way that one match took, for marking it in a drawn tree."""

import numpy as np

from collocations.grammar import syntax
from collocations.grammar.block import Block
from collocations.grammar.compiler import Compiler
from collocations.grammar.rows import Rows, joined
from collocations.grammar.walk import Walk

Trails = dict[int, tuple[int, ...]]  # the shortest known way to each token


def shortest_trail(
    compiler: Compiler, path: syntax.Path, block: Block, base: int, collocate: int
) -> list[int]:
    walk = Walk(block, 0, block.size, anchored=False)

    def reached(part: syntax.Path, sources: list[int]) -> list[int]:
        rows = Rows(np.full(len(sources), base), np.array(sources, np.int64))
        return joined([walk.rows(front) for front in compiler.step(part).follow(walk, rows)]).current.tolist()

    def follow(part: syntax.Path, trails: Trails) -> Trails:
        if not trails:
            return trails
        match part:
            case syntax.Chain():
                for inner in part.parts:
                    trails = follow(inner, trails)
                return trails
            case syntax.Either():
                return _shortest([follow(inner, trails) for inner in part.paths])
            case syntax.Repeat():
                rounds = [trails]
                for _ in range(part.most):
                    rounds.append(follow(part.path, rounds[-1]))
                return _shortest(rounds[part.least :])
            case syntax.Edge() | syntax.Sister() | syntax.Window():
                onward: Trails = {}
                for source in sorted(trails, key=lambda source: len(trails[source])):
                    for target in set(reached(part, [source])) - onward.keys():
                        onward[target] = (*trails[source], target)
                return onward
        return {position: trails[position] for position in reached(part, list(trails))}

    trail = follow(path, {base: (base,)}).get(collocate, ()) if base != collocate else ()
    return (
        [*dict.fromkeys(position for position in trail if position != collocate), collocate] if trail else []
    )


def _shortest(alternatives: list[Trails]) -> Trails:
    best: Trails = {}
    for trails in alternatives:
        best |= {
            end: trail for end, trail in trails.items() if end not in best or len(trail) < len(best[end])
        }
    return best
