"""The fields of a corpus's metadata, and the tables that fill them."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from pydantic import Field

from corpora.base.errors import UserError
from corpora.base.options import Options, Text
from corpora.base.values import READINGS, Reading
from corpora.intake.arrivals import check_room, hold, waiting
from corpora.intake.originals import inputs_of
from corpora.library.field_types import questions
from corpora.library.metadata import fields, typed_fields
from corpora.library.metadata_edits import change_field, drop_field, field_parts
from corpora.library.metadata_tables import apply_table
from corpora.library.parts import check_own_texts
from corpora.library.revisions import revision_of
from corpora.models import Corpus, Role
from corpora.web.access import WITH_FORM, corpus_button, corpus_view, writer
from corpora.web.frame import show
from corpora.web.templating import counted


class TableForm(Options):
    held: UUID | None = None  # the table that has been previewed
    heading: Sequence[str] = ()


class FieldForm(Options):
    field: Text
    name: Text = ""
    reading: Reading | None = Field(None, title="Type")
    revision: str | None = None
    drop: bool = False


@corpus_view(Role.EDITOR, WITH_FORM)
def metadata(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    check_own_texts(corpus)
    problem = None
    if request.method == "POST":
        try:
            return _take_table(request, corpus)
        except UserError as error:
            problem = error
    context: dict[str, Any] = {
        "fields": [(field, revision_of(field_parts(field))) for field in fields(corpus.pk, 12)],
        "typed_fields": {field.key: field for field in typed_fields(corpus.pk)},
        "questions": questions(corpus.pk),
        "readings": READINGS,
    }
    return show(request, "corpora/metadata.html", context, problem)


def _take_table(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    """A table that has just come is previewed, and waits on the server until it is applied."""
    form, sender = TableForm.of(request.POST), writer(request)
    if file := request.FILES.get("table"):
        check_room(sender, file.size or 0)
        result = apply_table(corpus, name := file.name or "table", file.file, preview=True)  # type: ignore[arg-type]
        context = {"result": result, "name": name, "held": hold(sender, name, file).key}
        return show(request, "corpora/metadata_preview.html", context)
    if not form.held or not (held := waiting(sender).filter(key=form.held)):
        raise UserError("No table is waiting to be applied. Choose one first.")
    [table] = inputs_of(held)
    result = apply_table(corpus, table.name, table.open(), headings=form.heading)
    held.delete()
    messages.success(request, f"Set {', '.join(result.fields)[:300]} for {counted(result.texts, 'text')}.")
    return redirect("corpus-metadata", corpus.name)


@corpus_button(Role.EDITOR, then="corpus-metadata")
def change(request: HttpRequest, corpus: Corpus) -> str:
    if (form := FieldForm.of(request.POST)).drop:
        drop_field(corpus, form.field, form.revision)
        return f"The field “{form.field}” is dropped."
    name = change_field(corpus, form.field, name=form.name, reading=form.reading, revision=form.revision)
    return f"The field “{name}” is saved."
