"""The manual inside Collex."""

from urllib.parse import urldefrag, urljoin

import lxml.html
from django.contrib.auth.models import User

from collex_site import manual
from tests.collex_site.access.support import DEMO, TEXTS, made_things
from tests.collex_site.access.walk import Visitor, routes
from tests.support.corpus import make_corpus


def test_a_stranger_reaches_every_page_picture_and_section(client, db):
    waiting, ids = ["/manual/", *(f"/manual/{each}" for each in manual.SECTIONS.values())], {}
    for link in waiting:
        path, anchor = urldefrag(link)
        if path not in ids:
            response, ids[path] = client.get(path), []
            assert response.status_code == 200, link
            if not response.streaming:
                page = lxml.html.fromstring(response.text)
                ids[path] = page.xpath("//@id")
                assert len(ids[path]) == len(set(ids[path])) and not page.xpath("//@style"), link
                links = (urljoin(path, each) for each in page.xpath("//main//@href | //main//@src"))
                waiting += [each for each in links if each.startswith("/")]
        assert not anchor or anchor in ids[path], link
    files = {f"/manual/{file.name.removesuffix('.md')}" for file in manual.FOLDER.iterdir()}
    assert files - ids.keys() == {"/manual/contents"}
    assert client.get("/manual/collex-demo.conllu").getvalue() == DEMO.read_bytes()
    assert client.get("/manual/tutorial-upload.png")["Content-Type"] == "image/png"
    assert {client.get(f"/manual/{name}").status_code for name in ("nothing", "..", "%00")} == {404}


def test_every_page_links_to_its_part_of_the_manual(transactional_db):
    owner = User.objects.create_superuser("owner")
    corpus = make_corpus(TEXTS, "weather", owner=owner)
    ids, visitor, linked = made_things(corpus, owner, "light"), Visitor(owner), {}
    for route in routes():
        if not route.startswith(("api/", "bonito/", "/ca/", "manual/")):
            text = visitor.ask("GET", route, corpus.name, ids).text
            if "masthead" in text:
                (linked[route],) = lxml.html.fromstring(text).xpath("//header//a[.='Help']/@href")
    assert len(linked) > 40
    assert [
        route
        for route, link in linked.items()
        if link.removeprefix("/manual/") not in manual.SECTIONS.values()
    ] == []
    assert linked["corpora/<corpus>/thesaurus"] == "/manual/comparing#finding-similar-words"
    assert linked["corpora/<corpus>/views/edit"] == "/manual/team#saved-views"
