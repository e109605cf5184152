"""What all of these routes share."""

from typing import Annotated

from ninja import Schema
from pydantic import Field

from collocations.entries.naming import Spelling
from collocations.queries.options import Tag
from corpora.library.corrections import Word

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
