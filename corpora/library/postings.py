"""Where each word stands in a corpus, and in how many texts."""

from dataclasses import dataclass
from uuid import UUID

import numpy as np

from corpora.base.arrays import Array, offsets, run_starts, spans
from corpora.base.parallel import in_threads
from corpora.library.versions import token_index
from corpora.store.cache import stored
from corpora.store.cache_folders import allocate
from corpora.store.indexing import Allocate
from corpora.store.tokens import TokenIndex
from corpora.store.vocabulary import UNITS, Unit

_BLOCK_TOKENS = 1 << 19


@dataclass(frozen=True)
class Postings:
    """The words of one unit, in all texts of a version."""

    starts: Array  # per word, into `all_positions`, and one past the end
    all_positions: Array  # uint32, by word and then ascending
    texts: Array  # per word, its number of texts
    sentence_ends: Array  # one bit per token, set where a sentence ends
    sentences_before: Array  # per 64 tokens

    def positions(self, word: int) -> Array:
        """Ascending, as uint32. Nothing is read or copied until it is used."""
        return self.all_positions[self.starts[word] : self.starts[word + 1]]

    def frequency(self, words: Array) -> Array:
        return self.starts[words + 1] - self.starts[words]

    def positions_of_any(self, words: Array) -> Array:
        if len(words) == 1:
            return self.positions(words[0])
        if 0 < len(words) < 100:
            return np.sort(np.concatenate([self.positions(word) for word in words]), kind="stable")
        return np.sort(self.all_positions[spans(self.starts[words], self.frequency(words))])

    def sentences(self, word: int) -> Array:
        """Ascending, each once."""
        sentences = self.sentence_of(self.positions(word))
        return sentences[run_starts(sentences)]

    def sentence_of(self, positions: Array) -> Array:
        """As `Tokens.sentence_of`, in constant time per position."""
        group = (positions >> 6).astype(np.intp)
        earlier = (np.uint64(1) << (positions & 63).astype(np.uint64)) - np.uint64(1)
        return self.sentences_before.take(group) + np.bitwise_count(self.sentence_ends.take(group) & earlier)


@stored("postings", format=1)
def postings(version_key: UUID, unit: Unit) -> Postings:
    return build_postings(token_index(version_key), unit, allocate)


def build_postings(index: TokenIndex, unit: Unit, allocate: Allocate, block: int = _BLOCK_TOKENS) -> Postings:
    """A counting sort, one block of tokens at a time."""
    tokens = index.tokens
    words = tokens.lexicon.words(unit).astype(np.uint64) << np.uint64(32)
    text_bounds = tokens.sentence_starts[index.text_starts]
    starts = offsets(tokens.lexicon.vocabulary.frequency[UNITS.index(unit)])
    positions = allocate("all_positions", np.uint32, len(tokens))

    def sort_block(first: int) -> tuple[Array, ...]:
        keys = words.take(tokens.entry[first : first + block])
        keys |= np.arange(len(keys), dtype=np.uint64)
        keys.sort()
        word, local = (keys >> np.uint64(32)).view(np.int64), keys.astype(np.uint32)
        runs = run_starts(word)
        sizes = np.diff(text_bounds.clip(first, first + len(keys)))
        text = np.arange(len(sizes), dtype=np.int32).repeat(sizes).take(local)
        changes = np.append(True, text[1:] != text[:-1])
        changes[runs] = True
        lengths = np.diff(runs, append=len(keys))
        texts = np.add.reduceat(changes, runs, dtype=np.int32)
        return word[runs], lengths, local + np.uint32(first), texts, text[runs], text[runs + lengths - 1]

    filled, texts = starts[:-1].copy(), np.zeros(len(starts) - 1, np.int32)
    last_text = np.full(len(texts), -1, np.int32)
    for word, lengths, found, in_texts, first, last in in_threads(sort_block, range(0, len(tokens), block)):
        positions[spans(filled[word], lengths)] = found
        filled[word] += lengths
        texts[word] += in_texts - (last_text[word] == first)
        last_text[word] = last

    ends, bits = tokens.sentence_starts[1:] - 1, np.zeros(len(tokens) // 64 + 1, np.uint64)
    np.add.at(bits, ends >> 6, np.uint64(1) << (ends & 63).astype(np.uint64))
    return Postings(starts, positions, texts, bits, offsets(np.bitwise_count(bits))[:-1])
