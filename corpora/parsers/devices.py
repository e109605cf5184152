"""Where a parser runs: on a GPU that works and that no other process has, or else on the CPU."""

import gc
import logging
import os
import subprocess
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TypeVar

import torch
from filelock import BaseFileLock, FileLock, Timeout

from corpora.parsers.failures import cause_of, lacks_memory
from corpora.parsers.sentences import Annotation, Parser, Token, Words

logger = logging.getLogger(__name__)
T = TypeVar("T")

CPU = "cpu"
_PROBE = [sys.executable, "-P", "-m", "corpora.parsers.gpu_probe"]
_SECONDS_TO_PROBE = 120


def best_device(lock_folder: Path) -> str:
    """A card serves one process, since each would put its own copy of the model there."""
    for number in range(torch.cuda.device_count()):
        device = f"cuda:{number}"
        # The lock is kept even if the card fails, which spares the other processes the trial.
        try:
            _lock(lock_folder / f".gpu-{number}.lock", os.getpid()).acquire(blocking=False)
            fault = fault_of(device)
        except Timeout:  # Another process has it.
            continue
        except OSError as error:
            fault = cause_of(error)
        if not fault:
            return device
        logger.warning("The GPU %s cannot be used (%s). Parsing goes on without it.", device, fault)
    return CPU


@cache
def _lock(path: Path, process: int) -> BaseFileLock:
    """Remembered, so that it is held until the process ends."""
    return FileLock(path, thread_local=False)


def fault_of(device: str) -> str:
    """Empty if the device works. A process of its own tries it, as a broken driver may abort or hang."""
    try:
        probe = subprocess.run(
            [*_PROBE, device], capture_output=True, text=True, errors="replace", timeout=_SECONDS_TO_PROBE
        )
    except subprocess.TimeoutExpired:
        return "it does not answer"
    return (
        (probe.stdout.strip() or f"its trial ended with status {probe.returncode}")
        if probe.returncode
        else ""
    )


class PlacedParser(Parser):
    """Runs a parser on a device. If that is a GPU and fails, the CPU does the same work and all the rest."""

    def __init__(self, load: Callable[[str], Parser], device: str) -> None:
        self._load, self.device = load, device
        self._parser: Parser | None = None
        self.loose_relation = self._run(lambda parser: parser.loose_relation)

    def tokenize(self, paragraphs: Sequence[str]) -> list[list[list[Token]]]:
        return self._run(lambda parser: parser.tokenize(paragraphs))

    def annotate(self, sentences: Sequence[Words]) -> list[list[Annotation]]:
        return self._run(lambda parser: parser.annotate(sentences))

    def _run(self, work: Callable[[Parser], T]) -> T:
        try:
            self._parser = self._parser or self._load(self.device)
            return work(self._parser)
        except Exception as error:
            if self.device == CPU:
                if lacks_memory(error):
                    raise MemoryError(cause_of(error)) from error
                raise
            what = "ran out of memory" if lacks_memory(error) else f"failed ({cause_of(error)})"
            logger.warning("The GPU %s %s. Parsing goes on without it.", self.device, what)
        # Only here has the traceback let go of what lies on the card.
        self._parser, self.device = None, CPU
        gc.collect()
        with suppress(RuntimeError):
            torch.cuda.empty_cache()
        return self._run(work)
