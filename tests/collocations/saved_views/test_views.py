import csv
import re
from html import unescape
from urllib.parse import parse_qs

import pytest

from collocations.databases.definitions import delete_database, preset_for, save_database
from collocations.queries.options import SketchOptions, SketchPageOptions
from collocations.saved_views.reading import saved_views, team_view
from collocations.saved_views.saving import make_team_view, save_view
from corpora.base.errors import UserError
from tests.support.corpus import run_jobs
from tests.support.pages import found, get_with_context

pytestmark = pytest.mark.usefixtures("unprepared")

LAYOUT = {"NOUN": [("adj-n", "base")]}


def save(corpus, name="House", layout=LAYOUT, default=True, **settings):
    return save_view(corpus, name, SketchOptions(word="", **settings), layout, default=default)


def sketch(client, corpus, query):
    response = get_with_context(client, f"/corpora/{corpus.name}/sketch?{query}")
    assert response.status_code == 200
    return response


def rows(response):
    return [(each.type, [item.word for item in each.items]) for each in response.context["result"].columns]


def query_of(response, xpath):
    return found(response, f"{xpath}/@href")[0].partition("?")[2]


def database(corpus, name, preset="default", replacing=None):
    saved = save_database(corpus, name, preset_for(corpus, preset), replacing=replacing)
    run_jobs()
    return saved


def test_the_default_view_shapes_the_page_and_its_download_but_not_the_api(corpus, as_owner):
    save(corpus, measure="mi", min_freq=2)
    assert rows(sketch(as_owner, corpus, "word=rain")) == [("adj-n", ["heavy"])]
    download = as_owner.get(f"/corpora/{corpus.name}/sketch/download?word=rain").getvalue().decode()
    assert len(download.splitlines()) == 2

    api = f"/api/v1/corpora/{corpus.name}/sketch?word=rain"
    plain, viewed = as_owner.get(api).json(), as_owner.get(f"{api}&view=team&min_freq=1").json()
    assert plain["measure"] != "mi"
    assert len(plain["columns"]) > 1
    assert (viewed["measure"], [column["candidates"] for column in viewed["columns"]]) == ("mi", [2])


def test_columns_come_in_the_views_order_for_its_part_of_speech_only(corpus, as_owner):
    usual = {word: rows(sketch(as_owner, corpus, f"word={word}")) for word in ("rain", "expect")}
    save(corpus, layout={"NOUN": [(key, "base") for key, _ in reversed(usual["rain"])]})
    assert rows(sketch(as_owner, corpus, "word=rain")) == usual["rain"][::-1] != usual["rain"]
    assert rows(sketch(as_owner, corpus, "word=expect")) == usual["expect"]
    assert rows(sketch(as_owner, corpus, "word=rain&columns=all")) == usual["rain"]
    assert rows(sketch(as_owner, corpus, "word=rain&view=none")) == usual["rain"]


def test_a_form_that_returns_to_collexs_defaults_gets_an_address_that_says_so(corpus, as_owner):
    save(corpus, measure="mi", min_freq=2, hide_names=True, top=5)
    sent = sketch(as_owner, corpus, "word=rain&measure=&min_freq=&hide_names=&top=5")
    query = sent["HX-Push-Url"].partition("?")[2]
    assert parse_qs(query, keep_blank_values=True).keys() == {"word", "measure", "min_freq", "hide_names"}
    shared = sketch(as_owner, corpus, query)
    assert shared.context["options"] == sent.context["options"] == SketchPageOptions(word="rain", top=5)

    back = query_of(shared, "//a[@class='chip departed']")
    returned = sketch(as_owner, corpus, back)
    assert returned.context["options"].measure == "mi"
    assert "departed" not in returned.text


def test_links_to_other_pages_carry_the_views_settings(corpus, as_owner):
    database(corpus, "second")
    save(corpus, database="second", measure="mi")
    page = sketch(as_owner, corpus, "word=rain")
    for link in ("//a[.='Compare']", "//a[@class='collocate']"):
        assert parse_qs(query_of(page, link)).items() >= {"database": ["second"], "measure": ["mi"]}.items()
    assert query_of(page, "//a[@class='onward']") == "word=heavy&pos=ADJ"


def test_a_view_follows_its_database_and_outlives_it(corpus, as_owner):
    second = database(corpus, "second")
    save(corpus, database="second", top=7)
    database(corpus, "renamed", "any-dependency", replacing=second)
    page = sketch(as_owner, corpus, "word=rain")
    assert page.context["options"].database == "renamed"
    assert rows(page), "A grammar without the view's types shows its own columns."
    delete_database(second)
    assert team_view(corpus).options == SketchOptions(word="", top=7)


def test_making_settings_the_teams_keeps_the_rest_of_its_view(corpus):
    assert make_team_view(corpus, {"top": 9}).is_default
    save(corpus, top=7)
    view = make_team_view(corpus, {"measure": "mi"})
    assert (view.name, view.settings, view.layout) == ("House", {"top": 7, "measure": "mi"}, LAYOUT)
    assert [each.is_default for each in saved_views(corpus)] == [True, False]
    for wrong in ({"measure": "luck"}, {"measure": "learned"}, {"database": "lost"}, {"top": 5000}):
        with pytest.raises(UserError):
            make_team_view(corpus, wrong)


def test_views_in_the_api(corpus, as_owner):
    url, columns = f"/api/v1/corpora/{corpus.name}/views", {"NOUN": [{"type": "v-n", "role": "base"}]}
    for top in (3, 4):
        saved = as_owner.put(f"{url}/Short", {"top": top, "columns": columns}, "application/json").json()
    assert as_owner.get(url).json() == [saved]
    assert (saved["top"], saved["columns"], saved["default"]) == (4, columns, False)
    assert as_owner.put(f"{url}/none", {}, "application/json").status_code == 400
    assert as_owner.delete(f"{url}/Short").status_code == 204
    assert as_owner.get(url).json() == []


@pytest.mark.parametrize(
    "page",
    [
        "thesaurus?word=rain",
        "difference?word=rain&other=snow",
        "diagram?word=rain",
        "expectation?word=rain",
        "words?",
        "pairs?min_freq=1",
        "longer?word=rain&pos=NOUN&type=adj-n&collocate=heavy",
    ],
)
def test_links_to_a_sketch_stay_with_the_database_and_unit_of_their_page(corpus, as_owner, page):
    database(corpus, "second")
    save(corpus, database="second", unit="form", measure="mi")
    shown = as_owner.get(f"/corpora/{corpus.name}/{page}&database=default").text
    links = re.findall(r'href="[^"?]*sketch\?([^"]+)', shown)
    assert links
    for query in {links[0], links[-1]}:
        options = sketch(as_owner, corpus, unescape(query)).context["options"]
        assert (options.database, options.unit, options.measure) == ("default", "lemma", "mi")


@pytest.mark.parametrize("departure", ["database=default&measure=&min_freq=", "view=none"])
def test_a_download_has_the_rows_of_a_sketch_that_departs_from_the_view(corpus, as_owner, departure):
    database(corpus, "second", "any-dependency")
    save(corpus, layout={}, database="second", measure="mi", min_freq=2)
    for column in ("", "&type=v-n"):
        page = sketch(as_owner, corpus, f"word=rain&{departure}{column}")
        (link,) = found(page, "//a[.='These rows, as CSV']/@href")
        download = as_owner.get(link).getvalue().decode("utf-8-sig")
        table = list(csv.DictReader(download.splitlines()))
        shown = [(key, word) for key, words in rows(page) for word in words]
        assert [(row["type"], row["collocate"]) for row in table] == shown
        assert "mi" not in table[0]
