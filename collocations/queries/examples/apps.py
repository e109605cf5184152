from django.apps import AppConfig


class ExamplesConfig(AppConfig):
    name = "collocations.queries.examples"
    label = "evidence"  # Its tables go by this.

    def ready(self) -> None:
        from corpora.jobs.queue import KINDS, Kind

        KINDS["postings"] = Kind(
            "collocations.queries.concordance.preparing:postings_job", "Preparing the concordance"
        )
