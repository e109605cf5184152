"""Judging a sketch's rows in Chromium, alone and in a team."""

from playwright.sync_api import expect

from tests.collocations.entries.browsing import all_sent, press, row
from tests.collocations.entries.texts import MAKE, REACH


def test_failed_saves_and_other_peoples_work_are_shown(page, site, colleague, browser_errors):
    url, api = site
    page.goto(f"{url}/sketch?word=decision")
    page.context.set_offline(True)
    row(page, "make").get_by_role("button", name="Accept").click()
    expect(row(page, "make")).to_contain_text("Not saved")
    expect(page.locator("#unsaved")).to_contain_text("Not saved: make")
    page.context.set_offline(False)
    assert colleague.get(f"{api}/decisions").json() == []
    row(page, "make").get_by_role("button", name="Retry").click()
    expect(page.locator(".saving")).to_have_text("Saved: make")
    expect(page.locator("#unsaved, .not-saved")).to_have_count(0)

    colleague.post(f"{api}/judgements", json=MAKE | {"verdict": "reject", "comment": "too plain"})
    page.goto(f"{url}/entries/decisions")
    expect(page.locator("#decisions")).to_contain_text("too plain")
    expect(page.locator("#agreement")).to_contain_text("0%")
    page.get_by_role("button", name="Accept").click()
    expect(page.get_by_text("Nothing is left to settle")).to_be_visible()

    page.goto(f"{url}/entries/entry?word=decision")
    page.get_by_role("button", name="Reword").click()
    (seen,) = colleague.get(f"{api}/entries").json()[0]["senses"][0]["groups"][0]["collocations"]
    colleague.patch(f"{api}/collocations/{seen['id']}", json={"was": seen["wording"], "wording": "theirs"})
    page.get_by_role("textbox", name="Wording").fill("mine")
    press(page, "Enter Enter")
    expect(page.get_by_role("dialog")).to_contain_text("colleague (just now) changed the wording to “theirs”")
    expect(page.locator(".preview .r-collocation")).to_have_text("theirs")
    press(page, "Enter")
    all_sent(page)
    expect(page.locator(".preview .r-collocation")).to_have_text("theirs")
    page.get_by_role("button", name="Replace with mine").click()
    expect(page.locator(".preview .r-collocation")).to_have_text("mine")
    page.get_by_role("button", name="Undo").click()
    expect(page.locator(".preview .r-collocation")).to_have_text("theirs")

    # A colleague's move is safe from the dialog, and from Undo.
    def regroup(group):
        was = colleague.get(f"{api}/entries/layout?word=decision").json()
        layout = was | {"places": [place | {"group": group} for place in was["places"]]}
        colleague.put(f"{api}/entries/layout", json={"word": "decision", "was": was, "layout": layout})

    page.get_by_role("button", name="Move", exact=True).click()
    page.get_by_role("combobox", name="Group").fill("my group")
    regroup("their group")
    press(page, "Enter Enter")
    all_sent(page)
    expect(page.get_by_role("dialog")).to_contain_text("is now under “their group”")
    page.get_by_role("button", name="Replace with mine").click()
    expect(page.locator(".preview .r-group-name")).to_have_text("[my group]")
    regroup("their last word")
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("#alerts")).to_contain_text("Not undone: moving “theirs”. colleague")
    expect(page.locator(".preview .r-group-name")).to_have_text("[their last word]")
    assert all("ERR_INTERNET_DISCONNECTED" in error or "409" in error for error in browser_errors)
    browser_errors.clear()


def test_undo_keeps_to_the_word_that_is_shown(page, site, colleague, browser_errors):
    url, api = site

    def search(word):
        page.locator(".search [role=combobox]").fill(word)
        press(page, "Enter")
        expect(page.locator(".decide-bar")).to_have_attribute("data-word", word)

    def made():
        all_sent(page)
        (entry,) = colleague.get(f"{api}/entries?word=decision").json()
        found = [each for s in entry["senses"] for group in s["groups"] for each in group["collocations"]]
        return [(each["collocate"], len(each["examples"])) for each in found]

    page.goto(f"{url}/sketch?word=decision")
    row(page, "make").get_by_role("button", name="Accept").click()
    search("team")
    page.get_by_role("button", name="Undo").click()
    expect(page.locator(".saving")).to_have_text("There is nothing to undo.")
    search("decision")
    assert made() == [("make", 0)]

    row(page, "make").locator("decide-buttons").press("s")
    box = page.locator("#panel input.tick").first
    expect(box).to_be_focused()
    press(page, "t")
    assert made() == [("make", 1)]
    for keys, examples in [("t", 0), ("u", 1), ("u", 0)]:
        press(page, keys)
        assert made() == [("make", examples)] and box.is_checked() == bool(examples)

    page.context.set_offline(True)
    row(page, "hard").locator("decide-buttons").press("r")
    expect(page.locator("#unsaved")).to_be_visible()
    page.context.set_offline(False)
    press(page, "u")
    expect(page.locator("#unsaved")).to_have_count(0)
    assert made() == [("make", 0)]
    press(page, "u")
    expect(page.locator(".saving")).to_have_text("Undone: accepting “make”")
    assert made() == [] and all("ERR_INTERNET_DISCONNECTED" in error for error in browser_errors)
    browser_errors.clear()


def test_work_on_a_rejected_collocation_says_that_it_is_not_in_the_entry(page, site, colleague):
    url, api = site
    colleague.post(f"{api}/judgements", json=MAKE | {"verdict": "reject"})
    page.goto(f"{url}/sketch?word=decision")
    row(page, "make").locator("decide-buttons").press("s")
    page.locator("#panel input.tick").first.check()
    expect(page.locator("#alerts")).to_contain_text("not in the entry, since it was rejected by colleague")
    expect(page.locator(".saving")).to_contain_text("Not in the entry")

    page.goto(f"{url}/entries/entry?word=decision")
    page.get_by_role("button", name="Add a collocation by hand").click()
    page.get_by_role("textbox", name="Wording").fill("make a decision")
    page.get_by_label("Kind").select_option(label="verbs with ~ as object")
    page.get_by_label("Collocate, as a lemma").fill("make")
    press(page, "Enter")
    expect(page.locator("#alerts")).to_contain_text("not in the entry, since the verdicts on it differ")
    expect(page.locator("#left-out .example")).to_be_visible()


def test_double_clicks_back_and_a_member_who_has_left(page, site, colleague):
    url, api = site
    colleague.post(f"{api}/headwords", json={"text": "decision\ncourt", "assignee": "colleague"})
    for candidate in (MAKE, REACH):
        colleague.post(f"{api}/judgements", json=candidate | {"verdict": "reject"}).raise_for_status()
    sent = []
    page.on("request", lambda request: request.method != "GET" and sent.append(request.url.split("/")[-1]))

    page.goto(f"{url}/sketch?word=decision")
    for word in ("make", "reach"):
        row(page, word).get_by_role("button", name="Accept").dblclick()
        expect(row(page, word).locator("decide-buttons")).to_have_attribute("data-verdict", "disputed")
    page.goto(f"{url}/entries/decisions")
    page.get_by_role("button", name="Accept").first.click()
    expect(page.locator("#decisions tbody tr")).to_have_count(1)
    # The second click comes when the next row has taken the place of the first.
    page.get_by_role("button", name="Accept").dispatch_event("click", {"detail": 2})
    all_sent(page)
    assert sent == ["judgements", "judgements", "settlements"]

    page.get_by_role("link", name="Headwords").click()
    status = page.get_by_label("Status of decision")
    status.select_option("in-progress")
    expect(status).to_have_attribute("data-was", "in-progress")
    page.get_by_role("link", name="Entry of decision").click()
    status.select_option("done")
    expect(status).to_have_attribute("data-was", "done")
    page.go_back()
    expect(status).to_have_value("done")
    status.select_option("to-review")
    expect(status).to_have_attribute("data-was", "to-review")
    page.go_forward()
    expect(status).to_have_value("to-review")
    page.locator("#left-out summary").click()
    page.locator("#left-out").get_by_role("button", name="Reject").click()
    all_sent(page)
    page.go_back()
    page.go_back()
    expect(page.get_by_text("Nothing is left to settle.")).to_be_visible()

    colleague.delete(f"{api}/members/colleague").raise_for_status()
    page.get_by_role("link", name="Headwords").click()
    page.get_by_label("begins with").fill("co")
    expect(page.locator(".headwords tbody th a")).to_have_text(["court"])
    page.locator("#by-assignee").select_option(label="nobody")
    page.wait_for_url("**/entries?assignee=%28nobody%29&starts=co")
    expect(page.get_by_label("Assignee of court")).to_have_value("")
    page.go_back()
    expect(page.locator("#by-assignee")).to_have_value("")


def test_a_variant_becomes_the_wording(site, page):
    page.goto(f"{site[0]}/sketch?word=decision")
    row(page, "make").locator("decide-buttons").focus()
    press(page, "v")
    variants = page.locator(".variants button")
    expect(variants.first).to_be_focused()
    press(page, "v Enter")
    expect(variants.nth(1)).to_have_attribute("aria-pressed", "true")
    chosen = variants.nth(1).get_attribute("value")
    press(page, "e")
    expect(page.locator("li.collocation")).to_contain_text([chosen])
