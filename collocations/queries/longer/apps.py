import uuid
from typing import Any

from django.apps import AppConfig


def _revise(sender: type, corpus: Any, **arguments: Any) -> None:
    from collocations.queries.longer.models import Revision

    Revision.objects.bulk_create(
        [Revision(corpus_id=corpus.pk, key=uuid.uuid4())],
        update_conflicts=True,
        update_fields=["key"],
        unique_fields=["corpus"],
    )


class LongerConfig(AppConfig):
    name = "collocations.queries.longer"
    label = "usage"  # Its tables go by this.

    def ready(self) -> None:
        from corpora.jobs.queue import KINDS, Kind, published

        KINDS["usage"] = Kind(f"{self.name}.jobs:usage_job", "Preparing wordings and longer collocations")
        published.connect(_revise)
