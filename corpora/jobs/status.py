"""What a corpus is doing, and how long it will take."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.db.models import Q, QuerySet, Sum
from django.utils import timezone

from corpora.jobs.queue import KINDS
from corpora.models import Chunk, Corpus, Job

_STATES = {"read": "reading", "parse": "parsing"}
_RECENT = timedelta(minutes=10)


@dataclass(frozen=True)
class Status:
    """`state` is reading, parsing or building; waiting, cancelled or failed; or ready or empty."""

    state: str
    activity: str = ""
    share: float = 0
    seconds_left: float | None = None
    message: str = ""
    queued: bool = False  # no worker has begun yet

    @property
    def busy(self) -> bool:
        return self.state in ("reading", "parsing", "building")

    @property
    def halted(self) -> bool:
        return self.state in ("waiting", "cancelled", "failed")

    @property
    def percent(self) -> int:
        return int(100 * self.share)


def corpus_status(corpus: Corpus) -> Status:
    status = status_of(corpus.jobs.filter(essential=True))
    if status.state == "ready" and not (corpus.version and corpus.version.texts):
        corpus.refresh_from_db(fields=["version"])  # The last job may have ended a moment ago.
        return status if corpus.version and corpus.version.texts else Status("empty")
    return status


def status_of(jobs: QuerySet[Job]) -> Status:
    """The state is `ready` when none of `jobs` is left."""
    firsts = list(jobs.order_by("state", "kind", "started", "id").distinct("state", "kind"))
    order = list(KINDS)
    if working := [job for job in firsts if job.state == Job.State.OPEN]:
        job = min(working, key=lambda job: order.index(job.kind))
        share, seconds_left = _parsing_progress(job.corpus_id) if job.kind == "parse" else _progress(job)
        state, queued = _STATES.get(job.kind, "building"), job.started is None and not share
        return Status(state, KINDS[job.kind].activity, share, seconds_left, job.message, queued)
    for halt in (Job.State.WAITING, Job.State.CANCELLED, Job.State.FAILED):
        for job in firsts:
            if job.state == halt:
                share = _parsing_progress(job.corpus_id)[0] if job.kind == "parse" else 0
                return Status(halt.value, KINDS[job.kind].activity, share, message=job.message)
    return Status("ready")


def _progress(job: Job) -> tuple[float, float | None]:
    if job.started is None or job.progress < 0.03:
        return job.progress, None
    return job.progress, (timezone.now() - job.started).total_seconds() * (1 / job.progress - 1)


def _parsing_progress(corpus_id: int) -> tuple[float, float | None]:
    unfinished = Chunk.objects.filter(corpus_id=corpus_id, annotation=None).values("upload")
    chunks = Chunk.objects.filter(upload__in=unfinished)
    sums = chunks.aggregate(
        all=Sum("characters", default=0), left=Sum("characters", filter=Q(annotation=None), default=0)
    )
    share = 1 - sums["left"] / sums["all"] if sums["all"] else 0
    # The latest chunks give the pace of all workers together.
    latest = chunks.filter(parse_ended__gt=timezone.now() - _RECENT).order_by("-parse_ended")
    times: list[Any] = list(latest.values_list("characters", "parse_started", "parse_ended")[:64])
    if not times:
        return share, None
    seconds = (times[0][2] - min(started for _, started, _ in times)).total_seconds()
    return share, sums["left"] * seconds / max(1, sum(characters for characters, _, _ in times))
