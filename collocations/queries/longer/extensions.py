"""Counts the words that extend a collocation: all links of all its tokens."""

from dataclasses import dataclass

import numpy as np

from collocations.databases.match_index import evenly, words_at
from collocations.queries.longer.chains import Chain, FoundChain
from collocations.queries.longer.models import StoredExtensions
from collocations.queries.wordings.genres import texts_at
from collocations.queries.wordings.wordings import SAMPLED_HITS
from collocations.queries.words.counted_rows import Linked, tally
from collocations.queries.words.headword import Uses
from corpora.base.arrays import Array, offsets, run_starts
from corpora.store.packing import unpack

MANY_HITS = 1500  # With more, a worker counts ahead.
SLOT, COLUMN, WORD, COFREQ, TEXTS, SPREAD = range(6)


@dataclass(frozen=True)
class Extensions:
    hits: int
    texts: int
    sample: Array  # some of the collocation's own hits
    rows: Array  # one for each field, and a column for each extension, sorted by slot, column and word
    # Some hits of each extension, one extension after the other: rows of tokens, by slot.
    firsts: Array  # the headword's positions
    offsets: Array  # from there to the others

    def hits_of(self, numbers: Array) -> tuple[Array, Array]:
        """Some hits of these extensions, and for each an index into `numbers`."""
        sizes = np.minimum(self.rows[COFREQ], SAMPLED_HITS)
        rank, group = evenly(sizes.take(numbers).astype(np.int64), SAMPLED_HITS)
        rows = offsets(sizes).take(numbers).take(group) + rank
        first = self.firsts.take(rows).astype(np.int64)[:, None]
        return np.hstack([first, first + self.offsets.take(rows, axis=0)]), group


def storage_key(chain: Chain) -> str:
    """Within a build."""
    return " ".join(map(str, [chain.unit, chain.first, *(number for step in chain.steps for number in step)]))


def extensions_of(found: FoundChain) -> Extensions:
    chain = found.chain
    in_all_uses = chain.tables is chain.tables.whole and not isinstance(chain.headword, Uses)
    if in_all_uses and min(row.cofreq for row in found.rows) >= MANY_HITS:
        for kept in StoredExtensions.objects.filter(build=chain.tables.build_id, chain=storage_key(chain)):
            return unpack(Extensions, kept.extensions)
    return count_extensions(chain, found.hits())


def count_extensions(chain: Chain, hits: Array) -> Extensions:
    """`hits` are in the order of their sentences."""
    tables, slots = chain.tables, len(chain.words)
    linked = Linked.of(tables, hits[:, :slots], chain.unit)
    # This also drops the links that the collocation is made of.
    own = {*chain.words, *words_at(tables, hits[:1, slots:], chain.unit).flat}
    linked = linked[np.flatnonzero(np.logical_and.reduce([linked.word != each for each in own]))]
    linked, starts = linked.in_rows(linked.slot * len(tables.columns) + linked.column)
    sizes, texts, spread = tally(tables, hits, linked, starts)
    firsts = linked[starts]
    rows = [firsts.slot, firsts.column, firsts.word, sizes, texts, spread]
    rank, group = evenly(sizes, SAMPLED_HITS)
    kept = linked[starts.take(group) + rank]
    longer = np.insert(hits.take(kept.occurrence, axis=0), slots, kept.other, axis=1)
    return Extensions(
        len(hits),
        len(run_starts(texts_at(tables, hits[:, 0]))),
        hits.take(evenly(np.array([len(hits)]), SAMPLED_HITS)[0], axis=0),
        np.stack(rows).astype(np.uint32),
        longer[:, 0].astype(np.uint32),
        (longer[:, 1:] - longer[:, :1]).astype(np.int16),
    )
