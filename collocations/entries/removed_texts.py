"""Drafts give up the examples that they took from a removed text. What people have ticked is theirs."""

from collections.abc import Collection
from typing import Any

from collocations.entries.models import Draft
from corpora.base.spelling import clean
from corpora.jobs.queue import enqueue
from corpora.models import Corpus, Job
from corpora.parallel.links import linked_corpora


def drop_drafted_examples(corpus: Corpus, ids: Collection[int], names: Collection[str], **_: Any) -> None:
    _begin_again(corpus)
    sources = set(map(clean, names))
    for draft in Draft.objects.filter(corpus=corpus).iterator(200):
        # The id outlasts a change of name, and the name a replacement.
        quoting = [
            item
            for item in draft.collocations
            if item.get("text_id") in ids or any(example[3] in sources for example in item["examples"])
        ]
        for item in quoting:
            item |= {"examples": [], "example_translations": {}}
        if quoting:
            Draft.objects.filter(pk=draft.pk).update(collocations=draft.collocations)
    for other in linked_corpora(None, corpus):
        _begin_again(other)
    for draft in Draft.objects.filter(translated_from__contains={corpus.language: corpus.pk}).iterator(200):
        for item in draft.collocations:
            if any(number in ids or name in names for number, name in item.get("translated_texts", ())):
                item |= {"example_translations": {}, "translated_texts": []}
        Draft.objects.filter(pk=draft.pk).update(collocations=draft.collocations)


def _begin_again(corpus: Corpus) -> None:
    """A job under way has examples that cannot be seen from here."""
    for job in corpus.jobs.filter(kind__in=["draft", "divide"], state=Job.State.OPEN).exclude(started=None):
        if Job.objects.filter(pk=job.pk).delete()[0]:
            enqueue(job.kind, corpus.pk, job.subject, lease=job.lease, essential=False)
