"""What is prepared after a build. Whatever nobody has got to yet is made on first use.

Sketches and concordances need only what is kept per segment, and some quick tables about the words.
The survey reads the whole build, so it waits until a burst of additions has ended.
"""

from collections.abc import Callable, Iterator
from functools import partial
from uuid import UUID

from collocations.databases import merging
from collocations.databases.builds import count_distinct_pairs, seconds_to_settle
from collocations.databases.match_index import pair_postings
from collocations.databases.tables import Tables, tables_of
from collocations.models import Build
from collocations.queries.citations.surroundings import inflections, surroundings
from collocations.queries.concordance.collocates import chosen_sentence_counts, sentence_counts
from collocations.queries.cql.letter_pairs import SPELLING_LISTS, vocabulary_pairs
from collocations.queries.drafting.behaviour import behaviour_of
from collocations.queries.examples.token_flags import entry_flags
from collocations.queries.lists.shortlist import prepare_ceilings
from collocations.queries.longer.storing import store_extensions
from collocations.queries.pattern_index import notation_of, segment_patterns
from collocations.queries.thesaurus.profiles import word_profiles
from collocations.queries.trends.additions import prepare_novelties
from collocations.queries.trends.changed import prepare_trends
from collocations.queries.wordings.habits import norms
from collocations.queries.wordings.wordings import kinds_of
from corpora.jobs.queue import Progress, enqueue
from corpora.library.mistakes import found_mistakes
from corpora.library.postings import lists, sentence_ends
from corpora.library.segments import small
from corpora.library.versions import segment_keys, version_for
from corpora.models import Job, Version
from corpora.store.vocabulary import UNITS

KINDS = (merging.KIND, "prepare", "prepare segment", "survey")  # in their order
# Wide windows have many times more matches than trees. Their index waits until someone wants it.
_MOST_MATCHES_PER_TOKEN = 1.5

Steps = Iterator[Callable[[], object]]


def _has_few_matches(tables: Tables) -> bool:
    return bool(tables.summary.sizes[0, 0].sum() <= _MOST_MATCHES_PER_TOKEN * tables.tokens)


def segment_steps(tables: Tables, key: UUID) -> Steps:
    yield partial(lists, key)
    yield from (
        partial(make, key, *notation_of(tables.version_key)) for make in (segment_patterns, surroundings)
    )
    if _has_few_matches(tables):
        yield partial(pair_postings, tables, key)
    yield from (partial(sentence_counts, key, unit) for unit in UNITS)


def word_steps(tables: Tables) -> Steps:
    version = tables.version_key
    yield from (partial(tables.prepare_slots, unit) for unit in UNITS)
    yield from (partial(make, version) for make in (sentence_ends, entry_flags, inflections, kinds_of))
    yield from (partial(vocabulary_pairs, version, name) for name in SPELLING_LISTS)


def survey_steps(tables: Tables, *, for_all_hosts: bool = True) -> Steps:
    yield partial(found_mistakes, tables.version_key)
    if _has_few_matches(tables):
        yield partial(norms, tables)
        yield partial(prepare_trends, tables)
        yield partial(prepare_novelties, tables)
    for unit in UNITS:
        yield from (partial(make, tables, unit) for make in (prepare_ceilings, behaviour_of))
        if tables.chosen is not None:
            yield partial(chosen_sentence_counts, tables, unit)
        if for_all_hosts and _has_few_matches(tables):
            yield partial(store_extensions, tables, unit)
    # Last, since a request that makes them too would wait for this job's transaction.
    yield partial(word_profiles, tables)
    yield partial(count_distinct_pairs, tables)  # Likewise a new build.


def take_steps(tables: Tables, *parts: Steps, progress: Progress = lambda share: None) -> None:
    """While the build serves."""
    steps = [step for part in parts for step in part]
    for done, step in enumerate(steps):
        if not Build.objects.filter(pk=tables.build_id, retired=None).exists():
            return
        progress(done / len(steps))
        step()


def prepare_job(job: Job, progress: Progress) -> None:
    """It does what is quick, and leaves the rest to jobs that the workers share."""
    for build in Build.objects.filter(pk=job.subject, retired=None):
        tables, segments = tables_of(build.key), Version.objects.filter(key__in=segment_keys(build.version))
        parts = [segment_steps(tables, each.key) for each in segments.filter(tokens__lte=small())]
        parts.append(word_steps(tables))
        for segment in segments.filter(tokens__gt=small()):
            enqueue("prepare segment", job.corpus_id, segment.pk, essential=False)
        if build.version.tokens <= small():
            parts.append(survey_steps(tables))
        else:
            enqueue("survey", job.corpus_id, build.pk, essential=False, delay=seconds_to_settle(build))
        take_steps(tables, *parts, progress=progress)


def segment_job(job: Job, progress: Progress) -> None:
    for segment in Version.objects.filter(pk=job.subject):
        for build in job.corpus.builds.filter(retired=None):
            if segment.key in segment_keys(build.version):
                steps = list(segment_steps(tables_of(build.key), segment.key))
                for done, step in enumerate(steps):
                    progress(done / len(steps))
                    step()


def survey_job(job: Job, progress: Progress) -> None:
    for key in Build.objects.filter(pk=job.subject, retired=None).values_list("key", flat=True):
        take_steps(tables_of(key), survey_steps(tables_of(key)), progress=progress)


def follow_merge(segment: Version) -> None:
    """The merged segment has its caches before any build serves it."""
    for build in segment.corpus.builds.filter(retired=None):
        tables = tables_of(build.key)
        for step in segment_steps(tables, version_for(segment, joined_words=tables.grammar.joined_words).key):
            step()
