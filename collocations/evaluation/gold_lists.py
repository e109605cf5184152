"""The gold lists that a corpus keeps."""

from itertools import chain, count
from pathlib import PurePosixPath
from typing import IO

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from collocations.evaluation.gold import Gold, GoldRow, lists_of, read_gold, team_gold
from collocations.evaluation.models import GoldList, Ranker, Run
from corpora.base.errors import UserError
from corpora.base.sheets import Sheet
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
    kept_as = _keep(old).name if old else None
    pairs = _pairs(gold, corpus)
    saved, _ = GoldList.objects.update_or_create(
        corpus=corpus, name=name, defaults={"rows": gold.packed(), "pairs": pairs, "created": timezone.now()}
    )
    for ranker in Ranker.objects.filter(gold=saved).values_list("pk", flat=True):
        enqueue("learn", corpus.pk, ranker, essential=False)
    return saved, kept_as


def _keep(old: GoldList) -> GoldList:
    """Stores a copy, under a name of its own."""
    taken = set(gold_lists_of(old.corpus).values_list("name", flat=True))
    suffix = PurePosixPath(old.name).suffix
    names = (f"{old.name.removesuffix(suffix)} (version {number}){suffix}" for number in count(1))
    name = next(name for name in chain([old.name], names) if name not in taken)
    return GoldList.objects.create(
        corpus=old.corpus, name=name, rows=old.rows, pairs=old.pairs, created=old.created
    )


def gold_list_of(run: Run) -> GoldList | None:
    """What the run was tested on. If the corpus no longer has that, it is put back from the run's copy."""
    take_turn(run.corpus)
    found = gold_lists_of(run.corpus).filter(rows=run.gold).first()
    if found or run.gold_name.startswith(TEAM):
        return found
    pairs = _pairs(Gold.unpacked(run.gold), run.corpus)
    return _keep(GoldList(corpus=run.corpus, name=run.gold_name, rows=run.gold, pairs=pairs))


def _pairs(gold: Gold, corpus: Corpus) -> int:
    return sum(map(len, lists_of(gold.rows, corpus.language).values()))


def gold_sheet(gold_list: GoldList) -> Sheet:
    """As it can be uploaded again."""
    gold = Gold.unpacked(gold_list.rows)
    rows = sorted([*gold.rows, *(row for row, _ in gold.skipped)], key=lambda row: row.line)
    return Sheet(PurePosixPath(gold_list.name).stem, GoldRow._fields[:-1], [row[:-1] for row in rows])


def delete_gold_list(gold_list: GoldList) -> None:
    if Ranker.objects.filter(gold=gold_list).exists():
        raise UserError(
            f"The learned ranking is trained on {gold_list.name}. "
            "Remove it, or train it on something else, first."
        )
    gold_list.delete()
