"""The rankings on real data: the Academic Collocation List, on textbooks."""

from dataclasses import replace

import numpy as np
import pytest

from collocations.databases.tables import open_tables
from collocations.evaluation.figures import Outcome
from collocations.evaluation.learning import Lesson
from collocations.evaluation.lists import gather
from collocations.evaluation.settings import Scorer
from collocations.queries.options import Scoring
from tests.collocations.queries.concordance.test_downloads import table


@pytest.fixture(scope="module")
def lists(academic):
    corpus, gold = academic
    return gather(open_tables(corpus, "default"), gold, "lemma")


def recall(lists, measure):
    return Outcome(lists.pair_list, lists.ranks(*Scorer(lists).scored(Scoring(measure=measure)))).recall()


def test_downloads_have_every_hit(academic):
    assert len(table("academic/concordance", word="decision", type="v-n", collocate="make")) == 593
    rows = table("academic/concordance/collocates", word="government")
    assert [row["o11"] for row in rows if row["word"] == "federal"] == ["575"]


def test_the_default_ranking_is_well_ahead_of_log_dice(lists):
    default, log_dice = (recall(lists, key) for key in ("", "log-dice"))
    assert default >= 38
    assert default / log_dice > 1.3


def test_the_learned_ranking_reaches_45(lists):
    assert recall(lists, "learned") >= 45


def test_with_shuffled_labels_it_falls_to_chance(lists):
    random = np.random.default_rng(0)
    list_of_item = np.zeros(lists.items, np.int64)
    list_of_item[lists.item] = lists.list_of
    shuffled = np.lexsort((random.random(lists.items), list_of_item))
    lesson = Lesson(replace(lists, pair_item=np.append(shuffled, -1)[lists.pair_item]))
    outcome = lesson.outcome(lesson.cross_validated(folds=3))

    found = outcome.ranks.in_list > 0
    share_in_top = np.minimum(outcome.sizes / np.maximum(outcome.ranks.lengths, 1), 1)
    chance = 100 * np.mean(found * share_in_top[outcome.pair_list])
    assert chance < 10
    assert outcome.recall() == pytest.approx(chance, abs=1)


def test_a_fold_is_scored_without_its_labels_or_their_mirrors(lists):
    lesson = Lesson(lists)
    test = lesson.folds(2)[0]
    honest = lesson.scores(lesson.model(lesson.apart_from(test)), test)

    spellings = lists.tables.vocabulary.spelling_id[lists.cells[:, :2]].tolist()
    tested = {frozenset(spellings[row]) for row in test}
    touched = np.array([frozenset(pair) in tested for pair in spellings])
    assert touched.sum() > len(test)
    lesson.examples = replace(lesson.examples, accepted=lesson.examples.accepted ^ touched)
    assert np.array_equal(lesson.scores(lesson.model(lesson.apart_from(test)), test), honest)
