"""Searching a rule in Chromium: typed, from a tree, and from the editor."""

from playwright.sync_api import expect

from tests.collocations.editor.texts import TEXTS

expect.set_options(timeout=30_000)


def test_a_rule_is_typed_or_clicked_or_comes_from_the_editor(server, page, tmp_path):
    (file := tmp_path / "texts.conllu").write_text(TEXTS)
    server.collex.run("add", "ruled", file, "--language", "en", "--public")
    assert '"hits":5' in server.collex.run(
        "concordance", "ruled", "@noun amod> ADJ", "--search", "--json"
    ).stdout.replace(" ", "")
    page.goto(f"{server.url}/corpora/ruled/concordance?order=corpus")
    page.fill("[name=q]", "NOUN <obl VERB")
    page.press("[name=q]", "Enter")
    expect(page.locator(".line").first.locator("mark")).to_have_text(["arrived", "decision"])

    # One word by mouse and one by keyboard.
    page.locator(".line a[data-sentence]").first.click()
    expect(page.locator(".tree .label.on-path")).to_have_text(["obl"])
    page.locator(".tree .token", has_text="They:").click()
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Search any pronoun + arrive").press("Enter")
    expect(page.locator("[name=q]")).to_have_value("PRON <nsubj VERB[lemma=arrive]")
    expect(page.locator(".line").first.locator("mark")).to_have_text(["They", "arrived"])
    page.go_back()
    expect(page.locator("[name=q]")).to_have_value("NOUN <obl VERB")

    page.goto(f"{server.url}/corpora/ruled/databases/default/edit")
    page.click("#type-0")
    expect(page.locator("#preview .total")).to_have_text("5 matches")
    with page.expect_popup() as popup:
        page.click("text=All hits in the concordance")
    expect(popup.value.locator("main")).to_contain_text("5 hits")
