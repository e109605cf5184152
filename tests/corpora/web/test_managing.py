from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from collocations.databases.definitions import preset_for, save_database
from collocations.models import Build
from corpora.intake import batches
from corpora.intake.uploads import use_parser
from corpora.jobs.running import run_next
from corpora.library.access import named
from corpora.models import Chunk, Corpus, Job, Original, Text
from corpora.parsers import ParserChoice
from tests.corpora.web.conftest import DECISION, RAIN, TWO_TEXTS, signed_in
from tests.support.corpus import add_files, conllu, make_corpus, run_jobs
from tests.support.tiny_model import TEXT, tiny_model

API = "/api/v1/corpora/news"
JSON = "application/json"


@pytest.fixture
def news(owner):
    return make_corpus({"secret-folder.conllu": TWO_TEXTS, "broken.conllu": "1\tonly\n"}, "news", owner=owner)


def names(client, **query):
    return [text["name"] for text in client.get(f"{API}/texts", query).json()["texts"]]


def size(client):
    found = client.get(API).json()
    return found["state"], found["texts"]


def test_the_life_of_a_corpus_through_the_api(client):
    assert client.post("/api/v1/corpora", {"name": "news", "language": "English"}, JSON).status_code == 201
    assert size(client) == ("empty", 0)
    file = SimpleUploadedFile("a.conllu", TWO_TEXTS.encode())
    assert client.post(f"{API}/files", {"files": file}).json()["state"] == "reading"
    assert client.post(f"{API}/cancel").json()["state"] == "cancelled"
    run_jobs()
    assert client.post(f"{API}/retry").json()["state"] == "reading"
    client.post(f"{API}/texts", {"texts": [{"name": "third", "text": conllu(DECISION, RAIN)}]}, JSON)
    run_jobs()
    assert size(client) == ("ready", 3)
    assert b"".join(client.get(f"{API}/export")).count(b"# newdoc") == 3

    ids = [text["id"] for text in client.get(f"{API}/texts").json()["texts"]]
    assert client.get(f"{API}/texts/{ids[0]}/sentences").json() == ["She made a decision."]
    assert client.get(f"{API}/repeats").json()["repeats"][0] == {
        "sentence": "Heavy rain fell.",
        "times": 3,
        "tokens": 8,
    }
    assert client.post(f"{API}/texts/remove", {"ids": [*ids, 10**30]}, JSON).json() == {"removed": 3}
    run_jobs()
    Build.objects.exclude(retired=None).update(retired=named("news").created - timedelta(hours=1))
    run_jobs(delayed=True)
    assert not Job.objects.exists()
    assert size(client) == ("empty", 0)
    assert not Chunk.objects.exists()
    assert client.get("/corpora/news/").status_code == client.get("/corpora/news/repeats").status_code == 200

    assert client.patch(API, {"name": "olds", "public": True}, JSON).json()["public"]
    assert client.delete("/api/v1/corpora/olds").status_code == 204
    assert not Corpus.objects.exists()


def test_a_cookie_alone_changes_nothing(news, owner):
    browser = signed_in(owner, enforce_csrf_checks=True)
    for method, path in [("delete", API), ("post", f"{API}/cancel"), ("post", "/api/v1/uploads")]:
        assert getattr(browser, method)(path).status_code == 403
    browser.get("/")
    assert browser.delete(API, headers={"X-CSRFToken": browser.cookies["csrftoken"].value}).status_code == 204


def test_readers_see_no_files_problems_or_controls(news, client, stranger):
    add_files(news, {"raw.txt": "It rained."})  # It waits for a model.
    own = client.get("/corpora/news/").text
    assert all(each in own for each in ("broken.conllu", "Try again", "Remove ticked"))
    assert client.get(API).json()["status"]["message"]
    text = news.texts.first().pk
    for reader in (stranger, Client(SERVER_NAME="localhost")):
        page = reader.get("/corpora/news/").text
        assert "council" in page
        assert not any(
            each in page for each in ("secret-folder", "broken", "Try again", "Remove", "Settings")
        )
        assert reader.get(API).json()["status"]["message"] == ""
        for path in ("report", "export", "add", "settings", "delete", "metadata", "repeats", f"texts/{text}"):
            assert reader.get(f"/corpora/news/{path}").status_code in (302, 403)
        for path in ("work", "texts/remove"):
            assert reader.post(f"/corpora/news/{path}", {"text": text}).status_code in (302, 403)
        refusal = 403 if reader is stranger else 401
        assert reader.get(f"{API}/report").status_code == reader.delete(API).status_code == refusal
    assert len(names(client)) == 3


def test_search_and_paging(client, owner):
    many = "".join(conllu(DECISION, text=f"t{n}", part=n % 2) for n in range(7))
    make_corpus(many + TWO_TEXTS, "news", owner=owner)
    assert names(client, q="éTÉ") == names(client, q="FICT") == names(client, q="genre = Fiction") == ["Été"]
    assert names(client, q="genre") == names(client, q="%") == names(client, q="é[^\\") == []

    first = client.get(f"{API}/texts", {"q": "part=0", "top": 3}).json()
    assert (first["count"], first["before"]) == (4, None)
    last = client.get(f"{API}/texts", {"q": "part=0", "top": 3, "after": first["after"]}).json()
    assert ([text["name"] for text in last["texts"]], last["after"]) == (["t6"], None)
    assert client.get(f"{API}/texts", {"q": "part=0", "top": 3, "before": last["before"]}).json() == first

    client.post("/corpora/news/texts/remove", {"matching": "\u200b"})
    client.post("/corpora/news/texts/remove", {"matching": "part=0"})
    assert names(client) == ["t1", "t3", "t5", "council", "Été"]


def test_new_metadata_rebuilds_filtered_databases(news, client):
    database = save_database(news, "filtered", preset_for(news, "classic"), where={"genre": ["news"]})

    def tokens():
        run_jobs()
        database.refresh_from_db()
        return database.build.tokens

    assert tokens() == 5
    text = news.texts.get(name="Été").pk
    client.post(f"/corpora/news/texts/{text}", {"key": ["genre", ""], "value": ["news", ""]})
    assert tokens() == 13
    table = SimpleUploadedFile(
        "t.csv", "Name;genre;year\ncouncil;law;\nété;;1999\nnone;x;y\n".encode("cp1252")
    )
    result = client.post(f"{API}/metadata", {"files": table}).json()
    assert (result["texts"], result["examples"]) == (2, ["“none” (line 4)"])
    assert tokens() == 8
    assert Text.objects.get(pk=text).metadata == {"genre": "news", "year": "1999"}
    assert client.patch(f"{API}/texts/{text}", {"metadata": {"a=b": "c"}}, JSON).status_code == 400


def previewed_and_applied(client, name, table):
    preview = client.post("/corpora/news/metadata", {"table": SimpleUploadedFile(name, table)}).text
    held = preview.partition('name="held" value="')[2].partition('"')[0]
    return preview + client.post("/corpora/news/metadata", {"held": held}, follow=True).text


@pytest.mark.parametrize("kind", ["csv", "xlsx"])
def test_the_list_of_texts_can_be_uploaded_again(news, client, kind):
    news.texts.update(metadata={"year": "-44", "id": "=1+1"})
    table = b"".join(client.get("/corpora/news/texts", {"download": kind}))
    page = previewed_and_applied(client, f"t.{kind}", table)
    assert [text.metadata for text in news.texts.all()] == [{"year": "-44", "id": "=1+1"}] * 2
    assert "Set id, year for 2 texts" in page and "Collex kept" not in page


def test_a_downloaded_table_spares_what_was_changed_since(news, client):
    news.texts.update(metadata={"genre": "news", "year": "1990", "place": "Bern"})
    table = b"".join(client.get("/corpora/news/texts", {"download": "csv"})).replace(b",1990,", b",1991,")
    edited, other = news.texts.order_by("pk")
    client.patch(f"{API}/texts/{edited.pk}", {"metadata": {"genre": "law", "year": "1990"}}, JSON)

    def upload(table):
        page = previewed_and_applied(client, "t.csv", table)
        return page, [text.metadata for text in news.texts.order_by("pk")]

    wanted = other.metadata | {"year": "1991"}
    for _ in range(2):
        told, now = upload(table)
        assert now == [{"genre": "law", "year": "1991"}, wanted]
        assert "Collex kept 2 values" in told and f"genre of “{edited.name}” is “law”" in told
    assert upload(b"\n".join(line.rpartition(b",")[0] for line in table.splitlines()))[1] == [wanted] * 2


@pytest.mark.parametrize(("action", "texts"), [("discard", 1), ("retry", 2)])
@pytest.mark.slow
def test_cancelling_keeps_the_finished_texts(client, owner, monkeypatch, action, texts):
    monkeypatch.setattr(batches, "RAW_CHARACTERS", len(TEXT) + 10)
    corpus = make_corpus("", "news", owner=owner, model=tiny_model())
    add_files(corpus, {"a.txt": TEXT, "b.txt": f"{TEXT}\n\n{TEXT}"}, run=False)
    assert run_next(kinds=["read"]) and run_next(kinds=["parse"]) and run_next(kinds=["parse"])
    client.post(f"{API}/cancel")
    run_jobs()
    assert size(client) == ("cancelled", 1)
    assert str(tiny_model()) not in client.get("/corpora/news/").text + client.get("/corpora/news/add").text
    client.post("/corpora/news/work", {"action": action})
    run_jobs(delayed=True)
    assert size(client) == ("ready", texts)
    assert Text.objects.count() == texts
    assert not Chunk.objects.filter(annotation=None).exists()


def test_discarding_unread_files(news, client):
    add_files(news, {"more.conllu": conllu(RAIN)}, run=False)
    client.post(f"{API}/cancel")
    client.post(f"{API}/discard")
    assert size(client) == ("ready", 2)
    assert not Original.objects.exists()


def test_the_parser_can_change_until_a_text_is_annotated(news):
    spacy = ParserChoice("spacy", "en", "en_core_web_sm")
    waiting = make_corpus({"raw.txt": "It rained."}, "waiting")
    for corpus in (waiting, news):
        use_parser(corpus, spacy)
    assert (named("waiting").scheme, waiting.uploads.get().parser) == ("spacy", "spacy")
    assert (named("news").scheme, named("news").parser) == ("ud2", "stanza")


def test_deleting_takes_the_name_and_lists_the_losses(news, client):
    page = client.post("/corpora/news/delete", {"name": "other"}).text
    assert all(each in page for each in ("Nothing was deleted", "2 texts", "news/export", "“default”"))
    client.post("/corpora/news/delete", {"name": "news"})
    assert not Corpus.objects.exists()


def test_links_hold_with_any_name(client, owner):
    corpus = make_corpus(TWO_TEXTS, "50% <b>? #1", owner=owner)
    page, text = client.get(corpus.get_absolute_url()).text, corpus.texts.first().pk
    link = f"/corpora/50%25%20%3Cb%3E%3F%20%231/texts/{text}"
    assert f'href="{link}"' in page
    assert "<b>" not in page
    assert client.post(link, {"key": "year", "value": "1999"})["Location"] == link


def test_a_name_never_gives_away_another_administrators_corpus(client, django_user_model):
    second = signed_in(django_user_model.objects.create_superuser("second"))

    def created(by, name):
        return by.post("/api/v1/corpora", {"name": name, "language": "en"}, JSON).json().get("name")

    def renamed(by, old, name):
        return by.patch(f"/api/v1/corpora/{old}", {"name": name}, JSON).json().get("name")

    assert [created(client, "secret"), created(second, "secret")] == ["secret", "secret~second"]
    assert [created(second, "plan"), created(client, "plan")] == ["plan~second", "plan"]
    make_corpus(TWO_TEXTS, "by command")
    assert renamed(second, "by command", "by command") == "by command"
    assert created(client, "hidden") == "hidden"
    assert renamed(second, "by command", "hidden") == "hidden~second"
