"""A corpus's own pages under odd names, reloads, double clicks, signing out."""

import os
import re
import signal
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from tests.corpora.web.conftest import RAIN, TWO_TEXTS
from tests.support.corpus import conllu
from tests.support.server import wait_for

ODD = 'News #2? 50%20 R&D + "Ann\'s" 語 שלום'


def upload(name, text):
    return {"name": name, "mimeType": "text/plain", "buffer": text.encode()}


def expect_ready(page, texts):
    expect(page.locator("#size dd").last).to_have_text(str(texts), timeout=60_000)
    expect(page.locator("#corpus .badge")).to_have_text("Ready", timeout=60_000)


@pytest.fixture
def owner_page(server, page):
    server.sign_in_page(page)
    page.on("dialog", lambda dialog: dialog.accept())
    return page


def test_an_odd_name_works_on_every_page_and_ticks_outlast_a_build(server, owner_page):
    page, home = owner_page, f"{server.url}/corpora/{quote(ODD, safe='')}/"
    page.goto(f"{server.url}/new")
    page.set_input_files("#files", upload("a #1 & b.conllu", TWO_TEXTS + conllu("Lost/VERB/7/root")))
    page.fill("#name", ODD)
    page.click("#start")
    expect_ready(page, 2)

    links = set()
    text = page.get_attribute("#texts tbody th a", "href").rpartition("/")[2]
    own = ["", "add", "metadata", "repeats", "report", "settings", "delete", "team", "corrections"]
    for path in [*own, f"texts/{text}"]:
        page.goto(home + path)
        expect(page.locator(".corpus-name")).to_have_text(ODD)
        links.update(page.eval_on_selector_all("a[href]", "links => links.map((link) => link.href)"))
    page.goto(home + "corrections")
    expect(page.locator("[aria-current=page]")).to_have_text(["Team", "Corrections"])
    assert len(links) > 20
    assert [link for link in links if not page.request.get(link).ok] == []

    page.goto(f"{server.url}/#wordsketch?corpname={ODD.replace('%', '%25')}&lemma=rain&showresults=1")
    expect(page.locator("main")).to_contain_text("heavy")
    page.fill("[name=word]", "decision")
    page.press("[name=word]", "Enter")
    expect(page.locator("main")).to_contain_text("make")

    worker = server.collex.pid("worker")
    os.killpg(worker, signal.SIGSTOP)
    try:
        page.goto(home + "add")
        page.set_input_files("#files", upload("more.conllu", conllu(RAIN, text="more")))
        page.click("#start")
        expect(page.locator("#status")).to_be_visible()
        page.check("[aria-label='Tick Été']")
    finally:
        os.killpg(worker, signal.SIGCONT)
    expect_ready(page, 3)
    expect(page.locator("[name=text]:checked")).to_have_attribute("aria-label", "Tick Été")
    page.click("#remove-ticked")
    expect_ready(page, 2)
    page.fill("[name=q]", "file=a #1 & b.conllu")
    expect(page.locator("#texts tbody th")).to_have_text(["council"])
    page.reload()
    expect(page.locator("#texts tbody th")).to_have_text(["council"])


def test_signing_out_loses_no_chosen_file(server, owner_page, browser_errors):
    page, other = owner_page, owner_page.context.new_page()

    def sign_out_once_begun(route):
        begun = route.fetch()
        page.context.clear_cookies(name="sessionid")
        route.fulfill(response=begun)

    page.goto(f"{server.url}/new")
    page.route("**/uploads", sign_out_once_begun, times=1)
    # It is larger than what a visitor may send.
    page.set_input_files("#files", upload("signed out.conllu", TWO_TEXTS + conllu(*[RAIN] * 10_000)))
    expect(page.locator("#sending")).to_contain_text("You have been signed out")
    server.sign_in_page(other)
    expect(page.locator("#sending")).to_have_text("1 file received", timeout=60_000)

    other.click(".account summary")
    other.click("text=Sign out")
    expect(other.locator("#sign-in")).to_be_visible()
    page.click("text=Create corpus")
    expect(page.locator("#error")).to_contain_text("You have been signed out")
    server.sign_in_page(other)
    page.click("text=Create corpus")
    expect_ready(page, 2)
    assert all(re.search("401|413|net::ERR_", error) for error in browser_errors)
    browser_errors.clear()


def test_a_form_acts_once_and_keeps_what_it_refuses(server, owner_page, browser_errors):
    page, owner, posts = owner_page, server.sign_in(), []
    owner.post("/api/v1/corpora", json={"name": "once", "language": "en"}).raise_for_status()
    page.context.on("request", lambda request: request.method == "POST" and posts.append(request.url))

    page.goto(f"{server.url}/accounts/tokens/")
    page.fill("[name=name]", "made once")
    page.click("text=Make a token")
    assert page.input_value("#secret").startswith("collex_")
    page.reload()
    expect(page.locator("th:has-text('made once')")).to_have_count(1)

    page.goto(f"{server.url}/corpora/once/team")
    page.click("text=Make a link")
    link = page.input_value("#secret")
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.click("button:text-is('Copy')")
    expect(page.locator("[data-copy]")).to_have_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == link
    page.reload()
    expect(page.locator("#secret")).to_have_count(0)
    assert len(owner.get("/api/v1/corpora/once/invitations").json()) == 1
    assert server.get(link).ok

    page.fill("#add-member [name=username]", "Nobody")
    page.select_option("#add-member [name=role]", "editor")
    page.click("#add-member button")
    expect(page.locator(".notice.error")).to_contain_text("No account is named “Nobody”")
    expect(page.locator("#add-member [name=username]")).to_have_value("Nobody")
    expect(page.locator("#add-member [name=role]")).to_have_value("editor")
    page.goto(f"{server.url}/corpora/once/settings")
    page.fill("#name", "a/b")
    page.click("text=Rename")
    expect(page.locator(".notice.error")).to_contain_text("none of /")
    expect(page.locator("#name")).to_have_value("a/b")
    assert all("400" in error for error in browser_errors)
    browser_errors.clear()

    # A second click comes after the next page on a quick line, and before it on a slow one.
    page.goto(f"{server.url}/corpora/once/settings")
    posts.clear()
    page.click("button:text-is('Save')")
    expect(page.locator(".notice")).to_have_text("The corpus is private.")
    page.hover("button:text-is('Save')")
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    with page.expect_navigation():
        page.evaluate("""async () => {
          const save = document.querySelector("form:has([name=visibility]) button");
          window.addEventListener("submit", (event) => sessionStorage.sent = `${sessionStorage.sent ?? ""}x`);
          save.click();
          save.click();
        }""")
    wait_for(lambda: len(posts) == 2)
    assert page.evaluate("sessionStorage.sent") == "x"
