"""Where no shape applies: the words of a typical hit with their markers, in its order and spacing."""

from collections.abc import Iterator
from functools import partial
from itertools import islice

import numpy as np

from collocations.queries.citations.shapes import has_verb_last, infinitive
from collocations.queries.citations.structure import Structure
from collocations.queries.citations.surroundings import Article, Relation
from collocations.queries.citations.uses import GroupedUses
from corpora.base.arrays import Array, spans
from corpora.base.tags import UPOS
from corpora.store.sentences import written_stretches
from corpora.store.tokens import TokenIndex
from corpora.store.whole_words import rest_of_word

_LINKING = np.isin(UPOS, ("ADP", "AUX", "CCONJ", "DET", "PART", "SCONJ"))
_LONGEST_LINK = 2  # Between words in no known relation, so many are kept if they only link them.
_LONGEST_MARKER = 4  # tokens
_GAP = "…"
_SPACING_SAMPLE = 5000  # tokens


def as_attested(uses: GroupedUses, structure: Structure, slots: int, rows: Array) -> tuple[list[str], Array]:
    """The texts of these rows, and for every hit whether it is worded like its row's."""
    offsets = _kept(uses, structure)
    as_lemma = structure.tagged("VERB") & structure.is_a(Relation.NONE, Relation.CONJUNCT)
    as_lemma = (as_lemma & ~structure.has(Relation.SUBJECT)).take(uses.group)
    language = uses.tables.vocabulary.language
    if has_verb_last(language):
        hits = uses.positions.reshape(-1, slots)
        as_lemma &= (hits == hits.max(axis=1, keepdims=True)).reshape(-1)
    hit, alike = _typical_hits(uses, structure, slots, offsets, as_lemma)

    tokens = spans(hit.take(rows) * slots, np.full(len(rows), slots))
    kept = uses.positions.take(tokens) + offsets.take(tokens, axis=1)
    kept = np.vstack([kept, _rest_of_markers(uses, kept[1])]).T.reshape(len(rows), -1)
    lemmas = uses.tables.vocabulary.shown(structure.lemma.take(uses.group.take(tokens)), "lemma")
    verbs: list[dict[int, str]] = [{} for _ in rows]
    for number in np.flatnonzero(as_lemma.take(tokens)).tolist():
        verbs[number // slots][int(uses.positions[tokens[number]])] = infinitive(lemmas[number], language)
    return list(_texts(uses, kept.tolist(), structure.is_one_tree(slots).take(rows).tolist(), verbs)), alike


def _kept(uses: GroupedUses, structure: Structure) -> Array:
    """Rows of offsets from each token: to itself, to its preposition or conjunction, and to its article."""
    conjunct = structure.is_a(Relation.CONJUNCT).take(uses.group)
    marker = np.where(conjunct, uses.offset("conjunction"), uses.offset("marker"))
    marker *= ~structure.is_a(Relation.NONE, Relation.COMPOUND).take(uses.group)
    has_article = np.isin(uses.kind("article"), (Article.INDEFINITE, Article.DEFINITE))
    has_article &= (abs(uses.offset("article")) == 1) | (structure.relation > 0).take(uses.group)
    return np.stack([0 * marker, marker, uses.offset("article") * has_article]).astype(np.int64)


def _rest_of_markers(uses: GroupedUses, markers: Array) -> Array:
    """Rows of the tokens that follow as fixed parts, as in "because of". The marker stands in for none."""
    tokens = uses.tables.index.tokens
    following = markers + np.arange(1, _LONGEST_MARKER)[:, None]
    fixed = np.isin(tokens.lexicon.deprels, ("fixed", "mwe")).take(tokens.deprel.take(following, mode="clip"))
    return np.where(fixed.cumprod(axis=0) & (following < len(tokens)), following, markers)


def _typical_hits(
    uses: GroupedUses, structure: Structure, slots: int, offsets: Array, as_lemma: Array
) -> tuple[Array, Array]:
    """Each row's shortest hit with its commonest wording, and which hits have that wording."""
    hits, spelling = uses.positions.reshape(-1, slots), uses.tables.vocabulary.spelling_id
    form, marker, article = (uses.word_at(each) for each in offsets)
    parts = [form * ~as_lemma, marker * (offsets[1] != 0), article * (offsets[2] != 0)]
    wording = np.zeros(len(hits), np.int64)
    for column in np.hstack([*(each.reshape(-1, slots) for each in parts), hits.argsort(axis=1)]).T:
        wording = (wording * 1_000_003 + column) % 2_147_483_647

    # The best hits have the words attached, and then their head in its dictionary form, as a nominative is.
    cited = spelling.take(form) == spelling.take(structure.lemma.take(uses.group))
    heads = structure.is_a(Relation.NONE) & structure.is_one_tree(slots).repeat(slots)
    cited |= as_lemma | ~heads.take(uses.group)
    rank = 2 * structure.attached.reshape(-1, slots).all(axis=1) + cited.reshape(-1, slots).all(axis=1)
    by_row = GroupedUses(uses.tables, hits[:, 0], uses.group[::slots] // slots, uses.size // slots)
    best = np.zeros(by_row.size, np.int64)
    np.maximum.at(best, by_row.group, rank)
    typical, _ = by_row.commonest(wording, rank == best.take(by_row.group))
    alike = wording == wording.take(typical).take(by_row.group)
    shortest = np.full(by_row.size, 1 << 62)
    np.minimum.at(shortest, by_row.group[alike], (np.ptp(hits, axis=1) << 32 | np.arange(len(hits)))[alike])
    return shortest & 0xFFFFFFFF, alike


def _texts(
    uses: GroupedUses, kept: list[list[int]], trees: list[bool], verbs: list[dict[int, str]]
) -> Iterator[str]:
    """`verbs` has for each row the lemmas that take the place of some tokens."""
    index = uses.tables.index
    runs = list(map(partial(_runs, index), (sorted(set(each)) for each in kept), trees, verbs))
    last = np.array([end - 1 for each in runs for _, end in each], np.int64)
    word_ends = iter((last + 1 + rest_of_word(index, last)[1]).tolist())
    for own, lemmas in zip(runs, verbs, strict=True):
        _join_within_words(own, list(islice(word_ends, len(own))), lemmas)
    first, end = np.array([run for each in runs for run in each], np.int64).T
    pieces = iter(written_stretches(index, first, end - first))
    space = " " * bool(index.spaced[:_SPACING_SAMPLE].mean() > 0.3)
    for own, is_tree, lemmas in zip(runs, trees, verbs, strict=True):
        texts, reached = [], own[0][0]
        for start, stop in own:
            texts += [_GAP] * (start > reached and not is_tree) + [lemmas.get(start, next(pieces))]
            reached = stop
        yield space.join(texts)


def _join_within_words(runs: list[list[int]], word_ends: list[int], verbs: dict[int, str]) -> None:
    """Each of two runs in one written word would show all of it."""
    for at in range(len(runs) - 1, 0, -1):
        if runs[at][0] < word_ends[at - 1] and runs[at - 1][0] not in verbs and runs[at][0] not in verbs:
            runs[at - 1][1] = runs.pop(at)[1]


def _runs(index: TokenIndex, positions: list[int], is_tree: bool, verbs: dict[int, str]) -> list[list[int]]:
    """Neighbours are written as the corpus joins them. A verb that is cited as its lemma stands alone."""
    runs = [[positions[0], positions[0] + 1]]
    for at in positions[1:]:
        end = runs[-1][1]
        inflection = runs[-1][0] in verbs and not index.spaced[end - 1]
        inflection |= at in verbs and UPOS[index.tokens.upos[at - 1]] == "AUX"
        most = 0 if inflection else int(runs[-1][0] not in verbs) if is_tree else _LONGEST_LINK
        for token in range(
            end if at - end <= most and _LINKING[index.tokens.upos[end:at]].all() else at, at + 1
        ):
            if token == runs[-1][1] and token not in verbs and runs[-1][0] not in verbs:
                runs[-1][1] += 1
            else:
                runs.append([token, token + 1])
    return runs
