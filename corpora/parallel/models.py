"""Links are stored by what lasts: a text, and the place of a sentence in that text."""

import time

from django.db import models

from corpora.models import Corpus


class Alignment(models.Model):
    """Two corpora that translate each other. `corpus` is the older one."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="+", db_index=False)
    other = models.ForeignKey(Corpus, models.CASCADE, related_name="+")
    match_by = models.TextField(blank=True)  # the field that pairs texts. Without one, their names do.
    revision = models.BigIntegerField(default=time.time_ns)  # renewed whenever a link changes

    class Meta:
        constraints = [models.UniqueConstraint("corpus", "other", name="one_alignment_per_pair")]


class TextPair(models.Model):
    """A text and its translation, each by the id that it first had, which outlasts growing and mending."""

    alignment = models.ForeignKey(Alignment, models.CASCADE, related_name="pairs", db_index=False)
    text = models.BigIntegerField()
    other_text = models.BigIntegerField()
    # The links hold only for these: the id and the number of sentences of one text, and of the other.
    made_for = models.JSONField()
    method = models.TextField()  # ids, encoder or words. It is empty if the texts are to be aligned again.
    links = models.BinaryField()  # an array of `links.LINK`, as Collex found them
    mends = models.JSONField(default=list)  # `mending.Mend`s in the order of their making

    class Meta:
        constraints = [
            models.UniqueConstraint("alignment", "text", "other_text", name="one_row_per_pair_of_texts")
        ]
