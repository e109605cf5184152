"""Which sentences a database counts, and how they fall into blocks and stretches."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from corpora.base.arrays import Array, run_starts
from corpora.store.tokens import Lexicon, TokenIndex, Tokens

STRETCH_TOKENS = 5_000
_BLOCK_TOKENS = 400_000


def stretches(index: TokenIndex) -> tuple[Array, Array]:
    """Each sentence's stretch, and each stretch's text."""
    starts, sizes = index.tokens.sentence_starts, np.diff(index.text_starts)
    in_text = (starts[:-1] - np.repeat(starts[index.text_starts[:-1]], sizes)) // STRETCH_TOKENS
    begins = np.zeros(len(in_text), dtype=bool)
    begins[run_starts(in_text)] = begins[index.text_starts[:-1]] = True
    return np.cumsum(begins, dtype=np.uint32) - 1, index.text_of(np.flatnonzero(begins)).astype(np.uint32)


def blank_entries(lexicon: Lexicon) -> Array | None:
    """Whitespace that came as a token is no word. None if there is none."""
    if not len(lexicon.form) or lexicon.vocabulary.spellings[0].as_py():
        return None
    return lexicon.vocabulary.spelling_id[lexicon.form] == 0


def block_ranges(tokens: Tokens, size: int = 0) -> list[tuple[int, int]]:
    """Runs of sentences with about `size` tokens, or as many as suit the matcher."""
    firsts = np.unique(
        np.searchsorted(tokens.sentence_starts, np.arange(0, len(tokens), size or _BLOCK_TOKENS))
    )
    return [(first, end) for first, end in pairwise([*firsts.tolist(), tokens.sentence_count]) if first < end]


def block(tokens: Tokens, first: int, end: int, chosen: Array | None) -> tuple[Tokens, Array]:
    """The chosen sentences of a run, and their numbers."""
    if chosen is None or chosen[first:end].all():
        return tokens.sentences(first, end), np.arange(first, end)
    sentences = first + np.flatnonzero(chosen[first:end])
    return tokens.take(sentences), sentences


def blocks(tokens: Tokens, chosen: Array | None = None) -> Iterator[tuple[Tokens, Array]]:
    return (block(tokens, first, end, chosen) for first, end in block_ranges(tokens))
