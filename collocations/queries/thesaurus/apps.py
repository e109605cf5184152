from django.apps import AppConfig


class ThesaurusConfig(AppConfig):
    name = "collocations.queries.thesaurus"
    label = "comparing"  # Its tables go by this.
