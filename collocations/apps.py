from django.apps import AppConfig


class CollocationsConfig(AppConfig):
    name = "collocations"

    def ready(self) -> None:
        from corpora.web.pages.hooks import DELETION_LINES

        DELETION_LINES.append("parts/databases_lost.html")
