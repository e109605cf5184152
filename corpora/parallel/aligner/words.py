"""What the words say: each word of a link should have a counterpart on its other side."""

import re
import tempfile
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import numpy as np
from scipy import sparse

from corpora.base.arrays import Array, offsets, spans

if TYPE_CHECKING:
    from corpora.parsers.encoder import Encoder

# Where a script has no spaces, each character counts.
_WORD = re.compile(r"[\u3040-\u9fff]|\d+|[^\W\d\u3040-\u9fff]+|[?!:;(%§]")
_ACCENTS = re.compile("[\u0300-\u036f]")
_STEM = 5
_MOST_WORDS = 200  # of a sentence
_MOST_LINKS_STUDIED = 10_000
_DIMENSIONS = 256
_SLAB = 256  # sentences
_SAMPLE = 2000  # pieces of words
_TRANSLATED = 0.6  # the share of words that have a counterpart
_LEAST_AFFINITY = 0.001  # With it, a word without any known counterpart says nothing.
_LEAST_ASSOCIATION = 0.1
_TEMPERATURE = 0.06  # A cosine that is so much higher makes a counterpart e times as likely.


class Words(ABC):
    """A word is taken to come either from some word on the other side, or from the language at large."""

    bounds: list[Array]  # for each text: each sentence's first word, and one past the end
    usual: list[Array]  # for each text: each word's mean affinity with all words of the other
    gists: list[Array]  # for each text: a vector for each sentence
    weight: float  # below 1, since the words of a sentence are not independent
    by_luck: float = 0  # what a word may add to a link between unrelated passages

    @abstractmethod
    def affinity(self, words: slice, other_words: slice) -> Array: ...

    def in_links(self, links: Array) -> Array:
        """How many words each has on a side."""
        return (np.diff(self.bounds[0][links[:, :2]]) + np.diff(self.bounds[1][links[:, 2:]]))[:, 0] / 2

    def scores(self, shapes: Array, rows: Array, columns: Array) -> Array:
        """By shape, row and column: how much likelier the words are in a translation than by chance."""
        longest = shapes.max()
        cuts = [
            bounds[np.maximum(np.arange(ends[0] - longest, ends[-1] + 1), 0)]
            for bounds, ends in zip(self.bounds, (rows, columns), strict=True)
        ]
        words = [slice(each[0], each[-1]) for each in cuts]
        affinity, found = self.affinity(*words), []
        for side, matrix in enumerate((affinity, affinity.T)):
            own, others = cuts[side] - cuts[side][0], cuts[1 - side] - cuts[1 - side][0]
            # For each word, the running sum over the other text's sentences.
            ratios = matrix @ _before(others).T / self.usual[side][words[side], None]
            before, sums = _before(own), {}
            for count in range(1, longest + 1):
                sizes = np.maximum(_last(others, count, longest), 1).astype(np.float32)
                mean = np.maximum(_last(ratios, count, longest), 0) / sizes
                sums[count] = (before @ np.log1p(_TRANSLATED * (mean - 1))).T
            found.append(np.stack([_last(sums[shape[1 - side]], shape[side], longest) for shape in shapes]))
        return self.weight * (found[0].transpose(0, 2, 1) + found[1]) / 2


def _before(cuts: Array) -> Array:
    """For each cut, which words stand before it. Multiplying by this gives running sums."""
    return (np.arange(cuts[-1]) < cuts[:, None]).astype(np.float32)


def _last(running: Array, count: int, margin: int) -> Array:
    """From running sums, the sums of the last `count` terms. The first `margin` only lead up to them."""
    return running[..., margin:] - running[..., margin - count : -count]


class SharedWords(Words):
    """Names, numbers and words that begin alike; and later, words that turn up in the same links."""

    weight = 0.5

    def __init__(self, texts: Sequence[Sequence[str]]) -> None:
        stems = {"": 0}  # No table may be empty.
        self._stems, self.bounds = [], []
        for text in texts:
            sentences = [[stems.setdefault(stem, len(stems)) for stem in _stems_of(each)] for each in text]
            self._stems.append(np.array([stem for each in sentences for stem in each], np.int32))
            self.bounds.append(offsets(np.array([len(each) for each in sentences])))
        self._size = len(stems)
        self._counts = [np.bincount(each, minlength=self._size) for each in self._stems]
        # A short word that both languages have is seldom the same word.
        telling = np.array(
            [len(stem) > 2 or not stem.isalpha() or not stem.isascii() for stem in stems], bool
        )
        rarer, commoner = np.sort(self._counts, axis=0)
        self._same = telling * rarer / commoner.clip(1)
        self._relate(sparse.diags_array(self._same))
        # The gist of a sentence is its shared words, the rare ones above all, folded into few dimensions.
        weights = self._same * np.log(sum(map(len, texts)) / commoner.clip(1)).clip(0)
        signs = np.random.default_rng(0).choice([-1, 1], self._size)
        places = np.arange(self._size), np.arange(self._size) % _DIMENSIONS
        folding = sparse.csr_array((weights * signs, places), (self._size, _DIMENSIONS), np.float32)
        self.gists = [(self._bags(side) @ folding).toarray() for side in (0, 1)]

    def _bags(self, side: int) -> sparse.csr_array:
        stems, bounds = self._stems[side], self.bounds[side]
        parts = np.ones(len(stems), np.float32), stems, bounds
        return sparse.csr_array(parts, (len(bounds) - 1, self._size), copy=True)

    def _relate(self, table: sparse.sparray) -> None:
        self._table = sparse.csr_array(table, dtype=np.float32)
        self.usual = [
            (way @ (counts / max(1, counts.sum())) + _LEAST_AFFINITY).astype(np.float32)[stems]
            for way, counts, stems in zip((table, table.T), self._counts[::-1], self._stems, strict=True)
        ]

    def affinity(self, words: slice, other_words: slice) -> Array:
        return self._table[self._stems[0][words]][:, self._stems[1][other_words]].toarray() + _LEAST_AFFINITY

    def learn(self, links: Array) -> None:
        """`links` are rows of a start and an end in each text."""
        links, present = links[:: len(links) // _MOST_LINKS_STUDIED + 1], []
        for side, (stems, bounds) in enumerate(zip(self._stems, self.bounds, strict=True)):
            starts, ends = bounds[links[:, 2 * side]], bounds[links[:, 2 * side + 1]]
            places = np.repeat(np.arange(len(links)), ends - starts), stems[spans(starts, ends - starts)]
            present.append(
                sparse.csr_array((np.ones(len(places[0])), places), (len(links), self._size)).sign()
            )
        both = (present[0].T @ present[1]).tocoo()
        one, other = present[0].sum(axis=0)[both.row], present[1].sum(axis=0)[both.col]
        # One meeting is taken off, or each link would vouch for itself.
        beyond_chance = (both.data - 1 - one * other / max(1, len(links))).clip(0)
        strength = beyond_chance**2 / (one * other)
        kept = strength > _LEAST_ASSOCIATION
        learned = sparse.csr_array((strength[kept], (both.row[kept], both.col[kept])), both.shape)
        self._relate(learned.maximum(sparse.diags_array(self._same)))


def _stems_of(sentence: str) -> list[str]:
    plain = _ACCENTS.sub("", unicodedata.normalize("NFKD", sentence.casefold()))
    return [word[:_STEM] for word in _WORD.findall(plain)[:_MOST_WORDS]]


class EncodedWords(Words):
    """Pieces of words that the encoder finds to mean the same, each in its sentence."""

    weight, by_luck = 0.5, 0.55

    def __init__(
        self, texts: Sequence[Sequence[str]], encoder: "Encoder", progress: Callable[[float], None]
    ) -> None:
        self._vectors, self.bounds, self.gists = [], [], []
        for side, text in enumerate(texts):
            counts, gists = [], []
            with tempfile.TemporaryFile() as file:  # They take 30 kB a sentence.
                for first in range(0, len(text), _SLAB):
                    progress((side + first / len(text)) / 2)
                    for pieces in encoder.encode_pieces(text[first : first + _SLAB]):
                        vectors = unit(pieces)
                        file.write(vectors.astype(np.float16).tobytes())
                        counts.append(len(vectors))
                        gists.append(vectors.sum(axis=0))
                file.flush()
                self._vectors.append(np.memmap(file, np.float16, "r", shape=(sum(counts), len(gists[0]))))
            self.bounds.append(offsets(np.array(counts)))
            self.gists.append(np.stack(gists))
        self.usual = []
        for own, others in (self._vectors, self._vectors[::-1]):
            sample = others[:: len(others) // _SAMPLE + 1]
            slabs = (own[first : first + _SAMPLE] for first in range(0, len(own), _SAMPLE))
            self.usual.append(np.concatenate([_affinity(slab, sample).mean(axis=1) for slab in slabs]))

    def affinity(self, words: slice, other_words: slice) -> Array:
        return _affinity(self._vectors[0][words], self._vectors[1][other_words])


def _affinity(vectors: Array, others: Array) -> Array:
    return np.exp(vectors.astype(np.float32) @ others.astype(np.float32).T / _TEMPERATURE)


def unit(vectors: Array) -> Array:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-6)
