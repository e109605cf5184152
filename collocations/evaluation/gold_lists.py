"""The gold lists that a corpus keeps."""

from itertools import count
from pathlib import PurePosixPath
from typing import IO

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from collocations.evaluation.gold import Gold, GoldRow, lists_of, read_gold, team_gold
from collocations.evaluation.models import GoldList, Ranker
from corpora.base.errors import UserError
from corpora.base.spelling import clean
from corpora.jobs.queue import enqueue
from corpora.library.revisions import take_turn
from corpora.models import Corpus

TEAM = "the team's decisions"
MOST_GOLD_LISTS = 500


def gold_lists_of(corpus: Corpus) -> QuerySet[GoldList]:
    return GoldList.objects.filter(corpus=corpus).defer("rows").order_by("-created")


def existing_gold_list(corpus: Corpus, number: int | None) -> GoldList | None:
    """None stands for the team's decisions."""
    found = gold_lists_of(corpus).filter(pk=number).first() if number else None
    if number and found is None:
        raise UserError("This corpus has no such gold list. It may have been deleted. Choose another.")
    return found


def gold_of(corpus: Corpus, gold_list: GoldList | None) -> Gold:
    gold = Gold.unpacked(gold_list.rows) if gold_list else team_gold(corpus)
    if not gold.rows:
        raise UserError(
            "The team has accepted no pair yet. Tick some in word sketches, or upload a gold list."
        )
    return gold


@transaction.atomic
def save_gold_list(corpus: Corpus, name: str, file: IO[bytes]) -> tuple[GoldList, str | None]:
    """A file of the same name takes the old one's place, also as what a ranker learns from.

    Also gives the name under which the old one is kept.
    """
    name = clean(name)[-200:] or "gold list"
    gold = read_gold(name, file, corpus.language)
    take_turn(corpus)
    old = gold_lists_of(corpus).filter(name=name).first()
    if old and Gold.unpacked(old.rows) == gold:
        return old, None
    if gold_lists_of(corpus).count() >= MOST_GOLD_LISTS:
        raise UserError(f"A corpus can keep {MOST_GOLD_LISTS} gold lists. An editor must delete one first.")
    kept_as = _keep(old) if old else None
    pairs = sum(map(len, lists_of(gold.rows, corpus.language).values()))
    saved, _ = GoldList.objects.update_or_create(
        corpus=corpus, name=name, defaults={"rows": gold.packed(), "pairs": pairs, "created": timezone.now()}
    )
    for ranker in Ranker.objects.filter(gold=saved).values_list("pk", flat=True):
        enqueue("learn", corpus.pk, ranker, essential=False)
    return saved, kept_as


def _keep(old: GoldList) -> str:
    taken, suffix = (
        set(gold_lists_of(old.corpus).values_list("name", flat=True)),
        PurePosixPath(old.name).suffix,
    )
    names = (f"{old.name.removesuffix(suffix)} (version {number}){suffix}" for number in count(1))
    name = next(name for name in names if name not in taken)
    GoldList.objects.create(corpus=old.corpus, name=name, rows=old.rows, pairs=old.pairs, created=old.created)
    return name


def gold_table(gold_list: GoldList) -> tuple[tuple[str, ...], list[tuple[object, ...]]]:
    """Its header and rows, as they can be uploaded again."""
    gold = Gold.unpacked(gold_list.rows)
    rows = sorted([*gold.rows, *(row for row, _ in gold.skipped)], key=lambda row: row.line)
    return GoldRow._fields[:-1], [row[:-1] for row in rows]


def delete_gold_list(gold_list: GoldList) -> None:
    if Ranker.objects.filter(gold=gold_list).exists():
        raise UserError(
            f"The learned ranking is trained on {gold_list.name}. "
            "Remove it, or train it on something else, first."
        )
    gold_list.delete()
