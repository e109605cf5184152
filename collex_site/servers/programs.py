"""Finds the system's PostgreSQL and Redis. Set-up uses this before any library is installed."""

import re
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from corpora.base.errors import UserError

OLDEST_POSTGRES = 14  # Django's floor.
OLDEST_REDIS = (6, 2)  # Celery's floor.

# Most packagers keep the server's programs off the PATH, in one folder for each major version.
POSTGRES_FOLDERS = (
    "usr/lib/postgresql/*/bin",
    "usr/pgsql-*/bin",
    "usr/lib/postgresql*/bin",
    "opt/homebrew/opt/postgresql@*/bin",
    "usr/local/opt/postgresql@*/bin",
    "home/linuxbrew/.linuxbrew/opt/postgresql@*/bin",
    "Applications/Postgres.app/Contents/Versions/[0-9]*/bin",
)


def version(program: str | Path) -> tuple[int, ...]:
    output = subprocess.run([program, "--version"], capture_output=True, text=True).stdout
    found = re.search(r"\d+(\.\d+)*", output)
    return tuple(map(int, found[0].split("."))) if found else (0,)


def _postgres_installations() -> Iterator[tuple[int, Path]]:
    for pattern in POSTGRES_FOLDERS:
        for folder in Path("/").glob(pattern):
            if (major := re.search(r"\d+", str(folder))) and (folder / "initdb").exists():
                yield int(major[0]), folder
    if initdb := shutil.which("initdb"):
        yield version(initdb)[0], Path(initdb).resolve().parent


def postgres_programs(major: int | None = None) -> Path:
    """The folder with PostgreSQL's programs: those of one major version, or else the newest."""
    if major is not None:
        for found, folder in _postgres_installations():
            if found == major:
                return folder
        raise UserError(
            f"This data folder was made with PostgreSQL {major}, which is not installed. "
            f"Install it again (such as `sudo apt install postgresql-{major}`). To move to a newer "
            "version, then run `collex backup`, and `collex restore` in an empty data folder."
        )
    found, folder = max(_postgres_installations(), default=(0, Path()))
    if found < OLDEST_POSTGRES:
        raise UserError(
            f"Collex needs PostgreSQL {OLDEST_POSTGRES} or later, and found none. Install it with "
            "`sudo apt install postgresql`, `sudo dnf install postgresql-server` or "
            "`brew install postgresql@17`, or set DATABASE_URL to a running server."
        )
    return folder


def redis_program() -> str | None:
    for name in ("redis-server", "valkey-server"):
        if (program := shutil.which(name)) and version(program) >= OLDEST_REDIS:
            return program
    return None
