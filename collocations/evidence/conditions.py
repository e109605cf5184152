"""Decides which tokens meet a query's conditions. Regular expressions see the lexicon, never the corpus."""

import re
import time
from bisect import bisect_left
from dataclasses import dataclass
from functools import reduce

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from collocations.evidence.cql import All, BadQuery, Condition, Either, Not, Test
from corpora.store.arrays import Array, Strings, spans, strings_of, to_numpy
from corpora.store.tokens import Tokens
from corpora.store.vocabulary import UNITS, Unit
from corpora.tagsets import UPOS
from corpora.text import clean

MOST_SECONDS = 10.0  # of processor time
_QUICK_SECONDS = 0.05  # While a slice of the lexicon takes less, the next is twice as long.

# RE2's own \w knows only ASCII.
_LETTERS = r"\pL\pM\pN_"
_ESCAPE_OR_CLASS = re.compile(r"\\.|\[\^?\]?(?:\[:\w+:\]|\\.|[^\]\\])*+\]", re.DOTALL)

Words = list[tuple[Unit, Array]]


class Budget:
    """Work goes in small steps, with a check before each."""

    def __init__(self) -> None:
        self._end = time.thread_time() + MOST_SECONDS

    def check(self) -> None:
        if time.thread_time() >= self._end:
            raise BadQuery(
                f"This query takes more than {MOST_SECONDS:.0f} seconds. "
                "Name a word in it, or shorten its gaps and regular expressions."
            )


@dataclass(frozen=True)
class _Accepted:
    values: Array  # a boolean for each value of an attribute
    by_entry: Array | None  # each entry's value, or None for the dependency label
    words: Words | None = None  # Every token that passes is one of these.


class Conditions:
    def __init__(self, tokens: Tokens, budget: Budget) -> None:
        self._tokens, self._lexicon, self._budget = tokens, tokens.lexicon, budget
        self._accepted: dict[Test, _Accepted] = {}

    def holds(self, condition: Condition, at: Array | slice) -> Array:
        return self._holds(condition, at, self._tokens.entry[at])

    def _holds(self, condition: Condition, at: Array | slice, entries: Array) -> Array:
        if isinstance(condition, Not):
            return ~self._holds(condition.part, at, entries)
        if isinstance(condition, Test):
            self._budget.check()
            test = self._test(condition)
            return test.values.take(
                self._tokens.deprel[at] if test.by_entry is None else test.by_entry.take(entries)
            )
        parts = (self._holds(part, at, entries) for part in condition.parts)
        if isinstance(condition, Either):
            return reduce(np.logical_or, parts)
        return reduce(np.logical_and, parts, np.ones(len(entries), bool))

    def words(self, condition: Condition) -> Words | None:
        """Words among which are all tokens that pass, if the condition names any."""
        if isinstance(condition, Test):
            return self._test(condition).words
        if isinstance(condition, Not):
            self.words(condition.part)  # A bad regular expression is reported even if no token reaches it.
            return None
        parts = [self.words(part) for part in condition.parts]
        named = [words for words in parts if words is not None]
        if isinstance(condition, All):
            return min(named, key=self.frequency, default=None)
        return [each for words in named for each in words] if len(named) == len(parts) else None

    def frequency(self, words: Words | None) -> int:
        if words is None:
            return len(self._tokens)
        frequency = self._lexicon.vocabulary.frequency
        return sum(int(frequency[UNITS.index(unit)][ids].sum()) for unit, ids in words)

    def _test(self, test: Test) -> _Accepted:
        if test not in self._accepted:
            self._budget.check()
            spelled = test.attribute in ("word", "lc", "lemma")
            self._accepted[test] = self._spelled(test) if spelled else self._annotated(test)
        return self._accepted[test]

    def _spelled(self, test: Test) -> _Accepted:
        lexicon, vocabulary = self._lexicon, self._lexicon.vocabulary
        cased = test.attribute == "word" and not test.ignore_case
        if cased and not test.literal:
            values = self._matching(test, lexicon.originals, ignore_case=False)
            return _Accepted(
                values, lexicon.written, [("form", np.unique(lexicon.form[values[lexicon.written]]))]
            )
        if test.literal:
            words = np.array(vocabulary.find(test.value), np.int64)
        else:
            found = np.flatnonzero(self._matching(test, vocabulary.spellings, ignore_case=True))
            first = vocabulary.first_word[found]
            words = spans(first, vocabulary.first_word[found + 1] - first)
        if cased:
            values, value = np.zeros(len(lexicon.originals), bool), clean(test.value)
            at = bisect_left(lexicon.originals, value, key=lambda scalar: scalar.as_py())
            values[at : at + 1] = lexicon.originals[at : at + 1].to_pylist() == [value]
            return _Accepted(values, lexicon.written, [("form", words)])
        unit: Unit = "lemma" if test.attribute == "lemma" else "form"
        values = np.zeros(len(vocabulary), bool)
        values[words] = True
        if unit == "lemma":  # "give" also finds the verb of "give up".
            plain, joined = vocabulary.particle_verbs
            more = np.unique(joined[values[plain] & ~values[joined]])
            values[more], words = True, np.append(words, more)
        return _Accepted(values, lexicon.words(unit), [(unit, words)])

    def _annotated(self, test: Test) -> _Accepted:
        lexicon = self._lexicon

        def among(names: list[str] | tuple[str, ...]) -> Array:
            return self._matching(test, strings_of(names), test.ignore_case)

        if test.attribute == "deprel":
            return _Accepted(among(lexicon.deprels), None)
        if test.attribute == "feats":
            names = strings_of(lexicon.feats_names)
            values, features = among(lexicon.feats_names).copy(), pc.split_pattern(names, "|")
            single = self._matching(test, features.values, test.ignore_case)
            values[to_numpy(pc.list_parent_indices(features))[single]] = True
            return _Accepted(values, lexicon.feats)
        upos, xpos = _Accepted(among(UPOS), lexicon.upos), _Accepted(among(lexicon.xpos_names), lexicon.xpos)
        # Corpus tools disagree on what "pos" and "tag" mean, so each falls back on the other tag set.
        choices = {"upos": [upos], "xpos": [xpos], "pos": [upos, xpos], "tag": [xpos, upos]}[test.attribute]
        return next((each for each in choices if each.values.any()), choices[0])

    def _matching(self, test: Test, strings: Strings, ignore_case: bool) -> Array:
        pattern = (
            re.escape(test.value) if test.literal else _ESCAPE_OR_CLASS.sub(_with_all_letters, test.value)
        )
        parts, first, size = [np.zeros(0, bool)], 0, 64
        try:
            # On its own first, since "a)|(b" would be well-formed inside the parentheses below.
            pc.match_substring_regex(strings_of(["a"]), pattern)
            while first < len(strings):
                self._budget.check()
                some, began = strings[first : first + size], time.thread_time()
                parts.append(
                    to_numpy(pc.match_substring_regex(some, f"^(?:{pattern})$", ignore_case=ignore_case))
                )
                first, size = first + size, size * (2 if time.thread_time() - began < _QUICK_SECONDS else 1)
        except (pa.ArrowInvalid, UnicodeError) as error:
            cause = str(error).removeprefix("Invalid regular expression: ").partition(":")[0]
            raise BadQuery(
                f"“{clean(test.value)[:60]}” is no regular expression ({cause}). "
                "Put a backslash before a sign that you mean literally."
            ) from None
        return np.concatenate(parts)


def _with_all_letters(piece: re.Match[str]) -> str:
    if piece[0].startswith("["):
        return re.sub(r"\\.", lambda escape: _LETTERS if escape[0] == r"\w" else escape[0], piece[0])
    return {r"\w": f"[{_LETTERS}]", r"\W": f"[^{_LETTERS}]"}.get(piece[0], piece[0])
