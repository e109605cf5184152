"""Finds a sentence to make a rule from."""

import numpy as np

from collocations.counting.selection import block_ranges
from corpora.base.arrays import Array
from corpora.base.errors import UserError
from corpora.base.spelling import shortened
from corpora.store.tokens import Tokens

MOST_WORDS = 4
_HANDY = range(5, 17)  # tokens in a sentence whose tree is easy to take in


def find_sentence(tokens: Tokens, query: str, seed: int) -> int:
    """A sentence that has all words of `query`, as lemmas or as forms. `seed` picks among them."""
    words = query.split()
    if len(words) > MOST_WORDS:
        raise UserError(f"Search for at most {MOST_WORDS} words.")
    vocabulary = tokens.lexicon.vocabulary
    rarest_first = sorted(words, key=lambda word: vocabulary.frequency[:, vocabulary.find(word)].sum())
    masks = [_entries_of(tokens, word) for word in rarest_first]
    random, ranges = np.random.default_rng(seed), block_ranges(tokens)
    for number in random.permutation(len(ranges)):
        first, end = ranges[number]
        sentences, block = np.arange(first, end), tokens.sentences(first, end)
        for mask in masks:
            sentences = sentences[np.unique(block.sentence_of(np.flatnonzero(mask.take(block.entry))))]
            block = tokens.take(sentences)
        if len(sentences):
            lengths = np.diff(block.sentence_starts)
            misfit = np.abs(lengths - lengths.clip(_HANDY.start, _HANDY[-1]))
            # Where few are handy, the next best must get their turn too.
            return int(random.choice(sentences[misfit <= np.sort(misfit)[:8][-1]]))
    raise UserError("No sentence has all these words. Try fewer.")


def _entries_of(tokens: Tokens, word: str) -> Array:
    lexicon = tokens.lexicon
    if not (ids := lexicon.vocabulary.find(word)):
        raise UserError(f"“{shortened(word)}” does not occur in this corpus. Try another word.")
    return np.logical_or(
        *((words >= ids.start) & (words < ids.stop) for words in (lexicon.lemma, lexicon.form))
    )
