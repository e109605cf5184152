"""What Collex has in its database, which it may share with other programs' tables."""

from django.apps import apps
from django.contrib.auth.models import User
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from collocations.grammar import default_preset
from collocations.models import Database
from corpora import demo
from corpora.base import sql
from corpora.models import Corpus, File
from corpora.parallel.models import TextPair

MIGRATIONS_TABLE = "django_migrations"

# What a first start and its workers fill without anybody's help.
_SELF_FILLING = {
    "accounts.SignInAttempt",
    "auth.Permission",
    "contenttypes.ContentType",
    "sessions.Session",
    *(f"corpora.{name}" for name in ("Corpus", "Upload", "Original", "OriginalBlock", "File", "Text")),
    *(
        f"corpora.{name}"
        for name in ("MetadataField", "Chunk", "Version", "Job", "Milestone", "VisitorBudget")
    ),
    *(f"collocations.{name}" for name in ("Database", "Build", "Layer", "Block", "EarlierBlock")),
    *(f"collocations.{name}" for name in ("Uncounted", "Unmerged")),
    "comparing.Thesaurus",
    "comparing.EncodedWords",
    "parallel.Alignment",
    "parallel.TextPair",
    "senses.StoredSample",
    "usage.Revision",
    "usage.StoredExtensions",
}


def quoted(*names: str) -> str:
    return ", ".join('"{}"'.format(name.replace('"', '""')) for name in names)


def applied_migrations() -> set[tuple[str, str]]:
    return set(MigrationRecorder(connection).applied_migrations())


def is_ahead() -> bool:
    """Whether a newer Collex has changed the tables."""
    return not applied_migrations() <= MigrationLoader(None).disk_migrations.keys()


def present_tables() -> set[str]:
    return set(connection.introspection.table_names())


def own_tables() -> list[str]:
    known = set(connection.introspection.django_table_names())
    prefixes = tuple(f"{app}_" for app, _ in applied_migrations()) if is_ahead() else ()
    return sorted(table for table in present_tables() if table in known or table.startswith(prefixes))


def columns_of(table: str) -> dict[str, str]:
    query = (
        "SELECT attname::text, format_type(atttypid, atttypmod) FROM pg_attribute "
        "WHERE attrelid = %s::regclass AND attnum > 0 AND NOT attisdropped AND attgenerated = '' "
        "ORDER BY attnum"
    )
    return dict(sql.execute(query, [quoted(table)]))


def sequences_of(table: str) -> dict[str, str]:
    query = "SELECT name, pg_get_serial_sequence(%s, name) FROM unnest(%s::text[]) name"
    rows = sql.execute(query, [quoted(table), list(columns_of(table))])
    return {column: sequence for column, sequence in rows if sequence}


def holds_data() -> bool:
    """An installation that nobody has touched has at most the demo corpus, as it came."""
    if not applied_migrations():
        return False
    if is_ahead():
        return True
    others = (model for model in apps.get_models() if model._meta.label not in _SELF_FILLING)
    databases = Database.objects.select_related("corpus")
    return (
        any(model._base_manager.exists() for model in others)
        or Corpus.objects.exclude(name__in=demo.CORPORA).exists()
        or File.objects.exclude(name__in=[file for _, file in demo.CORPORA.values()]).exists()
        or len(databases) > len({each.corpus_id for each in databases})
        or TextPair.objects.exclude(mends=[]).exists()
        or any(each.where or each.preset != default_preset(each.corpus.scheme) for each in databases)
    )


def contents_in_words() -> str:
    counts = (
        (Corpus.objects.count(), "corpus", "corpora"),
        (User.objects.count(), "account", "accounts"),
    )
    return " and ".join(f"{count:,} {one if count == 1 else many}" for count, one, many in counts)
