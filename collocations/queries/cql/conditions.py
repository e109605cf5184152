"""Decides which tokens meet a query's conditions."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, cached_property, reduce
from uuid import UUID

import numpy as np
import pyarrow.compute as pc

from collocations.databases.tables import Tables
from collocations.queries.cql.expressions import Budget, matching
from collocations.queries.cql.letter_pairs import SpellingList, letter_pairs, vocabulary_pairs
from collocations.queries.cql.syntax import All, Begins, Condition, Either, Glued, Not, OneOf, Same, Test
from collocations.queries.words.multiword import multiword_spellings
from corpora.base.arrays import Array, Strings, distinct, pick, positions_in, spans, strings_of, to_numpy
from corpora.base.spelling import clean, rival_letters, unify
from corpora.base.tags import UPOS
from corpora.library.versions import token_index
from corpora.store.cache import derived
from corpora.store.vocabulary import UNITS, Unit
from corpora.store.whole_words import cut_off

MULTIWORD = "multiword"  # an attribute of the first word of a multiword token: that token's spelling

# Past this part of the corpus, reading it all is quicker than merging postings. The UPOS tags are read
# many times faster than anything else, as they need no lexicon.
SCANNED_SHARE, _SCANNED_UPOS_SHARE = 16, 256
_FEW_VALUES = 8

Words = list[tuple[Unit, Array]]
Checks = list[tuple[int, Condition]]  # each on the token at this distance


@dataclass(frozen=True)
class _Accepted:
    values: Array  # a boolean for each value of an attribute
    by_entry: Array | None  # each entry's value, or None if the attribute is none of the lexicon's
    frequency: int  # At most so many tokens pass,
    words: Words | None = None  # and each is one of these.
    tags: str = ""  # the attribute, if it has only a few values
    is_exact: bool = True  # whether just `frequency` tokens pass

    @cached_property
    def entries(self) -> Array:
        assert self.by_entry is not None
        return self.values.take(self.by_entry)

    def among(self, values: Array) -> Array:
        """Comparing is far quicker than looking up."""
        wanted = np.flatnonzero(self.values).tolist()
        if not 0 < len(wanted) <= _FEW_VALUES:
            return self.values.take(values)
        return reduce(np.logical_or, (values == value for value in wanted))


@derived
def _wholes(version_key: UUID, unit: Unit) -> list[Array]:
    """Each has rows of parts, ascending, and of their wholes."""
    lexicon = token_index(version_key).tokens.lexicon
    # Twice for verbs: stellen, vorstellen, sich vorstellen.
    joins = [lexicon.vocabulary.particle_verbs] * 2 * (unit == "lemma") + [lexicon.hyphenated(unit)]
    return [rows.take(rows[0].argsort(), axis=1).astype(np.int64) for rows in joins]


def with_wholes(tables: Tables, unit: Unit, words: Array) -> Array:
    """The lemma "give" also finds the verb of "give up", and "term" the end of "long-term"."""
    for parts, wholes in _wholes(tables.version_key, unit):
        words = np.append(words, wholes[_rows_with(parts, words)])
    return distinct(words)


@derived
def _joined_entries(version_key: UUID, unit: Unit) -> Array:
    """Rows of their words, ascending, the words of their tokens alone, and the entries themselves."""
    lexicon = token_index(version_key).tokens.lexicon
    parts, wholes = lexicon.words(unit).take(lexicon.joined[:2])
    return np.stack([wholes, parts, lexicon.joined[1]]).take(wholes.argsort(), axis=1).astype(np.int64)


def _rows_with(ascending: Array, values: Array) -> Array:
    first, end = ascending.searchsorted(values), ascending.searchsorted(values, "right")
    return spans(first, end - first)


@derived
def _rival_spellings(tables: Tables) -> tuple[Array, Strings, Array]:
    """Those of the original spellings that have a rival letter, how they read without, and its pairs."""
    originals, language = tables.vocabulary.originals, tables.vocabulary.language
    rivals = "".join(map(chr, rival_letters(language)))
    rows = np.flatnonzero(to_numpy(pc.match_substring_regex(originals, f"[{rivals}]")))
    unified = strings_of(unify(each, language) for each in pick(originals, rows).to_pylist())
    return rows, unified, letter_pairs(unified)


@derived
def _tag_set(version_key: UUID, attribute: str) -> tuple[Strings, Array, Array]:
    """The tags' names, how often each occurs, and each entry's tag in as few bytes as hold it."""
    index = token_index(version_key)
    lexicon = index.tokens.lexicon
    names = {"upos": UPOS, "xpos": lexicon.xpos_names, "feats": lexicon.feats_names}[attribute]
    by_entry = getattr(lexicon, attribute).astype(np.min_scalar_type(len(names)))
    return strings_of(names), np.bincount(by_entry, index.entry_counts, len(names)), by_entry


def _read(column: Array, at: Array | slice) -> Array:
    return column[at] if isinstance(at, slice) else column.take(at, mode="clip")


class Conditions:
    def __init__(self, tables: Tables, budget: Budget) -> None:
        self._tables, self._index, self._budget = tables, tables.index, budget
        self._tokens, self._lexicon = self._index.tokens, self._index.tokens.lexicon
        self._accepted: dict[Test | OneOf, _Accepted] = {}
        self._asked: Counter[Test | OneOf] = Counter()

    def holds(self, condition: Condition, at: Array | slice) -> Array:
        """A border's condition is also asked about the place after the last token."""
        return self._holds(condition, at, cache(lambda: _read(self._tokens.entry, at)))

    def _holds(self, condition: Condition, at: Array | slice, entries: Callable[[], Array]) -> Array:
        self._budget.check()
        match condition:
            case Not(part):
                return ~self._holds(part, at, entries)
            case Either(parts):
                return reduce(np.logical_or, (self._holds(part, at, entries) for part in parts))
            case All(()):
                return np.ones(len(entries()), bool)
            case All(parts):
                return reduce(np.logical_and, (self._holds(part, at, entries) for part in parts))
            case Begins(what):
                return self._begins(what, np.r_[at])
            case Glued():
                return ~(_read(self._index.spaced, np.r_[at] - 1) & self._begins("word", np.r_[at]))
            case Same(attributes, distances):
                return np.equal(*map(self._values, attributes, (np.r_[at] + each for each in distances)))
        test = self._test(condition)
        if test.tags:
            return test.among(self._tags_at(test, at))
        if test.by_entry is None:
            return test.values.take(positions_in(self._index.multiword.start, np.r_[at]))
        self._asked[condition] += len(entries())
        if self._asked[condition] > len(test.by_entry):  # So many tokens are worth a pass over the lexicon.
            return test.entries.take(entries())
        return test.values.take(test.by_entry.take(entries()))

    def _tags_at(self, test: _Accepted, at: Array | slice) -> Array:
        if test.tags in ("upos", "deprel"):
            return _read(getattr(self._tokens, test.tags), at)
        assert test.by_entry is not None
        return test.by_entry.take(_read(self._tokens.entry, at))

    def scan(self, condition: Condition, checks: Checks, first: int, end: int) -> tuple[Array, Checks]:
        """The tokens that pass, and the checks that are left. One reading serves all tags of one set."""
        if not (isinstance(condition, Test) and (own := self._test(condition)).tags) or first >= end:
            return np.flatnonzero(self.holds(condition, slice(first, end))) + first, checks
        alike, others = [(0, own)], []
        for distance, each in checks:
            if isinstance(each, Test) and self._test(each).tags == own.tags:
                alike.append((distance, self._test(each)))
            else:
                others.append((distance, each))
        self._budget.check()
        low, high = min(distance for distance, _ in alike), max(distance for distance, _ in alike)
        tags = self._tags_at(own, slice(first + low, end + high))
        passing = (test.among(tags[distance - low :][: end - first]) for distance, test in alike)
        return np.flatnonzero(reduce(np.logical_and, passing)) + first, others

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

    def frequency(self, condition: Condition) -> int:
        """At most so many tokens pass. A bad regular expression is reported, even if no token reaches it."""
        every = len(self._tokens)
        match condition:
            case Test() | OneOf():
                return self._test(condition).frequency
            case Not(part):
                passing = self.frequency(part)
                return every - passing if self._is_exact(part) else every
            case All(parts):
                return min(map(self.frequency, parts), default=every)
            case Either(parts):
                return min(sum(map(self.frequency, parts)), every)
        return every

    def _is_exact(self, condition: Condition) -> bool:
        return isinstance(condition, Test | OneOf) and self._test(condition).is_exact

    def words(self, condition: Condition) -> Words | None:
        """Words among which are all tokens that pass, unless it is better to read the corpus."""
        match condition:
            case All(parts):
                return next(filter(None, map(self.words, sorted(parts, key=self.frequency))), None)
            case Either(parts):
                named = list(filter(None, map(self.words, parts)))
                return [each for words in named for each in words] if len(named) == len(parts) else None
            case Test() | OneOf():
                test = self._test(condition)
                if test.words or test.by_entry is None:
                    return test.words
                share = _SCANNED_UPOS_SHARE if test.tags == "upos" else SCANNED_SHARE
                if test.frequency * share <= len(self._tokens):
                    return self._extent("form", test.among(test.by_entry))[1]
        return None

    def all_pass(self, condition: Condition, words: Words) -> bool:
        """Whether all tokens of the condition's `words` are known to pass."""
        return self._is_exact(condition) and self.frequency(condition) == self._frequency_of(words)

    def is_known(self, test: Test) -> bool:
        """Whether the corpus has such a word or tag."""
        accepted = self._test(test)
        return bool(accepted.values.any() and accepted.frequency)

    def _frequency_of(self, words: Words) -> int:
        frequency = self._lexicon.vocabulary.frequency
        return sum(int(frequency[UNITS.index(unit)][ids].sum()) for unit, ids in words)

    def _test(self, test: Test | OneOf) -> _Accepted:
        if test not in self._accepted:
            self._budget.check()
            if isinstance(test, OneOf):
                self._accepted[test] = self._one_of(test.unit, distinct(np.array(test.words, np.int64)))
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
        return _Accepted(
            values, self._lexicon.words(unit), self._frequency_of([(unit, words)]), [(unit, words)]
        )

    def _in_any_case(self, test: Test) -> _Accepted:
        unit: Unit = "lemma" if test.attribute == "lemma" else "form"
        spelled = self._spelled(test)
        words = with_wholes(self._tables, unit, spelled)
        accepted = self._one_of(unit, words)
        # "Well-being" ends in the lemma "be" only where the parser says so.
        wholes, parts, entries = _joined_entries(self._tables.version_key, unit)
        rows = _rows_with(wholes, np.setdiff1d(words, spelled, assume_unique=True))
        if not len(strays := entries.take(rows)[~accepted.values.take(parts.take(rows))]):
            return accepted
        passing = accepted.entries
        passing[strays] = False
        return _Accepted(passing, np.arange(len(passing)), *self._extent(unit, passing))

    def _spelled(self, test: Test) -> Array:
        """The words, in any case."""
        vocabulary = self._lexicon.vocabulary
        if test.literal:
            return np.array(vocabulary.find(test.value), np.int64)
        found = np.flatnonzero(self._matching(self._unified(test), "spellings"))
        first = vocabulary.first_word[found]
        return spans(first, vocabulary.first_word[found + 1] - first)

    def _matching(self, test: Test, name: SpellingList) -> Array:
        pairs = vocabulary_pairs(self._tables.version_key, name)
        return matching(test, getattr(self._lexicon.vocabulary, name), self._budget, pairs)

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
            values = self._matching(test, "originals")
        if lexicon.vocabulary.unified:
            rows, unified, pairs = _rival_spellings(self._tables.whole)
            values[rows] = matching(test, unified, self._budget, pairs)
        if test.attribute == "lemma":
            passing = np.logical_or(*values.take(lexicon.written_lemma))
            return _Accepted(passing, np.arange(len(passing)), *self._extent("lemma", passing))
        if not test.literal:
            return _Accepted(values, lexicon.written, *self._extent("form", values.take(lexicon.written)))
        words: Words = [("form", with_wholes(self._tables, "form", self._spelled(test)))]
        return _Accepted(values, lexicon.written, self._frequency_of(words), words, is_exact=False)

    def _extent(self, unit: Unit, passing: Array) -> tuple[int, Words]:
        """The frequency and the words of the entries that pass."""
        entries = np.flatnonzero(passing)
        words = distinct(self._lexicon.words(unit).take(entries))
        return int(self._index.entry_counts.take(entries).sum()), [(unit, words)]

    def _multiword(self, test: Test) -> _Accepted:
        """Its values are per multiword token, and the last is for all other tokens."""
        multiword = self._index.multiword
        values = matching(test, multiword_spellings(self._tables), self._budget).take(multiword.written.codes)
        words = distinct(self._lexicon.form.take(self._tokens.entry.take(multiword.start[values])))
        return _Accepted(np.append(values, False), None, int(values.sum()), [("form", words)])

    def _tagged(self, test: Test) -> _Accepted:
        lexicon = self._lexicon
        if test.attribute == "deprel":
            values = matching(test, strings_of(lexicon.deprels), self._budget)
            frequency = int(self._index.deprel_counts.compress(values).sum())
            return _Accepted(values, None, frequency, tags="deprel")
        # Corpus tools disagree on what "pos" and "tag" mean, so each falls back on the other tag set.
        attributes = {"pos": ["upos", "xpos"], "tag": ["xpos", "upos"]}.get(test.attribute, [test.attribute])
        for attribute in attributes:
            names, counts, by_entry = _tag_set(self._tables.version_key, attribute)
            values = matching(test, names, self._budget)
            if attribute == "feats":
                features = pc.split_pattern(names, "|")
                single = matching(test, features.values, self._budget)
                values[to_numpy(pc.list_parent_indices(features))[single]] = True
            if values.any():
                break
        return _Accepted(values, by_entry, int(counts[values].sum()), tags=attribute)
