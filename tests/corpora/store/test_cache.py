"""What is derived from a version or a build: checked, made again, bounded and let go."""

import os
import shutil
from pathlib import Path
from uuid import uuid4

import numpy as np
import psutil
import pytest

from collocations.databases.definitions import existing_database, preset_for, save_database
from collocations.databases.tables import open_tables
from corpora.models import Corpus
from corpora.store import cache, cache_folders
from tests.support.corpus import conllu, make_corpus, run_jobs
from tests.support.server import wait_for

TEXT = conllu(*["She/PRON/2/nsubj made:make/VERB/0/root hard/ADJ/4/amod decisions:decision/NOUN/2/obj"] * 4)
ROW = "word=decision&type=v-n&collocate=make"
VIEWS = [
    "sketch?word=decision&min_freq=1",
    f"concordance?{ROW}",
    "concordance?q=hard+decisions",
    "thesaurus?word=decision",
    "words",
    "pairs",
]
AWAIT_JOBS = """import time; from corpora.models import Job
while Job.objects.filter(corpus__name="cached", state="open").exists(): time.sleep(0.1)"""


def answers(get, corpus):
    responses = [get(f"/api/v1/corpora/{corpus}/{view}") for view in VIEWS]
    assert [each.status_code for each in responses] == [200] * len(VIEWS)
    return [each.json() for each in responses]


def mapped(processes, folder):
    """The files under this folder that they have mapped, as the system names them."""
    if not Path("/proc/self/maps").exists():
        pytest.skip("This system does not list mapped files.")
    lines = (line for each in processes for line in Path(f"/proc/{each.pid}/maps").read_text().splitlines())
    return {line[line.index("/") :] for line in lines if str(folder) in line}


def cut(path):
    os.truncate(path, path.stat().st_size // 2)


def overwrite(path):
    with path.open("r+b") as file:
        file.seek(128)
        file.write(b"\xff" * (path.stat().st_size - 128))
    os.utime(path, ns=(0, path.stat().st_mtime_ns + 10**9))  # The clock may not have ticked yet.


def test_a_damaged_folder_is_made_again(transactional_db, client, settings):
    key = make_corpus(TEXT).version.key
    folder, expected = settings.CACHE_DIR / "versions" / key.hex, answers(client.get, "test")
    for damage, pattern in [
        (Path.unlink, "*/*"),
        (Path.unlink, "index/tokens.head.npy"),
        (cut, "*/values.json"),
        (cut, "*/*.npy"),
        (overwrite, "postings/*.npy"),
    ]:
        assert [damage(path) for path in folder.glob(pattern)]
        cache.sweep()
        assert answers(client.get, "test") == expected
    shutil.rmtree(settings.CACHE_DIR)
    cache.check_again()
    assert answers(client.get, "test") == expected
    cache.sweep()
    assert answers(client.get, "test") == expected and (folder / "index").is_dir()


def test_a_folder_in_another_format_is_made_again(db):
    key, made = uuid4(), []

    def numbers(key, name) -> np.ndarray:
        made.append(name)
        return np.arange(len(made))

    lengths = [len(cache.stored("numbers", format=each)(numbers)(key, "some")) for each in (1, 1, 2, 2)]
    assert lengths == [1, 1, 2, 2]


def test_memory_is_bounded_in_bytes(monkeypatch):
    monkeypatch.setattr(cache, "_memory", cache._Memory(3_500_000))
    key, zeros = uuid4(), cache.derived(lambda key, name, size: {name: [np.zeros(size, np.uint8)[:1]]})
    asked = [("a", 10**6), ("b", 10**6), ("c", 10**6), ("a", 10**6), ("d", 10**6), ("too large", 10**7)]
    assert all(name in zeros(key, name, size) for name, size in asked)
    assert {name for name, size in asked if zeros.is_ready(key, name, size)} == {"a", "c", "d"}


def test_what_another_host_deletes_is_let_go(transactional_db, client, settings, monkeypatch):
    monkeypatch.setattr(cache_folders, "_SECONDS_OF_GRACE", 0)
    corpus = make_corpus(TEXT)
    old, folder = open_tables(corpus, "default").key, settings.CACHE_DIR / "versions" / corpus.version.key.hex

    def held(name):
        cache.sweep()
        paths = [*mapped([psutil.Process()], folder), *map(str, folder.glob("*"))]
        return any(name in path for path in paths)

    answers(client.get, "test")
    save_database(
        corpus, "default", preset_for(corpus, "classic"), replacing=existing_database(corpus, "default")
    )
    run_jobs()
    assert held(old.hex)
    corpus.builds.exclude(retired=None).delete()
    assert not held(old.hex) and held("index")
    answers(client.get, "test")
    Corpus.objects.all().delete()
    assert not held("")


def test_a_running_server_survives_damage_and_frees_the_space(server, tmp_path):
    collex, admin = server.collex, server.sign_in()
    root = collex.data_dir / "cache/versions"

    def held():
        groups = [psutil.Process(collex.pid(name)) for name in ("web", "worker")]
        return mapped([child for group in groups for child in group.children()], root)

    def browse():
        # Each new connection may reach another process.
        return [answers(server.get, "cached") for _ in range(3)]

    def add(name):
        before = set(root.glob("*"))
        path = tmp_path / f"{name}.conllu"
        path.write_text(TEXT + conllu(f"{name}/NOUN/0/root"))
        collex.run("add", "cached", path, "--language", "en", "--public")
        (folder,) = set(root.glob("*")) - before
        return folder

    first, expected = add("first"), browse()
    collex.python(AWAIT_JOBS)
    for path in first.glob("*/*.npy"):
        os.truncate(path, 0)
    assert browse() == expected and "SIGBUS" not in server.output
    second = add("second")
    browse()
    assert any(second.name in path for path in held())
    assert admin.delete("/api/v1/corpora/cached").ok
    ours = (first.name, second.name, "(deleted)")
    wait_for(lambda: not any(name in path for path in held() for name in ours), 60, "the space to be freed")


def test_a_sweep_passes_over_a_folder_that_another_process_erases(settings, tmp_path, monkeypatch):
    settings.CACHE_DIR, scandir = tmp_path, os.scandir
    waste = tmp_path / "versions" / "a.waste"

    def erased_just_before(path):
        if isinstance(path, str | Path) and Path(path) == waste:
            waste.rmdir()
        return scandir(path)

    monkeypatch.setattr(os, "scandir", erased_just_before)
    for sweep in (lambda: cache_folders.erase_ended(set), cache_folders.erase_oldest_parts):
        waste.mkdir(parents=True)
        sweep()
        assert not waste.exists()
