"""Defining collocation databases, and keeping their tables in step with the corpus."""

from datetime import timedelta
from typing import BinaryIO

import charset_normalizer
import numpy as np
import xxhash
from django.conf import settings
from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.db.models.functions import Now

from collocations.counting.building import Builder
from collocations.grammar import Grammar, default_preset, parse_grammar, preset
from collocations.models import DEFAULT_DATABASE, Build, Database
from corpora import sql
from corpora.catalogue import checked_name
from corpora.errors import UserError
from corpora.jobs.queue import Progress, enqueue
from corpora.jobs.status import Status, status_of
from corpora.metadata import Where, check_where, passing_texts
from corpora.models import Corpus, Job
from corpora.schemes import SCHEMES
from corpora.store.arrays import Array
from corpora.store.chunks import among
from corpora.store.packing import pack
from corpora.store.repeats import without_repeats
from corpora.store.tokens import TokenIndex
from corpora.text import clean
from corpora.versions import enqueue_tidying, token_index

# Requests that began just before a swap still read the old tables.
SECONDS_OF_GRACE = 30
GRAMMAR_BYTES = 1 << 20
# Kinds of job that follow every build, with the build as their subject. Nothing waits for them.
AFTER_BUILD: list[str] = [
    "postings",
    "thesaurus",
    "lists",
]


def preset_for(corpus: Corpus, name: str) -> Grammar:
    if not corpus.scheme:
        raise UserError("This corpus has no texts yet. Add some first.")
    return preset(name, corpus.scheme, corpus.language)


def corpus_labels(corpus: Corpus) -> set[str]:
    """The labels that a rule may name: those of the scheme, and any others in the corpus."""
    found = token_index(corpus.version.key).tokens.lexicon.deprels if corpus.version else []
    return {*found, *SCHEMES[corpus.scheme or "other"].labels} - {"_"}


def read_grammar(corpus: Corpus, file: BinaryIO) -> Grammar:
    data = file.read(GRAMMAR_BYTES + 1)
    if len(data) > GRAMMAR_BYTES:
        raise UserError("A grammar may have 1 MB. Check that this is the right file.")
    text = charset_normalizer.from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    if text is None:
        raise UserError("This grammar is not a text file. Save it as TOML, in UTF-8.")
    return parse_grammar(str(text), corpus_labels(corpus))


def existing_database(corpus: Corpus, name: str) -> Database:
    if database := corpus.databases.filter(name=clean(name)).first():
        return database
    names = ", ".join(corpus.databases.order_by("name").values_list("name", flat=True))
    remedy = f"Its databases are: {names}." if names else "It gets one as soon as it has texts."
    raise UserError(f"The corpus has no database “{clean(name)}”. {remedy}")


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
) -> Database:
    """Makes a database or changes `replacing`, and queues its build. Old tables serve until that ends."""
    check_where(corpus.pk, where or {})
    name, database = checked_name(name), replacing or Database(corpus=corpus)
    if database.name == DEFAULT_DATABASE != name:
        raise UserError(
            "Every corpus keeps a database named “default”. Copy it to get one with another name."
        )
    database.name, database.grammar, database.preset = name, grammar.to_toml(), preset_name
    database.where, database.skip_repeats = where or {}, skip_repeats
    try:
        with transaction.atomic():
            database.save(
                update_fields=["name", "grammar", "preset", "where", "skip_repeats"] if replacing else None
            )
    except IntegrityError:
        raise UserError(f"This corpus has a database “{name}” already. Choose another name.") from None
    enqueue("build", corpus.pk, database.pk, essential=False)
    return database


@transaction.atomic
def delete_database(database: Database) -> None:
    if database.name == DEFAULT_DATABASE:
        raise UserError("Every corpus keeps a database named “default”. Edit it instead.")
    # The lock keeps a running build from swapping its tables in meanwhile.
    if Database.objects.select_for_update().filter(pk=database.pk).first():
        _builds(database).delete()
        _retire(database)
        database.delete()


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
    sql.execute("SELECT FROM corpora_version WHERE id = %s FOR KEY SHARE", [version.pk])
    index = token_index(version.key)
    chosen = chosen_sentences(database, index)
    selection = "" if chosen is None else xxhash.xxh3_128_hexdigest(chosen.tobytes())
    recipe = {"version": version, "grammar": database.grammar, "selection": selection}
    if Build.objects.filter(pk=database.build_id or 0, **recipe).exists():
        return

    build = Build.objects.create(database=database, corpus_id=database.corpus_id, **recipe)
    builder = Builder(index, parse_grammar(database.grammar), chosen, settings.CACHE_DIR, progress)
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
    Database.objects.filter(pk=database.pk).update(build=build)
    _retire(database, but=build.pk)
    for kind in AFTER_BUILD:
        enqueue(kind, database.corpus_id, build.pk, essential=False)


def _retire(database: Database, but: int = 0) -> None:
    if database.builds.filter(retired=None).exclude(pk=but).update(retired=Now()):
        enqueue("retire", database.corpus_id, essential=False, delay=SECONDS_OF_GRACE)


def retire_job(job: Job, progress: Progress) -> None:
    job.corpus.builds.filter(retired__lte=Now() - timedelta(seconds=SECONDS_OF_GRACE - 1)).delete()
    enqueue_tidying(job.corpus_id)
