from django.db import models

from collocations.models import Database


class StoredSample(models.Model):
    """A headword's proposed senses. It names no word id, build or text, so it outlives them."""

    database = models.ForeignKey(Database, models.CASCADE, related_name="+", db_index=False)
    unit = models.TextField()
    word = models.TextField()
    pos = models.TextField()
    sample = models.BinaryField(null=True)  # a packed `Sample`; null until a worker has made it

    class Meta:
        constraints = [
            models.UniqueConstraint("database", "unit", "word", "pos", name="one_sample_per_headword")
        ]
