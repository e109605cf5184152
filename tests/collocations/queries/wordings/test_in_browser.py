import re

from playwright.sync_api import expect

from tests.collocations.queries.wordings.texts import TEXTS


def test_from_the_sketch_through_every_view(server, page, tmp_path):
    (tmp_path / "texts.conllu").write_text(TEXTS, "utf-8")
    server.collex.run("add", "worded", tmp_path / "texts.conllu", "--language", "en", "--public")
    sketch, panel = f"{server.url}/corpora/worded/sketch", page.locator("#panel")

    page.goto(f"{sketch}?word=tax&top=1")
    expect(page.locator(".wording")).to_have_text(["levy taxesusually plural"])
    page.locator(".column .more").click()
    expect(page.locator(".wording a")).to_contain_text(["levy taxes", "buy a tax"])
    page.locator("a.collocate", has_text="levy").click()
    expect(panel.locator(".habits")).to_contain_text("100% of 24 hits")
    page.get_by_role("button", name="Settings").click()
    page.check("[name=hide_wordings]")
    expect(page.locator(".wording")).to_have_count(0)
    assert "hide_wordings=1" in page.url

    page.goto(f"{sketch}?word=decision&min_freq=1")
    expect(page.locator(".wording a").first).to_have_text("a <b> decision")
    page.locator(".patterns .chip", has_text="decision to + infinitive").click()
    expect(panel.locator(".line").first.locator("mark")).to_have_text(["decision", "to"])
    page.get_by_role("link", name="Patterns", exact=True).click()
    panel.get_by_text("Download").click()
    assert "/sketch?" in page.url
    with page.expect_download() as download:
        panel.get_by_role("link", name="CSV").click()
    assert "decision that + clause,2," in download.value.path().read_text("utf-8-sig")
    panel.get_by_role("link", name="decision that + clause").click()
    expect(panel).to_contain_text("2 hits")

    page.goto(f"{sketch}?word=role")
    page.locator("a.collocate", has_text="play").click()
    expect(panel.locator(".row-wording a.chip").first).to_have_text("play an important role 24")
    panel.get_by_role("link", name="Longer collocations").click()
    expect(page.locator("h1")).to_have_text("play a role")
    expect(page.locator(".wording")).to_have_text(["play an important role", "play a key role"])
    page.goto(f"{page.url}&top=1")
    page.locator(".column .more").click()
    expect(page.locator(".wording")).to_have_count(2)
    page.reload()
    expect(page.locator(".wording")).to_have_count(2)
    page.select_option("[name=measure]", "mi")
    expect(page.locator(".trail a")).to_have_attribute("href", re.compile("measure=mi"))
    page.fill("[name=min_freq]", "3")
    page.press("[name=min_freq]", "Tab")
    expect(page.locator(".wording")).to_have_text(["play an important role"])
    page.locator("a.collocate").click()
    expect(panel.locator(".line").first.locator("mark")).to_have_text(["play", "important", "role"])
    page.get_by_role("link", name="play an important role").click()
    page.reload()
    expect(page.locator("h1")).to_have_text("play an important role")
    page.locator(".headword-tools").get_by_role("link", name="Concordance").click()
    expect(page.locator(".lines .line")).to_have_count(24)
    page.go_back()
    page.locator(".trail").get_by_role("link", name="play").click()
    expect(page.locator("h1")).to_have_text("play a role")
