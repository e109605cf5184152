import csv
import io
import re
from xml.etree import ElementTree

from playwright.sync_api import expect

from tests.collocations.queries.comparing.texts import TEXTS, does
from tests.support.corpus import conllu

OVERLAPS = """() => {
  const boxes = [...document.querySelectorAll(".chart text")].map((text) => text.getBoundingClientRect());
  const meet = (a, b) => a.left < b.right && b.left < a.right && a.top + 2 < b.bottom && b.top + 2 < a.bottom;
  return boxes.flatMap((a, at) => boxes.slice(at + 1).filter((b) => meet(a, b))).length;
}"""


def saved(page, button):
    with page.expect_download() as download:
        button.click()
    return download.value.suggested_filename, download.value.path().read_bytes()


def test_walking_through_every_view(server, page, tmp_path):
    (tmp_path / "texts.conllu").write_text(TEXTS, "utf-8")
    server.collex.run("add", "compared", tmp_path / "texts.conllu", "--language", "en", "--public")
    server.collex.run("build", "compared", "road", "--grammar", "classic", "--where", "genre=road")
    page.emulate_media(color_scheme="dark")

    def follow(name):
        page.get_by_role("link", name=name, exact=True).first.click()
        page.wait_for_load_state()

    page.goto(f"{server.url}/corpora/compared/sketch?word=buy")
    page.get_by_role("button", name="Settings").click()
    page.get_by_label("group by meaning").check()
    expect(page.locator(".column .group-start")).to_have_count(2)
    expect(page).to_have_url(re.compile("group=1"))
    page.locator(".headword-tools").get_by_text("Download").click()
    name, content = saved(page, page.get_by_role("link", name="These rows, as CSV"))
    assert name == "buy sketch.csv"
    assert "group" in content.decode().splitlines()[0].split(",")

    follow("Diagram")
    expect(page.locator(".chart .leaf")).to_have_count(8)
    assert page.evaluate(OVERLAPS) == 0
    page.locator(".chart .leaf", has_text="rice").click()
    expect(page.locator("#panel")).to_contain_text("buy rice")
    name, content = saved(page, page.get_by_role("button", name="Save as SVG"))
    picture = ElementTree.fromstring(content)
    assert name == "buy diagram.svg"
    assert picture[0].get("fill") == "#fff"
    (word,) = (text for text in picture.iterfind(".//{*}text") if text.text == "rice")
    assert word.get("fill") == "rgb(29, 35, 38)"  # dark ink, although the page is dark

    follow("Observed and expected")
    page.select_option("[name=measure]", "mi")
    expect(page.locator(".chart")).to_contain_text("cut-off: MI")
    assert page.evaluate(OVERLAPS) == 0
    assert saved(page, page.get_by_role("button", name="Save as PNG"))[1].startswith(b"\x89PNG")

    follow("Compare")
    page.select_option("[name=against]", "compared/road")
    expect(page.locator(".preferences")).to_contain_text("road")
    expect(page.locator(".difference tr", has_text="<b>&amp;")).to_have_count(1)

    follow("Word lists")
    page.select_option("[name=pos]", "NOUN")
    page.fill("[name=top]", "2")
    page.press("[name=top]", "Tab")
    words = page.locator(".listing tbody th")
    expect(words).to_have_text(["soup", "bread"])
    page.get_by_role("link", name="Next").click()
    expect(words).to_have_text(["rice", "car"])
    page.select_option("[name=against]", "compared/road")
    expect(page.locator("h1")).to_have_text("3 keywords")

    follow("Strongest pairs")
    page.select_option("[name=type]", "v-n")
    expect(page.locator("h1")).to_have_text("verb + object")
    page.select_option("[name=measure]", "frequency")
    page.uncheck("[name=spread]")
    expect(page.locator(".listing tbody tr").first).to_contain_text("stir")
    page.get_by_label("plot").check()
    expect(page.locator(".chart")).to_contain_text("stir soup")
    page.reload()
    expect(page.locator(".chart")).to_contain_text("cut-off: frequency")
    page.select_option("[name=type]", "v-prep-n")
    expect(page.locator(".chart")).to_contain_text("sit in car")
    page.select_option("[name=database]", "road")
    expect(page.locator("[name=type] option")).to_have_count(8)
    expect(page.locator("h1")).to_have_text("adjective + noun")

    page.goto(f"{server.url}/corpora/compared/sketch?word=car")
    follow("Thesaurus")
    page.locator(".thesaurus tr", has_text="soup").get_by_role("link", name="compare").click()
    expect(page.locator("h1")).to_have_text("car / soup")
    stir = page.locator(".difference tr.other-3")
    expect(stir).to_contain_text("stir")
    stir.get_by_role("link", name="20").click()
    expect(page.locator("#panel")).to_contain_text("stir soup")


def test_the_address_holds_what_is_on_screen(server, page, tmp_path, browser_errors):
    many = [sentence for number in range(30) for sentence in does(f"verb{number}", "soup")]
    (tmp_path / "texts.conllu").write_text(TEXTS + conllu(*many, text="many", genre="kitchen"), "utf-8")
    server.collex.run("add", "Menus #2", tmp_path / "texts.conllu", "--language", "en", "--public")
    server.collex.run("build", "Menus #2", "road", "--grammar", "classic", "--where", "genre=road")
    start = f"{server.url}/corpora/Menus%20%232"

    def follow(name):
        page.get_by_role("link", name=name, exact=True).first.click()

    page.goto(f"{start}/difference?word=soup&min_freq=1")
    page.locator("[name=other]").press_sequentially("ca")
    page.get_by_role("option", name="car noun").click()
    rows = page.locator(".column[data-type=v-n] tbody tr")
    expect(rows).to_have_count(14)
    follow("more")
    expect(rows).to_have_count(40)
    page.reload()
    expect(rows).to_have_count(40)
    page.get_by_text("Download").click()
    name, content = saved(page, page.get_by_role("link", name="As CSV"))
    table = list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))
    assert name == "soup and car.csv"
    assert [row["word"] for row in table] == page.locator(".column td:first-child a").all_inner_texts()
    assert [(row["cofreq (soup)"], row["cofreq (car)"]) for row in table if row["word"] == "buy"] == [
        ("6", "4")
    ]
    page.go_back()
    expect(rows).to_have_count(14)

    # A typed number and the click that ends it both count, and a wrong one keeps the form.
    page.fill("[name=min_freq]", "6")
    rows.get_by_role("link", name="20").click(delay=200)
    expect(rows).to_have_count(2)
    expect(page.locator("#panel")).to_contain_text("stir soup")
    expect(page.locator("#panel")).to_be_visible()
    page.fill("[name=min_freq]", "1 x")
    page.press("[name=min_freq]", "Enter")
    expect(page.locator("#result")).to_have_text("“cofreq ≥” must be a whole number, not “1 x”.")
    page.reload()
    expect(page.locator("[name=min_freq]")).to_have_value("1 x")
    expect(page.locator("[name=other]")).to_have_value("car")
    browser_errors[:] = [error for error in browser_errors if "400 (Bad Request)" not in error]

    page.goto(f"{start}/thesaurus?word=bus")
    for view in ("Diagram", "Observed and expected"):
        follow(view)
        expect(page).to_have_title(re.compile(f"bus · {view}"))
        page.select_option("[name=measure]", "mi")
        expect(page).to_have_url(re.compile("%232/.*measure=mi"))
        expect(page.locator(".chart")).to_contain_text("drive")

    follow("Word lists")
    page.select_option("[name=database]", "road")
    page.get_by_label("form", exact=True).check()
    expect(page.locator("h1")).to_have_text("11 forms")
    for kind in ("Strongest pairs", "Words"):
        follow(kind)
        expect(page.get_by_role("link", name=kind, exact=True)).to_have_attribute("aria-current", "true")
        expect(page.locator("[name=database]")).to_have_value("road")
        expect(page.get_by_label("form", exact=True)).to_be_checked()
        page.locator(".listing [data-panel]").first.click()
        expect(page.locator("#panel mark").first).to_be_visible()

    # The chosen texts go along to the other tabs, and name the sides of a difference.
    page.goto(f"{start}/words")
    page.get_by_role("button", name="all texts").click()
    page.locator(".slicing label", has_text="kitchen").click()
    page.get_by_role("button", name="Apply").click()
    for tab in ("Concordance", "Word sketch"):
        follow(tab)
        expect(page).to_have_url(re.compile(r"\?where=genre%3Dkitchen$"))
    page.goto(f"{start}/difference?word=buy&where=genre%3Dkitchen&against_where=genre%3Droad")
    expect(page.locator(".column").first.locator("th bdi")).to_have_text(["kitchen", "road"])
