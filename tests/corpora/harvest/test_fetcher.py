import gzip
import itertools
import shutil
import ssl
import subprocess
import time
import tracemalloc

import pytest

from corpora.base import limits
from corpora.harvest import transport
from corpora.harvest.fetcher import Fetcher
from corpora.harvest.guard import Guard, Refused
from corpora.harvest.transport import Later
from tests.support.sites import answer


def fetcher(*sites):
    return Fetcher(Guard([each.host for each in sites], internet=False), "Collex/1")


def test_robots_txt_is_read_once_and_obeyed_after_redirects_too(site):
    rules = "User-agent: *\nDisallow: /\n\nUser-agent: collex\nDisallow: /private\nCrawl-delay: 0.2\n"
    web = fetcher(
        it := site({"/robots.txt": rules, "/a": "A", "/b": answer(status=302, Location="/private")})
    )
    assert web.get(f"{it.url}/a").body == b"A"
    with pytest.raises(Refused, match=r"robots\.txt forbids"):
        web.get(f"{it.url}/b")
    assert it.paths == ["/robots.txt", "/a", "/b"]
    assert it.requests[2].at - it.requests[1].at > 0.1
    assert {request.headers["User-Agent"] for request in it.requests} == {"Collex/1"}


def test_nothing_is_fetched_while_robots_txt_is_out_of_reach(site):
    it = site({"/robots.txt": answer(status=503), "/a": "A"})
    outcomes = dict(fetcher(it).get_many([f"{it.url}/a", f"{it.url}/b"], within=5))
    assert [type(each) for each in outcomes.values()] == [Later, Later]
    assert it.paths == ["/robots.txt"]


@pytest.mark.parametrize("pause", ["600", "Fri, 01 Jan 2100 00:00:00 GMT"])
def test_retry_after_holds_for_the_whole_host(site, pause):
    web = fetcher(it := site({"/a": answer(status=429, Retry_After=pause), "/b": "B"}))
    assert list(dict(web.get_many([f"{it.url}/a", f"{it.url}/b"], within=5))) == [f"{it.url}/a"]
    with pytest.raises(Later) as later:
        web.get(f"{it.url}/b")
    assert later.value.seconds > 590 and "/b" not in it.paths


def test_size_time_and_redirects_are_bounded(site, monkeypatch):
    def dripping():
        while True:
            time.sleep(0.02)
            yield b"x"

    monkeypatch.setattr(limits, "WEB_PAGE_BYTES", limits.MB)
    bomb = gzip.compress(gzip.compress(bytes(40 * limits.MB), 1))
    pages = {
        "/endless": answer(itertools.repeat(bytes(1 << 16))),
        "/bomb": answer(bomb, Content_Encoding="gzip, gzip"),
        "/slow": answer(dripping()),
        "/loop": answer(status=301, Location="/loop"),
        "/file": answer(status=301, Location="file:///etc/hosts"),
    }
    web = fetcher(it := site(pages))
    tracemalloc.start()
    for path, reason in zip(
        pages, ["larger than 1 MB"] * 2 + ["too long", "5 redirects", "Only addr"], strict=True
    ):
        with pytest.raises(Refused, match=reason):
            web.get(it.url + path, seconds=0.3 if path == "/slow" else 10)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10 * limits.MB


def test_hosts_are_fetched_at_once_and_each_at_its_pace(site, monkeypatch):
    monkeypatch.setattr(limits, "WEB_PAUSE", 0.2)
    sites = [site({"/a": "A", "/b": "B"}, delay=0.05) for _ in range(5)]
    urls = [it.url + path for it in sites for path in it.pages]
    assert [each.status for _, each in fetcher(*sites).get_many(urls, within=5)] == [200] * 10
    assert max(it.requests[0].at for it in sites) < min(it.requests[2].at for it in sites)
    assert all(it.requests[2].at - it.requests[1].at > 0.1 for it in sites)


def test_a_redirect_may_be_written_in_utf_8(site):
    it = site({"/a": answer(status=302, Location="/été".encode().decode("latin-1")), "/%C3%A9t%C3%A9": "B"})
    assert fetcher(it).get(f"{it.url}/a").body == b"B"


@pytest.mark.skipif(not shutil.which("openssl"), reason="Making a certificate takes the program openssl.")
def test_https_needs_a_valid_certificate(site, tmp_path, monkeypatch):
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=test"
    command += " -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out site.pem"
    subprocess.run(command.split(), cwd=tmp_path, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "site.pem", tmp_path / "key.pem")
    it = site({"/": "Safe"}, tls=tls)
    with pytest.raises(Refused, match="certificate"):
        fetcher(it).get(it.url)
    monkeypatch.setattr(transport, "_tls", lambda: ssl.create_default_context(cafile=tmp_path / "site.pem"))
    assert fetcher(it).get(it.url).body == b"Safe"
