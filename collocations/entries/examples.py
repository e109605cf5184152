"""Ticking, shortening and removing example sentences."""

from django.contrib.auth.models import User
from django.http import Http404

from collocations.entries.changes import changing, save_as, who
from collocations.entries.decisions import Decision, rows_of
from collocations.entries.entry import key_of
from collocations.entries.judging import accept, decision_on
from collocations.entries.keys import Key
from collocations.entries.models import Candidate, Example
from collocations.entries.naming import Named, candidate_for
from collocations.entries.quotes import Span, check_marks, find_marks, likest_mark, shortened, writable
from collocations.evidence.lines import Line
from corpora.corrections import corrected
from corpora.errors import Stale, UserError
from corpora.models import Corpus
from corpora.text import clean

MOST_EXAMPLES = 100  # per collocation


def headword_mark(line: Line, role: str) -> int:
    return line.base_mark if role == "base" else line.collocate_mark


def examples_of(corpus: Corpus, key: Key) -> list[Example]:
    correct = corrected(corpus)
    key = key.corrected(correct)
    rows = rows_of(Candidate, corpus, correct, [key.headword])
    same = [row for row in rows if key_of(row).corrected(correct) == key]
    return list(Example.objects.filter(candidate__in=same).order_by("pk")) if same else []


def tick(
    corpus: Corpus,
    user: User,
    named: Named,
    text: str,
    marks: list[Span] | None,
    headword: int | None,
    source: str,
) -> tuple[Example, int | None, Decision]:
    """An example for a candidate that nobody has judged accepts it, and gives the id to undo that.

    Without `marks`, the text is a typed one, and the words are looked for in it.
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
        ticked = examples_of(corpus, key_of(candidate))
        example = next((each for each in ticked if each.original == text), None)
        if example is None:
            if len(ticked) >= MOST_EXAMPLES:
                raise UserError(f"A collocation takes up to {MOST_EXAMPLES} examples. Remove one first.")
            example = Example(candidate=candidate, source=source, headword_mark=headword)
            example.original, example.original_marks = example.text, example.marks = text, marks
            save_as(user, example)
        judgement = None if decision_on(corpus, candidate).verdict else accept(corpus, user, candidate)
        return example, judgement, decision_on(corpus, candidate)


def _example(corpus: Corpus, example_id: int, was: str) -> Example:
    example = Example.objects.filter(pk=example_id, candidate__corpus=corpus).first()
    if example is None:
        raise Http404("Someone has removed this example.")
    if example.text != was:
        change = f"{who(example.changed_by, example.changed)} changed the example to “{example.text}”"
        raise Stale(change, example.text)
    return example


def shorten(corpus: Corpus, user: User, example_id: int, was: str, text: str) -> Example:
    """Always from the original, so what was cut can come back."""
    with changing(corpus):
        example = _example(corpus, example_id, was)
        example.text, example.marks = shortened(example.original, example.original_marks, text)
        save_as(user, example)
        return example


def remove(corpus: Corpus, example_id: int, was: str) -> None:
    with changing(corpus):
        example = _example(corpus, example_id, was)
        # Merged candidates may each have had the sentence ticked.
        for each in examples_of(corpus, key_of(example.candidate)):
            if each.original == example.original:
                each.delete()
