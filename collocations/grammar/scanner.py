"""A place in the text of a rule, and the limits on how large a rule may grow."""

import re
from collections.abc import Callable
from typing import NoReturn

MAX_LENGTH = 20_000  # characters; long lemma lists fit
MAX_SIZE = 2_000  # steps and tests, with names and repeats written out
MAX_DEPTH = 24

STEPS = "Steps look like amod> (to a dependent), <obj (to the head) or +1..3 (by distance)."
_SPACE = re.compile(r"\s*")


class Abandoned(Exception):
    """The rest of this rule cannot be read. The reason has been reported."""


class Scanner:
    def __init__(self, text: str, report: Callable[[int, str], None], depth: int) -> None:
        self.text, self.report = text, report
        self.at = self.size = 0
        self.depth = self.deepest = self.outer_depth = depth

    def fail(self, message: str, at: int | None = None) -> NoReturn:
        self.report(self.at if at is None else at, message)
        raise Abandoned

    def _unexpected(self, wanted: str = "") -> NoReturn:
        found = self.text[self._skip() :][:12].split()
        if found and (found[0][0] == ">" or found[0] == "<"):
            self.fail(f"This arrow has no label at its side. {STEPS}")
        what = f"“{found[0]}” cannot stand here." if found else "The rule ends too early."
        self.fail(f"{what} {wanted}".strip())

    def _skip(self) -> int:
        self.at = _SPACE.match(self.text, self.at).end()  # type: ignore[union-attr]
        return self.at

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self.text, self._skip()):
            self.at = found.end()
        return found

    def _sign(self, sign: str) -> bool:
        found = self.text.startswith(sign, self._skip())
        self.at += found
        return found

    def _close(self, sign: str) -> None:
        if not self._sign(sign):
            self._unexpected(f"A closing {sign} is missing.")
        self.depth -= 1

    def _open(self, sign: str) -> bool:
        if found := self._sign(sign):
            self._descend()
        return found

    def _descend(self) -> None:
        self.depth += 1
        self._grow(0)

    def _grow(self, size: int, depth: int = 0) -> None:
        self.size += size
        self.deepest = max(self.deepest, self.depth + depth)
        if self.deepest > MAX_DEPTH:
            self.fail(f"Brackets and names are nested more than {MAX_DEPTH} deep. Simplify the rule.")
        if self.size > MAX_SIZE:
            self.fail(
                f"With its names and repeats written out, this has more than {MAX_SIZE:,} parts. "
                "Divide it, or allow fewer repeats, as in (…){0,3}."
            )

    def _check(self, problem: str | None, at: int) -> None:
        if problem:
            self.report(at, problem)
