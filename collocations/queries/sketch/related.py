"""The other words that someone who looks up a word may have meant."""

from dataclasses import dataclass

import numpy as np

from collocations.databases.match_index import words_at
from collocations.databases.tables import Tables
from collocations.queries.phrases.runs import SAMPLED_RUNS, commonest
from collocations.queries.sketch.sketch import Sketch
from collocations.queries.words.lookup import Word, describe, particle_verbs, parts, readings
from corpora.base.word_classes import CONTENT, tagged

_READINGS, _PARTICLE_VERBS = 6, 24


@dataclass(frozen=True)
class RelatedWords:
    readings: list[Word]  # of what was typed, the headword among them
    see_also: list[Word]  # a verb's particle verbs, or a phrase's content words
    parts: list[str]  # if what was typed is counted as several words


def related_words(tables: Tables, sketch: Sketch) -> RelatedWords:
    typed, unit, vocabulary = sketch.options.word, sketch.options.unit, tables.vocabulary
    if sketch.headword.length > 1:
        own = words_at(tables, sketch.headword.occurrences[:SAMPLED_RUNS], unit)
        usual = np.array([commonest(each) for each in own.T])
        itself = Word(sketch.word, sketch.pos, sketch.frequency)
        return RelatedWords(
            [itself], describe(tables, usual[tagged(vocabulary.tag[usual], *CONTENT)], unit), []
        )
    is_verb = unit == "lemma" and sketch.pos == "VERB"
    verbs = particle_verbs(tables, sketch.headword.head) if is_verb else np.zeros(0, np.int64)
    pieces = parts(tables, typed, unit)
    words = dict.fromkeys([sketch.headword.head, *readings(tables, typed, unit).tolist(), *pieces.tolist()])
    shown = np.array([word for word in words if word not in verbs][:_READINGS])
    spelled_otherwise = vocabulary.spelling_id[shown] != vocabulary.spelling_id[sketch.headword.head]
    shown = shown[np.lexsort((-tables.frequency(unit)[shown], spelled_otherwise))]
    return RelatedWords(
        describe(tables, shown, unit),
        describe(tables, verbs[:_PARTICLE_VERBS], unit),
        vocabulary.shown(pieces, unit),
    )
