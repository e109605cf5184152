import gzip
import io
import random
import sys
import time
import zipfile

import pytest
from django.db.models.functions import Now

from corpora.base import limits
from corpora.base.errors import UserError
from corpora.harvest import harvests, turns
from corpora.harvest.access import AccessChanges, change_access
from corpora.harvest.basket import IN_CORPUS
from corpora.harvest.harvests import Order
from corpora.harvest.models import Page
from corpora.jobs.running import run_next
from corpora.library.catalogue import create_corpus
from corpora.library.removal import delete_corpus, remove_texts
from corpora.models import Job, Role
from corpora.parsers import ParserChoice
from tests.collex_site.access.support import member
from tests.support.corpus import run_jobs
from tests.support.sites import answer, article, search_services
from tests.support.tiny_model import TEXT, tiny_model

pytestmark = pytest.mark.slow

FRENCH = "Le comité a pris une décision difficile, et les juges de la cour ont rendu leur jugement hier soir."
NOUNS = "house river teacher window garden market doctor letter bridge winter animal village street".split()  # noqa: SIM905


def prose(seed, sentences=6):
    chance = random.Random(seed)
    return " ".join(
        "The {} saw the {} near the old {}.".format(*chance.sample(NOUNS, 3)) for _ in range(sentences)
    )


def page(seed, *links, **options):
    return article(f"Page {seed}", [prose(seed)], links, **options)


def new_corpus(name="web", owner=None):
    return create_corpus(name, ParserChoice("stanza", "en", str(tiny_model())), owner)


def work():
    """Fetches and reads, without parsing."""
    delayed = Job.objects.filter(kind="harvest", state="open")
    while run_next(kinds=["harvest", "feed", "read"]) or delayed.update(run_after=Now()):
        pass


def harvested(corpus, kind, lines="", **order):
    [harvest] = harvests.start(corpus, Order(kind=kind, lines=lines, **order))
    work()
    harvest.refresh_from_db()
    return harvest


def outcomes(harvest):
    return {"/" + each.url.split("/", 3)[3]: each.reason for each in harvest.pages.filter(is_list=False)}


def names(corpus):
    return sorted(
        name.split("/", 3)[3] for name in corpus.texts.filter(removed=False).values_list("name", flat=True)
    )


def test_seed_words_lead_to_clean_texts_whose_sentences_link_to_their_pages(allowed, client, owner):
    dated = '<meta property="article:published_time" content="2019-05-06T10:00:00Z">'
    it = allowed(
        {
            "/court": article("The <b>court</b>", [*TEXT.split("\n"), FRENCH * 3], head=dated),
            "/copy": article("A copy", [*TEXT.split("\n"), "Thanks for reading."]),
            "/french": article("Comité", [FRENCH]),
            "/picture": answer(b"GIF89a", Content_Type="image/gif"),
            "/unwanted": page(1),
        }
    )
    it.pages |= search_services({it.url + path: "a final decision" for path in [*it.pages, "/dead"]})
    change_access(AccessChanges(service="searxng", searxng=f"{it.url}/search"))
    corpus = new_corpus(owner=owner)
    here = client.post("/corpora/web/web", {"kind": "seeds", "lines": "decision, final"}).url
    work()
    harvest = corpus.harvests.get()
    assert outcomes(harvest) == {
        "/court": "",
        "/copy": "It is nearly the same as another page.",
        "/french": "It is in French.",
        "/picture": "This is no web page, plain text or PDF, but image/gif.",
        "/unwanted": "",
        "/dead": "The site answered 404 Not Found.",
    }
    assert "The &lt;b&gt;court" in client.get(here).text and not corpus.texts.exists()
    assert f"{it.url}/dead" in client.get(f"{here}?skipped=1&download=csv").getvalue().decode()
    client.post(here, {"page": harvest.pages.get(url__endswith="unwanted").pk})
    for _ in range(2):
        client.post(here, {"action": "add"})
    run_jobs()

    url = f"{it.url}/court"
    metadata = {"url": url, "title": "The <b>court</b>", "site": it.host, "date": "2019-05-06"}
    assert list(corpus.texts.values_list("name", "metadata")) == [(url, metadata)]
    exported = client.get("/corpora/web/export").getvalue().decode()
    assert not any(word in exported for word in ("cookies", "newsletter", "comité", "rights"))
    assert f'href="{url}"' in client.get("/corpora/web/concordance?word=decision").text
    row = {"word": "decision", "pos": "NOUN", "type": "v-n", "collocate": "make"}
    line = client.get("/api/v1/corpora/web/concordance", row).json()["lines"][0]
    example = row | {name: line[name] for name in ("text", "marks", "source")}
    client.post("/api/v1/corpora/web/examples", example, "application/json")
    assert url in client.get("/corpora/web/entries/export?format=tei").getvalue().decode()
    word = zipfile.ZipFile(io.BytesIO(client.get("/corpora/web/entries/export?format=docx").getvalue()))
    assert url in word.read("word/document.xml").decode()

    remove_texts(corpus, corpus.texts.all())
    assert "court&lt;" not in client.get(here).text and not Page.objects.exclude(text="").exists()
    assert outcomes(harvested(corpus, "pages", url))["/court"] == IN_CORPUS
    delete_corpus(corpus)
    assert not Page.objects.exists()


def test_a_site_is_crawled_inside_its_folder_by_links_and_sitemaps(allowed):
    it, other = allowed(), allowed()
    urlset = '<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{}</urlset>'.format(
        "".join(f"<url><loc> {it.url}{path} </loc></url>" for path in ("/news/listed", "/shop"))
    )
    it.pages |= {
        "/robots.txt": f"User-agent: *\nDisallow: /news/secret\nSitemap: {it.url}/index.xml",
        "/index.xml": f"<sitemapindex><sitemap><loc>{it.url}/map.xml.gz</loc></sitemap></sitemapindex>",
        "/map.xml.gz": answer(gzip.compress(urlset.encode()), Content_Type="application/gzip"),
        "/news": answer(status=301, Location="/news/"),
        "/news/": page(0, "a#top", "a?utm_source=x", "secret", "logo.png", "mailto:x", other.url, "http://["),
        "/news/a": page(1, "b", "../shop"),
        **{path: page(path) for path in ("/news/b", "/news/listed", "/shop")},
    }
    corpus = new_corpus()
    found = outcomes(harvested(corpus, "site", f"{it.url}/news"))
    assert "robots.txt" in found.pop("/news/secret")
    assert found == dict.fromkeys(["/news", "/news/a", "/news/b", "/news/listed"], "")
    assert other.requests == [] and "/shop" not in it.paths
    assert len(outcomes(harvested(corpus, "site", f"{it.url}/news/", pages=2))) == 2
    harvested(corpus, "site", f"{it.url}/index.xml", review=False)
    assert names(corpus) == ["news/listed", "shop"]


def rss(items):
    return f'<rss version="2.0"><channel><title>News</title>{"".join(items)}</channel></rss>'


def test_a_feed_that_gains_items_adds_only_those(allowed):
    def item(name, more=""):
        day = "<pubDate>Tue, 03 Mar 2020 10:00:00 GMT</pubDate>"
        return f"<item><title>Item {name}</title><link>/{name}?utm_medium=rss</link>{day}{more}</item>"

    def feed(request):
        tag = f'"{len(items)}"'
        return answer(status=304) if request.headers["If-None-Match"] == tag else answer(rss(items), ETag=tag)

    def look_again():
        it.requests.clear()
        assert Job.objects.filter(kind="feed", run_after__gt=Now()).update(run_after=Now()) == 1
        work()

    items = [item("a"), item("b")]
    home = page(0, head='<link rel="alternate" type="application/rss+xml" href="/feed">')
    it = allowed({"/": home, "/feed": feed, "/down": answer(status=503)} | {f"/{n}": page(n) for n in "abc"})
    harvest = harvested(corpus := new_corpus(), "feed", it.url, hours=2)
    assert names(corpus) == ["a", "b"]
    assert corpus.texts.earliest("name").metadata.items() >= {("title", "Item a"), ("date", "2020-03-03")}
    look_again()
    assert (it.paths, corpus.uploads.count()) == (["/feed"], 1)

    remove_texts(corpus, corpus.texts.filter(name__endswith="/b"))
    items += [item("c"), item("down"), item("gone", f"<description>&lt;p&gt;{prose(7)}</description>")]
    items += [f'<item><guid isPermaLink="false">7</guid><description>{prose(8)}</description></item>']
    look_again()
    assert names(corpus) == ["a", "c", "feed#7", "gone"] and not {"/a", "/b"} & set(it.paths)
    it.pages["/down"] = page(9)
    look_again()
    assert it.paths == ["/feed", "/down"] and "down" in names(corpus)

    it.pages["/feed"] = answer(status=404)
    look_again()
    summary = harvests.summary(harvest)
    assert "404" in summary.message and summary.next_look
    harvests.stop(harvest)
    assert not Job.objects.filter(kind__in=["feed", "harvest"]).exists()


def test_slow_pages_wait_for_the_others_and_give_way_to_other_work(allowed, monkeypatch):
    def slowly(request):
        time.sleep(1)
        return page("slow")

    monkeypatch.setattr(turns, "FIRST_TRY_SECONDS", 0.3)
    monkeypatch.setattr(turns, "_SECONDS_WHILE_OTHERS_WAIT", 0.1)
    monkeypatch.setattr(turns, "_SECONDS_BETWEEN_LOOKS", 0)
    slow, quick = allowed({"/slow": slowly}), allowed({"/quick": page(1)})
    [harvest] = harvests.start(
        corpus := new_corpus(), Order(kind="pages", lines=f"{slow.url}/slow {quick.url}/quick")
    )
    run_next()
    assert outcomes(harvest) == {"/slow": "The site took too long to answer.", "/quick": ""}
    Job.objects.create(corpus=corpus, kind="tidy", lease=1, turn=5)
    run_next()
    run_next()
    assert list(Job.objects.values_list("kind", flat=True)) == ["harvest"] and outcomes(harvest)["/slow"]
    run_jobs(delayed=True)
    assert outcomes(harvest) == {"/slow": "", "/quick": ""}


def test_a_harvest_outlasts_a_kill_a_stop_and_the_switch(allowed, monkeypatch):
    it = allowed({f"/{n}": page(n) for n in range(3)})
    monkeypatch.setattr(turns, "TURN_SECONDS", 0)
    monkeypatch.setattr(turns, "_PAGES_PER_ROUND", 1)
    order = Order(kind="pages", lines="\n".join(it.url + path for path in it.pages), review=False)
    [harvest] = harvests.start(corpus := new_corpus(), order)
    run_next()
    with monkeypatch.context() as killing, pytest.raises(SystemExit):
        killing.setattr(turns, "enqueue_turn", lambda *_: sys.exit())
        run_next()
    harvests.stop(harvest)
    assert not run_next() and harvests.summary(harvest).kept == 1
    assert harvests.start(corpus, order) == [harvest]
    change_access(AccessChanges(enabled=False))
    work()
    assert "is off" in harvests.summary(harvest).message
    change_access(AccessChanges(enabled=True))
    work()
    assert names(corpus) == ["0", "1", "2"] and it.paths == ["/robots.txt", "/0", "/1", "/1", "/2"]


def test_the_whole_harvest_is_bounded(allowed, monkeypatch):
    it = allowed({"/a": answer(status=429, Retry_After="86400"), "/b": page(1)})
    down = allowed({"/robots.txt": answer(status=500)})
    found = outcomes(harvested(corpus := new_corpus(), "pages", f"{it.url}/a {it.url}/b {down.url}/c"))
    assert found["/a"] == found["/b"] == "The site has asked for too long a pause."
    assert "500" in found["/c"] and down.paths == ["/robots.txt"] * 3
    monkeypatch.setattr(limits, "HARVEST_HOURS", -1)
    harvest = harvested(corpus, "pages", it.url)
    assert harvest.state == "stopped" and "limit" in harvest.message


def test_only_editors_cause_requests_and_only_once_it_is_on(site, client, owner, stranger):
    it, corpus = site({"/": page(1)}), new_corpus(owner=owner)
    order = {"kind": "pages", "lines": it.url}
    assert "Web access is off" in client.post("/corpora/web/web", order).text
    assert (
        client.post("/new/web", order | {"name": "other"}).status_code == 400 and owner.corpora.count() == 1
    )
    assert stranger.post("/web-access", {"enabled": 1}).status_code == 403
    assert client.post("/web-access", {"enabled": 1, "next": "//a.example"}).url == "/web-access"
    client.post("/web-access", {"whole": 1, "intranet": f"{it.url}/"})
    assert member(corpus, "ann", Role.LEXICOGRAPHER).post("/corpora/web/web", order).status_code == 403
    work()
    assert it.requests == []
    api, as_json = "/api/v1/corpora/web/harvests", "application/json"
    [started] = client.post(api, order, as_json).json()
    work()
    [found] = client.get(f"{api}/{started['id']}/pages").json()
    assert client.post(f"{api}/{started['id']}/add", {"without": [found["id"]]}, as_json).status_code == 400
    assert client.post(f"{api}/{started['id']}/add", {}, as_json).json()["added"] == 1
    with pytest.raises(UserError, match="http://") as refused:
        harvests.start(corpus, Order(kind="pages", lines="ftp://ann:secret@a.example/"))
    assert "secret" not in str(refused.value)
