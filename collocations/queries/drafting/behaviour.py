"""What a word's uses all over the corpus say about it as a collocate."""

from dataclasses import dataclass

import numpy as np

from collocations.counting.blocks import COLUMN, FREQUENT, samples, sides
from collocations.counting.pairs import BASE, C1, COLLOCATE, R1
from collocations.databases.tables import Tables
from corpora.base.arrays import Array, positions_in
from corpora.base.facts import facts_in
from corpora.base.tags import UPOS
from corpora.base.word_classes import OPEN_CLASSES, tagged
from corpora.store.cache import stored
from corpora.store.entry_patterns import featured, spelled
from corpora.store.vocabulary import UNITS, Unit

_CLOSED = facts_in(__package__, "words.toml")
SUBJECTS = "n-v"


@dataclass(frozen=True)
class Behaviour:
    # Per word.
    printable: Array  # a content word, and no name, number or sign
    opening: Array  # the share of its uses that open a sentence
    acting: Array  # the share in which it is a subject
    transitive: Array  # and in which it has an object
    partitive: Array  # and in which a noun follows it with the commonest preposition
    auxiliary: Array  # whether its spelling is also that of an auxiliary
    # Per collocate and column.
    slots: Array  # ascending: word << 32 | column
    gains: Array  # in bits: how much its recurring pairs exceed chance, on the mean of all its uses
    usual_gains: Array  # per column

    def choosiness(self, collocates: Array, columns: Array) -> Array:
        """Above 0 for "heavily", which has few partners, and below 0 for "often", which takes any."""
        at = positions_in(self.slots, collocates.astype(np.int64) << 32 | columns)
        return np.append(self.gains, 0).take(at) - self.usual_gains.take(columns)


@stored("collocate-behaviour", format=4)
def behaviour_of(tables: Tables, unit: Unit) -> Behaviour:
    slots: list[Array] = [np.zeros(0, np.int64)]
    gains: list[Array] = [np.zeros(0)]
    usual = np.zeros(len(tables.columns))
    vocabulary, tokens = tables.vocabulary, tables.index.tokens
    as_subject, with_object, with_of = np.zeros((3, len(vocabulary)))
    types = np.array([sample.type.key for sample in tables.samples], str)
    sizes = tables.summary.sizes[0, 0] * (types == "n-prep-n")
    of_subjects, of_wholes = types == SUBJECTS, (sizes > 0) & (sizes == sizes.max(initial=0))
    for cells in tables.scan(unit, FREQUENT):
        cells = cells[sides(cells) == 1]
        table, column = tables.contingency(cells, unit, spread=True), cells[:, COLUMN]
        # One hit is left out, or any rare word would seem choosy.
        gain = table.o11 * np.log2(1 + (table.o11 - 1) / table.e11)
        own, slot = np.unique(cells[:, COLLOCATE].astype(np.int64) << 32 | column, return_inverse=True)
        slots.append(own)
        gains.append(np.bincount(slot, gain / table.c1))
        usual += np.bincount(column, gain / table.n, len(usual))
        subjects, objects = cells[of_subjects[samples(cells)]], cells[table.of_objects]
        as_subject[subjects[:, BASE]], with_object[objects[:, COLLOCATE]] = subjects[:, R1], objects[:, C1]
        parts = cells[of_wholes[samples(cells)]]
        with_of[parts[:, COLLOCATE]] = parts[:, C1]

    frequency = vocabulary.frequency[UNITS.index(unit)]
    first = tokens.lexicon.words(unit).take(tokens.entry.take(tokens.sentence_starts[:-1]))
    as_auxiliary = np.bincount(vocabulary.spelling_id, frequency * tagged(vocabulary.tag, "AUX"))
    return Behaviour(
        _printable(tables, unit),
        np.bincount(first, minlength=len(vocabulary)) / (frequency + 2),
        as_subject / (frequency + 2),
        with_object / (frequency + 2),
        with_of / (frequency + 2),
        as_auxiliary.take(vocabulary.spelling_id) > frequency / 10,
        np.concatenate(slots),
        np.concatenate(gains),
        usual,
    )


def _printable(tables: Tables, unit: Unit) -> Array:
    vocabulary, index = tables.vocabulary, tables.index
    lexicon, size = index.tokens.lexicon, len(vocabulary)
    words, tags = lexicon.words(unit), vocabulary.tag.take(lexicon.words(unit))

    def mostly(holds: Array, among: Array = words, least: float = 0.7) -> Array:
        uses = np.bincount(among, index.entry_counts, size)
        return np.bincount(among, index.entry_counts * holds, size) > least * uses

    # German capitalises all its nouns, and English only what comes from a name.
    capital = spelled(lexicon, r"^\p{Lu}")
    named = mostly(capital) & ~mostly(capital, tags).take(vocabulary.tag)
    ordinal = featured(lexicon, "NumType")
    listed = [
        word
        for tag, spellings in _CLOSED.get(vocabulary.language, {}).items()
        for spelling in spellings.split()
        for word in vocabulary.find(spelling)
        if UPOS[vocabulary.tag[word]] == tag
    ]
    unfit = ordinal | spelled(lexicon, r"\pN|^\PL|^[a-zA-Z]$|\.$")
    unfit |= np.isin(lexicon.lemma, listed) | np.isin(lexicon.form, listed)
    return tagged(vocabulary.tag, *OPEN_CLASSES) & ~named & ~mostly(unfit, least=0.5)
