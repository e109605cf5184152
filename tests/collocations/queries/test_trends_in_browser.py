import re

from playwright.sync_api import expect

from tests.collocations.queries.test_trends import DATED


def test_from_a_sketchs_marks_to_its_time_line_and_the_list(server, page, tmp_path):
    (tmp_path / "texts.conllu").write_text(DATED, "utf-8")
    server.collex.run("add", "dated", tmp_path / "texts.conllu", "--language", "en", "--public")

    page.goto(f"{server.url}/corpora/dated/sketch?word=bell")
    page.get_by_role("combobox", name="Look up a word").fill("phone")
    page.keyboard.press("Enter")
    expect(page.locator(".column tr", has_text="mobile").get_by_role("img", name="rising")).to_be_visible()
    expect(page.locator(".column .trend")).to_have_count(2)

    page.get_by_role("link", name="Over time").click()
    expect(page.locator(".chart .leaf")).to_have_text(["fixed", "usual", "mobile"])
    page.locator(".chart .leaf").last.click()
    expect(page.locator("#panel")).to_contain_text("mobile")

    page.goto(f"{server.url}/corpora/dated/trends")
    page.get_by_role("link", name=re.compile("^gone")).click()
    expect(page.locator("tbody th")).to_have_text(["bygone"])
    page.get_by_label("from").fill("2010")
    page.keyboard.press("Enter")
    expect(page.locator("#result")).to_contain_text("2010 to 2019")
    expect(page.locator("tbody th")).to_have_count(0)
