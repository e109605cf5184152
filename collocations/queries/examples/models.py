from django.db import models

from corpora.models import Corpus


class ExampleSettings(models.Model):
    """How a corpus's examples are ranked."""

    corpus = models.OneToOneField(Corpus, models.CASCADE, primary_key=True, related_name="+")
    weights = models.JSONField(default=dict)  # percentages by criterion, where they are not the default
    blocklist = models.TextField(blank=True)  # one word a line
