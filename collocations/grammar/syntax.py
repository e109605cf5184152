"""A parsed rule: a path from base to collocate, made of tests on a word and steps to another word."""

import fnmatch
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

MAX_REPEATS = 20
ANYWHERE = 2**31  # the open end of a window
JOINS = "split_joins"  # the name that says which words belong to the word before them
CASED = "split_case"  # the name that says which split words are named with the case that they govern


@dataclass(frozen=True)
class Attribute:
    """The word has one of these values. The name is tag, xpos, label, lemma, form or a feature."""

    name: str
    values: tuple[str, ...]


@dataclass(frozen=True)
class AllOf:
    tests: tuple["Test", ...]


@dataclass(frozen=True)
class AnyOf:
    tests: tuple["Test", ...]


@dataclass(frozen=True)
class Not:
    test: "Test"


@dataclass(frozen=True)
class Has:
    path: "Path"


Test = Attribute | AllOf | AnyOf | Not | Has
ANY_WORD = AllOf(())

Side = Literal[-1, 0, 1]  # before, either side, after


@dataclass(frozen=True)
class Edge:
    labels: tuple[str, ...]
    to_head: bool
    side: Side = 0  # where the word that is reached stands

    @property
    def splits(self) -> bool:
        return any("{}" in label for label in self.labels)


@dataclass(frozen=True)
class Sister:
    """From a word with one of these labels to the nearest such word under the same head."""

    labels: tuple[str, ...]
    side: Side


@dataclass(frozen=True)
class Window:
    first: int
    last: int
    skips_punctuation: bool = True


@dataclass(frozen=True)
class SideOfBase:
    side: Side


@dataclass(frozen=True)
class Split:
    """The current word splits the type; or its value for a feature does; or the rule gives the name."""

    feature: str | None = None
    name: str | None = None


@dataclass(frozen=True)
class Chain:
    parts: tuple["Path", ...]


@dataclass(frozen=True)
class Either:
    paths: tuple["Path", ...]


@dataclass(frozen=True)
class Repeat:
    path: "Path"
    least: int
    most: int


Move = Edge | Sister | Window
Path = Test | Move | SideOfBase | Split | Chain | Either | Repeat


def chain(*paths: Path) -> Chain:
    """Flat, so that rules which begin alike can share their first steps."""
    parts = (part for path in paths for part in (path.parts if isinstance(path, Chain) else (path,)))
    return Chain(tuple(part for part in parts if part != ANY_WORD))


def reverse(path: Path) -> Path:
    match path:
        case Edge():
            return Edge(path.labels, not path.to_head, -path.side)
        case Sister():
            return Sister(path.labels, -path.side)
        case Window():
            return replace(path, first=-path.last, last=-path.first)
        case Chain():
            return Chain(tuple(reverse(part) for part in reversed(path.parts)))
        case Either():
            return Either(tuple(map(reverse, path.paths)))
        case Repeat():
            return replace(path, path=reverse(path.path))
    return path


def parts_of(path: Path) -> Iterator[Path]:
    """The path and all that is on it, without the insides of its tests."""
    yield path
    match path:
        case Chain(inner) | Either(inner):
            for part in inner:
                yield from parts_of(part)
        case Repeat():
            yield from parts_of(path.path)


def split_count(path: Path) -> tuple[int, int]:
    """The fewest and the most splits on a way through the path."""
    match path:
        case Split() | Edge(splits=True):
            return 1, 1
        case Chain():
            counts = [split_count(part) for part in path.parts]
            return sum(least for least, _ in counts), sum(most for _, most in counts)
        case Either():
            counts = [split_count(part) for part in path.paths]
            return min(least for least, _ in counts), max(most for _, most in counts)
        case Repeat():
            least, most = split_count(path.path)
            return least * path.least, most * path.most
    return 0, 0


def wildcards(text: str) -> str:
    """A regular expression in which only `*` is special. It does not backtrack, however many there are."""
    return fnmatch.translate(re.sub(r"[?[]", r"[\g<0>]", text))


@lru_cache(maxsize=4096)
def _pattern(name: str) -> re.Pattern[str]:
    if name.endswith(":*") and name.count("*") == 1:
        return re.compile(re.escape(name[:-2]) + "(?::.*)?")
    if "{}" in name:
        return re.compile(re.escape(name).replace(r"\{\}", "(.+)", 1))
    return re.compile(wildcards(name))


def name_match(pattern: str, name: str) -> re.Match[str] | None:
    """Labels and language-specific tags may hold wildcards. Group 1 is what `{}` stands for."""
    return _pattern(pattern).fullmatch(name)
