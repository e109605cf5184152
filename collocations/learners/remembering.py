"""A class asks for the same few pages, so each is worked out once."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import numpy as np

from collocations.databases.tables import Tables
from collocations.queries.concordance.bounds import bound_of
from collocations.queries.examples.preferences import Preferences
from collocations.queries.sources import Source
from collocations.queries.thesaurus.meanings import meanings_of
from corpora.base import sql
from corpora.library.revisions import revision_of
from corpora.library.withheld import withheld_texts
from corpora.store.cache import derived

Result = TypeVar("Result")

_LEVELS = """
    SELECT (SELECT id FROM levels_levellist WHERE corpus_id = %s), count(*), max(id)
    FROM levels_chosenlevel WHERE corpus_id = %s
"""


def remembered(
    source: Source, preferences: Preferences, *key: Hashable, work: Callable[[], Result]
) -> Result:
    """For what rests on none of the team's entries. Nobody may change the result."""
    return _remembered(source.tables, *key, _settings(source, preferences), work=work)


def _settings(source: Source, preferences: Preferences) -> Hashable:
    """All that can change a page while its tables stay. Levels are never edited, only replaced."""
    corpus, withheld = source.corpus.pk, withheld_texts(source.corpus.pk, source.tables.index)
    removed = None if withheld is None else np.flatnonzero(withheld).tobytes()
    levels = sql.execute(_LEVELS, [corpus, corpus], prepare=True)
    return (
        bound_of(source),
        revision_of(preferences.parts),
        removed,
        meanings_of(source.tables) is None,
        *levels,
    )


@derived
def _remembered(tables: Tables, *key: Hashable, work: Callable[[], Any]) -> Any:
    return work()
