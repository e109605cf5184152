"""The words around hits. A span ends with its sentence, and punctuation takes no place in it."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from collocations.queries.concordance.options import HitOptions
from collocations.queries.hits.hits import Hits, HitSet, HitsWithin, KnownHits
from corpora.base.arrays import Array, run_starts, spans
from corpora.base.tags import UPOS
from corpora.library.postings import Postings, postings
from corpora.store.tokens import Tokens
from corpora.store.vocabulary import Unit

PUNCT = UPOS.index("PUNCT")
_HITS_AT_ONCE = 30_000


class Surroundings:
    """The sentences of some hits, each once."""

    def __init__(self, whole: Tokens, hits: Hits, sentence: Array, phrases: bool, unit: Unit) -> None:
        self.hits, firsts = hits, run_starts(sentence)
        tokens = whole.take(sentence[firsts])
        self.bounds = tokens.sentence_starts
        self.words = whole.lexicon.words(unit).take(tokens.entry)
        self.is_word = tokens.upos != PUNCT
        self.sentence = np.arange(len(firsts)).repeat(np.diff(firsts, append=len(hits)))  # per hit
        shift = self.bounds[self.sentence] - whole.sentence_starts[sentence]
        # Each word of a collocation has a span of its own.
        if phrases or hits.base is hits.collocate:
            self._nodes = [(hits.first + shift, hits.last + shift)]
        else:
            self._nodes = [(at + shift, at + shift) for at in hits.tokens]
        self.is_node = np.zeros(len(tokens), bool)
        for start, end in self._nodes:
            self.is_node[spans(start, end - start + 1)] = True

    @cached_property
    def word_positions(self) -> Array:
        return np.flatnonzero(self.is_word)

    def windows(self, left: int, right: int) -> Iterator[tuple[Array, Array]]:
        """Per hit, the start and the end of a window, as indexes into `word_positions`."""
        before = np.append(0, self.is_word.cumsum(dtype=np.int32))
        low, high = before[self.bounds[self.sentence]], before[self.bounds[self.sentence + 1]]
        for first, last in self._nodes:
            yield np.maximum(before[first] - left, low), np.minimum(before[last + 1] + right, high)

    def in_spans(self, left: int, right: int) -> Array:
        """The words in the merged windows, without the hits' own."""
        inside = np.zeros(len(self.word_positions), bool)
        for start, end in self.windows(left, right):
            inside[spans(start, end - start)] = True
        positions = self.word_positions[inside]
        return self.words[positions[~self.is_node[positions]]]


def surroundings(found: HitSet, unit: Unit) -> Iterator[Surroundings]:
    """In parts of bounded size, which share no sentence."""
    index: Postings = postings(found.tables.version_key, unit)
    hits, tokens, at = found.all, found.tables.index.tokens, 0
    while at < len(hits):
        last = index.sentence_of(hits.base[at : at + _HITS_AT_ONCE][-1:])
        part = hits[at : int(found.before(tokens.sentence_starts[last + 1])[0])]
        yield Surroundings(tokens, part, index.sentence_of(part.base), found.phrases, unit)
        at += len(part)


def hits_near(found: HitSet, word: int, options: HitOptions) -> HitSet:
    tables = found.tables
    sentences = postings(tables.version_key, options.unit).sentences(word)
    starts = tables.index.tokens.sentence_starts
    together = HitsWithin(found, starts[sentences], starts[sentences + 1])
    if options.span == "sentence":
        return together
    parts = []
    for around in surroundings(together, options.unit):
        before = np.append(0, ((around.words == word) & ~around.is_node)[around.word_positions].cumsum())
        counts = sum(
            before[end] - before[start] for start, end in around.windows(options.left, options.right)
        )
        parts.append(around.hits[np.flatnonzero(counts)])
    return KnownHits(tables, Hits.joined(parts), phrases=found.phrases)
