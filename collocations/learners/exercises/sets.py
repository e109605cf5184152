"""Sets that are shared by a link."""

import secrets
from collections.abc import Sequence
from dataclasses import asdict

from django.db import transaction
from django.db.models import QuerySet

from collocations.learners.exercises.exercises import ExerciseOptions, exercises
from collocations.learners.exercises.items import Item
from collocations.learners.exercises.models import SharedSet
from collocations.queries.hits.lines import text_names
from collocations.queries.sources import Source
from corpora.base.errors import NotFound, Stale, UserError
from corpora.base.spelling import shortened
from corpora.library.access import check_quotable
from corpora.library.revisions import take_turn
from corpora.models import Corpus

MOST_SETS = 1000


def shared_sets(corpus: Corpus) -> QuerySet[SharedSet]:
    return SharedSet.objects.filter(corpus=corpus).order_by("-pk")


def share(source: Source, options: ExerciseOptions, title: str, seen: Sequence[str] | None) -> SharedSet:
    """`seen` has the ids of the items that were reviewed. Sharing the same again gives the same link."""
    check_quotable(source.visitor, source.corpus)
    items = exercises(source, options).items
    if seen is not None and list(seen) != [item.id for item in items]:
        raise Stale("The corpus or its levels have changed, and this set with them. Review it again.")
    if not items:
        raise UserError("These words have no exercises. Choose others, or another level.")
    title, stored = title or shortened(options.words), [asdict(item) for item in items]
    with transaction.atomic():
        take_turn(source.corpus)
        if same := shared_sets(source.corpus).filter(title=title, items=stored).first():
            return same
        if shared_sets(source.corpus).count() >= MOST_SETS:
            raise UserError(f"A corpus can share {MOST_SETS:,} sets. Withdraw one first.")
        token = secrets.token_hex(10)
        return SharedSet.objects.create(corpus=source.corpus, token=token, title=title, items=stored)


def withdraw(corpus: Corpus, number: int) -> None:
    if not shared_sets(corpus).filter(pk=number).delete()[0]:
        raise NotFound("There is no such set.")


def shared_set(token: str) -> SharedSet:
    found = token.isalnum() and SharedSet.objects.filter(token=token).select_related("corpus").first()
    if not found:
        raise NotFound("There is no such set.")
    return found


def items_in(shared: SharedSet) -> list[Item]:
    """Without those that quote a text which has been removed since."""
    items = list(map(Item.of_json, shared.items))
    present = text_names([each.text_id for item in items for each in item.examples])
    return [item for item in items if all(each.text_id in present for each in item.examples)]
