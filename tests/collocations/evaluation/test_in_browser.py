"""The lab with the real program, a real worker and a browser."""

import json

import pytest
from playwright.sync_api import expect

from tests.collocations.evaluation.texts import LIKED, NOUNS, TASTE, TASTE_GOLD


@pytest.fixture(scope="module")
def gold(server):
    (texts := server.collex.folder / "taste.conllu").write_text(TASTE)
    (gold := server.collex.folder / "taste.csv").write_text(TASTE_GOLD + "zzz,keen,adj-n,base\n")
    server.collex.run("add", "taste", texts, "--language", "en")
    return gold


def test_the_command(server, gold):
    done = server.collex.run("evaluate", "taste", gold, "--json")
    figures = json.loads(done.stdout)
    assert figures["candidate_recall"] == figures["recall_at_10"] == pytest.approx(9000 / 91)
    assert 0 < figures["recall_at_n"] < 60
    assert "unknown word: 1" in done.stderr


def test_from_a_gold_list_to_a_learned_view(server, gold, page):
    expect.set_options(timeout=60_000)
    server.sign_in_page(page)
    page.goto(f"{server.url}/corpora/taste/sketch")
    page.get_by_role("link", name="Lab").click()
    page.set_input_files("[name=file]", gold)
    page.get_by_role("button", name="Upload").click()
    page.get_by_role("button", name="Train now").click()
    expect(page.locator("#rankers .badge")).to_have_text("offered")
    page.check("[name=measures][value=learned]")
    page.get_by_role("button", name="Compare", exact=True).click()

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
    expect(page.locator(".notice").first).to_contain_text("now open with: learned")
    page.goto(f"{server.url}/corpora/taste/sketch?word={NOUNS[0]}")
    expect(page.locator("[name=measure]")).to_have_value("learned")
    assert page.locator("[data-type=adj-n] tbody td a").first.inner_text() in LIKED
    page.get_by_role("button", name="frequent").click()
    expect(page.locator("[data-type=adj-n] tbody td a").first).to_have_text("blue")
