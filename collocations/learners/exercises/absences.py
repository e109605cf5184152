"""Which words do not go with a given one.

That a corpus lacks a pair proves little, since it lacks most good pairs too. So the word's relatives must
avoid the other as well, and the other must keep to its own partners, as "pay" does and "consider" does not.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from collocations.counting.blocks import COLUMN, FREQUENT, partners
from collocations.counting.pairs import COFREQ
from collocations.databases.tables import Tables
from collocations.queries.drafting.behaviour import behaviour_of
from collocations.queries.thesaurus.profiles import word_profiles
from collocations.scoring.ranking import ranks_in_groups
from corpora.base.arrays import Array, positions_in
from corpora.base.general_words import general_frequencies
from corpora.base.word_classes import tagged
from corpora.library.postings import postings
from corpora.store.cache import derived, stored

if TYPE_CHECKING:
    from scipy.sparse import csr_array

# Each adds to a missing word's plausibility, per e-fold. They were fitted to pairs that held-out texts have.
WEIGHTS = {
    "relatives": 0.8,  # how much more than by chance the given word's relatives take it
    "openness": 0.55,  # the share of its uses that have a partner of their own
    "kin": 1.15,  # its likeness to the given word's partners, against that to any
    "twin": 0.5,  # and to the likest of them
}
_COMMON_WORDS, _MOST_PARTNERS = 800, 3000  # per tag, and per word and column
_RARE_PAIRS_UP_TO = 30_000_000  # tokens
_LIKE_IN_MEANING = 40
_RELATIVES, _USES_OF_A_RELATIVE = 60, 150
_LEAST_EXPECTED = 1.5  # with the word and its relatives together
# No learner is tempted by a word that mostly has one partner, or is so many times as common here as at large.
_MOST_WITH_ONE, _JARGON = 0.7, 10
_GRADED_SHARE, _MOST_OPEN, _AMPLE_TOKENS = 0.04, 0.5, 1_000_000
_DOUBT_OF_A_CLASSIFIER, _DOUBT_OF_A_NOUN, _DOUBT_OF_A_SMALL_CORPUS = 0.5, 0.7, 0.5
_DOUBT_OF_A_PERSON, _ACTS_LIKE_A_THING = 6, 0.18  # the share of a noun's uses as a subject
_TOKENS_OF_THE_RISK, _TOKENS_PER_SLIP = 1_500_000, 10_000_000
_WINDOW, _USES_READ = 5, 5000


@dataclass(frozen=True)
class Missing:
    """Common words that were to be expected in a word's column, and never occur with it."""

    words: Array
    plausibility: Array  # about 0 for a word that fits as well as any
    risk: Array  # the log odds that other texts would have the pair, if only by a parser's slip

    def below(self, plausibility: float, risk: float = np.inf) -> "Missing":
        kept = (self.plausibility <= plausibility) & (self.risk <= risk)
        return Missing(self.words[kept], self.plausibility[kept], self.risk[kept])


@dataclass(frozen=True)
class _Column:
    words: Array  # the common ones that occur in it, ascending
    owners: Array  # the words in whose column they occur
    counts: "csr_array"  # by those two
    profiles: "csr_array"  # of the words
    usual_likeness: Array  # of each word to the others
    openness: Array
    usable: Array


def likeness(tables: Tables, word: int, others: Array) -> Array:
    """By their collocates, as in the thesaurus."""
    profiles = word_profiles(tables)
    row, rows = profiles.rows(np.array([word])), profiles.rows(others)
    if row[0] < 0:
        return np.zeros(len(others))
    alike = (profiles.by_word[row] @ profiles.by_context).toarray()[0] * profiles.discount
    return np.where((rows >= 0) & (others != word), alike[rows], 0)


@derived
def likest(tables: Tables, word: int) -> Array:
    """The lemmas with its tag that count as like it in meaning, the likest first."""
    words = word_profiles(tables).words.astype(np.int64)
    words = words[tables.vocabulary.tag[words] == tables.vocabulary.tag[word]]
    alike = likeness(tables, word, words)
    return words[np.argsort(-alike, kind="stable")[: min(_LIKE_IN_MEANING, np.count_nonzero(alike))]]


@derived
def missing_with(tables: Tables, word: int, column: int, tag: str) -> Missing:
    """Of the lemmas with this tag. The least plausible come first."""
    known = _column(tables, column, tag)
    (at,) = positions_in(known.owners, np.array([word], known.owners.dtype))
    alike = likeness(tables, word, known.owners)
    if at < 0 or not alike.any():
        return Missing(*np.zeros((3, 0), np.int64))
    uses, owners_uses = known.counts.sum(axis=1), known.counts.sum(axis=0)
    best = np.sort(alike)[-_RELATIVES:]
    weight = (alike / best[-5:].mean()).clip(max=1) * (alike >= best[0])
    weight *= (_USES_OF_A_RELATIVE / owners_uses).clip(max=1)
    expected, with_relatives = (uses * each / uses.sum() for each in (owners_uses[at], owners_uses @ weight))

    own = known.counts[:, [at]].toarray()[:, 0]
    own = np.sqrt(own * (own >= min(own.max(), 1 + tables.tokens // _TOKENS_PER_SLIP)))
    kin = (known.profiles @ known.profiles[np.flatnonzero(own)].T).toarray()
    # The added numbers are what is assumed without evidence, so a small corpus proves little.
    evidence = {
        "relatives": (known.counts.sqrt() @ weight + 0.3) / (with_relatives + 0.3),
        "openness": known.openness,
        "kin": (kin @ own[own > 0] / own.sum() + 0.002) / (known.usual_likeness + 0.002),
        "twin": kin.max(axis=1) + 0.02,
    }
    plausibility = np.sum([WEIGHTS[kind] * np.log(values) for kind, values in evidence.items()], axis=0)
    scale = min(_TOKENS_OF_THE_RISK / tables.tokens, 1)
    risk = plausibility + 0.7 * np.log(expected * scale) + 0.33 * np.log(uses * scale) - 1.1
    plausibility += _DOUBT_OF_A_SMALL_CORPUS * max(np.log(_AMPLE_TOKENS / tables.tokens), 0)
    if tag == "ADJ":
        plausibility += _DOUBT_OF_A_CLASSIFIER * ~np.isin(known.words, _gradable(tables))
        # People can be almost anything, whatever the corpus has said of them.
        plausibility += _DOUBT_OF_A_PERSON * max(
            behaviour_of(tables, "lemma").acting[word] - _ACTS_LIKE_A_THING, 0
        )
    elif tag == "NOUN":  # Some story makes sense of almost any.
        plausibility += _DOUBT_OF_A_NOUN
    rows = np.flatnonzero(
        (expected + with_relatives >= _LEAST_EXPECTED) & known.usable & (known.words != word)
    )
    rows = rows[~are_met(tables, word, known.words[rows])]
    rows = rows[np.argsort(plausibility[rows], kind="stable")]
    return Missing(known.words[rows].astype(np.int64), plausibility[rows], risk[rows])


def are_met(tables: Tables, word: int, others: Array) -> Array:
    """Whether each occurs with the word: in any relation and under any tag, or often enough near it."""
    spelling, (related, near) = tables.vocabulary.spelling_id, _company(tables, word)
    times = near.searchsorted(others, "right") - near.searchsorted(others)
    chance = len(near) * (tables.frequency("lemma")[others] / tables.tokens)
    return np.isin(spelling[others], related) | (times > 0.5 * chance)


@derived
def _company(tables: Tables, word: int) -> tuple[Array, Array]:
    """The spellings of its partners, and the lemmas around its uses, ascending."""
    vocabulary, tokens = tables.vocabulary, tables.index.tokens
    uses = postings(tables.version_key, "lemma").positions(word)
    uses = np.asarray(uses[:], np.int64)[:: len(uses) // _USES_READ + 1]
    around = tokens.entry.take((uses[:, None] + np.arange(-_WINDOW, _WINDOW + 1)).reshape(-1), mode="clip")
    near = np.sort(tokens.lexicon.lemma.take(around))
    cells = tables.cells(word, "lemma")
    # In a large corpus, parsers have joined all common words at some time.
    slips = min(tables.tokens // _TOKENS_PER_SLIP, tables.frequency("lemma")[word] // _USES_READ)
    return np.unique(vocabulary.spelling_id[partners(cells[cells[:, COFREQ] > slips])]), near


@stored("common-pairs", format=2)
def _common_pairs(tables: Tables, tag: str) -> Array:
    """Rows of a column, a common word with this tag that has it, a partner there, and their cofreq."""
    frequency, least = tables.frequency("lemma"), 1 if tables.tokens <= _RARE_PAIRS_UP_TO else FREQUENT
    words = np.flatnonzero(behaviour_of(tables, "lemma").printable & tagged(tables.vocabulary.tag, tag))
    words = words[word_profiles(tables).rows(words) >= 0]
    found = [np.zeros((0, 4), np.uint32)]
    for word in words[np.argsort(~frequency[words], kind="stable")[:_COMMON_WORDS]].tolist():
        cells = tables.cells(word, "lemma", least)
        cells = cells[np.lexsort((~cells[:, COFREQ], cells[:, COLUMN]))]
        cells = cells[ranks_in_groups(cells[:, COLUMN]) < _MOST_PARTNERS]
        own = np.full(len(cells), word, np.uint32)
        found.append(np.column_stack([cells[:, COLUMN], own, partners(cells), cells[:, COFREQ]]))
    return np.concatenate(found)


@derived
def _gradable(tables: Tables) -> Array:
    """The common adjectives that take adverbs. Others classify, and "a medical step" may mean something."""
    pairs, graded = _common_pairs(tables, "ADJ"), tables.column_named.get(("adv-adj", "base", None))
    _, word, _, cofreq = pairs[pairs[:, 0] == (graded.number if graded else -1)].T
    words, row = np.unique(word, return_inverse=True)
    return words[np.bincount(row, cofreq) > _GRADED_SHARE * tables.frequency("lemma")[words]]


@derived
def _column(tables: Tables, column: int, tag: str) -> _Column:
    from scipy.sparse import csr_array

    pairs, profiles = _common_pairs(tables, tag), word_profiles(tables)
    _, word, owner, cofreq = pairs[pairs[:, 0] == tables.facing[column]].T
    (words, row), (owners, at) = (np.unique(each, return_inverse=True) for each in (word, owner))
    counts = csr_array((cofreq.astype(float), (row, at)), (len(words), len(owners)))
    own, uses = profiles.by_word[profiles.rows(words)], counts.sum(axis=1)
    usual = own @ (own.T @ np.sqrt(uses)) / max(np.sqrt(uses).sum(), 1)
    # Where the rare pairs were not read, those that are as rare by the corpus's size stand for them.
    rare = cofreq <= max(tables.tokens // _RARE_PAIRS_UP_TO * FREQUENT, 1)
    openness = (np.bincount(row, cofreq * rare, len(words)) + 1) / (uses + 2)
    usable = ~_are_jargon(tables, words) & ((openness <= _MOST_OPEN) | (tag == "NOUN"))
    usable[row[cofreq > _MOST_WITH_ONE * uses[row]]] = False
    return _Column(words, owners, counts, own, usual, openness, usable)


def _are_jargon(tables: Tables, words: Array) -> Array:
    """The corpus shows only their technical use, and so cannot tell what else they go with."""
    vocabulary, general = tables.vocabulary, general_frequencies(tables.vocabulary.language)
    forms, lemmas, _ = vocabulary.readings[:, np.isin(vocabulary.readings[1], words)]
    usual = np.bincount(
        words.searchsorted(lemmas), [general.get(each, 0) for each in vocabulary.keys(forms)], len(words)
    )
    excess = tables.frequency("lemma")[words] / tables.tokens / np.where(usual > 0, usual, np.inf)
    # In a narrow corpus, all words are in excess.
    return excess > max(_JARGON, 3 * np.median(excess) if len(words) else 0)
