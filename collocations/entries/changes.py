"""What every change to the team's work goes through."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone
from django.utils.timesince import timesince

from collocations.entries.models import Edited
from corpora.base import sql
from corpora.models import Corpus

_ENTRIES = 0x456E7472  # The first half of the lock's key spells "Entr".


@contextmanager
def changing(corpus: Corpus) -> Iterator[None]:
    """Changes take turns, so that what one has compared is still true when it writes."""
    with transaction.atomic():
        sql.execute("SELECT pg_advisory_xact_lock(%s::int, %s::int)", [_ENTRIES, corpus.pk % 2**31])
        yield


def save_as(user: User, row: Edited) -> None:
    row.changed_by, row.changed = user, timezone.now()
    row.save()


def who_changed(row: Edited) -> str:
    return who(row.changed_by, row.changed)


def who(user: User | None, when: datetime | None) -> str:
    """The subject of a sentence that tells of a change."""
    if user is None or when is None:
        return "Someone"
    recent = (timezone.now() - when).total_seconds() < 60
    return f"{user.username} ({'just now' if recent else timesince(when, depth=1) + ' ago'})"
