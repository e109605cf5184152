import os
import shutil
import socket
import subprocess
import zipfile

import pytest

from collex_site.backup.saving import back_up
from corpora.base.errors import UserError
from corpora.harvest.access import AccessChanges, change_access, described, open_web
from corpora.harvest.search import search
from corpora.harvest.transport import Later
from tests.corpora.harvest.test_harvests import harvested, new_corpus, prose
from tests.corpora.readers.files import read_file, wiki_dump
from tests.support.server import ROOT, wait_for
from tests.support.sites import KEY, answer, as_json, search_services

TEXTS = {f"https://a.example/{n}": "heavy rain" for n in range(25)} | {"javascript:x": "heavy rain"}
MEDIAWIKI = ROOT / ".venv/mediawiki"


def use(service, site, key=KEY):
    addresses = {"searxng": f"{site.url}/search", "brave": f"{site.url}/res/v1/web/search"}
    change_access(AccessChanges(service=service, key=key, **addresses))


def ask(terms=("rain",), language="en", page=1):
    with open_web() as web:
        return search(web, terms, language, page)


@pytest.mark.parametrize("service", ["searxng", "brave"])
def test_results_come_page_by_page(allowed, service):
    use(service, it := allowed(search_services(TEXTS)))
    pages = [ask(["heavy rain"], "ja", page) for page in (1, 2, 3)]
    assert [hit.url for page in pages for hit in page.hits] == list(TEXTS)[:-1]
    assert pages[0].more and not pages[2].more
    assert it.requests[0].query.items() & {("language", "ja"), ("search_lang", "jp")}
    assert (KEY in str(it.requests[0].headers)) == (service == "brave")


def test_refusals_say_what_to_do_and_the_key_stays_secret(allowed, client, tmp_path):
    other, it = allowed(), allowed(search_services(TEXTS))
    limits = {"X_RateLimit_Limit": "1, 2000", "X_RateLimit_Reset": "1, 1419704"}
    use("brave", it, key=f"{KEY}-mistyped")
    for reply, kind, words in [
        (it.pages["/res/v1/web/search"], UserError, "check the key"),
        (as_json({}, 429, X_RateLimit_Remaining="0, 50", **limits), Later, "429"),
        (as_json({}, 429, X_RateLimit_Remaining="1, 0", **limits), UserError, "quota is used up"),
        (answer(status=302, Location=other.url), UserError, "another site"),
        ("<p>A page", UserError, "check its address"),
    ]:
        it.pages["/res/v1/web/search"] = reply
        with pytest.raises(kind, match=words) as raised:
            ask()
        assert KEY not in str(raised.value)
    assert other.requests == []
    refused = client.post("/web-access", {"whole": 1, "key": KEY, "intranet": "no/host"})
    shown = [refused, client.get("/web-access"), client.get("/api/v1/web-access")]
    assert [(each.status_code, KEY in each.text) for each in shown] == [
        (400, False),
        (200, False),
        (200, False),
    ]
    back_up(tmp_path / "backup", lambda share: None)
    with zipfile.ZipFile(tmp_path / "backup") as backup:
        assert not any(KEY.encode() in backup.read(name) for name in backup.namelist())
    change_access(AccessChanges(brave=other.url))
    assert not described().has_key

    use("searxng", it)
    it.pages["/search"] = answer(status=403)
    with pytest.raises(UserError, match=r"search\.formats"):
        ask()
    it.pages["/search"] = as_json({"results": [], "unresponsive_engines": [["bing", "CAPTCHA"]]})
    assert "bing (CAPTCHA)" in harvested(new_corpus(), "seeds", "rain !!g, ").message
    assert it.requests[-1].query["q"] == '"rain g"'
    use("mediawiki", it)
    it.pages["/w/api.php"] = as_json({"error": {"code": "maxlag"}}, Retry_After="5")
    with pytest.raises(Later, match="busy") as later:
        ask()
    assert later.value.seconds == 5


@pytest.fixture
def wiki(tmp_path):
    """A real MediaWiki with 23 articles. Gives its host, and a function that runs its scripts."""
    if not (shutil.which("php") and MEDIAWIKI.is_dir()):
        pytest.skip("It needs MediaWiki, which `make test` sets up on Debian and Ubuntu.")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        host = f"127.0.0.1:{probe.getsockname()[1]}"
    environment = os.environ | {"MW_CONFIG_FILE": str(tmp_path / "LocalSettings.php")}

    def run(script, *arguments, given=None):
        command = ["php", MEDIAWIKI / f"maintenance/{script}.php", *arguments]
        return subprocess.run(command, env=environment, input=given, check=True, capture_output=True).stdout

    options = (
        f"--dbtype sqlite --dbpath {tmp_path} --confpath {tmp_path} --server http://{host} --scriptpath="
    )
    run("install", *options.split(), "--skins", "Vector", "--pass", "a long test password", "Test", "Admin")
    with (tmp_path / "LocalSettings.php").open("a") as settings:
        settings.write(f"$wgJobRunRate = 0; $wgPingback = false; $wgCacheDirectory = '{tmp_path}';\n")
    articles = {f"Été {n}": f"'''Rain''' is [[water|wet]].<!-- Note --> {prose(n, 16)}" for n in range(23)}
    run("importDump", given=wiki_dump(articles).encode())
    command = ["php", "-d", "opcache.enable_cli=1", "-S", host, "-t", MEDIAWIKI]
    with (
        (log := tmp_path / "log").open("w") as file,
        subprocess.Popen(command, env=environment, stderr=file) as php,
    ):
        try:
            wait_for(lambda: "started" in log.read_text())
            yield host, run
        finally:
            php.terminate()


@pytest.mark.slow
def test_a_real_mediawiki_is_searched_sampled_and_dumped(wiki, site, transactional_db):
    host, run = wiki
    change_access(AccessChanges(enabled=True, intranet=host, mediawiki=f"http://{host}/api.php"))
    first, second = (ask(["rain", "is"], page=page) for page in (1, 2))
    assert (len(first.hits), first.more, len(second.hits), second.more) == (20, True, 3, False)
    assert ask(["zeppelin"]).hits == []
    urls = {hit.url for hit in first.hits + second.hits}

    [page] = harvested(new_corpus("one"), "pages", first.hits[0].url).pages.all()
    assert "Rain is wet. " in page.text and "Recent changes" not in page.text

    starter = harvested(new_corpus("all"), "wikipedia", words=100_000)
    assert {page.url for page in starter.pages.filter(state="added")} == urls

    dumped = read_file("dump.xml", run("dumpBackup", "--current", "--quiet"))
    assert {text.name for text in dumped.texts} >= urls
