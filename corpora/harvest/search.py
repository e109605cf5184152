"""The search services: MediaWiki's API, SearXNG and Brave Search."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple
from urllib.parse import urlencode, urlsplit

import orjson

from corpora.base.errors import UserError
from corpora.base.facts import facts_in, main_code
from corpora.base.spelling import clean
from corpora.harvest.access import key_of, require_web
from corpora.harvest.fetcher import Fetcher, Status, rest_after
from corpora.harvest.guard import Refused, normal
from corpora.harvest.models import WebAccess
from corpora.harvest.transport import Later, Response

# Brave Search gives no more pages for a query, and takes no longer one.
LAST_PAGE, _QUERY_CHARACTERS, _QUERY_WORDS = 10, 400, 50
_HITS = 20
_OPERATORS = re.compile(r'"|(?<![^\s"])[!:<]+')
_LONGEST_BURST = 60  # Brave's limits that last longer, in seconds, are its quotas.


class Hit(NamedTuple):
    url: str
    title: str


@dataclass(frozen=True)
class Results:
    hits: list[Hit]
    more: bool  # whether the next page may have some
    trouble: str = ""  # what may have kept the service from finding more


def search(web: Fetcher, terms: Sequence[str], language: str, page: int = 1) -> Results:
    """Pages that have all these words or phrases, from the service that the administrator has chosen.

    Raises Later when the service asks for a pause or does not answer, and any other UserError if it refuses.
    """
    access = require_web()
    # In quotation marks, a term is taken as it stands. But SearXNG obeys a word such as !g even there.
    query = " ".join(f'"{" ".join(_OPERATORS.sub(" ", term).split())}"' for term in terms)
    if len(query) > _QUERY_CHARACTERS or len(query.split()) > _QUERY_WORDS:
        raise UserError(f"A search can have {_QUERY_WORDS} words and {_QUERY_CHARACTERS} characters.")
    with answering(address := service_address(access, language)):
        found, more, trouble = SERVICES[access.service].ask(web, address, query, language, page)
        hits = dict(filter(None, (_hit(url, title) for url, title in found)))
    return Results([Hit(*hit) for hit in hits.items()], more and page < LAST_PAGE, trouble)


def service_address(access: WebAccess, language: str, service: str = "") -> str:
    code = main_code(language)
    wiki = facts_in("corpora.harvest", "languages.toml")["wikipedia"].get(code, code)
    return str(getattr(access, service or access.service)).replace("{language}", wiki)


def _hit(url: str, title: str) -> Hit | None:
    try:
        return Hit(normal(url), clean(title))
    except Refused:
        return None


@contextmanager
def answering(address: str) -> Iterator[None]:
    """Names the service in each failure, and turns an answer of the wrong shape into one."""
    service = f"The service at {urlsplit(address).netloc}"
    try:
        yield
    except Later as later:
        raise Later(f"{service} cannot be asked now. {later}", later.seconds) from None
    except Refused as refusal:
        raise Refused(f"{service} cannot be used. {refusal}") from None
    except (ValueError, LookupError, TypeError, AttributeError):
        raise Refused(f"{service} gave no results. An administrator should check its address.") from None


def _call(web: Fetcher, address: str, query: Mapping[str, Any], headers: Mapping[str, str] = {}) -> Response:
    return web.call(f"{address}{'&' if '?' in address else '?'}{urlencode(query)}", headers)


def _json(response: Response, remedies: Mapping[int, str] = {}) -> Any:
    if response.status == 429 or response.status >= 500:
        raise Later(str(Status(response.status)), rest_after(response))
    if response.status != 200:
        raise Refused(f"{Status(response.status)} {remedies.get(response.status, '')}".strip())
    return orjson.loads(response.body)


def ask_wiki(web: Fetcher, address: str, query: Mapping[str, Any]) -> tuple[list[Any], dict[str, str]]:
    """The pages that answer a query, and what to add to it for further ones."""
    standing = {"action": "query", "format": "json", "formatversion": 2, "maxlag": 5, "inprop": "url"}
    answer = _json(response := _call(web, address, {**standing, **query}))
    # Errors come with the status 200.
    if code := answer.get("error", {}).get("code"):
        if code in ("maxlag", "ratelimited", "cirrussearch-too-busy-error"):
            raise Later("The wiki is busy.", rest_after(response))
        raise Refused(f"The wiki answered “{clean(code)[:80]}”.")
    return answer.get("query", {}).get("pages", []), answer.get("continue", {})


_Found = tuple[list[tuple[str, str]], bool, str]


def _mediawiki(web: Fetcher, address: str, query: str, language: str, page: int) -> _Found:
    # Without "text", a wiki that has no search engine of its own looks only at titles.
    asked = {"generator": "search", "gsrsearch": query, "gsrwhat": "text", "gsrnamespace": 0, "prop": "info"}
    pages, further = ask_wiki(web, address, asked | {"gsrlimit": _HITS, "gsroffset": (page - 1) * _HITS})
    ranked = sorted(pages, key=lambda each: each["index"])
    return [(each["canonicalurl"], each["title"]) for each in ranked], bool(further), ""


def _searxng(web: Fetcher, address: str, query: str, language: str, page: int) -> _Found:
    asked = {"q": query, "format": "json", "language": main_code(language), "pageno": page}
    remedies = {403: "Its administrator must add json to search.formats in settings.yml."}
    answer = _json(_call(web, address, asked), remedies)
    found = [(each["url"], each.get("title") or "") for each in answer["results"]]
    failed = ", ".join(f"{name} ({why})" for name, why in answer.get("unresponsive_engines", []))
    # It does not say whether there is more, and answers as usual when all its engines have failed.
    return found, bool(found), failed and f"Engines of SearXNG have failed: {clean(failed)[:200]}."


def _brave(web: Fetcher, address: str, query: str, language: str, page: int) -> _Found:
    if not (key := key_of("brave")):
        raise Refused("It needs a key, which an administrator enters under Web access.")
    facts = facts_in("corpora.harvest", "languages.toml")["brave"]
    asked = {"q": query, "count": _HITS, "offset": page - 1, "spellcheck": "false", "country": "ALL"}
    if (code := facts["codes"].get(language, language)) in facts["known"].split():
        asked["search_lang"] = code
    response = _call(web, address, asked, {"Accept": "application/json", "X-Subscription-Token": key})
    # These headers have a value for each of the account's limits: per second, and per month.
    left, resets = (response.headers.get(f"X-RateLimit-{name}", "0") for name in ("Remaining", "Reset"))
    ceilings = response.headers.get("X-RateLimit-Limit", "1").split(",")
    for rest, reset, ceiling in zip(left.split(","), resets.split(","), ceilings, strict=False):
        if response.status == 429 and int(ceiling) and not int(rest) and int(reset) > _LONGEST_BURST:
            raise Refused("The account's quota is used up.")
    check = "An administrator should check the key under Web access."
    answer = _json(response, {401: check, 402: "The account's credit is used up.", 403: check, 422: check})
    found = [(each["url"], each.get("title") or "") for each in (answer.get("web") or {}).get("results", [])]
    return found, bool(answer["query"].get("more_results_available")), ""


@dataclass(frozen=True)
class Service:
    label: str
    ask: Callable[[Fetcher, str, str, str, int], _Found]


SERVICES = {
    "mediawiki": Service("Wikipedia or another MediaWiki", _mediawiki),
    "searxng": Service("SearXNG", _searxng),
    "brave": Service("Brave Search", _brave),
}
