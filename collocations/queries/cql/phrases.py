"""Turns a phrase, as people write it, into a query over the corpus's tokens.

No tokenizer is imitated. A phrase stands for every run of the corpus's own tokens that spells it.
"""

import re
import unicodedata
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import combinations, compress, pairwise, product
from typing import Any

import numpy as np
import pyarrow.compute as pc

from collocations.databases.tables import Tables
from collocations.queries.cql.conditions import MULTIWORD, with_wholes
from collocations.queries.cql.expressions import Budget
from collocations.queries.cql.syntax import (
    ANY_TOKEN,
    MOST_ALTERNATIVES,
    UNBOUNDED,
    All,
    BadQuery,
    Begins,
    Border,
    Condition,
    Either,
    Glued,
    Item,
    Lattice,
    Not,
    OneOf,
    Query,
    Sequence,
    Step,
    Test,
    lattice,
)
from collocations.queries.words.multiword import multiword_tokens
from corpora.base.arrays import pick, to_numpy
from corpora.base.limits import WORD_CHARACTERS
from corpora.store.cache import derived
from corpora.store.vocabulary import UNITS, Unit, folding

# A cleaned text has no control characters, so these can stand for the wildcards.
_LETTERS, _LETTER = "\x01", "\x02"
_WILDCARDS = {_LETTERS: "[^ ]*", _LETTER: "[^ ]"}
# A wildcard may be meant as the sign itself, and keyboards and typesetters disagree on the others.
_ALIKE = {_LETTERS: "*", _LETTER: "?"} | {
    sign: signs for signs in ("'’‘ʼ", '"“”„', "-‐‑", "σς") for sign in signs
}
_BETWEEN_TOKENS = " \u200c\u200d"
# Thai, Lao, Tibetan, Myanmar, Khmer, Japanese and Chinese
_UNSPACED_SCRIPT = re.compile("[\u0e00-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\U00020000-\U0003ffff]")
_SIGN = re.compile(r"\\[*?|\\-]|(?<=\w)--(?=\w)|.")
_LONE_QUESTION_MARK = re.compile(r"(?<![^ |])\?(?![^ |])")
_GROUPED_ALTERNATIVES = re.compile(r"[(\[][^][()|]*\|")  # Cut at the bar, "(a|the)" would find "(a".
_MEANINGS = {"*": (_LETTERS,), "?": (_LETTER,), "--": ("-", "", " ")}
_NO_SPACE = Border(All((Glued(), Begins("word"))))


def phrase_query(tables: Tables, phrase: str, unit: Unit, *, wildcards: bool = True) -> Query:
    """With the unit lemma, each word also stands for the forms of the lemma that it spells."""
    wildcards = wildcards and not _GROUPED_ALTERNATIVES.search(phrase)
    readings, budget = _readings(phrase) if wildcards else [phrase], Budget()
    return Query(tuple(_Phrase(tables, reading, unit).steps(budget) for reading in readings))


def verbatim_query(tables: Tables, text: str) -> Query:
    """Letter for letter, in the same case."""
    return Query((_Phrase(tables, text, "form", verbatim=True).steps(Budget()),))


def glued_query(one: str, other: str) -> Query:
    """Finds something if these two signs stand side by side anywhere."""

    def word(pattern: str) -> Item:
        tests = (Test(attribute, f"(?s){pattern}", literal=False) for attribute in ("word", MULTIWORD))
        return Item(Either(tuple(tests)))

    one, other = re.escape(one), re.escape(other)
    between = Border(Glued()), Item(Test("word", ""), 0, UNBOUNDED)
    ways = (word(f".*{one}{other}.*"),), (word(f".*{one}"), *between, word(f"{other}.*"))
    return Query(tuple((Step(0, 1, items),) for items in ways))


def _readings(phrase: str) -> list[str]:
    """What | and -- stand for, and the phrase as it stands, since a sentence may have those signs too."""
    alternatives: list[list[tuple[str, ...]]] = [[]]
    for sign in _SIGN.findall(_LONE_QUESTION_MARK.sub(r"\\?", phrase)):
        if sign == "|":
            alternatives.append([])
        else:
            alternatives[-1].append(_MEANINGS.get(sign, (sign[-1],)))
    readings = []
    for reading in ("".join(signs).strip() for each in alternatives for signs in product(*each)):
        # Asterisks alone would find every token.
        readings.append(reading if reading.strip(f" {_LETTERS}") else reading.replace(_LETTERS, "*"))
        if len(readings) > MOST_ALTERNATIVES:
            raise BadQuery(f"A search may stand for {MOST_ALTERNATIVES} phrases. Use fewer | and --.")
    covered = len(readings) == 1 and len(readings[0]) == len(phrase)
    return list(dict.fromkeys(filter(None, readings if covered else [*readings, phrase])))


@dataclass(frozen=True)
class _Irregular:
    """Stretches of text that are no spelling of the vocabulary."""

    spellings: list[str]  # sorted, with those of the multiword tokens
    forms: dict[str, list[int]]  # A part of a form has a space on each side where the form goes on.


@derived
def _irregular(tables: Tables) -> _Irregular:
    vocabulary, lexicon, forms = tables.vocabulary, tables.index.tokens.lexicon, defaultdict(list)
    spaced = to_numpy(pc.match_substring(vocabulary.spellings, " "))[vocabulary.spelling_id]
    words = np.flatnonzero(spaced & (vocabulary.frequency[UNITS.index("form")] > 0))
    for word, key in zip(words.tolist(), vocabulary.keys(words), strict=True):
        spaces = [-1, *(at for at, letter in enumerate(key) if letter == " "), len(key)]
        for start, end in combinations(spaces, 2):
            if (part := key[max(start, 0) : end + 1]) != key:
                forms[part].append(word)
    cut_short = np.flatnonzero(
        (to_numpy(pc.utf8_length(lexicon.originals)) > WORD_CHARACTERS)[lexicon.written]
    )
    whole = pick(lexicon.originals, lexicon.written[cut_short]).to_pylist()
    for word, spelling in zip(lexicon.form[cut_short].tolist(), whole, strict=True):
        forms[vocabulary.key(spelling)].append(word)
    return _Irregular(sorted({*forms, *multiword_tokens(tables)}), dict(forms))


def _multiword(spelling: str, *, literal: bool) -> Sequence:
    rest = Item(Not(Begins("word")), 1, UNBOUNDED)
    return Item(Test(MULTIWORD, spelling, literal)), rest, Border(Begins("word"))


def _is_letter(sign: str) -> bool:
    return sign in _WILDCARDS or unicodedata.category(sign)[0] in "LMN"


class _Phrase:
    def __init__(self, tables: Tables, typed: str, unit: Unit, *, verbatim: bool = False) -> None:
        self._tables, self._vocabulary, self._unit = tables, tables.vocabulary, unit
        self._typed, self._text = typed, folding(self._vocabulary.language, self._vocabulary.unified)(typed)
        self._lexicon = tables.index.tokens.lexicon
        self._verbatim, self._alike = verbatim, {} if verbatim else _ALIKE
        text = self._text
        inner = (at for at in range(1, len(text)) if not (_is_letter(text[at - 1]) and _is_letter(text[at])))
        self._word_edges = {0, *inner, len(text)}

    def steps(self, budget: Budget) -> Lattice:
        if verbs := self._pronominal(self._vocabulary.find(self._text)):
            # The verb stands for the whole, as in the sketch. Its pronoun may be anywhere.
            return lattice([Step(0, len(self._text), (Item(OneOf("lemma", verbs)),))], len(self._text))
        wild, steps, reached = self._wildcard_steps(), [], {0}
        for start in range(len(self._text)):
            if start in reached:
                budget.check()
                found = [self._joined(step) for step in (*self._spelled_steps(start), *wild[start])]
                reached.update(step.end for step in found)
                steps += found
        return lattice(steps, len(self._text))

    def _pronominal(self, words: Iterable[int]) -> tuple[int, ...]:
        """Those of the words that are verbs with a pronoun, such as "sich befinden"."""
        lexicon = self._lexicon
        verbs = lexicon.lemma[lexicon.joined[1, lexicon.joined[2] == 0]]
        wanted = self._unit == "lemma" and not self._verbatim
        return tuple(np.intersect1d(verbs, np.fromiter(words, np.int64)).tolist()) if wanted else ()

    def _joined(self, step: Step) -> Step:
        """With what may stand between it and the next."""
        text, end, items = self._text, step.end, step.items
        if end == len(text):
            return step
        if text[end] in _BETWEEN_TOKENS and end + 1 < len(text):
            end += 1
        elif self._verbatim or not self._may_be_spaced(end):
            items += (_NO_SPACE,)
        # Some parsers make a token of a line break.
        if blank := self._words(0) if self._vocabulary.spellings[0].as_py() == "" else ():
            items += (Item(OneOf("form", blank), 0, UNBOUNDED),)
        return Step(step.start, end, items)

    def _may_be_spaced(self, at: int) -> bool:
        """Many corpora have a space after every token, as in "do n't". But "into" is not "in to"."""
        before_apostrophe = self._text[at + 1 : at + 2] in ("'", "’")
        return (
            at in self._word_edges
            or before_apostrophe
            or bool(_UNSPACED_SCRIPT.search(self._text, at - 1, at + 1))
        )

    def _words(self, spelling: int) -> tuple[int, ...]:
        return tuple(range(*self._vocabulary.first_word[spelling : spelling + 2]))

    def _known(self, spellings: Any, read: Callable[[Any], str], text: str) -> Iterator[tuple[int, int]]:
        """The sorted spellings with which `text` begins: how many letters each takes, and its number."""
        prefixes = [("", 0)]
        for length, letter in enumerate(text, 1):
            longer = []
            for (prefix, low), sign in product(prefixes, self._alike.get(letter, letter)):
                at = bisect_left(spellings, prefix + sign, low, key=read)
                if at < len(spellings) and (found := read(spellings[at])).startswith(prefix + sign):
                    longer.append((prefix + sign, at))
                    if len(found) == length:
                        yield length, at
            if not (prefixes := longer):
                return

    def _spelled_steps(self, start: int) -> Iterator[Step]:
        text, words = self._text, defaultdict[int, list[int]](list)
        for length, at in self._known(self._vocabulary.spellings, lambda each: each.as_py(), text[start:]):
            words[start + length] += self._words(at)
        for end, spelled in words.items():
            for items in self._tokens(start, end, spelled):
                yield Step(start, end, items)
        # The phrase may begin or end inside a token that has spaces.
        irregular = _irregular(self._tables)
        for lead in ("", " ") if start == 0 else ("",):
            for length, at in self._known(irregular.spellings, str, f"{lead}{text[start:]} "):
                spelling, end = irregular.spellings[at], start + length - len(lead)
                if spelling not in irregular.forms:
                    yield Step(start, end, _multiword(spelling, literal=True))
                elif end > len(text) or not spelling.endswith(" "):
                    forms = OneOf("form", tuple(irregular.forms[spelling]))
                    yield Step(start, min(end, len(text)), (Item(forms),))

    def _tokens(self, start: int, end: int, words: list[int]) -> Iterator[Sequence]:
        """What these letters find, which spell `words`."""
        vocabulary, lemmas = self._vocabulary, list[int]()
        if self._verbatim and len(self._typed) == len(self._text):
            yield (Item(Test("word", self._typed[start:end])),)
            return
        if self._unit == "lemma" and {start, end} <= self._word_edges:
            lemmas = with_wholes(self._tables, "lemma", np.array(words, np.int64)).tolist()
        if not self._text[start:end].isalpha() and self._pronominal(words):
            lemmas = []  # Verb and pronoun are found one after the other.
        if lemmas and " " in self._text[start:end]:
            # The lemma "give up" belongs to the verb alone, wherever its particle stands.
            if verbs := np.intersect1d(words, vocabulary.particle_verbs[1]).tolist():
                lemmas = []
            if verbs and end - start == len(self._text):
                particle = Test("lemma", vocabulary.keys(np.array(verbs))[0].split()[-1], ignore_case=True)
                yield Item(OneOf("lemma", tuple(verbs))), Item(ANY_TOKEN, 0, UNBOUNDED), Item(particle)
        lemmas = list(
            compress(lemmas, vocabulary.frequency[UNITS.index("lemma")].take(np.array(lemmas, int)))
        )
        spelled = with_wholes(self._tables, "form", np.array(words, np.int64))
        read_as, form = vocabulary.readings_of(spelled)
        forms = np.unique(spelled[form[~np.isin(read_as, lemmas)]]).tolist()
        if tests := [
            OneOf(unit, tuple(ids)) for unit, ids in zip(UNITS, (lemmas, forms), strict=True) if ids
        ]:
            # Where a hyphenated word is several tokens, it is found by its parts.
            uncut = (Border(Begins("spelling")),) * ("-" in self._text[start + 1 : end - 1])
            yield (*uncut, Item(tests[0] if len(tests) == 1 else Either(tuple(tests))))

    def _wildcard_steps(self) -> dict[int, list[Step]]:
        """By their starts. A wildcard's token is a typed word, or a part of it between punctuation."""
        text, steps = self._text, defaultdict[int, list[Step]](list)
        # Whoever types "test.*" does not mean a full stop and any token.
        parts = (part for part in pairwise(sorted(self._word_edges)) if not text.endswith(".", 0, part[0]))
        for start, end in {*(word.span() for word in re.finditer("[^ ]+", text)), *parts}:
            if _WILDCARDS.keys() & set(word := text[start:end]):
                steps[start] += (Step(start, end, items) for items in self._wildcard_tokens(word))
        return steps

    def _wildcard_tokens(self, word: str) -> Iterator[Sequence]:
        pattern = "".join(_WILDCARDS.get(sign) or f"[{re.escape(_ALIKE.get(sign, sign))}]" for sign in word)
        form = Test("lc", pattern, literal=False, ignore_case=True)
        condition: Condition = (
            form if self._unit == "form" else Either((form, replace(form, attribute="lemma")))
        )
        yield (Item(condition if word.strip(_LETTERS) else ANY_TOKEN),)
        if multiword_tokens(self._tables):
            yield _multiword(pattern, literal=False)
