from django.db import models

from collocations.models import Database
from corpora.models import Corpus


class SavedView(models.Model):
    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="saved_views")
    name = models.TextField()
    # It follows a renamed database, and falls back on the default one after a deletion.
    database = models.ForeignKey(Database, models.SET_NULL, null=True, related_name="+")
    settings = models.JSONField(default=dict)  # those that differ from Collex's own, but for the database
    columns = models.JSONField(default=dict)  # per tag, a list of [type, role]
    is_default = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint("corpus", "name", name="one_view_per_name"),
            models.UniqueConstraint("corpus", condition=models.Q(is_default=True), name="one_default_view"),
        ]
