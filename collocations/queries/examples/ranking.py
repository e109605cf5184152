"""Ranks hits as examples for a dictionary."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from collocations.databases.tables import Tables
from collocations.queries.examples import token_flags
from collocations.queries.examples.criteria import CRITERIA, Sentences, costs
from collocations.queries.examples.preferences import Preferences
from collocations.queries.hits.hits import Hits, HitSet
from collocations.queries.hits.lines import Line, Reason, lines_of
from corpora.base.arrays import Array
from corpora.store.cache import derived

RANKED_HITS = 400  # Of more hits, a seeded sample is ranked.
_SAME_SHARE = 0.7  # Near-duplicates share this much of all the lemmas that either has.
_LEAST_COST, _CULPRITS = 0.02, 4  # of a reason that is shown
# How many times a fault counts in print. A hard sentence can serve, but not one that needs its context.
_IN_PRINT = {
    **dict.fromkeys(("whole", "pronouns", "opening", "blocklist"), 3),
    **dict.fromkeys(("clause", "junk"), 2),
    **dict.fromkeys(("known", "names", "length", "statement"), 1),
}


@dataclass(frozen=True)
class Examples:
    lines: list[Line]
    more: bool  # whether further lines follow


def rank_examples(
    found: HitSet,
    preferences: Preferences,
    top: int,
    skip: int = 0,
    most: int = RANKED_HITS,
    *,
    duplicates: bool = False,
) -> Examples:
    """The best `top` after the first `skip`, of at most `most` hits. Near-duplicates appear once, or all."""
    tables, hits = found.tables, found.sample(most)
    if not len(hits):
        return Examples([], False)
    sentences = _sentences(tables, hits, preferences)
    lost = costs(sentences, preferences.weights)
    score = (1 - lost).prod(axis=0)
    order = np.argsort(-_merit(lost), kind="stable")
    kept = order.tolist() if duplicates else _without_near_duplicates(sentences, order, skip + top + 1)
    shown = np.array(kept[skip : skip + top], np.int64)
    lines = lines_of(tables, hits[shown], phrases=found.phrases)
    for line, value in zip(lines, score[shown].round(3).tolist(), strict=True):
        line.score = value
    _explain(lines, sentences, shown, lost)
    return Examples(lines, len(kept) > skip + top)


def merits(tables: Tables, hits: Hits, preferences: Preferences) -> Array:
    """Of hits that are to be printed without their context. Higher is better."""
    lost = costs(_sentences(tables, hits, preferences), preferences.weights)
    return _merit(lost, np.array([[_IN_PRINT.get(each.key, 0.5)] for each in CRITERIA]))


def _merit(lost: Array, times: Array | int = 1) -> Array:
    # Where a weight of 100 makes several scores 0, their other faults still order them.
    return ((1 - 0.999 * lost) ** times).prod(axis=0)


def _sentences(tables: Tables, hits: Hits, preferences: Preferences) -> Sentences:
    flags = token_flags.entry_flags(tables.version_key)
    return Sentences(tables.index.tokens, flags, hits, blocked_words(tables, preferences.blocklist))


@derived
def blocked_words(tables: Tables, blocklist: tuple[str, ...]) -> Array:
    return np.array([word for line in blocklist for word in tables.vocabulary.find(line)], np.int64)


def _without_near_duplicates(sentences: Sentences, order: Array, most: int) -> list[int]:
    """Two such sentences must share one of their rarest lemmas, so only those are compared."""
    lexicon = sentences.tokens.lexicon
    lemmas = lexicon.lemma.take(sentences.tokens.entry)
    by_rarity = lexicon.vocabulary.frequency[0].take(lemmas) << 32 | lemmas
    by_rarity[~sentences.has(token_flags.WORD)] = 0
    bounds, kept = sentences.tokens.sentence_starts.tolist(), []
    seen: dict[int, list[set[int]]] = defaultdict(list)
    for number in order.tolist():
        words = set(by_rarity[bounds[number] : bounds[number + 1]].tolist()) - {0} or {0}
        rarest = sorted(words)[: int(len(words) * (1 - _SAME_SHARE)) + 1]
        rivals = (other for word in rarest for other in seen[word][:200])
        if any(len(words & other) >= _SAME_SHARE * len(words | other) for other in rivals):
            continue
        for word in rarest:
            seen[word].append(words)
        kept.append(number)
        if len(kept) == most:
            break
    return kept


def _explain(lines: list[Line], sentences: Sentences, shown: Array, lost: Array) -> None:
    positions = sentences.tokens.positions(shown)
    owner = np.arange(len(shown)).repeat(np.diff(sentences.tokens.sentence_starts)[shown])
    forms, lengths = sentences.forms(positions), sentences.words[shown].tolist()
    for criterion, cost in zip(CRITERIA, lost[:, shown].round(2).tolist(), strict=True):
        if max(cost, default=0) < _LEAST_COST:
            continue
        blamed: dict[int, list[str]] = defaultdict(list)
        if criterion.culprits:
            for token in np.flatnonzero(criterion.culprits(sentences)[positions]).tolist():
                blamed[owner[token]].append(forms[token])
        for number, line in enumerate(lines):
            if cost[number] >= _LEAST_COST:
                text = criterion.fault.format(words=lengths[number])
                if number in blamed:
                    text += f": {' '.join(blamed[number][:_CULPRITS])}"
                line.reasons.append(Reason(criterion.key, text, cost[number]))
    for line in lines:
        line.reasons.sort(key=lambda reason: -reason.cost)
