"""Reads the text of one rule, or of one name's definition. docs/rules.md teaches the language."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace

from collocations.grammar import names
from collocations.grammar.scanner import MAX_LENGTH, STEPS, Scanner
from collocations.grammar.syntax import (
    ANY_WORD,
    ANYWHERE,
    MAX_REPEATS,
    AllOf,
    AnyOf,
    Attribute,
    Chain,
    Edge,
    Either,
    Has,
    Move,
    Not,
    Path,
    Repeat,
    Side,
    SideOfBase,
    Sister,
    Split,
    Test,
    Window,
    chain,
    parts_of,
    split_count,
)

_LABEL = r"(?:[\w*](?:[\w:*.-]|\{\})*+)"
_LABELS = rf"{_LABEL}(?:\s*\|\s*{_LABEL})*+"
EDGE = re.compile(rf"<(?P<up>{_LABELS})|(?P<down>{_LABELS})>")
_SISTER = re.compile(rf"(next|previous):(?P<labels>{_LABELS})")
_FEATURE_SPLIT = re.compile(r"([A-Z]\w*(?:\[\w+\])?)\s*=\s*\{\}")
_NAMED_SPLIT = re.compile(r'\{"\s*([^"\s\0][^"\0]{0,99})"\}')
NAME = re.compile(r"@([^\W\d]\w*(?:-\w+)*)")
_WINDOW = re.compile(r"([+-][0-9]{1,6})?\.\.([+-]?[0-9]{1,6})?|([+-][0-9]{1,6})")
_WINDOW_WORD = re.compile(r"(next|previous|anywhere)\b")
_WINDOWS = {
    "next": Window(1, 1, False),
    "previous": Window(-1, -1, False),
    "anywhere": Window(-ANYWHERE, ANYWHERE),
}
_REPEAT = re.compile(r"[?*]|\+(?![0-9])|\{([0-9]{1,6})(?:,\s*([0-9]{1,6}))?\}")
_REPEATS = {"?": (0, 1), "*": (0, MAX_REPEATS), "+": (1, MAX_REPEATS)}
_TAG = re.compile(r"\*|(?!or\b)\w+")
_ATTRIBUTE = re.compile(r"(\w+(?:\[\w+\])?)\s*(!?=)")
_VALUE = re.compile(r'"([^"]*)"|“([^”]*)”|„([^“”]*)[“”]|([^\s,|\[\]()"“„=]+)')
_ORDER = re.compile(r"(before|after)(\s+base)?\b")
_SPLIT_AND_BACK = (Split(), Edge(("*",), to_head=True))
_OR, _NOT, _HAS = re.compile(r"or\b"), re.compile(r"not\b"), re.compile(r"(has|no)\b")


@dataclass(frozen=True)
class Parsed:
    path: Path
    size: int
    depth: int


class Parser(Scanner):
    def __init__(
        self,
        text: str,
        report: Callable[[int, str], None],
        look_up: Callable[["Parser", str, int], Parsed],
        labels: Collection[str] | None,
        depth: int = 0,
    ) -> None:
        super().__init__(text, report, depth)
        self.look_up, self.labels = look_up, labels
        self.ends_in_step = False

    def definition(self) -> Parsed:
        if len(self.text) > MAX_LENGTH:
            self.fail(f"This is longer than {MAX_LENGTH:,} characters. Divide it.", MAX_LENGTH)
        self._grow(0)
        path = self._either()
        if self._skip() < len(self.text):
            self._unexpected()
        return Parsed(path, self.size, self.deepest - self.outer_depth)

    def rule(self) -> Path:
        start = self._skip()
        if start == len(self.text):
            self.fail("The rule is empty. Write one such as NOUN amod> ADJ.")
        if EDGE.match(self.text, start) or self._window_ahead():
            self.fail("A rule begins with the base. Put a tag first, or * for any word.")
        path = self.definition().path
        if not any(isinstance(part, Move) for part in parts_of(path)):
            self.fail(f"The rule has no step from base to collocate. {STEPS}")
        if self.ends_in_step:
            self.fail("A rule ends with the collocate. Add a tag, or * for any word.")
        if split_count(path) not in ((0, 0), (1, 1)):
            self.fail(
                "Every way through a rule must pass exactly one {…}, or none.", max(self.text.find("{"), 0)
            )
        return path

    def _either(self) -> Path:
        paths = [self._chain()]
        while self._take(_OR):
            paths.append(self._chain())
        if len(paths) == 1:
            return paths[0]
        tests = tuple(path for path in paths if isinstance(path, Test))
        return AnyOf(tests) if len(tests) == len(paths) else Either(tuple(paths))

    def _chain(self) -> Path:
        parts: list[Path] = []
        after_word = False
        while True:
            start, size = self._skip(), self.size
            name = NAME.match(self.text, start)
            if step := self._step():
                parts.append(step)
                after_word, self.ends_in_step = False, True
            elif self._open("("):
                group = self._either()
                self._close(")")
                parts.append(self._repeated(group, size))
                after_word = False
            elif name and not isinstance(self.look_up(self, name[1], start).path, Test):
                parts.append(self._repeated(self._named(name), size))
                after_word = self.ends_in_step = False
            elif self._open("["):
                self._conditions(parts)
                self.ends_in_step = False
            elif split := self._take(_NAMED_SPLIT):
                self._grow(1)
                parts.append(Split(name=split[1]))
            elif name or self.text.startswith("{", start) or _TAG.match(self.text, start):
                if after_word:
                    self.fail(f"A step is missing between two words. {STEPS}")
                self._word(parts)
                after_word, self.ends_in_step = True, False
            elif not parts:
                self._unexpected("A word or a step must come next.")
            else:
                tests = [part for part in parts if isinstance(part, Test)]
                return _all_of(tests) if len(tests) == len(parts) else chain(*parts)

    def _window_ahead(self) -> re.Match[str] | None:
        return _WINDOW.match(self.text, self.at) or _WINDOW_WORD.match(self.text, self.at)

    def _labels(self, step: re.Match[str], group: str) -> tuple[str, ...]:
        found = list(re.compile(_LABEL).finditer(self.text, *step.span(group)))
        self._grow(len(found))
        for label in found:
            self._check(names.label_problem(label[0], self.labels), label.start())
        splitting = {"{}" in label[0] for label in found}
        if True in splitting and (False in splitting or step.re is _SISTER):
            self.fail("{} goes in all labels of an edge, or in none.", step.start())
        return tuple(label[0] for label in found)

    def _step(self) -> Move | None:
        if edge := self._take(EDGE):
            return Edge(self._labels(edge, "up" if edge["up"] else "down"), to_head=bool(edge["up"]))
        if sister := self._take(_SISTER):
            return Sister(self._labels(sister, "labels"), 1 if sister[1] == "next" else -1)
        if not (window := self._window_ahead()):
            return None
        self.at = window.end()
        self._grow(1)
        if window[0] in _WINDOWS:
            return _WINDOWS[window[0]]
        first, last = int(window[3] or window[1] or -ANYWHERE), int(window[3] or window[2] or ANYWHERE)
        if first > last or first == last == 0:
            self.report(window.start(), "This window holds no word. Write its left end first, as in -3..-1.")
        return Window(first, last)

    def _repeated(self, path: Path, size_before: int) -> Path:
        if not (repeat := _REPEAT.match(self.text, self.at)):
            return path
        least, most = _REPEATS.get(repeat[0]) or (int(repeat[1]), int(repeat[2] or repeat[1]))
        if not (least <= most and 1 <= most <= MAX_REPEATS):
            self.fail(f"Write the smaller number first. The larger goes from 1 to {MAX_REPEATS}.")
        self._grow((self.size - size_before) * (most - 1))
        self.at = repeat.end()
        return Repeat(path, least, most)

    def _named(self, name: re.Match[str]) -> Path:
        parsed = self.look_up(self, name[1], name.start())
        self._grow(parsed.size, parsed.depth + 1)
        self.at = name.end()
        return parsed.path

    def _word(self, parts: list[Path]) -> None:
        splits = self._open("{")
        parts.append(self._tags())
        if splits:
            while self._open("["):
                self._conditions(parts)
            self._close("}")
            parts.append(Split())

    def _tags(self) -> Test:
        tags: list[str] = []
        tests: list[Test] = []
        while True:
            if name := NAME.match(self.text, self._skip()):
                named = self._named(name)
                if not isinstance(named, Test):
                    self.fail(
                        f"{name[0]} is a path, not a word. Write has {name[0]} or use or.", name.start()
                    )
                if isinstance(named, Attribute) and named.name == "tag":
                    tags += named.values
                else:
                    tests.append(named)
            elif tag := self._take(_TAG):
                self._check(names.tag_problem(tag[0]), tag.start())
                self._grow(1)
                tags.append(tag[0])
            else:
                self._unexpected("A tag such as NOUN must come next.")
            if not self._sign("|"):
                break
        if "*" in tags:
            return ANY_WORD
        if tags:
            tests.insert(0, Attribute("tag", tuple(tags)))
        return tests[0] if len(tests) == 1 else AnyOf(tuple(tests))

    def _conditions(self, parts: list[Path]) -> None:
        """Up to the closing bracket. Word order and splits are no tests, so they go on the path itself."""
        while True:
            start = self._skip()
            if order := self._take(_ORDER):
                side: Side = -1 if order[1] == "before" else 1
                self._grow(1)
                if order[2]:
                    parts.append(SideOfBase(side))
                else:
                    self._order_last_edge(parts, side, start)
            elif feature := self._take(_FEATURE_SPLIT):
                self._grow(1)
                parts += [Attribute(feature[1], ("*",)), Split(feature[1])]
            else:
                test = self._any_of(may_split=True)
                parts.append(
                    self._detour(test.path, start) if _splits(test) and isinstance(test, Has) else test
                )
            if not self._sign(","):
                return self._close("]")

    def _order_last_edge(self, parts: list[Path], side: Side, at: int) -> None:
        steps = [index for index, part in enumerate(parts) if not _stays(part)]
        if not steps or not isinstance(edge := parts[steps[-1]], Edge) or edge.side:
            self.fail("before and after go once on a word that an edge leads to: NOUN amod> ADJ[after].", at)
        parts[steps[-1]] = replace(edge, side=side)

    def _detour(self, path: Path, at: int) -> Path:
        """`has case> {ADP}` goes down to the preposition and comes back."""
        first, *rest = chain(path).parts
        if isinstance(first, Edge) and not first.to_head and not first.splits and Split() in rest:
            word, beyond = rest[: rest.index(Split())], Chain(tuple(rest[rest.index(Split()) + 1 :]))
            if all(isinstance(test, Test) for test in word) and split_count(beyond) == (0, 0):
                further = [Has(beyond)] if beyond.parts else []
                return chain(first, *word, *further, *_SPLIT_AND_BACK)
        return self.fail("In a condition, only the word's own dependent can split: [has case> {ADP}].", at)

    def _any_of(self, may_split: bool = False) -> Test:
        start, tests = self._skip(), [self._condition()]
        while self._take(_OR):
            tests.append(self._condition())
        if not (may_split and len(tests) == 1):
            self._refuse_splits(tests, start)
        return tests[0] if len(tests) == 1 else AnyOf(tuple(tests))

    def _refuse_splits(self, tests: list[Test], at: int) -> None:
        if any(map(_splits, tests)):
            self.fail("{…} cannot stand under no, not, or, or inner brackets.", at)

    def _condition(self) -> Test:
        start = self._skip()
        if attribute := self._take(_ATTRIBUTE):
            test = self._attribute(attribute[1], start)
            return Not(test) if attribute[2] == "!=" else test
        if word := self._take(_NOT) or self._take(_HAS):
            self._descend()
            inner = self._condition() if word[0] == "not" else Has(self._chain())
            self.depth -= 1
            if isinstance(inner, Has) and any(isinstance(part, SideOfBase) for part in parts_of(inner.path)):
                self.fail("before base and after base cannot stand under has or no.", start)
            if word[0] == "has":
                return inner
            self._refuse_splits([inner], start)
            return Not(inner)
        if self._take(_ORDER):
            self.fail("before and after stand between commas, not under not, or, or inner brackets.", start)
        if not (self.text.startswith(("[", "@"), start) or _TAG.match(self.text, start)):
            self._unexpected("Conditions look like lemma=make, Case=Dat, has det> or no obj>.")
        if EDGE.match(self.text, start):
            self.fail("Put has or no before this step.")
        tests = [] if self.text.startswith("[", start) else [self._tags()]
        while self._open("["):
            tests.append(self._any_of())
            while self._sign(","):
                tests.append(self._any_of())
            self._close("]")
        return _all_of(tests)

    def _attribute(self, name: str, at: int) -> Attribute:
        self._check(names.attribute_problem(name), at)
        self._grow(1)
        values: list[str] = []
        while not values or self._sign("|"):
            if not (found := self._take(_VALUE)):
                self._unexpected('A value must come next. Put punctuation in quotes: form=",".')
            if found[0] == "{}":
                self.fail("Only a feature can split, alone between commas: [Case={}].", found.start())
            values.append(found[found.lastindex or 0])
            self._check(names.value_problem(name, values[-1], self.labels), found.start())
        return Attribute(name, tuple(values))


def _all_of(tests: list[Test]) -> Test:
    tests = [test for test in tests if test != ANY_WORD]
    return tests[0] if len(tests) == 1 else AllOf(tuple(tests))


def _stays(path: Path) -> bool:
    is_detour = isinstance(path, Chain) and path.parts[-2:] == _SPLIT_AND_BACK
    is_detour = is_detour and sum(isinstance(part, Move) for part in parts_of(path)) == 2
    return is_detour or isinstance(path, Test | Split | SideOfBase)


def _splits(test: Test) -> bool:
    return isinstance(test, Has) and split_count(test.path)[1] > 0
