"""A query's regular expressions. They see a list of distinct values, never the corpus."""

import re
import time
from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from collocations.queries.cql.letter_pairs import ESCAPE, NAMED_CLASS, SET, candidates
from collocations.queries.cql.syntax import BadQuery, Test
from corpora.base.arrays import Array, Strings, pick, strings_of, to_numpy
from corpora.base.spelling import clean

MOST_SECONDS = 10.0  # of processor time
_QUICK_SECONDS = 0.025  # While a slice of the values takes less, the next is four times as long.

# RE2's own classes know only ASCII. These are lists of Unicode's categories, so that they can be negated.
_CATEGORIES = "Lu Ll Lt Lm Lo M Nd Nl No Pc Pd Ps Pe Pi Pf Po S Z C".split()  # noqa: SIM905
_CLASSES = {
    "lower": "Ll",
    "upper": "Lu Lt",
    "alpha": "L M",
    "digit": "Nd",
    "alnum": "L M N",
    "word": "L M N Pc",
    "punct": "P S",
    "graph": "L M N P S",
    "print": "L M N P S Z",
}
_SHORTHANDS = {"w": "word", "d": "digit"}
_ESCAPE_OR_SET = re.compile(rf"\\.|{SET}", re.DOTALL)
_ESCAPE_OR_CLASS = re.compile(rf"\\.|{NAMED_CLASS}", re.DOTALL)
_CAPITALS = re.compile(r"\\p\{L[ut]\}|\[:upper:\]")
_CASE = re.compile(r"\\[pP]\{\^?L[ult]\}|\[:\^?(?:upper|lower):\]|\(\?-i|\[[^\[\]]*[^\W\d]-[^\W\d]")


class Budget:
    """Work goes in small steps, with a check before each."""

    def __init__(
        self, remedy: str = "Name a word in it, or shorten its gaps and regular expressions."
    ) -> None:
        self._end, self._remedy = time.thread_time() + MOST_SECONDS, remedy

    def check(self) -> None:
        if time.thread_time() >= self._end:
            raise BadQuery(f"This query takes more than {MOST_SECONDS:.0f} seconds. {self._remedy}")


def names_capitals(pattern: str) -> bool:
    return bool(_CAPITALS.search(pattern))


def tells_case(pattern: str) -> bool:
    """Whether it has a capital, a range of letters, or a class of one case."""
    letters = re.sub(ESCAPE, "", pattern)
    return letters != letters.lower() or bool(_CASE.search(pattern))


def matching(test: Test, strings: Strings, budget: Budget, pairs: Array | None = None) -> Array:
    """Which of the strings fit, as a whole. With their `letter_pairs`, only some have to be tried."""
    pattern = re.escape(test.value) if test.literal else _ESCAPE_OR_SET.sub(_in_all_scripts, test.value)
    fits, size = np.zeros(len(strings), bool), 64
    try:
        # On its own first, since "a)|(b" would be well-formed inside the parentheses below.
        pc.match_substring_regex(strings_of(["a"]), pattern)
        rows = np.arange(len(strings)) if pairs is None else candidates(pattern, pairs)
        while len(rows):
            budget.check()
            some, began = pick(strings, rows[:size]), time.thread_time()
            fits[rows[:size]] = to_numpy(
                pc.match_substring_regex(some, f"^(?:{pattern})$", ignore_case=test.ignore_case)
            )
            rows, size = rows[size:], size * (4 if time.thread_time() - began < _QUICK_SECONDS else 1)
    except (pa.ArrowInvalid, UnicodeError) as error:
        cause = str(error).removeprefix("Invalid regular expression: ").partition(":")[0]
        raise BadQuery(
            f"“{clean(test.value)[:60]}” is no regular expression ({cause}). "
            "Put a backslash before a sign that you mean literally."
        ) from None
    return fits


def _in_all_scripts(piece: re.Match[str]) -> str:
    if re.fullmatch(NAMED_CLASS, piece[0]):
        raise BadQuery(f"The class {piece[0][:30]} needs a second pair of brackets: [{piece[0][:30]}].")
    if piece[0].startswith("["):
        return "[" + _ESCAPE_OR_CLASS.sub(lambda part: _members(part) or part[0], piece[0][1:])
    return f"[{members}]" if (members := _members(piece)) else piece[0]


def _members(part: re.Match[str]) -> str:
    """Of a class such as \\w or [:^alpha:], as they stand between brackets. Empty for anything else."""
    if part[0].startswith("\\"):
        negated, name = part[0][1].isupper(), _SHORTHANDS.get(part[0][1].lower(), "")
    else:
        negated, name = bool(part[1]), part[2]
    if name not in _CLASSES:
        return ""
    members: Iterable[str] = _CLASSES[name].split()
    if negated:
        members = [category for category in _CATEGORIES if not category.startswith(tuple(members))]
    return "".join(rf"\p{{{category}}}" for category in members)
