import base64
import json
import random
import shutil
from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from corpora.base import limits
from corpora.intake import originals
from corpora.intake.arrivals import delete_abandoned
from corpora.jobs.running import DISK_FULL, RESERVE_BYTES
from corpora.library.access import named
from corpora.models import Corpus, Original, OriginalBlock
from tests.corpora.web.conftest import DECISION, RAIN, TWO_TEXTS
from tests.support.corpus import conllu, make_corpus, run_jobs
from tests.support.pages import found

TUS = {"Tus-Resumable": "1.0.0"}
GERMAN = (
    "Der Gemeinderat hat gestern Abend eine endgültige Entscheidung über die alte Brücke getroffen. "
    "Starker Regen hatte im März schwere Schäden verursacht, und die Händler warten seit Monaten."
)


def begin(client, size, name="file"):
    metadata = f"filename {base64.b64encode(name.encode()).decode()}"
    headers = TUS | {"Upload-Length": str(size), "Upload-Metadata": metadata}
    return client.post("/api/v1/uploads", b"", "text/plain", headers=headers)


def patch(client, url, offset, data):
    headers = TUS | {"Upload-Offset": str(offset)}
    return client.patch(url, data, "application/offset+octet-stream", headers=headers)


def send(client, data, name="file"):
    url = begin(client, len(data), name)["Location"]
    assert patch(client, url, 0, data).status_code == 204
    return url.rpartition("/")[2]


def test_pieces_of_any_size_make_up_the_file(client, monkeypatch):
    monkeypatch.setattr(originals, "BLOCK_BYTES", 64)
    data = random.Random(0).randbytes(1000)
    url, offset = begin(client, len(data))["Location"], 0
    for size in (1, 63, 64, 200, 5, 667):
        assert client.head(url, headers=TUS)["Upload-Offset"] == str(offset)
        assert patch(client, url, offset + 1, b"x").status_code == 409
        assert patch(client, url, offset, data[offset : offset + size]).status_code == 204
        offset += size
    assert patch(client, url, offset, b"x").status_code == 400
    (given,) = originals.inputs_of(Original.objects.all())
    assert given.open().read() == data


def test_head_repeats_the_metadata(client):
    metadata = f"relativePath AA==,filename {base64.b64encode('a/Köln.txt'.encode()).decode()}"
    headers = TUS | {"Upload-Length": "5", "Upload-Metadata": metadata}
    url = client.post("/api/v1/uploads", b"", "text/plain", headers=headers)["Location"]
    assert client.head(url, headers=TUS)["Upload-Metadata"] == metadata


def test_an_upload_is_its_senders_alone(client, stranger):
    key = send(client, TWO_TEXTS.encode())
    assert stranger.head(f"/api/v1/uploads/{key}", headers=TUS).status_code == 404
    assert stranger.delete(f"/api/v1/uploads/{key}", headers=TUS).status_code == 404
    arrivals = json.dumps([[key, "a.conllu", 0, 10]])
    assert "has not arrived" in stranger.post("/new", {"name": "theirs", "arrivals": arrivals}).text
    assert not Corpus.objects.exists()
    assert client.delete(f"/api/v1/uploads/{key}", headers=TUS).status_code == 204
    assert not OriginalBlock.objects.exists()


def test_limits(client):
    refused = begin(client, limits.UPLOAD_BYTES + 1)
    assert (refused.status_code, "100 GB" in refused.text) == (413, True)
    assert [begin(client, limits.UPLOAD_BYTES).status_code for _ in range(3)] == [201, 201, 400]


def test_only_abandoned_uploads_are_deleted(client):
    make_corpus(TWO_TEXTS, "news")
    _, added, fresh = (send(client, b"Some text.") for _ in range(3))
    client.post("/api/v1/corpora/news/texts", {"uploads": [added]}, "application/json")
    Original.objects.exclude(key=fresh).update(touched=timezone.now() - timedelta(limits.WAITING_DAYS + 1))
    delete_abandoned()
    assert {str(key) for key in Original.objects.values_list("key", flat=True)} == {added, fresh}


def test_small_files_travel_joined(client):
    first, unwanted, last = (conllu(sentence).encode() for sentence in (DECISION, "No/INTJ/0/root", RAIN))
    key = send(client, first + unwanted + last)
    arrivals = [[key, "news/a.conllu", 0, len(first)], [key, "b.conllu", len(first + unwanted), len(last)]]
    assert client.post("/new", {"name": "joined", "arrivals": json.dumps(arrivals)}).status_code == 302
    run_jobs()
    texts = client.get("/api/v1/corpora/joined/texts").json()["texts"]
    assert [(text["name"], text["tokens"]) for text in texts] == [("news/a.conllu", 5), ("b.conllu", 4)]
    assert not Original.objects.exists()


def test_the_plain_form_keeps_its_files_through_an_error(client):
    make_corpus(TWO_TEXTS, "taken")
    answer = client.post(
        "/new", {"name": "taken", "files": SimpleUploadedFile("a.conllu", TWO_TEXTS.encode())}
    )
    assert "is taken" in answer.text
    form = {
        "name": "free",
        "visibility": "public",
        "arrivals": found(answer, "//input[@name='arrivals']/@value")[0],
    }
    assert client.post("/new", form)["Location"] == "/corpora/free/"
    run_jobs()
    assert (named("free").version.texts, named("free").public) == (2, True)


def test_the_wrong_language_is_asked_about_once(client):
    form = {"name": "mixed", "language": "en", "text": GERMAN}
    answer = client.post("/new", form)
    assert "looks like German" in answer.text
    assert 'name="warned" value="en"' in answer.text
    assert not Corpus.objects.exists()
    assert client.post("/new", form | {"warned": "en"}).status_code == 302


SAMPLE = "//div[@class='sample']/p/text()"


def test_the_preview_takes_corrections(client):
    table = "title,body\nCafé,It rained all day in the old town.\n".encode("cp1252")
    form = {"preview": "1", "arrivals": json.dumps([[send(client, table), "a.csv", 0, len(table)]])}
    assert found(client.post("/new", form), SAMPLE) == ["It rained all day in the old town."]
    corrected = client.post("/new", form | {"text_column": "title", "encoding": "cp1251"})
    assert found(corrected, SAMPLE) == ["Cafй"]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"model": "stanza:/srv/models"}, "not on offer"),
        ({"model": "own"}, "not on offer"),
        ({"language": "Klingon"}, "Klingon"),
        ({"format": "wav"}, "no format"),
        ({"encoding": "nonsense"}, "no encoding"),
        ({"encoding": "base64"}, "no encoding"),
        ({"arrivals": "[[1]]"}, "damaged"),
        ({"name": "a/b"}, "A name needs"),
        ({"text": " "}, "nothing to add"),
    ],
)
def test_a_refusal_leaves_no_corpus(client, fields, message):
    answer = client.post("/new", {"name": "news", "text": "It rained."} | fields)
    assert answer.status_code == 400
    assert message in found(answer, "string(id('error'))")
    assert not Corpus.objects.exists()


def test_nothing_is_taken_in_that_would_use_up_the_disks_reserve(client, monkeypatch):
    def leave(free):
        monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=RESERVE_BYTES + free))

    make_corpus(TWO_TEXTS, "news")
    data = TWO_TEXTS.encode()
    url = begin(client, len(data))["Location"]
    leave(len(data) - 1)
    piece = patch(client, url, 0, data)
    assert (piece.status_code, piece.text) == (507, DISK_FULL)  # The browser tries again after a 507.
    for refused in (
        client.post("/api/v1/corpora/news/files", {"files": SimpleUploadedFile("a.conllu", data)}),
        client.post("/api/v1/corpora/news/texts", {"texts": [{"text": TWO_TEXTS}]}, "application/json"),
        client.post("/corpora/news/add", {"files": SimpleUploadedFile("a.conllu", data)}),
        client.post("/corpora/news/add", {"text": TWO_TEXTS}),
    ):
        assert (refused.status_code, "too little room" in refused.text) == (400, True)
    # A large form is refused before Django writes it to disk.
    large = client.post("/corpora/news/add", {"files": SimpleUploadedFile("a.txt", b"word " * 600_000)})
    assert (large.status_code, "too little room" in large.text) == (507, True)
    assert not OriginalBlock.objects.exists()

    leave(len(data))
    assert patch(client, url, 0, data).status_code == 204
    leave(-1)
    assert client.delete(url, headers=TUS).status_code == 204


@pytest.mark.parametrize(("columns", "is_parsed"), [(4, True), (6, False)])
def test_parsing_is_estimated_only_for_vertical_text_without_trees(client, columns, is_parsed):
    rows = ["1 Rain rain NOUN 2 nsubj", "2 falls fall VERB 0 root", "3 . . PUNCT 2 punct"]
    sentence = "".join("\t".join(row.split()[:columns]) + "\n" for row in rows)
    data = f"<s>\n{sentence}</s>\n".encode() * 50
    form = {"preview": "1", "arrivals": json.dumps([[send(client, data), "a.vert", 0, len(data)]])}
    assert ("Time for some" in client.post("/new", form).text) == is_parsed
