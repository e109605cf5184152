"""Web sites and search services on the loopback, each on a port of its own."""

import json
import re
import threading
import time
from contextlib import suppress
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

KEY = "BSA-a-secret-test-key"


def answer(body=b"", status=200, **headers):
    """A header's name is written with underscores."""
    named = {name.replace("_", "-"): value for name, value in headers.items()}
    return status, {"Content-Type": "text/html; charset=utf-8"} | named, body


def as_json(value, status=200, **headers):
    return answer(json.dumps(value), status, Content_Type="application/json", **headers)


def article(title, paragraphs, links=(), head=""):
    """A page with a menu, a cookie notice, a sidebar and a footer."""
    menu = "".join(f'<li><a href="{link}">More to read</a></li>' for link in ("/", *links))
    return (
        f"<!DOCTYPE html><html><head><title>{escape(title)}</title>{head}</head>"
        f"<body><nav><ul>{menu}</ul></nav>"
        '<div class="cookie-banner">We use essential cookies to make our site work. Accept all cookies?</div>'
        f"<main><article>{''.join(f'<p>{escape(each)}</p>' for each in paragraphs)}</article></main>"
        "<aside><p>Join our free newsletter and get the latest news every week.</p></aside>"
        "<footer><p>All rights reserved. Read our privacy policy.</p></footer></body></html>"
    )


class Site:
    """`pages` maps a path to its HTML, to an `answer`, or to a function of the request that gives either.

    A body may be an iterator of bytes, which are sent as they come.
    """

    def __init__(self, pages=None, delay=0.0, tls=None):
        self.pages, self.requests, site = pages or {}, [], self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                parts = urlsplit(self.path)
                request = SimpleNamespace(
                    path=parts.path, query=dict(parse_qsl(parts.query)), headers=self.headers, at=time.time()
                )
                site.requests.append(request)
                time.sleep(delay)
                found = site.pages.get(parts.path, answer("Not found.", 404))
                found = found(request) if callable(found) else found
                status, headers, body = found if isinstance(found, tuple) else answer(found)
                body = body.encode() if isinstance(body, str) else body
                with suppress(OSError):
                    self.send_response(status)
                    for name, value in headers.items():
                        self.send_header(name, value)
                    self.end_headers()
                    self.wfile.writelines([body] if isinstance(body, bytes) else body)

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.host = f"127.0.0.1:{self._server.server_port}"
        self.url = f"http{'s' * bool(tls)}://{self.host}"
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    @property
    def paths(self):
        return [request.path for request in self.requests]


def search_services(texts):
    """Pages for a `Site` that searches `texts`, by address, as SearXNG does and as Brave Search does."""

    def found(request, page):
        terms = [
            re.compile(rf"(?i)\b{re.escape(term)}\b") for term in re.findall('"(.*?)"', request.query["q"])
        ]
        urls = [url for url, text in texts.items() if all(term.search(text) for term in terms)]
        return [{"url": url, "title": "A page"} for url in urls[20 * page :][:20]], len(urls) > 20 * page + 20

    def searxng(request):
        if request.query.get("format") != "json":
            return "<p>Results for people."
        return as_json({"results": found(request, int(request.query.get("pageno", 1)) - 1)[0]})

    def brave(request):
        offset, count = (int(request.query.get(name, 0)) for name in ("offset", "count"))
        if (key := request.headers["X-Subscription-Token"]) != KEY or offset > 9 or count > 20:
            return as_json({"type": "ErrorResponse", "error": {"detail": f"Not with {key}"}}, 422)
        results, more = found(request, offset)
        return as_json(
            {"query": {"more_results_available": more}} | ({"web": {"results": results}} if results else {})
        )

    return {"/search": searxng, "/res/v1/web/search": brave}
