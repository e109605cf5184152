import shutil
from types import SimpleNamespace

import pytest
from django.test import Client

from corpora import demo
from corpora.jobs.running import RESERVE_BYTES
from corpora.library.access import named
from corpora.library.removal import delete_corpus
from corpora.models import Corpus
from corpora.parallel.links import links_between
from tests.corpora.web.conftest import TWO_TEXTS
from tests.support.corpus import make_corpus, run_jobs

pytestmark = pytest.mark.django_db(transaction=True)


def test_the_demo_is_one_click_away_and_stays_deleted(client):
    visitor = Client(SERVER_NAME="localhost")
    demo.install()
    demo.install()
    assert named("demo").texts.count() == 12
    assert [file.problems for file in named("demo").uploads.get().files.all()] == [[]]
    assert 'href="/corpora/demo/sketch?word=decision"' in visitor.get("/").text
    assert "Start with Wikipedia" in client.get("/").text
    for word, best in zip(demo.HEADWORDS, ["make", "heavy", "pay", "play", "evidence"], strict=True):
        columns = visitor.get("/api/v1/corpora/demo/sketch", {"word": word}).json()["columns"]
        assert best in [item["word"] for column in columns for item in column["items"][:2]]

    run_jobs()
    english, french = map(named, demo.CORPORA)
    assert len(links_between(english, french, english.version.key, french.version.key).starts) == 120

    delete_corpus(english)
    delete_corpus(french)
    demo.install()
    assert not Corpus.objects.exists()


def test_a_corpus_of_the_same_name_is_left_alone():
    own = make_corpus(TWO_TEXTS, "demo")
    demo.install()
    assert own.texts.count() == 2
    assert demo.demo_among([own]) is None


def test_a_first_start_on_a_full_disk_leaves_the_demo_to_the_next(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=RESERVE_BYTES))
        demo.install()
    demo.install()
    assert named(demo.NAME).texts.count() == 12
