"""Whether a hyphen at a line's end is the author's, or only breaks a word."""

import re
from collections import Counter
from functools import cached_property
from itertools import pairwise

from corpora.base.general_words import general_frequencies
from corpora.readers.facts import fact

WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_BROKEN_WORD = re.compile(r"[-\u2010\xad][ \t]*+\r?\n[ \t]*")
# Shares of running words. Word lists are full of fragments and typing errors that are rarer than this.
_LEAST_FOR_A_PART = 1e-6
_LEAST_FOR_A_SHORT_PART = 1e-4
# A compound that is this much rarer than its parts when written as one is seldom written so.
_RARE_BESIDE_PARTS = 0.03


class Hyphens:
    """The text's own spelling decides first, and then that of the language."""

    def __init__(self, sample: str, language: str) -> None:
        self.sample, self.language = sample, language

    def between(self, first: str, second: str) -> str:
        """What stands between the two when they are on one line: nothing, a hyphen, or one and a space."""
        if second[0].isupper() != (first.isupper() and second.isupper()):
            return "-"
        # Nobody breaks a word after its first letter, or between capitals and small letters: e-mail, US-led.
        is_abbreviation = (len(first) == 1 and first.isascii()) or (first[1:].isupper() and second.islower())
        first, second, words = first.casefold(), second.casefold(), self._words
        if words[first + second] or words[f"{first}-{second}"]:
            return "-" if words[f"{first}-{second}"] > words[first + second] else ""
        is_in_compound = "-" in first + second
        is_conjunction = second in fact("after_suspended_hyphen", self.language)
        first, second = first.rpartition("-")[2], second.partition("-")[0]
        if is_conjunction and not is_in_compound:
            return "" if self._frequency(first + second) > _LEAST_FOR_A_PART / 10 else "- "
        if is_abbreviation or self._is_compound(first, second):
            return "-"
        return "-" if (is_in_compound or self._breaks_no_words) and self._rarity(first, second) <= 1 else ""

    def _is_compound(self, first: str, second: str) -> bool:
        if self._words[first + second] or fact("solid_compounds", self.language):
            return False
        if not general_frequencies(self.language):
            return all(len(part) > 3 and self._words[part] for part in (first, second))
        are_words = self._is_word(first) and self._is_word(second)
        return are_words and self._rarity(first, second) <= _RARE_BESIDE_PARTS

    def _rarity(self, first: str, second: str) -> float:
        """How common the two are as one word, beside the rarer of them."""
        return self._frequency(first + second) / (
            min(self._frequency(first), self._frequency(second)) or 1e-9
        )

    def _frequency(self, word: str) -> float:
        return general_frequencies(self.language).get(word, 0)

    def _is_word(self, part: str) -> bool:
        if len(part) > 3 and self._words[part]:
            return True
        return self._frequency(part) >= (_LEAST_FOR_A_PART if len(part) > 3 else _LEAST_FOR_A_SHORT_PART)

    @cached_property
    def _words(self) -> Counter[str]:
        # Halves of broken words must not count as words.
        return Counter(WORD.findall(_BROKEN_WORD.sub("qq", self.sample).casefold().replace("\u2010", "-")))

    @cached_property
    def _breaks_no_words(self) -> bool:
        """Whether lines end only at hyphens that were there anyway, as when an editor wraps them."""
        whole = hyphenated = 0
        for before, after in pairwise(_BROKEN_WORD.split(self.sample.casefold())):
            if (firsts := WORD.findall(before[-40:])) and (second := WORD.match(after)):
                parts = firsts[-1], second[0]
                if "-".join(parts) in self._words or self._is_compound(*parts):
                    hyphenated += 1
                else:
                    whole += bool("".join(parts) in self._words or self._frequency("".join(parts)))
        return hyphenated > max(whole, 1)
