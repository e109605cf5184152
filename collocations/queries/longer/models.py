import uuid

from django.db import models

from collocations.models import Build
from corpora.models import Corpus


class Revision(models.Model):
    """Changes whenever a corpus's texts or their metadata do, so that processes can keep what they read."""

    corpus = models.OneToOneField(Corpus, models.CASCADE, primary_key=True, related_name="+")
    key = models.UUIDField(default=uuid.uuid4)


def renew_revision(corpus: Corpus) -> None:
    Revision.objects.bulk_create(
        [Revision(corpus=corpus)], update_conflicts=True, update_fields=["key"], unique_fields=["corpus"]
    )


class StoredExtensions(models.Model):
    """The counted extensions of a collocation with too many hits to count while someone waits."""

    build = models.ForeignKey(Build, models.CASCADE, related_name="+", db_index=False)
    chain = models.TextField()
    extensions = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint("build", "chain", name="one_count_per_chain")]
