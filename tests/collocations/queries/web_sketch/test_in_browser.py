"""A real worker fetches and parses, while the page waits."""

import threading
from contextlib import ExitStack

from playwright.sync_api import expect

from tests.collocations.queries.web_sketch.pages import CORPUS, publish
from tests.support.sites import Site
from tests.support.tiny_model import tiny_model


def test_the_sketch_grows_and_its_sentences_go_into_the_entry(server, page, tmp_path):
    (file := tmp_path / "texts.conllu").write_text(CORPUS)
    server.collex.run("add", "looking", file, "--language", "en", "--model", tiny_model())
    admin, sites, released = server.sign_in(), [], threading.Event()
    with ExitStack() as stack:
        service = publish(lambda: sites.append(stack.enter_context(Site())) or sites[-1])
        stack.callback(released.set)
        stack.callback(admin.patch, "/api/v1/web-access", json={"enabled": False, "service": "mediawiki"})
        late = sites[-1].pages
        late |= {path: lambda _, html=html: released.wait(60) and html for path, html in late.items()}
        settings = {"service": "searxng", "searxng": f"{service.url}/search"}
        admin.patch("/api/v1/web-access", json=settings | {"intranet": " ".join(each.host for each in sites)})

        server.sign_in_page(page)
        page.goto(f"{server.url}/corpora/looking/sketch?word=decision")
        for name in ("Look on the web", "Switch web access on", "Look on the web"):
            with page.expect_navigation():
                page.get_by_role("button", name=name).click()
        verbs = page.locator(".column[data-type=v-n] .collocate")
        expect(verbs).to_have_text(["make"], timeout=90_000)
        verbs.click()
        page.locator("#panel .tick").first.check()
        expect(page.locator(".column decide-buttons[data-verdict=accept]")).to_have_count(1)
        link = page.locator("#panel .web-source a").first
        expect(link).to_have_text("Page <0>")
        source = link.get_attribute("href")

        released.set()
        expect(verbs).to_have_text(["make", "reach"], timeout=60_000)
        expect(page.locator("#again")).to_be_visible(timeout=60_000)
        expect(page.locator(".column decide-buttons[data-verdict=accept]")).to_have_count(1)
        expect(page.locator(".column[data-type=v-n] .lacking")).to_have_count(2)
        page.click("a[data-shortcut=e]")
        expect(page.locator(".collocation cite a")).to_have_attribute("href", source)
        page.locator(".collocation").hover()
        page.click(".collocation a[data-panel]")
        expect(page.locator("#panel .tick:checked")).to_have_count(1)
