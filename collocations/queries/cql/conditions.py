"""Decides which tokens meet a query's conditions."""

from bisect import bisect_left
from dataclasses import dataclass, replace
from functools import reduce

import numpy as np
import pyarrow.compute as pc

from collocations.databases.tables import Tables
from collocations.queries.cql.expressions import Budget, matching
from collocations.queries.cql.syntax import All, Begins, Condition, Either, Glued, Not, OneOf, Same, Test
from collocations.queries.words.multiword import multiword_spellings
from corpora.base.arrays import Array, Strings, pick, positions_in, spans, strings_of, to_numpy
from corpora.base.spelling import clean, rival_letters, unify
from corpora.base.tags import UPOS
from corpora.store.cache import derived
from corpora.store.tokens import Lexicon
from corpora.store.vocabulary import UNITS, Unit
from corpora.store.whole_words import cut_off

MULTIWORD = "multiword"  # an attribute of the first word of a multiword token: that token's spelling

Words = list[tuple[Unit, Array]]


@dataclass(frozen=True)
class _Accepted:
    values: Array  # a boolean for each value of an attribute
    by_entry: Array | None  # each entry's value, or None if the attribute is none of the lexicon's
    words: Words | None = None  # Every token that passes is one of these.


def with_wholes(lexicon: Lexicon, unit: Unit, words: Array) -> Array:
    """The lemma "give" also finds the verb of "give up", and "term" the end of "long-term"."""
    # Twice for verbs: stellen, vorstellen, sich vorstellen.
    for plain, joined in [lexicon.vocabulary.particle_verbs] * 2 * (unit == "lemma") + [
        lexicon.hyphenated(unit)
    ]:
        words = np.union1d(words, joined[np.isin(plain, words)])
    return words


@derived
def _rival_spellings(tables: Tables) -> tuple[Array, Strings]:
    """Those of the original spellings that have a rival letter, and how they read without."""
    originals, language = tables.vocabulary.originals, tables.vocabulary.language
    rivals = "".join(map(chr, rival_letters(language)))
    rows = np.flatnonzero(to_numpy(pc.match_substring_regex(originals, f"[{rivals}]")))
    return rows, strings_of(unify(each, language) for each in pick(originals, rows).to_pylist())


class Conditions:
    def __init__(self, tables: Tables, budget: Budget) -> None:
        self._tables, self._index, self._budget = tables, tables.index, budget
        self._tokens, self._lexicon = self._index.tokens, self._index.tokens.lexicon
        self._accepted: dict[Test | OneOf, _Accepted] = {}

    def holds(self, condition: Condition, at: Array) -> Array:
        """A border's condition is also asked about the place after the last token."""
        return self._holds(condition, at, self._tokens.entry.take(at, mode="clip"))

    def _holds(self, condition: Condition, at: Array, entries: Array) -> Array:
        self._budget.check()
        match condition:
            case Not(part):
                return ~self._holds(part, at, entries)
            case Either(parts):
                return reduce(np.logical_or, (self._holds(part, at, entries) for part in parts))
            case All(parts):
                each = (self._holds(part, at, entries) for part in parts)
                return reduce(np.logical_and, each, np.ones(len(entries), bool))
            case Begins(what):
                return self._begins(what, at)
            case Glued():
                return ~(self._index.spaced.take(at - 1, mode="clip") & self._begins("word", at))
            case Same(attributes, distances):
                return np.equal(*map(self._values, attributes, (at + distance for distance in distances)))
        test = self._test(condition)
        if test.by_entry is not None:
            return test.values.take(test.by_entry.take(entries))
        if isinstance(condition, Test) and condition.attribute == MULTIWORD:
            return test.values.take(positions_in(self._index.multiword.start, at))
        return test.values.take(self._tokens.deprel.take(at))

    def _begins(self, what: str, at: Array) -> Array:
        if what == "word":
            return cut_off(self._index, at)[0] == 0
        if what == "spelling":
            return self._lexicon.reach(self._tokens.entry.take(at, mode="clip")) == 0
        sentences = self._tables.sentence_of(at)
        begins = self._tokens.sentence_starts.take(sentences) == at
        if what == "text":
            begins[begins] = positions_in(self._index.text_starts, sentences[begins]) >= 0
        return begins

    def _values(self, attribute: str, at: Array) -> Array:
        """Numbers that are equal where the values are."""
        lexicon, entries = self._lexicon, self._tokens.entry.take(at, mode="clip")
        if attribute == "deprel":
            return self._tokens.deprel.take(at, mode="clip")
        if attribute in ("lc", "lemma", "lemma_lc"):
            words = lexicon.form if attribute == "lc" else lexicon.lemma
            return lexicon.vocabulary.spelling_id.take(words.take(entries))
        own_tags = lexicon.xpos if set(lexicon.xpos_names) - {"", "_"} else lexicon.upos
        columns = {"word": lexicon.written, "xpos": lexicon.xpos, "tag": own_tags, "feats": lexicon.feats}
        return columns.get(attribute, lexicon.upos).take(entries)

    def words(self, condition: Condition) -> Words | None:
        """Words among which are all tokens that pass, if the condition names any."""
        if isinstance(condition, Test | OneOf):
            return self._test(condition).words
        if isinstance(condition, Not):
            self.words(condition.part)  # A bad regular expression is reported even if no token reaches it.
        if not isinstance(condition, All | Either):
            return None
        parts = [self.words(part) for part in condition.parts]
        named = [words for words in parts if words is not None]
        if isinstance(condition, All):
            return min(named, key=self.frequency, default=None)
        return [each for words in named for each in words] if len(named) == len(parts) else None

    def is_known(self, test: Test) -> bool:
        """Whether the corpus has such a word or tag."""
        accepted = self._test(test)
        return bool(accepted.values.any() and self.frequency(accepted.words))

    def frequency(self, words: Words | None) -> int:
        if words is None:
            return len(self._tokens)
        frequency = self._lexicon.vocabulary.frequency
        return sum(int(frequency[UNITS.index(unit)][ids].sum()) for unit, ids in words)

    def _test(self, test: Test | OneOf) -> _Accepted:
        if test not in self._accepted:
            self._budget.check()
            if isinstance(test, OneOf):
                self._accepted[test] = self._one_of(test.unit, np.array(test.words, np.int64))
            elif test.attribute in ("word", "lc", "lemma"):
                self._accepted[test] = (self._in_any_case if test.ignore_case else self._as_written)(test)
            elif test.attribute == MULTIWORD:
                self._accepted[test] = self._multiword(test)
            else:
                # One scheme has "root" and another "ROOT".
                tagged = self._tagged(test)
                fits = tagged.values.any()
                self._accepted[test] = tagged if fits else self._tagged(replace(test, ignore_case=True))
        return self._accepted[test]

    def _one_of(self, unit: Unit, words: Array) -> _Accepted:
        values = np.zeros(len(self._lexicon.vocabulary), bool)
        values[words] = True
        return _Accepted(values, self._lexicon.words(unit), [(unit, words)])

    def _in_any_case(self, test: Test) -> _Accepted:
        vocabulary = self._lexicon.vocabulary
        if test.literal:
            words = np.array(vocabulary.find(test.value), np.int64)
        else:
            found = np.flatnonzero(matching(self._unified(test), vocabulary.spellings, self._budget))
            first = vocabulary.first_word[found]
            words = spans(first, vocabulary.first_word[found + 1] - first)
        unit: Unit = "lemma" if test.attribute == "lemma" else "form"
        return self._one_of(unit, with_wholes(self._lexicon, unit, words))

    def _unified(self, test: Test) -> Test:
        vocabulary = self._lexicon.vocabulary
        return replace(test, value=unify(test.value, vocabulary.language)) if vocabulary.unified else test

    def _as_written(self, test: Test) -> _Accepted:
        """Capitals count, but rival letters do not."""
        lexicon, test = self._lexicon, self._unified(test)
        if test.literal:
            values, value = np.zeros(len(lexicon.originals), bool), clean(test.value)
            at = bisect_left(lexicon.originals, value, key=lambda scalar: scalar.as_py())
            values[at : at + 1] = lexicon.originals[at : at + 1].to_pylist() == [value]
        else:
            values = matching(test, lexicon.originals, self._budget)
        if lexicon.vocabulary.unified:
            rows, unified = _rival_spellings(self._tables)
            values[rows] = matching(test, unified, self._budget)
        if test.attribute == "lemma":
            passing = np.logical_or(*values[lexicon.written_lemma])
            return _Accepted(passing, np.arange(len(passing)), [("lemma", np.unique(lexicon.lemma[passing]))])
        if test.literal:
            return _Accepted(values, lexicon.written, self._in_any_case(test).words)
        return _Accepted(
            values, lexicon.written, [("form", np.unique(lexicon.form[values[lexicon.written]]))]
        )

    def _multiword(self, test: Test) -> _Accepted:
        """Its values are per multiword token, and the last is for all other tokens."""
        multiword = self._index.multiword
        values = matching(test, multiword_spellings(self._tables), self._budget).take(multiword.written.codes)
        words = np.unique(self._lexicon.form.take(self._tokens.entry.take(multiword.start[values])))
        return _Accepted(np.append(values, False), None, [("form", words)])

    def _tagged(self, test: Test) -> _Accepted:
        lexicon = self._lexicon

        def among(names: list[str] | tuple[str, ...]) -> Array:
            return matching(test, strings_of(names), self._budget)

        if test.attribute == "deprel":
            return _Accepted(among(lexicon.deprels), None)
        if test.attribute == "feats":
            names = strings_of(lexicon.feats_names)
            values, features = among(lexicon.feats_names).copy(), pc.split_pattern(names, "|")
            single = matching(test, features.values, self._budget)
            values[to_numpy(pc.list_parent_indices(features))[single]] = True
            return _Accepted(values, lexicon.feats)
        upos, xpos = _Accepted(among(UPOS), lexicon.upos), _Accepted(among(lexicon.xpos_names), lexicon.xpos)
        # Corpus tools disagree on what "pos" and "tag" mean, so each falls back on the other tag set.
        choices = {"upos": [upos], "xpos": [xpos], "pos": [upos, xpos], "tag": [xpos, upos]}[test.attribute]
        return next((each for each in choices if each.values.any()), choices[0])
