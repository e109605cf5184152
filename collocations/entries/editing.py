"""Wording, senses, groups and order. Each edit says what it replaces, and is refused if that has changed."""

from dataclasses import dataclass
from typing import Annotated

from django.contrib.auth.models import User
from django.http import Http404
from django.utils import timezone
from pydantic import Field

from collocations.entries import models
from collocations.entries.changes import changing, save_as, who
from collocations.entries.entry import Collocation, Entry, entry_of, key_of
from collocations.options import Text
from corpora.corrections import Word, corrected
from corpora.errors import Stale, UserError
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


def layout_of(entry: Entry) -> Layout:
    places = [
        Place(each.id, sense.id, group.label)
        for sense in entry.senses
        for group in sense.groups
        for each in group.collocations
        if each.id
    ]
    return Layout([sense.id for sense in entry.senses if sense.id], places)


def _collocation(corpus: Corpus, candidate_id: int) -> Collocation:
    row = models.Candidate.objects.filter(corpus=corpus, pk=candidate_id).first()
    if row:
        key, entry = key_of(row).corrected(corrected(corpus)), entry_of(corpus, (row.word, row.pos))
        for each in entry.collocations + entry.left_out:
            if each.key == key and each.id:
                return each
    raise Http404("This collocation is no longer in the entry.")


def reword(corpus: Corpus, user: User, candidate_id: int, was: str, wording: str) -> None:
    with changing(corpus):
        collocation = _collocation(corpus, candidate_id)
        row = models.Candidate.objects.get(pk=collocation.id or 0)
        if collocation.wording not in (was, wording):
            change = f"{who(row.changed_by, row.changed)} changed the wording to “{collocation.wording}”."
            raise Stale(change, collocation.wording)
        row.wording = wording
        save_as(user, row)


def add_sense(corpus: Corpus, user: User, headword: Word, shown: str, label: str) -> models.Sense:
    with changing(corpus):
        entry = entry_of(corpus, headword)
        others = models.Sense.objects.filter(pk__in=layout_of(entry).senses)
        if len(others) >= MOST_SENSES:
            raise UserError(f"An entry takes up to {MOST_SENSES} senses. Delete one first.")
        position = 1 + max((other.position for other in others), default=0)
        sense = models.Sense(
            corpus=corpus, word=entry.word, pos=entry.pos, shown=shown, label=label, position=position
        )
        save_as(user, sense)
        return sense


def _sense(corpus: Corpus, sense_id: int, was: str) -> models.Sense:
    sense = models.Sense.objects.filter(corpus=corpus, pk=sense_id).first()
    if sense is None:
        raise Http404("This sense has been deleted.")
    if sense.label != was:
        raise Stale(f"{who(sense.changed_by, sense.changed)} renamed the sense “{sense.label}”.", sense.label)
    return sense


def rename_sense(corpus: Corpus, user: User, sense_id: int, was: str, label: str) -> None:
    with changing(corpus):
        sense = _sense(corpus, sense_id, was)
        sense.label = label
        save_as(user, sense)


def delete_sense(corpus: Corpus, sense_id: int, was: str) -> None:
    with changing(corpus):
        sense = _sense(corpus, sense_id, was)
        if any(
            each.id == sense_id and each.groups for each in entry_of(corpus, (sense.word, sense.pos)).senses
        ):
            raise UserError(f"The sense “{sense.label}” still has collocations. Move them out first.")
        sense.delete()


def arrange(corpus: Corpus, user: User, headword: Word, was: Layout, wanted: Layout) -> None:
    """What `wanted` does not mention, such as a collocation accepted meanwhile, stays and comes last."""
    with changing(corpus):
        entry = entry_of(corpus, headword)
        now = layout_of(entry)
        current = {place.collocation: place for place in now.places}
        rows = models.Candidate.objects.in_bulk(current)
        if change := _difference(entry, was, now):
            last = max(
                rows.values(), key=lambda row: row.placed.timestamp() if row.placed else 0, default=None
            )
            actor = who(last.placed_by, last.placed) if last else "Someone"
            raise Stale(f"{actor} rearranged the entry: {change}.", now)
        if any(place.sense not in (None, *now.senses) for place in wanted.places):
            raise Stale("That sense has been deleted, or belongs to another entry.", now)
        if not {place.collocation for place in wanted.places} <= {*current, *_ids(was)}:
            raise UserError("Only the accepted collocations of this entry can be arranged.")

        places = {place.collocation: place for place in wanted.places if place.collocation in current}
        places |= {number: place for number, place in current.items() if number not in places}
        moment = timezone.now()
        for position, place in enumerate(places.values()):
            row = rows[place.collocation]
            row.sense_id, row.group = place.sense, "" if place.group == row.heading else place.group
            row.position, row.placed_by, row.placed = position, user, moment
        fields = ["sense", "group", "position", "placed_by", "placed"]
        models.Candidate.objects.bulk_update(rows.values(), fields, batch_size=200)
        order = dict.fromkeys([*(number for number in wanted.senses if number in now.senses), *now.senses])
        senses = [models.Sense(pk=number, position=position) for position, number in enumerate(order)]
        models.Sense.objects.bulk_update(senses, ["position"])


def _ids(layout: Layout) -> list[int]:
    return [place.collocation for place in layout.places]


def _same_order(first: list[int], second: list[int]) -> bool:
    both = set(first) & set(second)
    return [each for each in first if each in both] == [each for each in second if each in both]


def _difference(entry: Entry, was: Layout, now: Layout) -> str:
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
    if moved:
        return "; ".join(moved[:3]) + (f"; and {len(moved) - 3} more have moved" if moved[3:] else "")
    if not _same_order(was.senses, now.senses):
        return "the senses are in another order"
    return "" if _same_order(_ids(was), _ids(now)) else "the collocations are in another order"
