from typing import Any

from django.apps import AppConfig


def _learn_later(sender: type, corpus: Any, **arguments: Any) -> None:
    from collocations.evaluation.rankers import follow_decisions

    follow_decisions(corpus)


class EvaluationConfig(AppConfig):
    name = "collocations.evaluation"

    def ready(self) -> None:
        from collocations.entries.signals import decided
        from corpora.jobs.queue import KINDS, Kind

        KINDS["compare"] = Kind("collocations.evaluation.runs:compare_job", "Comparing settings")
        KINDS["learn"] = Kind("collocations.evaluation.rankers:learn_job", "Learning the ranking")
        KINDS["relearn"] = Kind("collocations.evaluation.rankers:relearn_job", "Learning the ranking")
        decided.connect(_learn_later)
