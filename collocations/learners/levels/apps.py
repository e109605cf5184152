from django.apps import AppConfig


class LevelsConfig(AppConfig):
    name = "collocations.learners.levels"
