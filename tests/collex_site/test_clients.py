"""Clients that stall, trickle, send in chunks or send too much, against the real web server."""

import http.client
import io
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest
import requests
from django.contrib.auth.models import Group
from django.db import connections

from collex_site.servers import web_worker
from collocations.queries.cql.parser import MOST_CHARACTERS
from tests.support.corpus import conllu
from tests.support.server import Collex, Visitor, wait_for

pytestmark = pytest.mark.processes

TUS = {"Tus-Resumable": "1.0.0"}
PIECE = TUS | {"Content-Type": "application/offset+octet-stream"}
STALLED_SECONDS = 4
SENTENCES = 120
DOWNLOAD = "/corpora/long/concordance?q=tea&order=corpus&download=csv"
# Limits that a test can reach.
SMALLER = f"""
import sys
if "gunicorn" in sys.orig_argv:
    from corpora.base import limits
    limits.STALLED_SECONDS, limits.PIECE_BYTES = {STALLED_SECONDS}, 3 << 20
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clients")
    (folder / "sitecustomize.py").write_text(SMALLER)
    words = " ".join(["tea/NOUN/0/root", *[f"{'x' * 90}/NOUN/1/dep"] * 100])
    (folder / "long.conllu").write_text(conllu(*[words] * SENTENCES))
    with Collex(folder, GUNICORN_CMD_ARGS="--workers=1") as collex:
        collex.environment["PYTHONPATH"] = f"{folder}:{collex.environment.get('PYTHONPATH', '')}".rstrip(":")
        server = collex.serve("--workers", "0")
        server.admin = server.create_administrator()
        collex.run("add", "long", "long.conllu", "--language", "en", "--public")
        collex.run("limits", "long", "--lines", "all", "--no-budget")
        yield server
        assert "Traceback" not in server.output


def connect(site, sent=b""):
    client = socket.socket()
    client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    client.setsockopt(socket.IPPROTO_TCP, socket.TCP_MAXSEG, 1000)  # As on a real network.
    client.settimeout(60)
    client.connect(("127.0.0.1", urlsplit(site.url).port))
    client.sendall(sent)
    return client


def head(method, path, *lines):
    return "\r\n".join([f"{method} {path} HTTP/1.1", "Host: localhost", *lines, "", ""]).encode()


def is_open(client):
    """It reads nothing, which would be progress. The first byte of the state is 1 while established."""
    return client.getsockopt(socket.IPPROTO_TCP, socket.TCP_INFO, 1) == b"\1"


def begin_upload(site, size):
    headers = TUS | {"Upload-Length": str(size)}
    return site.admin.post("/api/v1/uploads", headers=headers).headers["Location"]


@pytest.mark.skipif(not hasattr(socket, "TCP_INFO"), reason="Only Linux tells a connection's state.")
@pytest.mark.parametrize(
    "sent",
    [
        [head("GET", DOWNLOAD)] * 26,
        [
            b"",
            b"GET /healthz HTTP/1.1\r\nHo",
            head("POST", "/accounts/login/", "Content-Length: 100") + b"a=",
            head("POST", "/accounts/login/", "Transfer-Encoding: chunked") + b"5\r\na",
        ]
        * 60,
    ],
    ids=["downloads", "requests"],
)
def test_stalled_clients_are_dropped_and_hold_up_nobody(site, sent):
    with ExitStack() as stack:
        clients = [stack.enter_context(connect(site, each)) for each in sent]
        assert site.get("/api/v1/corpora/long/sketch?word=tea", timeout=60).ok
        assert sum(map(is_open, clients)) > len(clients) / 2  # It did not have to wait for their end.
        wait_for(lambda: not any(map(is_open, clients)), 60, "the stalled clients to be dropped")


def test_slow_clients_get_through(site):
    whole, steps = site.get(DOWNLOAD).content, 3 * STALLED_SECONDS
    assert whole.count(b"\n") > SENTENCES
    url, received = begin_upload(site, steps), io.BytesIO()
    with connect(site, head("GET", DOWNLOAD)) as client:
        download = http.client.HTTPResponse(client)
        download.begin()

        def trickle():
            for _ in range(steps):
                received.write(download.read(50_000))
                time.sleep(0.5)
                yield b"x"

        stored = site.admin.patch(url, data=trickle(), headers=PIECE | {"Upload-Offset": "0"})
        assert stored.headers["Upload-Offset"] == str(steps)
        assert received.getvalue() + download.read() == whole


def test_chunked_bodies_arrive_within_the_limits(site):
    admin, megabyte = site.admin, b"x" * 2**20
    url = begin_upload(site, 10 << 20)
    first = admin.patch(url, data=iter([megabyte] * 2), headers=PIECE | {"Upload-Offset": "0"})
    assert (first.status_code, first.headers["Upload-Offset"]) == (204, str(2 << 20))
    # Java cannot send PATCH by that name.
    headers = PIECE | {"Upload-Offset": str(2 << 20), "X-HTTP-Method-Override": "PATCH"}
    refused = admin.post(url, data=iter([megabyte] * 4), headers=headers)
    assert refused.status_code == 413 and "at most 3 MB" in refused.text
    assert admin.post(url, data=iter([b"abc"]), headers=headers).status_code == 204
    assert admin.head(url, headers=TUS).headers["Upload-Offset"] == str((2 << 20) + 3)

    def in_chunks(path, **content):
        request = requests.Request("POST", site.url, **content).prepare()
        kind = {"Content-Type": request.headers["Content-Type"]}
        return admin.post(path, data=iter([request.body]), headers=kind)

    assert in_chunks("/api/v1/corpora", json={"name": "chunked", "language": "en"}).status_code == 201
    text = "Heavy rain fell all night. " * 50_000
    assert "Heavy rain" in in_chunks("/api/v1/preview?language=en", files={"files": ("a.txt", text)}).text
    for data in (megabyte * 20, iter([megabyte] * 20)):
        answer = Visitor(site.url).post("/accounts/login/", data=data)
        assert answer.status_code == 413 and "Without signing in, a request can hold 1 MB" in answer.text


def test_half_a_form_is_not_taken_for_the_whole(site):
    with connect(site, head("POST", "/accounts/login/", "Content-Length: 100") + b"username=a") as client:
        client.shutdown(socket.SHUT_WR)
        answer = http.client.HTTPResponse(client)
        answer.begin()
        assert answer.status == 400 and b"did not arrive in full" in answer.read()


@pytest.mark.parametrize("letter", ["ж", "茶", "𠮷"])
def test_the_longest_query_works_in_any_script(site, letter):
    query = f'[word="tea|{letter * (MOST_CHARACTERS - 13)}"]'
    found = site.get("/api/v1/corpora/long/concordance", params={"q": query, "top": 1})
    assert len(query) == MOST_CHARACTERS and found.json()["hits"] == SENTENCES
    # The page's scripts send its address along with each request.
    assert site.get(
        "/corpora/long/concordance", params={"q": "tea"}, headers={"HX-Current-URL": found.url}
    ).ok
    for times, cause in ((2, "4000"), (10, "An address can hold"), (100, "An address can hold")):
        refused = site.get("/api/v1/corpora/long/concordance", params={"q": letter * times * MOST_CHARACTERS})
        assert refused.status_code in (400, 414) and cause in refused.text.replace(",", "")


def test_a_download_that_has_waited_gets_the_connection_with_its_rows(transactional_db, monkeypatch):
    monkeypatch.setattr(web_worker, "TURNS", 2)
    Group.objects.bulk_create(Group(name=name) for name in "abc")
    turns, used = web_worker.Turns(), set()

    def take():
        turns.take()
        used.add(database := connections["default"])
        return database

    def download(others):
        own, names = take(), Group.objects.order_by("name").values_list("name", flat=True).iterator(1)
        first = next(names)
        with turns.lent():
            assert own is others[0].submit(take).result(60) is not others[1].submit(take).result(60)
            for other in others:
                other.submit(turns.give_back).result(60)
        assert connections["default"] is own
        return [first, *names]

    with ThreadPoolExecutor(1) as own, ThreadPoolExecutor(1) as first, ThreadPoolExecutor(1) as second:
        assert own.submit(download, [first, second]).result(60) == ["a", "b", "c"]
    for database in used:
        database.close()
