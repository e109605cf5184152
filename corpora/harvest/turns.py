"""A harvest goes in turns of a few seconds, each a job. So little is lost in a crash, and other work goes on.

A page first gets only a moment. Those that need longer, or that failed, are tried again after the others.
"""

import time

from corpora.base import limits
from corpora.base.errors import UserError
from corpora.harvest.access import open_web
from corpora.harvest.basket import Basket, forgiving
from corpora.harvest.fetcher import Fetcher
from corpora.harvest.finding import KINDS
from corpora.harvest.guard import Refused, origin_of
from corpora.harvest.harvests import TRIES, enqueue_turn, finish
from corpora.harvest.models import Harvest, Page
from corpora.harvest.transport import TOO_SLOW, Later, Response
from corpora.jobs.queue import Progress
from corpora.jobs.running import others_wait
from corpora.models import Job

TURN_SECONDS = 3.0
FIRST_TRY_SECONDS = 4.0
PAUSE_BEFORE_RETRY = 2.0
_SECONDS_WHILE_OTHERS_WAIT = 10
_SECONDS_BETWEEN_LOOKS = 1
_PAGES_PER_ROUND = 1000


def turn_job(job: Job, progress: Progress) -> None:
    running = Harvest.objects.filter(pk=job.subject, state=Harvest.State.FETCHING)
    if (harvest := running.first()) is None:
        return
    began = time.time()
    with open_web() as web:
        turn = _Turn(harvest, web, progress)
        try:
            delay = turn.take()
        except UserError as error:
            harvest.state, harvest.message, delay = Harvest.State.STOPPED, str(error), None
    if not running.select_for_update().exists():
        return
    turn.basket.save()
    if delay is not None:
        # The pause lets this worker take another job first.
        delay = max(delay, 1 if others_wait() else 0)
        harvest.seconds += time.time() - began + delay
        enqueue_turn(harvest, delay)
    elif harvest.state == Harvest.State.FETCHING or harvest.hours:
        finish(harvest)
    harvest.save()


class _Turn:
    def __init__(self, harvest: Harvest, web: Fetcher, progress: Progress) -> None:
        self.harvest, self.web, self.progress = harvest, web, progress
        self.basket = Basket(harvest)
        self.finder = KINDS[harvest.kind](self.basket, web)
        self.began = time.time()
        self.next_look, self.gave_way = self.began + _SECONDS_WHILE_OTHERS_WAIT, False
        self.end = self.began + TURN_SECONDS * self.finder.pace
        self.last_moment = self.began + limits.HARVEST_HOURS * 3600 - harvest.seconds

    def take(self) -> float | None:
        """Gives the seconds until the next turn, or None if nothing is left to do."""
        if self.last_moment < self.began:
            raise UserError(f"It has run for {limits.HARVEST_HOURS} hours, which is the limit.")
        if not self.harvest.cursor.get("begun"):
            self.harvest.cursor["begun"] = True
            self.finder.begin()
        try:
            if not self._round():
                self._fetch(self._ready(tried=True), limits.WEB_PAGE_SECONDS)
            else:
                while time.time() < self.end and not self.gave_way and self._round():
                    pass
        except UserError:
            self.finder.end_turn()
            raise
        self.finder.end_turn()
        return self._delay()

    def _round(self) -> bool:
        """Tells whether there was anything new to ask for."""
        service = self.finder.service()
        if asks := bool(service) and self.web.ready_at(service) <= self.end:
            self._ask()
        self._fetch(pages := self._ready(tried=False), FIRST_TRY_SECONDS * self.finder.pace)
        self.progress(0)
        return asks or bool(pages)

    def _ask(self) -> None:
        cursor = self.harvest.cursor
        try:
            self.finder.ask()
            cursor["failures"] = 0
        except Later as later:
            cursor["failures"] = cursor.get("failures", 0) + 1
            if cursor["failures"] >= TRIES or time.time() + later.seconds > self.last_moment:
                raise

    def _ready(self, tried: bool) -> list[Page]:
        waiting = (page for page in self.basket.waiting() if bool(page.tries) == tried)
        return [page for page in waiting if self.web.ready_at(page.url) <= self.end][:_PAGES_PER_ROUND]

    def _fetch(self, pages: list[Page], seconds: float) -> None:
        left, within = {page.url: page for page in pages}, max(self.end - time.time(), 0.1)
        for url, outcome in self.web.get_many(
            [*left], within, seconds, self._gives_way, self.finder.headers()
        ):
            if (page := left.pop(url)).state == Page.State.WAITING:
                self._settle(page, outcome)
        # A page that was broken off has had its try, or it could take a worker again and again.
        for page in {origin_of(url): page for url, page in reversed(left.items())}.values():
            if self.gave_way and page.tries and page.state == Page.State.WAITING:
                self._settle(page, Later(TOO_SLOW))

    def _settle(self, page: Page, outcome: Response | Refused) -> None:
        try:
            if isinstance(outcome, Refused):
                raise outcome
            with forgiving():
                self.finder.arrived(page, outcome)
        except Later as later:
            self.basket.put_off(page, str(later))
            if page.tries >= TRIES:
                self.finder.failed(page, str(later))
        except UserError as refusal:
            self.finder.failed(page, str(refusal))

    def _gives_way(self) -> bool:
        self.progress(0)
        if time.time() >= self.next_look:
            self.next_look, self.gave_way = time.time() + _SECONDS_BETWEEN_LOOKS, others_wait()
        return self.gave_way

    def _delay(self) -> float | None:
        now, times = time.time(), []
        for page in self.basket.waiting():
            if (ready_at := self.web.ready_at(page.url)) > max(self.last_moment, now + 60):
                self.finder.failed(page, "The site has asked for too long a pause.")
            else:
                times.append(max(ready_at, now + PAUSE_BEFORE_RETRY * page.tries))
        if service := self.finder.service():
            times.append(self.web.ready_at(service))
        # A turn can wait a little itself, and a worker may take seconds to notice a delayed job.
        return (0 if min(times) < now + 1 else min(times) - now) if times else None
