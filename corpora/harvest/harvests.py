"""What users do with a harvest: start it, stop it, choose among its pages, and add those to the corpus."""

import re
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Literal

import orjson
from django.conf import settings
from django.db import transaction
from django.db.models import Count, Q, QuerySet, Sum
from django.utils import timezone
from pydantic import Field

from corpora.base import limits
from corpora.base.errors import NotFound, Stale, UserError
from corpora.base.options import Options
from corpora.base.spelling import clean
from corpora.harvest.access import require_web
from corpora.harvest.guard import Refused, normal
from corpora.harvest.models import LOOK, Harvest, Page
from corpora.intake.admission import open_schemes, parser_refusal, parser_scheme
from corpora.intake.uploads import receive
from corpora.jobs import queue
from corpora.library.parts import check_own_texts
from corpora.models import Corpus, Job
from corpora.parsers import ParserChoice, missing_parser
from corpora.readers import ReadOptions

TRIES = 3
_JOBS = ["harvest", "feed"]
_MOST_SEEDS, _SEED_CHARACTERS = 50, 100
_State = Harvest.State


class Order(Options):
    """What to fetch."""

    kind: Literal["seeds", "pages", "site", "feed", "wikipedia"] = "seeds"
    lines: Annotated[str, Field(max_length=2_000_000)] = Field(
        "", title="The list", description="Addresses, or seed words and phrases, one to a line"
    )
    pages: int = Field(200, ge=1, le=limits.HARVEST_PAGES, title="Pages", description="For seeds or a site")
    words: int = Field(200_000, ge=100, le=limits.HARVEST_WORDS, title="Words", description="Of Wikipedia")
    hours: int = Field(24, ge=1, le=24 * 31, title="Hours", description="Between two looks at a feed")
    review: bool = Field(True, description="Wait for a choice of pages. Feeds and Wikipedia never do.")


@dataclass(frozen=True)
class Summary:
    id: int
    kind: str
    lines: list[str]
    state: str
    message: str
    started: datetime
    next_look: datetime | None  # at a feed
    share: float
    waiting: int
    kept: int
    unticked: int
    added: int
    skipped: int
    words: int  # in the pages that are kept or added


@dataclass(frozen=True)
class PageRow:
    id: int
    url: str
    title: str
    date: str
    words: int
    state: str
    reason: str

    @classmethod
    def of(cls, page: Page) -> "PageRow":
        url, title, date = (page.metadata.get(name, "") for name in ("url", "title", "date"))
        return cls(page.pk, url or page.url, title, date, page.words, page.state, page.reason)


def _seeds(typed: str) -> list[str]:
    """On a single line without commas, each word is a seed."""
    parts = re.split(r"[\n,;、，،]", typed.strip())
    seeds = list(dict.fromkeys(filter(None, map(clean, parts if len(parts) > 1 else typed.split()))))
    if not 0 < len(seeds) <= _MOST_SEEDS or max(map(len, seeds)) > _SEED_CHARACTERS:
        raise UserError(f"Give 1 to {_MOST_SEEDS} seed words or short phrases, one to a line.")
    return seeds


def _addresses(typed: str) -> list[str]:
    urls: dict[str, None] = {}
    for line in filter(None, map(clean, re.split(r"\n|[,;]?\s+(?=https?://)", typed))):
        try:
            urls[normal(line if re.match(r"[a-zA-Z]+:\D", line) else f"https://{line}")] = None
        except Refused as refusal:
            shown = re.sub("[^/]*@", "", line)[:100]
            raise UserError(f"“{shown}”: {refusal}") from None
    if not 0 < len(urls) <= limits.HARVEST_PAGES:
        raise UserError(f"Give 1 to {limits.HARVEST_PAGES:,} addresses, one to a line.")
    return list(urls)


def parser_for(corpus: Corpus) -> ParserChoice:
    return ParserChoice(corpus.parser, corpus.language, corpus.model)


def require_parser(corpus: Corpus) -> None:
    if notice := missing_parser(parser_for(corpus), settings.MODELS_DIR):
        raise UserError(f"Nothing was fetched, since the pages would have to be parsed. {notice}")


def other_scheme(corpus: Corpus) -> str:
    """That of the corpus's parser, if the corpus's own texts have other labels."""
    scheme = parser_scheme(parser_for(corpus))
    return scheme if corpus.scheme and scheme not in open_schemes(corpus) else ""


def _require_same_scheme(corpus: Corpus) -> None:
    if scheme := other_scheme(corpus):
        raise UserError(f"No page can be added: {parser_refusal(corpus, scheme)}")


def ordered(corpus: Corpus) -> QuerySet[Harvest]:
    """Without the looks on the web, which belong to their words."""
    return corpus.harvests.exclude(kind=LOOK)


@transaction.atomic
def start(corpus: Corpus, order: Order) -> list[Harvest]:
    """Each feed is a harvest of its own. An equal one that has not ended goes on instead."""
    check_own_texts(corpus)
    require_web()
    require_parser(corpus)
    _require_same_scheme(corpus)
    kind, is_feed = order.kind, order.kind == "feed"
    lines = [] if kind == "wikipedia" else (_seeds if kind == "seeds" else _addresses)(order.lines)
    size = {"wikipedia": order.words, "seeds": order.pages, "site": order.pages}.get(
        kind, limits.HARVEST_PAGES
    )
    wanted = {"hours": order.hours * is_feed, "review": order.review and kind not in ("feed", "wikipedia")}
    Corpus.objects.select_for_update(no_key=True).get(pk=corpus.pk)
    unended, started = ordered(corpus).exclude(state=_State.ADDED), []
    groups = [[line] for line in lines] if is_feed else [lines]
    if unended.count() + len(groups) > limits.HARVESTS_AT_ONCE:
        raise UserError(f"A corpus can have {limits.HARVESTS_AT_ONCE} feeds and open harvests. Delete some.")
    for group in groups:
        harvest, is_new = unended.update_or_create(wanted, corpus=corpus, kind=kind, lines=group, size=size)
        enqueue_turn(harvest) if is_new else resume(harvest)
        started.append(harvest)
    return started


def harvest_of(corpus: Corpus, number: int) -> Harvest:
    if (harvest := corpus.harvests.filter(pk=number).first()) is None:
        raise NotFound("There is no such harvest.")
    return harvest


def listed(harvest: Harvest, skipped: bool = False, words: str = "") -> QuerySet[Page]:
    """Those with text, or those without. A feed has its latest first."""
    states = ["skipped"] if skipped else ["kept", "unticked", "added"]
    pages = harvest.pages.filter(state__in=states, is_list=False).order_by("-pk" if harvest.hours else "pk")
    found = Q(url__icontains=words) | Q(metadata__url__icontains=words) | Q(metadata__title__icontains=words)
    return pages.filter(found) if words else pages


def enqueue_turn(harvest: Harvest, delay: float = 0) -> None:
    """All harvests share a lease. So they take one worker at most, and a host's pace holds for all."""
    lease = queue.lease_for("harvest")
    queue.enqueue("harvest", harvest.corpus_id, harvest.pk, lease=lease, essential=False, delay=delay)


def _jobs(harvest: Harvest) -> QuerySet[Job]:
    return Job.objects.filter(corpus=harvest.corpus_id, kind__in=_JOBS, subject=harvest.pk)


def _lock(harvest: Harvest) -> None:
    try:
        harvest.refresh_from_db(from_queryset=Harvest.objects.select_for_update())
    except Harvest.DoesNotExist:
        raise Stale("Somebody has deleted this harvest meanwhile.") from None


@transaction.atomic
def stop(harvest: Harvest) -> None:
    _lock(harvest)
    if harvest.state == _State.FETCHING or harvest.hours:
        harvest.state, harvest.message = _State.STOPPED, ""
        harvest.save()
        _jobs(harvest).delete()


@transaction.atomic
def resume(harvest: Harvest) -> None:
    """A feed is looked at now."""
    require_web()
    _lock(harvest)
    if harvest.state != _State.ADDED:
        _jobs(harvest).delete()
        _go_on(harvest)


def feed_job(job: Job, progress: queue.Progress) -> None:
    # Whoever has locked it is stopping it, or looking at it now.
    due = Harvest.objects.filter(pk=job.subject, state=_State.FETCHED).select_for_update(skip_locked=True)
    for harvest in due:
        _go_on(harvest)


def _go_on(harvest: Harvest) -> None:
    if harvest.hours:
        harvest.pages.filter(is_list=True).delete()
        harvest.cursor.pop("begun", None)
        # Items whose pages were out of reach get another chance, while the feed lists them.
        if harvest.pages.filter(state=Page.State.SKIPPED, tries__gte=TRIES).delete()[0]:
            harvest.cursor.pop("unless", None)
    harvest.cursor.pop("failures", None)
    harvest.state, harvest.message, harvest.seconds, harvest.started = _State.FETCHING, "", 0, timezone.now()
    harvest.save()
    enqueue_turn(harvest)


def finish(harvest: Harvest) -> None:
    """For the last turn, which has locked the harvest and saves it."""
    harvest.state = _State.FETCHED
    if not harvest.review:
        _hand_over(harvest)
    if harvest.hours:
        queue.enqueue("feed", harvest.corpus_id, harvest.pk, essential=False, delay=harvest.hours * 3600)


@transaction.atomic
def tick(harvest: Harvest, pages: QuerySet[Page], wanted: bool) -> None:
    _lock(harvest)
    states = (Page.State.UNTICKED, Page.State.KEPT)
    if harvest.state != _State.ADDED:
        pages.filter(harvest=harvest, state=states[not wanted]).update(state=states[wanted])


@transaction.atomic
def add(harvest: Harvest, without: Iterable[int] = ()) -> int:
    """The ticked pages join the corpus, and the harvest ends."""
    tick(harvest, harvest.pages.filter(pk__in=list(without)), False)
    if harvest.hours:
        raise UserError("A feed adds its pages by itself.")
    if harvest.state == _State.ADDED:
        raise Stale("These pages have been added already.")
    _require_same_scheme(harvest.corpus)
    if not (count := _hand_over(harvest)):
        raise UserError("No page is ticked, so there is nothing to add.")
    _jobs(harvest).delete()
    harvest.save()
    return count


def _hand_over(harvest: Harvest) -> int:
    """A text's name is its address. So whatever cites the text cites the page."""
    kept, corpus = harvest.pages.filter(state=Page.State.KEPT), harvest.corpus
    if not kept.exists():
        return 0
    with tempfile.TemporaryFile() as file:
        for metadata, text in kept.order_by("pk").values_list("metadata", "text").iterator(200):
            file.write(orjson.dumps({"id": metadata["url"], **metadata, "text": text}) + b"\n")
        file.seek(0)
        options = ReadOptions(corpus.language, "jsonl", "utf-8", paragraphs="lines", text_column="text")
        name = f"Web harvest {harvest.pk} of {timezone.localtime():%Y-%m-%d at %H.%M.%S}"
        receive(corpus, [(name, file)], options, parser_for(corpus))
    if not harvest.hours:
        harvest.state, harvest.message = _State.ADDED, ""
        harvest.pages.filter(state=Page.State.WAITING).delete()
        harvest.pages.filter(state=Page.State.UNTICKED).update(text="", signature=None)
    return kept.update(state=Page.State.ADDED, text="")


@transaction.atomic
def delete(harvest: Harvest) -> None:
    """Texts that it has added stay in the corpus."""
    _lock(harvest)
    _jobs(harvest).delete()
    harvest.delete()


def forget_removed(corpus: Corpus, names: Iterable[str], **_: object) -> None:
    """Of a removed text only its address stays, so that a feed does not fetch it again."""
    pages = Page.objects.filter(harvest__corpus=corpus, metadata__url__in=list(names))
    reason = "It was removed from the corpus."
    pages.update(state=Page.State.SKIPPED, reason=reason, metadata={}, text="", sentences="")


def summaries(harvests: QuerySet[Harvest]) -> list[Summary]:
    counts = {
        state: Count("pages", filter=Q(pages__state=state, pages__is_list=False))
        for state in Page.State.values
    }
    words = Sum("pages__words", filter=Q(pages__state__in=["kept", "added"]), default=0)
    found = list(harvests.annotate(**counts, words=words).order_by("-pk").values())
    jobs = {job.subject: job for job in Job.objects.filter(kind__in=_JOBS, subject__in=harvests.values("pk"))}
    return [_summary(dict(row), jobs.get(row["id"])) for row in found]


def summary(harvest: Harvest) -> Summary:
    if not (found := summaries(Harvest.objects.filter(pk=harvest.pk))):
        raise Stale("Somebody has deleted this harvest meanwhile.")
    return found[0]


def _summary(row: dict, job: Job | None) -> Summary:
    if job and job.state != Job.State.OPEN:
        row |= {"state": _State.STOPPED.value, "message": job.message}
    pages = sum(row[state] for state in Page.State.values)
    share = row["words"] / row["size"] if row["kind"] == "wikipedia" else 1 - row["waiting"] / (pages or 1)
    row |= {
        "share": min(share, 1) * bool(pages),
        "next_look": job.run_after if job and job.kind == "feed" else None,
    }
    return Summary(**{name: row[name] for name in Summary.__annotations__})
