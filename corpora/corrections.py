"""The corrections of a corpus, as one mapping of words.

What people have decided is stored under the words as they were then, and read through this mapping.
So it follows a correction, and follows back when the correction is undone.
"""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

import orjson

from corpora import sql
from corpora.models import Corpus

Word = tuple[str, str]  # a lower-case spelling and a tag

_LISTED = """
    SELECT json_agg(ARRAY[word, pos, to_word, to_pos] ORDER BY id)::text
    FROM corpora_correction WHERE corpus_id = %s
"""


class Corrected:
    """Call it with a word to get the corrected word. Corrections chain, so the result is final."""

    def __init__(self, steps: Iterable[tuple[Word, Word]] = ()) -> None:
        self.mapping: dict[Word, Word] = {}
        self._sources: defaultdict[Word, list[Word]] = defaultdict(list)
        for wrong, right in steps:
            right = self(right)
            if wrong != right and wrong not in self.mapping:  # A step that closes a circle has no effect.
                moved = [wrong, *self._sources.pop(wrong, [])]
                self.mapping |= dict.fromkeys(moved, right)
                self._sources[right] += moved

    def __call__(self, word: Word) -> Word:
        return self.mapping.get(word, word)

    def aliases(self, word: Word) -> list[Word]:
        """The corrected word, and all that are corrected to it."""
        return [self(word), *self._sources.get(self(word), [])]


def corrected(corpus: Corpus) -> Corrected:
    return _parsed(sql.execute(_LISTED, [corpus.pk], prepare=True)[0][0] or "[]")


@lru_cache(32)
def _parsed(listed: str) -> Corrected:
    return Corrected(((word, pos), (to_word, to_pos)) for word, pos, to_word, to_pos in orjson.loads(listed))
