"""Parts of speech and morphological features."""

from typing import Any

import numpy as np
import torch
from stanza.models.common.vocab import CompositeVocab
from stanza.models.pos.tag_columns import TAG_LINK_EMB
from torch import Tensor

from corpora.parsers.fast import words
from corpora.parsers.fast.layers import HighwayLSTM, Linear, Steps

_COLUMNS = ("upos", "xpos", "feats")


def supports(model: Any) -> bool:
    return (
        words.supports(model)
        and not model.share_hid
        and model.link_mode == TAG_LINK_EMB
        and tuple(column.name for column in model.tag_columns if column.output) == _COLUMNS
        and all(model.column_parents[name] == ("upos",) for name in _COLUMNS[1:])
    )


class Tagger:
    def __init__(self, processor: Any, dtype: torch.dtype) -> None:
        model = processor.trainer.model
        self._dtype = dtype
        self._vocab = model.vocab["upos"]
        self._vectors = words.WordVectors(processor, dtype, roots=False)
        self._lstm = HighwayLSTM(model.taggerlstm, model.taggerlstm_h_init, model.taggerlstm_c_init, dtype)
        self._hidden = Linear.of([model.upos_hid], dtype, relu=True)
        self._classifier = Linear.of([model.upos_clf], torch.float32)
        self._columns = [_Column(model, name, dtype) for name in _COLUMNS[1:]]

    def __call__(self, batch: words.Batch) -> list[list[str]]:
        """The columns UPOS, XPOS and FEATS."""
        parts = [
            self._vectors.word(batch),
            *self._vectors.pretrained(batch),
            *self._vectors.characters(batch),
        ]
        states = self._lstm(torch.cat([part.to(self._dtype) for part in parts], dim=1), Steps(batch.lengths))
        upos = self._classifier(self._hidden(states)).argmax(dim=1)
        return [self._vocab.unmap(upos.tolist()), *(column(states, upos) for column in self._columns)]


class _Column:
    """A column of one or many parts, each scored by a bilinear form of a word's state and its UPOS.

    There are few UPOS tags, so each gets a plain linear layer that scores all the parts at once.
    """

    def __init__(self, model: Any, name: str, dtype: torch.dtype) -> None:
        self._vocab = model.vocab[name]
        self._composite = isinstance(self._vocab, CompositeVocab)
        self._hidden = Linear.of([model.tag_hid[name]], dtype, relu=True)
        forms = [part.W_bilin for part in (model.tag_clf[name] if self._composite else [model.tag_clf[name]])]
        self._sizes = [form.out_features for form in forms]
        tags = torch.nn.functional.pad(model.upos_emb.weight, (0, 1), value=1)
        weights = torch.einsum("oht,ut->uoh", torch.cat([form.weight for form in forms]), tags)
        self._weights = weights[:, :, :-1].contiguous()
        self._biases = weights[:, :, -1] + torch.cat([form.bias for form in forms])

    def __call__(self, states: Tensor, upos: Tensor) -> list[str]:
        hidden = self._hidden(states)
        scores = torch.empty(len(states), sum(self._sizes))
        for tag in upos.unique().tolist():
            rows = (upos == tag).nonzero().flatten()
            scores[rows] = torch.nn.functional.linear(
                hidden[rows].float(), self._weights[tag], self._biases[tag]
            )
        best = [part.numpy().argmax(axis=1) for part in scores.split(self._sizes, dim=1)]
        if not self._composite:
            return self._vocab.unmap(best[0].tolist())
        choices = list(map(tuple, np.stack(best, axis=1).tolist()))
        names = {choice: self._vocab.id2unit(choice) for choice in set(choices)}
        return [names[choice] for choice in choices]
