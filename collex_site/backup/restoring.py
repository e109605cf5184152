"""Restores a backup in one transaction: the tables as they were then, its rows, and the later migrations."""

from pathlib import Path
from zipfile import ZipFile

from django.core.management import call_command
from django.db import DataError, IntegrityError, InternalError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader

from collex_site import bootstrap
from collex_site.backup import database
from collex_site.backup.archive import Manifest, damaged, member, too_new, verified
from collex_site.backup.database import quoted
from collex_site.servers.locks import is_held, wait_until
from collocations.databases.builds import announce
from collocations.models import Build
from corpora.base import sql
from corpora.base.errors import UserError
from corpora.jobs.queue import Progress
from corpora.models import Job
from corpora.store import cache

_OTHER_CONNECTIONS = """
    SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()
    AND application_name = current_setting('application_name')
"""


class _Misfit(Exception):
    """The manifest contradicts the migrations that it names."""


def restore(path: Path, progress: Progress, *, replace: bool = False) -> str:
    """Tells in words what was restored."""
    with verified(path) as (archive, manifest):
        if not set(manifest.migrations) <= MigrationLoader(None).disk_migrations.keys():
            raise too_new(path)
        _require_solitude()
        if database.applied_migrations():
            bootstrap.start()  # Only current tables can be asked what they hold.
        try:
            with transaction.atomic():
                sql.execute("SET LOCAL statement_timeout = 0")
                sql.execute("SELECT pg_advisory_xact_lock(%s, %s)", bootstrap.MIGRATION_LOCK)
                _drop_tables(replace)
                _create_tables(manifest)
                _load(archive, manifest, progress)
                call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
                _resume_work()
        except (_Misfit, DataError, IntegrityError) as error:
            raise damaged(path) from error
    cache.clear()
    return f"{database.contents_in_words()}, as of {manifest.created:%Y-%m-%d %H:%M} UTC"


def _require_solitude() -> None:
    """Whatever is under way would go on with the ids of the old data."""
    if is_held("serve") or not wait_until(lambda: not sql.execute(_OTHER_CONNECTIONS), 2):
        raise UserError(
            "Collex is running on this database. Stop `collex serve`, its workers and any other "
            "command, then restore, and start them again. Nothing was changed."
        )


def _drop_tables(replace: bool) -> None:
    if database.MIGRATIONS_TABLE not in database.present_tables():
        return
    tables = quoted(database.MIGRATIONS_TABLE, *database.own_tables())
    sql.execute(f"LOCK TABLE {tables}")
    if not replace and database.holds_data():
        contents = "data" if database.is_ahead() else database.contents_in_words()
        raise UserError(
            f"This Collex holds {contents}, which restoring would erase. Nothing was changed. "
            "Add --replace to erase them, or set COLLEX_DATA_DIR to a new folder."
        )
    try:
        sql.execute(f"DROP TABLE {tables}")
    except InternalError as error:
        raise UserError(
            "Views or tables of another program depend on Collex's tables. Nothing was changed. "
            "Remove those, or restore into an empty database."
        ) from error


def _create_tables(manifest: Manifest) -> None:
    executor = MigrationExecutor(connection)
    graph, wanted = executor.loader.graph, set(manifest.migrations)
    if not wanted or any(not wanted >= set(graph.forwards_plan(key)) for key in wanted):
        raise _Misfit
    plan = executor.migration_plan(graph.leaf_nodes(), clean_start=True)
    others = database.present_tables() | {database.MIGRATIONS_TABLE}
    executor.migrate([], [step for step in plan if (step[0].app_label, step[0].name) in wanted])
    # From here on, every name in the manifest is known to be one of Collex's own.
    created = {name: database.columns_of(name) for name in database.present_tables() - others}
    if created != {name: table.columns for name, table in manifest.tables.items()}:
        raise _Misfit
    sql.execute(f"TRUNCATE {quoted(*created)}")  # A migration may have added rows.


def _load(archive: ZipFile, manifest: Manifest, progress: Progress) -> None:
    total, done = sum(part.file_size for part in archive.infolist()), 0
    sql.execute("SET CONSTRAINTS ALL DEFERRED")  # A migration may have made some immediate.
    for name, table in manifest.tables.items():
        statement = f"COPY {quoted(name)} ({quoted(*table.columns)}) FROM STDIN (FORMAT BINARY)"
        for number in range(table.parts):
            with (
                archive.open(member(name, number)) as part,
                connection.wrap_database_errors,
                connection.cursor() as cursor,
                cursor.copy(statement) as copy,
            ):
                while block := part.read(1 << 20):
                    copy.write(block)
                    progress((done := done + len(block)) / total)
        sequences = database.sequences_of(name)
        if sequences.keys() != table.last_ids.keys():
            raise _Misfit
        for column, sequence in sequences.items():
            sql.execute("SELECT setval(%s::regclass, %s)", [sequence, table.last_ids[column]])
    sql.execute(f"ANALYZE {quoted(*manifest.tables)}")
    connection.check_constraints()  # A migration cannot alter a table whose checks are pending.


def _resume_work() -> None:
    Job.objects.filter(state=Job.State.OPEN).update(attempts=0, started=None, progress=0, message="")
    # The workers make the caches again, before a page has to.
    for build in Build.objects.filter(retired=None, tokens__gt=0):
        announce(build)
