"""From what a user types to a headword, which is a word or a phrase."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from collocations.databases.match_index import evenly, words_at
from collocations.databases.tables import Tables
from collocations.queries.phrases.apart import linked_alike
from collocations.queries.phrases.names import names_of
from collocations.queries.phrases.runs import CONTENT, SAMPLED_RUNS, commonest, head_slot, typed_runs
from collocations.queries.words.headword import Headword, Uses
from collocations.queries.words.lookup import UnknownWord, Word, find_word, parts, readings, spelled
from corpora.base.arrays import Array, stable_order
from corpora.base.spelling import clean, shortened
from corpora.base.tags import UPOS
from corpora.store.cache import derived
from corpora.store.vocabulary import Unit

_LONGEST = 200  # letters


@dataclass(frozen=True)
class Phrase:
    runs: Array  # rows of token positions, where its words stand side by side
    slot: int  # of its head
    tags: list[str]  # that its head has, the commonest first
    names: Counter[str]

    @property
    def name(self) -> str:
        return self.names.most_common(1)[0][0]

    @property
    def described(self) -> Word:
        return Word(self.name, self.tags[0], len(self.runs))


def _sample(runs: Array) -> Array:
    return runs[evenly(np.array([len(runs)]), SAMPLED_RUNS)[0]]


@derived
def find_phrase(tables: Tables, typed: str, unit: Unit) -> Phrase | None:
    """None unless the corpus has it as several tokens in a row."""
    if len(typed) > _LONGEST or (runs := typed_runs(tables, typed, unit)) is None:
        return None
    slot = head_slot(tables, _sample(runs))
    tags = np.bincount(tables.index.tokens.upos[runs[:, slot]])
    names = names_of(tables, _sample(runs), slot, unit) or Counter([typed])
    return Phrase(runs, slot, [UPOS[tag] for tag in np.argsort(-tags, kind="stable") if tags[tag]], names)


def look_up(tables: Tables, spelling: str, pos: str, unit: Unit) -> Headword:
    typed = " ".join(clean(spelling).split())
    is_word = " " not in typed and (len(readings(tables, typed, unit)) or len(parts(tables, typed, unit)))
    if is_word or not typed or not (phrase := find_phrase(tables, typed, unit)):
        return Headword.of_word(tables, find_word(tables, spelling, pos, unit), unit)
    if word := as_word(tables, phrase, typed, unit):
        return Headword.of_word(tables, find_word(tables, word, pos, unit), unit)
    if pos and pos not in phrase.tags:
        raise UnknownWord(f"“{shortened(typed)}” does not occur as {pos}.", [phrase.described])
    runs, name = phrase.runs, _kept_name(tables, phrase, typed) if pos else phrase.name
    words = [int(commonest(each)) for each in words_at(tables, _sample(runs), unit).T]
    tags = tables.vocabulary.tags(np.array(words))
    ends_in = tables.vocabulary.keys(np.array(words))[-1] if tags[-1] == "ADP" else None
    uses = _with_those_apart(tables, typed, unit, runs=runs) if tags[phrase.slot] == "VERB" else runs
    return Uses(tables, unit, words[phrase.slot], name, pos or phrase.tags[0], len(runs), uses, ends_in)


def as_word(tables: Tables, phrase: Phrase, typed: str, unit: Unit) -> str | None:
    """The verb "give up" is counted as one word. So is "rely on" where the parser slips, but seldom."""
    for spelling in (typed, phrase.name):
        words = np.array(spelled(tables.vocabulary, spelling), np.int64)
        if 2 * tables.frequency("lemma")[words].sum() >= len(phrase.runs):
            return spelling
    return None


def _kept_name(tables: Tables, phrase: Phrase, typed: str) -> str:
    """The team's work is stored under a name. That holds when new texts tip the balance to another."""
    key, least = tables.vocabulary.key, phrase.names[phrase.name] / 3
    kept = (name for name, weight in phrase.names.items() if key(name) == key(typed) and weight >= least)
    return next(kept, phrase.name)


@derived
def _with_those_apart(tables: Tables, typed: str, unit: Unit, *, runs: Array) -> Array:
    rows = np.concatenate([runs, linked_alike(tables, _sample(runs), unit)])
    # One use may have been found with either of two prepositions or articles.
    content = rows[:, np.isin(commonest(tables.index.tokens.upos[_sample(runs)]), CONTENT)]
    rows = rows[np.unique(content[:, 0] << 32 | content[:, -1], return_index=True)[1]]
    return rows[stable_order(rows[:, 0])]
