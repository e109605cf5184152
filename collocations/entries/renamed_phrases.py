"""Work on a phrase follows a correction of one of its words: "analyse data" becomes "analyze data"."""

import numpy as np

from collocations.databases.tables import Tables, tables_of
from collocations.entries.models import Candidate, Draft, Headword, Remarks, Sense
from collocations.models import DEFAULT_DATABASE, Build
from collocations.queries.phrases.lookup import as_phrase
from corpora.library.corrections import Word, corrected
from corpora.models import Correction


def follow_build(build: Build) -> None:
    """The new names are kept with the correction, so undoing it brings the old ones back."""
    if build.database is None or build.database.name != DEFAULT_DATABASE:
        return
    if not (waiting := Correction.objects.filter(corpus=build.corpus_id, phrases__isnull=True)):
        return
    tables, correct = tables_of(build.key), corrected(build.corpus)
    applied = {(word, pos) for word, pos, *_ in build.version.corrections}
    stored = {
        correct(headword)
        for model in (Headword, Candidate, Sense, Remarks, Draft)
        for headword in model.objects.filter(corpus=build.corpus_id).values_list("word", "pos").distinct()
    }
    phrases = sorted(each for each in stored if " " in each[0] or as_phrase(tables, each[0], "lemma"))
    for correction in waiting:
        if (wrong := (correction.word, correction.pos)) in applied:
            renamed = ((old, _renamed(tables, old, wrong, correct(wrong))) for old in phrases)
            steps = [[*old, *new] for old, new in renamed if new != old]
            Correction.objects.filter(pk=correction.pk).update(phrases=steps)


def _renamed(tables: Tables, stored: Word, wrong: Word, right: Word) -> Word:
    name, pos = stored
    respelled = " ".join(right[0] if word == wrong[0] else word for word in name.split())
    phrase = as_phrase(tables, name, "lemma")
    if not phrase and respelled != name:
        phrase = as_phrase(tables, respelled, "lemma")
    if not phrase or phrase.counted_as:
        return stored
    lemmas = tables.vocabulary.keys(np.array(phrase.words))
    if right[0] not in lemmas:
        return stored
    if (lemmas[phrase.slot], pos) == (right[0], wrong[1]) and right[1] in phrase.tags:
        pos = right[1]
    return name if wrong[0] == right[0] else tables.vocabulary.key(phrase.name), pos
