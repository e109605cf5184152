from django.contrib.auth.models import User

from collocations.databases.definitions import save_database
from collocations.grammar import parse_grammar
from tests.collocations.queries.comparing.texts import does
from tests.support.corpus import conllu, make_corpus, run_jobs


def rows(difference, key="v-n"):
    (column,) = (each for each in difference["columns"] if each["type"] == key)
    return {
        item["word"]: (item["cofreq"], item["other_cofreq"], item["preference"]) for item in column["items"]
    }


def test_two_words_run_from_one_preference_to_the_other(world, api):
    found = rows(api("difference", word="soup", other="car"))
    assert next(iter(found)) == "stir"
    assert found["stir"] == (20, 0, 3)
    assert found["buy"] == (6, 4, 0)
    assert found["drive"] == (0, 4, -2)
    preferences = [preference for _, _, preference in found.values()]
    assert preferences == sorted(preferences, reverse=True)
    assert rows(api("difference", word="car", other="soup")) == {
        word: (other, own, -preference) for word, (own, other, preference) in found.items()
    }


def test_a_threshold_never_hides_the_count_of_the_other_side(world, api):
    assert rows(api("difference", word="soup", other="car", min_freq=6)) == {
        "stir": (20, 0, 3),
        "buy": (6, 4, 0),
    }


def test_two_forms_and_two_databases(world, api):
    assert rows(api("difference", word="soup", other="soups", unit="form"))["buy"][:2] == (5, 1)
    found = api("difference", word="buy", database="kitchen", against="test/road")
    assert (found["first"]["frequency"], found["other"]["frequency"]) == (19, 12)
    assert rows(found)["rice"][:2] == (5, 0)
    assert rows(found)["bus"][:2] == (0, 4)


def test_corpora_are_matched_by_spelling_and_compared_fairly_across_sizes(transactional_db, api):
    habits = [*does("eat", "soup", 4), *does("cook", "soup", 2)]
    make_corpus(conllu(*habits, *does("stir", "soup")))
    make_corpus(conllu(*does("add", "Soup", 50), *habits * 50, *does("bake", "bread")), "large")
    found = rows(api("difference", word="soup", against="large"))
    assert found["eat"] == (4, 200, 0)
    assert found["cook"] == (2, 100, 0)
    assert found["stir"][:2] == (1, 0)
    assert found["add"][:2] == (0, 50)


def test_only_the_types_of_both_grammars_are_compared(world, api):
    for name, key in (("objects", "v-n"), ("strange", "x")):
        save_database(world, name, parse_grammar(f'[types.{key}]\nrules = ["NOUN <obj VERB"]'))
    run_jobs()
    columns = api("difference", word="soup", against="test/objects")["columns"]
    assert [column["type"] for column in columns] == ["v-n"]
    assert (
        "no collocation type in common"
        in api("difference", 400, word="soup", against="test/strange")["detail"]
    )


def test_a_private_corpus_looks_like_one_that_does_not_exist(world, api, client):
    owner = User.objects.create_user("owner")
    private = make_corpus(conllu(*does("poison", "soup")), "hidden", owner=owner, public=False).name
    for view in ("difference", "words"):
        assert api(view, 404, word="soup", against=private) == api(view, 404, word="soup", against="absent")
        pages = [
            client.get(f"/corpora/test/{view}", {"word": "soup", "against": name})
            for name in (private, "absent")
        ]
        assert pages[0].status_code == pages[1].status_code == 400
        assert pages[0].text.replace(private, "absent") == pages[1].text
        assert "hidden~" not in client.get(f"/corpora/test/{view}").text
    client.force_login(owner)
    assert private in client.get("/corpora/test/difference").text
    assert rows(api("difference", word="soup", against=private))["poison"][:2] == (0, 1)
