import json

import pytest
from playwright.sync_api import expect

from tests.collocations.queries.concordance.texts import OTHER, TEXTS
from tests.support.corpus import conllu


@pytest.fixture(scope="module")
def url(server, tmp_path_factory):
    path = tmp_path_factory.mktemp("evidence") / "texts.conllu"
    path.write_text(TEXTS + conllu(*[OTHER] * 50, text="filler"), "utf-8")
    server.collex.run("add", "evidence", path, "--language", "en", "--public")
    return f"{server.url}/corpora/evidence"


def test_the_command_prints_what_the_api_gives(server, url):
    row = ["decision", "--type", "v-n", "--collocate", "make"]
    printed = server.collex.run("concordance", "evidence", *row, "--order", "corpus", "--json").stdout
    query = "word=decision&type=v-n&collocate=make&order=corpus"
    assert json.loads(printed) == server.get(f"/api/v1/corpora/evidence/concordance?{query}").json()
    plain = server.collex.run("concordance", "evidence", "--search", "we make", "--top", "1")
    assert (plain.stdout, plain.stderr) == ("diary\t[We] [made] decisions.\n", "we make: 1 hit\n")


def test_from_the_sketch_through_every_view(url, page):
    page.goto(f"{url}/sketch?word=decision")
    page.locator(".column[data-type=v-n] a.collocate", has_text="make").click()
    panel = page.locator("#panel")
    expect(panel.locator("#count")).to_contain_text("4 hits")
    expect(panel.locator(".line").first.locator("mark")).to_have_text(["make", "decision"])
    panel.locator(".line", has_text="We made").locator(".source").click()
    expect(panel.locator(".tree .label.on-path")).to_have_text("obj")
    panel.get_by_role("link", name="Wider context").click()
    expect(panel.locator(".passage")).to_contain_text("a decision Nothing happened.")

    panel.get_by_role("link", name="Concordance").click()
    lines = page.locator(".kwic .line")
    expect(lines).to_have_count(4)
    page.select_option("#order", "right")
    expect(lines.last).to_contain_text("was made")
    page.get_by_text("Filter by metadata").click()
    page.locator(".filters").get_by_label("genre").select_option("genre=news")
    expect(lines).to_have_count(3)
    page.reload()
    page.get_by_label("genre=news").click()
    expect(lines).to_have_count(4)
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
    assert len(download.value.path().read_text("utf-8").splitlines()) == 5

    page.get_by_role("link", name="Spread").click()
    page.select_option("#field", "year")
    expect(page.locator(".spread-view tbody th")).to_have_text(["998", "2010", "(none)"])
    with page.expect_download() as download:
        page.get_by_role("button", name="Save as SVG").click()
    assert "998" in download.value.path().read_text("utf-8")

    page.get_by_role("link", name="Collocates").click()
    page.check("#sentence")
    page.get_by_role("link", name="morning").click()
    expect(page.locator("#count")).to_contain_text("2 hits")
    expect(lines.locator("u")).to_have_text(["morning", "morning"])

    page.fill("[name=q]", '[lemma="nothing"] [upos="VERB"]')
    page.press("[name=q]", "Enter")
    expect(lines).to_have_count(40)
    page.get_by_role("link", name="Next").click()
    expect(lines).to_have_count(13)
    lines.first.locator(".source").press("Enter")
    expect(page.locator(".tree .marked .form")).to_have_text(["Nothing", "happened"])
    page.fill("#sample", "5")
    page.press("#sample", "Enter")
    expect(lines).to_have_count(5)


def test_an_editor_blocks_a_word(server, url, page):
    server.sign_in_page(page)
    page.goto(f"{url}/concordance?word=decision")
    page.get_by_role("link", name="Set what makes a good example").click()
    page.get_by_label("Blocklist", exact=True).fill("morning")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_role("status")).to_contain_text("Saved")
    page.goto(f"{url}/concordance?word=decision")
    expect(page.locator(".line", has_text="Most people")).to_contain_text("blocked: morning")
