"""What the words in some translations stand for, to judge by a sample of all their uses."""

from dataclasses import dataclass

import numpy as np

from collocations.queries.translations.parallel import Parallel
from collocations.queries.translations.passages import Passages
from corpora.base.arrays import Array, distinct, positions_in, run_starts
from corpora.library.postings import postings

LEAST_PASSAGES = 2
_MOST_WORDS = 16  # that stand out in the translations, and as many that go with those
_LEAST_SURPRISE = 8  # G², which is about p < 0.005
_SAMPLED_USES = 100
_LEAST_DICE = 0.08  # With less, a word of the original explains nothing.


@dataclass(frozen=True)
class Word:
    """Of the translations. The own words are those that were looked up, each in its slot."""

    tag: int
    striking: bool  # whether far more of the translations have it than chance would give
    share: float  # of the translations that have it
    chance: float  # that any translation has it
    rates: list[float]  # per slot: how often the own word has it when it stands without the others
    bound: float  # Of its uses that translate an own word, the share that have them all.
    rivals: Array  # per passage: how well another word of the original explains it, as against the own ones

    @property
    def slot(self) -> int:
        """Of the own word that it translates most often."""
        return self.rates.index(max(self.rates))

    def strength(self, slot: int) -> float:
        """From 0 to 1: how usual a translation of that word it is."""
        excess = self.rates[slot] - min(2.5 * self.chance, self.chance + 0.1)
        return min(excess / 0.15, 1) ** 0.3 if excess >= 0.015 else 0

    def is_specific(self, times: float) -> bool:
        """Whether the own words together bring it about so many times as often as any of them does."""
        return self.share >= times * max(*self.rates, self.chance)


def lexicon_of(
    parallel: Parallel, links: Array, translations: Passages, own: Array, uses: float
) -> dict[int, Word]:
    """`links` are a sample of the `uses` of the `own` words."""
    frequency, size = parallel.back.frequency, translations.size
    found, counts = np.unique(translations.present()[1], return_counts=True)
    chance = -np.expm1(-frequency[found] * (translations.tokens / size / frequency.sum()))
    surprise = 2 * (counts * np.log(counts / (size * chance)) - counts + size * chance)
    surprise *= (counts > 2 * size * chance) & (counts >= max(LEAST_PASSAGES, size / 50))
    best = np.argsort(-surprise, kind="stable")[:_MOST_WORDS]
    if not len(striking := found[best[surprise[best] >= _LEAST_SURPRISE]]):
        return {}
    words = np.append(striking, _companions(translations, striking))
    at, tags = found.searchsorted(words), parallel.there.tables.index.tokens.upos.take(translations.positions)
    originals = Passages(parallel.here, links, translations.every_word)
    facts = zip(
        [int(np.bincount(tags[translations.words == word]).argmax()) for word in words],
        (np.arange(len(words)) < len(striking)).tolist(),
        (counts[at] / size).tolist(),
        chance[at].tolist(),
        *_seen_elsewhere(parallel, originals, own, uses, words),
        strict=True,
    )
    return {word: Word(*each) for word, each in zip(words.tolist(), facts, strict=True)}


def _companions(translations: Passages, words: Array) -> Array:
    """The commonest further words that join one of these again and again, as "faire" does."""
    first, second = translations.words[translations.edges].T
    at = positions_in(np.sort(words), first)
    kept = (at >= 0) & ~np.isin(second, words)
    passage = translations.passage[translations.edges[kept, 0]]
    pairs, counts = np.unique(
        distinct((second[kept] << 8 | at[kept]) << 24 | passage) >> 24, return_counts=True
    )
    order = np.argsort(-counts, kind="stable")
    repeated = pairs[order[counts[order] >= LEAST_PASSAGES]] >> 8
    return np.array([*dict.fromkeys(repeated.tolist())][:_MOST_WORDS], np.int64)


def _seen_elsewhere(
    parallel: Parallel, originals: Passages, own: Array, uses: float, words: Array
) -> tuple[list[list[float]], list[float], Array]:
    """The last three fields of each `Word`, from the originals of some of its uses."""
    (sample, word), frequency, size = (
        _sample(parallel.back, words),
        parallel.back.frequency[words],
        len(words),
    )
    scale = frequency / np.bincount(word, minlength=size).clip(1)
    passage, beside = Passages(parallel.back.there, sample, originals.every_word).present()

    has_own = np.zeros((len(own), len(sample)), bool)
    for slot, each in enumerate(own):
        has_own[slot, passage[beside == each]] = True
    whole = np.bincount(word, has_own.all(axis=0), size)
    met = np.stack([np.bincount(word, each, size) for each in has_own], axis=1)
    several = len(own) > 1
    # In a small sample of a common word's uses, one meeting would count for many.
    apart = (met - several * whole[:, None] - (1 - 1 / scale[:, None]) / 2).clip(0)
    rates = apart * scale[:, None] / (parallel.frequency[own] - several * uses).clip(3)

    # Dice's coefficient with each word of the hits' originals. One meeting may be chance.
    in_passage, context = originals.present()
    column = positions_in(known := distinct(context), beside)
    together = np.bincount((word[passage] * len(known) + column)[column >= 0], minlength=size * len(known))
    together = together.reshape(size, -1)
    dice = 2 * (together - 1) * scale[:, None] / np.add.outer(frequency, parallel.frequency[known])
    is_own = np.isin(known, own)
    claim = np.maximum(
        dice[:, is_own].max(axis=1, initial=_LEAST_DICE), 2 * whole * scale / (frequency + uses)
    )
    rivals, firsts = np.zeros((size, originals.size)), run_starts(in_passage)
    # A common word loses by that measure, though it may be there as often as the own ones are.
    expected = np.outer(frequency / scale, parallel.frequency[known] / len(parallel.links.starts))
    as_often = together >= np.maximum(0.8 * met.max(axis=1, keepdims=True), 3 + 3 * expected)
    others = (np.maximum(dice / claim[:, None], as_often / 2) * ~is_own)[:, known.searchsorted(context)]
    rivals[:, in_passage[firsts]] = np.maximum.reduceat(others, firsts, axis=1)
    return rates.clip(max=1).tolist(), (whole / met.max(axis=1).clip(1)).tolist(), rivals


def _sample(back: Parallel, words: Array) -> tuple[Array, Array]:
    """Links that have each word, from all over the corpus, and for each an index into `words`."""
    index, found = postings(back.here.tables.version_key, "lemma"), []
    for word in words.tolist():
        step = 1 + int(back.frequency[word]) // _SAMPLED_USES
        found.append(np.concatenate([index.positions(lemma)[::step] for lemma in back.here.lemmas(word)]))
    links = back.link_at(np.concatenate(found))
    return links[links >= 0], np.arange(len(words)).repeat(list(map(len, found)))[links >= 0]
