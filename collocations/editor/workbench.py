"""What the pages and the API do with a corpus's databases and with drafts of them."""

import tomllib
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
from django.db import transaction

from collocations.databases import definitions
from collocations.databases.tables import NotBuilt, built_databases, open_tables
from collocations.editor.coverage import Coverage, coverage
from collocations.editor.drafts import Draft, TypeDraft, unused
from collocations.editor.examples import PairExample
from collocations.editor.preview import Preview, preview
from collocations.editor.relations import Relation, relations
from collocations.editor.sampling import refuse_ruinous
from collocations.grammar import PRESETS, Grammar
from collocations.grammar.searches import write_search
from collocations.models import Database
from collocations.queries.concordance.options import HitOptions
from collocations.queries.concordance.rule_hits import known_definitions
from corpora.base.arrays import Array
from corpora.base.errors import UserError
from corpora.base.spelling import clean
from corpora.jobs.status import Status
from corpora.library.access import Visitor, corpus_for
from corpora.library.metadata import Where, passing_texts
from corpora.library.revisions import revision_of, take_turn
from corpora.library.versions import token_index, version_for
from corpora.library.withheld import withheld_texts
from corpora.models import Corpus, Version
from corpora.store.chunks import among
from corpora.store.tokens import TokenIndex


@dataclass(frozen=True)
class DatabaseSummary:
    """`tokens` and `pairs` describe the tables that are being served, and are null until they are known."""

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
    status = definitions.database_status(database)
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
        revision_of(definitions.parts_of(database)),
    )


def summaries(corpus: Corpus) -> list[DatabaseSummary]:
    return [summary(database) for database in corpus.databases.order_by("pk")]


def version_of(corpus: Corpus) -> Version:
    if corpus.version is None or not corpus.version.tokens:
        raise NotBuilt("This corpus has no parsed texts yet. Add some, or wait until they are ready.")
    return corpus.version


def index_of(corpus: Corpus, joined_words: bool = True) -> TokenIndex:
    return token_index(version_for(version_of(corpus), joined_words=joined_words).key)


def quotable_index(corpus: Corpus, joined_words: bool = True) -> TokenIndex:
    """For whatever shows sentences from anywhere in it."""
    if withheld_texts(corpus.pk, index := index_of(corpus, joined_words)) is not None:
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
            definitions.preset_for(corpus, name)
        except UserError:
            return False
        return True

    return {name: description for name, description in PRESETS.items() if fits(name)}


def draft_of_preset(corpus: Corpus, name: str) -> Draft:
    return Draft.of(definitions.preset_for(corpus, name), preset=name)


def draft_of_copy(user: Visitor, corpus: Corpus, source: str) -> Draft:
    """`source` is DATABASE, DATABASE~NUMBER or CORPUS/DATABASE. Another corpus's filter stays behind."""
    if earlier := corpus.earlier_versions.filter(name=clean(source)).first():
        return Draft.stored(earlier)
    other, _, name = source.rpartition("/")
    origin = corpus_for(user, other) if other else corpus
    draft = Draft.stored(definitions.existing_database(origin, name))
    return draft if origin.pk == corpus.pk else draft.model_copy(update={"where": {}})


def free_name(corpus: Corpus, wanted: str) -> str:
    return unused(wanted, set(corpus.databases.values_list("name", flat=True)))


def with_own_keys(corpus: Corpus, draft: Draft, decided: Iterable[str]) -> Draft:
    """`decided` are the keys under which decisions were made. Those outlive their databases."""
    grammars = corpus.databases.values_list("grammar", flat=True)
    return draft.with_own_keys(
        {*decided, *(key for each in grammars for key in tomllib.loads(each)["types"])}
    )


def grammar_of(corpus: Corpus, draft: Draft) -> Grammar:
    return draft.grammar(definitions.corpus_labels(corpus))


@transaction.atomic
def save(
    corpus: Corpus,
    draft: Draft,
    decided: Iterable[str] = (),
    replacing: Database | None = None,
    revision: str | None = None,
) -> Database:
    index, grammar = index_of(corpus), grammar_of(corpus, draft)
    refuse_ruinous(grammar, index.tokens)
    if any(kind.provisional for kind in draft.types):
        take_turn(corpus)
        grammar = grammar_of(corpus, with_own_keys(corpus, draft, decided))
    is_preset = (
        draft.preset in fitting_presets(corpus)
        and definitions.preset_for(corpus, draft.preset).to_toml() == grammar.to_toml()
    )
    return definitions.save_database(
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


def _previewed(corpus: Corpus, draft: Draft) -> Grammar:
    if len(draft.types) != 1:
        raise UserError("A preview shows one type. Send only that one, with the rules to try.")
    # A key or heading that is still being typed is no reason to show nothing.
    kind = TypeDraft(key="preview", symmetric=draft.types[0].symmetric, rules=draft.types[0].rules)
    return grammar_of(corpus, draft.model_copy(update={"types": [kind]}))


def preview_of(corpus: Corpus, draft: Draft) -> Preview:
    rules = _previewed(corpus, draft)
    return preview(
        quotable_index(corpus, draft.joined_words),
        rules,
        _passing_ranges(corpus, draft.where) if draft.where else None,
    )


def search_of(corpus: Corpus, draft: Draft) -> HitOptions | None:
    """The concordance of what the preview counts. It takes a database of all sentences, in the same words."""
    key = version_for(version_of(corpus), joined_words=draft.joined_words).key
    for name in built_databases(corpus):
        tables = open_tables(corpus, name)
        if tables.chosen is None and tables.version_key == key:
            typed = write_search(_previewed(corpus, draft), known_definitions(corpus, tables))
            where = [f"{key}={value}" for key, values in draft.where.items() for value in values]
            return HitOptions.as_typed({"q": typed, "database": name, "where": where})
    return None


def coverage_of(corpus: Corpus, draft: Draft) -> Coverage:
    grammar = grammar_of(corpus, draft) if draft.types else Grammar(())
    ranges = _passing_ranges(corpus, draft.where) if draft.where else None
    return coverage(quotable_index(corpus, draft.joined_words), grammar, corpus.scheme, ranges)
