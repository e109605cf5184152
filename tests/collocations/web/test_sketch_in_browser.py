from playwright.sync_api import expect

from tests.collocations.queries.sketch.test_sketch import TEXTS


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

    page.uncheck("[name=spread]")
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

    verbs.locator("a[href^='?word=make']").click()
    expect(page.locator("h1")).to_have_text("make")
    expect(page.locator("[name=min_freq]")).to_have_value("2")
    page.go_back()
    expect(page.locator("h1")).to_have_text("decision")

    page.fill("[name=word]", "decisoin")
    page.press("[name=word]", "Enter")
    page.locator("#result").get_by_role("link", name="decision").click()
    expect(page.locator("h1")).to_have_text("decision")
