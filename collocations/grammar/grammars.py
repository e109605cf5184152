"""Grammars: collocation types, their rules, and the names that the rules use."""

import re
import tomllib
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from collocations.grammar.names import unknown
from collocations.grammar.parser import EDGE, NAME, Parsed, Parser
from collocations.grammar.scanner import Abandoned
from collocations.grammar.syntax import CASED, JOINS, Path, SideOfBase, Test, parts_of, split_count
from corpora.base.errors import UserError

MAX_TOML_LENGTH = 500_000
MAX_TYPES = 100
MAX_RULES = 100  # per type
MAX_NAMES = 500
MAX_GRAMMAR_SIZE = 20_000
MAX_HEADING_LENGTH = 200
_MAX_PROBLEMS = 100

_KEY = re.compile(r"[^\W_][\w-]{0,63}")
_NAME = re.compile(r"[^\W\d]\w*(?:-\w+)*")
_SECTIONS = ("define", "types", "joined_words")
_HEADINGS = ("label", "base_label", "collocate_label")
_FIELDS = (*_HEADINGS, "symmetric", "rules")
_TAGS = r"\*|[A-Z]+(?:\s*\|\s*[A-Z]+)*"
_PLAIN = re.compile(rf"\s*(?P<base>{_TAGS})\s+(?:{EDGE.pattern})\s+(?P<collocate>{_TAGS})\s*")
_EXAMPLE = 'Write one as [types.adj-n], followed by rules = ["NOUN amod> ADJ"].'


@dataclass(frozen=True)
class GrammarProblem:
    message: str
    type: str | None = None
    rule: int | None = None  # an index into the type's rules
    name: str | None = None  # the definition, if that is where the problem is
    position: int | None = None  # an index into `source`
    source: str = ""

    def __str__(self) -> str:
        places = [f"Type {self.type}"] if self.type else [f"Name @{self.name}"] if self.name else []
        if self.rule is not None:
            places.append(f"rule {self.rule + 1}")
        if self.position is not None:
            start = max(self.position - 60, 0)
            excerpt = ("…" if start else "") + " ".join(self.source[start : self.position + 40].split())
            places.append(f"character {self.position + 1} of “{excerpt}”")
        return f"{', '.join(places)}: {self.message}" if places else self.message


class GrammarError(UserError):
    def __init__(self, problems: Sequence[GrammarProblem]) -> None:
        super().__init__(tuple(problems))
        self.problems = tuple(problems)

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


@dataclass(frozen=True)
class PlainEdge:
    """A rule that four menus can show. No tags means any tag. `str` gives the rule's text."""

    base_tags: tuple[str, ...]
    labels: tuple[str, ...]
    base_is_head: bool
    collocate_tags: tuple[str, ...]

    def __str__(self) -> str:
        step = ("{}>" if self.base_is_head else "<{}").format("|".join(self.labels) or "*")
        return f"{'|'.join(self.base_tags) or '*'} {step} {'|'.join(self.collocate_tags) or '*'}"


def plain_edge(source: str) -> PlainEdge | None:
    """The four parts of a rule that is one edge between tags, or None for any other rule."""
    found = _PLAIN.fullmatch(source)
    if not found or "{" in source:
        return None

    def listed(text: str) -> tuple[str, ...]:
        return tuple(name.strip() for name in text.split("|"))

    base, collocate = (() if tags == "*" else listed(tags) for tags in (found["base"], found["collocate"]))
    return PlainEdge(base, listed(found["down"] or found["up"]), bool(found["down"]), collocate)


@dataclass(frozen=True)
class Rule:
    source: str
    path: Path = field(repr=False)

    @property
    def plain_edge(self) -> PlainEdge | None:
        return plain_edge(self.source)


@dataclass(frozen=True)
class CollocationType:
    key: str
    label: str
    base_label: str  # the column's heading when the word that was looked up is the base
    collocate_label: str
    symmetric: bool
    split: bool
    rules: tuple[Rule, ...]

    def heading(self, role: str, word: str = "~", split_word: str | None = "…") -> str:
        template = self.base_label if role == "base" else self.collocate_label
        return word.join([piece.replace("{}", split_word or "") for piece in template.split("~")])


@dataclass(frozen=True)
class Grammar:
    types: tuple[CollocationType, ...]
    definitions: Mapping[str, str] = field(default_factory=dict, hash=False)
    joins: Test | None = field(default=None, repr=False)
    cased: Test | None = field(default=None, repr=False)
    joined_words: bool = False  # whether hyphenated words and reflexive verbs are words of their own

    def type(self, key: str) -> CollocationType:
        for candidate in self.types:
            if candidate.key == key:
                return candidate
        raise UserError(unknown("type", key, [known.key for known in self.types]))

    def to_data(self) -> dict[str, Any]:
        """What `grammar_from_data` reads."""
        types: dict[str, dict[str, Any]] = {}
        for type in self.types:
            defaults = _default_headings(type.key, type.label, type.split, type.symmetric)
            fields = {
                name: getattr(type, name) for name in _HEADINGS if getattr(type, name) != defaults[name]
            }
            if type.symmetric:
                fields["symmetric"] = True
            types[type.key] = {**fields, "rules": [rule.source for rule in type.rules]}
        optional = {"joined_words": self.joined_words, "define": dict(self.definitions)}
        return {name: value for name, value in optional.items() if value} | {"types": types}

    def to_toml(self) -> str:
        import tomli_w

        return tomli_w.dumps(self.to_data())


def _default_headings(key: str, label: str, split: bool, symmetric: bool) -> dict[str, str]:
    label += " ({})" if split else ""
    base, collocate = (label, label) if symmetric else (f"{label}, ~ as base", f"{label}, ~ as collocate")
    return {"label": key, "base_label": base, "collocate_label": collocate}


def parse_grammar(toml: str, labels: Collection[str] | None = None) -> Grammar:
    """`labels` are those of the corpus and of its scheme. Without them, any label passes."""
    return grammar_from_data(toml_tables(toml), labels)


def toml_tables(toml: str) -> dict[str, Any]:
    if len(toml) > MAX_TOML_LENGTH:
        raise GrammarError([GrammarProblem(f"A grammar can hold at most {MAX_TOML_LENGTH:,} characters.")])
    try:
        # A grammar that was copied from a web page or an email has no-break spaces.
        return tomllib.loads(toml.removeprefix("\ufeff").replace("\xa0", " "))
    except (ValueError, RecursionError) as error:
        reason = error if isinstance(error, ValueError) else "Brackets are nested too deep"
        hint = ' TOML needs straight quotes (").' if re.search("[“”„‘’]", toml) else ""
        raise GrammarError([GrammarProblem(f"The grammar is not valid TOML. {reason}.{hint}")]) from None


def grammar_from_data(data: Mapping[str, Any], labels: Collection[str] | None = None) -> Grammar:
    """From the tables of a grammar file: {"define": {name: text}, "types": {key: {"rules": [text]}}}."""
    reader = _Reader(labels)
    grammar = reader.grammar(data)
    if reader.problems:
        raise GrammarError(reader.problems)
    return grammar


def used_definitions(definitions: Mapping[str, str], rules: Iterable[str]) -> dict[str, str]:
    used, texts = set[str](), [f"@{JOINS} @{CASED}", *rules]
    while texts:
        new = set(NAME.findall(texts.pop())) - used
        used |= new
        texts += [definitions.get(name, "") for name in new]
    return {name: text for name, text in definitions.items() if name in used}


class _Reader:
    def __init__(self, labels: Collection[str] | None) -> None:
        self.labels = labels
        self.problems: list[GrammarProblem] = []
        self.sources: dict[str, str] = {}
        self.parsed: dict[str, Parsed | None] = {}  # None: it has been reported as faulty
        self.pending: list[str] = []
        self.size = 0

    def report(self, message: str, **place: Any) -> None:
        self.problems.append(GrammarProblem(message, **place))
        if len(self.problems) >= _MAX_PROBLEMS:
            raise GrammarError([*self.problems, GrammarProblem("There may be more. Put these right first.")])

    def table(self, data: Mapping[str, Any], name: str, limit: int) -> Mapping[str, Any]:
        table = data.get(name, {})
        if isinstance(table, Mapping) and len(table) <= limit:
            return table
        self.report(f"[{name}] must be a table with at most {limit} entries.")
        return {}

    def grammar(self, data: Mapping[str, Any]) -> Grammar:
        for section in sorted(data.keys() - set(_SECTIONS)):
            self.report(unknown("section", section, _SECTIONS))
        if not isinstance(joined_words := data.get("joined_words", False), bool):
            self.report("joined_words must be true or false, without quotes.")
        for name, source in self.table(data, "define", MAX_NAMES).items():
            if _NAME.fullmatch(name) and isinstance(source, str):
                self.sources[name] = source
            else:
                self.report(
                    'Write a definition as noun = "NOUN|PROPN", with no @ before the name.', name=name
                )
        for name in self.sources:
            self.define(name, 0)
        joins, cased = self.word(JOINS, "[label=fixed]"), self.word(CASED, "ADP")
        if not data.get("types"):
            self.report(f"The grammar has no types. {_EXAMPLE}")
        types = [self.type(key, fields) for key, fields in self.table(data, "types", MAX_TYPES).items()]
        return Grammar(tuple(filter(None, types)), self.sources, joins, cased, joined_words)

    def word(self, name: str, example: str) -> Test | None:
        path = parsed.path if (parsed := self.parsed.get(name)) else None
        if isinstance(path, Test | None):
            return path
        self.report(f"This must describe one word, such as {example}.", name=name)
        return None

    def parser(self, source: str, depth: int = 0, **place: Any) -> Parser:
        def report(at: int, message: str) -> None:
            self.report(message, position=at, source=source, **place)

        return Parser(source, report, self.look_up, self.labels, depth)

    def define(self, name: str, depth: int) -> Parsed | None:
        if name not in self.parsed:
            self.pending.append(name)
            try:
                self.parsed[name] = self.parser(self.sources[name], depth, name=name).definition()
            except Abandoned:
                self.parsed[name] = None
            self.pending.pop()
        return self.parsed[name]

    def look_up(self, parser: Parser, name: str, at: int) -> Parsed:
        if name not in self.sources:
            parser.fail(unknown("name", f"@{name}", [f"@{known}" for known in self.sources]), at)
        if name in self.pending:
            parser.fail(f"@{name} is defined by itself. To repeat a step, write (…)+.", at)
        if not (parsed := self.define(name, parser.depth + 1)):
            raise Abandoned
        return parsed

    def type(self, key: str, fields: Any) -> CollocationType | None:
        report = partial(self.report, type=key)
        if not _KEY.fullmatch(key):
            report("A key has up to 64 letters, digits, hyphens and underscores, such as adj-n.")
        if not isinstance(fields, Mapping):
            report(f"A type is a table. {_EXAMPLE}")
            return None
        for name in sorted(fields.keys() - set(_FIELDS)):
            report(unknown("field", name, _FIELDS))
        headings = {}
        for name in _HEADINGS:
            text = fields.get(name, "")
            if not isinstance(text, str) or len(text) > MAX_HEADING_LENGTH or "\0" in text:
                report(f"{name} must be text in quotes, of at most {MAX_HEADING_LENGTH} characters.")
            elif text.strip():
                headings[name] = text.strip()
        if not isinstance(symmetric := fields.get("symmetric", False), bool):
            report("symmetric must be true or false, without quotes.")
        sources = fields.get("rules")
        sources = [sources] if isinstance(sources, str) else sources
        if not isinstance(sources, list | tuple) or not 0 < len(sources) <= MAX_RULES:
            report(f'A type needs from 1 to {MAX_RULES} rules, as in rules = ["NOUN amod> ADJ"].')
            return None
        rules = [self.rule(source, symmetric, type=key, rule=index) for index, source in enumerate(sources)]
        splits = {split_count(rule.path)[1] > 0 for rule in rules if rule}
        if len(splits) > 1:
            report("Either all rules of a type split it by a word in {…}, or none.")
        headings = _default_headings(key, headings.get("label", key), any(splits), symmetric) | headings
        return CollocationType(
            key, **headings, symmetric=symmetric, split=any(splits), rules=(*filter(None, rules),)
        )

    def rule(self, source: Any, symmetric: bool, **place: Any) -> Rule | None:
        if not isinstance(source, str):
            self.report("A rule is text in quotes.", **place)
            return None
        parser = self.parser(source, **place)
        try:
            path = parser.rule()
        except Abandoned:
            return None
        self.size += parser.size
        if self.size > MAX_GRAMMAR_SIZE:
            message = f"Written out, the rules have more than {MAX_GRAMMAR_SIZE:,} parts. Divide the grammar."
            raise GrammarError([*self.problems, GrammarProblem(message, **place)])
        if symmetric and any(isinstance(part, SideOfBase) for part in parts_of(path)):
            self.report("In a symmetric type either word is the base. Use before or after alone.", **place)
        return Rule(source, path)
