"""Sentences that show a relation or a rule, with both words marked."""

from dataclasses import dataclass

import numpy as np

from corpora.base.arrays import Array
from corpora.base.tags import UPOS
from corpora.store.sentences import written
from corpora.store.tokens import TokenIndex, Tokens

_PUNCT = UPOS.index("PUNCT")
_OPENS_A_CLAUSE = np.isin(UPOS, ("DET", "PRON", "NOUN", "PROPN", "ADP", "ADV"))
_FRAGMENT_PENALTY = 5
_HANDY_LENGTH = 11  # tokens
_CONTEXT = 90  # characters on either side of the marked words


@dataclass(frozen=True)
class PairExample:
    """`marks` are offsets in code points: the base's, then the collocate's."""

    text: str
    marks: list[tuple[int, int]]


def awkwardness(tokens: Tokens, base: Array, collocate: Array) -> Array:
    """Lowest for words that stand close together in a short and whole sentence."""
    sentence = tokens.sentence_of(base)
    first, last = tokens.sentence_starts[sentence], tokens.sentence_starts[sentence + 1] - 1
    fragment = (tokens.upos[last] != _PUNCT) | ~_OPENS_A_CLAUSE[tokens.upos[first]]
    return np.abs(last + 1 - first - _HANDY_LENGTH) + np.abs(collocate - base) + _FRAGMENT_PENALTY * fragment


def pair_examples(index: TokenIndex, base: Array, collocate: Array) -> list[PairExample]:
    if not len(base):
        return []
    examples = []
    sentences = written(index, index.tokens.sentence_of(base))
    for sentence, *words in zip(sentences, base.tolist(), collocate.tolist(), strict=True):
        marks = [sentence.marks([word])[0] for word in words]
        start, end = max(min(marks)[0] - _CONTEXT, 0), max(marks)[1] + _CONTEXT
        start = start and max(sentence.text.find(" ", start, min(marks)[0]) + 1, start)
        if end < len(sentence.text) and (space := sentence.text.rfind(" ", max(marks)[1], end)) > 0:
            end = space
        before, after = "…" * (start > 0), "…" * (end < len(sentence.text))
        shift = len(before) - start
        text = before + sentence.text[start:end] + after
        examples.append(PairExample(text, [(left + shift, right + shift) for left, right in marks]))
    return examples
