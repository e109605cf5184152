"""What makes a sentence a good example for a dictionary. Each criterion finds a fault from 0 to 1."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from collocations.queries.examples import token_flags
from collocations.queries.hits.hits import Hits
from corpora.base.arrays import Array, pick, spans
from corpora.store.tokens import Tokens

SHORTEST, LONGEST = 10, 20  # words
_LEAD_IN, _ASIDE = 4, 2  # the most words of "On the other hand," at the start, and of ", in turn," further on

# Labels of UD, Stanford, ClearNLP, TIGER, Prague and the CoNLL tasks.
_SUBJECT = "^([nc]?subj|expl|sbj?$|su$|suj|ep$)"
_SAME_CLAUSE = "^(xcomp|conj|amod|aux|cop|compound|fixed|case|prep$|oc$|cj$|vc$)"
_NO_REFERENCE = "^(expl|ep$|fixed|case|mark)"
_PARTICLE = "^(compound|prt|svp|adv)"
_MARKER = "^(mark|cp$)"


@lru_cache(64)
def _labelled(pattern: str, labels: tuple[str, ...]) -> Array:
    return np.array([bool(re.match(pattern, label, re.IGNORECASE)) for label in labels], bool)


class Sentences:
    """One sentence per hit, with all that the criteria ask of them."""

    def __init__(self, whole: Tokens, flags: Array, hits: Hits, blocked: Array) -> None:
        sentences = whole.sentence_of(hits.base)
        self.tokens = whole.take(sentences)
        self.starts, self.ends = self.tokens.sentence_starts[:-1], self.tokens.sentence_starts[1:] - 1
        shift = self.starts - whole.sentence_starts[sentences]
        self.first, self.last = hits.first + shift, hits.last + shift
        self.flags = flags.take(self.tokens.entry)
        # The words that were searched for are no fault of the sentence.
        self._searched = np.zeros(len(self.flags), bool)
        self._searched[np.stack(hits.tokens) + shift] = True
        self._blocked_words = blocked

    def has(self, flag: int) -> Array:
        return self.flags & flag != 0

    def count(self, which: Array) -> Array:
        return np.add.reduceat(which, self.starts, dtype=np.int32)

    def labelled(self, pattern: str) -> Array:
        return _labelled(pattern, tuple(self.tokens.lexicon.deprels)).take(self.tokens.deprel)

    def other(self, flag: int) -> Array:
        return self.has(flag) & ~self._searched

    def forms(self, positions: Array) -> list[str]:
        lexicon = self.tokens.lexicon
        return pick(lexicon.originals, lexicon.written[self.tokens.entry[positions]]).to_pylist()

    @cached_property
    def words(self) -> Array:
        return self.count(self.has(token_flags.WORD))

    @cached_property
    def opening(self) -> Array:
        """The first token, past a quotation mark."""
        return np.minimum(self.starts + (self.flags[self.starts] & token_flags.QUOTE != 0), self.ends)

    @cached_property
    def heads(self) -> Array:
        return np.arange(len(self.flags)) + self.tokens.head

    def governs(self, dependents: Array) -> Array:
        heads = np.zeros(len(self.flags), bool)
        heads[self.heads[dependents & (self.tokens.head != 0)]] = True
        return heads

    @cached_property
    def has_subject(self) -> Array:
        return self.governs(self.labelled(_SUBJECT))

    @cached_property
    def level(self) -> Array:
        """Per token, how many subordinate clauses it lies in."""
        clause = self.has_subject | (self.has(token_flags.VERB) & ~self.labelled(_SAME_CLAUSE))
        level, above = (clause & (self.tokens.head != 0)).astype(np.int16), self.heads
        for _ in range(4):  # Each round doubles the reach.
            level, above = level + level.take(above), above.take(above)
        return level

    def _none_before(self, which: Array) -> Array:
        """Per token, within its sentence."""
        seen = which.cumsum()
        return seen == (seen[self.starts] - which[self.starts]).repeat(self.ends - self.starts + 1)

    @cached_property
    def dangling(self) -> Array:
        """Pronouns with no noun before them, and demonstratives, which mostly point to another sentence."""
        noun, subject = self.has(token_flags.NOUN), self.labelled(_SUBJECT)
        # In "After visiting several sites, they choose one", the sites do not choose.
        alone = np.where(subject, self._none_before(noun & subject), self._none_before(noun))
        pronoun = self.other(token_flags.POINTS) & alone
        return (pronoun | self.other(token_flags.DEMONSTRATIVE)) & ~self.labelled(_NO_REFERENCE)

    @property
    def _asides(self) -> Array:
        """The tokens of short phrases that commas set off, unless they name a place, a year or a group."""
        commas = np.flatnonzero(self.has(token_flags.COMMA))
        stops = np.union1d(commas, self.ends)
        first = np.union1d(self.opening, commas[commas < stops[-1]] + 1)
        stop = stops[stops.searchsorted(first)]
        named = np.append(0, self.has(token_flags.NAME | token_flags.JUNK | token_flags.PLURAL).cumsum())
        aside = self.flags[first] & (token_flags.ADPOSITION | token_flags.SUBORDINATES) != 0
        aside &= stop - first <= np.where(np.isin(first, self.opening), _LEAD_IN, _ASIDE)
        aside &= named[stop] == named[first]
        return spans(first[aside], (stop - first)[aside])

    @cached_property
    def presupposed(self) -> Array:
        """Subjects such as "the result", where nothing says which one is meant, and words such as "also"."""
        article = self.has(token_flags.DEFINITE)
        bare = self.governs(article) & ~self.governs(self.has(token_flags.WORD) & ~article)
        bare &= self.labelled(_SUBJECT) & ~self.has(token_flags.NAME)
        return (bare | self.has(token_flags.ADDS)) & ~self._searched

    @cached_property
    def linking(self) -> Array:
        """A first word such as "But", an aside such as "for example", and "however" anywhere."""
        found = np.zeros(len(self.flags), bool)
        found[self.opening] = True
        found &= self.other(token_flags.LINKS)
        found[self._asides] = True
        first = np.roll(self._none_before(self.has(token_flags.NOUN | token_flags.VERB)), 1)
        first[self.starts] = True
        found |= self.has(token_flags.CONTINUES) & first
        return (found | self.has(token_flags.CONNECTS)) & ~self._searched

    @cached_property
    def clutter(self) -> Array:
        """A capital in mid-sentence is often the seam of a heading, or part of a title."""
        capital = self.has(token_flags.CAPITAL)
        capital[self.opening] = False
        # "As shown in , prices rise" has lost a reference or a formula.
        gap = self.has(token_flags.ADPOSITION) & np.roll(self.has(token_flags.COMMA), -1)
        return self.other(token_flags.JUNK) | capital | (gap & ~self.labelled(_PARTICLE) & ~self._searched)

    @cached_property
    def blocked(self) -> Array:
        lexicon, entry = self.tokens.lexicon, self.tokens.entry
        if not len(self._blocked_words):
            return np.zeros(len(entry), bool)
        listed = (np.isin(words.take(entry), self._blocked_words) for words in (lexicon.lemma, lexicon.form))
        return np.logical_or(*listed) & ~self._searched


def _fragment(sentences: Sentences) -> Array:
    flags, ends = sentences.flags, sentences.ends
    closing = np.maximum(ends - (flags[ends] & token_flags.QUOTE != 0), sentences.starts)
    opens, closes = flags[sentences.opening] & token_flags.OPENS != 0, flags[closing] & token_flags.ENDS != 0
    open_quote = sentences.count(sentences.has(token_flags.QUOTE)) % 2
    # "Because they are late." A conjunction that belongs to the root leaves no main clause.
    marker = sentences.has(token_flags.SUBORDINATES) & sentences.labelled(_MARKER)
    dependent = (marker & (sentences.tokens.head == 0).take(sentences.heads))[sentences.opening]
    # Each part counts alone, since some corpora have no capitals or no stops at all.
    return 0.8 * (~opens | ~closes | (open_quote == 1) | dependent) + 0.1 * ~opens + 0.1 * ~closes


def _length(sentences: Sentences) -> Array:
    excess = np.maximum(2 * (SHORTEST - sentences.words), sentences.words - LONGEST).clip(0)
    return excess**3 / (excess**3 + 150)


def _no_clause(sentences: Sentences) -> Array:
    finite, root = sentences.has(token_flags.FINITE), sentences.tokens.head == 0
    tensed = root & (finite | sentences.governs(finite & sentences.labelled(_SAME_CLAUSE)))
    no_verb = sentences.count(tensed) == 0
    if not _labelled(_SUBJECT, tuple(sentences.tokens.lexicon.deprels)).any():
        return 1.0 * no_verb
    return np.maximum(no_verb, 0.7 * (sentences.count(root & sentences.has_subject) == 0))


def _growing(counts: Array, first: float) -> Array:
    """The first of them is a fault of `first`, and each further one adds less."""
    return 1 - (1 - first) ** counts.clip(0)


def _subordinate(sentences: Sentences) -> Array:
    return _growing(np.maximum(sentences.level[sentences.first], sentences.level[sentences.last]), 0.7)


def _complex(sentences: Sentences) -> Array:
    deepest = np.maximum.reduceat(sentences.level, sentences.starts)
    return _growing(
        (deepest - 0.7).clip(0) + (sentences.count(sentences.has(token_flags.BREAK)) - 1).clip(0) / 2, 0.4
    )


@dataclass(frozen=True)
class Criterion:
    key: str
    label: str
    fault: str  # how a line that fails it is described
    weight: int  # the percentage of the score that the worst fault takes away
    measure: Callable[[Sentences], Array]
    culprits: Callable[[Sentences], Array] | None = None  # the tokens to blame


def _by_tokens(
    key: str, label: str, fault: str, weight: int, first: float, culprits: Callable[[Sentences], Array]
) -> Criterion:
    return Criterion(key, label, fault, weight, lambda s: _growing(s.count(culprits(s)), first), culprits)


# fmt: off
CRITERIA = [
    Criterion("whole", "A whole sentence, from capital to stop", "not a whole sentence", 100, _fragment),
    Criterion("length", f"{SHORTEST} to {LONGEST} words", "{words} words", 95, _length),
    Criterion("clause", "A finite verb with its subject", "no finite verb with a subject", 80, _no_clause),
    Criterion("main", "The hit in the main clause", "subordinate clause", 25, _subordinate),
    Criterion("simple", "Shallow embedding and few commas", "complex", 35, _complex),
    Criterion("statement", "A statement, not a question", "no statement", 50,
              lambda s: s.count(s.has(token_flags.ASKS)).clip(max=1)),
    Criterion("near", "The two words close together", "far apart", 40,
              lambda s: _growing(s.last - s.first - 4, 0.2)),
    _by_tokens("common", "Common words", "rare", 50, 0.2, lambda s: s.other(token_flags.RARE)),
    _by_tokens("pronouns", "No dangling pronouns", "points elsewhere", 90, 0.8, lambda s: s.dangling),
    _by_tokens("known", "Nothing taken as known, as in “the result is”", "taken as known", 45, 1,
               lambda s: s.presupposed),
    _by_tokens("opening", "No link to the sentence before", "links back", 75, 1, lambda s: s.linking),
    _by_tokens("names", "No names", "name", 50, 0.4, lambda s: s.other(token_flags.NAME)),
    _by_tokens("junk", "No figures, symbols, brackets or capitals", "clutter", 80, 0.4,
               lambda s: s.clutter),
    _by_tokens("blocklist", "No word from the blocklist", "blocked", 100, 1, lambda s: s.blocked),
]
# fmt: on


def costs(sentences: Sentences, weights: Mapping[str, int]) -> Array:
    """Per criterion and sentence, the share of the score that is lost."""
    return np.stack([each.measure(sentences) * (weights[each.key] / 100) for each in CRITERIA])
