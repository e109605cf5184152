"""Where no shape applies: the words of a typical hit with their markers, in its order and spacing."""

from collections.abc import Iterator

import numpy as np

from collocations.queries.citations.structure import Structure
from collocations.queries.citations.surroundings import Article, Relation
from collocations.queries.citations.uses import Uses
from corpora.base.arrays import Array, spans
from corpora.base.tags import UPOS
from corpora.store.sentences import written_stretches

_LINKING = np.isin(UPOS, ("ADP", "AUX", "CCONJ", "DET", "PART", "SCONJ"))
_LONGEST_LINK = 2  # words between two of the collocation's that are kept, if they only link them
_GAP = "…"


def as_attested(
    uses: Uses, structure: Structure, lemmas: Array, slots: int, rows: Array
) -> tuple[list[str], Array]:
    """The texts of these rows, and for every hit whether it is worded like its row's."""
    tables, hits = uses.tables, uses.positions.reshape(-1, slots)
    dependent = (structure.relation > 0).take(uses.group)
    as_lemma = structure.tagged("VERB") & ~structure.has(Relation.SUBJECT) & structure.is_a(Relation.NONE)
    as_lemma |= structure.tagged("VERB") & structure.is_a(Relation.CONJUNCT)
    has_article = np.isin(uses.kind("article"), (Article.INDEFINITE, Article.DEFINITE))
    conjunct = structure.is_a(Relation.CONJUNCT).take(uses.group)
    marker = np.where(conjunct, uses.offset("conjunction"), uses.offset("marker"))
    marker = marker * (dependent & ~structure.is_a(Relation.COMPOUND).take(uses.group))
    offsets = np.stack([np.zeros(len(marker), np.int64), marker, uses.offset("article") * has_article])

    words = np.stack([uses.word_at(each) for each in offsets])
    plain = as_lemma.take(uses.group)
    in_lemma_form = (
        tables.vocabulary.spelling_id[words[0]] == tables.vocabulary.spelling_id[lemmas[uses.group]]
    )
    words[0] *= ~plain
    order = hits.argsort(axis=1).reshape(-1)
    mixed = (np.array([1, 8191, 524287]) @ (words * (offsets != 0) + words[0] * [[1], [0], [0]])) * (
        order * 2 + 3
    )
    wording = (mixed.reshape(-1, slots) * (np.arange(slots) * 131070 + 1)).sum(axis=1) & 0x7FFFFFFF

    # The best hits: attached, then with their head in its dictionary form, as a nominative is.
    attached = structure.attached.reshape(-1, slots).all(axis=1)
    cited = (in_lemma_form | dependent | plain).reshape(-1, slots).all(axis=1)
    by_row = Uses(tables, hits[:, 0], uses.group[::slots] // slots, uses.size // slots)
    rank, best = 2 * attached + cited, np.zeros(by_row.size, np.int64)
    np.maximum.at(best, by_row.group, rank)
    typical, _ = by_row.commonest(wording, rank == best.take(by_row.group))
    alike = wording == wording.take(typical).take(by_row.group)
    shortest = np.full(by_row.size, 1 << 62)
    np.minimum.at(shortest, by_row.group[alike], (np.ptp(hits, axis=1) << 32 | np.arange(len(hits)))[alike])

    tokens = spans((shortest.take(rows) & 0xFFFFFFFF) * slots, np.full(len(rows), slots))
    kept = (uses.positions.take(tokens) + offsets.take(tokens, axis=1)).T.reshape(len(rows), 3 * slots)
    verbs = tokens[plain.take(tokens)]
    shown = tables.vocabulary.shown(lemmas.take(uses.group.take(verbs)), "lemma")
    verb_at = dict(zip(uses.positions.take(verbs).tolist(), shown, strict=True))
    whole = structure.is_one_tree(slots).take(rows)
    return list(_texts(uses, kept.tolist(), whole.tolist(), verb_at)), alike


def _texts(uses: Uses, kept: list[list[int]], whole: list[bool], verb_at: dict[int, str]) -> Iterator[str]:
    index = uses.tables.index
    runs = [
        _runs(index.tokens.upos, sorted(set(each)), tree, verb_at)
        for each, tree in zip(kept, whole, strict=True)
    ]
    first, end = np.array([run for each in runs for run in each], np.int64).reshape(-1, 2).T
    pieces = iter(written_stretches(index, first, end - first))
    space = " " * bool(index.spaced[:5000].mean() > 0.3)
    for own, tree in zip(runs, whole, strict=True):
        texts = []
        for (start, _), (_, previous_end) in zip(own, [(0, own[0][0]), *own], strict=False):
            piece = next(pieces)
            texts += [_GAP] * (start > previous_end and not tree) + [verb_at.get(start, piece)]
        yield space.join(texts)


def _runs(tags: Array, positions: list[int], is_tree: bool, verb_at: dict[int, str]) -> list[list[int]]:
    """Neighbours are written as the corpus joins them. A verb that is cited as its lemma stands alone."""
    runs = [[positions[0], positions[0] + 1]]
    for at in positions[1:]:
        start, end = runs[-1]
        linked = at - end <= (1 if is_tree else _LONGEST_LINK) and _LINKING[tags[end:at]].all()
        if at > end and linked:
            runs += [[end, end]] * (start in verb_at)
            runs[-1][1] = at
            start, end = runs[-1]
        if at == end and at not in verb_at and start not in verb_at:
            runs[-1][1] += 1
        else:
            runs.append([at, at + 1])
    return runs
