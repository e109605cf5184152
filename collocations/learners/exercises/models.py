from django.db import models
from django.utils import timezone

from corpora.models import Corpus


class SharedSet(models.Model):
    """A copy of the items as the teacher saw them. Whoever has its link gets them, and nothing else."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="+")
    token = models.TextField(unique=True)
    title = models.TextField()
    items = models.JSONField()
    created = models.DateTimeField(default=timezone.now)
