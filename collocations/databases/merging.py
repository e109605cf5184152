"""Merges a build's layers in the background. Its counts stay the same, and so does its cache."""

import time
from contextlib import suppress
from datetime import timedelta
from functools import partial
from itertools import chain

from django.db.models import F
from django.utils import timezone

from collocations.counting.layers import Reading, Summary, occurring, summed_frequency, summed_summary
from collocations.counting.packed import Block, pack_blocks, word_ranges
from collocations.databases import teamwork
from collocations.databases.retiring import enqueue_retiring
from collocations.databases.stacks import Merged, Stack, signed, slots_of, store_blocks, store_fields
from collocations.grammar import parse_grammar
from collocations.models import Build, Database, Layer, Unmerged
from corpora.base.parallel import in_threads
from corpora.jobs.queue import Progress, enqueue
from corpora.jobs.running import run_next
from corpora.library import versions
from corpora.models import Job
from corpora.store.vocabulary import UNITS, Vocabulary

KIND = "merge layers"
# A layer is merged with all smaller ones once they have this share of its matches. A reader then has few.
LEAST_SHARE = 1 / 8
# The counts of removed texts are erased by merging all layers. More removals may come meanwhile.
SECONDS_UNTIL_ERASED = 300
MOST_LAYERS = 8
CELLS_PER_PIECE = 1 << 23
_CELLS_AT_ONCE = 1 << 19
# A helper then gives way to more urgent jobs.
_SECONDS_PER_HELPER = 20


def _due(build: Build) -> list[Layer]:
    layers = list(build.layers.order_by("-matches", "pk"))
    if removals := [layer.created for layer in layers if layer.sign < 0]:
        # Only in the sum of all layers do the words of removed texts cancel out.
        waited = timezone.now() - min(removals) >= timedelta(seconds=SECONDS_UNTIL_ERASED - 1)
        return layers if waited or len(layers) > MOST_LAYERS else []
    for at, layer in enumerate(layers[:-1]):
        if sum(smaller.matches for smaller in layers[at + 1 :]) >= LEAST_SHARE * layer.matches:
            return layers[at:]
    return []


def merge_and_prepare(build: Build) -> None:
    """Preparing reads all cells several times, and so waits for a merge that is due."""
    assert build.database_id is not None
    merge = partial(teamwork.call_leader, KIND, build.corpus_id, build.database_id, essential=False)
    if _due(build):
        merge()
        return
    enqueue("prepare", build.corpus_id, build.pk, essential=False)
    if build.layers.filter(sign__lt=0).exists():
        merge(delay=SECONDS_UNTIL_ERASED)


def catch_up(corpus_id: int) -> None:
    """For commands, whose user may have no worker. They merge once merges have been left waiting."""
    waiting = Job.objects.filter(corpus_id=corpus_id, kind=KIND, state=Job.State.OPEN, started=None)
    since = timezone.now() - timedelta(seconds=SECONDS_UNTIL_ERASED)
    leaders = [job for job in waiting if not teamwork.is_helper(job)]
    if len(leaders) >= MOST_LAYERS // 2 or any(job.run_after < since for job in leaders):
        while run_next(corpus_id, [KIND]):
            pass


def merge_job(job: Job, progress: Progress) -> None:
    database = Database.objects.filter(pk=job.subject).first()
    if database is None or (build := database.build) is None:
        return
    target = Layer.objects.filter(sources__builds=build).first()
    if teamwork.is_helper(job):
        if target and not teamwork.is_halted(job) and _merge_pieces(target, progress):
            teamwork.report_back(job)
    elif target and not target.unmerged.exists():
        _replace_sources(target, database)
        merge_and_prepare(build)
    elif target := target or _plan(build):
        teamwork.call_helpers(job, target.unmerged.count())


def _plan(build: Build) -> Layer | None:
    if not (sources := [layer.pk for layer in _due(build)]):
        return None
    summary = summed_summary(parse_grammar(build.grammar), signed(sources, "summary", Summary))
    words = versions.vocabulary(build.version.key)
    words, _ = occurring(words, summed_frequency(words, signed(sources, "vocabulary", Vocabulary)))
    target = Layer.objects.create(corpus_id=build.corpus_id, matches=summary.matches)
    store_fields(target.pk, summary=summary, vocabulary=words)
    Layer.objects.filter(pk__in=sources).update(merging_into=target)
    Unmerged.objects.bulk_create(
        Unmerged(layer=target, unit=unit, first_word=first, end_word=end)
        for unit, frequency in enumerate(words.frequency)
        for first, end in word_ranges(frequency, summary.matches, CELLS_PER_PIECE)
    )
    return target


def _merge_pieces(target: Layer, progress: Progress) -> bool:
    """Some of one unit. Tells whether there were any."""
    if (first := next(teamwork.take(target.unmerged.all()), None)) is None:
        return False
    unit, cells, has_first_word = UNITS[first.unit], 0, not first.first_word
    with suppress(Merged):  # The database has been built anew.
        ((_, words),), ((_, summary),) = (
            signed([target.pk], *field) for field in (("vocabulary", Vocabulary), ("summary", Summary))
        )
        sources = list(target.sources.order_by("-matches").values_list("pk", flat=True))
        stack = Stack(sources, unit, slots := slots_of(sources, unit, words, summary))

        def pack(fetched: tuple[int, int, list[Reading]]) -> tuple[list[Block], int]:
            low, high, readings = fetched
            frequent, rare = slots.runs(readings, rare=True)
            blocks = pack_blocks(slots.word_starts[low : high + 1], len(slots.rows), frequent, rare.coded())
            return list(blocks), len(frequent.own) + len(rare.own)

        deadline, frequency = time.monotonic() + _SECONDS_PER_HELPER, words.frequency[first.unit]
        for piece in chain([first], teamwork.take(target.unmerged.filter(unit=first.unit))):
            has_first_word |= not piece.first_word
            own = frequency[piece.first_word : piece.end_word]
            matches = summary.matches * int(own.sum()) // max(1, int(frequency.sum()))
            ranges = [
                [piece.first_word + word for word in run] for run in word_ranges(own, matches, _CELLS_AT_ONCE)
            ]
            fetched = ((low, high, stack.fetch(low, high, rare=True)) for low, high in ranges)
            for blocks, count in in_threads(pack, fetched):
                store_blocks(target.pk, ((first.unit, *block) for block in blocks))
                cells += count
            progress(piece.end_word / max(1, len(words)))
            if time.monotonic() > deadline:
                break
        if has_first_word:
            store_fields(target.pk, **{f"{unit}_totals": slots.totals()})
        if unit == "lemma":
            Layer.objects.filter(pk=target.pk).update(cells=F("cells") + cells)
    return True


def _replace_sources(target: Layer, database: Database) -> None:
    sources = list(target.sources.all())
    for build in filter(None, (database.build, database.next_build)):
        if build.layers.contains(sources[0]):
            build.layers.remove(*sources)
            build.layers.add(target)
    target.sources.update(merging_into=None)
    enqueue_retiring(target.corpus_id)
