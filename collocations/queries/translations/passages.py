"""The translations of some sentences, and where given words stand together in them."""

from collections import defaultdict
from collections.abc import Collection
from functools import cached_property
from uuid import UUID

import numpy as np
import pyarrow.compute as pc

from collocations.queries.citations.shapes import shapes_of
from collocations.queries.translations.parallel import Side
from corpora.base.arrays import Array, distinct, spans, to_numpy
from corpora.base.word_classes import CONTENT, tagged
from corpora.library.versions import token_index
from corpora.store.cache import derived

# Per passage that has a phrase: its tokens, as indexes into `Passages.positions`.
Places = dict[int, tuple[int, ...]]

_WIDEST_GAP = 4  # tokens from one word to the next, as in "droits de l'homme"


@derived
def _counted(version_key: UUID, every_word: bool) -> Array:
    """Per entry of the lexicon. Taggers take negations, and sometimes hyphens, for content words."""
    lexicon = token_index(version_key).tokens.lexicon
    if every_word:
        return ~tagged(lexicon.upos, "PUNCT", "SYM")
    vocabulary = lexicon.vocabulary
    is_mark = to_numpy(pc.match_substring_regex(vocabulary.spellings, r"^\pP+$")).take(vocabulary.spelling_id)
    counted = tagged(lexicon.upos, *CONTENT) & ~is_mark.take(lexicon.form)
    if shapes := shapes_of(vocabulary.language):
        negations = [word for each in shapes.negation.split() for word in vocabulary.find(each)]
        counted &= ~(np.isin(lexicon.lemma, negations) & tagged(lexicon.upos, "ADV"))
    return counted


class Passages:
    """One side of some links, without the function words unless `every_word` is set."""

    def __init__(self, side: Side, links: Array, every_word: bool = False) -> None:
        self.side, self.size, self.every_word = side, len(links), every_word
        positions, passage = side.tokens(links)
        tokens = side.tables.index.tokens
        kept = _counted(side.tables.version_key, every_word).take(tokens.entry.take(positions))
        # The last part of a hyphenated word stands for all of it.
        hyphenated = np.flatnonzero(kept[1:] & ~side.tables.index.spaced.take(positions[:-1])) + 1
        reach = tokens.lexicon.reach(tokens.entry.take(positions.take(hyphenated)))
        kept[spans(hyphenated - reach, reach)] = False
        self._all, self._kept = positions, kept
        self.positions, self.passage = positions[kept], passage[kept]
        self.words = side.words(self.positions)

    @property
    def tokens(self) -> int:
        return len(self._all)

    def present(self) -> tuple[Array, Array]:
        """Each passage with each of its words once."""
        keys = distinct(self.passage << 32 | self.words)
        return keys >> 32, keys & 0xFFFFFFFF

    @cached_property
    def heads(self) -> Array:
        """Per token, the one that it depends on, or else itself."""
        above = np.arange(len(self._all)) + self.side.tables.index.tokens.head.take(self._all)
        head = above[self._kept]
        # Some schemes make prepositions heads.
        head = np.where(self._kept.take(head), head, above.take(head))
        return np.where(self._kept.take(head), self._kept.cumsum().take(head) - 1, np.arange(len(head)))

    @cached_property
    def edges(self) -> Array:
        """Rows of two tokens, in both orders: one depends on the other, or stands near it. Parsers err."""
        tokens, own = self.side.tables.index.tokens, np.arange(len(self.positions))
        attached = np.stack([own, self.heads])[:, self.heads != own]
        stops = tagged(tokens.upos.take(self._all), "PUNCT", "CCONJ", "SCONJ").cumsum()[self._kept]
        near = np.hstack([np.stack([own[:-step], own[step:]]) for step in (1, 2)])
        apart, parted = (np.diff(each[near], axis=0)[0] for each in (self.positions, stops + self.passage))
        pairs = np.hstack([attached, near[:, (apart <= _WIDEST_GAP) & (parted == 0)]])
        return np.hstack([pairs, pairs[::-1]]).T


class Phrases:
    """Finds phrases that consist of a few chosen words."""

    def __init__(self, passages: Passages, words: Collection[int]) -> None:
        chosen = np.isin(passages.words, list(words))
        tokens = np.flatnonzero(chosen)
        word_of = dict(zip(tokens.tolist(), passages.words[tokens].tolist(), strict=True))
        self._uses: defaultdict[int, list[tuple[int, int]]] = defaultdict(list)
        for token, passage in zip(tokens.tolist(), passages.passage[tokens].tolist(), strict=True):
            self._uses[word_of[token]].append((passage, token))
        self._neighbours: defaultdict[int, dict[int, int]] = defaultdict(dict)
        for token, other in passages.edges[chosen[passages.edges].all(axis=1)].tolist():
            self._neighbours[token][other] = word_of[other]

    def uses(self, word: int) -> list[tuple[int, tuple[int, ...]]]:
        return [(passage, (token,)) for passage, token in self._uses[word]]

    def longer(self, uses: Collection[tuple[int, tuple[int, ...]]]) -> dict[int, Places]:
        """By each word that joins these uses of a phrase."""
        found: defaultdict[int, Places] = defaultdict(dict)
        for passage, tokens in uses:
            for token in tokens:
                for other, word in self._neighbours[token].items():
                    if other not in tokens and passage not in found[word]:
                        found[word][passage] = (*tokens, other)
        return found

    def places(self, words: tuple[int, ...]) -> Places:
        """Each word must join one of those before it."""
        uses = self.uses(words[0])
        for word in words[1:]:
            uses = list(self.longer(uses).get(word, {}).items())
        return dict(reversed(uses))
