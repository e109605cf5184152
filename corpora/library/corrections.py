"""The corrections of a corpus, as one mapping of words.

What people have decided is stored under the words as they were then, and read through this mapping.
So it follows a correction, and follows back when the correction is undone.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import chain, repeat
from uuid import UUID

import numpy as np
import orjson
from django.contrib.auth.models import User
from django.db import transaction

from corpora.base import sql
from corpora.base.errors import UserError
from corpora.base.spelling import clean
from corpora.base.tags import UPOS
from corpora.jobs.queue import enqueue_publishing
from corpora.library import versions
from corpora.library.access import Visitor, role_of
from corpora.library.parts import check_own_texts
from corpora.models import Corpus, Role
from corpora.store.cache import derived
from corpora.store.vocabulary import Vocabulary

MOST_CORRECTIONS, LONGEST_WORD = 10_000, 200

Word = tuple[str, str]  # a lower-case spelling and a tag

_LISTED = """
    SELECT (SELECT key FROM corpora_version WHERE id = %s), json_agg(
        json_build_array(word, pos, to_word, to_pos, extract(epoch FROM created))
        ORDER BY by_hand, id, word, pos
    )::text
    FROM (SELECT false by_hand, id, corpus_id, word, pos, to_word, to_pos, created FROM corpora_respelling
        UNION ALL SELECT true, id, corpus_id, word, pos, to_word, to_pos, created FROM corpora_correction
        UNION ALL SELECT true, id, corpus_id, step ->> 0, step ->> 1, step ->> 2, step ->> 3, created
        FROM corpora_correction, jsonb_array_elements(phrases) step
    ) step
    WHERE corpus_id = %s
"""


class Corrected:
    """Call it with a word to get the corrected word. Corrections chain, so the result is final."""

    def __init__(self, steps: Iterable[tuple[Word, Word]] = (), made: Iterable[float] = ()) -> None:
        """`made` has the steps' timestamps."""
        self.mapping: dict[Word, Word] = {}
        self._sources: defaultdict[Word, list[Word]] = defaultdict(list)
        self._steps: dict[Word, tuple[Word, float]] = {}
        for (wrong, following), when in zip(steps, chain(made, repeat(0.0)), strict=False):
            right = self(following)
            if wrong != right and wrong not in self.mapping:  # A step that closes a circle has no effect.
                moved = [wrong, *self._sources.pop(wrong, [])]
                self.mapping |= dict.fromkeys(moved, right)
                self._sources[right] += moved
                self._steps[wrong] = following, when

    def __call__(self, word: Word) -> Word:
        return self.mapping.get(word, word)

    def as_of(self, moment: datetime, word: Word) -> Word:
        """What the word was corrected to then, by the corrections that still hold."""
        while (step := self._steps.get(word)) and step[1] <= moment.timestamp():
            word = step[0]
        return word

    def aliases(self, word: Word) -> list[Word]:
        """The corrected word, and all that are corrected to it."""
        return [self(word), *self._sources.get(self(word), [])]


def corrected(corpus: Corpus) -> Corrected:
    [(version, listed)] = sql.execute(_LISTED, [corpus.version_id, corpus.pk], prepare=True)
    return (_kept(version, listed) if version else _parsed(listed)) if listed else Corrected()


@derived
def _kept(version: UUID, listed: str) -> Corrected:
    return _parsed(listed)


def _parsed(listed: str) -> Corrected:
    rows = orjson.loads(listed)
    return Corrected((((row[0], row[1]), (row[2], row[3])) for row in rows), (row[4] for row in rows))


@dataclass(frozen=True)
class ListedCorrection:
    id: int
    word: str
    pos: str
    to_word: str
    to_pos: str
    user: str | None
    created: datetime


def listed_for(corpus: Corpus, asker: Visitor) -> list[ListedCorrection]:
    """Readers are not told who made them."""
    fields = ("id", "word", "pos", "spelling", "to_pos", "user__username", "created")
    rows = [ListedCorrection(*row) for row in corpus.corrections.order_by("pk").values_list(*fields)]
    return rows if (role_of(asker, corpus) or 0) > Role.READER else [replace(row, user=None) for row in rows]


def replacements(corpus: Corpus) -> list[list[str]]:
    """What a new version's index applies: each wrong word with the end of its chain."""
    rows = corpus.corrections.order_by("pk").values_list("word", "pos", "to_word", "to_pos", "spelling")
    correct = Corrected((row[:2], row[2:4]) for row in rows)
    spelled = {row[2:4]: row[4] or row[2] for row in rows}
    return [[*wrong, spelled[right], right[1]] for wrong, right in sorted(correct.mapping.items())]


@transaction.atomic
def correct_word(
    corpus: Corpus, user: User, word: str, pos: str, to_word: str = "", to_pos: str = ""
) -> ListedCorrection:
    """What is left out stays as it is; without `pos`, the commonest tag is meant. The databases rebuild."""
    check_own_texts(corpus)
    pos, to_pos = pos.upper(), to_pos.upper()
    if {pos, to_pos} - {"", *UPOS}:
        raise UserError(f"A tag should be one of {', '.join(UPOS)}.")
    vocabulary = _vocabulary(corpus)
    correct, key = corrected(corpus), vocabulary.key(word)
    present = _lemmas(vocabulary, word)
    # The index may not have caught up with the latest corrections.
    tags = [*present, *(tag for each, tag in {*correct.mapping, *correct.mapping.values()} if each == key)]
    if not tags or (pos and pos not in tags):
        found = (
            f"It occurs as {', '.join(dict.fromkeys(tags))}." if tags else "Type it as the sketch shows it."
        )
        raise UserError(f"This corpus has no lemma “{clean(word)}”{f' as {pos}' if pos else ''}. {found}")
    wrong = key, pos or tags[0]
    spelling, tag = clean(to_word) or present.get(wrong[1]) or clean(word), to_pos or wrong[1]
    right = vocabulary.key(spelling), tag
    if len(spelling) > LONGEST_WORD:
        raise UserError(f"A lemma may have {LONGEST_WORD} characters. Shorten it.")
    if wrong == right:
        raise UserError("This changes nothing. Give another lemma or another part of speech.")
    if wrong in correct.mapping:
        raise UserError(f"{_named(wrong)} is corrected to {_named(correct(wrong))} already. Undo that first.")
    if correct(right) == wrong:
        raise UserError(
            f"{_named(right)} is corrected to {_named(wrong)}, so this would go in a circle. Undo that first."
        )
    if corpus.corrections.count() >= MOST_CORRECTIONS:
        raise UserError(f"A corpus can have {MOST_CORRECTIONS:,} corrections. Parse it with a better model.")
    spelling = _lemmas(vocabulary, spelling).get(tag, spelling)
    made = corpus.corrections.create(
        word=key, pos=wrong[1], to_word=right[0], to_pos=tag, spelling=spelling, user=user
    )
    enqueue_publishing(corpus.pk, after_intake=False)
    return ListedCorrection(made.pk, *wrong, spelling, tag, user.username, made.created)


@transaction.atomic
def undo_correction(corpus: Corpus, number: int) -> None:
    if not corpus.corrections.filter(pk=number).delete()[0]:
        raise UserError("This correction has been undone already.")
    enqueue_publishing(corpus.pk, after_intake=False)


def _vocabulary(corpus: Corpus) -> Vocabulary:
    """It locks the corpus, so that two editors cannot close a circle between them."""
    version = Corpus.objects.select_for_update(no_key=True).get(pk=corpus.pk).version
    if version is None:
        raise UserError("This corpus has no parsed texts yet. Add some, or wait until they are ready.")
    return versions.vocabulary(version.key)


def _lemmas(vocabulary: Vocabulary, spelling: str) -> dict[str, str]:
    """Per tag, how this lemma is shown. The commonest tag comes first."""
    words, frequency = np.array(vocabulary.find(spelling), np.int64), vocabulary.frequency[0]
    words = words[np.argsort(-frequency[words], kind="stable")[: np.count_nonzero(frequency[words])]]
    return dict(zip(vocabulary.tags(words), vocabulary.shown(words, "lemma"), strict=True))


def _named(word: Word) -> str:
    return f"“{word[0]}” ({word[1]})"
