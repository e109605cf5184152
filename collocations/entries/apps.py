from django.apps import AppConfig


class EntriesConfig(AppConfig):
    name = "collocations.entries"

    def ready(self) -> None:
        from collocations.entries.removed_texts import drop_drafted_examples
        from corpora.jobs.queue import KINDS, Kind
        from corpora.library.removal import texts_removed
        from corpora.web.pages.hooks import DELETION_LINES

        KINDS["draft"] = Kind("collocations.entries.drafts:draft_job", "Drafting entries")
        DELETION_LINES.append("collocations.web.pages.entries:deletion_line")
        texts_removed.connect(drop_drafted_examples)
