"""The API and the pages."""

import csv
import io
import re
from xml.etree import ElementTree

import pytest
from django.contrib.auth.models import User
from django.template.loader import render_to_string
from django.test import Client

from collocations.queries.hits.hits import PairHits
from collocations.queries.trees import nodes_of
from collocations.web.charts.trees import placed_tree
from corpora.models import Membership, Role
from tests.collocations.queries.concordance.texts import ROW, TEXTS
from tests.support.corpus import conllu
from tests.support.indexes import tokens_from_conllu

API, PAGE = "/api/v1/corpora/views/concordance", "/corpora/views/concordance"
VIEWS = ["", "/collocates", "/spread"]


@pytest.fixture(scope="module", autouse=True)
def corpus(build):
    return build(TEXTS, "views")


def get(path=API, **parameters):
    response = Client().get(path, parameters)
    assert response.status_code == 200, response.content
    return response.json() if path.startswith("/api") else response.getvalue().decode()


def marked(answer):
    return [[line["text"][start:end] for start, end in line["marks"]] for line in answer["lines"]]


def test_a_row_shows_every_hit_in_corpus_order():
    answer = get(**ROW, order="corpus")
    assert answer["hits"] == 4
    assert marked(answer) == [
        ["made", "decisions"],
        ["make", "decision"],
        ["decision", "made"],
        ["make", "decision"],
    ]
    assert [line["source"] for line in answer["lines"]] == ["diary", "report", "report", "report"]
    assert [line["base_mark"] for line in answer["lines"]] == [1, 1, 0, 1]
    examples = get(**ROW)
    assert (examples["hits"], len(examples["lines"])) == (4, 3)


def test_pages_samples_and_filters():
    everything = get(word="decision", order="corpus")["lines"]
    pages = [get(word="decision", order="corpus", top=2, page=page) for page in (1, 2, 3, 4)]
    assert [line for page in pages for line in page["lines"]] == everything
    assert [page["more"] for page in pages] == [True, True, False, False]
    sample = get(word="decision", order="corpus", sample=2, seed=1)
    assert (sample["hits"], sample["sample"], len(sample["lines"])) == (5, 2, 2)
    assert sample == get(word="decision", order="corpus", sample=2, seed=1)
    assert get(word="decision", order="corpus", where="genre=news")["lines"] == everything[2:]
    assert get(**ROW, where=["year=2000..", "genre=blog"])["hits"] == 1


def test_sorting_and_context_stay_within_sentence_and_text():
    def beside(order, side):
        lines = get(word="decision", order=order)["lines"]
        return [
            (each["text"][: each["marks"][0][0]], each["text"][each["marks"][0][1] :])[side] for each in lines
        ]

    assert beside("left", 0) == [
        "=reach a ",
        "Most people make a ",
        "Most people make a ",
        "We made ",
        "The ",
    ]
    assert [text[:4] for text in beside("right", 1)] == ["", ".", " abo", " abo", " was"]
    first, second = get(**ROW, order="corpus", context=2, top=2)["lines"]
    assert (first["before"], first["after"]) == ("Nothing happened.", "=reach a decision Nothing happened.")
    assert second["before"] == ""


def test_spread_is_per_million_tokens_of_each_value(monkeypatch):
    def shares(**given):
        values = get(f"{API}/spread", **ROW, **given)["values"]
        return [(each["value"], each["hits"], each["tokens"], round(each["per_million"])) for each in values]

    assert shares() == [("news", 3, 29, 103_448), ("blog", 1, 13, 76_923), ("", 0, 3, 0)]
    assert [value for value, *_ in shares(field="year")] == ["998", "2010", ""]
    assert shares(field="(text)", where="genre=blog") == [("diary", 1, 13, 76_923)]
    monkeypatch.setattr(PairHits, "quick", 2)
    assert get(f"{API}/spread", **ROW)["sample"] is None
    assert get(f"{API}/spread", **ROW, where="genre=news")["sample"] == 2
    assert get(f"{API}/spread", **ROW, where="genre=news", exact=1)["sample"] is None


def test_a_line_opens_with_its_tree_and_path():
    answer = get(word="work", type="n-prep-n", collocate="decision", preposition="about")
    base, other = answer["lines"][0]["positions"]
    line = {"base": base, "other": other, "type": "n-prep-n", "version": answer["version"]}
    found = get(f"{API}/sentence", **line)
    forms = {token["position"]: token["form"] for token in found["tokens"]}
    assert [forms[position] for position in found["path"]] == ["work", "about", "decision"]
    assert found["metadata"] == {"genre": "news", "year": "998"}
    assert re.findall(r'class="label on-path"[^>]*>(\w+)', get(f"{PAGE}/sentence", **line)) == [
        "case",
        "nmod",
    ]
    assert "has changed" in Client().get(f"{API}/sentence", line | {"version": "old"}).json()["detail"]


@pytest.mark.parametrize(("words", "direction"), [(["a<", "b&"], 1), (["ספר", "טוב"], -1)])
def test_a_tree_runs_in_the_direction_of_its_script(words, direction):
    tokens = tokens_from_conllu(conllu(f"{words[0]}/NOUN/0/root {words[1]}/ADJ/1/amod").encode(), "he")
    svg = render_to_string("editor/tree.html", {"placed": placed_tree(nodes_of(tokens, 0)), "language": "he"})
    drawn = ElementTree.fromstring(svg).findall("*[@data-position]")
    assert [word.find("*[@class='form']").text for word in drawn] == words
    first, second = (int(re.search(r"\d+", word.get("transform"))[0]) for word in drawn)
    assert (second - first) * direction > 0


def test_text_stays_text_in_pages_and_downloads():
    for view in ("kwic", "sentences"):
        page = get(PAGE, q="<b>", view=view, context=1)
        assert "<mark>&lt;b&gt;</mark>" in page
        assert "<b></" not in page
    rows = list(csv.reader(io.StringIO(get(PAGE, word="decision", order="left", download="csv"))))
    assert (len(rows), rows[1][:5]) == (6, ["diary", "3", "'=reach a", "decision", ""])
    assert "news,3,29,1," in get(f"{PAGE}/spread", **ROW, download="csv")
    assert "about,ADP,2," in get(f"{PAGE}/collocates", **ROW, download="csv")


def test_a_costly_search_is_counted_after_its_first_lines(monkeypatch):
    monkeypatch.setattr("collocations.queries.cql.matching._QUICK_ANCHORS", 0)
    page = get(PAGE, q='[upos="DET"] [upos="NOUN"]')
    assert "counting…" in page
    assert page.count('<li class="line') == 6
    assert get(f"{PAGE}/count", q='[upos="DET"] [upos="NOUN"]').startswith("6 hits")


def test_every_view_says_why_a_query_misses_hits():
    for view in VIEWS:
        assert "No token has the deprel “dobj”" in get(API + view, q='[deprel="dobj"]')["hint"]
        assert "No token has the deprel “dobj”" in get(PAGE + view, q='[deprel="dobj"]')


def test_a_single_near_takes_its_tag_and_several_all_hold():
    assert get(word="decision", near="make", near_pos="VERB")["hits"] == 4
    both = get(word="decision", near=["VERB:make", "work"], order="corpus")
    assert (both["hits"], [len(line["near"]) for line in both["lines"]]) == (2, [2, 2])


def test_the_sketch_leads_to_the_examples():
    link = re.search(
        r'href="([^"]+collocate=make[^"]+)"[^>]*>make<', get("/corpora/views/sketch", word="decision")
    )
    assert "4 hits" in get(link[1].replace("&amp;", "&"))


@pytest.mark.parametrize(
    "given",
    [
        {"q": "[", "word": ""},
        {"q": "x"},
        {"type": "v-n"},
        {"type": "nothing", "collocate": "make"},
        {"type": "v-n", "collocate": "happen"},
        {"where": "genre"},
        {"where": "genre=poem"},
        {"where": "\0=\0"},
        {"near": "nowhere"},
        {"sample": 0},
        {"seed": -1},
        {"top": 10**30},
        {"database": "none"},
        {"q": '[word="\0("]', "word": ""},
    ],
)
def test_bad_input_is_explained(given):
    for view in VIEWS:
        if view == "/spread" and "top" in given:
            continue
        answer = Client().get(API + view, {"word": "decision"} | given)
        assert answer.status_code in (400, 404)
        assert answer.json()["detail"].endswith(".")
        assert 'class="notice warning"' in Client().get(PAGE + view, {"word": "decision"} | given).text


def test_the_edges_of_what_may_be_asked():
    assert get(word="decision", page=2**31 - 1, top=2**31 - 1, order="corpus")["lines"] == []
    assert get(word="decision", page=99, context=1)["lines"] == []
    for order in ("examples", "corpus", "left"):
        assert "Nothing in these texts" in get(PAGE, q='"none"', order=order)
    assert "<svg" in get(f"{PAGE}/spread", q='"none"')
    for base, other in [(0, 44), (45, 45), (2**32 - 1, 2**32 - 1)]:
        assert Client().get(f"{API}/sentence", {"base": base, "other": other}).status_code == 400


def test_only_editors_change_the_settings_and_private_corpora_stay_private(build):
    corpus = build(TEXTS, "closed", public=False)
    api, page = "/api/v1/corpora/closed", "/corpora/closed/concordance"
    for view in [*VIEWS, "/sentence"]:
        assert (
            Client().get(f"{api}/concordance{view}", {"word": "a", "base": 0, "other": 0}).status_code == 404
        )
    for view in [*VIEWS, "/sentence", "/examples", "/count", "/filters", "/settings"]:
        assert Client().get(page + view, ROW).status_code == 404

    user, client = User.objects.create_user("example-editor"), Client()
    client.force_login(user)
    try:
        membership = Membership.objects.create(corpus=corpus, user=user, role=Role.LEXICOGRAPHER)
        change = {"weights": {"names": 5}, "blocklist": ["work"]}
        assert client.put(f"{api}/example-settings", change, "application/json").status_code == 403
        assert client.post(f"{page}/settings", {"reset": 1}).status_code == 403
        membership.role = Role.EDITOR
        membership.save()
        assert (
            client.put(f"{api}/example-settings", change, "application/json").json()["weights"]["names"] == 5
        )
        refused = client.post(f"{page}/settings", {"names": "many", "words": "kept"})
        assert (refused.status_code, "kept</textarea>" in refused.text) == (400, True)
        assert client.get(f"{api}/example-settings").json()["blocklist"] == ["work"]
    finally:
        user.delete()


@pytest.mark.parametrize(
    ("limit", "order"),
    [
        ("MOST_ROWS", "corpus"),
        ("MOST_TOKENS_SHOWN", "corpus"),
        ("MOST_TOKENS_RANKED", "examples"),
        ("MOST_SORTED", "left"),
    ],
)
def test_too_large_an_answer_is_refused(monkeypatch, limit, order):
    monkeypatch.setattr("collocations.queries.concordance.concordance._TOKENS_AT_ONCE", 10)
    assert len(get(word="decision", order=order)["lines"]) >= 4
    monkeypatch.setattr(f"collocations.queries.concordance.concordance.{limit}", 3)
    assert "sample" in Client().get(API, {"word": "decision", "order": order}).json()["detail"]
