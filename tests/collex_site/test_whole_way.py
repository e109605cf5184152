"""From raw text in the browser, through Stanza in a worker and the editor, to a word sketch."""

import json

from playwright.sync_api import expect

from tests.support import tiny_model


def walk_the_whole_way(server, page, file, seconds=120):
    """Gives the verbs of "decision" with their cofreqs: by logDice, and then with a cofreq of at least 4."""
    server.sign_in_page(page)
    page.click("text=New corpus")
    page.set_input_files("#files", file)
    page.fill("#name", "whole way")
    page.click("#start")
    expect(page.locator("#corpus .badge")).to_have_text("Ready", timeout=1000 * seconds)

    page.get_by_role("navigation").get_by_role("link", name="Databases").click()
    page.select_option("#preset", "classic")
    page.click("text=Start from the preset")
    page.fill("#name", "objects")
    page.click("#rule-2-0")
    page.select_option("#relation-0", "obj")
    page.get_by_label("Remove type v-n").click()
    page.click("#save")
    row = page.locator(".database[data-name=objects]")
    expect(row.locator(".state")).to_have_text("ready", timeout=60_000)
    row.get_by_role("link", name="Word sketch").click()

    def verbs_after(parameter, action):
        action()
        page.wait_for_url(lambda url: parameter in url)
        page.wait_for_selector("#result:not(.htmx-swapping, .htmx-settling)")
        rows = page.locator(".column[data-type=n-v] tbody tr").all()
        return [
            (row.locator(".collocate").inner_text(), int(row.locator("td").nth(1).inner_text()))
            for row in rows
        ]

    page.fill("[name=word]", "decision")
    verbs_after("word=decision", lambda: page.press("[name=word]", "Enter"))
    page.get_by_role("button", name="Settings").click()
    by_log_dice = verbs_after("measure=log-dice", lambda: page.select_option("[name=measure]", "log-dice"))
    page.fill("[name=min_freq]", "4")
    return by_log_dice, verbs_after("min_freq=4", lambda: page.press("[name=min_freq]", "Tab"))


def test_from_upload_to_word_sketch(collex, page, tmp_path):
    collex.run("models", "add", tiny_model.tiny_model())
    server = collex.serve()
    server.create_administrator()
    (file := tmp_path / "texts.jsonl").write_text(json.dumps({"id": "minutes", "text": tiny_model.TEXT}))
    by_log_dice, frequent = walk_the_whole_way(server, page, file)
    assert by_log_dice == [("make", 6), ("reach", 3), ("regret", 1)]
    assert frequent == [("make", 6)]
