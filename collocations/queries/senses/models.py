from django.db import models

from corpora.models import Corpus


class ProposedSenses(models.Model):
    """It names no word id, build or text, so it outlives them."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="+", db_index=False)
    unit = models.TextField()
    word = models.TextField()
    pos = models.TextField()
    database = models.TextField()  # from which it was asked for
    uses = models.BigIntegerField(default=0)  # that the headword had then
    sample = models.BinaryField(null=True)  # a packed `Sample`; null until a worker has made it

    class Meta:
        constraints = [
            models.UniqueConstraint("corpus", "unit", "word", "pos", name="one_proposal_per_headword")
        ]
