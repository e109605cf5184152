"""Equivalents in citation form."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from collocations.databases.match_index import links_of, words_at
from collocations.databases.tables import Tables
from collocations.queries.citations.citations import cite
from collocations.queries.translations.equivalents import Equivalent
from corpora.base.arrays import Array
from corpora.base.word_classes import tagged
from corpora.store.sentences import written_stretches

_CITED_HITS, _LONGEST_TAIL = 60, 3


def lemmas_of(tables: Tables, equivalent: Equivalent) -> Array:
    """Word ids, each with its commonest tag, in the order of `words`."""
    lemmas = words_at(tables, equivalent.hits, "lemma")
    return np.array([max(set(column), key=column.count) for column in lemmas[:_CITED_HITS].T.tolist()])


def citations_of(tables: Tables, equivalents: Sequence[Equivalent]) -> list[str]:
    lemmas = [lemmas_of(tables, each) for each in equivalents]
    hits = [_typical(tables, each.hits, own) for each, own in zip(equivalents, lemmas, strict=True)]
    texts = [" ".join(tables.vocabulary.shown(each, "lemma")) for each in lemmas]
    # A word for a word is its lemma. A verb for a phrase shows its construction: se prononcer sur qch.
    cited = [
        row
        for row, each in enumerate(equivalents)
        if len(each.words) > 1 or (each.verbal and not each.literal)
    ]
    for length in {len(lemmas[row]) for row in cited}:
        rows = [row for row in cited if len(lemmas[row]) == length]
        group = np.arange(len(rows)).repeat([len(hits[row]) for row in rows])
        pairs = np.array([_pairs(tables, hits[row]) for row in rows], np.int64).reshape(
            len(rows), length - 1, 3
        )
        for row, text in zip(
            rows, cite(tables, np.concatenate([hits[row] for row in rows]), group, pairs).texts, strict=True
        ):
            texts[row] = text
    for row, each in enumerate(equivalents):
        texts[row] = (
            _as_attested(tables, each, hits[row], is_broken="…" in texts[row] or " -" in texts[row])
            or texts[row]
        )
    return texts


def _as_attested(tables: Tables, equivalent: Equivalent, hits: Array, *, is_broken: bool) -> str:
    """The usual wording of a fixed expression, or of one whose verb is a participle: crime organisé."""
    tokens = tables.index.tokens
    first, last = hits.min(axis=1), hits.max(axis=1)
    following = last[:, None] + np.arange(1, _LONGEST_TAIL + 1)
    fixed = np.isin(tokens.lexicon.deprels, ("fixed", "mwe")).take(tokens.deprel.take(following, mode="clip"))
    lengths = last - first + 1 + (tail := (fixed & (following < len(tokens))).cumprod(axis=1).sum(axis=1))
    has_verb = tagged(tokens.upos.take(hits), "VERB").any(axis=1).mean() > 0.5
    if not ((hits.shape[1] > 1 and not equivalent.verbal) if has_verb else is_broken or np.median(tail) > 0):
        return ""
    near = lengths <= 2 * hits.shape[1] + tail + 2 * is_broken
    wordings = (
        Counter(written_stretches(tables.index, first[near], lengths[near]))
        if 2 * near.sum() > len(hits)
        else {}
    )
    return max(wordings, key=wordings.__getitem__, default="")


def _typical(tables: Tables, hits: Array, lemmas: Array) -> Array:
    """Those with the usual tags, and of them those that the parser has joined."""
    above = hits + tables.index.tokens.head.take(hits)
    attached = ((above[:, :, None] == hits[:, None, :]).any(axis=2) & (above != hits)).sum(axis=1)
    rank = attached + (words_at(tables, hits, "lemma") == lemmas).all(axis=1) * hits.shape[1]
    hits = hits[rank == rank.max()]
    return hits[:: 1 + len(hits) // _CITED_HITS]


def _pairs(tables: Tables, hits: Array) -> list[tuple[int, int, int]]:
    """As `cite` takes them: for each further word, the grammar's commonest pair with an earlier one."""
    pairs = []
    for slot in range(1, hits.shape[1]):
        hit, column, offset = links_of(tables, hits[:, slot])
        link, earlier = np.nonzero((hits[hit, slot] + offset)[:, None] == hits[hit, :slot])
        found, counts = np.unique(np.stack([earlier, column[link]]), axis=1, return_counts=True)
        if 3 * counts.max(initial=0) >= len(hits):
            other, number = found[:, counts.argmax()].tolist()
            named = tables.columns[number]
            pairs.append((*named.base_first(slot, other), named.sample))
        else:
            pairs.append((0, slot, -1))
    return pairs
