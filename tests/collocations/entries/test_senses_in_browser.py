"""Correcting senses in Chromium, with a real worker."""

from playwright.sync_api import expect

from tests.collocations.entries.browsing import press, row


def test_senses_are_corrected_on_the_sketch_and_show_in_the_entry(page, site):
    page.goto(f"{site[0]}/sketch?word=decision")
    page.get_by_role("link", name="By sense").click()
    cards = page.locator(".by-sense .column")
    expect(cards).to_have_count(1)
    row(page, "take").locator("decide-buttons").focus()
    press(page, "2")
    expect(cards.nth(1)).to_contain_text("take")
    press(page, "Shift+N")
    page.keyboard.type("ruling")
    press(page, "Tab")
    page.keyboard.type("choice\n")
    expect(cards.locator("h2 .word")).to_have_text(["ruling", "choice"])
    row(page, "reach").hover()
    page.get_by_title("Move to “choice”").click()
    expect(cards.nth(1)).to_contain_text("reach")
    press(page, "u")
    expect(page.locator(".saving")).to_have_text("Undone: moving “reach” to sense 2")
    cards.nth(1).get_by_role("link", name="choice").click()
    expect(page.locator(".by-sense")).to_have_count(0)
    expect(row(page, "make")).to_have_count(0)
    row(page, "take").get_by_role("button", name="Accept").click()
    press(page, "e")
    expect(page.locator(".sense", has_text="choice").locator(".collocation .word")).to_contain_text(["take"])
