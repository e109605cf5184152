"""From what a reader types to the words of a dictionary. `dictionary.js` does the same in the browser."""

import re
import unicodedata
import zlib
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import orjson

from corpora.base.spelling import clean, fold, rival_letters

MOST_FOUND = 8
_SAME = {"ß": "ss", "ı": "i", "ς": "σ", "-": " "}
_ACCENTS = re.compile("[\u0300-\u036f]")
_SHORTEST_STEM, _LONGEST_ENDING, _MOST_PIECES = 3, 4, 8


class Listed(NamedTuple):
    word: str
    is_headword: bool  # or else only a collocate
    keys: list[str]  # its plain spelling, and then those of its forms


def packed(words: list[Listed]) -> bytes:
    return zlib.compress(orjson.dumps(words, default=tuple))


def same_letters(language: str) -> dict[str, str]:
    """What `plain` replaces in lower case."""
    return {
        chr(sign): same.translate(str.maketrans(_SAME)) for sign, same in rival_letters(language).items()
    } | _SAME


def plain(text: str, language: str) -> str:
    """As it is typed in a hurry: no capitals, accents or hyphens."""
    bare = _ACCENTS.sub("", unicodedata.normalize("NFD", fold(clean(text), language)))
    return " ".join(unicodedata.normalize("NFC", bare).translate(str.maketrans(_SAME)).split())


class Index:
    """It gives words as their positions, the best first."""

    def __init__(self, words: bytes | memoryview, language: str) -> None:
        self.words = list(map(Listed._make, orjson.loads(zlib.decompress(words))))
        self._language = language
        self._by_key: defaultdict[str, list[int]] = defaultdict(list)
        for position, each in enumerate(self.words):
            for key in each.keys:
                self._by_key[key].append(position)
        self._keys = list(self._by_key)

    def spelled(self, typed: str) -> list[int]:
        """The word as it was typed, then with other accents, and then those of which it is a form."""
        exact, key = fold(clean(typed), self._language), plain(typed, self._language)
        return _ranked(
            (at, fold(each.word, self._language) != exact, each.keys[0] != key, not each.is_headword)
            for at in self._by_key.get(key, ())
            if (each := self.words[at])
        )

    def guessed(self, typed: str) -> list[int]:
        """Words that begin so or are nearly it, or else the words of a phrase."""
        if not (key := plain(typed, self._language)):
            return []
        found = [*self._begun(key), *self._near(key)]
        if not found and " " in key:
            pieces = key.split()[:_MOST_PIECES]
            best = [at for piece in pieces for at in (self.spelled(piece) or self._near(piece))[:1]]
            found = sorted(best, key=lambda at: not self.words[at].is_headword)
        return list(dict.fromkeys(found))[:MOST_FOUND]

    def _begun(self, key: str) -> list[int]:
        later = f" {key}"
        return _ranked(
            (at, not each.is_headword, len(own))
            for at, each in enumerate(self.words)
            if (own := each.keys[0]).startswith(key) or later in own
        )

    def _near(self, key: str) -> list[int]:
        """With a slip or two, or with an ending that the corpus does not have."""
        from rapidfuzz import process
        from rapidfuzz.distance import OSA

        slips = (len(key) > 2) + (len(key) > 5)
        near = process.extract(key, self._keys, scorer=OSA.distance, score_cutoff=slips, limit=None)
        cut = range(1, min(_LONGEST_ENDING, len(key) - _SHORTEST_STEM) + 1)
        costs = [*((each, cost) for each, cost, _ in near), *((key[:-size], size) for size in cut)]
        return _ranked(
            (at, cost, not self.words[at].is_headword)
            for each, cost in costs
            for at in self._by_key.get(each, ())
        )


def _ranked(found: Iterable[tuple[int, ...]]) -> list[int]:
    """Each is a position and its faults."""
    ordered = sorted(found, key=lambda each: (each[1:], each[0]))
    return list(dict.fromkeys(each[0] for each in ordered))
