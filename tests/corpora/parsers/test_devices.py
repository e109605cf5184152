"""Choosing and leaving a GPU. The card is one that this PyTorch cannot drive, or a stand-in."""

import shutil
import subprocess
import sys

import pytest
import torch
from filelock import FileLock, Timeout

from corpora.parsers import ModelUnavailable, ParserChoice, devices, load_parser, stanza_parser
from corpora.parsers.stanza_folders import models_in
from corpora.parsers.stanza_parser import StanzaParser
from tests.support.tiny_model import PARAGRAPHS, tiny_model

pytestmark = pytest.mark.slow


@pytest.fixture
def choice(tmp_path):
    """A copy, so that no parser of an earlier test is reused."""
    return ParserChoice(model=str(shutil.copytree(tiny_model(), tmp_path / "model")))


@pytest.fixture(scope="module")
def expected():
    return StanzaParser(models_in(tiny_model())["en"]).parse(PARAGRAPHS)


@pytest.fixture
def card(monkeypatch):
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)


@pytest.fixture
def working_card(card, monkeypatch):
    monkeypatch.setattr(devices, "fault_of", lambda device: "")


@pytest.mark.skipif(torch.cuda.is_available(), reason="This machine's card works.")
def test_a_card_that_fails_its_trial_is_left_alone(card, choice, expected, tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    assert load_parser(choice, tmp_path / "models").parse(PARAGRAPHS) == expected
    [warning] = caplog.messages
    assert "The GPU cuda:0 cannot be used" in warning and "status" not in warning


def test_the_trial_passes_a_working_device_and_outlives_a_crash_or_a_hang(monkeypatch):
    assert devices.fault_of("cpu") == ""
    monkeypatch.setattr(devices, "_PROBE", ["sh", "-c", "kill -KILL $$"])
    assert devices.fault_of("cuda:0") == "its trial ended with status -9"
    monkeypatch.setattr(devices, "_PROBE", ["sh", "-c", "exec sleep 60"])
    monkeypatch.setattr(devices, "_SECONDS_TO_PROBE", 0.05)
    assert devices.fault_of("cuda:0") == "it does not answer"


def test_each_card_serves_one_process_while_that_lives(working_card, tmp_path, monkeypatch):
    code = "import filelock, sys; (lock := filelock.FileLock(sys.argv[1])).acquire(); print(); input()"
    command = [sys.executable, "-uc", code, tmp_path / ".gpu-0.lock"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as other:
        other.stdout.readline()
        assert devices.best_device(tmp_path) == "cpu"
        monkeypatch.setattr(torch.cuda, "device_count", lambda: 2)
        assert [devices.best_device(tmp_path) for _ in range(2)] == ["cuda:1", "cuda:1"]
        other.kill()
    assert devices.best_device(tmp_path) == "cuda:0"
    with pytest.raises(Timeout):
        FileLock(tmp_path / ".gpu-0.lock").acquire(blocking=False)


@pytest.mark.parametrize(
    ("stage", "error", "told"),
    [
        (
            "loading",
            torch.OutOfMemoryError("CUDA out of memory. Tried to allocate 2 GiB"),
            "ran out of memory",
        ),
        ("parsing", RuntimeError("CUDA error: CUBLAS_STATUS_ALLOC_FAILED"), "ran out of memory"),
        ("parsing", RuntimeError("CUDA error: launch failure\nMore."), "failed (CUDA error: launch failure)"),
    ],
)
def test_the_cpu_takes_over_from_a_card(
    stage, error, told, working_card, choice, expected, tmp_path, monkeypatch, caplog
):
    load, loaded = stanza_parser.load_pipeline, []

    def fail(*_, **__):
        raise error

    def failing_on_the_card(model, device, **options):
        loaded.append(device)
        pipeline = load(model, **options)
        if device != "cpu":
            pipeline.process = fail() if stage == "loading" else fail
        return pipeline

    monkeypatch.setattr(stanza_parser, "load_pipeline", failing_on_the_card)
    assert [load_parser(choice, tmp_path).parse(PARAGRAPHS) for _ in range(2)] == [expected, expected]
    assert loaded == ["cuda:0", "cpu"]
    assert caplog.messages == [f"The GPU cuda:0 {told}. Parsing goes on without it."]


def test_lack_of_memory_or_of_a_library_is_not_blamed_on_the_model(choice, tmp_path, monkeypatch):
    def too_much(*_, **__):
        return torch.empty(1 << 58)

    with monkeypatch.context() as patch, pytest.raises(MemoryError):
        patch.setattr(torch, "load", too_much)
        load_parser(choice, tmp_path)
    with monkeypatch.context() as patch, pytest.raises(ModelUnavailable, match="libraries is missing"):
        patch.setitem(sys.modules, "corpora.parsers.stanza_parser", None)
        load_parser(choice, tmp_path)
    parser = load_parser(choice, tmp_path)
    monkeypatch.setattr(torch, "cat", too_much)
    with pytest.raises(MemoryError):
        parser.parse(PARAGRAPHS)
