import json

import pytest
from playwright.sync_api import expect

from tests.collocations.queries.concordance.texts import OTHER, TEXTS
from tests.support.corpus import conllu

RAIN = "It/PRON/2/nsubj rains:rain/VERB/0/root"
PLAYED = "{}/NOUN/2/nsubj play/VERB/0/root an/DET/5/det {}/ADJ/5/amod role/NOUN/2/obj"
ROLES = [
    PLAYED.format(*words) for words in 2 * [("cats", "important"), ("dogs", "important"), ("cats", "odd")]
]


@pytest.fixture(scope="module")
def url(server, tmp_path_factory):
    path = tmp_path_factory.mktemp("lines") / "texts.conllu"
    path.write_text(TEXTS + conllu(*[OTHER] * 50, *ROLES, *[RAIN] * 3001, text="filler"), "utf-8")
    server.collex.run("add", "lines", path, "--language", "en", "--public")
    return f"{server.url}/corpora/lines"


def test_the_command_prints_what_the_api_gives(server, url):
    row = ["decision", "--type", "v-n", "--collocate", "make"]
    printed = server.collex.run("concordance", "lines", *row, "--order", "corpus", "--json").stdout
    query = "word=decision&type=v-n&collocate=make&order=corpus"
    assert json.loads(printed) == server.get(f"/api/v1/corpora/lines/concordance?{query}").json()
    plain = server.collex.run("concordance", "lines", "--search", "we make", "--top", "1")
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
    page.select_option("#field-order", "right")
    expect(lines.last).to_contain_text("was made")
    page.get_by_role("button", name="all texts").click()
    page.get_by_role("dialog").get_by_label("news").check()
    page.get_by_role("button", name="Apply").click()
    expect(lines).to_have_count(3)
    page.reload()
    page.get_by_label("Remove this choice of texts").click()
    expect(lines).to_have_count(4)
    page.get_by_text("Download").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
    assert len(download.value.path().read_text("utf-8").splitlines()) == 5

    page.get_by_role("link", name="Spread").click()
    page.select_option("#field-field", "year")
    expect(page.locator(".distribution tbody th")).to_have_text(["998", "2010", "(none)"])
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
    page.fill("#field-sample", "5")
    page.press("#field-sample", "Enter")
    expect(lines).to_have_count(5)


def test_an_editor_blocks_a_word(server, url, page):
    server.sign_in_page(page)
    page.goto(f"{url}/concordance?word=decision")
    page.get_by_role("link", name="Set what makes a good example").click()
    page.get_by_label("Blocklist", exact=True).fill("morning")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_role("status")).to_contain_text("Saved")
    page.goto(f"{url}/concordance?word=decision")
    line = page.locator(".line", has_text="Most people")
    expect(line.get_by_text("blocked: morning")).to_be_hidden()
    line.locator(".grade").press("Enter")
    expect(line.get_by_text("blocked: morning")).to_be_visible()


def test_reading_all_hits_holds_when_a_setting_changes(server, url, page):
    server.sign_in_page(page)
    result = page.locator("#result")
    page.goto(f"{url}/concordance/collocates?word=rain")
    page.get_by_role("link", name="Count all hits").click()
    expect(result).to_contain_text("The windows hold 3,001")
    page.check("#sentence")
    expect(result).to_contain_text("The hits lie in 3,001")

    page.goto(f"{url}/concordance?word=rain&order=left")
    page.get_by_role("link", name="Sort all hits").click()
    page.wait_for_url("**exact=1*")
    page.select_option("#field-order", "right")
    page.wait_for_url("**order=right*")
    page.reload()
    expect(result).not_to_contain_text("random sample")
    page.get_by_role("link", name="all hits are read").click()
    expect(result).to_contain_text("random sample of 3,000")


def test_collocates_narrow_the_hits_and_the_form_keeps_its_state(url, page, browser_errors):
    count, lines = page.locator("#count"), page.locator(".line")
    page.goto(f"{url}/concordance?q=role&near=importnt")
    page.get_by_role("link", name="important").click()
    expect(page.locator("h1")).to_have_text("role")
    expect(page.get_by_role("link", name="near important")).to_be_visible()
    page.goto(f"{url}/concordance?q=role")
    for collocate, hits in (("cats", "4 hits"), ("important", "2 hits")):
        page.get_by_role("link", name="Collocates").click()
        page.get_by_role("link", name=collocate, exact=True).click()
        expect(count).to_contain_text(hits)
    expect(lines.first.locator("u")).to_have_text(["cats", "important"])
    page.get_by_role("link", name="near cats").click()
    expect(count).to_contain_text("4 hits")

    page.fill("[name=q]", "decision")
    page.press("[name=q]", "Enter")
    expect(count).to_contain_text("5 hits")
    page.get_by_label("form", exact=True).check()
    expect(count).to_contain_text("4 hits")

    page.fill("#field-context", "1 x")
    page.press("#field-context", "Enter")
    expect(page.locator(".notice")).to_have_text("“context” must be a whole number, not “1 x”.")
    expect(page.locator("#field-context")).to_have_value("1 x")
    assert "400" in browser_errors.pop()
    page.fill("#field-context", "1")
    page.press("#field-context", "Enter")
    expect(count).to_contain_text("4 hits")

    page.fill("[name=q]", f'[word="{"role|" * 500}x"]')
    page.press("[name=q]", "Enter")
    expect(count).to_contain_text("6 hits")
    assert page.locator("h1").bounding_box()["height"] < 50
    here = page.url
    lines.first.locator(".source").click()
    page.get_by_role("link", name="Wider context").click()
    expect(page.locator(".passage")).to_contain_text("dogs play an important role cats play an odd")
    assert page.url == here


def test_the_hits_of_a_longer_collocation_have_all_its_words(url, page):
    then = '[["role","NOUN","adj-n","","important","ADJ"]]'
    page.goto(f"{url}/concordance/examples?word=play&type=v-n&role=collocate&collocate=role&then={then}")
    expect(page.locator(".line").first.locator("mark")).to_have_text(["play", "important", "role"])
    page.locator(".source").first.click()
    for marked in (".passage mark", ".tree .marked .form"):
        expect(page.locator(marked)).to_have_text(["play", "important", "role"])
    page.get_by_role("link", name="Collocates").click()
    expect(page.locator(".live-collocates .word")).to_have_text(["an", "dogs", "cats"])
    page.get_by_role("link", name="Lines", exact=True).click()
    page.get_by_role("link", name="keyword in context").click()
    expect(page.locator(".kwic .line b").first).to_have_text("play")
    page.get_by_role("button", name="Search").click()
    expect(page.locator("#count")).to_contain_text("6 hits")
