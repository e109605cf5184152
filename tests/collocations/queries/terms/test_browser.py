"""Judging terms in Chromium."""

from playwright.sync_api import expect

from tests.collocations.queries.terms.texts import trade


def test_terms_are_judged_by_keyboard_and_keep_their_order_while_paging(server, page, tmp_path):
    (file := tmp_path / "trade.conllu").write_text(trade())
    server.collex.run("add", "trade", file, "--language", "en")
    server.sign_in_page(page)
    page.goto(f"{server.url}/corpora/trade/terms?top=2")
    page.locator("decide-buttons").first.focus()
    for key in "aru":
        page.keyboard.press(key)
    expect(page.locator(".saving")).to_contain_text("Undone: rejecting")
    page.get_by_role("link", name="Next").click()
    page.wait_for_url("**page=2&until=0")
    page.get_by_role("button", name="Rank again").click()
    expect(page.locator(".saving")).to_have_text("Learned from 1 verdict")
    expect(page.locator("[data-verdict=accept] + a")).to_have_text("rotor seal")
    page.get_by_role("link", name="13", exact=True).click()
    expect(page.locator("#panel")).to_contain_text("13 hits")
