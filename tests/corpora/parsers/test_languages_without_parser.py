"""Stanza knows Uzbek, but publishes no parser for it."""

import json
import shutil

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from corpora.intake.menu import menu
from corpora.library.access import named
from corpora.models import Corpus
from corpora.parsers.stanza_folders import install
from tests.corpora.readers.files import zipped
from tests.corpora.web.conftest import signed_in
from tests.support.corpus import conllu, run_jobs
from tests.support.pages import found
from tests.support.tiny_model import tiny_model

pytestmark = pytest.mark.slow

NOTICE = "Stanza publishes no parser for Uzbek."
RAW = "Men kitob o‘qidim."
PARSED = conllu("Men/PRON/3/nsubj kitob/NOUN/3/obj o‘qidim/VERB/0/root")


@pytest.fixture
def client(transactional_db, django_user_model):
    return signed_in(django_user_model.objects.create_superuser("owner"))


def test_the_form_says_so_first_and_takes_parsed_files(client, published):
    assert NOTICE in client.post("/new", {"preview": "1", "language": "uz"}).text
    assert "no parser" not in client.post("/new", {"preview": "1", "language": "de"}).text
    form = {"name": "uzbek", "language": "uz"}
    assert NOTICE in found(client.post("/new", form | {"text": RAW}), "string(id('error'))")
    assert not Corpus.objects.exists()

    treebank = zipped({"README.txt": RAW.encode(), "uz.conllu": PARSED.encode()})
    assert client.post("/new", form | {"files": SimpleUploadedFile("uz.zip", treebank)}).status_code == 302
    run_jobs()
    details = client.get("/api/v1/corpora/uzbek").json()
    assert (details["state"], details["texts"], details["tokens"]) == ("ready", 1, 3)
    [left_out] = client.get("/api/v1/corpora/uzbek/report").json()["files"]
    assert "README.txt" in left_out["file"] and NOTICE in left_out["problems"][0]
    assert NOTICE in client.get("/corpora/uzbek/add").text
    assert published.requests == []


def test_the_api_says_so_first_and_takes_parsed_files(client):
    def post(path, body):
        return client.post(f"/api/v1/corpora{path}", body, "application/json")

    [only] = client.get("/api/v1/models?language=Uzbek").json()
    assert NOTICE in only["notice"]
    assert NOTICE in post("", {"name": "uzbek", "language": "uz"}).json()["notice"]
    assert post("", {"name": "german", "language": "de"}).json()["notice"] == ""
    refused = post("/uzbek/texts", {"texts": [{"text": RAW}]})
    assert refused.status_code == 400 and NOTICE in refused.text
    assert post("/uzbek/texts", {"texts": [{"text": PARSED}]}).status_code == 202
    run_jobs()
    assert named("uzbek").version.tokens == 3


def test_the_command_says_so_first_and_takes_parsed_files(published, collex, tmp_path):
    (tmp_path / "raw.txt").write_text(RAW)
    (tmp_path / "uz.conllu").write_text(PARSED)
    added = collex.run("add", "uzbek", tmp_path / "raw.txt", tmp_path / "uz.conllu", "--language", "uz")
    assert added.stderr.startswith(NOTICE)
    assert "raw.txt: this text was left out" in added.stderr
    assert "1 text, 1 sentence, 3 tokens" in added.stdout
    assert published.requests == []


def test_an_installed_model_lifts_the_notice(settings, tmp_path):
    folder = shutil.copytree(tiny_model(), tmp_path / "own")
    (folder / "en").rename(folder / "uz")
    index = folder / "resources.json"
    index.write_text(json.dumps({"uz": json.loads(index.read_text())["en"]}))
    settings.MODELS_DIR = tmp_path / "models"
    install(folder, "own", settings.MODELS_DIR)
    assert [(item.key, item.notice) for item in menu("uz")] == [("stanza", ""), ("stanza:own", "")]
