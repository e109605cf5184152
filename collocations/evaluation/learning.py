"""Trains the ranker on a gold list, and scores each list with a model that has seen none of its pairs."""

from collections.abc import Callable

import numpy as np
from django.utils import timezone

from collocations.counting.blocks import sides
from collocations.counting.pairs import BASE, COLLOCATE
from collocations.evaluation.figures import Outcome, wilcoxon
from collocations.evaluation.lists import Lists
from collocations.evaluation.vectors import terms_of
from collocations.queries.learned.features import Describer
from collocations.queries.learned.serving import Trial
from collocations.scoring.learned import Examples, Model, learned_scores, train
from collocations.scoring.precedents import Precedents
from corpora.base.arrays import Array
from corpora.base.errors import UserError

FOLDS = 10
FEWEST_LISTS = 10
_MOST_CANDIDATES = 5_000_000


class CannotLearn(UserError):
    """There are fewer lists than folds, or more candidates than memory holds."""


class Lesson:
    """A gold list's candidates, labelled."""

    def __init__(self, lists: Lists) -> None:
        usable = len(np.unique(lists.pair_list[lists.pair_item >= 0]))
        if usable < FEWEST_LISTS:
            raise CannotLearn(
                f"Learning takes {FEWEST_LISTS} lists with an accepted pair that this database has, and "
                f"there {'is' if usable == 1 else 'are'} {usable}. "
                "Accept more pairs, or use a longer gold list."
            )
        if len(lists.cells) > _MOST_CANDIDATES:
            raise CannotLearn(
                f"Learning takes up to {_MOST_CANDIDATES:,} candidates. Use a shorter gold list."
            )
        self.lists, words = lists, lists.cells[:, [BASE, COLLOCATE]]
        self.terms = terms_of(lists.tables, lists.unit, np.unique(words))
        describer = Describer(lists.tables, lists.unit, self.terms)
        self.vectors = describer.vectors
        rejected = np.isin(lists.item, lists.rejected_items) & ~lists.is_gold
        self.examples = Examples(describer.pairs(lists.cells), sides(lists.cells), lists.is_gold, rejected)
        # A verdict on a spelling is about its commonest row, and not about stray tags or types.
        self._labelled = ~(lists.is_gold | rejected)
        self._labelled[np.unique(lists.item, return_index=True)[1]] = True
        # Two rows mirror each other if they have the same two spellings, in any order, type and tags.
        spellings = np.sort(lists.tables.vocabulary.spelling_id[words].astype(np.int64), axis=1)
        self._pair = np.unique(spellings[:, 0] << 32 | spellings[:, 1], return_inverse=True)[1]

    def apart_from(self, test: Array) -> Array:
        """Per row, whether it may be trained on when the rows `test` are to be scored."""
        held_out = np.zeros(len(self._pair), dtype=bool)
        held_out[self._pair[test]] = True
        return ~held_out[self._pair]

    def model(self, rows: Array | bool = True) -> Model | None:
        """None if these rows teach nothing."""
        examples = self.examples[np.flatnonzero(self._labelled & rows)]
        return train(examples, self.vectors) if examples.instructive else None

    def scores(self, model: Model | None, rows: Array) -> Array:
        pairs = self.examples.pairs[rows]
        if model is None:
            return pairs.default
        return learned_scores(model, Precedents.of(model.accepted, self.vectors), pairs)

    def outcome(self, scores: Array) -> Outcome:
        """Without thresholds."""
        return Outcome(self.lists.pair_list, self.lists.ranks(scores, np.ones(len(scores), dtype=bool)))

    def folds(self, count: int = FOLDS, seed: int = 0) -> list[Array]:
        """The rows of each fold. A list is never split."""
        fold = np.random.default_rng(seed).permutation(len(self.lists.keys)) % count
        return [np.flatnonzero(fold[self.lists.list_of] == number) for number in range(count)]

    def cross_validated(
        self, progress: Callable[[float], None] = lambda share: None, folds: int = FOLDS, seed: int = 0
    ) -> Array:
        """Each row's score. Accepted pairs that serve as features also come from the training rows alone."""
        scores = np.zeros(len(self._pair))
        for done, test in enumerate(self.folds(folds, seed)):
            progress(done / folds)
            scores[test] = self.scores(self.model(self.apart_from(test)), test)
        return scores

    def trial(self, source: str, progress: Callable[[float], None] = lambda share: None) -> Trial:
        """Cross-validates the ranker against the default measure."""
        lists, default = self.lists, self.outcome(self.examples.pairs.default)
        learned = self.outcome(self.cross_validated(progress))
        return Trial(
            learned=learned.recall(),
            default=default.recall(),
            p=wilcoxon(learned, default, np.array([key.headword for key in lists.keys])).p,
            accepted=len(lists.pairs),
            rejected=int(np.count_nonzero(lists.rejected_items >= 0)),
            lists=len(lists.keys),
            source=source,
            when=timezone.now().isoformat(timespec="seconds"),
        )
