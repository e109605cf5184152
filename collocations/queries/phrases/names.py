"""How a phrase is written as a headword, whichever of its inflections was typed."""

from collections import Counter

import numpy as np

from collocations.databases.match_index import words_at
from collocations.databases.tables import Tables
from collocations.queries.phrases.runs import signs_at, spelling_of, typed_signs
from collocations.queries.words.lookup import parts, readings
from corpora.base.arrays import Array, distinct_rows, pick
from corpora.base.tags import UPOS
from corpora.store.sentences import written_stretches
from corpora.store.vocabulary import Unit
from corpora.store.whole_words import rest_of_word

_UNINFLECTED = 8  # A run whose head is as in a dictionary counts so often: interest rate, but human rights.
_MOST_NAMES, _RIVAL_SHARE = 3, 1 / 3
_FIXED_RUNS, _FIXED_SHARE = 20, 0.95  # A verb keeps the one form that it has in so many: according to.


def names_of(
    tables: Tables, typed: str, signs: Array, runs: Array, words: list[int], head: int, unit: Unit
) -> list[str]:
    """The best name and its close rivals. Each leads back to the phrase."""
    weighted = _attested(tables, runs, head, unit).most_common(_MOST_NAMES)
    names = [name for name, weight in weighted if weight >= _RIVAL_SHARE * weighted[0][1]]

    def leads_back(name: str) -> bool:
        key = tables.vocabulary.key(name)
        found = signs if key == typed else typed_signs(tables, key, unit)
        is_one_token = len(parts(tables, key, unit)) > 0  # as "du" is, for "de la"
        return found is not None and not is_one_token and np.array_equal(found, signs)

    return [*filter(leads_back, names)] or [
        *filter(leads_back, [_as_typed(tables, typed, words, head, unit), typed])
    ][:1]


def _attested(tables: Tables, runs: Array, head: int, unit: Unit) -> Counter[str]:
    """The ways to write it, with their weights."""
    index, vocabulary = tables.index, tables.vocabulary
    # "faire face au" would be another phrase.
    before = rest_of_word(index, runs[:, 0])[0] + index.tokens.lexicon.reach(index.tokens.entry[runs[:, 0]])
    runs = runs[(before == 0) & (rest_of_word(index, runs[:, -1])[1] == 0)]
    if not len(runs):
        return Counter()
    rows, counts = distinct_rows(words_at(tables, runs, "form"))
    at, tags = runs[rows, head], index.tokens.upos[runs[rows]]
    form, lemma = (spelling_of(signs_at(tables, at, each)) for each in ("form", unit))
    per_form = np.bincount(np.unique(form, return_inverse=True)[1], counts)
    is_fixed = len(runs) >= _FIXED_RUNS and per_form.max() >= _FIXED_SHARE * len(runs)
    # With its auxiliary, a verb needs the form that it has.
    is_free = (tags[:, head] == UPOS.index("VERB")) & (tags != UPOS.index("AUX")).all(axis=1) & (not is_fixed)
    texts = written_stretches(index, runs[rows, 0], np.full(len(rows), runs.shape[1]))
    forms = vocabulary.shown(words_at(tables, at, "form"), "form")
    first_lemmas, last_lemmas = (
        vocabulary.shown(words_at(tables, runs[rows, end], unit), unit) for end in (0, -1)
    )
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
        if tags[row, -1] == UPOS.index("ADP") and words[1:]:  # "de" for "d'"
            words[-1] = last_lemmas[row]
        name = spelled.setdefault(vocabulary.key(" ".join(words)), " ".join(words))
        names[name] += int(counts[row]) * (_UNINFLECTED if is_cited else 1)
    return names


def _as_typed(tables: Tables, typed: str, words: list[int], head: int, unit: Unit) -> str:
    """With the usual capitals, and with its verb as in a dictionary. `words` are the phrase's."""
    pieces, (shown, tags) = typed.split(), tables.vocabulary.named(np.array(words), unit)
    for at, piece in enumerate(pieces):
        own = readings(tables, piece, unit).tolist()
        if tags[head] == "VERB" and words[head] in own:
            pieces[at] = shown[head]
        elif any(word in own and not each.islower() for word, each in zip(words, shown, strict=True)):
            pieces[at] = piece.capitalize()
    return " ".join(pieces)
