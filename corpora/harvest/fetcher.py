"""Fetches politely: by robots.txt and Retry-After, one request at a time per host, and many hosts at once."""

import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import lru_cache
from http.client import responses
from queue import Empty, SimpleQueue
from urllib.parse import quote, urljoin

from protego import Protego
from urllib3.exceptions import InvalidHeader
from urllib3.util import Retry

from corpora.base import limits
from corpora.harvest.guard import Guard, Refused, normal, origin_of
from corpora.harvest.transport import Later, Response, request

NAME = "Collex"
ROBOTS_SECONDS = 86_400
_ROBOTS_BYTES = 512 * 1024
_REDIRECTS = (301, 302, 303, 307, 308)
_UNSTATED_REST = 10  # after a "too many requests" that names no time
_ASCII = "".join(map(chr, range(128)))

_rules = lru_cache(maxsize=256)(Protego.parse)


class Resting(Later):
    """Nothing was asked, since the host's turn has not come."""


class Status(Refused):
    """The site answered, but not with a page."""

    def __init__(self, status: int) -> None:
        super().__init__(f"The site answered {status} {responses.get(status, '')}".strip() + ".")
        self.status = status


@dataclass
class Host:
    """What is known of one origin. Times are seconds since 1970."""

    ready_at: float = 0.0
    robots: str = ""
    robots_at: float = 0.0
    asking: threading.Lock = field(default_factory=threading.Lock)
    reading_robots: threading.Lock = field(default_factory=threading.Lock)


class Fetcher:
    """`access.open_web` gives one. Any thread may call it."""

    def __init__(self, guard: Guard, agent: str = NAME, hosts: dict[str, Host] | None = None) -> None:
        self.hosts, self._guard, self._agent = hosts or {}, guard, agent

    def get(
        self, address: str, seconds: float = limits.WEB_PAGE_SECONDS, headers: Mapping[str, str] = {}
    ) -> Response:
        """A page, or "not modified" where `headers` ask for that. Raises Refused, or its kind Later."""
        return self._checked(self._follow(normal(address), seconds, headers, self._permitted))

    def call(self, address: str, headers: Mapping[str, str] = {}) -> Response:
        """Any answer of a search service. Its API is no part of what robots.txt governs."""
        url = normal(address)

        def permitted(target: str, seconds: float) -> float:
            if headers and origin_of(target) != origin_of(url):
                raise Refused("It leads on to another site, which must not get the key.")
            return limits.WEB_SERVICE_PAUSE

        return self._follow(url, limits.WEB_SERVICE_SECONDS, headers, permitted)

    def get_many(
        self,
        addresses: Iterable[str],
        within: float,
        seconds: float = limits.WEB_PAGE_SECONDS,
        stop: Callable[[], bool] = lambda: False,
        headers: Mapping[str, Mapping[str, str]] = {},
    ) -> Iterator[tuple[str, Response | Refused]]:
        """Each address with its outcome, as they arrive. Fetching goes on while the caller works.

        Pages whose turn does not come `within` so many seconds are passed over, and each has `seconds`.
        `stop` is asked several times a second, in the caller's thread. `headers` go by address.
        """
        lanes = defaultdict(list)
        for address in addresses:
            try:
                lanes[origin_of(normal(address))].append(address)
            except Refused as refusal:
                yield address, refusal
        end, ended = time.time() + within, threading.Event()
        arrived: SimpleQueue[tuple[str, Response | Refused] | None] = SimpleQueue()

        def work(origin: str) -> None:
            for at, address in enumerate(lanes[origin]):
                if (turn := max(self.ready_at(origin), time.time())) > end or ended.wait(turn - time.time()):
                    return
                try:
                    arrived.put((address, self.get(address, seconds, headers.get(address, {}))))
                except Refused as refusal:
                    if isinstance(refusal, Resting) and self.ready_at(origin) > end:
                        return
                    # A site whose robots.txt is out of reach would fail for each page alike.
                    is_down = not self._host(origin).robots_at
                    for each in lanes[origin][at:] if is_down else [address]:
                        arrived.put((each, refusal))
                    if is_down:
                        return

        pool = ThreadPoolExecutor(limits.WEB_HOSTS_AT_ONCE)
        try:
            tasks = [pool.submit(work, origin) for origin in sorted(lanes, key=self.ready_at)]
            for task in tasks:
                task.add_done_callback(lambda _: arrived.put(None))
            left = len(tasks)
            while left and not stop():
                try:
                    outcome = arrived.get(timeout=0.2)
                except Empty:
                    continue
                left -= outcome is None
                if outcome:
                    yield outcome
            for task in () if left else tasks:
                task.result()
        finally:
            ended.set()
            pool.shutdown(wait=False, cancel_futures=True)

    def ready_at(self, url: str) -> float:
        host = self.hosts.get(origin_of(url))
        return host.ready_at if host else 0

    def sitemaps(self, url: str) -> list[str]:
        """Those that the site's robots.txt names, once a page has been fetched there."""
        return list(_rules(self._host(url).robots).sitemaps)

    def _host(self, url: str) -> Host:
        return self.hosts.setdefault(origin_of(url), Host())

    def _follow(
        self, url: str, seconds: float, headers: Mapping[str, str], permitted: Callable[[str, float], float]
    ) -> Response:
        """`permitted` raises, or gives the pause that the host gets after this request."""
        asked = ""
        for _ in range(limits.WEB_REDIRECTS + 1):
            pause, host = permitted(url, seconds), self._host(url)
            with host.asking:
                # A redirect within a site is part of the same visit.
                wait = 0 if origin_of(url) == asked else max(host.ready_at - time.time(), 0)
                if wait > seconds:
                    raise Resting("The site has asked for a pause.", wait)
                time.sleep(wait)
                host.ready_at = (began := time.time()) + pause
                response = request(self._guard, url, {"User-Agent": self._agent, **headers}, seconds)
                host.ready_at = max(host.ready_at, time.time() + rest_after(response))
            if response.status not in _REDIRECTS or "Location" not in response.headers:
                return response
            asked, seconds = origin_of(url), max(seconds - (time.time() - began), 0.1)
            url = linked(url, quote(response.headers["Location"], _ASCII, "latin-1"))
        raise Refused(f"It leads through more than {limits.WEB_REDIRECTS} redirects.")

    def _checked(self, response: Response) -> Response:
        if response.status in (408, 429) or response.status >= 500:
            raise Later(str(Status(response.status)), rest_after(response))
        if response.status not in (200, 304):
            raise Status(response.status)
        return response

    def _permitted(self, url: str, seconds: float) -> float:
        host = self._host(url)
        with host.reading_robots:
            if time.time() - host.robots_at > ROBOTS_SECONDS:
                host.robots, host.robots_at = self._robots(origin_of(url), seconds), time.time()
        rules = _rules(host.robots)
        if not rules.can_fetch(url, NAME):
            raise Refused("The site's robots.txt forbids it.")
        return min(max(rules.crawl_delay(NAME) or 0, limits.WEB_PAUSE), ROBOTS_SECONDS)

    def _robots(self, origin: str, seconds: float) -> str:
        """By RFC 9309, a missing file allows everything, and one that is out of reach nothing."""
        try:
            response = self._follow(f"{origin}/robots.txt", seconds, {}, lambda *_: 0)
            return (
                self._checked(response).body[:_ROBOTS_BYTES].decode("utf-8-sig", "ignore").replace("\0", "")
            )
        except Status:
            return ""


def linked(base: str, link: str) -> str:
    """Where a link or a redirect leads."""
    try:
        return normal(urljoin(base, link.strip()))
    except ValueError:
        raise Refused("This is no web address.") from None


def rest_after(response: Response) -> float:
    """For how many seconds the host wants no further request."""
    try:
        return min(Retry().parse_retry_after(response.headers["Retry-After"]), 30 * ROBOTS_SECONDS)
    except (KeyError, InvalidHeader, ValueError, OverflowError):
        return _UNSTATED_REST if response.status == 429 and "X-RateLimit-Reset" not in response.headers else 0
