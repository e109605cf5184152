"""Editing labels, notes, cross-references and definitions."""

from typing import Annotated

from django.contrib.auth.models import User
from pydantic import AfterValidator, BaseModel, Field

from collocations.entries import models
from collocations.entries.changes import changing, save_as, who_changed
from collocations.entries.decisions import rows_of
from collocations.entries.editing import senses_of
from collocations.entries.entry import Collocation, Entry, Sense, entry_of
from collocations.entries.headwords import read_pasted
from collocations.entries.labels import labels_of
from collocations.entries.naming import Spelling, find_headword
from collocations.entries.remarks import Remarked, standing_remarks
from collocations.entries.translations import said_in
from collocations.entries.twins import own_candidate, own_sense, twins_by_id
from collocations.queries.words.lookup import UnknownWord
from corpora.base.errors import NotFound, UserError
from corpora.base.spelling import clean
from corpora.library.corrections import Word, corrected
from corpora.library.revisions import check_seen
from corpora.models import Corpus

Prose = Annotated[str, Field(max_length=2000), AfterValidator(clean)]


class Written(BaseModel):
    """Remarks as people type them."""

    labels: list[Spelling] = Field([], max_length=20, description="From the team's list.")
    note: Prose = ""
    see: list[Spelling] = Field([], max_length=20, description="Headwords, as `answer` or `answer (verb)`.")
    definition: Prose = Field("", description="Only a sense has one.")


def written(thing: Remarked) -> dict[str, object]:
    definition = thing.definition if isinstance(thing, Sense) else ""
    return {
        "labels": thing.labels,
        "note": thing.note,
        "see": list(map(str, thing.see)),
        "definition": definition,
    }


def _target(corpus: Corpus, typed: str) -> list[str]:
    try:
        (word, pos), shown = find_headword(corpus, *next(iter(read_pasted(typed)), (typed, "")))
    except UnknownWord as error:
        raise UserError(f"{error} Or give its part of speech, as in “{typed} (noun)”.") from None
    return [shown, word, pos]


def thing_in(entry: Entry, sense: int | None, collocation: int | None) -> Remarked:
    if sense and collocation:
        raise UserError("Name a sense or a collocation, but not both.")
    if not (sense or collocation):
        return entry
    found: list[Remarked] = [
        *(each for each in entry.senses if sense and each.id == sense),
        *(each for each in entry.collocations if collocation and each.id == collocation),
    ]
    if not found:
        raise NotFound(f"This {'sense' if sense else 'collocation'} is no longer in the entry.")
    return found[0]


def _about(
    corpus: Corpus, user: User, row: models.Remarks, thing: Remarked
) -> set[tuple[int | None, int | None]]:
    """Points `row` to the twin that is edited. Gives the sense and candidate that name each twin."""
    if isinstance(thing, Collocation) and thing.id:
        key, twins = twins_by_id(corpus, thing.id)
        row.candidate = own_candidate(key, twins)
        return {(None, twin.pk) for twin in twins}
    if isinstance(thing, Sense) and thing.id:
        standing = senses_of(corpus, (row.word, row.pos))
        row.sense = own_sense((row.word, row.pos), standing[thing.id])
        if not row.sense.changed:
            save_as(user, row.sense)  # It is no mere copy now, so it stays if empty.
        return {(number, None) for number, twin in standing.items() if twin == standing[thing.id]}
    return {(None, None)}


def successor(
    corpus: Corpus, user: User, entry: Entry, thing: Remarked
) -> tuple[models.Remarks, list[models.Remarks]]:
    """An unsaved row that says what `thing` says now, and the rows that it is to replace."""
    row = models.Remarks(corpus=corpus, word=entry.word, pos=entry.pos, shown=entry.headword, note=thing.note)
    twins, labels = _about(corpus, user, row, thing), labels_of(corpus)
    stored = rows_of(models.Remarks, corpus, corrected(corpus), [(entry.word, entry.pos)])
    earlier = [each for each in stored if (each.sense_id, each.candidate_id) in twins]
    row.labels = [labels.keys(name)[0] for name in thing.labels]
    row.see = [[each.headword, each.word, each.pos] for each in thing.see]
    row.definition = thing.definition if isinstance(thing, Sense) else ""
    row.translations = said_in(standing_remarks(earlier))
    return row, earlier


def store_remarks(user: User, row: models.Remarks, earlier: list[models.Remarks]) -> None:
    own = [each.pk for each in earlier if _owner(each) == _owner(row)]
    row.replaces = [each.pk for each in earlier if each.pk not in own]
    models.Remarks.objects.filter(pk__in=own).delete()
    save_as(user, row)


def set_remarks(
    corpus: Corpus,
    user: User,
    headword: Word,
    shown: str,
    sense: int | None,
    collocation: int | None,
    was: Written | None,
    wanted: Written,
) -> dict[str, object]:
    """Gives them as they now stand."""
    if wanted.definition and not sense:
        raise UserError("Only a sense has a definition.")
    see = [_target(corpus, each) for each in wanted.see]
    with changing(corpus):
        entry, labels = entry_of(corpus, headword, shown), labels_of(corpus)
        now = written(thing := thing_in(entry, sense, collocation))
        row, earlier = successor(corpus, user, entry, thing)
        seen = was.model_dump() if was else None
        check_seen(seen, now, wanted.model_dump(), lambda: _changed(earlier, seen or {}, now))
        if unknown := [name for name in wanted.labels if name not in labels.names]:
            raise UserError(f"“{unknown[0]}” is not on the team's list of labels. An editor can add it.")
        row.labels = [labels.keys(name)[0] for name in wanted.labels]
        row.note, row.definition, row.see = wanted.note, wanted.definition, see
        store_remarks(user, row, earlier)
        return written(thing_in(entry_of(corpus, headword), sense, collocation))


def _owner(row: models.Remarks) -> tuple[object, ...]:
    return row.word, row.pos, row.sense_id, row.candidate_id


def _changed(rows: list[models.Remarks], seen: dict[str, object], now: dict[str, object]) -> str:
    names = {"see": "cross-references"}
    told = (
        f"the {names.get(name, name)} to “{', '.join(value) if isinstance(value, list) else value}”"
        for name, value in now.items()
        if value != seen[name]
    )
    return f"{who_changed(rows[-1]) if rows else 'Someone'} changed {' and '.join(told)}."
