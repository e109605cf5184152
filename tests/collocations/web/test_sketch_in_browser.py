import csv
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.collocations.queries.sketch.test_sketch import TEXTS
from tests.support.corpus import conllu


def test_looking_up_a_word_and_changing_the_options(server, page, tmp_path):
    (tmp_path / "texts.conllu").write_text(TEXTS, "utf-8")
    server.collex.run("add", "browsed", tmp_path / "texts.conllu", "--language", "en", "--public")
    page.goto(f"{server.url}/corpora/browsed/sketch")
    page.keyboard.type("dec")
    expect(page.get_by_role("listbox").get_by_role("option")).to_contain_text(["decision"])
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    verbs = page.locator(".column[data-type=v-n] tbody tr")
    expect(verbs).to_have_count(3)

    expect(page.locator("[name=measure]")).to_be_hidden()
    page.get_by_role("button", name="Settings").click()
    page.select_option("[name=measure]", "frequency")
    expect(verbs.locator(".score")).to_have_text(["4", "1", "1"])
    page.fill("[name=min_freq]", "2")
    page.press("[name=min_freq]", "Tab")
    expect(verbs).to_have_count(1)
    expect(page).to_have_url(
        f"{server.url}/corpora/browsed/sketch?word=decision&pos=NOUN&measure=frequency&min_freq=2"
    )

    page.reload()
    expect(page.locator("[name=measure]")).to_have_value("frequency")
    page.get_by_role("button", name="typical").click()
    expect(verbs.locator(".score")).to_have_text(["13.7"])
    verbs.locator(".score").click()
    expect(page.locator("#panel")).to_contain_text("make ranks 1 of 3")
    page.keyboard.press("Escape")
    expect(page.locator("#panel")).to_be_hidden()

    verbs.locator("a.onward").click()
    expect(page.locator("h1")).to_have_text("make")
    expect(page.locator("[name=min_freq]")).to_have_value("2")
    page.go_back()
    expect(page.locator("h1")).to_have_text("decision")

    page.fill("[name=word]", "decisoin")
    page.press("[name=word]", "Enter")
    page.locator("#result").get_by_role("link", name="decision").click()
    expect(page.locator("h1")).to_have_text("decision")


def _many():
    """Sixty adjectives, four more types, of which one is weak, and fourteen prepositions."""
    for number in range(60):
        yield from [f"adj{number}/ADJ/2/amod rain/NOUN/0/root"] * (4 + number % 7)
        yield f"adj{number}/ADJ/2/amod snow/NOUN/0/root"
    for number in range(20):
        yield from [f"verb{number}/VERB/0/root rain/NOUN/1/obj"] * 4
        yield from [f"rain/NOUN/2/nsubj verb{number}/VERB/0/root"] * 4
        yield from [f"noun{number}/NOUN/2/compound rain/NOUN/0/root"] * 4
    for number in range(14):
        yield from [f"walk/VERB/0/root prep{number}/ADP/3/case rain/NOUN/1/obl"] * (20 - number)
    yield "rain/NOUN/0/root and/CCONJ/3/cc wind/NOUN/1/conj"


@pytest.fixture(scope="module")
def rain(server, tmp_path_factory):
    path = tmp_path_factory.mktemp("rain") / "rain.conllu"
    path.write_text(conllu(*_many()), "utf-8")
    for name in ("News #2", "Whose English?"):
        server.collex.run("add", name, path, "--language", "en", "--public")
    return f"{server.url}/corpora/News%20%232/sketch?word=rain&min_freq=1"


def on_screen(page):
    return page.locator(".column .collocate").evaluate_all(
        "all => all.map((a) => [a.closest('.column').querySelector('h2').textContent, a.textContent])"
    )


def test_a_link_and_a_download_hold_what_is_on_the_screen(server, page, rain):
    for name in ("Whose%20English%3F", "News%20%232"):
        page.goto(f"{server.url}/corpora/{name}/sketch")
        page.fill("[name=word]", "rain")
        page.press("[name=word]", "Enter")
        expect(page.locator("h1")).to_have_text("rain")

    page.goto(rain)
    columns, summary = page.locator(".column"), page.get_by_role("region", name="With prepositions")
    expect(columns).to_have_count(4)
    expect(summary.locator("li:not(.rare)").first).to_have_text("prep0 walk 20")
    summary.get_by_role("link", name="prep13").press("Enter")
    expect(page.get_by_label("Fold verb + prep13 rain away")).to_be_focused()
    page.get_by_role("link", name="rain and/or").click()
    expect(columns).to_have_count(6)
    page.locator("[data-type=adj-n] .more").click()
    expect(page.locator("[data-type=adj-n] tbody tr")).to_have_count(50)
    shown = on_screen(page)
    assert len(shown) == 50 + 3 * 20 + 2

    page.get_by_text("Download", exact=True).click()
    with page.expect_download() as file:
        page.get_by_role("link", name="These rows, as CSV").click()
    table = csv.DictReader(Path(file.value.path()).read_text("utf-8-sig").splitlines())
    assert [[row["column"], row["collocate"]] for row in table] == shown
    page.goto(page.url)
    assert on_screen(page) == shown

    page.get_by_label("Fold verb + prep13 rain away").click()
    expect(columns).to_have_count(5)
    summary.get_by_role("link", name="as columns").click()
    expect(columns).to_have_count(15)
    page.fill("[name=word]", "snow")
    page.press("[name=word]", "Enter")
    expect(page.locator(".column tbody tr")).to_have_count(20)


def test_thresholds_scores_and_mistakes(page, rain, browser_errors):
    page.goto(f"{rain}&top=abc")
    expect(page.locator("#result")).to_contain_text("“show” must be a whole number, not “abc”.")
    expect(page.locator("[name=word]")).to_have_value("rain")
    page.fill("[name=top]", "")
    page.press("[name=top]", "Enter")
    expect(page.locator("h1")).to_have_text("rain")
    page.fill("[name=min_freq]", "1 x")
    page.press("[name=min_freq]", "Enter")
    expect(page.locator("#result")).to_contain_text("“cofreq ≥” must be a whole number, not “1 x”.")
    expect(page.locator("[name=min_freq]")).to_have_value("1 x")
    browser_errors[:] = [each for each in browser_errors if "status of 400" not in each]

    page.goto(f"{rain}&measure=t-score-spread")
    page.get_by_role("button", name="Settings").click()
    page.fill("[name=min_freq]", "5")
    page.locator(".score").first.click()
    table = page.locator("#panel .contingency:visible")
    expect(page.locator(".departures .chip")).to_contain_text(["t-score-spread", "cofreq ≥ 5"])
    expect(page.locator("#panel h3").first).to_have_text("Contingency table, by spread")
    # All ten hits stand in one passage.
    expect(table.locator("tbody td").first).to_have_text(re.compile(r"^1expected"))
    page.get_by_role("link", name="cofreq ≥ 5").click()
    expect(page.locator(".departures .chip")).to_have_count(1)

    query = "&measure=log-dice&type=adj-n"
    api = rain.replace("/corpora", "/api/v1/corpora") + query
    exact = [item["score"] for item in page.request.get(f"{api}&top=60").json()["columns"][0]["items"]]
    rounded = next(f"{score:.1f}" for score in exact if round(score, 1) > score)
    page.goto(f"{rain}{query}&top=60&min_score={rounded}")
    expect(page.locator(".score").last).to_have_text(rounded)
    passing = page.request.get(f"{api}&min_score={rounded}").json()["columns"]
    assert sum(column["candidates"] for column in passing) < page.locator(".score").count()


def test_a_lexicographer_sees_eighteen_rows_and_the_verdicts_after_going_back(server, page, rain):
    server.sign_in_page(page)
    page.set_viewport_size({"width": 1366, "height": 768})
    page.goto(rain)
    rows = page.locator("[data-type=adj-n] tbody tr")
    expect(rows.first.locator(".wording a")).to_be_visible()
    expect(rows.nth(17)).to_be_in_viewport(ratio=1)

    word = rows.first.locator(".collocate").inner_text()
    rows.first.get_by_role("button", name="Accept").click()
    expect(page.locator(".saving")).to_have_text(f"Saved: {word}")
    page.locator(".decide-bar [data-shortcut=e]").click()
    page.wait_for_url("**/entries/entry?*")
    page.go_back()
    expect(rows.first.locator("decide-buttons")).to_have_attribute("data-verdict", "accept")
