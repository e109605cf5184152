"""Which of a headword's rows a dictionary would print.

Each kind of evidence adds to a row's merit: the log odds that it is worth printing.
"""

import numpy as np

from collocations.counting.blocks import COLUMN, Cells, owners, partners, sides
from collocations.counting.pairs import BEFORE, COFREQ, COLLOCATE, SPREAD
from collocations.databases.tables import Tables
from collocations.queries.candidates import candidates
from collocations.queries.drafting.traits import CONTENT, tagged, traits_of
from collocations.queries.options import Scoring
from collocations.queries.wordings.habits import norms
from collocations.queries.words.headword import Headword
from collocations.queries.words.wanted_columns import shown_columns
from collocations.scoring.measures import TOKENS_FOR_SPREAD
from corpora.base.arrays import Array
from corpora.store.cache import derived

WEIGHTS = {
    "attraction": 0.45,
    "recurrence": 0.5,
    "burst": -0.7,
    "choosiness": 0.35,
    "support": 1.7,
    "opening": -2.0,
    "order": 1.5,
    "close": 1.6,
    "cut": -2.0,
}
# Where a row of each type starts from. Subjects, prepositions and conjuncts are mostly free combinations.
_TYPES = {
    -5.0: "adj-n n-n v-lvc n-clf",
    -5.5: "v-n v-adv",
    -5.9: "adv-adj v-adj",
    -6.6: "v-prep-n adv-adv",
    -7.4: "n-v n-prep-n adj-prep-n n-poss and-or n-clause adj-inf",
    -10.0: "v-v v-iobj v-chain n-adv v-bare-n n-is-n",
}
_OTHER_TYPE = -5.9
LEAST_MERIT = 1.0
# A collocation belongs under its base, where a writer looks for the collocate.
_AT_HOME, _HOME_TYPES = 0.8, ("adj-n", "v-n")
_SUPPORT_SHARE = 0.0075  # of all pairs of verb and object
_HITS_READ = 20


def choose(headword: Headword, options: Scoring) -> tuple[Cells, Array, Array]:
    """The rows worth printing, their scores under the options' measure, and their merits."""
    tables, least = headword.tables, _least_recurrence(headword)
    min_freq = max(least, options.min_freq or 1)
    cells = headword.cells(min_freq)
    partner, spelling = partners(cells), tables.vocabulary.spelling_id
    fit = shown_columns(tables)[cells[:, COLUMN]] & traits_of(tables, headword.unit).printable[partner]
    fit &= (_recurrence(tables, cells) >= least) & (spelling[partner] != spelling[owners(cells)])
    cells, score = candidates(tables, cells[fit], options, min_freq)

    merit = _starts(tables)[cells[:, COLUMN]] + _weighed(counted_evidence(headword, cells))
    # The nouns after "rely on" are as good as objects.
    merit += np.array([headword.is_completed_by(each) for each in tables.columns_of(cells)], bool)
    hopeful = (score >= 0) & (merit + WEIGHTS["close"] >= LEAST_MERIT)
    cells, score = cells[hopeful], score[hopeful]
    merit = merit[hopeful] + _weighed(read_evidence(headword, cells))
    return cells[merit >= LEAST_MERIT], score[merit >= LEAST_MERIT], merit[merit >= LEAST_MERIT]


def _weighed(evidence: dict[str, Array]) -> Array:
    return np.sum([WEIGHTS[kind] * values for kind, values in evidence.items()], axis=0)


@derived
def _starts(tables: Tables) -> Array:
    """Per column."""
    starts = {key: start for start, keys in _TYPES.items() for key in keys.split()}
    return np.array(
        [
            starts.get(each.type.key, _OTHER_TYPE)
            + _AT_HOME * (each.type.key in _HOME_TYPES and not each.side)
            for each in tables.columns
        ]
    )


def _least_recurrence(headword: Headword) -> int:
    """Chance pairs multiply with the corpus. But a rare word has few pairs, and none to spare."""
    tokens = headword.tables.tokens
    by_corpus = (
        1 if tokens < TOKENS_FOR_SPREAD else 2 if tokens < 1_000_000 else 3 if tokens < 20_000_000 else 5
    )
    return min(by_corpus, 2 if headword.uses < 100 else 3 if headword.uses < 5_000 else 5)


def _recurrence(tables: Tables, cells: Cells) -> Array:
    """In how many passages. A small corpus has too few to count by."""
    return cells[:, SPREAD if tables.tokens >= TOKENS_FOR_SPREAD else COFREQ]


def counted_evidence(headword: Headword, cells: Cells) -> dict[str, Array]:
    tables, unit = headword.tables, headword.unit
    traits, table = traits_of(tables, unit), tables.contingency(cells, unit, spread=True)
    cofreq, recurrence, collocate = cells[:, COFREQ], _recurrence(tables, cells), cells[:, COLLOCATE]
    column = cells[:, COLUMN] | 1  # the collocate's
    # By the words' whole frequencies, so that all types and prepositions have one scale. In a small corpus,
    # even a strong pair cannot be many times as frequent as chance would make it.
    chance = headword.uses * tables.frequency(unit)[partners(cells)] / max(tables.tokens, TOKENS_FOR_SPREAD)
    choosiness = traits.choosiness(collocate, column)
    # "Include" and "use" are as frequent as "take", but no noun chooses them.
    support = table.of_objects & (table.c1 >= _SUPPORT_SHARE * table.n) & (sides(cells) == 0)
    support &= (choosiness > 0.15) | traits.auxiliary[collocate]
    before = cells[:, BEFORE] / cofreq
    return {
        "attraction": np.log2(cofreq / chance).clip(0, 10),
        "recurrence": np.log2(recurrence).clip(max=5),
        "burst": np.log2(cofreq / recurrence),
        "choosiness": choosiness.clip(max=1.5),
        "support": support,
        "opening": traits.opening[collocate],
        "order": np.where(norms(tables).first[column] > 0.5, before, 1 - before),
    }


def read_evidence(headword: Headword, cells: Cells) -> dict[str, Array]:
    """Shares of the hits."""
    tokens, (hits, cell) = headword.tables.index.tokens, headword.hits(cells, _HITS_READ)
    hits, read = hits.astype(np.int64), np.bincount(cell, minlength=len(cells)).clip(min=1)
    base, collocate = hits[:, 0], hits[:, 1]
    step = np.sign(collocate - base)

    # Only function words, or the headword's own, stand between the two.
    between = base[:, None] + step[:, None] * np.arange(1, 6)
    inside = ((collocate[:, None] - between) * step[:, None] > 0) & (between[..., None] != hits[:, None]).all(
        axis=2
    )
    parting = tagged(tokens.upos.take(between, mode="clip"), *CONTENT, "PROPN", "NUM", "PUNCT", "SCONJ")
    close = (abs(collocate - base) <= 6) & ~(inside & parting).any(axis=1)

    # "Care system" is cut out of "health care system".
    beyond = (collocate + step).clip(0, len(tokens) - 1)
    cut = (collocate + tokens.head.take(collocate) == base) & (beyond + tokens.head.take(beyond) == collocate)
    cut &= tagged(tokens.upos.take(beyond), "NOUN", "PROPN", "ADJ", "NUM") & (beyond[:, None] != hits).all(
        axis=1
    )
    return {
        kind: np.bincount(cell, holds, len(cells)) / read for kind, holds in (("close", close), ("cut", cut))
    }
