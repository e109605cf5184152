"""Faults while `collex add` works, with no server beside it."""

import os
import signal

import psutil
import pytest
from django.db import OperationalError

from collex_site.commands.foreground import outlasting_restarts
from corpora.base import sql
from tests.collex_site.faults.conftest import TREES
from tests.collex_site.faults.support import TEXT, Gated, kill
from tests.support.corpus import conllu
from tests.support.server import wait_for
from tests.support.tiny_model import tiny_model

pytestmark = pytest.mark.processes


@pytest.fixture(scope="module")
def _first_start(tmp_path_factory):
    """Three commands have begun at once on an empty data folder."""
    with Gated(tmp_path_factory.mktemp("commands")) as collex:
        (collex.folder / "texts.conllu").write_text(TREES)
        (collex.folder / "text.txt").write_text(TEXT)
        commands = [add(collex, name, "texts.conllu") for name in ("same", "same", "other")]
        for command in commands:
            command.process.wait(300)
        collex.install_gates()
        yield collex, commands


@pytest.fixture
def collex(_first_start):
    yield _first_start[0]
    _first_start[0].shut()


def add(collex, name, file):
    model = ["--model", tiny_model()] if file.endswith(".txt") else []
    return collex.start("add", name, file, "--language", "en", *model)


def succeeds(command):
    assert command.process.wait(300) == 0 and "Traceback" not in command.output, command.output
    return command.output


def parsers(command):
    children = psutil.Process(command.process.pid).children()
    return [child for child in children if "collex_site.commands.foreground" in child.cmdline()]


def test_commands_start_at_once_on_an_empty_data_folder(_first_start, undisturbed):
    collex, commands = _first_start
    assert sum("counted once" in succeeds(command) for command in commands) == 1
    assert collex.tables("same") == collex.tables("other") == undisturbed[TREES]


def test_add_is_killed_at_every_stage_and_run_again(collex, undisturbed):
    finished = set()
    for gate in ("reading", "parsing", "building"):
        collex.shut(gate)
        command = add(collex, "killed", "text.txt")
        backend = collex.held(gate)
        if gate == "parsing":
            finished = wait_for(lambda: collex.parsed("killed"))
        doomed = parsers(command)
        command.stop(signal.SIGKILL)
        kill(*doomed)
        collex.hang_up(backend)
    collex.shut()
    succeeds(add(collex, "killed", "text.txt"))
    assert collex.tables("killed") == undisturbed[TEXT]
    assert collex.parsed("killed") > finished and len(collex.parsed("killed")) == 3


def test_add_outlasts_its_parsers_and_postgresql(collex, undisturbed):
    collex.shut("parsing")
    command = add(collex, "outlasting", "text.txt")
    collex.held("parsing")
    kill(*parsers(command))
    collex.shut("building")
    collex.held("building")
    os.kill(collex.postgres_pid(), signal.SIGQUIT)
    command.expect("PostgreSQL does not answer")
    collex.shut()
    succeeds(command)
    assert collex.tables("outlasting") == undisturbed[TEXT]


def test_add_says_that_its_corpus_was_deleted(collex):
    (collex.folder / "tea.conllu").write_text(conllu("strong/ADJ/2/amod tea/NOUN/0/root"))
    collex.shut("building")
    command = add(collex, "deleted", "tea.conllu")
    collex.held("building")
    collex.python(
        "from corpora.library import access as a, removal; removal.delete_corpus(a.named('deleted'))"
    )
    assert command.process.wait(120) == 1
    assert "deleted the corpus meanwhile" in command.output and "Traceback" not in command.output


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGQUIT], ids=["stopped", "crashed"])
def test_add_reads_again_after_losing_postgresql(collex, undisturbed, stop):
    name = f"cut-off-{stop}"
    collex.shut("reading")
    command = add(collex, name, "texts.conllu")
    collex.held("reading")
    os.kill(collex.postgres_pid(), stop)
    command.expect("PostgreSQL does not answer")
    collex.shut()
    assert "counted once" not in succeeds(command)
    assert collex.tables(name) == undisturbed[TREES]


def test_an_error_that_waiting_cannot_mend_is_not_waited_out(db):
    def fail():
        sql.execute("DO $$ BEGIN RAISE out_of_memory; END $$")

    with pytest.raises(OperationalError, match="out_of_memory"):
        outlasting_restarts(fail)
