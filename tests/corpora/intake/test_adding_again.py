"""A text counts once, however often and in whatever state its file is added."""

import gzip
import io
import json
import random
import zipfile
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db.models.functions import Now

from collocations.models import Build
from corpora.intake import batches
from corpora.jobs.running import run_next
from corpora.models import Chunk, File, Job, RemovedText, Text
from tests.support.corpus import add_files, conllu, make_corpus, run_jobs
from tests.support.tiny_model import TEXT, tiny_model

pytestmark = pytest.mark.usefixtures("unprepared")

API = "/api/v1/corpora/news"
JSON = "application/json"


def words(number, count=3):
    letters = random.Random(number)
    return ["".join(letters.choices("abcdefghijklmnopqrstuvwxyz", k=7)) for _ in range(count)]


def trees(numbers, **heading):
    return conllu(
        *("{}/ADJ/2/amod {}/NOUN/3/nsubj {}/VERB/0/root".format(*words(n)) for n in numbers), **heading
    )


def prose(number):
    return " ".join(words(number, 9)).capitalize() + "."


def zipped(**members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(f"{name}.conllu", content)
    return buffer.getvalue()


def sizes(client):
    return sorted((text["name"], text["sentences"]) for text in client.get(f"{API}/texts").json()["texts"])


def sentences(client):
    return client.get(API).json()["sentences"]


def notes(upload):
    return " ".join(note for file in upload.files.order_by("pk") for note in file.notes)


def settle():
    """Until what is no longer needed has been erased."""
    run_jobs()
    Build.objects.exclude(retired=None).update(retired=Now() - timedelta(minutes=1))
    run_jobs(delayed=True)


def remove(client, **which):
    removed = client.post(f"{API}/texts/remove", which, JSON).json()["removed"]
    settle()
    return removed


def text_id(name):
    return Text.objects.get(name=name, removed=False).pk


def test_a_file_without_document_marks_grows(client, owner):
    corpus = make_corpus({"all.conllu": trees(range(500))}, "news", owner=owner)
    client.post(f"{API}/files", {"files": SimpleUploadedFile("all.conllu", trees(range(550)).encode())})
    settle()
    assert sizes(client) == [("all.conllu", 550)] and sentences(client) == 550
    assert "replaces its earlier self" in client.get("/corpora/news/").text
    assert Text.objects.count() == Chunk.objects.count() == 1

    resaved = gzip.compress(trees(range(550)).replace("\n", "\r\n").encode("utf-16"))
    again = {"copy.conllu.gz": resaved, "old/all.conllu": trees(range(500))}
    assert notes(add_files(corpus, again)).count("counted once") == 2
    assert "replaces" in notes(add_files(corpus, {"all (1).conllu": trees(range(600))}))
    assert sizes(client) == [("all (1).conllu", 600)]

    assert "Both are kept" in notes(add_files(corpus, {"all (1).conllu": trees(range(1000, 1010))}))
    add_files(corpus, {"all (1).conllu": trees(range(1000, 1012))})
    assert sizes(client) == [("all (1).conllu", 12), ("all (1).conllu", 600)]
    # Files of one name in several folders are different texts, even if they have much in common.
    add_files(corpus, {"2020/report.conllu": trees(range(2000, 2020))})
    add_files(corpus, {"2021/report.conllu": trees(range(2002, 2023))})
    assert sentences(client) == 612 + 41


def test_documents_are_known_by_name_and_content_in_any_archive(client, owner):
    first, second = trees(range(5), text="one", genre="news"), trees(range(5, 10), text="two")
    corpus = make_corpus({"a.zip": zipped(x=first + second, y=second)}, "news", owner=owner)
    assert sizes(client) == [("one", 5), ("two", 5)]
    kept, mended = text_id("one"), second.replace("NOUN", "PROPN")
    told = notes(add_files(corpus, {"b.zip": zipped(z=first + mended + trees([20], text="one"))}))
    assert all(part in told for part in ("counted once", "“two” has grown or been mended", "Both are kept"))
    assert sizes(client) == [("one", 1), ("one", 5), ("two", 5)] and Text.objects.filter(pk=kept).exists()
    assert b"PROPN" in client.get(f"{API}/export").getvalue()

    def found(query):
        return [text["name"] for text in client.get(f"{API}/texts", {"q": query}).json()["texts"]]

    assert found("x.conllu") == found("file=a.zip/x.conllu") == ["one"] and found("file=b.zip") == [
        "two",
        "one",
    ]
    assert found("conllu") == found("file=x.conllu") == []
    assert "?q=file%3Da.zip%2Fx.conllu" in client.get(f"/corpora/news/texts/{kept}").text
    assert client.post(f"{API}/texts/remove", {}, JSON).status_code == 400
    assert remove(client, file="b.zip") == 2 and sizes(client) == [("one", 5)]


def test_a_file_is_taken_out_of_its_archive_and_mended(client, owner):
    whole = trees(range(20))
    broken = whole.replace(trees([9]), trees([9]).replace("\t2\tamod", "\t7\tamod"))
    corpus = make_corpus({"harvest.zip": zipped(bad=broken)}, "news", owner=owner)
    assert sentences(client) == 19 and client.get(f"{API}/report").json()["count"] == 1
    add_files(corpus, {"harvest/bad.conllu": whole})
    assert sentences(client) == 20 and client.get(f"{API}/report").json()["count"] == 0


def json_lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def table(records):
    return "".join(",".join(row) + "\n" for row in [records[0], *(each.values() for each in records)])


@pytest.mark.parametrize(
    ("name", "written", "with_ids"),
    [("r.jsonl", json_lines, True), ("r.jsonl", json_lines, False), ("r.csv", table, False)],
)
@pytest.mark.slow
def test_mended_records_count_once_and_leave_the_report(client, owner, name, written, with_ids):
    records = [({"id": f"r{n}"} if with_ids else {}) | {"text": prose(n), "year": "199"} for n in (1, 2, 3)]
    broken = written(records).replace(prose(2), '"' if written is json_lines else "")
    corpus = make_corpus({name: broken}, "news", owner=owner, model=tiny_model())
    before = set(Text.objects.values_list("pk", flat=True))
    add_files(corpus, {name: broken})
    assert client.get(f"{API}/report").json()["count"] == 1 and len(before) == 2

    def contents():
        texts = client.get(f"{API}/texts").json()["texts"]
        assert len({text["name"] for text in texts}) == len(texts)
        return sorted(" ".join(client.get(f"{API}/texts/{text['id']}/sentences").json()) for text in texts)

    add_files(corpus, {name: written(records)})
    assert contents() == sorted(map(prose, (1, 2, 3))) and Text.objects.filter(pk__in=before).count() == 2
    assert client.get(f"{API}/report").json()["count"] == 0
    assert "Something was skipped" not in client.get("/corpora/news/").text

    # A record is put first, a word is mended, and so is a field.
    records = [records[1] | {"text": prose(0)} | ({"id": "r0"} if with_ids else {}), *records]
    records[3]["text"], records[1]["year"] = prose(3).replace(words(3)[1], "mended"), "1990"
    assert "kept" not in notes(add_files(corpus, {name: written(records)}))
    add_files(corpus, {f"renamed-{name}": written(records)})
    assert contents() == sorted(record["text"] for record in records)
    assert Text.objects.get(pk=min(before)).metadata == {"year": "1990"}


@pytest.mark.parametrize("edits_recorded", [True, False], ids=["new", "from an earlier release"])
def test_edited_metadata_outlasts_the_file(client, owner, edits_recorded):
    corpus = make_corpus(trees(range(5), text="a", genre="nws", year=1, note="x"), "news", owner=owner)
    client.patch(f"{API}/texts/{text_id('a')}", {"metadata": {"genre": "news", "year": "1"}}, JSON)
    client.post(f"{API}/metadata", {"files": SimpleUploadedFile("m.csv", b"text name,author\na,Ann\n")})
    if not edits_recorded:
        Text.objects.update(edits=None)
        File.objects.update(opening="")
    edited = {"genre": "news", "year": "1", "author": "Ann"}
    add_files(corpus, {"texts.conllu": trees(range(5), text="a", genre="nws", year=1, note="x")})
    assert Text.objects.get().metadata == edited
    for size in (6, 7):
        add_files(
            corpus, {"texts.conllu": trees(range(size), text="a", genre="nws", year=2, note="x", more="y")}
        )
    from_file = {"year": "2"} if edits_recorded else {"note": "x"}
    assert Text.objects.get(removed=False).metadata == edited | from_file | {"more": "y"}
    assert sizes(client) == [("a", 7)]


@pytest.mark.parametrize("halt", [Job.State.CANCELLED, Job.State.FAILED])
@pytest.mark.slow
def test_a_text_stays_until_all_of_its_later_self_is_parsed(client, owner, monkeypatch, halt):
    monkeypatch.setattr(batches, "RAW_CHARACTERS", len(TEXT) + 10)
    corpus = make_corpus({"a.txt": TEXT}, "news", owner=owner, model=tiny_model())
    before, first = sentences(client), text_id("a.txt")

    def begin_replacing():
        add_files(corpus, {"a.txt": f"{TEXT}\n\n{prose(1)}"}, run=False)
        assert run_next(kinds=["read"]) and run_next(kinds=["parse"])
        assert Job.objects.filter(kind="parse").update(state=halt) == 1
        settle()
        assert sentences(client) == before and client.get(f"{API}/texts/{first}/sentences").json()

    begin_replacing()
    client.post(f"{API}/discard")
    settle()
    assert sizes(client) == [("a.txt", before)]
    begin_replacing()
    client.post(f"{API}/retry")
    settle()
    assert sentences(client) == before + 1 and sizes(client) == [("a.txt", before + 1)]


def test_uploads_that_wait_together_replace_each_other(client, owner):
    corpus = make_corpus({"a.conllu": trees(range(10))}, "news", owner=owner)
    for size in (11, 12, 12):
        add_files(corpus, {"a.conllu": trees(range(size))}, run=False)
    run_jobs()
    assert sizes(client) == [("a.conllu", 12)] and sentences(client) == 12

    add_files(corpus, {"a.conllu": trees(range(13))}, run=False)
    current = text_id("a.conllu")
    assert run_next(kinds=["read"])
    assert remove(client, ids=[current]) == 2 and not Text.objects.exists()


def test_a_removed_text_stays_out_until_it_is_brought_back(client, owner):
    def folder(size):
        return {"f/a.conllu": trees(range(size)), "f/b.conllu": trees([90], text="b") + trees([91], text="c")}

    corpus = make_corpus(folder(30), "news", owner=owner)
    assert "bring_back" not in client.get("/corpora/news/add").text
    assert remove(client, ids=[text_id("f/a.conllu"), text_id("b")]) == 2
    remembered = b"".join(bytes(each.fingerprint) for each in RemovedText.objects.all())
    assert Text.objects.count() == 1 and not any(word.encode() in remembered for word in words(0) + words(90))

    grown = folder(35) | {"f/b.conllu": trees([90, 92], text="b") + trees([91], text="c")}
    for files in (folder(30), grown, {"copy.conllu": trees(range(30)), "b.conllu": trees([90], text="b")}):
        assert notes(add_files(corpus, files)).count("stays out") == 2
        assert sizes(client) == [("c", 1)]
    assert "Bring back removed texts" in client.get("/corpora/news/").text
    assert "stays out" in " ".join(client.get(f"{API}/report").json()["notes"])

    assert "bring_back" in client.get("/corpora/news/add").text
    sent = SimpleUploadedFile("a.conllu", trees(range(30)).encode())
    assert (
        client.post("/corpora/news/add", {"files": sent, "bring_back": "on", "warned": "en"}).status_code
        == 302
    )
    sent = SimpleUploadedFile("b.conllu", trees([90], text="b").encode())
    assert client.post(f"{API}/files?bring_back=true", {"files": sent}).status_code == 202
    run_jobs()
    assert sizes(client) == [("a.conllu", 30), ("b", 1), ("c", 1)] and not RemovedText.objects.exists()
