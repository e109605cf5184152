"""A slice against a database that was built with its filter."""

import re
from html import unescape

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from collocations.counting import selection
from collocations.counting.blocks import COLUMN
from collocations.databases import slices
from collocations.databases.definitions import preset_for, save_database
from collocations.databases.match_index import pair_hits
from collocations.databases.saved_slices import save_slice
from collocations.queries.sources import Source
from corpora.base.errors import UserError
from corpora.library import budget
from corpora.library.metadata_edits import change_field, drop_field, set_metadata
from corpora.models import Role
from corpora.store import cache_folders
from corpora.store.vocabulary import UNITS
from tests.collocations.counting.test_counting import STRETCH, random_corpus
from tests.support.corpus import make_corpus, run_jobs
from tests.support.pages import found

pytestmark = pytest.mark.usefixtures("unprepared")


def rows(tables, unit, cells):
    """In terms that hold in any build: with the column's name, N and some hits."""
    hits, cell = pair_hits(tables, cells, unit, 3)
    sizes = tables.sizes(unit)
    return sorted(
        (
            str(column.name),
            np.delete(row, COLUMN).tolist(),
            sizes[:, column.sample].tolist(),
            hits[cell == at].tolist(),
        )
        for at, (column, row) in enumerate(zip(tables.columns_of(cells), cells, strict=True))
    )


def counts(tables, unit):
    words = np.flatnonzero(tables.frequency(unit))
    cells = np.concatenate([tables.cells(word, unit) for word in words])
    frequent = sum(len(tables.cells(word, unit, 3)) for word in words)
    listed = rows(tables, unit, np.concatenate([*tables.pairs(unit)]))
    return tables.tokens, tables.frequency(unit).tolist(), rows(tables, unit, cells), frequent, listed


def test_any_slice_has_the_counts_of_a_built_database(transactional_db, monkeypatch):
    monkeypatch.setattr(selection, "STRETCH_TOKENS", STRETCH)
    monkeypatch.setattr(slices, "_TOKENS_AT_ONCE", 60)
    monkeypatch.setattr(slices, "_TOTALS_AT_ONCE", 50)
    texts = "".join(random_corpus(seed).replace("id = t", f"id = {seed}") for seed in (1, 2))
    corpus = make_corpus(
        re.sub(r"id = (\d)(\d)\n", r"\g<0># meta::half = h\1\n# meta::year = 199\2\n", texts)
    )
    save_database(corpus, "window", preset_for(corpus, "window-2"), where={"half": ["h2"]})
    run_jobs()

    @settings(max_examples=8, suppress_health_check=list(HealthCheck))
    @given(
        st.lists(st.sampled_from(["1990", "1992", "1994", "..1991", "1993.."]), min_size=1, unique=True),
        st.sampled_from(["default", "window"]),
    )
    def compare(years, name):
        whole, earlier = corpus.databases.get(name=name), corpus.databases.filter(name="built").first()
        where = whole.where | {"year": years}
        save_database(
            corpus, "built", preset_for(corpus, whole.preset or "window-2"), where=where, replacing=earlier
        )
        run_jobs()
        built, part = (
            Source.open(corpus, "built"),
            Source.open(corpus, name, None, [f"year={y}" for y in years]),
        )
        for unit in UNITS:
            assert counts(part.tables, unit) == counts(built.tables, unit)

    compare()


def test_every_query_answers_as_the_built_database_does(world, api):
    row = {"word": "car", "type": "v-n", "collocate": "buy"}
    for view, asked in [
        ("sketch", {"word": "buy", "wordings": 1, "min_freq": 1, "measure": "log-likelihood-spread"}),
        ("sketch", {"word": "buy car", "min_freq": 1}),
        ("scores", row),
        ("longer", row),
        ("concordance", row),
        ("concordance/collocates", {"word": "car", "span": "sentence", "min_freq": 1}),
        ("patterns", {"word": "buy"}),
        ("words", {"sort": "texts", "unit": "form"}),
        ("words", {"against": "test"}),
        ("pairs", {"type": "v-n", "min_freq": 1, "unit": "form"}),
        ("pairs/expectation", {"type": "v-n"}),
        ("completions", {"word": "c"}),
    ]:
        built, part = (api(view, **asked, **each) for each in ({"database": "road"}, {"where": "genre=road"}))
        if view == "sketch":
            built["database"] = "default"
        assert part == built, view
    assert api("concordance", word="rice", where="genre=road")["hits"] == 0
    assert "a whole database" in api("thesaurus", 400, word="buy", where="genre=road")["detail"]
    assert "none of the texts" in api("words", 400, database="kitchen", where="genre=road")["detail"]


def test_each_side_has_its_own_slice_and_links_keep_it(world, api, client):
    sides = {"where": "genre=kitchen", "against_where": "genre=road"}
    built = {"database": "kitchen", "against": "test/road"}
    assert (
        api("difference", word="buy", **sides)["columns"] == api("difference", word="buy", **built)["columns"]
    )
    assert api("words", **sides) == api("words", **built)

    for view in (
        "sketch?word=buy",
        "difference?word=buy&other=car",
        "words?top=5",
        "pairs?type=v-n",
        "diagram?word=buy",
    ):
        page = client.get(f"/corpora/test/{view}&where=genre%3Droad&where=genre%3Dsea")
        links = found(
            page, "//*[@id='result']//@*[name() = 'href' or name() = 'hx-get' or name() = 'data-wordings']"
        )
        assert links and [link for link in links if link.count("where=") != 2] == []
    thesaurus = client.get("/corpora/test/thesaurus?word=buy&where=genre%3Droad").text
    assert "counts all texts of the database, not only <bdi>genre=road" in unescape(thesaurus)


def test_a_saved_slice_follows_the_metadata(world, api, client, django_user_model):
    user = django_user_model.objects.create_user("ed")
    world.memberships.create(user=user, role=Role.EDITOR)
    client.force_login(user)
    address = "/api/v1/corpora/test/slices/on the move"

    def put(values, revision):
        return client.put(address, {"where": {"genre": values}, "revision": revision}, "application/json")

    first = put(["kitchen"], "").json()["revision"]
    assert [put(["road"], "").status_code, put(["sea"], first).status_code] == [400, 400]
    assert [put(["road"], first).status_code, put(["kitchen", "road"], first).status_code] == [200, 409]
    assert client.delete(f"{address}?revision={first}").status_code == 409
    tokens = api("words", where="on the move")["tokens"]
    assert tokens == api("words", database="road")["tokens"]

    set_metadata(world, world.texts.filter(metadata__genre="kitchen").first().pk, [("genre", "road")])
    assert (more := api("words", where="on the move")["tokens"]) > tokens
    change_field(world, "genre", name="kind")
    assert api("slices")[0]["where"] == {"kind": ["road"]}
    assert api("words", where="on the move")["tokens"] == more
    world.databases.exclude(name="default").delete()
    with pytest.raises(UserError, match="The slice “on the move” chooses"):
        drop_field(world, "kind")
    with pytest.raises(UserError, match="cannot hold"):
        save_slice(world, "a=b", {"kind": ["road"]})
    assert client.delete(address).status_code == 204
    assert "no saved slice" in api("words", 400, where="on the move")["detail"]


def test_slices_take_bounded_room_and_are_paid_for(world, api, monkeypatch):
    paid = []
    monkeypatch.setattr(cache_folders, "MOST_PARTS", 2)
    monkeypatch.setattr(budget, "surcharge", paid.append)
    answers = [api("sketch", word="buy", where=f"genre={genre}") for genre in ("road", "kitchen", "road")]
    assert answers[0] == answers[2] != answers[1]
    folder = cache_folders.folder_of(Source.open(world, "default").tables.cache_scope, "").parent
    assert len([*folder.glob("*-slice*")]) == 4  # with their locks
    assert sum(paid) > 0
