"""Publishes the texts that are ready as a new version."""

from typing import Any

import numpy as np
from django.conf import settings
from django.db.models import Q
from django.db.models.functions import Now

from corpora.base import limits, sql
from corpora.base.arrays import Array
from corpora.base.errors import UserError
from corpora.jobs.queue import Progress, enqueue, enqueue_publishing, merged, published
from corpora.library.combined_versions import combine_job
from corpora.library.corrections import replacements
from corpora.library.replacing import Succession, hand_over, passed_over, successions
from corpora.library.segments import SECONDS_BEFORE_MERGING, Group, Texts, small
from corpora.library.versions import (
    contents_of,
    enqueue_tidying,
    kept_text_ids,
    segment_index,
    segment_keys,
    store_vocabulary,
)
from corpora.models import Corpus, Job, Version
from corpora.store.chunks import Parts, among, chunk_parts, texts_in
from corpora.store.packing import pack
from corpora.store.word_rules import word_rules


class _Publication:
    """The texts that are ready, and the segments that have them."""

    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        # Unparsed chunks are listed first: one that is parsed in between then holds its text back.
        unparsed = chunk_parts(corpus.pk, parsed=False)
        self.replacing: list[Succession] = successions(corpus.pk, texts_in(unparsed.values()))
        self.texts = Texts(_ready_parts(corpus, unparsed, passed_over(self.replacing)))
        self._rules: dict[str, Any] = {"language": corpus.language, "corrections": replacements(corpus)}
        self.waiting = list(corpus.versions.filter(waiting=True).values_list("pk", flat=True))
        at_hand = Q(pk__in=self.waiting) | Q(key__in=segment_keys(corpus.version) if corpus.version else [])
        segments = corpus.versions.filter(at_hand, **self._rules).exclude(words="earlier")
        self.groups = self.texts.covered(list(segments.order_by("pk")))
        self._has_reflexives = bool(word_rules(corpus.language).reflexive_verb)

    def tidy_groups(self) -> list[Group]:
        """Only in one segment do all texts have a say in which verbs are reflexive."""
        if self._has_reflexives and self.texts.tokens(self.texts.all) <= settings.SEGMENT_TOKENS:
            return self.texts.as_one(self.groups)
        return self.texts.merged(self.groups)

    def version(self, group: Group, **fields: Any) -> Version:
        return Version.objects.create(
            corpus=self.corpus,
            texts=group.end - group.first,
            sentences=self.texts.sentences(group),
            tokens=self.texts.tokens(group),
            contents=pack(self.texts.contents(group)),
            **{"words": "joined", **self._rules, **fields},
        )

    def segments(self, groups: list[Group], progress: Progress) -> list[Version]:
        """Those that are new have not been indexed, unless the others had to learn from them."""
        found = {group: group.segment for group in groups if group.segment}
        reflexives = None
        if self._has_reflexives and len(found) < len(groups) > 1:
            if not found:
                found[groups[0]] = self.version(groups[0], waiting=True)
                _index(found[groups[0]], progress)
            reflexives = segment_index(next(iter(found.values())).key).reflexives
        return [found.get(each) or self.version(each, waiting=True, reflexives=reflexives) for each in groups]


def publish_job(job: Job, progress: Progress) -> None:
    """It runs under the corpus's lease."""
    corpus = job.corpus
    if corpus.combined:
        combine_job(job, progress)
        return
    plan = _Publication(corpus)
    tokens = plan.texts.tokens(plan.texts.all)
    if corpus.version_id is None and not tokens:
        return
    if tokens > limits.CORPUS_TOKENS:
        raise UserError(f"A corpus holds up to {limits.CORPUS_TOKENS:,} tokens. Remove some texts.")
    # Someone who uses only commands has no worker to merge for them.
    overdue = corpus.jobs.filter(kind="merge", started=None, run_after__lte=Now()).exists()
    groups = plan.tidy_groups() if overdue else plan.groups
    segments = plan.segments(groups := plan.texts.merged_now(groups), progress)
    if not _indexed(segments, progress):
        return
    corpus.versions.filter(pk__in=[*plan.waiting, *(each.pk for each in segments)]).update(waiting=False)
    plan.groups = [
        Group(each.first, each.end, segment) for each, segment in zip(groups, segments, strict=True)
    ]
    if plan.tidy_groups() != plan.groups and not corpus.jobs.filter(kind="merge", started=None).exists():
        enqueue("merge", corpus.pk, essential=False, delay=SECONDS_BEFORE_MERGING)

    current, keys = corpus.version, [each.key for each in segments]
    if (
        current
        and segment_keys(current) == keys
        and np.array_equal(contents_of(current.pk).text_ids, plan.texts.ids)
    ):
        return
    version = segments[0]
    if len(segments) > 1 or version.tokens != tokens:
        words = "joined" if any(each.words == "joined" for each in segments) else "plain"
        version = plan.version(plan.texts.all, words=words, segments=[each.key.hex for each in segments])
        store_vocabulary(version)
    Corpus.objects.filter(pk=corpus.pk).update(version=version)
    hand_over(plan.replacing)
    corpus.refresh_from_db()
    published.send(Corpus, corpus=corpus)
    enqueue_tidying(corpus.pk)


def _indexed(segments: list[Version], progress: Progress) -> bool:
    """Several large ones are shared out among the workers, and then it is too early to publish."""
    lacking = Version.objects.filter(pk__in=[each.pk for each in segments], vocabulary=None)
    due = [each for each in segments if each.pk in set(lacking.values_list("pk", flat=True))]
    jobs = segments[0].corpus.jobs.filter(kind="index", state=Job.State.OPEN)
    queued = set(jobs.values_list("subject", flat=True))
    if sum(each.tokens > small() for each in due) < 2 and not queued & {each.pk for each in due}:
        for segment in due:
            _index(segment, progress)
        return True
    for segment in due:
        if segment.pk not in queued:
            enqueue("index", segment.corpus_id, segment.pk)
    return False


def _index(segment: Version, progress: Progress) -> None:
    lexicon = store_vocabulary(segment, progress).tokens.lexicon
    if not (lexicon.joined.size or word_rules(segment.language).morphemes):
        segment.words = "plain"  # Then one version serves all grammars.
        Version.objects.filter(pk=segment.pk).update(words="plain")


def index_job(job: Job, progress: Progress) -> None:
    for segment in job.corpus.versions.filter(pk=job.subject, waiting=True, vocabulary=None):
        _index(segment, progress)
    enqueue_publishing(job.corpus_id, after_intake=False)


def merge_job(job: Job, progress: Progress) -> None:
    """Makes segments beside those that serve, which it leaves to the next publication to take up."""
    # The lock keeps tidying from erasing any of its texts meanwhile.
    if not sql.execute("SELECT 1 FROM corpora_version WHERE id = %s FOR KEY SHARE", [job.corpus.version_id]):
        return
    plan = _Publication(job.corpus)
    groups = plan.tidy_groups()
    if groups == plan.groups or not all(each.segment for each in plan.groups):
        return  # If texts are waiting, their publication looks into it again.
    for group, segment in zip(groups, plan.segments(groups, progress), strict=True):
        if not group.segment:
            _index(segment, progress)
            merged.send(Version, segment=segment)
    enqueue_publishing(job.corpus_id, after_intake=False)


def _ready_parts(corpus: Corpus, unparsed: dict[int, Parts], left_out: Array) -> dict[int, Parts]:
    """A text joins once all its chunks are parsed or set aside."""
    set_aside = set(
        corpus.jobs.filter(kind="parse", state=Job.State.FAILED).values_list("subject", flat=True)
    )
    unfinished = texts_in(parts for chunk_id, parts in unparsed.items() if chunk_id not in set_aside)
    if corpus.version_id is not None:
        unfinished = np.setdiff1d(unfinished, contents_of(corpus.version_id).text_ids)
    ready = np.setdiff1d(kept_text_ids(corpus.pk), np.append(unfinished, left_out))

    used: dict[int, Parts] = {}
    for chunk_id, parts in chunk_parts(corpus.pk, parsed=True).items():
        if (keep := among(parts.text_ids, ready)).any():
            used[chunk_id] = Parts(parts.text_ids[keep], parts.sentences[keep], parts.tokens[keep])
    return used
