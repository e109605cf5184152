"""Creating, filling, steering and deleting corpora through the API."""

from typing import IO, Any
from uuid import UUID

from django.db import transaction
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from ninja import Field, Query, Router, Schema

from corpora.base.errors import UserError
from corpora.intake import menu
from corpora.intake.adding import Reading, add_texts, first_look, go_on
from corpora.intake.originals import check_disk
from corpora.intake.uploads import cancel_intake
from corpora.library.access import corpus_for, role_of, visible_corpora
from corpora.library.catalogue import Summary, create_corpus, rename_corpus, set_limits, set_public, summaries
from corpora.library.removal import delete_corpus, discard_unfinished
from corpora.library.reports import Details, details
from corpora.models import Corpus, Role
from corpora.parsers import language_code
from corpora.readers import Preview
from corpora.web.access import writer
from corpora.web.api import resumable
from corpora.web.api.common import json_response
from corpora.web.downloads import conllu_download

router = Router(tags=["corpora"])

# Declared by hand, since a parameter would be read and written to disk before anyone asks who sent it.
_FILES = {
    "type": "object",
    "properties": {"files": {"type": "array", "items": {"type": "string", "format": "binary"}}},
}
TAKES_FILES: dict[str, Any] = {"requestBody": {"content": {"multipart/form-data": {"schema": _FILES}}}}
_MODEL = Field("", description="A key from /models. Without one, the default or the corpus's own.")


class NewCorpus(Schema):
    name: str
    language: str
    model: str = _MODEL
    public: bool = False


class Changes(Schema):
    name: str | None = None
    public: bool | None = None
    reader_lines: int | None = Field(None, description="The most from one query. An explicit null lifts it.")
    visitor_budget: bool | None = Field(None, description="Whether anonymous requests have a budget of work.")


class ModelChoice(Schema):
    model: str = _MODEL


class FileOptions(Reading):
    model: str = _MODEL


def _details(request: HttpRequest, corpus: Corpus, status: int = 200) -> HttpResponse:
    for_editor = (role_of(request.user, corpus) or 0) >= Role.EDITOR
    return json_response(details(corpus, for_editor=for_editor), status)


def sent_files(request: HttpRequest) -> list[tuple[str, IO[bytes]]]:
    check_disk(int(request.headers.get("Content-Length") or 0))  # Looking at the files writes them to disk.
    files = [(file.name or "upload", file.file) for _, some in request.FILES.lists() for file in some]
    if not files:
        raise UserError(
            "No file came with this request. Send multipart/form-data, as `curl -F files=@NAME` does."
        )
    return files  # type: ignore[return-value]


@router.get("/models", response=list[menu.MenuItem])
def list_models(request: HttpRequest, language: str) -> HttpResponse:
    """The parsers' models for a language. The first is the default."""
    writer(request)
    return json_response(menu.menu(language_code(language)))


@router.get("/corpora", response=list[Summary])
def list_corpora(request: HttpRequest) -> HttpResponse:
    """The corpora that you may read."""
    return json_response(summaries(visible_corpora(request.user)))


@router.post("/corpora", response={201: Details})
def create(request: HttpRequest, new: NewCorpus) -> HttpResponse:
    """Create an empty corpus. Use the name in the answer: it may end in ~ and your own."""
    owner = writer(request)
    choice = menu.chosen(new.model, language_code(new.language))
    return _details(request, create_corpus(new.name, choice, owner, public=new.public), 201)


@router.get("/corpora/{corpus}", response=Details)
def describe(request: HttpRequest, corpus: str) -> HttpResponse:
    """A corpus's size, and what it is doing."""
    return _details(request, corpus_for(request.user, corpus))


@router.patch("/corpora/{corpus}", response=Details)
def change(request: HttpRequest, corpus: str, changes: Changes) -> HttpResponse:
    """Rename a corpus, make it public or private, or change its limits for readers."""
    found = corpus_for(user := writer(request), corpus, Role.OWNER)
    with transaction.atomic():
        if changes.name is not None:
            rename_corpus(found, changes.name, user)
        if changes.public is not None:
            set_public(found, changes.public)
        if changes.model_fields_set & {"reader_lines", "visitor_budget"}:
            lines = changes.reader_lines if "reader_lines" in changes.model_fields_set else found.reader_lines
            budget = found.visitor_budget if changes.visitor_budget is None else changes.visitor_budget
            set_limits(found, lines, budget)
    return _details(request, found)


@router.delete("/corpora/{corpus}", response={204: None})
def delete(request: HttpRequest, corpus: str) -> HttpResponse:
    """Delete a corpus for good, with its databases and decisions."""
    delete_corpus(corpus_for(writer(request), corpus, Role.OWNER))
    return HttpResponse(status=204)


@router.post("/corpora/{corpus}/files", response={202: Details}, openapi_extra=TAKES_FILES)
def add_files(request: HttpRequest, corpus: str, options: Query[FileOptions]) -> HttpResponse:
    """Add files in one request. Ask for the corpus until its state is `ready`, then read its report."""
    found = corpus_for(sender := writer(request), corpus, Role.EDITOR)
    add_texts(
        found, sender, [], sent_files(request), options, menu.chosen(options.model, found.language, found)
    )
    return _details(request, found, 202)


@router.post("/preview", response=Preview, openapi_extra=TAKES_FILES)
def preview(request: HttpRequest, language: str, reading: Query[Reading]) -> HttpResponse:
    """How the start of a file would be read. Nothing is kept."""
    sender = writer(request)
    return json_response(
        first_look(sender, [], sent_files(request), reading.options(language_code(language)))
    )


@router.api_operation(["POST", "OPTIONS"], "/uploads", url_name="uploads", include_in_schema=False)
def begin_upload(request: HttpRequest) -> HttpResponse:
    return resumable.respond(request, writer(request), request.path)


@router.api_operation(["HEAD", "PATCH", "POST", "DELETE"], "/uploads/{uuid:key}", include_in_schema=False)
def continue_upload(request: HttpRequest, key: UUID) -> HttpResponse:
    return resumable.respond(request, writer(request), request.path.rpartition("/")[0])


@router.post("/corpora/{corpus}/cancel", response=Details)
def cancel(request: HttpRequest, corpus: str) -> HttpResponse:
    """Stop reading and parsing. The finished texts join the corpus; the others wait."""
    cancel_intake(found := corpus_for(writer(request), corpus, Role.EDITOR))
    return _details(request, found)


@router.post("/corpora/{corpus}/retry", response=Details)
def resume(request: HttpRequest, corpus: str, choice: Query[ModelChoice]) -> HttpResponse:
    """Go on with whatever was cancelled, has failed or is waiting, if need be with another model."""
    found = corpus_for(writer(request), corpus, Role.EDITOR)
    go_on(found, choice.model)
    return _details(request, found)


@router.post("/corpora/{corpus}/discard", response=Details)
def discard(request: HttpRequest, corpus: str) -> HttpResponse:
    """Give up the files and texts whose reading or parsing has halted."""
    discard_unfinished(found := corpus_for(writer(request), corpus, Role.EDITOR))
    return _details(request, found)


@router.get("/corpora/{corpus}/export")
def export(request: HttpRequest, corpus: str) -> HttpResponseBase:
    """The whole corpus as CoNLL-U."""
    return conllu_download(corpus_for(request.user, corpus, Role.EDITOR))
