"""All that a new kind of query takes: options, a function and a template, and its line in the catalogue."""

import json
import runpy
from dataclasses import dataclass
from types import ModuleType

import pytest
from click.testing import CliRunner
from django.urls import include, path
from ninja import NinjaAPI
from pydantic import Field

from collex_site import bootstrap, cli, urls
from collocations import queries
from collocations.queries.catalogue import QUERIES, Query
from collocations.queries.options import SourceOptions
from collocations.queries.sources import Source
from tests.support.corpus import conllu, make_corpus


class AnagramOptions(SourceOptions):
    word: str
    top: int = Field(default=10, ge=1, title="show")


@dataclass
class Anagram:
    word: str
    frequency: int


@dataclass
class Anagrams:
    items: list[Anagram]


def anagrams(source: Source, options: AnagramOptions) -> Anagrams:
    frequency = source.tables.frequency("lemma")
    (words,) = frequency.nonzero()
    found = map(Anagram, source.tables.vocabulary.shown(words, "lemma"), frequency[words].tolist())
    return Anagrams([each for each in found if sorted(each.word) == sorted(options.word)][: options.top])


TEMPLATE = """{% extends "query.html" %}{% import "parts/fields.html" as fields %}
{% block name %}Anagrams{% endblock %}
{% block form %}{{ fields.word(corpus, options) }}{{ fields.number(options, "top") }}{% endblock %}
{% block answer %}{% for item in result.items %}<p>{{ item.word }}</p>{% endfor %}{% endblock %}
"""


@pytest.fixture
def catalogued(settings, monkeypatch, tmp_path):
    """Puts the files where they would lie, and reads the catalogue again, as a start does."""
    (tmp_path / "anagrams.py").write_text(f"from {__name__} import anagrams")
    monkeypatch.setattr(queries, "__path__", [*queries.__path__, str(tmp_path)])
    (tmp_path / "queries").mkdir()
    (tmp_path / "queries/anagrams.html").write_text(TEMPLATE)
    settings.TEMPLATES = [each | {"DIRS": [*each["DIRS"], tmp_path]} for each in settings.TEMPLATES]
    monkeypatch.setitem(QUERIES, "anagrams", Query("anagrams", "anagrams:anagrams", "The same letters."))

    api, site = NinjaAPI(urls_namespace="again"), ModuleType("site_again")
    api.add_router("", runpy.run_path(f"{settings.BASE_DIR}/collocations/web/api/queries.py")["router"])
    pages = runpy.run_path(f"{settings.BASE_DIR}/collocations/web/urls.py")["urlpatterns"]
    site.urlpatterns = [path("", include(pages)), path("api/v1/", api.urls), *urls.urlpatterns]
    settings.ROOT_URLCONF = site
    monkeypatch.setattr(bootstrap, "start", lambda: None)  # The tests' database is running.


def test_a_new_query_gets_its_page_json_download_and_command(transactional_db, catalogued, client):
    make_corpus(conllu("eat/VERB/0/root tea/NOUN/1/obj", "make/VERB/0/root tea/NOUN/1/obj"))
    table = ["word,frequency", "eat,1", "tea,2"]
    found = {"items": [{"word": "eat", "frequency": 1}, {"word": "tea", "frequency": 2}]}

    page = "/corpora/test/anagrams"
    assert 'name="word"' in client.get(page).text
    assert "<p>eat</p><p>tea</p>" in client.get(f"{page}?word=ate").text
    part = client.get(f"{page}?word=ate&top=1&database=", headers={"HX-Request": "true"})
    assert part["HX-Push-Url"] == f"{page}?word=ate&top=1"
    assert "<p>eat</p>" in part.text
    assert not any(each in part.text for each in ("<p>tea</p>", "<form"))
    wrong = client.get(f"{page}?word=ate&top=abc")
    assert wrong.status_code == 400
    assert all(each in wrong.text for each in ("“show” must be a whole number", 'value="abc"'))

    assert client.get(f"/api/v1{page}?word=ate").json() == found
    assert client.get(f"{page}?word=ate&download=csv").getvalue().decode("utf-8-sig").split() == table

    def command(*options):
        done = CliRunner().invoke(cli.main, ["anagrams", "test", "ate", *options], catch_exceptions=False)
        return done.stdout

    assert command().split() == table
    assert command("--top", "1").split() == table[:2]
    assert json.loads(command("--json")) == found
