"""Which of a headword's rows a dictionary would print.

Each kind of evidence adds to a row's merit: the log odds that it is worth printing.
"""

import numpy as np

from collocations.counting.blocks import COLUMN, Cells, owners, partners, sides
from collocations.counting.pairs import BASE, BEFORE, COFREQ, COLLOCATE, SPREAD
from collocations.databases.tables import Tables
from collocations.queries.candidates import candidates
from collocations.queries.drafting.behaviour import SUBJECTS, behaviour_of
from collocations.queries.drafting.placement import Placement
from collocations.queries.examples.token_flags import CAPITAL, entry_flags
from collocations.queries.options import Scoring
from collocations.queries.wordings.habits import norms
from collocations.queries.words.headword import Headword
from collocations.queries.words.wanted_columns import shown_columns
from collocations.scoring.measures import TOKENS_FOR_SPREAD
from corpora.base.arrays import Array
from corpora.base.word_classes import tagged
from corpora.store.cache import derived

WEIGHTS = {
    "attraction": 0.45,  # per bit by which the pair is commoner than chance
    "recurrence": 0.6,  # per doubling of the passages that have it
    "scant": -0.25,  # it has no more of them than it must
    "burst": -0.7,  # per doubling of its hits in one passage
    "choosiness": 0.55,  # of the collocate
    "support": 1.7,  # a support verb, and half as much in the verb's own entry
    "opening": -2.0,  # the collocate opens sentences, as a sentence adverb does
    "agency": -2.8,  # the subject is one that acts, or the verb takes objects: "economists study"
    "partitive": -6.0,  # the object mostly measures the noun that the verb goes with: "a series of"
    "order": 1.5,  # the words stand in their type's usual order
    "person": -1.0,  # its noun is one that acts, and these go with most words: "powerful men"
    "close": 1.6,
    "nested": 1.1,  # only the noun's own modifiers part it from its verb: "act in the best interests"
    "bare": 0.8,  # a noun follows its preposition at once: "conflict of interest"
    "unfinished": -1.5,  # the verb needs another word after its object: "keep prices low"
    "cut": -2.0,
    "title": -3.0,  # its words take capitals, as in "Democratic Party"
    "fixed": 0.3,  # per doubling of the hits with one wording. It counts only in the loose types.
}
# Where a row of each type starts from. Subjects, prepositions and conjuncts are mostly free combinations.
_TYPES = {
    -4.6: "n-n",
    -5.1: "v-adv v-lvc n-clf",
    -5.5: "adj-n adv-adj",
    -5.9: "v-n v-adj",
    -6.5: "n-v",
    -6.6: "adv-adv",
    -7.5: "v-prep-n n-poss adj-inf",
    -8.3: "n-prep-n adj-prep-n and-or n-clause",
    -10.0: "v-v v-iobj v-chain n-adv v-bare-n n-is-n",
}
_OTHER_TYPE, _OTHER_LOOSE_TYPE = -5.9, -8.0
LEAST_MERIT = 0.8
_FEW_ROWS, _FAIR_MERIT = 8, 0.6  # An entry with fewer rows is filled up with the next best.
# A collocation belongs under its base, where a writer looks for the collocate.
_AT_HOME, _HOME_TYPES = 0.65, ("adj-n", "v-n")
_SUPPORT_SHARE = 0.0075  # of all pairs of verb and object
_SUPPORT_CHOOSINESS, _ACTOR_SHARE = 0.15, 0.25
_TOKENS = 3_000_000  # the size of corpus for which the weights hold as they stand
_HITS_READ = 20


def choose(headword: Headword, options: Scoring) -> tuple[Cells, Array, Array]:
    """The rows worth printing, their scores under the options' measure, and their merits."""
    tables, least = headword.tables, _least_recurrence(headword)
    min_freq = max(least, options.min_freq or 1)
    cells = headword.cells(min_freq)
    partner, spelling = partners(cells), tables.vocabulary.spelling_id
    fit = shown_columns(tables)[cells[:, COLUMN]] & behaviour_of(tables, headword.unit).printable[partner]
    fit &= (_recurrence(tables, cells) >= least) & (spelling[partner] != spelling[owners(cells)])
    cells, score = candidates(tables, cells[fit], options, min_freq)

    start, loose, _ = _columns(tables)[:, cells[:, COLUMN]]
    merit = start + _weighed(_counted(headword, cells))
    if headword.ends_in:  # The nouns after "rely on" are as good as objects.
        merit += [headword.is_completed_by(each) for each in tables.columns_of(cells)]
    # Hits are read only where they can still tip the balance.
    wording = WEIGHTS["bare"] + WEIGHTS["fixed"] * np.log2(cells[:, COFREQ].clip(max=_HITS_READ))
    most = WEIGHTS["close"] + loose * wording
    rows = np.flatnonzero((score >= 0) & (merit + most >= _FAIR_MERIT))
    merit[rows] += _weighed(_read(headword, cells[rows]))
    few = np.sort(merit[rows])[-_FEW_ROWS:].min(initial=LEAST_MERIT)
    rows = rows[merit[rows] >= max(few, _FAIR_MERIT)]
    return cells[rows], score[rows], merit[rows]


def _weighed(evidence: dict[str, Array]) -> Array:
    return np.sum([WEIGHTS[kind] * values for kind, values in evidence.items()], axis=0)


@derived
def _columns(tables: Tables) -> Array:
    """Rows with a value per column: its start, whether its type is loose, and whether it has subjects."""
    starts, found = {key: start for start, keys in _TYPES.items() for key in keys.split()}, []
    for column in tables.columns:
        key, loose = column.type.key, bool(column.type.split or column.type.symmetric)
        start = starts.get(key, _OTHER_LOOSE_TYPE if loose else _OTHER_TYPE)
        found.append((start + _AT_HOME * (key in _HOME_TYPES and not column.side), loose, key == SUBJECTS))
    return np.array(found, float).reshape(-1, 3).T


def _least_recurrence(headword: Headword) -> int:
    """Chance pairs multiply with the corpus. But a rare word has few pairs, and none to spare."""
    tokens, uses = headword.tables.tokens, headword.uses
    if tokens < TOKENS_FOR_SPREAD and uses < 20:
        return 1
    by_corpus = 2 if tokens < 1_000_000 else 3 if tokens < 20_000_000 else 5
    return min(by_corpus, 2 if uses < 100 else 3 if uses < 5_000 else 5)


def _recurrence(tables: Tables, cells: Cells) -> Array:
    """In how many passages. A small corpus has too few to count by."""
    return cells[:, SPREAD if tables.tokens >= TOKENS_FOR_SPREAD else COFREQ]


def _counted(headword: Headword, cells: Cells) -> dict[str, Array]:
    tables, unit = headword.tables, headword.unit
    behaviour, table = behaviour_of(tables, unit), tables.contingency(cells, unit, spread=True)
    cofreq, recurrence, collocate = cells[:, COFREQ], _recurrence(tables, cells), cells[:, COLLOCATE]
    column = cells[:, COLUMN] | 1  # the collocate's
    # By the words' whole frequencies, so that all types and prepositions have one scale. In a small corpus,
    # even a strong pair cannot be many times as frequent as chance would make it.
    chance = headword.uses * tables.frequency(unit)[partners(cells)] / max(tables.tokens, TOKENS_FOR_SPREAD)
    choosiness = behaviour.choosiness(collocate, column)
    # "Include" and "use" are as frequent as "take", but no noun chooses them.
    support = table.of_objects & (table.c1 >= _SUPPORT_SHARE * table.n)
    support &= (choosiness > _SUPPORT_CHOOSINESS) | behaviour.auxiliary[collocate]
    acting, subjects = behaviour.acting[cells[:, BASE]], _columns(tables)[2, column]
    # The same count says more in a smaller corpus.
    scale = np.clip((_TOKENS / tables.tokens) ** 0.25, 0.5, 2)
    before = cells[:, BEFORE] / cofreq
    return {
        "attraction": np.log2(cofreq / chance).clip(0, 10),
        "recurrence": np.log2(recurrence * scale).clip(max=5),
        "scant": (recurrence > 1) & (recurrence == _least_recurrence(headword)),
        "burst": np.log2(cofreq / recurrence),
        "choosiness": choosiness.clip(max=1.5),
        "support": (support & (acting < _ACTOR_SHARE)) / (1 + sides(cells)),
        "opening": behaviour.opening[collocate],
        "agency": (acting + behaviour.transitive[collocate]) * subjects,
        "person": acting * (1 - subjects),
        "partitive": (behaviour.partitive[cells[:, BASE]] - 0.5).clip(0) * table.of_objects,
        "order": np.where(norms(tables).first[column] > 0.5, before, 1 - before),
    }


def _read(headword: Headword, cells: Cells) -> dict[str, Array]:
    tables, (hits, cell) = headword.tables, headword.hits(cells, _HITS_READ)
    tokens = tables.index.tokens
    read, placement = np.bincount(cell, minlength=len(cells)).clip(min=1), Placement(tokens, hits)
    # After a stop or a quotation mark, a capital says nothing.
    capital = entry_flags(tables.version_key).take(tokens.entry.take(hits)) & CAPITAL > 0
    capital &= ~tagged(tokens.upos.take(hits.astype(np.int64) - 1), "PUNCT")
    _, first, alike = np.unique(
        placement.wording + cell.astype(np.uint64), return_index=True, return_counts=True
    )
    commonest = np.ones(len(cells), np.int64)
    np.maximum.at(commonest, cell[first], alike)
    loose = _columns(tables)[1, cells[:, COLUMN]]
    of_hits = {
        "close": placement.close,
        "nested": placement.nested,
        "bare": placement.bare * loose[cell],
        "unfinished": placement.unfinished,
        "cut": placement.cut,
        "title": capital.any(axis=1),
    }
    shares = {kind: np.bincount(cell, holds, len(cells)) / read for kind, holds in of_hits.items()}
    return shares | {"fixed": np.log2(commonest) * loose}
