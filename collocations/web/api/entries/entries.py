"""Entries: reading, editing and exporting them."""

from contextlib import suppress
from dataclasses import dataclass

from django.contrib.auth.models import User
from django.http import HttpResponseBase
from ninja import Query, Schema
from pydantic import Field

from collocations.entries import editing, examples, remarking, repeats, sense_edits, translating
from collocations.entries.changes import changing
from collocations.entries.decisions import Decision
from collocations.entries.drafts import divide_draft
from collocations.entries.editing import Layout
from collocations.entries.entry import Entry, entry_of
from collocations.entries.exports.formats import Chosen, chosen_entries
from collocations.entries.keys import as_json
from collocations.entries.naming import Named, Spelling, find_headword
from collocations.entries.remarking import Written
from collocations.entries.translating import Retranslated
from collocations.entries.translations import Typed
from collocations.web.api.entries.common import Id, OfWord, SeenUnder
from collocations.web.entry_files import Exporting, entry_file
from collocations.web.streaming import streamed_array
from corpora.base.errors import UserError
from corpora.models import Corpus, Role
from corpora.web.api.routes import Routes

routes = Routes("entries", Role.LEXICOGRAPHER, encode=as_json)


class Rewording(Schema):
    was: str = Field(description="The wording that you have seen.")
    wording: Spelling


class NewSense(OfWord):
    label: Spelling


class Renaming(Schema):
    was: str = Field(description="The label that you have seen.")
    label: Spelling


class Arranging(OfWord):
    was: Layout = Field(description="The layout that you have seen.")
    layout: Layout


class Remarking(OfWord, Written):
    """With neither `sense` nor `collocation`, it is about the entry."""

    sense: Id | None = None
    collocation: Id | None = None
    was: Written | None = Field(None, description="The remarks that you have seen.")


class Retranslating(Schema):
    was: Typed | None = Field(None, description="The translations that you have seen.")
    translations: Typed | None = Field(
        description="By language, the best first. With null, a draft's hold again."
    )


class Translating(OfWord, Retranslating):
    """With neither `sense` nor `collocation`, they are the headword's."""

    sense: Id | None = None
    collocation: Id | None = None
    adds: bool = Field(False, description="Whether to put them after those that people have given.")


class Taking(Named):
    translations: Typed


@dataclass(frozen=True)
class Taken(Retranslated):
    judgement: int | None = None
    decision: Decision | None = None


class Repeating(Schema):
    sense: Id


@dataclass(frozen=True)
class Created:
    id: Id


@routes.get("/corpora/{corpus}/entries", response=list[Entry])
def list_entries(corpus: Corpus, chosen: Query[Chosen]) -> HttpResponseBase:
    """All entries, or that of one headword."""
    return streamed_array(chosen_entries(corpus, chosen)[1])


@routes.get("/corpora/{corpus}/entries/export")
def export_entries(corpus: Corpus, chosen: Query[Exporting]) -> HttpResponseBase:
    """A file for a dictionary writing system or a spreadsheet."""
    return entry_file(corpus, chosen)


@routes.get("/corpora/{corpus}/entries/layout")
def layout(corpus: Corpus, headword: Query[OfWord]) -> Layout:
    """The order of an entry's senses, and the order, sense and group of its collocations."""
    return editing.layout_of(entry_of(corpus, *find_headword(corpus, headword.word, headword.pos)))


@routes.put("/corpora/{corpus}/entries/layout")
def arrange(corpus: Corpus, user: User, body: Arranging) -> None:
    """Sorts collocations into senses and groups. A group exists as long as a collocation names it."""
    headword = find_headword(corpus, body.word, body.pos)[0]
    with changing(corpus):
        editing.arrange(corpus, user, headword, body.was, body.layout)
        if body.layout.sense_of != body.was.sense_of:
            with suppress(UserError):  # The entry can be arranged while no database is built.
                divide_draft(corpus, headword)


@routes.patch("/corpora/{corpus}/collocations/{int:collocation}")
def reword(corpus: Corpus, user: User, collocation: int, body: Rewording, seen: Query[SeenUnder]) -> None:
    """Changes how a collocation is printed."""
    editing.reword(corpus, user, collocation, body.was, body.wording, seen.words)


@routes.post("/corpora/{corpus}/collocations/{int:collocation}/repetition")
def repeat(corpus: Corpus, user: User, collocation: int, body: Repeating, seen: Query[SeenUnder]) -> Created:
    """Puts the pair in a further sense. There it has an id, a wording, examples and remarks of its own."""
    return Created(repeats.repeat(corpus, user, collocation, body.sense, seen.words).pk)


@routes.delete("/corpora/{corpus}/collocations/{int:collocation}")
def drop(corpus: Corpus, user: User, collocation: int, seen: Query[SeenUnder]) -> None:
    """Takes a pair out of one of several senses."""
    repeats.set_dropped(corpus, user, collocation, True, seen.words)


@routes.post("/corpora/{corpus}/collocations/{int:collocation}/restoration")
def restore_collocation(corpus: Corpus, user: User, collocation: int) -> None:
    """Puts it back, with all that it had there."""
    repeats.set_dropped(corpus, user, collocation, False)


@routes.put("/corpora/{corpus}/remarks", response=Written)
def set_remarks(corpus: Corpus, user: User, body: Remarking) -> dict[str, object]:
    """Replaces the labels, note and cross-references of an entry, a sense or a collocation."""
    wanted = Written(**body.model_dump(include=set(Written.model_fields)))
    headword, shown = find_headword(corpus, body.word, body.pos)
    return remarking.set_remarks(
        corpus, user, headword, shown, body.sense, body.collocation, body.was, wanted
    )


@routes.put("/corpora/{corpus}/translations")
def set_translations(corpus: Corpus, user: User, body: Translating) -> Retranslated:
    """Replaces the translations of a headword, a sense or a collocation."""
    about = *find_headword(corpus, body.word, body.pos), body.sense, body.collocation
    return translating.set_translations(corpus, user, *about, body.was, body.translations, adds=body.adds)


@routes.post("/corpora/{corpus}/translations")
def take_translation(corpus: Corpus, user: User, body: Taking) -> Taken:
    """Adds translations to a row of a sketch. If nobody has judged it, this accepts it."""
    done, judgement, decision = translating.take_translation(corpus, user, body, body.translations)
    return Taken(done.translations, done.before, done.collocation, judgement, decision)


@routes.put("/corpora/{corpus}/examples/{int:example}/translations")
def translate_example(
    corpus: Corpus, user: User, example: int, body: Retranslating, seen: Query[SeenUnder]
) -> Retranslated:
    """Replaces the translations of an example."""
    return examples.translate(corpus, user, example, body.was, body.translations or {}, seen.words)


@routes.post("/corpora/{corpus}/senses")
def add_sense(corpus: Corpus, user: User, body: NewSense) -> Created:
    """Adds a sense after the entry's others."""
    sense = editing.add_sense(corpus, user, *find_headword(corpus, body.word, body.pos), body.label)
    return Created(sense.pk)


@routes.post("/corpora/{corpus}/senses/edits")
def edit_senses(corpus: Corpus, user: User, body: sense_edits.Edit) -> sense_edits.Edited:
    """Names, merges, splits or discards senses, or moves a collocate or a sentence."""
    return sense_edits.edit_senses(corpus, user, body)


@routes.delete("/corpora/{corpus}/senses/edits/{int:edit}")
def undo_sense_edit(corpus: Corpus, user: User, edit: int) -> None:
    """Undoes such an edit of your own, unless somebody has changed the same things since."""
    sense_edits.undo_edit(corpus, user, edit)


@routes.patch("/corpora/{corpus}/senses/{int:sense}")
def rename_sense(corpus: Corpus, user: User, sense: int, body: Renaming, seen: Query[SeenUnder]) -> None:
    """Changes a sense's label."""
    editing.rename_sense(corpus, user, sense, body.was, body.label, seen.words)


@routes.delete("/corpora/{corpus}/senses/{int:sense}")
def delete_sense(corpus: Corpus, user: User, sense: int, was: Query[str], seen: Query[SeenUnder]) -> None:
    """Deletes a sense without collocations. `was` is the label that you have seen."""
    editing.delete_sense(corpus, user, sense, was, seen.words)


@routes.post("/corpora/{corpus}/senses/{int:sense}/restoration")
def restore_sense(corpus: Corpus, user: User, sense: int) -> None:
    """Brings a deleted sense back."""
    editing.restore_sense(corpus, user, sense)
