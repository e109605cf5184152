"""The lexicons of several segments become one, without sorting or folding their spellings again."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from corpora.base.arrays import Array, Coded, Strings, offsets, pick, positions_in, run_starts, to_numpy
from corpora.store.lexicon import make_lexicon
from corpora.store.tokens import Lexicon
from corpora.store.word_rules import Entries

_RULES_DEEP = 3  # stellen, vorstellen, sich vorstellen


def joined_lexicon(
    lexicons: list[Lexicon], counts: list[Array], complete: list[bool]
) -> tuple[Lexicon, list[Array], Array]:
    """With each one's map of entries, and each entry's count.

    `counts` are without the removed texts, which leave no word behind.
    """
    sizes = np.array([len(each.form) for each in lexicons])
    firsts, count = offsets(sizes), np.concatenate(counts)
    originals, (written, form, lemma), keys = _spellings(lexicons)
    upos = np.concatenate([each.upos for each in lexicons])
    xpos_names, xpos = _named([(each.xpos_names, each.xpos) for each in lexicons])
    feats_names, feats = _named([(each.feats_names, each.feats) for each in lexicons])
    verbs = _with_firsts([each.verbs for each in lexicons], firsts)
    joined = _with_firsts([each.joined for each in lexicons], firsts)

    # An entry that a rule has made is told apart by the one that it was made from, which must stay too.
    source, made = np.hstack([verbs, joined[:2]])
    hashes, used = _mixed(written, form, lemma, upos, xpos, feats), (count > 0) | np.repeat(complete, sizes)
    for _ in range(_RULES_DEEP):
        hashes[made] = _mixed(hashes[made], hashes[source])
        used[source[used[made]]] = True
    kept, numbers = _distinct(hashes, used, sizes[0])

    def renumbered(rows: Array) -> Array:
        rows = rows[:, positions_in(kept, rows[1]) >= 0]
        return np.vstack([numbers[rows[:2]], rows[2:]])

    spelled = Coded(np.concatenate([each.take(kept) for each in (written, form, lemma)]), originals)
    if not all(complete):
        keys = keys.select(np.flatnonzero(np.bincount(spelled.codes)))
        spelled = spelled.select(np.arange(len(spelled.codes)))
    written, form, lemma = np.split(spelled.codes, 3)
    upos, xpos, feats = (each.take(kept) for each in (upos, xpos, feats))
    entries = Entries(
        written, form, lemma, upos, xpos, feats, spelled.values, renumbered(verbs), renumbered(joined)
    )
    totals = np.bincount(numbers[used], count[used], len(kept)).astype(np.int64)
    lexicon = make_lexicon(
        lexicons[0].vocabulary.language,
        lexicons[0].vocabulary.unified,
        entries,
        (Coded(np.arange(len(spelled.values)), spelled.values), keys),
        totals,
        xpos_names,
        feats_names,
        list(dict.fromkeys(name for each in lexicons for name in each.deprels)),
    )
    return lexicon, np.split(numbers, firsts[1:-1]), totals


def _spellings(lexicons: list[Lexicon]) -> tuple[Strings, Array, Coded]:
    """The original ones; rows of each entry's written form, whole form and lemma; and the lower-case ones."""
    originals, numbers = _union([each.originals for each in lexicons])
    keys, key_numbers = _union([each.vocabulary.spellings for each in lexicons])
    rows, key = [], np.zeros(len(originals), np.int64)
    for each, number, key_number in zip(lexicons, numbers, key_numbers, strict=True):
        rows.append(number.take(np.stack([each.written, each.spelled, each.written_lemma[0]])))
        # A spelling that is no word's, such as the whole of an overlong one, borrows the form's key.
        form, lemma = (key_number.take(each.vocabulary.spelling_id.take(w)) for w in (each.form, each.lemma))
        unnamed = np.flatnonzero(key.take(rows[-1][0]) == 0)
        key[rows[-1][0].take(unnamed)] = form.take(unnamed)
        key[rows[-1][1]], key[rows[-1][2]] = form, lemma
    return originals, np.hstack(rows), Coded(key, keys)


def _union(lists: list[Strings]) -> tuple[Strings, list[Array]]:
    """Of sorted lists, with where each one's strings stand in it. The later ones are mostly short."""
    if len(lists) == 1:
        return lists[0], [np.arange(len(lists[0]))]
    first, (rest, later) = lists[0], _union(lists[1:])
    low, high = np.zeros(len(rest), np.int64), np.full(len(rest), len(first))
    for _ in range(len(first).bit_length()):
        middle = ((low + high) >> 1).clip(max=len(first) - 1)
        before = to_numpy(pc.less(pick(first, middle), rest))
        low, high = np.where(before, middle + 1, low), np.where(before, high, middle)
    new = np.flatnonzero(~to_numpy(pc.equal(pick(first, low.clip(max=len(first) - 1)), rest)))
    own = np.arange(len(first)) + np.bincount(low[new], minlength=len(first) + 1).cumsum()[:-1]
    theirs = own.take(low, mode="clip")
    theirs[new] = low[new] + np.arange(len(new))
    order = np.insert(np.arange(len(first)), low[new], len(first) + new)
    return pick(pa.concat_arrays([first, rest]), order), [own, *map(theirs.take, later)]


def _named(columns: list[tuple[list[str], Array]]) -> tuple[list[str], Array]:
    number: dict[str, int] = {}
    codes = [
        np.array([number.setdefault(name, len(number)) for name in names], np.int32).take(column)
        for names, column in columns
    ]
    return list(number), np.concatenate(codes)


def _with_firsts(tables: list[Array], firsts: Array) -> Array:
    """Their first two rows are entries."""
    return np.hstack(
        [np.vstack([rows[:2] + first, rows[2:]]) for rows, first in zip(tables, firsts, strict=False)]
    )


def _mixed(*columns: Array) -> Array:
    mixed = np.zeros(len(columns[0]), np.uint64)
    for column in columns:
        mixed += column.astype(np.uint64)
        mixed *= np.uint64(0x9E3779B97F4A7C15)
        mixed ^= mixed >> np.uint64(32)
    return mixed


def _distinct(keys: Array, used: Array, untouched: int) -> tuple[Array, Array]:
    """The rows that stay, and each row's number among those, or -1. The first so many are not compared."""
    rows = np.flatnonzero(used)
    order = rows.take(keys.take(rows).argsort())
    starts = run_starts(keys.take(order))
    same = np.full(len(keys), -1)
    same[order] = np.minimum.reduceat(order, starts).repeat(np.diff(starts, append=len(order)))
    same[rows[rows < untouched]] = rows[rows < untouched]
    stays = same == np.arange(len(keys))
    return np.flatnonzero(stays), np.where(used, (stays.cumsum() - 1).take(same), -1)
