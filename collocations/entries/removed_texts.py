"""Drafts give up the examples that they took from a removed text. What people have ticked is theirs."""

from collections.abc import Collection
from typing import Any

from collocations.entries.models import Draft
from corpora.base.spelling import clean
from corpora.jobs.queue import enqueue
from corpora.models import Corpus, Job


def drop_drafted_examples(corpus: Corpus, ids: Collection[int], names: Collection[str], **_: Any) -> None:
    # A job under way has examples that cannot be seen from here, so it begins again.
    for job in corpus.jobs.filter(kind__in=["draft", "divide"], state=Job.State.OPEN).exclude(started=None):
        if Job.objects.filter(pk=job.pk).delete()[0]:
            enqueue(job.kind, corpus.pk, job.subject, lease=job.lease, essential=False)
    sources = set(map(clean, names))
    for draft in Draft.objects.filter(corpus=corpus).iterator(200):
        # The id outlasts a change of name, and the name a replacement.
        quoting = [
            item
            for item in draft.collocations
            if item.get("text_id") in ids or any(example[3] in sources for example in item["examples"])
        ]
        for item in quoting:
            item["examples"] = []
        if quoting:
            Draft.objects.filter(pk=draft.pk).update(collocations=draft.collocations)
