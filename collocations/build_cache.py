"""Each host's memory-mapped copies of what follows from one build."""

from collections.abc import Callable
from typing import TypeVar

from collocations.models import Build
from collocations.tables import Tables
from corpora.store import cache
from corpora.store.indexing import Allocate

T = TypeVar("T")

_PREFIX = "build-"


def cached_for_build(tables: Tables, name: str, kind: type[T], make: Callable[[Allocate], T]) -> T:
    def tidy_and_make(allocate: Allocate) -> T:
        # A version's folder outlives the builds that an edited grammar has replaced.
        present = cache.names(tables.version_key, _PREFIX)
        live = Build.objects.filter(corpus_id=tables.corpus_id).values_list("key", flat=True)
        kept = tuple(f"{_PREFIX}{key.hex}" for key in (tables.key, *live))
        for stale in present:
            if not stale.startswith(kept):
                cache.remove(tables.version_key, stale)
        return make(allocate)

    cache.keep_in_memory(tables.version_key)
    return cache.cached(tables.version_key, f"{_PREFIX}{tables.key.hex}-{name}", kind, tidy_and_make)


def is_cached_for_build(tables: Tables, name: str) -> bool:
    return cache.is_cached(tables.version_key, f"{_PREFIX}{tables.key.hex}-{name}")
