from django.apps import AppConfig


class EntriesConfig(AppConfig):
    name = "collocations.entries"

    def ready(self) -> None:
        from corpora.jobs.queue import KINDS, Kind

        KINDS["draft"] = Kind("collocations.entries.drafts:draft_job", "Drafting entries")
