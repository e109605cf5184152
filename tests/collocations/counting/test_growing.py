"""However a corpus came to be what it is, its tables are those of a fresh import."""

import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from threading import Barrier

import numpy as np
import pytest
from django.db import connection

from collex_site.backup.restoring import restore
from collex_site.backup.saving import back_up
from collocations.counting import building, layers, packed, selection
from collocations.counting.blocks import FREQUENT
from collocations.counting.pairs import COFREQ
from collocations.databases import builds, merging, retiring
from collocations.databases.definitions import database_status, retry_build, save_database, stop_build
from collocations.databases.stacks import signed
from collocations.databases.tables import open_tables
from collocations.grammar import grammar_from_data, preset
from collocations.models import Block, Build, EarlierBlock, Layer
from corpora.base import sql
from corpora.jobs.queue import enqueue_publishing, published
from corpora.jobs.running import excuse_interrupted, run_next
from corpora.library.access import named
from corpora.library.removal import remove_texts
from corpora.models import Correction, Job
from corpora.store.packing import compress
from corpora.store.vocabulary import UNITS, Vocabulary
from tests.support.corpus import add_files, conllu, make_corpus, run_jobs

pytestmark = pytest.mark.django_db(transaction=True)

OBJECTS = grammar_from_data({"types": {"own": {"rules": ["NOUN <obj VERB"]}}})
COUNTING = ["read", "publish", "build"]


@pytest.fixture(autouse=True)
def everything_small(monkeypatch, settings):
    settings.SEGMENT_TOKENS = 64 * 150
    monkeypatch.setattr(selection, "STRETCH_TOKENS", 12)
    monkeypatch.setattr(packed, "_BLOCK_CELLS", 16)
    monkeypatch.setattr(building, "MOST_MATCHES", 200)
    monkeypatch.setattr(merging, "CELLS_PER_PIECE", 600)
    monkeypatch.setattr(merging, "_CELLS_AT_ONCE", 200)
    monkeypatch.setattr(retiring, "SECONDS_OF_GRACE", 1)
    monkeypatch.setattr(builds.built, "send", lambda *_, **__: None)
    monkeypatch.setattr(merging, "enqueue", lambda *_, **__: None)  # Nothing is prepared.


def sentences(chance, own):
    """Some words and prepositions are the text's own, and come and go with it."""

    def word(*stems):
        stem = chance.choice([*stems, *stems[:2], f"{stems[0]}{own}"])
        return f"{stem}{chance.choice(['', 's'])}:{stem}"

    def sentence():
        nouns = [word("cat", "dog", "idea", "plan") for _ in range(2)]
        return (
            f"{word('see', 'make')}/VERB/0/root {word('big', 'old')}/ADJ/3/amod {nouns[0]}/NOUN/1/obj "
            f"{word('on', 'at')}/ADP/5/case {nouns[1]}/NOUN/1/obl"
        )

    common = ["see/VERB/0/root cat/NOUN/1/obj", "make/VERB/0/root plan/NOUN/1/obj"]
    return [
        chance.choice(common) if chance.random() < 0.2 else sentence() for _ in range(chance.randint(1, 9))
    ]


def as_conllu(texts):
    return "".join(conllu(*each, text=name, genre=genre) for name, (genre, each) in texts.items())


def random_texts(chance, names):
    return {f"t{n}": (chance.choice(["news", "news", "law"]), sentences(chance, n % 30)) for n in names}


def everything(corpus, database="default"):
    """Word ids follow the spellings, so equal vocabularies give equal numbers."""
    tables = open_tables(named(corpus.name), database)
    words = np.arange(len(tables.vocabulary))
    found = [
        tables.vocabulary.keys(words),
        tables.vocabulary.tags(words),
        tables.summary.samples,
        tables.tokens,
    ]
    for unit in UNITS:
        parts = [tables.cell_parts(word, unit) for word in words]
        for word, (frequent, rare) in enumerate(parts):
            assert (frequent[:, COFREQ] >= FREQUENT).all() and (rare[:, COFREQ] < FREQUENT).all()
            assert tables.cells(word, unit, FREQUENT).tolist() == frequent.tolist()
        cells = [row for both in parts for part in both for row in part.tolist()]
        assert sorted(np.concatenate([*tables.scan(unit)]).tolist()) == sorted(cells)
        found += [cells, tables.sizes(unit).tolist(), tables.frequency(unit).tolist()]
    return [*found, builds.count_distinct_pairs(tables)]


def layers_of(corpus, database="default"):
    return list(corpus.databases.get(name=database).build.layers.order_by("pk"))


def define(corpus):
    grammar = preset("default", "ud2", "en")
    save_database(corpus, "news", grammar, where={"genre": ["news"]})
    save_database(corpus, "once", OBJECTS, skip_repeats=True)
    return ["default", "news", "once"]


class Killed(BaseException):
    pass


def run_until_killed(monkeypatch, kinds, survived):
    """The worker dies after it has written blocks, before it commits."""

    def dying(store):
        def store_blocks(*arguments):
            nonlocal survived
            store(*arguments)
            if (survived := survived - 1) < 0:
                raise Killed

        return store_blocks

    with monkeypatch.context() as patch, suppress(Killed):
        for module in (builds, merging):
            patch.setattr(module, "store_blocks", dying(module.store_blocks))
        while run_next(kinds=kinds):
            pass
    excuse_interrupted()


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.slow
def test_any_order_of_changes_and_kills_ends_in_the_tables_of_a_fresh_import(seed, settings, monkeypatch):
    chance, corrections, signs = random.Random(seed), [], set()
    texts = random_texts(chance, range(30))
    corpus = make_corpus(as_conllu(texts))
    databases = define(corpus)

    def correct(corpus, word):
        Correction.objects.create(corpus=corpus, word=word, pos="NOUN", to_word="cat", to_pos="NOUN")
        enqueue_publishing(corpus.pk)

    steps = ["add", "add", "add", "remove", "remove", "edit"]
    chance.shuffle(steps)
    steps.insert(chance.randrange(3), "correct")
    for number, step in enumerate(steps, start=1):
        if step == "add":
            texts |= (new := random_texts(chance, range(30 * number, 30 * number + chance.choice([1, 2, 8]))))
            add_files(corpus, {f"{number}.conllu": as_conllu(new)}, run=False)
        elif step == "correct":
            corrections.append("dog")
            correct(corpus, "dog")
        else:
            for name in chance.sample(
                sorted(corpus.texts.filter(removed=False).values_list("name", flat=True)), 2
            ):
                if step == "remove":
                    del texts[name]
                    remove_texts(corpus, corpus.texts.filter(name=name))
                else:
                    texts[name] = "law" if texts[name][0] == "news" else "news", texts[name][1]
                    corpus.texts.filter(name=name).update(metadata={"genre": texts[name][0]})
                    published.send(None, corpus=named("test"))
        run_until_killed(monkeypatch, chance.choice([COUNTING, None]), chance.randrange(8))
        signs |= set(Layer.objects.values_list("sign", flat=True))
    while run_next(kinds=COUNTING):
        pass
    assert signs == {1, -1} and max(len(layers_of(corpus, name)) for name in databases) > 2
    grown = [everything(corpus, name) for name in databases]
    monkeypatch.setattr(merging, "SECONDS_UNTIL_ERASED", 0)
    monkeypatch.setattr(merging, "LEAST_SHARE", 0)
    for name in databases:
        merging.merge_and_prepare(corpus.databases.get(name=name).build)
    run_jobs(delayed=True)
    assert (Layer.objects.count(), Build.objects.count(), Job.objects.count()) == (3, 3, 0)
    merged = [everything(corpus, name) for name in databases]

    settings.SEGMENT_TOKENS = 1 << 27
    fresh = make_corpus(as_conllu(texts), "fresh")
    define(fresh)
    for word in corrections:
        correct(fresh, word)
    run_jobs()
    assert grown == merged == [everything(fresh, name) for name in databases]


def uses(name, noun, preposition, times):
    return conllu(*[f"rely/VERB/0/root {preposition}/ADP/3/case {noun}/NOUN/1/obl"] * times, text=name)


def test_a_removed_text_leaves_the_tables_at_once_and_all_layers_later(monkeypatch):
    monkeypatch.setattr(building, "MOST_MATCHES", 1000)
    corpus = make_corpus(uses("a", "luck", "on", 200) + uses("secret", "plot", "upon", 3))
    (first,), before = layers_of(corpus), everything(corpus)
    remove_texts(corpus, corpus.texts.filter(name="secret"))
    run_jobs()
    assert [(layer.sign, layer.matches) for layer in layers_of(corpus)] == [(1, first.matches), (-1, 3)]
    assert "upon" not in open_tables(named("test"), "default").summary.sample_splits

    add_files(corpus, {"b.conllu": uses("b", "plot", "upon", 3)}, bring_back=True)
    assert everything(corpus) == before
    remove_texts(corpus, corpus.texts.filter(name="b"))
    run_jobs()
    remaining = everything(corpus)
    monkeypatch.setattr(merging, "SECONDS_UNTIL_ERASED", 0)
    run_jobs(delayed=True)
    ((_, words),) = signed(Layer.objects.values_list("pk", flat=True), "vocabulary", Vocabulary)
    assert words.spellings.to_pylist() == ["luck", "on", "rely"]
    assert Block.objects.values("layer").distinct().count() == 1
    assert everything(corpus) == remaining


def test_many_additions_leave_few_layers():
    corpus = make_corpus(uses("a", "luck", "on", 1000))
    for number in range(6):
        add_files(corpus, {f"{number}.conllu": uses(f"t{number}", f"w{number}", "on", 5)})
    assert [layer.matches for layer in layers_of(corpus)] == [1000, 30]


def test_two_workers_share_a_build_which_can_be_stopped_in_between(monkeypatch):
    corpus = make_corpus(as_conllu(random_texts(random.Random(1), range(60))))
    monkeypatch.setattr(building, "MOST_MATCHES", 1)
    database = save_database(corpus, "shared", preset("default", "ud2", "en"))
    assert run_next(kinds=["build"])
    both, real = Barrier(2, timeout=20), builds.Builder

    def builder(*arguments):
        both.wait()
        return real(*arguments)

    def work(_):
        with closing(connection):
            return run_next(kinds=["build"])

    with monkeypatch.context() as patch, ThreadPoolExecutor(2) as pool:
        patch.setattr(builds, "Builder", builder)
        assert all(pool.map(work, range(2)))
    stop_build(database)
    run_jobs(delayed=True)
    database.refresh_from_db()
    assert (database.build, database.next_build.layers.count()) == (None, 2)
    monkeypatch.setattr(building, "MOST_MATCHES", 1 << 20)
    retry_build(database)
    run_jobs()
    assert everything(corpus, "shared") == everything(corpus)


def test_an_edit_abandons_a_build_that_is_half_done():
    corpus = make_corpus(as_conllu(random_texts(random.Random(1), range(40))))
    database = save_database(corpus, "mine", preset("default", "ud2", "en"))
    assert run_next(kinds=["build"]) and run_next(kinds=["build"])
    save_database(corpus, "mine", OBJECTS, replacing=database)
    run_jobs(delayed=True)
    assert open_tables(corpus, "mine").summary.sample_types == ["own"]
    assert Build.objects.count() == 2 and not Layer.objects.filter(builds=None).exists()


def test_counts_that_would_not_fit_are_refused_and_the_old_tables_stay(monkeypatch):
    for module in (layers, builds):
        monkeypatch.setattr(module, "MOST_PER_SLOT", 105)
    corpus = make_corpus(uses("a", "luck", "on", 100))
    add_files(corpus, {"b.conllu": uses("b", "hope", "on", 10)})
    assert "more than 105 matches of one type" in database_status(corpus.databases.get()).message
    assert open_tables(corpus, "default").tokens == 300


def test_tables_from_before_layers_answer_until_the_next_build():
    texts = random_texts(random.Random(2), range(12))
    corpus = make_corpus(as_conllu(texts))
    tables, before = open_tables(corpus, "default"), everything(corpus)
    for number, unit in enumerate(UNITS):
        for first in range(0, len(tables.vocabulary), 5):
            words = range(first, min(first + 5, len(tables.vocabulary)))
            parts = zip(*(tables.cell_parts(word, unit) for word in words), strict=True)
            # Whole cells, each shuffled as one item.
            frequent, rare = (compress(np.concatenate(part).view("V48"), "lz4") for part in parts)
            EarlierBlock.objects.create(
                build_id=tables.build_id, unit=number, first_word=first, frequent=frequent, rare=rare
            )
    Layer.objects.all().delete()
    assert everything(corpus) == before

    texts |= (new := random_texts(random.Random(3), [12]))
    add_files(corpus, {"new.conllu": as_conllu(new)})
    run_jobs(delayed=True)
    assert not EarlierBlock.objects.exists()
    assert everything(corpus) == everything(make_corpus(as_conllu(texts), "fresh"))


@pytest.mark.slow
def test_a_backup_holds_the_layers_and_a_build_that_is_half_done(tmp_path):
    corpus = make_corpus(uses("a", "luck", "on", 300) + uses("b", "hope", "on", 300))
    add_files(corpus, {"c.conllu": uses("c", "luck", "upon", 5)})
    save_database(corpus, "half", preset("default", "ud2", "en"))
    assert run_next(kinds=["build"]) and run_next(kinds=["build"])
    before = everything(corpus)
    sql.execute("SET application_name = 'test of layers'")  # Other tests may have left connections.
    back_up(tmp_path / "backup", lambda share: None)
    restore(tmp_path / "backup", lambda share: None, replace=True)
    run_jobs()
    assert len(layers_of(corpus)) == 2
    assert everything(corpus) == everything(corpus, "half") == before
