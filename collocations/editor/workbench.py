"""What the pages and the API do with a corpus's databases and with drafts of them."""

import tomllib
from dataclasses import dataclass, replace

import numpy as np
from django.db import transaction
from django.db.models import Count

from collocations.databases import definitions as databases
from collocations.databases.tables import NotBuilt
from collocations.editor.coverage import Coverage, coverage
from collocations.editor.drafts import Draft, TypeDraft, unused
from collocations.editor.examples import PairExample
from collocations.editor.preview import Preview, preview
from collocations.editor.relations import Relation, relations
from collocations.editor.sampling import refuse_ruinous
from collocations.entries.models import Candidate
from collocations.grammar import PRESETS, Grammar, parse_grammar
from collocations.models import Database
from corpora.base.arrays import Array
from corpora.base.errors import UserError
from corpora.base.spelling import clean
from corpora.jobs.status import Status
from corpora.library.access import Visitor, corpus_for
from corpora.library.metadata import Where, passing_texts
from corpora.library.revisions import revision_of, take_turn
from corpora.library.versions import token_index
from corpora.library.withheld import withheld_texts
from corpora.models import Corpus, Version
from corpora.store.chunks import among
from corpora.store.tokens import TokenIndex


@dataclass(frozen=True)
class DatabaseSummary:
    """`tokens` and `pairs` describe the tables that are being served, and are null until there are some."""

    name: str
    preset: str
    types: list[str]
    where: Where
    skip_repeats: bool
    status: Status
    tokens: int | None
    pairs: int | None
    revision: str


@dataclass(frozen=True)
class Selection:
    texts: int
    tokens: int
    of_texts: int
    of_tokens: int


def summary(database: Database) -> DatabaseSummary:
    status = databases.database_status(database)
    # Asked after the status, so that a database that is ready never lacks its size.
    size = Database.objects.filter(pk=database.pk).values_list("build__tokens", "build__pairs").first()
    tokens, pairs = size or (None, None)
    return DatabaseSummary(
        database.name,
        database.preset,
        list(tomllib.loads(database.grammar)["types"]),
        database.where,
        database.skip_repeats,
        status,
        tokens,
        pairs,
        revision_of(databases.parts_of(database)),
    )


def summaries(corpus: Corpus) -> list[DatabaseSummary]:
    return [summary(database) for database in corpus.databases.order_by("pk")]


def version_of(corpus: Corpus) -> Version:
    if corpus.version is None or not corpus.version.tokens:
        raise NotBuilt("This corpus has no parsed texts yet. Add some, or wait until they are ready.")
    return corpus.version


def index_of(corpus: Corpus) -> TokenIndex:
    return token_index(version_of(corpus).key)


def quotable_index(corpus: Corpus) -> TokenIndex:
    """For whatever shows sentences from anywhere in it."""
    if withheld_texts(corpus.pk, index := index_of(corpus)) is not None:
        raise NotBuilt(
            "Texts have just been removed, and the corpus is being indexed anew. Try again shortly."
        )
    return index


def relations_of(corpus: Corpus) -> list[Relation]:
    found = relations(version_of(corpus).key, corpus.scheme)
    if withheld_texts(corpus.pk, index_of(corpus)) is None:
        return found
    return [replace(relation, example=PairExample("", [])) for relation in found]


def fitting_presets(corpus: Corpus) -> dict[str, str]:
    """Their names and descriptions."""

    def fits(name: str) -> bool:
        try:
            databases.preset_for(corpus, name)
        except UserError:
            return False
        return True

    return {name: description for name, description in PRESETS.items() if fits(name)}


def draft_of(database: Database) -> Draft:
    settings = {name: getattr(database, name) for name in ("name", "preset", "where", "skip_repeats")}
    return Draft.of(parse_grammar(database.grammar), **settings)


def draft_of_preset(corpus: Corpus, name: str) -> Draft:
    return Draft.of(databases.preset_for(corpus, name), preset=name)


def draft_of_copy(user: Visitor, corpus: Corpus, source: str) -> Draft:
    """`source` is DATABASE, DATABASE~NUMBER or CORPUS/DATABASE. Another corpus's filter stays behind."""
    if earlier := corpus.earlier_versions.filter(name=clean(source)).first():
        settings = {"where": earlier.where, "skip_repeats": earlier.skip_repeats}
        return Draft.of(parse_grammar(earlier.grammar), name=earlier.name.partition("~")[0], **settings)
    other, _, name = source.rpartition("/")
    origin = corpus_for(user, other) if other else corpus
    draft = draft_of(databases.existing_database(origin, name))
    return draft if origin.pk == corpus.pk else draft.model_copy(update={"where": {}})


def free_name(corpus: Corpus, wanted: str) -> str:
    return unused(wanted, set(corpus.databases.values_list("name", flat=True)))


def _keys_in_use(corpus: Corpus) -> set[str]:
    """Decisions name their type by its key, and outlive its database."""
    grammars = corpus.databases.values_list("grammar", flat=True)
    keys = {key for grammar in grammars for key in tomllib.loads(grammar)["types"]}
    return keys | set(Candidate.objects.filter(corpus=corpus).values_list("type", flat=True).distinct())


def judged_by_type(corpus: Corpus) -> dict[str, int]:
    """Per key, how many of its candidates somebody has judged."""
    judged = Candidate.objects.filter(corpus=corpus, judgements__isnull=False)
    return dict(judged.values_list("type").annotate(Count("pk", distinct=True)))


def grammar_of(corpus: Corpus, draft: Draft) -> Grammar:
    return draft.grammar(databases.corpus_labels(corpus))


@transaction.atomic
def save(
    corpus: Corpus, draft: Draft, replacing: Database | None = None, revision: str | None = None
) -> Database:
    index, grammar = index_of(corpus), grammar_of(corpus, draft)
    refuse_ruinous(grammar, index.tokens)
    if any(kind.provisional for kind in draft.types):
        take_turn(corpus)
        grammar = grammar_of(corpus, draft.with_own_keys(_keys_in_use(corpus)))
    is_preset = (
        draft.preset in fitting_presets(corpus)
        and databases.preset_for(corpus, draft.preset).to_toml() == grammar.to_toml()
    )
    return databases.save_database(
        corpus,
        draft.name,
        grammar,
        preset_name=draft.preset if is_preset else "",
        where=draft.where,
        skip_repeats=draft.skip_repeats,
        replacing=replacing,
        revision=revision,
    )


def _passing_ranges(corpus: Corpus, where: Where) -> tuple[Array, Array]:
    """The first sentence of each text that passes, and its end."""
    index = index_of(corpus)
    passing = among(index.text_ids, passing_texts(corpus.pk, where)) if where else slice(None)
    return index.text_starts[:-1][passing].astype(np.int64), index.text_starts[1:][passing].astype(np.int64)


def selection(corpus: Corpus, where: Where) -> Selection:
    index, (firsts, ends) = index_of(corpus), _passing_ranges(corpus, where)
    starts = index.tokens.sentence_starts
    return Selection(
        len(firsts), int((starts[ends] - starts[firsts]).sum()), len(index.text_ids), len(index.tokens)
    )


def preview_of(corpus: Corpus, draft: Draft) -> Preview:
    if len(draft.types) != 1:
        raise UserError("A preview shows one type. Send only that one, with the rules to try.")
    # A key or heading that is still being typed is no reason to show nothing.
    kind = TypeDraft(key="preview", symmetric=draft.types[0].symmetric, rules=draft.types[0].rules)
    grammar = grammar_of(corpus, draft.model_copy(update={"types": [kind]}))
    return preview(
        quotable_index(corpus), grammar, _passing_ranges(corpus, draft.where) if draft.where else None
    )


def coverage_of(corpus: Corpus, draft: Draft) -> Coverage:
    grammar = grammar_of(corpus, draft) if draft.types else Grammar(())
    ranges = _passing_ranges(corpus, draft.where) if draft.where else None
    return coverage(quotable_index(corpus), grammar, corpus.scheme, ranges)
