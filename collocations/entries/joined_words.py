"""Work that was done on a part of a word goes to the whole, once a database has joined words."""

from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any

import numpy as np

from collocations.counting.blocks import partners
from collocations.counting.pairs import COFREQ
from collocations.databases.tables import Tables
from collocations.entries.entry import key_of
from collocations.entries.keys import Key
from collocations.entries.models import Candidate, Draft, Headword, Sense
from collocations.entries.naming import grouping
from collocations.queries.words.wanted_columns import fuller_names
from corpora.base.tags import UPOS
from corpora.library.corrections import Word
from corpora.models import Corpus


@dataclass(frozen=True)
class _Moved:
    key: Key
    headword: dict[str, Any]  # the fields that name it
    collocate: str  # as it is shown
    group: dict[str, Any]


class _Joins:
    def __init__(self, tables: Tables) -> None:
        self._tables, lexicon = tables, tables.index.tokens.lexicon
        self._hyphenated = set(lexicon.hyphenated("lemma")[1].tolist())
        self._cells = lru_cache(16)(partial(tables.cells, unit="lemma"))
        self._wholes: defaultdict[Word, list[int]] = defaultdict(list)
        for part, whole in np.unique(lexicon.lemma[lexicon.joined[:2]], axis=1).T.tolist():
            self._wholes[self._word(part)].append(whole)

    def moved(self, key: Key, wording: str) -> _Moved | None:
        """A collocation moves if its pair is gone, and the database has it with a joined word."""
        if key.chain or self._wholes.keys().isdisjoint(key.words):
            return None
        heads, others = (self._readings(word, wording) for word in (key.headword, key.partner))
        splits = {key.preposition or None, *fuller_names(self._tables, key.type, key.preposition)}
        found = []
        for head in heads:
            cells = self._cells(head)[np.isin(partners(self._cells(head)), others)]
            rows = partners(cells).tolist(), cells[:, COFREQ].tolist(), self._tables.columns_of(cells)
            for other, cofreq, column in zip(*rows, strict=True):
                # "term + interest" was a pair of nouns, and "long-term" is an adjective.
                fits = column.type.key == key.type or {head, other} & self._hyphenated
                if fits and column.role == key.role and column.preposition in splits:
                    found.append(((head, other) == (heads[0], others[0]), cofreq, head, other, column.number))
        if not found or max(found)[0]:
            return None
        *_, head, other, number = max(found)
        column = self._tables.columns[number]
        now = Key(*self._word(head), column.type.key, key.role, column.preposition or "", *self._word(other))
        group = grouping(self._tables, column.type, column.role, column.preposition)
        return _Moved(now, self._named(head), self._named(other)["shown"], group)

    def commoner(self, verb: Word) -> list[dict[str, str]]:
        """Its joined words that are more frequent than it is alone."""
        frequency, words = self._tables.frequency("lemma"), self._readings(verb, "")
        return [self._named(word) for word in words if frequency[word] > frequency[words[0]]]

    def _readings(self, word: Word, wording: str) -> list[int]:
        """The word itself comes first. A hyphenated one is meant only if the wording shows it."""
        own = [each for each in self._tables.vocabulary.find(word[0]) if self._word(each)[1] == word[1]]
        return own + [
            each
            for each in self._wholes.get(word, [])
            if each not in self._hyphenated or self._word(each)[0] in wording.lower()
        ]

    def _word(self, word: int) -> Word:
        vocabulary = self._tables.vocabulary
        return vocabulary.keys(np.array([word]))[0], UPOS[vocabulary.tag[word]]

    def _named(self, word: int) -> dict[str, str]:
        (spelling, tag), (shown,) = self._word(word), self._tables.vocabulary.shown(np.array([word]), "lemma")
        return {"word": spelling, "pos": tag, "shown": shown}


def follow_joined_words(corpus: Corpus, tables: Tables) -> None:
    """A new headword is listed as the old one is, and gets the sense in which a collocation stood."""
    joins, listed = (
        _Joins(tables),
        {(row.word, row.pos): row for row in Headword.objects.filter(corpus=corpus)},
    )

    def list_too(old: Word, new: dict[str, str]) -> None:
        if (row := listed.get(old)) and (word := (new["word"], new["pos"])) not in listed:
            same = {"status": row.status, "assignee_id": row.assignee_id}
            listed[word] = Headword.objects.create(corpus=corpus, **new, **same)

    for word in list(listed):
        for whole in joins.commoner(word):
            list_too(word, whole)
    for row in Candidate.objects.filter(corpus=corpus).order_by("word").iterator():
        if now := joins.moved(key := key_of(row), row.default_wording):
            list_too(key.headword, now.headword)
            if (sense := row.sense) and now.key.headword != key.headword:
                same: dict[str, Any] = {
                    "label": sense.label,
                    "position": sense.position,
                    "removed": sense.removed,
                }
                sense, _ = Sense.with_removed.get_or_create(corpus=corpus, **now.headword, **same)
            named = now.key._asdict() | now.headword | now.group
            Candidate.objects.filter(pk=row.pk).update(**named, collocate_shown=now.collocate, sense=sense)
    for draft in list(Draft.objects.filter(corpus=corpus).only("pk")):
        _move_drafted(corpus, Draft.objects.get(pk=draft.pk), joins)


def _move_drafted(corpus: Corpus, draft: Draft, joins: _Joins) -> None:
    items, draft.collocations, changed = draft.collocations, [], {}
    for item in items:
        target = draft
        if now := joins.moved(Key.of(item["key"]), item["wording"]):
            item |= {"key": now.key, "collocate": now.collocate} | now.group
            changed[draft.word, draft.pos] = draft
            if now.key.headword not in changed:
                earlier = Draft.objects.filter(corpus=corpus, **now.headword).first()
                changed[now.key.headword] = earlier or Draft(corpus=corpus, **now.headword, collocations=[])
            target = changed[now.key.headword]
        target.collocations.append(item)
    for each in changed.values():
        each.save()
