from django.conf import settings
from django.db import models

from corpora.models import Corpus, Role


class Invitation(models.Model):
    """A link for one person. Using or revoking it deletes the row."""

    digest = models.CharField(max_length=64, unique=True)
    sender = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    corpus = models.ForeignKey(Corpus, models.CASCADE, null=True, related_name="+")  # or only an account
    role = models.SmallIntegerField(choices=Role.choices, default=Role.READER)
    note = models.TextField(blank=True)  # for whom it is meant
    expires = models.DateTimeField()
