"""A number per word, worked out when the word is first met, since a vocabulary can hold millions."""

from collections.abc import Callable

import numpy as np

from corpora.base.arrays import Array, run_starts
from corpora.store.vocabulary import Vocabulary


class WordTable:
    """Threads that meet a word at once write the same number, so they need no lock."""

    def __init__(self, vocabulary: Vocabulary, of_spelling: Callable[[str], int]) -> None:
        self._vocabulary, self._of_spelling = vocabulary, of_spelling
        self._known = np.zeros(len(vocabulary), np.int32)  # the number plus one

    def at(self, words: Array) -> Array:
        numbers = self._known.take(words)
        if not numbers.all():
            new = np.sort(words[numbers == 0])
            new = new.take(run_starts(new))
            self._known[new] = [self._of_spelling(spelling) + 1 for spelling in self._vocabulary.keys(new)]
            numbers = self._known.take(words)
        return numbers.astype(np.int64) - 1
