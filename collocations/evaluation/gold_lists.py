"""The gold lists that a corpus keeps."""

from typing import IO

from django.db import transaction
from django.db.models import QuerySet

from collocations.evaluation.gold import Gold, lists_of, read_gold, team_gold
from collocations.evaluation.models import GoldList, Ranker
from corpora.errors import UserError
from corpora.jobs.queue import enqueue
from corpora.models import Corpus
from corpora.text import clean

TEAM = "the team's decisions"
MOST_GOLD_LISTS = 50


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
def save_gold_list(corpus: Corpus, name: str, file: IO[bytes]) -> GoldList:
    """A file of the same name takes the old one's place, also as what a ranker learns from."""
    name = clean(name)[-200:] or "gold list"
    gold = read_gold(name, file, corpus.language)
    if gold_lists_of(corpus).exclude(name=name).count() >= MOST_GOLD_LISTS:
        raise UserError(f"A corpus can keep {MOST_GOLD_LISTS} gold lists. Delete one first.")
    pairs = sum(map(len, lists_of(gold.rows, corpus.language).values()))
    saved, _ = GoldList.objects.update_or_create(
        corpus=corpus, name=name, defaults={"rows": gold.packed(), "pairs": pairs}
    )
    for ranker in Ranker.objects.filter(gold=saved).values_list("pk", flat=True):
        enqueue("learn", corpus.pk, ranker, essential=False)
    return saved


def delete_gold_list(gold_list: GoldList) -> None:
    if Ranker.objects.filter(gold=gold_list).exists():
        raise UserError(
            f"The learned ranking is trained on {gold_list.name}. "
            "Remove it, or train it on something else, first."
        )
    gold_list.delete()
