"""How a language's dictionaries print a collocation. The facts are in shapes.toml."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any

from corpora.base.facts import facts_in, main_code

CASES = ("nominative", "accusative", "dative", "genitive")
NOMINATIVE, ACCUSATIVE, DATIVE, GENITIVE = range(4)
MASCULINE, FEMININE, NEUTER = range(3)

Replacements = list[list[str]]


@dataclass(frozen=True)
class Shapes:
    verb_order: str
    order: str
    conjunctions: str
    negation: str
    reflexive: str
    copula: list[str]
    of: str
    preference: dict[str, float]
    present: list[Replacements]
    spelling: Replacements
    articles: dict[str, list[str]]
    placeholders: dict[str, list[str]]
    passive: str = ""
    reflexive_in_lemma: str = "(?!)"
    infinitive: str = ""
    object_marker: str = ""
    recipient_marker: str = ""
    genitive: str = "{}"
    adjectives_agree: bool = False
    swallowing: list[str] = field(default_factory=list)
    prepositions: dict[str, str] = field(default_factory=dict)
    endings: dict[str, list[str]] = field(default_factory=dict)
    cases: dict[str, str] = field(default_factory=dict)

    @cached_property
    def places(self) -> tuple[dict[str, int], ...]:
        """Each part's place: around any other word, and around a verb."""
        return tuple(
            {part: at for at, part in enumerate(each.split())} for each in (self.order, self.verb_order)
        )

    @cached_property
    def case_after(self) -> dict[str, int]:
        return {word: CASES.index(case) for case, words in self.cases.items() for word in words.split()}

    @cached_property
    def _spelling(self) -> list[tuple[re.Pattern[str], str]]:
        return [(re.compile(pattern), new) for pattern, new in self.spelling]

    def spelled(self, text: str) -> str:
        for pattern, new in self._spelling:
            text = pattern.sub(new, text)
        return text

    def third_person(self, lemma: str, plural: bool) -> str:
        return _first_replaced(self.present[plural], lemma)


def declined(table: list[str], case: int, gender: int, plural: bool) -> str:
    forms = table[case % len(table)].split()
    at = (3 + (gender == FEMININE) if plural else gender) if len(forms) > 2 else plural % len(forms)
    return forms[at].strip("-").replace("_", " ")


def _tables() -> dict[str, Any]:
    return facts_in(__package__, "shapes.toml")


def has_verb_last(language: str) -> bool:
    return language in _tables()["verb_last"]


def infinitive(lemma: str, language: str) -> str:
    return _first_replaced(_tables()["verb_last"].get(language, []), lemma) or lemma


def _first_replaced(replacements: Iterable[Sequence[str]], word: str) -> str:
    return next((re.sub(old, new, word, count=1) for old, new in replacements if re.search(old, word)), "")


@cache
def shapes_of(language: str) -> Shapes | None:
    own = _tables().get(main_code(language))
    return Shapes(**own) if own else None
