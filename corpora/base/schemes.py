"""Label schemes, and how to tell from its labels which one a text follows."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from corpora.base.arrays import Array


@dataclass(frozen=True)
class Scheme:
    key: str
    name: str
    labels: frozenset[str]
    subtypes: bool = False  # whether any label may be refined after a colon

    def knows(self, label: str) -> bool:
        if self.subtypes:
            return label.partition(":")[0] in self.labels
        # Collapsed Stanford labels carry a word: prep_in, conj_and.
        return label in self.labels or (self.key == "stanford" and label.partition("_")[0] in self.labels)


def _labels(text: str) -> frozenset[str]:
    return frozenset(text.split())


_EVERYWHERE = (
    "root ROOT dep punct nsubj csubj ccomp xcomp advcl advmod amod appos aux cc conj det expl mark parataxis"
)
_UD = f"{_EVERYWHERE} acl case compound cop discourse dislocated goeswith iobj list nmod nummod"
_UD += " reparandum vocative"
_BEFORE_UD2 = "dobj nsubjpass csubjpass auxpass neg"
_STANFORD_STYLE = (
    f"{_EVERYWHERE} {_BEFORE_UD2} acomp agent attr npadvmod pcomp pobj poss preconj predet prep prt quantmod"
)

# Where a text fits several, the first wins.
SCHEMES = {
    scheme.key: scheme
    for scheme in (
        Scheme("ud2", "Universal Dependencies v2", _labels(f"{_UD} obj obl clf fixed flat orphan"), True),
        Scheme(
            "spacy",
            "spaCy's English labels",
            _labels(f"{_STANFORD_STYLE} acl case compound dative intj meta nmod nummod oprd relcl"),
        ),
        Scheme(
            "ud1", "Universal Dependencies v1", _labels(f"{_UD} {_BEFORE_UD2} foreign mwe name remnant"), True
        ),
        Scheme(
            "stanford",
            "Stanford Dependencies",
            _labels(
                f"{_STANFORD_STYLE} abbrev complm cop discourse goeswith infmod iobj mwe nn num number "
                "partmod possessive prepc purpcl rcmod ref rel tmod vmod xsubj erased"
            ),
        ),
        Scheme("tags", "tags without trees", _labels("_")),
        Scheme("other", "labels that Collex does not know", frozenset()),
    )
}
KEYS = list(SCHEMES)
_TAGS, _OTHER = KEYS.index("tags"), KEYS.index("other")

# Rows of text numbers, labels and counts, with the labels' names.
Tallies = Sequence[tuple[Array, list[str]]]

# The share of a text's words whose labels may be foreign to its scheme: slips, and local additions.
_TOLERANCE = 0.02
_UNKNOWN_TOLERANCE = 0.25


def misfits(tallies: Tallies, texts: int, own_labels: Collection[str] = ()) -> tuple[Array, Array]:
    """Per text and scheme, the words whose label the scheme lacks; and per text, the words judged.

    The scheme `other` stands for a corpus's `own_labels`, once it has some.
    """
    # Per text: the words that each scheme lacks, then all words. Those without a label are kept apart.
    labelled, bare = np.zeros((2, texts, len(SCHEMES) + 1))
    for (text, label, count), names in tallies:
        foreign = np.ones((len(names), len(SCHEMES) + 1), dtype=bool)
        for at, name in enumerate(names):
            foreign[at, :_OTHER] = [not SCHEMES[key].knows(name) for key in KEYS[:_OTHER]]
            foreign[at, _OTHER] = bool(own_labels) and name not in own_labels
        has_label = foreign[label, _TAGS]
        for sums, rows in ((labelled, has_label), (bare, ~has_label)):
            np.add.at(sums, text[rows], count[rows, None] * foreign[label[rows]])
    # Sentences that a parser gave up on say nothing about the scheme of the others.
    has_trees = labelled[:, -1] > _UNKNOWN_TOLERANCE * (labelled[:, -1] + bare[:, -1])
    sums = labelled + bare * ~has_trees[:, None]
    return sums[:, :-1], sums[:, -1]


def recognise(misfit: Array, tokens: Array) -> str:
    """The scheme of the first text. The texts after it only settle what the first leaves open."""
    known = misfit[:, :_OTHER]
    open_to_first = known[0] <= known[0].min() + _TOLERANCE * tokens[0]
    best = int(np.where(open_to_first, known.sum(axis=0), np.inf).argmin())
    fitting = tokens[known[:, best] <= _UNKNOWN_TOLERANCE * tokens].sum()
    # A word or two, such as a title, fit nearly any scheme.
    recognised = known[0, best] <= _UNKNOWN_TOLERANCE * tokens[0]
    unexplained = tokens[known.min(axis=1) > _UNKNOWN_TOLERANCE * tokens].sum()
    return KEYS[best] if recognised and fitting >= unexplained else "other"


def possible_schemes(misfit: Array, tokens: Array) -> list[str]:
    """The scheme of a file, and then any that fit it just as well."""
    first, total = recognise(misfit, tokens), misfit[:, :_OTHER].sum(axis=0)
    if first == "other":
        return [first]
    equal = [key for key, each in zip(KEYS, total, strict=False) if each == total[KEYS.index(first)]]
    # Labels that all known trees share, such as root, may belong to an unknown scheme too.
    unknown = ["other"] if set(KEYS[:_TAGS]) <= set(equal) else []
    return list(dict.fromkeys([first, *equal, *unknown]))


def foreign_texts(scheme: str, misfit: Array, tokens: Array, own_labels: Collection[str]) -> Array:
    """Which texts of one file do not follow `scheme`."""
    own, known = misfit[:, KEYS.index(scheme)], misfit[:, :_OTHER]
    unknown = own > _UNKNOWN_TOLERANCE * tokens
    if scheme == "other":
        # The inventory grows with the corpus, so only a wide gap counts, or a known scheme that fits better.
        # The fewer labels it has yet, the wider the gap must be.
        gap = max(0.5, 1.05 - len(own_labels) / 25)
        return (own > gap * tokens) | (unknown & (known.min(axis=1) == 0))
    rivals = np.delete(known, KEYS.index(scheme), axis=1)
    foreign = unknown | (own - rivals.min(axis=1) > _TOLERANCE * tokens)
    # Short texts fit several schemes. They go with the rest of their file.
    rival = rivals[:, rivals.sum(axis=0).argmin()]
    if foreign.any() and rival.sum() < own.sum() and not (rival > own).any():
        return np.ones(len(tokens), dtype=bool)
    return foreign
