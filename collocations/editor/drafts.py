"""A database's settings as the editor holds them: in order, and perhaps with mistakes."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Annotated, Any, Self

import tomli_w
from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    StringConstraints,
    ValidationError,
    field_validator,
    model_validator,
)

from collocations.grammar import (
    Grammar,
    GrammarError,
    GrammarProblem,
    PlainEdge,
    grammar_from_data,
    parse_grammar,
    plain_edge,
)
from collocations.grammar.grammars import MAX_TOML_LENGTH, toml_tables
from collocations.models import Database, EarlierVersion
from corpora.base.errors import UserError
from corpora.base.spelling import clean
from corpora.library.metadata import Where

# The grammar has limits of its own, with better messages. These only bound the work before it is read.
Name = Annotated[str, StringConstraints(max_length=1_000, strip_whitespace=True)]
Source = Annotated[str, StringConstraints(max_length=MAX_TOML_LENGTH)]
_MOST_ITEMS = 1_000


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")


class TypeDraft(Strict):
    """An empty label or heading stands for one that follows from the key."""

    key: Name
    provisional: bool = Field(
        False, exclude=True, description="Saving replaces its key by one that the corpus has not used."
    )
    label: Name = ""
    base_label: Name = ""
    collocate_label: Name = ""
    symmetric: bool = False
    rules: list[Source] = Field(max_length=_MOST_ITEMS)


class DefinitionDraft(Strict):
    name: Name
    text: Source


class Restriction(Strict):
    where: dict[Name, Annotated[list[Name], Field(max_length=_MOST_ITEMS)]] = Field({}, max_length=20)

    @field_validator("where")
    @classmethod
    def _cleaned(cls, where: Where) -> Where:
        cleaned = {clean(key): list(filter(None, map(clean, values))) for key, values in where.items()}
        return {key: values for key, values in cleaned.items() if values}


class _FileTexts(Restriction):
    """The table [texts] of a grammar file."""

    skip_repeats: bool = False


class Draft(Restriction):
    name: Name = ""
    types: list[TypeDraft] = Field([], max_length=_MOST_ITEMS)
    definitions: list[DefinitionDraft] = Field([], max_length=_MOST_ITEMS)
    joined_words: bool = Field(False, description="Hyphenated words and reflexive verbs count as words.")
    skip_repeats: bool = False
    preset: Name = ""  # It is recorded only if the grammar is still that preset's.

    @model_validator(mode="after")
    def _small_enough(self) -> Self:
        texts = [*self.rules(), *(definition.text for definition in self.definitions)]
        if sum(map(len, texts)) > MAX_TOML_LENGTH:
            raise ValueError(f"A grammar can hold at most {MAX_TOML_LENGTH:,} characters")
        return self

    @classmethod
    def of(cls, grammar: Grammar, **settings: Any) -> Self:
        data = grammar.to_data()
        return cls(
            types=[TypeDraft(key=key, **fields) for key, fields in data["types"].items()],
            definitions=[
                DefinitionDraft(name=name, text=text) for name, text in data.get("define", {}).items()
            ],
            joined_words=grammar.joined_words,
            **settings,
        )

    @classmethod
    def stored(cls, database: Database | EarlierVersion) -> Self:
        return cls.of(
            parse_grammar(database.grammar),
            name=database.name if isinstance(database, Database) else database.name.partition("~")[0],
            preset=getattr(database, "preset", ""),
            where=database.where,
            skip_repeats=database.skip_repeats,
        )

    @classmethod
    def of_file(cls, toml: str, labels: Collection[str] | None = None) -> Self:
        data = toml_tables(toml)
        try:
            texts = _FileTexts.model_validate(data.pop("texts", {}))
        except ValidationError:
            raise UserError(
                'The table [texts] takes skip_repeats = true and where = {genre = ["news"]}, '
                "with each value in quotes."
            ) from None
        return cls.of(grammar_from_data(data, labels), **texts.model_dump())

    def as_file(self) -> str:
        texts = self.model_dump(include=set(_FileTexts.model_fields), exclude_defaults=True)
        return tomli_w.dumps(self.grammar(None).to_data() | ({"texts": texts} if texts else {}))

    def rules(self) -> list[str]:
        return [rule for kind in self.types for rule in kind.rules]

    def with_own_keys(self, in_use: set[str]) -> Self:
        """Types with one key share their decisions, so a new type must not get another's by chance."""
        taken, types = in_use | {kind.key for kind in self.types if not kind.provisional}, []
        for kind in self.types:
            if kind.provisional:
                words = re.findall(r"[^\W_]+", (kind.label or " ".join(kind.rules[:1])).lower())
                key = unused("-".join(words)[:40].rstrip("-") or "type", taken)
                kind = kind.model_copy(update={"key": key})
                taken.add(kind.key)
            types.append(kind)
        return self.model_copy(update={"types": types})

    def grammar(self, labels: Collection[str] | None) -> Grammar:
        keys, names = [kind.key for kind in self.types], [each.name for each in self.definitions]
        # A table would keep only the last of two namesakes.
        problems = [GrammarProblem("Two types have this key. Change one.", type=k) for k in _repeated(keys)]
        for name in _repeated(names):
            problems.append(GrammarProblem("This name is defined twice. Change one.", name=name))
        if problems:
            raise GrammarError(problems)
        types = {kind.key: kind.model_dump(exclude={"key"}) for kind in self.types}
        definitions = {each.name: each.text for each in self.definitions}
        return grammar_from_data(
            {"define": definitions, "types": types, "joined_words": self.joined_words}, labels
        )


def unused(wanted: str, taken: Collection[str]) -> str:
    names = (f"{wanted[:70]}-{number}" if number > 1 else wanted for number in range(1, len(taken) + 2))
    return next(name for name in names if name not in taken)


def _repeated(names: list[str]) -> list[str]:
    return [name for name in dict.fromkeys(names) if names.count(name) > 1]


@dataclass(frozen=True)
class Mistake:
    """`type`, `rule` and `definition` index the draft's lists, and `position` the code points of the text."""

    message: str
    type: int | None
    rule: int | None
    definition: int | None
    position: int | None


@dataclass(frozen=True)
class Check:
    mistakes: list[Mistake]
    plain: dict[str, PlainEdge]  # the rules that menus can show
    split: list[str]  # the keys of the types with one column per preposition; known only without mistakes


def check(draft: Draft, labels: Collection[str]) -> Check:
    problems: tuple[GrammarProblem, ...] = ()
    split = []
    try:
        split = [kind.key for kind in draft.grammar(labels).types if kind.split]
    except GrammarError as error:
        problems = error.problems
    types: dict[str | None, int] = {kind.key: at for at, kind in enumerate(draft.types)}
    names: dict[str | None, int] = {each.name: at for at, each in enumerate(draft.definitions)}
    return Check(
        [
            Mistake(each.message, types.get(each.type), each.rule, names.get(each.name), each.position)
            for each in problems
        ],
        {rule: edge for rule in draft.rules() if (edge := plain_edge(rule))},
        split,
    )
