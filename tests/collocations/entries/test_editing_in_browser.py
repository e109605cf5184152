"""Writing an entry in Chromium."""

from playwright.sync_api import expect

from tests.collocations.entries.browsing import all_sent, press, row
from tests.collocations.entries.texts import FINAL, MAKE, REACH


def test_an_entry_by_keyboard_alone(page, site, colleague):
    url, api = site
    colleague.post(f"{api}/headwords", json={"text": "decision\nanswer verb"}).raise_for_status()
    page.goto(f"{url}/sketch")
    page.keyboard.type("decision\n")
    expect(page.locator(".decide-bar")).to_be_visible()
    press(page, "ArrowDown a r u")
    expect(page.locator(".saving")).to_have_text("Undone: rejecting “hard”")
    expect(row(page, "hard").locator("decide-buttons")).to_be_focused()
    press(page, "c")
    page.keyboard.type("a bit plain\n")
    expect(page.locator(".saving")).to_have_text("Saved: hard")
    press(page, "l k s")
    expect(page.locator("#panel input.tick").first).to_be_focused()
    press(page, "t")
    expect(row(page, "make").get_by_role("button", name="Accept")).to_have_attribute("aria-pressed", "true")
    press(page, "Escape ?")
    expect(page.get_by_role("dialog")).to_contain_text("Next headword")
    press(page, "Escape j a e")

    page.wait_for_url("**/entries/entry?*")
    page.locator("#add-sense").press("Enter")
    page.keyboard.type("choice\n")
    expect(page.locator(".preview h3")).to_have_text("1 choice")
    press(page, "j j w Control+a")
    page.keyboard.type("make a decision on sth\n")
    expect(page.locator(".preview")).to_contain_text("make a ~ on sth")
    press(page, "1")
    expect(page.locator(".sense").first).to_contain_text("make a decision")
    press(page, "j j 1 K")
    expect(page.locator(".sense").first.locator(".wording .word")).to_contain_text(
        ["reach", "make a decision"]
    )
    page.get_by_role("button", name="Shorten").press("Enter")
    press(page, "Control+a")
    page.keyboard.type("The court made a final decision.\n")
    expect(page.locator(".preview")).to_contain_text("The court made a final decision.")
    expect(page.locator(".preview .r-example-word")).to_have_text(["made", "decision"])
    press(page, "f")

    page.wait_for_url("**/entries/entry?word=answer&pos=VERB")
    assert [each["status"] for each in colleague.get(f"{api}/headwords").json()] == ["done", "to-do"]
    decided = colleague.get(f"{api}/decisions").json()
    assert {each["key"]["collocate"]: each["decision"]["verdict"] for each in decided} == {
        "final": "accept",
        "make": "accept",
        "reach": "accept",
        "hard": "",
    }


def test_undo_takes_back_each_change_to_an_entry_in_turn(page, site, colleague):
    url, api = site
    colleague.post(f"{api}/headwords", json={"text": "decision"})
    for candidate in (MAKE, REACH, FINAL):
        colleague.post(f"{api}/judgements", json=candidate | {"verdict": "accept"})
    colleague.post(f"{api}/senses", json={"word": "decision", "label": "choice"})
    page.goto(f"{url}/entries/entry?word=decision")
    page.on("dialog", lambda dialog: dialog.accept())
    states = []

    def state():
        all_sent(page)
        (entry,) = colleague.get(f"{api}/entries").json()
        return entry["senses"], colleague.get(f"{api}/headwords").json()

    def on(wording, keys):
        states.append(state())
        page.locator("li[data-id]", has_text=wording).locator("decide-buttons").focus()
        press(page, keys)

    def click(name, typed=None):
        states.append(state())
        page.get_by_role("button", name=name, exact=True).first.click()
        if typed:
            press(page, "Control+a")
            page.keyboard.type(f"{typed}\n")

    click("Add a collocation by hand", "decision time")
    on("decision time", "1")
    click("Add a sense", " a  ruling")
    on("reach", "2")
    click("Move the sense down")
    click("Rename", "verdict")
    on("reach", "0")
    click("Delete")
    on("make", "r")
    on("reach", "K")
    click("Reword", "time for a  decision")
    click("Type an example", "It is decision time at last.")
    click("Shorten", "It is decision time.")
    click("Remove")
    states.append(state())
    page.get_by_label("Status of decision").select_option("done")

    after = state()
    for before in reversed(states):
        assert before != after
        page.get_by_role("button", name="Undo").click()
        assert (after := state()) == before
    expect(page.locator(".saving")).to_have_text("Undone: adding “decision time”")
    expect(page.locator("#left-out")).to_contain_text("decision time")

    on("make", "a")
    judged = state()
    page.reload()
    on("make", "u")
    expect(page.locator(".saving")).to_have_text("There is nothing to undo.")
    assert state() == judged


def test_groups_labels_and_the_house_style(page, site, colleague, browser_errors):
    url, api = site
    for candidate in (MAKE, REACH):
        colleague.post(f"{api}/judgements", json=candidate | {"verdict": "accept"}).raise_for_status()
    colleague.post(f"{api}/senses", json={"word": "decision", "label": "ruling"}).raise_for_status()
    page.goto(f"{url}/sketch?word=decision")
    row(page, "final").locator("decide-buttons").focus()
    press(page, "A")
    expect(page.locator(".saving")).to_have_text("Accepted 3 collocations")
    press(page, "u")
    expect(page.locator(".saving")).to_have_text("Undone: accepting 3 collocations")

    page.goto(f"{url}/entries/entry?word=decision")
    printed = page.locator(".printed .p-collocations")
    press(page, "j j g")
    expect(printed).to_have_text(["VERB + DECISION make | reach"])
    press(page, "b")
    page.locator("#remarks").get_by_label("formal", exact=True).check()
    page.locator("#remarks [name=see]").fill("answer (verb), court")
    press(page, "Enter")
    expect(printed).to_have_text(["VERB + DECISION make | reach (formal) → answer, court"])
    press(page, "+")
    page.select_option("#move [name=sense]", label="1 ruling")
    page.locator("#move button.primary").click()
    expect(printed).to_have_count(2)
    press(page, "u")
    expect(printed).to_have_count(1)

    page.goto(f"{url}/entries/style")
    page.get_by_label("Heading of verbs with ~ as object").fill("V.")
    page.get_by_label("Before a cross-reference").fill("")
    page.get_by_label("Label formal").fill("")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_role("alert").filter(has_text="Entries use “formal” (1×)")).to_be_visible()
    page.get_by_label("Label formal").fill("fml")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(printed).to_have_text(["V. make | reach (fml) answer, court"])
    assert all("400" in error for error in browser_errors)
    browser_errors.clear()
