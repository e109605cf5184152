"""Where a phrase's words stand side by side, in any of their inflections."""

import re
from uuid import UUID

import numpy as np

from collocations.databases.tables import Tables
from collocations.queries.cql.conditions import with_wholes
from collocations.queries.cql.matching import QueryHits
from collocations.queries.cql.phrases import phrase_query
from corpora.base.arrays import Array, distinct
from corpora.base.tags import UPOS
from corpora.library.postings import postings
from corpora.library.versions import token_index
from corpora.store.cache import derived
from corpora.store.vocabulary import Unit

MOST_TOKENS = 12
SAMPLED_RUNS = 400
CONTENT = [UPOS.index(tag) for tag in ("NOUN", "PROPN", "VERB", "ADJ", "ADV")]
_DEGREES, _ARTICLES = ("Degree=Cmp", "Degree=Sup"), ("Definite=Ind", "Definite=Def")
_GRADES = len(_DEGREES) + 1


@derived
def _entry_signs(version_key: UUID, unit: Unit) -> Array:
    lexicon = token_index(version_key).tokens.lexicon
    spelling, (plain, joined) = lexicon.vocabulary.spelling_id.copy(), lexicon.vocabulary.particle_verbs
    alone = lexicon.alone(np.arange(len(lexicon.form)))
    if unit == "form":
        return spelling[lexicon.form[alone]] * _GRADES
    spelling[joined] = spelling[plain]

    def which(features: tuple[str, ...], tag: str) -> Array:
        found = (re.search("|".join(features), name) for name in lexicon.feats_names)
        numbers = np.array([features.index(each[0]) + 1 if each else 0 for each in found], np.int32)
        return numbers[lexicon.feats] * (lexicon.upos == UPOS.index(tag))

    article = which(_ARTICLES, "DET")
    return np.where(article, -article, spelling[lexicon.lemma] * _GRADES + which(_DEGREES, "ADJ"))[alone]


def signs_at(tables: Tables, positions: Array, unit: Unit) -> Array:
    """Tokens with one sign are the same word of a phrase, whatever their tags.

    By lemma, "a" is "an" and "give" is the verb of "give up", but "best practice" is not "good practice".
    """
    return _entry_signs(tables.version_key, unit).take(tables.index.tokens.entry.take(positions))


def spelling_of(signs: Array) -> Array:
    return signs // _GRADES


def commonest(values: Array) -> Array:
    """The commonest value, or row of values."""
    found, counts = np.unique(values, axis=0, return_counts=True)
    return found[counts.argmax()]


def typed_runs(tables: Tables, typed: str, unit: Unit) -> Array | None:
    """Rows of token positions, ascending. None unless several tokens in a row spell it."""
    for spelled_as in dict.fromkeys(("form", unit)):
        query = phrase_query(tables, typed, spelled_as, wildcards=False)
        if len(hits := QueryHits(tables, query).first(SAMPLED_RUNS)):
            break
    if not len(hits) or not 1 < (length := int(commonest(hits.last - hits.first)) + 1) <= MOST_TOKENS:
        return None
    some = hits.first[hits.last - hits.first == length - 1][:, None] + np.arange(length)
    runs = _runs(tables, commonest(signs_at(tables, some, unit)), unit)
    if unit == "lemma" and len(runs):
        # A parser may leave "Human Rights" as it is, where it takes that for a name.
        usual = commonest(signs_at(tables, runs[:SAMPLED_RUNS], "form"))
        firsts = distinct(np.append(runs[:, 0], _runs(tables, usual, "form")[:, 0]))
        runs = firsts[:, None] + np.arange(length)
    return runs if len(runs) else None


def _runs(tables: Tables, signs: Array, unit: Unit) -> Array:
    vocabulary, index, length = tables.vocabulary, postings(tables.version_key, unit), len(signs)
    words = {}
    for slot in np.flatnonzero(signs >= 0).tolist():
        spelling = spelling_of(signs)[slot]
        own = np.arange(*vocabulary.first_word[spelling : spelling + 2])
        words[slot] = with_wholes(tables.index.tokens.lexicon, unit, own)
    if not words:
        return np.zeros((0, length), np.int64)
    slots = sorted(
        range(length), key=lambda slot: index.frequency(words[slot]).sum() if slot in words else np.inf
    )
    first = index.positions_of_any(words[slots[0]]).astype(np.int64) - slots[0]
    first = first[(first >= 0) & (first <= len(tables.index.tokens) - length)]
    for slot in (*slots[1:], slots[0]):
        first = first[signs_at(tables, first + slot, unit) == signs[slot]]
    sentence = tables.sentence_of(first)
    counted = sentence == tables.sentence_of(first + length - 1)
    if tables.chosen is not None:
        counted &= tables.chosen[sentence]
    return first[counted][:, None] + np.arange(length)


def head_slot(tables: Tables, runs: Array) -> int:
    """The content word that the others most often depend on. Without trees, a verb or else the last."""
    tokens = tables.index.tokens
    tags, head = tokens.upos[runs], runs + tokens.head[runs]
    on_top = ((head == runs) | (head < runs[:, :1]) | (head > runs[:, -1:])).sum(axis=0)
    is_content, is_verb = (
        2 * np.isin(tags, some).sum(axis=0) > len(runs) for some in (CONTENT, UPOS.index("VERB"))
    )
    return int(np.lexsort((is_verb, on_top, is_content))[-1])
