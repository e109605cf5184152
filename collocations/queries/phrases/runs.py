"""Where a phrase's words stand side by side, in any of their inflections."""

import re
from uuid import UUID

import numpy as np

from collocations.databases.tables import Tables
from collocations.queries.cql.conditions import with_wholes
from collocations.queries.cql.matching import QueryHits
from collocations.queries.cql.phrases import phrase_query
from collocations.queries.words.lookup import readings, several_tokens
from corpora.base.arrays import Array, distinct, distinct_rows
from corpora.base.tags import UPOS
from corpora.base.word_classes import CONTENT, tagged
from corpora.library.postings import postings
from corpora.library.versions import token_index
from corpora.store.cache import derived
from corpora.store.tokens import Lexicon
from corpora.store.vocabulary import Unit

MOST_TOKENS = 12
SAMPLED_RUNS = 400
_DEGREES, _ARTICLES = ("Degree=Cmp", "Degree=Sup"), ("Definite=Ind", "Definite=Def")
_GRADES = len(_DEGREES) + 1


def _pronominal(lexicon: Lexicon) -> Array:
    """The entries of verbs such as "darse", whose lemma holds their pronoun."""
    return lexicon.joined[1, lexicon.joined[2] == 0]


@derived
def _entry_signs(version_key: UUID, unit: Unit) -> Array:
    lexicon = token_index(version_key).tokens.lexicon
    entries, spelling = np.arange(len(lexicon.form)), lexicon.vocabulary.spelling_id.copy()
    alone = np.where(lexicon.reach(entries) > 0, lexicon.alone(entries), entries)
    if unit == "form":
        return spelling[lexicon.form[alone]] * _GRADES
    verbs = lexicon.vocabulary.particle_verbs
    plain, joined = verbs[:, ~np.isin(verbs[1], lexicon.lemma[_pronominal(lexicon)])]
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
    firsts, counts = distinct_rows(values.reshape(len(values), -1))
    return values[firsts[counts.argmax()]]


def typed_signs(tables: Tables, typed: str, unit: Unit) -> Array | None:
    """Those of the tokens that spell it somewhere. Failing that, those of each word by itself."""
    for spelled_as in dict.fromkeys(("form", unit)):
        query = phrase_query(tables, typed, spelled_as, wildcards=False)
        if len(hits := QueryHits(tables, query).first(SAMPLED_RUNS)):
            length = int(commonest(hits.last - hits.first)) + 1
            runs = hits.first[hits.last - hits.first == length - 1][:, None] + np.arange(length)
            return usual_signs(tables, runs, unit) if 1 < length <= MOST_TOKENS else None
    pieces = [_word_signs(tables, piece, unit) for piece in re.split("[ -]+", typed, maxsplit=MOST_TOKENS)]
    signs = [sign for piece in pieces for sign in piece]
    return np.array(signs) if len(pieces) > 1 and all(pieces) and len(signs) <= MOST_TOKENS else None


def usual_signs(tables: Tables, runs: Array, unit: Unit) -> Array:
    """Without a pronoun that the verb's lemma holds, since that may stand anywhere."""
    tokens = tables.index.tokens
    is_pronoun = (tokens.upos[runs] == UPOS.index("PRON")) & (abs(tokens.head[runs]) < runs.shape[1])
    is_pronoun &= np.isin(tokens.entry[runs + tokens.head[runs]], _pronominal(tokens.lexicon))
    return commonest(signs_at(tables, runs[:, (is_pronoun.mean(axis=0) <= 0.5) | (unit == "form")], unit))


def _word_signs(tables: Tables, spelling: str, unit: Unit) -> list[int]:
    # As a form first, since that tells "best" from "good".
    forms = np.array(tables.vocabulary.find(spelling), np.int64)
    is_form = tables.frequency("form")[forms].any()
    found: tuple[tuple[Unit, Array], ...] = (
        ("form", readings(tables, spelling, "form")[:1] if is_form else several_tokens(tables, spelling)),
        (unit, readings(tables, spelling, unit)[:1]),
    )
    for spelled_as, words in found:
        if len(words):
            some = (postings(tables.version_key, spelled_as).positions(word)[:SAMPLED_RUNS] for word in words)
            return [int(commonest(signs_at(tables, positions, unit))) for positions in some]
    return []


def runs_of(tables: Tables, signs: Array, unit: Unit) -> Array:
    """Rows of token positions, ascending."""
    runs = _runs(tables, signs, unit)
    if unit == "lemma" and len(runs) and len(signs) > 1:
        # A parser may leave "Human Rights" as it is, where it takes that for a name.
        usual = commonest(signs_at(tables, runs[:SAMPLED_RUNS], "form"))
        names = _runs(tables, usual, "form")
        names = names[(tables.index.tokens.upos[names] == UPOS.index("PROPN")).any(axis=1)]
        firsts = distinct(np.append(runs[:, 0], names[:, 0]))
        return firsts[:, None] + np.arange(len(signs))
    return runs


def rarest_word(tables: Tables, signs: Array, unit: Unit) -> tuple[int, Array]:
    """Its slot, and where it stands in the sentences that were counted."""
    index, words = postings(tables.version_key, unit), {}
    for slot, spelling in enumerate(spelling_of(signs).tolist()):
        if spelling >= 0:  # Any article may stand for another.
            own = np.arange(*tables.vocabulary.first_word[spelling : spelling + 2])
            words[slot] = with_wholes(tables, unit, own)
    if not words:
        return 0, np.zeros(0, np.int64)
    slot = min(words, key=lambda slot: index.frequency(words[slot]).sum())
    positions = index.positions_of_any(words[slot]).astype(np.int64)
    if tables.chosen is not None:
        positions = positions[tables.chosen[tables.sentence_of(positions)]]
    return slot, positions


def _runs(tables: Tables, signs: Array, unit: Unit) -> Array:
    (rarest, positions), length = rarest_word(tables, signs, unit), len(signs)
    first = positions - rarest
    first = first[(first >= 0) & (first <= len(tables.index.tokens) - length)]
    for slot in sorted(range(length), key=lambda slot: slot == rarest):
        first = first[signs_at(tables, first + slot, unit) == signs[slot]]
    first = first[tables.sentence_of(first) == tables.sentence_of(first + length - 1)]
    return first[:, None] + np.arange(length)


def are_tops(tables: Tables, rows: Array) -> Array:
    """Per token, whether it depends on no other in its row. In UD, "on" belongs to "rely" through a noun."""
    tokens = tables.index.tokens
    head = rows + tokens.head[rows]
    above = np.where(tokens.upos[rows] == UPOS.index("ADP"), head + tokens.head[head], head)
    others = ~np.eye(rows.shape[1], dtype=bool)
    return ~np.logical_or(
        *(((each[:, :, None] == rows[:, None]) & others).any(axis=2) for each in (head, above))
    )


def head_slot(tables: Tables, rows: Array) -> int:
    """The content word that the others most often depend on. Without trees, a verb or else the last."""
    tags = tables.index.tokens.upos[rows]
    is_content, is_verb = (tagged(tags, *some).mean(axis=0) > 0.5 for some in (CONTENT, ("VERB",)))
    return int(np.lexsort((is_verb, are_tops(tables, rows).sum(axis=0), is_content))[-1])
