"""From what a user types to a word of the corpus."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from collocations.tables import Tables
from corpora.errors import UserError
from corpora.store.arrays import Array, pick
from corpora.store.vocabulary import Unit, Vocabulary
from corpora.tagsets import UPOS

_SPELLINGS_COMPARED = 50_000


@dataclass(frozen=True, slots=True)
class Word:
    word: str
    pos: str
    frequency: int


class UnknownWord(UserError):
    def __init__(self, message: str, suggestions: list[Word]) -> None:
        offer = ", ".join(f"{each.word} ({each.pos})" for each in suggestions)
        super().__init__(f"{message} Try {offer}." if offer else f"{message} Check the spelling.")
        self.cause, self.suggestions = message, suggestions


def describe(tables: Tables, words: Array, unit: Unit) -> list[Word]:
    vocabulary = tables.vocabulary
    return list(
        map(
            Word,
            vocabulary.shown(words, unit),
            vocabulary.tags(words),
            tables.frequency(unit)[words].tolist(),
        )
    )


def _commonest(tables: Tables, words: Array, unit: Unit, most: int | None = None) -> Array:
    """Those that occur, the commonest first."""
    frequency = tables.frequency(unit)[words]
    if most and len(words) > 8 * most:
        least = max(1, np.partition(frequency, -most)[-most])
        words, frequency = words[frequency >= least], frequency[frequency >= least]
    return words[np.argsort(-frequency, kind="stable")[: np.count_nonzero(frequency)]][:most]


def spelled(vocabulary: Vocabulary, spelling: str) -> range:
    """Keyboards and typesetters disagree on the apostrophe, so either finds the other."""
    return vocabulary.find(spelling) or vocabulary.find(spelling.translate(str.maketrans("'’", "’'")))


def readings(tables: Tables, spelling: str, unit: Unit) -> Array:
    """The words with this spelling, the commonest first, and then the lemmas that have it as a form."""
    vocabulary = tables.vocabulary
    found = spelled(vocabulary, spelling)
    words = _commonest(tables, np.arange(found.start, found.stop), unit).tolist()
    if unit == "lemma":
        frequency = tables.frequency(unit)
        words += [
            lemma for lemma in vocabulary.lemmas_of(found).tolist() if frequency[lemma] and lemma not in words
        ]
    return np.array(words, np.int64)


def find_word(tables: Tables, spelling: str, pos: str, unit: Unit) -> int:
    words = readings(tables, spelling, unit)
    tagged = words[tables.vocabulary.tag[words] == UPOS.index(pos)] if pos else words
    if len(tagged):
        return int(tagged[0])
    if len(words):
        raise UnknownWord(f"“{spelling}” does not occur as {pos}.", describe(tables, words[:6], unit))
    raise UnknownWord(f"“{spelling}” does not occur in these texts.", near_spellings(tables, spelling, unit))


def completions(tables: Tables, typed: str, unit: Unit, most: int = 10) -> list[Word]:
    key = tables.vocabulary.key(typed)
    if not key:
        return []
    begun = tables.vocabulary.starting_with(key)
    words = np.concatenate(
        [
            readings(tables, typed, unit)[:3],
            _commonest(tables, np.arange(begun.start, begun.stop), unit, most),
        ]
    )
    distinct = np.array(list(dict.fromkeys(words.tolist()))[:most], np.int64)
    return describe(tables, distinct, unit) or near_spellings(tables, typed, unit)


def near_spellings(tables: Tables, spelling: str, unit: Unit, most: int = 6) -> list[Word]:
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    key = tables.vocabulary.key(spelling)
    words, keys = _common_spellings(tables, unit)
    # Equally near spellings keep their order, which is by frequency.
    near = process.extract(key, keys, scorer=OSA.distance, score_cutoff=min(3, 1 + len(key) // 5), limit=most)
    return describe(tables, words[[position for _, _, position in near]], unit)


@lru_cache(8)
def _common_spellings(tables: Tables, unit: Unit) -> tuple[Array, list[str]]:
    vocabulary = tables.vocabulary
    words = _commonest(
        tables, np.flatnonzero(vocabulary.tag != UPOS.index("PUNCT")), unit, _SPELLINGS_COMPARED
    )
    words = words[np.sort(np.unique(vocabulary.spelling_id[words], return_index=True)[1])]
    return words, pick(vocabulary.spellings, vocabulary.spelling_id[words]).to_pylist()


def particle_verbs(tables: Tables, lemma: int) -> Array:
    """For "give": give up, give in. For "give up": give."""
    plain, joined = tables.vocabulary.particle_verbs
    return _commonest(tables, np.append(joined[plain == lemma], plain[joined == lemma]), "lemma")


@lru_cache(8)
def frequent_words(tables: Tables, unit: Unit, most: int = 14) -> dict[str, list[Word]]:
    """Places to start from, per open word class."""
    found = {
        tag: describe(
            tables,
            _commonest(tables, np.flatnonzero(tables.vocabulary.tag == UPOS.index(tag)), unit, most),
            unit,
        )
        for tag in ("NOUN", "VERB", "ADJ", "ADV")
    }
    return {tag: words for tag, words in found.items() if words}
