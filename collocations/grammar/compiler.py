"""Turns parsed rules into steps and tests over the ids of one lexicon."""

import re
from collections.abc import Callable, Sequence
from functools import cache, partial

import numpy as np

from collocations.grammar import steps, syntax
from collocations.grammar.block import Block, Labels
from collocations.grammar.rows import Rows, joined
from collocations.grammar.splits import SplitWords, feature_value
from collocations.grammar.walk import Start, Step, Walk, WordTest
from collocations.grammar.word_table import WordTable
from corpora.base.arrays import Array
from corpora.base.tags import UPOS
from corpora.store.tokens import Lexicon
from corpora.store.vocabulary import Vocabulary


class Compiler:
    """Equal parts compile to the same object, which is how rules come to share their work."""

    def __init__(self, lexicon: Lexicon, joins: syntax.Test | None, cased: syntax.Test | None) -> None:
        self._lexicon, self._split_tests = lexicon, (joins, cased)
        self.splits = SplitWords(lexicon)
        self.step: Callable[[syntax.Path], Step] = cache(self._step)
        self.test: Callable[[syntax.Test], WordTest] = cache(self._test)
        self._window = cache(steps.WindowStep)

    def _step(self, path: syntax.Path) -> Step:
        match path:
            case syntax.Edge():
                labels = Labels.of(_matching(path.labels, self._lexicon.deprels))
                split_ids = self._label_splits(path, labels) if path.splits else None
                return steps.EdgeStep(
                    labels, path.to_head, path.side if path.to_head else -path.side, split_ids
                )
            case syntax.Sister():
                return steps.SisterStep(Labels.of(_matching(path.labels, self._lexicon.deprels)), path.side)
            case syntax.Window():
                return self._window(path, ())
            case syntax.SideOfBase():
                return steps.SideStep(path.side)
            case syntax.Split(str(feature)):
                return steps.SplitStep(self.splits.by_feature(feature))
            case syntax.Split(name=str(name)):
                split = self.splits.id(self._lexicon.vocabulary.key(name))
                return steps.SplitStep(lambda block, positions: np.full(len(positions), split))
            case syntax.Split():
                joins, cased = (None if test is None else self.test(test) for test in self._split_tests)
                return steps.SplitStep(partial(self.splits.at, joins, cased))
            case syntax.Chain():
                return steps.ChainStep(self._chain(path.parts))
            case syntax.Either():
                return steps.EitherStep(tuple(map(self.step, path.paths)))
            case syntax.Repeat():
                return steps.RepeatStep(self.step(path.path), path.least, path.most)
        return steps.TestStep(self.test(path))

    def _chain(self, parts: Sequence[syntax.Path]) -> tuple[Step, ...]:
        chain: list[Step] = []
        for part in _separate_tests(parts):
            if chain and isinstance(window := chain[-1], steps.WindowStep) and isinstance(part, syntax.Test):
                chain[-1] = self._window(window.window, (*window.targets, self.test(part)))
            else:
                chain.append(self.step(part))
        return tuple(chain)

    def _label_splits(self, edge: syntax.Edge, labels: Labels) -> Array:
        ids = np.zeros(len(labels.wanted), np.int64)
        for label in labels.ids:
            found = (syntax.name_match(pattern, self._lexicon.deprels[label]) for pattern in edge.labels)
            ids[label] = self.splits.id(next(filter(None, found))[1].replace("_", " ").lower())
        return ids

    def _test(self, test: syntax.Test) -> WordTest:
        match test:
            case syntax.Attribute():
                return self._attribute(test.name, test.values)
            case syntax.Not():
                inner = self.test(test.test)
                return lambda block, positions: ~inner(block, positions)
            case syntax.Has():
                return self._has(test.path)
        tests = tuple(map(self.test, test.tests))
        return partial(_all_of if isinstance(test, syntax.AllOf) else _any_of, tests)

    def _has(self, path: syntax.Path) -> WordTest:
        """A step that leads to at most one word is taken from the words in question, which are few."""
        parts = syntax.chain(path).parts
        if not all(map(_leads_to_one_word, parts)):
            return _reached_by(self.step(syntax.reverse(path)))
        forward = self._chain(parts)

        def has(block: Block, positions: Array) -> Array:
            walk, rows = Walk(block, 0, block.size), Rows(np.arange(len(positions)), positions)
            for step in forward:
                if not len(rows):
                    break
                rows = joined([walk.rows(front) for front in step.follow(walk, rows)])
            passed = np.zeros(len(positions), bool)
            passed[rows.base] = True
            return passed

        return has

    def _attribute(self, name: str, values: tuple[str, ...]) -> WordTest:
        lexicon = self._lexicon
        if name == "tag":
            tags = Labels.of(np.isin(UPOS, values))
            return lambda block, positions: tags.holds(block.upos.take(positions))
        if name == "label":
            labels = Labels.of(_matching(values, lexicon.deprels))
            return lambda block, positions: labels.holds(block.deprel.take(positions))
        if name in ("lemma", "form"):
            column = lexicon.lemma if name == "lemma" else lexicon.form
            return _spelled(lexicon.vocabulary, np.asarray(column), set(values))
        if name == "xpos":
            column, wanted = lexicon.xpos, _matching(values, lexicon.xpos_names)
        else:
            column = lexicon.feats
            wanted = np.array([_has_feature(feats, name, values) for feats in lexicon.feats_names], bool)
        if not wanted.any():
            return lambda block, positions: np.zeros(len(positions), bool)
        return _in_column(np.asarray(column), wanted)


def _leads_to_one_word(part: syntax.Path) -> bool:
    match part:
        case syntax.Edge(to_head=True) | syntax.Window(skips_punctuation=False):
            return True
    return isinstance(part, syntax.Test)


def _separate_tests(parts: Sequence[syntax.Path]) -> list[syntax.Path]:
    """Each test then sees only the words that passed the one before."""
    return [test for part in parts for test in (part.tests if isinstance(part, syntax.AllOf) else (part,))]


def _matching(patterns: tuple[str, ...], names: Sequence[str]) -> Array:
    exact = set(patterns)
    wild = [pattern for pattern in exact if "*" in pattern or "{}" in pattern]
    found = [name in exact or any(syntax.name_match(pattern, name) for pattern in wild) for name in names]
    return np.array(found, bool)


def _spelled(vocabulary: Vocabulary, column: Array, spellings: set[str]) -> WordTest:
    if any("*" in spelling and spelling.strip("*") for spelling in spellings):
        keys = {vocabulary.key(spelling) for spelling in spellings}
        wild = re.compile(
            "|".join(syntax.wildcards(key) for key in keys if "*" in key and key.strip("*")) or "(?!)"
        )
        table = WordTable(vocabulary, lambda key: key in keys or bool(wild.match(key)))
        return lambda block, positions: table.at(column.take(block.entry.take(positions))) > 0
    wanted = np.zeros(len(vocabulary), bool)
    for words in map(vocabulary.find, spellings):
        wanted[words.start : words.stop] = True
    return _in_column(column, wanted)


def _in_column(column: Array, wanted: Array) -> WordTest:
    return lambda block, positions: wanted.take(column.take(block.entry.take(positions)))


def _has_feature(feats: str, name: str, values: tuple[str, ...]) -> bool:
    own = feature_value(feats, name)
    return bool(own) and ("*" in values or any(value in values for value in own.split(",")))


def _all_of(tests: tuple[WordTest, ...], block: Block, positions: Array) -> Array:
    if not tests:
        return np.ones(len(positions), bool)
    passed = tests[0](block, positions)
    for test in tests[1:]:
        if not len(left := passed.nonzero()[0]):
            break
        passed[left] = test(block, positions.take(left))
    return passed


def _any_of(tests: tuple[WordTest, ...], block: Block, positions: Array) -> Array:
    passed = tests[0](block, positions)
    for test in tests[1:]:
        passed |= test(block, positions)
    return passed


def _reached_by(step: Step) -> WordTest:
    """A word has a path if the reversed path leads to it from anywhere: one pass for all words."""

    def reached(block: Block) -> Array:
        walk = Walk(block, 0, block.size, anchored=False)
        mask = np.zeros(block.size, bool)
        for front in walk.follow(step, [Start()]):
            mask[walk.rows(front).current] = True
        return mask

    return lambda block, positions: block.remember(reached, lambda: reached(block)).take(positions)
