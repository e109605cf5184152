"""Lemmas. Each pair of form and tag is worked out once."""

from collections.abc import Sequence
from typing import Any

import stanza
from stanza.models.lemma.data import DataLoader
from stanza.models.lemma.edit import EDIT_TO_ID, edit_word

from corpora.parsers.sentences import Words

Pair = tuple[str, str]
_REMEMBERED_PAIRS = 200_000


class Lemmatizer:
    def __init__(self, processor: Any) -> None:
        self._processor = processor
        self._trainer = processor.trainer
        self._lemmas: dict[Pair, str] = {}

    def __call__(self, sentences: Sequence[Words], tags: list[list[str]]) -> list[list[str]]:
        if self._processor.use_identity:
            return [list(words) for words in sentences]
        if len(self._lemmas) > _REMEMBERED_PAIRS:
            self._lemmas.clear()
        pairs = [list(zip(*columns, strict=True)) for columns in zip(sentences, tags, strict=True)]
        new = {pair for sentence in pairs for pair in sentence} - self._lemmas.keys()
        self._learn(sorted(new, key=lambda pair: (len(pair[0]), pair)))
        lemmas = [[self._lemmas[pair] for pair in sentence] for sentence in pairs]
        # A few words, such as "'s", get their lemma from the sentence.
        return self._trainer.predict_contextual([list(words) for words in sentences], tags, lemmas)

    def _learn(self, pairs: list[Pair]) -> None:
        """Try the cheap ways first: the dictionary, then the network's encoder, and its decoder last."""
        config = self._processor.config
        if config.get("dict_only") or config.get("ensemble_dict"):
            known = [True] * len(pairs) if config.get("dict_only") else self._trainer.skip_seq2seq(pairs)
            listed = [pair for pair, is_listed in zip(pairs, known, strict=True) if is_listed]
            self._lemmas.update(zip(listed, self._trainer.predict_dict(listed), strict=True))
        if config.get("edit") and (pairs := self._unknown(pairs)):
            for pair, edit in zip(pairs, self._edits(pairs), strict=True):
                if edit != EDIT_TO_ID["none"]:
                    self._lemmas[pair] = edit_word(pair[0], "", edit)
        if pairs := self._unknown(pairs):
            self._lemmas.update(
                zip(pairs, self._processor.process(_document(pairs)).get("lemma"), strict=True)
            )

    def _unknown(self, pairs: list[Pair]) -> list[Pair]:
        return [pair for pair in pairs if pair not in self._lemmas]

    def _edits(self, pairs: list[Pair]) -> list[int]:
        """Whether each lemma is the form itself, the form in lower case, or something else."""
        model = self._trainer.model.eval()
        config, vocab = self._processor.config, self._processor.vocab
        edits: list[int] = []
        for batch in DataLoader(_document(pairs), 256, config, vocab, evaluation=True, expand_unk_vocab=True):
            characters, padding, _, _, tags, _, places, forms = batch
            vectors, _, lengths, _ = model.embed(characters, padding, tags, forms)
            _, (summary, _) = model.encode(vectors, lengths)
            found = model.edit_clf(summary).argmax(dim=1).tolist()
            edits += [edit for _, edit in sorted(zip(places, found, strict=True))]
        return edits


def _document(pairs: list[Pair]) -> stanza.Document:
    return stanza.Document([[{"id": (1,), "text": form, "upos": upos}] for form, upos in pairs])
