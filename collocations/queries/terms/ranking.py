"""What speaks for and against each candidate, given a reference."""

from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc
from scipy.special import expit

from collocations.databases.tables import Tables
from collocations.queries.lists.references import kept_with
from collocations.queries.lists.sequences import count
from collocations.queries.terms.candidates import Candidates, candidates_of
from collocations.queries.terms.noun_phrases import TAGS
from collocations.queries.terms.words import FLOOR, Words, keyness_of
from corpora.base.arrays import Array, places_in, to_numpy
from corpora.store.cache import stored
from corpora.store.vocabulary import Unit

# The score is their weighted sum, and is meant as the log-odds of being a term. docs/methods.md explains.
WEIGHTS = {
    "constant": -4.3,
    "frequency": 0.8,
    "frequency of a single word": -0.5,
    "share of its term": 0.4,
    "in several texts": 0.5,
    "keyness": 0.4,
    "keyness of the weakest word": 0.2,
    "rarest word": 0.1,
    "words of a subject": 1.2,
    "words of many texts": -0.3,
    "key relatives": 0.4,
    "nouns": 0.8,
    "modifiers of nouns": 0.8,
    "everyday adjective": -0.4,
    "linking words": -1.6,
    "words beyond two": -0.4,
    "stands alone": 0.4,
    "mostly inside another": -0.6,
    "fixed neighbours": -0.8,
    "written as a name": -0.2,
    "frequency of a name": -0.5,
    "contains a name": -0.3,
    "among names": -2.5,
    "symbol": -1.6,
    "unknown word": -1.0,
    "adjective or verb": -0.5,
    "never as in a dictionary": -0.35,
    "hyphen": 0.7,
    "abbreviated": 1.0,
    "company": 0.5,
}
_EVERYDAY = 1e-4


@dataclass(frozen=True)
class Ranking:
    """Per term that is listed, the best first."""

    terms: Array
    reference_frequency: Array  # 0 without a reference corpus
    features: Array  # a column for each of WEIGHTS
    score: Array
    is_phrase: Array
    lemmas: Array  # two columns: the lemmas of its head and of its rarest word, as spellings


def ranking_of(tables: Tables, other: Tables | None, unit: Unit) -> Ranking:
    """Without `other`, the reference is the language's frequency list."""
    return _ranking(*kept_with(tables, other), unit, tables=tables, other=other)


@stored("ranked-terms", format=12)
def _ranking(owner: Tables, sides: str, unit: Unit, *, tables: Tables, other: Tables | None) -> Ranking:
    candidates = candidates_of(tables, unit)
    words = Words(tables, candidates, other)
    if other:
        theirs = candidates.totals(count(other, candidates.variants.text)[0])
        expected = theirs / max(other.tokens, 1)
    else:
        theirs, expected = np.zeros(len(candidates), np.int64), words.expected()
    if unit == "form":
        features, listed = _as_their_terms(
            candidates, candidates_of(tables, "lemma"), ranking_of(tables, other, "lemma")
        )
        score = _score(features)
    else:
        keyness = keyness_of(candidates.frequency / max(tables.tokens, 1), expected)
        described = _features(candidates, words, keyness)
        features = np.column_stack([described[name] for name in WEIGHTS]).astype(np.float32)
        features[:, list(WEIGHTS).index("company")] = words.company(expit(_score(features)))
        score = _score(features)
        listed = (keyness > 0) & ~_only_inside(candidates, score)
    terms = np.flatnonzero(listed)
    terms = terms[np.lexsort((candidates.head[terms], -candidates.frequency[terms], -score[terms]))]
    columns = theirs, features, score, words.total(words.counts) > 1, words.lemmas()
    return Ranking(terms, *(column[terms] for column in columns))


def _score(features: Array) -> Array:
    return features @ np.array([*WEIGHTS.values()], np.float32)


def _as_their_terms(forms: Candidates, gathered: Candidates, ranking: Ranking) -> tuple[Array, Array]:
    """Each form's features, and whether it is listed. A rare plural has all the evidence of its singular."""
    term = gathered.term_of(places_in(gathered.variants.text, forms.variants.text))
    features, listed = np.zeros((len(gathered), len(WEIGHTS)), np.float32), np.zeros(len(gathered), bool)
    features[ranking.terms], listed[ranking.terms] = ranking.features, True
    features = features[term]
    features[:, list(WEIGHTS).index("share of its term")] = np.log(forms.frequency / gathered.frequency[term])
    return features, listed[term]


def _features(candidates: Candidates, words: Words, keyness: Array) -> dict[str, Array]:
    frequency, size = np.log(candidates.frequency * candidates.as_phrase) / 2, words.total(words.counts)
    natural = candidates.starts[:-1]
    return {
        "constant": np.ones(len(candidates)),
        "frequency": frequency,
        "frequency of a single word": frequency * (size == 1),
        "share of its term": np.zeros(len(candidates)),
        "in several texts": candidates.texts > 1,
        "keyness": keyness,
        "keyness of the weakest word": -words.most(-keyness_of(words.here, words.there)),
        "rarest word": words.most(np.log(_EVERYDAY / (words.general + FLOOR))),
        "words of a subject": words.mean(words.bursts),
        "words of many texts": words.mean(words.spread),
        "key relatives": words.relatives[words.head] * (size == 1),
        "nouns": words.mean(words.as_noun),
        "modifiers of nouns": words.of_modifiers(words.beside_nouns),
        "everyday adjective": words.most(words.is_adjective * np.log1p(words.general / _EVERYDAY)),
        "linking words": words.total(words.is_link),
        "words beyond two": np.maximum(size - 2, 0),
        "stands alone": candidates.as_whole,
        "mostly inside another": _share_inside(candidates) ** 2,
        "fixed neighbours": candidates.as_formula,
        "written as a name": candidates.as_name,
        "frequency of a name": frequency * candidates.as_name**2,
        "contains a name": words.most(words.is_name),
        "among names": candidates.among_names,
        "symbol": words.most(words.is_symbol),
        "unknown word": words.most(words.there == 0),
        "adjective or verb": candidates.tag >= TAGS.index("ADJ"),
        "never as in a dictionary": ~candidates.is_cited[natural],
        "hyphen": to_numpy(pc.match_substring(candidates.variants.text, "-"))[natural],
        "abbreviated": (candidates.totals(candidates.is_abbreviation) > 0) * (1 - candidates.as_name),
        "company": np.zeros(len(candidates)),  # It follows from all the others.
    }


def _share_inside(candidates: Candidates) -> Array:
    """That of its uses which the commonest longer term has. One use says nothing."""
    (inner, _, uses), most = candidates.longer, np.ones(len(candidates), np.int64)
    np.maximum.at(most, inner, uses)
    return np.minimum((most - 1) / candidates.frequency, 1)


def _only_inside(candidates: Candidates, score: Array) -> Array:
    """What occurs only within one longer term. A phrase that occurs once is no term just for being longer."""
    inner, outer, uses = candidates.longer
    hides = (uses >= candidates.frequency[inner]) & ((uses > 1) | (score[outer] >= score[inner]))
    return np.bincount(inner[hides], minlength=len(candidates)) > 0
