from django.apps import AppConfig


class SensesConfig(AppConfig):
    name = "collocations.queries.senses"
