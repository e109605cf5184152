from django.apps import AppConfig


class LongerConfig(AppConfig):
    name = "collocations.queries.longer"
    label = "usage"  # Its tables go by this.
