"""Keeps a database's tables in step with the corpus, by counting only what has changed."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

import numpy as np
import xxhash
from django.conf import settings
from django.db.models import QuerySet

from collocations.counting.building import MATCHING, Builder
from collocations.counting.layers import MOST_PER_SLOT, Summary, summed_frequency, summed_summary
from collocations.databases import teamwork
from collocations.databases.changes import Choice
from collocations.databases.merging import merge_and_prepare
from collocations.databases.retiring import retire
from collocations.databases.stacks import signed, slots_of, store_blocks, store_fields
from collocations.databases.tables import Tables
from collocations.grammar import parse_grammar
from collocations.models import NOT_YET, Build, Database, Layer, Uncounted, built
from corpora.base import sql
from corpora.base.arrays import Array, offsets, run_starts
from corpora.jobs.queue import Progress
from corpora.library import segments, versions
from corpora.library.metadata import passing_texts
from corpora.models import Job
from corpora.store.chunks import among
from corpora.store.packing import pack, unpack
from corpora.store.repeats import without_repeats
from corpora.store.tokens import TokenIndex
from corpora.store.vocabulary import UNITS, Vocabulary

SECONDS_OF_BURST = 20


def seconds_to_settle(build: Build) -> int:
    """How long work on the whole of a large corpus waits, in case more texts follow."""
    return SECONDS_OF_BURST if build.version.segments and build.corpus.builds.exclude(retired=None) else 0


def build_jobs(database: Database) -> QuerySet[Job]:
    return Job.objects.filter(corpus_id=database.corpus_id, kind="build", subject=database.pk)


def abandon_next_build(database: Database) -> None:
    retire(Build.objects.filter(pk=database.next_build_id or 0), database.corpus_id)
    Database.objects.filter(pk=database.pk).update(next_build=None)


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
    """The new tables are written beside the old ones, and take their place when the last job commits."""
    if (database := Database.objects.filter(pk=job.subject).first()) is None:
        return
    build = database.next_build
    if teamwork.is_helper(job):
        if build and not teamwork.is_halted(job) and _count(database, build, progress):
            teamwork.report_back(job)
    elif build and build.uncounted.exists():
        teamwork.call_helpers(job, build.uncounted.count())
    elif build:
        _serve(job, database, build)
        # The corpus may have changed meanwhile.
        teamwork.call_leader("build", job.corpus_id, database.pk, essential=job.essential)
    elif (build := _plan(database)) is None:
        _forget_earlier_failures(job, database)
    elif (pieces := build.uncounted.count()) > build.uncounted.values("sign").distinct().count():
        _update(database, next_build=build)
        teamwork.call_helpers(job, pieces)
    else:
        while _count(database, build, progress):
            pass
        _serve(job, database, build)


def _plan(database: Database) -> Build | None:
    """A build with the layers that it can take over, and the pieces that it lacks. None if none is needed."""
    if (version := database.corpus.version) is None:
        return None
    # Tidying must not delete the version while it is being counted.
    if not sql.execute("SELECT 1 FROM corpora_version WHERE id = %s FOR KEY SHARE", [version.pk]):
        return None  # Its successor has queued another build.
    version = versions.version_for(version, joined_words=parse_grammar(database.grammar).joined_words)
    index = versions.token_index(version.key)
    choice = Choice(index, chosen := chosen_sentences(database, index))
    selection = "" if chosen is None else xxhash.xxh3_128_hexdigest(chosen.tobytes())
    served = Build.objects.filter(pk=database.build_id or 0, grammar=database.grammar)
    if served.filter(version=version, selection=selection).exists():
        return None

    build = Build.objects.create(
        corpus_id=database.corpus_id,
        version=version,
        grammar=database.grammar,
        selection=selection,
        retired=NOT_YET,
    )
    if chosen is not None:
        _store_summary(build, replace(Summary.of([], np.zeros(0)), chosen=chosen))
    texts = np.flatnonzero(choice.counted)
    work, size = [(1, choice, texts)], choice.tokens[texts].sum()
    same_words = {f"version__{name}": getattr(version, name) for name in ("language", "words", "corrections")}
    # A small corpus is counted anew within a second, which also erases removed texts at once.
    parent = served.filter(layers__isnull=False, **same_words).first()
    if parent and size >= segments.small() and (before := _choice_of(parent)).has_words_of(choice):
        changes = [(-1, before, before.texts_beyond(choice)), (1, choice, choice.texts_beyond(before))]
        if 2 * sum(each.tokens[texts].sum() for _, each, texts in changes) < size:
            work = [change for change in changes if len(change[2])]
            build.layers.set(parent.layers.all())
    Uncounted.objects.bulk_create(_pieces(build, work))
    return build


def _pieces(build: Build, work: list[tuple[int, Choice, Array]]) -> Iterator[Uncounted]:
    total, done = sum(int(choice.tokens[texts].sum()) for _, choice, texts in work), 0
    for sign, choice, texts in work:
        for some in np.split(texts, run_starts(offsets(choice.tokens[texts])[:-1] // segments.small())[1:]):
            done += int(choice.tokens[some].sum())
            yield Uncounted(
                build=build, sign=sign, texts=some.astype("<i8").tobytes(), share=done / (total or 1)
            )


def _chosen_of(build: Build) -> Array | None:
    if not build.selection:
        return None
    query = "SELECT summary FROM collocations_build WHERE id = %s"
    return unpack(Summary, sql.execute(query, [build.pk])[0][0]).chosen


def _choice_of(build: Build) -> Choice:
    return Choice(versions.token_index(build.version.key), _chosen_of(build))


def _store_summary(build: Build, summary: Summary) -> None:
    sql.execute("UPDATE collocations_build SET summary = %b WHERE id = %s", [pack(summary), build.pk])


def _count(database: Database, build: Build, progress: Progress) -> bool:
    """Makes one layer of as many pieces as it can get. Tells whether there were any."""
    if (first := next(teamwork.take(build.uncounted.all()), None)) is None:
        return False
    counted = build if first.sign > 0 else database.build
    assert counted is not None
    began = reached = first.share if build.uncounted.exists() else 0

    def pieces() -> Iterator[Array]:
        nonlocal reached
        for piece in chain([first], teamwork.take(build.uncounted.filter(sign=first.sign))):
            progress(began + MATCHING * (reached - began))
            reached = piece.share
            yield np.frombuffer(piece.texts, "<i8")

    choice = _choice_of(counted)
    builder = Builder(choice.index, parse_grammar(build.grammar), choice.chosen, pieces(), settings.CACHE_DIR)
    layer = Layer.objects.create(corpus_id=build.corpus_id, sign=first.sign)
    blocks = builder.blocks(
        lambda share: progress(reached - (reached - began) * (1 - MATCHING) * (1 - share))
    )
    store_blocks(layer.pk, blocks)
    totals = {f"{unit}_totals": each for unit, each in zip(UNITS, builder.totals, strict=True)}
    store_fields(layer.pk, summary=(summary := builder.summary()), vocabulary=builder.vocabulary, **totals)
    Layer.objects.filter(pk=layer.pk).update(matches=summary.matches, cells=2 * builder.distinct_pairs[0])
    build.layers.add(layer)
    return True


def _serve(job: Job, database: Database, build: Build) -> None:
    cells = dict(build.layers.values_list("pk", "cells"))
    summary = summed_summary(parse_grammar(build.grammar), signed(cells, "summary", Summary))
    vocabulary, tokens = versions.vocabulary(build.version.key), build.version.tokens
    if (chosen := _chosen_of(build)) is not None:
        frequency = summed_frequency(vocabulary, signed(cells, "vocabulary", Vocabulary))
        summary, tokens = replace(summary, chosen=chosen, frequency=frequency), int(frequency[0].sum())
    if summary.sizes.max(initial=0) > MOST_PER_SLOT:
        for unit in UNITS:
            slots_of(list(cells), unit, vocabulary, summary)  # It refuses counts that would not fit.
    _store_summary(build, summary)
    build.database, build.tokens, build.retired = database, tokens, None
    build.pairs = sum(cells.values()) // 2 if len(cells) == 1 else None
    build.save(update_fields=["database", "tokens", "pairs", "retired"])
    _update(database, build=build, next_build=None)
    _forget_earlier_failures(job, database)
    retire(database.builds.exclude(pk=build.pk), database.corpus_id)
    if build.version.tokens:  # The last text may have been removed.
        announce(build)


def _update(database: Database, **builds: Build | None) -> None:
    # The corpus is locked before the database, as when it is deleted, or the two could wait for each other.
    sql.execute("SELECT FROM corpora_corpus WHERE id = %s FOR KEY SHARE", [database.corpus_id])
    Database.objects.filter(pk=database.pk).update(**builds)


def announce(build: Build) -> None:
    """Queues what follows a build. Nothing waits for it."""
    merge_and_prepare(build)
    built.send(Build, build=build)


def count_distinct_pairs(tables: Tables) -> int:
    """Of lemmas. Layers share pairs, so only reading them all tells how many their sum has."""
    build = Build.objects.filter(pk=tables.build_id)
    if (pairs := build.values_list("pairs", flat=True).first()) is None:
        build.update(pairs=(pairs := sum(map(len, tables.pairs("lemma")))))
    return pairs


def _forget_earlier_failures(job: Job, database: Database) -> None:
    """A build may halt after its successor was queued."""
    build_jobs(database).filter(pk__lt=job.pk).exclude(state=Job.State.OPEN).delete()
