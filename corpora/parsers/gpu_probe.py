"""A program that fails unless the named device can run a parser's kinds of layer.

PyTorch calls any NVIDIA card available, even one for which it has no kernels.
"""

import sys

import torch

from corpora.parsers.failures import cause_of


def _try_out(device: str) -> None:
    lstm, linear = torch.nn.LSTM(16, 16, bidirectional=True), torch.nn.Linear(32, 8)
    x = torch.randn(4, 2, 16)
    expected, found = (linear.to(on)(lstm.to(on)(x.to(on))[0]).cpu() for on in ("cpu", device))
    if not torch.allclose(found, expected, atol=0.02):
        raise ArithmeticError("its results differ from the CPU's")


if __name__ == "__main__":
    try:
        _try_out(sys.argv[1])
    except Exception as error:
        print(cause_of(error))
        sys.exit(1)
