"""Runs a BERT-like encoder, for the meaning of a word in its sentence. Importing this loads PyTorch."""

import json
from collections.abc import Callable, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from safetensors import safe_open
from tokenizers import Tokenizer

from corpora.base.arrays import Array
from corpora.base.parallel import in_threads
from corpora.parsers.fast.layers import best_precision

_PIECES = 32  # of words, round the marked one
_SENTENCE_PIECES = 200
_BATCH = 16
# PyTorch's names for the parts of a layer, and those in the model's file.
_PARTS = {
    "self_attn.in_proj_": [f"attention.self.{each}." for each in ("query", "key", "value")],
    "self_attn.out_proj.": ["attention.output.dense."],
    "norm1.": ["attention.output.LayerNorm."],
    "linear1.": ["intermediate.dense."],
    "linear2.": ["output.dense."],
    "norm2.": ["output.LayerNorm."],
}


class _Window(NamedTuple):
    pieces: list[int]
    word: slice


class Encoder:
    """The transformers library would do the same, but importing it takes as long as all the encoding."""

    def __init__(self, folder: Path) -> None:
        self._config: dict[str, Any] = json.loads((folder / "config.json").read_bytes())
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._file = safe_open(folder / "model.safetensors", "pt")
        names = self._file.keys()
        self._names = {name.removeprefix("bert.").removeprefix("roberta."): name for name in names}
        self._layers = [self._layer(number) for number in range(self._config["num_hidden_layers"])]

    def _weight(self, name: str) -> torch.Tensor:
        return self._file.get_tensor(self._names[name])

    def _layer(self, number: int) -> torch.nn.Module:
        config = self._config
        layer = torch.nn.TransformerEncoderLayer(
            config["hidden_size"],
            config["num_attention_heads"],
            config["intermediate_size"],
            activation="gelu",
            layer_norm_eps=config["layer_norm_eps"],
            batch_first=True,
            device="meta",
        )
        weights = {
            own + kind: torch.cat([self._weight(f"encoder.layer.{number}.{each}{kind}") for each in theirs])
            for own, theirs in _PARTS.items()
            for kind in ("weight", "bias")
        }
        layer.load_state_dict(weights, assign=True)
        return layer.to(best_precision()).eval()

    def encode(self, marked: Sequence[tuple[str, int, int]]) -> Array:
        """For each text and the span of a word in it, two vectors: the word's, and its surroundings'."""
        return np.stack(_in_batches(self._vectors, [self._window(*each) for each in marked]))

    def encode_pieces(self, sentences: Sequence[str]) -> list[Array]:
        """For each sentence, a vector for each piece of its words."""
        whole = (self._tokenizer.encode(sentence).ids for sentence in sentences)
        cut = ([*ids[:-1][:_SENTENCE_PIECES], ids[-1]] for ids in whole)
        # Where the tokenizer leaves nothing, the closing mark stands in.
        windows = [_Window(ids, slice(1, max(2, len(ids) - 1))) for ids in cut]
        return _in_batches(lambda alike: self._states(alike)[:, alike[0].word].numpy(), windows)

    def _window(self, text: str, start: int, end: int) -> _Window:
        encoding = self._tokenizer.encode(text)
        opening, *pieces, closing = encoding.ids
        own = [at for at, span in enumerate(encoding.offsets[1:-1]) if span[0] < end and span[1] > start] or [
            0
        ]
        first = max(0, min(own[0] - _PIECES // 2, len(pieces) - _PIECES))
        word = slice(1 + own[0] - first, 2 + own[-1] - first)
        return _Window([opening, *pieces[first : first + _PIECES], closing], word)

    def _vectors(self, windows: list[_Window]) -> Array:
        states = self._states(windows)
        words = [row[each.word].mean(0) for row, each in zip(states, windows, strict=True)]
        return torch.stack([torch.stack(words), states.mean(1)], dim=1).numpy()

    @torch.inference_mode()
    def _states(self, windows: list[_Window]) -> torch.Tensor:
        pieces, config = torch.tensor([each.pieces for each in windows]), self._config
        first = 0 if config["model_type"] == "bert" else config["pad_token_id"] + 1
        states = self._weight("embeddings.word_embeddings.weight")[pieces].float()
        states += self._weight("embeddings.position_embeddings.weight")[first : first + pieces.shape[1]]
        states += self._weight("embeddings.token_type_embeddings.weight")[0]
        scale, shift = (self._weight(f"embeddings.LayerNorm.{kind}").float() for kind in ("weight", "bias"))
        states = torch.nn.functional.layer_norm(states, scale.shape, scale, shift, config["layer_norm_eps"])
        states = states.to(best_precision())
        for layer in self._layers:
            states = layer(states)
        return states.float()


def _in_batches(encode: Callable[[list[_Window]], Array], windows: list[_Window]) -> list[Array]:
    torch.set_num_threads(1)  # So the result does not depend on the number of cores.
    # Batches of one length need no padding, which would take a third longer.
    order = sorted(range(len(windows)), key=lambda at: len(windows[at].pieces))
    alike = [list(run) for _, run in groupby((windows[at] for at in order), lambda each: len(each.pieces))]
    batches = (run[first : first + _BATCH] for run in alike for first in range(0, len(run), _BATCH))
    rows = [row for batch in in_threads(encode, batches) for row in batch]
    return [rows[at] for at in np.argsort(order)]
