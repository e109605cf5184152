"""A reader with a phone or a keyboard: online, and in the static site."""

import zipfile

import orjson
import pytest
from playwright.sync_api import expect

from collocations.learners.publishing.finding import MOST_FOUND, same_letters
from tests.collocations.entries.texts import MAKE, TEXTS
from tests.collocations.learners.publishing.words import GUESSED, SURE, WORDS
from tests.support.accessibility import barriers
from tests.support.server import wait_for


@pytest.fixture(scope="module")
def owner(server):
    owner, api = server.sign_in(), "/api/v1/corpora/primer"
    owner.post(
        "/api/v1/corpora", json={"name": "primer", "language": "en", "public": True}
    ).raise_for_status()
    owner.post(f"{api}/files", files={"files": ("texts.conllu", TEXTS)}).raise_for_status()
    wait_for(lambda: owner.get(api).json()["state"] == "ready")
    for path, body in [
        ("headwords", {"text": "decision"}),
        ("judgements", MAKE | {"verdict": "accept"}),
        ("examples", MAKE | {"text": "The court made a hard decision."}),
        ("headwords/finished", {"word": "decision"}),
    ]:
        owner.post(f"{api}/{path}", json=body).raise_for_status()
    return owner


def search(page, typed):
    page.get_by_role("searchbox").fill(typed)
    page.keyboard.press("Enter")


def test_a_dictionary_is_published_and_read_online_and_from_a_folder(page, server, owner, tmp_path):
    server.sign_in_page(page)
    page.goto(f"{server.url}/corpora/primer/entries/publishing")
    page.get_by_label("Title").fill("Primer")
    page.keyboard.press("Enter")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download edition 1").click()
    zipfile.ZipFile(download.value.path()).extractall(tmp_path)
    page.get_by_role("link", name="/dictionaries/primer/").click()
    expect(page).to_have_title("Primer")
    assert barriers(page) == []

    for key in ("Tab", "Tab", "Tab", *"desicion"):
        page.keyboard.press(key)
    expect(page.locator("#suggestions")).to_have_text("decision")
    page.keyboard.press("Enter")
    expect(page.locator(".notice")).to_contain_text("The nearest word is “decision”")
    assert barriers(page) == []
    online = page.locator("article").inner_text()
    page.get_by_role("link", name="More examples").click()
    expect(page.locator("#examples li").first).to_contain_text("decision")
    assert barriers(page) == []

    page.context.set_offline(True)
    page.goto((tmp_path / "index.html").as_uri())
    search(page, "made")
    expect(page.locator("h1")).to_have_text("make")
    assert barriers(page, ["light"]) == []
    search(page, "desicion")
    expect(page.locator("#suggestions a")).to_be_focused()
    page.keyboard.press("Enter")
    assert page.locator("article").inner_text() == online

    # The script finds what the server finds.
    listed = {"words": list(map(list, WORDS)), "letters": same_letters("fr"), "most": MOST_FOUND, "files": []}
    (tmp_path / "words.js").write_bytes(b"window.dictionaryWords = " + orjson.dumps(listed))
    page.goto((tmp_path / "index.html").as_uri())
    for typed, words in (SURE | GUESSED).items():
        page.get_by_role("searchbox").fill(typed)
        if words:
            expect(page.locator("#suggestions a").first).to_have_text(words[0])
        suggested = page.locator("#suggestions a").all_inner_texts()
        assert suggested[: len(words) if typed in SURE else None] == words
