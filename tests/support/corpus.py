"""Corpora for tests that run in this process. They need `pytest.mark.django_db(transaction=True)`."""

import io
from contextlib import nullcontext
from pathlib import Path
from unittest.mock import patch

from django.db import connection, transaction
from django.db.models.functions import Now

from corpora.base import sql
from corpora.intake.uploads import receive
from corpora.jobs.queue import KINDS, Kind
from corpora.jobs.running import run_next
from corpora.library.access import named
from corpora.library.catalogue import create_corpus, set_limits
from corpora.models import Job
from corpora.parsers import ParserChoice
from corpora.readers import ReadOptions


def conllu(*sentences, text=None, **metadata):
    """A word is FORM/UPOS/HEAD/DEPREL, or FORM:LEMMA/UPOS/HEAD/DEPREL, and may go on with /FEATS."""
    lines = [f"# newdoc id = {text}"] if text else []
    lines += [f"# meta::{key} = {value}" for key, value in metadata.items()]
    for sentence in sentences:
        words = [word.split("/") for word in sentence.split()]
        for number, (spelling, upos, head, deprel, *feats) in enumerate(words, start=1):
            form, _, lemma = spelling.partition(":")
            misc = "SpaceAfter=No" if words[number:] and words[number][1] == "PUNCT" else "_"
            fields = [number, form, lemma or form, upos, "_", *(feats or ["_"]), head, deprel, "_", misc]
            lines.append("\t".join(map(str, fields)))
        lines.append("")
    return "".join(f"{line}\n" for line in lines)


def run_jobs(*, delayed=False):
    """Does what a worker would. With `delayed`, the jobs that wait for their time run too."""
    while True:
        while run_next():
            pass
        if not (delayed and Job.objects.filter(state="open", run_after__gt=Now()).update(run_after=Now())):
            return


def without_preparing():
    """What a worker would prepare after a build is made on first use instead."""
    return patch.dict(KINDS, prepare=Kind(f"{__name__}:do_nothing", ""))


def do_nothing(job, progress):
    pass


def add_files(corpus, files, *, run=True, **options):
    """`files` maps names to text, bytes or a Path."""
    contents = {name: data.read_bytes() if isinstance(data, Path) else data for name, data in files.items()}
    streams = [
        (name, io.BytesIO(data.encode() if isinstance(data, str) else data))
        for name, data in contents.items()
    ]
    choice = ParserChoice(corpus.parser, corpus.language, corpus.model)
    upload = receive(corpus, streams, ReadOptions(corpus.language, **options), choice)
    if run:
        run_jobs()
        corpus.refresh_from_db()
    return upload


def make_corpus(
    content, name="test", *, language="en", owner=None, public=True, model="", limited=False, prepared=False
):
    """`content` is CoNLL-U, the Path of a file, or a dict as for `add_files`.

    Unless it is `limited`, its limits for readers are lifted, since most tests read without signing in.
    Unless it is `prepared` or comes from a Path, it is made `without_preparing`.
    """
    corpus = create_corpus(name, ParserChoice("stanza", language, str(model)), owner, public=public)
    if not limited:
        set_limits(corpus, None, False)
    is_prepared = prepared or isinstance(content, Path)
    if not isinstance(content, dict):
        content = {content.name if isinstance(content, Path) else "texts.conllu": content}
    with nullcontext() if is_prepared else without_preparing():
        add_files(corpus, content)
    return named(corpus.name)


def empty_database():
    """As Django's `flush`, which takes longer than most tests since it makes new files for all tables."""
    tables = {*connection.introspection.django_table_names(only_existing=True, include_views=False)}
    tables -= {"auth_permission", "django_content_type"}
    query = "SELECT name FROM unnest(%s::text[]) name WHERE pg_relation_size(name) > 0"
    if used := [name for (name,) in sql.execute(query, [list(tables)])]:
        with transaction.atomic():
            sql.execute("SET LOCAL session_replication_role = replica")  # Rows may then go in any order.
            for table in used:
                sql.execute(f"DELETE FROM {table}")
        sql.execute(f"VACUUM {', '.join(used)}")  # New rows then lie in the order of their making.
