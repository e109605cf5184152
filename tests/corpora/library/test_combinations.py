"""Several corpora read like one import of all their texts, and only for those who may read them all."""

import numpy as np
import pytest
from django.contrib.auth.models import User
from django.test import Client

from collocations.counting.pairs import BASE, COLLOCATE
from collocations.databases import retiring
from collocations.databases.tables import open_tables
from collocations.learners.publishing.editions import front_of, publish
from collocations.models import Layer
from corpora.base.errors import Stale, UserError
from corpora.intake.language import change_language
from corpora.library.access import named
from corpora.library.catalogue import set_limits, set_public
from corpora.library.combining import combine, set_parts
from corpora.library.corrections import correct_word
from corpora.library.export import export_conllu
from corpora.library.metadata_edits import drop_field, set_metadata
from corpora.library.removal import delete_corpus, remove_texts
from corpora.library.texts import text_page
from corpora.library.versions import segment_keys, token_index, version_for
from corpora.models import Chunk, Job, Role, Text, Version
from corpora.parsers import ParserChoice
from corpora.sharing.members import remove_member, set_role
from corpora.store.vocabulary import UNITS
from tests.corpora.library.test_segments import read, remove, texts_from
from tests.support.corpus import add_files, conllu, make_corpus, run_jobs

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture(autouse=True)
def no_grace(monkeypatch):
    monkeypatch.setattr(retiring, "SECONDS_OF_GRACE", 1)


def combined(*parts, owner=None, name="both"):
    corpus = combine(name, [each.name for each in parts], owner, public=True)
    run_jobs()
    return named(corpus.name)


def text(name, noun, times=3, **metadata):
    return conllu(*[f"big/ADJ/2/amod {noun}/NOUN/0/root"] * times, text=name, **metadata)


def signed_in(user):
    client = Client()
    client.force_login(user)
    return client


def nouns(corpus, client=None, **more):
    found = (client or Client()).get(
        f"/api/v1/corpora/{corpus.name}/sketch", {"word": "big", "min_freq": 1, **more}
    )
    return {item["word"]: item["cofreq"] for each in found.json()["columns"] for item in each["items"]}


def everything(corpus):
    """Every cell of its tables, with the words spelled out."""
    tables, found = open_tables(corpus, "default"), []
    for unit in UNITS:
        cells = np.concatenate([*tables.pairs(unit)])
        words = (each for side in (BASE, COLLOCATE) for each in tables.vocabulary.named(cells[:, side], unit))
        rows = zip(*words, np.delete(cells, [BASE, COLLOCATE], axis=1).tolist(), strict=True)
        found += [sorted(map(str, rows)), tables.sizes(unit).tolist()]
    return [*found, tables.summary.samples, tables.tokens]


def assert_like_an_import(whole, texts, name):
    whole, fresh = named(whole.name), make_corpus("".join(texts), name, language=whole.language)
    assert read(whole.version.key) == read(fresh.version.key)
    assert everything(whole) == everything(fresh)
    return whole, fresh


def test_it_counts_like_an_import_while_its_parts_change(shared, settings):
    settings.SEGMENT_TOKENS = 4_000
    texts = list(texts_from(shared / "data/ewt.conllu.xz", 60).values())
    older, newer = make_corpus("".join(texts[:25]), "older"), make_corpus("".join(texts[25:55]), "newer")
    stored = Chunk.objects.count(), Text.objects.count()
    whole = combined(newer, older)
    assert (Chunk.objects.count(), Text.objects.count()) == stored
    assert segment_keys(whole.version) == segment_keys(newer.version) + segment_keys(older.version)

    add_files(newer, {"more.conllu": "".join(texts[55:])})
    remove(older, "t0")
    whole, fresh = assert_like_an_import(whole, texts[25:] + texts[1:25], "fresh")
    assert whole.databases.get().build.layers.filter(sign=-1).exists()  # Only the change was counted.
    plain = [read(version_for(each.version, joined_words=False).key) for each in (whole, fresh)]
    assert plain[0] == plain[1]
    exported = [b"".join(export_conllu(each)).decode().splitlines() for each in (whole, fresh)]
    assert [line for line in exported[0] if not line.startswith("# meta::corpus")] == exported[1]

    run_jobs(delayed=True)
    assert not Text.objects.filter(name="t0").exists() and not Job.objects.exists()
    assert everything(whole) == everything(fresh)
    delete_corpus(whole)
    run_jobs(delayed=True)
    kept = {
        key
        for each in map(named, ("older", "newer"))
        for key in (each.version.key, *segment_keys(each.version))
    }
    assert set(Version.objects.exclude(corpus=fresh).values_list("key", flat=True)) == kept


def test_all_parts_have_a_say_in_which_verbs_are_reflexive(settings):
    def using(name, thing, times):
        return conllu(*[f"er/PRON/2/nsubj wäscht:waschen/VERB/0/root {thing}/2/obj"] * times, text=name)

    itself, other = "sich/PRON", "Hemden/NOUN"
    settings.SEGMENT_TOKENS = 64 * 10  # so that a change leaves the verbs to the background
    texts = [using("a", itself, 4), using("b", other, 2), using("c", itself, 9)]
    one, two = (make_corpus(texts[at], f"part{at}", language="de") for at in range(2))
    assert token_index(one.version.key).reflexives == ["waschen"]
    whole, _ = assert_like_an_import(combined(one, two), texts[:2], "before")
    assert token_index(whole.version.key).reflexives == []

    add_files(two, {"c.conllu": texts[2]})
    run_jobs(delayed=True)
    whole, _ = assert_like_an_import(whole, texts, "after")
    assert token_index(whole.version.key).reflexives == ["waschen"]


def test_a_text_of_two_parts_counts_once():
    one = make_corpus(text("shared", "house") + text("1", "tree"), "one")
    two = make_corpus(text("shared", "house") + text("1", "bush"), "two")
    whole = combined(one, two)
    assert nouns(whole) == {"house": 3, "tree": 3, "bush": 3}
    remove_texts(one, one.texts.filter(name="shared"))
    run_jobs()
    assert nouns(whole, where="corpus=two") == {"house": 3, "bush": 3}


def test_it_follows_corrections_and_metadata_and_slices_by_part():
    one = make_corpus(text("a", "hause", Genre="news", corpus="x") + text("b", "tree", year=1990), "one")
    two = make_corpus(text("c", "house", genre="news", year=2001), "two")
    whole = combined(two, one)
    assert nouns(whole, where="corpus=one") == {"hause": 3, "tree": 3}
    assert nouns(whole, where="genre=news") == {"hause": 3, "house": 3}
    assert nouns(whole, where="year=..2000") == {"tree": 3}
    [listed] = text_page(whole, "corpus 2=x").texts
    assert (listed.metadata, listed.tokens) == ({"genre": "news", "corpus": "one", "corpus 2": "x"}, 6)
    assert [each.name for each in text_page(whole, "corpus=two").texts] == ["c"]
    spread = Client().get("/api/v1/corpora/both/concordance/spread?word=big&field=corpus").json()
    assert {each["value"]: each["hits"] for each in spread["values"]} == {"one": 6, "two": 3}

    correct_word(one, User.objects.create_user("ed"), "hause", "NOUN", "house")
    set_metadata(one, one.texts.get(name="b").pk, [("genre", "news")])
    run_jobs()
    assert nouns(whole) == nouns(whole, where="genre=news") == {"house": 6, "tree": 3}


def test_a_removed_text_is_withheld_at_once_and_a_deleted_part_leaves_nothing():
    one = make_corpus(text("a", "house") + text("secret", "plot"), "one")
    whole = combined(one, two := make_corpus(text("b", "tree"), "two"))
    remove_texts(one, one.texts.filter(name="secret"))
    lines = Client().get("/api/v1/corpora/both/concordance?word=big&order=corpus").json()["lines"]
    assert {line["source"] for line in lines} == {"a", "b"}
    run_jobs()
    delete_corpus(one)
    assert not Layer.objects.filter(corpus=whole).exists()
    assert "not built yet" in Client().get("/api/v1/corpora/both/sketch?word=big").json()["detail"]
    run_jobs()
    assert nouns(whole) == {"tree": 3}
    delete_corpus(two)
    run_jobs(delayed=True)
    assert Client().get("/api/v1/corpora/both").json()["state"] == "empty"
    assert Client().get("/corpora/both/").status_code == 200


def test_it_is_hidden_from_whoever_may_not_read_every_part():
    holder, maker = User.objects.create_user("holder"), User.objects.create_user("maker")
    secret = make_corpus(text("a", "plot"), "secret", owner=holder, public=False)
    free, client = make_corpus(text("b", "tree"), "free"), signed_in(maker)

    def make(*parts):
        return client.post(
            "/api/v1/combinations", {"name": "mix", "parts": parts, "public": True}, "application/json"
        )

    assert (
        make("free", secret.name).json()["detail"].replace(secret.name, "none")
        == make("free", "none").json()["detail"]
    )
    set_role(secret, "maker", Role.READER)
    assert make("free", secret.name).json()["parts"] == ["free", secret.name]
    run_jobs()
    whole = named("mix~maker")
    assert nouns(whole, client) == nouns(whole, signed_in(holder)) == {"plot": 3, "tree": 3}

    with pytest.raises(UserError, match="not an editor there"):
        publish(whole, front_of(whole))
    shared = client.post(
        f"/api/v1/corpora/{whole.name}/exercises/sets", {"words": "plot"}, "application/json"
    )
    assert "not an editor there" in shared.json()["detail"]
    assert "For learners" not in client.get(f"/corpora/{whole.name}/").text

    def is_hidden(asker):
        pages = ("/api/v1/corpora/{}", "/api/v1/corpora/{}/words", "/api/v1/corpora/free/terms?against={}")
        found = {asker.get(page.format(whole.name)).status_code for page in pages}
        return found == {404} and whole.name not in asker.get("/api/v1/corpora").text

    assert is_hidden(Client()) and not is_hidden(client)
    remove_member(secret, "maker")
    assert is_hidden(client)
    assert signed_in(holder).get(f"/corpora/{whole.name}/parts").status_code == 403
    home, form = client.get("/").text, client.get(f"/corpora/{whole.name}/parts").text
    assert "Go on without it" in home and "no longer read 1 part" in form and "secret" not in home + form
    assert client.post(f"/corpora/{whole.name}/parts", {"part": ["free"]}).status_code == 302
    assert "plot" not in Client().get(f"/api/v1/corpora/{whole.name}/words").text
    run_jobs()
    assert nouns(whole) == {"tree": 3}
    set_public(free, False)
    assert is_hidden(Client()) and is_hidden(client)


def test_the_limits_of_a_part_hold_for_the_owner_of_a_combination():
    many = "".join(text(f"t{number}", f"w{number}", 1) for number in range(300))
    limited, maker = make_corpus(many, "limited", limited=True), User.objects.create_user("maker")
    set_limits(limited, 100, True)
    whole = combined(limited, make_corpus(text("b", "tree"), "own", owner=maker), owner=maker)
    client, root, first = signed_in(maker), f"/corpora/{whole.name}", limited.texts.first().pk

    def lines():
        return len(client.get(f"/api/v1{root}/concordance?word=big&order=corpus").json()["lines"])

    assert lines() == 100
    assert {client.get(f"{base}{root}/export").status_code for base in ("", "/api/v1")} == {403}
    for path in (f"{root}/texts/{first}", f"/api/v1{root}/texts/{first}/sentences", f"{root}/repeats"):
        assert "no texts of its own" in client.get(path).text
    set_role(limited, "maker", Role.EDITOR)
    assert lines() == 303
    assert b"w299" in b"".join(client.get(f"{root}/export").streaming_content)


def test_what_does_not_fit_is_refused():
    one, two = make_corpus(text("a", "house"), "one"), make_corpus(text("b", "tree"), "two")
    german = make_corpus(text("c", "Haus"), "german", language="de")
    clear = conllu(*["see/VERB/0/ROOT it/PRON/1/dobj in/ADP/1/prep Rome/PROPN/3/pobj"] * 30)
    plain = conllu(*["see/VERB/0/root it/PRON/1/obj in/ADP/4/case Rome/PROPN/1/obl"] * 30)
    spacy, ud = make_corpus(clear, "spacy"), make_corpus(plain, "ud")
    whole = combined(one, two)
    for parts, cause in (
        ([one, german], "“german” is in German, but “one” is in English"),
        ([ud, spacy], "“spacy” has .* but “ud” has Universal"),
        ([one, one], "two corpora"),
        ([one, whole], "combination itself"),
    ):
        with pytest.raises(UserError, match=cause):
            combined(*parts, name="other")
    assert named("other") is None
    with pytest.raises(Stale):
        set_parts(whole, ["one"], None, revision="r-0")
    for change in (
        lambda: add_files(whole, {"x.conllu": text("x", "box")}),
        lambda: remove_texts(whole, Text.objects.all()),
        lambda: drop_field(whole, "corpus"),
        lambda: correct_word(whole, User(), "tree", "NOUN", "bush"),
        lambda: change_language(whole, ParserChoice("stanza", "de")),
    ):
        with pytest.raises(UserError, match="no texts of its own"):
            change()

    change_language(two, ParserChoice("stanza", "de"))
    run_jobs()
    assert nouns(whole) == {"house": 3}
    assert "It is left out" in Client().get("/corpora/both/").text


def test_a_sentence_keeps_its_id():
    def story(*nouns):
        return conllu(*(f"the/DET/3/det big/ADJ/3/amod {noun}/NOUN/0/root" for noun in nouns), text="story")

    def opened(corpus="one", **options):
        return Client().get(f"/api/v1/corpora/{corpus}/concordance/sentence", options).json()

    things = [f"thing{number}" for number in range(40)]
    one = make_corpus(text("before", "house") + story(*things), "one")
    [line] = Client().get("/api/v1/corpora/one/concordance?word=thing7").json()["lines"]
    link = {"id": line["id"], "base": 2, "other": 1}
    assert line["positions"][0] - line["start"] == 2

    remove(one, "before")
    add_files(one, {"texts.conllu": story("preface", *things)})
    run_jobs(delayed=True)
    combined(make_corpus(text("b", "tree"), "two"), one)
    for corpus in ("one", "both"):
        found = opened(corpus, **link)["line"]
        assert (found["text"], found["sentence"], found["marks"]) == ("the big thing7", 9, [[4, 7], [8, 14]])
        assert found["text_id"] != line["text_id"]
    assert opened(id=line["id"])["line"]["marks"] == []
    assert "not in the corpus" in opened("two", **link)["detail"]
    assert "no hit within one sentence" in opened(**link | {"base": 3})["detail"]
    assert "not the id" in opened(id="7")["detail"]
    assert "no longer has" in opened(id=line["id"][:-8] + "0" * 8)["detail"]
    remove_texts(one, one.texts.all())
    assert "removed" in opened(**link)["detail"]
