"""Where work is written while a correction has made one word of several.

What is stored under a corrected-away word is read, but never changed. Before it is edited, it gets a twin
under the present word, which then speaks for both. So undoing the correction gives the old word its work
as it was, and leaves the work in between with the word on which it was done.
"""

from collections.abc import Collection, Iterable
from typing import Any, TypeVar

from django.db.models import Model
from django.utils import timezone

from collocations.entries.decisions import rows_of
from collocations.entries.entry import key_of, placed_twin, standing_places, standing_senses
from collocations.entries.keys import Key, written_as
from collocations.entries.models import Candidate, Example, Sense
from corpora.base.errors import NotFound, UserError
from corpora.library.corrections import Word, corrected
from corpora.models import Corpus

Row = TypeVar("Row", bound=Model)


def candidates_by_key(corpus: Corpus, headword: Word) -> dict[Key, dict[int, list[Candidate]]]:
    """Per key, the twins of each of its repeats."""
    correct = corrected(corpus)
    found: dict[Key, dict[int, list[Candidate]]] = {}
    for row in rows_of(Candidate, corpus, correct, [headword]):
        found.setdefault(key_of(row).corrected(correct), {}).setdefault(row.repeat, []).append(row)
    return found


def repeats_of(corpus: Corpus, key: Key) -> tuple[Key, dict[int, list[Candidate]]]:
    """The key as it is now, and all that is stored for it."""
    key = key.corrected(corrected(corpus))
    return key, candidates_by_key(corpus, key.headword).get(key, {})


def twins_of(corpus: Corpus, key: Key, repeat: int = 0) -> tuple[Key, list[Candidate]]:
    key, repeats = repeats_of(corpus, key)
    return key, repeats.get(repeat, [])


def twins_by_id(corpus: Corpus, number: int, seen: Iterable[Word] = ()) -> tuple[Key, list[Candidate]]:
    named = Candidate.objects.filter(corpus=corpus, pk=number).first()
    if named is None:
        raise NotFound("This collocation is no longer in the entry.")
    check_words(corpus, key_of(named).words, seen)
    return twins_of(corpus, key_of(named), named.repeat)


def check_words(corpus: Corpus, stored: Collection[Word], seen: Iterable[Word]) -> None:
    """An id names the oldest twin. Once their merge is undone, that is no longer what the page shows."""
    correct = corrected(corpus)
    now, meant = dict.fromkeys(map(correct, stored)), dict.fromkeys(map(correct, seen))
    if not meant.keys() <= now.keys():
        owner = " + ".join(f"{word} ({pos})" for word, pos in now if (word, pos) not in meant)
        raise NotFound(f"A correction has been undone, so this now belongs to {owner or 'another word'}.")


def _copy(row: Row, **changes: Any) -> Row:
    values = {field.attname: getattr(row, field.attname) for field in row._meta.fields}
    return type(row)(**values | {"id": None, "changed_by_id": None, "changed": None} | changes)


def under_key(row: Candidate, key: Key) -> Candidate:
    """An unsaved candidate with what `row` knows of the corpus, and with nobody's work."""
    return _copy(
        row,
        **key._asdict(),
        shown=written_as(row.shown, (row.word, row.pos), key.headword),
        collocate_shown=written_as(row.collocate_shown, key_of(row).partner, key.partner),
        **dict.fromkeys(("wording", "group"), ""),
        **dict.fromkeys(("sense_id", "position", "placed_by_id", "placed")),
        dropped=False,
        guessed=False,
    )


def own_candidate(key: Key, twins: list[Candidate]) -> Candidate:
    own = next((row for row in twins if key_of(row) == key), None)
    if own is None:
        own = under_key(twins[0], key)
        own.save()
    return own


def own_place(corpus: Corpus, key: Key, twins: list[Candidate]) -> Candidate:
    """`own_candidate`, in the place that holds for them all."""
    placed, row = placed_twin(key, twins), own_candidate(key, twins)
    if placed != row:
        row.group, row.position, row.guessed = placed.group, placed.position, placed.guessed
        row.dropped, row.placed_by, row.placed = placed.dropped, placed.placed_by, timezone.now()
        senses = standing_senses(key.headword, rows_of(Sense, corpus, corrected(corpus), [key.headword]))
        sense = senses.get(placed.sense_id or 0)
        row.sense = own_sense(key.headword, sense) if sense else None
        row.save()
    return row


def first_place(corpus: Corpus, key: Key) -> Candidate:
    """Of a stored pair, the row that takes examples unless they are meant for another of its senses."""
    key, repeats = repeats_of(corpus, key)
    return own_candidate(key, standing_places(key, repeats)[0])


def place_of(corpus: Corpus, pair: Candidate, collocation: int | None) -> Candidate:
    """`collocation` is the pair's id in one of its senses."""
    if collocation is None:
        return first_place(corpus, key_of(pair))
    key, twins = twins_by_id(corpus, collocation)
    if key != key_of(pair).corrected(corrected(corpus)):
        raise UserError("That collocation is another pair.")
    return own_candidate(key, twins)


def own_sense(headword: Word, sense: Sense) -> Sense:
    """`sense` is the twin that speaks for the others."""
    if (sense.word, sense.pos) == headword:
        return sense
    shown = written_as(sense.shown, (sense.word, sense.pos), headword)
    own = _copy(
        sense, word=headword[0], pos=headword[1], shown=shown, copy_of_id=sense.copy_of_id or sense.pk
    )
    own.save()
    return own


def own_example(candidate: Candidate, example: Example) -> Example:
    """`example` as it stands, to be saved under `candidate`."""
    earlier = Example.with_removed.filter(candidate=candidate, original=example.original).first()
    return _copy(example, id=earlier and earlier.pk, candidate_id=candidate.pk)
