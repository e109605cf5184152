from django.apps import AppConfig


class EntriesConfig(AppConfig):
    name = "collocations.entries"

    def ready(self) -> None:
        from collocations.entries.removed_texts import drop_drafted_examples
        from corpora.jobs.queue import KINDS, Kind
        from corpora.pages.hooks import DELETION_LINES
        from corpora.removal import texts_removed

        KINDS["draft"] = Kind("collocations.entries.drafts:draft_job", "Drafting entries")
        DELETION_LINES.append("collocations.entries.pages:deletion_line")
        texts_removed.connect(drop_drafted_examples)
