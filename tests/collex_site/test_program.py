"""How the `collex` program starts and fails."""

import subprocess
import sys
from pathlib import Path

import pytest

# Runs the real program with one more command, whose body is the first argument.
WITH_COMMAND = """
import os, signal, sys, click
from collex_site import cli
from corpora.base.errors import UserError
probe = click.command()(lambda: exec(sys.argv[1]))
cli.COMMANDS["probe"] = "__main__:probe"
cli.main(["probe"])
"""


def run(collex, body, **options):
    command = [sys.executable, "-c", WITH_COMMAND, body]
    options = {"stdout": subprocess.PIPE, "env": collex.environment} | options
    return subprocess.run(command, stderr=subprocess.PIPE, encoding="utf-8", **options)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("raise UserError('No such corpus. Add it.')", "Error: No such corpus. Add it."),
        ("open('/no/such/file')", "/no/such/file: No such file"),
        ("signal.default_int_handler(2, None)", "Interrupted"),
    ],
)
def test_failures_are_messages(collex, body, message):
    done = run(collex, body)
    assert done.returncode and message in done.stderr and "Traceback" not in done.stderr


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="This system has no /dev/full.")
def test_full_disk(collex):
    with Path("/dev/full").open("w") as full:
        done = run(collex, "print('result')", stdout=full)
    assert (done.returncode, done.stderr) == (
        1,
        "Error: The disk is full. Make room and run the command again.\n",
    )


def test_closed_pipe_is_quiet(collex):
    done = run(collex, "read, write = os.pipe(); os.dup2(write, 1); os.close(read); print('result')")
    assert (done.returncode, done.stderr) == (141, "")


def test_output_is_utf8_in_any_locale(collex):
    environment = collex.environment | {"LC_ALL": "C", "PYTHONIOENCODING": "ascii"}
    done = run(collex, r"print('\u8a9e'); print('\u00f1', file=sys.stderr)", env=environment)
    assert (done.stdout, done.stderr) == ("語\n", "ñ\n")


def test_help_imports_nothing_heavy(collex):
    body = "[cli.main.get_command(None, name) for name in cli.COMMANDS]; print(*sys.modules)"
    loaded = set(run(collex, body).stdout.split())
    assert "collex_site.commands.serving" in loaded
    assert not loaded & {"django", "numpy", "celery", "torch", "psycopg"}


@pytest.mark.parametrize(
    ("variable", "value"),
    [
        ("DATABASE_URL", "postgresql://collex:hidden@/collex?host={folder}"),
        ("DATABASE_URL", "nonsense"),
        ("REDIS_URL", "unix://{folder}/absent.sock"),
        ("REDIS_URL", "nonsense"),
        ("COLLEX_DATA_DIR", "/dev/null/data"),
    ],
)
def test_wrong_variable_is_named(collex, variable, value):
    collex.environment[variable] = value.format(folder=collex.folder)
    done = collex.run("worker", check=False)
    assert done.returncode == 1 and variable in done.stderr
    assert "Traceback" not in done.stderr and "hidden" not in done.stderr


def test_deployment_check_is_clean_behind_tls(collex):
    collex.environment["COLLEX_PUBLIC_URL"] = "https://collex.example.org"
    assert "no issues (0 silenced)" in collex.manage("check", "--deploy").stdout
