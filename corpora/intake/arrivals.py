"""Files that a user has sent, or is still sending, and has not yet added to a corpus."""

from collections.abc import Sequence
from datetime import timedelta
from typing import IO, Annotated, NamedTuple
from uuid import UUID

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Count, QuerySet, Sum
from django.utils import timezone
from pydantic import Field

from corpora.base import limits
from corpora.base.errors import UserError
from corpora.intake.originals import store_original
from corpora.models import Original, Upload
from corpora.readers.items import clean_name, size_in_words

_Bytes = Annotated[int, Field(ge=0, le=1 << 60)]
TOO_LARGE = (
    f"One upload can hold {size_in_words(limits.UPLOAD_BYTES)}. Compress or split it, "
    "or ask the administrator to load it with the command collex add."
)


class Arrival(NamedTuple):
    """One file, as a stretch of the original with this key. It has no key before its sending begins."""

    key: UUID | None
    name: str
    start: _Bytes
    size: _Bytes


def waiting(sender: User) -> QuerySet[Original]:
    return Original.objects.filter(upload=None, sender=sender)


def check_room(sender: User, size: int) -> None:
    if size > limits.UPLOAD_BYTES:
        raise UserError(TOO_LARGE)
    held = waiting(sender).aggregate(size=Sum("announced_size", default=0), files=Count("pk"))
    if held["size"] + size > limits.WAITING_BYTES or held["files"] >= limits.WAITING_FILES:
        raise UserError(
            "Too much of what you have sent still waits to be added to a corpus. Add it, "
            f"or wait: it is deleted after {limits.WAITING_DAYS} days."
        )


@transaction.atomic
def hold(sender: User, name: str, file: IO[bytes]) -> Arrival:
    """For a file that came in one piece."""
    original = store_original(name, file, sender=sender)
    return Arrival(original.key, original.name, 0, original.size)


def whole(sender: User, key: UUID) -> Arrival:
    if (original := waiting(sender).filter(key=key).first()) is None:
        raise UserError(f"There is no upload {key}, or it has been added already. Send the file again.")
    return Arrival(key, original.name, 0, original.announced_size)


def originals_of(held: QuerySet[Original], arrivals: Sequence[Arrival]) -> dict[UUID, Original]:
    """Those that exist, with the arrivals as their members."""
    found = {each.key: each for each in held.filter(key__in={a.key for a in arrivals if a.key})}
    for key, name, start, size in arrivals:
        if key in found:
            found[key].members.append([clean_name(name), start, size])
    return found


def attach(upload: Upload, sender: User, arrivals: Sequence[Arrival]) -> None:
    """Call it in the transaction that makes the upload."""
    if sum(arrival.size for arrival in arrivals) > limits.UPLOAD_BYTES:
        raise UserError(TOO_LARGE)
    found = originals_of(waiting(sender).select_for_update(), arrivals)
    for key, name, start, size in arrivals:
        if key not in found or start + size > found[key].size:
            raise UserError(f"The file “{clean_name(name)}” has not arrived in full. Send it again.")
        # They are read in this order, whichever came first.
        found[key].upload, found[key].touched = upload, timezone.now()
    Original.objects.bulk_update(found.values(), ["upload", "members", "touched"], batch_size=200)


@transaction.atomic
def delete_abandoned() -> None:
    long_ago = timezone.now() - timedelta(days=limits.WAITING_DAYS)
    abandoned = Original.objects.filter(upload=None, touched__lt=long_ago).select_for_update(skip_locked=True)
    Original.objects.filter(pk__in=list(abandoned.values_list("pk", flat=True))).delete()
