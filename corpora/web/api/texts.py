"""A corpus's texts, their metadata and the reports on them, in the API."""

from dataclasses import dataclass
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from ninja import Field, Query, Router, Schema

from corpora.base.errors import UserError
from corpora.intake import menu
from corpora.intake.adding import add_texts, pasted
from corpora.intake.arrivals import whole
from corpora.library import reports
from corpora.library.access import corpus_for
from corpora.library.metadata_edits import TableResult, apply_table, set_metadata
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
from corpora.models import Role
from corpora.web.access import writer
from corpora.web.api.common import json_response
from corpora.web.api.managing import TAKES_FILES, FileOptions, sent_files

router = Router(tags=["texts"])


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


def _details(text: TextRow) -> HttpResponse:
    return json_response(TextDetails(**vars(text), revision=revision_of(text.metadata)))


class Removal(Schema):
    ids: list[int] = Field([], max_length=100_000)
    file: str = Field("", description="All texts from this file, folder or archive, in place of `ids`")


@dataclass(frozen=True)
class Removed:
    removed: int


@router.get("/corpora/{corpus}/texts", response=TextPage)
def list_texts(request: HttpRequest, corpus: str, search: Query[Search]) -> HttpResponse:
    """A page of texts. Pass its `after` on to get the next."""
    found = corpus_for(request.user, corpus)
    return json_response(text_page(found, search.q, search.after, search.before, search.top))


@router.post("/corpora/{corpus}/texts", response={202: reports.Details})
def add(request: HttpRequest, corpus: str, new: NewTexts) -> HttpResponse:
    """Add texts that stand in the request, or files that were sent to /uploads."""
    found = corpus_for(sender := writer(request), corpus, Role.EDITOR)
    arrivals, files = [whole(sender, key) for key in new.uploads], [pasted(t.text, t.name) for t in new.texts]
    add_texts(found, sender, arrivals, files, new, menu.chosen(new.model, found.language, found))
    return json_response(reports.details(found, for_editor=True), 202)


@router.post("/corpora/{corpus}/texts/remove", response=Removed)
def remove(request: HttpRequest, corpus: str, removal: Removal) -> HttpResponse:
    """Remove texts. The databases rebuild themselves."""
    found = corpus_for(writer(request), corpus, Role.EDITOR)
    if bool(removal.file) == ("ids" in removal.model_fields_set):
        raise UserError("Say which texts should go: give either their `ids` or their `file`.")
    texts = from_file(found, removal.file) if removal.file else matching(found).filter(pk__in=removal.ids)
    return json_response(Removed(remove_texts(found, texts)))


@router.get("/corpora/{corpus}/texts/{int:text_id}", response=TextDetails)
def get_text(request: HttpRequest, corpus: str, text_id: int) -> HttpResponse:
    """A text's name, size and metadata."""
    return _details(text_row(corpus_for(request.user, corpus), text_id))


@router.patch("/corpora/{corpus}/texts/{int:text_id}", response=TextDetails)
def change_text(request: HttpRequest, corpus: str, text_id: int, new: Metadata) -> HttpResponse:
    """Replace a text's metadata."""
    found = corpus_for(writer(request), corpus, Role.EDITOR)
    set_metadata(found, text_id, new.metadata.items(), new.revision)
    return _details(text_row(found, text_id))


@router.get("/corpora/{corpus}/texts/{int:text_id}/sentences", response=list[str])
def list_sentences(request: HttpRequest, corpus: str, text_id: int, stretch: Query[Stretch]) -> HttpResponse:
    """A text's sentences, as they were written."""
    found = corpus_for(request.user, corpus, Role.EDITOR)
    return json_response(sentences_of(found, text_row(found, text_id), stretch.start, stretch.top))


@router.post("/corpora/{corpus}/metadata", response=TableResult, openapi_extra=TAKES_FILES)
def upload_metadata(request: HttpRequest, corpus: str) -> HttpResponse:
    """Add metadata from one CSV or XLSX table, with a row for each text or file."""
    found = corpus_for(writer(request), corpus, Role.EDITOR)
    return json_response(apply_table(found, *sent_files(request)[0]))


@router.get("/corpora/{corpus}/report", response=reports.Report)
def report(request: HttpRequest, corpus: str, stretch: Query[Stretch]) -> HttpResponse:
    """What was skipped and why, by file and line."""
    return json_response(
        reports.report(corpus_for(request.user, corpus, Role.EDITOR), stretch.start, stretch.top)
    )


@router.get("/corpora/{corpus}/repeats", response=reports.Repeats)
def repeats(request: HttpRequest, corpus: str) -> HttpResponse:
    """Sentences that stand in the corpus more than once, such as boilerplate."""
    return json_response(reports.repeats(corpus_for(request.user, corpus, Role.EDITOR)))
