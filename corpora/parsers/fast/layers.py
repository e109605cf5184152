"""Linear and recurrent layers for inference, on flat rows with no padding."""

import platform
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

Integers = NDArray[np.int64]

# oneDNN multiplies by weights that were laid out once, and unlike MKL it is fast on AMD's processors too.
_ONEDNN = torch.backends.mkldnn.is_available() and platform.machine() in ("x86_64", "AMD64")
# Rows are multiplied this many at a time, so that the results stay in the processor's cache.
BLOCK = 256


def best_precision() -> torch.dtype:
    """bfloat16 where the processor multiplies it natively. Elsewhere it would be slower."""
    return torch.bfloat16 if _ONEDNN and torch.cpu._is_avx512_bf16_supported() else torch.float32


def starts_of(lengths: Integers) -> Integers:
    return np.cumsum(lengths) - lengths


def blocks(rows: int) -> Iterator[slice]:
    return (slice(start, min(start + BLOCK, rows)) for start in range(0, rows, BLOCK))


def _rounded(rows: int) -> int:
    """oneDNN compiles a kernel for each number of rows that it meets, so it should meet few."""
    step = 4 if rows <= 16 else 16
    return rows + -rows % step


class Linear:
    def __init__(self, weight: Tensor, bias: Tensor | None, dtype: torch.dtype, relu: bool = False) -> None:
        self.dtype = dtype
        self._relu = relu
        self._bias = None if bias is None else bias.detach().to(dtype).contiguous()
        self._weight = weight.detach().to(dtype).contiguous()
        if _ONEDNN:
            self._weight = torch.ops.mkldnn._reorder_linear_weight(self._weight, BLOCK)

    @classmethod
    def of(cls, layers: Sequence[nn.Linear], dtype: torch.dtype, relu: bool = False) -> "Linear":
        """Layers with the same input as one, their outputs side by side."""
        bias = None if layers[0].bias is None else torch.cat([layer.bias for layer in layers])
        return cls(torch.cat([layer.weight for layer in layers]), bias, dtype, relu)

    def __call__(self, x: Tensor) -> Tensor:
        x = x.to(self.dtype)
        if not _ONEDNN:
            y = nn.functional.linear(x, self._weight, self._bias)
            return y.relu_() if self._relu else y
        rows = len(x)
        if rows > BLOCK:
            return torch.cat([self(x[block]) for block in blocks(rows)])
        if missing := _rounded(rows) - rows:
            x = nn.functional.pad(x, (0, 0, 0, missing))
        activation = "relu" if self._relu else "none"
        return torch.ops.mkldnn._linear_pointwise(x, self._weight, self._bias, activation, [], "")[:rows]


def check_products(dtype: torch.dtype) -> None:
    """`Linear` calls private functions of PyTorch, which any release may drop or change."""
    weight, bias = torch.arange(24 * 8).view(24, 8) % 7 - 3.0, torch.arange(24) % 5 - 2.0
    x = torch.arange(5 * 8).view(5, 8) % 3 - 1.0  # Small whole numbers are exact in any precision.
    expected = nn.functional.linear(x, weight, bias)
    for relu in (False, True):
        if not torch.equal(
            Linear(weight, bias, dtype, relu)(x).float(), expected.relu() if relu else expected
        ):
            raise ArithmeticError("PyTorch's matrix product gives other results")


class Steps:
    """The order in which an LSTM visits sequences that lie end to end.

    It takes the first row of each, then the second, and so on. The longest sequence comes first in
    every step, so those that have ended simply drop off the end of the batch.
    """

    def __init__(self, lengths: Integers) -> None:
        order = np.argsort(-lengths, kind="stable")
        sizes = len(lengths) - np.cumsum(np.bincount(lengths))[:-1]
        step = np.repeat(np.arange(len(sizes)), sizes)
        sequence = order[np.arange(len(step)) - starts_of(sizes)[step]]
        first = starts_of(lengths)[sequence]
        self.sizes: list[int] = sizes.tolist()
        self.forward = torch.from_numpy(first + step)
        self.backward = torch.from_numpy(first + lengths[sequence] - 1 - step)


class LSTM:
    """One direction of a one-layer `nn.LSTM`. With `embedding`, its input is that table's ids."""

    def __init__(
        self,
        lstm: nn.LSTM,
        initial: tuple[Tensor, Tensor],
        dtype: torch.dtype,
        backward: bool = False,
        embedding: nn.Embedding | None = None,
    ) -> None:
        input_weight, state_weight, input_bias, state_bias = lstm.all_weights[backward]
        self.size = lstm.hidden_size
        self._backward = backward
        self._dtype = dtype
        # PyTorch's sigmoid is several times as fast as its tanh, and tanh(x) = 2 sigmoid(2x) - 1.
        # So the candidate's weights are doubled, and so is the cell state throughout.
        scale = torch.tensor([1.0, 1.0, 2.0, 1.0]).repeat_interleave(self.size)
        weight, bias = input_weight * scale[:, None], (input_bias + state_bias) * scale
        if embedding is None:
            self._from_input = Linear(weight, bias, dtype).__call__
        else:
            table = nn.functional.linear(embedding.weight, weight, bias).detach().to(dtype)
            self._from_input = lambda x: table.index_select(0, x)
        self._from_state = Linear(state_weight * scale[:, None], None, dtype)
        self._initial = initial[0].detach().to(dtype), 2 * initial[1].detach()

    def __call__(self, x: Tensor, steps: Steps, wanted: Tensor | None = None) -> Tensor:
        """The hidden state at every row of `x`, or only at the `wanted` rows."""
        order = steps.backward if self._backward else steps.forward
        count = len(x) if wanted is None else len(wanted)
        targets = order
        if wanted is not None:
            # All other states go to one spare row.
            targets = torch.full((len(x),), count).index_copy_(0, wanted, torch.arange(count))[order]
        states = torch.empty(count + 1, self.size, dtype=self._dtype)
        hidden, cell = (state.repeat(_rounded(steps.sizes[0]), 1) for state in self._initial)
        projected = torch.empty(0)
        done = used = 0
        for size in steps.sizes:
            # A step with many sequences is done in blocks; steps with few share one projection.
            for block in blocks(size):
                rows = block.stop - block.start
                if used + rows > len(projected):
                    used = 0
                    projected = self._from_input(x.index_select(0, order[done : done + BLOCK // rows * rows]))
                gates = self._from_state(hidden[block.start : block.start + _rounded(rows)])[:rows]
                gates = gates.add_(projected[used : used + rows]).float().sigmoid_()
                enter, keep, candidate, leave = gates.chunk(4, dim=1)
                doubled = cell[block].mul_(keep).addcmul_(enter, candidate, value=4).sub_(enter, alpha=2)
                hidden[block] = torch.sigmoid(doubled).mul_(leave).mul_(2).sub_(leave)
                states.index_copy_(0, targets[done : done + rows], hidden[block])
                done += rows
                used += rows
        return states[:count]


class HighwayLSTM:
    """Stanza's stack of bidirectional LSTMs, each with a gated path around it."""

    def __init__(self, stack: Any, hidden: Tensor, cell: Tensor, dtype: torch.dtype) -> None:
        self._dtype = dtype
        self._layers = []
        for depth, (packed, gate, bypass) in enumerate(
            zip(stack.lstm, stack.gate, stack.highway, strict=True)
        ):
            forward, backward = (
                LSTM(packed.lstm, (hidden[2 * depth + back], cell[2 * depth + back]), dtype, back)
                for back in (False, True)
            )
            weight, bias = (
                torch.cat([gate.weight, 2 * bypass.weight]),
                torch.cat([gate.bias, 2 * bypass.bias]),
            )
            self._layers.append((forward, backward, Linear(weight, bias, dtype)))

    def __call__(self, x: Tensor, steps: Steps) -> Tensor:
        x = x.to(self._dtype)
        for forward, backward, around in self._layers:
            y = torch.cat([forward(x, steps), backward(x, steps)], dim=1)
            for block in blocks(len(x)):
                gate, bypass = around(x[block]).float().sigmoid_().chunk(2, dim=1)
                y[block] = y[block].float().addcmul_(gate, bypass, value=2).sub_(gate)
            x = y
        return x
