"""For every character, whether a token, a multiword token or a sentence ends there."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch
from stanza.models.common.vocab import PAD_ID
from stanza.models.tokenization.data import PER_CHAR_FEAT_FUNCS, STRUCTURAL_FEATURES
from stanza.models.tokenization.utils import MASK_RE
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from corpora.parsers.fast.layers import Integers
from corpora.parsers.stanza_tokens import MULTIWORD_ENDS, SENTENCE_ENDS, WINDOW

_BATCH_CHARACTERS = 8000
_ADDRESS_SIGN = re.compile(r"@|://|www\.|\.(?:gov|org|edu|net|com|co)\.")
_LONGEST_ADDRESS = 1000


def supports(model: Any) -> bool:
    args = model.args
    return (
        model.charmodel is None
        and args["rnn_layers"] == 1
        and args["hierarchical"]
        and not (args["conv_res"] or args.get("use_dictionary"))
    )


class Tokenizer:
    def __init__(self, processor: Any, dtype: torch.dtype) -> None:
        self._model = model = processor.trainer.model
        self._vocab = processor.vocab
        self._features = model.args["feat_funcs"]
        questions = ["tok", "sent", "mwt"] if model.args["use_mwt"] else ["tok", "sent"]
        self._dtype = dtype
        self._lstms = [_BothWays(model.rnn, dtype), _BothWays(model.rnn2, dtype)]
        self._weights = [
            torch.cat([getattr(model, f"{question}_clf{layer}").weight for question in questions])
            for layer in ("", "2")
        ]
        self._bias = torch.cat([getattr(model, f"{question}_clf").bias for question in questions])

    def __call__(self, paragraphs: Sequence[str]) -> list[Integers]:
        inputs = self._inputs(paragraphs)
        labels = [np.zeros(len(text), dtype=np.int64) for text in paragraphs]
        pending = dict.fromkeys(range(len(paragraphs)), 0)
        while pending:
            windows = {number: inputs[number][start : start + WINDOW] for number, start in pending.items()}
            for numbers in _batches({number: len(window) for number, window in windows.items()}):
                for number, found in zip(numbers, self._read([windows[n] for n in numbers]), strict=True):
                    start = pending.pop(number)
                    rest = labels[number][start:]
                    rest[:WINDOW] = found[: min(len(rest), WINDOW)]
                    if len(rest) > WINDOW:
                        ends = np.flatnonzero(np.isin(rest[:WINDOW], SENTENCE_ENDS))
                        pending[number] = start + (ends[-1] + 1 if len(ends) else WINDOW)
        for text, found in zip(paragraphs, labels, strict=True):
            found[-1] = 4 if found[-1] in MULTIWORD_ENDS else 2
            _keep_addresses_whole(text, found)
        return labels

    def _inputs(self, paragraphs: Sequence[str]) -> list[Tensor]:
        """A row for each character, and one of padding, with which the network expects a paragraph to end."""
        text = "\n".join(paragraphs) + "\n"
        codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), dtype=np.uint32)
        distinct, places = np.unique(codes, return_inverse=True)
        characters = [chr(code) for code in distinct.tolist()]
        ends = np.flatnonzero(codes == ord("\n"))
        starts = np.append(0, ends[:-1] + 1)
        columns = [
            np.array([PER_CHAR_FEAT_FUNCS[name](character) for character in characters])[places]
            for name in self._features
            if name in PER_CHAR_FEAT_FUNCS
        ]
        for name, marked in (("end_of_para", ends - 1), ("start_of_para", starts)):
            if name in self._features:
                columns.append(np.bincount(marked, minlength=len(text)))
        for name, pattern in STRUCTURAL_FEATURES.items():
            if name in self._features:
                columns.append(np.zeros(len(text)))
                for start, paragraph in zip(starts, paragraphs, strict=True):
                    for match in pattern.finditer(paragraph):
                        columns[-1][start + match.start() : start + match.end()] = 1
        ids = np.array(self._vocab.map(characters))[places]
        ids[ends] = PAD_ID
        features = torch.from_numpy(np.stack(columns, axis=1, dtype=np.float32))
        rows = torch.cat([self._model.embeddings(torch.from_numpy(ids)), features], dim=1)
        return list(rows.to(self._dtype).split((ends + 1 - starts).tolist()))

    def _read(self, windows: list[Tensor]) -> Integers:
        x = pad_sequence(windows)
        x = nn.functional.pad(x, (0, 0, 0, 0, 0, -len(x) % 16))  # Each new shape has a cost in oneDNN.
        lengths, steps = torch.tensor([len(window) for window in windows]), torch.arange(len(x))[:, None]
        mirror = (torch.where(steps < lengths, lengths - 1 - steps, steps) * len(windows)) + torch.arange(
            len(windows)
        )
        states = self._lstms[0](x, mirror.flatten()).float()
        logits = nn.functional.linear(states, self._weights[0], self._bias)
        if (sharpness := self._model.args["hier_invtemp"]) > 0:
            states *= torch.sigmoid(logits[:, :, :1] * sharpness)
        states = self._lstms[1](states.to(self._dtype), mirror.flatten()).float()
        logits += nn.functional.linear(states, self._weights[1])
        # The three questions are independent, so the likeliest label combines their likeliest answers.
        token, others = logits[:, :, 0], logits[:, :, 1:]
        ends = token + nn.functional.logsigmoid(others.abs()).sum(dim=2) > 0
        kinds = 1 + ((others > 0) * torch.tensor([1, 2])[: others.shape[2]]).sum(dim=2)
        return (ends * kinds).T.numpy()


class _BothWays:
    """A bidirectional LSTM as two forward ones, which PyTorch runs fused and which may ignore padding."""

    def __init__(self, lstm: nn.LSTM, dtype: torch.dtype) -> None:
        self._directions = [nn.LSTM(lstm.input_size, lstm.hidden_size) for _ in range(2)]
        for direction, weights in zip(self._directions, lstm.all_weights, strict=True):
            direction.load_state_dict(dict(zip(direction.state_dict(), weights, strict=True)))
            direction.to(dtype).eval()

    def __call__(self, x: Tensor, mirror: Tensor) -> Tensor:
        def mirrored(rows: Tensor) -> Tensor:
            return rows.flatten(0, 1).index_select(0, mirror).view(rows.shape)

        forward, backward = self._directions
        return torch.cat([forward(x)[0], mirrored(backward(mirrored(x))[0])], dim=2)


def _batches(lengths: dict[int, int]) -> Iterator[list[int]]:
    """Windows of similar length."""
    order = sorted(lengths, key=lengths.__getitem__, reverse=True)
    start = 0
    while start < len(order):
        end = start + _BATCH_CHARACTERS // max(lengths[order[start]], 64) // 8 * 8
        yield order[start:end]
        start = end


def _keep_addresses_whole(text: str, labels: Integers) -> None:
    """Stanza's pattern for web and mail addresses takes quadratic time, so it sees only likely stretches."""
    end = 0
    while sign := _ADDRESS_SIGN.search(text, end):
        start, end = text.rfind(" ", 0, sign.start()) + 1, (text + " ").find(" ", sign.end())
        for match in MASK_RE.finditer(text, start, min(end, start + _LONGEST_ADDRESS)):
            labels[match.start() : match.end() - 1] = 0
            labels[match.end() - 1] = labels[match.end() - 1] or 1
