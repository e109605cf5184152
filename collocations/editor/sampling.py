"""Looks at as much of a corpus as fits into a moment, evenly spread, whatever the rules cost."""

import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np

from collocations.grammar import Grammar, Matcher
from collocations.grammar.watch import watched
from corpora.base.arrays import Array, offsets, spans
from corpora.base.errors import UserError
from corpora.store.tokens import Tokens

T = TypeVar("T")

SECONDS = 0.35  # No part is begun that would end later.
LONGEST_SECONDS = 0.6  # A part that is still being matched then is broken off.
TRIAL_SECONDS = 4.0  # The presets need hundredths of that for their first part.
_FIRST_PART, _LARGEST_PART = 4_000, 500_000  # tokens
_RUN = 16  # Sentences are taken in runs, since scattered ones would touch every page of the index.
_GOLDEN = (5**0.5 - 1) / 2
_BATCH_PAIRS = 200_000


@dataclass(frozen=True)
class Part:
    tokens: Tokens
    positions: Array  # of its tokens in the corpus


@dataclass(frozen=True)
class Sample(Generic[T]):
    results: list[T]  # one per part
    tokens: int
    of_tokens: int

    def estimate(self, count: int) -> int:
        return round(count * self.of_tokens / max(self.tokens, 1))


class _OutOfTime(Exception):
    pass


def sample_matcher(rules: Grammar, tokens: Tokens) -> Matcher:
    """Its batches are small, so that no single step takes long."""
    return Matcher(rules, tokens.lexicon, _BATCH_PAIRS)


def sample(
    tokens: Tokens,
    look: Callable[[Part], T],
    most_tokens: int,
    ranges: tuple[Array, Array] | None = None,
    longest_seconds: float | None = None,
) -> Sample[T]:
    """Calls `look` on ever larger parts, up to about `most_tokens` in all. `ranges` limits the sentences."""
    firsts, ends = _runs(*(ranges or (np.array([0]), np.array([tokens.sentence_count]))))
    reached = offsets(tokens.sentence_starts[ends] - tokens.sentence_starts[firsts])
    results: list[T] = []
    done, size, began = 0, _FIRST_PART, time.monotonic()
    longest, worked = longest_seconds or LONGEST_SECONDS, time.thread_time()

    def check() -> None:
        # A busy machine is not the rule's fault.
        if time.monotonic() > began + longest and time.thread_time() - worked > longest / 2:
            raise _OutOfTime

    with suppress(_OutOfTime), watched(check):
        while done < len(firsts) and size > 0:
            end = min(int(reached.searchsorted(reached[done] + size)), len(firsts))
            part_began = time.monotonic()
            sentences = np.sort(spans(firsts[done:end], ends[done:end] - firsts[done:end]))
            results.append(look(Part(tokens.take(sentences), tokens.positions(sentences))))
            now = time.monotonic()
            affordable = (
                (reached[end] - reached[done]) * (began + SECONDS - now) / max(now - part_began, 1e-6)
            )
            size, done = int(min(6 * size, _LARGEST_PART, affordable, most_tokens - reached[end])), end
    if len(firsts) and not done:
        raise UserError(
            "This takes too long even on a few sentences, and a build would be very slow. "
            "Allow fewer repeats, narrow the windows or name the tags."
        )
    return Sample(results, int(reached[done]), int(reached[-1]))


def refuse_ruinous(rules: Grammar, tokens: Tokens) -> None:
    """Tries the rules on a few sentences. If even those take seconds, a build could take days."""
    matcher, begun = sample_matcher(rules, tokens), []

    def look(part: Part) -> None:
        for kind in rules.types:
            begun.append(kind.key)
            deque(matcher.match(part.tokens, [kind.key]), maxlen=0)

    try:
        sample(tokens, look, 0, longest_seconds=TRIAL_SECONDS)
    except UserError as error:
        raise UserError(f"Type {begun[-1]}: {error}") from None


def _runs(firsts: Array, ends: Array) -> tuple[Array, Array]:
    """Cuts ranges of sentences into runs, in an order of which every beginning is spread evenly."""
    counts = -(-(ends - firsts) // _RUN)
    starts = np.repeat(firsts, counts) + _RUN * spans(np.zeros_like(counts), counts)
    order = np.argsort(np.arange(len(starts)) * _GOLDEN % 1)
    return starts[order], np.minimum(starts + _RUN, np.repeat(ends, counts))[order]
