"""Choosing, downloading and installing models."""

import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from corpora.base.errors import UserError
from corpora.parsers import (
    ModelUnavailable,
    ParserChoice,
    check_choice,
    ensure_model,
    language_code,
    languages,
    load_parser,
    model_choices,
    spacy_pipelines,
)
from corpora.parsers.stanza_downloads import resources_version
from corpora.parsers.stanza_folders import install, remove
from tests.support.server import Collex
from tests.support.tiny_model import SENTENCES, tiny_model

pytestmark = pytest.mark.slow

DEFAULT = ParserChoice()


def test_choosing_loads_no_heavy_library(tmp_path):
    code = """if True:
        import pathlib, sys
        from corpora.parsers import *
        model_choices(pathlib.Path(sys.argv[1])), check_choice(ParserChoice(), pathlib.Path(sys.argv[1]))
        assert not {"torch", "stanza", "spacy", "django"} & set(sys.modules)"""
    subprocess.run([sys.executable, "-c", code, tmp_path], check=True)


def test_languages_and_version_are_those_of_the_installed_stanza():
    import stanza
    from stanza.resources.default_packages import default_treebanks
    from stanza.resources.prepare_resources import allowed_empty_languages

    assert set(languages()) == set(default_treebanks) - {"multilingual", *allowed_empty_languages}
    assert resources_version() == stanza.__resources_version__


@pytest.mark.parametrize(
    ("code", "spellings"),
    [
        ("en", ["en", "EN", " English ", "en-GB", "en_US.UTF-8"]),
        ("zh-hans", ["zh", "zh-CN", "Chinese"]),
        ("zh-hant", ["zh-TW", "zh-Hant-HK"]),
        ("grc", ["Ancient Greek", "ancient_greek"]),
        ("nb", ["no", "Norwegian"]),
    ],
)
def test_languages_are_known_by_many_names(code, spellings):
    assert {language_code(spelling) for spelling in spellings} == {code}


def test_a_misspelt_language_gets_a_suggestion():
    with pytest.raises(UserError, match=r"Did you mean English \(en\)"):
        language_code("Englsh")


def test_a_model_is_downloaded_once_however_many_ask(published, tmp_path):
    check_choice(DEFAULT, tmp_path)
    assert published.requests == []
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda _: ensure_model(DEFAULT, tmp_path), range(3)))
    assert "\tdecision\tdecision\tNOUN\t" in load_parser(DEFAULT, tmp_path).parse(SENTENCES)[0]
    assert len(published.requests) == len(set(published.requests)) == 6
    assert len(list(tmp_path.rglob("*.pt"))) == 5


@pytest.mark.parametrize("faulty", ["resources", "depparse"])
@pytest.mark.parametrize(
    ("fault", "cause"), [("missing", "404"), ("cut off", "broke"), ("damaged", "damaged")]
)
def test_a_failed_download_is_explained_and_can_be_resumed(published, tmp_path, faulty, fault, cause):
    published.fault, published.faulty = fault, faulty
    with pytest.raises(
        ModelUnavailable, match=f"English could not be downloaded.*{cause}.*collex models add"
    ):
        ensure_model(DEFAULT, tmp_path)
    assert not [*tmp_path.rglob("*.part"), *tmp_path.rglob("depparse/*")]
    published.fault = None
    ensure_model(DEFAULT, tmp_path)
    assert published.requests.count("/en/pos/tiny.pt") == 1
    assert len(list(tmp_path.rglob("*.pt"))) == 5


def test_an_installed_model_is_the_default_for_its_language(published, tmp_path):
    install(tiny_model(), "house", tmp_path)
    assert load_parser(DEFAULT, tmp_path) is load_parser(ParserChoice(model="house"), tmp_path)
    assert published.requests == []
    menu = [
        (option.model, option.languages) for option in model_choices(tmp_path) if option.parser == "stanza"
    ]
    assert menu == [("", None), ("house", ("en",)), ("default_fast", None), ("default", None)]
    with pytest.raises(UserError, match="publishes no model “default” for German"):
        ensure_model(ParserChoice(language="de"), tmp_path)


@pytest.mark.parametrize(
    ("choice", "message"),
    [
        (ParserChoice("udpipe"), "Choose stanza or spacy"),
        (ParserChoice(language="xx"), "does not know the language"),
        (ParserChoice(model="huose"), "Choose one of these: house, default_fast"),
        (ParserChoice(model="../house"), "There is no model called"),
        (ParserChoice(language="de", model="house"), "parses English, not German"),
    ],
)
def test_an_impossible_choice_is_refused_with_the_remedy(tmp_path, choice, message):
    install(tiny_model(), "house", tmp_path)
    with pytest.raises(UserError, match=message):
        check_choice(choice, tmp_path)


def test_broken_folders_are_explained(tmp_path):
    folder = shutil.copytree(tiny_model(), tmp_path / "copy")
    with pytest.raises(UserError, match=r"Name the folder that holds resources\.json"):
        check_choice(ParserChoice(model=str(folder / "en")), tmp_path)
    (folder / "en/pos/tiny.pt").write_bytes(b"half a file")
    with pytest.raises(ModelUnavailable, match="could not be loaded"):
        load_parser(ParserChoice(model=str(folder)), tmp_path)
    (folder / "en/pos/tiny.pt").unlink()
    with pytest.raises(UserError, match="no complete Stanza model"):
        install(folder, "broken", tmp_path / "models")


@pytest.mark.parametrize("name", ["..", "downloads", "a/b", ""])
def test_names_stay_inside_the_models_folder(tmp_path, name):
    (tmp_path / "models/downloads").mkdir(parents=True)
    with pytest.raises(UserError, match="cannot be called"):
        install(tiny_model(), name, tmp_path / "models")
    with pytest.raises(UserError, match="no model called"):
        remove(name, tmp_path / "models")


def test_spacy_names_what_is_missing(spacy_folder, tmp_path, monkeypatch):
    with pytest.raises(ModelUnavailable, match="python -m spacy download"):
        check_choice(ParserChoice("spacy", "cop"), tmp_path)
    with pytest.raises(UserError, match="not a spaCy pipeline with a parser for German"):
        check_choice(ParserChoice("spacy", "de", str(spacy_folder)), tmp_path)
    monkeypatch.setattr(spacy_pipelines, "find_spec", lambda name: None)
    with pytest.raises(ModelUnavailable, match="pip install spacy"):
        check_choice(ParserChoice("spacy"), tmp_path)


def test_the_models_command(published, tmp_path):
    with Collex(tmp_path) as collex:
        assert "house for English" in collex.run("models", "add", tiny_model(), "--name", "house").stdout
        assert "for English is ready" in collex.run("models", "download", "English").stdout
        listed = [line.split() for line in collex.run("models", "list").stdout.splitlines()]
        assert ["house", "stanza", "installed", "English"] in listed
        assert ["default", "stanza", "downloaded", "English", "(en)"] in listed
        collex.run("models", "remove", "house")
        collex.run("models", "remove", "en")
        refused = collex.run("models", "remove", "house", check=False)
        assert refused.returncode == 1
        assert "no model called “house”" in refused.stderr
        assert not list(collex.data_dir.rglob("*.pt"))
        assert not (collex.data_dir / "postgres").exists()
