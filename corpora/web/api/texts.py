"""A corpus's texts, their metadata and the reports on them, in the API."""

from dataclasses import dataclass
from uuid import UUID

from django.contrib.auth.models import User
from ninja import Field, Query, Schema

from corpora.base.errors import UserError
from corpora.intake import menu
from corpora.intake.adding import add_texts, pasted
from corpora.intake.arrivals import whole
from corpora.library import duplicates, reports
from corpora.library.metadata_edits import set_metadata
from corpora.library.removal import remove_texts
from corpora.library.revisions import REVISION_HELP, revision_of
from corpora.library.texts import (
    PAGE,
    TextPage,
    TextRow,
    from_file,
    matching,
    sentences_of,
    text_page,
    text_row,
)
from corpora.models import Corpus, Role
from corpora.web.api.managing import FileOptions
from corpora.web.api.routes import Routes

routes = Routes("texts", sign_in_first=True)


class Search(Schema):
    q: str = Field("", description="Part of a name or of a value, KEY=VALUE, or file=NAME")
    after: int = Field(0, ge=0)
    before: int = Field(0, ge=0)
    top: int = Field(PAGE, ge=1, le=1000)


class Stretch(Schema):
    start: int = Field(0, ge=0, le=1 << 40)
    top: int = Field(PAGE, ge=1, le=1000)


class NewText(Schema):
    text: str
    name: str = ""


class NewTexts(FileOptions):
    texts: list[NewText] = Field([], max_length=10_000)
    uploads: list[UUID] = Field([], max_length=10_000, description="The ids of finished tus uploads")


class Metadata(Schema):
    metadata: dict[str, str]
    revision: str | None = Field(None, description=REVISION_HELP)


@dataclass(frozen=True)
class TextDetails(TextRow):
    revision: str


def _details(text: TextRow) -> TextDetails:
    return TextDetails(**vars(text), revision=revision_of(text.metadata))


class Removal(Schema):
    ids: list[int] = Field([], max_length=100_000)
    file: str = Field("", description="All texts from this file, folder or archive, in place of `ids`")


@dataclass(frozen=True)
class Removed:
    removed: int


@routes.get("/corpora/{corpus}/texts")
def list_texts(corpus: Corpus, search: Query[Search]) -> TextPage:
    """A page of texts. Pass its `after` on to get the next."""
    return text_page(corpus, search.q, search.after, search.before, search.top)


@routes.post("/corpora/{corpus}/texts", Role.EDITOR, status=202)
def add(corpus: Corpus, user: User, new: NewTexts) -> reports.Details:
    """Add texts that stand in the request, or files that were sent to /uploads."""
    arrivals, files = [whole(user, key) for key in new.uploads], [pasted(t.text, t.name) for t in new.texts]
    add_texts(corpus, user, arrivals, files, new, menu.chosen(new.model, corpus.language, corpus))
    return reports.details(corpus, for_editor=True)


@routes.post("/corpora/{corpus}/texts/remove", Role.EDITOR)
def remove(corpus: Corpus, removal: Removal) -> Removed:
    """Remove texts. The databases rebuild themselves."""
    if bool(removal.file) == ("ids" in removal.model_fields_set):
        raise UserError("Say which texts should go: give either their `ids` or their `file`.")
    texts = from_file(corpus, removal.file) if removal.file else matching(corpus).filter(pk__in=removal.ids)
    return Removed(remove_texts(corpus, texts))


@routes.get("/corpora/{corpus}/texts/{int:text_id}")
def get_text(corpus: Corpus, text_id: int) -> TextDetails:
    """A text's name, size and metadata."""
    return _details(text_row(corpus, text_id))


@routes.patch("/corpora/{corpus}/texts/{int:text_id}", Role.EDITOR)
def change_text(corpus: Corpus, text_id: int, new: Metadata) -> TextDetails:
    """Replace a text's metadata."""
    set_metadata(corpus, text_id, new.metadata.items(), new.revision)
    return _details(text_row(corpus, text_id))


@routes.get("/corpora/{corpus}/texts/{int:text_id}/sentences", Role.EDITOR)
def list_sentences(corpus: Corpus, text_id: int, stretch: Query[Stretch]) -> list[str]:
    """A text's sentences, as they were written."""
    return sentences_of(corpus, text_row(corpus, text_id), stretch.start, stretch.top)


@routes.get("/corpora/{corpus}/report", Role.EDITOR)
def report(corpus: Corpus, stretch: Query[Stretch]) -> reports.Report:
    """What was skipped and why, by file and line."""
    return reports.report(corpus, stretch.start, stretch.top)


@routes.get("/corpora/{corpus}/repeats", Role.EDITOR)
def repeats(corpus: Corpus) -> reports.Repeats:
    """Sentences that stand in the corpus more than once, such as boilerplate."""
    return reports.repeats(corpus)


@routes.get("/corpora/{corpus}/duplicates", Role.EDITOR)
def list_duplicates(corpus: Corpus, stretch: Query[Stretch]) -> duplicates.Duplicates:
    """Texts that are nearly the same as another."""
    return duplicates.duplicates(corpus, stretch.start, stretch.top)


@routes.post("/corpora/{corpus}/duplicates/remove", Role.EDITOR)
def remove_duplicates(corpus: Corpus, revision: str | None = None) -> Removed:
    """Remove all the copies. With the list's `revision`, the answer is 409 if that has changed."""
    return Removed(duplicates.remove_duplicates(corpus, revision))
