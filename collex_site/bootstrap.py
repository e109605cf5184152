"""Gets a process ready to use Collex: the database runs, Django is set up, the schema is current."""

import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from collex_site import process
from collex_site.servers import postgres

MIGRATION_LOCK = (0x436F6C6C, 1)  # An advisory lock's key; the first half spells "Coll".


def configure() -> None:
    """Sets Django up, without the database."""
    import django
    from django.apps import apps

    if not apps.ready:
        os.environ["DJANGO_SETTINGS_MODULE"] = "collex_site.settings"
        process.tune()
        django.setup()


def start(*, migrate: bool = True) -> None:
    """Safe to call twice, and from several processes at once."""
    with ThreadPoolExecutor(1) as background:
        # PostgreSQL starts while Python imports Django.
        joined = background.submit(postgres.join) if postgres.is_private() else None
        configure()
    if joined:
        joined.result()
    if migrate and _is_behind():
        _migrate()


def _is_behind() -> bool:
    """Compares file names, since loading Django's migration graph would slow every command."""
    from django.apps import apps
    from django.db import connection

    shipped = {
        (app.label, file.stem)
        for app in apps.get_app_configs()
        for file in Path(app.path, "migrations").glob("[0-9]*.py")
    }
    with connection.cursor() as cursor:
        cursor.execute("SELECT to_regclass('django_migrations')")
        if cursor.fetchall() == [(None,)]:
            return True
        cursor.execute("SELECT app, name FROM django_migrations")
        return not shipped <= set(cursor.fetchall())


def _migrate() -> None:
    from django.core.management import call_command
    from django.db import connection

    # The lock is in the database, since the other process may be on another machine.
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s, %s)", MIGRATION_LOCK)
    try:
        if _is_behind():
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
    finally:
        connection.close()  # Frees the lock, whatever state a failure left the session in.
