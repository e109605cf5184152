from django.contrib.auth.models import User
from django.db import models
from django.utils import timezone

from collocations.models import Database
from corpora.models import Corpus


class GoldList(models.Model):
    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="gold_lists")
    name = models.TextField()
    rows = models.BinaryField()  # `gold.Gold`, packed
    pairs = models.IntegerField()
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint("corpus", "name", name="one_gold_list_per_name")]


class Run(models.Model):
    """A comparison of settings. It keeps a copy of its gold list, and so stays as it was."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="runs")
    gold_name = models.TextField()
    gold = models.BinaryField()
    settings = models.JSONField()  # of `settings.Setting`
    corpora = models.JSONField()  # the ids of all corpora in the settings, by name
    results = models.BinaryField(null=True)  # `runs.Results`, packed
    finished = models.DateTimeField(null=True)
    started_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    created = models.DateTimeField(default=timezone.now)


class Ranker(models.Model):
    """The measure `learned` of one database and unit. It serves the latest model that beat the default."""

    database = models.ForeignKey(Database, models.CASCADE, related_name="rankers")
    unit = models.TextField()
    gold = models.ForeignKey(
        GoldList, models.CASCADE, null=True, related_name="+"
    )  # else the team's decisions
    model = models.BinaryField(null=True)  # `serving.Stored`, packed: arrays, and nothing that can run
    key = models.UUIDField(null=True, unique=True)  # changes with the model
    served = models.JSONField(null=True)  # the model's `serving.Trial`
    latest = models.JSONField(null=True)  # the latest one, which may have lost
    obstacle = models.TextField(blank=True)  # why the latest attempt could not be made
    lesson = models.TextField(blank=True)  # a checksum of the build and the pairs of that attempt

    class Meta:
        constraints = [models.UniqueConstraint("database", "unit", name="one_ranker_per_unit")]
