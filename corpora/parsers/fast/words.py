"""The vectors by which the tagger and the parser know a word: from tables, and from its characters."""

from collections.abc import Sequence
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
import torch
from stanza.models.common.char_model import CHARLM_END, CHARLM_START
from stanza.models.common.utils import simplify_punct
from stanza.models.common.vocab import ROOT_ID
from torch import Tensor

from corpora.parsers.fast.layers import LSTM, Integers, Linear, Steps, starts_of
from corpora.parsers.sentences import Words

_REMEMBERED_SPELLINGS = 100_000


class Batch:
    """Sentences laid end to end. For the parser, each has a row for its root before its words."""

    def __init__(self, sentences: Sequence[Words]) -> None:
        distinct = list(dict.fromkeys(chain.from_iterable(sentences)))
        numbers = {form: number for number, form in enumerate(distinct)}
        # The networks were trained to read "?!?" as "?".
        self.forms: list[str] = [word[0] for word in simplify_punct([[[form] for form in distinct]])[0]]
        self.form_numbers = torch.tensor([numbers[word] for words in sentences for word in words])
        self.lengths = np.array([len(words) for words in sentences])
        self.roots = starts_of(self.lengths + 1)
        self.word_rows = np.delete(np.arange(len(self.form_numbers) + len(sentences)), self.roots)
        self.contexts: dict[tuple[Any, bool], Tensor] = {}

    def ids(self, vocab: Any, lower: bool = False) -> Tensor:
        forms = [form.lower() for form in self.forms] if lower else self.forms
        return torch.tensor(vocab.map(forms))[self.form_numbers]

    def with_roots(self, rows: Tensor, root: Tensor | int = ROOT_ID) -> Tensor:
        result = rows.new_empty(len(rows) + len(self.roots), *rows.shape[1:])
        result[self.roots] = root
        result[self.word_rows] = rows
        return result

    @cached_property
    def sentences(self) -> list[list[str]]:
        parts = self.form_numbers.split(self.lengths.tolist())
        return [[self.forms[number] for number in part.tolist()] for part in parts]


def character_ids(text: str, vocab: Any) -> Integers:
    codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), dtype=np.uint32)
    distinct, places = np.unique(codes, return_inverse=True)
    return np.array(vocab.map(map(chr, distinct.tolist())))[places]


def supports(model: Any) -> bool:
    """Whether this module and `layers` cover the input and the LSTMs of a tagger or parser."""
    args = model.args
    if args.get("bert_model") or args["rec_dropout"] or not (args["word_emb_dim"] and args["tag_emb_dim"]):
        return False
    readers = [
        getattr(model, name, None) for name in ("charmodel", "charmodel_forward", "charmodel_backward")
    ]
    return all(
        reader.args["char_num_layers"] == 1 and not reader.args["char_rec_dropout"]
        for reader in readers
        if reader is not None
    )


def _character_lstm(reader: Any, dtype: torch.dtype, backward: bool = False) -> LSTM:
    initial = reader.charlstm_h_init[int(backward)], reader.charlstm_c_init[int(backward)]
    return LSTM(reader.charlstm.lstm, initial, dtype, backward, reader.char_emb)


class Spellings:
    """A word's vector from its own letters. It has no context, so each spelling is read once."""

    def __init__(self, model: Any, dtype: torch.dtype) -> None:
        reader = model.charmodel
        self._vocab = model.vocab["char"]
        self._lstms = [_character_lstm(reader, dtype, back) for back in (False, True)[: reader.num_dir]]
        self._attention = Linear.of([reader.char_attn], dtype)
        self._transform = Linear.of([model.trans_char], dtype)
        self._rows: dict[str, int] = {}
        self._vectors = torch.empty(_REMEMBERED_SPELLINGS, model.trans_char.out_features, dtype=dtype)
        self.root = self._read(np.array([ROOT_ID]), np.array([1]))

    def __call__(self, batch: Batch) -> Tensor:
        if len(self._rows) + len(batch.forms) > len(self._vectors):
            self._rows.clear()
        if new := [form for form in dict.fromkeys(batch.forms) if form not in self._rows]:
            rows = range(len(self._rows), len(self._rows) + len(new))
            ids = character_ids("".join(new), self._vocab)
            self._vectors[rows.start : rows.stop] = self._read(ids, np.array([len(form) for form in new]))
            self._rows.update(zip(new, rows, strict=True))
        return self._vectors[torch.tensor([self._rows[form] for form in batch.forms])[batch.form_numbers]]

    def _read(self, ids: Integers, lengths: Integers) -> Tensor:
        steps = Steps(lengths)
        states = torch.cat([lstm(torch.from_numpy(ids), steps) for lstm in self._lstms], dim=1)
        sums = torch.nn.functional.embedding_bag(
            torch.arange(len(ids)),
            states,
            torch.from_numpy(starts_of(lengths)),
            mode="sum",
            per_sample_weights=self._attention(states).sigmoid_().flatten(),
        )
        return self._transform(sums)


class Contexts:
    """A character language model's state after each word, reading the sentence in one direction."""

    def __init__(self, model: Any, dtype: torch.dtype) -> None:
        self._model = model
        self._lstm = _character_lstm(model, dtype)

    def __call__(self, batch: Batch, roots: bool) -> Tensor:
        # Read backwards, the root comes last and changes no word's state: one pass serves both networks.
        rooted = roots or not self._model.is_forward_lm
        if (self._model, rooted) not in batch.contexts:
            sentences = [[CHARLM_START] * rooted + words for words in batch.sentences]
            batch.contexts[self._model, rooted] = self._read(sentences)
        states = batch.contexts[self._model, rooted]
        return states if rooted == roots else states[batch.word_rows]

    def _read(self, sentences: list[list[str]]) -> Tensor:
        direction = 1 if self._model.is_forward_lm else -1
        texts, ends, start = [], [], 0
        for words in sentences:
            texts.append(CHARLM_START + CHARLM_END.join(words)[::direction] + CHARLM_END)
            ends.append(start + np.cumsum([len(word) + 1 for word in words[::direction]])[::direction])
            start += len(texts[-1])
        ids = torch.from_numpy(character_ids("".join(texts), self._model.char_vocab()))
        steps = Steps(np.array([len(text) for text in texts]))
        return self._lstm(ids, steps, torch.from_numpy(np.concatenate(ends)))


class WordVectors:
    """The parts of the input that a tagger and a parser build in the same way."""

    def __init__(self, processor: Any, dtype: torch.dtype, roots: bool) -> None:
        self._model = model = processor.trainer.model
        self._roots = roots
        self._pretrain = processor.pretrain if model.args["pretrain"] else None
        self._spellings = Spellings(model, dtype) if hasattr(model, "charmodel") else None
        self._contexts = [
            (Contexts(getattr(model, name), dtype), getattr(model, f"{name}_transform", None))
            for name in ("charmodel_forward", "charmodel_backward")
            if hasattr(model, name)
        ]

    def word(self, batch: Batch) -> Tensor:
        return self._model.word_emb(self._ids(batch, self._model.vocab["word"]))

    def pretrained(self, batch: Batch) -> list[Tensor]:
        if self._pretrain is None:
            return []
        ids = self._ids(batch, self._pretrain.vocab, lower=True)
        return [self._model.trans_pretrained(self._model.pretrained_emb(ids))]

    def characters(self, batch: Batch) -> list[Tensor]:
        if self._spellings:
            vectors = self._spellings(batch)
            return [batch.with_roots(vectors, self._spellings.root) if self._roots else vectors]
        states = [(contexts(batch, self._roots), transform) for contexts, transform in self._contexts]
        return [transform(rows.float()) if transform else rows for rows, transform in states]

    def _ids(self, batch: Batch, vocab: Any, lower: bool = False) -> Tensor:
        ids = batch.ids(vocab, lower)
        return batch.with_roots(ids) if self._roots else ids
