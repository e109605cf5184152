"""A database serves its old tables until it is rebuilt, but no line from a text that has been removed."""

from collocations.queries.hits.hits import HitSet, HitsWithin
from corpora.library.withheld import withheld_texts


def without_removed(found: HitSet) -> HitSet:
    index = found.tables.index
    if (withheld := withheld_texts(found.tables.corpus_id, index)) is None:
        return found
    bounds = index.tokens.sentence_starts[index.text_starts]
    return HitsWithin(found, bounds[:-1][~withheld], bounds[1:][~withheld])
