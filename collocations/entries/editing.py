"""Wording, senses, groups and order. Each edit says what it replaces, and is refused if that has changed."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, count
from typing import Annotated, Any

from django.contrib.auth.models import User
from django.utils import timezone
from pydantic import Field

from collocations.entries import models
from collocations.entries.changes import changing, save_as, who, who_changed
from collocations.entries.decisions import rows_of
from collocations.entries.entry import Entry, entry_of, placed_twin, standing_senses, worded_twin
from collocations.entries.twins import candidates_by_key, check_words, own_candidate, own_sense, twins_by_id
from corpora.base.errors import NotFound, Stale, UserError
from corpora.base.options import Text
from corpora.base.spelling import clean
from corpora.library.corrections import Word, corrected
from corpora.library.revisions import check_seen
from corpora.models import Corpus

MOST_SENSES = 200


@dataclass(frozen=True)
class Place:
    collocation: int
    sense: int | None
    group: Annotated[Text, Field(max_length=500)]


@dataclass(frozen=True)
class Layout:
    """Both lists are in the order of the entry."""

    senses: list[int]
    places: list[Place]

    @property
    def collocations(self) -> list[int]:
        return [place.collocation for place in self.places]

    @property
    def sense_of(self) -> dict[int, int | None]:
        return {place.collocation: place.sense for place in self.places}

    def within(self, other: "Layout") -> "Layout":
        """Only the senses and collocations that the other has too."""
        known = set(other.collocations)
        senses = [sense for sense in self.senses if sense in other.senses]
        return Layout(senses, [place for place in self.places if place.collocation in known])


def layout_of(entry: Entry) -> Layout:
    places = [
        Place(each.id, sense.id, group.label)
        for sense in entry.senses
        for group in sense.groups
        for each in group.collocations
        if each.id
    ]
    return Layout([sense.id for sense in entry.senses if sense.id], places)


def reword(
    corpus: Corpus, user: User, candidate_id: int, was: str, wording: str, of: Iterable[Word] = ()
) -> None:
    with changing(corpus):
        key, twins = twins_by_id(corpus, candidate_id, of)
        last = worded_twin(key, twins)
        now = last.wording or last.default_wording
        check_seen(clean(was), now, wording, lambda: f"{who_changed(last)} changed the wording to “{now}”.")
        row = own_candidate(key, twins)
        row.wording = "" if wording == row.default_wording and not row.by_hand else wording
        save_as(user, row)


def senses_of(corpus: Corpus, headword: Word) -> dict[int, models.Sense]:
    correct = corrected(corpus)
    return standing_senses(correct(headword), rows_of(models.Sense, corpus, correct, [headword]))


def _check_room(entry: Entry) -> None:
    if len(layout_of(entry).senses) >= MOST_SENSES:
        raise UserError(f"An entry takes up to {MOST_SENSES} senses. Delete one first.")


def add_sense(corpus: Corpus, user: User, headword: Word, shown: str, label: str) -> models.Sense:
    with changing(corpus):
        entry = entry_of(corpus, headword)
        _check_room(entry)
        position = 1 + max((other.position for other in senses_of(corpus, headword).values()), default=0)
        sense = models.Sense(
            corpus=corpus, word=entry.word, pos=entry.pos, shown=shown, label=label, position=position
        )
        save_as(user, sense)
        return sense


def find_sense(corpus: Corpus, sense_id: int, of: Iterable[Word] = ()) -> models.Sense:
    """As it stands, whichever of its twins is named."""
    named = models.Sense.with_removed.filter(corpus=corpus, pk=sense_id).first()
    if named is None:
        raise NotFound("This sense has been deleted.")
    check_words(corpus, [(named.word, named.pos)], of)
    return senses_of(corpus, (named.word, named.pos))[sense_id]


def _check_label(sense: models.Sense, was: str, wanted: str | None = None) -> None:
    if sense.removed:
        raise NotFound(f"{who_changed(sense)} deleted this sense.")
    now = sense.label
    check_seen(clean(was), now, wanted, lambda: f"{who_changed(sense)} renamed the sense “{now}”.")


def _save(corpus: Corpus, user: User, sense: models.Sense) -> None:
    save_as(user, own_sense(corrected(corpus)((sense.word, sense.pos)), sense))


def rename_sense(
    corpus: Corpus, user: User, sense_id: int, was: str, label: str, of: Iterable[Word] = ()
) -> None:
    with changing(corpus):
        sense = find_sense(corpus, sense_id, of)
        _check_label(sense, was, label)
        sense.label = label
        _save(corpus, user, sense)


def delete_sense(corpus: Corpus, user: User, sense_id: int, was: str, of: Iterable[Word] = ()) -> None:
    with changing(corpus):
        sense = find_sense(corpus, sense_id, of)
        _check_label(sense, was)
        standing = senses_of(corpus, (sense.word, sense.pos))
        for shown in entry_of(corpus, (sense.word, sense.pos)).senses:
            if shown.id is None or standing[shown.id] != sense:
                continue
            if shown.groups:
                raise UserError(f"The sense “{sense.label}” still has collocations. Move them out first.")
            if shown.disputed:
                raise UserError(
                    f"The sense “{sense.label}” still has “{shown.disputed[0]}”, which is disputed. "
                    "An editor must settle that first."
                )
        sense.removed = True
        _save(corpus, user, sense)


def restore_sense(corpus: Corpus, user: User, sense_id: int) -> None:
    with changing(corpus):
        sense = find_sense(corpus, sense_id)
        if sense.removed:
            _check_room(entry_of(corpus, (sense.word, sense.pos)))
            sense.removed = False
            _save(corpus, user, sense)


def arrange(corpus: Corpus, user: User, headword: Word, was: Layout, wanted: Layout) -> None:
    """What `wanted` does not mention, such as a collocation accepted meanwhile, stays and comes last."""
    with changing(corpus):
        entry = entry_of(corpus, headword)
        now = layout_of(entry)
        current = {place.collocation: place for place in now.places}
        stored = candidates_by_key(corpus, headword).items()
        twins = {rows[0].pk: (key, rows) for key, repeats in stored for rows in repeats.values()}
        placed = [placed_twin(*twins[number]) for number in current]
        check_seen(was.within(now), now.within(was), None, lambda: _rearranged(entry, placed, was), now)
        if any(place.sense not in (None, *now.senses) for place in wanted.places):
            raise Stale("That sense has been deleted, or belongs to another entry.", now)
        if not {place.collocation for place in wanted.places} <= {*current, *was.collocations}:
            raise UserError("Only the accepted collocations of this entry can be arranged.")
        if wanted != was and wanted.within(now) == was.within(now):
            raise Stale("This move concerns something that is no longer in the entry.", now)

        order = list(dict.fromkeys([*(each for each in wanted.senses if each in now.senses), *now.senses]))
        senses = _order_senses(corpus, user, (entry.word, entry.pos), order)
        places = {place.collocation: place for place in wanted.places if place.collocation in current}
        places |= {number: place for number, place in current.items() if number not in places}
        positions = _positions(row.position for row in placed)
        moment, rows = timezone.now(), []
        for place, position in zip(_as_printed(places.values(), order), positions, strict=False):
            guessed = placed_twin(*twins[place.collocation]).guessed
            rows.append(row := own_candidate(*twins[place.collocation]))
            row.guessed = guessed and place.sense == current[place.collocation].sense
            row.sense, row.group = senses.get(place.sense), "" if place.group == row.heading else place.group
            row.position, row.placed_by, row.placed, row.dropped = position, user, moment, False
        fields = ["sense", "guessed", "group", "position", "placed_by", "placed", "dropped"]
        models.Candidate.objects.bulk_update(rows, fields, batch_size=200)


def _order_senses(corpus: Corpus, user: User, headword: Word, order: list[int]) -> dict[Any, models.Sense]:
    standing = senses_of(corpus, headword)
    senses = {number: own_sense(headword, standing[number]) for number in order}
    positions = _positions(sense.position for sense in senses.values())
    for sense, position in zip(senses.values(), positions, strict=False):
        sense.position = position
        if sense.copy_of_id and sense.copy_of_id not in standing and not sense.changed:
            # It is no mere copy now, so it stays if empty.
            sense.changed_by, sense.changed = user, timezone.now()
    models.Sense.objects.bulk_update(senses.values(), ["position", "changed_by", "changed"])
    return senses


def _positions(held: Iterable[int | None]) -> Iterator[int]:
    """Those that are held already come first, so that what is left out meanwhile finds its old place."""
    known = sorted({position for position in held if position is not None})
    return chain(known, count(max(known, default=-1) + 1))


def _as_printed(places: Iterable[Place], senses: list[int]) -> list[Place]:
    groups: dict[int | None, dict[str, list[Place]]] = {sense: {} for sense in (*senses, None)}
    for place in places:
        groups[place.sense].setdefault(place.group, []).append(place)
    return [place for sense in groups.values() for group in sense.values() for place in group]


def _rearranged(entry: Entry, placed: list[models.Candidate], was: Layout) -> str:
    last = max(placed, key=lambda row: row.placed.timestamp() if row.placed else 0, default=None)
    actor, now = who(last.placed_by, last.placed) if last else "Someone", layout_of(entry)
    wordings = {each.id: each.wording for each in entry.collocations}
    senses = {
        sense.id: f"in the sense “{sense.label}”" if sense.id else "without a sense" for sense in entry.senses
    }
    before = {place.collocation: place for place in was.places}
    moved = [
        f"“{wordings[place.collocation]}” is now under “{place.group}” {senses[place.sense]}"
        for place in now.places
        if before.get(place.collocation, place) != place
    ]
    if moved[3:]:
        moved[3:] = [f"and {len(moved) - 3} more have moved"]
    kind = "collocations" if was.within(now).senses == now.within(was).senses else "senses"
    return f"{actor} rearranged the entry: {'; '.join(moved) or f'the {kind} are in another order'}."
