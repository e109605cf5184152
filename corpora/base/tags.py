"""Part-of-speech tag sets, and their nearest Universal Dependencies tags."""

import re
from collections.abc import Collection

UPOS = (
    "ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM",
    "PART", "PRON", "PROPN", "PUNCT", "SCONJ", "SYM", "VERB", "X",
)  # fmt: skip


def _tagset(**tags_by_upos: str) -> dict[str, str]:
    return {tag: upos for upos, tags in tags_by_upos.items() for tag in tags.split()}


def _forms(stems: str, endings: str) -> str:
    return " ".join(stem + ending for stem in stems.split() for ending in endings.split(","))


_PENN = _tagset(
    NOUN="NN NNS",
    PROPN="NNP NNPS",
    VERB=_forms("VB", ",D,G,N,P,Z"),
    AUX="MD",
    ADJ="JJ JJR JJS AFX",
    ADV="RB RBR RBS WRB",
    ADP="IN RP",
    DET="DT PDT WDT PRP$ WP$",
    PRON="PRP WP EX",
    NUM="CD",
    CCONJ="CC",
    PART="TO POS",
    INTJ="UH",
    SYM="SYM $ #",
    X="FW LS ADD GW XX",
    PUNCT=". , : `` '' ( ) -LRB- -RRB- HYPH NFP",
)
_TREETAGGER = {
    **{tag: upos for tag, upos in _PENN.items() if tag not in ("NNP", "NNPS", "PRP", "PRP$")},
    **_tagset(
        NOUN="NNZ NNSZ",
        PROPN="NP NPS NPZ NPSZ",
        VERB=_forms("VH VV VD", ",D,G,N,P,Z"),
        PRON="PP",
        DET="PP$ PPZ",
        SCONJ="IN/THAT",
        PUNCT="SENT",
    ),
}
_CLAWS5 = _tagset(
    NOUN="NN0 NN1 NN2",
    PROPN="NP0",
    VERB=_forms("VV VB VD VH", "B,D,G,I,N,Z"),
    AUX="VM0",
    ADJ="AJ0 AJC AJS",
    ADV="AV0 AVQ",
    ADP="PRP PRF AVP",
    DET="AT0 DT0 DTQ DPS",
    PRON="PNI PNP PNQ PNX EX0",
    NUM="CRD ORD",
    CCONJ="CJC",
    SCONJ="CJS CJT",
    PART="XX0 TO0 POS",
    INTJ="ITJ",
    X="UNC ZZ0",
    PUNCT="PUL PUN PUQ PUR",
)
_STTS = _tagset(
    NOUN="NN",
    PROPN="NE NNE",
    VERB=_forms("VV VM", "FIN,IMP,INF,IZU,PP"),
    AUX=_forms("VA", "FIN,IMP,INF,PP"),
    ADJ="ADJA ADJD",
    ADV="ADV PAV PROAV PROP PWAV",
    ADP="APPR APPRART APPO APZR PTKVZ",
    DET="ART PDAT PIAT PIDAT PPOSAT PRELAT PWAT",
    PRON="PPER PRF PDS PIS PPOSS PRELS PWS",
    NUM="CARD",
    CCONJ="KON KOKOM",
    SCONJ="KOUI KOUS",
    PART="PTKZU PTKNEG PTKANT PTKA",
    INTJ="ITJ",
    X="FM XY TRUNC",
    PUNCT="$. $, $( $[",
)
# With the names of version 1 and of the twelve-tag set that preceded it.
_UNIVERSAL = {tag: tag for tag in UPOS} | {"CONJ": "CCONJ", "PRT": "PART", ".": "PUNCT"}

# Where tag sets explain a file equally well, the earlier one wins.
_TAGSETS = (_UNIVERSAL, _PENN, _TREETAGGER, _CLAWS5, _STTS)
# In NN1-VVB or NN;VV the first tag is the likelier.
_FIRST_ALTERNATIVE = re.compile(r"\w+\$?(?=[-;|+]\w)")


def _look_up(tag: str, tagset: dict[str, str]) -> str | None:
    tag = tag.strip().upper()
    if tag not in tagset and (first := _FIRST_ALTERNATIVE.match(tag)):
        tag = first[0]
    return tagset.get(tag)


def is_known_tag(tag: str) -> bool:
    """Whether any of the tag sets has this tag."""
    return any(_look_up(tag, tagset) for tagset in _TAGSETS)


def universal_tags(tags: Collection[str]) -> dict[str, str]:
    """Map each of a file's distinct tags to UPOS, or to X where that is not possible.

    The tags are judged together, since PRP is a pronoun in Penn and a preposition in CLAWS5.
    """
    best = max(_TAGSETS, key=lambda tagset: sum(_look_up(tag, tagset) is not None for tag in tags))
    found = {tag: _look_up(tag, best) for tag in tags}
    given = [upos for tag, upos in found.items() if tag.strip() not in ("", "_")]
    if 2 * given.count(None) > len(given):
        # An unknown tag set: the few names that it shares with a known one may mean anything.
        found = {}
    return {tag: found.get(tag) or _look_up(tag, _UNIVERSAL) or "X" for tag in tags}


TAG_NAMES = {
    "ADJ": "adjective",
    "ADP": "preposition",
    "ADV": "adverb",
    "AUX": "auxiliary",
    "CCONJ": "conjunction",
    "DET": "determiner",
    "INTJ": "interjection",
    "NOUN": "noun",
    "NUM": "numeral",
    "PART": "particle",
    "PRON": "pronoun",
    "PROPN": "name",
    "PUNCT": "punctuation",
    "SCONJ": "subordinator",
    "SYM": "symbol",
    "VERB": "verb",
    "X": "other",
}


def tag_name(tag: str) -> str:
    return TAG_NAMES.get(tag, tag)
