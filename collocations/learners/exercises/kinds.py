"""The kinds of exercise. Each gives a word's fair items, the best first, or none."""

import random
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

import numpy as np

from collocations.counting.blocks import COLUMN, partners
from collocations.counting.pairs import COFREQ
from collocations.learners.exercises.absences import Missing, are_met, likeness, likest, missing_with
from collocations.learners.exercises.gaps import Gap
from collocations.learners.exercises.items import GAP, Example, Item, Kind, Option
from collocations.learners.exercises.material import Collocation, Material
from collocations.queries.words.headword import Headword

OPTIONS = 4
# The plausibility up to which a missing word is wrong: in a sentence, in a bare pair, and with one clue.
_WRONG, _WRONG_ALONE, _UNLIKELY = -3.7, -4.1, -2.0
_WRONG_IN_A_MATCH = -3.0
_MOST_RISK, _DOUBT_OF_A_SYNONYM = -3.2, 0.8
_AS_FREQUENT = 8  # times, or as rare: then a wrong option is like the answer
_LEAST_TYPED = 3  # letters
_SYNONYMS, _CHOSEN_SYNONYMS, _LIKE_THE_COLLOCATE = 2, 5, 6
_EXPECTED_OF_A_SYNONYM, _MERIT_FOR_SYNONYMS = 12, 3.0


class Maker:
    """For one word and kind. `others` are the set's other words."""

    def __init__(self, material: Material, headword: Headword, others: Sequence[Headword], seed: str) -> None:
        self._material, self._tables, self._headword, self._others = (
            material,
            material.tables,
            headword,
            others,
        )
        self._random = random.Random(f"{seed} {headword.key} {headword.pos}")
        self._offered: Counter[int] = Counter()
        own = material.collocations(headword)
        self._own = sorted(own, key=lambda each: -each.aptness - 3 * self._random.random())

    def items(self, kind: Kind) -> Iterator[Item]:
        makers: dict[Kind, Callable[[], Iterator[Item]]] = {
            "choice": lambda: self._gapped(self._choice),
            "type": lambda: self._gapped(self._typed),
            "match": self._matches,
            "odd": self._odd_ones,
            "guess": self._guesses,
            "synonyms": self._synonyms,
        }
        return makers[kind]()

    def _gapped(self, make: Callable[[Collocation, Gap], Item | None]) -> Iterator[Item]:
        """Each collocation has its turn before any comes again with another sentence."""

        def of(collocation: Collocation) -> Iterator[Item | None]:
            return (make(collocation, gap) for gap in self._gaps(collocation, 1 - collocation.column.side))

        return _in_turns([filter(None, of(each)) for each in self._own])

    def _gaps(self, collocation: Collocation, side: int) -> Iterator[Gap]:
        lines = [each.line for each in collocation.sentences if each.tight]
        lines.sort(key=lambda line: -(line.score or 0) * self._random.uniform(0.5, 1))
        return filter(None, (Gap.of(self._tables, line, side) for line in lines))

    def _missing(self, headword: Headword, collocation: Collocation) -> Missing:
        return missing_with(
            self._tables, headword.head, collocation.column.number, collocation.key.collocate_pos
        )

    def _wrong_options(self, collocation: Collocation, plausibility: float) -> list[int]:
        """Those that are like the answer in frequency or in meaning, the surest and most tempting first."""
        tables, answer = self._tables, collocation.partner
        if collocation.key.type == "n-n":  # Any two nouns may make a compound.
            return []
        missing = self._missing(self._headword, collocation).below(plausibility, _MOST_RISK)
        frequency = tables.frequency("lemma")
        apart = abs(np.log(frequency[missing.words] / frequency[answer]))
        alike = np.isin(missing.words, likest(tables, answer))
        doubt = missing.plausibility + _DOUBT_OF_A_SYNONYM * alike
        fits = (alike | (apart <= np.log(_AS_FREQUENT))) & (doubt <= plausibility)
        fits &= self._material.may_be_offered(self._headword, missing.words, answer)
        level = self._material.levels.of_lemmas
        cost = (
            doubt.clip(plausibility - 1)
            + 0.15 * apart
            + 0.2 * (level(missing.words) - level(np.array([answer]))).clip(0)
        )
        cost += [0.5 * self._offered[word] + 0.5 * self._random.random() for word in missing.words.tolist()]
        return missing.words[fits][np.argsort(cost[fits], kind="stable")].tolist()

    def _choice(self, collocation: Collocation, gap: Gap) -> Item | None:
        """Two wrong options will do. A third is offered only if it is beyond doubt."""
        options: dict[str, tuple[int, Option]] = {}
        for plausibility, most in ((_WRONG_ALONE, OPTIONS - 1), (_WRONG, OPTIONS - 2)):
            for word in self._wrong_options(collocation, plausibility):
                if len(options) < most and (option := gap.filled_with(word)):
                    options.setdefault(option.form, (word, option))
        if len(options) < OPTIONS - 2:
            return None
        words, distractors = zip(*options.values(), strict=True)
        self._offered.update(words)
        return _with_gap("choice", self._headword, collocation, gap, list(distractors))

    def _typed(self, collocation: Collocation, gap: Gap) -> Item | None:
        """The hint is long enough to rule out every other word of the corpus that could stand there."""
        vocabulary, form = self._tables.vocabulary, gap.answer.form
        for given in range(1, len(form) - _LEAST_TYPED + 2):
            begun = vocabulary.starting_with(vocabulary.key(form[:given]))
            words = np.arange(begun.start, begun.stop)
            words = words[
                (vocabulary.tag[words] == vocabulary.tag[gap.lemma]) & (vocabulary.frequency[1, words] > 1)
            ]
            rivals = {each for each in vocabulary.keys(words) if len(each) == len(form)} - {
                vocabulary.key(form)
            }
            if not rivals:
                hint = form[:given] + "·" * (len(form) - given)
                return _with_gap("type", self._headword, collocation, gap, [], hint)
        return None

    def _odd_ones(self) -> Iterator[Item]:
        for column in dict.fromkeys(each.column.number for each in self._own):
            own = [each for each in self._own if each.column.number == column]
            own = [each for each in own if each.key.collocate_pos == own[0].key.collocate_pos]
            for first in range(len(own) - OPTIONS + 2):
                fitting = own[first : first + OPTIONS - 1]
                wrong = chain.from_iterable(self._wrong_options(each, _WRONG_ALONE) for each in fitting)
                for odd in islice(wrong, 1):
                    self._offered[odd] += 1
                    yield _without_gap(
                        *("odd", self._headword, fitting, self._option(odd)),
                        distractors=[self._option(each.partner) for each in fitting],
                        sentence=_in_order(fitting[0], GAP, self._headword.word),
                    )

    def _matches(self) -> Iterator[Item]:
        """Each further word is wrong with all the bases before it, so there is only one solution."""
        for first in self._own[:5]:
            pairs = [(self._headword, first)]
            for headword, each in self._rivals(first):
                if all(self._cannot_swap(*earlier, headword, each) for earlier in pairs):
                    pairs.append((headword, each))
                if len(pairs) == OPTIONS:
                    break
            if len(pairs) >= OPTIONS - 1:
                self._random.shuffle(pairs)
                yield _without_gap(
                    *("match", self._headword, [each for _, each in pairs], self._option(first.partner)),
                    clues=[_in_order(each, GAP, base.word) for base, each in pairs],
                    matches=[each.word for _, each in pairs],
                )

    def _rivals(self, first: Collocation) -> Iterator[tuple[Headword, Collocation]]:
        """Pairs in the same column: of the set's other words, and then of words that are wrong here."""
        tables, column = self._tables, first.column.number

        def fitting(headword: Headword, word: int | None = None) -> Iterator[tuple[Headword, Collocation]]:
            own = self._material.collocations(headword)
            return (
                (headword, each)
                for each in own
                if each.column.number == column and word in (None, each.partner)
            )

        for other in self._random.sample(self._others, min(len(self._others), 8)):
            yield from fitting(other)
        for word in self._wrong_options(first, _WRONG_IN_A_MATCH)[:12]:
            cells = tables.cells(word, "lemma", 3)
            cells = cells[cells[:, COLUMN] == tables.facing[column]]
            bases = partners(cells)[np.argsort(~cells[:, COFREQ], kind="stable")[:2]]
            for base in bases[
                self._material.may_be_offered(self._headword, bases, self._headword.head)
            ].tolist():
                yield from fitting(Headword.of_word(tables, base, "lemma"), word)

    def _cannot_swap(self, earlier: Headword, own: Collocation, later: Headword, its: Collocation) -> bool:
        return (
            earlier.word != later.word
            and own.word != its.word
            and self._material.may_be_offered(earlier, np.array([its.partner]), own.partner)[0]
            and its.partner in self._missing(earlier, its).below(_WRONG_IN_A_MATCH).words
            and not are_met(self._tables, later.head, np.array([own.partner]))[0]
        )

    def _guesses(self) -> Iterator[Item]:
        """A wrong option never occurs with three of the four clues, and is unlikely with two."""
        tables, headword = self._tables, self._headword
        clues = list({each.word: each for each in self._own}.values())
        for first in range(len(clues) - OPTIONS + 1):
            own = clues[first : first + OPTIONS]
            shown = [_in_order(each, each.word, GAP) for each in own]
            facing = ((each.partner, int(tables.facing[each.column.number])) for each in own)
            unlikely = [missing_with(tables, *each, headword.pos).below(_UNLIKELY).words for each in facing]
            words, times = np.unique(np.concatenate(unlikely), return_counts=True)
            met = np.sum([are_met(tables, each.partner, words) for each in own], axis=0)
            words = words[
                (times >= 2) & (met <= 1) & self._material.may_be_offered(headword, words, headword.head)
            ]
            words = words[np.argsort(-likeness(tables, headword.head, words), kind="stable")[: OPTIONS - 1]]
            if len(words) == OPTIONS - 1:
                answer, distractors = (
                    Option(headword.word, headword.word),
                    [*map(self._option, words.tolist())],
                )
                yield _without_gap("guess", headword, own, answer, distractors=distractors, clues=shown)

    def _synonyms(self) -> Iterator[Item]:
        """Either word is the answer in turn."""
        headword, material = self._headword, self._material
        if headword.length > 1:
            return
        near = likest(self._tables, headword.head).tolist()
        others = [each for each in self._others if (each.pos, each.length) == (headword.pos, 1)]
        chosen = [
            each.head for each in others if each.head in near[:_CHOSEN_SYNONYMS] or len(self._others) == 1
        ]
        mutual = [
            word for word in near[:_SYNONYMS] if headword.head in likest(self._tables, word)[:_SYNONYMS]
        ]
        offered = [
            word for word in mutual if material.may_be_offered(headword, np.array([word]), headword.head)
        ]
        for word in chosen or offered:
            pair = [headword, Headword.of_word(self._tables, word, "lemma")]
            self._random.shuffle(pair)
            yield from _in_turns([self._told_apart(*pair), self._told_apart(*pair[::-1])])

    def _told_apart(self, headword: Headword, other: Headword) -> Iterator[Item]:
        # Adjectives stand in for each other more freely.
        cells, least = other.cells(), _EXPECTED_OF_A_SYNONYM * (2 if headword.pos == "ADJ" else 1)
        sizes = np.bincount(cells[:, COLUMN], cells[:, COFREQ], len(self._tables.columns))
        for each in self._material.collocations(headword):
            expected = each.cofreq * sizes[each.column.number] / each.column_size
            if min(expected, each.cofreq) < least or each.merit < _MERIT_FOR_SYNONYMS:
                continue
            # "Societal rules" may be missing by chance, where "social rules" is there.
            alike = np.append(likest(self._tables, each.partner)[:_LIKE_THE_COLLOCATE], each.partner)
            if (
                not np.isin(alike, partners(cells[cells[:, COLUMN] == each.column.number])).any()
                and not are_met(self._tables, other.head, alike[-1:])[0]
            ):
                filled = ((gap, gap.filled_with(other.head)) for gap in self._gaps(each, each.column.side))
                items = (
                    _with_gap("synonyms", headword, each, gap, [wrong]) for gap, wrong in filled if wrong
                )
                yield from islice(items, 1)

    def _option(self, lemma: int) -> Option:
        (shown,) = self._tables.vocabulary.shown(np.array([lemma]), "lemma")
        return Option(shown, shown)


def _in_turns(runs: list[Iterator[Item]]) -> Iterator[Item]:
    """Lazily, since most items are never asked for."""
    while runs:
        going = []
        for run in runs:
            for item in islice(run, 1):
                going.append(run)
                yield item
        runs = going


def _in_order(collocation: Collocation, partner: str, headword: str) -> str:
    return f"{partner} + {headword}" if collocation.partner_first else f"{headword} + {partner}"


def _with_gap(
    kind: Kind,
    headword: Headword,
    collocation: Collocation,
    gap: Gap,
    distractors: list[Option],
    hint: str = "",
) -> Item:
    lines = [gap.line, *(each.line for each in collocation.sentences if each.line is not gap.line)]
    named, examples = (kind, headword.word, headword.pos, collocation.key.type), [*map(Example.of, lines[:2])]
    return Item(*named, gap.answer, [collocation.citation], examples, gap.sentence, distractors, hint=hint)


def _without_gap(
    kind: Kind, headword: Headword, collocations: Sequence[Collocation], answer: Option, **parts: Any
) -> Item:
    citations = [each.citation for each in collocations]
    examples = [Example.of(each.sentences[0].line) for each in collocations]
    return Item(
        kind, headword.word, headword.pos, collocations[0].key.type, answer, citations, examples, **parts
    )
