"""What all of these routes share."""

from collections.abc import Iterable, Iterator
from typing import Annotated, Any

from django.http import HttpResponseBase
from ninja import Schema
from pydantic import Field

from collocations.entries.keys import as_json
from collocations.entries.naming import Spelling
from collocations.queries.options import Tag
from collocations.web.streaming import streamed
from corpora.library.corrections import Word

_PIECE_BYTES = 1 << 16

Id = Annotated[int, Field(ge=0, lt=2**63)]


class OfWord(Schema):
    word: Spelling
    pos: Tag = ""


class SeenUnder(Schema):
    of: list[str] = Field(
        [],
        max_length=20,
        description="The words under which you saw it, each as TAG:word. "
        "If an undone correction has since given it to another word, the answer is 404.",
    )

    @property
    def words(self) -> list[Word]:
        return [(word, pos) for pos, _, word in (each.partition(":") for each in self.of)]


def answer_each(values: Iterable[Any]) -> HttpResponseBase:
    """An array, which is never in memory as a whole."""

    def pieces() -> Iterator[bytes]:
        piece = bytearray(b"[")
        for number, value in enumerate(values):
            piece += b"," * bool(number) + as_json(value)
            if len(piece) > _PIECE_BYTES:
                yield bytes(piece)
                piece.clear()
        yield bytes(piece + b"]")

    return streamed(pieces(), "application/json")
