"""Applies a grammar to a token index. Arrays in, packed blocks out."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from collocations.counting import blocks, selection
from collocations.counting.pairs import FIELDS, SAMPLE, add_marginals, count_pairs, places
from collocations.counting.spill import Spill
from collocations.grammar import CollocationType, Grammar, Matcher
from corpora.base.arrays import Array
from corpora.base.parallel import in_threads
from corpora.store.tokens import TokenIndex
from corpora.store.vocabulary import UNITS

# A match is a row of two lexicon entries, a place and a split.
_BASE, _COLLOCATE, _PLACE, _SPLIT = range(4)
_MATCHING, _COUNTING = 0.4, 0.15  # shares of the time: once, and for each unit


@dataclass(frozen=True)
class Summary:
    """A sample is a type, or one preposition of a type. Samples follow the grammar, then the alphabet."""

    sample_types: list[str]
    sample_splits: list[str | None]
    sizes: Array  # N, per unit, then by tokens or by spread, then per sample
    # Only where some sentences are left out; else empty.
    chosen: Array  # per sentence
    frequency: Array  # per unit and word


class Builder:
    def __init__(
        self,
        index: TokenIndex,
        grammar: Grammar,
        chosen: Array | None,
        scratch: Path | None = None,
        progress: Callable[[float], None] = lambda share: None,
    ) -> None:
        self._index, self._grammar, self._chosen = index, grammar, chosen
        self._scratch, self._progress = scratch, progress
        self._lexicon = index.tokens.lexicon
        self._matcher = Matcher(grammar, self._lexicon)
        self._stretch, self._text_of = selection.stretches(index)
        self._blank = selection.blank_entries(self._lexicon)

        self._matches = self._match()
        self._samples = {kind.key: self._number_samples(kind) for kind in grammar.types}
        self._sizes: list[Array] = []
        self.distinct_pairs: list[int] = []  # per unit

    def _match(self) -> dict[str, Array]:
        ranges = selection.block_ranges(self._index.tokens)
        with ExitStack() as stack:
            spills = {
                kind.key: stack.enter_context(closing(Spill(self._scratch, 3 + kind.split)))
                for kind in self._grammar.types
            }
            for done, _ in enumerate(in_threads(partial(self._match_block, spills), ranges), start=1):
                self._progress(_MATCHING * done / len(ranges))
            return {key: spill.finish() for key, spill in spills.items()}

    def _match_block(self, spills: dict[str, Spill], sentences: tuple[int, int]) -> None:
        tokens, numbers = selection.block(self._index.tokens, *sentences, self._chosen)
        stretch = np.repeat(self._stretch[numbers], np.diff(tokens.sentence_starts))
        for found in self._matcher.match(tokens):
            rows = np.empty((len(found.base), 3 + found.type.split), np.uint32)
            rows[:, _BASE], rows[:, _COLLOCATE] = (
                tokens.entry.take(found.base),
                tokens.entry.take(found.collocate),
            )
            rows[:, _PLACE] = places(stretch.take(found.base), found.collocate - found.base)
            if found.split is not None:
                rows[:, _SPLIT] = found.split
            if self._blank is not None:
                rows = rows[~self._blank[rows[:, :2]].any(axis=1)]
            spills[found.type.key].append(rows)

    def _number_samples(self, kind: CollocationType) -> list[str | None]:
        """Renumbers the splits alphabetically, since the matcher numbers them as it meets them."""
        if not kind.split:
            return [None]
        splits = self._matches[kind.key][:, _SPLIT]
        used = sorted(np.flatnonzero(np.bincount(splits)).tolist(), key=self._matcher.split_name)
        number = np.zeros(max(used, default=0) + 1, np.uint32)
        number[used] = np.arange(len(used))
        splits[:] = number[splits]
        return [self._matcher.split_name(split) for split in used]

    def blocks(self) -> Iterator[tuple[int, int, bytes, bytes]]:
        """Each block's unit, first word, and frequent and rare cells."""
        share = (1 - _MATCHING) / len(UNITS)
        for number, unit in enumerate(UNITS):
            pairs = self._count(self._lexicon.words(unit), _MATCHING + number * share)
            words = len(self._lexicon.vocabulary)
            for packed in in_threads(partial(blocks.pack_batch, pairs), blocks.batches(pairs, words)):
                self._progress(
                    _MATCHING + number * share + _COUNTING + (share - _COUNTING) * packed[0][0] / words
                )
                yield from ((number, *block) for block in packed)

    def _count(self, words: Array, done: float) -> Array:
        kinds, sizes = self._grammar.types, [np.zeros((2, 0), np.int64)]
        with closing(Spill(self._scratch, FIELDS)) as spill:
            for number, (pairs, size) in enumerate(
                in_threads(partial(self._count_type, words), kinds), start=1
            ):
                pairs[:, SAMPLE] += sum(earlier.shape[1] for earlier in sizes)
                spill.append(pairs)
                sizes.append(size)
                self._progress(done + _COUNTING * number / len(kinds))
            self._sizes.append(np.concatenate(sizes, axis=1))
            self.distinct_pairs.append(spill.size)
            return spill.finish()

    def _count_type(self, words: Array, kind: CollocationType) -> tuple[Array, Array]:
        matches = self._matches[kind.key]
        base, collocate = words[matches[:, _BASE]], words[matches[:, _COLLOCATE]]
        parts = count_pairs(
            base, collocate, matches[:, _PLACE], matches[:, _SPLIT] if kind.split else None, self._text_of
        )
        pairs = next(parts, np.zeros((0, FIELDS), np.uint32))
        if (second := next(parts, None)) is not None:
            with closing(Spill(self._scratch, FIELDS)) as spill:
                spill.append(pairs)
                spill.append(second)
                del pairs, second
                for part in parts:
                    spill.append(part)
                pairs = spill.finish()
        return pairs, add_marginals(pairs, len(self._samples[kind.key]))

    def summary(self) -> Summary:
        """Once `blocks` has run out."""
        samples = [(key, split) for key, splits in self._samples.items() for split in splits]
        chosen, frequency = np.zeros(0, dtype=bool), np.zeros((len(UNITS), 0), np.int64)
        if self._chosen is not None:
            lexicon, counts = self._lexicon, np.zeros(len(self._lexicon.form))
            for tokens, _ in selection.blocks(self._index.tokens, self._chosen):
                counts += np.bincount(tokens.entry, minlength=len(counts))
            totals = [np.bincount(lexicon.words(unit), counts, len(lexicon.vocabulary)) for unit in UNITS]
            chosen, frequency = self._chosen, np.stack(totals).astype(np.int64)
        return Summary(
            [key for key, _ in samples],
            [split for _, split in samples],
            np.stack(self._sizes),
            chosen,
            frequency,
        )
