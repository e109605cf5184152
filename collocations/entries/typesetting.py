"""An entry in the house style, as paragraphs of runs. The page and DOCX only give them their looks."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import icu

from collocations.entries.entry import Collocation, Entry, Sense
from collocations.entries.quotes import Quote, web_address
from collocations.entries.remarks import Reference, Remarked
from collocations.entries.style import Form, Heading, Style, kind_of
from collocations.entries.translations import Translated
from corpora.base.direction import is_right_to_left

ParagraphStyle = Literal["entry", "sense", "divider", "collocations", "note"]
RunStyle = Literal[
    "", "headword", "homograph", "part-of-speech", "sense-number", "indicator", "definition", "heading",
    "group-name", "collocation", "label", "remark", "example", "example-word", "reference", "mark",
    "unchecked", "translation", "example-translation", "language", "source",
]  # fmt: skip


class Run(NamedTuple):
    text: str
    style: RunStyle = ""
    to: Reference | None = None
    language: str = ""  # of a translation


@dataclass(frozen=True)
class Paragraph:
    style: ParagraphStyle
    runs: list[Run]

    @property
    def text(self) -> str:
        return "".join(run.text for run in self.runs)


_SPACE = Run(" ")
_UNCHECKED = [_SPACE, Run("unchecked", "unchecked")]
_DRAFTED_EXAMPLES = 2
_SMALL_WORD = 5  # letters: an article, a preposition or a placeholder
_SPLIT_OFF = re.compile(r" \(\d+\)$")  # "adjectives with ~ (2)" is no name that anyone chose.
_BESIDE_TILDE = re.compile(r"(?<=^~) | (?=~\w*$)")  # A line must not part ~ from its collocate.
_ATTACHED = ",;.:،؛、，；"  # These take no space before them.


def typeset(entry: Entry, style: Style, language: str) -> list[Paragraph]:
    return list(_Setter(entry, style, language).paragraphs())


def _separator(sign: str) -> list[Run]:
    return [_SPACE] * (sign[:1] not in _ATTACHED) + [Run(sign, "mark")] * bool(sign) + [_SPACE]


def _parted(parts: list[list[Run]], sign: str) -> list[Run]:
    return [run for number, part in enumerate(parts) for run in (_separator(sign) if number else []) + part]


def _after_space(text: str, style: RunStyle) -> list[Run]:
    return [_SPACE, Run(text, style)] if text else []


class _Setter:
    def __init__(self, entry: Entry, style: Style, language: str) -> None:
        self._entry, self._style, self._locale = entry, style, icu.Locale(language)
        self._headings = {each.kind: (place, each) for place, each in enumerate(style.headings)}
        word = re.escape(entry.headword)
        # The word itself, or else with an ending: "in sb's ~s".
        self._forms = [re.compile(rf"(?<!\w){word}{end}", re.I) for end in (r"(?!\w)", r"(?=\w{1,3}\b)")]

    def paragraphs(self) -> Iterator[Paragraph]:
        entry = self._entry
        head = [
            Run(entry.headword, "headword"),
            *[Run(str(entry.homograph), "homograph")] * bool(entry.homograph),
        ]
        head += _after_space(self._style.part_of_speech(entry.pos), "part-of-speech")
        yield Paragraph(
            "entry", head + self._labels(entry) + self._translations(entry) + _UNCHECKED * entry.unchecked
        )
        yield from self._note(entry)
        for number, sense in enumerate(entry.senses, 1):
            if sense.id:
                runs = [Run(str(number), "sense-number"), *_after_space(sense.label, "indicator")]
                runs += self._labels(sense) + _after_space(sense.definition, "definition")
                yield Paragraph("sense", runs + self._translations(sense) + self._doubt(sense))
            elif number > 1:
                yield Paragraph("divider", [Run("•", "sense-number")])
            yield from self._collocations(sense)
            yield from self._note(sense)

    def _labels(self, thing: Remarked) -> list[Run]:
        return _after_space(f"({', '.join(thing.labels)})" * bool(thing.labels), "label")

    def _translations(self, thing: Translated, style: RunStyle = "translation") -> list[Run]:
        """Their language is named only in an entry that has several."""
        runs = []
        for language, texts in thing.translations.items():
            name = [Run(f"{language.upper()}\u00a0", "language")] * self._is_multilingual
            parts = [[Run(text, style, language=language)] for text in texts]
            runs += self._marked(self._style.translation, name + _parted(parts, "/"))
        return runs

    def _doubt(self, thing: Translated) -> list[Run]:
        return _UNCHECKED * (thing.translations_unchecked and not self._is_draft)

    @cached_property
    def _is_multilingual(self) -> bool:
        return len(self._entry.languages) > 1

    def _references(self, thing: Remarked) -> list[Run]:
        targets = [[Run(each.headword, "reference", each)] for each in thing.see]
        sign = (
            self._style.see.replace("→", "←") if is_right_to_left(self._entry.headword) else self._style.see
        )
        return self._marked(sign, _parted(targets, self._style.within)) if targets else []

    def _marked(self, sign: str, runs: list[Run]) -> list[Run]:
        return [_SPACE, *[Run(f"{sign}\u00a0", "mark")] * bool(sign), *runs]

    def _note(self, thing: Remarked) -> Iterator[Paragraph]:
        if runs := _after_space(thing.note, "remark") + self._references(thing):
            yield Paragraph("note", runs[1:])

    def _heading(self, each: Collocation) -> tuple[int, str, Form]:
        place, heading = self._headings.get(kind_of(each.key)) or (len(self._headings), Heading(kind=""))
        text = heading.text.replace("{}", each.key.preposition) or each.heading
        filled = text.replace("~", self._entry.headword)
        in_capitals = heading.text.isupper()
        return (
            place,
            str(icu.UnicodeString(filled).toUpper(self._locale)) if in_capitals else filled,
            heading.form,
        )

    def _collocations(self, sense: Sense) -> Iterator[Paragraph]:
        """A paragraph for each heading. Within it, the groups and their members keep the entry's order."""
        places: dict[str, int] = {}
        headed: dict[str, dict[str, list[tuple[Collocation, Form]]]] = {}
        for group in sense.groups:
            for each in group.collocations:
                place, heading, form = self._heading(each)
                places[heading] = min(place, places.get(heading, place))
                headed.setdefault(heading, {}).setdefault(group.label, []).append((each, form))
        for heading in sorted(headed, key=places.__getitem__):
            groups = [self._group(label, members) for label, members in headed[heading].items()]
            yield Paragraph(
                "collocations", [Run(heading, "heading"), _SPACE, *_parted(groups, self._style.between)]
            )

    def _group(self, label: str, members: list[tuple[Collocation, Form]]) -> list[Run]:
        style = self._style
        named = (
            style.group_names
            and not _SPLIT_OFF.search(label)
            and all(label != each.heading for each, _ in members)
        )
        runs = [Run(f"[{label}]", "group-name"), _SPACE] * named
        # What is a draft all through says so once: the entry, or else the group.
        is_draft = all(each.unchecked for each, _ in members)
        marked = [
            self._collocation(each, form) + _UNCHECKED * (each.unchecked and not is_draft)
            for each, form in members
        ]
        runs += [*reversed(_UNCHECKED)] * (is_draft and not self._is_draft) + _parted(marked, style.within)
        for quote, each in self._examples([each for each, _ in members]):
            words = [Run(text, "example-word" if kind else "example") for text, kind in quote.pieces if text]
            runs += self._marked(style.example, words) + _after_space(web_address(quote.source), "source")
            runs += self._translations(quote, "example-translation")
            runs += _UNCHECKED * (quote.unchecked and not each.unchecked)
        return runs

    def _examples(self, members: list[Collocation]) -> list[tuple[Quote, Collocation]]:
        """A draft has one for every collocation, which would bury them."""
        every = [(quote, each) for each in members for quote in each.examples]
        picked = [pair for pair in every if not pair[0].drafted] or every[:_DRAFTED_EXAMPLES]
        return {"picked": picked, "all": every, "first": picked[:1], "none": []}[self._style.examples]

    def _collocation(self, each: Collocation, form: Form) -> list[Run]:
        runs = [
            Run(_BESIDE_TILDE.sub("\u00a0", self._worded(each, form)), "collocation"),
            *self._labels(each),
            *self._translations(each),
            *self._doubt(each) * (not each.unchecked),
        ]
        return runs + _after_space(f"({each.note})" * bool(each.note), "remark") + self._references(each)

    @cached_property
    def _is_draft(self) -> bool:
        return all(each.unchecked for each in self._entry.collocations)

    def _is_plain(self, each: Collocation) -> bool:
        """Whether its collocate says it all: not so in "best interests" or "mental health issues"."""
        wording = each.wording.casefold()
        own, other = (
            [word[: max(2, len(word) - 2)] for word in words.casefold().split()]
            for words in (self._entry.headword, each.collocate)
        )
        further = (word for word in wording.split() if not any(stem in word for stem in own + other))
        return bool(other) and other[0] in wording and all(len(word) <= _SMALL_WORD for word in further)

    def _worded(self, each: Collocation, form: Form) -> str:
        # A translation is of the whole wording.
        if form == "collocate" and not (each.reworded or each.translations) and self._is_plain(each):
            return each.collocate
        shorter = (pattern.sub("~", each.wording, 1) for pattern in self._forms if form != "full")
        return next((text for text in shorter if text != each.wording), each.wording)
