"""Choices of texts that the team has given a name."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db import transaction

from collocations.models import SavedSlice
from corpora.base import sql
from corpora.base.errors import Stale, UserError
from corpora.base.spelling import clean
from corpora.library.catalogue import checked_name
from corpora.library.metadata import Where, check_where, describe, parse_where
from corpora.library.revisions import Parts, check_revision, revision_of, take_turn
from corpora.models import Corpus

MOST_SLICES = 200


@dataclass(frozen=True)
class NamedSlice:
    name: str
    where: Where
    revision: str


def _parts(where: Where) -> Parts:
    return {"the choice of texts": describe(dict(sorted(where.items())))}


def saved_slices(corpus_id: int) -> list[NamedSlice]:
    query = 'SELECT name, "where" FROM collocations_savedslice WHERE corpus_id = %s ORDER BY name'
    rows = sql.execute(query, [corpus_id], prepare=True)
    return [NamedSlice(name, where, revision_of(_parts(where))) for name, where in rows]


def conditions_of(corpus_id: int, given: Sequence[str]) -> list[Where]:
    """One filter for all that are KEY=VALUE, and one for each name of a saved slice."""
    names = [clean(each) for each in given if "=" not in each]
    saved = {each.name: each.where for each in saved_slices(corpus_id)} if names else {}
    for name in names:
        if name not in saved:
            known = f", or one of the saved slices: {', '.join(saved)}" if saved else ""
            raise UserError(
                f"“{name}” is no condition, and no saved slice. "
                f"Write KEY=VALUE, as in genre=news or year=1990..1999{known}."
            )
    typed = parse_where(each for each in given if "=" in each)
    return [saved[name] for name in names] + [typed] * bool(typed)


@transaction.atomic
def save_slice(corpus: Corpus, name: str, where: Where, revision: str | None = None) -> NamedSlice:
    """It replaces the one of this name. The empty `revision` says that there should be none."""
    if "=" in (name := checked_name(name)):
        raise UserError("A slice's name cannot hold “=”, which makes a condition. Choose another.")
    if not where:
        raise UserError("A slice needs a condition. Choose some values first.")
    take_turn(corpus)
    check_where(corpus.pk, where)
    if old := corpus.slices.filter(name=name).first():
        if revision == "" and old.where != where:
            raise UserError(f"This corpus has a slice “{name}” already. Choose another name.")
        check_revision(revision, f"the slice “{name}”", _parts(old.where), _parts(where))
    elif revision:
        raise Stale(f"Somebody has deleted the slice “{name}” meanwhile.")
    elif corpus.slices.count() >= MOST_SLICES:
        raise UserError(f"A corpus can have {MOST_SLICES} saved slices. Delete one first.")
    SavedSlice.objects.update_or_create(corpus=corpus, name=name, defaults={"where": where})
    return NamedSlice(name, where, revision_of(_parts(where)))


@transaction.atomic
def delete_slice(corpus: Corpus, name: str, revision: str | None = None) -> None:
    take_turn(corpus)
    if (old := corpus.slices.filter(name=clean(name)).first()) is None:
        raise UserError(f"This corpus has no slice “{clean(name)}”. It may have been deleted.")
    check_revision(revision, f"the slice “{old.name}”", _parts(old.where))
    old.delete()
