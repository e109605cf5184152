"""What a query reads: a database, and for a comparison another, with its own word ids."""

from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

import numpy as np

from collocations.databases.slices import sliced
from collocations.databases.tables import Tables, open_tables
from collocations.models import DEFAULT_DATABASE
from collocations.queries.options import Slicing, SourceOptions
from corpora.base import sql
from corpora.base.arrays import Array, places_in, positions_in
from corpora.base.errors import NotFound, UserError
from corpora.base.tags import UPOS
from corpora.library import versions
from corpora.library.access import Visitor, corpus_for, role_of, visible_ids
from corpora.library.catalogue import existing_corpus
from corpora.models import Corpus, Role
from corpora.store.cache import derived


class UnknownSource(NotFound, UserError):
    """A page explains it, and keeps its form."""


@dataclass(frozen=True)
class Source:
    corpus: Corpus
    database: str
    tables: Tables
    visitor: Visitor | None = None  # None on the server, where everything may be read
    where: tuple[str, ...] = ()  # what has made `tables` a slice

    @classmethod
    def open(
        cls, corpus: Corpus, database: str, visitor: Visitor | None = None, where: Sequence[str] = ()
    ) -> "Source":
        return cls(corpus, database, sliced(open_tables(corpus, database), where), visitor, tuple(where))

    @classmethod
    def of(cls, corpus: Corpus, options: SourceOptions, visitor: Visitor | None = None) -> "Source":
        where = options.where if isinstance(options, Slicing) else ()
        return cls.open(corpus, options.database, visitor, where)

    @property
    def name(self) -> str:
        name = source_name(self.corpus.name, self.database)
        return f"{name} ({', '.join(self.where)})" if self.where else name

    @property
    def is_for_team(self) -> bool:
        """Whether whoever asks may see the team's work."""
        return self.visitor is None or (role_of(self.visitor, self.corpus) or 0) >= Role.LEXICOGRAPHER

    def other(self, against: str, where: Sequence[str] = ()) -> "Source | None":
        """`against` is CORPUS or CORPUS/DATABASE. A private corpus looks like one that does not exist."""
        if not against:
            return Source.open(self.corpus, self.database, self.visitor, where) if where else None
        name, _, database = against.partition("/")
        try:
            corpus = existing_corpus(name) if self.visitor is None else corpus_for(self.visitor, name)
        except NotFound:
            cause = "The corpus to compare with does not exist, or it is private. Choose another."
            raise UnknownSource(cause) from None
        return Source.open(corpus, database or DEFAULT_DATABASE, self.visitor, where)


def source_name(corpus: str, database: str) -> str:
    return corpus if database == DEFAULT_DATABASE else f"{corpus}/{database}"


def comparable_sources(user: Visitor, corpus: Corpus) -> list[tuple[str, str]]:
    """Corpora and their databases, in this corpus's language. Its own come first."""
    visible, parameters = visible_ids(user)
    query = (
        "SELECT corpus.name, base.name FROM collocations_database base "
        "JOIN corpora_corpus corpus ON corpus.id = corpus_id "
        f"WHERE corpus_id IN ({visible}) AND corpus.language = %s AND build_id IS NOT NULL "
        "ORDER BY corpus_id <> %s, corpus.name, base.id"
    )
    return sql.execute(query, [*parameters, corpus.language, corpus.pk], prepare=True)


def comparable_names(user: Visitor, corpus: Corpus) -> list[str]:
    """What `against` can be."""
    return [source_name(*each) for each in comparable_sources(user, corpus)]


def same_words(words: Array, here: Tables, there: Tables) -> Array:
    """The ids that words of `here` have `there`, by spelling and tag, or -1."""
    if here.version_key == there.version_key:
        return words.astype(np.int64)
    return _word_map(here.version_key, there.version_key)[words].astype(np.int64)


@derived
def _word_map(here_key: UUID, there_key: UUID) -> Array:
    here, there = versions.vocabulary(here_key), versions.vocabulary(there_key)
    spelling = places_in(there.spellings, here.spellings).astype(np.int64)
    wanted = spelling[here.spelling_id] * len(UPOS) + here.tag
    return positions_in(there.spelling_id.astype(np.int64) * len(UPOS) + there.tag, wanted).astype(np.int32)
