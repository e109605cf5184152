"""The measure `learned`: how like the accepted pairs a pair is, from 0 to 100.

A score follows from the pair and the model alone. So it is the same from either side, under any threshold.
"""

from dataclasses import dataclass

import numpy as np

from collocations.scoring.network import Network, fit_network
from collocations.scoring.precedents import FEATURES, Precedents, pair_keys
from corpora.base.arrays import Array

_OWN, _TAUGHT = slice(None, -FEATURES), slice(-FEATURES, None)
# Rare pairs that nobody accepted are many and alike. A sample stands for them.
_ALWAYS_USED_FROM, _MOST_UNJUDGED = 8, 100_000
_WEIGHT_OF_A_REJECTION = 3


@dataclass(frozen=True)
class Pairs:
    """Candidates, as the ranker sees them."""

    features: Array  # per pair and feature; the first is the default measure, compressed
    kind: Array  # numbers the type
    words: Array  # a row of bases and a row of collocates, as rows of the word vectors
    marginals: Array  # R1 and C1, in the same layout
    observed: Array
    default: Array  # the default measure

    def __getitem__(self, rows: Array) -> "Pairs":
        return Pairs(
            self.features[rows],
            self.kind[rows],
            self.words[:, rows],
            self.marginals[:, rows],
            self.observed[rows],
            self.default[rows],
        )


@dataclass(frozen=True)
class Examples:
    """Rows of headwords' lists, and what was made of them."""

    pairs: Pairs
    role: Array  # of the headword: 0 for the base, 1 for the collocate
    accepted: Array
    rejected: Array

    def __getitem__(self, rows: Array) -> "Examples":
        return Examples(self.pairs[rows], self.role[rows], self.accepted[rows], self.rejected[rows])

    @property
    def instructive(self) -> bool:
        return bool(self.accepted.any() and not self.accepted.all())


@dataclass(frozen=True)
class Model:
    network: Network
    kinds: Array  # the types that it was trained on, ascending
    accepted: Array  # keys of pairs, ascending


def _own_features(pairs: Pairs, kinds: Array) -> Array:
    return np.column_stack([pairs.features, pairs.kind[:, None] == kinds])


def train(examples: Examples, vectors: Array) -> Model:
    """The examples must be instructive."""
    keys = pair_keys(examples.pairs.kind, examples.pairs.words)
    accepted, kinds = np.unique(keys[examples.accepted]), np.unique(examples.pairs.kind)
    judged = examples.accepted | examples.rejected
    chance = np.minimum(examples.pairs.observed / _ALWAYS_USED_FROM, 1)
    chance *= min(1, _MOST_UNJUDGED / chance.sum())
    chance[judged | (len(chance) < 2000)] = 1
    used = np.flatnonzero(np.random.default_rng(0).random(len(chance)) < chance)
    examples, pairs = examples[used], examples.pairs[used]

    # A row hears only from the partner's other pairs. Its own list stays silent, as a new headword's does.
    precedents, taught = Precedents.of(accepted, vectors), np.zeros((len(used), FEATURES))
    for side in (0, 1):
        rows, features = precedents.features(pairs.kind, pairs.words, pairs.marginals, side)
        of_partner = examples.role[rows] != side
        taught[rows[of_partner]] = features[of_partner]
    weight = np.where(examples.rejected, _WEIGHT_OF_A_REJECTION, 1 / chance[used])
    features = np.column_stack([_own_features(pairs, kinds), taught])
    return Model(fit_network(features, examples.accepted, weight, trusted=0), kinds, accepted)


def learned_scores(model: Model, precedents: Precedents, pairs: Pairs) -> Array:
    """Types that the model has never seen keep the default measure."""
    scores, known = pairs.default.copy(), np.flatnonzero(np.isin(pairs.kind, model.kinds))
    network, pairs = model.network, pairs if len(known) == len(scores) else pairs[known]
    own = network.inputs(_own_features(pairs, model.kinds), _OWN)
    alone = network.log_odds(own + network.inputs(np.zeros((1, FEATURES)), _TAUGHT))
    log_odds = alone.copy()
    # Training shows the network one word's precedents at a time, so here their effects add up.
    for side in (0, 1):
        rows, features = precedents.features(pairs.kind, pairs.words, pairs.marginals, side)
        log_odds[rows] += network.log_odds(own[rows] + network.inputs(features, _TAUGHT)) - alone[rows]
    # The last bits of a matrix product depend on which other rows are in it.
    scores[known] = 100 / (1 + np.exp(-log_odds.round(6).clip(-60, 30)))
    return scores
