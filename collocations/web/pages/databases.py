"""The list of a corpus's databases, the editor's page, and the list of relations."""

from dataclasses import asdict
from typing import Any, Literal

from django.contrib import messages
from django.db.models import Count
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from pydantic import Field

from collocations.databases import definitions
from collocations.editor import workbench
from collocations.editor.drafts import Draft, check
from collocations.editor.examples import PairExample
from collocations.entries.models import Candidate
from collocations.models import Database
from corpora.base.errors import UserError
from corpora.base.options import Options, Text
from corpora.base.schemes import SCHEMES
from corpora.base.sheets import Sheet
from corpora.base.tags import TAG_NAMES
from corpora.library import metadata
from corpora.library.access import visible_corpora
from corpora.library.revisions import revision_of
from corpora.models import Corpus, Role
from corpora.web.access import SENDING, WITH_FORM, corpus_view, may_edit
from corpora.web.addresses import address
from corpora.web.api.metadata import list_fields
from corpora.web.downloads import attachment, download
from corpora.web.frame import show, wants_part
from corpora.web.paging import Download


class Action(Options):
    action: Literal["rename", "delete", "stop", "retry"]
    name: Text = ""
    revision: str | None = None


class Origin(Options):
    preset: Text = ""
    copy_of: Text = Field("", alias="copy")


@corpus_view()
def listing(request: HttpRequest, corpus: Corpus) -> HttpResponseBase:
    if kind := Download.of(request.GET).download:
        header = ["database", "state", "preset", "types", "texts", "skip_repeats", "tokens", "pairs"]
        rows = (
            [
                *(each.name, each.status.state, each.preset, " ".join(each.types)),
                *(metadata.describe(each.where), each.skip_repeats, each.tokens, each.pairs),
            ]
            for each in workbench.summaries(corpus)
        )
        return download(kind, Sheet(f"{corpus.title} databases", header, list(rows)))
    return _listing(request, corpus)


def _listing(request: HttpRequest, corpus: Corpus, problem: UserError | None = None) -> HttpResponse:
    found = workbench.summaries(corpus)
    context: dict[str, Any] = {
        "databases": [(each, metadata.describe(each.where)) for each in found],
        "busy": any(each.status.busy for each in found)
        or corpus.jobs.filter(essential=True, state="open").exists(),
    }
    if found and not wants_part(request) and may_edit(request, corpus):
        others = visible_corpora(request.user).exclude(pk=corpus.pk)
        context["presets"] = workbench.fitting_presets(corpus)
        context["earlier"] = corpus.earlier_versions.order_by("-replaced").values("name", "replaced")
        context["elsewhere"] = (
            Database.objects.filter(corpus__in=others)
            .order_by("corpus__name", "pk")
            .values("corpus__name", "name")
        )
    return show(request, "editor/databases.html", context, problem)


@corpus_view(Role.EDITOR, SENDING)
def act(request: HttpRequest, corpus: Corpus, name: str) -> HttpResponse:
    try:
        database, form = definitions.existing_database(corpus, name), Action.of(request.POST)
        match form.action:
            case "rename":
                definitions.rename_database(database, form.name)
            case "delete":
                definitions.delete_database(database, form.revision)
                messages.success(request, f"The database “{database.name}” is deleted.")
            case "stop":
                definitions.stop_build(database)
            case "retry":
                definitions.retry_build(database)
    except UserError as problem:
        return _listing(request, corpus, problem)
    return redirect("databases", corpus.name)


@corpus_view(Role.EDITOR, WITH_FORM)
def new(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    """Opens the editor on a preset, a copy or a file. Nothing is made until that is saved."""
    try:
        origin = Origin.of(request.GET)
        if request.method == "POST":
            if not (file := request.FILES.get("file")):
                raise UserError("Choose a grammar file first.")
            # Labels that do not fit this corpus are then shown in their places.
            draft = Draft.of_file(definitions.grammar_text(file.file))  # type: ignore[arg-type]
            draft.name = (file.name or "").removesuffix(".toml")
        elif origin.copy_of:
            draft = workbench.draft_of_copy(request.user, corpus, origin.copy_of)
        else:
            draft = workbench.draft_of_preset(corpus, origin.preset) if origin.preset else Draft()
        draft.name = workbench.free_name(corpus, draft.name or origin.preset or "new")
        return _editor(request, corpus, draft, None)
    except UserError as problem:
        return _listing(request, corpus, problem)


@corpus_view()
def edit(request: HttpRequest, corpus: Corpus, name: str) -> HttpResponse:
    database = definitions.existing_database(corpus, name)
    return _editor(request, corpus, Draft.stored(database), database)


def _judged_by_type(corpus: Corpus) -> dict[str, int]:
    judged = Candidate.objects.filter(corpus=corpus, judgements__isnull=False)
    return dict(judged.values_list("type").annotate(Count("pk", distinct=True)))


def _editor(request: HttpRequest, corpus: Corpus, draft: Draft, database: Database | None) -> HttpResponse:
    start = {
        "draft": draft.model_dump(),
        "check": asdict(check(draft, definitions.corpus_labels(corpus))),
        "saved": database
        and {"name": database.name, "revision": revision_of(definitions.parts_of(database))},
        "relations": [asdict(relation) for relation in workbench.relations_of(corpus)],
        "fields": [asdict(field) for field in list_fields(corpus)],
        "tags": TAG_NAMES,
        "language": corpus.language,
        "mayEdit": may_edit(request, corpus),
        "judged": _judged_by_type(corpus) if database and may_edit(request, corpus) else {},
        "user": request.user.pk,
        "api": address("api:describe", corpus.name).path,
        "list": address("databases", corpus.name).path,
    }
    return show(request, "editor/editor.html", {"database": database, "start": start})


@corpus_view()
def export(request: HttpRequest, corpus: Corpus, name: str) -> HttpResponseBase:
    database = definitions.existing_database(corpus, name)
    return attachment(
        [Draft.stored(database).as_file()], f"{database.name}.toml", "application/toml; charset=utf-8"
    )


@corpus_view()
def relations(request: HttpRequest, corpus: Corpus) -> HttpResponseBase:
    found = workbench.relations_of(corpus)
    if kind := Download.of(request.GET).download:
        rows = [[each.label, each.description, each.frequency, each.example.text] for each in found]
        header = ["label", "description", "frequency", "example"]
        return download(kind, Sheet(f"{corpus.title} relations", header, rows))
    context = {
        "scheme": SCHEMES[corpus.scheme].name,
        "relations": [(each, _marked(each.example)) for each in found],
    }
    return show(request, "editor/relations.html", context)


def _marked(example: PairExample) -> list[tuple[str, str]]:
    """The pieces of the text, each with its role or with none."""
    pieces, done = [], 0
    for (start, end), role in sorted(zip(example.marks, ("base", "collocate"), strict=True)):
        pieces += [(example.text[done:start], ""), (example.text[max(start, done) : end], role)]
        done = end
    return [*pieces, (example.text[done:], "")]
