"""Sentences that stand in a corpus more than once, such as boilerplate."""

import numpy as np

from corpora.base.arrays import Array
from corpora.store.tokens import Lexicon, Tokens

_SENTENCES_AT_ONCE = 50_000


def spelling_hashes(lexicon: Lexicon) -> Array:
    """Per entry, a random number for its form."""
    vocabulary, random = lexicon.vocabulary, np.random.default_rng(0)
    spelling = random.integers(1 << 64, size=len(vocabulary.spellings), dtype=np.uint64)
    return spelling[vocabulary.spelling_id[lexicon.form]]


def sentence_hashes(tokens: Tokens) -> Array:
    """Equal for sentences with the same forms in the same order, whatever their case and annotation."""
    by_entry, random = spelling_hashes(tokens.lexicon), np.random.default_rng(1)
    by_position = random.integers(1 << 64, size=1 << 15, dtype=np.uint64) | np.uint64(1)
    hashes = [np.zeros(0, np.uint64)]
    for first in range(0, tokens.sentence_count, _SENTENCES_AT_ONCE):
        some = tokens.sentences(first, first + _SENTENCES_AT_ONCE)
        starts = some.sentence_starts
        position = np.arange(len(some)) - np.repeat(starts[:-1], np.diff(starts))
        hashes.append(
            np.add.reduceat(by_entry[some.entry] * by_position.take(position, mode="wrap"), starts[:-1])
        )
    return np.concatenate(hashes)


def without_repeats(tokens: Tokens, chosen: Array) -> Array:
    """Of the chosen sentences that say the same, the first."""
    sentences = np.flatnonzero(chosen)
    _, firsts = np.unique(sentence_hashes(tokens)[sentences], return_index=True)
    kept = np.zeros(len(chosen), dtype=bool)
    kept[sentences[firsts]] = True
    return kept
