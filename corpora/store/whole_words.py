"""Written words that a treebank divides into several tokens: "du", 読んだ, بالنسبة."""

import tomllib
from functools import cache
from importlib.resources import files

import numpy as np

from corpora.base.arrays import Array
from corpora.base.tags import UPOS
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

    def tagged(entries: Array, name: str) -> Array:
        return np.isin(UPOS, parts.get(name, ())).take(lexicon.upos.take(entries))

    def affix(entries: Array, name: str) -> Array:
        starts = tuple(parts.get(name, ()))
        return np.array([tag.startswith(starts) for tag in lexicon.xpos_names]).take(
            lexicon.xpos.take(entries)
        )

    endings = [word for ending in parts.get("endings", ()) for word in lexicon.vocabulary.find(ending)]
    joined = tagged(one, "first") & (tagged(other, "second") | np.isin(lexicon.form.take(other), endings))
    joined |= affix(one, "prefixes") | affix(other, "suffixes")
    begins_sentence = tokens.sentence_starts.take(tokens.sentence_of(positions)) == positions
    return joined & ~index.spaced.take(positions - 1) & ~begins_sentence


@cache
def _parts(language: str) -> dict[str, list[str]]:
    tables = tomllib.loads(files(__package__).joinpath("whole_words.toml").read_text("utf-8"))
    return next((parts for codes, parts in tables.items() if language in codes.split()), {})
