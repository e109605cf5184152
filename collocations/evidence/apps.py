from django.apps import AppConfig


class EvidenceConfig(AppConfig):
    name = "collocations.evidence"

    def ready(self) -> None:
        from corpora.jobs.queue import KINDS, Kind

        KINDS["postings"] = Kind("collocations.evidence.preparing:postings_job", "Preparing the concordance")
