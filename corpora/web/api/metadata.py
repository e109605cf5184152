"""The fields of a corpus's metadata, in the API."""

from dataclasses import dataclass

from django.http import HttpRequest
from ninja import Field, Schema

from corpora.base.values import Reading
from corpora.library import metadata
from corpora.library.field_types import Question, questions
from corpora.library.metadata_edits import change_field, drop_field, field_parts
from corpora.library.metadata_tables import TableResult, apply_table
from corpora.library.revisions import REVISION_HELP, revision_of
from corpora.models import Corpus, Role
from corpora.web.api.managing import TAKES_FILES, sent_files
from corpora.web.api.routes import Routes

routes = Routes("metadata", Role.EDITOR, sign_in_first=True)


@dataclass(frozen=True)
class FieldDetails(metadata.Field):
    span: list[str]  # of dates or numbers: the lowest and the highest
    question: Question | None
    revision: str


class FieldChange(Schema):
    key: str
    name: str = Field("", description="Its new name. That of another field merges the two.")
    reading: Reading | None = Field(None, description="Its type, or the answer to its question")
    revision: str | None = Field(None, description=REVISION_HELP)


@routes.post("/corpora/{corpus}/metadata", openapi_extra=TAKES_FILES)
def upload_metadata(request: HttpRequest, corpus: Corpus, preview: bool = False) -> TableResult:
    """Add metadata from one CSV or XLSX table, with a row for each text or file. A preview keeps nothing."""
    return apply_table(corpus, *sent_files(request)[0], preview=preview)


@routes.get("/corpora/{corpus}/fields", Role.READER)
def list_fields(corpus: Corpus) -> list[FieldDetails]:
    """The fields of metadata, with their types, commonest values and open questions."""
    asked = {question.field: question for question in questions(corpus.pk)}
    spans = {field.key: field.span for field in metadata.typed_fields(corpus.pk)}
    return [
        FieldDetails(
            **vars(field),
            span=spans.get(field.key, []),
            question=asked.get(field.key),
            revision=revision_of(field_parts(field)),
        )
        for field in metadata.fields(corpus.pk)
    ]


@routes.patch("/corpora/{corpus}/fields")
def edit_field(corpus: Corpus, change: FieldChange) -> list[FieldDetails]:
    """Rename a field, or say how its values are read. The databases that filter by it follow."""
    change_field(corpus, change.key, name=change.name, reading=change.reading, revision=change.revision)
    return list_fields(corpus)


@routes.delete("/corpora/{corpus}/fields")
def delete_field(corpus: Corpus, key: str, revision: str | None = None) -> None:
    """Drop a field from all texts, unless a database filters by it."""
    drop_field(corpus, key, revision)
