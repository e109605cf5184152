"""All that a reader can get of an entry. Whatever has no field here stays with the team."""

import zlib
from typing import Any, Self

from pydantic import BaseModel, ConfigDict

from collocations.entries import entry as team
from collocations.entries.decisions import Decision
from collocations.entries.keys import Key
from collocations.entries.quotes import Quote, Span, web_address
from collocations.entries.remarks import Reference, Remarked
from collocations.entries.translations import Translations
from collocations.learners.levels.levels import Levels


class _Part(BaseModel):
    model_config = ConfigDict(defer_build=True)


class _Remarked(_Part):
    labels: list[str] = []
    note: str = ""
    see: list[Reference] = []
    translations: Translations = {}


def _remarks(thing: _Remarked | Remarked) -> dict[str, Any]:
    return {"labels": thing.labels, "note": thing.note, "see": thing.see, "translations": thing.translations}


class Example(_Part):
    text: str
    marks: list[Span]
    headword_mark: int | None = None
    source: str = ""  # only a web page's address, since a text's name may be private
    translations: Translations = {}
    drafted: bool = False
    level: int = 0

    def as_quote(self) -> Quote:
        marked = self.text, self.marks, self.headword_mark
        return Quote(*marked, self.source, drafted=self.drafted, translations=self.translations)


class Collocation(_Remarked):
    key: Key
    collocate: str
    wording: str
    heading: str = ""
    group: str = ""
    reworded: bool = False
    examples: list[Example] = []
    level: int = 0

    def at_level(self, level: int) -> team.Collocation:
        quotes = [each.as_quote() for each in self.examples if each.level <= level]
        worded = self.key, self.collocate, self.wording
        named: dict[str, Any] = {"heading": self.heading, "reworded": self.reworded} | _remarks(self)
        return team.Collocation(None, *worded, None, quotes, Decision(), **named)


class Sense(_Remarked):
    numbered: bool = False
    label: str = ""
    definition: str = ""
    collocations: list[Collocation] = []

    def at_level(self, level: int, hardest: int) -> team.Sense:
        sense = team.Sense(self.numbered or None, self.label, definition=self.definition, **_remarks(self))
        for each in self.collocations:
            if each.level <= hardest:
                sense.add(each.group, each.at_level(level))
        return sense


class Entry(_Remarked):
    headword: str
    word: str
    pos: str
    homograph: int | None = None
    senses: list[Sense] = []
    level: int = 0  # of the headword

    @property
    def collocations(self) -> list[Collocation]:
        return [each for sense in self.senses for each in sense.collocations]

    def at_level(self, level: int) -> team.Entry:
        """For `typeset`. Whoever looks up a hard word gets the collocations that are no harder than it."""
        fitting = (each.at_level(level, max(level, self.level)) for each in self.senses)
        senses = [each for each in fitting if each.id or each.groups]
        return team.Entry(self.headword, self.word, self.pos, self.homograph, senses=senses, **_remarks(self))


class Mention(_Part):
    """A collocation in another word's entry."""

    headword: str
    wording: str
    level: int = 0


class Page(_Part):
    """About one spelling."""

    word: str
    entries: list[Entry] = []
    mentions: list[Mention] = []

    def packed(self) -> bytes:
        return zlib.compress(self.model_dump_json(exclude_defaults=True).encode())

    @classmethod
    def unpacked(cls, packed: bytes | memoryview) -> Self:
        return cls.model_validate_json(zlib.decompress(packed))


class Copier:
    """Copies entries that were read without their drafts."""

    def __init__(self, levels: Levels | None, with_examples: bool) -> None:
        self._levels, self._with_examples = levels, with_examples

    def entry(self, entry: team.Entry) -> Entry:
        named = {"headword": entry.headword, "word": entry.word, "pos": entry.pos} | _remarks(entry)
        level = self._levels.of_word((entry.word, entry.pos)) if self._levels else 0
        return Entry(
            homograph=entry.homograph, senses=list(map(self._sense, entry.senses)), level=level, **named
        )

    def _sense(self, sense: team.Sense) -> Sense:
        own = [self._collocation(each, group.label) for group in sense.groups for each in group.collocations]
        named = {"label": sense.label, "definition": sense.definition} | _remarks(sense)
        return Sense(numbered=bool(sense.id), collocations=own, **named)

    def _collocation(self, each: team.Collocation, group: str) -> Collocation:
        return Collocation(
            key=each.key,
            collocate=each.collocate,
            wording=each.wording,
            heading=each.heading,
            group=group,
            reworded=each.reworded,
            examples=list(map(self._example, each.examples)) if self._with_examples else [],
            level=self._levels.of_collocation(each.key, each.cofreq) if self._levels else 0,
            **_remarks(each),
        )

    def _example(self, quote: Quote) -> Example:
        return Example(
            text=quote.text,
            marks=quote.marks,
            headword_mark=quote.headword_mark,
            source=web_address(quote.source),
            translations=quote.translations,
            drafted=quote.drafted,
            level=self._levels.of_text(quote.text) if self._levels else 0,
        )
