from django.apps import AppConfig


class ThesaurusConfig(AppConfig):
    name = "collocations.queries.thesaurus"
    label = "comparing"  # Its tables go by this.

    def ready(self) -> None:
        from corpora.jobs.queue import KINDS, Kind

        KINDS["thesaurus"] = Kind(f"{self.name}.jobs:thesaurus_job", "Preparing the thesaurus")
        KINDS["lists"] = Kind(f"{self.name}.jobs:lists_job", "Preparing the lists of pairs")
