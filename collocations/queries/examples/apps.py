from django.apps import AppConfig


class ExamplesConfig(AppConfig):
    name = "collocations.queries.examples"
    label = "evidence"  # Its tables go by this.
