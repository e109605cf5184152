"""An exercise of any kind, as pages, files and programs get it."""

import random
from dataclasses import asdict, dataclass, field
from typing import Any, Literal, get_args

import xxhash

from collocations.entries.quotes import writable
from collocations.learners.speech import gettext as _
from collocations.queries.hits.lines import Line

Kind = Literal["choice", "type", "match", "odd", "guess", "synonyms"]
KINDS: tuple[Kind, ...] = get_args(Kind)
GAP = "___"


@dataclass(frozen=True)
class Option:
    word: str
    form: str


@dataclass(frozen=True)
class Example:
    text: str
    marks: list[tuple[int, int]]  # in code points
    text_id: int

    @classmethod
    def of(cls, line: Line) -> "Example":
        return cls(writable(line.text), line.marks, line.text_id)

    @property
    def pieces(self) -> list[tuple[str, bool]]:
        """Each with whether it is marked."""
        cuts = [0, *(cut for mark in self.marks for cut in mark), len(self.text)]
        return [(self.text[cuts[at] : cuts[at + 1]], at % 2 == 1) for at in range(len(cuts) - 1)]


@dataclass(frozen=True)
class Item:
    """`sentence` and each of `clues` have a gap. In `match`, `matches` has the word for each clue.

    In `odd`, the answer is the word that does not fit, and the distractors are those that do.
    """

    kind: Kind
    word: str
    pos: str
    type: str
    answer: Option
    collocations: list[str]  # what it teaches, as citation forms
    examples: list[Example]  # In an item with a sentence, that comes first.
    sentence: str = ""
    distractors: list[Option] = field(default_factory=list)
    clues: list[str] = field(default_factory=list)
    matches: list[str] = field(default_factory=list)
    hint: str = ""  # the first letters of an answer to be typed, and a dot for each other one

    @property
    def id(self) -> str:
        asked = [self.kind, self.sentence, self.answer.form, *sorted(self.clues)]
        asked += sorted(each.form for each in self.distractors if self.kind == "odd")
        return xxhash.xxh32_hexdigest("\n".join(asked).encode())

    @property
    def options(self) -> list[str]:
        """In an order that gives nothing away, and is the same on the page and in every file."""
        if self.kind == "type":
            return []
        forms = sorted(self.matches or (each.form for each in (self.answer, *self.distractors)))
        shuffle = random.Random(self.id).shuffle
        shuffle(forms)
        while forms == self.matches:
            shuffle(forms)
        return forms

    @property
    def instruction(self) -> str:
        return {
            "choice": _("Choose the word for the gap."),
            "type": _("Type the whole word. Each dot is a letter."),
            "match": _("Match the words. Each is used once."),
            "odd": _("Which word does not fit?"),
            "guess": _("Which word goes with all of these?"),
            "synonyms": _("The two words are alike. Which is usual here?"),
        }[self.kind]

    def repeats(self, other: "Item") -> bool:
        """For the same word. A shared collocation or sentence would give the answer away."""
        if self.kind == other.kind and self.kind in ("match", "odd", "guess"):
            return True
        shared = {*self.collocations} & {*other.collocations}
        return bool(shared) or self.examples[0].text == other.examples[0].text

    def as_json(self) -> dict[str, Any]:
        return asdict(self) | {"id": self.id, "options": self.options, "instruction": self.instruction}

    @classmethod
    def of_json(cls, stored: dict[str, Any]) -> "Item":
        parts: dict[str, Any] = {
            "answer": Option(**stored["answer"]),
            "distractors": [Option(**each) for each in stored["distractors"]],
            "examples": [Example(**each) for each in stored["examples"]],
        }
        return cls(**{name: stored[name] for name in cls.__dataclass_fields__} | parts)
