"""Defining collocation databases, and queueing their builds when they or the corpus change."""

import tomllib
from typing import Any, BinaryIO

from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils import timezone

from collocations.databases.builds import abandon_next_build, build_jobs
from collocations.databases.retiring import retire
from collocations.databases.tables import no_such_database
from collocations.grammar import Grammar, default_preset, preset
from collocations.grammar.grammars import MAX_TOML_LENGTH
from collocations.models import DEFAULT_DATABASE, Database, EarlierVersion
from corpora.base import sql
from corpora.base.errors import Stale, UserError
from corpora.base.schemes import SCHEMES
from corpora.base.spelling import clean
from corpora.jobs.queue import cancel, enqueue, resume
from corpora.jobs.status import Status, status_of
from corpora.library.catalogue import checked_name
from corpora.library.metadata import Where, check_where
from corpora.library.revisions import Parts, check_revision
from corpora.library.versions import token_index
from corpora.models import Corpus

GRAMMAR_BYTES = 1 << 20


def preset_for(corpus: Corpus, name: str) -> Grammar:
    if not corpus.scheme:
        raise UserError("This corpus has no texts yet. Add some first.")
    return preset(name, corpus.scheme, corpus.language)


def corpus_labels(corpus: Corpus) -> set[str]:
    """The labels that a rule may name: those of the scheme, and any others in the corpus."""
    found = token_index(corpus.version.key).tokens.lexicon.deprels if corpus.version else []
    return {*found, *SCHEMES[corpus.scheme or "other"].labels} - {"_"}


def grammar_text(file: BinaryIO) -> str:
    from corpora.readers.decoding import likely_encoding

    data = file.read(GRAMMAR_BYTES + 1)
    if len(data) > GRAMMAR_BYTES:
        raise UserError("A grammar may have 1 MB. Check that this is the right file.")
    return data.decode(likely_encoding(data), "replace").removeprefix("\ufeff")


def existing_database(corpus: Corpus, name: str) -> Database:
    if database := corpus.databases.filter(name=clean(name)).first():
        return database
    raise no_such_database(corpus, name)


def parts_of(database: Database) -> Parts:
    """All that an editor can change, for its revision."""
    grammar = tomllib.loads(database.grammar)
    return {
        "the name": database.name,
        "the list of types": ", ".join(grammar["types"]),
        **{f"the type {key}": fields for key, fields in grammar["types"].items()},
        "a definition": list(grammar.get("define", {}).items()),
        **({"the joining of words": True} if grammar.get("joined_words") else {}),
        "the choice of texts": [database.where, database.skip_repeats],
    }


def _locked(database: Database, revision: str | None = None, wanted: Database | None = None) -> Database:
    """The database as it is now. The lock also keeps a running build from swapping its tables in."""
    current = Database.objects.select_for_update().filter(pk=database.pk).first()
    if current is None:
        raise Stale(f"Somebody has deleted “{database.name}” meanwhile. Save yours as a new database.")
    check_revision(revision, f"“{database.name}”", parts_of(current), parts_of(wanted) if wanted else None)
    return current


def _definition(database: Database) -> dict[str, Any]:
    return {name: getattr(database, name) for name in ("grammar", "where", "skip_repeats")}


def earlier_version(database: Database) -> EarlierVersion | None:
    """The one that keeps the rules and the choice of texts which `database` has."""
    return _earlier_versions(database).filter(**_definition(database)).first()


def _earlier_versions(database: Database) -> QuerySet[EarlierVersion]:
    return EarlierVersion.objects.filter(corpus_id=database.corpus_id, name__startswith=f"{database.name}~")


def _keep(database: Database) -> None:
    """A plain preset holds nobody's work."""
    if database.preset and not database.where:
        return
    kept = earlier_version(database)
    name = kept.name if kept else f"{database.name}~{_earlier_versions(database).count() + 1}"
    EarlierVersion.objects.update_or_create(
        corpus_id=database.corpus_id, name=name, defaults=_definition(database) | {"replaced": timezone.now()}
    )


def _store(database: Database, name: str) -> None:
    name = checked_name(name)
    if database.name == DEFAULT_DATABASE != name:
        raise UserError(
            "Every corpus keeps a database named “default”. Copy it to get one with another name."
        )
    database.name = name
    try:
        with transaction.atomic():
            database.save()
    except IntegrityError:
        raise UserError(f"This corpus has a database “{name}” already. Choose another name.") from None


@transaction.atomic
def save_database(
    corpus: Corpus,
    name: str,
    grammar: Grammar,
    *,
    preset_name: str = "",
    where: Where | None = None,
    skip_repeats: bool = False,
    replacing: Database | None = None,
    revision: str | None = None,
) -> Database:
    """Makes a database or changes `replacing`, and queues its build. Old tables serve until that ends.

    With `revision`, it refuses to replace anything but that revision. What it replaces is kept.
    """
    check_where(corpus.pk, where or {})
    toml = grammar.to_toml()
    if len(toml) > MAX_TOML_LENGTH:
        raise UserError(f"A grammar can hold at most {MAX_TOML_LENGTH:,} characters. Divide it.")
    if not preset_name:  # Nobody could rewrite these rules for another scheme.
        Corpus.objects.filter(pk=corpus.pk).exclude(rival_schemes="").update(rival_schemes="")
    # A version that is being published either waits and then sees this database, or is seen by its build.
    sql.execute("SELECT FROM corpora_corpus WHERE id = %s FOR SHARE", [corpus.pk])
    wanted = Database(name=name, grammar=toml, where=where or {}, skip_repeats=skip_repeats)
    database = _locked(replacing, revision, wanted) if replacing else Database(corpus=corpus)
    changed = _definition(database) != _definition(wanted)
    if replacing and changed:
        _keep(database)
    if preset_name or toml != database.grammar:
        database.preset = preset_name
    database.grammar, database.where, database.skip_repeats = toml, wanted.where, skip_repeats
    _store(database, name)
    if changed or not database_status(database).busy:
        # A build under way would count what nobody wants any more. Its successor inherits its urgency.
        essential = build_jobs(database).filter(essential=True).exists()
        build_jobs(database).delete()
        if changed:
            abandon_next_build(database)
        enqueue("build", corpus.pk, database.pk, essential=essential)
    return database


@transaction.atomic
def rename_database(database: Database, name: str) -> Database:
    _store(current := _locked(database), name)
    return current


@transaction.atomic
def delete_database(database: Database, revision: str | None = None) -> None:
    if database.name == DEFAULT_DATABASE:
        raise UserError("Every corpus keeps a database named “default”. Edit it instead.")
    current = _locked(database, revision)
    _keep(current)
    build_jobs(current).delete()
    abandon_next_build(current)
    retire(current.builds.all(), current.corpus_id)
    current.delete()


@transaction.atomic
def stop_build(database: Database) -> None:
    cancel(build_jobs(database))


@transaction.atomic
def retry_build(database: Database) -> None:
    resume(build_jobs(database))


def database_status(database: Database) -> Status:
    return status_of(build_jobs(database))


def follow_corpus(corpus: Corpus) -> None:
    """Rebuilds every database after the texts or their metadata have changed."""
    if corpus.version_id is None:
        return
    name = default_preset(corpus.scheme)
    grammar = {"grammar": lambda: preset_for(corpus, name).to_toml(), "preset": name}
    corpus.databases.get_or_create(name=DEFAULT_DATABASE, defaults=grammar)
    for database in corpus.databases.order_by("pk"):
        enqueue("build", corpus.pk, database.pk)


def follow_scheme(corpus: Corpus) -> None:
    """Presets are written anew in the corpus's labels. The texts that brought those cause the rebuild."""
    for database in corpus.databases.exclude(preset="").order_by("pk"):
        if corpus.scheme == "other" and database.preset in ("default", "classic"):
            database.preset = default_preset("other")
        database.grammar = preset_for(corpus, database.preset).to_toml()
        database.save(update_fields=["preset", "grammar"])
