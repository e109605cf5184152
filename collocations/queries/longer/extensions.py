"""Counts the words that extend a collocation: all links of all its tokens."""

from dataclasses import dataclass

import numpy as np

from collocations.counting.selection import STRETCH_TOKENS
from collocations.databases.match_index import evenly, links, words_at
from collocations.queries.hits.texts import text_bounds
from collocations.queries.longer.chains import Chain, FoundChain, check_size
from collocations.queries.longer.models import StoredExtensions
from collocations.queries.wordings.genres import texts_at
from collocations.queries.wordings.wordings import SAMPLED_HITS
from corpora.base.arrays import Array, offsets, run_starts, stable_order
from corpora.store.packing import unpack

MANY_HITS = 1500  # With more, a worker counts ahead.
SLOT, COLUMN, WORD, COFREQ, TEXTS, SPREAD = range(6)


@dataclass(frozen=True)
class Extensions:
    hits: int
    texts: int
    sample: Array  # some of the collocation's own hits
    rows: Array  # one for each field, and a column for each extension, sorted by slot, column and word
    # Some hits of each extension, one extension after the other: rows of the old tokens and then the new.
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
    return " ".join(
        map(str, [chain.unit, chain.headword, *(number for step in chain.steps for number in step)])
    )


def extensions_of(found: FoundChain) -> Extensions:
    chain = found.chain
    if min(row.cofreq for row in found.rows) >= MANY_HITS:
        for kept in StoredExtensions.objects.filter(build=chain.tables.build_id, chain=storage_key(chain)):
            return unpack(Extensions, kept.extensions)
    return count_extensions(chain, found.hits())


def count_extensions(chain: Chain, hits: Array) -> Extensions:
    """`hits` are in the order of their sentences."""
    tables, index = chain.tables, links(chain.tables)
    start = tables.index.tokens.sentence_starts.take(tables.sentence_of(hits[:, 0]))
    text = text_bounds(tables).take(texts_at(tables, start))
    stretch = text + (start - text) // STRETCH_TOKENS

    positions = hits.reshape(-1)
    check_size(tables, positions)
    link, origin = index.of(positions)
    other = positions.take(origin) + index.offset.take(link)
    word = words_at(tables, other, chain.unit)
    # This also drops the links that the collocation is made of.
    new = np.flatnonzero(np.logical_and.reduce([word != each for each in chain.words]))
    hit, slot = np.divmod(origin.take(new), hits.shape[1])
    word, columns = word.take(new), 2 * len(tables.sample_type)
    place = slot * columns + index.column.take(link.take(new))
    order = stable_order(word)
    order = order.take(stable_order(place.take(order)))
    hit, place, word = hit.take(order), place.take(order), word.take(order)
    starts = run_starts(place << 32 | word)
    sizes = np.diff(starts, append=len(hit))

    def distinct(values: Array) -> Array:
        changes = np.zeros(len(hit), bool)
        changes[run_starts(values.take(hit))] = changes[starts] = True
        return np.diff(offsets(changes).take(np.append(starts, len(hit))))

    counts = sizes, distinct(text), distinct(stretch)
    rows = [*np.divmod(place.take(starts), columns), word.take(starts), *counts]
    rank, group = evenly(sizes, SAMPLED_HITS)
    kept = starts.take(group) + rank
    longer = np.column_stack([hits.take(hit.take(kept), axis=0), other.take(new.take(order.take(kept)))])
    return Extensions(
        len(hits),
        len(run_starts(text)),
        hits.take(evenly(np.array([len(hits)]), SAMPLED_HITS)[0], axis=0),
        np.stack(rows).astype(np.uint32),
        longer[:, 0].astype(np.uint32),
        (longer[:, 1:] - longer[:, :1]).astype(index.offset.dtype),
    )
