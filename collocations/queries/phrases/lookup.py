"""From what a user types to a headword, which is a word or a phrase."""

from dataclasses import dataclass

import numpy as np

from collocations.databases.match_index import evenly, words_at
from collocations.databases.tables import Tables
from collocations.queries.options import RowOptions
from collocations.queries.phrases.apart import scattered, uses_apart
from collocations.queries.phrases.names import names_of
from collocations.queries.phrases.runs import (
    MOST_TOKENS,
    SAMPLED_RUNS,
    commonest,
    head_slot,
    runs_of,
    typed_signs,
)
from collocations.queries.words.headword import Headword, Uses
from collocations.queries.words.lookup import (
    SeveralWords,
    UnknownWord,
    Word,
    find_word,
    near_spellings,
    parts,
    readings,
    spelled,
)
from collocations.queries.words.pairs import Row, find_row
from corpora.base.arrays import Array, stable_order
from corpora.base.spelling import shortened
from corpora.base.tags import UPOS
from corpora.store.cache import derived
from corpora.store.vocabulary import Unit

_LONGEST = 200  # letters


@dataclass(frozen=True)
class Phrase:
    rows: Array  # of token positions: where its words stand side by side or, if they never do, all its uses
    words: list[int]  # the commonest in each slot
    slot: int  # of its head
    tags: list[str]  # that its head has, the commonest first
    names: list[str]  # the best first
    counted_as: str | None  # the one word that it mostly is, as "give up"

    @property
    def name(self) -> str:
        return self.names[0]

    @property
    def described(self) -> Word:
        return Word(self.name, self.tags[0], len(self.rows))


def _sample(rows: Array) -> Array:
    return rows[evenly(np.array([len(rows)]), SAMPLED_RUNS)[0]]


@derived
def find_phrase(tables: Tables, typed: str, unit: Unit) -> Phrase | None:
    """None unless the corpus has it as several tokens."""
    if len(typed) > _LONGEST or (signs := typed_signs(tables, typed, unit)) is None:
        return None
    return phrase_of(tables, typed, unit, tuple(signs.tolist()))


@derived
def phrase_of(tables: Tables, typed: str, unit: Unit, tokens: tuple[int, ...]) -> Phrase | None:
    """For a spelling whose tokens' signs are known."""
    signs = np.array(tokens)
    runs = runs_of(tables, signs, unit)
    if not len(rows := runs if len(runs) else scattered(tables, signs, unit)):
        return None
    some, slot = _sample(rows), head_slot(tables, _sample(rows))
    words = [int(commonest(each)) for each in words_at(tables, some, unit).T]
    if not len(runs):
        if tables.vocabulary.tags(np.array(words))[slot] != "VERB":
            return None
        rows = _with_those_apart(tables, unit, rows)
    tags = np.bincount(tables.index.tokens.upos[rows[:, slot]])
    used = [UPOS[tag] for tag in np.argsort(-tags, kind="stable") if tags[tag]]
    names = names_of(tables, typed, signs, _sample(runs), words, slot, unit)
    spellings = (typed, names[0], *_joined_verb(tables, words, slot))
    # "rely on" is one word too where the parser slips, but that is seldom.
    frequency, vocabulary = tables.frequency("lemma"), tables.vocabulary
    usual = (each for each in spellings if 2 * frequency[spelled(vocabulary, each)].sum() >= len(rows))
    return Phrase(rows, words, slot, used, names, next(usual, None))


def _joined_verb(tables: Tables, words: list[int], slot: int) -> list[str]:
    """For "fängt an", the lemma "anfangen"."""
    verb, *others = tables.vocabulary.keys(np.roll(words, -slot))
    is_joined = words[slot] in tables.vocabulary.particle_verbs[1]
    return (
        [verb] if is_joined and all(verb.startswith(each) or verb.endswith(each) for each in others) else []
    )


def as_phrase(tables: Tables, spelling: str, unit: Unit) -> Phrase | None:
    typed = tables.vocabulary.key(spelling)
    if " " not in typed and (
        not typed or spelled(tables.vocabulary, typed) or len(parts(tables, typed, unit))
    ):
        return None
    return find_phrase(tables, typed, unit)


def _near_phrase(tables: Tables, spelling: str, unit: Unit) -> Phrase | None:
    """One word may be mistyped, or be an inflection that the corpus lacks: "chemins de fer"."""
    words = spelling.split()
    unknown = [at for at, word in enumerate(words[:MOST_TOKENS]) if not len(readings(tables, word, unit))]
    if len(words) < 2 or len(unknown) != 1:
        return None
    (at,) = unknown
    tried = (
        " ".join([*words[:at], each.word, *words[at + 1 :]])
        for each in near_spellings(tables, words[at], "form")
    )
    return next(filter(None, (as_phrase(tables, each, unit) for each in tried)), None)


def _hyphenated(tables: Tables, spelling: str, phrase: Phrase, unit: Unit) -> str | None:
    """Whoever types "well being" means well-being, rather than a phrase that is called "well be"."""
    typed = tables.vocabulary.key(spelling)
    if phrase.counted_as or typed in map(tables.vocabulary.key, phrase.names):
        return None
    return joined if len(readings(tables, joined := typed.replace(" ", "-"), unit)) else None


def look_up(tables: Tables, spelling: str, pos: str, unit: Unit) -> Headword:
    phrase = as_phrase(tables, spelling, unit)
    if phrase and not pos and (joined := _hyphenated(tables, spelling, phrase, unit)):
        spelling, phrase = joined, None
    if not phrase or phrase.counted_as:
        try:
            word = find_word(tables, (phrase and phrase.counted_as) or spelling, pos, unit)
        except SeveralWords as each:
            raise UnknownWord(
                f"“{shortened(spelling)}” does not occur as a phrase.", each.suggestions
            ) from None
        except UnknownWord as each:
            if not phrase and (near := _near_phrase(tables, spelling, unit)):
                raise UnknownWord(each.cause, [near.described]) from None
            raise
        return Headword.of_word(tables, word, unit)
    typed = tables.vocabulary.key(spelling)
    if pos and pos not in phrase.tags:
        raise UnknownWord(f"“{shortened(spelling)}” does not occur as {pos}.", [phrase.described])
    # The team's work is stored under a name and a tag. They hold when new texts tip the balance to a rival.
    kept = (name for name in phrase.names if pos and tables.vocabulary.key(name) == typed)
    rows, name = phrase.rows, next(kept, phrase.name)
    keys, tags = (
        tables.vocabulary.keys(np.array(phrase.words)),
        tables.vocabulary.tags(np.array(phrase.words)),
    )
    uses = _verb_uses(tables, typed, unit, rows=rows) if tags[phrase.slot] == "VERB" else rows
    ends_in = keys[-1] if tags[-1] == "ADP" else None
    return Uses(
        tables, unit, phrase.words[phrase.slot], name, pos or phrase.tags[0], len(rows), ends_in, uses
    )


def is_known(tables: Tables, spelling: str, pos: str) -> bool:
    """Whether it is a lemma, a form or a phrase, with this tag if one is given."""
    tags = tables.vocabulary.tags(readings(tables, spelling, "lemma"))
    if phrase := as_phrase(tables, spelling, "lemma"):
        tags = (
            tables.vocabulary.tags(readings(tables, phrase.counted_as, "lemma"))
            if phrase.counted_as
            else phrase.tags
        )
    return pos in tags if pos else bool(tags)


def named_row(tables: Tables, options: RowOptions) -> Row:
    return find_row(look_up(tables, options.word, options.pos, options.unit), options)


@derived
def _verb_uses(tables: Tables, typed: str, unit: Unit, *, rows: Array) -> Array:
    return _with_those_apart(tables, unit, rows)


def _with_those_apart(tables: Tables, unit: Unit, rows: Array) -> Array:
    rows = np.concatenate([rows, uses_apart(tables, rows, _sample(rows), unit)])
    return rows[stable_order(rows[:, 0])]
