"""What a query reads: a database, and for a comparison another, with its own word ids."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any
from uuid import UUID

import numpy as np
import pyarrow.compute as pc

from collocations.databases.tables import Tables, open_tables
from collocations.models import DEFAULT_DATABASE
from corpora.base import sql
from corpora.base.arrays import Array, positions_in, to_numpy
from corpora.base.tags import UPOS
from corpora.library import versions
from corpora.library.access import Visitor, corpus_for, visible_corpora
from corpora.models import Corpus
from corpora.store.cache import derived


@dataclass(frozen=True)
class Source:
    corpus: Corpus
    database: str
    tables: Tables
    visitor: Visitor | None = None  # None on the server, where everything may be read

    @classmethod
    def open(cls, corpus: Corpus, database: str, visitor: Visitor | None = None) -> "Source":
        return cls(corpus, database, open_tables(corpus, database), visitor)

    @property
    def name(self) -> str:
        return source_name(self.corpus.name, self.database)


def source_name(corpus: str, database: str) -> str:
    return corpus if database == DEFAULT_DATABASE else f"{corpus}/{database}"


def other_source(user: Visitor, against: str) -> Source | None:
    """Raises Http404 alike for a corpus that `user` may not read and for one that does not exist."""
    corpus, _, database = against.partition("/")
    return Source.open(corpus_for(user, corpus), database or DEFAULT_DATABASE) if against else None


def comparable_sources(user: Visitor, corpus: Corpus) -> list[tuple[str, str]]:
    """Corpora and their databases, in this corpus's language. Its own come first."""
    readable, parameters = _readable(user, user.is_superuser)
    return sql.execute(
        "SELECT corpus.name, base.name FROM collocations_database base JOIN corpora_corpus corpus "
        f"ON corpus.id = corpus_id WHERE corpus.id IN ({readable}) AND language = %s "
        "AND build_id IS NOT NULL ORDER BY corpus.id <> %s, corpus.name, base.id",
        [*parameters, corpus.language, corpus.pk],
    )


@lru_cache(256)
def _readable(user: Visitor, is_superuser: bool) -> tuple[str, Any]:
    """The query, not its answer. The ORM takes longer to write it than PostgreSQL does to run it."""
    return visible_corpora(user).values("pk").query.sql_with_params()


def same_words(words: Array, here: Tables, there: Tables) -> Array:
    """The ids that words of `here` have `there`, by spelling and tag, or -1."""
    if here.version_key == there.version_key:
        return words.astype(np.int64)
    return _word_map(here.version_key, there.version_key)[words].astype(np.int64)


@derived
def _word_map(here_key: UUID, there_key: UUID) -> Array:
    here, there = versions.vocabulary(here_key), versions.vocabulary(there_key)
    places = pc.index_in(here.spellings, there.spellings)
    known = to_numpy(places.is_valid())
    spelling = np.full(len(known), -1, np.int64)
    spelling[known] = to_numpy(places.drop_null())
    wanted = spelling[here.spelling_id] * len(UPOS) + here.tag
    return positions_in(there.spelling_id.astype(np.int64) * len(UPOS) + there.tag, wanted).astype(np.int32)
