"""Where a verb's phrase has other words in between, or another order: "play an important role"."""

from collections import Counter
from collections.abc import Callable

import numpy as np

from collocations.databases.match_index import check_size, evenly, follow, words_at
from collocations.databases.tables import Tables
from collocations.queries.phrases.runs import are_tops, commonest, rarest_word, signs_at
from collocations.queries.words.counted_rows import Linked
from collocations.queries.words.headword import Headword, are_apart
from corpora.base.arrays import Array, positions_in
from corpora.base.tags import UPOS
from corpora.base.word_classes import CONTENT
from corpora.store.entry_patterns import named
from corpora.store.vocabulary import Unit

_REACH = 15  # tokens, for a word that no collocation type links
_MOST_TRIED = 50_000
_FIXED = 3  # An idiom's words stand side by side so many times as often as apart.
_LEAST_SHARE = 0.5  # of the runs, that have a link
_LEAST_SHARE_OF_SIDE = 0.25  # "On Sundays they rely upon" is no use of "rely on".

Tie = Callable[[Tables, Array, Array], Array]


def _above(tables: Tables, positions: Array) -> Array:
    return positions + tables.index.tokens.head.take(positions)


def _in_one_sentence(tables: Tables, known: Array, new: Array) -> Array:
    return tables.sentence_of(known) == tables.sentence_of(new)


# How a further word hangs together with a known one. Schemes differ in whether a preposition heads its noun.
_TIES: tuple[Tie, ...] = (
    lambda tables, known, new: _above(tables, new) == known,
    lambda tables, known, new: _above(tables, known) == new,
    lambda tables, known, new: _above(tables, _above(tables, new)) == known,
)


def scattered(tables: Tables, signs: Array, unit: Unit) -> Array:
    """Some uses of a phrase whose words never stand side by side: they are near, and one piece of a tree."""
    rarest, known = rarest_word(tables, signs, unit)
    filled = {rarest: known[evenly(np.array([len(known)]), _MOST_TRIED)[0]]}
    for slot in (slot for slot in range(len(signs)) if slot != rarest):
        found, origin = _nearest(tables, filled[rarest], _in_one_sentence, int(signs[slot]), unit)
        filled = {each: at.take(origin) for each, at in filled.items()} | {slot: found}
    rows = _as_rows(filled)
    return rows[are_tops(tables, rows).sum(axis=1) == 1]


def _as_rows(filled: dict[int, Array]) -> Array:
    """No token fills two slots."""
    rows = np.stack([filled[slot] for slot in range(len(filled))], axis=1)
    return rows[np.diff(np.sort(rows, axis=1), axis=1).all(axis=1)]


def uses_apart(tables: Tables, known_uses: Array, runs: Array, unit: Unit) -> Array:
    """Rows of the positions of its words, wherever else they are linked as in most of the sampled `runs`."""
    words = [int(commonest(each)) for each in words_at(tables, runs, unit).T]
    content = [slot for slot, word in enumerate(words) if UPOS[tables.vocabulary.tag[word]] in CONTENT]
    start = min(content, key=lambda slot: tables.frequency(unit)[words[slot]])
    filled = {start: Headword.of_word(tables, words[start], unit).occurrences[:, 0]}
    columns = _usual_links(tables, runs, unit)
    while len(filled) < len(words):
        if link := next((each for each in columns if each[0] in filled and each[1] not in filled), None):
            known, new, column = link
            check_size(tables, filled[known])
            found, origin = follow(tables, filled[known], column, words[new], unit)
        elif tied := _usual_tie(tables, runs, list(filled)):
            known, new, tie = tied
            sign = int(commonest(signs_at(tables, runs[:, new], unit)))
            found, origin = _nearest(tables, filled[known], tie, sign, unit)
        else:
            return runs[:0]
        filled = {slot: at.take(origin) for slot, at in filled.items()} | {new: found}
    rows = _as_rows(filled)
    rows = rows[are_apart(rows)]
    # A second preposition or article makes no second use.
    new, old = (each[:, content[0]] << 32 | each[:, content[-1]] for each in (rows, known_uses))
    rows = rows[positions_in(np.sort(old), new) < 0]
    return rows[~_breaks_idiom(tables, rows, runs)] if len(known_uses) >= _FIXED * len(rows) else rows


def _breaks_idiom(tables: Tables, rows: Array, runs: Array) -> Array:
    """Where a verb takes a bare singular, "the" or a possessive makes another phrase: take the place of."""
    tokens, breaks = tables.index.tokens, np.zeros(len(rows), bool)
    definite = named(tokens.lexicon.feats_names, "Definite=Def|Poss=Yes")
    possessive = named(tokens.lexicon.deprels, "poss$")
    plural = named(tokens.lexicon.feats_names, "Number=Plur")
    for slot in range(1, runs.shape[1]):
        before, own = (UPOS[commonest(tokens.upos[runs[:, each]])] for each in (slot - 1, slot))
        is_plural = commonest(plural[tokens.lexicon.feats[tokens.entry[runs[:, slot]]]])
        if (before, own) == ("VERB", "NOUN") and not is_plural:
            verb, noun = rows[:, slot - 1, None], rows[:, slot, None]
            between = np.maximum(noun - np.arange(1, _REACH), verb)
            marks = definite[tokens.lexicon.feats[tokens.entry[between]]] | possessive[tokens.deprel[between]]
            breaks |= (marks & (between > verb) & (_above(tables, between) == noun)).any(axis=1)
    return breaks


def _usual_links(tables: Tables, runs: Array, unit: Unit) -> list[tuple[int, int, int]]:
    """From a slot to a slot, in a column. The commonest first."""
    linked = Linked.of(tables, runs, unit)
    is_target = runs.take(linked.occurrence, axis=0) == linked.other[:, None]
    target, inside = is_target.argmax(axis=1), is_target.any(axis=1)
    counts = Counter(
        zip(*(each[inside].tolist() for each in (linked.slot, target, linked.column)), strict=True)
    )
    return [link for link, count in counts.most_common() if count >= _LEAST_SHARE * len(runs)]


def _usual_tie(tables: Tables, runs: Array, filled: list[int]) -> tuple[int, int, Tie] | None:
    missing = [slot for slot in range(runs.shape[1]) if slot not in filled]
    for tie in _TIES:
        for known in filled:
            for new in missing:
                if tie(tables, runs[:, known], runs[:, new]).mean() >= _LEAST_SHARE:
                    return known, new, tie
    return None


def _nearest(tables: Tables, known: Array, tie: Tie, sign: int, unit: Unit) -> tuple[Array, Array]:
    """The nearest token with this sign that is so tied to each known one, and an index into `known`."""
    tokens, steps = tables.index.tokens, np.outer(np.arange(1, _REACH + 1), [1, -1]).reshape(-1)
    parts = []
    for step in steps:
        at = (known + step).clip(0, len(tokens) - 1)
        rows = np.flatnonzero(signs_at(tables, at, unit) == sign)
        parts.append([at.take(rows), rows])
    found, origin = np.hstack(parts)
    kept = tie(tables, known.take(origin), found)
    follows = found > known.take(origin)
    for side in (follows, ~follows):
        if (kept & side).sum() < _LEAST_SHARE_OF_SIDE * kept.sum():
            kept &= ~side
    origin, first = np.unique(origin[kept], return_index=True)
    return found[kept].take(first), origin
