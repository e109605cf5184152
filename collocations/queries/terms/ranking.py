"""What speaks for and against each candidate, given a reference."""

from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc
from scipy.special import expit

from collocations.databases.tables import Tables
from collocations.queries.lists.references import kept_with
from collocations.queries.lists.sequences import Passage, count
from collocations.queries.lists.word_counts import form_counts, text_counts
from collocations.queries.terms.candidates import Candidates, candidates_of
from collocations.queries.terms.names import only_names
from collocations.queries.terms.noun_phrases import TAGS
from corpora.base.arrays import Array, Strings, offsets, pick, places_in, to_numpy
from corpora.base.errors import UserError
from corpora.base.general_words import general_frequencies
from corpora.base.word_classes import tagged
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
    "nouns": 0.8,
    "everyday adjective": -0.4,
    "linking words": -1.6,
    "words beyond two": -0.4,
    "stands alone": 0.4,
    "mostly inside another": -0.6,
    "fixed neighbours": -0.8,
    "written as a name": -0.2,
    "frequency of a name": -0.5,
    "contains a name": -0.3,
    "symbol": -1.6,
    "unknown word": -1.0,
    "adjective or verb": -0.5,
    "never as in a dictionary": -0.35,
    "hyphen": 0.7,
    "abbreviated": 1.0,
    "company": 0.5,
}
_FLOOR = 1e-6  # is added to each share of the running words, so that an absent word has a bounded keyness
_EVERYDAY = 1e-4
_SHARE_OF_TERMS = 0.1  # among the candidates
_SYMBOL = r"^[\p{Latin}\p{Greek}\p{Cyrillic}]{1,2}$|[^\pL\pM'‐‑-]"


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


@stored("ranked-terms", format=7)
def _ranking(owner: Tables, sides: str, unit: Unit, *, tables: Tables, other: Tables | None) -> Ranking:
    candidates = candidates_of(tables, unit)
    words = _Words(tables, candidates, other)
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
        keyness = _keyness(candidates.frequency / max(tables.tokens, 1), expected)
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


def _keyness(here: Array, there: Array) -> Array:
    return np.log((here + _FLOOR) / (there + _FLOOR))


class _Words:
    """The tokens of the natural forms, and what is known of each."""

    def __init__(self, tables: Tables, candidates: Candidates, other: Tables | None) -> None:
        tokens, vocabulary = tables.index.tokens, tables.vocabulary
        natural = candidates.starts[:-1]
        first, length = candidates.variants.first[natural], candidates.variants.length[natural]
        passage, self.starts = Passage.of(tables, first, length), offsets(length)[:-1]
        spellings, each = np.unique(passage.spelling, return_inverse=True)
        text = pick(vocabulary.spellings, spellings)
        entry = tokens.lexicon.alone(tokens.entry[passage.positions])
        self.lemma, upos = vocabulary.spelling_id[tokens.lexicon.lemma[entry]], tokens.lexicon.upos[entry]
        self.head = self.starts + candidates.head - first
        self.is_link = tagged(upos, "ADP", "DET", "PART")
        self.is_link[self.head] = False
        self.counts = ~self.is_link & ~passage.spellings.is_hyphen[passage.spelling]
        self.counts[self.head] = True
        self.is_adjective = tagged(upos, "ADJ")
        self.is_name = only_names(tables)[passage.spelling]
        self.is_symbol = to_numpy(pc.match_substring_regex(text, _SYMBOL))[each]

        own, nouns = form_counts(tables)[spellings], form_counts(tables, "NOUN")[spellings]
        self.here = (own / max(tables.tokens, 1))[each]
        general, there, bursts = _general(vocabulary.language, text), 0 * own, 0 * own
        if other:
            place = places_in(other.vocabulary.spellings, text)
            theirs, their_nouns, bursts = (
                np.append(values, 0)[place]
                for values in (form_counts(other), form_counts(other, "NOUN"), _bursts(other))
            )
            own, nouns, there = own + theirs, nouns + their_nouns, theirs / max(other.tokens, 1)
        elif general is None:
            raise UserError("There is no frequency list for this language. Choose a corpus to compare with.")
        self.general = (there if general is None else general)[each]
        # A word is ordinary if either says so: a reference in American spelling lacks "organise".
        self.there = np.maximum(there[each], self.general)
        self.as_noun, self.bursts = ((nouns + 0.5) / (own + 1))[each], bursts[each]

    def total(self, values: Array) -> Array:
        return np.add.reduceat(values.astype(float), self.starts)

    def mean(self, values: Array) -> Array:
        return self.total(values * self.counts) / self.total(self.counts)

    def most(self, values: Array) -> Array:
        return np.maximum.reduceat(np.where(self.counts, values, -np.inf), self.starts)

    def expected(self) -> Array:
        """A list has no phrases, so each further word makes one a hundred times rarer than its rarest."""
        return -self.most(-self.general) / 100 ** (self.total(self.counts) - 1)

    def company(self, likely: Array) -> Array:
        """How likely other phrases are terms: those with the same head, and those with the same modifiers."""
        sizes, is_phrase = np.diff(self.starts, append=len(self.lemma)), self.total(self.counts) > 1
        likely, in_phrase = likely.repeat(sizes), is_phrase.repeat(sizes)
        is_head = np.zeros(len(self.lemma), bool)
        is_head[self.head] = True

        def of_others(members: Array) -> Array:
            terms, phrases = (
                np.bincount(self.lemma, each)[self.lemma] - each for each in (likely * members, members)
            )
            return np.log((terms / _SHARE_OF_TERMS + 1) / (phrases + 1))

        modifies = self.counts & ~(is_head & in_phrase)  # A single word is looked up in both roles.
        as_modifier = self.total(of_others(modifies & in_phrase) * modifies) / self.total(modifies)
        return of_others(is_head & in_phrase)[self.head] + as_modifier

    def lemmas(self) -> Array:
        rarity = (1e9 * (1 - self.there)).astype(np.int64) * self.counts
        rarest = np.maximum.reduceat(rarity << 32 | self.lemma, self.starts) & 0xFFFFFFFF
        return np.column_stack([self.lemma[self.head], rarest])


def _general(language: str, words: Strings) -> Array | None:
    if not (shares := general_frequencies(language)):
        return None
    parts = (word.casefold().split("-") for word in words.to_pylist())
    return np.array([min(shares.get(part, 0) for part in each) / 10 ** (len(each) - 1) for each in parts])


def _bursts(tables: Tables) -> Array:
    """Per spelling, how much it keeps to a few texts, as a subject's words do: Church's residual IDF."""
    vocabulary, texts = tables.vocabulary, len(tables.index.text_ids)
    if tables.chosen is not None:
        texts = np.logical_or.reduceat(tables.chosen, tables.index.text_starts[:-1]).sum()
    frequency = tables.frequency("form")
    by_chance = -texts * np.expm1(-frequency / max(texts, 1))
    bursts = np.log((by_chance + 2) / (text_counts(tables, "form") + 2))
    return np.bincount(vocabulary.spelling_id, bursts * frequency) / form_counts(tables).clip(min=1)


def _features(candidates: Candidates, words: _Words, keyness: Array) -> dict[str, Array]:
    frequency, size = np.log(candidates.frequency * candidates.as_phrase) / 2, words.total(words.counts)
    natural = candidates.starts[:-1]
    return {
        "constant": np.ones(len(candidates)),
        "frequency": frequency,
        "frequency of a single word": frequency * (size == 1),
        "share of its term": np.zeros(len(candidates)),
        "in several texts": candidates.texts > 1,
        "keyness": keyness,
        "keyness of the weakest word": -words.most(-_keyness(words.here, words.there)),
        "rarest word": words.most(np.log(_EVERYDAY / (words.general + _FLOOR))),
        "words of a subject": words.mean(words.bursts),
        "nouns": words.mean(words.as_noun),
        "everyday adjective": words.most(words.is_adjective * np.log1p(words.general / _EVERYDAY)),
        "linking words": words.total(words.is_link),
        "words beyond two": np.maximum(size - 2, 0),
        "stands alone": candidates.as_whole,
        "mostly inside another": _share_inside(candidates) ** 2,
        "fixed neighbours": candidates.as_formula,
        "written as a name": candidates.as_name,
        "frequency of a name": frequency * candidates.as_name**2,
        "contains a name": words.most(words.is_name),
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
