from typing import Any

from django.apps import AppConfig


def _rebuild(sender: type, corpus: Any, **arguments: Any) -> None:
    from collocations.databases.definitions import follow_corpus

    follow_corpus(corpus)


def _redefine(sender: type, corpus: Any, **arguments: Any) -> None:
    from collocations.databases.definitions import follow_scheme

    follow_scheme(corpus)


class CollocationsConfig(AppConfig):
    name = "collocations"

    def ready(self) -> None:
        from corpora.jobs.queue import KINDS, Kind, published, scheme_changed
        from corpora.web.pages.hooks import DELETION_LINES

        KINDS["build"] = Kind("collocations.databases.definitions:build_job", "Counting collocations")
        KINDS["retire"] = Kind("collocations.databases.definitions:retire_job", "Tidying up")
        DELETION_LINES.append("parts/databases_lost.html")
        published.connect(_rebuild)
        scheme_changed.connect(_redefine)
