"""Segments become one token index, which reads like that of a fresh import. No token is copied."""

from dataclasses import dataclass
from uuid import UUID

import numpy as np
import pyarrow as pa

from corpora.base.arrays import Array, Coded, offsets
from corpora.store.chunks import among
from corpora.store.joined_lexicon import joined_lexicon
from corpora.store.layout import Layout, Segment
from corpora.store.tokens import Lexicon, MultiwordTokens, TokenIndex, Tokens


@dataclass(frozen=True)
class Joined:
    """All that an index has but its long columns, and the segments' maps, one segment after the other."""

    lexicon: Lexicon
    sentence_starts: Array
    multiword: MultiwordTokens
    text_ids: Array
    text_starts: Array
    entry_counts: Array
    deprel_counts: Array
    runs: Array  # rows of the segment, its own start and the length
    entries: Array
    words: Array
    own_words: Array


def join(indexes: list[TokenIndex], text_ids: Array) -> Joined:
    """Of the segments' texts, those in the sorted `text_ids` count."""
    counted = [among(index.text_ids, text_ids) for index in indexes]
    sentence_runs = [_runs(index.text_starts, kept) for index, kept in zip(indexes, counted, strict=True)]
    bounds = [index.tokens.sentence_starts[runs] for index, runs in zip(indexes, sentence_runs, strict=True)]
    runs = np.hstack(
        [[np.full(len(first), number), first, end - first] for number, (first, end) in enumerate(bounds)]
    )
    segments = [Segment(UUID(int=0), index, _runs_of(runs, number)) for number, index in enumerate(indexes)]

    lexicon, entries, entry_counts = joined_lexicon(
        [index.tokens.lexicon for index in indexes],
        [_without_removed(each, each.index.entry_counts, each.index.tokens.entry) for each in segments],
        [each.is_complete for each in segments],
    )
    words = [_words(each, codes, lexicon) for each, codes in zip(segments, entries, strict=True)]
    own_words = np.full((len(words), len(lexicon.vocabulary)), -1, np.int32)
    deprel_counts = np.zeros(len(lexicon.deprels), np.int64)
    for each, numbers, own in zip(segments, words, own_words, strict=True):
        own[numbers[numbers >= 0]] = np.flatnonzero(numbers >= 0)
        counts = _without_removed(each, each.index.deprel_counts, each.index.tokens.deprel)
        deprel_counts[_deprels(each.index, lexicon)] += counts
    starts = [
        each.index.tokens.sentence_starts[first:end] + (place - start)
        for each, sentences in zip(segments, sentence_runs, strict=True)
        for first, end, start, _, place in zip(*sentences, *each.runs, strict=True)
    ]
    texts = list(zip(indexes, counted, strict=True))
    return Joined(
        lexicon,
        np.concatenate([*starts, [runs[2].sum()]]),
        _multiword(segments),
        np.concatenate([index.text_ids[kept] for index, kept in texts]),
        offsets(np.concatenate([np.diff(index.text_starts)[kept] for index, kept in texts])),
        entry_counts,
        deprel_counts,
        runs,
        np.concatenate(entries).clip(0).astype(np.uint32),
        np.concatenate(words),
        own_words,
    )


def opened(joined: Joined, indexes: dict[UUID, TokenIndex]) -> tuple[Layout, TokenIndex]:
    lexicons = [index.tokens.lexicon for index in indexes.values()]
    entries = np.split(joined.entries, np.cumsum([len(each.form) for each in lexicons]))
    words = np.split(joined.words, np.cumsum([len(each.vocabulary) for each in lexicons]))
    layout = Layout(
        [
            Segment(key, index, _runs_of(joined.runs, at), entries[at], words[at], joined.own_words[at])
            for at, (key, index) in enumerate(indexes.items())
        ]
    )
    deprels = [_deprels(index, joined.lexicon) for index in indexes.values()]
    tokens = Tokens(
        layout.column(lambda each: each.index.tokens.entry, list(map(_unless_same, entries[:-1]))),
        layout.column(lambda each: each.index.tokens.upos),
        layout.column(lambda each: each.index.tokens.deprel, list(map(_unless_same, deprels))),
        layout.column(lambda each: each.index.tokens.head),
        joined.sentence_starts,
        joined.lexicon,
    )
    return layout, TokenIndex(
        tokens,
        layout.column(lambda each: each.index.spaced),
        joined.multiword,
        joined.text_ids,
        joined.text_starts,
        joined.entry_counts,
        joined.deprel_counts,
        sorted({verb for index in indexes.values() for verb in index.reflexives}),
        sorted({tag for index in indexes.values() for tag in index.mapped_tags}),
    )


def _unless_same(codes: Array) -> Array | None:
    """The first segment mostly keeps its numbers, and is then read a good deal faster."""
    return None if (codes == np.arange(len(codes), dtype=codes.dtype)).all() else codes


def _runs(starts: Array, kept: Array) -> Array:
    """Rows of where the runs of kept pieces start and end."""
    return starts[np.flatnonzero(np.diff(kept, prepend=False, append=False))].reshape(-1, 2).T


def _runs_of(runs: Array, number: int) -> Array:
    return np.vstack([runs[1:], offsets(runs[2])[:-1]])[:, runs[0] == number]


def _without_removed(segment: Segment, counts: Array, column: Array) -> Array:
    return counts - np.bincount(column.take(segment.removed), minlength=len(counts))


def _deprels(index: TokenIndex, lexicon: Lexicon) -> Array:
    number = {name: at for at, name in enumerate(lexicon.deprels)}
    codes = [number[name] for name in index.tokens.lexicon.deprels]
    return np.array(codes, np.min_scalar_type(len(number)))


def _multiword(segments: list[Segment]) -> MultiwordTokens:
    found = [(each.index.multiword, *each.placed(each.index.multiword.start)) for each in segments]
    spellings = Coded.of(pa.concat_arrays([each.written.values for each, _, _ in found]))
    firsts = offsets(np.array([len(each.written.values) for each, _, _ in found]))
    codes = [first + each.written.codes[kept] for first, (each, _, kept) in zip(firsts, found, strict=False)]
    written = Coded(spellings.codes.take(np.concatenate(codes)), spellings.values)
    return MultiwordTokens(
        np.concatenate([starts for _, starts, _ in found]),
        np.concatenate([each.length[kept] for each, _, kept in found]),
        written.select(np.arange(len(written.codes))),
    )


def _words(segment: Segment, entries: Array, lexicon: Lexicon) -> Array:
    own, kept = segment.index.tokens.lexicon, np.flatnonzero(entries >= 0)
    numbers = np.full(len(own.vocabulary), -1, np.int32)
    for theirs, ours in ((own.lemma, lexicon.lemma), (own.form, lexicon.form)):
        numbers[theirs.take(kept)] = ours.take(entries.take(kept))
    return numbers
