"""Whatever a folder holds is read or reported."""

import os
from pathlib import Path

from corpora.intake.folders import files_in
from corpora.intake.uploads import parser_of, read_now
from corpora.library.reports import report
from corpora.readers import ReadOptions
from tests.corpora.web.conftest import RAIN
from tests.support.corpus import conllu, make_corpus


def test_linked_and_unreadable_subfolders(transactional_db, tmp_path, monkeypatch):
    for name in ("texts/own", "texts/locked", "texts/.hidden", "elsewhere"):
        (tmp_path / name).mkdir(parents=True)
        (tmp_path / name / "a.conllu").write_text(conllu(RAIN, text=name))
    folder = tmp_path / "texts"
    links = {"linked": "../elsewhere", "twice": "../elsewhere", "alias": "own", "own/loop": "..", "up": ".."}
    for name, target in (links | {"dangling": "nowhere"}).items():
        (folder / name).symlink_to(target)
    os.mkfifo(folder / "pipe")
    corpus, iterdir = make_corpus({}), Path.iterdir

    def refusing(path):  # Permissions would not stop root.
        if path.name == "locked":
            raise PermissionError(13, "Permission denied")
        return iterdir(path)

    def add():
        choice = parser_of(corpus.uploads.first())
        read_now(corpus, list(files_in(folder)), ReadOptions(), choice, lambda share: None)
        return {file.file: file.problems for file in report(corpus).files}

    with monkeypatch.context() as patch:
        patch.setattr(Path, "iterdir", refusing)
        problems = add()
    assert sorted(problems) == ["dangling", "locked", "pipe", "up"]
    assert "Permission denied" in problems["locked"][0]
    assert sorted(corpus.texts.values_list("file__name", flat=True)) == ["linked/a.conllu", "own/a.conllu"]
    assert sorted(add()) == ["dangling", "pipe", "up"] and corpus.texts.count() == 3
