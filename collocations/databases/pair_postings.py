"""Where each pair of lemmas stands in one segment, found by a hash of the pair."""

from contextlib import closing
from dataclasses import dataclass

import numpy as np
from django.conf import settings

from collocations.counting.columns import side_of
from collocations.counting.spill import Spill
from collocations.databases.token_links import SegmentLinks
from corpora.base.arrays import Array, run_starts
from corpora.base.parallel import in_threads
from corpora.store.cache_folders import allocate
from corpora.store.tokens import Tokens

_AT_ONCE = 1 << 19
_STEP = 32  # The hash of every so manyth match is listed.


@dataclass(frozen=True)
class PairPostings:
    positions: Array  # of each match's base, by hash and then ascending
    hashes: Array  # ascending
    bounds: Array  # 0, where each listed hash begins and ends, and the end
    position_bits: int  # A hash lacks so many of its lowest.

    def runs(self, base: Array, collocate: Array, column: Array) -> tuple[Array, Array, Array]:
        """For each pair, where a run with all its matches begins, its size, and whether its hash is listed.

        If not, the run is short, and most of it belongs to other pairs.
        """
        hashes = _hashes(base, collocate, column) >> np.uint64(self.position_bits)
        slot = self.hashes.searchsorted(hashes) + self.hashes.searchsorted(hashes, "right")
        first = self.bounds.take(slot).astype(np.int64)
        return first, self.bounds.take(slot + 1) - first, slot & 1 > 0


def _hashes(base: Array, collocate: Array, column: Array) -> Array:
    mixed = np.zeros(len(base), np.uint64)
    for part in (base, collocate, column):
        mixed += part.astype(np.uint64)
        mixed *= np.uint64(0x9E3779B97F4A7C15)
        mixed ^= mixed >> np.uint64(32)
    return mixed


def store_pair_postings(tokens: Tokens, links: SegmentLinks) -> PairPostings:
    bits, is_forward = np.uint64(len(tokens).bit_length()), side_of(links.column) == 0

    def block_keys(first: int) -> Array:
        base, code = links.lists.between(first, min(first + _AT_ONCE, len(tokens)))
        forward = np.flatnonzero(is_forward.take(code))
        base, code = base.take(forward), code.take(forward)
        own, other = (
            tokens.lexicon.lemma.take(tokens.entry.take(at)) for at in (base, base + links.offset.take(code))
        )
        return _hashes(own, other, links.column.take(code)) >> bits << bits | base.view(np.uint64)

    with closing(Spill(settings.CACHE_DIR, 2)) as spill:
        for some in in_threads(block_keys, range(0, len(tokens), _AT_ONCE)):
            spill.append(some.view(np.uint32).reshape(-1, 2))
        keys = spill.finish().view(np.uint64).reshape(-1)
    keys.sort()
    positions, low = allocate("positions", np.uint32, len(keys)), (np.uint64(1) << bits) - np.uint64(1)
    np.bitwise_and(keys, low, out=positions, casting="unsafe")
    hashes = keys[_STEP - 1 :: _STEP] & ~low
    hashes = hashes.take(run_starts(hashes))
    edges = np.column_stack([keys.searchsorted(hashes), keys.searchsorted(hashes | low, "right")])
    bounds = np.concatenate([[0], edges.reshape(-1), [len(keys)]]).astype(np.min_scalar_type(len(keys)))
    return PairPostings(positions, hashes >> bits, bounds, int(bits))
