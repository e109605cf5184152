"""Written words that a treebank divides into several tokens: "du", 読んだ, بالنسبة."""

from functools import cache

import numpy as np

from corpora.base.arrays import Array
from corpora.base.facts import facts_in
from corpora.base.word_classes import tagged
from corpora.store.tokens import TokenIndex

_MOST_PARTS = 6  # on either side


def cut_off(index: TokenIndex, positions: Array) -> Array:
    """Rows of how many words before and after each share its multiword token."""
    starts = index.multiword.start
    if not len(starts):
        return np.zeros((2, len(positions)), np.int64)
    last = starts.searchsorted(positions.astype(starts.dtype), "right") - 1
    before = positions - starts.take(last)
    sides = np.stack([before, index.multiword.length.take(last) - before - 1])
    return sides * (sides >= 0).all(axis=0)


def rest_of_word(index: TokenIndex, positions: Array) -> Array:
    """Rows of how many tokens before and after each belong to the same written word."""
    sides = cut_off(index, positions)
    if parts := _parts(index.tokens.lexicon.vocabulary.language):
        for side, step in zip(sides, (-1, 1), strict=True):
            growing = np.arange(len(positions))
            for _ in range(_MOST_PARTS):
                edge = positions[growing] + step * side[growing]
                growing = growing[_continues(index, edge + (step > 0), parts)]
                side[growing] += 1
    return sides


def _continues(index: TokenIndex, positions: Array, parts: dict[str, list[str]]) -> Array:
    """Whether each token goes on with the word of the one before it."""
    tokens, lexicon = index.tokens, index.tokens.lexicon
    one, other = tokens.entry.take(positions - 1), tokens.entry.take(positions, mode="clip")

    def has_tag(entries: Array, name: str) -> Array:
        return tagged(lexicon.upos.take(entries), *parts.get(name, ()))

    def affix(entries: Array, name: str) -> Array:
        starts = tuple(parts.get(name, ()))
        return np.array([tag.startswith(starts) for tag in lexicon.xpos_names]).take(
            lexicon.xpos.take(entries)
        )

    endings = [word for ending in parts.get("endings", ()) for word in lexicon.vocabulary.find(ending)]
    joined = has_tag(one, "first") & (has_tag(other, "second") | np.isin(lexicon.form.take(other), endings))
    joined |= affix(one, "prefixes") | affix(other, "suffixes")
    begins_sentence = tokens.sentence_starts.take(tokens.sentence_of(positions)) == positions
    return joined & ~index.spaced.take(positions - 1) & ~begins_sentence


@cache
def _parts(language: str) -> dict[str, list[str]]:
    tables = facts_in(__package__, "whole_words.toml")
    return next((parts for codes, parts in tables.items() if language in codes.split()), {})
