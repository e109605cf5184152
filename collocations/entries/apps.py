from django.apps import AppConfig


class EntriesConfig(AppConfig):
    name = "collocations.entries"

    def ready(self) -> None:
        from corpora.jobs.queue import KINDS, Kind
        from corpora.pages.hooks import DELETION_LINES

        KINDS["draft"] = Kind("collocations.entries.drafts:draft_job", "Drafting entries")
        DELETION_LINES.append("collocations.entries.pages:deletion_line")
