"""Each token's patterns, kept per segment, and how often the common words have each."""

from dataclasses import dataclass
from uuid import UUID

import numpy as np

from collocations.counting.columns import sample_of
from collocations.databases.token_links import SampleName, SegmentLinks, VersionLinks, store_links
from collocations.grammar import Matches
from collocations.grammar.catalogue import pattern_grammar
from corpora.base.arrays import Array, run_starts, spans
from corpora.base.parallel import in_threads
from corpora.base.tags import UPOS
from corpora.library.postings import postings
from corpora.library.versions import layout, token_index
from corpora.models import Version
from corpora.store.cache import derived, stored
from corpora.store.layout import Segment
from corpora.store.tokens import Tokens
from corpora.store.vocabulary import UNITS, Unit

# Patterns that may be a pair's habit.
FEATURES = ("plural", "passive", "negated", "reflexive")
_UNMARKED = ("plural", "passive")  # by any other word
_COMMON = 500  # With fewer tokens in a segment, a word's patterns are counted when asked for.
_TOKENS_AT_ONCE = 1 << 20


@derived
def notation_of(version_key: UUID) -> tuple[str, str]:
    """The corpus's scheme and language. Later texts may change the scheme, and an old segment's patterns."""
    return Version.objects.values_list("corpus__scheme", "corpus__language").get(key=version_key)


@dataclass(frozen=True)
class _SegmentPatterns:
    """A pattern is a sample of its links, which lead to the word that marks it, or nowhere."""

    links: SegmentLinks
    by_tag: Array  # per tag and pattern, the number of matches
    keys: Array  # ascending: (a common word × 2 + its unit) << 32 | a pattern
    counts: Array

    def count(self, positions: Array) -> Array:
        return np.bincount(sample_of(self.links.of(positions).column), minlength=len(self.links.types))


def _once_each(tokens: Tokens, found: Matches) -> tuple[Array, int, Array, Array]:
    """A token counts once for a pattern, however many words mark it."""
    split = np.zeros(len(found), np.int64) if found.split is None else found.split.astype(np.int64)
    pairs = found.base << 32 | split
    order = pairs.argsort(kind="stable")
    rows = order.take(run_starts(pairs.take(order)))
    offset = (found.collocate - found.base).take(rows)
    offset *= (abs(offset) < 128) & (found.type.key not in _UNMARKED)
    return found.base.take(rows), 0, split.take(rows), offset


def _by_tag(tokens: Tokens, positions: Array, pattern: Array, size: int) -> Array:
    cells = tokens.upos.take(positions).astype(np.int64) * size + pattern
    return np.bincount(cells, minlength=len(UPOS) * size).reshape(len(UPOS), size)


@stored("patterns", format=3)
def segment_patterns(segment_key: UUID, scheme: str, language: str) -> _SegmentPatterns:
    tokens = token_index(segment_key).tokens
    links = store_links("links.", tokens, pattern_grammar(scheme, language), _once_each)
    size, is_common = len(links.types), tokens.lexicon.vocabulary.frequency >= _COMMON

    def count(first: int) -> tuple[Array, Array, Array]:
        positions, code = links.lists.between(first, min(first + _TOKENS_AT_ONCE, len(tokens)))
        pattern, entry, keys = sample_of(links.column).take(code), tokens.entry.take(positions), []
        for number, unit in enumerate(UNITS):
            word = tokens.lexicon.words(unit).take(entry).astype(np.int64)
            keys.append(((2 * word + number) << 32 | pattern)[is_common[number].take(word)])
        return _by_tag(tokens, positions, pattern, size), *np.unique(np.concatenate(keys), return_counts=True)

    by_tag, parts = np.zeros((len(UPOS), size), np.int64), [np.zeros((2, 0), np.int64)]
    for some, *counted in in_threads(count, range(0, len(tokens), _TOKENS_AT_ONCE)):
        by_tag += some
        parts.append(np.stack(counted))
    keys, counts = np.hstack(parts)
    keys, row = np.unique(keys, return_inverse=True)
    return _SegmentPatterns(links, by_tag, keys, np.bincount(row, counts).astype(np.uint32))


@dataclass(frozen=True)
class PatternIndex:
    """A version's patterns, numbered from the commonest. Last comes any that only removed texts have."""

    keys: list[str]  # per pattern: its type, and after a colon its split word
    labels: list[str]
    by_tag: Array  # per tag and pattern, the number of matches
    tag_sizes: Array  # per tag, the number of tokens
    feature: Array  # per pattern, its bit for one of the `FEATURES`
    links: VersionLinks  # Their columns are patterns.
    parts: list[tuple[Segment, _SegmentPatterns, Array]]  # with the version's numbers for their patterns

    def count(self, positions: Array) -> Array:
        """Per pattern, how many of these tokens have it."""
        return np.bincount(self.links.of(positions).column, minlength=len(self.keys))

    def of_word(self, word: int, unit: Unit) -> Array:
        """As `count`, for all its tokens."""
        counts = np.zeros(len(self.keys) + 1, np.int64)
        for segment, found, numbers in self.parts:
            if (own := int(segment.word_numbers(np.array(word)))) < 0:
                continue
            positions, key = postings(segment.key, unit).positions(own), 2 * own + UNITS.index(unit)
            if len(positions) < _COMMON:
                counts[numbers] += found.count(positions)
            else:
                rows = slice(*found.keys.searchsorted([key << 32, key + 1 << 32]))
                counts[numbers.take(found.keys[rows] & 0xFFFFFFFF)] += found.counts[rows]
            if not segment.is_complete:
                counts[numbers] -= found.count(_removed_among(segment, positions))
        return counts[:-1]


def _removed_among(segment: Segment, positions: Array) -> Array:
    starts, lengths, _ = segment.runs
    edges = np.column_stack([starts, starts + lengths]).reshape(-1).astype(positions.dtype)
    first, end = np.concatenate([[0], positions.searchsorted(edges), [len(positions)]]).reshape(-1, 2).T
    return positions.take(spans(first, end - first))


@derived
def pattern_index(version_key: UUID) -> PatternIndex:
    segments, notation = layout(version_key).segments, notation_of(version_key)
    found = [segment_patterns(segment.key, *notation) for segment in segments]
    met: dict[SampleName, int] = {}
    places = [[met.setdefault(name, len(met)) for name in each.links.samples] for each in found]
    by_tag = np.zeros((len(UPOS), len(met)), np.int64)
    for segment, each, place in zip(segments, found, places, strict=True):
        origin, column, _ = each.links.of(segment.removed)
        removed = _by_tag(segment.index.tokens, segment.removed.take(origin), sample_of(column), len(place))
        by_tag[:, place] += each.by_tag - removed

    grammar = pattern_grammar(*notation)
    named = sorted(
        (
            -total,
            key if split is None else f"{key}:{split}",
            grammar.type(key).heading("base", "~", split or ""),
            at,
        )
        for ((key, split), at), total in zip(met.items(), by_tag.sum(axis=0).tolist(), strict=True)
        if total
    )
    keys, order = [key for _, key, _, _ in named], [at for *_, at in named]
    number = np.full(len(met), len(named), np.uint32)
    number[order] = np.arange(len(named))
    parts = list(zip(segments, found, (number[place] for place in places), strict=True))
    index, kinds = token_index(version_key), [key.partition(":")[0] for key in keys]
    return PatternIndex(
        keys,
        [label for _, _, label, _ in named],
        by_tag[:, order],
        np.bincount(index.tokens.lexicon.upos, index.entry_counts, len(UPOS)).astype(np.int64),
        np.array([1 << FEATURES.index(kind) if kind in FEATURES else 0 for kind in kinds], np.uint8),
        VersionLinks(
            layout(version_key),
            {segment.key: each.links for segment, each, _ in parts},
            {segment.key: numbers.take(sample_of(each.links.column)) for segment, each, numbers in parts},
        ),
        parts,
    )


def features_at(version_key: UUID, positions: Array) -> Array:
    """Per token, a bit for each of the `FEATURES`."""
    index, bits = pattern_index(version_key), np.zeros(len(positions), np.uint8)
    origin, pattern, _ = index.links.of(positions)
    having = np.flatnonzero(feature := index.feature.take(pattern))
    np.bitwise_or.at(bits, origin.take(having), feature.take(having))
    return bits
