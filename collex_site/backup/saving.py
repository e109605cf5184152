"""Writes a backup, from one snapshot, while Collex goes on working."""

import glob
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.metadata import version
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from django.db import connection, transaction
from django.utils import timezone

from collex_site.backup import database
from collex_site.backup.archive import FORMAT, MANIFEST, Manifest, Table, is_backup, member
from collex_site.backup.database import quoted
from collex_site.servers.locks import try_lock
from corpora.base import sql
from corpora.base.errors import UserError
from corpora.jobs.queue import Progress
from corpora.store import packing

# A session's key would let whoever finds a backup act as its user. A search service's key would let them
# use its account. Budgets last some minutes, and what is known of hosts a day.
_LEFT_EMPTY = {"django_session", "corpora_visitorbudget", "harvest_servicekey", "harvest_knownhost"}
_DRAFT = ".partial"
PART_BYTES = 16 << 20
_COPY_HEADER, _COPY_TRAILER = b"PGCOPY\n\xff\r\n\0" + bytes(8), b"\xff\xff"


def back_up(path: Path, progress: Progress) -> str:
    """Tells in words what the backup holds."""
    path = path.resolve()
    _check_target(path)
    with _replacing(path) as file, ZipFile(file, "w", compresslevel=1) as archive:
        return _write(archive, progress)


def _check_target(path: Path) -> None:
    if path.is_dir():
        raise UserError(f"{path} is a folder. Name a file, such as {path / 'collex.backup'}.")
    if not path.parent.is_dir():
        raise UserError(f"There is no folder {path.parent}. Create it, or choose another.")
    if not path.exists() or (path.is_file() and not path.stat().st_size):
        return
    if not (path.is_file() and is_backup(path)):
        raise UserError(f"{path} exists, and is not a backup of Collex. Choose another name.")
    if not database.holds_data():
        raise UserError(
            f"This Collex holds no data yet, so the backup in {path} stays as it is. "
            "Check COLLEX_DATA_DIR or DATABASE_URL. To bring that backup back, use `collex restore`."
        )


@contextmanager
def _replacing(path: Path) -> Iterator[IO[bytes]]:
    """A file that only its owner can read, and that gets its name once it is whole and on the disk."""
    prefix = f".{path.name[:60]}."
    for leftover in path.parent.glob(f"{glob.escape(prefix)}*{_DRAFT}"):
        with suppress(OSError), leftover.open("r+b") as abandoned:
            if try_lock(abandoned.fileno()):
                leftover.unlink()
    try:
        descriptor, draft = tempfile.mkstemp(_DRAFT, prefix, path.parent)
    except PermissionError:
        raise UserError(f"You may not write to {path.parent}. Choose another folder.") from None
    try:
        with os.fdopen(descriptor, "wb", buffering=1 << 20) as file:
            try_lock(descriptor)
            yield file
            file.flush()
            os.fsync(descriptor)
            Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)
    with suppress(OSError):  # Not every file system can sync a folder.
        folder = os.open(path.parent, os.O_RDONLY)
        os.fsync(folder)
        os.close(folder)


def _write(archive: ZipFile, progress: Progress) -> str:
    names = database.own_tables()
    with transaction.atomic():
        sql.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        # Before the snapshot begins, so that no migration comes between the two.
        sql.execute(f"LOCK TABLE {quoted(database.MIGRATIONS_TABLE, *names)} IN ACCESS SHARE MODE")
        sql.execute("SET LOCAL statement_timeout = 0")
        manifest = Manifest(
            format=FORMAT,
            chunk_format=packing.FORMAT,
            collex=version("collex"),
            created=timezone.now(),
            migrations=sorted(database.applied_migrations()),
            tables={name: _describe(name) for name in names},
        )
        query = "SELECT sum(pg_table_size(name::regclass))::int8 FROM unnest(%s::text[]) name"
        total, done = sql.execute(query, [[quoted(name) for name in names]])[0][0], 0
        for name, table in manifest.tables.items():
            # Binary columns hold nearly all the bytes, and are compressed already.
            compression = ZIP_STORED if "bytea" in table.columns.values() else ZIP_DEFLATED
            for part in _parts(name, table):
                archive.writestr(member(name, table.parts), part, compression)
                table.parts += 1
                progress((done := done + len(part)) / total)
        archive.writestr(MANIFEST, manifest.model_dump_json(indent=1), ZIP_DEFLATED)
        return database.contents_in_words()


def _describe(name: str) -> Table:
    last_ids = {
        column: sql.execute(f"SELECT last_value FROM {sequence}")[0][0]
        for column, sequence in database.sequences_of(name).items()
    }
    return Table(columns=database.columns_of(name), last_ids=last_ids, parts=0)


def _parts(name: str, table: Table) -> Iterator[bytearray]:
    """Each is a whole COPY file, small enough to be loaded in one statement."""
    query = f"SELECT {quoted(*table.columns)} FROM {quoted(name)} WHERE {name not in _LEFT_EMPTY}"
    part = bytearray()
    with (
        connection.wrap_database_errors,
        connection.cursor() as cursor,
        cursor.copy(f"COPY ({query}) TO STDOUT (FORMAT BINARY)") as copy,
    ):
        for row in copy:  # The server adds the first header and the last trailer.
            if len(part) >= PART_BYTES:
                part += _COPY_TRAILER
                yield part
                part = bytearray(_COPY_HEADER)
            part += row
    yield part
