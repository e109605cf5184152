"""The lab with the real program, a real worker and a browser."""

import json

import pytest
from playwright.sync_api import expect

from tests.collocations.evaluation.texts import LIKED, NOUNS, PREFERENCES, PREFERENCES_GOLD


@pytest.fixture(scope="module")
def gold(server):
    (texts := server.collex.folder / "preferences.conllu").write_text(PREFERENCES)
    (gold := server.collex.folder / "preferences.csv").write_text(PREFERENCES_GOLD + "zzz,keen,adj-n,base\n")
    server.collex.run("add", "preferences", texts, "--language", "en")
    return gold


def test_the_command(server, gold):
    done = server.collex.run("evaluate", "preferences", gold, "--json")
    figures = json.loads(done.stdout)
    assert figures["candidate_recall"] == figures["recall_at_10"] == pytest.approx(9000 / 91)
    assert 0 < figures["recall_at_n"] < 60
    assert "unknown word: 1" in done.stderr


def test_from_a_gold_list_to_a_learned_view(server, gold, page, browser_errors):
    expect.set_options(timeout=60_000)
    server.sign_in_page(page)
    page.goto(f"{server.url}/corpora/preferences/sketch")
    page.get_by_role("link", name="Lab").click()
    short = gold.with_name("short.csv")
    short.write_text("".join(gold.read_text().splitlines(keepends=True)[:7]))

    def compare(file, cofreq=""):
        if file:
            page.set_input_files("[name=file]", file)
            page.get_by_role("button", name="Upload").click()
            expect(page.locator(".notice").first).to_contain_text(file.name)
            page.check("[name=measures][value=learned]")
        page.fill("[name=min_freq]", cofreq)
        page.get_by_role("button", name="Compare", exact=True).click()

    compare(short, "1 x")
    expect(page.locator("#compare .notice")).to_have_text("“cofreq ≥” must be a whole number, not “x”.")
    expect(page.locator("[name=min_freq]")).to_have_value("1 x")
    compare(None)
    expect(page.locator(".left-out")).to_contain_text("Left out: learned. Learning takes 10 lists")
    expect(page.locator("#settings tbody tr")).to_have_count(12)
    page.get_by_role("link", name="Lab", exact=True).click()
    compare(gold)

    expect(page.locator(".winner")).to_contain_text("learned leads")
    expect(page.locator("#verdict")).to_contain_text("is significant")
    curves = page.locator(".curves").first
    curves.locator("svg").hover(position={"x": 150, "y": 80})
    expect(curves.locator(".readout")).to_contain_text("learned")
    curves.get_by_role("switch").first.press("Space")
    expect(curves.locator("polyline").first).to_be_hidden()
    lines = curves.locator("polyline").count()
    page.locator("[name=plot]:not(:checked)").first.check()
    expect(curves.locator("polyline")).to_have_count(lines + 1)
    assert "plot=" in page.url

    page.get_by_role("link", name="zzz").click()
    expect(page.locator("#panel")).to_contain_text("is no lemma in these texts")
    page.get_by_role("button", name="Make this the team's view").click()
    expect(page.locator(".notice").first).to_contain_text("now open with: learned, for lemmas")
    assert "plot=" in page.url
    page.get_by_role("link", name="Lab", exact=True).click()
    expect(page.locator("#rankers .badge")).to_have_text("offered")

    page.goto(f"{server.url}/corpora/preferences/views")
    expect(page.locator("tbody")).to_contain_text("cofreq to suit the word")
    page.get_by_role("link", name="Edit").click()
    page.locator("[data-tag=NOUN] [name=shown][value$='v-n']").uncheck()
    page.fill("[name=top]", "abc")
    page.select_option("[name=measure]", "mi")
    page.check("[name=spread]")
    page.get_by_role("button", name="Save view").click()
    expect(page.locator("#options .notice")).to_contain_text("“show” must be a whole number")
    expect(page.locator("[name=spread]")).to_be_checked()
    page.select_option("[name=measure]", "learned")
    page.fill("[name=top]", "15")
    page.get_by_role("button", name="Save view").click()
    expect(page.locator("tbody td")).to_contain_text(["learned", "15", "noun: 1"])
    page.goto(f"{server.url}/corpora/preferences/sketch?word={NOUNS[0]}")
    expect(page.locator("[name=measure]")).to_have_value("learned")
    assert page.locator("[data-type=adj-n] tbody td a").first.inner_text() in LIKED
    page.get_by_role("button", name="frequent").click()
    expect(page.locator("[data-type=adj-n] tbody td a").first).to_have_text("blue")
    assert len(browser_errors) == 2 and all("400" in each for each in browser_errors)
    browser_errors.clear()
