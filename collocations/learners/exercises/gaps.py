"""A gap in a sentence, and the forms that other words would have there."""

import unicodedata
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from uuid import UUID

import numpy as np

from collocations.databases.tables import Tables
from collocations.entries.quotes import writable
from collocations.learners.exercises.items import GAP, Option
from collocations.queries.citations.surroundings import inflections
from collocations.queries.hits.lines import Line
from corpora.base.arrays import Array
from corpora.base.word_classes import CONTENT, tagged
from corpora.library.postings import postings
from corpora.library.versions import token_index
from corpora.store.cache import derived

_LEAST_USES, _SURE_SHARE = 2, 0.8  # of a form, and its share among those with the same tags
_VOWELS, _EITHER = "aeiouœæαεηιουω", ("h", "u", "y", "eu", "on")


@dataclass(frozen=True)
class Gap:
    tables: Tables
    line: Line
    position: int
    span: tuple[int, int]

    @classmethod
    def of(cls, tables: Tables, line: Line, side: int) -> "Gap | None":
        """At the base for side 0, or else at the collocate. None if no other word could just stand there."""
        gap = cls(tables, line, line.positions[side], line.marks[(line.base_mark, line.collocate_mark)[side]])
        (start, end), vocabulary = gap.span, tables.vocabulary
        form = tables.index.tokens.lexicon.form[[gap._entry]]
        is_plain = (
            line.text[start:end] == vocabulary.shown(form, "form")[0]  # not "du", and no first word
            and gap.lemma not in vocabulary.particle_verbs[1]
            and not any(
                each in "-/" or each.islower()
                for each in line.text[start - 1 : start] + line.text[end : end + 1]
            )
            and "_" not in line.text
            and np.count_nonzero(gap._spellings == vocabulary.spelling_id[gap.lemma]) == 1
        )
        return gap if is_plain else None

    @property
    def sentence(self) -> str:
        return writable(self.line.text[: self.span[0]] + GAP + self.line.text[self.span[1] :])

    @property
    def lemma(self) -> int:
        return int(self.tables.index.tokens.lexicon.lemma[self._entry])

    @property
    def answer(self) -> Option:
        return self._option(self.lemma, self.line.text[slice(*self.span)])

    def filled_with(self, lemma: int) -> Option | None:
        """With the answer's inflection. None if the corpus lacks that form, or the sentence rules it out."""
        vocabulary, (form, is_sure) = self.tables.vocabulary, self._inflected(lemma)
        if (
            not form
            or vocabulary.spelling_id[lemma] in self._spellings
            or lemma in vocabulary.particle_verbs[1]
        ):
            return None
        option, answer = self._option(lemma, form), self.answer
        # Where the tags do not settle the form, the ending has to.
        is_bare = [each.word == each.form for each in (option, answer)]
        ends_alike = all(is_bare) or (not any(is_bare) and form[-1] == answer.form[-1])
        if not (ends_alike or (is_sure and self._own_form == (answer.form, True))):
            return None
        if self._heeds_sound and (form.startswith(_EITHER) or _is_vowel(form) != self._heeds_sound[0]):
            return None
        return option if form != answer.form and form[0].isupper() == answer.form[0].isupper() else None

    def _option(self, lemma: int, form: str) -> Option:
        return Option(self.tables.vocabulary.shown(np.array([lemma]), "lemma")[0], form)

    @cached_property
    def _entry(self) -> int:
        return int(self.tables.index.tokens.entry[self.position])

    @cached_property
    def _spellings(self) -> Array:
        """Of the sentence's lemmas."""
        whole = self.tables.index.tokens
        tokens = whole.take(whole.sentence_of(np.array([self.position])))
        return self.tables.vocabulary.spelling_id[whole.lexicon.lemma[tokens.entry]]

    @cached_property
    def _own_form(self) -> tuple[str, bool]:
        return self._inflected(self.lemma)

    def _inflected(self, lemma: int) -> tuple[str, bool]:
        """Its commonest form with the answer's tags, and whether it has no rival."""
        index, listed = self.tables.index, inflections(self.tables.version_key)
        lexicon, entries = index.tokens.lexicon, listed.entries[slice(*listed.first_entry[lemma : lemma + 2])]
        for tags in (lexicon.xpos, lexicon.feats):
            entries = entries[tags[entries] == tags[self._entry]]
        uses: Counter[int] = Counter()
        for form, count in zip(
            lexicon.form[entries].tolist(), index.entry_counts[entries].tolist(), strict=True
        ):
            uses[form] += count
        for form, count in uses.most_common(1):
            if count >= _LEAST_USES:
                return self.tables.vocabulary.shown(np.array([form]), "form")[
                    0
                ], count >= _SURE_SHARE * uses.total()
        return "", False

    @cached_property
    def _heeds_sound(self) -> tuple[bool, ...]:
        """Whether the word before needs a vowel, as "an" does, or a consonant. Empty if it takes both."""
        tokens = self.tables.index.tokens
        if not self.span[0] or tagged(tokens.upos[self.position - 1], *CONTENT, "PUNCT"):
            return ()
        share = _vowels_after(
            self.tables.version_key, int(tokens.lexicon.form[tokens.entry[self.position - 1]])
        )
        return (share > 0.5,) if abs(share - 0.5) > 0.45 else ()


def _is_vowel(form: str) -> bool:
    return unicodedata.normalize("NFD", form.lower())[:1] in _VOWELS


@derived
def _vowels_after(version_key: UUID, form: int) -> float:
    tokens, uses = token_index(version_key).tokens, postings(version_key, "form").positions(form)[:300]
    after = tokens.lexicon.form.take(tokens.entry.take(uses.astype(np.int64) + 1, mode="clip"))
    words = [each for each in tokens.lexicon.vocabulary.keys(after) if not each.startswith(_EITHER)]
    return sum(map(_is_vowel, words)) / len(words) if words else 0.5
