"""From what a user types to a headword, which is a word or a phrase."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from collocations.databases.match_index import evenly, words_at
from collocations.databases.tables import Tables
from collocations.queries.options import RowOptions
from collocations.queries.phrases.apart import uses_apart
from collocations.queries.phrases.names import names_of
from collocations.queries.phrases.runs import SAMPLED_RUNS, commonest, head_slot, typed_runs
from collocations.queries.words.headword import Headword, Uses
from collocations.queries.words.lookup import (
    SeveralWords,
    UnknownWord,
    Word,
    find_word,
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
    runs: Array  # rows of token positions, where its words stand side by side
    slot: int  # of its head
    tags: list[str]  # that its head has, the commonest first
    names: Counter[str]
    counted_as: str | None  # the one word that it mostly is, as "give up"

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
    # "rely on" is one word too where the parser slips, but that is seldom.
    frequency, spellings = tables.frequency("lemma"), (typed, names.most_common(1)[0][0])
    words = (each for each in spellings if 2 * frequency[spelled(tables.vocabulary, each)].sum() >= len(runs))
    used = [UPOS[tag] for tag in np.argsort(-tags, kind="stable") if tags[tag]]
    return Phrase(runs, slot, used, names, next(words, None))


def _as_phrase(tables: Tables, spelling: str, unit: Unit) -> Phrase | None:
    typed = tables.vocabulary.key(spelling)
    if " " not in typed and (
        not typed or spelled(tables.vocabulary, typed) or len(parts(tables, typed, unit))
    ):
        return None
    return find_phrase(tables, typed, unit)


def look_up(tables: Tables, spelling: str, pos: str, unit: Unit) -> Headword:
    phrase = _as_phrase(tables, spelling, unit)
    if not phrase or phrase.counted_as:
        try:
            word = find_word(tables, (phrase and phrase.counted_as) or spelling, pos, unit)
        except SeveralWords as each:
            raise UnknownWord(
                f"“{shortened(spelling)}” does not occur as a phrase.", each.suggestions
            ) from None
        return Headword.of_word(tables, word, unit)
    typed = tables.vocabulary.key(spelling)
    if pos and pos not in phrase.tags:
        raise UnknownWord(f"“{shortened(spelling)}” does not occur as {pos}.", [phrase.described])
    runs, name = phrase.runs, _kept_name(tables, phrase, typed) if pos else phrase.name
    words = [int(commonest(each)) for each in words_at(tables, _sample(runs), unit).T]
    tags = tables.vocabulary.tags(np.array(words))
    ends_in = tables.vocabulary.keys(np.array(words))[-1] if tags[-1] == "ADP" else None
    uses = _with_those_apart(tables, typed, unit, runs=runs) if tags[phrase.slot] == "VERB" else runs
    return Uses(tables, unit, words[phrase.slot], name, pos or phrase.tags[0], len(runs), ends_in, uses)


def is_known(tables: Tables, spelling: str, pos: str) -> bool:
    """Whether it is a lemma, a form or a phrase, with this tag if one is given."""
    tags = tables.vocabulary.tags(readings(tables, spelling, "lemma"))
    if phrase := _as_phrase(tables, spelling, "lemma"):
        tags = (
            tables.vocabulary.tags(readings(tables, phrase.counted_as, "lemma"))
            if phrase.counted_as
            else phrase.tags
        )
    return pos in tags if pos else bool(tags)


def named_row(tables: Tables, options: RowOptions) -> Row:
    return find_row(look_up(tables, options.word, options.pos, options.unit), options)


def _kept_name(tables: Tables, phrase: Phrase, typed: str) -> str:
    """The team's work is stored under a name. That holds when new texts tip the balance to another."""
    key, least = tables.vocabulary.key, phrase.names[phrase.name] / 3
    kept = (name for name, weight in phrase.names.items() if key(name) == typed and weight >= least)
    return next(kept, phrase.name)


@derived
def _with_those_apart(tables: Tables, typed: str, unit: Unit, *, runs: Array) -> Array:
    rows = np.concatenate([runs, uses_apart(tables, runs, _sample(runs), unit)])
    return rows[stable_order(rows[:, 0])]
