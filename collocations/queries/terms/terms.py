"""The list of terms, a page at a time."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from pydantic import Field

from collocations.databases.match_index import words_at
from collocations.databases.tables import Tables
from collocations.queries.lists.references import reference
from collocations.queries.lists.sequence_lists import SequenceOptions, passing, search_for
from collocations.queries.sources import Source
from collocations.queries.terms.candidates import candidates_of
from collocations.queries.terms.learning import learned_scores
from collocations.queries.terms.noun_phrases import TAGS
from collocations.queries.terms.ranking import Ranking, ranking_of
from collocations.queries.terms.signals import verdicts_wanted
from corpora.base.arrays import Array, offsets, pick, places_in, strings_of
from corpora.base.errors import UserError
from corpora.base.general_words import general_frequencies
from corpora.base.sheets import Sheet
from corpora.store.cache import derived
from corpora.store.vocabulary import Unit

_OUTCOMES = ("", "accept", "reject", "disputed")
_SHOWN = {"undecided": "", "accepted": "accept", "rejected": "reject", "disputed": "disputed"}
_COLUMNS = ("term", "frequency", "reference_frequency", "score", "texts", "pos", "abbreviation", "variants")
_ROWS_AT_ONCE = 5_000
_SURELY_A_WORD = 1e-6  # a share of the language's running words


@dataclass(frozen=True)
class Verdicts:
    """The team's, by the terms' keys. Two numbers tell them from those of any other time."""

    latest: int = 0
    count: int = 0
    outcomes: Mapping[str, str] = field(default_factory=dict)


class TermOptions(SequenceOptions):
    """Without `against` and `against_where`, the reference is the language's frequency list."""

    unit: Unit = Field(default="lemma", description="Gather a term's variants, or list each by itself.")
    length: Literal["any", "words", "phrases"] = Field(
        default="any", description="Only one word, or several."
    )
    verdict: Literal["any", "undecided", "accepted", "rejected", "disputed"] = Field(
        default="any", description="Only the terms with this verdict of the team's."
    )
    until: int | None = Field(
        default=None,
        ge=0,
        lt=2**63,
        description="Heed only the judgements up to this number, so that pages do not shift. 0 heeds none.",
    )


@dataclass(slots=True)
class Variant:
    term: str
    frequency: int
    kind: Literal["spelling", "inflection", "abbreviation"]


@dataclass(slots=True)
class Term:
    rank: int
    term: str
    pos: str
    frequency: int  # of all its variants
    texts: int
    reference_frequency: int | None
    score: float
    variants: list[Variant]  # as they occur, the most natural first
    lemma: str | None  # of a single word
    search: str  # finds its sentences in the concordance, by form
    key: str  # by which it is judged
    verdict: str

    @property
    def headword(self) -> tuple[str, str]:
        """What to look up. A phrase finds its own tag."""
        return (self.lemma, self.pos) if self.lemma else (self.term, "")

    @property
    def abbreviation(self) -> str:
        return next((each.term for each in self.variants if each.kind == "abbreviation"), "")

    @property
    def other_forms(self) -> list[str]:
        return [each.term for each in self.variants if each.term not in (self.term, self.abbreviation)]


@dataclass(slots=True)
class Terms:
    terms: int  # on all pages
    tokens: int
    other_tokens: int | None
    learned_from: int  # judged terms
    until: int  # for asking for further pages
    page: int
    more: bool
    items: list[Term]


@dataclass(frozen=True)
class _Learned:
    """Per row of a ranking."""

    order: Array
    score: Array
    outcome: Array  # a place in _OUTCOMES
    judged_as: dict[int, str]  # It may be a variant that was the natural form at the time.
    examples: int = 0


@derived
def _learned(
    tables: Tables, other: Tables | None, unit: Unit, until: tuple[int, int], *, verdicts: Verdicts
) -> _Learned:
    ranking, candidates = ranking_of(tables, other, unit), candidates_of(tables, unit)
    outcome, judged_as = np.zeros(len(ranking.terms), np.int8), {}
    if not (keys := list(verdicts.outcomes)):
        return _Learned(np.arange(len(outcome)), ranking.score, outcome, {})
    key = places_in(strings_of(keys), candidates.variants.text)
    row_of = np.full(len(candidates), -1)
    row_of[ranking.terms] = np.arange(len(outcome))
    judged = np.flatnonzero(key >= 0)[::-1]  # A term's natural form has the last word.
    for row, number in zip(row_of[candidates.term_of(judged)].tolist(), key[judged].tolist(), strict=True):
        if row >= 0:
            outcome[row], judged_as[row] = _OUTCOMES.index(verdicts.outcomes[keys[number]]), keys[number]
    accepted, rejected = (outcome == _OUTCOMES.index(each) for each in ("accept", "reject"))
    rows = np.flatnonzero(accepted | rejected)
    score = learned_scores(ranking, rows, accepted[rows])
    return _Learned(np.argsort(-score), score, outcome, judged_as, len(rows))


class TermList:
    """All pages. Only the team's members get its verdicts, and the ranking that has learned from them."""

    def __init__(self, source: Source, options: TermOptions) -> None:
        self.tables, self.other, self.unit = source.tables, reference(source, options), options.unit
        self.verdicts = Verdicts()
        if source.is_for_team:
            answers: list[tuple[object, object]] = [
                *verdicts_wanted.send(Terms, tables=self.tables, until=options.until)
            ]
            self.verdicts = next(each for _, each in answers if isinstance(each, Verdicts))
        elif options.verdict != "any":
            raise UserError("Only the corpus's lexicographers see its verdicts. Sign in, or list all terms.")
        self.candidates = candidates_of(self.tables, self.unit)
        self.ranking = ranking_of(self.tables, self.other, self.unit)
        until = self.verdicts.latest, self.verdicts.count
        self.learned = _learned(self.tables, self.other, self.unit, until, verdicts=self.verdicts)
        self.rows = self._listed(self.ranking, options)

    def _listed(self, ranking: Ranking, options: TermOptions) -> Array:
        candidates, order = self.candidates, self.learned.order
        passes = passing(
            self.tables,
            options,
            candidates.frequency,
            candidates.texts,
            candidates.variants,
            candidates.starts,
        )
        passes = passes.take(ranking.terms)
        if options.length != "any":
            passes &= ranking.is_phrase == (options.length == "phrases")
        if options.verdict != "any":
            passes &= self.learned.outcome == _OUTCOMES.index(_SHOWN[options.verdict])
        return order[passes.take(order)]

    def __iter__(self) -> Iterator[Term]:
        for first in range(0, len(self.rows), _ROWS_AT_ONCE):
            yield from self.part(first, first + _ROWS_AT_ONCE)

    def part(self, first: int, end: int) -> list[Term]:
        candidates, ranking, learned, rows = self.candidates, self.ranking, self.learned, self.rows[first:end]
        terms = ranking.terms[rows]
        variants, keys, bounds = self._variants(terms)
        lemmas = self.tables.vocabulary.shown(words_at(self.tables, candidates.head[terms], "lemma"), "lemma")
        by_lemma, items = self._wants_lemma(terms, lemmas) & ~ranking.is_phrase[rows], []
        for at, (row, term) in enumerate(zip(rows.tolist(), terms.tolist(), strict=True)):
            own = slice(bounds[at], bounds[at + 1])
            item = Term(
                rank=first + at + 1,
                term=lemmas[at] if by_lemma[at] else variants[own.start].term,
                pos=TAGS[candidates.tag[term]],
                frequency=int(candidates.frequency[term]),
                texts=int(candidates.texts[term]),
                reference_frequency=int(ranking.reference_frequency[row]) if self.other else None,
                score=round(float(learned.score[row]), 3),
                variants=variants[own],
                lemma=None if ranking.is_phrase[row] else lemmas[at],
                search=search_for(keys[own]),
                key=learned.judged_as.get(row, keys[own.start]),
                verdict=_OUTCOMES[learned.outcome[row]],
            )
            items.append(item)
        return items

    def _variants(self, terms: Array) -> tuple[list[Variant], list[str], list[int]]:
        """Those of all the terms, their keys, and where each term's begin."""
        candidates, (own, sizes) = self.candidates, self.candidates.variants_of(terms)
        keys, counts = pick(candidates.variants.text, own), candidates.variant_frequency[own].tolist()
        kinds = np.where(candidates.is_cited[own], "spelling", "inflection")
        kinds = np.where(candidates.is_abbreviation[own], "abbreviation", kinds).tolist()
        variants = list(map(Variant, candidates.shown(self.tables, own), counts, kinds))
        return variants, keys.to_pylist(), offsets(sizes).tolist()

    def _wants_lemma(self, terms: Array, lemmas: list[str]) -> Array:
        """A word that occurs only in the plural may be meant so. One in an oblique case is not."""
        candidates, tokens = self.candidates, self.tables.index.tokens
        has_case = np.array(["Case=" in each for each in tokens.lexicon.feats_names])
        inflects = has_case[tokens.lexicon.feats[tokens.entry[candidates.head[terms]]]]
        inflects |= (candidates.tag[terms] == TAGS.index("VERB")) | (candidates.variants_of(terms)[1] > 2)
        forms = pick(candidates.variants.text, candidates.starts[terms]).to_pylist()
        inflects &= ~_made_up(self.tables.vocabulary.language, lemmas, forms)
        return inflects & ~candidates.is_cited[candidates.starts[terms]] & (self.unit == "lemma")


def _made_up(language: str, lemmas: list[str], forms: list[str]) -> Array:
    """A parser guesses at unknown words: "brak" is rare, and ten times rarer than "braking"."""
    shares = general_frequencies(language)
    lemma, form = (np.array([shares.get(word.casefold(), 0) for word in each]) for each in (lemmas, forms))
    return lemma < np.minimum(form / 10, _SURELY_A_WORD)


def term_list(source: Source, options: TermOptions) -> Terms:
    found, end = TermList(source, options), options.page * options.top
    return Terms(
        terms=len(found.rows),
        tokens=found.tables.tokens,
        other_tokens=found.other.tokens if found.other else None,
        learned_from=found.learned.examples,
        until=found.verdicts.latest,
        page=options.page,
        more=end < len(found.rows),
        items=found.part(end - options.top, end),
    )


def whole_list(source: Source, options: TermOptions) -> Sheet:
    found, is_for_team = TermList(source, options), source.is_for_team
    rows = (
        [
            *(getattr(term, name) for name in _COLUMNS[:-1]),
            "; ".join(term.other_forms),
            *[term.verdict] * is_for_team,
        ]
        for term in found
    )
    return Sheet(f"{source.corpus.title} terms", [*_COLUMNS, *["verdict"] * is_for_team], rows)
