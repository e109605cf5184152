"""The editor in Chromium, with a real server and worker."""

import csv
import re

import pytest
from playwright.sync_api import expect

from tests.collocations.editor.texts import TEXTS

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def databases(server, tmp_path_factory):
    file = tmp_path_factory.mktemp("editor") / "texts.conllu"
    file.write_text(TEXTS)
    server.collex.run("add", "edited", file, "--language", "en")
    return f"{server.url}/corpora/edited/databases"


def downloaded(page, part):
    page.click(f"{part} >> text=Download")
    with page.expect_download() as download:
        page.click(f"{part} >> text=As CSV")
    return download.value.path().read_text("utf-8-sig").splitlines()


def test_from_classic_to_a_sketch_of_ones_own(server, page, databases):
    server.sign_in_page(page)
    page.goto(databases)
    page.select_option("#preset", "classic")
    page.click("text=Start from the preset")
    page.fill("#name", "house style")
    total = page.locator("#preview .total")

    # By the menus, "noun amod> any word" becomes "verb obj> noun".
    page.click("#rule-0-0")
    expect(total).to_have_text("5 matches")
    page.select_option("#relation-0", "obj")
    expect(page.locator(".relation-note")).to_contain_text("occurs 3 times")
    expect(total).to_have_text("No matches")
    page.click("#menu-base_tags")
    page.get_by_role("group", name="Base").get_by_label("verb", exact=True).check()
    expect(total).to_have_text("3 matches")
    expect(page.locator("#preview .examples mark")).to_have_text(["made", "decision"])
    page.click("#headings-0")
    page.fill("#type-collocate_label", "what is done to a ~")

    # One word by mouse and one by keyboard, through a preposition.
    page.click("text=Rule from a sentence")
    page.fill("[name=words]", "arrive")
    page.press("[name=words]", "Enter")
    expect(page.locator("#tree")).to_contain_text("arrived")
    page.click("#tree [data-position='4']")
    for key in ("ArrowLeft", "ArrowLeft", "ArrowLeft", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#preview tbody td")).to_have_text(["decision", "arrive", "at", "2"])
    assert downloaded(page, "#preview") == ["base,collocate,preposition,cofreq", "decision,arrive,at,2"]
    page.click("#proposals .add")
    expect(page.locator("#rule-8-0")).to_have_text("NOUN|PROPN[has case> {ADP}] <obl VERB")

    page.click(".sections >> text=Not covered yet")
    gaps = [row["rule"] for row in csv.DictReader(downloaded(page, "#gap-list"))]
    assert gaps == page.locator(".gap code.step").all_inner_texts() != []

    page.click(".sections >> text=Texts")
    page.select_option("#add-condition", "year")
    page.get_by_label("to", exact=True).fill("1999")
    page.keyboard.press("Enter")
    expect(page.locator("#selection")).to_contain_text("2 of 3 texts")

    page.click("#save")
    row = page.locator(".database[data-name='house style']")
    expect(row.locator(".state")).to_have_text("ready")
    expect(row).to_contain_text("year: ..1999")
    row.get_by_role("link", name="Word sketch").click()
    page.fill("[name=word]", "decision")
    page.press("[name=word]", "Enter")
    expect(page.locator("#result")).to_contain_text("what is done to a decision")
    expect(page.locator("#result")).to_contain_text("arrive")
    expect(page.locator("#result")).not_to_contain_text("hard")


def test_work_survives_mistakes_a_reload_and_another_editor(server, page, databases, browser_errors):
    server.sign_in_page(page)
    other, api = server.sign_in(), "/api/v1/corpora/edited/databases"
    theirs = other.post(api, json={"name": "shared", "preset": "classic"}).json()
    page.goto(f"{databases}/shared/edit")

    page.get_by_label("Remove type v-v").click()
    page.click("#undo")
    page.get_by_label("Move type v-v up").click()
    page.click("#rule-1-0")
    page.get_by_role("button", name="Text", exact=True).click()
    page.get_by_label("Rule", exact=True).fill("NOUN <obj VREB")
    page.click("#save")
    expect(page.locator(".rule.open .mistakes mark")).to_have_text("VREB")
    page.get_by_label("Rule", exact=True).fill("NOUN <obj VERB[lemma=make]")

    questions = []
    page.on("dialog", lambda dialog: (questions.append(dialog.type), dialog.accept()))
    theirs["draft"]["types"][0]["label"] = "theirs"
    other.put(f"{api}/shared", json=theirs["draft"] | {"revision": theirs["database"]["revision"]})
    page.reload()
    assert questions == ["beforeunload"]

    # An edit before restoring loses neither draft.
    page.get_by_label("Remove type n-n").click()
    page.reload()
    offers = page.get_by_role("button", name="Restore them")
    expect(offers).to_have_count(2)
    offers.first.click()
    expect(page.get_by_label("Remove type n-n")).to_have_count(0)
    offers.click()
    expect(page.get_by_label("Remove type n-n")).to_have_count(1)
    page.click("text=Discard them")
    page.click("#save")
    expect(page.locator("#notices")).to_contain_text("Somebody has changed the type adj-n")
    assert other.get(f"{api}/shared").json()["draft"]["types"][0]["label"] == "theirs"
    browser_errors[:] = [error for error in browser_errors if "409" not in error]

    page.click("text=Replace theirs with mine")
    page.wait_for_url(databases)
    types = other.get(f"{api}/shared").json()["draft"]["types"]
    assert types[1]["rules"][0] == "NOUN <obj VERB[lemma=make]"
    assert [kind["key"] for kind in types[-2:]] == ["v-v", "adv-adv"]

    row = page.locator(".database[data-name=shared]")
    expect(row.locator(".state")).to_have_text("ready")
    row.get_by_text("More").click()
    row.get_by_role("button", name="Delete").click()
    expect(row).to_have_count(0)


def test_types_made_by_menus_share_no_decisions(server, page, databases):
    server.sign_in_page(page)
    client, api = server.sign_in(), "/api/v1/corpora/edited"

    def made_type(database):
        page.goto(f"{databases}/new")
        page.fill("#name", database)
        page.click("#add-type")
        page.fill("#type-label", "Épithète + noun")
        page.click("#save")
        expect(page.locator(f".database[data-name={database}] .state")).to_have_text("ready")
        (key,) = client.get(f"{api}/databases/{database}").json()["database"]["types"]
        return key

    first = made_type("one")
    row = {"word": "decision", "type": first, "collocate": "hard", "database": "one", "verdict": "accept"}
    assert client.post(f"{api}/judgements", json=row).status_code == 200
    second = made_type("two")

    page.goto(f"{databases}/one/edit")
    page.click("#headings-0")
    page.fill("#type-key", "renamed")
    page.click("#save")
    expect(page.locator("#notices")).to_contain_text(f"judged 1 collocation under the key “{first}”")
    assert client.get(f"{api}/databases/one").json()["database"]["types"] == [first]
    page.click("text=Save anyway")
    page.wait_for_url(databases)
    assert client.get(f"{api}/databases/one").json()["database"]["types"] == ["renamed"]

    client.delete(f"{api}/databases/one")  # Its decisions stay, and so its key stays taken.
    assert [first, second, made_type("three")] == ["épithète-noun", "épithète-noun-2", "épithète-noun-3"]


CUT_OFF_MENUS = """menus => menus.filter((menu) => {
  const copy = menu.cloneNode();
  copy.append(menu.selectedOptions[0].cloneNode(true));
  copy.style.cssText = "position: absolute; width: auto; max-width: none";
  menu.after(copy);
  const needed = copy.offsetWidth;
  copy.remove();
  return needed > menu.offsetWidth;
}).map((menu) => menu.id)"""


def test_the_screen_the_exported_file_and_going_back_agree(server, page, databases, tmp_path):
    server.sign_in_page(page)
    client, api = server.sign_in(), "/api/v1/corpora/edited/databases"
    page.set_viewport_size({"width": 1280, "height": 720})
    page.goto(f"{databases}/new")
    page.fill("#name", "Whose? #2")
    page.click("#add-type")
    page.fill("#type-label", "mine")
    page.click("text=or another relation")
    page.select_option("#relation-1", "obl")
    page.select_option("#direction", "dependent")
    assert page.locator(".menus select").evaluate_all(CUT_OFF_MENUS) == []
    glosses = [page.locator(f"#relation-{at} :checked").inner_text() for at in (0, 1)]
    described = ", or ".join(re.search("– (.*) \\(", text)[1] for text in glosses)
    expect(page.locator("#rule-0-0 small")).to_have_text(described)

    page.click(".sections >> text=Texts")
    page.select_option("#add-condition", "genre")
    page.get_by_label("law").check()
    page.check("#skip-repeats")
    with page.expect_download() as download:
        page.click("#export")
    download.value.save_as(file := tmp_path / "mine.toml")
    server.collex.run("build", "edited", "from file", "--grammar", file)
    built = client.get(f"{api}/from file").json()["draft"]
    assert (built["where"], built["skip_repeats"]) == ({"genre": ["law"]}, True)
    assert [(kind["key"], kind["rules"]) for kind in built["types"]] == [("mine", ["NOUN <amod|obl ADJ"])]

    # Back, after the first save and after later ones.
    for label in ("second", "third"):
        page.click("#save")
        page.wait_for_url(databases)
        page.go_back()
        expect(page.locator("#save")).to_have_text("Save and rebuild")
        expect(page.locator("#state")).to_be_empty()
        page.click(".sections >> text=Types")
        expect(page.locator("#type-0 b")).to_have_text({"second": "mine", "third": "second"}[label])
        page.click("#headings-0")
        page.fill("#type-label", label)
    page.click("#save")
    page.wait_for_url(databases)
    saved = client.get(f"{api}/Whose%3F %232").json()["draft"]
    assert (saved["types"][0]["label"], saved["where"]) == ("third", {"genre": ["law"]})
