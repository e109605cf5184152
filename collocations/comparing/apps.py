from django.apps import AppConfig


class ComparingConfig(AppConfig):
    name = "collocations.comparing"

    def ready(self) -> None:
        from corpora.jobs.queue import KINDS, Kind

        KINDS["thesaurus"] = Kind(f"{self.name}.jobs:thesaurus_job", "Preparing the thesaurus")
        KINDS["lists"] = Kind(f"{self.name}.jobs:lists_job", "Preparing the lists of pairs")
