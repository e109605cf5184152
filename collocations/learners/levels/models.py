from collections import Counter

from django.db import models

from corpora.models import Corpus


class LevelList(models.Model):
    """A word list with levels. An upload replaces the row, so its id stands for its content."""

    corpus = models.OneToOneField(Corpus, models.CASCADE, related_name="+")
    name = models.TextField()
    levels = models.JSONField()  # their names, the easiest first
    words = models.JSONField()  # each a spelling, a tag or none, and an index into `levels`

    @property
    def sizes(self) -> dict[str, int]:
        """The number of words at each level."""
        counts = Counter(level for *_, level in self.words)
        return {name: counts[level] for level, name in enumerate(self.levels)}


class ChosenLevel(models.Model):
    """A lexicographer's. It holds in the entries of all the collocation's words."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="+")
    pairs = models.JSONField()  # as in a `Key`
    level = models.TextField()  # by name, so that it outlives a corrected list
