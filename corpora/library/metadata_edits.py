"""Changing one text's metadata, and renaming, dropping or rereading a field."""

from collections.abc import Iterable

from django.db import transaction

from corpora.base import limits, sql
from corpora.base.errors import UserError
from corpora.base.spelling import clean
from corpora.base.values import READINGS, Reading
from corpora.jobs.queue import published
from corpora.library.field_types import FieldNames, restore_written, understand
from corpora.library.metadata import Field, fields
from corpora.library.parts import check_own_texts
from corpora.library.revisions import Parts, check_revision, take_turn
from corpora.library.signals import field_leaving
from corpora.library.texts import matching
from corpora.models import Corpus
from corpora.readers.items import clean_metadata


@transaction.atomic
def set_metadata(
    corpus: Corpus, text_id: int, pairs: Iterable[tuple[str, str]], revision: str | None = None
) -> None:
    """Replaces all of the text's metadata. A field without a value is dropped."""
    check_own_texts(take_turn(corpus))
    name = FieldNames(corpus.pk)
    given = [(name(clean(key)), clean(value)) for key, value in pairs if clean(value)]
    metadata = clean_metadata(given)
    if list(metadata.items()) != given:
        raise UserError(
            "Each value needs a field name of its own, without “=”. A text may have "
            f"{limits.METADATA_FIELDS} fields of {limits.METADATA_CHARACTERS} characters each."
        )
    text = matching(corpus).filter(pk=text_id)
    for now, edits in text.select_for_update(no_key=True).values_list("metadata", "edits"):
        check_revision(revision, "this text's metadata", now, metadata)
        if changed := {key: metadata.get(key, "") for key, _ in now.items() ^ metadata.items()}:
            text.update(metadata=metadata, edits=(now if edits is None else edits) | changed)
            understand(corpus.pk, changed)
            published.send(Corpus, corpus=corpus)


def field_parts(field: Field) -> Parts:
    """For its revision."""
    return {"its type": READINGS[field.reading], "the number of its texts": field.texts}


def _locked_field(corpus: Corpus, key: str, revision: str | None) -> str:
    check_own_texts(take_turn(corpus))
    known = {field.key: field for field in fields(corpus.pk, 1)}
    if (field := known.get(FieldNames(corpus.pk)(clean(key)))) is None:
        raise UserError(
            f"No text has the field “{clean(key)}”. The fields are: {', '.join(known) or 'none'}."
        )
    check_revision(revision, f"the field “{field.key}”", field_parts(field))
    return field.key


@transaction.atomic
def change_field(
    corpus: Corpus, key: str, *, name: str = "", reading: Reading | None = None, revision: str | None = None
) -> str:
    """Gives the field's name from now on. The `name` of another field merges the two."""
    key = _locked_field(corpus, key, revision)
    if reading:
        # An answer is about the doubtful values alone: others may have come from a file of another habit.
        is_answer = corpus.metadata_fields.filter(name=key, doubts__has_key=reading).exists()
        if not is_answer:
            restore_written(corpus.pk, key)
        understand(corpus.pk, [key], reading)
    if clean(name) not in ("", key):
        key = _rename(corpus, key, clean(name))
    published.send(Corpus, corpus=corpus)
    return key


def _rename(corpus: Corpus, old: str, new: str) -> str:
    if new not in clean_metadata([(new, "?")]):
        raise UserError(f"A field's name may have {limits.METADATA_CHARACTERS} characters, and no “=”.")
    new = new if new.casefold() == old.casefold() else FieldNames(corpus.pk)(new)
    names = {"corpus": corpus.pk, "old": old, "new": new}
    for (text,) in sql.execute(
        "SELECT name FROM corpora_text WHERE corpus_id = %(corpus)s AND NOT removed "
        "AND metadata ->> %(old)s <> metadata ->> %(new)s LIMIT 1",
        names,
    ):
        raise UserError(f"“{text}” has different values for “{old}” and “{new}”. Choose another name.")
    field_leaving.send(Corpus, corpus=corpus, old=old, new=new)
    moved = (
        "{0} = CASE WHEN {0} ? %(old)s THEN {0} - %(old)s::text "
        "|| jsonb_build_object(%(new)s::text, {0} -> %(old)s::text) ELSE {0} END"
    )
    sql.execute(
        f"UPDATE corpora_text SET {', '.join(map(moved.format, ('metadata', 'written', 'edits')))} "
        "WHERE corpus_id = %(corpus)s AND (metadata ? %(old)s OR edits ? %(old)s)",
        names,
    )
    field, _ = corpus.metadata_fields.get_or_create(name=old)
    if other := corpus.metadata_fields.filter(name=new).first():
        field.reading = other.reading or field.reading
        field.former_names += other.former_names
        other.delete()
    field.name, field.former_names = new, sorted({*field.former_names, old})
    field.save()
    understand(corpus.pk, [new])
    return new


@transaction.atomic
def drop_field(corpus: Corpus, key: str, revision: str | None = None) -> None:
    """It counts as an edit, so adding the same files again does not bring it back."""
    key = _locked_field(corpus, key, revision)
    field_leaving.send(Corpus, corpus=corpus, old=key, new="")
    sql.execute(
        "UPDATE corpora_text SET metadata = metadata - %(key)s::text, written = written - %(key)s::text, "
        "edits = edits || jsonb_build_object(%(key)s::text, '') "
        "WHERE corpus_id = %(corpus)s AND metadata ? %(key)s",
        {"corpus": corpus.pk, "key": key},
    )
    understand(corpus.pk, [key])
    published.send(Corpus, corpus=corpus)
