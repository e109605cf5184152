"""Tagger, lemmatizer and parser in a row."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import Any

import torch

from corpora.parsers.fast import tagger, trees
from corpora.parsers.fast.lemmatizer import Lemmatizer
from corpora.parsers.fast.words import Batch
from corpora.parsers.sentences import Annotation, Words

# These bound the memory, whatever the size of a call.
_BATCH_WORDS = 10_000
_BATCH_CHARACTERS = 50_000


def supports(processors: dict[str, Any]) -> bool:
    return tagger.supports(processors["pos"].trainer.model) and trees.supports(
        processors["depparse"].trainer.model
    )


class Annotator:
    def __init__(self, processors: dict[str, Any], dtype: torch.dtype) -> None:
        self._tag = tagger.Tagger(processors["pos"], dtype)
        self._lemmatize = Lemmatizer(processors["lemma"])
        self._parse = trees.TreeParser(processors["depparse"], dtype)

    def __call__(self, sentences: Sequence[Words]) -> list[list[Annotation]]:
        annotated: dict[Words, list[Annotation]] = {}
        for group in _by_length(sentences):
            batch = Batch(group)
            upos, xpos, feats = self._tag(batch)
            lemmas = [
                lemma or "_" for lemma in chain.from_iterable(self._lemmatize(group, _split(upos, group)))
            ]
            heads, deprels = self._parse(batch, lemmas, upos, xpos)
            rows = list(map(Annotation, lemmas, upos, xpos, feats, heads, deprels))
            annotated.update(zip(group, _split(rows, group), strict=True))
        return [annotated[words] for words in sentences]


def _by_length(sentences: Sequence[Words]) -> Iterator[list[Words]]:
    group: list[Words] = []
    words = characters = 0
    for sentence in sorted(sentences, key=len, reverse=True):
        if words > _BATCH_WORDS or characters > _BATCH_CHARACTERS:
            yield group
            group, words, characters = [], 0, 0
        group.append(sentence)
        words += len(sentence) + 1
        characters += sum(map(len, sentence))
    yield group


def _split(column: list[Any], sentences: list[Words]) -> list[list[Any]]:
    values = iter(column)
    return [list(islice(values, len(words))) for words in sentences]
