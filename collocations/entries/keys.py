"""How a candidate is named, by words and types alone."""

from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from functools import partial
from typing import Any, NamedTuple

import orjson

from corpora.library.corrections import Corrected, Word


class Link(NamedTuple):
    """One pair of a collocation."""

    base: str
    base_pos: str
    type: str
    preposition: str
    collocate: str
    collocate_pos: str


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
    chain: tuple[Link, ...] = ()

    @classmethod
    def of(cls, fields: Sequence[Any]) -> "Key":
        """From its fields as JSON or the database gives them."""
        return cls._make([*fields[:7], tuple(map(Link._make, fields[7]))])

    @classmethod
    def of_links(cls, headword: Word, links: Iterable[Link]) -> "Key":
        """The same pairs give the same key, in whichever order they were followed."""
        ordered = sorted(set(links))
        first = next(link for link in ordered if headword in (link[:2], link[4:]))
        role, other = ("base", first[4:]) if first[:2] == headword else ("collocate", first[:2])
        ordered.remove(first)
        return cls(*headword, first.type, role, first.preposition, *other, tuple(ordered))

    @property
    def headword(self) -> Word:
        return self.word, self.pos

    @property
    def links(self) -> tuple[Link, ...]:
        other = (self.collocate, self.collocate_pos)
        base, collocate = (self.headword, other) if self.role == "base" else (other, self.headword)
        return Link(*base, self.type, self.preposition, *collocate), *self.chain

    @property
    def words(self) -> list[Word]:
        return list(dict.fromkeys(word for link in self.links for word in (link[:2], link[4:])))

    def corrected(self, correct: Corrected, as_of: datetime | None = None) -> "Key":
        if not (self.chain or correct.mapping):
            return self
        word: Callable[[Word], Word] = partial(correct.as_of, as_of) if as_of else correct
        if self.chain:
            links = (
                Link(*word(link[:2]), link.type, link.preposition, *word(link[4:])) for link in self.links
            )
            return Key.of_links(word(self.headword), links)
        return Key(*word(self[:2]), self.type, self.role, self.preposition, *word(self[5:7]))


def as_json(value: Any) -> bytes:
    """Keys become objects that can be sent back to name their candidates."""
    return orjson.dumps(value, default=_plain)


def _plain(value: Key | Link) -> Any:
    return value._asdict() if isinstance(value, Key) else list(value)
