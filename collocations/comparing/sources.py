"""The other side of a comparison: a database of this corpus or of another, with its own word ids."""

from dataclasses import dataclass
from functools import lru_cache
from uuid import UUID

import numpy as np
import pyarrow.compute as pc

from collocations.models import DEFAULT_DATABASE, Database
from collocations.tables import Tables, open_tables
from corpora import versions
from corpora.access import Visitor, corpus_for, visible_corpora
from corpora.models import Corpus
from corpora.store.arrays import Array, to_numpy
from corpora.tagsets import UPOS


@dataclass(frozen=True)
class Source:
    corpus: Corpus
    database: str
    tables: Tables

    @classmethod
    def open(cls, corpus: Corpus, database: str) -> "Source":
        return cls(corpus, database, open_tables(corpus, database))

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
    readable = visible_corpora(user).filter(language=corpus.language).values("pk")
    found = Database.objects.filter(corpus__in=readable, build__isnull=False).order_by("corpus_id", "pk")
    return sorted(found.values_list("corpus__name", "name"), key=lambda names: names[0] != corpus.name)


def same_words(words: Array, here: Tables, there: Tables) -> Array:
    """The ids that words of `here` have `there`, by spelling and tag, or -1."""
    if here.version_key == there.version_key:
        return words.astype(np.int64)
    return _word_map(here.version_key, there.version_key)[words].astype(np.int64)


@lru_cache(8)
def _word_map(here_key: UUID, there_key: UUID) -> Array:
    here, there = versions.vocabulary(here_key), versions.vocabulary(there_key)
    places = pc.index_in(here.spellings, there.spellings)
    known = to_numpy(places.is_valid())
    spelling = np.full(len(known), -1, np.int64)
    spelling[known] = to_numpy(places.drop_null())
    wanted = spelling[here.spelling_id] * len(UPOS) + here.tag
    return positions_in(there.spelling_id.astype(np.int64) * len(UPOS) + there.tag, wanted).astype(np.int32)


def positions_in(ascending: Array, wanted: Array) -> Array:
    """Where each wanted value stands, or -1."""
    if not len(ascending):
        return np.full(len(wanted), -1)
    at = np.minimum(np.searchsorted(ascending, wanted), len(ascending) - 1)
    return np.where(ascending[at] == wanted, at, -1)
