"""Abbreviations that a text explains in brackets: "blade element momentum (BEM)", or the other way round."""

from collections import Counter

import numpy as np
import pyarrow.compute as pc

from collocations.databases.tables import Tables
from collocations.queries.lists.sequences import Sequences
from corpora.base.arrays import Array, to_numpy

_CAPITALS = r"^\p{Lu}\pL?\p{Lu}\pL{0,5}$"
_MOST_SKIPPED_LETTERS = 4  # A word as short as "of" or "für" needs no initial.


def abbreviations(
    tables: Tables, variants: Sequences, variant: Array, first: Array, length: Array
) -> dict[int, int]:
    """For variants that are abbreviations, the variants that they stand for. The arrays are per use."""
    tokens, vocabulary = tables.index.tokens, tables.vocabulary

    def forms_at(positions: Array) -> Array:
        return tokens.lexicon.form.take(tokens.entry.take(positions, mode="clip"))

    # Counting ignores case, so "IT" and "WHO" count only where the corpus seldom has "it" and "who".
    in_capitals = to_numpy(pc.match_substring_regex(vocabulary.originals, _CAPITALS))
    votes = np.where(in_capitals[vocabulary.original_id[1]], 1, -1) * tables.frequency("form")
    usual = np.bincount(vocabulary.spelling_id, votes) > 0
    is_short = (variants.length == 1) & usual[vocabulary.spelling_id[forms_at(variants.first)]]
    short = np.flatnonzero(is_short.take(variant))
    at, short = first[short], variant[short]
    opening = np.array([*vocabulary.find("("), *vocabulary.find("（")], np.int64)
    follows, leads = (np.isin(forms_at(at + side), opening) for side in (-1, 1))
    pairs: Counter[tuple[int, int]] = Counter()
    for edge, places, which in ((first + length, at - 1, follows), (first, at + 2, leads)):
        short_at = dict(zip(places[which].tolist(), short[which].tolist(), strict=True))
        beside = np.flatnonzero(np.isin(edge, places[which]))
        pairs.update(
            zip(map(short_at.__getitem__, edge[beside].tolist()), variant[beside].tolist(), strict=True)
        )
    found: dict[int, int] = {}
    # Of equally common readings, the longest: "internal rate of return", not "internal rate".
    for (own, long), _ in sorted(pairs.items(), key=lambda each: (-each[1], -variants.length[each[0][1]])):
        if not is_short[long] and abbreviates(variants.text[own].as_py(), variants.text[long].as_py()):
            found.setdefault(own, long)
    return found


def abbreviates(short: str, long: str) -> bool:
    """Its letters come in order, and each word gives its initial: "ghg" for "greenhouse gas"."""
    words = long.replace("-", " ").split()
    if len(long) < 2 * len(short) or short[0] != long[0] or short in words:
        return False
    rests = {short, short.removesuffix("s")}  # what is left to explain, in each reading
    for number, word in enumerate(words):
        skipped = rests if len(word) <= _MOST_SKIPPED_LETTERS and number < len(words) - 1 else set()
        rests = {rest[1:] for rest in rests if rest[:1] == word[0]}
        for letter in word[1:]:
            rests |= {rest[1:] for rest in rests if rest[:1] == letter}
        rests |= skipped
    return "" in rests
