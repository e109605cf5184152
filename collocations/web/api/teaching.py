"""Levels and shared exercises, in the API."""

from datetime import datetime

from django.http import HttpRequest, HttpResponseBase
from ninja import Field, File, Query, Schema, UploadedFile

from collocations.entries.naming import Named, named_key
from collocations.learners.exercises import sets
from collocations.learners.exercises.exercises import ExerciseOptions, exercises
from collocations.learners.exercises.models import SharedSet
from collocations.learners.levels import word_lists
from collocations.learners.levels.levels import choose_level, level_names
from collocations.queries.sources import Source
from collocations.web.learners.exercises import exercise_file
from corpora.base.errors import UserError
from corpora.base.options import Text
from corpora.base.spelling import shortened
from corpora.models import Corpus, Role
from corpora.web.addresses import address, public_address
from corpora.web.api.routes import Routes

routes = Routes("learners", Role.EDITOR)


class Levels(Schema):
    levels: list[str] = Field(description="The easiest first. The last has the words that no other has.")
    are_bands: bool = Field(description="Without a list, they are bands of frequency and dispersion.")
    skipped: list[str] = []


def _levels_of(corpus: Corpus) -> Levels:
    names, are_bands = level_names(corpus)
    return Levels(levels=names, are_bands=are_bands)


@routes.get("/corpora/{corpus}/levels", Role.READER)
def levels(corpus: Corpus) -> Levels:
    """What the option `level` can be."""
    return _levels_of(corpus)


@routes.post("/corpora/{corpus}/levels")
def upload_levels(corpus: Corpus, file: File[UploadedFile | None] = None) -> Levels:
    """For editors. A word list with levels, as CSV or XLSX, takes the place of the one before."""
    if file is None:
        raise UserError("Send the list as the form field “file”.")
    skipped = word_lists.save_word_list(corpus, file.name or "", file).skipped
    return _levels_of(corpus).model_copy(update={"skipped": skipped})


@routes.delete("/corpora/{corpus}/levels")
def remove_levels(corpus: Corpus) -> None:
    """For editors. Words are in bands again."""
    word_lists.remove_word_list(corpus)


class NewLevel(Named):
    level: Text = Field(description="Empty for the one that follows from its words and its frequency.")
    seen: Text | None = Field(None, description="The level that was set before, or empty for none.")


@routes.put("/corpora/{corpus}/levels/collocation", Role.LEXICOGRAPHER)
def set_level(corpus: Corpus, new: NewLevel) -> None:
    """For lexicographers. It holds under both words of the collocation."""
    if not (new.pos and new.collocate_pos):
        raise UserError("Give both tags, as the `key` in a graded list does.")
    choose_level(Source.open(corpus, new.database), named_key(corpus, new), new.level, new.seen)


class ExportOptions(ExerciseOptions):
    format: Text = Field(description="worksheet, moodle or anki.")


@routes.get("/corpora/{corpus}/exercises/export", Role.READER)
def export_exercises(request: HttpRequest, corpus: Corpus, options: Query[ExportOptions]) -> HttpResponseBase:
    """The same set as a file."""
    items = exercises(Source.of(corpus, options, request.user), options).items
    return exercise_file(options.format, shortened(options.words), items, corpus)


class NewSet(ExerciseOptions):
    title: Text = ""
    seen: list[Text] | None = Field(
        None, description="The items' ids. If they differ now, the answer is 409."
    )


class Shared(Schema):
    id: int
    title: str
    link: str
    exercises: int
    created: datetime


def _shared(request: HttpRequest, kept: SharedSet) -> Shared:
    link = public_address(request, address("shared-exercises", kept.token))
    return Shared(id=kept.pk, title=kept.title, link=link, exercises=len(kept.items), created=kept.created)


@routes.get("/corpora/{corpus}/exercises/sets")
def shared_sets(request: HttpRequest, corpus: Corpus) -> list[Shared]:
    """For editors."""
    return [_shared(request, each) for each in sets.shared_sets(corpus)]


@routes.post("/corpora/{corpus}/exercises/sets", status=201)
def share_set(request: HttpRequest, corpus: Corpus, new: NewSet) -> Shared:
    """For editors. Whoever has the link can do the exercises, even if the corpus is private."""
    return _shared(request, sets.share(Source.of(corpus, new, request.user), new, new.title, new.seen))


@routes.delete("/corpora/{corpus}/exercises/sets/{int:number}")
def withdraw_set(corpus: Corpus, number: int) -> None:
    """For editors."""
    sets.withdraw(corpus, number)
