"""What stands around each token, and how each is inflected. The rules are in the preset citations.toml."""

import re
from dataclasses import dataclass
from enum import IntEnum
from uuid import UUID

import numpy as np

from collocations.counting import selection
from collocations.grammar import Matcher
from collocations.grammar.catalogue import citation_grammar
from corpora.base.arrays import Array, offsets
from corpora.base.parallel import in_threads
from corpora.library.versions import token_index
from corpora.models import Version
from corpora.store.cache import stored
from corpora.store.cache_folders import allocate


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
class Surroundings:
    roles: Array  # per token and role: the offset to its filler (0 if that is far) << 4 | its kind
    inflection: Array  # per entry of the lexicon
    entries: Array  # by lemma, the commonest first
    first_entry: Array  # per word, and one past the end


@stored("surroundings", format=7)
def surroundings(version_key: UUID) -> Surroundings:
    index = token_index(version_key)
    whole, lexicon = index.tokens, index.tokens.lexicon
    scheme, language = Version.objects.values_list("corpus__scheme", "corpus__language").get(key=version_key)
    matcher = Matcher(citation_grammar(scheme, language), lexicon)
    roles = allocate("roles", np.int8, len(whole) * len(ROLES))

    def match_block(sentences: tuple[int, int]) -> None:
        tokens, start = whole.sentences(*sentences), int(whole.sentence_starts[sentences[0]])
        nearest = np.full((len(ROLES), len(tokens)), 1 << 20, np.int32)
        for found in matcher.match(tokens):
            role, _, kind = found.type.key.partition("-")
            number, offset = list(ROLES).index(role), found.collocate - found.base
            np.minimum.at(nearest[number], found.base, abs(offset).astype(np.int32))
            best = np.flatnonzero(abs(offset) == nearest[number].take(found.base))
            code = (offset * (abs(offset) <= _REACH)).take(best) << 4 | ROLES[role][kind.upper()]
            roles[(start + found.base.take(best)) * len(ROLES) + number] = code

    list(in_threads(match_block, selection.block_ranges(whole)))
    pairs, pair = np.unique(lexicon.xpos.astype(np.int64) << 32 | lexicon.feats, return_inverse=True)
    names = (
        f"{lexicon.xpos_names[each >> 32]} {lexicon.feats_names[each & 0xFFFFFFFF]}"
        for each in pairs.tolist()
    )
    bits = [sum(1 << bit for bit, each in enumerate(_INFLECTIONS) if re.search(each, name)) for name in names]
    return Surroundings(
        roles,
        np.array(bits, np.uint16).take(pair),
        np.lexsort((-index.entry_counts, lexicon.lemma)).astype(np.uint32),
        offsets(np.bincount(lexicon.lemma, minlength=len(lexicon.vocabulary))),
    )
