"""Whatever happens to a database or its corpus, and whenever, it ends with the right tables."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from collocations.databases import builds, retiring
from collocations.databases import definitions as databases
from collocations.databases.tables import NotBuilt, open_tables
from collocations.grammar import grammar_from_data
from collocations.models import Block, Build
from collocations.queries.options import SketchOptions
from collocations.queries.sketch.sketch import word_sketch
from collocations.queries.sources import Source
from corpora.base.errors import UserError
from corpora.jobs.running import run_next
from corpora.jobs.status import corpus_status
from corpora.library.access import named
from corpora.library.removal import remove_texts
from corpora.models import Job
from tests.collocations.editor.texts import MORE_TEXTS
from tests.support.corpus import add_files, run_jobs

OBJECTS = grammar_from_data({"types": {"own": {"rules": ["NOUN <obj VERB"]}}})
ADJECTIVES = grammar_from_data({"types": {"own": {"rules": ["NOUN amod> ADJ"]}}})


def collocates(name="mine"):
    sketch = word_sketch(Source.open(named("test"), name), SketchOptions(word="decision", min_freq=1))
    return {item.word: item.cofreq for column in sketch.as_json()["columns"] for item in column["items"]}


def save(grammar, **settings):
    corpus = named("test")
    replacing = corpus.databases.filter(name="mine").first()
    return databases.save_database(corpus, "mine", grammar, replacing=replacing, **settings)


@pytest.fixture(autouse=True)
def no_grace(monkeypatch):
    monkeypatch.setattr(retiring, "SECONDS_OF_GRACE", 0)


@pytest.fixture
def mine(corpus):
    database = save(OBJECTS)
    run_jobs()
    return database


@pytest.fixture
def meanwhile(monkeypatch):
    """Has another connection act in the middle of the next build. The build must not hold it up."""

    def plan(action):
        real = builds.Builder

        def act():
            try:
                with connection.cursor() as cursor:
                    cursor.execute("SET lock_timeout = '20s'")
                action()
            finally:
                connection.close()

        def builder(*arguments):
            monkeypatch.setattr(builds, "Builder", real)
            with ThreadPoolExecutor(1) as pool:
                acts.append(pool.submit(act))
            return real(*arguments)

        monkeypatch.setattr(builds, "Builder", builder)

    acts = []
    yield plan
    assert [act.result() for act in acts] == [None]


def test_old_tables_serve_until_new_texts_are_counted_by_the_stored_grammar(corpus, mine):
    add_files(corpus, {"more.conllu": MORE_TEXTS}, run=False)
    while run_next(kinds=["read", "publish", "tidy"]):
        pass
    assert named("test").version.texts == 4
    assert (collocates(), databases.database_status(mine).state) == ({"make": 3}, "building")
    run_jobs()
    assert (collocates(), databases.database_status(mine).state) == ({"make": 4, "reach": 1}, "ready")


def test_removed_texts_leave_the_tables_and_then_the_disk(corpus, mine):
    remove_texts(corpus, corpus.texts.filter(name="ruling"))
    while run_next(kinds=["publish", "tidy"]):
        pass
    assert collocates() == {"make": 3}
    run_jobs(delayed=True)
    assert collocates() == {"make": 1}
    assert (corpus.builds.count(), corpus.versions.count(), corpus.texts.count()) == (2, 1, 2)


def test_a_restriction_holds_for_new_texts(corpus):
    save(OBJECTS, where={"genre": ["news"], "year": ["2000.."]})
    run_jobs()
    assert collocates() == {"make": 1}
    add_files(corpus, {"more.conllu": MORE_TEXTS})
    assert collocates() == {"make": 2, "reach": 1}


def test_repeated_sentences_can_count_once(corpus):
    save(OBJECTS, skip_repeats=True)
    run_jobs()
    assert collocates() == {"make": 1}


@pytest.mark.parametrize("removed", [["ruling"], ["ruling", "storm", "verdict"]])
def test_a_database_outlives_its_last_text(corpus, removed):
    database = save(OBJECTS, where={"genre": ["law"]})
    remove_texts(corpus, corpus.texts.filter(name__in=removed))
    run_jobs(delayed=True)
    assert not Job.objects.exists()
    assert open_tables(named("test"), "mine").tokens == 0
    add_files(corpus, {"more.conllu": MORE_TEXTS.replace("news", "law")})
    assert (collocates(), databases.database_status(database).state) == ({"make": 1, "reach": 1}, "ready")


def test_an_edit_during_a_build_withdraws_it(corpus, meanwhile):
    save(OBJECTS)
    meanwhile(lambda: save(ADJECTIVES))
    assert run_next()
    with pytest.raises(NotBuilt):
        collocates()
    run_jobs()
    assert collocates() == {"hard": 3}


def test_an_edit_that_is_taken_back_during_its_build_leaves_the_old_tables(mine, meanwhile):
    save(ADJECTIVES)
    meanwhile(lambda: save(OBJECTS))
    run_jobs()
    assert collocates() == {"make": 3}
    assert not Job.objects.exists()


def test_the_corpus_is_not_ready_before_an_edited_database_has_its_new_texts(corpus, mine):
    add_files(corpus, {"more.conllu": MORE_TEXTS}, run=False)
    while run_next(kinds=["read", "publish"]):
        pass
    run_next(kinds=["build"])  # that of default
    save(ADJECTIVES)
    assert corpus_status(named("test")).state == "building"
    run_jobs()
    assert (collocates(), corpus_status(named("test")).state) == ({"hard": 4}, "ready")


def test_a_database_deleted_during_its_build_leaves_nothing(corpus, mine, meanwhile):
    save(ADJECTIVES)
    meanwhile(lambda: databases.delete_database(mine))
    run_jobs(delayed=True)
    default = corpus.databases.get()
    assert [build.pk for build in Build.objects.all()] == [default.build_id]
    assert not Block.objects.exclude(layer__builds=default.build).exists()
    assert not Job.objects.exists()


def test_a_database_renamed_during_its_build_gets_its_tables(corpus, meanwhile):
    database = save(OBJECTS)
    meanwhile(lambda: databases.rename_database(database, "ours"))
    run_jobs()
    assert collocates("ours") == {"make": 3}


def test_texts_added_during_a_build_are_counted_after_it(corpus, meanwhile):
    save(OBJECTS)
    meanwhile(lambda: add_files(corpus, {"more.conllu": MORE_TEXTS}))
    assert run_next()
    assert collocates() == {"make": 3}
    run_jobs(delayed=True)
    assert collocates() == {"make": 4, "reach": 1}
    assert corpus.versions.count() == 1


def test_texts_can_change_twice_while_a_build_holds_the_version_between(corpus, mine, meanwhile, caplog):
    add_files(corpus, {"more.conllu": MORE_TEXTS}, run=False)

    def remove_and_tidy():
        remove_texts(corpus, corpus.texts.filter(name="ruling"))
        while run_next(kinds=["publish", "tidy"]):
            pass

    meanwhile(remove_and_tidy)
    run_jobs(delayed=True)
    assert collocates() == {"make": 2, "reach": 1}
    assert (corpus.versions.count(), Job.objects.count(), caplog.text) == (1, 0, "")


def test_a_build_that_halts_is_forgotten_once_its_successor_is_done(corpus, meanwhile):
    database = save(OBJECTS)

    def add_texts_and_halt():
        add_files(corpus, {"more.conllu": MORE_TEXTS})
        first = corpus.jobs.filter(kind="build", subject=database.pk).earliest("pk")
        Job.objects.filter(pk=first.pk).update(state=Job.State.FAILED)

    meanwhile(add_texts_and_halt)
    run_jobs()
    assert (collocates(), databases.database_status(database).state) == ({"make": 4, "reach": 1}, "ready")


def test_a_stopped_build_keeps_the_old_tables_and_can_be_retried(mine, meanwhile):
    save(ADJECTIVES)
    meanwhile(lambda: databases.stop_build(mine))
    run_jobs()
    assert (collocates(), databases.database_status(mine).state) == ({"make": 3}, "cancelled")
    databases.retry_build(mine)
    run_jobs()
    assert collocates() == {"hard": 3}


def test_default_can_be_neither_renamed_nor_deleted(corpus):
    default = corpus.databases.get()
    with pytest.raises(UserError, match="keeps a database"):
        databases.rename_database(default, "other")
    with pytest.raises(UserError, match="keeps a database"):
        databases.delete_database(default)
