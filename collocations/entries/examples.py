"""Ticking, shortening and removing example sentences."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from django.contrib.auth.models import User

from collocations.entries.changes import changing, save_as, who_changed
from collocations.entries.decisions import Decision
from collocations.entries.entry import entry_of, key_of, standing_examples, standing_places
from collocations.entries.judging import accept, decision_on
from collocations.entries.keys import Key
from collocations.entries.models import Candidate, Example
from collocations.entries.naming import Named, candidate_for
from collocations.entries.quotes import Quote, Span, check_marks, find_marks, likest_mark, shortened, writable
from collocations.entries.translating import Retranslated, check_translations
from collocations.entries.translations import Translations, united
from collocations.entries.twins import (
    check_words,
    first_place,
    own_candidate,
    own_example,
    place_of,
    repeats_of,
    twins_of,
)
from collocations.queries.hits.lines import Line
from corpora.base.errors import NotFound, Stale, UserError
from corpora.base.spelling import clean
from corpora.library.corrections import Word
from corpora.library.revisions import check_seen
from corpora.models import Corpus

MOST_EXAMPLES = 100  # per collocation

Before = Literal["absent", "removed", "ticked"]


@dataclass(frozen=True)
class Ticked:
    example: Example
    before: Before
    judgement: int | None
    decision: Decision


def headword_mark(line: Line, role: str) -> int:
    return line.base_mark if role == "base" else line.collocate_mark


def _of_twins(twins: list[Candidate]) -> dict[str, Example]:
    rows = Example.with_removed.filter(candidate__in=twins)
    return {example.original: example for example in standing_examples(rows)}


def _standing(corpus: Corpus, place: Candidate) -> dict[str, Example]:
    return _of_twins(twins_of(corpus, key_of(place), place.repeat)[1])


def examples_of(corpus: Corpus, key: Key) -> list[Example]:
    """In all of its senses."""
    places = standing_places(*repeats_of(corpus, key))
    return [example for twins in places for example in _of_twins(twins).values() if not example.removed]


def _check_room(corpus: Corpus, place: Candidate) -> None:
    if sum(not example.removed for example in _standing(corpus, place).values()) >= MOST_EXAMPLES:
        raise UserError(f"A collocation takes up to {MOST_EXAMPLES} examples. Remove one first.")


def tick(
    corpus: Corpus,
    user: User,
    named: Named,
    text: str,
    marks: list[Span] | None,
    headword: int | None,
    source: str,
    collocation: int | None = None,
    translations: Translations | None = None,
) -> Ticked:
    """An example for a candidate that nobody has judged accepts it, and gives the id to undo that.

    Without `marks`, the text is a typed one, and the words are looked for in it.
    `collocation` chooses among the senses in which the pair stands.
    """
    with changing(corpus):
        candidate = candidate_for(corpus, named)
        text = clean(text) if marks is None else writable(text)
        if not text.strip():
            raise UserError("The example has no text.")
        typed = marks is None
        if marks is None:
            own, other = find_marks(text, [candidate.shown, candidate.collocate_shown])
            marks = sorted(filter(None, (own, other)))
            headword = marks.index(own) if own else None
        check_marks(text, marks)
        if headword is None and not typed:
            headword = likest_mark(text, marks, candidate.word, candidate.collocate)
        if headword is not None and not 0 <= headword < len(marks):
            raise UserError("headword_mark must be the number of one of the marks, counted from 0.")
        place = place_of(corpus, candidate, collocation)
        example = _standing(corpus, place).get(text)
        before: Before = "absent" if example is None else "removed" if example.removed else "ticked"
        if example is None or example.removed:
            _check_room(corpus, place)
            new = Example(original=text, original_marks=marks, text=text, marks=marks)
            example = own_example(place, new)
            example.source, example.headword_mark, example.typed = source, headword, typed
            example.translations = translations or {}
            save_as(user, example)
        is_judged = decision_on(corpus, candidate).verdict
        judgement = None if is_judged else accept(corpus, user, candidate, named)
        return Ticked(example, before, judgement, decision_on(corpus, candidate))


def _example(corpus: Corpus, example_id: int, of: Iterable[Word] = ()) -> Example:
    """As it stands, whichever of its twins is named."""
    named = Example.with_removed.filter(pk=example_id, candidate__corpus=corpus).first()
    if named is None:
        raise NotFound("Someone has removed this example.")
    check_words(corpus, key_of(named.candidate).words, of)
    return _standing(corpus, named.candidate)[named.original]


def _kept(corpus: Corpus, example_id: int, of: Iterable[Word]) -> Example:
    example = _example(corpus, example_id, of)
    if example.removed:
        raise NotFound(f"{who_changed(example)} removed this example.")
    return example


def _check_text(example: Example, was: str, wanted: str | None = None) -> None:
    now = example.text
    check_seen(was, now, wanted, lambda: f"{who_changed(example)} changed the example to “{now}”")


def _save(corpus: Corpus, user: User, example: Example) -> Example:
    place = example.candidate
    own = own_example(own_candidate(*twins_of(corpus, key_of(place), place.repeat)), example)
    save_as(user, own)
    return own


def shorten(
    corpus: Corpus, user: User, example_id: int, was: str, text: str, of: Iterable[Word] = ()
) -> Example:
    """Always from the original, so what was cut can come back."""
    with changing(corpus):
        example = _kept(corpus, example_id, of)
        _check_text(example, was, text)
        example.text, example.marks = shortened(example.original, example.original_marks, text)
        example.drafted = False  # Whoever shortens it wants it printed.
        return _save(corpus, user, example)


def translate(
    corpus: Corpus,
    user: User,
    example_id: int,
    was: Translations | None,
    wanted: Translations,
    of: Iterable[Word] = (),
) -> Retranslated:
    with changing(corpus):
        example = _kept(corpus, example_id, of)
        check_translations(was, before := united(example.translations), wanted, who_changed(example))
        example.translations = wanted
        _save(corpus, user, example)
        return Retranslated(wanted, before)


def remove(
    corpus: Corpus, user: User, example_id: int, was: str, of: Iterable[Word] = (), *, forget: bool = False
) -> None:
    """`forget` takes back the first tick or removal of a sentence, so that a draft may propose it again."""
    with changing(corpus):
        example = _example(corpus, example_id, of)
        if example.removed and not forget:
            return
        _check_text(example, was)
        if forget:
            example.delete()
        else:
            example.removed = True
            _save(corpus, user, example)


def move(
    corpus: Corpus, user: User, example_id: int, was: str, collocation: int, of: Iterable[Word] = ()
) -> Example:
    """To the same pair in another of its senses."""
    with changing(corpus):
        example = _kept(corpus, example_id, of)
        _check_text(example, was)
        place = place_of(corpus, example.candidate, collocation)
        if (there := _standing(corpus, place).get(example.original)) and not there.removed:
            raise UserError("That sense has this example already.")
        _check_room(corpus, place)
        save_as(user, moved := own_example(place, example))
        example.removed = True
        _save(corpus, user, example)
        return moved


def drafted_example(place: Candidate, quote: Quote) -> Example:
    """Unsaved."""
    example = Example(
        original=quote.text, original_marks=quote.marks, text=quote.text, marks=quote.marks, drafted=True
    )
    example.candidate, example.source, example.headword_mark = place, quote.source, quote.headword_mark
    example.translations = quote.translations
    return example


def remove_drafted(corpus: Corpus, user: User, named: Named, text: str) -> Example:
    """It is stored as a removed example, and so outlives the draft."""
    with changing(corpus):
        key = key_of(candidate_for(corpus, named))
        if known := _standing(corpus, place := first_place(corpus, key)).get(text):
            if known.removed:
                return known
            raise Stale(f"{who_changed(known)} has kept this example.", known.text)
        own = (each for each in entry_of(corpus, key.headword).collocations if each.key == key)
        quote = next((quote for each in own for quote in each.examples if quote.original == text), None)
        if quote is None:
            raise NotFound("The draft no longer has this example.")
        example = drafted_example(place, quote)
        example.removed = True
        save_as(user, example)
        return example


def restore(corpus: Corpus, user: User, example_id: int) -> Example:
    with changing(corpus):
        example = _example(corpus, example_id)
        if not example.removed:
            return example
        _check_room(corpus, example.candidate)
        example.removed = False
        return _save(corpus, user, example)
