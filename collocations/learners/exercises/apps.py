from django.apps import AppConfig


class ExercisesConfig(AppConfig):
    name = "collocations.learners.exercises"
