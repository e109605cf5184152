from django.apps import AppConfig


class EntriesConfig(AppConfig):
    name = "collocations.entries"

    def ready(self) -> None:
        from corpora.web.pages.hooks import DELETION_LINES

        DELETION_LINES.append("collocations.web.pages.entries:deletion_line")
