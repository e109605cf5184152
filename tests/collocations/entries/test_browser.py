"""A team at work in Chromium, with a real server and worker."""

import json
from itertools import count
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from tests.collocations.entries.texts import FINAL, MAKE, REACH, TEXTS

expect.set_options(timeout=30_000)
_numbers = count()

SET_UP = """
import sys
from django.contrib.auth.models import User
from corpora.models import Membership, Role
from tests.support.corpus import make_corpus
colleague = User.objects.create_user("colleague", None, sys.argv[2])
for number in range(10):
    corpus = make_corpus(sys.argv[1], f"Whose? #{number}", public=False)
    Membership.objects.create(corpus=corpus, user=colleague, role=Role.LEXICOGRAPHER)
"""


def path_of(number):
    return "/corpora/" + quote(f"Whose? #{number}")


@pytest.fixture(scope="module")
def colleague(server):
    from tests.support.server import PASSWORD, ROOT, wait_for

    server.collex.python(f"import sys; sys.path.insert(0, {str(ROOT)!r})\n{SET_UP}", TEXTS, PASSWORD)
    visitor = server.sign_in("colleague")
    wait_for(lambda: all(visitor.get(f"/api/v1{path_of(n)}/sketch?word=decision").ok for n in range(10)))
    return visitor


@pytest.fixture
def site(server, colleague, page):
    """The addresses of a fresh corpus's pages and of its API, with the administrator signed in."""
    server.sign_in_page(page)
    path = path_of(next(_numbers))
    return server.url + path, f"/api/v1{path}"


def row(page, word):
    return page.locator(".column tr").filter(has=page.get_by_role("link", name=word, exact=True))


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def all_sent(page):
    """The redrawing that a save asks for takes a turn of its own."""
    page.evaluate("""async () => {
      const { src } = document.querySelector("script[src$='entries/keyboard.js']");
      const { allSent } = await import(new URL("saving.js", src));
      await allSent();
      await allSent();
    }""")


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
