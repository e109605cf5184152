"""Databases and the editor's tools in the API. The editor's page calls these too."""

import secrets
from collections.abc import Iterable
from dataclasses import asdict, astuple, dataclass
from typing import Annotated, Literal

import numpy as np
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.template.loader import render_to_string
from ninja import Query, Router, Schema
from pydantic import Field

from collocations.databases import definitions
from collocations.editor import sentences, workbench
from collocations.editor.coverage import Coverage
from collocations.editor.drafts import Check, Draft, Name, Restriction, Source, Strict, check
from collocations.editor.preview import Preview
from collocations.editor.relations import Relation
from collocations.editor.workbench import DatabaseSummary, Selection
from collocations.entries.models import Candidate
from collocations.models import Database
from collocations.queries.proposals import Proposal, proposals
from collocations.queries.trees import nodes_of
from collocations.web.charts.trees import placed_tree
from corpora.base.errors import Stale, UserError
from corpora.base.sheets import Sheet
from corpora.library.access import corpus_for, line_bound
from corpora.library.revisions import REVISION_HELP
from corpora.models import Corpus, Role
from corpora.store.sentences import written
from corpora.web import downloads
from corpora.web.access import writer
from corpora.web.addresses import address
from corpora.web.api.common import json_response

router = Router(tags=["databases"])
Count = Annotated[int, Field(ge=0, lt=2**62)]
Download = Literal["csv", "xlsx"] | None


class NewDatabase(Draft):
    """The grammar comes from `types`, else from `toml`, else from `copy_of`, else from `preset`."""

    toml: Source = ""
    copy_of: Name = Field("", description="DATABASE, CORPUS/DATABASE, or an earlier version: DATABASE~NUMBER")


class ChangedDatabase(Draft):
    revision: Name = Field(description=REVISION_HELP)


class NewName(Strict):
    name: Name


class DatabaseDetails(Schema):
    database: DatabaseSummary
    draft: Draft
    toml: str


@dataclass(frozen=True)
class LinkedPreview(Preview):
    concordance: str | None  # the address of all hits


class GrammarFile(Schema):
    toml: str


class SentenceQuery(Schema):
    words: Name = ""
    seed: Count | None = None


class ParsedSentence(Schema):
    version: int
    sentence: int
    text: str
    svg: str = Field(description="Each word's data-position counts from the start of the sentence.")


class TwoWords(Schema):
    version: Count
    sentence: Count
    base: Count
    collocate: Count


def _editable(request: HttpRequest, name: str) -> Corpus:
    corpus = corpus_for(request.user, name, Role.EDITOR)
    writer(request)
    return corpus


def _decided(corpus: Corpus) -> Iterable[str]:
    return Candidate.objects.filter(corpus=corpus).values_list("type", flat=True).distinct()


def _details(database: Database, status: int = 200) -> HttpResponse:
    draft = Draft.stored(database).model_dump()
    return json_response(
        {"database": workbench.summary(database), "draft": draft, "toml": database.grammar}, status
    )


@router.get("/corpora/{corpus}/databases", response=list[DatabaseSummary])
def list_databases(request: HttpRequest, corpus: str) -> HttpResponse:
    """The corpus's collocation databases, with the progress of their builds."""
    return json_response(workbench.summaries(corpus_for(request.user, corpus)))


@router.post("/corpora/{corpus}/databases", response={201: DatabaseDetails})
def create_database(request: HttpRequest, corpus: str, new: NewDatabase) -> HttpResponse:
    """Makes a database and queues its build."""
    found = _editable(request, corpus)
    draft: Draft = new
    if not new.types and (new.toml or new.copy_of or new.preset):
        if new.toml:
            draft = Draft.of_file(new.toml)
        elif new.copy_of:
            draft = workbench.draft_of_copy(request.user, found, new.copy_of)
        else:
            draft = workbench.draft_of_preset(found, new.preset)
        given = {"name"} | (new.model_fields_set & {"where", "skip_repeats"})
        draft = draft.model_copy(update=new.model_dump(include=given))
    return _details(workbench.save(found, draft, _decided(found)), 201)


@router.get("/corpora/{corpus}/databases/{name}", response=DatabaseDetails)
def read_database(request: HttpRequest, corpus: str, name: str) -> HttpResponse:
    """One database, with its grammar as a draft to change and as TOML."""
    return _details(definitions.existing_database(corpus_for(request.user, corpus), name))


@router.put("/corpora/{corpus}/databases/{name}", response=DatabaseDetails)
def change_database(request: HttpRequest, corpus: str, name: str, changed: ChangedDatabase) -> HttpResponse:
    """Replaces its settings and queues its build. The old tables serve until that ends."""
    found = _editable(request, corpus)
    try:
        database = definitions.existing_database(found, name)
    except UserError:
        raise Stale(f"The database “{name}” has been deleted or renamed.") from None
    return _details(workbench.save(found, changed, _decided(found), database, changed.revision))


@router.patch("/corpora/{corpus}/databases/{name}", response=DatabaseDetails)
def rename_database(request: HttpRequest, corpus: str, name: str, new: NewName) -> HttpResponse:
    """Renames it. Its tables stay."""
    return _details(
        definitions.rename_database(definitions.existing_database(_editable(request, corpus), name), new.name)
    )


@router.delete("/corpora/{corpus}/databases/{name}", response={204: None})
def delete_database(
    request: HttpRequest, corpus: str, name: str, revision: str | None = None
) -> HttpResponse:
    """With `revision`, only if nobody has changed it since."""
    definitions.delete_database(definitions.existing_database(_editable(request, corpus), name), revision)
    return HttpResponse(status=204)


@router.post("/corpora/{corpus}/databases/{name}/stop", response=DatabaseDetails)
def stop_build(request: HttpRequest, corpus: str, name: str) -> HttpResponse:
    """Cancels its build."""
    definitions.stop_build(database := definitions.existing_database(_editable(request, corpus), name))
    return _details(database)


@router.post("/corpora/{corpus}/databases/{name}/retry", response=DatabaseDetails)
def retry_build(request: HttpRequest, corpus: str, name: str) -> HttpResponse:
    """Starts a build again that was cancelled or has failed."""
    definitions.retry_build(database := definitions.existing_database(_editable(request, corpus), name))
    return _details(database)


@router.get("/corpora/{corpus}/presets", response=dict[str, str])
def list_presets(request: HttpRequest, corpus: str) -> HttpResponse:
    """The names and descriptions of the presets that fit this corpus."""
    return json_response(workbench.fitting_presets(corpus_for(request.user, corpus)))


@router.get("/corpora/{corpus}/relations", response=list[Relation])
def list_relations(request: HttpRequest, corpus: str) -> HttpResponse:
    """The corpus's dependency relations, each with a description, its frequency and an example."""
    return json_response(workbench.relations_of(corpus_for(request.user, corpus)))


@router.post("/corpora/{corpus}/drafts/check", response=Check)
def check_draft(request: HttpRequest, corpus: str, draft: Draft) -> HttpResponse:
    """The mistakes in a grammar, each with its place. Nothing is saved."""
    return json_response(check(draft, definitions.corpus_labels(corpus_for(request.user, corpus))))


@router.post("/corpora/{corpus}/drafts/file", response=GrammarFile)
def draft_file(request: HttpRequest, corpus: str, draft: Draft) -> HttpResponse:
    """The grammar and the choice of texts as a file's text. Nothing is saved."""
    found = corpus_for(request.user, corpus)
    return json_response({"toml": workbench.with_own_keys(found, draft, _decided(found)).as_file()})


@router.post("/corpora/{corpus}/drafts/preview", response=LinkedPreview)
def preview_draft(
    request: HttpRequest, corpus: str, draft: Draft, download: Download = None
) -> HttpResponseBase:
    """What the one type of this draft finds. A large corpus is sampled. `download` gives the top pairs."""
    found = workbench.preview_of(read := corpus_for(request.user, corpus), draft)
    if not download:
        search = workbench.search_of(read, draft)
        link = search and str(address("concordance", read.name, **search.changed()))
        return json_response(asdict(found) | {"concordance": link})
    header = ["base", "collocate", "preposition", "cofreq_in_sample" if found.sampled else "cofreq"]
    return downloads.download(download, Sheet("top pairs", header, map(astuple, found.pairs)))


@router.post("/corpora/{corpus}/drafts/coverage", response=Coverage)
def draft_coverage(
    request: HttpRequest, corpus: str, draft: Draft, download: Download = None
) -> HttpResponseBase:
    """The frequent relations between content words that this draft misses, each with a rule for it."""
    found = workbench.coverage_of(corpus_for(request.user, corpus), draft)
    if not download:
        return json_response(found)
    header = ["rule", "description", "estimated_pairs" if found.sampled else "pairs", "example"]
    rows = ([gap.proposal.rule, gap.description, gap.pairs, gap.example.text] for gap in found.gaps)
    return downloads.download(download, Sheet("not covered yet", header, rows))


@router.post("/corpora/{corpus}/drafts/selection", response=Selection)
def draft_selection(request: HttpRequest, corpus: str, restriction: Restriction) -> HttpResponse:
    """How many texts and tokens pass a metadata filter."""
    return json_response(workbench.selection(corpus_for(request.user, corpus), restriction.where))


@router.get("/corpora/{corpus}/drafts/sentence", response=ParsedSentence)
def find_sentence(request: HttpRequest, corpus: str, query: Query[SentenceQuery]) -> HttpResponse:
    """A short sentence with all these words, or with any, drawn as a tree."""
    found = corpus_for(request.user, corpus)
    index = workbench.quotable_index(found)
    seed = secrets.randbits(32) if query.seed is None else query.seed
    if bound := line_bound(request.user, found):
        seed %= bound  # One search has only so many sentences for a reader.
    number = sentences.find_sentence(index.tokens, query.words, seed)
    tree = placed_tree(nodes_of(index.tokens.sentences(number, number + 1), 0))
    return json_response(
        {
            "version": found.version_id,
            "sentence": number,
            "text": written(index, np.array([number]))[0].text,
            "svg": render_to_string("editor/tree.html", {"placed": tree, "language": found.language}),
        }
    )


@router.get("/corpora/{corpus}/drafts/rules", response=list[Proposal])
def propose_rules(request: HttpRequest, corpus: str, words: Query[TwoWords]) -> HttpResponse:
    """Rules that lead from one word of that sentence to another."""
    found = corpus_for(request.user, corpus)
    tokens = workbench.quotable_index(found).tokens
    if words.version != found.version_id or words.sentence >= tokens.sentence_count:
        raise UserError("The corpus has changed since this sentence was found. Search again.")
    sentence = tokens.sentences(words.sentence, words.sentence + 1)
    return json_response(proposals(sentence, words.base, words.collocate))
