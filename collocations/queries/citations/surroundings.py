"""What stands around each token, and how each is inflected. The rules are in the preset citations.toml."""

import re
from dataclasses import dataclass
from enum import IntEnum
from uuid import UUID

import numpy as np

from collocations.counting import selection
from collocations.grammar import Matcher
from collocations.grammar.catalogue import citation_grammar
from collocations.queries.pattern_index import notation_of
from corpora.base.arrays import Array, offsets, stable_order
from corpora.base.parallel import in_threads
from corpora.library.versions import layout, token_index
from corpora.store.cache import stored
from corpora.store.narrow import Codes, encoded, store_codes


class Article(IntEnum):
    NONE, UNCLEAR, OTHER, INDEFINITE, PARTITIVE, DEFINITE, NEGATIVE, POSSESSOR, OWN = range(9)


class Relation(IntEnum):
    """Of a word to the one that it depends on."""

    NONE, SUBJECT, OBJECT, INDIRECT, PREPOSITIONAL, POSSESSOR = range(6)
    COMPOUND, ATTRIBUTE, ADVERB, PREDICATIVE, CATENATIVE, CONJUNCT = range(6, 12)


class Filler(IntEnum):
    """What a placeholder stands for."""

    NONE, THING, PERSON, INFINITIVE, ING, CLAUSE = range(6)
    EITHER = 6  # a person or a thing
    PASSIVE = 7  # an object that has become the subject


class Modifier(IntEnum):
    NONE, NOUN, ADJECTIVE = range(3)


class Marker(IntEnum):
    NONE, ADPOSITION, WORD = range(3)


ROLES: dict[str, type[IntEnum]] = {
    "article": Article,
    "relation": Relation,
    "marker": Marker,
    "conjunction": Marker,
    "complement": Filler,
    "modifier": Modifier,
    "object": Filler,
    "recipient": Filler,
}
_REACH = 7  # An offset has four bits.

# Each is a bit. A pattern is searched for in a word's tag and features.
_INFLECTIONS = (
    r"Number=Plur|^NN\w?S |^NN2",
    "Gender=Masc(?!,)",
    "Gender=Fem(?!,)",
    "Gender=Neut",
    "Case=Nom",
    "Case=Acc",
    "Case=Dat",
    "Case=Gen",
    "Degree=(Cmp|Sup)|^(JJ|RB)[RS] ",
    "Degree=Sup|^JJS ",
    "^VBZ |^(?!VB)(?=.*Person=3)(?=.*Tense=Pres)(?!.*Mood=(Sub|Cnd|Imp))",
    "^VBN |^VVPP |VerbForm=Part",
    "^VBG |VerbForm=Ger|Tense=Pres.*VerbForm=Part",
    "VerbForm=Inf",
    "Person=3.*VerbForm=Fin",
    r"Number\[psor\]=Plur|^(PRP\$|NNP?S) .*Number=Plur",
)
_BITS = [1 << bit for bit in range(len(_INFLECTIONS))]
PLURAL, MASC, FEM, NEUT, NOM, ACC, DAT, GEN, COMPARED, SUPERLATIVE = _BITS[:10]
PRESENT, PARTICIPLE, GERUND, INFINITIVE, FINITE, POSSESSORS = _BITS[10:]
GENDER_BITS, CASE_BITS = np.array([MASC, FEM, NEUT]), np.array([NOM, ACC, DAT, GEN])


@dataclass(frozen=True)
class Inflections:
    inflection: Array  # per entry of the lexicon
    entries: Array  # by lemma, the commonest first
    first_entry: Array  # per word, and one past the end


@stored("inflections", format=1)
def inflections(version_key: UUID) -> Inflections:
    index = token_index(version_key)
    lexicon = index.tokens.lexicon
    pairs, pair = encoded(lexicon.xpos.astype(np.int64) << 32 | lexicon.feats)
    names = (
        f"{lexicon.xpos_names[each >> 32]} {lexicon.feats_names[each & 0xFFFFFFFF]}"
        for each in pairs.tolist()
    )
    bits = [sum(1 << bit for bit, each in enumerate(_INFLECTIONS) if re.search(each, name)) for name in names]
    by_count = stable_order(~index.entry_counts.astype(np.uint32))
    return Inflections(
        np.array(bits, np.uint16).take(pair),
        by_count.take(stable_order(lexicon.lemma.take(by_count))).astype(np.uint32),
        offsets(np.bincount(lexicon.lemma, minlength=len(lexicon.vocabulary))).astype(np.int32),
    )


@dataclass(frozen=True)
class _Surroundings:
    codes: Codes  # per token
    roles: Array  # per code, eight bytes in one number


def roles_at(version_key: UUID, positions: Array) -> Array:
    """Per role and token: the offset to its filler (0 if that is far) << 4 | its kind."""
    roles, notation = np.empty(len(positions), np.int64), notation_of(version_key)
    for segment, rows, own in layout(version_key).split(positions):
        around = surroundings(segment.key, *notation)
        roles[rows] = around.roles.take(around.codes.take(own))
    return roles.view(np.int8).reshape(-1, len(ROLES)).T


@stored("surroundings", format=9)
def surroundings(segment_key: UUID, scheme: str, language: str) -> _Surroundings:
    whole = token_index(segment_key).tokens
    matcher = Matcher(citation_grammar(scheme, language), whole.lexicon)

    def match_block(sentences: tuple[int, int]) -> Array:
        tokens = whole.sentences(*sentences)
        roles = np.zeros(len(tokens) * len(ROLES), np.int8)
        nearest = np.full((len(ROLES), len(tokens)), 1 << 20, np.int32)
        for found in matcher.match(tokens):
            role, _, kind = found.type.key.partition("-")
            number, offset = list(ROLES).index(role), found.collocate - found.base
            np.minimum.at(nearest[number], found.base, abs(offset).astype(np.int32))
            best = np.flatnonzero(abs(offset) == nearest[number].take(found.base))
            code = (offset * (abs(offset) <= _REACH)).take(best) << 4 | ROLES[role][kind.upper()]
            roles[found.base.take(best) * len(ROLES) + number] = code
        return roles.view(np.int64)

    return _Surroundings(*store_codes("codes", in_threads(match_block, selection.block_ranges(whole))))
