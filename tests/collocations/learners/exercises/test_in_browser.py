"""A teacher shares a set, and a learner does it on a phone, by keyboard."""

import json

from playwright.sync_api import expect

from tests.collocations.learners.exercises.texts import LEVELS, TEXTS
from tests.support.accessibility import barriers
from tests.support.server import wait_for


def answer(page, item, rightly):
    """The focus is on the item's heading."""
    keys = page.keyboard
    if item["kind"] == "match":
        for word in item["matches"] if rightly else item["options"]:
            keys.press("Tab")
            for _ in range(item["options"].index(word) + 1):
                keys.press("ArrowDown")
        keys.press("Tab")
    elif item["kind"] == "type":
        keys.press("Tab")
        keys.type(f" {item['answer']['form'].upper()}" if rightly else "x")
    else:
        wanted = next(each for each in item["options"] if (each == item["answer"]["form"]) == rightly)
        for _ in range(item["options"].index(wanted) + 1):
            keys.press("Tab")
    keys.press("Enter")
    expect(page.locator("#verdict")).to_contain_text("Right." if rightly else "Not quite")
    expect(page.locator(".examples li").first).to_have_text(item["examples"][0]["text"])


def test_a_set_goes_from_the_teacher_to_the_learner(page, server, browser_errors, tmp_path):
    owner, api = server.sign_in(), "/api/v1/corpora/lessons"
    owner.post("/api/v1/corpora", json={"name": "lessons", "language": "en", "public": True})
    owner.post(f"{api}/files", files={"files": ("texts.conllu", TEXTS)}).raise_for_status()
    wait_for(lambda: owner.get(api).json()["state"] == "ready")
    (levels := tmp_path / "levels.csv").write_text(LEVELS)
    server.sign_in_page(page)
    page.goto(f"{server.url}/corpora/lessons/levels")
    page.locator("[type=file]").set_input_files(levels)
    page.get_by_role("button", name="Upload").click()
    page.get_by_role("link", name="B1", exact=True).click()
    page.get_by_label("A text, or the words").fill("fish")
    page.get_by_role("button", name="List").click()
    expect(page.locator(".graded tbody tr")).to_have_count(1)
    with page.expect_response("**/levels/collocation"):
        page.locator(".graded select").first.select_option("A1")
    assert [
        row["chosen"] for row in owner.get(f"{api}/graded?text=dinner+meal+fish+rice").json()["items"]
    ].count(True) == 1

    page.goto(f"{server.url}/corpora/lessons/exercises?words=fee&kind=mixed&per_word=5")
    before = page.locator(".exercise-list > li").first.inner_text()
    # As while a large corpus is being prepared. The page asks again by itself.
    early = {"status": 409, "headers": {"Retry-After": "0.1"}, "content_type": "text/plain", "body": "Soon"}
    page.route("**replace=**", lambda route: route.fulfill(**early), times=1)
    page.get_by_role("link", name="Replace exercise 1").click()
    page.wait_for_url("**replace=**")
    browser_errors[:] = [each for each in browser_errors if "409" not in each]
    assert page.locator(".exercise-list > li").first.inner_text() != before
    page.get_by_role("button", name="Share by link").click()
    link = page.locator("#secret").input_value()
    printed = server.collex.run("exercises", "lessons", "fee", "unicorn", "--level", "A1", "--json")
    assert json.loads(printed.stdout) == owner.get(f"{api}/exercises?words=fee&level=A1").json() != []
    assert "Not in the corpus: unicorn." in printed.stderr

    page.context.clear_cookies()
    page.goto(link)
    first, *rest = json.loads(page.locator("#items").text_content())
    assert {each["kind"] for each in (first, *rest)} >= {"choice", "type", "match"}
    page.locator("#drill h2").focus()
    answer(page, first, rightly=False)
    assert barriers(page) == []
    for item in (*rest[:3], first, *rest[3:]):
        page.keyboard.press("Enter")
        if item["kind"] in ("type", "match"):
            assert barriers(page, ["light"]) == []
        answer(page, item, rightly=True)
    page.keyboard.press("Enter")
    expect(page.locator("#score")).to_have_text(f"Right at the first try: {len(rest)} of {len(rest) + 1}")
    page.reload()
    expect(page.locator("#drill")).to_contain_text("You missed this one before.")
    page.locator("#drill h2").focus()
    answer(page, first, rightly=True)
    page.reload()
    expect(page.locator("#drill")).to_be_empty()

    page.goto(f"{server.url}/practice/lessons/?level=A1")
    expect(page.locator("#drill h2")).to_be_visible()
    assert barriers(page, ["light"]) == []
    assert page.context.cookies() == []
