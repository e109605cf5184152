"""A corpus's levels. A level is an index into their names, so the easiest is 0."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from uuid import UUID

import icu
import numpy as np
from django.db import transaction

from collocations.databases.tables import Tables
from collocations.entries.keys import Key
from collocations.learners.levels.bands import BAND_ENDS, UNGRADED, bands_of
from collocations.learners.levels.models import ChosenLevel, LevelList
from collocations.queries.hits.hits import Hits
from collocations.queries.longer.chains import Pair
from collocations.queries.sources import Source
from corpora.base.arrays import Array, places_in, strings_of
from corpora.base.errors import Stale, UserError
from corpora.base.spelling import shortened
from corpora.base.tags import UPOS
from corpora.base.word_classes import OPEN_CLASSES, tagged
from corpora.library.corrections import Corrected, Word, corrected
from corpora.library.revisions import check_seen, take_turn
from corpora.library.versions import vocabulary as vocabulary_of
from corpora.models import Corpus
from corpora.store.cache import derived

NO_WORD = -1  # the level of names, numbers and punctuation
_RARE = (5, 1)  # per million tokens. Below each, a collocation is one level harder than its words.
# So many of an example's words may lie above the learner's level, and so many beyond the next.
_NEW_SHARE, _HARD_SHARE = 0.25, 0.1

Pairs = tuple[Pair, ...]


@dataclass(frozen=True)
class WordLevels:
    names: list[str]  # The last is that of the words which the list lacks.
    lemmas: Array  # per word
    listed: Array  # per word, as a form too: "better" may be listed apart from "good"
    by_spelling: dict[str, int]  # also of words that the corpus lacks


@dataclass(frozen=True)
class Levels:
    corpus: Corpus
    tables: Tables
    list_name: str  # Without a list, the levels are bands, and are named by numbers.
    _words: WordLevels

    @property
    def names(self) -> list[str]:
        return self._words.names

    @property
    def are_bands(self) -> bool:
        return not self.list_name

    @property
    def highest(self) -> int:
        """Everything fits it."""
        return len(self.names) - 1

    def named(self, name: str) -> int:
        """No name stands for the highest."""
        wanted = name.casefold().removeprefix("band ") if self.are_bands else name.casefold()
        if not wanted:
            return self.highest
        if wanted in (known := [each.casefold() for each in self.names]):
            return known.index(wanted)
        kind = "has no list of levels. Its bands are" if self.are_bands else "has these levels"
        raise UserError(f"There is no level “{shortened(name)}”. The corpus {kind}: {', '.join(self.names)}.")

    def of_lemmas(self, lemmas: Array) -> Array:
        return self._words.lemmas.take(lemmas).clip(0)

    def of_word(self, word: Word) -> int:
        """A word without a tag takes its commonest, and a phrase the level of its hardest word."""
        spelling, pos = word
        vocabulary = self.tables.vocabulary
        for lemma in vocabulary.find(spelling):
            if UPOS[vocabulary.tag[lemma]] == pos and vocabulary.frequency[0, lemma]:
                return max(int(self._words.lemmas[lemma]), 0)
        if (listed := self._words.by_spelling.get(spelling)) is not None:
            return listed
        return max([0, *map(self._of_form, spelling.split())])

    def computed(self, key: Key, cofreq: int | None) -> int:
        """That of its hardest word, or more if it is rare. Nothing is known of one without `cofreq`."""
        rate = 1e6 * cofreq / self.tables.tokens if cofreq else _RARE[-1]
        words = [self.of_word(word) for word in key.words if word[0]]
        return min(max(words, default=0) + sum(rate < least for least in _RARE), self.highest)

    def chosen(self, key: Key) -> int | None:
        return self._chosen.get(_pairs(key.pairs, self._correct))

    def of_collocation(self, key: Key, cofreq: int | None) -> int:
        chosen = self.chosen(key)
        return self.computed(key, cofreq) if chosen is None else chosen

    def of_hits(self, hits: Hits) -> Array:
        """For each, the lowest level that its sentence fits."""
        whole = self.tables.index.tokens
        if not len(hits):
            return np.zeros(0, np.int64)
        tokens, lexicon = whole.take(whole.sentence_of(hits.base)), whole.lexicon
        lemmas, forms = (lexicon.words(unit).take(tokens.entry) for unit in ("lemma", "form"))
        levels = np.minimum(self._words.lemmas.take(lemmas), self._words.listed.take(forms))
        return self._fitted(levels, tokens.sentence_starts[:-1])

    def of_text(self, text: str) -> int:
        """The lowest level that an example fits, where only its text is known."""
        levels = np.array([NO_WORD, *map(self._of_form, words_in(text, self.corpus.language))])
        return int(self._fitted(levels, np.zeros(1, np.int64))[0])

    def _fitted(self, levels: Array, starts: Array) -> Array:
        words = np.add.reduceat(levels >= 0, starts, dtype=np.int32)
        above = np.add.reduceat(levels > np.arange(len(self.names) + 1)[:, None], starts, 1, np.int32)
        return ((above[:-1] > _NEW_SHARE * words) | (above[1:] > _HARD_SHARE * words)).sum(axis=0)

    def _of_form(self, written: str) -> int:
        if written not in self._forms:
            vocabulary = self.tables.vocabulary
            lemmas = vocabulary.lemmas_of(vocabulary.find(written))
            is_name = written[:1].isupper() or not any(map(str.isalpha, written))
            unknown = NO_WORD if is_name else self.highest
            found = int(self._words.lemmas[lemmas[0]]) if len(lemmas) else unknown
            self._forms[written] = min(found, self._words.by_spelling.get(vocabulary.key(written), found))
        return self._forms[written]

    @cached_property
    def _forms(self) -> dict[str, int]:
        return {}

    @cached_property
    def _correct(self) -> Corrected:
        return corrected(self.corpus)

    @cached_property
    def _chosen(self) -> dict[Pairs, int]:
        rows = ChosenLevel.objects.filter(corpus=self.corpus, level__in=self.names).order_by("pk")
        return {
            _pairs(map(Pair._make, pairs), self._correct): self.names.index(level)
            for pairs, level in rows.values_list("pairs", "level")
        }


def level_names(corpus: Corpus) -> tuple[list[str], bool]:
    """As `Levels` has them, and whether they are bands. It needs no database."""
    listed = LevelList.objects.filter(corpus=corpus).values_list("levels", flat=True).first()
    return _names(listed), not listed


def _names(listed: list[str] | None) -> list[str]:
    return [*listed, f">{listed[-1]}"] if listed else [str(band + 1) for band in range(len(BAND_ENDS) + 1)]


def levels_of(source: Source) -> Levels:
    """For one request or job."""
    tables = source.tables.whole
    number, name = LevelList.objects.filter(corpus=source.corpus).values_list("pk", "name").first() or (0, "")
    return Levels(source.corpus, tables, name, _word_levels(tables.version_key, number))


@transaction.atomic
def choose_level(source: Source, key: Key, name: str, seen: str | None = None) -> None:
    """No name brings back the computed level. `seen` is the name that was chosen before, if any."""
    take_turn(source.corpus)
    levels, correct = levels_of(source), corrected(source.corpus)
    name = name and levels.names[levels.named(name)]
    now = "" if (chosen := levels.chosen(key)) is None else levels.names[chosen]
    check_seen(seen, now, name, lambda: f"Somebody has set this level to “{now or 'automatic'}” meanwhile.")
    pairs, rows = _pairs(key.pairs, correct), ChosenLevel.objects.filter(corpus=source.corpus)
    same = [
        pk for pk, own in rows.values_list("pk", "pairs") if _pairs(map(Pair._make, own), correct) == pairs
    ]
    rows.filter(pk__in=same).delete()
    if name:
        ChosenLevel.objects.create(corpus=source.corpus, pairs=pairs, level=name)


def words_in(text: str, language: str) -> list[str]:
    """With punctuation, also in scripts without spaces. An apostrophe parts words, as it does tokens."""
    units, breaks = icu.UnicodeString(text), icu.BreakIterator.createWordInstance(icu.Locale(language))
    breaks.setText(units)
    ends = list(breaks)
    pieces = (str(units[start:end]) for start, end in zip([0, *ends], ends, strict=False))
    return [word for piece in pieces for word in piece.replace("’", " ").replace("'", " ").split()]


def _pairs(pairs: Iterable[Pair], correct: Corrected) -> Pairs:
    return tuple(sorted(pair.with_words(*map(correct, pair.words)) for pair in pairs))


@derived
def _word_levels(version_key: UUID, list_number: int) -> WordLevels:
    vocabulary, bands = vocabulary_of(version_key), bands_of(version_key)
    ungraded = tagged(vocabulary.tag, *UNGRADED)
    if not list_number:
        names = _names(None)
        return WordLevels(names, np.where(ungraded, NO_WORD, bands), np.full_like(bands, len(BAND_ENDS)), {})
    if not (kept := LevelList.objects.filter(pk=list_number).first()):
        raise Stale("The list of levels has just been replaced. Try again.")
    spellings, tags, levels = zip(*kept.words, strict=True)
    keys, level, unlisted = list(map(vocabulary.key, spellings)), np.array(levels, np.int8), len(kept.levels)
    at = places_in(vocabulary.spellings, strings_of(keys)).astype(np.int64)
    tag = np.array([UPOS.index(each) if each else len(UPOS) for each in tags])

    def lowest(slots: Array, size: int) -> Array:
        found = np.full(size, unlisted, np.int8)
        np.minimum.at(found, slots[at >= 0], level[at >= 0])
        return found

    # A word takes the level of its own tag, or else that of its spelling, since taggers and lists disagree.
    used, slot = np.unique(at, return_inverse=True)
    by_tag = lowest(slot * (len(UPOS) + 1) + tag, len(used) * (len(UPOS) + 1)).reshape(len(used), -1)
    listed = lowest(at, len(vocabulary.spellings)).take(vocabulary.spelling_id)
    words = np.flatnonzero(listed < unlisted)
    own = by_tag[used.searchsorted(vocabulary.spelling_id[words]), vocabulary.tag[words]]
    listed[words] = np.where(own < unlisted, own, listed[words])

    lemmas = listed.copy()
    # Many lists have only content words, and few have "give up".
    lemmas[(listed == unlisted) & (bands == 0) & ~tagged(vocabulary.tag, *OPEN_CLASSES)] = 0
    plain, joined = vocabulary.particle_verbs
    lemmas[joined] = np.minimum(lemmas[joined], listed[plain] + 1)
    lemmas[ungraded] = NO_WORD
    by_spelling = dict(sorted(zip(keys, levels, strict=True), key=lambda each: -each[1]))
    return WordLevels(_names(kept.levels), lemmas, listed, by_spelling)
