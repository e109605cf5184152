"""A grown or mended text takes the place of its earlier self, but only once all of it is parsed."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from corpora.base.arrays import Array
from corpora.models import Text
from corpora.readers.items import clean_metadata


@dataclass(frozen=True)
class Succession:
    """Of the selves of one text, one counts."""

    earlier: list[int]
    counted: int
    unfinished: list[int]


def successions(corpus_id: int, unparsed: Array) -> list[Succession]:
    """Of the texts that are there more than once. `unparsed` are those that the parser has not finished."""
    texts, waiting = Text.objects.filter(corpus_id=corpus_id, removed=False), set(unparsed.tolist())
    later = texts.exclude(first_self=None)
    firsts = texts.filter(pk__in=later.values("first_self"))
    selves = defaultdict(list)
    for pk, first in later.values_list("pk", "first_self").union(firsts.values_list("pk", "first_self")):
        selves[first or pk].append(pk)
    found = []
    for ids in map(sorted, selves.values()):
        if len(ids) > 1:
            at = max((at for at, pk in enumerate(ids) if pk not in waiting), default=0)
            found.append(Succession(ids[:at], ids[at], ids[at + 1 :]))
    return found


def passed_over(found: list[Succession]) -> Array:
    return np.array([pk for each in found for pk in (*each.earlier, *each.unfinished)], np.int64)


def hand_over(found: list[Succession]) -> None:
    """Call it in the transaction that publishes the texts that count."""
    due = [each for each in found if each.earlier]
    ids = [pk for each in due for pk in (*each.earlier, each.counted)]
    texts = Text.objects.filter(pk__in=ids, removed=False).select_for_update(no_key=True).in_bulk()
    for each in due:
        # If a user has removed the later self meanwhile, the next version has the earlier one again.
        if heir := texts.get(each.counted):
            earlier = [texts[pk] for pk in each.earlier if pk in texts]
            inherited: dict[str, str] = {}
            edits: dict[str, str] = {}
            written: dict[str, list[str]] = {}
            for text in (*earlier, heir):
                inherited |= text.metadata
                written |= text.written
                edits |= text.metadata if text.edits is None else text.edits
                text.removed = text.replaced = text is not heir
            heir.metadata, heir.edits, heir.written = with_edits(inherited, edits), edits, written
    changed = ["removed", "replaced", "metadata", "edits", "written"]
    Text.objects.bulk_update(texts.values(), changed, batch_size=500)


def with_edits(metadata: dict[str, str], edits: dict[str, str]) -> dict[str, str]:
    """What users have set or emptied outweighs what a file says."""
    return clean_metadata((edits | metadata | edits).items())
