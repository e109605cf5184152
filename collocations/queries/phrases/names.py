"""How a phrase is written as a headword, whichever of its inflections was typed."""

from collections import Counter

import numpy as np

from collocations.databases.match_index import words_at
from collocations.databases.tables import Tables
from collocations.queries.phrases.runs import signs_at, spelling_of
from corpora.base.arrays import Array, pick
from corpora.base.tags import UPOS
from corpora.store.sentences import written_stretches
from corpora.store.vocabulary import Unit
from corpora.store.whole_words import rest_of_word

_UNINFLECTED = 8  # A run whose head is as in a dictionary counts so often: interest rate, but human rights.
_FIXED_RUNS, _FIXED_SHARE = 20, 0.95  # A verb keeps the one form that it has in so many: according to.


def names_of(tables: Tables, runs: Array, head: int, unit: Unit) -> Counter[str]:
    """The ways to write it, with their weights. It may have none that can be typed."""
    index, vocabulary = tables.index, tables.vocabulary
    # "faire face au" would be another phrase.
    before = rest_of_word(index, runs[:, 0])[0] + index.tokens.lexicon.reach(index.tokens.entry[runs[:, 0]])
    runs = runs[(before == 0) & (rest_of_word(index, runs[:, -1])[1] == 0)]
    _, rows, counts = np.unique(words_at(tables, runs, "form"), axis=0, return_index=True, return_counts=True)
    at, tags = runs[rows, head], index.tokens.upos[runs[rows]]
    form, lemma = (spelling_of(signs_at(tables, at, each)) for each in ("form", unit))
    per_form = np.bincount(np.unique(form, return_inverse=True)[1], counts)
    is_fixed = len(runs) >= _FIXED_RUNS and per_form.max() >= _FIXED_SHARE * len(runs)
    # With its auxiliary, a verb needs the form that it has.
    is_free = (tags[:, head] == UPOS.index("VERB")) & (tags != UPOS.index("AUX")).all(axis=1) & (not is_fixed)
    texts = written_stretches(index, runs[rows, 0], np.full(len(rows), runs.shape[1]))
    forms = vocabulary.shown(words_at(tables, at, "form"), "form")
    first_lemmas = vocabulary.shown(words_at(tables, runs[rows, 0], "lemma"), "lemma")
    lemmas = pick(vocabulary.spellings, lemma.clip(min=0)).to_pylist()

    names: Counter[str] = Counter()
    spelled: dict[str, str] = {}
    for row in np.argsort(-counts, kind="stable").tolist():
        words, is_cited = texts[row].split(" "), form[row] == lemma[row]
        if is_free[row] and not is_cited:
            if forms[row] not in words:
                continue
            words[words.index(forms[row])], is_cited = lemmas[row], True
        if first_lemmas[row].islower():  # "According" mostly opens a sentence.
            words[0] = vocabulary.key(words[0])
        name = spelled.setdefault(vocabulary.key(" ".join(words)), " ".join(words))
        names[name] += int(counts[row]) * (_UNINFLECTED if is_cited else 1)
    return names
