"""Creating, filling, steering and deleting corpora through the API."""

from typing import IO, Any
from uuid import UUID

from django.contrib.auth.models import User
from django.db import transaction
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from ninja import Field, Query, Schema

from corpora.base.errors import UserError
from corpora.intake import menu
from corpora.intake.adding import Reading, add_texts, first_look, go_on
from corpora.intake.language import change_language
from corpora.intake.originals import check_disk
from corpora.intake.translations import typed_translations
from corpora.intake.uploads import cancel_intake
from corpora.library.access import check_edits_parts, closed_combination, corpus_for, visible_corpora
from corpora.library.catalogue import Summary, create_corpus, rename_corpus, set_limits, set_public, summaries
from corpora.library.combining import combine, set_parts
from corpora.library.removal import delete_corpus, discard_unfinished
from corpora.library.reports import Details, details
from corpora.models import Corpus, Role
from corpora.parsers import language_code
from corpora.readers import Preview
from corpora.web.access import may_edit, writer
from corpora.web.api import resumable
from corpora.web.api.routes import Routes
from corpora.web.downloads import conllu_download

routes = Routes("corpora", sign_in_first=True)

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


class Parts(Schema):
    parts: list[str] = Field(max_length=1000, description="The names of corpora that you may read")


class NewCombination(Parts):
    name: str
    public: bool = False


class Changes(Schema):
    name: str | None = None
    public: bool | None = None
    reader_lines: int | None = Field(None, description="The most from one query. An explicit null lifts it.")
    visitor_budget: bool | None = Field(None, description="Whether anonymous requests have a budget of work.")


class ModelChoice(Schema):
    model: str = _MODEL


class NewLanguage(ModelChoice):
    language: str


class FileOptions(Reading):
    model: str = _MODEL
    translation: list[str] = Field(
        [], description="Another language in the files, which goes to a linked corpus: fr, or fr=MODEL"
    )


def _details(request: HttpRequest, corpus: Corpus) -> Details:
    return details(corpus, for_editor=may_edit(request, corpus))


def sent_files(request: HttpRequest) -> list[tuple[str, IO[bytes]]]:
    check_disk(int(request.headers.get("Content-Length") or 0))  # Looking at the files writes them to disk.
    files = [(file.name or "upload", file.file) for _, some in request.FILES.lists() for file in some]
    if not files:
        raise UserError(
            "No file came with this request. Send multipart/form-data, as `curl -F files=@NAME` does."
        )
    return files  # type: ignore[return-value]


@routes.get("/models")
def list_models(request: HttpRequest, language: str) -> list[menu.MenuItem]:
    """The parsers' models for a language. The first is the default."""
    writer(request)
    return menu.menu(language_code(language))


@routes.get("/corpora")
def list_corpora(request: HttpRequest) -> list[Summary]:
    """The corpora that you may read."""
    return summaries(visible_corpora(request.user))


@routes.post("/corpora", status=201)
def create(request: HttpRequest, user: User, new: NewCorpus) -> Details:
    """Create an empty corpus. Use the name in the answer: it may end in ~ and your own."""
    choice = menu.chosen(new.model, language_code(new.language))
    return _details(request, create_corpus(new.name, choice, user, public=new.public))


@routes.post("/combinations", status=201)
def create_combination(request: HttpRequest, user: User, new: NewCombination) -> Details:
    """Make a corpus that reads several others as one. Ask for it until its state is `ready`."""
    return _details(request, combine(new.name, new.parts, user, public=new.public))


@routes.put("/corpora/{corpus}/parts")
def change_parts(request: HttpRequest, corpus: str, user: User, chosen: Parts) -> Details:
    """Give a combination just these parts."""
    found = closed_combination(user, corpus) or corpus_for(user, corpus, Role.OWNER)
    set_parts(found, chosen.parts, user)
    found.refresh_from_db()
    return _details(request, found)


@routes.get("/corpora/{corpus}")
def describe(request: HttpRequest, corpus: Corpus) -> Details:
    """A corpus's size, and what it is doing."""
    return _details(request, corpus)


@routes.patch("/corpora/{corpus}", Role.OWNER)
def change(request: HttpRequest, corpus: Corpus, user: User, changes: Changes) -> Details:
    """Rename a corpus, make it public or private, or change its limits for readers."""
    with transaction.atomic():
        if changes.name is not None:
            rename_corpus(corpus, changes.name, user)
        if changes.public is not None:
            set_public(corpus, changes.public)
        if changes.model_fields_set & {"reader_lines", "visitor_budget"}:
            lines = (
                changes.reader_lines if "reader_lines" in changes.model_fields_set else corpus.reader_lines
            )
            budget = corpus.visitor_budget if changes.visitor_budget is None else changes.visitor_budget
            set_limits(corpus, lines, budget)
    return _details(request, corpus)


@routes.post("/corpora/{corpus}/language", Role.OWNER, status=202)
def set_language(request: HttpRequest, corpus: Corpus, new: NewLanguage) -> Details:
    """Give a corpus another language. What Collex has parsed is parsed again."""
    change_language(corpus, menu.chosen(new.model, language_code(new.language)))
    return _details(request, corpus)


@routes.delete("/corpora/{corpus}", Role.OWNER)
def delete(corpus: Corpus) -> None:
    """Delete a corpus for good, with its databases and decisions."""
    delete_corpus(corpus)


@routes.post("/corpora/{corpus}/files", Role.EDITOR, status=202, openapi_extra=TAKES_FILES)
def add_files(request: HttpRequest, corpus: Corpus, user: User, options: Query[FileOptions]) -> Details:
    """Add files in one request. Ask for the corpus until its state is `ready`, then read its report."""
    choice = menu.chosen(options.model, corpus.language, corpus)
    add_texts(corpus, user, [], sent_files(request), options, choice, typed_translations(options.translation))
    return _details(request, corpus)


@routes.post("/preview", openapi_extra=TAKES_FILES)
def preview(request: HttpRequest, user: User, language: str, reading: Query[Reading]) -> Preview | None:
    """How the start of a file would be read. Nothing is kept."""
    return first_look(user, [], sent_files(request), reading.options(language_code(language)))


@routes.router.api_operation(["POST", "OPTIONS"], "/uploads", url_name="uploads", include_in_schema=False)
def begin_upload(request: HttpRequest) -> HttpResponse:
    return resumable.respond(request, writer(request), request.path)


@routes.router.api_operation(
    ["HEAD", "PATCH", "POST", "DELETE"], "/uploads/{uuid:key}", include_in_schema=False
)
def continue_upload(request: HttpRequest, key: UUID) -> HttpResponse:
    return resumable.respond(request, writer(request), request.path.rpartition("/")[0])


@routes.post("/corpora/{corpus}/cancel", Role.EDITOR)
def cancel(request: HttpRequest, corpus: Corpus) -> Details:
    """Stop reading and parsing. The finished texts join the corpus; the others wait."""
    cancel_intake(corpus)
    return _details(request, corpus)


@routes.post("/corpora/{corpus}/retry", Role.EDITOR)
def resume(request: HttpRequest, corpus: Corpus, choice: Query[ModelChoice]) -> Details:
    """Go on with whatever was cancelled, has failed or is waiting, if need be with another model."""
    go_on(corpus, choice.model)
    return _details(request, corpus)


@routes.post("/corpora/{corpus}/discard", Role.EDITOR)
def discard(request: HttpRequest, corpus: Corpus) -> Details:
    """Give up the files and texts whose reading or parsing has halted."""
    discard_unfinished(corpus)
    return _details(request, corpus)


@routes.get("/corpora/{corpus}/export", Role.EDITOR)
def export(request: HttpRequest, corpus: Corpus) -> HttpResponseBase:
    """The whole corpus as CoNLL-U."""
    check_edits_parts(request.user, corpus)
    return conllu_download(corpus)
