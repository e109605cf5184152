"""Drafts in Chromium, with a real worker."""

import json

from playwright.sync_api import expect

from tests.collocations.entries.browsing import all_sent, press, row


def test_from_a_pasted_list_through_drafts_to_an_export_by_mouse(page, site):
    url, _ = site
    page.goto(f"{url}/entries")
    page.get_by_role("button", name="Add headwords").click()
    page.get_by_label("One on each line").fill("decision\nxyzzy\nanswer verb")
    page.get_by_role("button", name="Add", exact=True).click()
    expect(page.locator("#outcome")).to_contain_text("corpus lacks them: xyzzy")
    page.get_by_label("Select all on this page").check()
    page.get_by_label("Assign the selected").select_option("colleague")
    page.get_by_role("button", name="Apply").click()
    expect(page.get_by_label("Assignee of answer")).to_have_value("colleague")
    page.get_by_role("button", name="Draft entries").click()
    page.get_by_role("button", name="Draft", exact=True).click()
    expect(page.get_by_text("unchecked draft", exact=True)).to_have_count(2)

    page.get_by_label("Entry of decision").click()
    page.wait_for_url("**/entries/entry?*")
    drafted = page.locator("#editor").text_content()
    for name in ("Remove", "Accept with this example"):
        page.get_by_role("button", name=name).first.click()
        all_sent(page)
        assert page.locator("#editor").text_content() != drafted
        page.get_by_role("button", name="Undo").click()
        all_sent(page)
        assert page.locator("#editor").text_content() == drafted
    page.get_by_role("button", name="Accept with this example").first.click()
    expect(page.locator("li[data-id]")).to_have_count(1)
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Discard the rest").click()
    expect(page.locator(".r-unchecked")).to_have_count(0)
    page.get_by_role("button", name="Add a collocation by hand").click()
    page.get_by_role("textbox", name="Wording").fill("overturn a decision")
    page.get_by_label("Kind").select_option(label="verbs with ~ as object")
    page.get_by_label("Collocate, as a lemma").fill("overturn")
    page.get_by_role("button", name="Add", exact=True).click()
    page.get_by_role("button", name="Add a sense").click()
    page.get_by_role("textbox", name="Sense").fill("ruling")
    page.get_by_role("button", name="Save").click()
    expect(page.locator(".preview h3")).to_have_text("1 ruling")
    page.locator("li[data-id] .word", has_text="overturn").drag_to(page.locator(".sense", has_text="ruling"))
    expect(page.locator(".sense").first).to_contain_text("overturn a decision")
    page.get_by_role("button", name="Rename or move").first.click()
    page.get_by_role("combobox", name="Group").fill("in court")
    page.get_by_role("button", name="Save").click()
    expect(page.locator(".preview .r-group-name").first).to_have_text("[in court]")

    page.get_by_text("Export", exact=True).click()
    with page.expect_download() as download:
        page.get_by_role("button", name="DMLex JSON").click()
    (entry,) = json.loads(download.value.path().read_text())["entries"]
    (example,) = entry["senses"][0]["examples"]
    assert entry["senses"][0]["indicator"] == "ruling"
    assert (example["text"], example["labels"]) == ("overturn a decision", ["collocation", "group: in court"])
    assert "labels" not in entry and len(entry["senses"][1]["examples"]) == 2


def test_a_phrase_is_looked_up_and_a_draft_is_edited_in_place(site, page):
    page.goto(f"{site[0]}/sketch")
    page.get_by_role("combobox").first.press_sequentially("final dec")
    page.get_by_role("option", name="final decision").first.click()
    row(page, "reach").locator("decide-buttons").focus()
    press(page, "a e")
    expect(page.locator(".preview")).to_contain_text("VERB + FINAL DECISION reach")

    page.goto(f"{site[0]}/entries/entry?word=decision")
    wordings = page.locator(".wording .word")
    page.get_by_role("button", name="Draft this entry").click()
    expect(wordings).not_to_have_count(0)
    press(page, "u")
    expect(wordings).to_have_count(0)
    page.get_by_role("button", name="Draft this entry").click()
    expect(wordings).not_to_have_count(0)
    drafted = wordings.all_inner_texts()
    page.locator("li.unchecked decide-buttons").last.focus()
    press(page, "b")
    expect(page.locator("#remarks h2")).to_have_text(drafted[-1])
    expect(wordings).to_have_text(drafted)
    press(page, "Escape")
    expect(page.locator("li.collocation:focus-within")).to_contain_text(drafted[-1])
    press(page, "k w")
    page.locator("#reword [name=wording]").fill("the final decision")
    press(page, "Enter")
    expect(wordings).to_have_text([*drafted[:-2], "the final decision", drafted[-1]])
