"""What each entry of a lexicon means for the sentences that it stands in, as flags."""

from functools import partial
from uuid import UUID

import numpy as np

from corpora.base.arrays import Array, matching
from corpora.base.facts import facts_in
from corpora.base.word_classes import tagged
from corpora.library.versions import token_index
from corpora.store import entry_patterns
from corpora.store.cache import stored
from corpora.store.tokens import Lexicon

WORD, OPENS, ENDS, ASKS, QUOTE, BREAK, JUNK = (1 << bit for bit in range(7))
RARE, NAME, POINTS, DEMONSTRATIVE, NOUN, VERB, FINITE, LINKS = (1 << bit for bit in range(7, 15))
CONNECTS, CAPITAL, SUBORDINATES, ADPOSITION, COMMA, CONTINUES = (1 << bit for bit in range(15, 21))
DEFINITE, GRADED, ADDS, PLURAL = (1 << bit for bit in range(21, 25))

_TIES = facts_in(__package__, "ties.toml")

# A word is common if it is among those that make up this share of the corpus.
_COMMON_SHARE = 0.95
_TERMINAL = "^[.!?。！？؟۔।॥։።‼⁇]$|^[?!]{2}$"
_QUOTES = "^([\"“”„‟«»‹›「」『』]|``|'')$"
_JUNK = r"[\pN\pS\pC@#*_/\\|%&§•\[\]{}()]|\p{Lu}{3}|\pL\.\pL|\pP{2}|…|\p{Ll}\p{Lu}"
_FINITE_TAGS = r"^(VB[DPZ]|MD|V[ABDHV][BDPZ]|VM0|V[AMV]FIN)$"


@stored("entry-flags", format=7)
def entry_flags(version_key: UUID) -> Array:
    return flags_of(token_index(version_key).tokens.lexicon)


def flags_of(lexicon: Lexicon) -> Array:
    vocabulary, has_tag = lexicon.vocabulary, partial(tagged, lexicon.upos)
    spelled, featured = (partial(test, lexicon) for test in (entry_patterns.spelled, entry_patterns.featured))

    def listed(kind: str) -> Array:
        spellings = _TIES.get(vocabulary.language, {}).get(kind, "").split()
        return np.isin(lexicon.lemma, [word for each in spellings for word in vocabulary.find(each)])

    capital = matching(lexicon.originals, r"^\p{Lu}\p{Ll}")
    word, verb, quote = spelled(r"[\pL\pN]"), has_tag("VERB", "AUX"), spelled(_QUOTES)
    ends = spelled(_TERMINAL)
    finite_tag = entry_patterns.named(lexicon.xpos_names, _FINITE_TAGS)[lexicon.xpos]
    finite = verb & (featured("VerbForm=Fin|Mood=") | finite_tag)
    demonstrative = has_tag("PRON", "DET", "ADV") & featured("PronType=Dem")
    # Without features, any pronoun may point to something outside the sentence.
    pronoun = has_tag("PRON") | (has_tag("DET") & featured(r"Poss=Yes"))
    harmless = featured(r"Person(\[psor\])?=[12]|PronType=(Rel|Int|Ind|Neg|Tot|Rcp)|Reflex=Yes")
    conditions = {
        WORD: word,
        OPENS: spelled(r"^[\p{Lu}\p{Lt}\p{Lo}¿¡]"),
        ENDS: ends,
        ASKS: spelled("^[?!？！؟]+$"),
        QUOTE: quote,
        RARE: word & ~has_tag("PROPN", "NUM") & _rare(lexicon),
        NAME: has_tag("PROPN"),
        JUNK: ~quote & ~ends & (spelled(_JUNK) | has_tag("X", "SYM") | featured("Typo=Yes|Foreign=Yes")),
        POINTS: pronoun & ~harmless,
        NOUN: has_tag("NOUN", "PROPN"),
        VERB: verb,
        FINITE: finite if finite.any() else verb,
        LINKS: has_tag("CCONJ", "ADV", "INTJ"),
        BREAK: spelled("^[,;:—–،؛，；：、]$"),
        DEMONSTRATIVE: demonstrative | listed("pointers"),
        CONNECTS: listed("links") & ~has_tag("NOUN", "ADJ", "ADP"),
        ADDS: listed("hints"),
        CONTINUES: listed("openers"),
        CAPITAL: capital[lexicon.written] & ~capital[vocabulary.original_id[0][lexicon.lemma]],
        SUBORDINATES: has_tag("SCONJ"),
        ADPOSITION: has_tag("ADP"),
        COMMA: spelled("^[,،，、]$"),
        DEFINITE: has_tag("DET") & featured("Definite=Def"),
        PLURAL: has_tag("NOUN") & featured("Number=Plur"),
        GRADED: featured("Degree=(Cmp|Sup)"),
    }
    flags = np.zeros(len(lexicon.upos), np.uint32)
    for flag, holds in conditions.items():
        flags[holds] |= flag
    return flags


def _rare(lexicon: Lexicon) -> Array:
    frequency = lexicon.vocabulary.frequency[0]
    descending = np.sort(frequency)[::-1]
    least = descending[np.searchsorted(descending.cumsum(), _COMMON_SHARE * descending.sum())]
    return frequency[lexicon.lemma] < max(least, 2)
