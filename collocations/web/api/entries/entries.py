"""Entries: reading, editing and exporting them."""

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from ninja import Query, Router, Schema
from pydantic import Field

from collocations.entries import editing
from collocations.entries.editing import Layout
from collocations.entries.entry import Entry, entry_of
from collocations.entries.exports.formats import Chosen, chosen_entries
from collocations.entries.naming import Spelling, find_headword
from collocations.web.api.entries.common import (
    Id,
    OfWord,
    SeenUnder,
    answer,
    answer_each,
    done,
    reading,
    writing,
)
from collocations.web.entry_files import Exporting, entry_file

router = Router(tags=["entries"])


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


class Created(Schema):
    id: Id


@router.get("/corpora/{corpus}/entries", response=list[Entry])
def list_entries(request: HttpRequest, corpus: str, chosen: Query[Chosen]) -> HttpResponseBase:
    """All entries, or that of one headword."""
    return answer_each(chosen_entries(reading(request, corpus), chosen)[1])


@router.get("/corpora/{corpus}/entries/export")
def export_entries(request: HttpRequest, corpus: str, chosen: Query[Exporting]) -> HttpResponseBase:
    """A file for a dictionary writing system or a spreadsheet."""
    return entry_file(reading(request, corpus), chosen)


@router.get("/corpora/{corpus}/entries/layout", response=Layout)
def layout(request: HttpRequest, corpus: str, headword: Query[OfWord]) -> HttpResponse:
    """The order of an entry's senses, and the order, sense and group of its collocations."""
    found = reading(request, corpus)
    return answer(editing.layout_of(entry_of(found, *find_headword(found, headword.word, headword.pos))))


@router.put("/corpora/{corpus}/entries/layout", response={204: None})
def arrange(request: HttpRequest, corpus: str, body: Arranging) -> HttpResponse:
    """Sorts collocations into senses and groups. A group exists as long as a collocation names it."""
    found, user = writing(request, corpus)
    editing.arrange(found, user, find_headword(found, body.word, body.pos)[0], body.was, body.layout)
    return done()


@router.patch("/corpora/{corpus}/collocations/{int:collocation}", response={204: None})
def reword(
    request: HttpRequest, corpus: str, collocation: int, body: Rewording, seen: Query[SeenUnder]
) -> HttpResponse:
    """Changes how a collocation is printed."""
    editing.reword(*writing(request, corpus), collocation, body.was, body.wording, seen.words)
    return done()


@router.post("/corpora/{corpus}/senses", response=Created)
def add_sense(request: HttpRequest, corpus: str, body: NewSense) -> HttpResponse:
    """Adds a sense after the entry's others."""
    found, user = writing(request, corpus)
    sense = editing.add_sense(found, user, *find_headword(found, body.word, body.pos), body.label)
    return answer({"id": sense.pk})


@router.patch("/corpora/{corpus}/senses/{int:sense}", response={204: None})
def rename_sense(
    request: HttpRequest, corpus: str, sense: int, body: Renaming, seen: Query[SeenUnder]
) -> HttpResponse:
    """Changes a sense's label."""
    editing.rename_sense(*writing(request, corpus), sense, body.was, body.label, seen.words)
    return done()


@router.delete("/corpora/{corpus}/senses/{int:sense}", response={204: None})
def delete_sense(
    request: HttpRequest, corpus: str, sense: int, was: Query[str], seen: Query[SeenUnder]
) -> HttpResponse:
    """Deletes a sense without collocations. `was` is the label that you have seen."""
    editing.delete_sense(*writing(request, corpus), sense, was, seen.words)
    return done()


@router.post("/corpora/{corpus}/senses/{int:sense}/restoration", response={204: None})
def restore_sense(request: HttpRequest, corpus: str, sense: int) -> HttpResponse:
    """Brings a deleted sense back."""
    editing.restore_sense(*writing(request, corpus), sense)
    return done()
