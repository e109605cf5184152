"""Defining collocation databases, and keeping their tables in step with the corpus."""

import tomllib
from datetime import timedelta
from typing import Any, BinaryIO

import numpy as np
import xxhash
from django.conf import settings
from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.db.models.functions import Now
from django.utils import timezone

from collocations.counting.building import Builder
from collocations.databases.tables import no_such_database
from collocations.grammar import Grammar, default_preset, parse_grammar, preset
from collocations.grammar.grammars import MAX_TOML_LENGTH
from collocations.models import DEFAULT_DATABASE, Build, Database, EarlierVersion, built
from corpora.base import sql
from corpora.base.arrays import Array
from corpora.base.errors import Stale, UserError
from corpora.base.schemes import SCHEMES
from corpora.base.spelling import clean
from corpora.jobs.queue import Progress, cancel, enqueue, resume
from corpora.jobs.status import Status, status_of
from corpora.library.catalogue import checked_name
from corpora.library.metadata import Where, check_where, passing_texts
from corpora.library.revisions import Parts, check_revision
from corpora.library.versions import enqueue_tidying, token_index, version_for
from corpora.models import Corpus, Job
from corpora.store.chunks import among
from corpora.store.packing import pack
from corpora.store.repeats import without_repeats
from corpora.store.tokens import TokenIndex

# Requests that began just before a swap still read the old tables.
SECONDS_OF_GRACE = 30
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
        essential = _builds(database).filter(essential=True).exists()
        _builds(database).delete()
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
    _builds(current).delete()
    _retire(current)
    current.delete()


@transaction.atomic
def stop_build(database: Database) -> None:
    cancel(_builds(database))


@transaction.atomic
def retry_build(database: Database) -> None:
    resume(_builds(database))


def database_status(database: Database) -> Status:
    return status_of(_builds(database))


def _builds(database: Database) -> QuerySet[Job]:
    return Job.objects.filter(corpus_id=database.corpus_id, kind="build", subject=database.pk)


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


def chosen_sentences(database: Database, index: TokenIndex) -> Array | None:
    """None stands for all."""
    chosen = np.ones(index.tokens.sentence_count, dtype=bool)
    if database.where:
        passing = among(index.text_ids, passing_texts(database.corpus_id, database.where))
        chosen = np.repeat(passing, np.diff(index.text_starts))
    if database.skip_repeats:
        chosen = without_repeats(index.tokens, chosen)
    return None if chosen.all() else chosen


def build_job(job: Job, progress: Progress) -> None:
    """The new tables are written beside the old ones, and take their place when the job commits."""
    database = Database.objects.filter(pk=job.subject).first()
    if database is None or (version := database.corpus.version) is None:
        return
    # Tidying must not delete the version while it is being counted.
    if not sql.execute("SELECT 1 FROM corpora_version WHERE id = %s FOR KEY SHARE", [version.pk]):
        return  # Its successor has queued another build.
    grammar = parse_grammar(database.grammar)
    version = version_for(version, joined_words=grammar.joined_words)
    index = token_index(version.key)
    chosen = chosen_sentences(database, index)
    selection = "" if chosen is None else xxhash.xxh3_128_hexdigest(chosen.tobytes())
    recipe = {"version": version, "grammar": database.grammar, "selection": selection}
    if Build.objects.filter(pk=database.build_id or 0, **recipe).exists():
        _forget_earlier_failures(job, database)
        return

    build = Build.objects.create(database=database, corpus_id=database.corpus_id, **recipe)
    builder = Builder(index, grammar, chosen, settings.CACHE_DIR, progress)
    sql.copy_rows(
        "collocations_block",
        {"build_id": "int8", "unit": "int2", "first_word": "int4", "frequent": "bytea", "rare": "bytea"},
        ((build.pk, *block) for block in builder.blocks()),
    )
    tokens = version.tokens if chosen is None else int(np.diff(index.tokens.sentence_starts)[chosen].sum())
    sql.execute(
        "UPDATE collocations_build SET summary = %b, tokens = %s, pairs = %s WHERE id = %s",
        [pack(builder.summary()), tokens, builder.distinct_pairs[0], build.pk],
    )
    # The corpus is locked before the database, as when it is deleted, or the two could wait for each other.
    sql.execute("SELECT FROM corpora_corpus WHERE id = %s FOR KEY SHARE", [database.corpus_id])
    Database.objects.filter(pk=database.pk).update(build=build)
    _forget_earlier_failures(job, database)
    _retire(database, but=build.pk)
    if version.tokens:  # The last text may have been removed.
        announce(build)


def announce(build: Build) -> None:
    """Queues what follows a build. Nothing waits for it."""
    enqueue("prepare", build.corpus_id, build.pk, essential=False)
    built.send(Build, build=build)


def _forget_earlier_failures(job: Job, database: Database) -> None:
    """A build may halt after its successor was queued."""
    _builds(database).filter(pk__lt=job.pk).exclude(state=Job.State.OPEN).delete()


def _retire(database: Database, but: int = 0) -> None:
    if database.builds.filter(retired=None).exclude(pk=but).update(retired=Now()):
        enqueue("retire", database.corpus_id, essential=False, delay=SECONDS_OF_GRACE)


def retire_job(job: Job, progress: Progress) -> None:
    job.corpus.builds.filter(retired__lte=Now() - timedelta(seconds=SECONDS_OF_GRACE - 1)).delete()
    enqueue_tidying(job.corpus_id)
