"""The check that keeps an edit from overwriting one that its author has not seen.

An edit of one value names that value as it was seen. An edit of several names their revision, which holds a
checksum of each. So a refusal can say what has changed, though no history is kept. Whoever calls the check
holds a lock on the thing until the edit is stored.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import orjson
import xxhash

from corpora.base.errors import Stale
from corpora.models import Corpus

# By the names that users know them by. A refusal quotes short texts and numbers, and only names the rest.
Parts = Mapping[str, object]

REVISION_HELP = "As it was read. If somebody has saved since, the answer is 409."
_LONGEST_QUOTED, _MOST_TOLD = 100, 12


@dataclass(frozen=True)
class Current:
    """With this revision, the refused edit would replace the other."""

    revision: str
    changed: list[str]


def revision_of(parts: Parts) -> str:
    return "-".join(["r", *sorted(_checksum(*part) for part in parts.items())])


def take_turn(corpus: Corpus) -> Corpus:
    """Until the transaction ends, other edits of the corpus's settings wait. Gives it as it is now."""
    if now := Corpus.objects.select_for_update(no_key=True).filter(pk=corpus.pk).first():
        return now
    raise Stale("Somebody has deleted this corpus meanwhile.")


def check_seen(
    seen: object, now: object, wanted: object, what_changed: Callable[[], str], current: object = None
) -> None:
    """Every edit passes here. It may replace what its author has seen, or what it would write anyway.

    With None for `seen`, nothing is compared. A refusal carries `current`, which is `now` unless given.
    """
    if seen is not None and now not in (seen, wanted):
        raise Stale(what_changed(), now if current is None else current)


def check_revision(seen: str | None, what: str, now: Parts, wanted: Parts | None = None) -> None:
    """Refuses to turn `now` into `wanted`, or to delete it, unless `seen` is its revision or is not given."""
    known = set((seen or "").split("-"))
    changes = {name: _told(value) for name, value in now.items() if _checksum(name, value) not in known}
    for name, value in (wanted or {}).items():
        if name not in now and _checksum(name, value) in known:
            changes[name] = "is gone"
    told = [f"{name} {change}" for name, change in changes.items()] or ["a part of it is gone"]
    if len(told) > _MOST_TOLD:
        told[_MOST_TOLD:] = [f"and {len(told) - _MOST_TOLD} more"]
    check_seen(
        seen,
        revision := revision_of(now),
        None if wanted is None else revision_of(wanted),
        lambda: f"Somebody has changed {what} since you opened it: {'; '.join(told)}.",
        Current(revision, list(changes)),
    )


def has_changed(seen: str, name: str, now: Parts, wanted: object) -> bool:
    """Whether setting this one part would undo a change that was made after the revision `seen`."""
    if name not in now:
        return _checksum(name, wanted) in seen.split("-")
    return now[name] != wanted and _checksum(name, now[name]) not in seen.split("-")


def _checksum(name: str, value: object) -> str:
    return xxhash.xxh32_hexdigest(orjson.dumps([name, value], option=orjson.OPT_SORT_KEYS))


def _told(value: object) -> str:
    match value:
        case bool():
            return "is now on" if value else "is now off"
        case None | "":
            return "is now empty"
        case int() | float():
            return f"is now {value}"
        case str() if len(value) <= _LONGEST_QUOTED:
            return f"is now “{value}”"
    return "is different"
