"""The hits whose lines a reader may have.

They depend on the hits alone, so paging, sorting and sampling never reach others. They are drawn at
random, since the first thousand sentences of a corpus would be whole texts.
"""

import numpy as np

from collocations.databases.tables import Tables
from collocations.queries.concordance.options import WIDEST_CONTEXT
from collocations.queries.examples.ranking import RANKED_HITS
from collocations.queries.hits.hits import Hits, HitSet, KnownHits
from collocations.queries.sources import Source
from corpora.base.arrays import Array
from corpora.base.limits import READER_CONTEXT, SENTENCES_OF_ANY_TEXT
from corpora.library.access import line_bound


def bound_of(source: Source) -> int | None:
    """The most lines that one query may give, or None for all."""
    return None if source.visitor is None else line_bound(source.visitor, source.corpus)


def widest_context(bound: int | None) -> int:
    return WIDEST_CONTEXT if bound is None else READER_CONTEXT


def held_context(context: int, bound: int | None) -> tuple[int, str | None]:
    """The context that is given, and a note if it is less than was asked for."""
    if context <= (widest := widest_context(bound)):
        return context, None
    return widest, f"Readers get {widest} sentences of context on each side."


def within_bound(found: HitSet, bound: int, context: int) -> HitSet:
    """`found` itself if nothing has to be left out. Each sentence of context counts as a line."""
    width = 1 + 2 * context
    if found.count * width <= min(bound, SENTENCES_OF_ANY_TEXT):
        return found
    hits = _in_turn(found, bound)[: bound // width]
    hits = hits[_within_shares(found.tables, hits, width)]
    if len(hits) == found.count:
        return found
    return KnownHits(found.tables, hits.in_corpus_order(), phrases=found.phrases)


def _in_turn(found: HitSet, bound: int) -> Hits:
    """In a fixed random order. Those that are ranked as examples lead, so readers see the team's examples."""
    random, ranked = np.random.default_rng(0), found.sample(RANKED_HITS)
    ranked = ranked[random.permutation(len(ranked))]
    if min(bound, found.count) <= RANKED_HITS:
        return ranked
    others = found.sample(bound, seed=1)
    others = others[~np.isin(_keys(others), _keys(ranked))]
    return Hits.joined([ranked, others[random.permutation(len(others))]])


def _keys(hits: Hits) -> Array:
    return hits.base.astype(np.int64) << 32 | hits.collocate


def _within_shares(tables: Tables, hits: Hits, width: int) -> Array:
    """Which of the hits come before half of their text's sentences are given away."""
    own = tables.sentence_of(hits.base)
    sentences, turn, slot = np.unique(own, return_index=True, return_inverse=True)
    texts, starts = tables.index.text_of(sentences), tables.index.text_starts
    place = np.empty(len(sentences), np.int64)
    place[np.lexsort([turn, texts])] = np.arange(len(sentences)) - texts.searchsorted(texts)
    share = np.maximum((starts[texts + 1] - starts[texts]) // 2, SENTENCES_OF_ANY_TEXT)
    return (place < share // width)[slot]
