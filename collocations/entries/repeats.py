"""A pair in several senses. In each it has its own wording, group, examples and remarks."""

from collections.abc import Iterable

from django.contrib.auth.models import User
from django.utils import timezone

from collocations.entries.changes import changing
from collocations.entries.editing import senses_of
from collocations.entries.entry import entry_of, placed_twin, standing_places, worded_twin
from collocations.entries.models import Candidate
from collocations.entries.twins import own_place, own_sense, repeats_of, twins_by_id, under_key
from corpora.base.errors import NotFound, UserError
from corpora.library.corrections import Word
from corpora.models import Corpus


def repeat(corpus: Corpus, user: User, collocation: int, sense_id: int, of: Iterable[Word] = ()) -> Candidate:
    """It starts with the wording and the group that it has where it stands, and without examples."""
    with changing(corpus):
        key, twins = twins_by_id(corpus, collocation, of)
        entry = entry_of(corpus, key.headword, drafts=False)
        sense = next((each for each in entry.senses if each.id == sense_id), None)
        if sense is None:
            raise NotFound("That sense has been deleted, or belongs to another entry.")
        if all(each.key != key for each in entry.collocations):
            raise UserError("Accept the collocation first.")
        if same := next((each for each in sense.collocations if each.key == key), None):
            raise UserError(f"“{same.wording}” is in the sense “{sense.label}” already.")
        worded, placed = worded_twin(key, twins), placed_twin(key, twins)
        row = under_key(worded, key)
        row.wording, row.group = worded.wording, placed.group
        row.sense = own_sense(key.headword, senses_of(corpus, key.headword)[sense_id])
        row.save()
        row.repeat = row.pk  # No other has this number, so no merge makes twins of two repeats.
        _place(user, row, dropped=False)
        return row


def _place(user: User, row: Candidate, *, dropped: bool) -> None:
    row.dropped, row.placed_by, row.placed = dropped, user, timezone.now()
    row.save()


def set_dropped(corpus: Corpus, user: User, collocation: int, dropped: bool, of: Iterable[Word] = ()) -> None:
    """Takes a pair out of one of its senses, or puts it back there with all that it had."""
    with changing(corpus):
        key, twins = twins_by_id(corpus, collocation, of)
        if dropped and standing_places(*repeats_of(corpus, key)) == [twins]:
            raise UserError("The collocation stands in no other sense. Reject it instead.")
        _place(user, own_place(corpus, key, twins), dropped=dropped)
