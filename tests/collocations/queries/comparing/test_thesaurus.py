from itertools import groupby

import numpy as np
import pytest

from collocations.databases.definitions import existing_database, preset_for, save_database
from collocations.databases.tables import open_tables
from collocations.queries.sketch.grouping import find_groups
from collocations.queries.thesaurus import profiles
from collocations.queries.thesaurus.models import Thesaurus
from collocations.queries.words.lookup import find_word
from corpora.store import cache
from tests.collocations.queries.comparing.texts import FOOD, VEHICLES
from tests.support.corpus import conllu, make_corpus, run_jobs


def groups(sketch):
    (column,) = sketch["columns"]
    runs = groupby(column["items"], lambda item: item["group"])
    return [(group, {item["word"] for item in items}) for group, items in runs]


def test_similar_words_and_what_they_share(world, api):
    items = api("thesaurus", word="car")["items"]
    assert {item["word"] for item in items[:2]} == {"bus", "van"}
    shared = {(each["word"], each["label"]) for each in items[0]["shared"]}
    assert {("drive", "verbs with ~ as object"), ("rusty", "adjectives with ~")} <= shared
    tables = open_tables(world, "default")
    car, bus, never = (find_word(tables, word, "", "lemma") for word in ("car", items[0]["word"], "=1+1"))
    found = profiles.word_profiles(tables)
    own, other, none = found.rows(np.array([car, bus, never]))
    cosine = (found.by_word[[own]] * found.by_word[[other]]).sum()
    assert cosine * found.discount[other] == pytest.approx(items[0]["similarity"])
    assert none == -1


def test_a_word_too_rare_for_a_profile_is_looked_up_all_the_same(world, api):
    assert {item["word"] for item in api("thesaurus", word="=1+1")["items"]} >= set(VEHICLES)


def test_a_worker_stores_the_profiles_and_a_request_can_do_without(world, api):
    tables, expected = open_tables(world, "default"), api("thesaurus", word="car")
    assert Thesaurus.objects.filter(build=tables.build_id).exists()
    for stored in (True, False):
        cache.drop(tables.version_key)
        if not stored:
            Thesaurus.objects.all().delete()
        assert api("thesaurus", word="car") == expected
    assert Thesaurus.objects.filter(build=tables.build_id).exists()


def test_what_a_replaced_build_has_cached_is_removed(world, settings):
    old, road = open_tables(world, "road"), existing_database(world, "road")
    profiles.word_profiles(old)
    for preset in ("classic", "window-1"):
        assert list(settings.CACHE_DIR.rglob(f"*{old.key.hex}*"))
        save_database(world, "road", preset_for(world, preset), replacing=road)
        run_jobs()
        world.builds.exclude(retired=None).delete()
    assert not list(settings.CACHE_DIR.rglob(f"*{old.key.hex}*"))


def test_collocates_are_grouped_by_meaning(world, api):
    column = {"word": "buy", "type": "v-n", "role": "collocate"}
    assert groups(api("sketch", group=1, measure="frequency", **column)) == [
        (1, set(FOOD)),
        (2, set(VEHICLES)),
        (0, {"<b>&amp;", "=1+1", "שלום"}),
    ]
    assert (1, {*FOOD, "soups"}) in groups(api("sketch", group=1, unit="form", measure="frequency", **column))
    assert "group" not in api("sketch", **column)["columns"][0]["items"][0]


def test_unrelated_words_stay_out_of_all_groups():
    assert find_groups(np.full((5, 5), 0.01), np.eye(5, dtype=bool)).tolist() == [0] * 5


def test_a_corpus_without_pairs_has_empty_views(transactional_db, api):
    make_corpus(conllu("Hello/INTJ/0/root"))
    assert api("thesaurus", word="hello")["items"] == api("pairs")["items"] == []
    assert api("pairs/expectation")["accepted"] == []
    assert api("difference", word="hello", other="hello")["columns"] == []


def test_the_thesaurus_of_academic_english(transactional_db, shared, api):
    corpus = make_corpus(shared / "data/academic.conllu.xz")
    assert "significant" in [item["word"] for item in api("thesaurus", word="important", top=10)["items"]]
    found = groups(api("sketch", word="raise", type="v-n", role="collocate", group=1, measure="t-score"))
    group_of = {word: group for group, words in found for word in words}
    assert 0 != group_of["question"] == group_of["issue"] != group_of["money"] == group_of["fund"] != 0
    assert len(Thesaurus.objects.get().profiles) < corpus.version.tokens
