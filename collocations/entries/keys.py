"""How a candidate is named, by words and types alone."""

from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from functools import partial
from typing import Any, NamedTuple

import orjson

from collocations.queries.longer.chains import Pair
from corpora.library.corrections import Corrected, Word


class Key(NamedTuple):
    """A row of a headword's sketch, in lower case. `role` is that of the headword `word`.

    A longer collocation has its further pairs in `chain`. One that was added by hand may lack type and tag.
    """

    word: str
    pos: str
    type: str
    role: str
    preposition: str
    collocate: str
    collocate_pos: str
    chain: tuple[Pair, ...] = ()

    @classmethod
    def of(cls, fields: Sequence[Any]) -> "Key":
        """From its fields as JSON or the database gives them."""
        *first, chain = fields
        return cls._make([*first, tuple(map(Pair._make, chain))])

    @classmethod
    def of_pairs(cls, headword: Word, pairs: Iterable[Pair]) -> "Key":
        """The same pairs give the same key, in whichever order they were followed."""
        ordered = sorted(set(pairs))
        ordered.remove(first := next(pair for pair in ordered if headword in pair.words))
        base, collocate = first.words
        role, partner = ("base", collocate) if base == headword else ("collocate", base)
        return cls(*headword, first.type, role, first.preposition, *partner, tuple(ordered))

    @property
    def headword(self) -> Word:
        return self.word, self.pos

    @property
    def partner(self) -> Word:
        return self.collocate, self.collocate_pos

    @property
    def pairs(self) -> tuple[Pair, ...]:
        base, collocate = (self.headword, self.partner)[:: 1 if self.role == "base" else -1]
        return Pair(*base, self.type, self.preposition, *collocate), *self.chain

    @property
    def words(self) -> list[Word]:
        return list(dict.fromkeys(word for pair in self.pairs for word in pair.words))

    def corrected(self, correct: Corrected, as_of: datetime | None = None) -> "Key":
        if not (self.chain or correct.mapping):
            return self
        word: Callable[[Word], Word] = partial(correct.as_of, as_of) if as_of else correct
        if self.chain:
            pairs = (pair.with_words(*map(word, pair.words)) for pair in self.pairs)
            return Key.of_pairs(word(self.headword), pairs)
        return Key(*word(self.headword), self.type, self.role, self.preposition, *word(self.partner))


def written_as(shown: str, stored: Word, now: Word) -> str:
    """A corrected word keeps the capital of the one that it replaces."""
    if stored[0] == now[0]:
        return shown
    return now[0].capitalize() if shown[:1].isupper() else now[0]


def as_json(value: Any) -> bytes:
    """Keys become objects that can be sent back to name their candidates."""
    return orjson.dumps(value, default=_plain)


def _plain(value: Key | Pair) -> Any:
    return value._asdict() if isinstance(value, Key) else list(value)
