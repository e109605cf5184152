"""Databases and the editor's tools in the API. The editor's page calls these too."""

import secrets
from collections.abc import Iterable
from dataclasses import asdict, astuple, dataclass
from typing import Annotated, Any, Literal

import numpy as np
from django.http import HttpRequest
from django.template.loader import render_to_string
from ninja import Query, Schema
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
from corpora.library.access import line_bound
from corpora.library.revisions import REVISION_HELP
from corpora.models import Corpus, Role
from corpora.store.sentences import written
from corpora.web import downloads
from corpora.web.addresses import address
from corpora.web.api.routes import Routes

routes = Routes("databases")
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


@dataclass(frozen=True)
class DatabaseDetails:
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


def _decided(corpus: Corpus) -> Iterable[str]:
    return Candidate.objects.filter(corpus=corpus).values_list("type", flat=True).distinct()


def _details(database: Database) -> DatabaseDetails:
    return DatabaseDetails(workbench.summary(database), Draft.stored(database), database.grammar)


@routes.get("/corpora/{corpus}/databases")
def list_databases(corpus: Corpus) -> list[DatabaseSummary]:
    """The corpus's collocation databases, with the progress of their builds."""
    return workbench.summaries(corpus)


@routes.post("/corpora/{corpus}/databases", Role.EDITOR, status=201)
def create_database(request: HttpRequest, corpus: Corpus, new: NewDatabase) -> DatabaseDetails:
    """Makes a database and queues its build."""
    draft: Draft = new
    if not new.types and (new.toml or new.copy_of or new.preset):
        if new.toml:
            draft = Draft.of_file(new.toml)
        elif new.copy_of:
            draft = workbench.draft_of_copy(request.user, corpus, new.copy_of)
        else:
            draft = workbench.draft_of_preset(corpus, new.preset)
        given = {"name"} | (new.model_fields_set & {"where", "skip_repeats"})
        draft = draft.model_copy(update=new.model_dump(include=given))
    return _details(workbench.save(corpus, draft, _decided(corpus)))


@routes.get("/corpora/{corpus}/databases/{name}")
def read_database(corpus: Corpus, name: str) -> DatabaseDetails:
    """One database, with its grammar as a draft to change and as TOML."""
    return _details(definitions.existing_database(corpus, name))


@routes.put("/corpora/{corpus}/databases/{name}", Role.EDITOR)
def change_database(corpus: Corpus, name: str, changed: ChangedDatabase) -> DatabaseDetails:
    """Replaces its settings and queues its build. The old tables serve until that ends."""
    try:
        database = definitions.existing_database(corpus, name)
    except UserError:
        raise Stale(f"The database “{name}” has been deleted or renamed.") from None
    return _details(workbench.save(corpus, changed, _decided(corpus), database, changed.revision))


@routes.patch("/corpora/{corpus}/databases/{name}", Role.EDITOR)
def rename_database(corpus: Corpus, name: str, new: NewName) -> DatabaseDetails:
    """Renames it. Its tables stay."""
    return _details(definitions.rename_database(definitions.existing_database(corpus, name), new.name))


@routes.delete("/corpora/{corpus}/databases/{name}", Role.EDITOR)
def delete_database(corpus: Corpus, name: str, revision: str | None = None) -> None:
    """With `revision`, only if nobody has changed it since."""
    definitions.delete_database(definitions.existing_database(corpus, name), revision)


@routes.post("/corpora/{corpus}/databases/{name}/stop", Role.EDITOR)
def stop_build(corpus: Corpus, name: str) -> DatabaseDetails:
    """Cancels its build."""
    definitions.stop_build(database := definitions.existing_database(corpus, name))
    return _details(database)


@routes.post("/corpora/{corpus}/databases/{name}/retry", Role.EDITOR)
def retry_build(corpus: Corpus, name: str) -> DatabaseDetails:
    """Starts a build again that was cancelled or has failed."""
    definitions.retry_build(database := definitions.existing_database(corpus, name))
    return _details(database)


@routes.get("/corpora/{corpus}/presets")
def list_presets(corpus: Corpus) -> dict[str, str]:
    """The names and descriptions of the presets that fit this corpus."""
    return workbench.fitting_presets(corpus)


@routes.get("/corpora/{corpus}/relations")
def list_relations(corpus: Corpus) -> list[Relation]:
    """The corpus's dependency relations, each with a description, its frequency and an example."""
    return workbench.relations_of(corpus)


@routes.post("/corpora/{corpus}/drafts/check")
def check_draft(corpus: Corpus, draft: Draft) -> Check:
    """The mistakes in a grammar, each with its place. Nothing is saved."""
    return check(draft, definitions.corpus_labels(corpus))


@routes.post("/corpora/{corpus}/drafts/file")
def draft_file(corpus: Corpus, draft: Draft) -> GrammarFile:
    """The grammar and the choice of texts as a file's text. Nothing is saved."""
    return GrammarFile(toml=workbench.with_own_keys(corpus, draft, _decided(corpus)).as_file())


@routes.post("/corpora/{corpus}/drafts/preview", response=LinkedPreview)
def preview_draft(corpus: Corpus, draft: Draft, download: Download = None) -> Any:
    """What the one type of this draft finds. A large corpus is sampled. `download` gives the top pairs."""
    found = workbench.preview_of(corpus, draft)
    if not download:
        search = workbench.search_of(corpus, draft)
        link = search and str(address("concordance", corpus.name, **search.changed()))
        return asdict(found) | {"concordance": link}
    header = ["base", "collocate", "preposition", "cofreq_in_sample" if found.sampled else "cofreq"]
    return downloads.download(download, Sheet("top pairs", header, map(astuple, found.pairs)))


@routes.post("/corpora/{corpus}/drafts/coverage", response=Coverage)
def draft_coverage(corpus: Corpus, draft: Draft, download: Download = None) -> Any:
    """The frequent relations between content words that this draft misses, each with a rule for it."""
    found = workbench.coverage_of(corpus, draft)
    if not download:
        return found
    header = ["rule", "description", "estimated_pairs" if found.sampled else "pairs", "example"]
    rows = ([gap.proposal.rule, gap.description, gap.pairs, gap.example.text] for gap in found.gaps)
    return downloads.download(download, Sheet("not covered yet", header, rows))


@routes.post("/corpora/{corpus}/drafts/selection")
def draft_selection(corpus: Corpus, restriction: Restriction) -> Selection:
    """How many texts and tokens pass a metadata filter."""
    return workbench.selection(corpus, restriction.where)


@routes.get("/corpora/{corpus}/drafts/sentence")
def find_sentence(request: HttpRequest, corpus: Corpus, query: Query[SentenceQuery]) -> ParsedSentence:
    """A short sentence with all these words, or with any, drawn as a tree."""
    index = workbench.quotable_index(corpus)
    seed = secrets.randbits(32) if query.seed is None else query.seed
    if bound := line_bound(request.user, corpus):
        seed %= bound  # One search has only so many sentences for a reader.
    number = sentences.find_sentence(index.tokens, query.words, seed)
    tree = placed_tree(nodes_of(index.tokens.sentences(number, number + 1), 0))
    text = written(index, np.array([number]))[0].text
    svg = render_to_string("editor/tree.html", {"placed": tree, "language": corpus.language})
    return ParsedSentence(version=corpus.version_id or 0, sentence=number, text=text, svg=svg)


@routes.get("/corpora/{corpus}/drafts/rules")
def propose_rules(corpus: Corpus, words: Query[TwoWords]) -> list[Proposal]:
    """Rules that lead from one word of that sentence to another."""
    tokens = workbench.quotable_index(corpus).tokens
    if words.version != corpus.version_id or words.sentence >= tokens.sentence_count:
        raise UserError("The corpus has changed since this sentence was found. Search again.")
    sentence = tokens.sentences(words.sentence, words.sentence + 1)
    return proposals(sentence, words.base, words.collocate)
