"""Decisions follow their rows when a new grammar renames a column: "na" becomes "na + accusative"."""

from collections.abc import Iterable
from functools import cache, partial
from itertools import product

from collocations.counting.blocks import partners
from collocations.counting.columns import PairRole
from collocations.counting.pairs import COFREQ
from collocations.databases.tables import Tables, tables_of
from collocations.entries.entry import key_of
from collocations.entries.keys import Key
from collocations.entries.models import Candidate, Draft
from collocations.entries.naming import grouping
from collocations.models import DEFAULT_DATABASE, Build
from collocations.queries.longer.chains import Pair
from collocations.queries.words.wanted_columns import fuller_names
from corpora.base.tags import UPOS

Name = tuple[str, str]  # a type and its preposition

# Types whose pairs another type has in some languages.
_HEIRS = {"v-n": "v-lvc"}


def follow_build(build: Build) -> None:
    if build.database is None or build.database.name != DEFAULT_DATABASE:
        return
    candidates = Candidate.objects.filter(corpus=build.corpus_id)
    drafts = Draft.objects.filter(corpus=build.corpus_id)
    if not (candidates.exists() or drafts.exists()):
        return
    tables = tables_of(build.key)
    heirs = cache(partial(_heirs, tables))

    def followed(key: Key) -> Key:
        pairs = tuple(_followed(tables, pair, heirs((pair.type, pair.preposition))) for pair in key.pairs)
        return key if pairs == key.pairs else Key.of_pairs(key.headword, pairs)

    def place(key: Key) -> dict[str, object]:
        if key.type not in tables.types:
            return {}
        role: PairRole = "base" if key.role == "base" else "collocate"
        return grouping(tables, tables.types[key.type], role, key.preposition)

    for candidate in candidates.iterator():
        if (key := followed(key_of(candidate))) != key_of(candidate):
            candidates.filter(pk=candidate.pk).update(**key._asdict(), **place(key))
    for draft in drafts.iterator(100):
        old = [Key.of(item["key"]) for item in draft.collocations]
        if (new := list(map(followed, old))) != old:
            items = [
                item | {"key": key} | place(key) for item, key in zip(draft.collocations, new, strict=True)
            ]
            drafts.filter(pk=draft.pk).update(collocations=items)


def _heirs(tables: Tables, name: Name) -> set[Name]:
    """The columns that may have taken over the rows of this one."""
    key, split = name
    if not split:
        return {(_HEIRS[key], "")} if _HEIRS.get(key) in tables.types else set()
    return {(key, each) for each in fuller_names(tables, key, split)}


def _followed(tables: Tables, pair: Pair, heirs: set[Name]) -> Pair:
    """It stays where it is still found, and otherwise goes where it is commonest."""
    hits = dict(_hits(tables, pair)) if heirs else {}
    if (pair.type, pair.preposition) in hits or not (found := sorted(heirs & hits.keys())):
        return pair
    key, split = max(found, key=hits.__getitem__)
    return pair._replace(type=key, preposition=split)


def _hits(tables: Tables, pair: Pair) -> Iterable[tuple[Name, int]]:
    vocabulary = tables.vocabulary
    bases, collocates = (
        [word for word in vocabulary.find(spelling) if UPOS[vocabulary.tag[word]] == pos]
        for spelling, pos in pair.words
    )
    for base, collocate in product(bases, collocates):
        cells = tables.cells(base, "lemma")
        cells = cells[partners(cells) == collocate]
        for column, cofreq in zip(tables.columns_of(cells), cells[:, COFREQ].tolist(), strict=True):
            if column.role == "base":
                yield (column.type.key, column.preposition or ""), cofreq
