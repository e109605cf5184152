"""Whether Collex may use the web, and the one way to a fetcher."""

import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.metadata import version
from typing import Annotated, Literal

from django.conf import settings
from django.db import transaction
from pydantic import Field

from corpora.base import sql
from corpora.base.errors import UserError
from corpora.base.options import Options, Text
from corpora.harvest.fetcher import NAME, ROBOTS_SECONDS, Fetcher, Host
from corpora.harvest.guard import Guard, Refused, normal
from corpora.harvest.models import KnownHost, ServiceKey, WebAccess
from corpora.jobs import queue
from corpora.models import Job

OFF = "Web access is off. An administrator can switch it on, under Web access or with `collex web --on`."
_HOST = re.compile(r"([\w.-]+|\[[\da-f:.]+\])(:\d{1,5})?", re.ASCII)
_REMEMBER = """
    INSERT INTO harvest_knownhost AS known (origin, ready_at, robots, robots_at)
    SELECT * FROM unnest(%s::text[], %s::float8[], %s::text[], %s::float8[]) ORDER BY 1
    ON CONFLICT (origin) DO UPDATE SET robots = excluded.robots, robots_at = excluded.robots_at,
        ready_at = greatest(known.ready_at, excluded.ready_at)
"""


class AccessChanges(Options):
    """What is left out stays as it is."""

    enabled: bool | None = None
    service: Literal["mediawiki", "searxng", "brave"] | None = Field(None, title="Search service")
    mediawiki: Text | None = Field(None, title="MediaWiki's API")
    searxng: Text | None = Field(None, title="SearXNG's address")
    brave: Text | None = Field(None, title="Brave Search's address")
    key: str | None = Field(None, repr=False, description="Brave Search's. An empty one deletes it.")
    intranet: Annotated[str, Field(max_length=20_000)] | None = Field(None, title="Intranet hosts")
    contact: Text | None = Field(None, title="Contact")


@dataclass(frozen=True)
class Access:
    enabled: bool
    service: str
    mediawiki: str
    searxng: str
    brave: str
    intranet: list[str]
    contact: str
    has_key: bool


def described() -> Access:
    fields = {name: value for name, value in vars(web_access()).items() if name in Access.__annotations__}
    return Access(**fields, has_key=bool(key_of("brave")))


def web_access() -> WebAccess:
    return WebAccess.objects.first() or WebAccess(pk=1)


def require_web() -> WebAccess:
    if not (access := web_access()).enabled:
        raise UserError(OFF)
    return access


def key_of(service: str) -> str:
    return ServiceKey.objects.filter(service=service).values_list("key", flat=True).first() or ""


@transaction.atomic
def change_access(changes: AccessChanges) -> WebAccess:
    access, _ = WebAccess.objects.select_for_update().get_or_create(pk=1)
    given = changes.model_dump(exclude_none=True, include=set(Access.__annotations__))
    for name in given.keys() & {"mediawiki", "searxng", "brave"}:
        try:
            if given[name] or name != "searxng":
                normal(given[name].replace("{language}", "en"))
        except Refused as refusal:
            raise UserError(f"{AccessChanges.model_fields[name].title}: {refusal}") from None
    if changes.intranet is not None:
        given["intranet"] = list(dict.fromkeys(map(_host, changes.intranet.replace(",", " ").split())))
    if not given.get("contact", "").isascii():
        raise UserError("The contact must be an e-mail or web address, in the letters A to Z.")
    key = (changes.key or "").strip()
    # A stored key never follows the service to another address.
    if changes.key is not None or given.get("brave", access.brave) != access.brave:
        ServiceKey.objects.filter(service="brave").delete()
    if key:
        if not re.fullmatch(r"[!-~]{1,500}", key):
            raise UserError("The key has spaces or odd characters. Copy it again.")
        ServiceKey.objects.create(service="brave", key=key)
    vars(access).update(given)
    if given.keys() & {"service", "searxng"} and access.service == "searxng" and not access.searxng:
        raise UserError("SearXNG needs its address, such as https://search.example.org/search.")
    if changes.service == "brave" and not key_of("brave"):
        raise UserError("Brave Search needs the key of your account.")
    access.save()
    if access.enabled:
        queue.resume(Job.objects.filter(state=Job.State.WAITING, message=OFF))
    return access


def _host(typed: str) -> str:
    if not _HOST.fullmatch(host := re.sub("^https?://", "", typed.lower()).rstrip("/")):
        raise UserError(f"“{typed[:80]}” is no host. Write it as wiki.example.org or 10.0.0.5:8080.")
    return host


@contextmanager
def open_web() -> Iterator[Fetcher]:
    """For a job. Raises UserError while web access is off. Later jobs know what this one learns of hosts."""
    access, now = require_web(), time.time()
    fresh = KnownHost.objects.exclude(ready_at__lt=now, robots_at__lt=now - ROBOTS_SECONDS)
    known = {row[0]: row[1:] for row in fresh.values_list("origin", "ready_at", "robots", "robots_at")}
    agent = f"{NAME}/{version('collex')} (builds corpora for dictionaries; {access.contact or 'self-hosted'})"
    guard = Guard(access.intranet, settings.INTERNET)
    yield (fetcher := Fetcher(guard, agent, {origin: Host(*row) for origin, row in known.items()}))
    rows = [(origin, h.ready_at, h.robots, h.robots_at) for origin, h in list(fetcher.hosts.items())]
    if changed := [row for row in rows if row[1:] != known.get(row[0])]:
        sql.execute(_REMEMBER, list(map(list, zip(*changed, strict=True))))


def forget_hosts() -> None:
    now = time.time()
    KnownHost.objects.filter(ready_at__lt=now, robots_at__lt=now - ROBOTS_SECONDS).delete()
