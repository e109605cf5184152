import math
from unittest.mock import Mock

import pytest
from django.contrib.auth.models import User
from django.test import Client
from hypothesis import given
from hypothesis import strategies as st

from collocations.queries.web_sketch.sketch import counted
from corpora.base import limits
from corpora.harvest import finding, harvests
from corpora.harvest.access import AccessChanges, change_access
from corpora.harvest.excerpts import sentences_with
from corpora.harvest.models import Page
from corpora.library.combining import combine
from corpora.library.corrections import correct_word
from corpora.models import Corpus, Role
from corpora.parsers import ModelUnavailable
from tests.collex_site.access.support import member
from tests.collocations.queries.web_sketch.pages import CORPUS, MADE, PLURAL, REACHED, publish, with_object
from tests.corpora.harvest.conftest import allowed, site  # noqa: F401
from tests.corpora.harvest.test_harvests import work
from tests.support.corpus import conllu, make_corpus, run_jobs
from tests.support.sites import article, search_services
from tests.support.tiny_model import tiny_model

API = "/api/v1/corpora/test/"
MAKE = {"word": "decision", "pos": "NOUN", "type": "v-n", "collocate": "make", "collocate_pos": "VERB"}


@pytest.fixture
def service(allowed):  # noqa: F811
    found = publish(allowed)
    change_access(AccessChanges(service="searxng", searxng=f"{found.url}/search"))
    return found


def start(text=CORPUS):
    corpus = make_corpus(text, model=tiny_model())
    return corpus, member(corpus, "ann", Role.LEXICOGRAPHER)


def post(client, path, **body):
    return client.post(API + path, body, content_type="application/json")


def look(client, word="decision", **more):
    assert post(client, "web-sketch", word=word, **more).status_code == 202
    work()
    return client.get(API + "web-sketch", {"word": word}).json()


def rows(sketch, key="v-n", role="base"):
    (column,) = (each for each in sketch["columns"] if (each["type"], each["role"]) == (key, role))
    return {item["word"]: item for item in column["items"]}


def test_a_word_that_the_corpus_lacks_gets_rows_and_an_entry(service):
    corpus, ann = start()
    sketch = look(ann)
    assert {request.query["q"] for request in service.requests} == {'"decision"'}
    assert (sketch["pos"], sketch["frequency"], sketch["pages"], sketch["sites"]) == ("NOUN", 7, 4, 3)
    make, reach = rows(sketch).values()
    # One sentence stands on two pages. All of "reach" is from one site.
    assert [(row["hits"], row["cofreq"], row["sites"]) for row in (make, reach)] == [(4, 4, 2), (3, 1, 1)]
    # The corpus has 20 objects, and 2 of them with "make".
    assert make["score"] == pytest.approx((4 - 5 * (4 + 2) / (5 + 20)) / math.sqrt(4))
    assert make["in_corpus"] == 0

    found = ann.get(API + "web-sketch/sentences", MAKE).json()
    assert (found["wording"], {line["text"] for line in found["lines"]}) == ("make a decision", {*MADE})
    line = found["lines"][0]
    assert [line["text"][a:b][:2] for a, b in line["marks"]] == ["ma", "de"]
    assert len({each["source"] for each in found["lines"][:2]}) == 2
    quoted = {name: line[name] for name in ("text", "marks", "source")}
    assert post(ann, "examples", **MAKE, **quoted).status_code == 404
    assert post(ann, "examples", **MAKE, **quoted, web="decision").status_code == 200
    assert post(ann, "judgements", **MAKE | {"collocate": "drink"}, web="decision").status_code == 404
    entry = ann.get("/corpora/test/entries/entry", {"word": "decision", "pos": "NOUN"}).text
    assert all(each in entry for each in ("make a decision", "from the web", f'href="{line["source"]}"'))
    assert ann.get(API + "sketch", {"word": "decision"}).status_code == 404
    exported = ann.get(API + "entries/export", {"word": "decision", "format": "nvh"})
    assert line["source"].encode() in exported.getvalue()

    # An editor leaves a site out, and adds the rest.
    [harvest] = corpus.harvests.all()
    harvests.tick(harvest, harvest.pages.filter(text__contains="reached"), False)
    assert [*rows(ann.get(API + "web-sketch", {"word": "decision"}).json())] == ["make"]
    editor = member(corpus, "ed", Role.EDITOR)
    assert editor.post(f"{API}harvests/{harvest.pk}/add", "", "application/json").status_code == 202
    run_jobs()
    assert rows(ann.get(API + "web-sketch", {"word": "decision"}).json())["make"]["in_corpus"] == 5
    assert "data-decision" in ann.get("/corpora/test/sketch", {"word": "decision"}).text


def test_a_combination_looks_with_its_parts_corrections_and_adds_no_pages(service):
    first, second = (make_corpus(CORPUS, name, model=tiny_model()) for name in ("first", "second"))
    correct_word(first, User.objects.create_user("ed"), "make", "VERB", "take")
    run_jobs()
    whole = combine("test", [first.name, second.name], None)
    run_jobs()
    editor = member(whole, "ann", Role.EDITOR)
    sketch = look(editor)
    assert "take" in rows(sketch)
    pages = editor.get(f"/corpora/test/web/{sketch['look']['id']}").text
    assert "Untick all" in pages and 'value="add"' not in pages


def test_forms_phrases_and_a_single_site(allowed):  # noqa: F811
    wiki = allowed()
    texts = {"/1": [MADE[0], PLURAL], "/2": ["The board makes difficult decisions."], "/3": REACHED}
    wiki.pages |= {path: article("A page", sentences) for path, sentences in texts.items()}
    wiki.pages |= search_services({wiki.url + path: " ".join(each) for path, each in texts.items()})
    change_access(AccessChanges(service="searxng", searxng=f"{wiki.url}/search"))
    _, ann = start(CORPUS + conllu(with_object("reached:reach", "decision")))
    found = rows(look(ann, "Decision"))
    assert {word: (row["cofreq"], row["in_corpus"]) for word, row in found.items()} == {
        "make": (2, 0),
        "reach": (1, 1),
    }
    row = MAKE | {"collocate": "reach", "web": "Decision", "verdict": "accept"}
    assert post(ann, "judgements", **row).status_code == 200
    assert "from the web" not in ann.get("/corpora/test/entries/entry", {"word": "decision"}).text

    assert [*rows(look(ann, "reach"), role="collocate")] == ["decision"]  # by its form in the corpus
    phrase = look(ann, "final decision")
    assert ({*rows(phrase)}, phrase["frequency"]) == ({"make", "reach"}, 2)
    assert "adj-n" not in [column["type"] for column in phrase["columns"]]


def test_a_corpus_with_other_labels_is_matched_by_the_parsers(service):
    corpus, ann = start(CORPUS.replace("\tobj\t", "\tdobj\t"))
    assert corpus.scheme != "ud2"
    assert "make" in rows(look(ann))
    editor = member(corpus, "ed", Role.EDITOR)
    for path in (f"harvests/{corpus.harvests.get().pk}/add", "harvests"):
        assert "No page can be added" in post(editor, path, lines="rain").text


def test_only_the_teams_button_causes_requests_and_only_once(service, monkeypatch):
    corpus, ann = start()
    page = "/corpora/test/web-sketch?word=decision"
    for outsider in (Client(), member(corpus, "bob", Role.READER)):
        assert "Look on the web" not in outsider.get("/corpora/test/sketch?word=decision").text
        outsider.post(page)
        assert post(outsider, "web-sketch", word="decision").status_code in (401, 403)
    assert all("Look on the web" in ann.get(f"/corpora/test/sketch?word={w}").text for w in ("tea", "zzz"))
    assert service.host in ann.get(page).text
    change_access(AccessChanges(enabled=False))
    assert "Web access is off" in ann.post(page, follow=True).text
    change_access(AccessChanges(enabled=True))
    assert post(ann, "web-sketch", word="?!").status_code == 400
    assert not corpus.harvests.exists()

    ann.post(page)
    ann.post(page, {"action": "stop"})
    work()
    assert service.requests == []
    with monkeypatch.context() as patched:
        patched.setattr(finding, "load_parser", Mock(side_effect=ModelUnavailable("No model.")))
        assert look(ann)["look"]["message"] == "No model."
    assert look(ann)["frequency"] == 7
    asked = len(service.requests)
    assert look(ann)["frequency"] == 7 and len(service.requests) == asked
    assert look(ann, again=True)["frequency"] == 7 and len(service.requests) == 2 * asked
    assert "make,VERB" in ann.get(f"{page}&download=csv").getvalue().decode()

    monkeypatch.setattr(limits, "LOOKS_KEPT", 1)
    assert look(ann, "zeppelin")["columns"] == []
    assert not Page.objects.exists() and not harvests.ordered(Corpus.objects.get()).exists()


@given(st.lists(st.integers(0, 3), min_size=1), st.integers(1, 50))
def test_no_site_has_more_say_than_the_others_together(sites, flood):
    assert 1 <= counted(sites) <= len(sites)
    assert counted([*sites, *[9] * flood]) <= 2 * len(sites)
    assert counted([*sites, *(each + 4 for each in sites)]) == 2 * len(sites)


@pytest.mark.parametrize(
    ("language", "forms", "wanted", "unwanted"),
    [
        ("en", [["give", "gave"], ["up"]], "She gave it UP.", "She forgave him up there."),
        ("en", [["c++"]], "We write C++ daily.", "C++ tutorials"),
        ("ru", [["решение"]], "Решениями довольны все.", "Они решили."),
        ("zh", [["决定"]], "他做出了决定。", "他走了。"),
    ],
)
def test_only_whole_sentences_with_the_word_are_parsed(language, forms, wanted, unwanted):
    assert sentences_with([f"{wanted} {unwanted}", wanted], forms, language) == [wanted]
