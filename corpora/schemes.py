"""Label schemes, and how to tell from its labels which one a text follows."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from corpora.store.arrays import Array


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
                "partmod possessive prepc purpcl rcmod ref rel tmod vmod xsubj"
            ),
        ),
        Scheme("tags", "tags without trees", _labels("_")),
        Scheme("other", "labels that Collex does not know", frozenset()),
    )
}
KEYS = list(SCHEMES)
_OTHER = KEYS.index("other")

# The share of a text's words whose labels may be foreign to its scheme: slips, and local additions.
_TOLERANCE = 0.02
_UNKNOWN_TOLERANCE = 0.25


def misfits(labels: Sequence[str], tally: Array, texts: int, own_labels: Collection[str] = ()) -> Array:
    """Per text and scheme, the words whose label the scheme lacks.

    `tally` has rows of texts, labels and counts.
    The scheme `other` stands for a corpus's `own_labels`, once it has some.
    """
    text, label, count = tally
    foreign = [[not scheme.knows(name) for name in labels] for scheme in SCHEMES.values()]
    foreign[_OTHER] = [bool(own_labels) and name not in own_labels for name in labels]
    return np.stack([np.bincount(text, count * np.array(row)[label], texts) for row in foreign], axis=1)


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


def foreign_texts(scheme: str, misfit: Array, tokens: Array) -> Array:
    """Which texts of one file do not follow `scheme`."""
    own, known = misfit[:, KEYS.index(scheme)], misfit[:, :_OTHER]
    unknown = own > _UNKNOWN_TOLERANCE * tokens
    if scheme == "other":
        # The inventory grows with the corpus, so only a wide gap counts, or a known scheme that fits better.
        return (own > 0.5 * tokens) | (unknown & (known.min(axis=1) == 0))
    rivals = np.delete(known, KEYS.index(scheme), axis=1)
    foreign = unknown | (own - rivals.min(axis=1) > _TOLERANCE * tokens)
    # Short texts fit several schemes. They go with the rest of their file.
    rival = rivals[:, rivals.sum(axis=0).argmin()]
    if foreign.any() and rival.sum() < own.sum() and not (rival > own).any():
        return np.ones(len(tokens), dtype=bool)
    return foreign
