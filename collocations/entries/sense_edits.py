"""Naming, merging, splitting and discarding senses, and moving collocates and sentences between them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Any, Literal

import numpy as np
from django.apps import apps
from django.contrib.auth.models import User
from django.db.models import Model
from django.utils import timezone
from pydantic import BaseModel, Field

from collocations.databases.tables import open_tables
from collocations.entries import models
from collocations.entries.changes import changing, save_as
from collocations.entries.drafts import divide_draft
from collocations.entries.editing import MOST_SENSES, senses_of
from collocations.entries.entry import entry_of, key_of, placed_twin, standing_places
from collocations.entries.keys import Key
from collocations.entries.naming import Named, Spelling, candidate_for
from collocations.entries.sense_uses import adopted, collocate_of, likeliest, own_senses, uses_of
from collocations.entries.twins import candidates_by_key, own_place, repeats_of
from collocations.models import DEFAULT_DATABASE
from collocations.queries.concordance.concordance import version_of
from collocations.queries.options import Tag
from collocations.queries.phrases.lookup import look_up
from collocations.queries.senses.division import Division, division_of, revised_parts
from collocations.queries.senses.naming import labels
from collocations.queries.senses.sorting import Sense, anchors_at, split
from corpora.base.errors import NotFound, Stale, UserError
from corpora.base.options import Count, Text
from corpora.library.revisions import REVISION_HELP, check_revision, check_seen, revision_of
from corpora.models import Corpus
from corpora.store.vocabulary import Unit

_UNDO_LASTS = timedelta(days=2)


class Edit(BaseModel):
    """Senses go by their numbers, from 1. A move to the number after the last starts a new sense."""

    word: Spelling
    pos: Tag = ""
    database: Text = DEFAULT_DATABASE
    unit: Unit = "lemma"
    revision: str | None = Field(None, description=REVISION_HELP)
    action: Literal["name", "merge", "split", "discard", "move"]
    sense: Count = Field(0, description="The sense to merge, split or discard.")
    into: Count = Field(0, description="Where to merge or move.")
    labels: list[Spelling] = Field(
        [], max_length=MOST_SENSES, description="To name: one for each sense. Those with one name merge."
    )
    row: Named | None = Field(None, description="The collocate to move.")
    was: Count | None = Field(None, description="The sense in which you have seen it fixed, or 0.")
    position: Count | None = Field(None, description="Or the sentence: the headword's position in its line.")
    version: Text = Field("", description="The concordance's `version`.")


@dataclass(frozen=True)
class Edited:
    id: int  # Deleting it undoes the edit.
    revision: str


def edit_senses(corpus: Corpus, user: User, edit: Edit) -> Edited:
    headword = look_up(open_tables(corpus, edit.database), edit.word, edit.pos, edit.unit)
    word = headword.key, headword.pos
    with changing(corpus):
        division = division_of(headword)
        division.index(1)
        check_revision(edit.revision, "the senses", revised_parts(division.labels))
        editor = _Editor(corpus, user, division)
        getattr(editor, edit.action)(edit)
        editor.finish()
        divide_draft(corpus, word)
        models.SenseEdit.objects.filter(created__lt=timezone.now() - _UNDO_LASTS).delete()
        stored = models.SenseEdit.objects.create(
            corpus=corpus, user=user, word=word[0], pos=word[1], changes=list(editor.changes.values())
        )
        return Edited(stored.pk, revision_of(revised_parts(editor.now().labels)))


def undo_edit(corpus: Corpus, user: User, number: int) -> None:
    with changing(corpus):
        if not (stored := models.SenseEdit.objects.filter(pk=number, corpus=corpus, user=user).first()):
            raise NotFound("You have no such edit. Perhaps it has been undone already.")
        word, before = (stored.word, stored.pos), _senseless(corpus, stored)
        for model, pk, was, now in stored.changes:
            if not apps.get_model(model)._base_manager.filter(pk=pk, **now).update(**was):
                raise Stale("Somebody has changed these senses since.")
        moved = {pk for model, pk, *_ in stored.changes if model == models.Candidate._meta.label}
        if _senseless(corpus, stored) - before - moved or _strands_work(stored):
            raise Stale("Somebody has put more into these senses since. Merge or discard them instead.")
        stored.delete()
        divide_draft(corpus, word)


def _senseless(corpus: Corpus, edit: models.SenseEdit) -> set[int | None]:
    senses = entry_of(corpus, (edit.word, edit.pos), drafts=False).senses
    return {each.id for sense in senses if not sense.id for each in sense.collocations}


def _strands_work(undone: models.SenseEdit) -> bool:
    """Whether a sense that has gone with the edit holds a fixed collocate or a note."""
    senses = [pk for model, pk, *_ in undone.changes if model == models.Sense._meta.label]
    gone = {"sense__in": senses, "sense__removed": True}
    fixed = models.Candidate.objects.filter(**gone, guessed=False)
    return fixed.exists() or models.Remarks.objects.filter(**gone).exists()


class _Editor:
    """It writes through `_set`, which notes what Undo needs."""

    def __init__(self, corpus: Corpus, user: User, division: Division) -> None:
        self._corpus, self._user, self._headword = corpus, user, division.headword
        self._word = self._headword.key, self._headword.pos
        self.changes: dict[Model, list[Any]] = {}
        self._division = adopted(corpus, division)
        self._rows = own_senses(corpus, self._division)
        for row in self._rows:
            if row.drafted or not division.ids:  # Undo gives the proposal back, unless others build on it.
                was = {} if row.drafted else {"removed": True, "uses": None}
                now = {"label": row.label, "uses": row.uses, "removed": False}
                self.changes[row] = [row._meta.label, row.pk, was, now]
            self._set(row, drafted=False, removed=False)
        if not division.ids:
            accepted = {each.key for each in entry_of(corpus, self._word, drafts=False).collocations}
            self._sort([each for each in self._places(None) if each[0] in accepted], self._rows)

    def now(self) -> Division:
        return division_of(self._headword)

    def name(self, edit: Edit) -> None:
        if len(edit.labels) != len(self._rows):
            raise UserError(f"Give a label for each of the {len(self._rows)} senses.")
        renamed = {label for row, label in zip(self._rows, edit.labels, strict=True) if row.label != label}
        named: dict[str, models.Sense] = {}
        for row, label in zip(list(self._rows), edit.labels, strict=True):
            if label in renamed and named.setdefault(label, row) != row:
                self._merge(row, named[label])
            elif label != row.label:
                self._set(row, label=label)
                save_as(self._user, row)

    def merge(self, edit: Edit) -> None:
        if edit.sense == edit.into:
            raise UserError("Choose another sense to merge it with.")
        self._merge(self._row(edit.sense), self._row(edit.into))

    def split(self, edit: Edit) -> None:
        row = self._row(edit.sense)
        halves = split(self._headword, self._division.senses, edit.sense - 1)
        both = [row, self._add(edit.sense)]
        for each, half in zip(both, halves, strict=True):
            self._set_uses(each, half)
        if not row.changed:
            self._set(row, label="")
        self._sort(self._places(row), both, Division(self._headword, halves), keeps_fixed=True)

    def discard(self, edit: Edit) -> None:
        """Its uses and its collocations go to the other senses."""
        places = self._places(row := self._row(edit.sense))
        self._remove(row)
        for _, place in places:
            self._set(place, sense_id=None, guessed=True)
        if self._rows:
            self._sort(places, self._rows)

    def move(self, edit: Edit) -> None:
        is_new = edit.into == len(self._rows) + 1
        target = self._add(len(self._rows)) if is_new else self._row(edit.into)
        if edit.row:
            self._move_collocate(edit, edit.row, target)
        elif edit.position is not None:
            self._move_sentence(edit, edit.position, target)
        else:
            raise UserError("Name a row or a sentence's position to move.")

    def finish(self) -> None:
        for position, row in enumerate(self._rows):
            self._set(row, position=position)
        if (
            len(self._rows) == 1
            and (sole := self._rows[0]).uses
            and not (sole.changed or self._remarks(sole))
        ):
            # One meaning needs no number in the entry.
            for _, place in self._places(sole):
                self._set(place, sense_id=None)
            self._remove(sole)
        if not all(row.label for row in self._rows):
            for row, label in zip(self._rows, labels(self._headword, self.now().senses), strict=True):
                self._set(row, label=row.label or label)

    def _move_collocate(self, edit: Edit, named: Named, target: models.Sense) -> None:
        key, repeats = repeats_of(self._corpus, key_of(candidate_for(self._corpus, named)))
        if key.headword != self._word:
            raise UserError("That row belongs to another headword.")
        now = self._division.fixed_in(collocate_of(key))
        check_seen(edit.was, now, edit.into, lambda: f"Somebody has moved “{key.collocate}” meanwhile.")
        places = [own_place(self._corpus, key, twins) for twins in standing_places(key, repeats)]
        # Of a pair in several senses, the place that was shown moves.
        order = [target.pk, *(row.pk for row in self._rows[named.sense - 1 : named.sense])]
        place = next((each for pk in order for each in places if each.sense_id == pk), places[0])
        self._set(place, sense_id=target.pk, guessed=False)

    def _move_sentence(self, edit: Edit, position: int, target: models.Sense) -> None:
        if edit.version not in ("", version_of(self._headword.tables)):
            raise Stale("The corpus has changed since these sentences were shown. Open them again.")
        if not (anchors := tuple(anchors_at(self._headword, np.array([position])))):
            raise UserError(f"“{self._headword.word}” does not stand at that position.")
        for row in self._rows:
            uses = uses_of(row)
            sentences = tuple(each for each in uses.sentences if each not in anchors) + anchors * (
                row == target
            )
            if sentences != uses.sentences:
                self._set_uses(row, replace(uses, sentences=sentences))

    def _merge(self, row: models.Sense, target: models.Sense) -> None:
        if row.uses or target.uses:
            self._set_uses(target, uses_of(target) | uses_of(row))
        for each in [*(place for _, place in self._places(row)), *self._remarks(row)]:
            self._set(each, sense_id=target.pk)
        self._remove(row)

    def _sort(
        self,
        places: Sequence[tuple[Key, models.Candidate]],
        rows: Sequence[models.Sense],
        division: Division | None = None,
        *,
        keeps_fixed: bool = False,
    ) -> None:
        """Each into its likeliest sense."""
        guesses = likeliest(division or self.now(), (key for key, _ in places))
        for key, place in places:
            if (index := guesses.get(collocate_of(key))) is not None:
                self._set(place, sense_id=rows[index].pk, guessed=place.guessed or not keeps_fixed)

    def _places(self, sense: models.Sense | None) -> list[tuple[Key, models.Candidate]]:
        standing = {pk: row for pk, row in senses_of(self._corpus, self._word).items() if not row.removed}
        return [
            (key, own_place(self._corpus, key, twins))
            for key, repeats in candidates_by_key(self._corpus, self._word).items()
            for twins in repeats.values()
            if standing.get(placed_twin(key, twins).sense_id or 0) == sense
        ]

    def _remarks(self, sense: models.Sense) -> list[models.Remarks]:
        return list(models.Remarks.objects.filter(sense=sense))

    def _row(self, number: int) -> models.Sense:
        return self._rows[self._division.index(number)]

    def _add(self, index: int) -> models.Sense:
        if len(self._rows) >= MOST_SENSES:
            raise UserError(f"An entry takes up to {MOST_SENSES} senses. Merge some first.")
        named = {"word": self._word[0], "pos": self._word[1], "shown": self._headword.word}
        row = models.Sense.objects.create(corpus=self._corpus, **named, label="", position=0, removed=True)
        self._set(row, removed=False, uses=Sense().as_json())
        self._rows.insert(index, row)
        return row

    def _remove(self, row: models.Sense) -> None:
        self._set(row, removed=True)
        self._rows.remove(row)

    def _set_uses(self, row: models.Sense, uses: Sense) -> None:
        self._set(row, uses=replace(uses, collocates=()).as_json())

    def _set(self, row: Model, **values: Any) -> None:
        if not (values := {name: value for name, value in values.items() if getattr(row, name) != value}):
            return
        *_, was, now = self.changes.setdefault(row, [row._meta.label, row.pk, {}, {}])
        for name, value in values.items():
            was.setdefault(name, getattr(row, name))
            setattr(row, name, value)
        now |= values
        row.save(update_fields=list(values))
