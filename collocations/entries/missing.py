"""What the latest additions to a corpus have brought, and the dictionary lacks."""

from dataclasses import dataclass

import numpy as np

from collocations.counting.pairs import BASE, COFREQ, COLLOCATE, TEXTS
from collocations.databases.tables import Tables
from collocations.entries.decisions import decisions
from collocations.entries.dictionary import entry_sizes
from collocations.entries.imports.printed import printed_keys
from collocations.queries.longer.chains import Pair
from collocations.queries.trends.additions import novelties
from corpora.base.arrays import Array
from corpora.library.corrections import Word, corrected
from corpora.library.postings import postings
from corpora.models import Corpus

MOST_ROWS = 1000  # of words, and of pairs


@dataclass(slots=True)
class Novelty:
    word: str  # of a pair, the base
    pos: str
    frequency: int
    texts: int
    collocate: str | None = None
    collocate_pos: str | None = None
    type: str | None = None
    preposition: str | None = None


def _keys(tables: Tables, words: Array) -> list[Word]:
    return list(zip(tables.vocabulary.keys(words), tables.vocabulary.tags(words), strict=True))


def missing_words(corpus: Corpus, added: Tables) -> list[Novelty]:
    """Those that are neither listed nor worked on."""
    known = entry_sizes(corpus, corrected(corpus))
    words = novelties(added).words[: MOST_ROWS + len(known)]
    words = words[np.array([each not in known for each in _keys(added, words)], bool)][:MOST_ROWS]
    counts = added.frequency("lemma")[words], postings(added.version_key, "lemma").texts[words]
    return list(map(Novelty, *added.vocabulary.named(words, "lemma"), *(each.tolist() for each in counts)))


def missing_pairs(corpus: Corpus, added: Tables) -> list[Novelty]:
    """Those that nobody has judged, and no imported dictionary has, under either word."""
    cells, correct, vocabulary = novelties(added).pairs[:MOST_ROWS], corrected(corpus), added.vocabulary
    bases, collocates = _keys(added, cells[:, BASE]), _keys(added, cells[:, COLLOCATE])
    words, columns = list({*bases, *collocates}), added.columns_of(cells)
    judged = [key for key, decision in decisions(corpus, words, correct).items() if decision.verdict]
    known = {key.pairs[0] for key in (*judged, *printed_keys(corpus, words, correct)) if not key.chain}
    rows = map(
        Novelty,
        *vocabulary.named(cells[:, BASE], "lemma"),
        *cells[:, [COFREQ, TEXTS]].T.tolist(),
        *vocabulary.named(cells[:, COLLOCATE], "lemma"),
        [column.type.key for column in columns],
        [column.preposition for column in columns],
    )
    return [
        row
        for row, column, *pair in zip(rows, columns, bases, collocates, strict=True)
        if known.isdisjoint(
            Pair(*base, column.type.key, column.preposition or "", *collocate)
            for base, collocate in ([pair, pair[::-1]] if column.type.symmetric else [pair])
        )
    ]
